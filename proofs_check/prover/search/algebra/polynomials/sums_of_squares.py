"""A polynomial as a sum of squares, each times some of the variables that are not negative.

Its Gram matrix is found in floats. Zeros of the polynomial make that matrix singular, so the squares
are first confined to its range (facial reduction). A definite matrix can then be rounded safely.

Helfried Peyrl and Pablo Parrilo, "Computing sum of squares decompositions with rational coefficients", 2008.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, compress, product
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mpoly

from proofs_check.prover.checker import Budget, Certificate, Expr, add
from proofs_check.prover.checker.ratios import Ratio
from proofs_check.prover.search.algebra.numerics.linear_algebra import rational, solution_near
from proofs_check.prover.search.algebra.numerics.points import Floats
from proofs_check.prover.search.algebra.numerics.semidefinite import semidefinite_solution
from proofs_check.prover.search.algebra.polynomials.newton_polytope import exponents
from proofs_check.prover.search.algebra.problem import Problem, roots_of
from proofs_check.prover.search.algebra.steps import evident
from proofs_check.prover.search.building import Prover

MAX_SIZE = 64
MAX_CANDIDATES = 20_000
MAX_REDUCTIONS = 5
SINGULAR = 1e-5
"""An eigenvalue below this counts as 0."""


class Base(NamedTuple):
    """Sums of these, if they have one multiplier, may be squared."""

    multiplier: tuple[int, ...]
    polynomial: fmpq_mpoly


Monomial = tuple[int, ...]
Entries = dict[tuple[int, int], fmpq]
"""The upper triangle of a Gram matrix."""


def by_sum_of_squares(problem: Problem, prove: Prover, budget: Budget) -> Certificate | None:
    gap = problem.gap
    if not gap.bottom.is_one() or not gap.generators or roots_of(gap) or problem.is_strict:
        return None
    largest = max(map(abs, gap.top.coeffs()))
    target = gap.top / largest
    bases = _monomial_bases(target, [problem.is_nonnegative(atom) for atom, _ in gap.generators])
    for _ in range(MAX_REDUCTIONS):
        if not 0 < len(bases) <= MAX_SIZE:
            return None
        equations = _equations(bases, target)
        gram = semidefinite_solution(*_in_floats(equations, target, len(bases)), budget)
        if gram is None:
            return None
        for entries in _roundings(gram, equations, target, budget):
            if squares := _completed_squares(entries, bases):
                form = add(*(_tree(gap, weight * largest, base) for weight, base in squares))
                note = f"as a sum of {len(squares)} squares" if len(squares) > 1 else "as a square"
                return evident(prove, form, note)(problem.goal, budget)
        reduced = list(_range(gram, bases))
        bases = reduced if len(reduced) < len(bases) else []
    return None


def _tree(gap: Ratio, weight: fmpq, base: Base) -> Expr:
    multiplier = gap.over(gap.top.context().term(weight, base.multiplier)).tree
    return multiplier * gap.over(base.polynomial).tree ** 2


def _monomial_bases(target: fmpq_mpoly, is_nonnegative: list[bool]) -> list[Base]:
    """The monomials whose squares, times a multiplier, have degrees within those of the target."""
    powers = exponents(target)
    ranges = [range(column.min(), column.max() + 1) for column in powers.T]
    if np.prod([float(len(each)) for each in ranges]) > MAX_CANDIDATES:
        return []
    degrees = powers.sum(axis=1)
    bases = []
    for square in product(*ranges):
        multiplier = tuple(power % 2 for power in square)
        if degrees.min() <= sum(square) <= degrees.max() and all(compress(is_nonnegative, multiplier)):
            bases.append(Base(multiplier, target.context().term(1, [power // 2 for power in square])))
    return bases


def _equations(bases: list[Base], target: fmpq_mpoly) -> dict[Monomial, Entries]:
    """For each monomial, how much each entry of the Gram matrix adds to its coefficient."""
    equations: dict[Monomial, Entries] = {powers: {} for powers in target.monoms()}
    for (i, first), (j, second) in combinations_with_replacement(enumerate(bases), 2):
        if first.multiplier == second.multiplier:
            multiplier = target.context().term(1 if i == j else 2, first.multiplier)
            for powers, coefficient in (multiplier * first.polynomial * second.polynomial).terms():
                equations.setdefault(powers, {})[i, j] = coefficient
    return equations


def _in_floats(equations: dict[Monomial, Entries], target: fmpq_mpoly, size: int) -> tuple[Floats, Floats]:
    matrices = np.zeros((len(equations), size, size))
    for matrix, entries in zip(matrices, equations.values(), strict=True):
        for place, coefficient in entries.items():
            matrix[place] = float(coefficient)
    return (matrices + matrices.mT) / 2, np.array([float(target[powers]) for powers in equations])


def _roundings(
    gram: Floats, equations: dict[Monomial, Entries], target: fmpq_mpoly, budget: Budget
) -> Iterator[Entries]:
    """Exact solutions near a definite matrix, coarse ones first."""
    if np.linalg.eigvalsh(gram)[0] < SINGULAR / 100:
        return
    places = sorted({place for entries in equations.values() for place in entries})
    rows = [
        [entries.get(place, 0) for place in places] + [target[powers]]
        for powers, entries in equations.items()
    ]
    for denominator in (12, 10**3, 10**6, 10**12):
        budget.poll()
        guess = [Fraction(round(gram[place] * denominator), denominator) for place in places]
        if exact := solution_near(rows, guess):
            yield dict(zip(places, map(rational, exact), strict=True))


def _completed_squares(entries: Entries, bases: list[Base]) -> list[tuple[fmpq, Base]] | None:
    """The LDL decomposition, as weights and the bases to square. None unless the matrix is semidefinite."""
    rest = defaultdict(fmpq, entries)
    squares = []
    for i, (multiplier, polynomial) in enumerate(bases):
        pivot = rest[i, i]
        later = [j for j in range(i + 1, len(bases)) if rest[i, j]]
        if pivot < 0 or (later and not pivot):
            return None
        for j in later:
            polynomial = polynomial + rest[i, j] / pivot * bases[j].polynomial
        for j, k in combinations_with_replacement(later, 2):
            rest[j, k] -= rest[i, j] * rest[i, k] / pivot
        if pivot:
            squares.append((pivot, Base(multiplier, polynomial)))
    return squares


def _range(gram: Floats, bases: list[Base]) -> Iterator[Base]:
    """Fewer bases, with simple fractions as coefficients, that seem to span the range of the matrix."""
    for multiplier in dict.fromkeys(base.multiplier for base in bases):
        block = [place for place, base in enumerate(bases) if base.multiplier == multiplier]
        values, vectors = np.linalg.eigh(gram[np.ix_(block, block)])
        span = vectors[:, values > SINGULAR].T
        if not len(span):
            continue
        for row in np.linalg.solve(span[:, _pivots(span)], span):
            terms = [
                rational(_simple_fraction(x)) * bases[place].polynomial
                for x, place in zip(row, block, strict=True)
            ]
            yield Base(multiplier, sum(terms[1:], terms[0]))


def _pivots(rows: Floats) -> list[int]:
    """A column for each row, as QR with pivoting picks them: each is farthest from the span of the others."""
    pivots = []
    for _ in range(len(rows)):
        pivots.append(int(np.linalg.norm(rows, axis=0).argmax()))
        column = rows[:, pivots[-1]]
        rows = rows - np.outer(column, column @ rows) / (column @ column)
    return pivots


def _simple_fraction(x: float) -> Fraction:
    """The first close fraction that is much closer than its denominator would lead one to expect."""
    for limit in (1, 4, 12, 40, 150, 1000):
        nearest = Fraction(x).limit_denominator(limit)
        if abs(nearest - x) * nearest.denominator < 3e-3:
            break
    return nearest

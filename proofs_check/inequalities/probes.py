"""Exact points at which to test a statement, where floats are blind."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

import numpy as np

from proofs_check.inequalities.edges import Edge
from proofs_check.inequalities.region import ExactPoint, Points, Region, constant_at
from proofs_check.prover.checker import ONE, PI, ZERO, Budget, Expr, add, exp, log, node, sqrt, term, variable
from proofs_check.prover.exposition.tidying import tidy
from proofs_check.prover.language.floats import estimate
from proofs_check.prover.language.points import fraction_at

T = TypeVar("T")

DECADES = (3, 6, 20, 60, 60, 400, 1100)
"""A huge or tiny number is a power of ten, up to one of these."""

EXTREMES = (1, 1, 1, 8)
"""As a value of its own, and not as a step, such a number is raised to one of these powers."""

TOLERANCES = (1e-15, 1e-15, 1e-6, 1e-4)
"""A descent finds a point of equality to only half a float's digits, so at times it is read loosely."""

FINE_BITS = 800
"""An irrational place is approached to within so many bits."""


class Probes:
    """It reads floats as exact points, and moves those to where floats cannot go."""

    def __init__(self, claim: Expr, region: Region, edges: list[Edge], rng: np.random.Generator) -> None:
        self._region = region
        self._edges = edges
        self._rng = rng
        constants = dict.fromkeys(_constants(node("and", claim, region.formula)))
        self._constants = [ZERO, ONE, *constants, *(-constant for constant in constants)]

    def read(self, points: Points, place: int, is_loose: bool = True) -> ExactPoint:
        """The exact point that some floats seem to mean."""
        tolerance = self._choice(TOLERANCES) if is_loose else TOLERANCES[0]
        floats = {name: float(np.nan_to_num(array[place])) for name, array in points.items()}
        return {name: self._region.typed(name, _recognized(x, tolerance)) for name, x in floats.items()}

    def near(self, point: ExactPoint, budget: Budget) -> ExactPoint:
        """With one or more variables made huge, tiny, or very close to somewhere that matters."""
        huge = self._huge()
        for _ in range(1 + self._rng.integers(len(point))):
            name = self._choice(self._region.names)
            huge = self._choice((huge, self._huge()))
            with suppress(ArithmeticError):
                point = point | {name: self._region.typed(name, self._probe(name, point, huge, budget))}
        return point

    def _probe(self, name: str, point: ExactPoint, huge: Fraction, budget: Budget) -> Any:
        sign = self._choice((1, -1))
        if self._rng.random() < 0.25:
            low, high = self._region.bounds(name)
            sign = 1 if low >= 0 else -1 if high <= 0 else sign
            huge **= self._choice(EXTREMES)
            return sign * self._choice((huge, 1 / huge)) * self._choice((1, 1, 2, 5))
        limits = [edge.limit for edge in self._edges if edge.name == name]
        kinds = [[variable(name)], self._constants, list(map(variable, point)), limits or self._constants]
        place = self._choice(self._choice(kinds))
        center = fraction_at(place, point, budget, FINE_BITS)
        if self._rng.random() < 0.3:
            return constant_at(place, point, budget)
        step = 1 if name in self._region.whole else self._choice((Fraction(1), abs(center))) / huge
        return center + sign * step

    def _huge(self) -> Fraction:
        return Fraction(10) ** int(self._rng.integers(self._choice(DECADES)))

    def _choice(self, options: Sequence[T]) -> T:
        return options[int(self._rng.integers(len(options)))]


def _constants(formula: Expr) -> Iterator[Expr]:
    """Each constant in it, and the constant part of each sum."""
    for part in formula.parts():
        if part.op == "add":
            yield add(*(arg for arg in part.args if not arg.variables))
        elif not part.variables and part.ops.isdisjoint({"and", "or", "<", "<=", "==", "!="}):
            yield part


def _recognized(x: float, tolerance: float) -> Fraction | Expr:
    """The simple fraction, short decimal or well-known constant that is this close to a float."""
    floats, constants = _well_known()
    nearest = abs(floats - x).argmin()
    options: dict[Any, Any] = {r: r for r in (Fraction(x).limit_denominator(100), Fraction(f"{x:.4g}"))}
    options[constants[nearest]] = Fraction(floats[nearest])
    best = min(options, key=lambda option: abs(options[option] - Fraction(x)))
    return best if abs(options[best] - Fraction(x)) <= tolerance * abs(x) else Fraction(repr(x))


@cache
def _well_known() -> tuple[Any, list[Expr]]:
    """The irrational numbers at which equality is most often met."""
    ratios = list(dict.fromkeys(Fraction(p, q) for q in (1, 2, 3, 4, 6) for p in range(1, 11)))
    r = variable("r")
    forms = [r * PI, r * exp(1), sqrt(r), log(r), exp(r), exp(-r)]
    floats = np.concatenate([estimate(form, {"r": np.array(ratios, float)}).value for form in forms])
    constants = [tidy(form.at({"r": term(ratio)})) for form in forms for ratio in ratios]
    is_irrational = abs(floats * 12 - np.round(floats * 12)) > 1e-9
    constants = [constant for constant, keep in zip(constants, is_irrational, strict=True) if keep]
    return np.r_[floats[is_irrational], -floats[is_irrational]], [*constants, *(-c for c in constants)]

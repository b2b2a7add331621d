"""Quotients of polynomials in lowest terms, on FLINT. Their generators are trees that are not looked into."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from proofs_check.prover.checker.budget import RejectedError
from proofs_check.prover.checker.trees import ONE, Expr, add, exp, mul, term

MAX_TERMS = 200_000
MAX_PRODUCTS = 20_000_000
MAX_DEGREE = 5_000
MAX_BITS = 200_000
MAX_FACTORED = 400
"""A polynomial with more terms, or of a higher degree, is not factored."""

Generators: TypeAlias = tuple[tuple[Expr, int], ...]
"""Each pair (atom, q) stands for atom^(1/q). Only an "exp" or a "root", which is its argument, has q > 1."""


class ExpressionTooLargeError(RejectedError):
    """A polynomial would be too large to work with."""


def ring(size: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("x", size), "lex")


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


@dataclass(frozen=True, eq=False)
class Ratio:
    """Its denominator is monic, and each of its generators occurs. Larger atoms come first."""

    generators: Generators
    top: fmpq_mpoly
    bottom: fmpq_mpoly

    @cached_property
    def value(self) -> Fraction | None:
        """The number that it is, if it is one."""
        return None if self.generators else fraction(self.top.leading_coefficient())

    @cached_property
    def affine(self) -> tuple[Any, Fraction, Fraction]:
        """As scale * (shape + offset), with the shape as a key of a dictionary. It must not be a number."""
        scale = self.top.leading_coefficient()
        offset = self.top[(0,) * len(self.generators)] if self.bottom.is_one() else fmpq(0)
        shape = (self.generators, str((self.top - offset) / scale), str(self.bottom))
        return shape, fraction(scale), fraction(offset / scale)

    @cached_property
    def tree(self) -> Expr:
        top = self._tree(self.top)
        return top if self.bottom.is_one() else top / self._tree(self.bottom)

    @cached_property
    def factors(self) -> tuple[Fraction, list[tuple["Ratio", int]]]:
        """A number, and polynomials with their powers, whose product it is."""
        content, factors = Fraction(1), []
        for side, power in ((self.top, 1), (self.bottom, -1)):
            is_small = max(len(side), int(side.total_degree())) <= MAX_FACTORED
            number, parts = side.factor() if is_small else (fmpq(1), [(side, 1)])
            content *= fraction(number) ** power
            factors += [(self.over(part), int(count) * power) for part, count in parts]
        return content, factors

    @cached_property
    def terms(self) -> list[tuple[Fraction, "Ratio"]]:
        """Numbers and quotients, the sum of whose products it is. Each numerator is a monomial."""
        whole, rest = divmod(self.top, self.bottom)
        monomial = self.top.context().term
        return [
            (fraction(coefficient), self.over(monomial(exp_vec=powers), bottom))
            for top, bottom in ((whole, None), (rest, self.bottom))
            for powers, coefficient in top.terms()
        ]

    @property
    def lone(self) -> tuple[Expr, int] | None:
        """The generator that it is, if it is one."""
        is_lone = len(self.generators) == 1 and self.bottom.is_one() and self.top == ring(1).gen(0)
        return self.generators[0] if is_lone else None

    def over(self, top: fmpq_mpoly, bottom: fmpq_mpoly | None = None) -> "Ratio":
        """Another quotient in the same generators."""
        return _lowest_terms(self.generators, top, top**0 if bottom is None else bottom)

    def _tree(self, polynomial: fmpq_mpoly) -> Expr:
        return add(*(mul(*self._monomial(powers, fraction(c))) for powers, c in polynomial.terms()))

    def _monomial(self, powers: tuple[Any, ...], coefficient: Fraction) -> Iterator[Expr]:
        if coefficient != 1:
            yield term(coefficient)
        for (atom, index), count in reversed(list(zip(self.generators, powers, strict=True))):
            power = Fraction(int(count), index)
            base = atom.args[0] if atom.op == "root" else atom
            if power == 1:
                yield base
            elif power and atom.op == "exp":
                yield exp(power if atom.args[0] is ONE else mul(power, atom.args[0]))
            elif power:
                yield base**power


@lru_cache(maxsize=1 << 12)
def constant(value: Fraction | int) -> Ratio:
    return Ratio((), ring(0).constant(fmpq(value.numerator, value.denominator)), ring(0).constant(1))


@lru_cache(maxsize=1 << 12)
def generator(atom: Expr, index: int = 1) -> Ratio:
    return Ratio(((atom, index),), ring(1).gen(0), ring(1).constant(1))


@lru_cache(maxsize=1 << 13)
def plus(*ratios: Ratio) -> Ratio:
    generators, ((top, bottom), *others) = aligned(*ratios)
    for other_top, other_bottom in others:
        common = bottom.gcd(other_bottom)
        top = _product(top, other_bottom / common) + _product(other_top, bottom / common)
        bottom = _product(bottom, other_bottom / common)
    return _lowest_terms(generators, top, bottom)


@lru_cache(maxsize=1 << 13)
def times(*ratios: Ratio) -> Ratio:
    generators, ((top, bottom), *others) = aligned(*ratios)
    for other_top, other_bottom in others:
        top = _product(top, other_top)
        bottom = _product(bottom, other_bottom)
    return _lowest_terms(generators, top, bottom)


@lru_cache(maxsize=1 << 12)
def power(ratio: Ratio, exponent: int) -> Ratio:
    """By repeated squaring, so that the limits on size are kept."""
    if exponent < 0:
        return power(ratio.over(ratio.bottom, ratio.top), -exponent)
    if exponent < 2:
        return ratio if exponent else constant(1)
    if (
        exponent > MAX_BITS
        or exponent * max(c.height_bits() - 1 for c in ratio.top.coeffs() or [fmpq(1)]) > MAX_BITS
    ):
        raise ExpressionTooLargeError("a power is too large to multiply out")
    half = power(ratio, exponent // 2)
    return times(half, half, power(ratio, exponent % 2))


@lru_cache(maxsize=1 << 12)
def modulo(ratio: Ratio, zero: Ratio) -> Ratio:
    """An equal quotient, with multiples of something that is 0 taken off above and below."""
    generators, ((top, bottom), (divisor, _)) = aligned(ratio, zero)
    return _lowest_terms(generators, top % divisor, bottom % divisor) if divisor else ratio


def aligned(*ratios: Ratio) -> tuple[Generators, list[tuple[fmpq_mpoly, fmpq_mpoly]]]:
    """Their numerators and denominators in one ring."""
    indices: dict[Expr, int] = {}
    for ratio in ratios:
        for atom, index in ratio.generators:
            indices[atom] = math.lcm(indices.get(atom, 1), index)
    atoms = sorted(indices, key=lambda atom: (-atom.size, atom.text))
    generators = tuple((atom, indices[atom]) for atom in atoms)

    def moved(side: fmpq_mpoly, own: Generators) -> fmpq_mpoly:
        if own == generators:
            return side
        if any(indices[atom] != index for atom, index in own):
            side = side.inflate([indices[atom] // index for atom, index in own])
        return _renamed(side, len(atoms), {i: atoms.index(atom) for i, (atom, _) in enumerate(own)})

    return generators, [(moved(r.top, r.generators), moved(r.bottom, r.generators)) for r in ratios]


def _renamed(polynomial: fmpq_mpoly, size: int, places: dict[Any, Any]) -> fmpq_mpoly:
    if polynomial.is_constant():
        return ring(size).constant(polynomial.leading_coefficient())
    return polynomial.project_to_context(ring(size), places)


def _product(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if len(a) * len(b) > MAX_PRODUCTS or max(len(a), len(b)) > MAX_TERMS:
        raise ExpressionTooLargeError("a polynomial has too many terms")
    if a.total_degree() + b.total_degree() > MAX_DEGREE:
        raise ExpressionTooLargeError("a polynomial has too high a degree")
    return a * b


def _lowest_terms(generators: Generators, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Ratio:
    if bottom.is_zero():
        raise RejectedError("a denominator is 0")
    if not bottom.is_one():
        common = top.gcd(bottom) * bottom.leading_coefficient()
        top, bottom = top / common, bottom / common
    if any(index > 1 for _, index in generators):
        columns = zip(*top.monoms(), *bottom.monoms(), strict=True)
        steps = [
            math.gcd(index, *map(int, column)) for (_, index), column in zip(generators, columns, strict=True)
        ]
        top, bottom = top.deflate(steps), bottom.deflate(steps)
        generators = tuple(
            (atom, index // step) for (atom, index), step in zip(generators, steps, strict=True)
        )
    used = [
        i for i, degrees in enumerate(zip(top.degrees(), bottom.degrees(), strict=True)) if max(degrees) > 0
    ]
    if len(used) < len(generators):
        places = {old: new for new, old in enumerate(used)}
        top, bottom = _renamed(top, len(used), places), _renamed(bottom, len(used), places)
    return Ratio(tuple(generators[i] for i in used), top, bottom)

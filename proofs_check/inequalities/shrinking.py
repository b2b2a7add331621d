"""From a counterexample to the simplest one in reach, in every variable."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from proofs_check.inequalities.region import ExactPoint
from proofs_check.prover.checker import Expr
from proofs_check.prover.language.points import fraction_at
from proofs_check.prover.language.printing import exact_text
from theory.support.formatting import log_of

SMALL_WHOLE = 30
"""Every whole number up to this is tried. Past it, the least that fails is found by bisection."""

LARGEST_BISECTED = 10**15
"""A whole number past this is only made round."""

MOST_PASSES = 8


def shrunk(point: ExactPoint, fails: Callable[[ExactPoint], bool]) -> ExactPoint:
    """A point that also ``fails``, and at which no one variable can be made simpler.

    >>> shrunk({"n": 9000, "x": Fraction(355, 113)}, lambda at: at["n"] > 40 and at["x"] > 2)
    {'n': 41, 'x': Fraction(3, 1)}
    """
    for _ in range(MOST_PASSES):
        before = point
        point = next(filter(fails, _all_simpler(point)), point)
        for name in sorted(point, key=lambda name: (name != "n", not isinstance(before[name], int))):
            point = _shrunk_in(name, point, fails)
        if point == before:
            break
    return point


def complexity(value: Fraction | int | Expr) -> tuple[int, int]:
    """Its length first. An odd fraction such as 4/57 reads worse than a somewhat longer decimal."""
    text = exact_text(value)
    if isinstance(value, Expr):
        return len(text) + 20, 0
    penalty = 0 if "/" not in text else 1 if value.denominator <= 12 else 4
    return len(text) + penalty, value.denominator + abs(value.numerator)


def roundings(x: Fraction) -> list[Fraction]:
    """Decimals and fractions near x, and the plainest of all, the shortest first."""
    first = math.floor(_log10(x)) + 1 if x else 0
    units = [Fraction(10) ** (first - digits) for digits in (*range(17), 20, 25, 32, 45, 64, 100)]
    options = {way(x / unit) * unit for unit in units for way in (math.floor, math.ceil)}
    options |= {x, *(x.limit_denominator(most) for most in (1, 2, 3, 6, 12, 100, 10**4))}
    options |= {Fraction(halves, 2) for halves in range(-4, 5)}
    return sorted(options, key=lambda r: (complexity(r)[0], r.denominator, abs(r - x)))


def _shrunk_in(name: str, point: ExactPoint, fails: Callable[[ExactPoint], bool]) -> ExactPoint:
    value = point[name]
    kind = int if isinstance(value, int) else Fraction

    def fails_with(value: Fraction | int) -> bool:
        return kind(value) == value and fails(point | {name: kind(value)})

    if isinstance(value, Expr):
        simpler = (x for x in roundings(fraction_at(value, {})) if complexity(x) < complexity(value))
        return point | {name: next(filter(fails_with, simpler), value)}
    if kind is int:
        value = _least_whole(value, fails_with)
    if kind is Fraction or abs(value) > LARGEST_BISECTED:
        value = _roundest(_nearest_magnitude(Fraction(value), fails_with), fails_with)
    return point | {name: kind(value)}


def _least_whole(value: int, fails: Callable[[int], bool]) -> int:
    smaller = (sign * size for size in range(min(abs(value), SMALL_WHOLE + 1)) for sign in (1, -1))
    if (small := next(filter(fails, smaller), None)) is not None:
        return small
    if not SMALL_WHOLE < abs(value) <= LARGEST_BISECTED:
        return value
    return _bisected(SMALL_WHOLE if value > 0 else -SMALL_WHOLE, value, fails)


def _nearest_magnitude(value: Fraction, fails: Callable[[Fraction], bool]) -> Fraction:
    """A huge or tiny value becomes the power of ten that is nearest to 1 and still fails."""
    if not value or abs(decades := _log10(value)) < 2:
        return value

    def power(exponent: int) -> Fraction:
        return Fraction(10) ** exponent * (1 if value > 0 else -1)

    start = round(decades)
    if not fails(power(start)):
        return value
    return power(_bisected(0, start, lambda exponent: fails(power(exponent))))


def _roundest(value: Fraction, fails: Callable[[Fraction], bool]) -> Fraction:
    options = [*roundings(value), Fraction(math.ceil(value) - 1)]
    return next((x for x in options if complexity(x) < complexity(value) and fails(x)), value)


def _bisected(holding: int, failing: int, fails: Callable[[int], bool]) -> int:
    """A number that fails, next to one that does not."""
    while abs(failing - holding) > 1:
        middle = (holding + failing) // 2
        holding, failing = (holding, middle) if fails(middle) else (middle, failing)
    return failing


def _all_simpler(point: ExactPoint) -> Iterator[ExactPoint]:
    """The variables rescaled or rounded together, for those that can only move as one."""
    reals = {name: value for name, value in point.items() if isinstance(value, Fraction)}
    options: list[ExactPoint] = [{x: reals[x] / abs(unit) for x in reals} for unit in reals.values() if unit]
    options += [{x: round(value, places) for x, value in reals.items()} for places in range(8)]
    options += [{x: _significant(value, digits) for x, value in reals.items()} for digits in range(1, 8)]
    wholes = {name: value for name, value in point.items() if isinstance(value, int)}
    if len(wholes) > 1 and (least := min(map(abs, wholes.values()))) > SMALL_WHOLE:
        targets = (3**power for power in range(least.bit_length() * 5 // 8))
        options += [{x: value * target // least for x, value in wholes.items()} for target in targets]
    for option in (option for option in options if len(option) > 1):
        if sum(complexity(option[x])[0] - complexity(point[x])[0] for x in option) < 0:
            yield point | option


def _significant(value: Fraction, digits: int) -> Fraction:
    return value and round(value, digits - 1 - math.floor(_log10(value)))


def _log10(value: Fraction) -> float:
    """Of its size, which no float may hold."""
    return log_of(abs(value)) / math.log(10)

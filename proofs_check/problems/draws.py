"""Random numbers that several kinds of problem draw."""

from fractions import Fraction
from random import Random


def three_chances(rng: Random, denominator: int) -> list[Fraction]:
    """Three positive probabilities that add up to 1, from two cuts of the unit interval."""
    first, second = sorted(rng.sample(range(1, denominator), 2))
    return [Fraction(part, denominator) for part in (first, second - first, denominator - second)]

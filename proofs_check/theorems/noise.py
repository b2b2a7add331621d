"""The VC bound when labels are noisy.

Small cases are checked with rays on two inputs, whose labels are flipped one time in five.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import sympy

from proofs_check.prover import Algebra, Cases, Lemma, Quantity, Statement, Theorem, integer, positive, real
from proofs_check.theorems.counting import Growth
from proofs_check.theorems.hoeffding import TENTHS
from proofs_check.theorems.kinds import EventProbability
from proofs_check.theorems.sauer import LEARNING_FROM_DATA
from proofs_check.theorems.vc import BOUND, LEAST_EPS, Split, vacuous, without_replacement

n, eps = sympy.symbols("n eps")

_CHANCE_IN_TENTHS = {(0, -1): 4, (0, +1): 1, (1, +1): 4, (1, -1): 1}
"""The chance of each example (x, y), in tenths."""

_THRESHOLDS = 0, 1, 2


def _errs(threshold: int, example: tuple[int, int]) -> bool:
    x, y = example
    return (x >= threshold) != (y > 0)


@cache
def _error_counts(n: int) -> Counter[tuple[int, ...]]:
    """How many of the 10^n equally likely samples give each triple of the three rays' error counts."""
    if n == 0:
        return Counter({(0, 0, 0): 1})
    samples: Counter[tuple[int, ...]] = Counter()
    for errors, count in _error_counts(n - 1).items():
        for example, tenths in _CHANCE_IN_TENTHS.items():
            samples[tuple(errors[ray] + _errs(ray, example) for ray in _THRESHOLDS)] += count * tenths
    return samples


@cache
def _ghost_gaps(n: int) -> Counter[int]:
    """How many of the 100^n pairs of samples have each largest gap between a ray's two error counts."""
    gaps: Counter[int] = Counter()
    for (errors, count), (ghost_errors, ghost_count) in product(_error_counts(n).items(), repeat=2):
        gaps[max(abs(a - b) for a, b in zip(errors, ghost_errors, strict=True))] += count * ghost_count
    return gaps


class NoisyBad(EventProbability):
    """The chance that some hypothesis has |E_in − E_out| > eps, on n independent noisy examples (x, y)."""

    tex = r"P_{\text{bad, noisy}}"

    @staticmethod
    def exactly(n: int, eps: Fraction) -> Fraction:
        e_out = [
            Fraction(sum(w * _errs(ray, pair) for pair, w in _CHANCE_IN_TENTHS.items()), 10)
            for ray in _THRESHOLDS
        ]

        def is_bad(errors: tuple[int, ...]) -> bool:
            return any(abs(errors[ray] - n * e_out[ray]) > n * eps for ray in _THRESHOLDS)

        return Fraction(sum(count for errors, count in _error_counts(n).items() if is_bad(errors)), 10**n)


class NoisyGhost(EventProbability):
    """The chance that some hypothesis's errors on two samples of n noisy examples differ by more than eps."""

    tex = r"P_{\text{ghost, noisy}}"

    @staticmethod
    def exactly(n: int, eps: Fraction) -> Fraction:
        return Fraction(sum(count for gap, count in _ghost_gaps(n).items() if gap > n * eps), 100**n)


class Patterns(Quantity):
    """The most patterns of errors that the hypotheses can have on n examples, whatever their labels."""

    tex = r"\text{patterns}"

    @staticmethod
    def exactly(n: int) -> int:
        samples = combinations_with_replacement(_CHANCE_IN_TENTHS, n)
        return max(
            len({tuple(_errs(ray, pair) for pair in sample) for ray in _THRESHOLDS}) for sample in samples
        )


_N_EPS = [integer(n, 1), positive(eps)]
_SMALL_CASES = {"n": (1, 2, 3, 5, 9), "eps": [Fraction(12, 25), *TENTHS[1:]]}

ghost_sample = Lemma(
    "the ghost sample of noisy examples",
    Statement([integer(n, 1), real(eps, LEAST_EPS)], NoisyBad(n, eps), "<=", 2 * NoisyGhost(n, eps / 2)),
    LEARNING_FROM_DATA,
    _SMALL_CASES,
)

union = Lemma(
    "the union over a double sample's patterns of errors",
    Statement(_N_EPS, NoisyGhost(n, eps), "<=", Patterns(2 * n) * Split(n, eps)),
    LEARNING_FROM_DATA,
    _SMALL_CASES,
)

one_pattern_each = Lemma(
    "a dichotomy has one pattern of errors",
    Statement([integer(n, 1)], Patterns(n), "<=", Growth(n)),
    "once the labels are fixed, where a hypothesis errs depends only on its dichotomy",
    {"n": range(1, 7)},
)

vc_bound = Theorem(
    "the VC bound with noisy labels",
    Statement(_N_EPS, NoisyBad(n, eps), "<=", BOUND),
    Cases(
        eps,
        LEAST_EPS,
        Algebra(vacuous),
        Algebra(
            ghost_sample,
            union.at(eps=eps / 2).times(2),
            one_pattern_each.at(n=2 * n).times(2 * Split(n, eps / 2)),
            without_replacement.at(eps=eps / 2).times(2 * Growth(2 * n)),
        ),
    ),
    idea="Argue as without noise, by ghost sample, union and Hoeffding; once the labels are fixed, each "
    "dichotomy makes just one pattern of errors.",
)

"""Rademacher complexity, Massart's lemma, McDiarmid's inequality, and the bound that they give."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

import sympy

import simulations
import theory
from proofs_check.checks import exact, proved
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from proofs_check.theorems import pac

topic = Topic(
    place=310,
    source="Beyond the lectures",
    title="Rademacher complexity",
    question="How well can a hypothesis set follow pure noise?",
    introduction=r"""Give each of $N$ points a random sign $\sigma_i$, and find the hypothesis whose values
    $h(x_i) = \pm 1$ agree best with them. The mean of the best $\frac{1}{N} \sum_i \sigma_i h(x_i)$ is the
    Rademacher complexity $\mathfrak{R}$. It is 0 for one hypothesis, and 1 for a set that shatters the
    points. Unlike the growth function, it sees when hypotheses are alike, and so gives a tighter bound.""",
)

DELTA = Fraction(1, 20)


@topic.claim("massart", "Few dichotomies follow noise badly")
def massart(lab: Lab) -> Iterator[Evidence]:
    r"""A set with $M \ge 2$ dichotomies of $N$ points has $\mathfrak{R} \le \sqrt{2 \ln M / N}$. This is
    Massart's lemma."""
    yield from proved(pac.massart)

    def holds(hypotheses: theory.HypothesisSet, n: int) -> Case:
        complexity = theory.rademacher_complexity(hypotheses, range(n))
        m = hypotheses.count(range(n))
        below = bool(sympy.Rational(complexity) ** 2 * n <= 2 * sympy.log(m))
        return case(below, hypotheses=str(hypotheses), N=n, M=m, complexity=float(complexity))

    sets = theory.Rays(), theory.Intervals()
    yield exact("Rays and intervals, over all signs", (holds(h, n) for h, n in product(sets, (12, 16, 20))))
    yield lab.matches(
        "The complexity of intervals on 16 points",
        partial(simulations.rademacher, theory.Intervals(), range(16), trials=10_000),
        theory.rademacher_complexity(theory.Intervals(), range(16)),
    )


def _distinct_values(n: int, k: int) -> dict[int, Fraction]:
    """The distribution of the number of different values among n draws from k equally likely ones."""
    ways = Counter({0: 1})
    for _ in range(n):
        ways = Counter(
            {seen: ways[seen] * seen + ways[seen - 1] * (k - seen + 1) for seen in range(1, k + 1)}
        )
    return {seen: Fraction(count, k**n) for seen, count in ways.items()}


@topic.claim("mcdiarmid", "What no single example can move much, hardly moves")
def mcdiarmid(lab: Lab) -> Iterator[Evidence]:
    r"""If changing one of $N$ independent examples changes $f$ by at most $c$, then $f$ exceeds its mean by
    $t$ or more with probability at most $e^{-2t^2/(Nc^2)}$. This is McDiarmid's inequality.

    Not covered: Hoeffding's inequality is the case of an average. The largest gap over a hypothesis set has
    $c = 1/N$ too, so it stays near its own mean, however large the set."""

    def holds(n: int, k: int, t: int) -> Case:
        chances = _distinct_values(n, k)
        mean = sum(seen * chance for seen, chance in chances.items())
        tail = sum((chance for seen, chance in chances.items() if seen - mean >= t), Fraction(0))
        bound = sympy.exp(sympy.Rational(-2 * t**2, n))
        return case(
            bool(sympy.Rational(tail) <= bound), N=n, values=k, t=t, chance=float(tail), bound=float(bound)
        )

    yield exact(
        "The number of different values among N draws, for which c = 1",
        (holds(n, k, t) for n, k in ((10, 10), (20, 30), (40, 40)) for t in (1, 2, 3)),
    )


@topic.claim("rademacher-bound", "The Rademacher bound is near the true gap", figure="rademacher-bound")
def rademacher_bound(lab: Lab) -> Iterator[Evidence]:
    r"""Let $\mathfrak{R}$ be the complexity averaged over samples. With probability at least $1 - \delta$,
    for every hypothesis at once,
    $$E_{out} \le E_{in} + \mathfrak{R} + \sqrt{\frac{\ln(1/\delta)}{2N}}.$$

    Not covered: A ghost sample shows that the mean of the largest gap is at most $\mathfrak{R}$, and
    McDiarmid's inequality adds the root."""

    def root(n: int) -> float:
        return math.sqrt(-math.log(DELTA) / (2 * n))

    def holds(n: int) -> Case:
        """Rays have the same complexity on all different points. Rounding down only makes it harder."""
        complexity = theory.rademacher_complexity(theory.Rays(), range(n))
        allowed = complexity + Fraction(math.floor(100 * root(n)), 100)
        eps = Fraction(math.floor(1000 * allowed), 1000)
        chance = theory.bad_data_probability(theory.Rays(), n=n, eps=eps)
        return case(eps < 1 and chance <= DELTA, N=n, allowed=float(eps), chance=float(chance))

    yield exact("Rays at δ = 0.05, counting gaps on either side", map(holds, (10, 15, 20)))
    complexity = lab.measure(simulations.rademacher(theory.Rays(), range(500), seed=lab.seed()))
    yield lab.tolerates(
        "For rays at N = 500 with a fifth of the labels flipped, the simulated 95% gap",
        partial(simulations.largest_gap, theory.Rays(), n=500, noise=0.2, trials=10_000),
        DELTA,
        complexity.low + root(500),
    )

"""Four bounds that look right and are not, each beside the version that is true."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from proofs_check.checks import exact, misstatement
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from proofs_check.falsifier.confirmation import values_at
from proofs_check.falsifier.reading import read_conjecture
from proofs_check.inequalities.findings import value_text
from proofs_check.prover.checker import Budget
from proofs_check.prover.language.points import Truth, truth_at

topic = Topic(
    place=73,
    source="Beyond the lectures",
    title="Bounds that look right",
    question="What goes wrong when a bound is used just outside its conditions?",
    introduction=r"""Hoeffding's inequality is for a number of draws $N$ that is fixed in advance. Other
    bounds need the true variance, a large $N$, or errors that are 0 or 1. It is tempting to use each a
    little further than that, and a quick simulation often seems to allow it. This chapter takes four such
    steps. Each claim is the version that is true, checked on small cases. Beside it stands the tempting
    version, with a distribution on which it fails. There the probability is summed over every possible
    sample, so no luck is involved. Throughout, $\nu$ is the sample's mean, and $\mu$ the true one.""",
)

FIVE_PERCENT = Fraction(1, 20)

ANYTIME = "P(ever(abs(mean - mu) > sqrt(log(2*t*(t + 1)/delta)/(2*t)))) <= delta"
PEEKING = "P(ever(abs(mean - mu) > sqrt(log(2/delta)/(2*t)))) <= delta"

EMPIRICAL_BERNSTEIN = "P(mu > mean + sqrt(2*var*log(2/delta)/n) + 7*log(2/delta)/(3*(n - 1))) <= delta"
PLUG_IN_BERNSTEIN = "P(mu > mean + sqrt(2*var*log(1/delta)/n) + log(1/delta)/(3*n)) <= delta"

CLOPPER_PEARSON = "P(min(binomial_cdf(n*mean, n, mu), 1 - binomial_cdf(n*mean - 1, n, mu)) >= 0.025) >= 0.95"
WALD = "P(abs(mean - mu) <= 1.96*sqrt(mean*(1 - mean)/n)) >= 0.9"

BENTKUS = "P(mean <= mu - eps) <= e*binomial_cdf(ceil(n*(mu - eps)), n, mu)"
BINOMIAL_TAIL = "P(mean <= mu - eps) <= binomial_cdf(ceil(n*(mu - eps)), n, mu)"


def cases(statement: str, law: str, points: Iterable[dict[str, Any]]) -> Iterator[Case]:
    """Whether the statement holds at each point, by an exact sum over all samples.

    A point at which an upper bound is 1 or more tests nothing, and is left out.
    """
    conjecture = read_conjecture(statement, law=law)
    smaller, larger = conjecture.comparison.args
    is_upper_bound = smaller.name in conjecture.calls
    probability, bound = (smaller, larger) if is_upper_bound else (larger, smaller)
    claimed = "claimed_at_most" if is_upper_bound else "claimed_at_least"
    for point in points:
        values = values_at(conjecture, point, Budget(math.inf))
        truth = truth_at(conjecture.comparison, values)
        if truth not in (Truth.TRUE, Truth.FALSE):
            raise ArithmeticError(f"{statement} is {truth.value} at {point}")
        if truth_at(bound < 1, values) is Truth.TRUE:
            shown = {name: ", ".join(map(str, x)) if isinstance(x, tuple) else x for name, x in point.items()}
            sides = {"probability": value_text(probability, values), claimed: value_text(bound, values)}
            yield case(truth is Truth.TRUE, **shown, **sides)


def two_values(low: Fraction | int, weight_of_low: Fraction) -> dict[str, Any]:
    """The distribution of a loss that is ``low`` or 1."""
    return {"atoms": (Fraction(low), Fraction(1)), "weights": (weight_of_low, 1 - weight_of_low)}


@topic.claim("peeking", "Looking after every draw has a price")
def peeking(lab: Lab) -> Iterator[Evidence]:
    r"""Flip a coin, and after each flip $t$ look at the share of heads so far, $\nu_t$. To be safe at
    every look, give look $t$ only $\delta / (t(t + 1))$ of the risk, since those shares add up to $\delta$.
    Then with probability at least $1 - \delta$, at all times at once,
    $$|\nu_t - \mu| \le \sqrt{\frac{\ln(2t(t + 1)/\delta)}{2t}}.$$

    Not covered: Narrower intervals of this kind exist. They are called confidence sequences."""
    coins = [Fraction(1, 10), Fraction(1, 2)]
    deltas = [FIVE_PERCENT, Fraction(1, 2)]
    points = ({"n": n, "mu": mu, "delta": delta} for n, mu, delta in product((10, 30), coins, deltas))
    yield exact("The chance of ever leaving this interval", cases(ANYTIME, "bernoulli", points))
    longer = ({"n": n, "mu": Fraction(1, 2), "delta": FIVE_PERCENT} for n in (25, 100, 400))
    yield misstatement(
        "Hoeffding's 95% interval holds at each time, so you may look after every flip and stop at will.",
        cases(PEEKING, "bernoulli", longer),
    )


@topic.claim("plug-in-variance", "The sample's variance is not the true variance")
def plug_in_variance(lab: Lab) -> Iterator[Evidence]:
    r"""Bernstein's inequality is sharper than Hoeffding's for losses in $[0, 1]$ with a small variance.
    But that variance is unknown. Maurer and Pontil's bound uses the sample's variance $V$ in its place, and
    pays with a larger last term. For $N \ge 2$, with probability at least $1 - \delta$,
    $$\mu \le \nu + \sqrt{\frac{2V\ln(2/\delta)}{N}} + \frac{7\ln(2/\delta)}{3(N - 1)}.$$

    Not covered: The price is needed since a rare, large loss may not be in the sample at all. Then
    $\nu = V = 0$, and only the last term is left."""
    rare_losses = [two_values(0, 1 - Fraction(1, rarity)) for rarity in (100, 50, 20, 10, 2)]
    points = [{"n": n, "delta": FIVE_PERCENT, **law} for n, law in product((30, 300, 1000), rare_losses)]
    yield exact("Losses that are 0 or 1", cases(EMPIRICAL_BERNSTEIN, "bounded", points))
    yield misstatement(
        "With 30 or more examples, the sample's variance can simply be put into Bernstein's inequality.",
        cases(PLUG_IN_BERNSTEIN, "bounded", points),
    )


@topic.claim("wald-interval", "The usual error bars cover less than they say")
def wald_interval(lab: Lab) -> Iterator[Evidence]:
    r"""Clopper and Pearson's interval for a coin keeps every $\mu$ under which the observed number of
    heads is in neither of the two 2.5% tails. It holds the true $\mu$ with probability at least 95%, for
    every $N$ and $\mu$.

    Not covered: The usual error bars, $\nu \pm 1.96\sqrt{\nu(1 - \nu)/N}$, are Wald's interval. They cover
    95% only in the limit of large $N$."""
    grid = product(range(10, 21), (Fraction(1, 3), Fraction(1, 2)))
    points = [{"n": n, "mu": mu} for n, mu in grid if n * mu >= 5]
    yield exact("The chance that it holds the true value", cases(CLOPPER_PEARSON, "bernoulli", points))
    yield misstatement(
        "Wald's 95% interval covers at least 90%, once five heads and five tails are to be expected.",
        cases(WALD, "bernoulli", points),
    )


@topic.claim("binomial-tail", "A coin is not quite the worst case")
def binomial_tail(lab: Lab) -> Iterator[Evidence]:
    r"""Of all losses in $[0, 1]$ with mean $\mu$, a coin's has the largest variance. Yet its tail is not
    always the largest. Bentkus's inequality has a factor $e$: if $S$ is the number of heads in $N$ flips of
    that coin, then
    $$P(\nu \le \mu - \varepsilon) \le e\,P(S \le \lceil N(\mu - \varepsilon) \rceil).$$"""
    lows = (Fraction(1, 2), Fraction(1, 4), Fraction(1, 20))
    laws = [two_values(low, weight) for low, weight in product(lows, (Fraction(1, 2), Fraction(9, 10)))]
    grid = product((2, 10, 40), (Fraction(1, 20), Fraction(1, 8)), laws)
    points = [{"n": n, "eps": eps, **law} for n, eps, law in grid]
    yield exact("Losses with two values, where the bound is under 1", cases(BENTKUS, "bounded", points))
    yield misstatement(
        "The exact binomial tail, which is right for errors of 0 or 1, is also right for any loss in [0, 1].",
        cases(BINOMIAL_TAIL, "bounded", points),
    )

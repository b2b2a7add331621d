"""Lin, lecture 6: the three steps of the VC bound."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import simulations
import theory
from proofs_check.checks import exact, misstatement, on_grid, proved
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from proofs_check.prover.routes.small_cases import approximate, sign_at
from proofs_check.theorems import vc
from proofs_check.theorems.hoeffding import TENTHS
from theory.bounds import symbols

topic = Topic(
    place=61,
    source="Lin 6",
    title="The VC bound",
    question="May the count of dichotomies stand in for the count of hypotheses?",
    introduction=r"""We would like to write the growth function in place of $M$. One thing is in the
    way: hypotheses that agree on the sample still differ in $E_{out}$, which depends on all inputs. So
    $E_{out}$ is swapped for the error $E_{in}'$ on a second, imagined sample, the ghost. Then only the
    dichotomies of $2N$ points matter, and Hoeffding's inequality deals with each. Below, $\sup$ means
    the largest value over all hypotheses.""",
)


@topic.claim("ghost-sample", "The ghost sample")
def ghost_sample(lab: Lab) -> Iterator[Evidence]:
    r"""A sample that is far from the truth is probably far from a second sample too. If
    $N\varepsilon^2 \ge 2$, then
    $$\tfrac12 P(\sup|E_{in} - E_{out}| > \varepsilon) \le P(\sup|E_{in} - E_{in}'| > \varepsilon/2).$$"""
    yield on_grid("Noiseless rays", vc.ghost_sample, n=range(2, 61), eps=TENTHS[2:])
    mu, eps = Fraction(1, 4), Fraction(1, 5)

    def one_hypothesis(n: int) -> Case:
        chances = list(enumerate(theory.best_coin(coins=1, flips=n, mu=mu).probabilities))
        left = theory.deviation_probability(n=n, mu=mu, eps=eps) / 2
        right = sum(p * q for i, p in chances for j, q in chances if abs(i - j) > n * eps / 2)
        return case(left <= right, n=n, mu=mu, eps=eps, left_side=left, right_side=right)

    yield misstatement("It holds for every N and ε.", map(one_hypothesis, range(1, 10)))


@topic.claim("double-sample-union", "A union over dichotomies")
def double_sample_union(lab: Lab) -> Iterator[Evidence]:
    r"""On the $2N$ points of both samples, $\mathcal{H}$ behaves in at most $m_{\mathcal{H}}(2N)$
    ways. So the chance that some hypothesis tells the samples apart is at most that many times the
    chance for one hypothesis, when the $2N$ examples that are worst for it are dealt at random into the
    two samples."""
    yield on_grid("Noiseless rays", vc.double_sample_union, n=range(1, 31), eps=TENTHS[1:])


@topic.claim("hoeffding-no-replacement", "Hoeffding without replacement")
def hoeffding_no_replacement(lab: Lab) -> Iterator[Evidence]:
    r"""Think of both samples as one bin of $2N$ values, each 0 or 1. When $N$ of them are drawn
    without replacement, their frequency obeys Hoeffding's inequality all the same."""
    yield exact("Every N up to 20, every count of ones, and ε just under every jump", _without_replacement())


def _without_replacement() -> Iterator[Case]:
    """The exact tail against the bound. The bound is rounded down, so rounding cannot make a case hold."""
    for n in range(1, 21):
        for ones in range(1, 2 * n):
            jumps = {abs(Fraction(k, n) - Fraction(ones, 2 * n)) for k in range(n + 1)} - {0}
            for eps in sorted(jump - Fraction(1, 10**9) for jump in jumps):
                tail = theory.deviation_without_replacement(n=n, population=2 * n, ones=ones, eps=eps)
                point = {symbols.n: Fraction(n), symbols.eps: eps}
                if tail and (bound := approximate(theory.hoeffding_without_replacement.expr, point)) < 1:
                    holds = tail <= bound * (1 - Fraction(1, 2**60))  # The bound has 64 correct bits.
                    yield case(holds, n=n, ones=ones, eps=eps, probability=tail, bound=bound)


@topic.claim("vc-bound", "The Vapnik–Chervonenkis bound", figure="bounds")
def vc_bound(lab: Lab) -> Iterator[Evidence]:
    r"""For $N$ independent examples from one distribution,
    $$P(\sup_{h \in \mathcal{H}}|E_{in}(h) - E_{out}(h)| > \varepsilon)
    \le 4\,m_{\mathcal{H}}(2N)\,e^{-N\varepsilon^2/8}.$$

    Not covered: Wherever a plain simulation can see this event, the bound is above 1. So it is also
    compared on the scale of $\varepsilon$: the gap that it allows with 95% confidence, against the true
    one."""
    yield from proved(vc.assembly)
    yield on_grid("Noiseless rays", vc.assembly, n=(10, 100, 150, 200), eps=TENTHS[2::2])
    yield lab.respects(
        "For rays at N = 100 and ε = 0.2, the simulated P(BAD)",
        partial(simulations.bad_data, theory.Rays(), n=100, eps=0.2),
        theory.vc_bound.probability(n=100, eps=0.2, growth=theory.Rays()),
    )
    delta, step = Fraction(1, 20), Fraction(1, 1000)
    for hypotheses in (theory.Rays(), theory.Intervals()):
        quantile = theory.bad_data_tolerance(hypotheses, n=300, delta=delta, decimals=3)
        yield lab.tolerates(
            f"For {hypotheses.name} at N = 300, the simulated 95% gap",
            partial(simulations.largest_gap, hypotheses, n=300),
            delta,
            theory.vc_bound.tolerance(n=300, delta=delta, growth=hypotheses),
            exact=(quantile - step, quantile),
        )


@topic.claim("perceptron-learnable", "Lines can be learned")
def perceptron_learnable(lab: Lab) -> Iterator[Evidence]:
    r"""For lines in the plane, the VC bound tends to 0 as $N$ grows."""
    yield from proved(vc.lines_learn)
    lines = theory.Perceptrons(dim=2)
    n = theory.vc_bound.sample_size(eps=0.1, delta=0.1, growth=lines)

    def excess(size: int) -> int | None:
        bound = theory.vc_bound.expr.replace(symbols.m_H, lambda _: lines.growth(2 * size))
        return sign_at(bound - TENTHS[1], {symbols.n: size, symbols.eps: TENTHS[1]})

    signs = list(map(excess, (n - 1, n)))
    yield exact("The least N for ε = δ = 0.1", [case(signs == [1, -1], n=n)])
    yield lab.tolerates(
        "For lines on a disc at N = 200, the simulated 95% gap",
        partial(simulations.largest_gap, lines, n=200, trials=2000),
        Fraction(1, 20),
        theory.vc_bound.tolerance(n=200, delta=0.05, growth=lines),
    )

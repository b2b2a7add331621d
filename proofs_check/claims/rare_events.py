"""Lin, lecture 6: the bounds beside simulations, where the bounds are small."""

import math
from collections.abc import Iterator
from functools import partial

import theory
from proofs_check.checks import misstatement
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from simulations import Proportion
from simulations.experiments.rare_events.experiment import rare_bad_data, rare_deviation

topic = Topic(
    place=72,
    source="Lin 6",
    title="Rare events",
    question="Can a simulation test the VC bound where the bound says something?",
    introduction=r"""For rays and $\varepsilon = 0.1$, the VC bound first drops below 1 at about
    $N = 9{,}000$. By then a bad sample is so rare that no computer will ever draw one by chance.
    The way out is to cheat, and to keep the books. Draw samples from a rigged distribution, under
    which bad ones are common. Then count each bad sample not as 1, but as its true probability
    divided by its rigged one. The average of these weights is an unbiased estimate of the true
    chance, however small. This is importance sampling.""",
)


@topic.claim("hoeffding-far-tail", "Hoeffding's inequality, far out in the tail")
def hoeffding_far_tail(lab: Lab) -> Iterator[Evidence]:
    r"""A fair coin's frequency $\nu$ is off by more than $0.2$ with a chance of about $10^{-37}$ at
    $N = 1{,}000$, and $10^{-288}$ at $N = 8{,}000$. Both lie under $2e^{-2\varepsilon^2 N}$. To see such
    samples, flip a coin of bias $0.7$ or $0.3$ instead, and weigh the results."""
    for n in 1000, 8000:
        what = f"At N = {n:,}, the simulated chance"
        simulate = partial(rare_deviation, n=n, mu=0.5, eps=0.2)
        yield lab.matches(what, simulate, math.exp(theory.log_deviation_probability(n=n, mu=0.5, eps=0.2)))
        yield lab.respects(what, simulate, theory.hoeffding.probability(n=n, eps=0.2))


@topic.claim("vc-bound-rare", "The VC bound, where it is below 1", figure="rare-events")
def vc_bound_rare(lab: Lab) -> Iterator[Evidence]:
    r"""For rays with a noiseless target and $\varepsilon = 0.1$, the VC bound is $0.3$ at
    $N = 10{,}000$ and $2 \cdot 10^{-6}$ at $N = 20{,}000$. The chance of a bad sample lies under it, with
    more than 80 and 160 powers of ten to spare. So the bound holds here, but so would a far smaller one:
    this cannot test its constants."""
    rays = theory.Rays()
    for n, powers_of_ten in (10_000, 80), (20_000, 160):
        what = f"At N = {n:,}, the simulated P(BAD)"
        simulate = partial(rare_bad_data, rays, n=n, eps=0.1)
        bound = theory.vc_bound.probability(n=n, eps=0.1, growth=rays)
        law = math.exp(theory.log_bad_data_probability(theory.Rays(), n=n, eps=0.1, exact=False))
        yield lab.respects(what, simulate, bound)
        yield lab.respects(
            f"{what}, set against 1e-{powers_of_ten} times the VC bound,", simulate, bound / 10**powers_of_ten
        )
        yield lab.matches(f"{what}, beside Kolmogorov and Smirnov's law,", simulate, law)

    def nothing_seen(n: int) -> Case:
        limit = Proportion.counted(hits=0, trials=100_000).interval(0.95)[1]
        bound = theory.vc_bound.probability(n=n, eps=0.1, growth=rays)
        return case(limit <= bound, n=n, upper_limit=limit, bound=bound)

    yield misstatement(
        "If 100,000 plain trials show no bad sample, they confirm the bound with 95% confidence.",
        map(nothing_seen, (10_000, 20_000)),
    )

"""Lin, lecture 8: noisy targets, and the choice of an error measure."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np

import simulations
import theory
from proofs_check.checks import exact, misstatement, proved
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from proofs_check.examples.integer_samples import on_the_line
from proofs_check.theorems import error_measures, noise
from simulations import learners

topic = Topic(
    place=80,
    source="Lin 8",
    title="Noise and error",
    question="What should we aim for, when the same input can have different labels?",
    introduction=r"""Real labels are noisy: the target is a distribution $P(y \mid x)$, and no longer
    a function. The VC bound survives that. But what is the best answer at an input, the ideal
    mini-target, now depends on how mistakes are priced. So the error measure is part of the problem.
    An algorithm often minimises another one in its place, because that is plausible under some kind
    of noise, or because it is friendly to optimise.""",
)

_EXAMPLE_DISTRIBUTION = {1: Fraction(2, 10), 2: Fraction(7, 10), 3: Fraction(1, 10)}
_DISTRIBUTIONS = [
    {1: Fraction(i, 10), 2: Fraction(j, 10), 3: Fraction(10 - i - j, 10)}
    for i in range(11)
    for j in range(11 - i)
]
_EVERY_DISTRIBUTION = "Every distribution in tenths on the outputs 1, 2 and 3"


@topic.claim("vc-with-noise", "The VC bound survives noise", figure="learning-curve-bound")
def vc_with_noise(lab: Lab) -> Iterator[Evidence]:
    r"""The VC bound holds for noisy labels too, if the pairs $(x, y)$ are drawn independently from
    one distribution. Its proof sees only where each hypothesis errs, and takes as a lemma that whatever
    the labels are, there are no more patterns of errors than dichotomies."""
    yield from proved(noise.vc_bound)

    def patterns(hypotheses: theory.HypothesisSet, labels: tuple[int, ...]) -> Case:
        errors = np.asarray(hypotheses.dichotomies(range(6))) != labels
        count = len(np.unique(errors, axis=0))
        growth = hypotheses.growth(6)
        return case(count == growth, set=hypotheses.name, labels=labels, patterns=count, growth=growth)

    sets = theory.Rays(), theory.Intervals()
    yield exact(
        "Rays and intervals against every labelling of six points",
        (patterns(hypotheses, labels) for hypotheses in sets for labels in product((-1, 1), repeat=6)),
    )
    for hypotheses, target in zip(sets, ([0.5], [0.25, 0.75]), strict=True):
        yield lab.tolerates(
            f"For {hypotheses.name} at N = 1,000 with a fifth of the labels flipped, the simulated 95% gap",
            partial(simulations.largest_gap, hypotheses, n=1000, target=target, noise=0.2, trials=5000),
            Fraction(1, 20),
            theory.vc_bound.tolerance(n=1000, delta=0.05, growth=hypotheses),
        )
    clean, noisy = (theory.deviation_probability(n=10, mu=mu, eps=0.1) for mu in (0, 0.2))
    yield misstatement(
        "So noise does not change the chance of a bad sample, say for the target itself.",
        [case(clean == noisy, n=10, eps=0.1, without_noise=clean, with_a_fifth_flipped=noisy)],
    )


@topic.claim("mini-target-01", "Under 0/1 error, say the likeliest label")
def mini_target_01(lab: Lab) -> Iterator[Evidence]:
    r"""If every mistake costs 1, the best prediction at $x$ is the $y$ with the greatest
    $P(y \mid x)$."""
    yield from proved(error_measures.mode_is_best)

    def is_the_mode(chances: dict[int, Fraction]) -> Case:
        guess, error = theory.mini_target(chances)
        errors = {said: sum(p for y, p in chances.items() if y != said) for said in chances}
        holds = chances[guess] == max(chances.values()) and error == errors[guess] == min(errors.values())
        return case(holds, chances=list(chances.values()), prediction=guess, error=error)

    others = [other for other in _DISTRIBUTIONS if other != _EXAMPLE_DISTRIBUTION]
    yield exact(_EVERY_DISTRIBUTION, map(is_the_mode, [_EXAMPLE_DISTRIBUTION, *others]))


@topic.claim("mini-target-squared", "Under squared error, say the mean")
def mini_target_squared(lab: Lab) -> Iterator[Evidence]:
    r"""Under squared error the best prediction at $x$ is the mean $\mathbb{E}[y \mid x]$, if the
    variance is finite. Its error is that variance."""
    yield from proved(error_measures.mean_is_best)

    def risk(chances: dict[int, Fraction], guess: Fraction) -> Fraction:
        return sum((p * (y - guess) ** 2 for y, p in chances.items()), Fraction())

    def beats_the_rest(chances: dict[int, Fraction]) -> Case:
        guess, error = theory.mini_target(chances, "squared")
        least = min(risk(chances, Fraction(tenths, 10)) for tenths in range(10, 31))
        return case(error == least, chances=list(chances.values()), prediction=guess, error=error)

    yield exact(
        f"{_EVERY_DISTRIBUTION}, against every prediction in tenths", map(beats_the_rest, _DISTRIBUTIONS)
    )
    mode = theory.mini_target(_EXAMPLE_DISTRIBUTION).prediction
    of_mode = risk(_EXAMPLE_DISTRIBUTION, mode)
    mean, least = theory.mini_target(_EXAMPLE_DISTRIBUTION, "squared")
    cells = {"mode": mode, "its error": of_mode, "mean": mean, "least error": least}
    yield misstatement(
        "The ideal prediction is the most probable output, whatever the error measure.",
        [case(of_mode == least, chances=list(_EXAMPLE_DISTRIBUTION.values()), **cells)],
    )


@topic.claim("error-matches-noise", "Each error measure suits a kind of noise")
def error_matches_noise(lab: Lab) -> Iterator[Evidence]:
    r"""If labels are flipped independently at a fixed rate below $1/2$, the hypothesis with the least
    0/1 error is the likeliest. If outputs carry independent Gaussian noise of a fixed variance, the
    one with the least squared error is."""
    yield from proved(
        error_measures.fewer_errors_are_likelier,
        error_measures.gaussian_is_squared_error,
        error_measures.least_squares_is_likeliest,
    )

    def likelier(rate: Fraction) -> Case:
        # The probability of one given pattern with one flip, and of one with two flips.
        by_flips = theory.best_coin(coins=1, flips=5, mu=rate).probabilities
        one = by_flips[1] / math.comb(5, 1)
        two = by_flips[2] / math.comb(5, 2)
        return case(one > two, rate=rate, n=5, with_one_error=one, with_two_errors=two)

    yield exact(
        "Five labels, at each rate in twentieths below 1/2", (likelier(Fraction(i, 20)) for i in range(1, 10))
    )
    yield misstatement("Fewer errors are likelier at any rate of flips.", [likelier(Fraction(3, 5))])


@topic.claim("weighted-error", "Unequal costs move the threshold")
def weighted_error(lab: Lab) -> Iterator[Evidence]:
    r"""If a false accept costs $a$ and a false reject $b$, it is best to accept just when
    $P(+1 \mid x) \ge a / (a + b)$.

    Not covered: In the weighted pocket algorithm, a whole weight on an example acts as so many copies of
    it, so a mistake is picked with a chance in proportion to its weight. Only runs show that."""
    yield from proved(error_measures.accept_above, error_measures.reject_below)

    def decides(chance: Fraction) -> Case:
        guess = theory.mini_target({1: chance, -1: 1 - chance}, costs={(-1, 1): 1000}).prediction
        return case((guess == 1) == (chance >= Fraction(1000, 1001)), chance=chance, prediction=guess)

    yield exact(
        "A false accept that costs 1,000 times a false reject",
        (decides(Fraction(odds, odds + 1)) for odds in (1, 100, 999, 1000, 1001, 10_000)),
    )
    sample = on_the_line("-+-+", start=0)
    seed = lab.seed()

    def as_copies(weights: tuple[int, ...]) -> Case:
        pocket = partial(learners.Pocket, max_updates=30, random_state=seed)
        weighted = pocket().fit(sample.points, sample.labels, sample_weight=weights).weights_.tolist()
        copies = (np.repeat(part, weights, axis=0) for part in (sample.points, sample.labels))
        copied = pocket().fit(*copies).weights_.tolist()
        return case(weighted == copied, sample=sample, weights=weights, pocket=weighted, with_copies=copied)

    yield exact(
        "The weighted pocket against the plain one on copies", map(as_copies, product((1, 5), repeat=4))
    )

    def picks(seed: int) -> simulations.Proportion:
        """The first two examples are the same, so they are mistakes together."""
        pocket = learners.Pocket(max_updates=20_000, keep_trace=True, random_state=seed)
        rows = pocket.fit([[1], [1], [1]], [1, 1, -1], sample_weight=[3, 1, 4]).trace_.rows
        return simulations.Proportion.counted(int((rows == 0).sum()), int((rows < 2).sum()), seed)

    yield lab.matches(
        "Of two mistakes with weights 3 and 1, the first one's share of picks", picks, Fraction(3, 4)
    )


@topic.claim("friendly-error", "Some errors are friendly")
def friendly_error(lab: Lab) -> Iterator[Evidence]:
    r"""If the inputs $X$ have full column rank, the gradient of the squared error vanishes at the
    closed form $w = (X^T X)^{-1} X^T y$. And a PLA update is a subgradient step on the convex loss
    $\max(0, -y\,w \cdot x)$ of the mistaken example.

    Not covered: The 0/1 error itself is not convex."""
    yield from proved(
        error_measures.squared_error_gradient,
        error_measures.closed_form,
        error_measures.loss_is_convex,
        error_measures.subgradient,
    )
    sample = on_the_line("-+-", start=0)

    def convex(one: tuple[int, int], other: tuple[int, int]) -> Case:
        """Mistakes do not change with the weights' length, so the sum stands for the midpoint."""
        *ends, middle = (sample.mistakes(np.array(w)) for w in (one, other, np.add(one, other)))
        return case(
            2 * middle <= sum(ends), sample=sample, weights=(one, other), mistakes=ends, midway=middle
        )

    yield misstatement("The 0/1 error is convex too.", [convex((-1, 0), (3, -2))])
    sample = on_the_line("-+", start=0)
    zero = np.array([0, 0])
    loss = int(np.maximum(0, -sample.signed @ zero).sum())
    mistakes = sample.mistakes(zero)
    yield misstatement(
        "Weights that bring that convex loss to 0 separate the data.",
        [case(loss or not mistakes, sample=sample, w=(0, 0), loss=loss, mistakes=mistakes)],
    )

import math
from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

import theory
from simulations import Proportion, bad_data, largest_gap
from simulations.experiments.gaps import dyadic, half_planes, line
from simulations.experiments.random_words import split_mix
from tests import oracles
from theory import Intervals, Perceptrons, Rays, bad_data_probability


@pytest.fixture(params=["sorted", "dyadic"])
def _either_kernel(request, monkeypatch):
    monkeypatch.setattr(line, "MAX_SORTED", 0 if request.param == "dyadic" else 10**4)


@pytest.mark.parametrize("kernel", ["one label", "sorted", "dyadic"])
@pytest.mark.parametrize("hypotheses", [Rays(), Intervals()], ids=str)
@pytest.mark.parametrize(("n", "eps"), [(1, 0.75), (2, 0.6), (20, 0.25), (129, 0.1), (600, 0.04)])
def test_rays_and_intervals_against_their_exact_laws(kernel, hypotheses, n, eps, agrees, monkeypatch):
    """An empty interval is a constant target too, but one with two segments, as the other kernels need."""
    monkeypatch.setattr(line, "MAX_SORTED", 0 if kernel == "dyadic" else 10**4)
    target = None if kernel == "one label" else (0.3, 0.3)
    exact = bad_data_probability(hypotheses, n=n, eps=eps)
    agrees(bad_data(hypotheses, n=n, eps=eps, target=target, seed=0), exact)


@pytest.mark.parametrize("hypotheses", [Rays(), Intervals()], ids=str)
@pytest.mark.parametrize("n", [3, 70, 5000])
def test_the_whole_law_of_the_largest_gap_against_sorted_samples(hypotheses, n, level):
    deviations = np.sort(np.random.default_rng(0).random((4000, n))) - np.arange(n) / n
    sides = 1 / n - deviations.min(axis=1), deviations.max(axis=1)
    slow = np.add(*sides) if hypotheses == Intervals() else np.maximum(*sides)
    fast = largest_gap(hypotheses, n=n, trials=20_000, seed=0, keep=True).values
    assert stats.ks_2samp(slow, fast).pvalue > 1 - level()


def test_split_mix_gives_the_words_of_the_published_recurrence():
    state = 7 * 0x9E3779B97F4A7C15
    for index in range(1, 4):
        word = state = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        with np.errstate(over="ignore"):
            assert split_mix(np.uint64(7), index) == word ^ word >> 31


@pytest.mark.usefixtures("_either_kernel")
def test_targets_and_noise_where_the_answer_is_known(agrees):
    agrees(bad_data(Rays(), n=20, eps=0.25, target=0.3, seed=0), bad_data_probability(Rays(), n=20, eps=0.25))
    agrees(bad_data(Rays(), n=20, eps=0.25, noise=0.5, seed=0), F(14535, 131072))


@pytest.mark.usefixtures("_either_kernel")
@pytest.mark.parametrize("hypotheses", [Rays(), Intervals()], ids=str)
@pytest.mark.parametrize(
    ("target", "noise"), [((0.5, 1), 0.2), ((0.25, 0.75), 0), ((0.1, 0.4), 0.7), ((0, 1), 0.1)]
)
def test_targets_and_noise_against_whole_samples(hypotheses, target, noise, level):
    slow = oracles.gaps_on_the_line(
        np.random.default_rng(0), 20_000, 5, hypotheses == Intervals(), target, noise
    )
    fast = largest_gap(hypotheses, n=5, target=target, noise=noise, seed=0, keep=True).values
    assert stats.ks_2samp(slow.round(7), fast.round(7)).pvalue > 1 - level()


@pytest.mark.parametrize("hypotheses", [Rays(), Intervals()], ids=str)
@pytest.mark.parametrize(("target", "noise"), [((0.2, 0.7), 0.15), ((0.25, 0.75), 0), (0.4, 0.5)])
def test_stopping_early_against_whole_samples(hypotheses, target, noise, level, monkeypatch):
    monkeypatch.setattr(line, "MAX_SORTED", 0)
    ends = target if isinstance(target, tuple) else (target, 1)
    slow = oracles.gaps_on_the_line(
        np.random.default_rng(0), 5000, 12, hypotheses == Intervals(), ends, noise
    )
    for eps in 0.2137, 0.3319:
        fast = bad_data(hypotheses, n=12, eps=eps, target=target, noise=noise, trials=100_000, seed=0)
        over = [(slow > eps).sum(), round(fast.value * 100_000)]
        assert stats.fisher_exact([over, [5000 - over[0], 100_000 - over[1]]]).pvalue > 1 - level()


@pytest.mark.parametrize("hypotheses", [Rays(), Intervals()], ids=str)
def test_the_two_kernels_agree_on_large_noisy_samples(hypotheses, level, monkeypatch):
    samples = []
    for most in 0, 10**4:
        monkeypatch.setattr(line, "MAX_SORTED", most)
        gap = largest_gap(
            hypotheses, n=400, target=(0.2, 0.7), noise=0.15, trials=40_000, seed=most, keep=True
        )
        samples.append(gap.values.round(7))
    assert stats.ks_2samp(*samples).pvalue > 1 - level()


def gap_of_the_walk(places, counts, expected, intervals):
    """Read V at both ends of each segment, and on both sides of each example."""
    values, places = [counts[:, 1].sum() - expected[:, 1].sum()], iter(places)
    for (plus, minus), (mean_plus, mean_minus) in zip(counts, expected, strict=True):
        last = 0
        for place, jump in [*sorted((next(places), jump) for jump in [1] * plus + [-1] * minus), (1, 0)]:
            before, last = values[-1] + (place - last) * (mean_minus - mean_plus), place
            values += [before, before + jump]
    V = np.array(values)
    return abs(np.triu(V - V[:, None] + V[0]) if intervals else V).max()


@pytest.mark.parametrize("intervals", [False, True])
@pytest.mark.parametrize("n", [1, 2, 9, 40])
@pytest.mark.parametrize(
    "shares",
    [[[1, 0]], [[0, 1]], [[0, 0.3], [0.5, 0], [0, 0.2]], [[0.1, 0.2], [0.4, 0.1], [0, 0.2]]],
    ids=str,
)
def test_sorted_samples_against_the_walk_on_the_same_draws(shares, n, intervals, monkeypatch):
    monkeypatch.setattr(line, "BLOCK_WORDS", 4 * n)
    expected = n * np.array(shares, float)
    counts = np.random.default_rng(n).multinomial(n, np.ravel(shares), 30).reshape(30, -1, 2)
    places = np.random.default_rng(0).bit_generator.random_raw(15 * n).view(np.uint32) / 2**30 % 1
    slow = [
        gap_of_the_walk(*own, expected, intervals) / n
        for own in zip(places.reshape(30, n), counts, strict=True)
    ]
    assert line.suprema(np.random.default_rng(0), counts, expected, intervals) == pytest.approx(
        slow, abs=1e-6
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_first_example_is_placed_by_the_first_random_word(seed):
    place = np.random.default_rng(seed).random()
    gaps = dyadic.suprema(np.random.default_rng(seed), np.array([[[1, 0]]]), np.zeros(1), -np.ones(1), False)
    assert gaps == pytest.approx([max(place, 1 - place)])


def test_a_gap_on_the_lattice_is_not_more_than_itself(agrees):
    walks = np.array(np.meshgrid(*[[-1, 1]] * 10)).reshape(10, -1).T
    errors = (walks < 0).sum(axis=1)[:, None] + np.c_[np.zeros(len(walks), int), walks.cumsum(axis=1)]
    most = abs(errors - 5).max(axis=1)
    for eps, exact in (F(3, 10), (most > 3).mean()), (F(3, 10) - F(1, 10**30), (most >= 3).mean()):
        agrees(bad_data(Rays(), n=10, eps=eps, noise=0.5, target=1 / 3, seed=0), exact)


def test_a_million_examples(agrees):
    gap = largest_gap(Rays(), n=10**6, trials=2000, seed=0)
    agrees(gap, stats.kstwobign.mean() / 1000, width=1e-4)


def test_the_quantile_of_the_gap(level):
    _, low, high = largest_gap(Intervals(), n=50, seed=0).quantile(0.95, level())
    assert low < theory.bad_data_tolerance(Intervals(), n=50, delta=0.05, decimals=6) < high < low + 0.01


@pytest.mark.parametrize(
    "hypotheses",
    [
        theory.IndependentHypotheses(5, mu=0.3),
        theory.IndependentHypotheses(mu=[0.1, 0.5, 0.5, 0.7]),
        theory.FiniteHypotheses([[1, 0, 0, 0], [1, 1, 0, 0], [0, 1, 1, 0]], weights=[0.1, 0.2, 0.3, 0.4]),
    ],
    ids=str,
)
@pytest.mark.parametrize("n", [20, 50])
def test_finite_sets(hypotheses, n, agrees):
    exact = bad_data_probability(hypotheses, n=n, eps=0.2)
    agrees(bad_data(hypotheses, n=n, eps=0.2, seed=0), exact)
    gaps = largest_gap(hypotheses, n=n, seed=0, keep=True).values
    agrees(Proportion.of(gaps > 0.21), exact)


@pytest.mark.parametrize("n", [1, 2, 3, 10, 60])
def test_half_planes_against_every_line(n):
    rng = np.random.default_rng(n)
    radius, angle = np.sqrt(rng.random((20, n))), rng.uniform(0, 2 * np.pi, (20, n))
    x, y = radius * np.cos(angle), radius * np.sin(angle)
    assert half_planes.suprema(x, y) == pytest.approx(list(map(oracles.half_plane_gap, x, y)), abs=1e-10)


def test_half_planes_on_one_example(agrees):
    """Beyond radius 1/2, which three quarters of the disc is, a point cuts off less than this."""
    cap = 1 / 3 - math.sqrt(3) / (4 * math.pi)
    agrees(bad_data(Perceptrons(2), n=1, eps=1 - cap, seed=0), F(3, 4))


@pytest.mark.parametrize(
    ("hypotheses", "arguments", "cause"),
    [
        (Rays(), {"eps": 0}, "eps must"),
        (Rays(), {"noise": 1.5}, "noise must"),
        (Rays(), {"target": (0.7, 0.2)}, "target must"),
        (Rays(), {"n": 10**12}, "n must be at most"),
        (Perceptrons(2), {"noise": 0.1}, "only rays and intervals"),
        (Perceptrons(3), {}, "not for Perceptrons"),
    ],
)
def test_bad_input(hypotheses, arguments, cause):
    with pytest.raises(theory.InputError, match=cause):
        bad_data(hypotheses, **{"n": 10, "eps": 0.1} | arguments)

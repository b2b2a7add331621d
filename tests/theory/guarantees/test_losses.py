"""Guarantees for bounded losses. Coverage is summed exactly over every sample of small discrete laws."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import theory
from theory import InputError, certify, certify_difference, certify_each

LAWS = np.random.default_rng(0).dirichlet([0.5, 0.3, 0.5], 2000)


def tallies(n):
    return np.array([(a, b, n - a - b) for a in range(n + 1) for b in range(n + 1 - a)])


def chances(n, laws=LAWS):
    return stats.multinomial.pmf(tallies(n), n, laws[:, None])


@pytest.mark.parametrize("n", [1, 3, 10])
@pytest.mark.parametrize("atoms", [(0, 0.5, 1), (0, 0.02, 1), (0, 0.97, 1)])
def test_a_limit_fails_at_most_as_often_as_it_says_and_nearly_so(atoms, n):
    limits = np.array([certify(losses=np.repeat(atoms, tally)).e_out_limit for tally in tallies(n)])
    failures = (chances(n) * (limits < (LAWS @ atoms)[:, None])).sum(axis=1)
    assert 0.045 < failures.max() <= 0.05


def test_a_difference_is_covered_on_both_sides():
    signs = [np.repeat([-1, 0, 1], tally) for tally in tallies(12)]
    found = [certify_difference(x > 0, x < 0, delta=0.1) for x in signs]
    means = (LAWS @ [-1, 0, 1])[:, None]
    misses = (means < [x.low for x in found]) | (means > [x.high for x in found])
    assert 0.05 < (chances(12) * misses).sum(axis=1).max() <= 0.1


def test_an_anytime_limit_survives_a_look_after_every_example_and_a_fixed_one_does_not():
    def chance_of_ever_failing(anytime, mu=0.5):
        alive = np.array([1.0])
        for n in range(1, 41):
            alive = np.convolve(alive, [1 - mu, mu])
            for errors in range(n):
                if certify(errors=errors, n=n, delta=0.2, anytime=anytime).e_out_limit >= mu:
                    break
                alive[errors] = 0
        return 1 - alive.sum()

    assert 0.01 < chance_of_ever_failing(True) <= 0.2 < chance_of_ever_failing(False)


def test_the_limit_is_the_quantile_of_a_randomly_weighted_mean(agrees):
    from simulations import Proportion

    losses = [0.1, 0.4, 0.4, 0.7, 0.05]
    means = np.random.default_rng(0).dirichlet(np.ones(6), 200_000) @ [*losses, 1]
    agrees(Proportion.counted(int((means > certify(losses=losses).e_out_limit).sum()), len(means)), 0.05)


@pytest.mark.parametrize("anytime", [False, True])
def test_the_order_does_not_matter_and_the_range_only_scales(anytime):
    losses = np.random.default_rng(0).beta(2, 18, 1000)
    found = certify(losses=losses, anytime=anytime, two_sided=True)
    assert certify(losses=np.sort(losses), anytime=anytime, two_sided=True).e_out_limit == found.e_out_limit
    scaled = certify(losses=5 * losses - 2, loss_range=(-2, 3), anytime=anytime, two_sided=True)
    assert (scaled.low, scaled.high) == pytest.approx((5 * found.low - 2, 5 * found.high - 2), abs=1e-5)
    assert found.low < losses.mean() < found.high < losses.mean() + (0.012 if anytime else 0.0062)


def test_losses_of_0_and_1_get_the_binomial_limit_and_their_neighbours_nearly_that():
    errors = np.arange(400) < 12
    exact = stats.binomtest(12, 400).proportion_ci(0.95)
    found = certify(errors=errors, two_sided=True)
    assert (found.low, found.high, found.errors) == pytest.approx((*exact, 12))
    assert certify(losses=errors * (1 - 1e-9), two_sided=True).high == pytest.approx(exact.high, abs=1e-6)
    assert certify(losses=errors, d_vc=3) == certify(errors=12, n=400, d_vc=3)


def test_rows_of_a_group_count_as_one():
    losses = np.random.default_rng(0).random(20)
    found = certify(losses=np.repeat(losses, 8), groups=np.repeat(list("abcdefghijklmnopqrst"), 8))
    assert (found.n, found.high) == pytest.approx((20, certify(losses=losses).high))
    assert "groups" in found.assumes


def test_parts_share_delta():
    found = certify_each([0, 1, 0, 0, 0, 0], by=list("aabbcc"), delta=0.06)
    assert found == {part: certify(errors=int(part == "a"), n=2, delta=0.02) for part in "abc"}


@pytest.mark.parametrize(("a_wins", "b_wins"), list(product([0, 3, 9, 14], repeat=2)))
def test_a_difference_of_errors_leaves_out_0_when_the_sign_test_does(a_wins, b_wins):
    signs = np.repeat([-1, 1, 0], [a_wins, b_wins, 50])
    p_value = stats.binom.cdf(min(a_wins, b_wins), a_wins + b_wins, 0.5)
    better = None if p_value > 0.025 else "a" if a_wins > b_wins else "b"
    assert certify_difference(signs > 0, signs < 0).better == better


@pytest.mark.parametrize(("limit", "e_out", "power"), [(0.05, 0.04, 0.8), (0.3, 0.1, 0.95), (0.02, 0, 0.9)])
def test_a_size_has_its_power_from_there_on(limit, e_out, power):
    sizes = np.arange(1, 12_000)
    allowed = stats.binom.ppf(0.05, sizes, limit) - 1
    too_small = sizes[stats.binom.cdf(allowed, sizes, e_out) < power]
    assert theory.examples_needed(e_out_limit=limit, e_out=e_out, power=power) == too_small[-1] + 1


def test_a_size_for_a_difference_has_its_power():
    def power(n):
        a_wins, b_wins, _ = tallies(n).T
        shown = stats.binom.cdf(b_wins, a_wins + b_wins, 0.5) <= 0.025
        return (chances(n, np.array([[0.25, 0.05, 0.7]])) @ shown).item()

    n = theory.examples_to_compare(difference=0.2, disagreement=0.3)
    assert power(n * 9 // 10) < 0.8 <= min(map(power, range(n, n + 20)))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"losses": [0.2, 1.5]}, "example 2 has the loss 1.5"),
        ({"losses": [0.2, np.nan]}, "example 2 has the loss nan"),
        ({"losses": []}, "one number for each example"),
        ({"losses": np.zeros((3, 2))}, "one number for each example"),
        ({"losses": [0.2], "loss_range": (1, 0)}, "loss_range"),
        ({"losses": [0.2], "errors": 1}, "either"),
        ({"losses": [0.2], "d_vc": 3}, "0/1 errors"),
        ({"losses": [0.2], "n": 3}, "there are 1"),
        ({"losses": [0.2, 0.3], "groups": [1]}, "one label for each"),
        ({"losses": [0.2, 0.3], "groups": [1, np.nan]}, "missing"),
        ({"errors": [0, 0.5]}, "0 or 1"),
        ({"errors": 3}, "needs n"),
    ],
)
def test_bad_input_is_named(given, cause):
    with pytest.raises(InputError, match=cause):
        certify(**given)


def test_masked_losses_and_missing_groups_are_refused():
    with pytest.raises(InputError, match="masked"):
        certify(losses=np.ma.array([0, 1], mask=[False, True]))
    with pytest.raises(InputError, match="none missing"):
        certify(losses=[0, 1], groups=["a", float("nan")])

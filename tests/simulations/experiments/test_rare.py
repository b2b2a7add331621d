import json
import math
from fractions import Fraction as F
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import special, stats

import theory
from proofs_check.cli import main
from simulations import Estimate, Proportion
from simulations.estimates.rare import RareEstimate
from simulations.experiments.rare_events.experiment import rare_bad_data, rare_deviation
from simulations.experiments.rare_events.pilot import estimate_rare
from theory.support.formatting import log_of

rare_rays = partial(rare_bad_data, theory.Rays())


@pytest.fixture
def finds(level):
    def check(estimate, log_exact, error=0.01):
        low, high = estimate.log_interval(level())
        assert low <= log_exact <= high
        assert estimate.relative_error <= 1.2 * error
        assert high - low < 16 * error

    return check


@pytest.mark.parametrize(
    "setting",
    [
        {"n": 1000, "mu": 0.5, "eps": 0.2},
        {"n": 10_000, "mu": 0.5, "eps": 0.2},
        {"n": 500, "mu": 0.3, "eps": 0.2, "side": "below"},
        {"n": 100, "mu": 0.01, "eps": 0.5},
        {"n": 10, "mu": 0.3, "eps": 0.1},
        {"n": 10, "mu": 0.3, "eps": 0.1, "strict": False},
        {"n": 10, "mu": 0.45, "eps": 0.01},
        {"n": 2000, "mu": 0.5, "eps": 0.5, "strict": False},
        {"n": 10, "mu": 0.3, "eps": 0.65},
    ],
    ids=str,
)
def test_a_deviation_against_exact_fractions(setting, finds):
    finds(rare_deviation(**setting, seed=0), log_of(theory.deviation_probability(**setting)))


@pytest.mark.parametrize(
    ("n", "eps"),
    [(1, 0.7), (1, 0.2), (2, 0.6), (10, 0.2), (10, 0.33), (100, 0.3), (100, 0.995), (50, 1 - F(1, 10**30))],
)
def test_rays_against_exact_fractions(n, eps, finds):
    finds(rare_rays(n=n, eps=eps, seed=0), theory.log_bad_data_probability(theory.Rays(), n=n, eps=eps))


def test_a_sample_that_is_bad_on_both_sides_counts_once(finds):
    from simulations.experiments.rare_events import experiment as rare

    n, eps = 40, F(1, 10)  # Many bad samples are, where they are this common.
    weigh = partial(rare._mean_weight, partial(rare._planted_points, n, n * eps), chunk_size=5000)
    estimate = estimate_rare(weigh, math.log(2) + rare._steps(n, n * eps).log_mass, 0.003, {"seed": 0})
    assert 2 * special.smirnov(n, 0.1) > 1.05 * estimate.value
    finds(estimate, theory.log_bad_data_probability(theory.Rays(), n=n, eps=eps), 0.003)


@pytest.mark.parametrize("n", [10_000, 20_000])
def test_rays_where_the_vc_bound_is_below_one(n, finds):
    law = math.log(2 * special.smirnov(n, 0.1))
    assert theory.log_bad_data_probability(theory.Rays(), n=n, eps=0.1, exact=False) == pytest.approx(
        law, abs=1e-8
    )
    finds(rare_rays(n=n, eps=0.1, relative_error=0.004, seed=0), law, 0.004)


@pytest.mark.parametrize(
    ("simulate", "log_exact"),
    [
        (
            partial(rare_deviation, n=200, mu=0.3, eps=0.25),
            theory.log_deviation_probability(n=200, mu=0.3, eps=0.25),
        ),
        (partial(rare_rays, n=60, eps=0.4), theory.log_bad_data_probability(theory.Rays(), n=60, eps=0.4)),
    ],
    ids=["deviation", "rays"],
)
def test_intervals_cover_at_their_rate_over_many_seeds(simulate, log_exact, agrees):
    runs = [simulate(relative_error=0.04, seed=seed, workers=1) for seed in range(800)]
    ends = np.array([run.log_interval(0.8) for run in runs])
    agrees(Proportion.of((ends[:, 0] <= log_exact) & (log_exact <= ends[:, 1])), 0.8, width=0.2)
    errors = np.array([math.expm1(run.log_value - log_exact) for run in runs])
    agrees(Estimate.of(errors), 0, width=0.02)
    agrees(Estimate.of((errors / [run.relative_error for run in runs]) ** 2), 1, width=0.8)


@pytest.mark.parametrize("hits", [0, 1, 37, 100])
def test_weights_of_0_and_1_give_clopper_and_pearsons_interval(hits):
    estimate = RareEstimate.scaled(Estimate.of(np.arange(100) < hits), math.log(1e-200))
    expected = np.array(stats.binomtest(hits, 100).proportion_ci(0.99))
    assert np.array(estimate.interval(0.99)) * 1e200 == pytest.approx(expected, abs=1e-9)


def test_the_pilot_only_chooses_the_number_of_trials():
    first = rare_deviation(n=1000, mu=0.5, eps=0.2)
    again = rare_deviation(
        n=1000, mu=0.5, eps=0.2, trials=first.trials, seed=first.seed, workers=1, keep=True
    )
    assert again == first
    assert (first.value, first.stderr) == pytest.approx(
        (again.values.mean(), stats.sem(again.values)), rel=1e-9, abs=0
    )


def test_below_the_range_of_floats():
    estimate = rare_deviation(n=10_000, mu=0.5, eps=0.2, seed=0)
    assert (estimate.value, estimate.interval()) == (0, (0, 5e-324))
    assert estimate.merge(estimate).relative_error == pytest.approx(
        estimate.relative_error / 2**0.5, rel=1e-4
    )


@pytest.mark.parametrize(
    "simulate",
    [
        partial(rare_deviation, n=10, mu=0.5, eps=0.5),
        partial(rare_deviation, n=10, mu=0, eps=0.1),
        partial(rare_deviation, n=10, mu=1, eps=0.1),
        partial(rare_deviation, n=10, mu=0.1, eps=0.2, side="below"),
        partial(rare_rays, n=10, eps=1),
    ],
)
def test_an_empty_tail(simulate):
    estimate = simulate()
    assert (estimate.log_value, estimate.relative_error, estimate.interval()) == (-math.inf, 0, (0, 0))


def test_the_command():
    def run(*words):
        return CliRunner().invoke(main, ["simulate", "rare", "--n", "10000", "--seed", "0", *words])

    answer = json.loads(run("--eps", "0.2", "--json").stdout)["deviation"]
    assert answer["value"] is None
    assert answer["log_value"] == rare_deviation(n=10_000, mu=0.5, eps=0.2, seed=0).log_value
    shown = run("rays", "--eps", "0.1", "--trials", "5000").stdout
    assert all(part in shown for part in ("e-87", "bound: 0.298", "5,000 trials"))
    assert run("rays", "--eps", "0.1", "--mu", "0.3").exit_code == 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (partial(rare_deviation, n=10, mu=0.5, eps=0.1, trials=10, relative_error=0.1), "not both"),
        (partial(rare_deviation, n=10, mu=0.5, eps=0.1, relative_error=0), "relative_error must"),
        (partial(rare_deviation, n=10, mu=0.5, eps=0.1, relative_error="1e-400"), "needs over"),
        (partial(rare_deviation, n=10, mu=math.nan, eps=0.1), "mu"),
        (partial(rare_deviation, n=10, mu=0.5, eps=0.1, side="left"), "side must"),
        (partial(rare_bad_data, theory.Intervals(), n=10, eps=0.1), "Rays"),
        (partial(rare_rays, n=10**7, eps=0.1), "n must be at most"),
        (partial(rare_rays, n=10, eps=1 - F(1, 10**200)), "away from"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(theory.InputError, match=cause):
        call()

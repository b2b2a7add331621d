"""A kernel gives the same bits uncompiled as compiled, and only a large job waits for the compiler."""

import math
import subprocess
import sys
import threading
import warnings
from itertools import product

import numpy as np
import pytest
from scipy import sparse

import simulations
import theory
from simulations.learners import DecisionStump, Perceptron, Pocket
from theory.support import compiling, progress

RNG = np.random.default_rng(0)
X = RNG.normal(size=(50, 6))
Y = np.sign(X[:, 0] + RNG.normal(size=50))
HUGE = [(int(a) * 10**40 + int(b), int(a) * 3 * 10**40) for a, b in RNG.integers(-3, 4, (8, 2))]
NEARLY_IN_LINE = [(0.1 * i, 0.3 * i, 0.7 * i * i) for i in range(7)]
KEPT = {"seed": 1, "keep": True, "workers": 1}


def listed(points, dim):
    with warnings.catch_warnings(action="ignore", category=theory.RoundingWarning):
        hypotheses = theory.Perceptrons(dim)
        return hypotheses.count(points), list(hypotheses.dichotomies(points))


def gaps(hypotheses, **setting):
    values = simulations.largest_gap(hypotheses, trials=8, **setting, **KEPT).values
    return values, simulations.bad_data(hypotheses, trials=8, eps=values.mean(), **setting, **KEPT).values


def coins(**setting):
    run = simulations.coin_flips(coins=23, trials=8, **setting, **KEPT)
    return [coin.values for coin in (run.first, run.random, run.minimum, run.maximum)]


def weights(learner, inputs=X):
    learner.fit(inputs, Y)
    return learner.coef_, learner.intercept_, learner.n_updates_


JOBS = {
    "the 3-cube": lambda: listed(list(product((0, 1), repeat=3)), 3),
    "huge points": lambda: listed(HUGE, 2),
    "points nearly in line": lambda: listed(NEARLY_IN_LINE, 3),
    "two words of points": lambda: listed(np.arange(70.0), 1),
    "independent points": lambda: [theory.Perceptrons(63).count(np.eye(63))],
    "a shattered set": lambda: theory.Intervals().dichotomies(range(6)).largest_shattered().points,
    "threshold functions": lambda: [theory.count_threshold_functions(4)],
    "fair coins": lambda: coins(flips=10),
    "biased coins": lambda: coins(flips=70, mu=0.3),
    "coins of many flips": lambda: coins(flips=10**6, mu=0.3),
    "half-planes": lambda: gaps(theory.Perceptrons(2), n=9),
    **{
        f"{hypotheses.name}, n = {n}, noise {noise}": lambda hypotheses=hypotheses, n=n, noise=noise: gaps(
            hypotheses, n=n, noise=noise, target=(0.2, 0.7) if noise else None
        )
        for hypotheses, n, noise in product((theory.Rays(), theory.Intervals()), (30, 900), (0, 0.1))
    },
    "pocket": lambda: weights(Pocket(max_updates=30, random_state=0)),
    "pocket on float32": lambda: weights(Pocket(max_updates=30, random_state=0), X.astype(np.float32)),
    "pocket on sparse inputs": lambda: weights(Pocket(max_updates=9, random_state=0), sparse.csr_array(X)),
    "PLA": lambda: weights(Perceptron(), np.c_[X, Y]),
    "PLA on the square": lambda: [simulations.perceptron_runs(n=10, trials=8, **KEPT).e_out.values],
    "a stump": lambda: [DecisionStump().fit(X, Y).predict(X + 0.1)],
}


@pytest.mark.parametrize("job", JOBS)
def test_both_ways_give_the_same_bits(job, monkeypatch):
    monkeypatch.setattr(compiling, "allowance", -math.inf)
    compiled = JOBS[job]()
    monkeypatch.setattr(compiling, "_compiled", {})
    monkeypatch.setattr(compiling, "has_compiler", lambda: False)
    uncompiled = JOBS[job]()
    assert not compiling._compiled
    for one, other in zip(compiled, uncompiled, strict=True):
        np.testing.assert_array_equal(one, other)


@pytest.mark.parametrize(
    ("code", "imports_numba"),
    [
        ("theory.Perceptrons(2).dichotomies([(0, 0), (0, 1), (1, 0), (1, 1), (2, 3)])", False),
        ("simulations.bad_data(theory.Rays(), n=20, eps=0.2, trials=100)", False),
        ("simulations.bad_data(theory.Rays(), n=20, eps=0.2)", True),
    ],
)
def test_only_a_large_job_imports_numba(code, imports_numba):
    program = f"import sys, theory, simulations; {code}; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{imports_numba}\n"


def test_many_small_calls_are_compiled_in_the_end(monkeypatch):
    monkeypatch.setattr(compiling, "allowance", 0.001)
    monkeypatch.setattr(compiling, "_compiled", {})
    for _ in range(1000):
        theory.count_threshold_functions(1)
    assert compiling._compiled


@pytest.mark.parametrize(
    "job",
    [
        lambda: simulations.largest_gap(theory.Rays(), n=10**7, trials=2, seed=0),
        lambda: theory.Perceptrons(1).count([*np.random.default_rng(0).permutation(4000).tolist(), 10**22]),
        lambda: theory.Perceptrons(1).count([*np.random.default_rng(0).random(300) * 1e-300, 1e300]),
    ],
    ids=["few trials of many examples", "a long sort", "long residues"],
)
@pytest.mark.filterwarnings("ignore::theory.RoundingWarning")
def test_a_job_that_would_crawl_is_compiled(job, monkeypatch):
    monkeypatch.setattr(compiling, "allowance", 0.5)
    monkeypatch.setattr(compiling, "_compiled", {})
    job()
    assert compiling._compiled


def test_a_compiled_run_seldom_pauses(monkeypatch):
    monkeypatch.setattr(compiling, "allowance", 0.5)
    monkeypatch.setattr(compiling, "_compiled", {})
    pauses = []
    with progress.listening(lambda _, share: pauses.append(share)):
        Perceptron(max_updates=10**5).fit(np.tile(X, (2000, 1)), np.tile(Y, 2000))
    assert len(pauses) <= 1


def test_a_shared_count_is_compiled_where_ctrl_c_can_stop_it(monkeypatch):
    def interrupted(_):
        assert threading.current_thread() is threading.main_thread()
        raise KeyboardInterrupt

    monkeypatch.setattr(compiling, "_compiled", {})
    monkeypatch.setattr(compiling, "_compile", interrupted)
    with pytest.raises(KeyboardInterrupt):
        theory.Perceptrons(6).count(X)

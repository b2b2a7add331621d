"""Coin flips, P(BAD) and the largest |E_in - E_out|."""

from functools import partial

import numpy as np

import simulations
import theory
from benchmarks.speed.peers import sampling as peers
from benchmarks.speed.timing import Workload
from benchmarks.speed.workloads.agreement import same_mean

POINTS = 50_000_000
"""How many points a workload on rays or intervals draws, over all its trials."""


def workloads():
    yield _coins("fair", peers.coins_popcount, trials=150_000, target=3.8)
    yield _coins("biased", peers.coins_uniform, trials=20_000, target=5.6, mu=0.3)
    # Speed varies with N in steps, so round sizes alone would hide the slow ones.
    for n in 300, 1700, 13_000:
        yield from _gaps("rays", theory.Rays(), np.maximum, n, eps=round(1.3 / n**0.5, 4))
    for n in 300, 600, 4500, 23_000:
        yield from _gaps("intervals", theory.Intervals(), np.add, n, eps=round(1.7 / n**0.5, 4))
    yield _half_planes(n=100, trials=1500)


def _coins(kind, peer, trials, target, **bias):
    setting = {"trials": trials, "coins": 1000, "flips": 10, **bias}
    return Workload(
        f"1,000 {kind} coins, 10 flips",
        lambda: simulations.coin_flips(**setting, seed=0, workers=1).minimum,
        {peer.__name__: partial(peer, **setting)},
        target,
        same_mean,
    )


def _gaps(name, hypotheses, combine, n, eps):
    """P(BAD), at an ``eps`` that makes it about 0.06, and the largest gap itself."""
    setting = {"n": n, "trials": POINTS // n}
    sorted_gaps = partial(peers.sup_sort, combine=combine, **setting)
    yield Workload(
        f"`bad_data`, {name}, N = {n:,}",
        partial(simulations.bad_data, hypotheses, eps=eps, **setting, seed=0, workers=1),
        {"sup_sort": lambda: sorted_gaps() > eps},
        target=15 if n >= 10_000 else 6,
        agree=same_mean,
    )
    yield Workload(
        f"`largest_gap`, {name}, N = {n:,}",
        partial(simulations.largest_gap, hypotheses, **setting, seed=0, workers=1),
        {"sup_sort": sorted_gaps},
        target=8 if n >= 10_000 else 3,
        agree=same_mean,
    )


def _half_planes(n, trials):
    return Workload(
        f"`largest_gap`, half-planes, N = {n}",
        partial(simulations.largest_gap, theory.Perceptrons(), n=n, trials=trials, seed=0, workers=1),
        {"halfplane_sweep": partial(peers.halfplane_sweep, trials, n)},
        target=5.6,
        agree=same_mean,
    )

"""Simulators, on one thread unless a row says otherwise. Results agree within six standard errors."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

import simulations
import theory
from benchmarks import baselines
from benchmarks.harness import Race


def races(rng: np.random.Generator) -> Iterator[Race]:
    def coins(trials: int, peers: list[Any], target: float, **setting: Any) -> Race:
        name = "{coins:,} coins, {flips} flips, mu = {mu}".format(
            **{"coins": 1000, "flips": 10, "mu": 0.5} | setting
        )
        theirs = {peer.__name__: partial(peer, rng, trials, **setting) for peer in peers}
        ours = partial(simulations.coin_flips, trials=trials, seed=0, workers=1, **setting)
        return Race(name, ours, theirs, target, lambda run, nu: _same_mean(run.minimum, nu[:, 2]))

    yield coins(100_000, [baselines.coins_popcount], 4)
    yield coins(20_000, [baselines.coins_binomial], 80)
    yield coins(20_000, [baselines.coins_uniform], 5, mu=0.3)
    yield coins(10_000, [baselines.coins_popcount], 4, coins=10_000)
    yield coins(2000, [baselines.coins_binomial], 1, flips=1000)

    def gaps(
        name: str,
        hypotheses: Any,
        n: int,
        trials: int,
        peers: dict[str, Any],
        target: float,
        agree: Any = _same_mean,
        **setting: Any,
    ) -> Race:
        ours = partial(simulations.largest_gap, hypotheses, n=n, trials=trials, seed=0, workers=1, **setting)
        return Race(
            f"{name}, N = {n:,}",
            ours,
            {key: partial(peer, rng, trials, n) for key, peer in peers.items()},
            target,
            agree,
        )

    sorts = {"sup_sort": baselines.sup_sort}
    for hypotheses, combine, targets in (
        (theory.Rays(), np.max, {10: 2, 100: 1.3, 1000: 4, 10_000: 10, 100_000: 10}),
        (theory.Intervals(), np.sum, {100: 2, 1000: 3, 10_000: 8, 100_000: 8}),
    ):
        for n, target in targets.items():
            yield gaps(
                hypotheses.name,
                hypotheses,
                n,
                10**7 // n,
                sorts,
                target,
                lambda ours, d, f=combine: _same_mean(ours, f(d, axis=1)),
            )
    for n in 100, 10_000:
        yield gaps(
            "noisy intervals",
            theory.Intervals(),
            n,
            5 * 10**6 // n,
            {"NumPy": _noisy_intervals},
            2,
            noise=0.2,
        )
    for n, trials, target in (10, 5000, 2), (100, 500, 6), (1000, 5, 2):
        yield gaps("half-planes", theory.Perceptrons(), n, trials, {"halfplane_sweep": _half_planes}, target)
    for m in 10, 1000, 10_000:
        peer = {
            "binomial": lambda rng, trials, n, m=m: abs(rng.binomial(n, 0.5, (trials, m)) / n - 0.5).max(
                axis=1
            )
        }
        yield gaps(f"{m} independent hypotheses", theory.IndependentHypotheses(m), 100, 10**6 // m, peer, 2)
    table = rng.integers(2, size=(50, 20))
    yield gaps(
        "50 overlapping hypotheses",
        theory.FiniteHypotheses(table),
        100,
        20_000,
        {"multinomial": partial(_overlapping, table)},
        2,
    )
    fast = np.random.Generator(np.random.SFC64(0))
    for n in 10, 10**6:
        ours = partial(simulations.bin_sample, n=n, mu=0.3, trials=10**6, seed=0, workers=1)
        yield Race(
            f"a bin, N = {n:,}",
            ours,
            {"binomial": lambda n=n: rng.binomial(n, 0.3, 10**6) / n},
            agree=_same_mean,
            floor=("the sampler", partial(fast.binomial, n, 0.3, 10**6)) if n > 10 else None,
        )
    ours = partial(simulations.no_free_lunch, trials=10**6, seed=0, workers=1)
    yield Race("no free lunch", ours, {"NumPy": partial(_lunch, rng, 10**6)}, agree=_same_mean)

    threaded: dict[str, Callable[..., Any]] = {
        "the bare generator, as a control": _bare_generator,
        "coins": partial(simulations.coin_flips, trials=500_000),
        "rays, N = 1,000": partial(simulations.largest_gap, theory.Rays(), n=1000),
        "half-planes, N = 100": partial(simulations.largest_gap, theory.Perceptrons(), n=100, trials=5000),
    }
    for name, run in threaded.items():
        yield Race(
            f"two threads: {name}",
            partial(run, seed=0, workers=2),
            {"one thread": partial(run, seed=0, workers=1)},
            1.8,
        )


def _same_mean(ours: simulations.Estimate, values: Any) -> bool:
    return bool(
        abs(ours.value - values.mean()) <= 6 * np.hypot(ours.stderr, values.std() / len(values) ** 0.5)
    )


def _bare_generator(seed: int, workers: int) -> None:
    """Two long calls that share nothing. What they gain from a second thread is up to the machine."""
    with ThreadPoolExecutor(workers) as pool:
        for stream in np.random.SFC64(seed).spawn(2):
            pool.submit(stream.random_raw, 6 * 10**7, output=False)


def _half_planes(rng: np.random.Generator, trials: int, n: int) -> Any:
    return np.array([baselines.halfplane_sweep(*baselines.disc_points(rng, n)) for _ in range(trials)])


def _noisy_intervals(rng: np.random.Generator, trials: int, n: int, noise: float = 0.2) -> Any:
    gaps = []
    for _, size in baselines._batches(trials, 50_000 // n):
        x, y = np.sort(rng.random((size, n))), np.where(rng.random((size, n)) < noise, -1, 1)
        walk = np.zeros((size, 2 * n + 2))
        walk[:, 2:-1:2] = y.cumsum(axis=1) - n * (1 - 2 * noise) * x
        walk[:, 1:-1:2], walk[:, -1] = walk[:, 2:-1:2] - y, y.sum(axis=1) - n * (1 - 2 * noise)
        rise = (walk - np.minimum.accumulate(walk, axis=1)).max(axis=1)
        fall = (np.maximum.accumulate(walk, axis=1) - walk).max(axis=1)
        gaps.append(np.maximum(rise - walk[:, -1] / 2, fall + walk[:, -1] / 2) / n)
    return np.concatenate(gaps)


def _overlapping(table: Any, rng: np.random.Generator, trials: int, n: int) -> Any:
    counts = rng.multinomial(n, np.full(table.shape[1], 1 / table.shape[1]), trials)
    return abs(counts @ (table.T / n) - table.mean(axis=1)).max(axis=1)


def _lunch(rng: np.random.Generator, trials: int) -> Any:
    labels = rng.random((trials, 8)) < 0.5
    return (labels[:, :5].sum(axis=1) > 2) != labels[np.arange(trials), rng.integers(5, 8, trials)]

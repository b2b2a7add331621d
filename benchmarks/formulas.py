"""Bounds and exact probabilities."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize, special, stats

import theory
from benchmarks.harness import Race


def races(rng: np.random.Generator) -> Iterator[Race]:
    for sizes in 1000, *(rng.integers(100, 10**6, count) for count in (20_000, 200_000)):
        ours = partial(theory.vc_bound.log_probability, n=sizes, d_vc=50, eps=0.1)
        yield Race(
            f"VC bound at {np.size(sizes):,} N",
            ours,
            {"SciPy": partial(_log_vc, sizes, 50)},
            agree=np.allclose,
        )
    for d in 3, 1000:
        ours = partial(theory.vc_bound.sample_size, d_vc=d, eps=0.1, delta=0.1)
        yield Race(f"VC sample size, d_vc = {d}", ours, {"brentq": partial(_sample_size, d)})
    mu, eps = Fraction(3, 10), Fraction(1, 10)
    for n in 10, 3000:
        ours = partial(theory.deviation_probability, n=n, mu=mu, eps=eps)
        yield Race(f"exact binomial tail, N = {n:,}", ours, {"integers": partial(_deviation, n)})
    for n in 1000, 10**6:
        ours = partial(theory.log_deviation_probability, n=n, mu=mu, eps=eps)
        yield Race(
            f"log binomial tail, N = {n:,}", ours, {"logpmf": partial(_log_deviation, n)}, agree=np.allclose
        )
    for n in 20, 300, 1000:
        ours = partial(theory.bad_data_probability, theory.Rays(), n=n, eps=eps)
        yield Race(f"exact P(BAD) of rays, N = {n:,}", ours, {"Steck in integers": partial(_steck, n)})


def _log_vc(n: Any, d: int) -> Any:
    i, size = np.arange(d + 1), 2 * np.asarray(n)[..., None]
    terms = special.gammaln(size + 1) - special.gammaln(i + 1) - special.gammaln(size - i + 1)
    return math.log(4) + special.logsumexp(terms, axis=-1) - n / 800


def _sample_size(d: int) -> int:
    return math.ceil(optimize.brentq(lambda n: _log_vc(n, d) - math.log(0.1), d, 1e10, xtol=1e-3))


def _deviation(n: int) -> Fraction:
    heads = (k for k in range(n + 1) if abs(10 * k - 3 * n) > n)
    return Fraction(sum(math.comb(n, k) * 3**k * 7 ** (n - k) for k in heads), 10**n)


def _log_deviation(n: int) -> Any:
    return special.logsumexp(stats.binom.logpmf(np.r_[: n // 5, 2 * n // 5 + 1 : n + 1], n, 0.3))


def _steck(n: int) -> Fraction:
    gap, scaled = n // 10, [1]
    for m in range(1, n + 1):
        widths = ((i, min(i + gap, n) - max(m - gap, 0)) for i in range(m))
        scaled.append(-sum(math.comb(m, i) * (-w) ** (m - i) * scaled[i] for i, w in widths if w > 0))
    return 1 - Fraction(scaled[n], n**n)

"""Where to look: at every scale, at the edges, and on the wrong side of each jump."""

from typing import Any

import numpy as np
from sympy import Symbol, oo

from proofs_check.falsifier.domain import HAIR, Values, eps, k, mu, n
from proofs_check.prover import Range


def scatter(span: Range, sizes: Any, rng: np.random.Generator) -> Any:
    """A value of one variable for each entry of ``sizes``, which are the values of n."""

    def between(low: Any, high: Any) -> Any:
        return np.exp(rng.uniform(np.log(low), np.log(high), sizes.shape))

    def mixture(*parts: Any) -> Any:
        return np.choose(rng.integers(len(parts), size=sizes.shape), parts)

    share, coin = rng.random(sizes.shape), rng.random(sizes.shape) < 0.5
    if span.low == -oo:
        size = mixture(between(1e-9, 1e9), between(1e-2, 1e2), share, np.round(share * 8) / 2)
        return np.where(coin, 1, -1) * (np.round(size) if span.integer else size)
    if span.integer:
        return np.ceil(mixture(between(0.5, 2 * sizes), between(0.5, 12), share * (sizes + 2)))
    if span.high == oo:
        return mixture(between(0.01 / sizes, 1), between(0.1, 5) / np.sqrt(sizes), share, 1 - share**6)
    small = mixture(0.5, share / 2, between(0.01 / sizes, 0.5), between(1e-9, 0.5))
    return np.where(coin, small, 1 - small)


def nudge(span: Range, values: Any, rng: np.random.Generator) -> Any:
    """Move most of the values, by steps of every size from a millionth of themselves up."""
    steps = rng.normal(size=values.shape) * 10 ** -(6 * rng.random(values.shape) ** 2)
    steps *= rng.random(values.shape) < 0.75
    if span.integer:
        return values + np.sign(steps) * np.round(abs(steps * values) + 0.7 * rng.random(values.shape))
    if span.high == oo:
        return values * np.exp(steps)
    inside = values.clip(1e-12, 1 - HAIR)
    return np.clip(inside / (inside + (1 - inside) * np.exp(steps)), 1e-12, 1 - HAIR)


def beside_jumps(values: Values, rng: np.random.Generator) -> Values:
    """Raise most eps to just under the next jump, where the tail is the same and a bound is least.

    Some mu move to where both tails jump at once.
    """
    size, shape = values[n], values[n].shape
    if mu in values:
        halves = np.round(2 * size * values[mu]) / (2 * size)
        moves = (rng.random(shape) < 0.4) & (halves > 0) & (halves < 1)
        values = values | {mu: np.where(moves, halves, values[mu])}
    mean, reach = size * values.get(mu, 0), size * values[eps]
    jump = np.minimum(np.floor(mean + reach) + 1 - mean, mean - np.ceil(mean - reach) + 1)
    return values | {eps: np.where(rng.random(shape) < 0.75, _just_under(jump, size), values[eps])}


def every_small_case(size: int, variables: set[Symbol]) -> Values | None:
    """Each k; or each jump in eps, for each mu that is a multiple of 1 / 4n."""
    if variables == {n, k}:
        return {k: np.arange(1.0, size + 3), n: np.full(size + 2, float(size))}
    if variables == {n, mu, eps}:
        quarters, heads = (a.ravel() for a in np.mgrid[1 : 4 * size, : size + 1])
        below = _just_under(abs(heads - quarters / 4), size)
        return {n: np.full(len(heads), float(size)), mu: quarters / (4 * size), eps: below}
    return None


def _just_under(jump: Any, size: Any) -> Any:
    return jump / size * (1 - HAIR) - 1e-14

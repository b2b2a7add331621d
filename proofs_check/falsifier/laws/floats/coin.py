"""n flips of a coin, for any n. Formulas are in ``heads`` and ``tails``, and points have ``n`` and ``bias``.

An event is true on a few runs of consecutive numbers of heads. A grid and then repeated subdivision
find the ends of those runs, and binomial tails give their chances. A term ``0 * x`` passes on a NaN in x.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, gammaln, xlog1py, xlogy

from proofs_check.falsifier.laws.floats import outcomes
from proofs_check.falsifier.laws.floats.formulas import PreparedFormula
from proofs_check.falsifier.laws.floats.outcomes import Outcomes, ragged_range
from proofs_check.falsifier.points import Points, count
from proofs_check.prover.checker import RELATIONS, Expr
from proofs_check.prover.language.floats import LogFloat
from theory.special.log_binomials import log_upper_tail

COUNTS = ("heads", "tails")

GRID_SHARES = np.linspace(0, 1, 7)
GRID_DEVIATIONS = np.array([-3, -1, 1, 3])
SUBDIVISION = np.linspace(0, 1, 9)

MOST_LISTED = 600
"""Up to this n, an expectation adds up every outcome. Past it, ``WINDOW`` outcomes round the mean."""

WINDOW = 201


class EventRuns(NamedTuple):
    """Where an event is true. Each row of ``edges`` starts at 0, and is padded with n + 1."""

    edges: Any
    """Run j is from ``edges[:, j]`` heads up to, but not including, ``edges[:, j + 1]``."""
    truths: Any
    """For each run 1 or 0, and NaN in the whole row if the event is undefined at some outcome."""


def probability(event: Expr, points: Points) -> LogFloat:
    """P(event) at each point."""
    n = points["n"]
    edges, truths = runs(event, points, np.arange(len(n)), n)
    log_chances = _log_chances(edges, n[:, None], points["bias"][:, None])
    log = np.logaddexp.reduce(np.where(truths == 0, -np.inf, log_chances + 0 * truths), axis=1)
    return LogFloat((log > -np.inf) + 0 * truths[:, 0], log)


def runs(event: Expr, points: Points, owner: Any, flips: Any) -> EventRuns:
    """The runs of an event, with a row for each entry of ``owner`` and ``flips``.

    A short run that lies between two places of the grid may be missed.
    """
    prepared = PreparedFormula(event, points, COUNTS)

    def truth(rows: Any, heads: Any) -> Any:
        return prepared.truth(owner[rows, None], {"heads": heads, "tails": flips[rows, None] - heads})

    landmarks = [runs(part, points, owner, flips).edges for part in _inequalities_in(event)]
    grid = _grid(flips[:, None], points["bias"][owner, None], landmarks)
    on_grid = truth(slice(None), grid)
    rows, columns = np.nonzero(abs(np.diff(on_grid, axis=1)) == 1)
    low = grid[rows, columns]
    high = grid[rows, columns + 1]
    while len(wide := np.flatnonzero(high - low > 1)):
        heads = low[wide, None] + np.floor((high - low)[wide, None] * SUBDIVISION)
        is_as_low = truth(rows[wide], heads[:, 1:-1]) == on_grid[rows[wide], columns[wide], None]
        last_as_low = np.logical_and.accumulate(is_as_low, axis=1).sum(axis=1)
        low[wide] = heads[np.arange(len(wide)), last_as_low]
        high[wide] = heads[np.arange(len(wide)), last_as_low + 1]

    switches = np.bincount(rows, minlength=len(flips))
    edges = np.repeat(flips[:, None] + 1, switches.max(initial=0) + 2, axis=1)
    edges[:, 0] = 0
    edges[rows, ragged_range(switches)[1] + 1] = high
    first = on_grid[:, :1] + 0 * on_grid.sum(axis=1, keepdims=True)
    return EventRuns(edges, (first + np.arange(edges.shape[1] - 1)) % 2)


def _inequalities_in(event: Expr) -> list[Expr]:
    """An equation or a compound event can change only where one of these does."""
    if event.op in ("<", "<="):
        return []
    return [part.args[0] < part.args[1] for part in event.parts() if part.op in RELATIONS]


def _grid(n: Any, bias: Any, landmarks: list[Any]) -> Any:
    """Possible numbers of heads: at both ends, evenly spaced, and round the mean and the landmarks."""
    mean = np.floor(n * bias)
    spread = np.round(np.sqrt(n * bias * (1 - bias)) * GRID_DEVIATIONS)
    grid = np.hstack([np.round(n * GRID_SHARES), np.ones_like(n), n - 1, mean, mean + 1, mean + spread])
    grid = np.hstack([grid, *(edges + shift for edges in landmarks for shift in (-2, -1, 0, 1))])
    return np.sort(grid.clip(n * (bias == 1), n * (bias > 0)), axis=1)


def _log_chances(edges: Any, n: Any, bias: Any) -> Any:
    """The log chance of each run, from the small tail beyond each of its two edges."""
    is_above = edges > np.round(n * bias)
    at_least = np.where(is_above, edges, n - edges + 1)
    log_tails = _log_tail(*np.broadcast_arrays(at_least, n, np.where(is_above, bias, 1 - bias)))
    left = log_tails[:, :-1]
    right = log_tails[:, 1:]
    larger = np.maximum(left, right)
    on_one_side = np.where(larger == -np.inf, -np.inf, larger + np.log(-np.expm1(-abs(left - right))))
    across_the_mean = np.log1p(-np.exp(left) - np.exp(right))
    return np.where(is_above[:, :-1] == is_above[:, 1:], on_one_side, across_the_mean)


def _log_tail(at_least: Any, n: Any, p: Any) -> Any:
    """log P(at least so many heads), above the mean. SciPy's tail is faster, but underflows."""
    is_possible = (at_least <= n) & (p > 0)
    log = np.full(n.shape, -np.inf)
    log[is_possible] = np.log(betainc(*(x[is_possible] for x in (at_least, n - at_least + 1, p))))
    if (is_tiny := is_possible & (log < -600)).any():
        heads, n, p = at_least[is_tiny], n[is_tiny], p[is_tiny]
        log[is_tiny] = log_upper_tail(heads, n - heads, heads - n * p, p, 1 - p)
    return log


def beside_switches(comparison: Expr, points: Points) -> Outcomes:
    """The outcomes on either side of each edge of a comparison's runs, with no chances."""
    n = points["n"]
    edges, _ = runs(comparison, points, np.arange(len(n)), n)
    heads = np.hstack([edges - 1, edges]).clip(0, n[:, None])
    owner = np.repeat(np.arange(len(n)), heads.shape[1])
    return Outcomes(owner, None, {"heads": heads.ravel(), "tails": n[owner] - heads.ravel()})


def expectation(expr: Expr, points: Points) -> LogFloat:
    """E(expr) at each point."""
    owner, heads, stride = _nodes(points["n"], points["bias"])
    bias = points["bias"][owner]
    tails = points["n"][owner] - heads
    log_ways = gammaln(heads + tails + 1) - gammaln(heads + 1) - gammaln(tails + 1)
    log_chance = log_ways + xlogy(heads, bias) + xlog1py(tails, -bias) + np.log(stride)
    log_chance -= np.log(np.bincount(owner, np.exp(log_chance), count(points)))[owner]
    possible = log_chance > -np.inf
    counts = {"heads": heads[possible], "tails": tails[possible]}
    return outcomes.expectation(expr, points, Outcomes(owner[possible], log_chance[possible], counts))


def _nodes(n: Any, bias: Any) -> tuple[Any, Any, Any]:
    """The owner and the heads of each outcome that is added up, and how many outcomes it stands for."""
    owner, heads = ragged_range(np.where(n <= MOST_LISTED, n + 1, 0).astype(int))
    large = np.flatnonzero(n > MOST_LISTED)
    n, bias = n[large, None], bias[large, None]
    stride = np.maximum(np.ceil(np.sqrt(n * bias * (1 - bias)) / 8), 1)
    window = np.round(n * bias) + stride * (np.arange(WINDOW) - WINDOW // 2)
    rows, columns = np.nonzero((window > 1) & (window < n - 1))
    ends = np.hstack([0 * n, 0 * n + 1, n - 1, n])
    return (
        np.concatenate([owner, np.repeat(large, 4), large[rows]]),
        np.concatenate([heads, ends.ravel(), window[rows, columns]]),
        np.concatenate([np.ones(len(owner) + ends.size), stride[rows, 0]]),
    )

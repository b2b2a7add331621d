"""How close a point comes to being a counterexample, in floats."""

from typing import Any, NamedTuple

import numpy as np

from proofs_check.falsifier import sides
from proofs_check.falsifier.points import Points, count, take
from proofs_check.falsifier.statement import Conjecture
from proofs_check.prover.checker import ZERO, Budget, Expr
from proofs_check.prover.language.floats import LogFloat
from proofs_check.prover.language.printing import signed_terms

LARGE_EXCESS = 1e4
"""It stands for the excess between sides of opposite signs, which have no log ratio."""

SCORES = 3


class Scores(NamedTuple):
    """Each array has an entry for each point."""

    excess: Any
    """log(the side that should be smaller / the other): -inf outside the conditions, NaN where undefined."""
    noise: Any
    """How wrong floats may have the excess."""
    is_vacuous: Any
    heights: Any
    """What climbers maximize, with a row for each of the ``SCORES``. Each is positive at a counterexample.

    The excess alone draws a climb to where both sides tend to 1. The second score divides it by the
    sizes of the logarithms, so it compares rates of decay. The third measures the gap against one term
    of a side that is a sum; if there is none, it lies between the other two.
    """

    @property
    def is_hit(self) -> Any:
        return self.excess > self.noise

    @property
    def is_telling(self) -> Any:
        """Where the claim has a value and says something: it is not vacuous, and not 0 <= 0."""
        return (self.heights[0] > -2 * LARGE_EXCESS) & ~self.is_vacuous

    @property
    def is_tie(self) -> Any:
        return abs(self.excess) <= self.noise


def terms_of(comparison: Expr) -> list[Expr]:
    """The terms of those sides that are sums."""
    return [term for side in comparison.args if side.op == "add" for _, term in signed_terms(side)]


@np.errstate(all="ignore")
def scored(conjecture: Conjecture, points: Points, budget: Budget, term: Expr | None = None) -> Scores:
    """The scores of settled points. ``term`` is what the third score measures the gap against."""
    size = count(points)
    scores = Scores(
        np.full(size, -np.inf), np.zeros(size), np.zeros(size, bool), np.full((SCORES, size), -np.inf)
    )
    if not (inside := sides.is_inside(conjecture, points)).any():
        return scores
    points = take(points, inside)
    estimates = sides.estimates_at(conjecture, points, budget)
    smaller, larger = (
        sides.broadcast(estimates.of(side), count(points)) for side in conjecture.comparison.args
    )
    excess = _excess(smaller, larger, is_against_zero=ZERO in conjecture.comparison.args)
    has_ratio = smaller.sign * larger.sign > 0
    exponents = np.nan_to_num(abs(smaller.log) + abs(larger.log), posinf=0) * has_ratio
    noise = _noise(conjecture, points, exponents)
    for side in (smaller, larger):
        noise += np.where(has_ratio, np.fmin(np.exp(side.log_error - side.log), LARGE_EXCESS), 0)
    clear = excess - noise  # The excess that rounding cannot explain
    rate = clear / (noise + exponents)
    if term is None:
        third = clear / (noise + np.minimum(exponents, np.sqrt(exponents)))
    else:  # About (smaller - larger) / term
        third = np.tanh(clear / 2) * np.exp(np.fmax(smaller.log, larger.log) - estimates.of(term).log)
    is_vacuous = _is_vacuous(conjecture, points, smaller, larger)
    heights = np.array([np.where(is_vacuous, clear - LARGE_EXCESS, clear), rate, third])
    heights[1:] = np.where(has_ratio, heights[1:], clear)
    heights[:, (smaller.sign == 0) & (larger.sign == 0)] = (
        -2 * LARGE_EXCESS
    )  # A plateau, which leads nowhere.

    scores.excess[inside] = excess
    scores.noise[inside] = noise
    scores.is_vacuous[inside] = is_vacuous
    scores.heights[:, inside] = np.where(np.isnan(heights), -np.inf, heights)
    return scores


def _noise(conjecture: Conjecture, points: Points, exponents: Any) -> Any:
    """The rounding error of the logarithms of P and E, which grows with their sizes."""
    n = points.get("n", 0)
    if any(call.name == "E" for call in conjecture.calls.values()):
        exponents = exponents + n  # A term may be a tiny chance times a huge value.
    # If a chance is very near 1, floats keep few digits of 1 minus that chance.
    columns = [points[name] for name in ("mu", "weights") if name in points]
    chances = np.column_stack([np.zeros(count(points)), *columns])
    least_complement = 1 - np.where(chances < 1, chances, 0).max(axis=1)
    return (1e-10 + 5e-16 / least_complement) * (1 + exponents) + 1e-15 * n


def _excess(smaller: LogFloat, larger: LogFloat, is_against_zero: bool) -> Any:
    """It is positive just where ``smaller`` exceeds ``larger``, and finite wherever both are defined."""
    log_ratio = np.where(smaller.log == larger.log, 0, smaller.sign * (smaller.log - larger.log))
    # With 0 between them, or as a side, there is no ratio. So the climb closes the distance.
    log_distance = np.logaddexp(smaller.log, larger.log).clip(-LARGE_EXCESS / 4, None)
    is_across_zero = (smaller.sign * larger.sign < 0) | is_against_zero
    apart = np.sign(smaller.sign - larger.sign) * (LARGE_EXCESS + np.where(is_across_zero, log_distance, 0))
    # A side that is 0 only by underflow or cancellation may well be beyond the other.
    is_blurred = np.maximum(smaller.log, larger.log) < np.maximum(smaller.log_error, larger.log_error)
    apart = np.where(is_blurred, -abs(apart), apart)
    return np.where(smaller.sign == larger.sign, log_ratio, apart).clip(-1e300, 1e300)


def _is_vacuous(conjecture: Conjecture, points: Points, smaller: LogFloat, larger: LogFloat) -> Any:
    """Where the claim would hold whatever value its probability or quantity had."""
    below, above = (side.name if side.op == "call" else "" for side in conjecture.claim.args)
    if above == "P":
        return smaller.sign < 0
    if below in conjecture.quantities:
        return (larger.sign > 0) & (larger.log >= conjecture.quantities[below].log_ceiling(points))
    return (larger.sign > 0) & (larger.log >= 0) & (below == "P")

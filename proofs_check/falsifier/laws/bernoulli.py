"""Coins: each draw is 1 with probability mu, and otherwise 0."""

from types import MappingProxyType

from proofs_check.falsifier.laws import two_atoms
from proofs_check.falsifier.laws.base import Family, Law
from proofs_check.falsifier.laws.exact import coin as exact_coin
from proofs_check.falsifier.laws.floats import ever
from proofs_check.falsifier.laws.two_atoms import HEADS, TAILS, N, if_none
from proofs_check.falsifier.points import Point, Points, rational
from proofs_check.prover.checker import Budget, Expr, sqrt, variable
from proofs_check.prover.language.arithmetic import Value
from proofs_check.prover.language.floats import LogFloat

MU = variable("mu")


def _statistics(flips: Expr) -> dict[str, Expr]:
    return {
        "mean": HEADS / flips,
        "var": HEADS * TAILS / (flips * (flips - 1)),
        "least": if_none(TAILS),
        "greatest": 1 - if_none(HEADS),
    }


OF_SAMPLE = _statistics(N)
SO_FAR = _statistics(HEADS + TAILS) | {"t": HEADS + TAILS}
"""Inside ``ever``, the statistics are those of the first t flips."""


def is_ever(call: Expr) -> bool:
    """Whether it is P(ever(event))."""
    return call.args[0].op == "call"


class Bernoulli(Law):
    name = "bernoulli"
    variables = ("mu",)
    definitions = MappingProxyType({"sigma": sqrt(MU * (1 - MU))})
    statistics = tuple(OF_SAMPLE)
    conditions = (MU >= 0, MU <= 1)

    def estimate(self, call: Expr, points: Points) -> LogFloat:
        points = points | {"bias": points["mu"]}
        if is_ever(call):
            return ever.probability(call.args[0].args[0].at(SO_FAR), points)
        return two_atoms.estimate(call, OF_SAMPLE, points)

    def exact(self, call: Expr, point: Point, budget: Budget) -> Value:
        point = point | {"bias": rational(point["mu"])}
        if is_ever(call):
            return exact_coin.probability_ever(call.args[0].args[0].at(SO_FAR), point, budget)
        return two_atoms.exact(call, OF_SAMPLE, point, budget)

    def nearest_outcome(self, comparison: Expr, points: Points) -> tuple[Expr, Points]:
        """Inside ``ever``, it is an outcome of all n flips."""
        return two_atoms.nearest_outcome(comparison, SO_FAR, points | {"bias": points["mu"]})

    def cost(self, call: Expr, family: Family, n: int) -> float:
        return n * (12 + n / 250) if is_ever(call) else two_atoms.cost(call, n)

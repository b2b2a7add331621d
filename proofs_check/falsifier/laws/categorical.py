"""Every distribution on k categories.

Each weight of a point but the last is that of one category, which is *singled out*. The last is shared
equally by all the other categories. So one weight gives the uniform law, and k weights give any law.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from flint import fmpq

from proofs_check.falsifier.laws import two_atoms
from proofs_check.falsifier.laws import weights as weighing
from proofs_check.falsifier.laws.base import Family, Law
from proofs_check.falsifier.laws.exact import categories as exact_categories
from proofs_check.falsifier.laws.exact import outcomes as exact_outcomes
from proofs_check.falsifier.laws.floats import categories, outcomes
from proofs_check.falsifier.laws.two_atoms import BIAS, HEADS, TAILS, N, if_none
from proofs_check.falsifier.points import Point, Points
from proofs_check.prover.checker import Budget, Expr, log, node, variable
from proofs_check.prover.language import arithmetic
from proofs_check.prover.language.arithmetic import Value
from proofs_check.prover.language.floats import LogFloat, estimate
from proofs_check.prover.language.points import enclosure_at
from theory.support.formatting import counted

MOST_CATEGORIES = 10**6

SHARE = HEADS / N

OF_ONE_CATEGORY = {
    "l1": node("abs", SHARE - BIAS),
    "divergence": log((SHARE / BIAS) ** SHARE) - SHARE + BIAS,  # -SHARE + BIAS sums to 0 over the categories.
    "missing": BIAS * if_none(HEADS),
    "singletons": if_none(node("abs", HEADS - 1)),
    "distinct": node("min", HEADS, 1),
}
"""These statistics are sums over the categories. Here is one term, with a head for each of its draws."""

OF_TWO_CATEGORIES = {
    "l1": 2 * node("abs", SHARE - BIAS),
    "linf": node("abs", SHARE - BIAS),
    "divergence": node("kl", SHARE, BIAS),
    "missing": BIAS * if_none(HEADS) + (1 - BIAS) * if_none(TAILS),
    "singletons": if_none(node("abs", HEADS - 1)) + if_none(node("abs", TAILS - 1)),
    "distinct": 2 - if_none(HEADS) - if_none(TAILS),
}


class Categorical(Law):
    name = "categorical"
    variables = ("k",)
    statistics = tuple(OF_TWO_CATEGORIES)
    conditions = (variable("k") >= 2,)
    shape = ("weights",)

    def estimate(self, call: Expr, points: Points) -> LogFloat:
        if (points["k"] == 2).all():
            return two_atoms.estimate(call, OF_TWO_CATEGORIES, _as_coins(points))
        if _is_linear(call):
            means = {name: _estimated_mean(name, points) for name in _sums_in(call)}
            return estimate(call.args[0], points | means)
        return outcomes.measure(call, points, categories.listed(call.variables, points))

    def exact(self, call: Expr, point: Point, budget: Budget) -> Value:
        if point["k"] == 2:
            coin = point | {"bias": self.shown(point)["weights"][0]}
            return two_atoms.exact(call, OF_TWO_CATEGORIES, coin, budget)
        if _is_linear(call):
            means = {name: _exact_mean(name, point, budget) for name in _sums_in(call)}
            return enclosure_at(call.args[0], point | means, budget)
        return exact_outcomes.measure(call, point, exact_categories.listed(call.variables, point), budget)

    def nearest_outcome(self, comparison: Expr, points: Points) -> tuple[Expr, Points]:
        if (points["k"] == 2).all():
            return two_atoms.nearest_outcome(comparison, OF_TWO_CATEGORIES, _as_coins(points))
        listed = categories.listed(comparison.variables, points)
        return comparison, points | outcomes.nearest(comparison, points, listed)

    def cost(self, call: Expr, family: Family, n: int) -> float:
        if family.most_k == 2:
            return two_atoms.cost(call, n)
        if _is_linear(call):
            return family.weights * two_atoms.cost(call, n)
        if family.is_sparse and categories.is_uniform_l1(call.variables, family.weights):
            return categories.how_many(categories.MISSING, n, family.weights, family.most_k)
        return categories.how_many(call.variables, n, family.weights, family.most_k)

    def families(self, calls: Sequence[Expr]) -> list[Family]:
        uniform = Family(1, MOST_CATEGORIES)
        one_heavy = Family(2, MOST_CATEGORIES)
        if all(map(_is_linear, calls)):
            return [Family(2, 2), uniform, one_heavy, Family(4, MOST_CATEGORIES)]
        sparse = uniform._replace(is_sparse=True)
        return [
            Family(2, 2),
            uniform,
            Family(3, 3),
            one_heavy,
            Family(1, 5),
            sparse,
            Family(4, 4),
            Family(1, 20),
        ]

    def described(self, family: Family) -> str:
        if family.weights == family.most_k:
            return f"any on {family.weights} categories"
        if family.is_sparse:
            return "uniform with k >= n"
        but = f" but for {counted(family.weights - 1, 'weight')}" if family.weights > 1 else ""
        limit = f" with k up to {family.most_k:,.0f}" if family.most_k < MOST_CATEGORIES else ""
        return f"uniform{but}{limit}"

    def drawn(self, family: Family, points: Points, rng: np.random.Generator) -> Points:
        return points | {"weights": weighing.drawn_weights(points["n"], family.weights, rng)}

    def nudged(self, points: Points, steps: Any, rng: np.random.Generator) -> Points:
        return points | {"weights": weighing.nudged_weights(points["weights"], steps, rng)}

    def settled(self, points: Points) -> Points:
        """A point with fewer categories than weights gets NaN for k, which puts it outside the conditions."""
        return points | {"k": np.where(points["k"] >= points["weights"].shape[1], points["k"], np.nan)}

    def simpler(self, point: Point) -> Iterator[Point]:
        weights = point["weights"]
        for place in range(len(weights) - 1):
            shared = (*weights[:place], *weights[place + 1 : -1], weights[-1] + weights[place])
            yield from (point | {"weights": shared}, point | {"weights": shared, "k": point["k"] - 1})
        yield from (point | {"weights": option} for option in weighing.simpler_weights(weights))

    def read(self, point: Point) -> Point:
        weighing.check_weights(point["weights"], point["k"], "categories")
        shared, sharers = Counter(filter(None, point["weights"])).most_common(1)[0]
        singled_out = (weight for weight in point["weights"] if weight != shared)
        return point | {"weights": (*singled_out, shared * sharers)}

    def shown(self, point: Point) -> Point:
        singled_out, shared, sharers = exact_categories.split_weights(point)
        times = Counter(singled_out) + Counter({shared: sharers})
        falling = sorted(times, reverse=True)
        return point | {"weights": tuple(weight for weight in falling for _ in range(times[weight]))}


def _as_coins(points: Points) -> Points:
    return points | {"bias": categories.weights_and_sharers(points)[0][:, 0]}


def _sums_in(call: Expr) -> list[str]:
    return [name for name in OF_ONE_CATEGORY if name in call.variables]


def _is_linear(call: Expr) -> bool:
    """Whether it is the expectation of a linear function of statistics that are sums over the categories."""

    def is_linear(expr: Expr) -> bool:
        random = [arg for arg in expr.args if not arg.variables.isdisjoint(OF_TWO_CATEGORIES)]
        keeps_linearity = expr.op == "add" or len(random) <= (1 if expr.op == "mul" else 0)
        return keeps_linearity and all(map(is_linear, random))

    return call.name == "E" and "linf" not in call.variables and is_linear(call.args[0])


def _estimated_mean(statistic: str, points: Points) -> LogFloat:
    """By linearity of expectation: each category's count is binomial."""
    weights, sharers = categories.weights_and_sharers(points)
    owner = np.repeat(np.arange(len(weights)), weights.shape[1])
    call = node("call", variable(statistic), name="E")
    each = two_atoms.estimate(call, OF_ONE_CATEGORY, {"n": points["n"][owner], "bias": weights.ravel()})
    return outcomes.total(LogFloat(each.sign, each.log + np.log(sharers.ravel())), owner, len(weights))


def _exact_mean(statistic: str, point: Point, budget: Budget) -> Value:
    singled_out, shared, sharers = exact_categories.split_weights(point)
    call = node("call", variable(statistic), name="E")
    total = fmpq(0)
    for weight, how_many in [*Counter(filter(None, singled_out)).items(), (shared, sharers)]:
        each = two_atoms.exact(call, OF_ONE_CATEGORY, {"n": point["n"], "bias": weight}, budget)
        total = arithmetic.add(total, how_many * each)
    return total

"""Every distribution on [0, 1]. The search tries those with a few atoms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from proofs_check.falsifier.laws import two_atoms
from proofs_check.falsifier.laws import weights as weighing
from proofs_check.falsifier.laws.base import Family, Law
from proofs_check.falsifier.laws.bernoulli import MU, OF_SAMPLE
from proofs_check.falsifier.laws.exact import atoms as exact_atoms
from proofs_check.falsifier.laws.exact import outcomes as exact_outcomes
from proofs_check.falsifier.laws.floats import atoms as float_atoms
from proofs_check.falsifier.laws.floats import outcomes
from proofs_check.falsifier.points import Point, Points, chosen
from proofs_check.prover.checker import Budget, Expr, sqrt, variable
from proofs_check.prover.language.arithmetic import Value
from proofs_check.prover.language.floats import LogFloat
from theory import InputError

LOW = variable("low atom")
SPREAD = variable("spread")

OF_TWO_ATOMS = {name: LOW + SPREAD * OF_SAMPLE[name] for name in ("mean", "least", "greatest")}
OF_TWO_ATOMS["var"] = SPREAD**2 * OF_SAMPLE["var"]


class Bounded(Law):
    """A point has rising ``atoms``, and a positive weight for each."""

    name = "bounded"
    variables = ("mu",)
    derived = ("mu", "sigma")
    statistics = tuple(OF_TWO_ATOMS)
    conditions = (MU >= 0, MU <= 1)
    shape = ("atoms", "weights")

    def estimate(self, call: Expr, points: Points) -> LogFloat:
        if points["atoms"].shape[1] <= 2:
            return two_atoms.estimate(call, OF_TWO_ATOMS, _as_coins(points))
        return outcomes.measure(call, points, float_atoms.listed(call.variables, points))

    def exact(self, call: Expr, point: Point, budget: Budget) -> Value:
        if len(point["atoms"]) <= 2:
            coin = point | _as_coin(point["atoms"], point["weights"])
            return two_atoms.exact(call, OF_TWO_ATOMS, coin, budget)
        return exact_outcomes.measure(call, point, exact_atoms.listed(point), budget)

    def nearest_outcome(self, comparison: Expr, points: Points) -> tuple[Expr, Points]:
        if points["atoms"].shape[1] <= 2:
            return two_atoms.nearest_outcome(comparison, OF_TWO_ATOMS, _as_coins(points))
        listed = float_atoms.listed(comparison.variables, points)
        return comparison, points | outcomes.nearest(comparison, points, listed)

    def cost(self, call: Expr, family: Family, n: int) -> float:
        return two_atoms.cost(call, n) if family.weights <= 2 else float_atoms.how_many(n, family.weights)

    def families(self, calls: Sequence[Expr]) -> list[Family]:
        return [Family(atoms) for atoms in (2, 3, 2, 4, 2, 3, 6, 2, 12)]

    def drawn(self, family: Family, points: Points, rng: np.random.Generator) -> Points:
        size = len(points["n"])
        skew = np.where(rng.random((size, 1)) < 0.5, 1, rng.lognormal(size=(size, 1)))
        on_a_grid = np.linspace(0, 1, family.weights) ** skew
        scattered = np.sort(rng.random((size, family.weights)))
        atoms = np.where(rng.random((size, 1)) < 0.5, on_a_grid, scattered)
        weights = weighing.drawn_weights(points["n"], family.weights, rng)
        return _with_mean(_on_edges(points | {"atoms": atoms, "weights": weights}, 0.4, rng))

    def nudged(self, points: Points, steps: Any, rng: np.random.Generator) -> Points:
        atoms = points["atoms"]
        is_moved = rng.random(atoms.shape) < rng.random((len(atoms), 1))
        shift = is_moved * steps[:, None] * rng.normal(size=atoms.shape)
        is_added = rng.random((len(atoms), 1)) < 0.6
        atoms = np.where(is_added, atoms + shift / 4, atoms * np.exp(shift)).clip(0, 1)
        weights = weighing.nudged_weights(points["weights"], steps, rng)
        order = np.argsort(atoms, axis=1)
        law = {"atoms": np.take_along_axis(atoms, order, 1), "weights": np.take_along_axis(weights, order, 1)}
        moved = _on_edges(points | law, 0.04, rng)
        # Where mu is kept, the weights are tilted to agree with it when the points are settled.
        return chosen(rng.random(len(atoms)) < 0.7, _with_mean(moved), moved)

    def settled(self, points: Points) -> Points:
        atoms = points["atoms"]
        weights = points["weights"]
        mu = points.get("mu", (atoms * weights).sum(axis=1))
        tilted = _tilted(atoms, weights, mu[:, None])
        can_tilt = (atoms[:, 0] < mu) & (mu < atoms[:, -1]) & (tilted.min(axis=1) > weighing.LEAST_WEIGHT / 2)
        weights = np.where(can_tilt[:, None], tilted, weights)
        mu = np.where(can_tilt, mu, (atoms * weights).sum(axis=1).clip(0, 1))
        above_lowest = atoms - atoms[:, :1]  # This makes sigma exactly 0 if the atoms coincide.
        deviations = above_lowest - (weights * above_lowest).sum(axis=1, keepdims=True)
        sigma = np.sqrt((weights * deviations**2).sum(axis=1))
        return points | {"weights": weights, "mu": mu, "sigma": sigma}

    def completed(self, point: Point) -> Point:
        pairs = list(zip(point["atoms"], point["weights"], strict=True))
        mu = sum(weight * atom for atom, weight in pairs)
        return point | {"mu": mu, "sigma": sqrt(sum(weight * (atom - mu) ** 2 for atom, weight in pairs))}

    def matched(self, point: Point) -> Point:
        matched = {name: value for name, value in point.items() if name not in self.derived}
        if isinstance(mu := point["mu"], Fraction) and point["atoms"][0] < mu < point["atoms"][-1]:
            [weights] = _tilted(np.array([point["atoms"]]), np.array([point["weights"]]), mu)
            matched["weights"] = tuple(weights)
        return matched

    def simpler(self, point: Point) -> Iterator[Point]:
        atoms = point["atoms"]
        weights = point["weights"]
        laws: list[tuple[Any, Any]] = [(atoms, option) for option in weighing.simpler_weights(weights)]
        for digits in range(1, 13):
            short = [weighing.rounded(atom, digits) for atom in atoms]
            short_weights = weighing.balanced([weighing.rounded(weight, digits) for weight in weights])
            laws += [(short, weights), (short, short_weights)]
        for place, atom in enumerate(atoms):
            neighbors = atoms[max(place - 1, 0) : place + 2]  # Moving onto one of them merges two atoms.
            for moved in (*neighbors, *weighing.short_shares(atom)):
                laws.append(((*atoms[:place], moved, *atoms[place + 1 :]), weights))
        return (point | _merged(*law) for law in laws if min(law[1]) > 0)

    def read(self, point: Point) -> Point:
        weighing.check_weights(point["weights"], len(point["atoms"]), "atoms")
        if not all(0 <= atom <= 1 for atom in point["atoms"]):
            raise InputError("the atoms must lie in [0, 1]")
        return point | _merged(point["atoms"], point["weights"])


def _merged(atoms: Sequence[Fraction], weights: Sequence[Fraction]) -> Point:
    """With the atoms different and rising, and no weight 0."""
    totals: Counter[Any] = Counter()
    for atom, weight in zip(atoms, weights, strict=True):
        totals.update({atom: weight})
    rising = sorted(+totals)
    return {"atoms": tuple(rising), "weights": tuple(totals[atom] for atom in rising)}


def _as_coin(atoms: Any, weights: Any) -> Point:
    """A head is a draw of the higher atom."""
    return {LOW.name: atoms[0], SPREAD.name: atoms[-1] - atoms[0], "bias": weights[-1]}


def _as_coins(points: Points) -> Points:
    return points | _as_coin(points["atoms"].T, points["weights"].T)


def _with_mean(points: Points) -> Points:
    return points | {"mu": (points["atoms"] * points["weights"]).sum(axis=1)}


def _on_edges(points: Points, share: float, rng: np.random.Generator) -> Points:
    """This share of the points get an atom at 0, as many one at 1, and half as many become symmetric."""
    atoms = points["atoms"].copy()
    weights = points["weights"]
    atoms[rng.random(len(atoms)) < share, 0] = 0
    atoms[rng.random(len(atoms)) < share, -1] = 1
    symmetric = {
        "atoms": (atoms + 1 - atoms[:, ::-1]) / 2,
        "weights": weighing.normalized(np.fmin(weights, weights[:, ::-1])),
    }
    is_symmetric = rng.random(len(atoms)) < share / 2
    return points | chosen(is_symmetric, symmetric, {"atoms": atoms, "weights": weights})


def _tilted(atoms: Any, weights: Any, mu: Any) -> Any:
    """The weights of the atoms above mu are scaled so that the mean is mu. It works on fractions too."""
    is_above = atoms > mu
    pulls = weights * abs(atoms - mu)
    up = (pulls * is_above).sum(axis=1, keepdims=True)
    down = (pulls * ~is_above).sum(axis=1, keepdims=True)
    tilted = weights * np.where(is_above, down, up)
    return tilted / tilted.sum(axis=1, keepdims=True)

"""The search for the labelling of the unlabelled points whose SVMs have the least objective.

Each pair of classes has an SVM, which sees only their points, and the objectives add up. One SVM for
each class against the rest would not do: no line cuts off a class that lies between two others.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from simulations.learners.base import Codes
from simulations.learners.semi_supervised.margins import APART, BLOCK, ROUNDING, Margins
from theory import progress
from theory.arrays import Floats

TRIED = 32
"""So many single flips, the most promising, are tried by fitting again before the search gives up."""


@cache
def sides(classes: int) -> Floats:
    """Each class's sign in each SVM, or 0 where it takes no part.

    >>> sides(3).astype(int).tolist()
    [[-1, 1, 0], [-1, 0, 1], [0, -1, 1]]
    """
    unit = np.eye(classes)
    return np.array([unit[b] - unit[a] for a, b in combinations(range(classes), 2)] or -unit)


def prices(classes: int, scores: Floats, discounts: Floats | float = 1) -> Floats:
    """The loss that each point would have in each class, given its score in each SVM."""
    as_negative, as_positive = (discounts * np.maximum(1 - sign * scores, 0) ** 2 for sign in (-1, 1))
    return np.asarray((sides(classes).T < 0) @ as_negative + (sides(classes).T > 0) @ as_positive)


class State(NamedTuple):
    """A labelling of the unlabelled points, with its SVMs."""

    labels: Codes
    weights: Floats
    objectives: Floats


@dataclass(frozen=True)
class Search:
    margins: Margins
    """The labelled points stand first."""
    known: Codes
    least: NDArray[np.intp]
    """How many unlabelled points each class must get."""

    @property
    def classes(self) -> int:
        return len(self.least)

    @property
    def unlabeled(self) -> Floats:
        return self.margins.points[len(self.known) :]

    def weakened(self, factor: float) -> Self:
        """With the unlabelled points' costs scaled down."""
        costs = self.margins.costs.copy()
        costs[len(self.known) :] *= factor
        return replace(self, margins=replace(self.margins, costs=costs))

    def fit(self, labels: Codes, start: Floats) -> State:
        return State(labels, *self.margins.solve(self._signs(labels), start))

    def _signs(self, labels: Codes) -> Floats:
        """A row for each SVM. A stack of labellings gives a stack of these."""
        known = np.broadcast_to(self.known, (*labels.shape[:-1], len(self.known)))
        return sides(self.classes).take(np.concatenate([known, labels], axis=-1), axis=1).swapaxes(0, -2)

    def every_objective(self, start: Floats) -> Floats:
        """One axis for each unlabelled point. A labelling that starves a class has infinity."""
        shape = (self.classes,) * len(self.unlabeled)
        total = np.zeros(shape)
        for side, weights in zip(sides(self.classes), start, strict=True):
            # To one SVM, all other classes are alike.
            roles, role_of = np.unique(side, return_inverse=True)
            table = np.concatenate(list(self._objectives(side[self.known], roles, weights)))
            total += table.reshape((len(roles),) * len(shape))[np.ix_(*[role_of] * len(shape))]
        for label in np.flatnonzero(self.least):
            total[sum(axis == label for axis in np.indices(shape, sparse=True)) < self.least[label]] = np.inf
        return total

    def _objectives(self, known: Floats, roles: Floats, start: Floats) -> Iterator[Floats]:
        """Of one SVM, for each way to give the unlabelled points these signs, a block at a time."""
        count, size = len(roles) ** len(self.unlabeled), 1 + BLOCK // self.margins.points.size
        places = len(roles) ** np.arange(len(self.unlabeled))[::-1]
        for first in range(0, count, size):
            progress.report("Trying every labelling", first / count)
            signs = roles[np.arange(first, min(first + size, count))[:, None] // places % len(roles)]
            yield self.margins.solve(np.hstack([np.tile(known, (len(signs), 1)), signs]), start)[1]

    def preferred(self, weights: Floats) -> Codes:
        """The labels that suit these SVMs best."""
        return self._cheapest(prices(self.classes, weights @ self.unlabeled.T))

    def _cheapest(self, costs: Floats) -> Codes:
        """A class that falls short takes the cheapest points that the others can spare."""
        labels = costs.argmin(axis=0)
        for short, least in enumerate(self.least):
            counts = np.bincount(labels, minlength=self.classes)
            if counts[short] < least:
                order = np.argsort(costs[short] - costs.min(axis=0), kind="stable")
                spare = np.zeros(len(labels), dtype=bool)
                for other in np.flatnonzero(counts > self.least):
                    spare[np.flatnonzero(labels[order] == other)[: counts[other] - self.least[other]]] = True
                labels[order[spare][: least - counts[short]]] = short
        return np.asarray(labels)

    def improved(self, state: State, one_by_one: bool) -> State | None:
        """A labelling with a lower objective, if one is found."""
        before = self._signs(state.labels)
        for batch in self._proposals(state, one_by_one):
            signs = self._signs(batch)
            if (changed := (signs != before).any(axis=2)).any():
                weights, objectives = (
                    part[None].repeat(len(batch), axis=0) for part in (state.weights, state.objectives)
                )
                weights[changed], objectives[changed] = self.margins.solve(signs[changed], weights[changed])
                is_lower = objectives.sum(axis=1) < state.objectives.sum() * (1 - 10 * ROUNDING)
                if is_lower[first := is_lower.argmax()]:
                    return State(batch[first], weights[first], objectives[first])
        return None

    def _proposals(self, state: State, one_by_one: bool) -> Iterator[Codes]:
        """The flips that pay as the SVMs stand; those that should once they give way; then single flips.

        They come as stacks of labellings, since small SVMs are solved far sooner together.

        A point with no loss is never flipped alone. The SVMs would be the same without it, and with
        another label it could only add to their objective.
        """
        yield self.preferred(state.weights)[None]
        if not one_by_one:
            return
        labels, rest = state.labels, slice(len(self.known), None)
        scores, discounts = self.margins.left_out(self._signs(labels), state.weights)
        costs = prices(self.classes, scores[:, rest], discounts[:, rest])
        yield self._cheapest(costs)[None]
        own, places = labels == np.arange(self.classes)[:, None], np.arange(len(labels))
        spared = np.bincount(labels, minlength=self.classes) > self.least
        classes, points = np.nonzero(~own & (costs[labels, places] > 0) & spared[labels])
        flips = np.argsort(costs[classes, points] - costs[labels[points], points])[:TRIED, None]
        size = TRIED if len(scores) * self.margins.points.size <= APART else 1
        for first in range(0, len(flips), size):
            batch = flips[first : first + size]
            yield np.where(places == points[batch], classes[batch], labels)

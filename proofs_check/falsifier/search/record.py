"""What a search evaluated, and the points in it that are worth a closer look."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from proofs_check.falsifier.laws.base import Family
from proofs_check.falsifier.points import Points, count, take
from proofs_check.falsifier.search.scores import Scores


class Lead(NamedTuple):
    """One point, as a batch of one, with its scores."""

    points: Points
    family: Family
    excess: float
    noise: float

    @property
    def n(self) -> float:
        return float(self.points.get("n", [0])[0])


@dataclass
class SearchRecord:
    """It grows as batches are scored. The records of several climbs can be merged."""

    sizes: set[int] = field(default_factory=set)
    """Each n at which both sides had a value."""
    families: dict[Family, float] = field(default_factory=dict)
    """The largest such n, for each family of distributions."""
    hits: list[Lead] = field(default_factory=list)
    """Points that are counterexamples in floats. Each batch adds its largest violation, and its least n."""
    ties: list[Lead] = field(default_factory=list)
    closest: list[Lead] = field(default_factory=list)
    """For each batch, the point that came closest and was no hit."""
    undefined: list[Lead] = field(default_factory=list)
    _evaluated: list[Any] = field(default_factory=list)
    _vacuous: list[Any] = field(default_factory=list)

    def note(self, points: Points, family: Family, scores: Scores) -> None:
        """Add a batch."""
        n = points.get("n", np.zeros(count(points)))
        excess = scores.excess
        has_value = excess > -np.inf

        def keep(leads: list[Lead], among: Any, *least: Any) -> None:
            if among.any():
                place = np.lexsort([*reversed(least), ~among])[0]
                leads.append(Lead(take(points, [place]), family, excess[place], scores.noise[place]))

        keep(self.hits, scores.is_hit, -excess)
        keep(self.hits, scores.is_hit, n, -excess)
        keep(self.ties, scores.is_tie, n, _extremeness(points))
        keep(self.closest, scores.is_telling & ~scores.is_hit, -scores.heights[0])
        keep(self.undefined, np.isnan(excess), _extremeness(points))
        if has_value.any():
            self.sizes.update(n[has_value].astype(np.int64).tolist())
            self.families[family] = max(self.families.get(family, 0), n[has_value].max())
        fingerprints = _fingerprints(points)
        self._evaluated.append(fingerprints[has_value])
        self._vacuous.append(fingerprints[has_value & scores.is_vacuous])

    def merge(self, other: "SearchRecord") -> None:
        """Add another record."""
        self.sizes |= other.sizes
        self.families |= {
            family: max(n, self.families.get(family, 0)) for family, n in other.families.items()
        }
        self.hits += other.hits
        self.ties += other.ties
        self.closest += other.closest
        self.undefined += other.undefined
        self._evaluated += other._evaluated
        self._vacuous += other._vacuous

    def points(self) -> int:
        """At how many different points both sides had a value."""
        return len(np.unique(np.concatenate(self._evaluated))) if self._evaluated else 0

    def vacuous_points(self) -> int:
        """At how many of them the claim was vacuous."""
        return len(np.unique(np.concatenate(self._vacuous))) if self._vacuous else 0


def _columns(points: Points) -> Any:
    return np.column_stack(list(points.values())).T


def _extremeness(points: Points) -> Any:
    """How extreme each point's values are. Floats are more often wrong at extreme points."""
    return abs(np.log(abs(_columns(points)) + 1e-3)).sum(axis=0)


def _fingerprints(points: Points) -> Any:
    """A hash of 64 bits for each point."""
    hashes = np.zeros(count(points), np.uint64)
    for column in _columns(points):
        hashes = (hashes ^ column.view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    return hashes

"""Single hypotheses in exact numbers, and the result of looking for one that gives some labels."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from theory.hypothesis_sets.points import Points, PointsLike
from theory.support.errors import InputError
from theory.support.formatting import show


class Hypothesis(ABC):
    """One classifier, in exact numbers. Call it on points to get their labels.

    A label is +1 or -1, or 0 for a point on the boundary.

    Attributes
    ----------
    dim : int or None
        The dimension of the points that it was found for.

    See Also
    --------
    HypothesisSet.realize : Finds a hypothesis that gives some labels.

    Examples
    --------
    >>> from theory import Rays
    >>> h = Rays().realize([1, 3], [-1, 1]).hypothesis
    >>> h([0, 2, 5]), h.describe(["age"])
    ((-1, 0, 1), 'age > 2')
    """

    dim: int | None = None

    @abstractmethod
    def score(self, x: Sequence[Any]) -> Any:
        """Evaluate a continuous function whose sign is the label.

        Parameters
        ----------
        x : sequence of numbers
            The coordinates of one point.

        Returns
        -------
        number
            Positive where the label is +1, and negative where it is -1.
        """

    @abstractmethod
    def describe(self, names: Sequence[str]) -> str:
        """Say in words where the label is +1.

        Parameters
        ----------
        names : sequence of str
            What to call the coordinates.

        Returns
        -------
        str
            A condition such as ``x > 2``.
        """

    def __call__(self, points: PointsLike) -> tuple[int, ...]:
        """The labels of these points, worked out exactly. 0 marks a point on the boundary."""
        exact = Points.read(points)
        if self.dim not in (None, exact.dim):
            raise InputError(f"this hypothesis labels points of dimension {self.dim}, not {exact.dim}")
        return tuple((score > 0) - (score < 0) for score in map(self.score, exact))


@dataclass(frozen=True)
class Thresholds(Hypothesis):
    """On the line: -1 on the far left, and a change of sign at each cut."""

    cuts: tuple[Fraction, ...]

    def score(self, x: Sequence[Any]) -> Any:
        place = bisect_left(self.cuts, x[0])
        distance = min((abs(x[0] - cut) for cut in self.cuts[max(place - 1, 0) : place + 1]), default=1)
        return distance if place % 2 else -distance

    def describe(self, names: Sequence[str]) -> str:
        cuts = list(map(_show_exact, self.cuts))
        runs = [f"{low} < {names[0]} < {high}" for low, high in zip(cuts[::2], cuts[1::2], strict=False)]
        return " or ".join([*runs, f"{names[0]} > {cuts[-1]}"] if len(cuts) % 2 else runs) or "nowhere"


@dataclass(frozen=True)
class HalfSpace(Hypothesis):
    """+1 where bias + normal . x > 0."""

    bias: Fraction
    normal: tuple[Fraction, ...]

    def score(self, x: Sequence[Any]) -> Any:
        return self.bias + sum(w * value for w, value in zip(self.normal, x, strict=True))

    def describe(self, names: Sequence[str]) -> str:
        if not any(self.normal):
            return "everywhere" if self.bias > 0 else "nowhere"
        terms = [f"{_show_exact(w)}*{name}" for w, name in zip(self.normal, names, strict=True) if w]
        left = f" {' + '.join(terms)}".replace("+ -", "- ").replace(" 1*", " ").replace(" -1*", " -")
        return f"{left.strip()} > {_show_exact(-self.bias)}"


@dataclass(frozen=True)
class Polytope(Hypothesis):
    """+1 inside all of some half-spaces."""

    sides: tuple[HalfSpace, ...]

    def score(self, x: Sequence[Any]) -> Any:
        return min((side.score(x) / (sum(map(abs, side.normal)) or 1) for side in self.sides), default=1)

    def describe(self, names: Sequence[str]) -> str:
        return " and ".join(side.describe(names) for side in self.sides) or "everywhere"


@dataclass(frozen=True)
class Negated(Hypothesis):
    """A hypothesis with its sign flipped."""

    inner: Hypothesis

    def score(self, x: Sequence[Any]) -> Any:
        return -self.inner.score(x)

    def describe(self, names: Sequence[str]) -> str:
        return f"not ({self.inner.describe(names)})"


@dataclass(frozen=True)
class Composed(Hypothesis):
    """A hypothesis that is applied to the features of a point."""

    inner: Hypothesis
    features: Callable[[Sequence[Any]], Sequence[Any]]
    feature_names: tuple[str, ...]

    def score(self, x: Sequence[Any]) -> Any:
        return self.inner.score(self.features(x))

    def describe(self, names: Sequence[str]) -> str:
        return self.inner.describe(self.feature_names)


@dataclass(frozen=True, repr=False)
class Realization:
    """A hypothesis that gives some labels, or the reason that there is none.

    It is truthy if there is one. Points are counted from 0.

    Parameters
    ----------
    points : Points
        The exact points to which all the other fields refer.
    hypothesis : Hypothesis, optional
        A hypothesis that gives the labels, if there is one.
    culprits : tuple of int, optional
        If there is none: some points whose labels are impossible by themselves.
    reason : str, optional
        Why those labels are impossible.
    weights : tuple of Fraction, optional
        A perceptron's weights, the bias first if there is one.
    obstruction : tuple of Fraction, optional
        A certificate that the hulls of the two classes meet: a multiplier c >= 0 for each point, not
        all 0, with ``sum(c * y * [1, *x]) == 0``.

    See Also
    --------
    HypothesisSet.realize : Returns a realization.

    Examples
    --------
    >>> from theory import Intervals
    >>> Intervals().realize([1, 2, 3], [-1, 1, -1]).rule
    '3/2 < x < 5/2'
    >>> refusal = Intervals().realize([1, 2, 3], [1, -1, 1])
    >>> bool(refusal), refusal.culprits
    (False, (0, 1, 2))
    """

    points: Points
    hypothesis: Hypothesis | None = None
    culprits: tuple[int, ...] = ()
    reason: str = ""
    weights: tuple[Fraction, ...] | None = None
    obstruction: tuple[Fraction, ...] | None = None

    def __post_init__(self) -> None:
        if self.hypothesis is not None:
            vars(self.hypothesis).setdefault("dim", self.points.dim)

    def __bool__(self) -> bool:
        return self.hypothesis is not None

    @property
    def rule(self) -> str | None:
        """Where the hypothesis says +1, in words, or None if there is no hypothesis."""
        return self.hypothesis.describe(coordinate_names(self.points.dim)) if self.hypothesis else None

    def __repr__(self) -> str:
        if self:
            return f"possible: +1 {'' if self.rule in ('nowhere', 'everywhere') else 'where '}{self.rule}"
        if not self.obstruction:
            return f"impossible: {self.reason}"
        multipliers = [_show_exact(self.obstruction[i]) for i in self.culprits]
        return f"impossible: {self.reason}, with multipliers {_with_commas(multipliers)}"


def coordinate_names(dim: int) -> list[str]:
    return ["x"] if dim == 1 else [f"x{axis}" for axis in range(1, dim + 1)]


def name_points(indices: Sequence[int]) -> str:
    """Indices for a message, as in "points 0, 2"."""
    noun = "points" if len(indices) > 1 else "point"
    return f"{noun} {_with_commas(indices)}"


def _with_commas(items: Sequence[Any]) -> str:
    return ", ".join(map(str, items))


def _show_exact(value: Fraction) -> str:
    """Exact, unless that is too long to read."""
    short = value.numerator.bit_length() + value.denominator.bit_length() < 150
    return str(value) if short else f"~{show(value, 10)}"

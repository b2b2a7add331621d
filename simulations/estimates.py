"""What a simulation reports. An estimate keeps tallies, whose size does not grow with the trials."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theory import arguments
from theory.errors import InputError
from theory.numbers import Number

UNRELIABLE = "not reliably estimable"


@dataclass(frozen=True, repr=False, kw_only=True)
class Estimate:
    """The mean of a quantity over independent trials."""

    trials: int
    value: float
    scatter: float
    """The sum of squared distances from the mean."""
    seed: int | None = None
    values: NDArray[Any] | None = field(default=None, compare=False)
    """Each trial's own value, if the run was asked to ``keep`` them."""

    @classmethod
    def of(cls, values: ArrayLike, **tallies: Any) -> Self:
        """The estimate from one value for each trial."""
        array = arguments.array(values, "values")
        if array.ndim != 1 or not array.size or array.dtype.kind not in "biuf":
            raise InputError("an estimate needs one real number for each trial")
        with np.errstate(over="ignore", invalid="ignore"):
            mean = float(array.sum(dtype=float)) / len(array)
            centered = array - mean
            scatter = float(np.einsum("i,i", centered, centered, dtype=float))
        if not math.isfinite(scatter):
            raise InputError("a trial gave NaN or infinity, or a number too large to square")
        return cls(trials=len(array), value=mean, scatter=scatter, values=array, **tallies)

    def merge(self, other: Self) -> Self:
        """The estimate from both sets of trials (Chan, Golub and LeVeque's update)."""
        trials, shift = self.trials + other.trials, other.value - self.value
        return replace(
            self,
            trials=trials,
            value=self.value + shift * other.trials / trials,
            scatter=self.scatter + other.scatter + shift**2 * self.trials * other.trials / trials,
        )

    @property
    def stderr(self) -> float:
        """The standard error of ``value``."""
        return (self.scatter / (self.trials - 1) / self.trials) ** 0.5 if self.trials > 1 else math.inf

    def interval(self, level: Number = 0.95) -> tuple[float, float]:
        """Student's confidence interval for the mean. Its level is approximate."""
        from scipy.special import stdtrit

        width = -float(stdtrit(max(self.trials - 1, 1), miss_per_side(level))) * self.stderr
        return self.value - width, self.value + width

    @property
    def reliable(self) -> bool:
        """Whether ``value`` has a standard error at all."""
        return bool(np.isfinite(self.stderr).all())

    def brief(self) -> str:
        """For a table's cell."""
        return f"{self.value:.5g} ± {self.stderr:.2g}" if self.reliable else UNRELIABLE

    def as_dict(self) -> dict[str, Any]:
        """In types that JSON has. A mean that is not reliable is None."""
        if not self.reliable:
            return dict.fromkeys(["value", "stderr", "interval"])
        return {"value": self.value, "stderr": self.stderr, "interval": self.interval()}

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        return f"{self.value:.6g} ± {self.stderr:.2g} ({self.trials:,} trials, seed {self.seed})"


class Proportion(Estimate):
    """The probability of an event.

    >>> never = Proportion.counted(hits=0, trials=10_000)
    >>> never.value, round(never.interval(0.9)[1], 8)
    (0.0, 0.00029953)
    """

    @classmethod
    def of(cls, values: ArrayLike, **tallies: Any) -> Self:
        events = arguments.array(values, "values")
        return replace(cls.counted(int(np.count_nonzero(events)), events.size), values=events)

    @classmethod
    def counted(cls, hits: int, trials: int, seed: int | None = None) -> Self:
        hits = arguments.whole(hits, "hits", least=0, most=arguments.whole(trials, "trials"))
        return cls(trials=trials, value=hits / trials, scatter=hits * (trials - hits) / trials, seed=seed)

    @property
    def hits(self) -> int:
        """How many trials showed the event."""
        return round(self.value * self.trials)

    def merge(self, other: Self) -> Self:
        return self.counted(self.hits + other.hits, self.trials + other.trials, self.seed)

    def interval(self, level: Number = 0.95) -> tuple[float, float]:
        """Clopper and Pearson's interval, which covers the probability at least this often."""
        from scipy.special import betainccinv, betaincinv

        miss, hits, others = miss_per_side(level), self.hits, self.trials - self.hits
        low = float(betaincinv(hits, others + 1, miss)) if hits else 0.0
        return low, float(betainccinv(hits + 1, others, miss)) if others else 1.0

    def brief(self) -> str:
        """A standard error of 0 would claim certainty."""
        return super().brief() if 0 < self.hits < self.trials else f"{self.hits:,} of {self.trials:,} trials"

    def __repr__(self) -> str:
        if 0 < self.hits < self.trials:
            return super().__repr__()
        low, high = self.interval()
        interval = f"95% interval {low:.6g} to {high:.6g}"
        return f"{self.hits:,} of {self.trials:,} trials ({interval}, seed {self.seed})"


class Pointwise(Estimate):
    """The means of several quantities at once. ``value``, ``scatter`` and ``stderr`` are arrays."""

    value: Any
    scatter: Any

    @classmethod
    def of_rows(cls, rows: NDArray[Any], design: NDArray[Any] | None = None) -> Self:
        """From a row for each trial; or of ``design`` times each row, without forming them all."""
        columns = np.ascontiguousarray(rows.T)
        mean = columns.mean(axis=1)
        centered = columns - mean[:, None]
        if design is None:
            return cls(trials=len(rows), value=mean, scatter=np.vecdot(centered, centered), values=rows[:0])
        scatter = np.vecdot(design @ (centered @ centered.T), design).clip(0)
        return cls(trials=len(rows), value=design @ mean, scatter=scatter, values=rows[:0])

    def beside(self, error: Estimate) -> Self:
        """With no standard errors, if the fits that these describe have an error too wild to have one."""
        return self if error.reliable else replace(self, scatter=self.scatter + math.inf)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pointwise) and np.array_equal(
            [self.value, self.scatter], [other.value, other.scatter]
        )

    def brief(self) -> str:
        if not self.reliable:
            return UNRELIABLE
        return ", ".join(map("{:.5g} ± {:.2g}".format, self.value, np.asarray(self.stderr)))

    def __repr__(self) -> str:
        return f"{self.brief()} ({self.trials:,} trials, seed {self.seed})"


def miss_per_side(level: Number) -> float:
    """How often a two-sided interval of this level may miss on each side."""
    return float((1 - arguments.open_probability(level, "level")) / 2)

"""A user's own Python functions, as the bound or as the quantity."""

import inspect
import math
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from functools import cache
from numbers import Number, Rational
from typing import Any

import numpy as np
from flint import fmpq

from proofs_check.falsifier.against.base import BoundedQuantity
from proofs_check.falsifier.points import Point, Points, count, rational
from proofs_check.prover.checker import Budget, Expr
from proofs_check.prover.language.arithmetic import UndefinedError, Value
from proofs_check.prover.language.floats import LogFloat
from proofs_check.prover.language.names import folded, spelled
from proofs_check.prover.language.points import fraction_at
from theory import InputError
from theory.support.formatting import log_of, quote

ABSOLUTE_ERROR = 1e-12
"""What cancellation, as in 1 - cdf or log(1 + x), may have done to a float."""

TIE_OFFSET = Fraction(1, 10**12)
"""A function of floats may put a tie on either side, so it is also called this far from a witness."""


class UsersFunction(BoundedQuantity):
    """A function whose parameters without defaults are the variables.

    It gets ints and floats, but a Fraction for each parameter that is annotated as one. Every doubt
    about its value is settled in favor of the bound.
    """

    usual_n = 10_000
    is_users = True
    role: str
    favor: int
    """1 if a larger value favors the bound, and -1 if a smaller one does."""

    def __init__(self, function: Callable[..., Any], known: Sequence[str] = ()) -> None:
        name = getattr(function, "__name__", "")
        self.function = function
        self.code = name if name.isidentifier() else self.role
        parameters = inspect.signature(function).parameters.values()
        named = (p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY))
        needed = [p.name for p in named if p.default is p.empty and p.name != "seed"]
        self.spellings = {_variable(name, needed, known): name for name in needed}
        """The function's own name for each variable."""
        if len(self.spellings) < len(needed):
            raise InputError(f"two parameters of {self.code} are spellings of one name")
        self.variables = tuple(self.spellings)
        self.gave_floats = False
        self._sign_and_log = cache(self._estimated)
        self._takes_fractions = _annotated_as_fractions(function)

    def cost(self, n: int) -> float:
        return 600

    def estimate(self, points: Points, whole: Set[str], budget: Budget) -> LogFloat:
        """Once the budget is spent it makes only one call, and the other points get NaN."""
        signs_and_logs = np.full((2, count(points)), np.nan)
        for place in range(count(points)):
            if place and budget.left < 0:
                break
            values = tuple(_read(points[x][place], x in whole) for x in self.variables)
            signs_and_logs[:, place] = self._sign_and_log(values)
        return LogFloat(*signs_and_logs)

    def _estimated(self, values: tuple[int | Fraction, ...]) -> tuple[float, float]:
        try:
            value = self._guide(dict(zip(self.variables, values, strict=True)))
        except ArithmeticError:
            return math.nan, math.nan
        return (value > 0) - (value < 0), log_of(abs(value))

    def exact(self, point: Point, budget: Budget) -> Value:
        values = [self._value(point)]
        for beside in self._beside(point):
            with suppress(UndefinedError):
                values.append(self._value(beside))
        return fmpq(*(max(values) if self.favor > 0 else min(values)).as_integer_ratio())

    def _guide(self, point: Point) -> Fraction:
        return self._value(point)

    def _beside(self, point: Point) -> Iterator[Point]:
        for x, name in self.spellings.items():
            if not isinstance(point[x], int) and name not in self._takes_fractions:
                yield from (point | {x: point[x] * (1 + side * TIE_OFFSET)} for side in (1, -1))

    def _arguments(self, point: Point) -> dict[str, Any]:
        return {
            name: rational(point[x]) if name in self._takes_fractions else _int_or_float(point[x])
            for x, name in self.spellings.items()
        }

    @np.errstate(all="ignore")
    def _value(self, point: Point) -> Fraction:
        """Its value, with an allowance if that is a float. Raises UndefinedError if there is none."""
        arguments = self._arguments(point)
        try:
            value = self.function(**arguments)
            if isinstance(value, np.integer):  # It may have wrapped round.
                value = self.function(**{name: float(x) for name, x in arguments.items()})
        except InputError:
            raise
        except (ArithmeticError, ValueError) as error:
            raise UndefinedError(str(error)) from None
        if isinstance(value, Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        number = self._as_float(value)
        self.gave_floats = True
        relative_error = 1e-4 if isinstance(value, np.float32 | np.float16) else 1e-9
        allowance = abs(number) * relative_error + self._absolute_error(number)
        return Fraction(number) + self.favor * Fraction(allowance)

    def _as_float(self, value: Any) -> float:
        is_estimate = hasattr(value, "interval")
        if is_estimate or not (isinstance(value, Number) or getattr(value, "is_number", False)):
            hint = "; a simulator takes a seed" if is_estimate else ""
            raise InputError(f"{self.code} must return a number, not {quote(value)}{hint}")
        number = complex(value)
        if number.imag or not math.isfinite(number.real):
            raise UndefinedError(f"{self.code} gave {value}")
        return number.real

    def _absolute_error(self, value: float) -> float:
        return ABSOLUTE_ERROR


class FunctionBound(UsersFunction):
    """A bound that only its function knows."""

    role = "bound"
    favor = 1
    usual_n = 10**9

    def __init__(self, function: Callable[..., Any], variables: Sequence[str]) -> None:
        super().__init__(function, variables)
        if unknown := set(self.variables).difference(variables):
            raise InputError(f"the bound takes {min(unknown)}, but the variables are {', '.join(variables)}")

    def cost(self, n: int) -> float:
        return 300

    def _absolute_error(self, value: float) -> float:
        """Cancellation leaves a number with few bits. So a tiny one with many bits is trusted."""
        if abs(value) <= 1e-250:
            return ABSOLUTE_ERROR
        return min(ABSOLUTE_ERROR, 4096 / value.as_integer_ratio()[1])


class FunctionQuantity(UsersFunction):
    """A user's own quantity, of either sign."""

    role = "quantity"
    favor = -1

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        if not self.variables:
            raise InputError(f"{self.code} has no parameters without defaults to search over")


class SimulatedQuantity(FunctionQuantity):
    """A user's own simulator: it takes a ``seed`` and returns an Estimate."""

    def __init__(self, function: Callable[..., Any], seed: int) -> None:
        from proofs_check.engine.lab import FALSE_ALARMS, levels  # It imports the simulations, which is slow.

        super().__init__(function)
        self._seeds = np.random.default_rng([seed, 1])
        self._levels = levels(FALSE_ALARMS)
        self._confirmed: dict[tuple[Any, ...], Fraction] = {}

    def cost(self, n: int) -> float:
        return 10_000

    def exact(self, point: Point, budget: Budget) -> Value:
        """The lower confidence limit from fresh draws. All such looks share one rate of false alarms."""
        if (key := tuple(point[x] for x in self.variables)) not in self._confirmed:
            self._confirmed[key] = self._lower_limit(point, next(self._levels))
        return fmpq(*self._confirmed[key].as_integer_ratio())

    def _guide(self, point: Point) -> Fraction:
        """A limit that luck seldom lifts over a true bound."""
        return self._lower_limit(point, Fraction(9999, 10_000))

    def _lower_limit(self, point: Point, level: Fraction) -> Fraction:
        from simulations import Estimate

        estimate = self.function(**self._arguments(point), seed=int(self._seeds.integers(2**32)))
        if not isinstance(estimate, Estimate):
            raise InputError(f"{self.code} takes a seed, so it must return an Estimate")
        return Fraction(max(estimate.interval(level)[0], -1e300))


def _variable(name: str, names: Sequence[str], known: Sequence[str]) -> str:
    """In lower case, unless that would make it one with another of the names, or with a constant."""
    if spelled(name) in known:
        return spelled(name)
    taken = {"e", "pi", *(spelled(other) for other in names if spelled(other) != spelled(name))}
    return spelled(name) if folded(name) in taken else folded(name)


def _annotated_as_fractions(function: Callable[..., Any]) -> set[str]:
    try:
        signature = inspect.signature(function, eval_str=True)
    except NameError:  # An annotation names something that is imported only for type checkers.
        signature = inspect.signature(function)
    return {name for name, parameter in signature.parameters.items() if parameter.annotation is Fraction}


def _int_or_float(value: int | Fraction | Expr) -> int | float:
    if isinstance(value, int):
        return value
    return float(fraction_at(value, {}) if isinstance(value, Expr) else value)


def _read(value: float, is_whole: bool) -> int | Fraction:
    """A float of the search as a number with few enough digits for exact arithmetic."""
    return int(value) if is_whole else Fraction(f"{value:.13g}")

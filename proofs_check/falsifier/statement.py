"""A statement that has been read, ready to be tested."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from proofs_check.falsifier.against.base import BoundedQuantity
from proofs_check.falsifier.laws.base import Law
from proofs_check.falsifier.points import Point
from proofs_check.inequalities.region import Region
from proofs_check.prover.checker import ONE, Expr, Goal, add, variable
from proofs_check.prover.language.floats import estimate
from proofs_check.prover.language.logic import negation


@dataclass(frozen=True)
class Conjecture:
    """The claim is said to hold at every point that meets the conditions."""

    claim: Expr
    """One comparison, with ``<=`` or ``<``. Each P, E or quantity in it is a node "call"."""
    conditions: tuple[Expr, ...]
    """The natural ranges of the variables, and then the user's conditions."""
    variables: tuple[str, ...]
    whole: frozenset[str]
    law: Law | None = None
    against: Any = None
    """What the user gave as the quantity to be bounded, if anything."""
    quantities: Mapping[str, BoundedQuantity] = field(default_factory=dict)
    """What each call other than P and E stands for."""
    code: str = ""
    """The arguments that give this statement to ``compare``, as Python."""
    declared: frozenset[str] = frozenset()
    """The variables whose types the user declared."""

    @property
    def goal(self) -> Goal:
        """As the prover takes it."""
        return Goal(self.conditions, self.claim, self.whole)

    @property
    def names_of_a_point(self) -> list[str]:
        """The entries that an exact point has."""
        derived, shape = (self.law.derived, self.law.shape) if self.law else ((), ())
        return [*(name for name in self.variables if name not in derived), *shape]

    @property
    def runs_users_code(self) -> bool:
        """Whether a side is a user's own function."""
        return any(quantity.is_users for quantity in self.quantities.values())

    def read(self, witness: Point) -> Point:
        """A point as users write it, in the form that the search uses."""
        point = {name: witness[name] for name in self.names_of_a_point}
        return self.law.read(point) if self.law else point

    def shown(self, point: Point) -> Point:
        """A point of the search, as users write it."""
        return self.law.shown(point) if self.law else point

    @cached_property
    def region(self) -> Region:
        """The points that meet the conditions."""
        return Region(Goal(tuple(map(self._spelled_out, self.conditions)), self.claim, self.whole))

    def limits(self, name: str) -> tuple[float, float]:
        """The constants between which a variable lies, as far as single conditions say."""
        for solved, value, _ in self.region.solved:
            if solved == name and not value.variables:
                return (float(estimate(value, {}).value),) * 2
        low, high = self.region.bounds(name)
        if name in self.whole:
            return -_floor(-low), _floor(high)
        return low, high

    @cached_property
    def comparison(self) -> Expr:
        """The claim, with a variable in place of each call."""
        return self._split[0]

    @cached_property
    def calls(self) -> dict[str, Expr]:
        """The call that each of those variables stands for, the innermost first."""
        return self._split[1]

    @cached_property
    def restated(self) -> "Conjecture":
        """P(A) >= 1 - x becomes P(not A) <= x, which keeps its digits when x is tiny."""
        smaller, larger = self.claim.args
        is_plain_chance = larger.op == "call" and larger.name == "P" and larger.args[0].op != "call"
        if not (is_plain_chance and smaller.op == "add" and smaller.args[0] is ONE):
            return self
        failure = larger.with_args(negation(larger.args[0]))
        return replace(self, claim=self.claim.with_args(failure, -add(*smaller.args[1:])))

    @cached_property
    def _split(self) -> tuple[Expr, dict[str, Expr]]:
        names: dict[Expr, str] = {}

        def replaced(expr: Expr) -> Expr:
            expr = expr.with_args(*map(replaced, expr.args))
            if expr.op != "call" or expr.name == "ever":
                return expr
            return variable(names.setdefault(expr, f"call {len(names)}"))

        return replaced(self._spelled_out(self.claim)), {name: call for call, name in names.items()}

    def _spelled_out(self, expr: Expr) -> Expr:
        return expr.at(self.law.definitions) if self.law else expr


def _floor(x: float) -> float:
    return math.floor(x) if math.isfinite(x) else x

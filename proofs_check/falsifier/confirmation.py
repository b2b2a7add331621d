"""Checking a conjecture at one point, in exact or ball arithmetic. Nothing else can refute it."""

import math

from proofs_check.falsifier.points import Point
from proofs_check.falsifier.sides import sides_along
from proofs_check.falsifier.statement import Conjecture
from proofs_check.inequalities.findings import OUT_OF_REACH, Witness, witness_of
from proofs_check.prover.checker import Budget, OutOfTimeError
from proofs_check.prover.language.arithmetic import ImpreciseError, UndefinedError
from proofs_check.prover.language.floats import LogFloat
from proofs_check.prover.language.points import Truth, truth_at
from theory import TooLargeError
from theory.support.formatting import show_exp
from theory.support.precision import working_precision

BITS = 192
"""Of the balls that hold probabilities."""


def truth_of(conjecture: Conjecture, point: Point, budget: Budget) -> Truth:
    """What is certain of the claim at a point. It is UNKNOWN unless the point surely meets the conditions."""
    conjecture = conjecture.restated
    try:
        if not is_inside(conjecture, point, budget):
            return Truth.UNKNOWN
        return truth_at(conjecture.comparison, values_at(conjecture, point, budget), budget)
    except UndefinedError:
        return Truth.UNDEFINED
    except (ArithmeticError, TooLargeError, OutOfTimeError):
        return Truth.UNKNOWN


def is_inside(conjecture: Conjecture, point: Point, budget: Budget) -> bool:
    """Whether the point surely meets the conditions."""
    return conjecture.region.contains(conjecture.law.completed(point) if conjecture.law else point, budget)


def values_at(conjecture: Conjecture, point: Point, budget: Budget) -> Point:
    """The point, with the value of each call. Raises UndefinedError if one has none."""
    law = conjecture.law
    values = law.completed(point) if law else point
    with working_precision(BITS):
        for name, call in conjecture.calls.items():
            if call.name in conjecture.quantities:
                value = conjecture.quantities[call.name].exact(point, budget)
            elif "var" in call.variables and point["n"] == 1:
                raise UndefinedError("the variance of one draw")
            else:
                assert law
                value = law.exact(call, values, budget)
            values = values | {name: value}
    return values


def with_equations(conjecture: Conjecture, point: Point) -> Point:
    """The point with the exact value of each variable that an equation fixes."""
    if not conjecture.region.solved:
        return point
    budget = Budget(math.inf)
    if law := conjecture.law:
        return law.matched(conjecture.region.with_exact_equations(law.completed(point), budget))
    return conjecture.region.with_exact_equations(point, budget)


def described(conjecture: Conjecture, point: Point, budget: Budget) -> Witness:
    """The point as users see it, with both sides there. The side that has the P or the E comes first."""
    if conjecture.restated is not conjecture:  # Both sides may be 1 to many digits.
        witness = described(conjecture.restated, point, budget)
        witness.left = f"1 - {witness.left}"
        witness.right = f"1 - {witness.right}"
        return witness
    witness = Witness(conjecture.shown(point))
    order = 1 if "call" in conjecture.claim.args[0].ops else -1
    try:
        texts = witness_of(values_at(conjecture, point, budget), *conjecture.comparison.args[::order])
        if conjecture.law and texts.left == OUT_OF_REACH:  # A sum over many outcomes may be a wide ball.
            raise ImpreciseError
        witness.left = texts.left
        witness.right = texts.right
    except (OutOfTimeError, ImpreciseError):
        witness.left, witness.right = map(
            _roughly, sides_along(conjecture, witness, "n", [point.get("n", 1)])[::order]
        )
    except (ArithmeticError, TooLargeError):
        witness.left = witness.right = OUT_OF_REACH
    return witness


def _roughly(side: LogFloat) -> str:
    if not side.log[0] < math.inf:
        return OUT_OF_REACH
    minus = "-" if side.sign[0] < 0 else ""
    return f"about {minus}{show_exp(side.log[0], digits=3)}"


def fails_at(conjecture: Conjecture, witness: Point) -> bool:
    """Whether a point as users write it is surely a counterexample."""
    return truth_of(conjecture, conjecture.read(witness), Budget(math.inf)) is Truth.FALSE

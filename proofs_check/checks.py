"""The symbolic and exact checks from which claims are built."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

from sympy import Expr, Symbol, oo

from proofs_check.evidence import Case, Evidence, Outcome, Route, case, heading
from proofs_check.prover import Fact, Lemma, ProofError, Quantity, Statement, Theorem
from proofs_check.prover.evaluation import Point, approximate, sign_at
from proofs_check.prover.signs import OF_GAP
from theory.formatting import show

SHOWN = 8
"""So many cases of a check are kept to be shown."""


def proved(*theorems: Theorem) -> Iterator[Evidence]:
    """Check these proofs, and then every lemma that they trust on its small cases.

    A false lemma breaks a proof. It does not refute the theorem.
    """
    lemmas: dict[Lemma, None] = {}
    for theorem in theorems:
        try:
            lemmas |= dict.fromkeys(theorem.proof.lemmas)
            yield Evidence(Route.SYMBOLIC, Outcome.CONFIRMS, _sentence(theorem.name), theorem=theorem)
        except ProofError as error:
            summary = f"The proof of “{theorem.name}” fails: {error}."
            yield Evidence(Route.SYMBOLIC, Outcome.BROKEN, summary, theorem=theorem)
    yield from (_never_refuting(on_small_cases(lemma)) for lemma in lemmas)


@cache
def on_small_cases(lemma: Lemma) -> Evidence:
    """A lemma, checked exactly."""
    return on_grid(f"The lemma “{lemma.name}”", lemma, **lemma.small_cases)


def on_grid(what: str, fact: Fact, **grid: Iterable[Fraction | int]) -> Evidence:
    """A fact at every combination of these values that lies inside its ranges."""
    statement, axes = fact.statement, {name: list(values) for name, values in grid.items()}
    declared = {span.symbol.name: span.symbol for span in statement.ranges}
    symbols = [declared.get(name) or Symbol(name) for name in axes]
    points = (dict(zip(symbols, values, strict=True)) for values in product(*axes.values()))
    inside = [point for point in points if _is_inside(statement, point)]
    telling = [point for point in inside if not _is_vacuous(statement, point)]
    extent = ", ".join(_extent(heading(name), values) for name, values in axes.items())
    vacuous = f" {len(inside) - len(telling):,} more are vacuous." if telling != inside else ""
    where = f"for {extent}" if axes else "on one small case"
    return exact(f"{what}, {where}", (_at(statement, point) for point in telling), vacuous)


def exact(what: str, cases: Iterable[Case], remark: str = "") -> Evidence:
    """Something that must hold in every one of these exactly computed cases."""
    every = list(cases)
    if witnesses := [one.row() for one in every if not one.holds]:
        summary = f"{what}: false in {len(witnesses):,} of {len(every):,} cases."
        return Evidence(Route.EXACT, Outcome.CONTRADICTS, summary, witnesses[:SHOWN])
    if not every:
        return Evidence(Route.EXACT, Outcome.BROKEN, f"{what}: no case could tell.{remark}")
    count = f": {len(every):,} cases" if len(every) > 1 else ""
    spread = sorted({i * (len(every) - 1) // (SHOWN - 1) for i in range(SHOWN)})
    return Evidence(
        Route.EXACT, Outcome.CONFIRMS, f"{what}{count}.{remark}", [every[i].row() for i in spread]
    )


def computed(what: str, cases: Iterable[Case]) -> Evidence:
    """The same in floating point. It earns no verdict, and a miss breaks the claim without refuting it."""
    return replace(_never_refuting(exact(what, cases)), route=Route.COMPUTED)


def misstatement(text: str, cases: Iterable[Case]) -> Evidence:
    """A wrong form of the claim, with the first of these cases in which it does not hold."""
    for one in cases:
        if not one.holds:
            return Evidence(Route.MISSTATEMENT, Outcome.CONFIRMS, text, [one.row()])
    return Evidence(Route.MISSTATEMENT, Outcome.BROKEN, f"{text} No witness against this was found.")


def rule_holds(where: str, *cases: Case) -> Evidence:
    """Where a rule of thumb is right."""
    outcome = Outcome.CONFIRMS if cases and all(one.holds for one in cases) else Outcome.BROKEN
    return Evidence(Route.RULE_HOLDS, outcome, where, [one.row() for one in cases])


def rule_fails(where: str, one: Case, *, clearly: bool = True) -> Evidence:
    """Where a rule of thumb is wrong.

    A simulated case also fails to hold when it is too rough to tell, so ``clearly`` says whether the
    opposite of the rule was shown.
    """
    outcome = Outcome.CONFIRMS if clearly and not one.holds else Outcome.BROKEN
    return Evidence(Route.RULE_FAILS, outcome, where, [one.row()])


def cited(reference: str) -> Evidence:
    """What no computation can settle, and where it is proved."""
    return Evidence(Route.CITATION, Outcome.CONFIRMS, reference)


def _never_refuting(found: Evidence) -> Evidence:
    return replace(found, outcome=Outcome.BROKEN) if found.outcome is Outcome.CONTRADICTS else found


def _extent(name: str, values: list[Fraction | int]) -> str:
    least, most = min(values), max(values)
    if values == list(range(int(least), int(most) + 1)):
        return f"{name} = {least} to {most}"
    return f"{len(values)} values of {name} up to {show(most)}"


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _at(statement: Statement, point: Point) -> Case:
    if (sign := sign_at(statement.gap, point)) is None:
        raise ArithmeticError(f"intervals cannot decide {statement} at {point}")
    sides = {"left side": approximate(statement.lhs, point), "right side": approximate(statement.rhs, point)}
    return case(sign in OF_GAP[statement.relation], **{str(x): value for x, value in point.items()}, **sides)


def _is_inside(statement: Statement, point: Point) -> bool:
    def leaves(room: Expr, is_open: bool) -> bool:
        """A point that intervals cannot tell from an end is taken to be on it."""
        return room.has(oo) or sign_at(room, point) in ((1,) if is_open else (1, 0, None))

    return all(
        leaves(span.symbol - span.low, span.open_low) and leaves(span.high - span.symbol, span.open_high)
        for span in statement.ranges
    )


def _is_vacuous(statement: Statement, point: Point) -> bool:
    """Is the right side at least the most that the left can be, as with a probability and 1?"""
    if statement.relation != "<=" or not isinstance(statement.lhs, Quantity) or statement.lhs.high == oo:
        return False
    return sign_at(statement.rhs - statement.lhs.high, point) != -1

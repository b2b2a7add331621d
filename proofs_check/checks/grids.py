"""Evidence from the statement of a theorem, a lemma or a definition, at chosen values of its variables."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

from sympy import E, Expr, Pow, Symbol, cos, exp, log, oo, pi, sin

from proofs_check.checks.cases import exact, never_refuting
from proofs_check.engine import trust
from proofs_check.engine.evidence import Case, Evidence, Outcome, Route, case, heading
from proofs_check.prover import Fact, Lemma, Quantity, Range, Statement, Total
from proofs_check.prover.checker import RELATIONS
from proofs_check.prover.routes.small_cases import Point, compared, sign_at
from theory.support.formatting import show


def on_grid(what: str, fact: Fact, **grid: Iterable[Fraction | int]) -> Evidence:
    """Check a theorem or a lemma exactly, at every combination of the given values.

    Combinations outside the statement's ranges are skipped. So are those where a bound on a
    probability is 1 or more, since such a bound cannot fail.

    Parameters
    ----------
    what : str
        What is checked, as the start of a sentence.
    fact : proofs_check.prover.Fact
        The theorem or lemma.
    **grid : iterable of int or Fraction
        The values to try, under the name of each variable.

    Returns
    -------
    Evidence
        As from `exact`.

    See Also
    --------
    exact : Check cases that you compute yourself.

    Examples
    --------
    >>> from proofs_check.checks import on_grid
    >>> from proofs_check.theorems.binomials import choose_none
    >>> on_grid("Choosing nothing", choose_none, n=range(5)).summary
    'Choosing nothing, for N = 0 to 4: 5 cases.'
    """
    statement = fact.statement
    axes = {name: list(values) for name, values in grid.items()}
    inside = _points_in_ranges(statement, axes)
    informative = [point for point in inside if not _is_vacuous(statement, point)]
    extent = ", ".join(_describe_values(heading(name), values) for name, values in axes.items())
    vacuous = f" {len(inside) - len(informative):,} more are vacuous." if informative != inside else ""
    where = f"for {extent}" if axes else "on one small case"
    return exact(f"{what}, {where}", (_decided_case_at(statement, point) for point in informative), vacuous)


def on_small_cases(fact: Fact) -> Evidence:
    """Check a lemma or a definition exactly, at small values of its variables."""
    found = _check_lemma(fact) if isinstance(fact, Lemma) else _check_definition(fact.statement)
    summary = capitalized(trust.named(fact)) + found.summary
    return replace(never_refuting(found), route=Route.TRUSTED, summary=summary, trusted=fact)


@cache
def _check_lemma(lemma: Lemma) -> Evidence:
    if missing := [
        str(span.symbol) for span in lemma.statement.ranges if str(span.symbol) not in lemma.small_cases
    ]:
        return Evidence(Route.EXACT, Outcome.BROKEN, f" needs small cases for {', '.join(missing)}.")
    if name := _uncomputable_quantity(lemma.statement):
        return Evidence(Route.EXACT, Outcome.BROKEN, f" cannot be checked until {name} has an exactly().")
    return on_grid("", lemma, **lemma.small_cases)


@cache
def _check_definition(statement: Statement) -> Evidence:
    """Check a definition at a few values of each variable, if its quantities can be computed."""
    if not trust.quantities(statement):
        summary = " has no Quantity in it, so it defines nothing: make it a Theorem or a Lemma."
        return Evidence(Route.EXACT, Outcome.BROKEN, summary)
    if name := _uncomputable_quantity(statement):
        return Evidence(Route.EXACT, Outcome.INCONCLUSIVE, f" was not checked, as {name} has no exactly().")
    if any(map(_has_irrational_argument, trust.quantities(statement))):
        return Evidence(Route.EXACT, Outcome.INCONCLUSIVE, " was not checked, as exactly() needs fractions.")
    points = _points_in_ranges(
        statement, {str(span.symbol): _small_values(span) for span in statement.ranges}
    )
    if not (decided := [one for point in points if (one := _case_at(statement, point)) is not None]):
        return Evidence(Route.EXACT, Outcome.INCONCLUSIVE, " was not checked, as no small case could tell.")
    return exact(", on a small model", decided)


def _uncomputable_quantity(statement: Statement) -> str | None:
    """The name of a quantity in the statement whose values cannot be computed, if there is one."""
    calls = (call for call in trust.quantities(statement) if not isinstance(call, Total))
    return next((type(call).__name__ for call in calls if call.exactly is Quantity.exactly), None)


def _has_irrational_argument(call: Quantity) -> bool:
    has_root = any(not power.exp.is_Integer for power in call.atoms(Pow))
    return not isinstance(call, Total) and (has_root or call.has(exp, log, sin, cos, E, pi))


def _small_values(span: Range) -> list[Fraction | int]:
    """A few values near a range's end, or near 0 if no end is a rational number."""
    low, high = (Fraction(end) if end.is_Rational else None for end in (span.low, span.high))
    steps: list[Fraction | int] = [0, 1, 2, 3] if span.integer else [Fraction(1, 5), Fraction(1, 2), 3]
    if low is not None:
        width = 1 if high is None or span.integer else high - low
        return [low + step * width for step in steps]
    if high is not None:
        return [high - step for step in steps]
    return [-2, *steps] if span.low == -oo else steps


def _describe_values(name: str, values: list[Fraction | int]) -> str:
    least = min(values)
    most = max(values)
    if values == list(range(int(least), int(most) + 1)):
        return f"{name} = {least} to {most}"
    return f"{len(values)} values of {name} up to {show(most)}"


def capitalized(text: str) -> str:
    """With a capital first letter. Unlike ``str.capitalize``, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def _case_at(statement: Statement, point: Point) -> Case | None:
    """Whether the statement holds at this point, with its two sides. None if intervals cannot tell."""
    sign, lhs, rhs = compared(statement, point)
    if sign is None:
        return None
    values = {str(symbol): value for symbol, value in point.items()}
    return case(sign in RELATIONS[statement.relation], **values, **{"left side": lhs, "right side": rhs})


def _decided_case_at(statement: Statement, point: Point) -> Case:
    if (one := _case_at(statement, point)) is None:
        raise ArithmeticError(f"intervals cannot decide {statement} at {point}")
    return one


def _points_in_ranges(statement: Statement, axes: dict[str, list[Fraction | int]]) -> list[Point]:
    """The combinations of these values that lie inside the statement's ranges."""
    declared = {span.symbol.name: span.symbol for span in statement.ranges}
    symbols = [declared.get(name) or Symbol(name) for name in axes]
    points = (dict(zip(symbols, values, strict=True)) for values in product(*axes.values()))
    return [point for point in points if _is_in_ranges(statement, point)]


def _is_in_ranges(statement: Statement, point: Point) -> bool:
    def within_end(distance: Expr, is_open: bool) -> bool:
        """If interval arithmetic cannot tell the distance from 0, the point counts as on the end."""
        return distance.has(oo) or sign_at(distance, point) in ((1,) if is_open else (1, 0, None))

    return all(
        within_end(span.symbol - span.low, span.open_low)
        and within_end(span.high - span.symbol, span.open_high)
        for span in statement.ranges
    )


def _is_vacuous(statement: Statement, point: Point) -> bool:
    """Is the right side at least the most that the left can be, as with a probability and 1?"""
    if statement.relation != "<=" or not isinstance(statement.lhs, Quantity) or statement.lhs.high == oo:
        return False
    return sign_at(statement.rhs - statement.lhs.high, point) != -1

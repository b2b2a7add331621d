"""Guessing the values of a theorem's parameters. Nothing here is trusted.

There are two guesses at x: the one that makes the theorem's event the claim's, and the one that makes
its bound the claim's, or half of that for each of two tails.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from proofs_check.falsifier.known.reasoning import Instance, TailClaim
from proofs_check.falsifier.known.settings import SAMPLE_KL, expression
from proofs_check.prover.checker import (
    FALSE,
    ZERO,
    Context,
    Expr,
    RejectedError,
    context,
    derivative,
    node,
    sqrt,
    term,
    variable,
)
from proofs_check.prover.language.logic import comparisons
from proofs_check.prover.search.polynomials import replaced

_X = "x'"
"""The theorem's x while it is solved for. No user can type this name."""

_RELATED = {SAMPLE_KL.name: "mean", "least": "mean", "greatest": "mean", "mean": "var", "linf": "l1"}
"""A theorem is tried only if its statistics are those of the claim, or these relatives of them."""


def instances_for(claim: TailClaim) -> Iterator[list[Instance]]:
    """For each theorem in turn, the instances that are worth a try."""
    known = context(claim.goal(FALSE, *claim.setting.ranges_of(claim.setting.ranges)))
    edges = list(_edges_of_event(claim, known))
    statistics = claim.event.variables | {_RELATED.get(name) for name in claim.event.variables}
    for theorem in claim.setting.theorems:
        parameters = expression(theorem.bound).variables | Instance(claim.setting, theorem).event.variables
        if not parameters - {"n", "k", "x", "v", "mu", "sigma"} <= statistics:
            yield []
            continue
        variances = [(("v", value),) for value in _variance_bounds(claim)] if "v" in parameters else [()]
        mirrors = [False, True] if claim.setting.can_mirror else [False]
        found = [
            Instance(claim.setting, theorem, is_mirrored, v) for v, is_mirrored in product(variances, mirrors)
        ]
        if "x" in parameters:
            found = [_at(one, x) for one in found for x in _guesses(one, claim, edges, known)]
        yield list({(one.event, one.bound): one for one in reversed(found)}.values())[::-1]


def one_sided(event: Expr) -> dict[Expr, Expr]:
    """For an event such as r <= abs(x) or r <= x^2: what it says if x >= 0, and what if x < 0."""
    larger = event.args[1]
    if event.op in ("<", "<=") and larger.op == "pow" and larger.args[1] is term(2):
        event = event.with_args(sqrt(event.args[0]), node("abs", larger.args[0]))
    for part in reversed(list(event.parts())):
        if part.op == "abs":
            (x,) = part.args
            return {x >= 0: replaced(event, part, x), x < 0: replaced(event, part, -x)}
    return {}


def _at(instance: Instance, x: Expr) -> Instance:
    return replace(instance, values=(("x", x), *instance.values))


def _guesses(
    instance: Instance, claim: TailClaim, edges: list[dict[str, Expr]], known: Context
) -> list[Expr]:
    found = []
    for comparison, edge in product(comparisons(_at(instance, variable(_X)).event), edges):
        x = _root(comparison.gap.at(edge), _X, known)
        if x is not None and x.variables <= claim.fixed:
            found.append(x)
    if instance.theorem.solved:
        for level in _levels(claim.bound, known):
            with_level = replace(instance, values=(("p", level), *instance.values))
            found.append(with_level.put_in(expression(instance.theorem.solved)))
    return sorted(dict.fromkeys(found), key=lambda x: x.size)


def _levels(bound: Expr, known: Context) -> Iterator[Expr]:
    """The bound and half of it, each as it is or simplified, whichever is shorter."""
    for level in bound, bound / 2:
        with suppress(RejectedError):
            yield min(level, known.simplified(level), key=lambda each: each.size)


def _edges_of_event(claim: TailClaim, known: Context) -> Iterator[dict[str, Expr]]:
    """The values of a statistic at which the event starts to hold."""
    for comparison in comparisons(claim.event):
        readings = [comparison, *one_sided(comparison).values()]
        for reading, name in product(readings, sorted(comparison.variables - claim.fixed)):
            if (root := _root(reading.gap, name, known)) is not None:
                yield {name: root}


def _root(expr: Expr, name: str, known: Context) -> Expr | None:
    """The value of the variable that makes the expression 0, if that is linear in it."""
    with suppress(RejectedError):
        slope = known.simplified(derivative(expr, name))
        if slope is not ZERO and name not in slope.variables:
            return known.simplified(-expr.at({name: 0}) / slope)
    return None


def _variance_bounds(claim: TailClaim) -> list[Expr]:
    """The variance if the claim speaks of it, and else what it is known not to exceed."""
    sigma, variance = expression("sigma"), expression("sigma^2")
    if "sigma" in claim.event.variables | claim.bound.variables:
        return [variance]
    stated = [each.args for each in claim.conditions if each.op in ("<=", "<")]
    return [
        *(limit for side, limit in stated if side is variance),
        *(limit**2 for side, limit in stated if side is sigma),
        *map(expression, ("1/4", "mu", "1 - mu", "mu*(1 - mu)")),
    ]

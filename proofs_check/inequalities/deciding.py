"""Proving or refuting an inequality. The searches for a witness and for a proof take turns."""

from contextlib import suppress
from dataclasses import replace

from proofs_check.inequalities.findings import Finding, Witness, type_hints, undefined_remark, witness_of
from proofs_check.inequalities.region import ExactPoint
from proofs_check.inequalities.witnesses import WitnessSearch
from proofs_check.prover.checker import (
    RELATIONS,
    Budget,
    Checked,
    Expr,
    Goal,
    OutOfTimeError,
    RejectedError,
    check,
)
from proofs_check.prover.exposition import obstacles, text_of
from proofs_check.prover.language import as_text, parse_goal, parse_where
from proofs_check.prover.language.points import Truth, truth_at
from proofs_check.prover.language.printing import exact_text
from proofs_check.prover.language.reading import as_typed
from proofs_check.prover.search import search
from theory import InputError
from theory.support import arguments, progress
from theory.support.numbers import Number

MAX_VARIABLES = 12

FIRST_LOOK = 0.1
"""The search for a witness goes first, for at most so many seconds and this share of the budget."""

TURNS = ((0.15, 0.07), (0.85, 0.97))
"""In each turn, the shares of the time then left for the prover, and next for the search for a witness."""


def prove(inequality: str, where: str | None = None, *, seconds: Number = 10) -> Finding:
    """Prove an inequality wherever ``where`` holds, or find a point at which it is false.

    Parameters
    ----------
    inequality : str
        Comparisons, which ``and`` and ``or`` may join. For a proof, both sides must be defined
        wherever ``where`` holds.
    where : str, optional
        Conditions, and declarations such as ``k integer`` or ``n real``. Without those, n, N and the
        limits of sums are whole numbers, and all other variables are real.
    seconds : number, default 10
        The budget for the whole call, in CPU time.

    Returns
    -------
    Finding
        The verdict, with its proof, its witness, or the subgoal that was left.

    Raises
    ------
    InputError
        If a formula cannot be read, or is too large.

    See Also
    --------
    falsify : Test a bound on a probability or a growth function.

    Examples
    --------
    >>> from proofs_check import prove
    >>> print(prove("exp(x) >= 1 + x", where="x > 0").verdict)
    proved
    >>> prove("2^k >= k^2", where="k integer and k >= 1").witness
    {'k': 3}
    """
    budget = Budget(arguments.seconds(seconds))
    goal = parse_goal(inequality, where)
    text = as_text(inequality, "the inequality")
    if len(goal.variables) > MAX_VARIABLES:
        raise InputError(f"there may be {MAX_VARIABLES} variables, not {len(goal.variables)}")
    witnesses = WitnessSearch(goal, budget)
    point, proof, left = _take_turns(goal, witnesses, budget)
    if point is not None:
        finding = _refuted(goal, point, text, parse_where(where).is_whole)
    elif proof and witnesses.has_met_conditions:  # Anything follows from conditions that hold nowhere.
        finding = Finding(proofs=[proof])
    else:
        finding = _undecided(goal, witnesses, left, bool(proof))
    return replace(finding, goal=as_typed(goal, text), whole=sorted(goal.whole))


def _take_turns(
    goal: Goal, witnesses: WitnessSearch, budget: Budget
) -> tuple[ExactPoint | None, Checked | None, Goal | None]:
    """A witness, a proof, or the subgoal at which the prover stopped."""
    seconds = budget.left
    proof = left = None
    point = witnesses.run(Budget(FIRST_LOOK * min(seconds, 1)), rounds=1)
    for for_proof, for_witness in TURNS:
        if point is None and proof is None and Truth.UNDEFINED not in witnesses.examples:
            progress.report("Searching", min(1 - budget.left / seconds, 0.99))
            with suppress(RejectedError, OutOfTimeError):
                certificate, left = search(goal, budget.share(for_proof))
                proof = check(goal, certificate, budget) if certificate else None
        if point is not None or (proof and witnesses.has_met_conditions):
            break
        point = witnesses.run(budget.share(for_witness), rounds=witnesses.rounds + 1 if proof else None)
    return point, proof, left


def _refuted(goal: Goal, point: ExactPoint, inequality: str, declared: dict[str, bool]) -> Finding:
    types = [f"{name} {'integer' if is_whole else 'real'}" for name, is_whole in declared.items()]
    values = [f"{name} == {exact_text(value)}" for name, value in point.items()]
    where = " and ".join([*types, *values]) or None
    return Finding(
        _described(goal.conclusion, point),
        reproduce=f"import proofs_check; print(proofs_check.prove({inequality!r}, {where!r}))",
        remarks=type_hints(point, declared),
    )


def _described(claim: Expr, point: ExactPoint) -> Witness:
    """With the sides of the first comparison that fails, in the order in which ``claim`` holds them."""
    while claim.op not in RELATIONS:
        *others, last = claim.args
        claim = next((part for part in others if truth_at(part, point) is Truth.FALSE), last)
    return witness_of(point, *claim.args)


def _undecided(goal: Goal, witnesses: WitnessSearch, left: Goal | None, has_proof: bool) -> Finding:
    if not witnesses.has_met_conditions:
        remark = "No point was found that meets the conditions."
        if has_proof:
            remark += " The statement follows from them, but so does anything if they hold nowhere."
        return Finding(remarks=[remark])
    searched = (
        f"No counterexample in {witnesses.float_evaluations:,} evaluations in floats"
        f" and {witnesses.exact_evaluations:,} exact ones, and no proof."
    )
    if witnesses.rounds:
        searched += (
            " They include plain, huge and tiny values, the edges of the conditions, and near equality."
        )
    if Truth.UNDEFINED in witnesses.examples:
        return Finding(searched=searched, remarks=[undefined_remark(witnesses.simplest(Truth.UNDEFINED))])
    return Finding(searched=searched, remarks=text_of(obstacles(goal, left or goal)))

"""Evidence from cases that a claim computes itself."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from proofs_check.engine.evidence import Case, Evidence, Outcome, Route
from theory import InputError
from theory.support.formatting import quote

MAX_CASES_SHOWN = 8
"""The most cases of one check that are kept for display."""


def exact(what: str, cases: Iterable[Case], remark: str = "") -> Evidence:
    """Check that a statement holds in each of some exactly computed cases.

    If all hold, the claim can be ``verified``. One that does not hold refutes it.

    Parameters
    ----------
    what : str
        What is checked and on what range, as the start of a sentence.
    cases : iterable of Case
        The instances, each made by `case`. With none, the claim is undecided.
    remark : str, default ""
        Text to add after the summary, with its leading space.

    Returns
    -------
    Evidence
        With a few evenly spaced cases, or with the first counterexamples.

    Raises
    ------
    InputError
        If an item was not made by `case`.

    See Also
    --------
    proofs_check.checks.computed : The same for floating-point results.

    Examples
    --------
    >>> from proofs_check import case, exact
    >>> exact("Squares lose", (case(n**2 < 2**n, n=n) for n in range(5, 100))).summary
    'Squares lose: 95 cases.'
    >>> exact("Squares lose", (case(n**2 < 2**n, n=n) for n in range(5))).rows
    [{'N': '2'}, {'N': '3'}, {'N': '4'}]
    """
    every = list(_read_cases(cases))
    if witnesses := [one.row() for one in every if not one.holds]:
        summary = f"{what}: false in {len(witnesses):,} of {len(every):,} cases."
        return Evidence(Route.EXACT, Outcome.CONTRADICTS, summary, witnesses[:MAX_CASES_SHOWN])
    if not every:
        return Evidence(Route.EXACT, Outcome.BROKEN, f"{what}: no case could tell.{remark}")
    count = f": {len(every):,} cases" if len(every) > 1 else ""
    evenly_spaced = sorted({i * (len(every) - 1) // (MAX_CASES_SHOWN - 1) for i in range(MAX_CASES_SHOWN)})
    return Evidence(
        Route.EXACT, Outcome.CONFIRMS, f"{what}{count}.{remark}", [every[i].row() for i in evenly_spaced]
    )


def computed(what: str, cases: Iterable[Case]) -> Evidence:
    """Check cases that were computed in floating point.

    Rounding could be to blame either way. So this evidence earns no verdict, and a case that does not
    hold leaves the claim undecided without refuting it.

    Parameters
    ----------
    what : str
        What is checked, as the start of a sentence.
    cases : iterable of Case
        The instances, each made by `case`.

    Returns
    -------
    Evidence
        With a few of the cases.

    See Also
    --------
    exact : The same for exact arithmetic, which does earn a verdict.

    Examples
    --------
    >>> from proofs_check import case
    >>> from proofs_check.checks import computed
    >>> print(computed("A sum", [case(0.1 + 0.2 == 0.3)]).outcome)
    broken
    """
    return replace(never_refuting(exact(what, cases)), route=Route.COMPUTED)


def misstatement(text: str, cases: Iterable[Case]) -> Evidence:
    """Show that a tempting variant of the claim is false, by a counterexample.

    Parameters
    ----------
    text : str
        The false statement.
    cases : iterable of Case
        Instances of the false statement. They are tried until one does not hold.

    Returns
    -------
    Evidence
        With the first counterexample. If there is none, the claim is undecided.

    See Also
    --------
    exact : Check the claim itself.

    Examples
    --------
    >>> from proofs_check import case, misstatement
    >>> misstatement("N^2 < 2^N for every N.", (case(n**2 < 2**n, n=n) for n in range(9))).rows
    [{'N': '2'}]
    """
    for one in _read_cases(cases):
        if not one.holds:
            return Evidence(Route.MISSTATEMENT, Outcome.CONFIRMS, text, [one.row()])
    return Evidence(Route.MISSTATEMENT, Outcome.BROKEN, f"{text} No witness against this was found.")


def rule_holds(where: str, *cases: Case) -> Evidence:
    """Show a situation in which a rule of thumb is right.

    A claim with both this and `rule_fails` gets the verdict ``heuristic``.

    Parameters
    ----------
    where : str
        A sentence that describes the situation.
    *cases : Case
        Instances of the rule. There must be at least one, and all must hold.

    Returns
    -------
    Evidence
        With all the cases.

    See Also
    --------
    rule_fails : The other half of a rule of thumb.

    Examples
    --------
    >>> from proofs_check import case, rule_holds
    >>> print(rule_holds("For large N, squares lose.", case(10**2 < 2**10, n=10)).outcome)
    confirms
    """
    every = list(_read_cases(cases))
    outcome = Outcome.CONFIRMS if every and all(one.holds for one in every) else Outcome.BROKEN
    return Evidence(Route.RULE_HOLDS, outcome, where, [one.row() for one in cases])


def rule_fails(where: str, one: Case, *, clearly: bool = True) -> Evidence:
    """Show a situation in which a rule of thumb is wrong.

    Parameters
    ----------
    where : str
        A sentence that describes the situation.
    one : Case
        An instance of the rule that must not hold.
    clearly : bool, default True
        Whether the opposite of the rule was shown. Pass it for a simulated case, which also fails to
        hold when the simulation is too noisy to tell.

    Returns
    -------
    Evidence
        With the case.

    See Also
    --------
    rule_holds : The other half of a rule of thumb.

    Examples
    --------
    >>> from proofs_check import case, rule_fails
    >>> print(rule_fails("For small N, squares can win.", case(3**2 < 2**3, n=3)).outcome)
    confirms
    """
    [one] = _read_cases([one])
    outcome = Outcome.CONFIRMS if clearly and not one.holds else Outcome.BROKEN
    return Evidence(Route.RULE_FAILS, outcome, where, [one.row()])


def never_refuting(found: Evidence) -> Evidence:
    """The same evidence, but a failure leaves the claim undecided, and does not refute it."""
    return replace(found, outcome=Outcome.BROKEN) if found.outcome is Outcome.CONTRADICTS else found


def _read_cases(cases: Iterable[Case]) -> Iterator[Case]:
    """The cases one by one. Anything that is not a case is refused."""
    if isinstance(cases, Case) or not isinstance(cases, Iterable):
        raise InputError("the cases must come in a list or a generator, as in [case(n < 2**n, n=n)]")
    for one in cases:
        if not isinstance(one, Case):
            raise InputError(f"{quote(one)} is no case: wrap each truth value, as in case(n < 2**n, n=n)")
        yield one

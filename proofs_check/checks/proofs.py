"""Evidence from a proof, which is either checked here or cited."""

from collections.abc import Iterator

from proofs_check.checks.grids import capitalized, on_small_cases
from proofs_check.engine import trust
from proofs_check.engine.evidence import Evidence, Outcome, Route
from proofs_check.engine.restating import restated
from proofs_check.prover import Definition, ProofError, Theorem
from theory import InputError


def proved(*theorems: Theorem) -> Iterator[Evidence]:
    """Check the proofs of theorems, and test everything that those proofs take on trust.

    Each lemma and definition that a proof rests on is checked exactly on small cases. If one is false,
    the proof is broken: the claim is then undecided, not refuted.

    Parameters
    ----------
    *theorems : proofs_check.prover.Theorem
        The theorems that make up the claim.

    Yields
    ------
    Evidence
        One piece for each theorem, and then one for each trusted lemma, definition or limit.
        Write ``yield from proved(...)`` in a claim.

    See Also
    --------
    on_grid : Check a statement at chosen values only.

    Examples
    --------
    >>> from proofs_check.checks import proved
    >>> from proofs_check.theorems.elementary import two_questions
    >>> print(next(proved(two_questions)).outcome)
    confirms
    """
    found = list(map(_check_proof, theorems))
    yield from found
    sound = [item.theorem for item in found if item.theorem and item.outcome is not Outcome.BROKEN]
    yield from map(on_small_cases, trust.trusted(sound))


def cited(reference: str) -> Evidence:
    """Refer to the literature for what no computation can settle.

    The claim's verdict is then ``cited``, unless one of its other checks fails.

    Parameters
    ----------
    reference : str
        Where the statement is proved.

    Returns
    -------
    Evidence
        With the reference as its summary.

    See Also
    --------
    Verdict : What each verdict means.

    Examples
    --------
    >>> from proofs_check import cited
    >>> print(cited("Sauer, On the density of families of sets, 1972.").route)
    citation
    """
    return Evidence(Route.CITATION, Outcome.CONFIRMS, reference)


def _check_proof(theorem: Theorem) -> Evidence:
    """Check one theorem's proof, and that the proof does not merely assume the theorem."""
    if not isinstance(theorem, Theorem):
        raise InputError(
            f"proved() takes each Theorem as an argument of its own, not a {type(theorem).__name__}"
        )
    try:
        facts = theorem.proof.facts
    except ProofError as error:
        summary = f"The proof of “{theorem.name}” fails: {error}."
        return Evidence(Route.SYMBOLIC, Outcome.BROKEN, summary, theorem=theorem)
    if fact := restated(theorem):
        summary = f"“{theorem.name}” only restates {trust.named(fact)}, so it is no proof."
        return Evidence(Route.SYMBOLIC, Outcome.INCONCLUSIVE, summary, theorem=theorem)
    if not trust.quantities(theorem.statement) and any(isinstance(fact, Definition) for fact in facts):
        summary = f"“{theorem.name}” has no Quantity in it, so its proof may not rest on a definition."
        return Evidence(Route.SYMBOLIC, Outcome.BROKEN, summary, theorem=theorem)
    return Evidence(Route.SYMBOLIC, Outcome.CONFIRMS, f"{capitalized(theorem.name)}.", theorem=theorem)

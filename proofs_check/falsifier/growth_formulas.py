"""Testing a claimed growth function of any class against what a search can find."""

from dataclasses import dataclass
from typing import Any

from proofs_check.engine.verdicts import Verdict
from proofs_check.inequalities.findings import OUT_OF_REACH
from proofs_check.prover.language import as_text, parse_expression
from proofs_check.prover.language.arithmetic import UndefinedError
from proofs_check.prover.language.points import fraction_at, sign_at
from simulations.experiments.class_search.search import GrowthFound, Searchable, search_growth
from simulations.runner import read_seed
from theory import InputError
from theory.support import arguments
from theory.support.formatting import show
from theory.support.numbers import Number


@dataclass(frozen=True, repr=False)
class GrowthFinding:
    """A search gives lower bounds. It can show a formula too small, but never right or too large."""

    found: list[GrowthFound]
    """For n = 1, 2, ..., up to the first that refutes the formula."""
    claimed: list[str]
    witness: GrowthFound | None
    """Points with more dichotomies than the formula allows."""

    @property
    def verdict(self) -> Verdict:
        return Verdict.UNDECIDED if self.witness is None else Verdict.REFUTED

    def __repr__(self) -> str:
        pairs = zip(self.found, self.claimed, strict=True)
        lines = [f"  n = {one.n}: claimed {claimed}, found {one.at_least:,}" for one, claimed in pairs]
        if self.witness is None:
            return "\n".join(["undecided: a search gives lower bounds only, and none is too large", *lines])
        return "\n".join([f"refuted, on the points {self.witness.points.tolist()}", *lines])


def falsify_growth(formula: str, hypotheses: Searchable, *, most: Number = 7, **search: Any) -> GrowthFinding:
    """Look for points with more dichotomies than a claimed growth function allows.

    Parameters
    ----------
    formula : str
        The claimed growth function, in ``n``.
    hypotheses : HypothesisSet, estimator or function
        The class, in any form that :func:`simulations.search_growth` takes.
    most : int, default 7
        The largest number of points. Each number from 1 up is searched in turn.
    **search
        The options of :func:`simulations.search_growth`, such as ``seed``.

    Returns
    -------
    GrowthFinding
        Its ``verdict`` is refuted, with the points as its ``witness``, or else undecided. A search
        gives lower bounds only, so it never shows that a formula is right.

    Raises
    ------
    InputError
        If the formula is undefined at one of the sizes.

    See Also
    --------
    falsify : Test a bound on a growth function that is known exactly.

    Examples
    --------
    >>> import theory
    >>> falsify_growth("n + 1", theory.SignedRays(), seed=0).witness.n
    2
    """
    claim = parse_expression(as_text(formula, "formula"), ["n"])
    found = []
    claimed = []
    search["seed"] = read_seed(search.get("seed"))
    for size in range(1, arguments.whole(most, "most") + 1):
        try:
            claimed.append(show(fraction_at(claim, {"n": size})))
        except UndefinedError as error:
            raise InputError(f"the formula is undefined at n = {size}: {error}") from None
        except ArithmeticError:
            claimed.append(OUT_OF_REACH)
        found.append(search_growth(hypotheses, size, **search))
        if sign_at(claim - found[-1].at_least, {"n": size}) == -1:
            return GrowthFinding(found, claimed, witness=found[-1])
    return GrowthFinding(found, claimed, witness=None)

"""From the outcome of a search to the Finding that users get."""

import keyword
import math
from dataclasses import replace
from itertools import groupby
from typing import Any

from proofs_check.falsifier import confirmation
from proofs_check.falsifier.against.functions import UsersFunction
from proofs_check.falsifier.points import Point
from proofs_check.falsifier.search import account
from proofs_check.falsifier.search.following_up import Refutation
from proofs_check.falsifier.search.hunting import Hunt
from proofs_check.falsifier.search.record import SearchRecord
from proofs_check.falsifier.statement import Conjecture
from proofs_check.inequalities.findings import Finding, Witness, type_hints
from proofs_check.prover.checker import Budget
from proofs_check.prover.language.points import Truth
from proofs_check.prover.language.printing import TEXT, exact_text
from theory import InputError

SECONDS_FOR_A_REMARK = 0.5

LONGEST_WRITTEN_OUT = 6
"""In a longer list, equal numbers are written once."""


def refuted(conjecture: Conjecture, refutation: Refutation, record: SearchRecord) -> Finding:
    """With the witness, how to check it, and what it takes on trust."""
    witness = worst = confirmation.described(conjecture, refutation.simplest, Budget(math.inf))
    if refutation.worst != refutation.simplest:
        worst = confirmation.described(conjecture, refutation.worst, Budget(math.inf))
    functions = [each for each in conjecture.quantities.values() if isinstance(each, UsersFunction)]
    trusted = [function.code for function in functions if function.gave_floats]
    spellings = {name: own for function in functions for name, own in function.spellings.items()}
    remarks = [f"This trusts the floats of {name}, with an allowance for rounding." for name in trusted]
    remarks += type_hints(witness, conjecture.declared, spellings)
    finding = Finding(witness, worst, reproduce=_recheck(conjecture, witness), remarks=remarks)
    return _with_account(finding, conjecture, record)


def survived(conjecture: Conjecture, finding: Finding, hunt: Hunt) -> Finding:
    """A proof or an empty finding, with where the claim is tightest and where it says nothing."""

    def briefly() -> Budget:
        return hunt.budget.fresh(SECONDS_FOR_A_REMARK)

    point = account.tightest(hunt.conjecture, hunt.record, briefly())
    tightest = None if point is None else confirmation.described(conjecture, point, briefly())
    remarks = [*finding.remarks, *account.remarks(hunt.conjecture, hunt.record, briefly())]
    return _with_account(replace(finding, tightest=tightest, remarks=remarks), conjecture, hunt.record)


def compared(conjecture: Conjecture, point: Point) -> Finding:
    """What is certain at one point."""
    budget = Budget(math.inf)
    if not confirmation.is_inside(conjecture, point, budget):
        raise InputError(f"the point must have {TEXT.conditions(conjecture.conditions)}")
    truth = confirmation.truth_of(conjecture, point, budget)
    at = confirmation.described(conjecture, point, budget)
    if truth is Truth.FALSE:
        return Finding(witness=at, whole=_whole(conjecture), conjecture=conjecture)
    remarks = {
        Truth.TRUE: f"No violation at {at}: {at.left} against {at.right}.",
        Truth.UNKNOWN: f"No violation can be shown at {at}: {at.left} against {at.right}.",
        Truth.UNDEFINED: f"It is undefined at {at}.",
    }
    return Finding(remarks=[remarks[truth]], whole=_whole(conjecture), conjecture=conjecture)


def _with_account(finding: Finding, conjecture: Conjecture, record: SearchRecord) -> Finding:
    return replace(
        finding,
        searched=account.searched(conjecture, record) if record.sizes else "",
        sizes=sorted(record.sizes) if "n" in conjecture.whole else [],
        whole=_whole(conjecture),
        conjecture=conjecture,
    )


def _whole(conjecture: Conjecture) -> list[str]:
    return [name for name in conjecture.variables if name in conjecture.whole]


def _recheck(conjecture: Conjecture, witness: Witness) -> str:
    """A line of Python that checks the witness with ``compare``."""
    keywords = [
        f"**{{{name!r}: {_code(value)}}}" if keyword.iskeyword(name) else f"{name}={_code(value)}"
        for name, value in witness.items()
    ]
    imports = "proofs_check, theory" if "theory." in conjecture.code else "proofs_check"
    return f"import {imports}; print(proofs_check.compare({conjecture.code}, {', '.join(keywords)}))"


def _code(value: Any) -> str:
    if isinstance(value, int):
        return str(value)
    if not isinstance(value, tuple):
        return repr(exact_text(value))
    if len(value) <= LONGEST_WRITTEN_OUT:
        return f"[{', '.join(map(_code, value))}]"
    return " + ".join(f"[{_code(each)}] * {len(list(run))}" for each, run in groupby(value))

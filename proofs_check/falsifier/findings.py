"""What testing a conjecture found, and how that is said."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from gmpy2 import mpq
from sympy import Expr

from proofs_check.evidence import Verdict
from proofs_check.falsifier.parser import difference
from proofs_check.prover import Lemma, Range, Theorem
from proofs_check.prover.evaluation import Point, log_size
from theory.formatting import show_exp

OUT_OF_REACH = "no value in reach"


class Witness(dict[str, Any]):
    """The variables' exact values. ``left`` and ``right`` show the two sides there."""

    left: str = ""
    right: str = ""

    def __str__(self) -> str:
        return ", ".join(f"{name} = {exact_text(value)}" for name, value in self.items()) or "all values"


def witness_at(point: Point, left: Callable[[], Expr], right: Callable[[], Expr]) -> Witness:
    witness = Witness({str(symbol): value for symbol, value in point.items()})
    witness.left, witness.right = _value_text(left, point), _value_text(right, point)
    if witness.left == witness.right:
        by = _value_text(lambda: difference(left(), right()), point)
        witness.right += f" (a difference of {by})" * (by != "0")
    return witness


def _value_text(side: Callable[[], Expr], point: Point) -> str:
    try:
        sign, log = log_size(side(), point)
    except (ArithmeticError, ValueError):
        return OUT_OF_REACH
    return "-" * (sign < 0) + show_exp(log)


def exact_text(value: Fraction | int) -> str:
    """A decimal if that is exact and short, else a fraction."""
    decimal = f"{float(value):.15g}" if Fraction(1, 10**300) < abs(Fraction(value)) < 10**15 else "0"
    return decimal if Fraction(decimal) == value else str(mpq(value))


@dataclass(frozen=True, repr=False)
class Finding:
    """The verdict on a conjecture, with its evidence."""

    witness: Witness | None = None
    """The simplest counterexample found: the least n first. It has been confirmed."""
    worst: Witness | None = None
    """The largest violation found, confirmed too."""
    reproduce: str | None = None
    """A line of Python that checks the witness."""
    theorems: list[Theorem] = field(default_factory=list)
    """Checked proofs that together cover the conjecture."""
    tightest: Witness | None = None
    """With no counterexample, where the two sides came closest."""
    searched: str = ""
    remarks: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        if self.witness is not None:
            return Verdict.REFUTED
        return Verdict.PROVED if self.theorems else Verdict.UNDECIDED

    @property
    def lemmas(self) -> list[Lemma]:
        """What the proof takes on trust."""
        return list(dict.fromkeys(lemma for theorem in self.theorems for lemma in theorem.proof.lemmas))

    @property
    def steps(self) -> list[str]:
        """The proof, a goal to a line."""
        lines = (line for theorem in self.theorems for line in theorem.proof.lines)
        return [f"{'  ' * depth}{goal}{_for(goal.ranges)}: {method}" for depth, goal, method in lines]

    def as_dict(self) -> dict[str, Any]:
        points = {"witness": self.witness, "worst": self.worst, "tightest": self.tightest}
        sides = {f"{name}_sides": [at.left, at.right] for name, at in points.items() if at is not None}
        return {
            "verdict": self.verdict,
            **points,
            **sides,
            "reproduce": self.reproduce,
            "lemmas": [lemma.name for lemma in self.lemmas],
            "steps": self.steps,
            "searched": self.searched,
            "remarks": self.remarks,
        }

    def __repr__(self) -> str:
        given = f", given {'; '.join(lemma.name for lemma in self.lemmas)}" if self.lemmas else ""
        lines = [f"{self.verdict}{given}", *(f"  {step}" for step in self.steps)]
        worst = None if self.worst == self.witness else self.worst
        for title, at in ("Witness", self.witness), ("Worst found", worst), ("Tightest", self.tightest):
            if at is not None:
                lines.append(f"{title}: at {at}, {at.left} against {at.right}.")
        lines += [f"To check it: {self.reproduce}"] if self.reproduce else []
        return "\n".join([*lines, *filter(None, [self.searched, *self.remarks])])


def _for(ranges: Sequence[Range]) -> str:
    return f" for {', '.join(map(str, ranges))}" if ranges else ""

"""What testing a statement found, and how that is said."""

import html
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, Any

from flint import arb

from proofs_check.engine.verdicts import Verdict
from proofs_check.prover.checker import Checked, Expr, Goal
from proofs_check.prover.exposition import Line, explained, html_of, latex_of, stated, text_of
from proofs_check.prover.language import as_text
from proofs_check.prover.language.points import Point, value_at
from proofs_check.prover.language.printing import exact_text
from theory.support.formatting import log_of, show_exp
from theory.support.precision import working_precision

if TYPE_CHECKING:
    from proofs_check.falsifier.known.theorems import KnownTheorem
    from proofs_check.falsifier.statement import Conjecture

OUT_OF_REACH = "no value in reach"

OFTEN_WHOLE = ("k", "m", "d", "T", "K", "M")


class Witness(dict[str, Any]):
    """The variables' exact values. ``left`` and ``right`` show the two sides there."""

    left: str = ""
    right: str = ""

    def __str__(self) -> str:
        return ", ".join(f"{name} = {_written(value)}" for name, value in self.items()) or "all values"

    def as_dict(self) -> dict[str, Any]:
        """With an irrational value as its formula."""
        return {x: v if isinstance(v, int | Fraction | tuple) else _written(v) for x, v in self.items()}


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        runs = [(_written(each), len(list(run))) for each, run in groupby(value)]
        texts = (
            f"{times:,} times {text}" if times > 4 else ", ".join([text] * times) for text, times in runs
        )
        return f"({', '.join(texts)})"
    return exact_text(value) if isinstance(value, int | Fraction | Expr) else as_text(value, "a value")


def witness_of(point: Point, left: Expr, right: Expr) -> Witness:
    """The point, with the two sides there. A value such as pi/2 becomes a SymPy expression."""
    witness = Witness(point)
    for name, value in point.items():
        if isinstance(value, Expr):
            from proofs_check.prover.language.conversion import to_sympy  # SymPy is slow to import.

            witness[name] = to_sympy(value).doit()
    witness.left = value_text(left, point)
    witness.right = value_text(right, point)
    if witness.left == witness.right and (gap := value_text(left - right, point)) not in ("0", OUT_OF_REACH):
        witness.right += f" (a difference of {gap})"
    return witness


def value_text(expr: Expr, point: Point) -> str:
    """Its value to six digits, however large or small."""
    try:
        value = value_at(expr, point, bits=30)
    except ArithmeticError:
        return OUT_OF_REACH
    if isinstance(value, float):
        return "infinity" if value > 0 else "-infinity"
    with working_precision(64):
        log = float(abs(value).log()) if isinstance(value, arb) else log_of(abs(value))
    return f"-{show_exp(log)}" if value < 0 else show_exp(log)


def type_hints(witness: Point, declared: Container[str], names: Mapping[str, str] | None = None) -> list[str]:
    """How to declare a variable whole, if its name is often a count's and the witness has a fraction.

    ``names`` has the user's own spelling of any variable that was put in lower case.
    """
    suspects = (x for x in witness if (names or {}).get(x, x) in OFTEN_WHOLE and x not in declared)
    fractions = (x for x in suspects if isinstance(witness[x], Expr) or witness[x] % 1)
    return [f'{x} was taken as real. If it is whole, add "{x} integer" to the conditions.' for x in fractions]


def undefined_remark(point: Point) -> str:
    return f"It is undefined at some points, such as {Witness(point)}." if point else "It is undefined."


@dataclass(frozen=True, repr=False)
class Finding:
    """The verdict on a statement, with its evidence. It prints in a terminal, and is typeset in a notebook.

    Parameters
    ----------
    witness : dict or None
        The simplest counterexample found, the least n first. It has been confirmed exactly or in
        ball arithmetic. Its attributes ``left`` and ``right`` show the two sides there.
    worst : dict or None
        The largest violation found, confirmed too.
    reproduce : str or None
        A line of Python that checks the witness.
    proofs : list
        The checker's records of the proofs that together cover the statement.
    argument : list
        The paragraphs of a checked proof from known theorems.
    tightest : dict or None
        With no counterexample, where the two sides came closest.
    searched : str
        An account of the search.
    remarks : list of str
        Such as the subgoal that was left, or a point at which the statement is undefined.
    whole : list of str
        The variables that were taken as whole numbers. All others were taken as real.
    sizes : list of int
        Each n at which a bound was compared with its quantity.
    trusted : list
        The known theorems that the argument takes on trust, each with a ``name``, a ``formula`` and
        a ``source``.
    conjecture : object or None
        What `falsify` tested, from which `figure` draws both sides.
    goal : object or None
        The statement with its conditions, which `latex` and a notebook show.

    See Also
    --------
    prove : Prove or refute an inequality.
    falsify : Test a bound.

    Examples
    --------
    >>> from proofs_check import prove
    >>> found = prove("x^2 >= x", where="x > 0")
    >>> print(found.verdict, found.witness)
    refuted x = 0.5
    """

    witness: Witness | None = None
    worst: Witness | None = None
    reproduce: str | None = None
    proofs: list[Checked] = field(default_factory=list)
    argument: list[Line] = field(default_factory=list)
    tightest: Witness | None = None
    searched: str = ""
    remarks: list[str] = field(default_factory=list)
    whole: list[str] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    trusted: list["KnownTheorem"] = field(default_factory=list)
    conjecture: "Conjecture | None" = field(default=None, compare=False)
    goal: Goal | None = None

    @property
    def verdict(self) -> Verdict:
        """Refuted if there is a witness, proved if there is a proof, and otherwise undecided."""
        if self.witness is not None:
            return Verdict.REFUTED
        return Verdict.PROVED if self.proofs or self.argument else Verdict.UNDECIDED

    @property
    def lemmas(self) -> list["KnownTheorem"]:
        """The trusted theorems, one for each name."""
        return list({theorem.name: theorem for theorem in self.trusted}.values())

    @property
    def steps(self) -> list[str]:
        """The proof as text, a paragraph to a line."""
        return text_of(self._proof())

    def latex(self) -> str:
        r"""Write the statement and its proof, or else the evidence, for the appendix of a paper.

        Returns
        -------
        str
            LaTeX that needs the packages amsmath and amsthm, and an environment ``lemma``.

        Examples
        --------
        >>> from proofs_check import prove
        >>> print(prove("x^2 + 1 >= 2*x").latex())  # doctest: +ELLIPSIS
        \begin{lemma}
        ...
        \end{proof}
        """
        statement = self._statement()
        if self.verdict != Verdict.PROVED:
            verdict = Line(0, (f"The following statement is {self.verdict}.",))
            return latex_of([verdict, *statement, *(Line(0, (note,)) for note in self._evidence())])
        trusted = [Line(0, (note.strip(),)) for note in self._trusted_lines()]
        lemma = f"\\begin{{lemma}}\n{latex_of(statement)}\n\\end{{lemma}}\n\n" if statement else ""
        return f"{lemma}\\begin{{proof}}\n{latex_of([*self._proof(), *trusted])}\n\\end{{proof}}"

    def as_dict(self) -> dict[str, Any]:
        """Give the fields as a dictionary, which is what ``--json`` prints.

        Returns
        -------
        dict
            With the proof as its ``steps``.

        Examples
        --------
        >>> from proofs_check import prove
        >>> prove("n^2 > n").as_dict()["witness"]
        {'n': 0}
        """
        points = {"witness": self.witness, "worst": self.worst, "tightest": self.tightest}
        sides = {f"{name}_sides": [at.left, at.right] for name, at in points.items() if at is not None}
        return {
            "verdict": self.verdict,
            "whole": self.whole,
            **{name: at and at.as_dict() for name, at in points.items()},
            **sides,
            "reproduce": self.reproduce,
            "lemmas": [lemma.name for lemma in self.lemmas],
            "trusted": [theorem.as_dict() for theorem in self.trusted],
            "steps": self.steps,
            "searched": self.searched,
            "sizes": self.sizes,
            "remarks": self.remarks,
        }

    def __repr__(self) -> str:
        proof = (f"  {step}" for step in self.steps)
        return "\n".join([self._headline(), *proof, *self._trusted_lines(), *self._evidence()])

    def _repr_html_(self) -> str:
        statement = self._statement()
        proof = [Line(depth + 1, pieces) for depth, pieces in self._proof()]
        notes = [Line(0, (note,)) for note in (*self._trusted_lines(), *self._evidence())]
        return (
            f"<p><strong>{html.escape(self._headline())}</strong></p>\n{html_of(statement + proof + notes)}"
        )

    def _headline(self) -> str:
        given = f", given {'; '.join(lemma.name for lemma in self.lemmas)}" if self.lemmas else ""
        return f"{self.verdict}{given}"

    def _statement(self) -> list[Line]:
        return [Line(0, stated(self.goal))] if self.goal else []

    def _proof(self) -> list[Line]:
        return [*self.argument, *(line for proof in self.proofs for line in explained(proof))]

    def _trusted_lines(self) -> list[str]:
        lines = [f"  {each.name}: {each.formula} ({each.source})" for each in self.trusted]
        return ["Taken on trust:", *lines] if lines else []

    def _evidence(self) -> list[str]:
        worst = None if self.worst == self.witness else self.worst
        points = {"Witness": self.witness, "Worst found": worst, "Tightest": self.tightest}
        lines = [
            f"{title}: {f'at {at}, ' if at else ''}{at.left} against {at.right}."
            for title, at in points.items()
            if at is not None
        ]
        lines += [f"To check it: {self.reproduce}"] if self.reproduce else []
        types = f"Taken as whole: {', '.join(self.whole) or 'no variable'}."
        return [*lines, *filter(None, [self.searched, types, *self.remarks])]

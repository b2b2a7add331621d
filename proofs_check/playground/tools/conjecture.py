"""Your own statement: typeset while you type, and proved or refuted when you ask."""

import re
from dataclasses import replace

from markupsafe import Markup

from proofs_check.playground.tools.common.code import PROOFS_CHECK
from proofs_check.playground.tools.common.forms import Answer, Field, Form, button
from proofs_check.prover.checker import Goal
from proofs_check.prover.exposition.document import Line, html_of
from proofs_check.prover.exposition.phrases import stated
from proofs_check.prover.language import parse_goal
from proofs_check.prover.language.reading import as_typed
from proofs_check.report.explorables.views import View
from proofs_check.report.mathml import respaced
from theory.support.errors import InputError

SECONDS = 20
"""The time limit of a search: twice the library's, as a browser is slower."""

EXAMPLES = {
    "Hoeffding's lemma": ("", "cosh(x) <= exp(x^2/2)", ""),
    "Pinsker": ("", "kl(p, q) >= 2*(p - q)^2", "0 < p < 1 and 0 < q < 1"),
    "A sum": ("", "sum(1/sqrt(i), i, 1, n) <= 2*sqrt(n) - 1.1", "n >= 1"),
    "Hoeffding, sharpened too far": ("bounded", "P(mean - mu >= eps) <= exp(-2.1*n*eps^2)", ""),
    "Chebyshev": ("bernoulli", "P(abs(mean - mu) >= eps) <= 1/(4*n*eps^2)", ""),
}
"""A law, a statement and its conditions."""

_LAWS = {
    "": "numbers: a plain inequality",
    "bernoulli": "n flips of a coin: mu, sigma; mean, var",
    "bounded": "n draws from [0, 1]: mu, sigma; mean, var, least, greatest",
    "categorical": "n draws of k outcomes: l1, linf, divergence, missing, singletons, distinct",
}

_VERDICTS = {
    "proved": "Proved",
    "refuted": "Refuted: here is a witness",
    "undecided": "Undecided: neither a proof nor a counterexample was found",
}

FORM = Form(
    "Conjectures",
    "Prove it, or find where it fails",
    "Type an inequality, or a statement with P(…) or E(…) about a law. "
    "The variable n is whole, and the others are real unless you say “k integer”.",
    {
        "law": Field("It is about", choices=_LAWS),
        "statement": Field("Statement", "log(1 + x) <= x", "line"),
        "where": Field("Where", "x > -1", "line"),
        "settle": Field(kind="hidden"),
    },
    has_picture=False,
    slow_if="settle",
)


def answer(law: str, statement: str, where: str, settle: str) -> Answer:
    sentence = html_of([Line(0, stated(as_typed(_goal(law, statement, where), statement)))])
    typeset = _block("typeset", sentence)
    buttons = [button("Settle it", "action", settle="yes")]
    for name, example in EXAMPLES.items():
        buttons.append(button(name, "example", **dict(zip(FORM.fields, (*example, ""), strict=True))))
    if not settle:
        return Answer(View([], [], "This is how it is read."), details=typeset, buttons=buttons)

    options = {name: text for name, text in {"law": law, "where": where}.items() if text}
    call = (PROOFS_CHECK.falsify if law else PROOFS_CHECK.prove)(statement, **options, seconds=SECONDS)
    finding = replace(call.result, goal=None)  # The statement is on show already.
    given = f", given {'; '.join(lemma.name for lemma in finding.lemmas)}" if finding.lemmas else ""
    view = View([], [], f"{_VERDICTS[finding.verdict]}{given}.")
    return Answer(view, [call], typeset + _block("finding", finding._repr_html_()), buttons)


def _goal(law: str, statement: str, where: str) -> Goal:
    if not law and re.search(r"\b[PE]\(", statement):
        raise InputError("P(…) and E(…) need a law: choose one under “It is about”")
    if not law:
        return parse_goal(statement, where)
    from proofs_check.falsifier.reading import read_conjecture  # An inequality does without it.

    return read_conjecture(statement, where=where or None, law=law).goal


def _block(style: str, html: str) -> Markup:
    return Markup('<div class="{}">{}</div>').format(style, Markup(respaced(html)))

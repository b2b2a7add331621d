"""A problem's texts and answers in each markup. Whatever is not a formula stays text."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from markupsafe import Markup, escape

from proofs_check.engine.wording import require_intact
from proofs_check.problems.problem import Answer, Problem
from proofs_check.report.mathml import mathml
from proofs_check.report.typesetting import FORMULA
from theory.support.errors import InputError
from theory.support.formatting import quote

MAX_HEADING = 200

REMEMBERED = 2**15
"""So many texts are converted only once, though they stand on a sheet, in the key and on other sheets."""

_LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def one_line(text: str) -> str:
    return " ".join(text.split())


def read_heading(text: str, what: str) -> str:
    """A title or a student's name, as one line that every format can hold."""
    require_intact(text, what)
    if not 0 < len(line := one_line(text)) <= MAX_HEADING:
        raise InputError(f"{what} must have 1 to {MAX_HEADING} characters, and {quote(line)} does not")
    return line


def asked(problem: Problem, has_options: bool) -> str:
    """The question, with the accuracy that is wanted."""
    is_plain = has_options or isinstance(problem.answer, int)
    return one_line(problem.question) + ("" if is_plain else " Give at least three significant digits.")


def decimal(value: Answer) -> str:
    """All options of a problem look alike in this form, so that it gives none away."""
    return str(value) if isinstance(value, int) else format(Decimal(f"{float(value):z.4g}"), "f")


def in_full(value: Answer) -> str:
    """An answer for the key: a short fraction with its decimal."""
    if isinstance(value, Fraction) and value.denominator < 10**4 and Fraction(decimal(value)) != value:
        return rf"{value} \approx {decimal(value)}"
    return decimal(value)


def latex_text(text: str) -> str:
    return text.translate(str.maketrans(_LATEX_SIGNS))


@lru_cache(REMEMBERED)
def as_html(text: str) -> Markup:
    return Markup(
        _converted(text, lambda words: str(escape(words)), lambda formula: str(mathml(formula, False)))
    )


def grid_edges(points: Sequence[tuple[int, int]]) -> tuple[int, int, int, int]:
    """The left, bottom, right and top of a grid around the points."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


@lru_cache(REMEMBERED)
def as_latex(text: str) -> str:
    return _converted(text, latex_text, lambda formula: f"${formula}$")


def as_moodle(text: str) -> str:
    """HTML, with formulas between the brackets that Moodle's MathJax filter looks for."""
    return _converted(text, lambda words: str(escape(words)), lambda formula: rf"\({escape(formula)}\)")


def as_markdown(text: str) -> str:
    """For text2qti. Each sign that Markdown might read becomes a character reference."""

    def plain(words: str) -> str:
        return re.sub(r"[^\w ,.?:;']|_", lambda sign: f"&#{ord(sign[0])};", words)

    return _converted(text, plain, lambda formula: f"${formula.strip()}$")


def _converted(text: str, words: Callable[[str], str], formula: Callable[[str], str]) -> str:
    text = one_line(text)
    pieces = []
    end = 0
    for found in FORMULA.finditer(text):
        pieces += [words(text[end : found.start()].replace(r"\$", "$")), formula(found["latex"])]
        end = found.start("punctuation")
    return "".join(pieces) + words(text[end:].replace(r"\$", "$"))

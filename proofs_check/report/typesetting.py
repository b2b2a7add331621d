"""Typesetting: text with formulas in it, as HTML."""

import re
from collections.abc import Callable
from functools import cache

from markupsafe import Markup, escape

from proofs_check.report.line_breaking import breakable
from proofs_check.report.mathml import mathml
from theory import InputError

_GREEK = dict(zip(["eps", "mu", "nu", "eta", "lambda", "delta", "gamma"], "εμνηλδγ", strict=True))

FORMULA = re.compile(
    r"""
    (?<![\\\d]) (?P<dollars>\$\$?)      # An escaped dollar opens nothing, and nor does that of 5$.
    (?P<latex>(?:\\.|[^\\$])+)
    (?!(?<=[\s(])(?P=dollars)[\w\\$(|]) # A dollar that looks like an opening one closes nothing,
    (?P=dollars) (?!\d)                 # and nor does that of $10.
    (?P<punctuation>[.,;:?)]*)
    """,
    re.VERBOSE,
)


@cache
def formula(latex: str, display: bool = False, punctuation: str = "") -> Markup:
    """A formula that can break across lines. The punctuation after it stays with its end."""
    typeset = breakable(mathml(latex, display), escape(punctuation))
    return Markup('<span class="display">{}</span>').format(typeset) if display else typeset


def paragraphs(text: str) -> list[Markup]:
    """The lesson's prose, parted at blank lines. A term between asterisks is being defined."""
    return [_typeset(paragraph, _with_definitions) for paragraph in re.split(r"\n\s*\n", text)]


def prose(text: str) -> Markup:
    r"""Text with $inline$ and $$displayed$$ formulas. All else is escaped, and a price keeps its dollar.

    >>> print(prose(r"It costs $5 & then $10, or \$n."))
    It costs $5 &amp; then $10, or $n.
    """
    return _typeset(text, _escaped)


def heading(text: str) -> Markup:
    """A title, with its formulas."""
    return _typeset(text, escape)


def plain(text: str) -> Markup:
    """Text in which E_in, d_VC and 2^N get their subscripts and powers with no need of dollars.

    It may quote an error, so a formula that cannot be typeset stays as it was typed.
    """
    try:
        return _typeset(text, _with_scripts)
    except InputError:
        return escape(text)


def bare(text: str) -> str:
    """The text without the dollars round its formulas, for places such as the page's title."""
    return FORMULA.sub(r"\g<latex>\g<punctuation>", text).replace(r"\$", "$")


def _typeset(text: str, words: Callable[[str], Markup]) -> Markup:
    """Typeset the formulas between dollar signs, and pass the text between them through ``words``."""
    # Splitting gives text, then the three groups of a formula, then text again, and so on.
    parts = FORMULA.split(" ".join(text.split()))
    between = [words(part.replace(r"\$", "$")) for part in parts[::4]]
    pieces = between[:1]
    for dollars, latex, punctuation, after in zip(
        parts[1::4], parts[2::4], parts[3::4], between[1:], strict=True
    ):
        pieces += [formula(latex, dollars == "$$", punctuation), after]
    return Markup().join(pieces)


def _with_definitions(text: str) -> Markup:
    return Markup(re.sub(r"\*(.+?)\*", r"<dfn>\1</dfn>", str(_escaped(text))))


def _with_scripts(text: str) -> Markup:
    """Escaped text with subscripts, superscripts and Greek letters."""
    marked = re.sub(r"\b([A-Za-z])_(in|out|VC|vc|\w)\b", r"\1<sub>\2</sub>", str(_escaped(text)))
    marked = re.sub(rf"\b({'|'.join(_GREEK)})\b", lambda word: _GREEK[word[0]], marked)
    return Markup(re.sub(r"\^(?:\(([^()]*)\)|(\w+))", r"<sup>\1\2</sup>", marked))


def _escaped(text: str) -> Markup:
    """HTML-escaped text, with typographic apostrophes."""
    return escape(
        re.sub(r"(?<=[A-Za-z])'(?=[a-z])|(?<=[a-z]s)'(?= )", "\N{RIGHT SINGLE QUOTATION MARK}", text)
    )

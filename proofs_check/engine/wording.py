"""Reading a claim's source for its statement, and for two common mistakes: mangled LaTeX, a missing yield."""

import ast
import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from theory import InputError
from theory.support.formatting import quote

NOT_COVERED = "Not covered:"
"""In a claim's docstring, this opens what its verdict says nothing about."""

RAW_STRINGS = 'write a string that holds LaTeX as a raw string, with an r before its quotes: r"..."'

_MANGLED = re.compile(
    r"[\a\b\f\v\r][A-Za-z]|\S *\t[a-z]|\$[^$\n]*\n(?:u|e|eq|abla|ot|otin)(?![a-z])[^$\n]*\$"
)
r"""What is left of \alpha, \beta, \frac, \vec, \rho, \theta or \nu in a string that is not raw."""

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")

_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*(\\[abfnrtv][A-Za-z]+)")

_EVIDENCE_FUNCTIONS = {
    "exact",
    "computed",
    "misstatement",
    "rule_holds",
    "rule_fails",
    "cited",
    "proved",
    "on_grid",
}
_EVIDENCE_FUNCTIONS |= {"lab.matches", "lab.respects", "lab.tolerates"}


def statement_of(function: Callable[..., Any], id: str) -> tuple[str, str]:
    """A claim's statement, and what its docstring sets apart as not covered."""
    text = function.__doc__ or ""
    literal = _docstring_literal(function) if "$" in text else None
    if literal is None:
        require_intact(text, f"the docstring of the claim {id}")
    elif literal[0] not in "rR" and (escape := _ESCAPE.search(literal)):
        raise InputError(f"Python mangles {escape[1]} in the docstring of the claim {id}: {RAW_STRINGS}")
    statement, _, rest = " ".join(text.split()).partition(NOT_COVERED)
    if not statement:
        raise InputError(f"the claim {id} needs a docstring, which is its statement")
    return statement.strip(), rest.strip()


def require_intact(text: str, what: str) -> None:
    """Refuse text that no page can hold, or in which Python read a LaTeX command as a control character."""
    if not isinstance(text, str):
        raise InputError(f"{what} must be text, not {quote(text)}")
    if "$" in text and _MANGLED.search(text):
        raise InputError(f"Python has mangled a backslash in {what}: {RAW_STRINGS}")
    if found := _UNPRINTABLE.search(text):
        raise InputError(f"{what} holds {found[0]!r}, which is a control character or is not UTF-8")


def require_yields(function: Callable[..., Any]) -> None:
    """Refuse a claim that makes evidence and drops it, since a check that fails would go unseen."""
    if (found := _source_of(function)) is None:
        return
    for node in ast.walk(found.definition):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            name = ast.unparse(node.value.func)
            if name.removeprefix("proofs_check.").removeprefix("checks.") in _EVIDENCE_FUNCTIONS:
                keyword = "yield from" if name.endswith("proved") else "yield"
                raise InputError(
                    f"{name}(...) in line {found.offset + node.lineno} is lost: write “{keyword}” before it"
                )


def _docstring_literal(function: Callable[..., Any]) -> str | None:
    r"""The docstring as in the source, with its quotes. Only there does \nu differ from a newline."""
    found = _source_of(function)
    if found is None or ast.get_docstring(found.definition) is None:
        return None
    return ast.get_source_segment(found.source, found.definition.body[0])


class _Source(NamedTuple):
    source: str
    definition: ast.FunctionDef
    offset: int
    """Add this to a line number in ``source`` to get the line number in the file."""


def _source_of(function: Callable[..., Any]) -> _Source | None:
    """The function's source, or None if it has none, as may happen at an interactive prompt."""
    try:
        lines, first = inspect.getsourcelines(function)
    except OSError:
        return None
    # An indented definition parses only inside a block.
    opening = ["if True:\n"] if lines[0][0].isspace() else []
    source = "".join([*opening, *lines])
    definitions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return next((_Source(source, node, first - 1 - len(opening)) for node in definitions), None)

"""A tool's form, and its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import quote

from markupsafe import Markup

from proofs_check.playground.tools.common.code import Code, program
from proofs_check.report.explorables.views import View
from proofs_check.report.typesetting import plain
from theory.support import arguments
from theory.support.errors import TooLargeError


@dataclass(frozen=True)
class Field:
    """An input. Its name and its text stand in the page's address, so neither may change meaning."""

    label: str = ""
    start: str = ""
    kind: Literal["number", "line", "lines", "hidden"] = "number"
    """Only the answer's buttons set a hidden field, and typing in any other puts it back to its start."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """If there are any, it is a menu: a label for each value."""
    only_for: Sequence[str] = ()
    """If there are any, it shows only while the form's menu has one of these values."""


@dataclass(frozen=True)
class Form:
    name: str
    title: str
    invitation: str
    fields: dict[str, Field]
    has_picture: bool = True
    slow_if: str = ""
    """While this field is set, the answer may take long, and comes from a worker of its own."""

    def read(self, given: Mapping[str, str]) -> dict[str, str]:
        """The text of every field. That of a menu must be one of its values."""
        texts = {name: given.get(name, one.start).strip() for name, one in self.fields.items()}
        for name, one in self.fields.items():
            if one.choices:
                arguments.one_of(texts[name], name, list(one.choices))
        return texts


@dataclass(frozen=True)
class Answer:
    """A view as the report has them, with more to go under it. Users' text may stand only in ``details``."""

    view: View
    code: Sequence[Code] = ()
    """The calls of the library that gave its numbers."""
    details: Markup = field(default_factory=Markup)
    buttons: Sequence[Markup] = ()
    has_more: bool = False
    """Whether asking again would add to it."""
    board: Mapping[str, Any] | None = None
    """What the page needs to know to add and move points."""

    def for_the_page(self) -> dict[str, Any]:
        html = {
            "says": plain(self.view.sentence),
            "picture": "".join(self.view.picture),
            "readings": "".join(readout.html() for readout in self.view.readouts),
            "buttons": "".join(self.buttons),
            "details": self.details,
        }
        return {"html": html, "python": program(self.code), "has_more": self.has_more, "board": self.board}


def setting(**fields: object) -> str:
    """The value of a ``data-set`` attribute. A click on its element gives these fields these texts.

    >>> setting(n=5, points="1 2 +")
    'n=5 points=1%202%20%2B'
    """
    return " ".join(f"{name}={quote(str(value), safe='')}" for name, value in fields.items())


def button(words: str, style: str = "", **fields: object) -> Markup:
    html = Markup('<button type="button" class="{}" data-set="{}">{}</button>')
    return html.format(style, setting(**fields), words)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Markup:
    head = Markup().join(Markup("<th>{}</th>").format(plain(heading)) for heading in headings)
    cells = (Markup().join(Markup("<td>{}</td>").format(cell) for cell in row) for row in rows)
    body = Markup().join(Markup("<tr>{}</tr>").format(row) for row in cells)
    return Markup('<div class="scroll" tabindex="0"><table><tr>{}</tr>{}</table></div>').format(head, body)


def too_large(what: str, command: str) -> TooLargeError:
    """The refusal of a job that the installed library can do."""
    return TooLargeError(f"{what} too large a job for a browser. With Shatterlab installed, run:\n{command}")

"""Reading the numbers that are typed or pasted into a field."""

import re
from contextlib import suppress
from typing import TypeAlias

from theory.support.errors import InputError
from theory.support.numbers import exact

Typed: TypeAlias = int | float | str

_VALUES_IN_WORDS = ("nan", "inf", "na", "n/a", "none", "null", "true", "false")
"""These are no headings. To skip one would silently drop an example."""


def number(text: str, name: str) -> Typed:
    """The number as one would write it in Python. It stays text where a float would change it.

    >>> number("100", "n"), number("0.05", "eps"), number("1e-800", "delta"), number("1/3", "mu")
    (100, 0.05, '1e-800', '1/3')
    """
    if not text:
        raise InputError(f"{name} is missing")
    meant = exact(text, name)
    if meant.denominator == 1 and abs(meant) < 10**16:
        return int(meant)
    with suppress(ValueError):
        if exact(nearest := float(text)) == meant:
            return nearest
    return text


def numbers(**texts: str) -> dict[str, Typed]:
    """The number in each field that is not empty."""
    return {name: number(text, name) for name, text in texts.items() if text}


def rows(text: str) -> list[list[str]]:
    """The cells of each line, without empty lines or a line of headings.

    Beside a semicolon or a tab, a comma may be a decimal point, so it is left for :func:`number` to refuse.

    >>> rows("x, y\\n(1, 2)\\n\\n3 4\\n1,5; 2")
    [['1', '2'], ['3', '4'], ['1,5', '2']]
    """
    lines = [re.sub(r"[][()]", " ", line) for line in text.splitlines()]
    cells = [re.findall(r"[^\s;]+" if re.search("[;\t]", line) else r"[^\s,]+", line) for line in lines]
    table = [row for row in cells if row]
    return table[1:] if len(table) > 1 and all(map(_is_heading, table[0])) else table


def _is_heading(cell: str) -> bool:
    return cell[0].isalpha() and cell.lower() not in _VALUES_IN_WORDS

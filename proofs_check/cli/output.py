"""Printing results, as tables or as JSON."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import click

from proofs_check.cli.running import clear_progress

_COLORS = {
    "proved": "green",
    "verified": "blue",
    "supported": "magenta",
    "heuristic": "yellow",
    "cited": "cyan",
    "refuted": "bold red",
    "undecided": "bold red",
}


def print_json(data: Any) -> None:
    """Strict JSON: fractions and overlong integers are text, and infinity is null."""
    say(json.dumps(_plain(data), indent=2, allow_nan=False))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Fraction) or (isinstance(value, int) and value.bit_length() > 10_000):
        from gmpy2 import mpq

        return str(mpq(value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def exp_or_none(log: float) -> float | None:
    """The number with this logarithm, if a float can hold it."""
    return math.exp(log) if abs(log) < 700 or log == -math.inf else None


def say(text: str) -> None:
    clear_progress()
    click.echo(text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Cells are plain text, never markup. A verdict gets its colour."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(heading), overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(cell, _COLORS.get(cell, "")) for cell in row))
    clear_progress()
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(table)

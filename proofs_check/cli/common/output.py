"""Printing results, as tables or as JSON."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import click

from proofs_check.cli.common.progress_bar import clear_progress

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
    """Strict JSON: fractions, overlong integers and a user's own objects are text, and infinity is null."""
    say(json.dumps(_json_ready(data), indent=2, allow_nan=False, default=str))


def _json_ready(value: Any) -> Any:
    if hasattr(value, "tolist"):  # An array or a number of NumPy's.
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_json_ready, value))
    if isinstance(value, Fraction) or (isinstance(value, int) and value.bit_length() > 10_000):
        from flint import fmpq  # Python refuses to print very long integers.

        return str(fmpq(value.numerator, value.denominator))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def exp_or_none(log: float) -> float | None:
    """exp(log), or None if that is too large or too small for a float."""
    return math.exp(log) if abs(log) < 700 or log == -math.inf else None


def say(text: str) -> None:
    """Print a part of the result, on stdout."""
    clear_progress()
    click.echo(text)


def note(text: str) -> None:
    """Print a remark that is no part of the result, on stderr."""
    clear_progress()
    click.echo(text, err=True)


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

"""The one reader of tables: blank-separated course files, and CSV as spreadsheets save it.

Libraries decode, split and convert the text. What is left is to find the header and the numbers. No
row of data is ever dropped, and whatever else is skipped is logged as a warning.
"""

import csv
import io
import os
from collections.abc import Mapping
from functools import partial
from itertools import islice

import chardet

from simulations.tables.examples import Dataset, Table
from simulations.tables.layout import find_data
from simulations.tables.splitting import find_separator, split
from theory import arguments
from theory.errors import InputError, TooLargeError

__all__ = ["SIGN_WORDS", "Dataset", "Table", "read_table"]

MAX_BYTES = 2**28
_PIECE = 2**20

SIGN_WORDS = {"+": "1", "-": "-1", "true": "1", "false": "0", "yes": "1", "no": "0"}
"""What a table of signs may hold in place of numbers."""


def read_table(path: str | os.PathLike[str], words: Mapping[str, str] | None = None) -> Table:
    """Read a table, with or without a header and a title. ``words`` stand for numbers, in any case.

    >>> read_table("examples/points.csv")
    examples/points.csv: 5 rows of x, y
    """
    if words is not None and not (
        isinstance(words, Mapping) and all(isinstance(w, str) for w in words.values())
    ):
        raise InputError("words must map text to text")
    if has_quotes := '"' in (text := _text(path)):
        text += "\n"  # Only a quote that is left open takes in this last line.
    try:
        separator = find_separator(text, words)
        rows = split(text, separator, words)
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}; is a quote left open?") from None
    if has_quotes and len(rows) and rows.lines[-1] > text.count("\n"):
        raise InputError(f"{path}: a quote after line {rows.lines[:-1].max(initial=0)} is never closed")
    return Table(str(path), separator, *find_data(str(path), rows, separator))


def _text(path: str | os.PathLike[str]) -> str:
    try:
        with arguments.path(path).expanduser().open("rb") as stream:
            data = b"".join(islice(iter(partial(stream.read, _PIECE), b""), MAX_BYTES // _PIECE + 1))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"{path} is larger than {MAX_BYTES >> 20} MiB")
    if (encoding := chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]) is None:
        raise InputError(f"{path} is not a text file; save it as CSV")
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read()

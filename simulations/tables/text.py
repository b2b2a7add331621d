"""A table from text: CSV as spreadsheets save it, or blank-separated course files."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd

from simulations.tables.cells import DATE, NUMBER, Row, is_word, log
from simulations.tables.dialect import find_decimal, find_separator, split
from simulations.tables.header import Head, width
from simulations.tables.table import Table
from theory.support.errors import InputError

MAX_NOTES = 10
"""So many skipped lines are shown."""

ROWS_PER_CHUNK = 2**16

_FIRST_LINES = re.compile(rb"\s*(?:[^\r\n]*(?:\r\n?|\n)){0,10}(?s:.{0,10000})[^\r\n]*")
_LINE_BREAK = re.compile(rb"\r\n?|\n")
_PADDED_NUMBER = re.compile(r'(?:[\d.,]{10}|\d[eE][-+]?\d+)"?[ \t]+"?$')
_COMMENT = re.compile(r"^ *#(?:[ #](?![^\W\d]\w*[,;\t]-?\d).*|[^\d\n/!?,;\t|]*)$", re.MULTILINE)
"""Not an id such as #A12, nor a spreadsheet's #N/A."""


def parse(
    utf8: bytes, source: str, words: Mapping[str, str], header: bool | None, decimal: str | None
) -> Table:
    """Find the layout in the first lines, and have pandas read the data."""
    utf8, comments = _without_comments(utf8)
    lines = _lines(next(_FIRST_LINES.finditer(utf8))[0])
    if not re.search(r'[^\s,;|"]', "".join(lines)):
        raise InputError(f"{source} holds no rows of numbers")
    separator = find_separator(lines, decimal)
    rows = split(lines, separator)
    rows = _commented_header(comments, rows, separator) | rows
    head = Head({line: [words.get(x.lower(), x) for x in row] for line, row in rows.items()}, source)
    header_line, top = head.find_header(header)
    if not (data := [row for line, row in rows.items() if line > top]):
        raise InputError(f"{source} holds no rows of numbers")

    if header_line is None and top and header is None and decimal is None:
        if len(rows[top]) == head.length - 1 and lines[top - 1][:1] == lines[top][:1] == '"':
            header_line = top  # R quotes its row names, and writes no name above them.
        elif separator == "," and len(rows[top]) == 1 and all(map(_is_split_number, data)):
            raise InputError(f"{source} may be two columns, or one with decimal commas; give --decimal")
    names = [] if header_line is None else _names(rows[header_line], head, separator)
    skipped = comments | {line: " ".join(row) for line, row in rows.items() if line <= top}
    for line in sorted(skipped.keys() - {header_line if names else None})[:MAX_NOTES]:
        log.warning("Skipped line %d of %s: %.60s", line, source, skipped[line].strip())

    mark = decimal or find_decimal(data, separator, source)
    body = _Body(source, utf8, top, separator, mark, max(map(len, [*data, names])))
    dated = {place for place, cells in enumerate(head.columns) if any(map(DATE.fullmatch, cells[-10:]))}
    parsed = set() if _pads_long_numbers(lines, separator) else head.numeric
    frame = body.read(dict.fromkeys(set(range(head.width)) - parsed | dated, str))
    if mixed := list(frame.columns[frame.dtypes == "object"]):  # Numbers in one chunk, and text in another.
        frame[mixed] = body.read(dict.fromkeys(mixed, str))[mixed]
    filled = max(len(names), width(frame.notna().any().tolist()))
    if frame[filled - 1].hasnans:  # pandas pads a short row, though any of its cells may be the lost one.
        body.check_lengths(max(head.width, len(names)), head.length)
    names += [""] * (filled - len(names)) if names else []
    as_written = partial(body.read, str)
    return Table(source, names or None, frame.iloc[:, :filled], as_written, words, mark, bool(decimal))


def _pads_long_numbers(lines: list[str], separator: str) -> bool:
    """Whether a blank follows a long number or an exponent. pandas may then get its last bit wrong."""
    cells = (cell for line in lines for cell in line.rstrip("\r\n").split(separator))
    return separator != " " and any(map(_PADDED_NUMBER.search, cells))


@dataclass(frozen=True)
class _Body:
    """The part of a text below line ``top``, whose rows have at most ``length`` cells."""

    source: str
    utf8: bytes
    top: int
    separator: str
    decimal: str
    length: int

    @property
    def start(self) -> int:
        """The number of bytes above the data."""
        line_breaks = _LINE_BREAK.finditer(self.utf8)
        return max((found.end() for found in islice(line_breaks, self.top)), default=0)

    def read(self, dtype: Any) -> pd.DataFrame:
        """The rows that are not empty, indexed by line. Only an empty cell is NaN."""
        stream = io.BytesIO(self.utf8)
        stream.seek(self.start)
        try:
            chunks = pd.read_csv(
                stream,
                sep=r"\s+" if self.separator == " " else self.separator,
                decimal=self.decimal,
                names=range(self.length),
                index_col=False,
                dtype=dtype,
                skipinitialspace=self.utf8.find(b" ", self.start) >= 0,  # It slows pandas by a fifth.
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=[""],
                low_memory=False,
                chunksize=ROWS_PER_CHUNK,
            )
            with chunks:
                frame: pd.DataFrame = pd.concat(chunks)
        except pd.errors.ParserError:
            frame = pd.DataFrame({0: []})
        if frame[0].hasnans or frame[0].dtype.kind == "O":
            frame = frame.replace("", None).dropna(how="all")  # Beside huge integers, pandas keeps "".
        if frame.empty:  # A row is too long, or else the last one never ends.
            *closed, _ = self.check_lengths(0, self.length)
            raise InputError(f"{self.source}: a quote after line {max([self.top, *closed])} is never closed")
        frame.index += self.top + 1
        return frame

    def check_lengths(self, least: int, most: int) -> list[int]:
        """Refuse the first row that has too few cells or too many. Gives the lines of the rows."""
        rows = split(_lines(self.utf8), self.separator)
        for line, row in rows.items():
            if line > self.top and (len(row) < least or width(row) > most or len(row) > self.length):
                usual = least or most
                raise InputError(f"{self.source}, line {line}: {len(row)} cells, where the table has {usual}")
        return list(rows)


def _lines(utf8: bytes) -> list[str]:
    return [line.decode() for line in _LINE_BREAK.split(utf8)]


def _without_comments(utf8: bytes) -> tuple[bytes, dict[int, str]]:
    """The text with its comment lines left empty, and those comments by line number."""
    if b"#" not in utf8:
        return utf8, {}
    lines = _lines(utf8)
    comments = {number: line for number, line in enumerate(lines, 1) if _COMMENT.match(line)}
    return _COMMENT.sub("", "\n".join(lines)).encode(), comments


def _commented_header(comments: dict[int, str], rows: dict[int, Row], separator: str) -> dict[int, Row]:
    """The header that ``numpy.savetxt`` writes: a comment just above the table, with a word a column."""
    line = min(rows) - 1
    names = split([comments.get(line, "").lstrip("# ")], separator).get(1, [])
    fits = len(names) == len(rows[line + 1]) and all(is_word(x) and not x.endswith(":") for x in names)
    return {line: names} if fits else {}


def _names(row: Row, head: Head, separator: str) -> Row:
    if len(row) == head.length - 1 and width(row) < head.width:
        return ["", *row]
    if separator == " " and len(row) > head.length:
        return []  # A title, or names that have blanks in them.
    return [row[0].lstrip("#") or row[0], *row[1 : width(row)]]


def _is_split_number(row: Row) -> bool:
    return len(row) == 2 and bool(NUMBER.fullmatch(",".join(row)))

"""Reading the students' names from a class list."""

import csv
import os
import re
from collections import Counter

from simulations.tables.cells import Row, log
from simulations.tables.dialect import split
from simulations.tables.formats import read_text
from theory.support.errors import InputError

_PART_OF_NAME = re.compile(r"(?i)(first|last|given|family)[ _]?names?|surname")
_WHOLE_NAME = re.compile(r"(?i)(student|full)?[ _]?names?|students?|姓名")

_MAX_TITLE_ROWS = 10

_NOT_A_STUDENT = "Points Possible"
"""Canvas puts this row under the header of its gradebook."""


def read_class_list(
    path: str | os.PathLike[str], encoding: str | None = None, sheet: str | None = None
) -> list[str]:
    """The names in a text or a spreadsheet: one a line, or in the columns that a header calls names."""
    rows = _rows(read_text(path, encoding, sheet), str(path))
    for header_line in list(rows)[:_MAX_TITLE_ROWS]:
        if columns := _name_columns(rows[header_line]):
            below = {line: row for line, row in rows.items() if line > header_line}
            names = [_name_in(row, columns, f"{path}, line {line}") for line, row in below.items()]
            return [name for name in names if name != _NOT_A_STUDENT]
    filled = [list(filter(None, row)) for row in rows.values()]
    if any(len(row) > 2 for row in filled):
        raise InputError(f"{path} has several columns, and none with the heading Name or Student")
    if any(len(row) == 2 for row in filled):
        log.warning("%s has no heading Name or Student, so its first line is taken as a student.", path)
    return [", ".join(row) for row in filled]


def _rows(text: str, source: str) -> dict[int, Row]:
    """The rows that are not empty, by line number."""
    lines = text.splitlines(keepends=True)
    counts = Counter(sign for line in lines for sign in ",;\t" if sign in line)
    if text.count('"') % 2:
        line = next(number for number, line in enumerate(lines, 1) if line.count('"') % 2)
        raise InputError(f"{source}, line {line}: a quote is never closed")
    try:
        return split(lines, max(",;\t", key=lambda sign: counts[sign]))
    except csv.Error as error:
        raise InputError(f"{source} is not a class list: {error}") from None


def _name_columns(header: Row) -> list[int]:
    """The columns of the first and the last name if both are there, or else all that are called names."""
    parts = [column for column, cell in enumerate(header) if _PART_OF_NAME.fullmatch(cell)]
    wholes = [column for column, cell in enumerate(header) if _WHOLE_NAME.fullmatch(cell)]
    return parts if len(parts) > 1 else sorted(parts + wholes)


def _name_in(row: Row, columns: list[int], place: str) -> str:
    if not (name := " ".join(row[column] for column in columns if column < len(row)).strip()):
        raise InputError(f"{place}: the student has no name")
    return name

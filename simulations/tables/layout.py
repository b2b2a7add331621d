"""Finding the title, the header and the data among a file's rows."""

import re

import numpy as np
import pyarrow.compute as pc

from simulations.tables.cells import MEANT_AS_NUMBER, NUMBER, Row, Rows, log, mask
from theory.arrays import Mask, Places
from theory.errors import InputError

MAX_NOTES = 10
"""So many skipped lines are shown, and the others are counted."""

MAX_TITLE_ROWS = 100

_COMMENT = re.compile(r"#(?!\d|\w+[/!?])")  # but not an id such as #7, or a spreadsheet's #N/A
_UNIT = re.compile(r"-?|\(.*\)|\[.*\]")


def find_data(source: str, rows: Rows, separator: str) -> tuple[list[str] | None, Rows, int]:
    """The header if there is one, the rows of data, and their width."""
    start = _first_data_row(rows)
    top = rows.head(start)
    skipped = _not_data(rows, start)
    if not len(data := rows.take(~skipped)):
        raise InputError(f"{source} holds no rows of numbers")
    widths = data.widths()
    width = int(widths.max())
    above = start - 1 - (start > 1 and _is_units(top[start - 1], top[start - 2], width))
    names = _names(top[above], width) if start else []
    if separator == "," and len(names) == 1 and width == 2 and not _is_comment(top[above]):
        _check_not_one_column(source, data)
    _check_even(source, data, widths)
    if header := names if len(names) >= width else None:
        skipped[above] = False
    _note(source, rows.take(skipped))
    return header, data, max(width, min(len(header or ()), int(data.lengths.min())))


def data_rows(rows: Rows) -> Rows:
    """Without titles, header and comments, and with no note or check."""
    return rows.take(~_not_data(rows, _first_data_row(rows)))


def _not_data(rows: Rows, start: int) -> Mask:
    return _comments(rows) | (np.arange(len(rows)) < start)


def _comments(rows: Rows) -> Mask:
    firsts = rows.at([0])
    marked = mask(pc.starts_with(firsts, "#"))
    marked[marked] = [bool(_COMMENT.match(cell)) for cell in firsts.filter(marked).to_pylist()]
    return marked


def _note(source: str, skipped: Rows) -> None:
    for row in skipped.head(MAX_NOTES):
        log.warning("Skipped line %d of %s: %.60s", row.line, source, " ".join(row.cells).strip())
    if len(skipped) > MAX_NOTES:
        log.warning("Skipped %d more titles or comments in %s.", len(skipped) - MAX_NOTES, source)


def _check_not_one_column(source: str, data: Rows) -> None:
    if all(NUMBER.fullmatch(",".join(data.row(index).cells)) for index in range(len(data))):
        raise InputError(
            f"{source} may be two columns under a title, or one with decimal commas; "
            "name both columns, or use decimal points"
        )


def _check_even(source: str, data: Rows, widths: Places) -> None:
    """Rows may differ in their empty cells at the end, and in nothing else."""
    usual = data.lengths[np.bincount(data.lengths)[data.lengths].argmax()]
    for odd in (widths > usual, data.lengths < widths.max()):
        if odd.any():
            line, cells = data.row(int(odd.argmax()))
            raise InputError(f"{source}, line {line}: {len(cells)} cells, where most rows have {usual}")


def _first_data_row(rows: Rows) -> int:
    """Data start at the first row with a number. A title may hold one, if a header follows it."""
    end = min(len(rows), MAX_TITLE_ROWS)
    start = next((place for place in range(end) if _count_numbers(rows.row(place))), end)
    for place in range(start + 1, end - 1):
        above, here, below = map(rows.row, range(place - 1, place + 2))
        if _count_numbers(above) > 1 or MEANT_AS_NUMBER.fullmatch(above.cells[0]):
            break
        is_header = not _count_numbers(here) and all(here.cells[1 : _width(below)])
        if is_header and _count_numbers(below) and NUMBER.fullmatch(below.cells[0]):
            return place + 1
    return start


def _count_numbers(row: Row) -> int:
    return 0 if _is_comment(row) else sum(bool(MEANT_AS_NUMBER.fullmatch(cell)) for cell in row.cells)


def _is_units(row: Row, above: Row, width: int) -> bool:
    """Under a name for each column, a row with a gap, a dash or brackets gives their units."""
    is_full = _width(above) == width and all(above.cells[:width]) and not _is_comment(above)
    return is_full and any(map(_UNIT.fullmatch, row.cells[:width]))


def _is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row.cells[0]))


def _width(row: Row) -> int:
    """Up to its last cell that is not empty."""
    return max(place for place, cell in enumerate(row.cells) if cell) + 1


def _names(row: Row, width: int) -> list[str]:
    """A row read as a header. A leading # is a name only if the header would be short without it."""
    names = row.cells[: _width(row)]
    if _is_comment(row) and any(name.endswith(":") for name in names):  # such as "# Source: a survey"
        return []
    if names[0] == "#":
        return names[len(names) > width :]
    return [names[0].lstrip("# "), *names[1:]]

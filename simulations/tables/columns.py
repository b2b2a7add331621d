"""Taking numbers from the columns of a table."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from simulations.tables.cells import MEANT_AS_NUMBER, NUMBER, Cells, Rows, containing, kinds, log, matching
from theory import arguments
from theory.arrays import Mask
from theory.errors import InputError
from theory.formatting import quote
from theory.numbers import exact

Column: TypeAlias = str | int
"""A name in any letter case, or a position from 1."""

Choice: TypeAlias = Sequence[Column] | Column | None

_BITS = re.compile("0[01]+")
_ANYTHING = re.compile(".+")
_GROUPED = re.compile(r"[-+−]?\d{1,3}([.,'\s]\d{3})+([.,]\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, repr=False, eq=False)
class Columns:
    """Cells as text, so that numbers keep their exact values."""

    source: str
    separator: str
    header: list[str] | None
    rows: Rows
    width: int

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"{self.source}: {len(self):,} rows of {', '.join(self.header or [f'{self.width} columns'])}"

    def numbers(self, columns: Choice = None) -> list[list[str]]:
        """These columns (by name, or by position from 1) or all that hold data, with decimal points."""
        return self._texts(self._places(columns))

    def floats(self, columns: Choice = None) -> NDArray[np.float64]:
        """The same as a matrix."""
        return self._floats(self._places(columns))

    def labeled(self, label: Column | None, columns: Choice) -> tuple[list[list[str]], list[int]]:
        """The rows of coordinates, and their signs. By default those are named label or class, or last."""
        last = self._label_place(label)
        labels = self._signs([last])[:, 0].tolist()
        return self._texts([place for place in self._places(columns) if place != last]), labels

    def signs(self, columns: Choice = None) -> tuple[NDArray[np.int8], list[str]]:
        """A table of 0, 1 and -1, and its columns' names."""
        places = self._places(columns)
        return self._signs(places), list(map(self._name, places))

    def _signs(self, places: list[int]) -> NDArray[np.int8]:
        texts, codes = kinds(self._checked(places))
        self._refuse(
            matching(texts, _BITS)[codes], places, "may be several signs; put a separator between them"
        )
        values = list(map(exact, texts.to_pylist()))
        self._refuse(
            np.array([value not in (-1, 0, 1) for value in values])[codes], places, "is not 0, 1 or -1"
        )
        return np.array(list(map(int, values)), np.int8)[codes].reshape(len(self), -1)

    def _texts(self, places: list[int]) -> list[list[str]]:
        cells, width = self._checked(places).to_pylist(), len(places)
        return [cells[row * width : (row + 1) * width] for row in range(len(self))]

    def _floats(self, places: list[int]) -> NDArray[np.float64]:
        try:
            values = _cast(self.rows.at(places))
        except pa.ArrowInvalid:
            values = np.array([np.nan])
        if not np.isfinite(values).all():
            signed = pc.replace_substring(self._checked(places), "−", "-")
            parts = pc.split_pattern(pc.binary_join_element_wise(signed, "1", "/"), "/")
            with np.errstate(all="ignore"):
                values = _cast(pc.list_element(parts, 0)) / _cast(pc.list_element(parts, 1))
            self._refuse(~np.isfinite(values), places, "is not a finite float")
        return values.reshape(len(self), len(places))

    def _checked(self, places: list[int]) -> Cells:
        """The cells row after row, all numbers, with decimal points."""
        cells = self.rows.at(places)
        if (bad := ~matching(cells, NUMBER)).any():
            first = int(bad.argmax())
            self._refuse(
                bad, places, f"is not a number{self._hint(cells[first].as_py(), places[first % len(places)])}"
            )
        if not (commas := containing(cells, ",")).any():
            return cells
        if containing(cells, ".").any():
            self._refuse(commas, places, "has a comma, but other numbers have a decimal point")
        if self.separator != ";" and matching(cells.filter(commas), _MAYBE_THOUSANDS).all():
            self._refuse(commas, places, "has a decimal comma or a thousands separator: which?")
        return pc.replace_substring(cells, ",", ".")

    def _hint(self, cell: str, place: int) -> str:
        if _GROUPED.fullmatch(cell):
            return "; save the table without thousands separators"
        return "" if self._holds(place, NUMBER) else ", nor is any in its column; choose the columns to use"

    def _places(self, columns: Choice) -> list[int]:
        chosen = (
            [columns]
            if isinstance(columns, str | int)
            else arguments.listed([] if columns is None else columns, "columns")
        )
        return list(map(self._place, chosen)) or self._data_places

    @cached_property
    def _data_places(self) -> list[int]:
        return list(filter(self._is_data, range(self.width)))

    def _is_data(self, place: int) -> bool:
        name = self.header and self.header[place]
        if not name and not self._holds(place, _ANYTHING):
            return False
        if name and not self._holds(place, MEANT_AS_NUMBER):
            log.warning("Skipped the column %r of %s, which holds no numbers.", name, self.source)
            return False
        if name == "" and place == 0:
            log.warning("Skipped the first column of %s: with no name, it is an index.", self.source)
            return False
        return True

    def _holds(self, place: int, pattern: re.Pattern[str]) -> bool:
        """Does any cell of the column match? Mostly the first one settles it."""
        if len(self) and pattern.fullmatch(self.rows.cells[int(self.rows.starts[0]) + place].as_py()):
            return True
        return bool(matching(self.rows.at([place]), pattern).any())

    def _label_place(self, label: Column | None) -> int:
        if label is None:
            label = next((x for x in self.header or () if x.casefold() in ("label", "class")), None)
        filled = (place for place in reversed(range(self.width)) if self._holds(place, _ANYTHING))
        return next(filled, self.width - 1) if label is None else self._place(label)

    def _place(self, column: Column) -> int:
        if (place := self._find(column)) >= self.width:
            raise InputError(f"{self.source} names a column {column!r}, but its rows end before it")
        return place

    def _find(self, column: Column) -> int:
        names, wanted = list(map(plain, self.header or [])), plain(str(column))
        if isinstance(column, str) and (self.header or []).count(column) == 1:
            return (self.header or []).index(column)
        if isinstance(column, str) and names.count(wanted) == 1:
            return names.index(wanted)
        if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        named = f"{', '.join(self.header)}, or " if self.header else ""
        raise InputError(f"{self.source} has no single column {column!r}; there are {named}1 to {self.width}")

    def _name(self, place: int) -> str:
        return (self.header and self.header[place]) or f"column {place + 1}"

    def _refuse(self, bad: Mask, places: list[int], fault: str) -> None:
        """Name the first bad cell of these columns, if there is one."""
        if bad.any():
            index, which = divmod(int(bad.argmax()), len(places))
            (line, cells), place = self.rows.row(index), places[which]
            name = f" ({self.header[place]})" if self.header else ""
            what = f"{quote(cells[place])} {fault if cells[place] else 'is empty'}"
            raise InputError(f"{self.source}, line {line}, column {place + 1}{name}: {what}")


def plain(text: str) -> str:
    """Without regard to letter case, spacing, and how accents are encoded."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _cast(cells: Cells) -> NDArray[np.float64]:
    return np.array(cells.cast(pa.float64()))

"""One column of a table: what its cells hold, and their values as numbers."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.tables import cells
from theory.support.arrays import Floats, Mask, Places
from theory.support.errors import InputError
from theory.support.formatting import quote
from theory.support.numbers import exact

if TYPE_CHECKING:
    from simulations.tables.table import Table


@dataclass(frozen=True, eq=False)
class Column:
    """The column at ``place``, which counts from 0."""

    table: "Table"
    place: int
    cells: "pd.Series[Any]"

    @classmethod
    def at(cls, table: "Table", place: int) -> "Column":
        return cls(table, place, table.frame[place])

    @classmethod
    def named(cls, table: "Table", name: str | int) -> "Column":
        """Find a column by its exact name, else in any letter case, else by its position from 1."""
        header = table.header or []
        wanted = cells.plain(str(name))
        if isinstance(name, str):
            for names, spelling in (header, name), (list(map(cells.plain, header)), wanted):
                if names.count(spelling) == 1:
                    return cls.at(table, names.index(spelling))
        if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= table.width:
            return cls.at(table, int(wanted) - 1)
        listed = f"{', '.join(header):.500}, or " if header else ""
        raise InputError(
            f"{table.source} has no single column {quote(name, 100)}; there are {listed}1 to {table.width}"
        )

    def __str__(self) -> str:
        return f"{self.name} of {self.table.source}"

    @property
    def name(self) -> str:
        return self.table.names[self.place]

    @property
    def is_parsed(self) -> bool:
        """Whether pandas has read every cell as a number, or as empty."""
        return self.cells.dtype.kind in "iuf"

    @cached_property
    def distinct(self) -> tuple[Places, list[str]]:
        """A code for each row, and the text of each code. Text is judged once, however often it recurs."""
        codes, values = pd.factorize(self.cells, use_na_sentinel=False)
        texts = ["" if empty else str(x).strip() for x, empty in zip(values, values.isna(), strict=True)]
        return codes, [self.table.words.get(text.lower(), text) for text in texts]

    def holds_numbers(self) -> bool:
        """Is at least half of the column meant as numbers? If so, the other cells are mistakes."""
        if self.is_parsed:
            return bool(self.cells.notna().any())
        codes, texts = Column(self.table, self.place, self.cells.dropna().head(1000)).distinct
        filled = [texts[code] for code in codes if not cells.MISSING.fullmatch(texts[code])]
        numbers = [x for x in filled if cells.STARTS_AS_NUMBER.fullmatch(x) and not cells.DATE.fullmatch(x)]
        return 2 * len(numbers) >= len(filled) > 0

    def floats(self) -> Floats:
        """Each cell as a finite float."""
        if self.is_parsed:
            values = self.cells.to_numpy(np.float64, na_value=np.nan)
        else:
            codes, texts = self._number_texts()
            parts = (text.partition("/") for text in texts)
            numerators, denominators = np.array(
                [(float(top), float(bottom or 1)) for top, _, bottom in parts]
            ).T
            with np.errstate(all="ignore"):
                quotients = numerators / denominators
            values = quotients[codes]
        self.refuse(~np.isfinite(values), "is not a finite number")
        return values

    def exact_numbers(self) -> list[Any]:
        """Each cell as the text of a number. A float that a binary format stored stays a float."""
        codes, texts = self._number_texts()
        return list(self.cells.to_numpy()) if self.cells.dtype.kind == "f" else [texts[i] for i in codes]

    def signs(self) -> NDArray[np.int8]:
        """Each cell as 0, 1 or -1."""
        codes, texts = self._number_texts()
        are_bits = np.array([bool(re.fullmatch("0[01]+", text)) for text in texts])
        self.refuse(are_bits[codes], "may be several signs; put a separator between them")
        values = list(map(exact, texts))
        self.refuse(np.array([x not in (-1, 0, 1) for x in values])[codes], "is not 0, 1 or -1")
        return np.array(list(map(int, values)), np.int8)[codes]

    def refuse(self, bad_rows: Mask, fault: str) -> None:
        """Name the first bad cell in an InputError, if there is one."""
        if not bad_rows.any():
            return
        line = self.cells.index[int(bad_rows.argmax())]
        cell = self.table.as_written().at[line, self.place]
        name = f" ({self.name})" if self.table.header else ""
        what = "the cell is empty" if pd.isna(cell) else f"{quote(str(cell).strip())} {fault}"
        raise InputError(f"{self.table.source}, line {line}, column {self.place + 1}{name}: {what}")

    def _number_texts(self) -> tuple[Places, list[str]]:
        """As ``distinct``, for a column that must hold numbers. They get decimal points."""
        codes, texts = self.distinct
        numbers = [cells.with_decimal_point(x, self.table.decimal, self.table.has_thousands) for x in texts]
        if None in numbers:
            fault = texts[numbers.index(None)]
            hint = "" if any(numbers) else ", nor is any in its column"
            if hint and self.holds_numbers():  # It only looks numeric, so it may have been taken unasked.
                hint += "; choose the columns with --columns"
            if cells.is_number(fault) and not cells.DATE.fullmatch(fault):
                hint = "; for thousands separators or another decimal mark, give --decimal point or comma"
            self.refuse(np.array([x is None for x in numbers])[codes], f"is not a number{hint}")
        self.refuse(np.full(len(codes), cells.are_pairs(texts)), "is two numbers, not a fraction")
        return codes, list(map(str, numbers))

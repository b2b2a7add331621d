"""Rows of text, and which cells are numbers."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from theory.arrays import Mask, Places

Cells: TypeAlias = pa.StringArray

log = logging.getLogger("shatterlab")

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?(/\d+)?", re.ASCII)
MISSING = re.compile(r"(?i:[-+]?(nan|n/?a|null|\?)|#\w+[/!?].*)")
MEANT_AS_NUMBER = re.compile(rf"[-+−(]?[.,]?\d.*|(?i:[-+]?(inf|infinity))|{MISSING.pattern}")
"""Also what was mistyped or is missing. A row that holds one is data, and never a title."""


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Rows:
    """Rows of any lengths, as stretches of one long series of cells."""

    cells: Cells
    starts: Places
    lengths: Places
    lines: Places

    def __len__(self) -> int:
        return len(self.starts)

    def row(self, index: int) -> Row:
        cells = self.cells.slice(int(self.starts[index]), int(self.lengths[index]))
        return Row(int(self.lines[index]), cells.to_pylist())

    def head(self, count: int) -> list[Row]:
        return [self.row(index) for index in range(min(count, len(self)))]

    def take(self, chosen: Any) -> "Rows":
        """The rows that a NumPy index picks."""
        if (
            isinstance(chosen, np.ndarray)
            and chosen.shape == self.lines.shape
            and chosen.dtype == bool
            and chosen.all()
        ):
            return self
        return Rows(self.cells, self.starts[chosen], self.lengths[chosen], self.lines[chosen])

    def at(self, places: Sequence[int]) -> Cells:
        """The cells in these columns, row after row."""
        return self.cells.take(np.add.outer(self.starts, np.array(places, np.intp)).ravel())

    def flat(self) -> Cells:
        """All the cells, row after row."""
        shifts = self.starts - (self.lengths.cumsum() - self.lengths)
        return self.cells.take(np.arange(self.lengths.sum()) + shifts.repeat(self.lengths))

    def widths(self) -> Places:
        """Of each row, up to its last cell that is not empty."""
        empty, widths = are_empty(self.cells), self.lengths.copy()
        padded = np.flatnonzero(widths)
        while len(padded := padded[empty[self.starts[padded] + widths[padded] - 1]]):
            widths[padded] -= 1
            padded = padded[widths[padded] > 0]
        return widths


def matching(cells: Cells, pattern: re.Pattern[str]) -> Mask:
    """Which cells the pattern matches in full."""
    return mask(pc.match_substring_regex(cells, f"^(?:{pattern.pattern})$"))


def containing(cells: Cells, text: str) -> Mask:
    return mask(pc.match_substring(cells, text))


def are_empty(cells: Cells) -> Mask:
    return np.asarray(pc.binary_length(cells).to_numpy() == 0)


def mask(truths: pa.BooleanArray) -> Mask:
    return np.array(truths.to_numpy(zero_copy_only=False))


def kinds(cells: Cells) -> tuple[Cells, Places]:
    """The different cells in order of appearance, and each cell's place among them."""
    coded = cells.dictionary_encode()
    return coded.dictionary, coded.indices.to_numpy()

"""Counting the regions in three dimensions, where the vectors are short and whole, as on cubes and grids.

Such vectors have many ties, which the general walk must sort and confirm one by one. Here every product is
exact, and two lines are parallel just if their slopes are equal floats. So a hash table counts them.
"""

from typing import Any

import numpy as np

from theory.hypothesis_sets.arrangement.minors import Records
from theory.support.arrays import Floats
from theory.support.compiling import helper, inline, record

MAX_ENTRY = 2**12
"""Then two different slopes differ by a share of 2^-50 or more, which rounding cannot hide."""

MIN_UNIT = 2.0**-30
"""Vectors in finer units are seldom short, and are not worth a look."""

MAX_PAIRS = 10**7
"""A call takes no more pairs of vectors, so that a long count can pause. Only the root has so many."""

UPRIGHT = 2.0**30
"""Stands for the slope of an upright line. No other is so steep."""

SLOT = record([("slope", "f8"), ("pass_number", "i8")])
"""An entry of the hash table. One from an earlier pass counts as empty, so the table is never cleared."""


@helper
def add_regions(entries: Records, depth: int, node: Any, step: Any, vectors: Floats, table: Records) -> bool:
    """Go on with the node's count if its vectors allow it, and say so. The two arrays are scratch space."""
    if not _read_whole(entries, depth, node.rows, step, vectors):
        return False
    stop = node.pivot
    node.pivot = max(node.last, stop - MAX_PAIRS // node.rows)
    for j in range(node.pivot, stop):
        node.passes += 1
        node.half += _count_lines(vectors, j, table, node.passes)
    return True


@inline
def _read_whole(entries: Records, depth: int, rows: int, step: Any, vectors: Floats) -> bool:
    """Write the rows to ``vectors[axis, row]`` as whole numbers. False if one is long, or is not certain."""
    scale = 1 / step.entry_unit
    for i in range(rows):
        for axis in range(3):
            entry = entries[depth, i, axis]
            if not (entry.error * scale < 0.5 and abs(entry.value * scale) < MAX_ENTRY):
                return False
            vectors[axis, i] = np.rint(entry.value * scale)
    return True


@inline
def _count_lines(vectors: Floats, j: int, table: Records, pass_number: int) -> int:
    """The different lines that the earlier vectors make in vector ``j``'s plane, or 0 if it is not new."""
    c = 0 if vectors[0, j] else 1 if vectors[1, j] else 2  # The pivot's column.
    a = 1 if c == 0 else 0
    b = 1 if c == 2 else 2
    lines = 0
    for i in range(j):
        x = vectors[a, i] * vectors[c, j] - vectors[c, i] * vectors[a, j]
        y = vectors[b, i] * vectors[c, j] - vectors[c, i] * vectors[b, j]
        if (x == 0) & (y == 0):
            return 0
        slope = y / x if x else UPRIGHT
        slot = _slot(slope, len(table))
        while (table[slot].pass_number == pass_number) & (table[slot].slope != slope):
            slot = (slot + 1) * (slot + 1 < len(table))
        lines += table[slot].pass_number != pass_number
        table[slot].pass_number = pass_number
        table[slot].slope = slope
    return lines


@inline
def _slot(slope: float, slots: int) -> np.int64:
    """Where the search for a slope starts, by multiplicative hashing."""
    digest = np.uint64(np.int64((slope + UPRIGHT) * 2.0**30)) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64((digest >> np.uint64(32)) * np.uint64(slots) >> np.uint64(32))

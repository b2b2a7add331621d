"""The regions of a central hyperplane arrangement, by deletion and restriction.

Each vector z is normal to a hyperplane of weights, and the regions that those hyperplanes cut out
are the sign patterns of w . z. Add the hyperplanes in order. One that is new (its vector is
parallel to no earlier one) splits as many regions as the earlier ones make inside it. So, counting
opposite regions once,

    half(z_0 .. z_m) = 1 + the sum over new j > 0 of half(z_0 .. z_(j-1) restricted to z_j).

A restriction is one step of elimination. Vectors that it turns to zero drop out, which is all that
repeated points, collinear points and low rank need. In two dimensions a sort by angle finishes.
A count of short whole vectors finishes in three, in :mod:`theory.hypothesis_sets.arrangement.lattice`.

To list, the later vectors are carried along as *inactive* ones. Each region inside a hyperplane is
lifted to both of its sides, and those that the active vectors cannot tell apart are kept once.

The recursion runs on an explicit stack, so that it can pause for progress reports and Ctrl-C.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theory.hypothesis_sets.arrangement import lattice, minors, plane, signs
from theory.hypothesis_sets.arrangement.minors import ExactFallback, Records
from theory.support.bits import Words
from theory.support.compiling import helper, inline, kernel_if_large, record

NODE = record(
    [
        ("rows", "i8"),  # rows of the matrix at this depth; the active ones come first
        ("active", "i8"),
        ("pivot", "i8"),  # the row last restricted to; they are taken from last to first
        ("last", "i8"),  # the last row to restrict to, which is 1 unless the count is shared out
        ("half", "i8"),  # half the regions found so far
        ("passes", "i8"),  # made over the lattice's hash table
        ("start", "i8"),  # where this node's regions stand in the listing
        ("stop", "i8"),
    ]
)


class Listing(NamedTuple):
    """Where regions are written. With no room in ``regions``, the walk only counts."""

    regions: Words
    masks: Words
    """For each depth, the vectors along and against the pivot row."""
    table: NDArray[np.int32]
    """Scratch space for dropping repeats."""


def steps_at_most(
    entries: Records, _steps: Records, _nodes: Records, fallback: ExactFallback, *_: Any
) -> int:
    """The size of a whole walk: elimination, sorting and exact minors, for each choice of rank - 1 rows."""
    rank = len(entries)
    n = len(entries[0])
    return math.comb(n, min(rank - 1, n // 2)) * (50 * rank + n + 5 * len(fallback.primes) ** 2)


@kernel_if_large(steps_at_most)
def walk(
    entries: Records,
    steps: Records,
    nodes: Records,
    fallback: ExactFallback,
    listing: Listing,
    depth: int,
    budget: int,
) -> int:
    """Go on from ``depth`` for about ``budget`` operations, or until the listing needs more room.

    Gives the new depth, which is -1 at the end.
    """
    regions, masks, _ = listing
    with_listing = len(regions) > 0
    lines = np.empty((2, nodes[0].rows), np.int64)
    lattice_width = 0 if with_listing or len(nodes) < 3 else 3
    vectors = np.empty((lattice_width, nodes[0].rows))
    table = np.zeros(3 * vectors.size, lattice.SLOT)
    fallback.effort[0] = 0
    while depth >= 0 and 0 <= fallback.effort[0] < budget:
        node = nodes[depth]
        step = steps[depth]
        width = len(nodes) - depth
        if with_listing and room_needed(node) > len(regions):
            break
        budget -= node.rows * width
        is_first_visit = node.pivot == node.active
        if with_listing and is_first_visit:
            _write_first_region(entries, depth, node, regions)
        if width == 2:  # The base case: sort the lines by angle.
            plane.sort_roughly(entries, depth, node.rows, lines)
            t = 0
            while t < node.rows:
                t = plane.first_unsorted(entries, depth, step, node.rows, lines, t + 1)
                if t < node.rows:
                    plane.insert(entries, depth, steps, lines, t, fallback)
            node.half = plane.count_active(node, lines)
            if with_listing:
                plane.write_regions(entries, depth, node, lines, regions)
        elif (
            width == lattice_width
            and step.entry_unit > lattice.MIN_UNIT
            and (is_first_visit or depth == 0)
            and lattice.add_regions(entries, depth, node, step, vectors, table)
        ):
            budget -= node.rows**2
            if node.pivot > node.last:
                continue
        elif node.pivot > node.last:
            # Restrict the earlier rows to the next hyperplane, and descend if it is new.
            node.pivot = j = node.pivot - 1
            c = minors.choose_pivot(entries, depth, j, step, steps[depth + 1])
            if minors.eliminate(entries, depth, step, j, c, 0, j):
                minors.resolve_doubts(entries, depth, steps, 0, j, fallback)
            if _is_new(entries, depth, j):
                if with_listing and minors.eliminate(entries, depth, step, j, c, j, node.rows):
                    minors.resolve_doubts(entries, depth, steps, j, node.rows, fallback)
                rows = _drop_parallel(entries, depth, node, c, masks) if with_listing else j
                depth += 1
                child = nodes[depth]
                child.rows = rows
                child.active = child.pivot = j
                child.half = 1
                child.start = child.stop = node.stop
            continue
        elif with_listing:
            _keep_distinct(entries, depth, node, listing)

        # This node is finished: add its regions to its parent's.
        depth -= 1
        if depth >= 0:
            parent = nodes[depth]
            parent.half += node.half
            if with_listing:
                parent.stop = signs.lift(regions, node.start, node.stop, masks, depth)
            elif parent.last == 1 and _is_independent(node, parent):
                # The others are independent inside the last one's hyperplane, so all of them are.
                parent.half = 2 * node.half
                parent.pivot = 0
    return depth


@inline
def room_needed(node: Any) -> Any:
    """Enough rows for the next move: to finish this node, and lift its regions."""
    return 2 * (node["stop"] + node["rows"]) - node["start"] + 2


@inline
def _is_independent(node: Any, parent: Any) -> Any:
    """Whether the node has all its parent's other rows, and they take every pattern of signs."""
    return node.active == parent.active - 1 < 62 and node.half == np.int64(1) << node.active - 1


@inline
def _leading(entries: Records, depth: int, i: int) -> Any:
    """The first non-zero value in a row, or 0. It avoids branches, as zeros come at random."""
    leading = entries[depth, i, 1].value
    for k in range(2, entries.shape[2] - depth):
        leading = leading + (leading == 0) * entries[depth, i, k].value
    first = entries[depth, i, 0].value
    return first + (first == 0) * leading


@inline
def _is_new(entries: Records, depth: int, j: int) -> bool:
    """After restricting to row j: was it parallel to no earlier row?"""
    i = 0
    while i < j and _leading(entries, depth + 1, i) != 0:
        i += 1
    return i == j


@inline
def _drop_parallel(entries: Records, depth: int, node: Any, c: int, masks: Words) -> int:
    """Move the rows that vanished from the child to the masks. Gives the number left."""
    for word in range(masks.shape[2]):
        masks[depth, 0, word] = masks[depth, 1, word] = 0
    kept = node.pivot
    for i in range(node.pivot, node.rows):
        if _leading(entries, depth + 1, i) == 0:
            entry = entries[depth, i, c]
            against = int((entry.value > 0) != (entries[depth, node.pivot, c].value > 0))
            masks[depth, against, entry.vector >> 6] |= signs.bit(entry.vector, entry.vector >> 6)
        else:
            for k in range(entries.shape[2] - depth - 1):
                entries[depth + 1, kept, k] = entries[depth + 1, i, k]
            kept += 1
    return int(kept)


@inline
def _write_first_region(entries: Records, depth: int, node: Any, regions: Words) -> None:
    """The region of w = (1, tiny, tinier, ...), where each row scores as its leading value."""
    for word in range(regions.shape[1]):
        bits = np.uint64(0)
        for i in range(node.rows):
            positive = np.uint64(_leading(entries, depth, i) > 0)
            bits |= signs.bit(entries[depth, i, 0].vector, word) * positive
        regions[node.start, word] = bits
    node.stop = node.start + 1


@helper
def _keep_distinct(entries: Records, depth: int, node: Any, listing: Listing) -> None:
    """Keep one of the node's regions for each pattern of signs on its active vectors."""
    active = np.zeros(listing.regions.shape[1], np.uint64)
    for i in range(node.active):
        vector = entries[depth, i, 0].vector
        active[vector >> 6] |= signs.bit(vector, vector >> 6)
    first = entries[depth, 0, 0].vector
    node.stop = signs.drop_repeats(listing.regions, node.start, node.stop, active, first, listing.table)

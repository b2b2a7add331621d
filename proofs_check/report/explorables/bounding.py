"""What a break point does to growth: its curve, the table of B(N, k), and the pairing of rows."""

from collections.abc import Sequence
from functools import cache

import theory
from proofs_check.examples.point_sets import TEXTBOOK_SETS
from proofs_check.report.chart import Axis, Chart, box, mark, number_text, text
from proofs_check.report.explorables.common.bounding_table import COLUMNS, ROWS, table_around
from proofs_check.report.explorables.common.curves import Curve, named_curves
from proofs_check.report.explorables.views import (
    Choice,
    Readout,
    Slider,
    Stepper,
    View,
    argument,
    explorable,
    stages,
)
from theory.support.formatting import show

SETS = dict(zip(("rays", "intervals", "lines", "convex sets"), TEXTBOOK_SETS, strict=True))
FAMILIES = {"B(3, 2)": (3, 2), "B(3, 3)": (3, 3), "B(4, 2)": (4, 2), "B(4, 3)": (4, 3)}

_SIZES = range(1, 21)
_GROWTH = Chart(
    Axis(0.5, 20.5, "number of points N", (1, 5, 10, 15, 20)),
    Axis(1, 2e6, "labellings", (1, 100, 1e4, 1e6), log=True),
)

Row = tuple[int, ...]


@cache
def _growth_curves(name: str) -> list[str]:
    everything = Curve("all labellings", [(n, 2**n) for n in _SIZES], "bound thick")
    return named_curves(
        _GROWTH, [everything, Curve(name, [(n, SETS[name].growth(n)) for n in _SIZES], "exact")]
    )


@explorable(
    "break-polynomial",
    "Fall behind for good",
    name=Choice("Hypothesis set", list(SETS), "lines"),
    n=Slider("Points N", _SIZES, 4),
)
def growth(seed: int, name: str, n: int) -> View:
    r"""Move $N$ past the break point. Once a set misses a single labelling, its share of all $2^N$
    collapses."""
    count = SETS[name].growth(n)
    k = SETS[name].break_point
    picture = [
        _GROWTH.axes(),
        _GROWTH.cursor(n),
        *_growth_curves(name),
        _GROWTH.dots([(n, 2**n)], "dot bound", 5.5) + _GROWTH.dots([(n, count)], "dot exact"),
    ]
    readouts = [
        Readout("All labellings, 2^N", show(2**n), "bound"),
        Readout("Growth function", show(count), "exact"),
        Readout("Share", f"{number_text(100 * count / 2**n)}%"),
    ]
    shattered = f"{name.capitalize()} shatter {'some' if count == 2**n else 'no'} set of size {n}."
    breaks = f"Their least break point is {k}." if k else "They have no break point."
    return View(picture, readouts, f"{shattered} {breaks}")


@explorable(
    "b-recursion",
    "Fill in the table",
    n=Stepper("Points N", range(1, ROWS + 1), 4),
    k=Stepper("Break point k", range(1, COLUMNS + 1), 3),
)
def bounding_table(seed: int, n: int, k: int) -> View:
    """Click a cell of $B(N,k)$. Away from the edges, it is the sum of the cell above it and that
    cell's left neighbour."""
    return table_around(n, k, lambda n, k: f"n={n - 1} k={k - 1}")


def split(n: int, k: int) -> tuple[list[Row], list[Row], list[Row]]:
    """A largest family with break point k: all its rows, those with a twin, and those without."""
    rows = sorted(theory.bounding_family(n, k), key=lambda row: row[::-1])
    twins = sorted(row for row in rows if (*row[:-1], -row[-1]) in rows)
    return rows, twins, [row for row in rows if row not in twins]


def _row_y(index: int) -> int:
    return 42 + 25 * index


def _rows(rows: Sequence[Row], left: int, title: str) -> str:
    marks = (
        mark(left + 16 + 28 * column, _row_y(index), label, 6)
        for index, row in enumerate(rows)
        for column, label in enumerate(row)
    )
    return text(left + 14 * len(rows[0]) + 2, 14, title) + "".join(marks)


def _behind(left: int, columns: int, first: int, rows: int, style: str) -> str:
    """A box behind some rows of a table."""
    return box(left, _row_y(first) - 11, 28 * columns + 4, 25 * rows - 3, f"cell {style}")


def _stems(stems: Sequence[Row], alpha: int, left: int, title: str, limit: str) -> str:
    """Rows without their last point. The first alpha of them come from twins."""
    columns = len(stems[0])
    tints = "".join(_behind(left, columns, index, 1, "parent") for index in range(alpha))
    return (
        tints
        + _rows(stems, left, title)
        + text(left + 14 * columns, _row_y(len(stems)) + 4, limit, "caption bound")
    )


@argument(
    "b-recursion", "Pair the rows", stage=stages(5), family=Choice("The family", list(FAMILIES), "B(4, 3)")
)
def pairing(seed: int, stage: int, family: str) -> View:
    r"""Each row is a dichotomy, and each column a point. Break point $k$ means that no $k$ columns show all
    $2^k$ patterns. $B(N,k)$ is the most rows that such a table can have."""
    n, k = FAMILIES[family]
    rows, twins, singles = split(n, k)
    alpha = len(twins) // 2
    beta = len(singles)
    stems = [row[:-1] for row in twins[::2] + singles]
    picture = [
        _rows(rows, 40, f"{len(rows)} rows"),
        text(200, 42, f"Choose any {k} columns:", "start"),
        text(200, 67, f"no row has {k} circles in them.", "start"),
    ]
    if stage >= 2:
        picture = [_behind(40, n, 2 * pair, 2, "parent") for pair in range(alpha)]
        picture += [
            _rows(twins + singles, 40, "2α + β rows"),
            _behind(12 + 28 * n, 1, 0, len(rows), "unseen"),
        ]
        picture += [text(22, _row_y(alpha) - 12, "2α"), text(22, _row_y(2 * alpha + beta // 2), "β")]
    if stage >= 3:
        picture.append(_stems(stems, alpha, 230, "α + β rows", f"≤ B({n - 1}, {k})"))
    if stage >= 4:
        picture.append(_stems(stems[:alpha], alpha, 390, "α rows", f"≤ B({n - 1}, {k - 1})"))
    same, lower = theory.bounding_function(n - 1, k), theory.bounding_function(n - 1, k - 1)
    if stage == 5:
        picture.append(text(350, 295, f"{len(rows)} ≤ {same} + {lower}", "large"))
    sentences = (
        f"This table has {n} points and break point {k}. Why can it have no more than {len(rows)} rows?",
        "Pair the rows that differ only on the last point. "
        f"There are α = {alpha} pairs and β = {beta} single rows.",
        f"Drop the last point, so each pair becomes one row. These α + β rows still have break point {k}.",
        f"If the α rows showed every pattern on {k - 1} of the points, the pairs would on {k}, "
        "with the last. "
        f"So they have break point {k - 1}.",
        "The table has (α + β) + α rows. "
        f"So B({n}, {k}) ≤ B({n - 1}, {k}) + B({n - 1}, {k - 1}), and likewise for any N and k.",
    )
    readouts = [
        Readout("Pairs, α", str(alpha)),
        Readout("Single rows, β", str(beta)),
        Readout(f"B({n - 1}, {k})", str(same), "bound"),
        Readout(f"B({n - 1}, {k - 1})", str(lower), "bound"),
    ]
    return View(picture, readouts, sentences[stage - 1])

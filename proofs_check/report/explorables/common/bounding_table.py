"""The table of the bounding function B(N, k), with one cell and the two that add up to it."""

from collections.abc import Callable
from decimal import Decimal
from itertools import product

import theory
from proofs_check.report.chart import box, text
from proofs_check.report.explorables.views import Readout, View
from theory.support.formatting import show

ROWS, COLUMNS = 8, 6


def table_around(n: int, k: int, on_click: Callable[[int, int], str]) -> View:
    """The part of the table that holds B(n, k). ``on_click`` gives the ``data-set`` of each cell."""
    rows = _window(n, ROWS)
    columns = _window(k, COLUMNS)

    def corner(n: int, k: int) -> tuple[int, int]:
        return 56 + 76 * columns.index(k), 55 + 35 * rows.index(n)

    cells = [text(corner(n, j)[0] + 36, 36, f"k = {j}", "faint") for j in columns]
    cells += [text(54, corner(i, k)[1] + 16, f"N = {i}" if rows[-1] < 100 else i, "faint end") for i in rows]
    for i, j in product(rows, columns):
        x, y = corner(i, j)
        cells.append(text(x + 36, y + 16, _short(theory.bounding_function(i, j)), "" if i >= j else "faint"))
        cells.append(box(x, y, 72, 32, "handle", data_set=on_click(i, j)))

    value = theory.bounding_function(n, k, "recursion")
    parents = [(n - 1, k), (n - 1, k - 1)] if n > 1 and k > 1 else []
    if parents:
        terms = " + ".join(show(theory.bounding_function(*parent)) for parent in parents)
        sentence = f"B({n}, {k}) = B({n - 1}, {k}) + B({n - 1}, {k - 1}) = {terms} = {show(value)}."
    elif k == 1:
        sentence = "With break point 1 no point may take both labels, so there is just one dichotomy."
    else:
        sentence = "One point is fewer than k, so nothing is forbidden: it takes both labels."
    highlighted = [box(*corner(*cell), 72, 32, "cell parent") for cell in parents]
    readouts = [
        Readout("By the recursion", show(value), "chosen"),
        Readout("By the binomial sum", show(theory.bounding_function(n, k, "sum"))),
        Readout("All labellings, 2^N", show(2**n)),
    ]
    return View([*highlighted, box(*corner(n, k), 72, 32, "cell chosen"), "".join(cells)], readouts, sentence)


def _window(chosen: int, size: int) -> range:
    """The first ``size`` numbers if they hold the chosen one, and else as many around it."""
    first = 1 if chosen <= size else chosen - size // 2
    return range(first, first + size)


def _short(value: int) -> str:
    """It must fit in a cell."""
    return str(value) if value < 10**7 else f"{Decimal(value):.1e}".replace("+", "")

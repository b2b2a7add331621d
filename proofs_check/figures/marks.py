"""The marks of a series: how they differ without colour, how many are drawn, and their words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs_check.figures.style import BLUE, SIMULATED, VERMILION

MAX_MARKS = 5000

DASHES: list[Any] = [
    "-",
    (0, (5, 1.5)),
    (0, (5, 1.5, 1, 1.5)),
    (0, (2, 1)),
    (0, (9, 2)),
    (0, (4, 1, 1, 1, 1, 1)),
]

E_IN: dict[str, Any] = {"color": BLUE, "marker": "o", "markersize": 5, "linestyle": "--", "label": "$E_{in}$"}
E_OUT: dict[str, Any] = {"color": VERMILION, "marker": "s", "markersize": 5, "label": "$E_{out}$"}


def simulated(marker: str) -> dict[str, Any]:
    """An open marker of this shape."""
    return SIMULATED | {"marker": marker}


def thinned(count: int) -> NDArray[np.intp]:
    """The places of those of ``count`` examples or steps that are drawn: all, or some evenly spread."""
    return np.linspace(0, count - 1, min(count, MAX_MARKS)).round().astype(np.intp)


def literal(name: object) -> str:
    """Matplotlib would read what stands between dollar signs as mathematics."""
    return str(name).replace("$", r"\$")

"""Your own points: how many dichotomies, which ones, and whether these labels are among them."""

from collections.abc import Sequence
from itertools import islice, product

from markupsafe import Markup

import theory
from proofs_check.playground.tools.common import reading
from proofs_check.playground.tools.common.board import COLUMNS, SETS, Board, unit_for
from proofs_check.playground.tools.common.forms import Answer, Field, Form, button, setting, too_large
from proofs_check.playground.tools.common.reading import Typed
from proofs_check.report.chart import Chart, mark
from proofs_check.report.explorables.views import Readout, View
from theory.combinatorics.dichotomies import spell
from theory.support.formatting import quote, show

MAX_WITH_IMPOSSIBLE = 5
"""Up to this many points, the labellings that no hypothesis gives are drawn too."""

MAX_MARKS = 3000
"""Where drawing every dichotomy would take more marks, they are spelled out."""

MAX_SPELLED = 5000

_LABELS = {"+": 1, "+1": 1, "1": 1, "-": -1, "-1": -1, "0": -1}

Point = tuple[Typed, Typed]

FORM = Form(
    "Your points",
    "Count the dichotomies of your own points",
    "Click the board to add a point. Drag a point to move it, or off the board to remove it. "
    "Click a point to change its label: a circle is +1, and a cross is −1.",
    {
        "set": Field(
            "Hypothesis set", "perceptrons", choices={name: one.label for name, one in SETS.items()}
        ),
        "points": Field("Points: x, y and label", "-7 4 +\n5 5 -\n7 -4 -\n-2 -5 +", "lines"),
        "unit": Field(kind="hidden"),
        "dragging": Field(kind="hidden"),
    },
)


def answer(set: str, points: str, unit: str, dragging: str) -> Answer:
    places, labels = _read(points)
    if len(places) > SETS[set].max_points:
        command = f"shatterlab dichotomies {set} points.csv --list"
        raise too_large(f"Counting on {len(places):,} points is", command)
    # While a point is dragged, the board keeps its scale.
    corner = (COLUMNS * theory.exact(unit or 1, "unit"), 0)
    spacing = unit_for([*places, corner] if unit or not places else places)
    board = Board(set, places, spacing)
    for_dragging = {"unit": spacing, "is_line": board.is_line, "rows": _rows(places, labels)}
    if not places:
        return Answer(View([board.grid()], [], "Click the board to add a point."), board=for_dragging)

    found = board.hypotheses.realize(board.points, labels)
    picture = [board.grid(), board.evidence(found.result, labels), board.marks(labels)]
    verdict = f"{'This' if found.result else 'No'} hypothesis gives these labels."
    details = Markup('<p class="printed">{}</p>').format(repr(found.result))
    buttons = [button("Clear", points="", unit="")]
    if dragging and len(places) > SETS[set].live_points:
        view = View(picture, _readouts(board, "…"), f"{verdict} Let go to count.")
        return Answer(view, [found], details, buttons, board=for_dragging)

    family = board.hypotheses.dichotomies(board.points)
    view = View(
        picture, _readouts(board, show(len(family.result))), f"{verdict} {_shattering(family.result)}"
    )
    details += _all_dichotomies(board, places, labels, family.result)
    return Answer(view, [family, found], details, buttons, board=for_dragging)


def _read(points: str) -> tuple[list[Point], list[int]]:
    """A missing y is 0, and a missing label is +1."""
    places: list[Point] = []
    labels = []
    for row in reading.rows(points.replace("−", "-")):
        *cells, label = row if len(row) == 3 or row[-1] in ("+", "-") else [*row, "+"]
        if len(cells) not in (1, 2) or label not in _LABELS:
            raise theory.InputError(
                f"point {len(places)} must be x, y and + or -, not {quote(' '.join(row))}"
            )
        x, y, *_ = *cells, "0"
        places.append((reading.number(x, "x"), reading.number(y, "y")))
        labels.append(_LABELS[label])
    return places, labels


def _rows(places: Sequence[Point], labels: Sequence[int]) -> list[list[str]]:
    return [[str(x), str(y), sign] for (x, y), sign in zip(places, spell(labels), strict=True)]


def _relabelling(places: Sequence[Point], labels: Sequence[int]) -> str:
    return setting(points="\n".join(map(" ".join, _rows(places, labels))))


def _readouts(board: Board, count: str) -> list[Readout]:
    hypotheses = board.hypotheses.result
    n = len(board.points)
    try:
        most = show(hypotheses.growth(n))
    except theory.UnknownError:
        most = f"at most {show(hypotheses.growth_limit(n))}"
    return [
        Readout("Dichotomies", count),
        Readout("The most on N points", most),
        Readout("All labellings, 2^N", show(2**n)),
        Readout("VC dimension", show(hypotheses.vc_dimension).replace("inf", "∞")),
    ]


def _shattering(family: theory.Dichotomies) -> str:
    missing = 2**family.n - len(family)
    return f"{show(missing)} of the labellings cannot be had." if missing else "The points are shattered."


def _all_dichotomies(
    board: Board, places: Sequence[Point], labels: Sequence[int], family: theory.Dichotomies
) -> Markup:
    title = "Every dichotomy"
    if len(family) * len(places) > MAX_MARKS:
        title = title if len(family) <= MAX_SPELLED else f"The first {MAX_SPELLED:,} dichotomies"
        spelled = " ".join(map(spell, islice(family, MAX_SPELLED)))
        return Markup('<h3>{}</h3><p class="printed spelled" tabindex="0">{}</p>').format(title, spelled)
    possible = dict.fromkeys(family)
    shown = product((1, -1), repeat=len(places)) if len(places) <= MAX_WITH_IMPOSSIBLE else possible
    if len(places) <= MAX_WITH_IMPOSSIBLE and len(family) < 2 ** len(places):
        title += ", and the labellings that are impossible (dashed)"
    small = Chart(board.chart.x, board.chart.y, 3, 3, 78, 51)
    marks = [{label: mark(*small.at(*place), label, 3.5) for label in (1, -1)} for place in board.places]
    thumbnails = ""
    for each in shown:
        style = "chosen" * (list(each) == labels) + " impossible" * (each not in possible)
        drawn = "".join(marks[index][label] for index, label in enumerate(each))
        name = spell(each) + ", impossible" * (each not in possible)
        attributes = f"class='{style}' aria-label='{name}' data-set='{_relabelling(places, each)}'"
        picture = f"<svg class='picture' viewBox='0 0 84 57'>{drawn}</svg>"
        thumbnails += f"<button type='button' {attributes}>{picture}</button>"
    return Markup('<h3>{}</h3><div class="thumbnails">{}</div>').format(title, Markup(thumbnails))

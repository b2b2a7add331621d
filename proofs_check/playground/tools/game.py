"""A game: say that some points are shattered, or find a labelling that shows that they are not."""

import math
from itertools import product

import numpy as np
from markupsafe import Markup

import theory
from proofs_check.playground.tools.common.board import COLUMNS, ROWS, SETS, Board
from proofs_check.playground.tools.common.forms import Answer, Field, Form, button, setting
from proofs_check.report.explorables.views import Readout, View
from theory.combinatorics.dichotomies import spell
from theory.support import arguments

ROUNDS = [
    ("rays", (1, 2)),
    ("perceptrons", (3,)),
    ("intervals", (2, 3)),
    ("perceptrons", (3, 4)),
    ("stumps", (3,)),
    ("rectangles", (4,)),
    ("convex-sets", (5, 6)),
    ("interval-unions", (4, 5)),
    ("rectangles", (3, 4, 5)),
    ("polynomials", (5, 6, 7)),
]
"""The set of each round, and the numbers of points that it may deal. After the last, they start again."""

FORM = Form(
    "Game",
    "Can you shatter these?",
    "Can the hypotheses give every labelling of these points? If not, click the points until they show "
    "a labelling that no hypothesis gives. A circle is +1, and a cross is −1.",
    {
        "seed": Field("Game number", "1"),
        "round": Field(start="1", kind="hidden"),
        "won": Field(start="0", kind="hidden"),
        "labels": Field(kind="hidden"),
        "guess": Field(kind="hidden"),
    },
)


def answer(seed: str, round: str, won: str, labels: str, guess: str) -> Answer:
    number = arguments.whole(round, "round")
    wins = arguments.whole(won, "won", least=0, most=number - 1)
    name, sizes = ROUNDS[(number - 1) % len(ROUNDS)]
    rng = np.random.default_rng([arguments.whole(seed, "the game number", least=0), number])
    board = Board(name, _deal(rng, int(rng.choice(sizes))))
    n = len(board.points)
    signs = [-1 if sign == "-" else 1 for sign in labels.ljust(n)[:n]]
    if guess:
        return _verdict(board, signs, guess == "shattered", number, wins)
    flipped = ([-y if i == index else y for i, y in enumerate(signs)] for index in range(n))
    picture = [board.grid(), board.marks(signs, [setting(labels=spell(each)) for each in flipped])]
    question = f"Can {SETS[name].label} shatter {'this point' if n == 1 else f'these {n} points'}?"
    question += f" Each says +1 {SETS[name].positive}."
    buttons = [
        button("Yes: every labelling is possible", "action", guess="shattered"),
        button("No: this labelling is impossible", "action", guess="impossible"),
    ]
    return Answer(View(picture, _score(number, wins, number - 1), question), buttons=buttons)


def _deal(rng: np.random.Generator, n: int) -> list[tuple[int, int]]:
    """Points round an ellipse, with different x. Half the time, the last is moved between two others."""
    while True:
        angles = 2 * math.pi * (np.arange(n) + rng.random() + 0.4 * rng.random(n)) / n
        points = 2 * np.round(np.c_[(COLUMNS - 2) * np.cos(angles), (ROWS - 2) * np.sin(angles)] / 2)
        if n > 2 and rng.random() < 0.5:
            points[-1] = (points[0] + points[n // 2]) / 2
        if len(set(points[:, 0])) == n:
            return [(int(x), int(y)) for x, y in points]


def _verdict(board: Board, signs: list[int], says_shattered: bool, number: int, wins: int) -> Answer:
    family = board.hypotheses.dichotomies(board.points)
    possible = set(family.result)
    impossible = [list(each) for each in product((1, -1), repeat=len(signs)) if each not in possible]
    is_right = not impossible if says_shattered else signs in impossible
    if says_shattered and impossible:
        signs = impossible[0]
    found = board.hypotheses.realize(board.points, signs)
    sentence = f"{'Right' if is_right else 'Not so'}. {_reason(found.result, len(possible), len(impossible))}"
    picture = [board.grid(), board.evidence(found.result, signs), board.chart.marks(board.places, signs)]
    view = View([*picture, board.numbers()], _score(number, wins + is_right, number), sentence)
    onwards = button("Next round", "action", round=number + 1, won=wins + is_right, labels="", guess="")
    details = Markup('<p class="printed">{}</p>').format(repr(found.result))
    return Answer(view, [family, found], details, [onwards])


def _reason(found: theory.Realization, possible: int, impossible: int) -> str:
    if not impossible:
        return f"The points are shattered: all {possible} labellings are possible, like this one."
    shown = "This hypothesis gives your labelling, but" if found else "No hypothesis gives this labelling:"
    return f"{shown} only {possible} of the {possible + impossible} are possible."


def _score(number: int, wins: int, played: int) -> list[Readout]:
    return [Readout("Round", str(number)), Readout("Right so far", f"{wins} of {played}")]

"""Finding a misclassified example, in each of the orders that PLA may use."""

import numpy as np

from simulations.learners.perceptron import marking
from simulations.learners.perceptron.examples import Examples, is_mistake, score
from simulations.learners.perceptron.jit import inline
from simulations.learners.perceptron.state import CYCLIC, FIRST, RANDOM, Rules, Run
from theory.support.arrays import Floats

NO_MISTAKE = -1

_MIN_ROWS_TO_GUESS = 1000
"""In a sample this large, drawing examples until one is wrong is often quicker than scoring them all."""

_RANDOM_ACCESS_WORK = 30
"""Going to an example out of turn takes about as long as so many multiplications."""


@inline
def pick_mistake(examples: Examples, w: Floats, rules: Rules, run: Run, rng: np.random.Generator) -> int:
    """The row of the mistake that ``rules.order`` asks for, or ``NO_MISTAKE``."""
    if rules.order != RANDOM:
        return _next_mistake(examples, w, rules, run)
    row = _guess_mistake(examples, w, rules, run, rng)
    if row != NO_MISTAKE:
        return row
    return _draw_marked(examples, mark_mistakes(examples, w, rules, run), rng)


@inline
def pick_marked_mistake(
    examples: Examples, w: Floats, error: float, rules: Rules, run: Run, rng: np.random.Generator
) -> int:
    """As :func:`pick_mistake`, after :func:`mark_mistakes` has given this ``error``."""
    if rules.order != RANDOM:
        return _next_mistake(examples, w, rules, run)
    return _draw_marked(examples, error, rng)


@inline
def mark_mistakes(examples: Examples, w: Floats, rules: Rules, run: Run) -> float:
    """Mark every mistake in the workspace. Give their number, or their total weight."""
    count = marking.mark(examples.X, examples.y, w, rules.zero_is_mistake, examples.workspace)
    run.work_left -= len(examples.y) * examples.row_work
    if not len(examples.sample_weight):
        return float(count)
    weight = 0.0
    for row in range(len(examples.y)):
        weight += examples.workspace.marks[row] * examples.sample_weight[row]
    return weight


@inline
def _next_mistake(examples: Examples, w: Floats, rules: Rules, run: Run) -> int:
    """Visit the examples in turn: from the first, or from where the last search ended."""
    n = len(examples.y)
    start = 0 if rules.order == FIRST else run.next_row
    stop = start + n if rules.order == CYCLIC else n
    for visit in range(start, stop):
        row = visit if visit < n else visit - n
        if is_mistake(score(examples.X, row, w), examples.y[row], rules.zero_is_mistake):
            run.work_left -= (visit - start + 1) * examples.row_work + _RANDOM_ACCESS_WORK
            run.next_row = row + 1
            return row
    run.work_left -= n * examples.row_work
    return NO_MISTAKE


@inline
def _guess_mistake(examples: Examples, w: Floats, rules: Rules, run: Run, rng: np.random.Generator) -> int:
    """Rejection sampling, which gives up after a hundredth of the examples."""
    n = len(examples.y)
    for _ in range(n // 100 if n >= _MIN_ROWS_TO_GUESS else 0):
        row = int(rng.random() * n)
        run.work_left -= _RANDOM_ACCESS_WORK + examples.row_work
        if is_mistake(score(examples.X, row, w), examples.y[row], rules.zero_is_mistake):
            return row
    return NO_MISTAKE


@inline
def _draw_marked(examples: Examples, error: float, rng: np.random.Generator) -> int:
    """A marked example, with a probability in proportion to its weight."""
    if error == 0:
        return NO_MISTAKE
    if not len(examples.sample_weight):
        return marking.nth_mark(examples.workspace.words, int(rng.random() * error) if error > 1 else 0)
    drawn = rng.random() * error
    row = -1
    total = 0.0
    while total <= drawn and row + 1 < len(examples.y):
        row += 1
        total += examples.workspace.marks[row] * examples.sample_weight[row]
    return row

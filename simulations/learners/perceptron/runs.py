"""Run PLA or pocket on each of many samples, in compiled code that pauses to report its progress."""

from typing import Any, NamedTuple

import numpy as np

from simulations.learners.perceptron import marking
from simulations.learners.perceptron.examples import Examples, Workspace
from simulations.learners.perceptron.pla import pla
from simulations.learners.perceptron.pocket import pocket
from simulations.learners.perceptron.state import RANDOM, RUN_FIELDS, Rules
from theory.support import progress
from theory.support.arrays import Array, Floats
from theory.support.compiling import is_compiled, kernel_if_large

WORK_BETWEEN_PAUSES = 10**8
"""Compiled code cannot be interrupted, so it returns to Python after about so many multiplications."""

WORK_UNCOMPILED = 10**5
"""How long a run will take is unknown, so uncompiled code pauses sooner, to see if compiling pays by now."""


class PerceptronRuns(NamedTuple):
    """Each field has a row for each sample."""

    last_weights: Floats
    pocket_weights: Floats
    states: Array
    """Records with the ``RUN_FIELDS``."""


def run_all(
    X: Any,
    y: Floats,
    start: Floats,
    rules: Rules,
    rng: np.random.Generator,
    keeps_pocket: bool,
    sample_weight: Floats,
    log: Floats,
) -> PerceptronRuns:
    """Learn each of the samples ``X[sample, row, axis]``, or one CSR matrix, from the weights ``start``.

    Only the pocket algorithm uses the ``sample_weight`` and writes the ``log``. Either may be empty.
    """
    count, n = y.shape
    states = np.zeros(count, RUN_FIELDS)
    states["least_error"] = np.inf
    runs = PerceptronRuns(np.tile(start, (count, 1)), np.tile(start, (count, 1)), states)

    marked_rows = n if keeps_pocket or rules.order == RANDOM else 0
    if isinstance(X, np.ndarray):
        samples: Any = X
        row_work = len(start)
        workspace = marking.new_workspace(marked_rows, X.shape[2])
    else:
        samples = ((X.data, X.indices, X.indptr),)
        row_work = 1 + X.nnz // n
        workspace = marking.new_workspace(marked_rows, 0)

    done = 0
    while True:
        work = WORK_BETWEEN_PAUSES if is_compiled(_resume) else WORK_UNCOMPILED
        done = _resume(
            done, work, samples, y, sample_weight, row_work, workspace, rules, rng, keeps_pocket, runs, log
        )
        if done == count:
            return runs
        progress.report("Updating", (done + states["updates"][done] / max(rules.max_updates, 1)) / count)


@kernel_if_large(lambda first, work, samples, y, weight, row_work, *_: work + y.size * row_work)
def _resume(
    first: int,
    work: int,
    samples: Any,
    y: Floats,
    sample_weight: Floats,
    row_work: int,
    workspace: Workspace,
    rules: Rules,
    rng: np.random.Generator,
    keeps_pocket: bool,
    runs: PerceptronRuns,
    log: Floats,
) -> int:
    """Go on with run number ``first`` and those after it, until a pause. Give how many runs are over."""
    for index in range(first, len(y)):
        examples = Examples(samples[index], y[index], sample_weight, row_work, workspace)
        run = runs.states[index]
        if run.updates == 0:
            marking.load(examples.X, examples.y, workspace)
        run.work_left = work
        if keeps_pocket:
            pocket(examples, runs.last_weights[index], runs.pocket_weights[index], rules, run, rng, log)
        else:
            pla(examples, runs.last_weights[index], rules, run, rng)
        if not run.is_over:
            return index
        work = run.work_left
    return len(y)

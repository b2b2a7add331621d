"""The rules of a run of PLA or pocket, and how far the run has got."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from simulations.learners.perceptron.jit import inline
from theory.support.arrays import Floats
from theory.support.compiling import record

CYCLIC, FIRST, RANDOM, ONLINE = range(4)
"""Which mistake is corrected. ``ONLINE`` is a single cycle."""


class Rules(NamedTuple):
    order: int
    max_updates: int
    learning_rate: float
    zero_is_mistake: bool
    """Otherwise a score of 0 stands for the label -1."""


Run: TypeAlias = Any
"""A NumPy record with the ``RUN_FIELDS``, which compiled code changes in place."""

RUN_FIELDS = record(
    [
        ("updates", np.int64),
        ("next_row", np.int64),  # Where the cyclic search for a mistake goes on.
        ("work_left", np.int64),  # Multiplications until the next pause.
        ("least_error", np.float64),  # Of the weights in the pocket.
        ("converged", np.bool_),
        ("is_over", np.bool_),
    ],
    align=True,
)


@inline
def may_go_on(run: Run) -> bool:
    """False once the run is over, or is due for a pause."""
    return not run.is_over and run.work_left > 0


@inline
def record_step(log: Floats, run: Run, error: float, row: int) -> None:
    """Note the error and the example that is corrected next. A ``log`` with no rows records nothing."""
    if len(log):
        log[run.updates, 0] = error
        log[run.updates, 1] = row

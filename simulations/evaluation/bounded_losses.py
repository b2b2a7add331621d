"""Each example's loss, from its true label and a prediction, for the losses that can be named."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory.support.arrays import Floats
from theory.support.errors import InputError

LOSSES = ("zero-one", "brier", "absolute", "squared")


def default_range(loss: str) -> tuple[int, int]:
    """The range of a loss that has one by its nature."""
    if loss not in ("zero-one", "brier"):
        raise InputError(
            f"the {loss} loss needs a loss range: the least and the most that any example can lose"
        )
    return 0, 1


def brier_losses(y: NDArray[Any], probabilities: Floats, classes: NDArray[Any]) -> Floats:
    """Half the squared distance from the probabilities to the true class, which lies in [0, 1].

    With two classes, that is the squared error of either probability.
    """
    if not ((probabilities >= 0) & (probabilities <= 1)).all():
        raise InputError("the Brier loss needs probabilities from 0 to 1")
    is_true_class = y[:, None] == classes
    is_unknown_class = ~is_true_class.any(axis=1)
    distances = ((probabilities - is_true_class) ** 2).sum(axis=1) + is_unknown_class
    return np.asarray(np.minimum(distances / 2, 1))


def regression_losses(loss: str, y: Floats, predictions: Floats) -> Floats:
    """The absolute or the squared error. One that overflows is infinite, and so outside every range."""
    with np.errstate(over="ignore"):
        return abs(predictions - y) if loss == "absolute" else (predictions - y) ** 2

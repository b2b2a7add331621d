"""The language's functions on arrays of plain floats, as far as the float evaluators share them.

SciPy is imported on first use, since that is slow and most statements do without it.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from proofs_check.prover.checker import RELATIONS

ELEMENTARY: dict[str, Callable[..., Any]] = {
    "pow": operator.pow,
    "exp": np.exp,
    "log": np.log,
    "abs": np.abs,
    "max": np.maximum,
}


def satisfies(sign: Any, relation: str) -> Any:
    """Where a comparison holds, given the signs of its right side minus its left."""
    return reduce(np.logical_or, (sign == wanted for wanted in RELATIONS[relation]))


def log_factorial(x: Any) -> Any:
    from scipy.special import gammaln

    return gammaln(x + 1)


def log_normal_cdf(x: Any) -> Any:
    from scipy.special import log_ndtr

    return log_ndtr(x)

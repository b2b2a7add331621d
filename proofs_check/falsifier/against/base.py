"""What the search needs of a side that is not a formula."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from proofs_check.falsifier.points import Point, Points
from proofs_check.prover.checker import Budget, Expr
from proofs_check.prover.language.arithmetic import Value
from proofs_check.prover.language.floats import LogFloat


class BoundedQuantity(ABC):
    """A function of the variables, with a fast route in floats and a certain one."""

    code: str
    """The Python that names it."""
    variables: tuple[str, ...]
    usual_n = 10**9
    """How far n is searched, unless the conditions ask for more."""
    most_n = 10**15
    """How far it can be searched."""
    is_users = False
    """Whether it runs a user's code, which may be slow, wait for other processes, or be unsafe in threads."""

    @property
    def shorthands(self) -> Mapping[str, Expr]:
        """Further names that a bound on it may use."""
        return {}

    def cost(self, n: int) -> float:
        """The work of one estimate, as if it looked at so many outcomes."""
        return 50

    def warm_up(self) -> None:
        """Do any slow preparation, before the search's clock starts."""
        return

    def log_ceiling(self, points: Points) -> Any:
        """The logarithm of the most that it could be. A bound that reaches this is vacuous."""
        return np.inf

    def remarks(self, sizes: Set[int]) -> list[str]:
        """What a reader should know, if it was evaluated at these n."""
        return []

    @abstractmethod
    def estimate(self, points: Points, whole: Set[str], budget: Budget) -> LogFloat:
        """Its values in floats. ``whole`` names the variables that are whole numbers."""

    @abstractmethod
    def exact(self, point: Point, budget: Budget) -> Value:
        """A fraction, or a ball that holds its value."""


def from_log(log: Any) -> LogFloat:
    """Numbers that are not negative, from their logarithms."""
    return LogFloat(np.where(log < np.inf, log > -np.inf, np.nan), log)

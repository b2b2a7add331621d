"""What the estimators ``Perceptron`` and ``Pocket`` share: their parameters, and the record of a run."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulations.learners.common.base import refuse_long_trace, with_bias
from simulations.learners.common.binary import Batch, BinaryClassifier
from simulations.learners.common.matrices import Matrix, dense, is_sparse
from simulations.learners.common.reading import MAX_MAGNITUDE
from simulations.learners.common.summary import Summary
from simulations.learners.perceptron.runs import run_all
from simulations.learners.perceptron.state import CYCLIC, FIRST, RANDOM, Rules
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import counted, quote

ORDERS = ("cyclic", "random-cycle", "first-mistake", "random-mistake")
MAX_UPDATES = 10**12


class PerceptronTrace(NamedTuple):
    """A run, update by update."""

    weights: Floats
    """At the start, and after each update."""
    errors: Floats
    """E_in of each of those weights, weighted if the examples are."""
    rows: NDArray[np.intp]
    """The example that each update corrected."""

    @property
    def pocket_errors(self) -> Floats:
        """The least E_in so far."""
        return np.minimum.accumulate(self.errors)


@dataclass(eq=False, repr=False)
class PerceptronLearner(BinaryClassifier):
    """A learner that corrects one mistake at a time. Its subclasses document the parameters."""

    order: str = "cyclic"
    _: KW_ONLY
    max_updates: int = 100_000
    zero: str = "mistake"
    learning_rate: float = 1.0
    initial_weights: ArrayLike | None = None
    keep_trace: bool = False
    random_state: Any = None

    _keeps_pocket = False
    _accepts_sparse = True
    _largest_input = MAX_MAGNITUDE  # A score that overflowed would pass for correct.

    def _learn(
        self,
        X: Matrix,
        signs: Floats,
        rows: NDArray[np.intp] | None,
        start: Floats,
        rules: "Rules",
        rng: np.random.Generator,
        sample_weight: Floats | None = None,
    ) -> None:
        """Run the algorithm from the weights ``start``, and set the fitted attributes.

        ``rows`` are the examples that count, in the order of the cycle. None stands for all, as they are.
        """
        if rows is None:
            rows = np.arange(len(signs))
        else:
            X = X[rows]
            signs = signs[rows]
        row_weights = np.empty(0) if sample_weight is None else sample_weight[rows]
        logged_steps = rules.max_updates + 1 if self.keep_trace else 0
        refuse_long_trace(logged_steps * len(start), "max_updates")
        log = np.zeros((logged_steps, 2))

        # A trace needs E_in at each step, which only the pocket algorithm works out.
        keeps_pocket = bool(self._keeps_pocket or self.keep_trace)
        samples = X if is_sparse(X) else X[None]
        runs = run_all(samples, signs[None], start, rules, rng, keeps_pocket, row_weights, log)

        self.last_weights_: Floats = runs.last_weights[0]
        self._set_weights(runs.pocket_weights[0] if self._keeps_pocket else self.last_weights_)
        self.n_updates_ = updates = int(runs.states["updates"][0])
        self.converged_ = bool(runs.states["converged"][0])
        if self.converged_:
            self.stop_reason_ = "No mistake is left."
        else:
            self.stop_reason_ = f"It stopped at its cap of {counted(updates, 'update')}, with mistakes left."
        if self.keep_trace:
            errors = log[: updates + 1, 0] / (len(signs) if sample_weight is None else row_weights.sum())
            corrected = log[:updates, 1].astype(np.intp)
            steps = rules.learning_rate * signs[corrected, None] * with_bias(dense(X[corrected], "a trace"))
            weights = np.vstack([start, steps]).cumsum(axis=0)
            self.trace_ = PerceptronTrace(weights, errors, rows[corrected])

    def _fit_many(self, X: Floats, y: Floats, rng: np.random.Generator) -> Batch | None:
        """The examples are independent draws, so their own order is already a random cycle."""
        start = self._initial_weights(X.shape[2])
        runs = run_all(X, y, start, self._rules(), rng, self._keeps_pocket, np.empty(0), np.empty((0, 2)))
        tallies = {name: np.array(runs.states[name]) for name in ("updates", "converged")}
        return Batch(runs.pocket_weights if self._keeps_pocket else runs.last_weights, tallies)

    def _rules(self) -> Rules:
        """The parameters, checked, as the compiled loops take them."""
        order = arguments.one_of(self.order, "order", ORDERS)
        return Rules(
            order={"first-mistake": FIRST, "random-mistake": RANDOM}.get(order, CYCLIC),
            max_updates=arguments.whole(self.max_updates, "max_updates", least=0, most=MAX_UPDATES),
            learning_rate=arguments.real(self.learning_rate, "learning_rate", 1e-50, 1e50),
            zero_is_mistake=arguments.one_of(self.zero, "zero", ("mistake", "negative")) == "mistake",
        )

    def _initial_weights(self, dim: int) -> Floats:
        if self.initial_weights is None:
            return np.zeros(dim + 1)
        return read_weights(self.initial_weights, "initial_weights", dim)

    def _fitting_cost(self, n: int, dim: int) -> float:
        updates = min(arguments.whole(self.max_updates, "max_updates", least=0), n + 100)
        return 100 + n * dim * updates / 4

    def _summary(self) -> Summary:
        return Summary(
            converged=self.converged_,
            stop_reason=self.stop_reason_,
            work={"updates": self.n_updates_},
            weights=self.weights_,
            last_weights=self.last_weights_ if self._keeps_pocket else None,
        )


def read_weights(given: Any, name: str, dim: int) -> Floats:
    """A bias, and a weight for each of ``dim`` inputs."""
    if np.array(given, object).shape != (dim + 1,):
        raise InputError(f"{name} must be {dim + 1} finite numbers (bias first), not {quote(given)}")
    return np.array([arguments.real(weight, name, -MAX_MAGNITUDE, MAX_MAGNITUDE) for weight in given])

"""E_in and E_out as the sample grows, or as the model does."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
from sklearn.base import clone

from simulations.experiments.learning import RunOptions, Runs, learning_runs, show_gap
from simulations.fits import read_learner
from simulations.learners.reading import input_errors
from simulations.runner import read_seed
from simulations.targets import Target, read_target
from theory import arguments
from theory.arrays import Floats
from theory.formatting import text_table
from theory.numbers import Number


class Curve(dict[Any, Runs]):
    """The runs at each value of one ``parameter``. It prints as a table."""

    parameter: str

    def means(self, quantity: str) -> Floats:
        """Of ``"e_in"``, ``"e_out"`` or ``"gap"``; NaN where the mean is not reliably estimable."""
        estimates = [getattr(runs, quantity) for runs in self.values()]
        return np.array([one.value if one.reliable else np.nan for one in estimates])

    def cells(self) -> tuple[list[str], list[list[str]]]:
        """Headings and cells. The bound's column is there if it applies."""
        bounded = all(runs.d_vc for runs in self.values())
        headings = [self.parameter, "E_in", "E_out", "gap", *["95% gap", "VC bound allows"] * bounded]
        rows = [
            [str(key), runs.e_in.brief(), runs.e_out.brief(), runs.gap.brief()] for key, runs in self.items()
        ]
        for row, runs in zip(rows, self.values(), strict=True):
            if bounded:
                row += [f"{runs.gap.quantile(0.95).value:.4g}", show_gap(runs.allowed_gap())]
        return headings, rows

    def __repr__(self) -> str:
        run = next(iter(self.values())).e_in
        return f"{text_table(*self.cells())}\n{run.trials:,} trials each, seed {run.seed}"


def learning_curve(
    learner: Any, target: Target, *, n: Iterable[Number], **options: Unpack[RunOptions]
) -> Curve:
    """:func:`learning_runs` at each sample size in ``n``.

    >>> from simulations import learners, targets
    >>> noisy_line = targets.Polynomial([0, 1], noise=1)
    >>> learning_curve(learners.LeastSquares(), noisy_line, n=[4, 20], seed=0).means("e_in").round(1)
    array([0.5, 0.9])
    """
    sizes = list(map(read_target(target).read_n, arguments.short_list(n, "n")))
    options["seed"] = read_seed(options.get("seed"))
    curve = Curve({size: learning_runs(learner, target, n=size, **options) for size in sizes})
    curve.parameter = "n"
    return curve


def complexity_curve(
    learner: Any,
    target: Target,
    parameter: str,
    values: Iterable[Any],
    *,
    n: Number,
    **options: Unpack[RunOptions],
) -> Curve:
    """:func:`learning_runs` at each of the ``values`` of a ``parameter``, such as degree or penalty."""
    keys = [
        tuple(value) if isinstance(value, list) else value
        for value in arguments.short_list(values, parameter)
    ]
    with input_errors():
        models = {key: clone(read_learner(learner)).set_params(**{parameter: key}) for key in keys}
    options["seed"] = read_seed(options.get("seed"))
    curve = Curve({value: learning_runs(model, target, n=n, **options) for value, model in models.items()})
    curve.parameter = parameter
    return curve

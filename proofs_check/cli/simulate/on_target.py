"""What ``learning`` and ``bias-variance`` share: choosing the target function, and printing means."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

import simulations
from proofs_check.cli import learner_options
from proofs_check.cli.common import options
from proofs_check.cli.common.output import print_table, say
from proofs_check.cli.learner_options import Decorators
from proofs_check.cli.simulate.estimates import print_trials

if TYPE_CHECKING:
    from simulations import Estimate
    from simulations.targets import Target

_TARGETS = {
    "random-line": "RandomLine",
    "line": "Line",
    "circle": "Circle",
    "sinusoid": "Sinusoid",
    "polynomial": "Polynomial",
}
_SHAPES = {"line": "weights", "circle": "squared_radius", "polynomial": "coefficients"}
"""The parameter of each target that --shape sets."""


OPTIONS: Decorators = [
    click.option(
        "--target",
        type=click.Choice(list(_TARGETS)),
        help="The target function.  [default: random-line, or sinusoid for regression]",
    ),
    click.option(
        "--shape",
        metavar="A,B,...",
        help="A line's or a polynomial's weights, the constant first; or a circle's squared radius.",
    ),
    options.number(
        "--dim", "The dimension of the inputs, which are uniform on [-1, 1].  [default: by the target]"
    ),
    options.number("--noise", "The probability of a flipped label, or an output's standard deviation."),
    options.number("--input-noise", "The standard deviation of noise on the inputs."),
    options.number("--trials", "The number of samples.  [default: 1,000 or 10,000, by the learner]"),
    options.running,
]


def take_target(model: Any, given: dict[str, Any]) -> tuple["Target", dict[str, Any]]:
    """The target that the options describe, and the other options that were given."""
    from sklearn.base import is_classifier

    given = {key: value for key, value in given.items() if value is not None}
    name = given.pop("target", "random-line" if is_classifier(model) else "sinusoid")
    shape = given.pop("shape", None)
    if (shape is not None and name not in _SHAPES) or (shape is None and name == "polynomial"):
        raise click.UsageError(
            "--shape is needed for a polynomial, and goes only with it, a line or a circle"
        )
    parameters: dict[str, Any] = {
        key: given.pop(key) for key in ("dim", "noise", "input_noise") if key in given
    }
    if shape is not None:
        parameters[_SHAPES[name]] = shape if name == "circle" else shape.split(",")
    return getattr(simulations.targets, _TARGETS[name])(**parameters), given


def setting_fields(model: Any, target: "Target", run: "Estimate") -> dict[str, Any]:
    """The learner's settings, the target, the trials and the seed, for JSON."""
    return {
        "settings": learner_options.settings(model),
        "target": repr(target),
        "trials": run.trials,
        "seed": run.seed,
    }


def estimate_fields(estimates: Mapping[str, "Estimate"], weights: Any) -> dict[str, Any]:
    """The estimates and the mean weights, if the learner has weights, for JSON."""
    found = {name: estimate.as_dict() for name, estimate in estimates.items()}
    return found | {
        "weights": weights and weights.value.tolist(),
        "weights_reliable": weights and weights.reliable,
    }


def print_means(estimates: Mapping[str, "Estimate"], weights: Any, *extra_rows: tuple[str, str]) -> None:
    rows = [*((name, estimate.brief()) for name, estimate in estimates.items()), *extra_rows]
    if weights:
        rows.append(("weights", weights.brief()))
    print_table(["", "mean ± standard error"], rows)


def explain_unstable(estimates: Iterable["Estimate"]) -> None:
    if not all(estimate.reliable for estimate in estimates):
        say("An unstable average rests on a few trials, so another seed may move it a long way.")


def print_setting(name: str, model: Any, target: "Target", run: "Estimate") -> None:
    used = learner_options.spelled_settings(model)
    say(f"{name} ({', '.join(used)})\n{target!r}")
    print_trials(run)

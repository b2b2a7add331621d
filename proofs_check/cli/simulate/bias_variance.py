"""``shatterlab simulate bias-variance``: the bias-variance decomposition of a learner's E_out."""

from typing import Any

import simulations
from proofs_check.cli.common import options
from proofs_check.cli.common.output import print_json
from proofs_check.cli.learner_options import LearnerGroup
from proofs_check.cli.simulate import on_target


def bias_variance(name: str, model: Any, n: str, as_json: bool, **given: Any) -> None:
    """Split LEARNER's E_out into bias, variance and noise, over fresh samples.

    \b
    Examples:
      shatterlab simulate bias-variance least-squares --n 2
      shatterlab simulate bias-variance least-squares --n 2 --penalty 0.1 --penalize-bias
    """
    target, run = on_target.take_target(model, given)
    found = simulations.bias_variance(model, target, n=n, **run)
    parts = {"e_out": found.e_out, "bias": found.bias, "variance": found.variance}
    if as_json:
        print_json(
            {
                **on_target.setting_fields(model, target, found.e_out),
                **on_target.estimate_fields(parts, found.weights),
                "noise": found.noise,
            }
        )
    else:
        on_target.print_means(parts, found.weights, ("noise", f"{found.noise:.6g}"))
        on_target.explain_unstable(parts.values())
        on_target.print_setting(name, model, target, found.e_out)


_OPTIONS = [options.number("--n", "Examples in each sample.", required=True), *on_target.OPTIONS]

command = LearnerGroup(bias_variance, lambda _: _OPTIONS, "--n N [--target NAME] ...")

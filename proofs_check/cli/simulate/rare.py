"""``shatterlab simulate rare``: estimate a tiny probability by importance sampling."""

from typing import Any

import click

import simulations
import theory
from proofs_check.cli.common import options
from proofs_check.cli.simulate.estimates import EstimateRow, if_known, log_bound, print_estimates


@click.command()
@click.argument("name", type=click.Choice(["deviation", "rays"]), default="deviation")
@options.number("--n", "Examples in each sample.", required=True)
@options.number("--eps", "The tolerance.", required=True)
@options.number("--mu", "The probability of an error, for one hypothesis.  [default: 0.5]")
@options.number("--relative-error", "The standard error to aim for, in place of --trials.  [default: 0.01]")
@options.trials(default=None)
@options.running
def rare(name: str, n: str, eps: str, mu: str | None, as_json: bool, **run: Any) -> None:
    """Estimate a probability that is too small for plain simulation.

    It is the probability that E_in is more than eps from E_out, for one hypothesis or for some ray.

    \b
    Examples:
      shatterlab simulate rare --n 10000 --mu 0.5 --eps 0.2
      shatterlab simulate rare rays --n 20000 --eps 0.1
    """

    run = {key: value for key, value in run.items() if value is not None}
    if name == "deviation":
        estimate = simulations.rare_deviation(n=n, mu=mu or 0.5, eps=eps, **run)
        exact = if_known(theory.log_deviation_probability, n=n, mu=mu or 0.5, eps=eps)
        bound = log_bound(theory.hoeffding, n=n, eps=eps)
    elif mu is None:
        estimate = simulations.rare_bad_data(theory.Rays(), n=n, eps=eps, **run)
        exact = if_known(theory.log_bad_data_probability, theory.Rays(), n=n, eps=eps, exact=False)
        bound = log_bound(theory.vc_bound, n=n, eps=eps, growth=theory.Rays())
    else:
        raise click.UsageError("--mu is for 'deviation'; the rays have every E_out")
    print_estimates(
        estimate, {"bad" if name == "rays" else name: EstimateRow.of_rare(estimate, exact)}, bound, as_json
    )

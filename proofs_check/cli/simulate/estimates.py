"""Printing estimates beside exact values and a bound."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import theory
from proofs_check.cli.common.output import exp_or_none, print_json, print_table, say
from theory.support.formatting import counted, show, show_exp

if TYPE_CHECKING:
    from simulations import Estimate, RareEstimate
    from simulations.estimates.distributions import Quantile


class EstimateRow(NamedTuple):
    """An estimate as a row of a table and as JSON, with the logarithm of its exact value if that is known."""

    value: str
    interval: list[str]
    fields: dict[str, Any]
    log_exact: float | None = None

    @classmethod
    def of(cls, estimate: "Estimate", log_exact: float | None = None) -> Self:
        interval = [show(end, 4) for end in estimate.interval()]
        return cls(show(estimate.value), interval, estimate.as_dict(), log_exact)

    @classmethod
    def of_quantile(cls, quantile: "Quantile") -> Self:
        """A quantile's interval comes from order statistics, so it has no standard error."""
        value, *interval = quantile
        return cls(
            show(value),
            [show(end, 4) for end in interval],
            {"value": value, "stderr": None, "interval": interval},
        )

    @classmethod
    def of_rare(cls, estimate: "RareEstimate", log_exact: float | None) -> Self:
        """A rare event's estimate is read from its logarithms, as it may be too small for a float."""
        value = exp_or_none(estimate.log_value)
        log_interval = estimate.log_interval()
        fields = {
            "value": value,
            "stderr": None if value is None else estimate.stderr,
            "interval": list(map(exp_or_none, log_interval)),
            "log_value": estimate.log_value,
            "log_interval": log_interval,
            "relative_error": estimate.relative_error,
        }
        return cls(
            show_exp(estimate.log_value, 4), [show_exp(end, 4) for end in log_interval], fields, log_exact
        )

    def cells(self) -> list[str]:
        return [
            self.value,
            " to ".join(self.interval),
            "" if self.log_exact is None else show_exp(self.log_exact),
        ]

    def as_dict(self) -> dict[str, Any]:
        exact = None if self.log_exact is None else exp_or_none(self.log_exact)
        return self.fields | {"exact": exact, "log_exact": self.log_exact}


def print_estimates(
    run: "Estimate", rows: dict[str, EstimateRow], bound: tuple[str, float] | None, as_json: bool
) -> None:
    """Print named estimates, a bound from :func:`log_bound`, and the trials and the seed of ``run``."""
    if as_json:
        bound_fields = {"bound": bound[0], "log_bound": bound[1]} if bound else {}
        estimates = {name.replace(" ", "_"): row.as_dict() for name, row in rows.items()}
        print_json({"seed": run.seed, "trials": run.trials, **bound_fields, **estimates})
        return
    print_table(
        ["", "simulated", "95% interval", "exact"], ([name, *row.cells()] for name, row in rows.items())
    )
    if bound:
        say(f"{bound[0]} bound: {show_exp(bound[1])}{' (vacuous)' if bound[1] >= 0 else ''}")
    print_trials(run)


def print_trials(run: "Estimate") -> None:
    say(f"{counted(run.trials, 'trial')}, seed {run.seed}")


def log_bound(bound: "theory.Bound", **setting: Any) -> tuple[str, float]:
    """A bound's name, and the logarithm of the probability that it allows."""
    return bound.name, bound.log_probability(**setting)


def if_known(exact: Callable[..., Any], /, *args: Any, **setting: Any) -> Any:
    """The result of ``exact``, or None if it refuses the arguments as too large to compute exactly."""
    try:
        return exact(*args, **setting)
    except theory.InputError:  # Arguments that make no sense are refused by the simulation.
        return None

"""``shatterlab certify``: turn observed errors or losses into a limit on E_out."""

import math
from collections.abc import Callable
from typing import Any

import click

import theory
from proofs_check.cli.common import options, sets
from proofs_check.cli.common.output import print_json, say

_OF_A_FILE = ("losses", "truth", "prediction", "versus", "loss", "loss_range", "groups", "by")
_OF_COUNTS = ("errors", "n", "e_out_limit", "e_in", "e_out", "power", "difference", "disagreement")


def _column(name: str, help: str) -> Callable[[options.F], options.F]:
    return click.option(name, metavar="COLUMN", help=help)


@click.command()
@click.argument("file", required=False)
@_column("--losses", "FILE's column of each example's loss.")
@_column("--truth", "FILE's column of true labels or values.")
@_column("--prediction", "FILE's column of predictions.")
@_column("--versus", "A second model's losses or predictions. Gives an interval for the difference.")
@click.option("--loss", metavar="NAME", help="zero-one, brier, absolute or squared.  [default: zero-one]")
@options.loss_range("The range of the loss on any possible example.  [default: 0,1]")
@_column("--groups", "Rows with the same entry here belong together, and count as one example.")
@_column("--by", "Give a limit for each class or part that this column names.")
@options.number("--errors", "In place of FILE: how many examples the model got wrong.")
@options.number("--n", "How many examples it was tried on.")
@click.option("--two-sided", is_flag=True, help="Give a lower limit too.")
@click.option(
    "--anytime", is_flag=True, help="Give a limit that holds however often you ask, as examples arrive."
)
@options.number("--e-out-limit", "Find the number of examples that gives this limit.")
@options.number("--e-in", "With --e-out-limit, the share of errors that will be seen.  [default: 0]")
@options.number("--e-out", "With --e-out-limit, the model's true error.")
@options.number(
    "--difference", "Find the number of examples that tells apart two errors that differ by this."
)
@options.number("--disagreement", "With --difference, the share of inputs on which just one model errs.")
@options.number("--power", "With --e-out or --difference, the chance of success.  [default: 0.8]")
@options.delta
@options.models
@options.number("--d-vc", "The VC dimension of the model, if it was trained on these examples.")
@options.growth
@sets.shape_options
@options.reading
@options.as_json
def certify(file: str | None, read: options.Reader, as_json: bool, **given: Any) -> None:
    """Give a limit on E_out from a FILE of losses or predictions, or from a number of errors.

    With --e-out-limit or --difference, find how many examples are needed.

    \b
    Examples:
      shatterlab certify --errors 192 --n 600 --delta 0.025
      shatterlab certify --errors 50 --n 1000 --d-vc 3
      shatterlab certify predictions.csv --truth label --prediction probability --loss brier
      shatterlab certify --e-out-limit 0.1 --e-in 0.05 --m 20
      shatterlab certify --e-out-limit 0.05 --e-out 0.04 --power 0.8
    """
    columns = {key: given[key] for key in _OF_A_FILE if given[key] is not None}
    counts = {key: given[key] for key in _OF_COUNTS if given[key] is not None}
    settings = {key: given[key] for key in ("delta", "m")}
    settings |= sets.read_growth(given["d_vc"], given["growth"], sets.take_shape(given))
    flags = {key: given[key] for key in ("two_sided", "anytime") if given[key]}

    found: Any
    if file is not None and not counts:
        from proofs_check.cli.common.predictions import certify_table

        found = certify_table(read(file), settings | flags, **columns)
        fields, text = _fields(found), repr(found)
    elif file is not None or columns:
        raise click.UsageError("give a FILE with its columns, or numbers without a FILE")
    elif counts.keys() == {"errors", "n"}:
        found = theory.certify(**counts, **settings, **flags)
        fields, text = _fields(found), repr(found)
    elif flags:
        raise click.UsageError("--two-sided and --anytime need a FILE, or --errors and --n")
    elif counts.keys() - {"e_in", "e_out", "power"} == {"e_out_limit"}:
        fields, text = _size_for_limit(counts, settings)
    elif counts.keys() - {"power"} == {"difference", "disagreement"}:
        fields, text = _size_for_difference(counts, settings)
    else:
        raise click.UsageError(
            "give --errors and --n; or a FILE; or --e-out-limit; or --difference and --disagreement"
        )
    if as_json:
        print_json(fields)
    else:
        say(text)


def _size_for_limit(asked: dict[str, Any], settings: dict[str, Any]) -> tuple[dict[str, Any], str]:
    n = theory.examples_needed(**asked, **settings)
    limit = asked["e_out_limit"]
    if "e_out" in asked:
        power = float(theory.exact(asked.get("power", "0.8")))
        text = (
            f"{n:,} examples, or more: if the true error is {asked['e_out']}, they give E_out <= {limit}"
            f" with probability {power:g} at least."
        )
        return {"n": n, "e_out_limit": float(theory.exact(limit)), "power": power}, text

    e_in = asked.get("e_in", 0)
    found = theory.certify(errors=int(theory.exact(e_in) * n), n=n, **settings)
    text = f"{n:,} examples, or more, with a share of errors up to {e_in}:\n{found!r}"
    if theory.exact(e_in) and settings.get("d_vc") is None and settings.get("growth") is None:
        from theory.special.error_tails import log_binomial_tail

        chance = math.exp(log_binomial_tail(found.errors or 0, n, float(theory.exact(e_in))))
        text += (
            f"\nIf {e_in} is the true error, only {chance:.0%} of such test sets show so few errors."
            " --e-out and --power allow for that."
        )
    return guarantee_fields(found), text


def _size_for_difference(asked: dict[str, Any], settings: dict[str, Any]) -> tuple[dict[str, Any], str]:
    if settings.get("d_vc") is not None or settings.get("growth") is not None:
        raise click.UsageError("two models are compared on a test set, so give no --d-vc or --growth")
    n = theory.examples_to_compare(**asked, delta=settings["delta"], m=settings["m"])
    power = float(theory.exact(asked.get("power", "0.8")))
    text = f"{n:,} examples, or more, show the better model with probability {power:g} at least."
    return {"n": n, "power": power}, text


def _fields(found: "theory.Guarantee | theory.Guarantees | theory.Difference") -> dict[str, Any]:
    if isinstance(found, theory.Guarantees):
        return {"parts": [{"part": part, **guarantee_fields(each)} for part, each in found.items()]}
    if isinstance(found, theory.Difference):
        return vars(found) | {"better": found.better, "delta": float(found.delta) or found.delta}
    return guarantee_fields(found)


def guarantee_fields(found: "theory.Guarantee") -> dict[str, Any]:
    """A guarantee's fields for JSON. A delta too small for a float stays a fraction."""
    names = ("e_out_limit", "low", "vacuous", "errors", "n", "observed", "method", "assumes")
    fields = {name: getattr(found, name) for name in names}
    return fields | {"delta": float(found.delta) or found.delta}

"""``shatterlab bound``: solve the generalization bounds for N, eps or delta."""

from fractions import Fraction
from typing import Any

import click

import theory
from proofs_check.cli.common import options, sets
from proofs_check.cli.common.output import exp_or_none, print_json, print_table, say
from theory.support.formatting import show, show_exp


@click.command()
@options.number("--n", "The number of examples.")
@options.number("--eps", "The tolerance: how far E_in may be from E_out.")
@options.number("--delta", "The probability of exceeding the tolerance: 0.05 for 95% confidence.")
@options.number("--mu", "One hypothesis's E_out, for the bounds that use it.")
@options.number("--m", "The number of hypotheses, for the union bound.")
@options.number("--d-vc", "The VC dimension, for the VC bounds.")
@options.growth
@options.loss_range("The range of the loss. Only Hoeffding's bound then applies.  [default: 0,1]")
@click.option("--one-sided", is_flag=True, help="Bound one side only. Only Hoeffding's bound then applies.")
@sets.shape_options
@options.as_json
def bound(as_json: bool, **given: Any) -> None:
    """Give two of --n, --eps and --delta, and get the third from every bound that applies.

    \b
    Examples:
      shatterlab bound --d-vc 3 --eps 0.1 --delta 0.1
      shatterlab bound --n 1e12 --delta 1e-800 --growth perceptrons --dim 999
    """
    from theory.support import arguments

    headings = {"n": "least n", "eps": "eps", "delta": "probability"}
    known = {name: given[name] for name in headings if given[name] is not None}
    if len(known) != 2:
        raise click.UsageError("give exactly two of --n, --eps and --delta")
    [unknown] = headings.keys() - known.keys()
    # A bound may need "m", "mu" or "d_vc". For each that was given, keep the keyword arguments that pass it.
    available = {name: {name: given[name]} for name in ("m", "mu") if given[name] is not None}
    if growth := sets.read_growth(given["d_vc"], given["growth"], sets.take_shape(given)):
        available["d_vc"] = growth
    answers = []
    formulas = theory.BOUNDS
    if given["loss_range"] or given["one_sided"]:
        if available:
            raise click.UsageError(
                "--loss-range and --one-sided are for one hypothesis with an unknown error"
            )
        formulas = (
            theory.hoeffding_for(loss_range=given["loss_range"] or (0, 1), one_sided=given["one_sided"]),
        )
    least, most = arguments.loss_range(given["loss_range"] or (0, 1))
    for formula in formulas:
        if formula.needs <= available.keys():
            needed = {name: value for need in formula.needs for name, value in available[need].items()}
            covers = ", ".join([formula.covers, *(f"{name} = {value}" for name, value in needed.items())])
            answers.append(
                {
                    "bound": formula.name,
                    "covers": covers,
                    **_solve(formula, unknown, known | needed, most - least),
                }
            )
    if as_json:
        print_json(answers)
        return
    rows = (
        (row["bound"], row["text"], "vacuous" if row["vacuous"] else "", row["covers"]) for row in answers
    )
    print_table(["bound", headings[unknown], "", "covers"], rows)
    # A delta over 1/2 was probably meant as a confidence.
    if "delta" in known and 2 * (delta := theory.exact(known["delta"])) > 1:
        say(
            f"These hold with only {show(100 * (1 - delta))}% confidence."
            f" {show(100 * delta, 12)}% confidence is --delta {show(1 - delta)}."
        )


def _solve(formula: "theory.Bound", unknown: str, given: dict[str, Any], width: Fraction) -> dict[str, Any]:
    """The value of ``unknown`` by this bound, as a number and as text, and whether it is vacuous.

    ``width`` is that of the loss's range. No gap can be larger, so such a tolerance says nothing.
    """
    from theory.bounds.bound import is_vacuous

    if unknown == "delta":
        log = formula.log_probability(**given)
        return {
            "delta": exp_or_none(log),
            "log_delta": log,
            "text": show_exp(log),
            "vacuous": is_vacuous(log),
        }
    try:
        value = (formula.sample_size if unknown == "n" else formula.tolerance)(**given)
    except theory.TooLargeError:
        return {unknown: None, "text": "over 1e100, or none", "vacuous": False}
    eps = value if unknown == "eps" else theory.exact(given["eps"])
    return {unknown: value, "text": show(value), "vacuous": eps >= width}

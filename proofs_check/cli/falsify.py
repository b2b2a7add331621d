"""``shatterlab falsify``: look for a counterexample to a statement or a bound, and else for a proof."""

from typing import TYPE_CHECKING, Any

import click

import proofs_check
from proofs_check.cli.common import options, sets
from proofs_check.cli.common.output import note, print_json, say

if TYPE_CHECKING:
    from proofs_check import Finding


@click.command(context_settings={"ignore_unknown_options": True})  # A formula may start with a minus sign.
@click.argument("statement")
@click.option("--law", metavar="LAW", help="The distributions for which STATEMENT is claimed.")
@click.option("--against", metavar="QUANTITY", help="In place of --law: STATEMENT is a bound on this.")
@options.where
@click.option("--sharpen", metavar="NAME", help="Bracket the best value of this constant in STATEMENT.")
@click.option("--between", nargs=2, metavar="LOW HIGH", help="The two values from which --sharpen starts.")
@click.option("--digits", type=int, help="The significant digits that --sharpen finds.  [default: 3]")
@click.option(
    "--plot",
    metavar="[FILE]",
    is_flag=False,
    flag_value="falsify.png",
    help="Draw both sides against n through the witness, and its distribution, as png, svg, pdf or csv."
    "  [default FILE: falsify.png]",
)
@sets.shape_options
@options.number("--seconds", "The time limit.  [default: 8, or 2 at each value of --sharpen]")
@options.fixed_seed("The random seed of the search.")
@options.as_json
def falsify(
    statement: str, against: str | None, sharpen: str | None, plot: str | None, as_json: bool, **given: Any
) -> None:
    """Look for an exact counterexample to a statement about probability, and else for a proof.

    STATEMENT compares P(event) or E(expression), over n independent draws, with a formula.
    The exit status is 1 if it is refuted, or with --sharpen if every value is.

    \b
    LAW is one of:
      bernoulli    a coin: mu, sigma; its sample's mean, var; ever(event), with t
      bounded      any law on [0, 1]: mu, sigma; mean, var, least, greatest
      categorical  any law on k outcomes: l1, linf, divergence, missing,
                   singletons, distinct

    \b
    QUANTITY is one of:
      deviation          P(abs(nu - mu) > eps) for n flips; in n, mu, eps
      deviation-above    its upper tail alone, and deviation-below its lower
      rays, intervals    P(BAD) with no noise; in n, eps
      bounding-function  B(n, k); in n, k, and d = k - 1
      growth-SET         such as growth-perceptrons; in n

    \b
    Examples:
      shatterlab falsify "P(mean - mu > eps) <= exp(-2*n*eps^2)" --law bounded
      shatterlab falsify "P(mean >= eps) <= c*mu/eps" --law bounded --sharpen c
      shatterlab falsify "n^(k-1) + 1" --against bounding-function
    """
    quantity = _quantity(against, sets.take_shape(given))
    settings = {name: value for name, value in given.items() if value is not None}
    if (quantity is None) == ("law" not in settings):
        raise click.UsageError(
            "Give either --law, for a statement with P(...) or E(...), or --against, for a bound."
        )
    options.check_plot_file(plot)
    result: proofs_check.Bracket | Finding
    if sharpen is not None:
        result = proofs_check.sharpen(statement, sharpen, quantity, **settings)
        shown = result.refutation or result.survival
        is_refuted = result.surviving is None
    elif settings.keys() & {"between", "digits"}:
        raise click.UsageError("--between and --digits need --sharpen.")
    else:
        shown = result = proofs_check.falsify(statement, quantity, **settings)
        is_refuted = result.verdict == "refuted"
    if as_json:
        print_json(result.as_dict())
    else:
        say(repr(result))
    if plot is not None and shown is not None:
        _draw(shown, plot)
    click.get_current_context().exit(1 if is_refuted else 0)


def _quantity(against: str | None, shape: dict[str, Any]) -> Any:
    if against is not None and against.startswith("growth-"):
        return sets.hypothesis_set(against.removeprefix("growth-"), shape)
    if shape:
        raise click.UsageError(
            "--dim, --pieces, --degree and --no-bias need a set, such as --against growth-perceptrons"
        )
    return against


def _draw(finding: "Finding", path: str) -> None:
    from proofs_check import figures  # Matplotlib is slow to import.

    figures.save(finding, path)
    note(f"Wrote {path}")

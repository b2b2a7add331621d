"""``shatterlab simulate overfitting``: where a polynomial of high degree does worse than a simple one."""

from typing import TYPE_CHECKING, Any

import click

import simulations
from proofs_check.cli.common import options
from proofs_check.cli.common.output import note, print_json, print_table
from proofs_check.cli.simulate.estimates import print_trials
from proofs_check.cli.simulate.on_target import explain_unstable

if TYPE_CHECKING:
    from simulations.experiments.overfitting.maps import MapCell


@click.command()
@options.sizes("--n", "The numbers of examples.", default="60,80,100,120")
@options.sizes("--noise", "The standard deviations of the noise on the outputs.", default="0.3")
@options.sizes("--complexity", "The degrees of the random target.", default="20")
@options.sizes("--degrees", "The degrees of the simple fit and of the complex one.", default="2,10")
@click.option("--plot", metavar="FILE", help="Draw the map, as .png, .svg or .pdf, or write it as .csv.")
@options.trials(default="2000")
@options.running
def overfitting(plot: str | None, as_json: bool, **settings: Any) -> None:
    """E_out of a complex fit less that of a simple one, on random polynomial targets.

    Give several values for --n, and for either --noise or --complexity.

    \b
    Examples:
      shatterlab simulate overfitting --noise 0,0.5,1,1.5 --plot map.png
      shatterlab simulate overfitting --n 80,120 --complexity 5,10,20,50
    """
    options.check_plot_file(plot)
    found = simulations.overfitting_map(**settings)
    run = found.table[0].overfit
    if as_json:
        cells = list(map(_fields, found.table))
        print_json({"degrees": found.degrees, "trials": run.trials, "seed": run.seed, "cells": cells})
    else:
        print_table(*found.cells())
        explain_unstable(cell.overfit for cell in found.table)
        print_trials(run)
    if plot is not None:
        from proofs_check import figures  # Matplotlib is slow to import.

        figures.save(found, plot)
        note(f"Wrote {plot}")


def _fields(cell: "MapCell") -> dict[str, Any]:
    return cell._asdict() | {name: getattr(cell, name).as_dict() for name in ("simple", "complex", "overfit")}

"""The command line: a module for each command, and ``common`` for what they share.

It only parses and prints. The library is imported when a command runs, so that ``--help`` is quick.
"""

import click

from proofs_check.cli import (
    bound,
    certify,
    check,
    dichotomies,
    falsify,
    fit,
    growth,
    playground,
    plot,
    problems,
    prove,
    realize,
    report,
    select,
    simulate,
    vcdim,
)
from proofs_check.cli.common.program import Commands


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="shatterlab")
def main() -> None:
    """Learning theory, checked by proof, by exact enumeration and by simulation.

    Exit status: 0 if all is well, 1 if a claim fails, 2 for bad input.

    \b
    Example:
      shatterlab report
    """


for _command in (
    report.report,
    playground.playground,
    check.check,
    plot.plot,
    problems.problems,
    bound.bound,
    certify.certify,
    fit.command,
    select.command,
    falsify.falsify,
    prove.prove,
    growth.growth,
    dichotomies.dichotomies,
    realize.realize,
    vcdim.vcdim,
    simulate.simulate,
):
    main.add_command(_command)

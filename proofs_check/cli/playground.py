"""``shatterlab playground``: write the page that runs the library in a browser."""

import click

import proofs_check
from proofs_check.cli.common import options
from proofs_check.cli.common.output import print_json, say


@click.command()
@click.option(
    "--out",
    metavar="FILE",
    default="shatterlab-playground.html",
    show_default=True,
    help="The HTML file to write.",
)
@options.as_json
def playground(out: str, as_json: bool) -> None:
    """Write one HTML file in which anyone can try their own points, numbers and statements.

    It runs this library in the browser, with nothing installed and no network. The first build fetches
    a runtime, and needs the playground extra. A report that is then written beside it links to it.

    \b
    Example:
      shatterlab playground --out week3.html
    """
    size = proofs_check.write_playground(out).stat().st_size
    if as_json:
        print_json({"out": out, "bytes": size})
    else:
        say(f"Wrote {out} ({size / 1e6:.1f} MB)")

"""``shatterlab plot``: draw a figure of the gallery."""

from typing import Any

import click

from proofs_check.cli.common import options
from proofs_check.cli.common.output import print_json, print_table, say


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="[NAME [--PARAMETER VALUE]...]", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--out",
    metavar="PATH",
    help="A .png, .svg, .pdf or .csv file, or a folder.  [default: NAME.png, or gallery with --all]",
)
@click.option("--all", "everything", is_flag=True, help="Write every figure, its numbers and an index.")
@click.option(
    "--format",
    type=click.Choice(["png", "svg", "pdf", "csv"]),
    help="The file type, if --out does not give it.  [default: png, or every type with --all]",
)
@options.fixed_seed("The random seed of the simulated parts.")
@options.as_json
@click.option(
    "-h",
    "--help",
    "wants_help",
    is_flag=True,
    help="Show this help, or the parameters of the figure NAME, and exit.",
)
def plot(
    words: tuple[str, ...],
    out: str | None,
    everything: bool,
    format: str | None,
    seed: int,
    as_json: bool,
    wants_help: bool,
) -> None:
    """Draw a figure, or write its numbers as CSV. With no NAME, list the figures.

    \b
    Example:
      shatterlab plot bounds --d-vc 10 --delta 0.01 --out bounds.pdf
      shatterlab plot --all --format svg
    """
    if words and words[0].startswith("-"):
        raise click.UsageError(f"No such option {words[0]}. A figure's parameters go after its name.")
    if wants_help:
        say(_help_of(words[0]) if words else click.get_current_context().get_help())
    elif words and everything:
        raise click.UsageError("Give either a figure's name or --all.")
    elif words:
        _draw(words[0], list(words[1:]), out, format, seed, as_json)
    elif everything:
        _draw_all(out or "gallery", format, seed, as_json)
    elif out or format:
        raise click.UsageError("Give a figure's name, or --all.")
    else:
        _list(as_json)


def _draw(name: str, words: list[str], out: str | None, format: str | None, seed: int, as_json: bool) -> None:
    from proofs_check import figures
    from proofs_check.cli.common.processes import one_blas_thread

    parsed = _command_of(name).make_context(f"shatterlab plot {name}", words).params
    given = {key: value for key, value in parsed.items() if value is not None}
    out = out or f"{name}.{format or 'png'}"
    if format and not out.lower().endswith(f".{format}"):
        raise click.UsageError(f"--format {format} does not agree with --out {out}.")
    with one_blas_thread():
        figures.save(name, out, seed=seed, **given)
    if as_json:
        print_json({"name": name, "out": out, "seed": seed, "given": given, "caption": figures.caption(name)})
    else:
        say(f"Wrote {out}")


def _draw_all(folder: str, format: str | None, seed: int, as_json: bool) -> None:
    from proofs_check import figures
    from proofs_check.cli.common.processes import all_cores

    with all_cores(None, is_long=True) as workers:
        index = figures.write_gallery(folder, format=format, seed=seed, executor=workers)
    names = figures.figure_names()
    if as_json:
        print_json({"out": folder, "index": str(index), "seed": seed, "figures": names})
    else:
        say(f"Wrote {len(names)} figures; open {index}")


def _list(as_json: bool) -> None:
    from proofs_check import figures

    names = figures.figure_names()
    if as_json:
        print_json({n: {"caption": figures.caption(n), "parameters": figures.parameters(n)} for n in names})
    else:
        defaults = ("\n".join(f"{flag} {value}" for flag, value in _flags(n).items()) for n in names)
        print_table(
            ["figure", "parameters", "shows"], zip(names, defaults, map(figures.caption, names), strict=True)
        )


def _flags(name: str) -> dict[str, Any]:
    """A figure's parameters as command-line flags, with their defaults."""
    from proofs_check import figures

    return {f"--{key.replace('_', '-')}": value for key, value in figures.parameters(name).items()}


def _command_of(name: str) -> click.Command:
    """A parser of one figure's parameters. Their values stay text, which the library reads exactly."""
    from proofs_check import figures

    known: list[click.Parameter] = [
        click.Option(
            [flag], metavar="WORD" if isinstance(value, str) else "NUMBER", help=f"[default: {value}]"
        )
        for flag, value in _flags(name).items()
    ]
    return click.Command(
        name, params=known, help=figures.caption(name), epilog="See also: shatterlab plot -h"
    )


def _help_of(name: str) -> str:
    command = _command_of(name)
    return command.get_help(click.Context(command, info_name=f"shatterlab plot {name}"))

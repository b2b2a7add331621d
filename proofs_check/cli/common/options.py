"""Options that several commands share. Numbers stay text, so that the library reads them exactly."""

import functools
import logging
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import simulations
from theory.support.errors import InputError

if TYPE_CHECKING:
    from simulations.tables import Table

Reader = Callable[..., "Table"]
F = TypeVar("F", bound=Callable[..., Any])

PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".csv")

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed = click.option("--seed", type=int, help="The random seed.  [default: a new one, which is printed]")
workers = click.option(
    "--workers", type=int, help="The number of threads. It does not change the result.  [default: one a core]"
)
error = click.option(
    "--error",
    metavar="NAME",
    help="The error measure: zero-one, squared or cross-entropy.  [default: by the task]",
)
growth = click.option(
    "--growth",
    metavar="NAME",
    help="The growth function: sauer (the binomial sum), power (N^d_vc + 1), or the name of a hypothesis set,"
    " in place of --d-vc.  [default: sauer]",
)
columns = click.option(
    "--columns",
    metavar="A,B,...",
    type=lambda text: text.split(","),
    help="The input columns, by name or by position from 1.  [default: all that hold numbers]",
)


def _not_empty(value: str) -> str:
    if not value.strip():
        raise ValueError("it is empty")
    return value


def number(name: str, help: str, **settings: Any) -> Callable[[F], F]:
    """An option that takes 0.1, 1e-800 or 1/3."""
    return click.option(name, metavar="NUMBER", type=_not_empty, help=help, show_default=True, **settings)


def sizes(name: str, help: str, default: str) -> Callable[[F], F]:
    """An option that takes a list, as ``--n 10,100`` or as ``--n 10 --n 100``."""
    return click.option(
        name,
        metavar="N,...",
        multiple=True,
        default=[default],
        show_default=True,
        callback=lambda _context, _option, texts: ",".join(texts).split(","),
        help=help,
    )


where = click.option(
    "--where", metavar="CONDITIONS", help='Conditions on the variables, such as "n >= 30 and eps < mu".'
)
delta = number("--delta", "The probability that the guarantee fails.", default="0.05")
models = number("--m", "How many models were compared on these examples.", default="1")


def loss_range(help: str) -> Callable[[F], F]:
    """``--loss-range``, for a loss that need not lie from 0 to 1."""
    return click.option("--loss-range", metavar="LEAST,MOST", type=lambda text: text.split(","), help=help)


def fixed_seed(help: str) -> Callable[[F], F]:
    """``--seed``, for a command that gives the same answer each time by default."""
    return click.option("--seed", type=int, default=0, show_default=True, help=help)


def trials(default: str | None = "100000") -> Callable[[F], F]:
    """``--trials``, for a simulation."""
    return number("--trials", "The number of trials.", default=default)


def scheduler(function: Callable[..., None]) -> Callable[..., None]:
    """The option ``--scheduler``. The command gets an ``executor``, which is None without it."""

    @functools.wraps(function)
    def connected(*args: Any, scheduler: str | None, **settings: Any) -> None:
        from simulations.cluster import connect

        logging.getLogger("distributed.client").disabled = True  # It logs a traceback if the scheduler dies.
        with nullcontext() if scheduler is None else connect(scheduler) as executor:
            function(*args, executor=executor, **settings)

    help = "Run on the Dask cluster at this address, such as tcp://127.0.0.1:8786, with the same result."
    return click.option("--scheduler", metavar="ADDRESS", help=help)(connected)


def reading(function: Callable[..., None]) -> Callable[..., None]:
    """The options that settle how files are read. The command gets ``read``, which gives a file's table."""

    @functools.wraps(function)
    def with_reader(*args: Any, **given: Any) -> None:
        how = {name: given.pop(name) for name in ("header", "decimal", "encoding", "sheet")}
        function(*args, read=lambda *file: simulations.read_table(*file, **how), **given)

    for option in (
        click.option("--sheet", metavar="NAME", help="The sheet to read, if a spreadsheet has several."),
        click.option(
            "--encoding", metavar="NAME", help="The text encoding, such as big5.  [default: detected]"
        ),
        click.option("--decimal", metavar="point|comma", help="The decimal mark.  [default: detected]"),
        click.option(
            "--header/--no-header",
            default=None,
            help="Whether the first row holds column names.  [default: detected]",
        ),
    ):
        with_reader = option(with_reader)
    return with_reader


def check_not_an_input(out: str | None, *inputs: str | None) -> None:
    """Refuse to write over a file that the command reads."""
    from theory.support import arguments

    if out is None or not (target := arguments.path(out, "the output")).exists():
        return
    for path in (arguments.path(name) for name in inputs if name is not None):
        if path.exists() and path.samefile(target):
            raise InputError(
                f"{out} is an input, and writing to it would lose its content; name another file"
            )


def check_plot_file(file: str | None) -> None:
    """Refuse a ``--plot`` that cannot be written, before the slow work whose result it draws."""
    from proofs_check.engine.files import require_writable

    if file is None:
        return
    if Path(file).suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"--plot needs a file that ends in one of {', '.join(PLOT_SUFFIXES)}, not {file!r}")
    require_writable(file)


def running(function: Callable[..., None]) -> Callable[..., None]:
    """The options of every simulation: ``--seed``, ``--workers``, ``--scheduler`` and ``--json``."""
    return seed(workers(scheduler(as_json(function))))

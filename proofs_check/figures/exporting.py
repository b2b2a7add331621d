"""Figures as files: one, or the whole gallery with its index."""

import os
from concurrent.futures import Executor
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from proofs_check.engine.files import replacing
from proofs_check.figures.canvas import IMAGE_METADATA, image_of
from proofs_check.figures.gallery import figure, figure_names
from proofs_check.figures.series import as_csv
from proofs_check.figures.sources import sources
from theory import InputError
from theory.support import arguments

FORMATS = (*IMAGE_METADATA, "csv")


def render(subject: Any, format: str, /, **given: Any) -> bytes:
    """Draw a figure, and return the content of its file.

    Parameters
    ----------
    subject : str or object
        A figure's name, a result or a fitted model, as for `figure`.
    format : {"png", "svg", "pdf", "csv"}
        The file type. A CSV holds the figure's numbers.
    **given : object
        Passed to `figure`.

    Returns
    -------
    bytes
        The same for the same seed, with the same versions of the libraries.

    See Also
    --------
    save : Write it to a file.

    Examples
    --------
    >>> from proofs_check import figures
    >>> figures.render("logistic-losses", "csv").decode("utf-8-sig").splitlines()[0]
    'panel,title,series,piece,x_label,y_label,x,y,value'
    """
    format = _read_format(format)
    return _encode(figure(subject, **given), format)


def save(subject: Any, path: str | os.PathLike[str], /, **given: Any) -> None:
    """Draw a figure into a file.

    Parameters
    ----------
    subject : str or object
        A figure's name, a result or a fitted model, as for `figure`.
    path : str or path-like
        A ``.png``, ``.svg``, ``.pdf`` or ``.csv`` file. It is replaced only if the drawing succeeds.
    **given : object
        Passed to `figure`.

    See Also
    --------
    write_gallery : Save every named figure.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from proofs_check import figures
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     figures.save("logistic-losses", f"{folder}/losses.csv")
    ...     [file.name for file in pathlib.Path(folder).iterdir()]
    ['losses.csv']
    """
    with replacing(path) as stream:
        stream.write(render(subject, Path(path).suffix[1:].lower(), **given))


def write_gallery(
    folder: str | os.PathLike[str],
    *,
    format: str | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> Path:
    """Write every named figure, its numbers as CSV, and an index page into a folder.

    Parameters
    ----------
    folder : str or path-like
        It is created if need be. Files of the same names are replaced.
    format : {"png", "svg", "pdf", "csv"}, optional
        Write only this file type, beside the PNG for the index and the CSV. By default, all four.
    seed : int, default 0
        The random seed of their simulations.
    executor : concurrent.futures.Executor, optional
        Draws the figures, for example in other processes.

    Returns
    -------
    pathlib.Path
        The path of ``index.html``, which shows the figures by topic and by their source.

    See Also
    --------
    save : Write one figure.

    Examples
    --------
    >>> from proofs_check import figures
    >>> figures.write_gallery("gallery", format="svg").name  # doctest: +SKIP
    'index.html'
    """
    from proofs_check.engine.jobs import Job, run_jobs
    from proofs_check.figures.contents import contents

    formats = FORMATS if format is None else tuple(dict.fromkeys(["png", _read_format(format), "csv"]))
    names = figure_names()
    seed = arguments.whole(seed, "seed", least=0)
    index = arguments.path(folder, "folder") / "index.html"
    if index.parent.suffix[1:].lower() in FORMATS:
        raise InputError(f"the gallery needs a folder, and {folder} is the name of a file")
    try:
        index.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    with replacing(index) as stream:
        jobs = [Job(partial(_files_of, name, formats, seed)) for name in names]
        for files in run_jobs("Drawing figures", jobs, executor):
            for file_name, content in files.items():
                with replacing(index.with_name(file_name)) as file:
                    file.write(content)
        page = resources.files("proofs_check.figures").joinpath("gallery.html").read_text(encoding="utf-8")
        template = jinja2.Template(page, autoescape=True)
        stream.write(template.render(topics=contents(seed), sources=sources(), formats=formats).encode())
    return index


def _files_of(name: str, formats: tuple[str, ...], seed: int) -> dict[str, bytes]:
    drawn = figure(name, seed=seed)
    return {f"{name}.{kind}": _encode(drawn, kind) for kind in formats}


def _read_format(format: str) -> str:
    return arguments.one_of(format, "the file's type", FORMATS)


def _encode(drawn: Figure, format: str) -> bytes:
    return as_csv(drawn) if format == "csv" else image_of(drawn, format)

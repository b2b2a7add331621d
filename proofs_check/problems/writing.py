"""Writing problem sets into a folder: the sheets, the key, a practice page and the quiz exports."""

import os
import re
import unicodedata
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import jinja2

from proofs_check.engine.files import replacing
from proofs_check.problems import quizzes, texts
from proofs_check.problems.sets import SetProblem
from theory.support import arguments, progress
from theory.support.errors import InputError
from theory.support.formatting import quote


def write_problem_sets(
    folder: str | os.PathLike[str],
    problems: list[SetProblem],
    *,
    practice: list[SetProblem] | None = None,
    title: str = "Problem set",
) -> Path:
    """Write a sheet for each student, one key, and question banks for Moodle and Canvas.

    Parameters
    ----------
    folder : str or path-like
        A new or empty folder, so that no earlier sheet is lost or left beside a key that does not fit it.
    problems : list of SetProblem
        From :func:`problem_sets`.
    practice : list of SetProblem, optional
        Other problems, for a page that marks itself and so holds their answers. Any that is also on a
        student's sheet is left out.
    title : str, default "Problem set"
        The heading of every page.

    Returns
    -------
    pathlib.Path
        The folder. Only ``sheets/`` and ``practice.html`` are for students.

    See Also
    --------
    problem_sets : Draws the problems.

    Examples
    --------
    >>> import tempfile
    >>> from proofs_check import problem_sets, write_problem_sets
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     written = write_problem_sets(folder, problem_sets(["Ada"], seed=1, chapters="growth"))
    ...     sorted(file.name for file in (written / "sheets").iterdir())
    ['1-ada.html', '1-ada.tex']
    """
    target = empty_folder(folder)
    title = texts.read_heading(title, "the title")
    problems = _read_problems(problems, "problems")
    sheets: dict[str, list[SetProblem]] = {}
    for one in problems:
        sheets.setdefault(one.student, []).append(one)

    files = {
        "moodle.xml": quizzes.moodle_xml(problems, title),
        "canvas-qti.zip": quizzes.canvas_qti(problems, title),
    }
    for suffix in "html", "tex":
        files[f"key.{suffix}"] = _render(f"sheets.{suffix}", title=title, sheets=sheets, is_key=True)
    for number, (student, own) in enumerate(sheets.items(), 1):
        progress.report("Typesetting sheets", number / len(sheets))
        stem = f"sheets/{number:0{len(str(len(sheets)))}}-{_file_name(student)}"
        for suffix in "html", "tex":
            files[f"{stem}.{suffix}"] = _render(f"sheets.{suffix}", title=title, sheets={student: own})
    if practice is not None:
        assigned = {one.problem.question for one in problems}
        others = [one for one in _read_problems(practice, "practice") if one.problem.question not in assigned]
        files["practice.html"] = _render("practice.html", title=title, pools=quizzes.pools(others))
    _write_all_or_none(target, files)
    return target


def empty_folder(folder: str | os.PathLike[str]) -> Path:
    """A folder that is new or empty, and can be written."""
    target = arguments.path(folder, "folder")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{folder} is not an empty folder; name a new one, so that no earlier key is lost")
    nearest = next(place for place in (target, *target.parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write {folder}: {nearest} is no folder that you may write in")
    return target


def _read_problems(given: object, name: str) -> list[SetProblem]:
    problems = arguments.listed(given, name)
    if not problems or not all(isinstance(one, SetProblem) for one in problems):
        raise InputError(f"{name} must be a list that problem_sets gave, not {quote(given)}")
    return problems


def _write_all_or_none(folder: Path, files: dict[str, bytes]) -> None:
    """After Ctrl-C or a full disk the folder is empty, so that no key is left with only some sheets."""
    (folder / "sheets").mkdir(parents=True)
    with ExitStack() as undo:
        undo.callback((folder / "sheets").rmdir)
        for done, (name, content) in enumerate(files.items()):
            progress.report("Writing files", done / len(files))
            undo.callback((folder / name).unlink, missing_ok=True)
            with replacing(folder / name) as stream:
                stream.write(content)
        undo.pop_all()


def _file_name(student: str) -> str:
    """Letters and digits of any script, which every file system takes."""
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", student).lower()))[:40] or "student"


def _render(template: str, **values: Any) -> bytes:
    return _TEMPLATES.get_template(template).render(**values).encode()


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("proofs_check.problems"),
    autoescape=jinja2.select_autoescape(),
    # LaTeX is full of braces, so the templates use other brackets.
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<<",
    variable_end_string=">>",
    comment_start_string="<#",
    comment_end_string="#>",
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"asked": texts.asked, "worked": quizzes.worked}
_TEMPLATES.filters |= {
    "html": texts.as_html,
    "latex": texts.as_latex,
    "latex_text": texts.latex_text,
    "decimal": texts.decimal,
    "grid_edges": texts.grid_edges,
}

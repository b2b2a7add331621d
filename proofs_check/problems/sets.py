"""Drawing each student's problems."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from proofs_check.engine.catalogue import chapters as report_chapters
from proofs_check.engine.discovery import modules_of
from proofs_check.engine.user_code import Script, describe_error
from proofs_check.problems.problem import TOLERANCE, Answer, Problem, ProblemKind
from proofs_check.problems.texts import read_heading
from theory.support import arguments, progress
from theory.support.errors import InputError, TooLargeError

MAX_STUDENTS = 2000

_TRIES_FOR_NEW_NUMBERS = 10
_MAX_TRIES = 2000
_MAX_OPTIONS = 4


@dataclass(frozen=True)
class SetProblem:
    """A problem on one student's sheet."""

    student: str
    kind: str
    problem: Problem
    options: list[tuple[Answer, str | None]]
    """For a multiple choice, each answer with the mistake that leads to it, or None for the right one."""


def built_in_kinds() -> list[ProblemKind]:
    """Every kind that comes with Shatterlab, in the order of the report's chapters."""
    modules = modules_of(f"{__package__}.kinds")
    kinds = [value for module in modules for value in vars(module).values() if isinstance(value, ProblemKind)]
    order = list(report_chapters())
    return sorted(kinds, key=lambda kind: order.index(kind.chapter))


def read_kinds(path: str | os.PathLike[str]) -> list[ProblemKind]:
    """Run an instructor's Python file, and collect the kinds that it defines."""
    variables = Script.at(path, "kinds of problem").run()
    if not (kinds := [value for value in variables.values() if isinstance(value, ProblemKind)]):
        raise InputError(f"{path} defines no kind of problem: put @problem_kind() above a function")
    return kinds


def problem_sets(
    students: int | Iterable[str],
    *,
    seed: int,
    chapters: str | Iterable[str] = (),
    kinds: Iterable[str | ProblemKind] = (),
    multiple_choice: bool = False,
) -> list[SetProblem]:
    """Draw one problem of each chosen kind for each student.

    A student's numbers differ from those of earlier students, as far as the kind has enough. Adding a
    student at the end, or another kind, changes no other problem.

    Parameters
    ----------
    students : int or list of str
        Their number, or their names.
    seed : int
        The same seed gives the same problems.
    chapters : str or list of str, optional
        Take every built-in kind of these chapters.
    kinds : list of str or ProblemKind, optional
        Take these too, by name or as made by :func:`problem_kind`. With neither, all built-in kinds.
    multiple_choice : bool, default False
        Whether to offer options. The wrong ones come from real mistakes.

    Returns
    -------
    list of SetProblem
        Each has the ``student``, the ``kind``, the ``problem`` and its ``options``.

    See Also
    --------
    write_problem_sets : Writes the sheets, the key and the exports.

    Examples
    --------
    >>> from proofs_check import problem_sets
    >>> [(one.student, one.kind) for one in problem_sets(["Ada", "Bo"], seed=1, chapters="bounding")]
    [('Ada', 'bounding-function'), ('Bo', 'bounding-function')]
    """
    names = _read_students(students)
    seed = arguments.whole(seed, "seed", least=0)
    chosen = _choose_kinds(chapters, kinds)
    has_options = arguments.flag(multiple_choice, "multiple_choice")
    used: set[str] = set()
    problems = []
    for done, name in enumerate(names):
        progress.report("Drawing problems", done / len(names))
        for kind in chosen:
            rng = Random(f"{seed} {kind.name} {name}")
            problem = _draw(kind, rng, used, has_options)
            options = _options(problem) if has_options else []
            problems.append(SetProblem(name, kind.name, problem, rng.sample(options, len(options))))
    return problems


def _read_students(students: int | Iterable[str]) -> list[str]:
    if not arguments.is_list(students):
        count = arguments.whole(students, "students", most=MAX_STUDENTS)  # type: ignore[arg-type]
        return [f"Student {number}" for number in range(1, count + 1)]
    listed = arguments.listed(students, "students")
    if len(listed) > MAX_STUDENTS:
        raise TooLargeError(f"there are over {MAX_STUDENTS:,} students")
    if not listed:
        raise InputError("there must be at least one student")
    names = [read_heading(str(name), "a student's name") for name in listed]
    if twice := [name for place, name in enumerate(names) if name in names[:place]]:
        raise InputError(f"two students are called {twice[0]}; add something that tells them apart")
    return names


def _choose_kinds(chapters: str | Iterable[str], kinds: Iterable[str | ProblemKind]) -> list[ProblemKind]:
    known = {kind.name: kind for kind in built_in_kinds()}
    known_chapters = dict.fromkeys(kind.chapter for kind in known.values())
    wanted = [arguments.one_of(name, "chapter", known_chapters) for name in _as_list(chapters, "chapters")]
    chosen = [kind for kind in known.values() if kind.chapter in wanted]
    for kind in _as_list(kinds, "kinds"):
        chosen.append(kind if isinstance(kind, ProblemKind) else known[arguments.one_of(kind, "kind", known)])
    chosen = list(dict.fromkeys(chosen or known.values()))
    if len({kind.name for kind in chosen}) < len(chosen):
        raise InputError("two kinds of problem have the same name; rename one of the functions")
    return chosen


def _as_list(given: object, name: str) -> list[object]:
    return arguments.listed(given, name) if arguments.is_list(given) else [given]


def _draw(kind: ProblemKind, rng: Random, used: set[str], has_options: bool) -> Problem:
    repeats = 0
    for _ in range(_MAX_TRIES):
        problem = _call(kind, rng)
        if problem is None:
            continue
        if has_options and len(problem.mistakes) > 1 and len(_options(problem)) < 3:
            continue  # Too many of the mistakes happen to give the same answer.
        numbers = f"{kind.name} {problem.parameters}"
        if numbers not in used or repeats == _TRIES_FOR_NEW_NUMBERS:
            used.add(numbers)
            return problem
        repeats += 1
    raise InputError(f"{kind.name} gave no usable problem in {_MAX_TRIES:,} tries")


def _call(kind: ProblemKind, rng: Random) -> Problem | None:
    try:
        with progress.listening(None):  # Its own steps would hide the class's progress.
            problem = kind.draw(rng)
    except Exception as error:
        raise InputError(describe_error(error, kind.draw.__code__.co_filename)) from error
    if not isinstance(problem, Problem | None):
        raise InputError(f"{kind.name} must return a Problem, or None to draw again")
    return problem


def _options(problem: Problem) -> list[tuple[Answer, str | None]]:
    """The right answer, and the mistakes whose results clearly differ from it and from each other."""
    options: list[tuple[Answer, str | None]] = [(problem.answer, None)]
    closeness = 0 if isinstance(problem.answer, int) else 3 * TOLERANCE
    for mistake, value in problem.mistakes.items():
        if all(not math.isclose(value, other, rel_tol=closeness) for other, _ in options):
            options.append((value, mistake))
    return options[:_MAX_OPTIONS] if len(options) > 1 else []

"""``shatterlab problems``: problem sets with fresh numbers for each student."""

from typing import TYPE_CHECKING, Any

import click

import proofs_check
from proofs_check.cli.common import options
from proofs_check.cli.common.output import note, print_json, print_table, say
from theory.support.formatting import counted

if TYPE_CHECKING:
    from proofs_check.problems.sets import SetProblem

PRACTICE_VARIANTS = 8


@click.command()
@click.option(
    "--students", metavar="N|FILE", default="1", show_default=True, help="Their number, or a class list."
)
@click.option("--chapter", "chapters", metavar="NAME", multiple=True, help="Take its kinds. May be repeated.")
@click.option("--kind", "kinds", metavar="NAME", multiple=True, help="Take this kind. May be repeated.")
@click.option(
    "--kinds", "files", metavar="FILE", multiple=True, help="Take the kinds in your own Python file."
)
@click.option(
    "--multiple-choice", is_flag=True, help="Offer options, of which the wrong ones are real mistakes."
)
@click.option("--title", default="Problem set", show_default=True, help="The heading of every page.")
@click.option(
    "--out", metavar="FOLDER", help="A new or empty folder.  [default: problems, or none with --json]"
)
@click.option("--list", "only_list", is_flag=True, help="List the kinds of problem, and write nothing.")
@click.option("--encoding", metavar="NAME", help="The class list's text encoding.  [default: detected]")
@click.option("--sheet", metavar="NAME", help="The class list's sheet, if a spreadsheet has several.")
@options.seed
@options.as_json
def problems(
    students: str,
    files: list[str],
    out: str | None,
    seed: int | None,
    only_list: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Write a sheet of problems for each student, with a key, a practice page and quiz exports.

    With no --chapter, --kind or --kinds, each student gets one problem of every kind.

    \b
    Examples:
      shatterlab problems --list
      shatterlab problems --chapter growth --students 30 --seed 1 --json
    """
    from proofs_check.problems.class_list import read_class_list
    from proofs_check.problems.sets import built_in_kinds, read_kinds
    from proofs_check.problems.texts import read_heading
    from proofs_check.problems.writing import empty_folder
    from simulations.runner import read_seed

    own = [kind for file in files for kind in read_kinds(file)]
    if only_list:
        rows = [{"chapter": kind.chapter, "kind": kind.name} for kind in (*built_in_kinds(), *own)]
        if as_json:
            print_json(rows)
        else:
            print_table(["chapter", "kind"], (list(row.values()) for row in rows))
        return

    folder = None if as_json and out is None else empty_folder("problems" if out is None else out)
    title = read_heading(given["title"], "the title")
    names: Any = students
    if not students.lstrip("-").isdecimal():
        names = read_class_list(students, given["encoding"], given["sheet"])
    choice: dict[str, Any] = {
        "seed": read_seed(seed),
        "chapters": given["chapters"],
        "kinds": [*given["kinds"], *own],
    }
    drawn = proofs_check.problem_sets(names, multiple_choice=given["multiple_choice"], **choice)
    if folder:
        practice = proofs_check.problem_sets([f"practice {i}" for i in range(PRACTICE_VARIANTS)], **choice)
        proofs_check.write_problem_sets(folder, drawn, practice=practice, title=title)
    if as_json:
        note(f"Seed {choice['seed']}")
        print_json(list(map(_fields, drawn)))
    else:
        say(f"Wrote {counted(len(drawn), 'problem')} to {folder}, with seed {choice['seed']}.")
        say("Students get sheets/ and practice.html. The key and the quiz exports hold the answers.")


def _fields(one: "SetProblem") -> dict[str, Any]:
    from proofs_check.problems.quizzes import worked
    from proofs_check.problems.texts import asked, one_line

    fields: dict[str, Any] = {
        "student": one.student,
        "kind": one.kind,
        "parameters": one.problem.parameters,
        "question": asked(one.problem, bool(one.options)),
        "answer": one.problem.answer,
        "solution": one_line(worked(one)),
    }
    if one.options:
        fields["options"] = [{"answer": value, "mistake": mistake} for value, mistake in one.options]
    return fields

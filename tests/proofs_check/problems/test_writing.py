import json
import re
import shlex
import zipfile
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from proofs_check import Problem, problem_sets, write_problem_sets
from proofs_check.cli import main
from proofs_check.problems.class_list import read_class_list
from theory import InputError
from theory.support import progress

OWN_KIND = """
from proofs_check import Problem, problem_kind

@problem_kind()
def secret(rng):
    n = rng.randint(1, 9)
    return Problem(
        parameters={"n": n}, question=f"Is *{n}* <b> & $x < {n}$ worth $5?", answer=987654, solution="Hidden."
    )
"""


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(main, ["problems", *shlex.split(line)], catch_exceptions=False)


def test_the_seed_fixes_the_problems_whoever_is_added():
    few = problem_sets(2, seed=1, chapters="growth")
    more = problem_sets(3, seed=1, chapters=["growth", "em"])
    assert all(one in more for one in few)
    assert few != problem_sets(2, seed=2, chapters="growth")


def test_names_and_questions_stay_text_and_sheets_hold_no_answer():
    Path("own.py").write_text(OWN_KIND)
    Path("class.csv").write_text("Name\n../<script>\n\\input{x} 100%\n李明\n", encoding="utf-8")
    assert run("--students class.csv --kinds own.py --seed 1 --out set").exit_code == 0
    sheets = {path.name: path.read_text(encoding="utf-8") for path in Path("set/sheets").iterdir()}
    assert {Path(name).stem for name in sheets} == {"1-script", "2-input-x-100", "3-李明"}
    assert not any("987654" in text or "Hidden" in text for text in sheets.values())
    assert "../&lt;script&gt;" in sheets["1-script.html"]
    assert "&lt;b&gt; &amp; <math" in sheets["1-script.html"]
    assert r"\textbackslash{}input\{x\} 100\%" in sheets["2-input-x-100.tex"]
    assert r"worth \$5?" in sheets["2-input-x-100.tex"]
    assert all("987654" in Path("set", name).read_text(encoding="utf-8") for name in ("key.html", "key.tex"))
    with zipfile.ZipFile("set/canvas-qti.zip") as package:
        assert not any(b"&lt;em&gt;" in package.read(name) for name in package.namelist())


@pytest.mark.parametrize("option", ["", "--multiple-choice"])
def test_the_exports_mark_the_keys_answers_as_right(option):
    drawn = json.loads(run(f"--chapter growth --chapter em --seed 2 --out set --json {option}").stdout)
    assert drawn[0].keys() - {"options"} == {
        "student",
        "kind",
        "parameters",
        "question",
        "answer",
        "solution",
    }
    answers = pytest.approx([float(Fraction(one["answer"])) for one in drawn], rel=1e-3)
    moodle = ElementTree.parse("set/moodle.xml")
    assert [float(text.text) for text in moodle.iterfind("question/answer[@fraction='100']/text")] == answers

    with zipfile.ZipFile("set/canvas-qti.zip") as package:
        quiz = ElementTree.fromstring(package.read(package.namelist()[-1]))
    marked = []
    for item in quiz.iterfind(".//{*}item"):
        rule = item.find(".//{*}respcondition[{*}setvar]")
        if option:
            right = item.find(f".//{{*}}response_label[@ident='{rule.findtext('.//{*}varequal')}']")
            marked.append(float(right.findtext(".//{*}mattext").strip("</p>")))
        else:
            marked.append((float(rule.findtext(".//{*}vargte")) + float(rule.findtext(".//{*}varlte"))) / 2)
    assert marked == answers


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace\r\n\r\nBo Li\r\n",
        "Week 3\nID;First name;Last name;Email\n1;Ada;Lovelace;a@example.org\n2;Bo;Li;b@example.org\n",
        '\ufeffSTUDENT,Section\n"Ada Lovelace",1\nBo Li,2\n',
        "Student,ID\n    Points Possible,\nAda Lovelace,1\nBo Li,2\n",
        "Name,First name,Last name\nAda Lovelace,Ada,Lovelace\nBo Li,Bo,Li\n",
    ],
)
def test_a_class_list_as_people_save_it(text):
    Path("class.csv").write_bytes(text.encode())
    assert read_class_list("class.csv") == ["Ada Lovelace", "Bo Li"]


def test_a_line_break_in_a_cell_parts_the_words_of_a_name():
    Path("class.csv").write_text('Name\n"Ada\nLovelace"\n')
    [one] = json.loads(run("--students class.csv --chapter bounding --json").stdout)
    assert one["student"] == "Ada Lovelace"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--students 0", "at least 1"),
        ("--students 99999", "at most"),
        ("--students twice.txt", "two students are called Al"),
        ("--students nobody.txt", "No such file"),
        ("--chapter grwth", "growth"),
        ("--kinds twice.txt", ".py file"),
        ("--out .", "not an empty folder"),
        ("--out twice.txt/set", "is no folder"),
        ("--title ''", "1 to 200 characters"),
        ("--title a\x07b", "control character"),
        ("--title a\udcffb", "not UTF-8"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(line, cause):
    Path("twice.txt").write_text("Al\nAl\n")
    result = run(line)
    assert (result.exit_code, [path.name for path in Path().iterdir()]) == (2, ["twice.txt"])
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('Al\n"Bo\nCy\n', "line 2: a quote is never closed"),
        ("Name,ID\nAl,1\n,2\n", "line 3: the student has no name"),
        ("x" * 200_000, "not a class list|1 to 200 characters"),  # SciPy's ARFF reader lifts csv's own limit.
        ("x" * 201, "1 to 200 characters"),
    ],
    ids=["quote", "no name", "huge", "long"],
)
def test_a_damaged_class_list_is_refused(text, cause):
    Path("class.csv").write_text(text)
    assert re.search(cause, run("--students class.csv").stderr)


@pytest.mark.parametrize(
    "fault",
    [{"question": " "}, {"solution": None}, {"question": "a\x07"}, {"points": [1]}, {"points": [(0, 10**9)]}],
)
def test_a_problem_that_no_sheet_could_show_is_refused(fault):
    with pytest.raises(InputError):
        Problem(**{"parameters": {}, "question": "Why?", "answer": 1, "solution": "So."} | fault)


def test_any_parameters_reach_json():
    parameters = '{"n": __import__("numpy").int64(3), (1, 2): {5}}'
    Path("own.py").write_text(OWN_KIND.replace('{"n": n}', parameters))
    assert json.loads(run("--kinds own.py --json").stdout)[0]["parameters"] == {"n": 3, "(1, 2)": "{5}"}


def test_a_link_in_a_formula_is_refused():
    Path("own.py").write_text(OWN_KIND.replace('"Hidden."', r'r"$\href{page}{x}$"'))
    assert "cannot typeset" in run("--kinds own.py").stderr


@pytest.mark.parametrize("problems", [[], None, [1]])
def test_only_drawn_problems_are_written(problems):
    with pytest.raises(InputError, match="problems must be a list"):
        write_problem_sets("set", problems)


def test_ctrl_c_while_the_files_are_written_leaves_none():
    def interrupt(task, share):
        if task == "Writing files" and share > 0.7:
            raise KeyboardInterrupt

    problems = problem_sets(2, seed=1, chapters="bounding")
    with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
        write_problem_sets("set", problems)
    assert not any(Path("set").iterdir())

"""Reports of chosen chapters, an instructor's own claims, and executors."""

import html
import json
import multiprocessing
import pickle
import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import proofs_check
from proofs_check import Topic, case, exact
from tests.proofs_check.test_cli import run
from theory import InputError

WEEK = """
from proofs_check import Topic, case, cited, exact

week = Topic(title="Week 3", question="Who wins?")

@week.claim("squares", "Squares lose")
def squares(lab):
    "$N^2 < 2^N$ for $N$ from 5 to 99."
    yield exact("Every such N", (case(n**2 < 2**n, n=n) for n in range(5, 100)))

@week.claim("hard", "It is hard")
def hard(lab):
    "No program can check this."
    yield cited("A book, page 1.")
"""


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("week.py").write_text(WEEK)


def read(name="shatterlab-report.html"):
    return Path(name).read_text(encoding="utf-8")


def test_a_report_of_chosen_chapters_can_be_made_again_by_its_own_commands():
    assert "vc-dimension" in run("report --list").stdout
    assert run("report --chapter vc-dimension --claims week.py --title 'A <b> week'").exit_code == 0
    page = read()
    ids = [claim.id for claim in proofs_check.chapters()["vc-dimension"].claims]
    assert re.findall(r'<article id="(.*?)"', page) == [*ids, "squares", "hard"]
    assert "<h1>A &lt;b&gt; week</h1>" in page
    assert re.search(r'id="hard" data-verdict="cited".*Reference.*A book, page 1', page, re.DOTALL)
    *_, recheck, _, again = (html.unescape(line) for line in re.findall(r"<code>shatterlab (.*?)<", page))
    assert [(r["id"], r["verdict"]) for r in json.loads(run(f"{recheck} --json").stdout)] == [
        ("squares", "verified")
    ]
    assert run(f"{again} --out again.html").exit_code == 0
    assert read("again.html") == page


def test_a_false_claim_of_ones_own_is_refuted():
    Path("week.py").write_text(WEEK.replace("range(5,", "range(4,"))
    result = run("check --claims week.py")
    assert result.exit_code == 1
    assert "N = 4" in result.stdout
    assert "squares" not in proofs_check.all_claims()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"squares"', '"hoeffding"', "2 different claims have the id hoeffding"),
        ('"squares"', '"Two words"', "week.py, line 6: InputError: a claim's id"),
        ('"No program can check this."', "", "needs a docstring"),
        ("$N^2", r"$\\nosuch", "cannot typeset"),
        ("$N^2", "$N^2^3", "cannot typeset"),
        ('"Squares lose"', '"Squares lose", figure="bound"', "figure"),
        ("week = ", "week == ", "week.py, line 4: NameError"),
        ("def hard", "deaf hard", "SyntaxError"),
        ("@week", "# @week", "defines no Topic with a claim"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(old, new, message):
    Path("week.py").write_text(WEEK.replace(old, new))
    result = run("report --claims week.py")
    assert result.exit_code == 2
    assert message in result.stderr
    assert not Path("shatterlab-report.html").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"chapters": ["grwoth"]}, "growth"),
        ({"chapters": 3}, "chapter"),
        ({"chapters": []}, "at least one claim"),
        ({"chapters": Topic(title="Empty")}, "at least one claim"),
        ({"executor": 2}, "executor must be"),
    ],
)
def test_bad_arguments_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        proofs_check.write_report(**settings)


def test_a_claim_that_yields_no_evidence_is_undecided_and_may_be_written_again():
    topic = Topic(title="Notebook")
    for found, verdict in (True, "undecided"), (exact("Once", [case(True)]), "verified"):

        @topic.claim("again", "Again")
        def again(lab, found=found):
            "It holds."
            yield found

        assert [result.verdict for result in proofs_check.check_all(topic.claims)] == [verdict]


def test_other_processes_make_the_same_page():
    chapters = ["bounding", *proofs_check.read_topics("week.py")]
    here = proofs_check.write_report("here.html", chapters=chapters, seed=3)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        there = proofs_check.write_report("there.html", chapters=chapters, seed=3, executor=executor)
        coins = proofs_check.check_all(["coin-150"], seed=3, executor=executor)
    assert [result.as_dict() for result in there] == [result.as_dict() for result in here]
    assert read("there.html") == read("here.html")
    assert coins == proofs_check.check_all(["coin-150"], seed=3)


def test_evidence_may_travel_piece_by_piece_as_dask_sends_it():
    result = proofs_check.check("break-point-upward", seed=0)
    copy = replace(result, evidence=tuple(pickle.loads(pickle.dumps(item)) for item in result.evidence))
    assert copy.as_dict() == result.as_dict()
    assert sum(len(item.lemmas) for item in copy.evidence) > len(copy.lemmas)


def test_threads_give_the_same_results():
    ids = ["hoeffding", "coin-150", "b-recursion", "perceptron-learnable"]
    with ThreadPoolExecutor(4) as executor:
        results = proofs_check.check_all(ids, seed=3, executor=executor)
    assert results == proofs_check.check_all(ids, seed=3)

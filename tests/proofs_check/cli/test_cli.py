import inspect
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from docutils.core import publish_doctree

import simulations
import theory
from proofs_check.cli import main


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("points.csv").write_text("x,y\n0,0\n0,1\n1,0\n1,1\n")
    Path("predictions.csv").write_text("label,probability\n1,0.9\n0,0.2\n")
    Path("signs.csv").write_text("a,b\n0,0\n0,1\n1,1\n")
    Path("labelled.csv").write_text("x,y,class\n0,0,1\n0,1,-1\n1,0,-1\n1,1,1\n")


def run(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def answer(line):
    result = run(f"{line} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout, parse_constant=pytest.fail)


def commands(group):
    for command in group.commands.values():
        yield command
        if hasattr(command, "commands"):
            yield from commands(command)


def estimates(found):
    """The objects with an interval, at any depth of some JSON."""
    objects = []
    json.loads(json.dumps(found), object_hook=lambda one: objects.append(one) or one)
    return [one for one in objects if isinstance(one.get("interval"), list)]


@pytest.mark.parametrize("command", list(commands(main)), ids=lambda command: command.name)
def test_the_examples_in_the_help_run(command):
    examples = re.findall(r"^ +shatterlab (.*)", command.help, re.MULTILINE)
    assert examples
    # The whole report, the playground and the whole gallery have tests of their own.
    for example in (line for line in examples if not line.startswith(("report", "playground", "plot --all"))):
        assert run(example).exit_code == 0
        assert (found := answer(f"{example} --trials 3" if example.startswith("simulate") else example))
        assert all({"value", "stderr"} <= estimate.keys() for estimate in estimates(found))


def test_check():
    [result] = answer("check b-recursion --seed 3")
    assert (result["id"], result["verdict"], result["seed"]) == ("b-recursion", "proved", 3)
    assert "given the pairing argument" in run("check b-recursion").stdout


def test_a_failing_claim_sets_the_exit_status(monkeypatch):
    monkeypatch.setattr(theory.Rays, "_growth", lambda self, n: n + 2)
    for line in "check growth-rays", "report --chapter growth":
        result = run(line)
        assert result.exit_code == 1
        assert "refuted" in result.stdout
    assert 'href="#growth-rays">growth-rays' in Path("shatterlab-report.html").read_text(encoding="utf-8")


def test_bound_solves_for_what_is_left_out():
    assert {a["bound"]: a["n"] for a in answer("bound --d-vc 3 --eps 0.1 --delta 0.1")}["VC"] == 27735
    assert answer("bound --m 100 --eps 0.05 --delta 0.03")[-1]["n"] == 1761
    assert answer("bound --d-vc 50 --n 2 --delta 0.05")[-1]["eps"] is None
    assert re.search(r"1\.34064 +vacuous", run("bound --n 500 --eps 0.02").stdout)
    assert "3.42613e-627" in run("bound --n 1e7 --eps 0.05 --d-vc 100 --growth power").stdout


def test_falsify_and_prove_set_the_exit_status():
    refuted = run("falsify 'n^2 - n + 1' --against growth-perceptrons --json")
    assert (refuted.exit_code, json.loads(refuted.stdout)["witness"]) == (1, {"n": 1})
    assert run("prove '-x <= 0'").exit_code == 1
    assert answer("prove '-x <= 0' --where 'x > 0'")["steps"] == ["Clearly -x <= 0."]


def test_growth():
    found = answer("growth perceptrons --dim 3 --n 5")
    assert (found["growth"], found["vc_dimension"]) == ([{"n": 5, "growth": 30}], 4)
    assert answer("growth convex-sets --n 20000")["vc_dimension"] is None


def test_dichotomies():
    found = answer("dichotomies perceptrons points.csv --list")
    assert found["count"] == len(set(found["dichotomies"]) - {"+--+", "-++-"}) == 14
    assert answer("dichotomies rays points.csv --columns y")["count"] == 3


def test_realize_gives_the_reason_and_the_best_fit():
    assert run("realize perceptrons labelled.csv").exit_code == 1
    found = answer("realize perceptrons labelled.csv --best")
    assert (found["possible"], found["obstruction"], found["e_in"]) == (False, ["1/4"] * 4, "1/4")
    assert answer("realize polynomials labelled.csv --label class")["possible"]
    Path("labelled.csv").write_text("x,y,class\n0,0,cat\n2,1,dog\n")
    assert "'cat' is not a number" in run("realize perceptrons labelled.csv").stderr


def test_vcdim():
    Path("rays.tsv").write_text("name\ta\tb\tc\nh0\t0\t0\t0\nh1\t0\t0\t1\nh2\t0\t1\t1\nh3\t1\t1\t1.0\n")
    found = answer("vcdim rays.tsv")
    assert [found[key] for key in ("vc_dimension", "break_point", "pajor_bound")] == [1, 2, 4]
    assert found["shattered"] == ["b"]
    assert answer("vcdim points.csv --transpose")["n"] == 4
    for content in "a,b\nTrue,False\nFALSE,false\n", "+ -\n- -\n":
        Path("rays.tsv").write_text(content)
        assert answer("vcdim rays.tsv")["vc_dimension"] == 1
    Path("rays.tsv").write_text("a,b\nno,No\n")
    assert answer("vcdim rays.tsv")["vc_dimension"] == 0
    Path("rays.tsv").write_text("1 1\n1 2\n")
    assert "line 2, column 2: '2' is not 0, 1 or -1" in run("vcdim rays.tsv").stderr


def test_growth_that_is_not_known_is_shown_as_a_limit():
    assert answer("growth rectangles --n 5")["growth"] == [{"n": 5, "growth": None, "growth_limit": 31}]
    assert answer("growth interval-unions --pieces 3 --n 7")["growth"][0]["growth"] == 127


def test_simulate_is_repeatable_and_shows_the_exact_value():
    found = answer("simulate bad-data --n 10 --eps 0.3 --seed 1 --workers 1")
    assert found == answer("simulate bad-data --n 10 --eps 0.3 --seed 1 --workers 2")
    assert found["bad"]["exact"] == pytest.approx(0.2705355748)
    assert "5.82771e-360" in run("simulate bin --n 10000 --eps 0.2 --trials 10").stdout
    assert answer("simulate bad-data --n 10 --eps 0.3 --noise 0.1")["bad"]["exact"] is None


def test_an_estimate_has_the_librarys_figures():
    found = answer("simulate coins --coins 5 --eps 0.1 --trials 100 --seed 0")["minimum_deviation"]
    own = simulations.coin_flips(coins=5, trials=100, seed=0).minimum.deviation(0.1)
    assert (found["value"], found["stderr"], *found["interval"]) == (own.value, own.stderr, *own.interval())
    found = answer("simulate bad-data --n 10 --trials 100 --seed 0")["quantile_90"]
    own = simulations.largest_gap(theory.Rays(), n=10, trials=100, seed=0).quantile(0.9)
    assert (found["value"], *found["interval"]) == own
    tiny = answer("simulate rare --n 10000 --eps 0.2 --trials 100")["deviation"]
    assert (tiny["value"], tiny["stderr"]) == (None, None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check hoefding", "did you mean hoeffding"),
        ("bound --n 10 --eps nan", "eps must be finite"),
        ("bound --n 10 --eps 0", "eps must be greater than 0"),
        ("bound --n 10 --delta 1", "delta must be strictly between 0 and 1"),
        ("bound --n 10", "exactly two"),
        ("bound --n 10 --eps 0.1 --m ''", "empty"),
        ("falsify '2*exp(-2N*eps^2)' --against deviation", "write 2*N"),
        ("falsify 1 --against devation", "against must be one of"),
        ("prove 'x + 1'", "compar"),
        ("growth circles", "must be one of"),
        ("growth rays --dim 3", "no choice of dim"),
        ("dichotomies rays missing.csv", "No such file"),
        ("dichotomies rays points.csv", "dimension 1, not 2"),
        ("dichotomies perceptrons points.csv --no-bias", "origin"),
        ("vcdim labelled.csv", "only 0 and 1, or only -1 and +1"),
        ("realize rays labelled.csv", "dimension 1, not 2"),
        ("dichotomies perceptrons labelled.csv --plot out.png", "the line or the plane"),
        ("falsify n --against growth-rectangles", "falsify_growth"),
        ("select least-squares points.csv --vary penalty=0 --vary penalty=1", "twice"),
        ("simulate coins --mu 2", "mu must be"),
        ("plot bounds --out bounds.bmp", "png, svg, pdf"),
        ("plot nothing", "figure"),
        ("report --out no/such/folder.html", "cannot write"),
        ("report --out .", "not an ordinary file"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(line, cause):
    before = set(Path().iterdir())
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert set(Path().iterdir()) == before


def test_the_report_does_not_replace_its_claims_file():
    Path("week.py").write_text("# my claims\n")
    result = run("report --claims week.py --out ./week.py")
    assert result.exit_code == 2
    assert "is an input" in result.stderr
    assert Path("week.py").read_text() == "# my claims\n"


@pytest.mark.parametrize("command", list(commands(main)), ids=lambda command: command.name)
def test_help_is_valid_restructured_text(command):
    """The manual renders it. There, a paragraph that Click does not rewrap becomes a line block."""
    options = [option.help for option in command.params if getattr(option, "help", None)]
    for text in inspect.cleandoc(command.help).split("\n\n") + options + [command.epilog or ""]:
        if text.startswith("\b"):
            text = "\n".join(f"| {line}" for line in text.splitlines()[1:])
        publish_doctree(text, settings_overrides={"halt_level": 2})


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_listing_the_claims_and_the_figures_loads_no_learner():
    lists = "proofs_check.all_claims(), proofs_check.figures.figure_names()"
    loaded = python(f"import sys, proofs_check.figures; {lists}; print(*sys.modules)").stdout.split()
    assert "matplotlib" in loaded
    assert not {"sklearn", "pandas", "numba"} & set(loaded)


def test_help_loads_no_heavy_library():
    loaded = python("import sys, proofs_check.cli; print(*sys.modules)").stdout.split()
    assert "click" in loaded
    assert not {"numpy", "sympy", "numba", "pandas", "rich"} & set(loaded)


@pytest.mark.parametrize("package", ["simulations", "proofs_check"])
def test_a_users_own_theory_file_is_named(package):
    Path("theory.py").write_text("")
    assert "theory.py hides Shatterlab's package" in python(f"import {package}").stderr

import csv
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.base import is_classifier, is_regressor

import proofs_check
import theory
from proofs_check.cli.learner_options import LEARNERS, estimator_class, is_semi_supervised, settings
from proofs_check.cli.learner_options.help_text import parameter_descriptions
from simulations import learners
from simulations.tables import read_table
from tests.proofs_check.cli.test_cli import answer, run


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    """Two clouds far apart. The test set has 3 wrong labels in 40, and partly.csv 24 empty ones in 30."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    for name, n in {"train.csv": 30, "test.csv": 40, "partly.csv": 30}.items():
        X, y = rng.normal(np.resize([-4, 4], n)[:, None], 0.5, (n, 2)), np.resize(["cat", "dog"], n)
        if name == "test.csv":
            y[:3] = y[1:4]
        if name == "partly.csv":
            y[6:] = ""
        rows = (f"{a:.4f},{b:.4f},{label}\n" for (a, b), label in zip(X, y, strict=True))
        Path(name).write_text("a,b,pet\n" + "".join(rows))
    Path("xor.dat").write_text("XOR\n0 0\t1\n0 1\t-1\n1 0\t-1\n1 1\t1\n")


def test_every_learner_has_a_name():
    public = (getattr(learners, name) for name in learners.__all__ if name != "WithUnlabeled")
    models = [kind() for kind in public if hasattr(kind, "predict")]
    kinds = {type(model) for model in models if is_classifier(model) or is_regressor(model)}
    assert kinds == set(map(estimator_class, LEARNERS))


@pytest.mark.parametrize("name", [name for name in LEARNERS if name != "least-squares"])
def test_every_classifier_gets_the_test_guarantee(name):
    semi = is_semi_supervised(estimator_class(name))
    usage = run(f"fit {name} --help").stdout
    assert ("--unlabeled" in usage) == semi
    line = (
        f"fit {name} {'partly' if semi else 'train'}.csv --test test.csv{' --seed 0' * ('--seed' in usage)}"
    )
    found = answer(line)
    assert (found["e_in"], found["e_out"], found["classes"]) == (0, 3 / 40, ["cat", "dog"])
    assert found["e_out_limit"] == pytest.approx(stats.beta.ppf(0.95, 4, 37))
    assert found.get("transduction") == (["cat", "dog"] * 12 if semi else None)
    assert "E_test = 0.075 (3 of 40)" in run(line).stdout


def test_options_reach_the_estimator_and_are_shown():
    found = answer("fit least-squares-classifier train.csv --penalty 1/2 --penalize-bias --degree 2")
    X, y = read_table("train.csv").examples()
    model = learners.LeastSquaresClassifier(0.5, penalize_bias=True, degree=2).fit(X, y)
    assert found["weights"] == model.weights_.tolist()
    assert found["settings"].items() >= model.get_params().items() - {("features", None)}
    assert answer("fit pla xor.dat --initial-weights -1,2,0.5 --max-updates 0")["weights"] == [-1, 2, 0.5]
    assert answer("fit pocket xor.dat --class-weight -1=10 --seed 0")["settings"]["class_weight"] == {
        "-1": 10
    }


@pytest.mark.parametrize(
    ("line", "d_vc"),
    [
        ("pla", 3),
        ("stump", theory.Stumps(2)),
        ("least-squares-classifier --degree 3", 10),
        ("gaussian", 3),
        ("s3vm", 3),
        ("gaussian --covariance diagonal", 5),
        ("gaussian --covariance separate", 6),
    ],
)
def test_with_no_test_set_the_guarantee_is_by_the_vc_dimension(line, d_vc):
    limit = theory.certify(errors=0, n=30, d_vc=d_vc, delta=0.1, m=2).e_out_limit
    found = answer(f"fit {line} train.csv --delta 0.1 --m 2")
    assert (found["e_out"], found["e_out_limit"]) == (None, limit)
    assert str(d_vc) in found["guarantee"]["method"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("least-squares train.csv --test test.csv --label b", "unbounded"),
        ("label-propagation partly.csv", "no VC dimension"),
        ("s3vm train.csv --kernel rbf", "no VC dimension"),
        ("logistic three.csv", "no VC dimension"),
        ("pla train.csv --test train.csv", "repeats"),
        ("gaussian-em train.csv --unlabeled test.csv --test test.csv", "repeats"),
    ],
)
def test_no_guarantee_is_claimed_that_does_not_hold(line, reason):
    Path("three.csv").write_text("1,a\n2,b\n3,c\n")
    found = answer(f"fit {line}")
    assert found["e_out_limit"] is None
    assert reason in found["no_guarantee"]


def test_regression_gives_the_mean_squared_error():
    Path("line.csv").write_text("0,0\n1,0\n2,3\n")
    found = answer("fit least-squares line.csv")
    assert [*found["weights"], found["e_in"]] == pytest.approx([-0.5, 1.5, 0.5])


def test_pla_says_why_it_cannot_halt():
    found = answer("fit pla xor.dat --max-updates 20")
    assert (found["converged"], found["separable"]) == (False, False)
    assert {int(line): Fraction(c) for line, c in found["obstruction"].items()} == dict.fromkeys(
        range(2, 6), 0.25
    )
    assert "class -1: 0.5 × line 3 + 0.5 × line 4" in run("fit pla xor.dat --max-updates 20").stdout
    assert answer("fit pla train.csv --max-updates 0")["separable"]


def test_trials_are_repeatable_and_vary_the_fit():
    line = "fit pla train.csv --order random-mistake --columns a --initial-weights 3000,0 --trials 12 --seed"
    assert answer(f"{line} 1") == answer(f"{line} 1") != answer(f"{line} 2")
    assert answer(f"{line} 1")["repeated"]["updates"]["stderr"] > 0


def test_the_labels_found_are_shown_or_written():
    Path("more.csv").write_text("b,a\n5,3\n")
    assert "partly.csv, line 9: dog" in run("fit gaussian-em partly.csv").stdout
    assert answer("fit gaussian-em partly.csv --unlabeled more.csv --out found.csv")
    header, *rows = csv.reader(Path("found.csv").read_text().splitlines())
    assert (header, len(rows), rows[-1]) == (["a", "b", "pet"], 25, ["3", "5", "dog"])


def test_the_plot_is_written():
    assert run("fit gaussian-em partly.csv --plot fit.svg").exit_code == 0
    assert "unlabelled" in Path("fit.svg").read_text()


def test_the_figure_suits_the_inputs():
    def drawn(model, X, y):
        [ax] = proofs_check.figure("fit", model=model.fit(X, y), X=X, y=y).axes
        return {line.get_label(): line.get_xydata() for line in ax.lines}, [t.get_text() for t in ax.texts]

    x, y = drawn(learners.LeastSquares(degree=2), [[0], [1], [3]], [0, 1, 9])[0]["fit"].T
    assert y == pytest.approx(x**2, abs=1e-9)
    boundary = drawn(learners.DecisionStump(), [[0, 0], [2, 1], [0, 2]], [-1, 1, -1])[0]["_boundary"]
    assert boundary[:-1, 0] == pytest.approx(1)
    assert drawn(learners.DecisionStump(), np.zeros((3, 3)), [-1, 1, 1])[1] == ["0", "0", "1", "2"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit pocet train.csv", "did you mean pocket"),
        ("fit pla train.csv --penalty 1", "No such option"),
        ("fit gaussian train.csv --trials 5", "No such option"),
        ("fit pla train.csv --max-updates many", "max_updates must be a number"),
        ("fit pla train.csv --initial-weights 1=2", "1=2"),
        ("fit pla partly.csv", "line 8, column 3"),
        ("fit pla train.csv --test xor.dat", "where the training set has"),
        ("fit pla train.csv --delta 2", "delta must be"),
        ("fit least-squares train.csv", "'cat' is not a number"),
        ("fit self-training train.csv --estimator s3vm", "not a supervised learner"),
        ("certify --errors 3", "give --errors and --n"),
        ("certify --errors 3 --n 2", "errors must be at most 2"),
    ],
)
def test_bad_input_is_named(line, cause):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_certify():
    assert round(answer("certify --errors 192 --n 600 --delta 0.025")["e_out_limit"], 6) == 0.358977
    assert answer("certify --errors 0 --n 9 --growth convex-sets")["vacuous"]
    assert answer("certify --e-out-limit 0.01")["n"] == 299


def test_the_list_of_learners_loads_no_heavy_library():
    code = (
        "import sys, proofs_check.cli as c; c.main(['fit', '-h'], standalone_mode=False); print(*sys.modules)"
    )
    words = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "pocket" in words
    assert not {"numpy", "sklearn", "pandas"} & words


def test_select_tells_its_own_options_from_the_learners():
    assert answer("select stump train.csv --ties first --learner-ties random")["e_in"] == 0
    first, second = answer("select least-squares xor.dat --folds 2 --vary fit-intercept=yes,no")["table"]
    assert (first["settings"], second["settings"]) == ({"fit_intercept": True}, {"fit_intercept": False})


def test_an_input_is_never_written_over():
    before = Path("partly.csv").read_bytes()
    for line in ("partly.csv --out ./partly.csv", "train.csv --unlabeled partly.csv --out partly.csv"):
        result = run(f"fit gaussian-em {line}")
        assert (result.exit_code, Path("partly.csv").read_bytes()) == (2, before)
        assert "is an input" in result.stderr


def test_the_labelled_rows_keep_every_column_and_text_stays_text():
    Path("named.csv").write_text("name,x,label\nAl,-1,=1+1\nBo,-1.2,=1+1\nCy,5,b\nDi,5.2,b\n@Ed,-1.10,\n")
    Path("more.csv").write_text("X,room\n5.1,007\n")
    assert answer("fit cluster-and-label named.csv --unlabeled more.csv --out found.csv")
    assert Path("found.csv").read_text().split() == ["name,x,label,room", "'@Ed,-1.10,'=1+1,", ",5.1,b,007"]


@pytest.mark.parametrize(
    "command",
    [
        "fit stump",
        "select stump --folds 2",
        "dichotomies perceptrons",
        "realize perceptrons --best",
        "vcdim",
        "simulate unlabeled gaussian-em --labels 2 --trials 2 --seed 0 --data",
    ],
)
def test_every_command_that_reads_a_file_can_be_told_of_its_header(command):
    Path("bits.csv").write_text("0,1\n" + "0,0\n1,1\n0,1\n1,0\n" * 3)
    assert "--header or --no-header" in run(f"{command} bits.csv").stderr
    assert answer(f"{command} bits.csv --header")


@pytest.mark.parametrize("name", LEARNERS)
def test_the_help_explains_each_parameter_in_plain_text(name):
    usage = run(f"fit {name} --help").stdout
    assert not re.search(r"``|\]_|^\s*-{4,}$", usage, re.MULTILINE)
    assert settings(estimator_class(name)()).keys() <= parameter_descriptions(estimator_class(name)).keys()


def test_priors_name_a_text_label_that_looks_like_a_number():
    Path("mixed.csv").write_text("x,y\n0.1,1\n0.4,1\n2.1,no\n2.5,no\n")
    assert re.search(r"0\.25.*0\.75", run("fit gaussian mixed.csv --priors 1=0.25,no=0.75").stdout)

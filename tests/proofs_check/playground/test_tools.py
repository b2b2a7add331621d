"""The tools' answers, natively."""

import html
import math
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from click.testing import CliRunner

import theory
from proofs_check.cli import main
from proofs_check.playground import tools
from proofs_check.playground.tools.common import board, code
from proofs_check.playground.tools.conjecture import EXAMPLES
from proofs_check.report.explorables.views import explorables
from proofs_check.report.playground_links import LINKS
from tests.proofs_check.playground.questions import QUESTIONS, final_answer


def ask(tool, **fields):
    return final_answer(tool, fields)


def words(answer, slot):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", answer["html"][slot])).split())


def pressing(answer, label):
    """The fields that the button with this label sets."""
    [settings] = re.findall(f'data-set="([^"]*)">{label}', answer["html"]["buttons"])
    return dict(parse_qsl(settings.replace(" ", "&"), keep_blank_values=True))


def test_the_homeworks_numbers():
    answer = ask("bounds", set="finite", eps="0.05", delta="0.03", m="100")
    needed = math.ceil(math.log(2 * 100 / 0.03) / (2 * 0.05**2))
    assert words(answer, "says") == f"By the Union bound, {needed:,} examples are enough."


def test_each_bound_stands_beside_the_exact_probability():
    answer = ask("bounds", set="rays", n="5", eps="0.4", delta="")
    assert theory.bad_data_probability(theory.Rays(), n=5, eps=0.4) == Fraction(193, 625)
    assert words(answer, "details").count("0.309") == 6
    assert f"Dvoretzky-Kiefer-Wolfowitz {2 * math.exp(-1.6):.3g} 0.309" in words(answer, "details")
    assert words(answer, "says") == "The VC bound is vacuous here: it promises nothing."


@pytest.mark.parametrize("tool", sorted(QUESTIONS.keys() - {"conjecture"}))
def test_the_python_on_show_gives_the_results_on_show(tool, monkeypatch):
    shown = []
    monkeypatch.setattr(
        "proofs_check.playground.tools.common.forms.program", lambda lines: shown.append(lines)
    )
    for fields in QUESTIONS[tool][1::5]:
        ask(tool, **fields)
        imports, *lines = code.program(shown[-1]).split("\n")
        names = {}
        exec(imports, names)
        assert [repr(eval(line, names)) for line in lines] == [repr(call.result) for call in shown[-1]]
    assert any(shown)


@pytest.mark.parametrize(
    "points",
    ["x, y, label\n\n(0, 0) +1\n(1, 1) -1\n(2, 2) 1\n", "0;0;1\r\n1;1;0\r\n2;2;1", "0\t0\t+\n1\t1\t−\n2 2"],
)
def test_points_as_people_type_them(points):
    assert ask("points", points=points) == ask("points", points="0 0 +\n1 1 -\n2 2 +")


@pytest.mark.parametrize("losses", ["loss\n0.5\n\n0.25\n0\n", "[0.5, 0.25,\n 0]", "0.5;0.25;0", "1/2 .25 0"])
def test_losses_as_people_paste_them(losses):
    clean = ask("guarantee", given="losses", losses="0.5 0.25 0")
    assert ask("guarantee", given="losses", losses=losses)["html"] == clean["html"]


@pytest.mark.parametrize(
    ("tool", "fields", "cause"),
    [
        ("guarantee", {"given": "losses", "losses": "0,1\n0,1\n0"}, "decimal commas"),
        ("guarantee", {"given": "losses", "losses": "1 0.5\n2 0.25"}, "several columns"),
        ("guarantee", {"given": "losses", "losses": "1 1 0.5\n0 1 0.25"}, "several columns"),
        ("guarantee", {"given": "losses", "losses": "0,1 0,1 0"}, "decimal commas"),
        ("guarantee", {"given": "losses", "losses": "True\n0\n0"}, "not 'True'"),
        ("guarantee", {"given": "losses", "losses": "loss\nNA\n0"}, "not 'NA'"),
        ("conjecture", {"statement": "P(mean > eps) <= 1"}, "need a law"),
        ("points", {"points": "1,5; 2; +"}, "x must be a number, not '1,5'"),
        ("points", {"points": "1 2 3"}, "point 0 must be x, y and + or -, not '1 2 3'"),
        ("bounds", {"delta": "95"}, "delta must"),
        ("bounds", {"delta": ""}, "give two of"),
        ("conjecture", {"statement": "__import__('os')"}, ""),
    ],
)
def test_bad_input_gets_a_message(tool, fields, cause):
    assert cause in ask(tool, **fields)["error"]


@pytest.mark.parametrize(
    ("tool", "fields"),
    [
        ("coins", {"trials": "1e7", "coins": "5"}),
        ("bad_data", {"trials": "1e7", "set": "finite"}),
        ("bad_data", {"trials": "1e7", "set": "lines", "n": "5"}),
        ("bad_data", {"trials": "1e7", "set": "intervals"}),
        ("points", {"points": "1 2 +\n" * 61}),
    ],
)
def test_a_refusal_names_a_command_that_runs(tool, fields, tmp_path, monkeypatch):
    refusal, command = ask(tool, **fields)["error"].split("\n")
    assert "too large a job for a browser" in refusal
    monkeypatch.chdir(tmp_path)
    (tmp_path / "points.csv").write_text("x,y\n1,2\n3,4\n")
    assert CliRunner().invoke(main, shlex.split(command.replace("10000000", "10"))[1:]).exit_code == 0


@pytest.mark.parametrize("name", board.SETS)
def test_the_drawn_hypothesis_has_the_signs_of_the_exact_one(name):
    rng = np.random.default_rng(0)
    drawn = board.Board(name, rng.integers(-8, 9, (5, 2)).tolist())
    hypotheses = drawn.hypotheses.result
    probes = rng.uniform(-8, 8, (40, 2))
    for _, found in hypotheses.witnesses(drawn.points):
        if isinstance(found.hypothesis, board.Polytope):
            corners = np.array(board._clipped(drawn.chart, found.hypothesis.sides), float).reshape(-1, 1, 2)
            edges, offsets = np.roll(corners, -1, axis=0) - corners, probes - corners
            turns = edges[..., 0] * offsets[..., 1] - edges[..., 1] * offsets[..., 0]
            is_positive = (turns >= 0).all(axis=0) & (len(corners) > 0)
        else:
            is_positive = board._scores(found.hypothesis, probes.T) > 0
        assert is_positive.tolist() == [y > 0 for y in found.hypothesis(probes[:, : hypotheses.dim])]


def test_the_game_keeps_score():
    """In round 2, lines meet three points. Only a middle point that differs from both ends defeats them."""
    outcomes = set()
    for seed in map(str, range(8)):
        dealt = {"seed": seed, "round": "2", "won": "1"}
        yes = ask("game", **dealt, guess="shattered")
        no = ask("game", **dealt, labels="++-", guess="impossible")
        (a, b), (c, d), (e, f) = eval(re.search(r"\[.*?\]", yes["python"])[0])
        is_in_line = (c - a) * (f - b) == (e - a) * (d - b)
        assert pressing(yes, "Next round") == {
            "round": "3",
            "won": str(2 - is_in_line),
            "labels": "",
            "guess": "",
        }
        assert pressing(no, "Next round")["won"] == str(1 + is_in_line)
        outcomes.add(is_in_line)
    assert outcomes == {True, False}


def test_batches_pile_up_to_the_same_result_by_any_way():
    fields = {"set": "rays", "n": "9", "trials": "400", "seed": "77"}
    first = tools.tool("bad_data").answer(**tools.tool("bad_data").FORM.read(fields))
    assert first.has_more
    assert first.view.sentence.endswith("of 20 samples.")
    whole = ask("bad_data", **fields)
    assert words(whole, "says").endswith("of 400 samples.")
    assert words(ask("bad_data", **fields | pressing(whole, "Twice")), "says").endswith("of 800 samples.")
    assert ask("bad_data", **fields) == whole


@pytest.mark.parametrize(
    ("statement", "typeset"),
    [("P(mean >= eps) <= mu/eps", "P(mean≥ε)≤με"), ("mu/eps > P(eps < mean)", "με>P(ε<mean)")],
)
def test_a_statement_is_typeset_the_way_round_that_it_was_typed(statement, typeset):
    answer = ask("conjecture", law="bounded", statement=statement, where="")
    assert words(answer, "details").replace(" ", "").endswith(f"then{typeset}.")


def test_bounds_are_rounded_up():
    """2 exp(-1/2) is 1.21306, and ln(2/0.03)/2 is 2.0998525."""
    assert "Hoeffding 1.22 " in words(ask("bounds", set="one", n="25", eps="0.1", delta=""), "details")
    assert "1.22 " in words(ask("bad_data", set="finite", m="1", n="25", eps="0.1", trials="1"), "readings")
    assert words(ask("coins", flips="25", eps="0.1", trials="1"), "readings").endswith("1.22")
    assert "2.09986e+30 examples" in words(ask("bounds", set="one", eps="1e-15", delta="0.03"), "says")


@pytest.mark.parametrize("delta", ["1e-30", "1e-200", "1e-800"])
def test_a_far_out_bound_does_not_spoil_the_others(delta):
    answer = ask("bounds", set="one", n="1e6", eps="", delta=delta)
    assert re.search("Chebyshev .*vacuous", words(answer, "details"))
    assert words(answer, "picture").endswith("A B C")
    assert "×" not in words(answer, "picture")


@pytest.mark.parametrize(("name", "corners"), [("rectangles", 4), ("convex-sets", 3)])
def test_the_shape_that_traps_a_cross_is_drawn(name, corners):
    answer = ask("points", set=name, points="-5 -3 +\n5 -2 +\n0 6 +\n0 0 -")
    [hull] = re.findall("'hull plus-side' points='([^']*)'", answer["html"]["picture"])
    assert len(hull.split()) == corners


def test_a_bound_of_exactly_1_is_vacuous():
    answer = ask("bounds", set="one", n="100", eps="0.05", delta="")
    assert "Chebyshev 1 (vacuous)" in words(answer, "details")


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_is_settled(example):
    fields = pressing(ask("conjecture"), example.replace("'", "&#39;"))
    assert words(ask("conjecture", **fields | {"settle": "yes"}), "says").startswith(("Proved", "Refuted"))


@pytest.mark.parametrize("id", LINKS)
def test_the_reports_links_are_answered(id):
    starts = {name: control.start for name, control in explorables()[id].controls.items()}
    tool, _, query = urlsplit(LINKS[id].format(**starts)).fragment.partition("?")
    fields = dict(parse_qsl(query, keep_blank_values=True))
    assert fields.keys() <= tools.tool(tool).FORM.fields.keys()
    assert "error" not in ask(tool, **fields | {"trials": "2"})


def test_addresses_keep_their_fields():
    """People keep links. A tool or a field may be added, but none of these may go."""
    kept = {
        "points": "set points unit",
        "game": "seed round won labels guess",
        "bounds": "set n eps delta m mu d_vc",
        "bounding": "n k",
        "guarantee": "given errors n losses least most m d_vc delta",
        "coins": "coins flips mu eps trials seed",
        "bad_data": "set n eps m mu trials seed",
        "conjecture": "law statement where settle",
    }
    for tool, names in kept.items():
        assert set(names.split()) <= tools.tool(tool).FORM.fields.keys()


@pytest.mark.parametrize("tool", ["points", "game"])
def test_the_boards_open_without_the_libraries_that_a_browser_is_slow_to_import(tool):
    program = (
        f"import sys, proofs_check.playground.tools as t; t.reply({tool!r}, '{{}}'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in loaded
    assert not {"flint", "sympy"} & set(loaded)

"""Proofs as they are printed."""

import random
import re
import shutil
import subprocess
from fractions import Fraction as F
from functools import cache
from xml.etree import ElementTree

import pytest

from proofs_check import prove
from proofs_check.prover.checker import Budget, Expr, check, node
from proofs_check.prover.exposition import explained
from proofs_check.prover.exposition.document import Chain
from proofs_check.prover.language import parse_goal
from proofs_check.prover.language.points import Truth, truth_at
from proofs_check.prover.search import search

STATEMENTS = [
    ("log(1 + x) <= x", "x > -1"),
    ("(1 + x)*log(1 + x) - x >= x^2/(2 + 2*x/3)", "x >= 0"),
    ("kl(p, q) >= 2*(p - q)^2", "0 < p < 1 and 0 < q < 1"),
    ("x <= b^2 + 2*c", "x >= 0 and b >= 0 and c >= 0 and x <= b*sqrt(x) + c"),
    ("1 - normal_cdf(x) <= exp(-x^2/2)/(x*sqrt(2*pi))", "x > 0"),
    ("sum(1/sqrt(i), i, 1, n) <= 2*sqrt(n)", "n >= 1"),
    ("abs(max(0, a) - max(0, b)) <= abs(a - b)", None),
    ("floor(x) >= x/2", "x >= 1"),
    ("sqrt(a + b) <= sqrt(a) + sqrt(b)", "a >= 0 and b >= 0"),
    ("a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", "a > 0 and b > 0 and c > 0"),
    ("θ_a_b^2 + 1 >= 2*θ_a_b or λ > 1e-30", None),
]


@cache
def found(statement, where):
    finding = prove(statement, where, seconds=60)
    assert finding.verdict == "proved"
    return finding


@pytest.mark.parametrize(("statement", "where"), STATEMENTS)
def test_a_proof_is_short_and_is_no_log(statement, where):
    steps = found(statement, where).steps
    assert 1 <= len(steps) <= 15
    assert not re.search(r"\b0 [<>]?= 0|routine|Evident|Monotone|\+ 0\b|\^1\b|\b1\*|\+ -", "\n".join(steps))


def test_a_proof_by_a_derivative():
    assert found(*STATEMENTS[2]).steps[0] == "The idea is to follow the sign of a derivative."
    assert "f(p) = 0" in repr(found(*STATEMENTS[2])) or "f(q) = 0" in repr(found(*STATEMENTS[2]))


@pytest.mark.parametrize(
    ("statement", "where", "reason"),
    [
        ("x >= 0 or x < 0", None, "The alternatives cover every sign that x can have."),
        ("x > y or x < y", "x != y", "The alternatives cover every sign that x - y can have."),
        ("x < 0 or x^2 >= 0", None, "One alternative is enough: clearly x^2 >= 0."),
        ("x > 0 and exp(x) > 0", "x > 0", "Each part holds: x > 0 is given; clearly exp(x) > 0."),
        ("x > 0 or y > 0", "x > 0 or y > 0", "This is given."),
    ],
)
def test_a_proof_by_logic_alone_says_why(statement, where, reason):
    assert found(statement, where).steps == [reason]


def test_a_large_certificate_is_summed_up():
    finding = found(
        "a^3/(b+c+d) + b^3/(a+c+d) + c^3/(a+b+d) + d^3/(a+b+c) >= (a^2 + b^2 + c^2 + d^2)/3",
        "a > 0, b > 0, c > 0, d > 0",
    )
    assert len(repr(finding)) < 800


def comparisons(piece):
    if isinstance(piece, Chain):
        for lhs, op, rhs in zip(piece.sides, piece.relations, piece.sides[1:], strict=False):
            yield node(op.replace(">", "<"), rhs, lhs) if ">" in op else node(op, lhs, rhs)
    elif isinstance(piece, Expr) and piece.op in ("<=", "<", "=="):
        yield piece


@pytest.mark.parametrize("place", [0, 1, 3, 8, 9])
def test_what_is_displayed_is_true(place):
    """These proofs have no cases, so all that they claim of the variables holds wherever the goal does."""
    goal = parse_goal(*STATEMENTS[place])
    lines = explained(check(goal, search(goal, Budget(60)).certificate, Budget(60)))
    claims = [
        claim
        for line in lines
        if not str(line.pieces[0]).startswith(("For", "Case"))
        for piece in line.pieces
        for claim in comparisons(piece)
    ]
    claims = [claim for claim in claims if "call" not in claim.ops and claim.variables <= goal.variables]
    rng = random.Random(0)
    points = [{name: F(rng.randrange(1, 40), 10) for name in goal.variables} for _ in range(10)]
    inside = [point for point in points if truth_at(node("and", *goal.hypotheses), point) is Truth.TRUE]
    assert claims
    assert inside
    assert all(truth_at(claim, point) is Truth.TRUE for claim in claims for point in inside)


def test_the_lemma_is_stated_as_it_was_typed():
    opening, statement, *_ = found(*STATEMENTS[7]).latex().splitlines()
    assert opening == r"\begin{lemma}"
    assert statement == r"If $x \ge 1$, then $\left\lfloor x\right\rfloor \ge \frac{x}{2}$."


def test_only_a_proved_statement_is_a_lemma():
    assert "lemma" not in prove("x^2 >= x").latex() + prove("x/x >= 1", seconds=0.1).latex()


@pytest.mark.parametrize(("statement", "where"), [*STATEMENTS, ("x < y", None)])
def test_a_notebook_gets_well_formed_mathml(statement, where):
    finding = found(statement, where) if where else prove(statement)
    page = ElementTree.fromstring(f"<div>{finding._repr_html_()}</div>")
    assert page.findall(".//{http://www.w3.org/1998/Math/MathML}math")
    assert "\\" not in "".join(page.itertext())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_latex_compiles(tmp_path):
    body = "\n\n".join([*(found(*each).latex() for each in STATEMENTS), prove("x_1^2 > x_1").latex()])
    preamble = r"\documentclass{article}\usepackage{amsmath,amsthm}\newtheorem{lemma}{Lemma}"
    (tmp_path / "appendix.tex").write_text(f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "appendix.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout[-1500:]

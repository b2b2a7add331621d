"""Statements about a law, from the text to the verdict."""

import json
import threading
from fractions import Fraction as F
from pathlib import Path

import pytest

import proofs_check
from proofs_check import compare, falsify
from proofs_check.falsifier.reading import read_conjecture
from proofs_check.falsifier.search import hunting
from proofs_check.falsifier.search.hunting import Hunt
from theory import InputError, TooLargeError

STATEMENTS = json.loads(Path(__file__).with_name("statements.json").read_text())
FALSE = [row for row in STATEMENTS if not row["truth"]]
TRUE = [row for row in STATEMENTS if row["truth"]]
PATIENT = {"seconds": 600}
"""No result may hang on the machine's speed, and a search ends when it has a witness."""


def rechecked(finding):
    return eval(finding.reproduce.partition("print")[2], {"proofs_check": proofs_check})


@pytest.mark.parametrize("row", FALSE, ids=lambda row: row["id"])
def test_a_false_statement_is_refuted(row):
    finding = falsify(row["statement"], law=row["law"], where=row["where"], **PATIENT)
    assert finding.verdict == "refuted"
    assert rechecked(finding).witness == finding.witness


@pytest.mark.parametrize("row", FALSE, ids=lambda row: row["id"])
def test_a_listed_witness_is_confirmed(row):
    known = row["witness"]
    shape = {"bounded": ["atoms", "weights"], "categorical": ["weights"], "bernoulli": []}[row["law"]]
    point = {"n": known["n"], **known["params"], **{name: known[name] for name in shape}}
    if row["law"] == "bernoulli":
        point["mu"] = known["weights"][1]
    assert compare(row["statement"], law=row["law"], where=row["where"], **point).verdict == "refuted"


@pytest.mark.parametrize("row", TRUE, ids=lambda row: row["id"])
def test_a_true_statement_survives_the_first_climbs(row):
    hunt = Hunt(read_conjecture(row["statement"], where=row["where"], law=row["law"]), seed=0, **PATIENT)
    assert hunt.run(until=2) is None
    assert hunt.record.points() > 1000


@pytest.mark.parametrize(
    ("statement", "law", "where", "witness"),
    [
        ("P(mean > mu) > 0", "bernoulli", "n == 3 and mu >= 1/2", {"n": 3, "mu": 1}),
        ("P(mean == mu) < 1/2", "bernoulli", "0 < mu < 1", {"n": 2, "mu": F(1, 2)}),
        ("E(distinct) <= 2.5", "categorical", "n == 4, k < 5", {"n": 4, "k": 4, "weights": (F(1, 4),) * 4}),
        ("E(mean^2) < mu", "bounded", "mu == 1/3", {"n": 1, "atoms": (0, 1), "weights": (F(2, 3), F(1, 3))}),
    ],
)
def test_a_witness_is_simple_and_may_be_an_exact_tie(statement, law, where, witness):
    assert falsify(statement, law=law, where=where, **PATIENT).witness == witness


def test_an_equation_may_make_a_witness_irrational():
    where = "eps == 1/sqrt(n) and 7 <= n <= 8"
    finding = falsify("P(mean - mu >= eps) <= 0.01", law="bernoulli", where=where, **PATIENT)
    assert "sqrt(7)" in str(finding.witness)
    assert rechecked(finding).verdict == "refuted"


def test_a_witness_with_e_in_it_can_be_checked_again():
    finding = falsify("P(mean - mu >= eps) <= 0.01", law="bernoulli", where="eps == 1/e", **PATIENT)
    assert rechecked(finding).verdict == "refuted"


def test_a_coin_is_a_witness_only_if_its_bias_is_rational():
    statement = "P(mean >= mu) <= 0.1"
    assert compare(statement, law="bernoulli", n=1, mu="1/sqrt(2)").verdict == "undecided"
    finding = falsify(statement, law="bernoulli", where="mu == 1/sqrt(n) and n >= 2", **PATIENT)
    assert rechecked(finding).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "variables"),
    [
        ("E(missing) <= K/(e*N)", ("n", "k")),
        ("E(L1) <= sqrt(k/n)", ("n", "k")),
        ("E(l1) <= K*sqrt(k/n)", ("n", "k", "K")),
        ("P(l1 > Delta) <= delta", ("n", "k", "Delta", "delta")),
    ],
)
def test_a_name_of_the_law_may_be_a_capital(statement, variables):
    assert read_conjecture(statement, law="categorical").variables == variables


def test_a_whole_eps_is_positive():
    statement = "P(n*(mean - mu) >= eps) <= exp(-2*eps^2/n)"
    assert falsify(statement, law="bernoulli", where="eps integer", seconds=1).verdict != "refuted"


def test_the_limit_of_a_sum_among_the_conditions_is_whole():
    assert "m" in read_conjecture("E(mean) <= 1/m", where="sum(i, i, 1, m) <= n", law="bernoulli").whole


def test_a_confidence_of_one_minus_a_tiny_delta_keeps_its_digits():
    statement = "P(mean - mu < sqrt(log(1/delta)/(2.5*n))) >= 1 - delta"
    finding = falsify(statement, law="bernoulli", where="delta <= 1e-100", **PATIENT)
    assert rechecked(finding).verdict == "refuted"


def test_the_worst_point_has_a_value_at_any_n():
    worst = falsify("P(mean - mu >= eps) <= exp(-2.1*n*eps^2)", law="bounded").worst
    assert all(side[-1].isdigit() for side in (worst.left, worst.right))


def test_the_seed_decides_the_witness_on_any_number_of_cores(monkeypatch):
    threads = threading.active_count()
    witnesses = []
    for cores in (1, 3):
        monkeypatch.setattr(hunting, "usable_cores", lambda cores=cores: cores)
        statement = "P(abs(mean - mu) >= eps) <= sigma^2/(sigma^2 + n*eps^2)"
        witnesses.append(falsify(statement, law="bounded", where="n*eps^2 >= 4*sigma^2", **PATIENT).witness)
    assert witnesses[0] == witnesses[1]
    assert threading.active_count() == threads


def test_a_survivor_says_what_was_searched_and_where_it_is_undefined():
    finding = falsify("E(sqrt(var)) <= 1.5*sigma", law="bounded", seconds=1)
    assert finding.verdict == "undecided"
    assert all(
        words in repr(finding) for words in ("Tightest", "every n from 2", "2 atoms", "such as n = 1,")
    )


@pytest.mark.parametrize(
    ("statement", "law", "where", "cause"),
    [
        ("P(mean > mu) <= 1/2", None, None, "give either a law"),
        ("P(mean > mu) <= 1/2", "gaussian", None, "law must be"),
        ("P(mean > mu) <= mean", "bounded", None, "only inside P"),
        ("P(mean > mu) <= 1/2", "bounded", "var > 0", "only inside P"),
        ("P(l1 > eps) <= 1/2", "bounded", None, "l1 has no meaning"),
        ("P(ever(mean > mu)) <= 1/2", "bounded", None, "needs the law bernoulli"),
        ("P(ever(mean > mu) and n > 2) <= 1/2", "bernoulli", None, "the whole event"),
        ("P(ever(mean > mu)) <= 1/t", "bernoulli", None, "only inside ever"),
        ("E(sum(mean^n, n, 1, 2)) <= 2", "bernoulli", None, "another name"),
        ("0 <= P(mean > mu) <= 1/2", "bounded", None, "one comparison"),
        ("mu <= 1/2", "bounded", None, "no P"),
        ("P(mean > mu) <= 1/2", "bounded", "n real", "always whole"),
        ("P(mean > mu) <= 1/2", "bounded", "sigma > 0.6", "no point was found"),
        ("P(mean > mu) <= log(-n)", "bernoulli", None, "undefined at every point.*logarithm"),
        ("E(var) <= 1/4", "bounded", "n == 1", "undefined at every point.*one draw"),
    ],
)
def test_bad_input(statement, law, where, cause):
    with pytest.raises(InputError, match=cause):
        falsify(statement, law=law, where=where)


@pytest.mark.parametrize(
    ("statement", "law", "where"),
    [
        ("P(ever(mean > mu + eps)) <= 1/2", "bernoulli", "n >= 10^6"),
        ("P(divergence > eps) <= 1/2", "categorical", "n >= 1000 and k >= 100"),
        ("P(mean > mu) <= 1/2", "bounded", "n >= 10^20"),
    ],
)
def test_what_is_too_large_is_refused(statement, law, where):
    with pytest.raises(TooLargeError, match="conditions"):
        falsify(statement, law=law, where=where)


def test_too_many_categories_are_refused_with_the_limit():
    with pytest.raises(TooLargeError, match="k can be searched up to 1,000,000"):
        falsify("E(missing) <= 1/2", law="categorical", where="k >= 10^7")


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ({"atoms": [0, 1], "weights": [0.5, 0.4]}, "add up to exactly 1"),
        ({"atoms": [0, 2], "weights": [0.5, 0.5]}, "must lie in"),
        ({"atoms": [0], "weights": [0.5, 0.5]}, "1 atoms, but 2 weights"),
        ({"mu": 0.5}, "each of n, atoms, weights"),
    ],
)
def test_compare_takes_only_a_distribution(point, cause):
    with pytest.raises(InputError, match=cause):
        compare("P(mean > mu) <= 1/2", law="bounded", n=2, **point)

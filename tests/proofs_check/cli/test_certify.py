import json
import shlex

import pytest
from click.testing import CliRunner

import theory
from proofs_check.cli import main

PETS = "kind,guess,other,owner\n" + "cat,Cat,dog,al\ndog,dog,cat,bo\ndog,cat,cat,cy\ncat,cat,cat,Al\n" * 10


def run(line, table=PETS):
    return CliRunner().invoke(main, ["certify", *shlex.split(line)], input=table)


def answer(line, table=PETS):
    result = run(f"{line} --json", table)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_a_file_of_predictions():
    line = "- --truth kind --prediction guess"
    assert answer(line)["e_out_limit"] == theory.certify(errors=10, n=40).e_out_limit
    assert [(x["part"], x["errors"]) for x in answer(f"{line} --by kind")["parts"]] == [
        ("cat", 0),
        ("dog", 10),
    ]
    assert answer(f"{line} --groups owner")["n"] == 3
    compared = answer(f"{line} --versus other")
    assert (compared["better"], compared["observed"]) == ("a", -0.5)


def test_a_file_of_losses_or_probabilities():
    expected = theory.certify(losses=[0.04, 0.09, 0.25], two_sided=True).e_out_limit
    assert answer("- --two-sided", "loss\n0.04\n0.09\n0.25\n")["e_out_limit"] == expected
    brier = answer("- --truth y --prediction p --loss brier --two-sided", "y;p\nyes;0,8\nno;0,3\nNo;0,5\n")
    assert brier["e_out_limit"] == pytest.approx(expected)


@pytest.mark.parametrize("rows", ["0,-1\n1,1\n\n\n", "0,−1\n1,+1\n", "0,-1.0\n1,1.0\n"])
def test_a_part_keeps_its_name_however_its_number_is_written(rows):
    assert [x["part"] for x in answer("- --losses x --by g", f"x,g\n{rows}")["parts"]] == ["-1", "1"]


def test_one_long_name_of_a_group_is_not_paid_for_in_every_row():
    table = "x,g\n" + "0,a\n1,b\n" * 10**5 + f"0,{'c' * 10**5}\n"
    assert answer("- --losses x --groups g", table)["n"] == 3


def test_sizes_say_their_power():
    assert answer("--e-out-limit 0.05 --e-out 0.04 --power 0.8")["n"] == 2869
    assert answer("--difference 0.02 --disagreement 0.1")["n"] == 2100
    assert "only 5" in run("--e-out-limit 0.05 --e-in 0.04").stdout


@pytest.mark.parametrize(
    ("line", "table", "cause"),
    [
        ("-", PETS, "the columns are kind, guess"),
        ("- --losses x", "x\n0.5\n7.5\n", "outside the range"),
        ("- --truth y --prediction p", "y,p\n1,0.8\n0,0.3\n", "--loss brier"),
        ("- --truth y --prediction p", "y,p\n1,1\n-1,0\n", "spells differently"),
        ("- --truth y --prediction p --loss squared", "y,p\n1,0.8\n0,0.3\n", "needs a loss range"),
        ("- --truth kind --prediction guess --loss brier", PETS, "true and false"),
        ("- --truth y --prediction p", "y,p\n0.5,1\n0,0\n", "--loss brier"),
        ("- --truth y --prediction p", f"y,p\na,a\nb,a\n{'c' * 501},a\n", "over 500 characters"),
        ("- --losses ''", "x\n0.5\n", "no single column ''"),
        ("~no-such-user/a.csv", "", "No such file"),
        ("--difference 0.1 --disagreement 0.2 --delta 1e-999", "", "delta / m must be at least"),
        ("--e-out-limit 1e-400 --e-out 0", "", "too many examples"),
        ("--e-out-limit 0.1 --e-out 0 --power 0.9999999999999", "", "to 0.999999999,"),
        ("- --errors 3", PETS, "a FILE with its columns"),
    ],
)
def test_bad_input_is_named(line, table, cause):
    result = run(line, table)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_column_of_words_is_refused_without_naming_an_option_that_certify_lacks():
    assert run("- --losses owner").stderr.endswith("'al' is not a number, nor is any in its column\n")

"""Which row is the header, which columns are inputs, and what a number means."""

import numpy as np
import pandas as pd
import pytest

from simulations.tables import SIGN_WORDS, read_table
from theory import InputError

NOISE = np.random.default_rng(0).normal(size=(40, 2)).round(4)
SORTED = np.repeat([0, 1], 20)


@pytest.fixture
def table(tmp_path):
    def table(content, **how):
        (tmp_path / "table.txt").write_text(content, encoding="utf-8")
        return read_table(tmp_path / "table.txt", **how)

    return table


def rows(*columns, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        "country,2019,2020,2021\nA,23,25,27\nB,30,31,35\nC,9,8,8\n",
        "flat,2021,2022\nA,1950,2010\nB,2200,2150\nC,1800,1990\n",
        "sample,400,450,500\nA,0.2,0.3,0.1\nB,0.5,0.1,0.4\nC,0.3,0.3,0.2\n",
        "dose,0.5,1.5\n1,7,9\n2,8,7\n3,6,5\n",
        "0,1\n1,0\n0,0\n1,1\n",
        "0,1,2,species\n5.1,3.5,1.4,a\n4.9,3.0,1.4,a\n6.3,3.3,6.0,b\n",
        "1,2\n" + rows(*NOISE.T),
        "0\n" + rows(NOISE[:, 0]),
    ],
)
def test_a_first_row_that_may_be_names_is_refused_until_settled(table, content):
    with pytest.raises(InputError, match="--header or --no-header"):
        table(content)
    assert len(table(content, header=True)) + 1 == len(table(content, header=False)) == content.count("\n")


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("0,1,label\n0.5,0.7,a\n0.1,0.2,b\n", ["0", "1", "label"]),
        (",0,1\n0,0.5,0.7\n1,0.1,0.2\n", ["", "0", "1"]),
        ("LotArea,1stFlrSF,Price\n5910,966,194\n8450,856,208\n", ["LotArea", "1stFlrSF", "Price"]),
        ("2020-01,2020-02\n1,2\n3,4\n", ["2020-01", "2020-02"]),
        ("x,spam\n1,spam\n2,ham\n", ["x", "spam"]),
        ('"x","Area\n(m2)"\n1,2\n3,4\n', ["x", "Area(m2)"]),
        ('"x" "label"\n"17" 0.5 1\n"3" 0.7 0\n', ["", "x", "label"]),
        ("outlook,play\nsunny,no\nsunny,no\n", ["outlook", "play"]),
        ("name\tx\nFlat 2\t5\nFlat 3\t6\n", ["name", "x"]),
        ("1,2,3\n2,5,1\n", None),
        ("0,0\n0,1\n", None),
        ("0,1,cat\n2,3,cat\n", None),
    ],
)
def test_a_header_that_is_plain_to_see(table, content, names):
    found = table(content)
    assert (found.header, len(found)) == (names, 2)


def test_words_for_signs_are_no_header(table):
    assert table("yes,yes\nno,no\n", words=SIGN_WORDS).signs()[0].tolist() == [[1, 1], [0, 0]]


@pytest.mark.parametrize(
    ("content", "decimal"),
    [
        ("Miete;Preis\n450;1.350\n800;2.400\n1.200;3.600\n", "comma"),
        ("Miete;Preis\n450;1,350\n800;2,400\n1,200;3,600\n", "point"),
        ("Miete\tPreis\n450\t1.350\n800\t2.400\n1.200\t3.600\n", "comma"),
        ("rent,price\n450,1.350\n800,2.400\n1.200,3.600\n", "comma"),
        ('rent,price\n450,"1,350"\n800,"2,400"\n"1,200","3,600"\n', "point"),
        ("Miete;Preis\n450;1.350,00\n800;2.400,00\n1.200;3.600,00\n", "comma"),
        ("loyer;prix\n450;1 350\n800;2 400\n1 200;3 600\n", "comma"),
    ],
)
def test_thousands_are_never_taken_for_decimals(table, content, decimal):
    with pytest.raises(InputError, match="--decimal"):
        table(content).floats()
    assert table(content, decimal=decimal).floats().tolist() == [[450, 1350], [800, 2400], [1200, 3600]]


def test_three_decimals_are_no_thousands(table):
    assert table("1.752,68.125\n1.801,80.250\n").floats().tolist() == [[1.752, 68.125], [1.801, 80.25]]


def test_one_column_with_decimal_commas(table):
    assert table("x\n1,5\n2,25\n", decimal="comma").floats().tolist() == [[1.5], [2.25]]


@pytest.mark.parametrize(
    "dates", ["01/2022 02/2022", "1/2022 11/2022", "2022-01-31 2022-02-28", "1.2.22 1.3.22"]
)
def test_a_date_is_no_number(table, dates):
    sales = table("month,x,sales\n" + rows(dates.split(), [5, 7], [100, 120]))
    assert sales.examples(regression=True).X.tolist() == [[5], [7]]
    with pytest.raises(InputError, match="is a date"):
        sales.examples(columns="month", regression=True)


@pytest.mark.parametrize("pairs", ["120/80 135/85", "121/80 137/85", "3/14 4/20"])
def test_a_pair_of_numbers_is_no_quotient(table, pairs):
    with pytest.raises(InputError, match="two numbers, not a fraction"):
        table("pressure,y\n" + rows(pairs.split(), [0, 1])).examples()


def test_fractions_are_numbers(table):
    assert table("1/3,1/10\n1/2,2/10\n").numbers() == [["1/3", "1/10"], ["1/2", "2/10"]]


@pytest.mark.parametrize(
    ("header", "ids"),
    [
        ("id,x,label\n", range(1, 41)),
        ("PassengerId,x,label\n", range(100, 220, 3)),
        ("Nummer,x,label\n", [*range(20, 0, -1), *range(21, 41)]),
        ("", range(40)),
    ],
)
def test_a_row_number_is_no_input_unless_it_is_named(table, header, ids):
    found = table(header + rows(ids, NOISE[:, 0], SORTED))
    assert found.examples().X.tolist() == NOISE[:, :1].tolist()
    assert found.examples(columns=[1]).X.ravel().tolist() == list(ids)


def test_a_run_of_whole_numbers_may_be_an_input(table):
    assert table("t,y\n" + rows(range(40), SORTED)).examples().X.shape == (40, 1)
    assert table("x1,x2,y\n" + rows(range(40), NOISE[:, 0], SORTED)).examples().X.shape == (40, 2)
    assert table(rows(range(10), np.arange(10) ** 2)).floats().shape == (10, 2)
    with pytest.raises(InputError, match="may number the rows; give --columns"):
        table("sample,x,y\n" + rows(range(1001, 1041), NOISE[:, 0], SORTED)).examples()


@pytest.mark.parametrize("tickets", ["#A12 #12 #B13 #13", "#AB #CD #EF #GH"])
def test_a_row_that_starts_with_a_hash_is_kept(table, tickets):
    found = table("ticket,x,label\n" + rows(tickets.split(), [1, 5, 2, 9], [0, 1, 1, 0])).examples()
    assert found.X.tolist() == [[1], [5], [2], [9]]


@pytest.mark.parametrize("header", ["", "x,label\n"])
@pytest.mark.parametrize("missing", ["", "NA", "-", "None"])
def test_a_first_row_without_its_number_is_not_dropped(table, header, missing):
    with pytest.raises(InputError, match=f"line {1 + bool(header)}, column 1"):
        table(f"{header}{missing},cat\n1,dog\n2,cat\n3,dog\n").examples()


@pytest.mark.parametrize("n", [60, 2000])
def test_a_measurement_in_the_last_column_is_not_taken_for_classes(table, n):
    rng = np.random.default_rng(0)
    found = table(rows(np.resize([1, 2, 3], n), rng.normal(size=n), rng.integers(280, 400, n)))
    with pytest.raises(InputError, match="--label"):
        found.examples()
    assert set(found.examples(label=1).y) == {1, 2, 3}


@pytest.mark.parametrize("header", ["", "age, work, school, income\n"])
def test_a_column_of_words_is_skipped_with_or_without_a_gap(table, header):
    content = header + "39, Private, 11th, <=50K\n50, ?, College, >50K\n38, State, College, <=50K\n"
    assert table(content).examples().X.tolist() == [[39], [50], [38]]


def test_named_columns_of_words_become_indicators(table):
    train = table("color,ripe,y\nred,True,1\nGreen,False,0\nblue,TRUE,1\ngreen,False,0\n")
    found = train.examples(columns=["color", "ripe"])
    assert found.schema.names == ["color=blue", "color=Green", "color=red", "ripe=True", "y"]
    assert found.X.tolist() == [[0, 0, 1, 1], [0, 1, 0, 0], [1, 0, 0, 1], [0, 1, 0, 0]]
    test = table("ripe,color,y\nfalse,RED,1\ntrue,pink,0\n").examples_like(found)
    assert test.X.tolist() == [[0, 0, 1, 0], [0, 0, 0, 1]]


def test_typed_columns_of_words_become_indicators(tmp_path):
    frame = pd.DataFrame({"ripe": [True, False], "color": pd.Categorical(["red", "blue"]), "y": [1, 0]})
    frame.to_parquet(tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet").examples(columns=[1, 2]).X.tolist() == [[1, 1], [0, 0]]


def test_repeated_names_are_matched_by_position(table):
    train = table("fever,rate,fever,rate,y\n1,2,3,4,0\n5,6,7,8,1\n").examples()
    assert table("fever,rate,fever,rate,y\n4,3,2,1,0\n").examples_like(train).X.tolist() == [[4, 3, 2, 1]]
    assert table("Fever,Rate,Fever,Rate\n4,3,2,1\n").inputs_like(train).tolist() == [[4, 3, 2, 1]]


def test_minus_one_beside_other_classes_may_mean_unlabelled(table):
    found = table("x,y\n0.5,0\n1.5,1\n2.5,-1\n3.5,-1\n")
    with pytest.raises(InputError, match="--unlabeled-as -1"):
        found.examples(unlabeled=True)
    assert found.examples(unlabeled=-1).unlabeled.tolist() == [[2.5], [3.5]]
    assert found.examples(classes=[-1, 0, 1], unlabeled=True).y.tolist() == [0, 1, -1, -1]


def test_a_short_row_is_not_taken_for_an_unlabelled_one(table):
    with pytest.raises(InputError, match="line 5001: 2 cells"):
        table("0.25 0.5 1\n" * 5000 + "0.25 1\n").examples(unlabeled=True)
    with pytest.raises(InputError, match="line 5001: 4 cells"):
        table("0.25 0.5 1\n" * 5000 + "0.25 1 1 1\n")


def test_a_row_of_totals_is_no_example(table):
    with pytest.raises(InputError, match="line 4: a row of totals"):
        table("shop,area,sales\nA,20,5\nB,30,7\nTotal,50,12\n").examples(regression=True)


@pytest.mark.parametrize("separator", [";", "\t", " "])
def test_a_decimal_comma_is_no_separator(table, separator):
    content = "Results, final\n" + rows(["x", "0,5", "1,25"], ["kind", "cat", "dog"], separator=separator)
    assert table(content).examples().X.tolist() == [[0.5], [1.25]]


def test_months_with_a_point_are_dates(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("month,x,sales\n" + "".join(f"{m:02}.2022,{m * m},{3 * m}\n" for m in range(1, 13)))
    assert read_table(path).examples(regression=True).schema.names == ["x", "sales"]


@pytest.mark.parametrize("place", [-1, 0, 1])
@pytest.mark.parametrize(
    ("row", "message"),
    [("1;2,5;0;9", "4 cells"), ("1;2,5", "2 cells"), ("1;oops;0", "'oops' is not a number")],
)
def test_a_bad_row_is_named_where_two_chunks_meet(tmp_path, monkeypatch, place, row, message):
    monkeypatch.setattr("simulations.tables.text.ROWS_PER_CHUNK", 2000)
    rows = ["7;1,350;1", "3;0,25;0"] * 1100
    rows[2000 + place] = row
    path = tmp_path / "long.csv"
    path.write_text("a;b;label\n" + "\n".join(rows))
    with pytest.raises(InputError, match=f"line {2002 + place}.*{message}"):
        read_table(path).examples()

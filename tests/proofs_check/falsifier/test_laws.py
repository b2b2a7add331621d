"""Both routes to P and E, against a sum over every sequence of draws."""

import math
from collections import Counter
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_check.falsifier.confirmation import fails_at
from proofs_check.falsifier.laws.exact import outcomes
from proofs_check.falsifier.reading import read_conjecture
from proofs_check.falsifier.sides import sides_along
from tests.proofs_check.falsifier.sides import sides_at

sixths = st.integers(0, 6).map(lambda j: F(j, 6))
"""So coarse that ties are common."""


def shares(most):
    lists = st.lists(st.integers(0, 3), min_size=2, max_size=most).filter(any)
    return lists.map(lambda counts: tuple(F(count, sum(counts)) for count in counts))


def every_sample(weights, n):
    for draws in product(range(len(weights)), repeat=n):
        if chance := math.prod(weights[i] for i in draws):
            yield chance, draws


def numbers_of(values):
    mean = sum(values) / len(values)
    var = sum((x - mean) ** 2 for x in values) / max(len(values) - 1, 1)
    return {"mean": mean, "var": var, "least": min(values), "greatest": max(values)}


def categories_of(draws, weights):
    counts = Counter(draws)
    gaps = [abs(F(counts[i], len(draws)) - p) for i, p in enumerate(weights)]
    return {
        "l1": sum(gaps),
        "linf": max(gaps),
        "divergence": sum(
            c / len(draws) * math.log(c / (len(draws) * weights[i])) for i, c in counts.items()
        ),
        "missing": sum(p for i, p in enumerate(weights) if i not in counts),
        "singletons": sum(c == 1 for c in counts.values()),
        "distinct": len(counts),
    }


def python_value(text, values):
    """The tests' formulas are Python too. An event's value is its indicator."""
    return eval(text[2:-1], {}, values)


def check(text, law, point, expected):
    conjecture = read_conjecture(f"{text} <= x", law=law)
    exact, _ = sides_at(conjecture, point)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outcomes, "MOST_EXACT_BITS", 0)
        ball, _ = sides_at(conjecture, point)
    if isinstance(expected, float):
        assert float(exact) == pytest.approx(expected, abs=1e-12)
    else:
        assert exact == fmpq(*F(expected).as_integer_ratio())
        assert not arb(ball) > exact
        assert not arb(ball) < exact
        assert fails_at(conjecture, point) == (expected > point["x"])
    assert float(ball) == pytest.approx(float(expected), abs=1e-12)
    rough, _ = sides_along(conjecture, point, "n", [point["n"]])
    assert rough.value[0] == pytest.approx(float(expected), abs=1e-9)


OF_NUMBERS = [
    "P(mean - mu >= x)",
    "P(abs(mean - mu) > x)",
    "P(mean == x or var < x/2)",
    "P(least <= x and greatest != mu)",
    "P(n*(mean - mu)**2 >= sigma**2)",
    "E(var)",
    "E(max(greatest - least, x) - mean)",
]


@settings(max_examples=80)
@given(
    st.sampled_from(OF_NUMBERS),
    shares(4),
    st.lists(sixths, min_size=4, max_size=4),
    st.integers(2, 4),
    sixths,
)
def test_bounded(text, weights, atoms, n, x):
    atoms = tuple(atoms[: len(weights)])
    mu = sum(w * a for w, a in zip(weights, atoms, strict=True))
    law = {
        "n": n,
        "x": x,
        "mu": mu,
        "variance": sum(w * (a - mu) ** 2 for w, a in zip(weights, atoms, strict=True)),
    }
    formula = text.replace("sigma**2", "variance")
    expected = sum(
        chance * python_value(formula, law | numbers_of([atoms[i] for i in draws]))
        for chance, draws in every_sample(weights, n)
    )
    check(text, "bounded", {"n": n, "x": x, "atoms": atoms, "weights": weights}, expected)


@settings(max_examples=80)
@given(st.sampled_from(OF_NUMBERS), sixths, st.integers(2, 40), sixths)
def test_bernoulli(text, mu, n, x):
    law = {"n": n, "x": x, "mu": mu, "variance": mu * (1 - mu)}
    expected = sum(
        math.comb(n, j)
        * mu**j
        * (1 - mu) ** (n - j)
        * python_value(text.replace("sigma**2", "variance"), law | numbers_of([F(i < j) for i in range(n)]))
        for j in range(n + 1)
    )
    check(text, "bernoulli", {"n": n, "mu": mu, "x": x}, expected)


@settings(max_examples=40)
@given(
    st.sampled_from(["abs(mean - mu) >= x", "t*(mean - mu) > n*x/3", "t > 2 and mean == x"]),
    sixths,
    st.integers(1, 7),
    sixths,
)
def test_ever(event, mu, n, x):
    def ever(flips):
        looks = ({"t": t, "mean": F(sum(flips[:t]), t), "n": n, "mu": mu, "x": x} for t in range(1, n + 1))
        return any(eval(event, {}, look) for look in looks)

    expected = sum(chance * ever(flips) for chance, flips in every_sample((1 - mu, mu), n))
    check(f"P(ever({event}))", "bernoulli", {"n": n, "mu": mu, "x": x}, expected)


OF_CATEGORIES = [
    "P(l1 >= x)",
    "P(linf > x)",
    "P(divergence > x + 1/7)",
    "P(missing >= x)",
    "P(missing - singletons/n < x)",
    "P(distinct > 4*x and l1 <= 1)",
    "E(l1 - 2*missing + x*singletons + distinct/n)",
    "E(divergence)",
    "E(linf)",
    "E(distinct**2)",
]
uniform = st.integers(2, 6).map(lambda k: (F(1, k),) * k)


@settings(max_examples=100)
@given(st.sampled_from(OF_CATEGORIES), shares(5) | uniform, st.integers(1, 4), sixths)
def test_categorical(text, weights, n, x):
    expected = sum(
        chance * python_value(text, {"n": n, "x": x} | categories_of(draws, weights))
        for chance, draws in every_sample(weights, n)
    )
    check(text, "categorical", {"n": n, "x": x, "k": len(weights), "weights": weights}, expected)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("P(l1 >= 2/3)", "P(l1 >= 2/3 and linf >= 0)"),
        ("P(missing > 1/4)", "P(missing > 1/4 and linf >= 0)"),
        ("P(singletons > 3)", "P(singletons > 3 and linf >= 0)"),
        ("E(l1 + singletons)", "E(abs(l1 + singletons))"),
    ],
)
@pytest.mark.parametrize("k", [5, 7, 20])
def test_the_programmes_for_uniform_laws_agree_with_partitions(short, long, k):
    point = {"n": 14, "k": k, "x": F(1, 2), "weights": (F(1, k),) * k}
    by_partitions, _ = sides_at(read_conjecture(f"{long} <= x", law="categorical"), point)
    check(short, "categorical", point, F(int(by_partitions.p), int(by_partitions.q)))


def test_an_expectation_inside_a_probability_is_a_constant():
    point = {"n": 2, "k": 3, "x": F(0), "weights": (F(1, 3),) * 3}
    check("P(missing > E(missing))", "categorical", point, F(1, 3))


@pytest.mark.parametrize(
    "text", ["P(abs(mean - mu) > 1/100)", "P(kl(mean, mu) < 1/n)", "P(mean > 0.9)", "E(abs(mean - mu))"]
)
def test_the_routes_agree_at_large_n(text):
    conjecture = read_conjecture(f"{text} <= 1", law="bernoulli")
    point = {"n": 20_000, "mu": F(3, 10)}
    ball, _ = sides_at(conjecture, point)
    rough, _ = sides_along(conjecture, point, "n", [20_000])
    assert ball.rel_accuracy_bits() > 60
    assert rough.log[0] == pytest.approx(float(ball.log()), abs=3e-3 if text[0] == "E" else 1e-8)


def test_a_sample_that_cannot_occur_makes_nothing_undefined():
    conjecture = read_conjecture("E(log(mean)) <= -1", law="bernoulli")
    assert fails_at(conjecture, {"n": 3, "mu": F(1)})
    assert not fails_at(conjecture, {"n": 3, "mu": F(99, 100)})
    assert np.isnan(sides_along(conjecture, {"n": 3, "mu": F(1)}, "mu", [0.99])[0].sign[0])

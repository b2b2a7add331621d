"""Attacks on the checker. No search for a witness stands in front of it here."""

import random
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import fields, replace
from fractions import Fraction as F
from itertools import product

import flint
import pytest

from proofs_check.prover.checker import (
    Boxes,
    Budget,
    CaseSplit,
    Certificate,
    Concavity,
    Cones,
    Evident,
    Expr,
    FromLimit,
    Have,
    Monotonicity,
    NamedGoal,
    OutOfTimeError,
    RejectedError,
    StrongInduction,
    Use,
    check,
    context,
    defined,
    derivative,
    equal,
    node,
    term,
    variable,
)
from proofs_check.prover.checker.limits import limit
from proofs_check.prover.language import parse_goal
from proofs_check.prover.language.arithmetic import UndefinedError
from proofs_check.prover.language.points import Truth, fraction_at, sign_at, truth_at
from proofs_check.prover.search import search
from proofs_check.prover.search.samples import Sampler
from theory import InputError
from theory.support.precision import working_precision

EVIDENT = Certificate(Evident())

LEAVES = ["x", "x", "y", "n", "(x - 1)", "(2*x - 1)", "(x - y)", "0", "1", "2", "(1/2)", "(-1)"]
UNARY = ["log({})", "sqrt({})", "({})^2", "({})^3", "1/({})", "abs({})", "exp({})", "({})^(1/3)", "-({})"]
UNARY += ["floor({})", "ceil({})", "({})^n", "({})^0", "({})^(-1/2)", "sqrt(({})^2)", "entropy({})"]
UNARY += ["normal_cdf({})", "factorial({})", "sum(i*({}), i, 1, n)", "sum({}, y, 0, 1)", "tanh({})"]
BINARY = ["({} + {})", "({} - {})", "({})*({})", "({})*({})", "({})/({})", "({0})*({1})/({1})", "({})^({})"]
BINARY += ["max({}, {})", "min({}, {})", "kl({}, {})", "binomial({}, {})", "sum(1/i, i, {}, {})"]
CONDITIONS = ["x > 0", "x >= 0", "x <= 0", "x < 1", "0 <= x <= 1", "x >= 1", "y >= 0", "y > 0", "y < 0"]
CONDITIONS += [
    "0 <= y <= 1",
    "n >= 0",
    "n >= 1",
    "x <= y",
    "x == y",
    "y == 1 - x",
    "x != 0",
    "x == 0",
    "n == 2",
]
REALS = [F(-2), F(-1), F(-1, 2), F(0), F(1, 4), F(1, 2), F(1), F(2)]


def random_text(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(LEAVES)
    if rng.random() < 0.5:
        return rng.choice(UNARY).format(random_text(rng, depth - 1))
    return rng.choice(BINARY).format(random_text(rng, depth - 1), random_text(rng, depth - 1))


def random_goals(seed, count, depth=3):
    """Each with the points of a small grid that meet its hypotheses. The grid has the poles and the edges."""
    rng = random.Random(seed)
    for _ in range(count):
        where = rng.sample(CONDITIONS, rng.randrange(4))
        if rng.random() < 0.4:
            relation = rng.choice(["<=", "<", "==", "!=", ">="])
            where.append(f"{random_text(rng, 2)} {relation} {random_text(rng, 1)}")
        with suppress(InputError):
            claim = (
                f"{random_text(rng, rng.randrange(2))} {rng.choice(['<=', '<'])} {random_text(rng, depth)}"
            )
            goal = parse_goal(claim, ", ".join([*where, "x real", "y real"]))
            names = sorted(goal.variables)
            axes = [range(-1, 4) if name == "n" else REALS for name in names]
            grid = [dict(zip(names, values, strict=True)) for values in product(*axes)]
            hypotheses = node("and", *goal.hypotheses)
            points = (at for at in rng.sample(grid, len(grid)) if truth_at(hypotheses, at) is Truth.TRUE)
            yield goal, [at for at, _ in zip(points, range(25), strict=False)]


def fails(formula, point):
    return truth_at(formula, point) in (Truth.FALSE, Truth.UNDEFINED)


def passes(goal, certificate):
    try:
        return bool(check(goal, certificate, Budget(5)))
    except RejectedError:
        return False


def attack_what_is_evident(seed, count):
    """Signs, normal forms, whole values and definedness, against the values at points."""
    compared = 0
    for goal, points in random_goals(seed, count):
        expr, known = goal.conclusion.args[1], context(goal)
        is_defined = known.holds(defined(expr))
        for point in points:
            try:
                sign = sign_at(expr, point)
            except UndefinedError:
                assert not is_defined, (goal, point)
                continue
            if sign is not None and (is_defined or "kl" not in expr.ops):
                with suppress(RejectedError):
                    assert sign in known.signs(expr), (goal, point)
                    assert not fails(equal(known.simplified(expr), expr), point), (goal, point)
                    assert not (known.is_whole(expr) and fails(equal(node("floor", expr), expr), point)), (
                        goal,
                        point,
                    )
                    compared += 1
    return compared


def test_what_the_checker_finds_evident_is_true_at_every_point():
    assert attack_what_is_evident(seed=0, count=250) > 1000


def short_certificates(goal):
    """Every rule of calculus, at plain anchors, with evident premises."""
    x, n, ends = variable("x"), variable("n"), [term(0), term(1), term(-1), variable("y")]
    yield EVIDENT
    yield Certificate(Cones(tuple(sorted(goal.conclusion.variables))))
    yield Certificate(Boxes((("x", F(0), F(1)), ("y", F(0), F(1)))))
    yield Certificate(Concavity("x", term(0), term(1)), (EVIDENT,) * 4)
    for end, direction, strictly in product([*ends, None], (1, -1, 0), (False, True)):
        yield Certificate(FromLimit("x", end, direction, strictly), (EVIDENT,) * 3)
        if end is not None:
            yield Certificate(Monotonicity("x", end, direction, strictly), (EVIDENT,) * 3)
    for cases in ((x < 0, x > 0), (x <= 0, x > 0), (1 / x < 0, 1 / x >= 0), (n <= 0, n >= 1)):
        yield Certificate(CaseSplit(cases), (EVIDENT, EVIDENT))
    for step in (n - 1, n, n + 1):
        earlier = Certificate(Have(goal.conclusion.at({"n": step})), (EVIDENT, EVIDENT))
        yield Certificate(StrongInduction(n, ({"n": step},)), (earlier,))


def attack_the_rules(seed, count):
    false_goals = 0
    for goal, points in random_goals(seed, count, depth=2):
        if any(fails(goal.conclusion, point) for point in points):
            false_goals += 1
            for certificate in short_certificates(goal):
                assert not passes(goal, certificate), (goal, certificate.rule)
    return false_goals


def test_no_rule_proves_what_fails_at_a_point():
    assert attack_the_rules(seed=0, count=120) > 50


def attack_derivatives_and_limits(seed, count):
    compared = 0
    tiny = F(1, 10**30)
    for goal, points in random_goals(seed, count):
        expr = goal.conclusion.args[1]
        for point in points[:3] if "x" in expr.variables else ():
            with suppress(RejectedError, ArithmeticError):
                slope = fraction_at(derivative(expr, "x"), point)
                right, left = (
                    fraction_at(expr, point | {"x": point["x"] + h}, bits=300) for h in (tiny, -tiny)
                )
                assert abs((right - left) / (2 * tiny) - slope) < 1e-4 * (1 + abs(slope)), (goal, point)
                compared += 1
            for end, near in ((None, -(F(10) ** 400)), (term(0), tiny**20), (term(1), 1 + tiny**20)):
                with suppress(RejectedError, ArithmeticError):
                    value = fraction_at(limit(expr, "x", end, 1, context(goal)), point)
                    close = fraction_at(expr, point | {"x": near})
                    is_infinite = value == 1 and close > 2
                    assert is_infinite or abs(close - value) < 0.2 * (1 + abs(value)), (goal, point, end)
                    compared += 1
    return compared


def test_derivatives_and_limits_agree_with_nearby_values():
    assert attack_derivatives_and_limits(seed=0, count=150) > 100


TIGHT = [
    ("log(1 + x) {} x{}", "x > -1"),
    ("1 + x {} exp(x){}", None),
    ("cosh(x) {} exp(x^2/2){}", None),
    ("2*(p - q)^2 {} kl(p, q){}", "0 < p < 1 and 0 < q < 1"),
    ("a*b + b*c + c*a {} a^2 + b^2 + c^2{}", "a > 0, b > 0, c > 0"),
    ("2*sqrt(a*b) {} a + b{}", "a >= 0, b >= 0"),
    ("a*b {} 1/4{}", "a + b == 1"),
    ("x {} b^2 + 2*c{}", "x >= 0, b >= 0, c >= 0, x <= b*sqrt(x) + c"),
    ("sum(1/sqrt(i), i, 1, n) {} 2*sqrt(n) - 1{}", "n >= 1"),
    ("n + 1 {} 2^n{}", "n >= 0"),
    ("floor(x) {} x{}", None),
    ("abs(a + b) {} abs(a) + abs(b){}", None),
    ("entropy(p) {} log(2){}", "0 <= p <= 1"),
]
"""Each holds with <=, and has a point of equality."""


def falsehoods(form, where):
    """Strict, false by a hair, and undefined at one point."""
    name = min(parse_goal(form.format("<=", ""), where).variables)
    pole = 1 if name == "n" else "1/2"
    changes = [("<", ""), ("<=", " - 1e-40"), ("<=", " - exp(-5000)"), ("<=", f" + 0/({name} - {pole})")]
    return [parse_goal(form.format(*change), where) for change in changes]


@pytest.mark.parametrize(("form", "where"), TIGHT)
def test_a_search_that_believes_everything_gets_nothing_false_past_the_checker(form, where, monkeypatch):
    monkeypatch.setattr(Sampler, "is_plausible", lambda self, goal: True)
    for goal in falsehoods(form, where):
        certificate, _ = search(goal, Budget(0.1))
        assert not (certificate and passes(goal, certificate)), goal


def damaged(thing, rng):
    """With one small change somewhere inside: to a rule, a tree, a number or a used fact."""
    if isinstance(thing, bool):
        return not thing
    if isinstance(thing, int | F):
        return rng.choice([-thing, thing + 1, 0])
    if isinstance(thing, Expr):
        if thing.op in ("<=", "<") and rng.random() < 0.5:
            return node({"<=": "<", "<": "<="}[thing.op], *thing.args)
        return thing.with_args(*damaged(thing.args, rng)) if thing.args else thing - F(1, 10**40)
    if isinstance(thing, dict) and thing:
        return dict(zip(thing, damaged(tuple(thing.values()), rng), strict=True))
    if isinstance(thing, tuple) and thing:
        place = rng.randrange(len(thing))
        return (*thing[:place], damaged(thing[place], rng), *thing[place + 1 :])
    if isinstance(thing, Certificate) and rng.random() < 0.2:
        return rng.choice([EVIDENT, *thing.parts])
    if names := hasattr(thing, "__dataclass_fields__") and [field.name for field in fields(thing)]:
        name = rng.choice([name for name in names if name not in ("note", "name")] or names)
        return replace(thing, **{name: damaged(getattr(thing, name), rng)})
    return thing


def attack_a_certificate(form, where, seed, count):
    goal = parse_goal(form.format("<=", ""), where)
    certificate, _ = search(goal, Budget(60))
    assert passes(goal, certificate)
    rng = random.Random(seed)
    for false_goal in falsehoods(form, where):
        assert not passes(false_goal, certificate)
        for _ in range(count):
            changed = certificate
            with suppress(RejectedError, OutOfTimeError, IndexError):  # A cut may name no variable.
                for _ in range(rng.randint(1, 3)):
                    changed = damaged(changed, rng)
                assert not passes(false_goal, changed), false_goal


@pytest.mark.parametrize(("form", "where"), TIGHT)
def test_a_certificate_proves_no_false_neighbour_however_it_is_damaged(form, where):
    attack_a_certificate(form, where, seed=0, count=10)


def test_a_limit_is_taken_at_an_end():
    """With direction 0, the value at 0 would pass for the limit at infinity."""
    assert not passes(parse_goal("x <= 1"), Certificate(FromLimit("x", None, 0), (EVIDENT,) * 3))


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("0^x >= 1", "x >= 0"),
        ("x^y > 0", "x >= 0, y >= 0"),
        ("(x^2)^(1/2) == x", None),
        ("(x^3)^(1/3) == x", None),
        ("x^n >= 0", "x <= 0, n >= 0"),
        ("log(x^2) == 2*log(abs(x))", None),
        ("log(x) >= 0 or log(x) < 0", None),
        ("x > 0", "log(x) >= 0 or x < 0"),
        ("x > 0", "sum(log(x), i, 1, n) >= 0"),
        ("q > 0", "p == 1/2, kl(p, q) >= 1"),
        ("q > 0", "kl(p, q) <= 1"),
        ("sum(i, i, 1, n) == n*i", "i == 1, n >= 1"),
        ("n >= 1", "n real, n > 0"),
    ],
)
def test_the_corners_of_the_language(claim, where, monkeypatch):
    monkeypatch.setattr(Sampler, "is_plausible", lambda self, goal: True)
    goal = parse_goal(claim, where)
    certificate, _ = search(goal, Budget(0.1))
    assert not any(each and passes(goal, each) for each in (certificate, *short_certificates(goal)))


def test_a_fact_cannot_be_used_at_values_that_a_sum_would_capture():

    fact = NamedGoal("a constant sum", parse_goal("sum(x, i, 1, 2) == 2*x"), EVIDENT)
    assert passes(fact.goal, fact.certificate)
    assert not passes(
        parse_goal("sum(i, i, 1, 2) == 2*i"), Certificate(Use(fact, {"x": variable("i")}), (EVIDENT,))
    )


def test_the_checker_waits_for_a_thread_that_has_set_the_precision():
    goal = parse_goal("exp(1/7919) > 1 + 1/7919")
    thread = threading.Thread(target=check, args=(goal, EVIDENT, Budget(60)))
    with working_precision(77):
        thread.start()
        thread.join(0.2)
        assert thread.is_alive()
        assert flint.ctx.prec == 77
    thread.join()


def test_the_checker_loads_neither_sympy_nor_numpy():
    code = "import sys, proofs_check.prover.checker; print({'sympy', 'numpy', 'mpmath'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

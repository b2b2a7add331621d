"""Seeded questions for every tool, as a tool's name and the text of its fields."""

import json
import random
from itertools import product

from proofs_check.playground import tools
from proofs_check.playground.tools.common.board import SETS


def final_answer(tool, fields):
    """The native answer, once all batches are in."""
    while (answer := json.loads(tools.reply(tool, json.dumps(fields)))).get("has_more"):
        pass
    return answer


def points():
    rng = random.Random(0)
    for name, n, reach in product(SETS, (1, 3, 4, 6, 9), (2, 8)):  # On a small grid, many lie in line.
        rows = (
            f"{rng.randint(-reach, reach)} {rng.randint(-reach, reach)} {rng.choice('+-')}" for _ in range(n)
        )
        yield {"set": name, "points": "\n".join(rows)}
    huge = 10**30  # Floats cannot tell these from points in line.
    yield {"points": f"0 0 +\n{huge} {huge + 1} -\n{2 * huge} {2 * huge + 1} +\n{3 * huge} {3 * huge + 3} -"}
    yield {"points": "0.1 0.3 +\n0.2 0.6 -\n0.3 0.9 +\n1/3 1/7 -"}
    yield {"points": "\n".join(f"{i - 17} {i * i % 37 - 18} +" for i in range(35))}  # over 32 bits of labels
    yield {"set": "intervals", "points": "\n".join(f"{i} 0 {'+-'[i > 40]}" for i in range(70))}


def game():
    for round, guess in product(range(1, 11), ("", "shattered", "impossible")):
        yield {"seed": "3", "round": str(round), "labels": "+-+-+-", "guess": guess}


def bounds():
    given = [
        {"n": "", "eps": "0.05", "delta": "0.03"},
        {"n": "", "eps": "1e-6", "delta": "1e-800"},
        {"n": "80", "eps": "", "delta": "0.05"},
        {"n": "5e9", "eps": "", "delta": "0.1"},
        {"n": "60", "eps": "0.25", "delta": ""},
        {"n": "1e12", "eps": "1/3", "delta": "0.5"},
    ]
    for name, fields in product(("one", "finite", "rays", "intervals", "lines", "vc"), given):
        yield {"set": name, "m": "1e10", "mu": "0.3", "d_vc": "50", **fields}


def bounding():
    for n, k in product((1, 5, 33, 70, 300), (1, 2, 4, 40)):
        yield {"n": str(n), "k": str(k)}


def guarantee():
    for given, (errors, n) in product(
        ("test", "training"), [(0, 1), (0, 59), (192, 600), (9, 9), (3e9, 1e11)]
    ):
        for delta in "0.05", "1e-30":
            yield {"given": given, "errors": f"{errors:.0f}", "n": f"{n:.0f}", "delta": delta}
    rng = random.Random(0)
    for n, most in product((1, 7, 300), (1, 5)):
        losses = " ".join(f"{most * rng.random() ** 3:.4f}" for _ in range(n))
        yield {"given": "losses", "losses": losses, "most": str(most)}


def coins():
    sizes = [(1, 20), (150, 5), (1000, 10), (7, 100), (3, 5 * 10**9)]
    for seed, ((coins, flips), mu) in enumerate(product(sizes, ("0.5", "0.3"))):
        yield {"coins": str(coins), "flips": str(flips), "mu": mu, "trials": "7", "seed": str(seed)}
    yield {"coins": "20", "trials": "2000"}


def bad_data():
    sizes = {
        "one": (10, 5000),
        "finite": (30, 300),
        "rays": (5, 90, 3000),
        "intervals": (40, 900),
        "lines": (12,),
    }
    for seed, (name, n) in enumerate((kind, size) for kind in sizes for size in sizes[kind]):
        yield {
            "set": name,
            "n": str(n),
            "eps": f"{1.2 / n**0.5:.2g}",
            "m": "5",
            "trials": "40" if n < 100 else "6",
            "seed": str(seed),
        }


def conjecture():
    """These are only typeset."""
    for law, statement, where in STATEMENTS:
        yield {"law": law, "statement": statement, "where": where}


STATEMENTS = {
    ("", "cosh(x) <= exp(x^2/2)", ""): "Proved",
    ("", "log(1 + x) <= x - x^2/2", "x > 0"): "Refuted",
    ("", "a^2 + b^2 + c^2 >= a*b + b*c + c*a", ""): "Proved",
    ("", "sum(1/sqrt(i), i, 1, n) <= 2*sqrt(n)", "n >= 1"): "Proved",
    ("", "n <= 2^31", "n >= 1"): "Refuted",
    ("", "x^(2^32 + 1) == x", ""): "Refuted",
    ("bernoulli", "P(mean - mu >= eps) <= exp(-2.1*n*eps^2)", "n >= 5*10^9"): "Refuted",
    ("bounded", "P(mean - mu >= eps) <= exp(-2*n*eps^2)", ""): "Proved",
    ("bounded", "E((mean - mu)^2) <= 1/(5*n)", ""): "Refuted",
    ("categorical", "E(l1) <= 1/sqrt(n)", ""): "Refuted",
}
"""The verdict on each law, statement and conditions."""

BAD_INPUT = [
    ("points", {"points": "1 two +"}),
    ("bounds", {"eps": "-1"}),
    ("bounds", {"eps": ""}),
    ("bounding", {"n": "1e9"}),
    ("guarantee", {"errors": "401"}),
    ("coins", {"coins": "1e7", "flips": "1000"}),
    ("bad_data", {"set": "lines", "n": "5000"}),
    ("conjecture", {"statement": "x <="}),
]

QUESTIONS = {
    make.__name__: list(make())
    for make in (points, game, bounds, bounding, guarantee, coins, bad_data, conjecture)
}

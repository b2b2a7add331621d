"""Print the tables of docs/speed.md. Arguments keep only the rows whose names hold one of them."""

import importlib
import sys
from collections.abc import Iterable

import numpy as np

from benchmarks import commands, harness

GROUPS = (
    *("enumerators", "shattering", "simulators", "rare_events", "formulas"),
    *("learning", "descent", "gaussians", "propagation", "low_density", "files", "other_calls"),
)
ACCURACY = {
    "Accuracy of label propagation": ("propagation", "HEADINGS", "rows"),
    "Errors without and with unlabelled points": ("low_density", "ERROR_HEADINGS", "error_rows"),
    "The S3VM's flips beside its search": ("low_density", "HEADINGS", "rows"),
}


def print_table(title: str, headings: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def is_wanted(name: str) -> bool:
    return not sys.argv[1:] or any(word in name for word in sys.argv[1:])


# A child's peak memory starts from its parent's, so commands go first, while this process is small.
if is_wanted("commands"):
    print_table(
        "Commands", ["command", "time", "peak memory", "budget"], commands.rows(np.random.default_rng(0))
    )
if is_wanted("mutants"):
    mutants = importlib.import_module("benchmarks.mutants")
    factors = [f"off by {float(factor) - 1:.1%}" for factor in mutants.FACTORS]
    headings = ["search", *factors, "caught", "true bounds refuted", "time for each"]
    print_table("Catching false bounds", headings, mutants.rows())
if "accuracy" in sys.argv:
    for title, (group, headings, rows) in ACCURACY.items():
        module = vars(importlib.import_module(f"benchmarks.{group}"))
        print_table(title, module[headings], module[rows]())
for group in [group for group in GROUPS if group in sys.argv] or GROUPS:
    races = importlib.import_module(f"benchmarks.{group}").races(np.random.default_rng(0))
    if chosen := [race for race in races if is_wanted(f"{group} {race.name}")]:
        print_table(group.replace("_", " ").capitalize(), harness.HEADINGS, (race.run() for race in chosen))

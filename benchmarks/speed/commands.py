"""How long a command takes in a new process: first with an empty kernel cache, and then with a warm one."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.speed.timing import format_seconds, timed

HEADINGS = ["command", "warm", "budget", "empty kernel cache", "budget"]

EXAMPLES = Path(__file__).parents[2] / "examples"

COMPILING_ALLOWANCE = 1
"""The seconds by which a first run may exceed a warm one, unless it has a budget of its own."""


@dataclass(frozen=True)
class Command:
    """The arguments of a ``shatterlab`` command, and its budgets in seconds."""

    arguments: str
    warm_budget: float | None = None
    first_budget: float | None = None
    warm_runs: int = 2


COMMANDS = [
    Command("check hoeffding"),
    Command("bound --m 100 --eps 0.05 --delta 0.03"),
    Command("dichotomies perceptrons examples/points.csv", warm_budget=1),
    Command("simulate coins", warm_budget=1),
    Command("simulate learning pla --n 10,100"),
    Command("fit pocket examples/labelled.csv", warm_budget=1.5),
    Command("plot growth-functions", warm_budget=1),
    Command('prove "cosh(x) <= exp(x^2/2)"', warm_budget=1),
    Command('falsify "exp(-2*n*eps^2)" --against deviation', warm_budget=10),
    Command('falsify "P(mean - mu >= eps) <= exp(-2.1*n*eps^2)" --law bounded', warm_budget=10),
    Command("certify examples/predictions.csv --truth label --prediction probability --loss brier"),
    Command("simulate overfitting --noise 0,0.5,1,1.5"),
    Command('falsify "P(mean - mu >= eps) <= exp(-c*n*eps^2)" --law bounded --sharpen c', warm_runs=1),
    Command("certify 100000.csv --losses loss"),
    Command("certify 1000000.csv --losses loss"),
    Command("problems --chapter growth --students 30 --seed 1 --out out"),
    Command("problems --students 30 --seed 1 --out out", warm_runs=1),
    Command("problems --students 300 --seed 1 --out out", warm_runs=1),
    Command("plot --all --out out", warm_runs=1),
    Command("report", warm_budget=25, first_budget=50, warm_runs=1),
]


def measure(command):
    """The command's row of the table."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, Path(folder, "examples"))
        if losses := re.search(r"(\d+)\.csv", command.arguments):
            values = np.random.default_rng(0).beta(2, 18, int(losses[1]))
            np.savetxt(Path(folder, losses[0]), values, fmt="%.6f", header="loss", comments="")
        run = partial(_run, command.arguments, folder)
        first, _ = timed(run)
        warm = min(timed(run)[0] for _ in range(command.warm_runs))
    return [
        f"`{command.arguments}`",
        *time_and_budget(warm, command.warm_budget),
        *time_and_budget(first, command.first_budget or warm + COMPILING_ALLOWANCE),
    ]


def time_and_budget(seconds, budget):
    if budget is None:
        return [format_seconds(seconds), ""]
    remark = " (missed)" if seconds > budget else ""
    return [format_seconds(seconds), format_seconds(budget) + remark]


def _run(arguments, folder):
    """Run on all cores, as a user would, with the kernel cache inside ``folder``."""
    shutil.rmtree(Path(folder, "out"), ignore_errors=True)
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    environment["NUMBA_CACHE_DIR"] = str(Path(folder, "kernels"))
    program = Path(sys.executable).with_name("shatterlab")
    process = subprocess.run(
        [program, *shlex.split(arguments)], cwd=folder, env=environment, capture_output=True, text=True
    )
    # The bound given to falsify is false, and a refutation exits with 1. So does a crash.
    is_refutation = arguments.startswith("falsify") and "refuted" in process.stdout.lower()
    if process.returncode and not is_refutation:
        raise AssertionError(f"shatterlab {arguments} failed:\n{process.stdout}{process.stderr}")

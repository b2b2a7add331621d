"""What a user waits for, from a new process on all cores."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import duration

BUDGETS = {
    "--help": 0.2,
    "bound --d-vc 3 --eps 0.1 --delta 0.1": 1,
    "growth perceptrons --dim 2": None,
    "dichotomies perceptrons 10-points.csv": None,
    "dichotomies perceptrons 3000-points.csv": None,
    "realize perceptrons 10-labeled.csv": None,
    "realize perceptrons 10000-labeled.csv": None,
    "vcdim table.csv": None,
    "simulate coins": None,
    "simulate bad-data --n 10000 --eps 0.01 --trials 1e6": None,
    "simulate rare --n 10000 --eps 0.2": None,
    "simulate learning pla --n 10,100": None,
    "simulate bias-variance least-squares --n 2": None,
    "simulate unlabeled label-propagation --data digits --trials 10": None,
    "certify --errors 50 --n 1000 --d-vc 3": None,
    "fit pocket 10-labeled.csv": None,
    "fit logistic million.csv": None,
    "fit label-propagation 10000-labeled.csv --unlabeled 10000-labeled.csv": None,
    "select least-squares million.csv --vary penalty=0,1,100": None,
    "plot growth-functions": None,
    "falsify 2*exp(-2*n*eps^2) --against deviation": 10,
    "falsify 2*exp(-2*n*eps^2) --against rays": 10,
    "prove cosh(x)<=exp(x^2/2)": 10,
    "check": 30,
    "report": 60,
}


def rows(rng: np.random.Generator) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        for n in 10, 3000:
            np.savetxt(Path(folder, f"{n}-points.csv"), rng.normal(size=(n, 2)), "%.6f", ",")
        np.savetxt(Path(folder, "table.csv"), rng.integers(2, size=(2000, 20)), "%d", ",")
        for n, dim in (10, 2), (10_000, 20):
            points = rng.normal(size=(n, dim)).round(6)
            labeled = np.column_stack([points, points.sum(axis=1) > 0])
            np.savetxt(Path(folder, f"{n}-labeled.csv"), labeled, "%.6f", ",")
        with Path(folder, "million.csv").open("w") as stream:
            for _ in range(100):  # In pieces, so that this process stays small.
                points = rng.normal(size=(10_000, 5))
                points[:, 4] = points.sum(axis=1) > 0
                np.savetxt(stream, points, "%.6f", ",")
        for line, budget in BUDGETS.items():
            yield _row(line, budget, min(_run(line, folder) for _ in range(2)))
        yield _row("report (the first time)", 120, _run("report", folder, NUMBA_CACHE_DIR=folder))


def _row(name: str, budget: float | None, run: tuple[float, int]) -> list[str]:
    seconds, kilobytes = run
    verdict = f"{duration(budget)}{' (missed)' * (seconds > budget)}" if budget else ""
    return [f"`{name}`", duration(seconds), f"{kilobytes / 1000:.0f} MB", verdict]


def _run(line: str, folder: str, **environment: str) -> tuple[float, int]:
    command, start = ([Path(sys.executable).with_name("shatterlab"), *line.split()], time.perf_counter())
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(
        subprocess.Popen(command, cwd=folder, env=os.environ | environment, **quiet).pid, 0
    )
    if status:
        raise AssertionError(f"shatterlab {line} failed")
    return time.perf_counter() - start, usage.ru_maxrss

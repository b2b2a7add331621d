"""Print the tables of docs/speed.md."""

import argparse
import os
import platform
import re
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from benchmarks.markdown import print_table
from benchmarks.speed import commands, playground, timing
from benchmarks.speed.workloads import counting, experiments, files, fits, guarantees, sampling

GROUPS = {
    "counting": counting,
    "sampling": sampling,
    "experiments": experiments,
    "fits": fits,
    "files": files,
    "guarantees": guarantees,
}


def processor():
    """The processor's model. On Linux, the ``platform`` module knows only its architecture."""
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return model[1] if model else platform.processor() or platform.machine()


def print_machine():
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "Numba", "scikit-learn", "pandas"))
    print(
        f"Processor: {processor()}, {os.cpu_count()} cores. Python {platform.python_version()}, {libraries}."
    )


def is_selected(name, words):
    return not words or any(word in name for word in words)


def workload_rows(words):
    for group, module in GROUPS.items():
        for workload in module.workloads():
            if is_selected(f"{group} {workload.name}", words):
                yield timing.compare(workload)


def command_rows(words):
    for command in commands.COMMANDS:
        if is_selected(f"commands {command.arguments}", words):
            yield commands.measure(command)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument(
        "words", nargs="*", help=f"{', '.join(GROUPS)}, commands, playground, or part of a row's name"
    )
    words = parser.parse_args().words

    print_machine()
    tables = [
        (timing.HEADINGS, workload_rows(words)),
        (commands.HEADINGS, command_rows(words)),
        (playground.HEADINGS, playground.rows() if is_selected("playground", words) else iter(())),
    ]
    is_empty = True
    for headings, rows in tables:
        if first := next(rows, None):
            print_table(headings, chain([first], rows))
            is_empty = False
    if is_empty:
        parser.error(f"no row's name holds {' or '.join(words)}")


main()

"""Print a table of docs/calibration.md. The exit status is 1 if one of its rows fails."""

import argparse
import importlib

parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
parser.add_argument("study", choices=["coverage", "verdicts", "mutation"])
parser.add_argument(
    "only", nargs="*", help="words of a setting, ids of claims, or groups, files or names of mutants"
)
parser.add_argument("--size", type=int, help="how many seeds for each row, or mutants for each group")
parser.add_argument("--seed", type=int, default=0, help="another one gives fresh seeds, or another sample")
options = parser.parse_intermixed_args()
least = 0 if options.study == "mutation" else 1  # With no mutant to run, it sums up the earlier runs.
if options.seed < 0 or (options.size is not None and options.size < least):
    parser.error(f"the size must be at least {least}, and the seed at least 0")

study = importlib.import_module(f"benchmarks.calibration.{options.study}")
print(f"| {' | '.join(study.HEADINGS)} |\n|{'---|' * len(study.HEADINGS)}", flush=True)
failures = []
for cells, passed in study.rows(options.only, options.size, options.seed):
    print(f"| {' | '.join(cells)} |", flush=True)
    failures += [] if passed else [cells[0]]
raise SystemExit(f"Failed: {'; '.join(failures)}" if failures else 0)

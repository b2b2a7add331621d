"""Running an experiment in small batches, of which each question adds one."""

import math
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from markupsafe import Markup

from proofs_check.playground.tools.common.code import Code
from proofs_check.playground.tools.common.forms import Field, button, too_large
from proofs_check.report.chart import number_text
from theory.support import arguments

STEPS_PER_BATCH = 100_000
"""A step takes a microsecond or two, so a batch is over before a reader wonders."""

MAX_STEPS_PER_TRIAL = 2_000_000
MAX_BATCHES = 1000
BATCH_SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
"""The trials that are asked for are rounded up to whole batches."""

MIN_BATCHES = 20

FIELDS = {"trials": Field("Trials", "2000"), "seed": Field("Seed", "0")}


@lru_cache(maxsize=8)
def _batches_so_far(call: str, seed: int) -> list[Any]:
    """One list for each of the latest experiments, which grows from question to question."""
    return []


class Pile:
    """The batches of ``simulate(**setting)`` that have been run. Making it runs one more, if more are wanted.

    ``steps`` is the work of one trial, and ``command`` does the same job on the command line.
    """

    def __init__(
        self, simulate: Code, setting: dict[str, Any], steps: float, command: str, trials: str, seed: str
    ) -> None:
        self.wanted = arguments.whole(trials, "trials")
        self.seed = arguments.whole(seed, "seed", least=0)
        most = min(STEPS_PER_BATCH / steps, self.wanted / MIN_BATCHES)
        size = max(size for size in BATCH_SIZES if size <= max(most, 1))
        count = math.ceil(self.wanted / size)
        if steps > MAX_STEPS_PER_TRIAL or count > MAX_BATCHES:
            raise too_large("This experiment is", f"shatterlab simulate {command} --trials {self.wanted}")
        self.wanted = count * size
        self._first_seed = self.seed * MAX_BATCHES
        keywords = "".join(f"{name}={value!r}, " for name, value in setting.items())
        self._call = f"{simulate.source}({keywords}trials={size}, seed=seed)"

        batches = _batches_so_far(self._call, self.seed)
        if len(batches) < count:
            batch = simulate(**setting, trials=size, seed=self._first_seed + len(batches), keep=True)
            batches.append(batch.result)
        self.batches = batches[:count]
        self.has_more = len(batches) < count

    def merged(self, part: str = "") -> Code:
        """The estimate from all the batches, or that of one ``part`` of their results."""
        estimates = [getattr(batch, part) if part else batch for batch in self.batches]
        kind = type(estimates[0])
        each = f"{self._call}.{part}" if part else self._call
        seeds = range(self._first_seed, self._first_seed + len(estimates))
        source = f"functools.reduce(simulations.{kind.__name__}.merge, ({each} for seed in {seeds}))"
        return Code(reduce(kind.merge, estimates), source)

    def buttons(self) -> list[Markup]:
        buttons = [
            button("Twice as many", trials=2 * self.wanted),
            button("Start afresh", seed=self.seed + 1),
        ]
        return [*buttons, button("Go on", "action resume", seed=self.seed)] if self.has_more else buttons


def flipping_steps(coins: int, flips: int, mu: Fraction) -> float:
    """The work of one trial. Biased flips take far more, until NumPy's binomial sampler takes over."""
    per_flip = 0.002 if mu.denominator == 2 else 0.2 * (flips <= 213)
    return 30 + coins * (0.5 + min(flips, 1280) * per_flip)


def share_text(share: Any) -> str:
    """A simulated probability, with its 95% interval."""
    low, high = map(number_text, share.interval())
    return f"{number_text(share.value)} ({low} to {high})"

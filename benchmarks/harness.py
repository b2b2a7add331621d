"""Timing our code beside its peers."""

import math
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

HEADINGS = ["workload", "ours", "peak memory", "peer", "peer's time", "ratio", "target", "limit"]

SECONDS = 1.5
"""Each side is repeated for about this long, and its best time counts."""


def _equal(ours: Any, theirs: Any) -> bool:
    return bool(ours == theirs)


@dataclass(frozen=True)
class Race:
    name: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    """The fastest of them is the one to beat."""
    target: float = 2
    agree: Callable[[Any, Any], bool] = _equal
    floor: tuple[str, Callable[[], Any]] | None = None
    """A bare operation that our method cannot do without. Its ratio is a limit on ours."""

    def run(self) -> list[str]:
        """A row of the table. Raises if a peer's result is not ours."""
        result = self.ours()
        sides = {"ours": self.ours, **self.peers, **dict([self.floor] if self.floor else [])}
        best, spent = dict.fromkeys(sides, math.inf), dict.fromkeys(sides, 0.0)
        # The sides take turns, so that a busy spell of the machine slows them all.
        while spent[name := min(spent, key=spent.__getitem__)] < SECONDS:
            seconds, theirs = _timed(sides[name])
            if not spent[name] and name in self.peers and not self.agree(result, theirs):
                raise AssertionError(f"{self.name}: {name} gives {theirs}, and we give {result}")
            best[name], spent[name] = min(best[name], seconds), spent[name] + seconds
        peer = min(self.peers, key=best.__getitem__)
        ratio = best[peer] / best["ours"]
        return [
            self.name,
            duration(best["ours"]),
            f"{_peak_bytes(self.ours) / 1e6:.1f} MB",
            peer,
            duration(best[peer]),
            f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}",
            f"{self.target:,g}{'' if ratio >= self.target else ' (missed)'}",
            f"{best[peer] / best[self.floor[0]]:.2g}: {self.floor[0]}" if self.floor else "",
        ]


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def _timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def _peak_bytes(call: Callable[[], Any]) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak

"""Timing one of our calls beside its peers."""

import operator
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from theory.support import compiling

HEADINGS = ["workload", "ours", "fastest peer", "peer's time", "ratio", "target"]

SECONDS_PER_SIDE = 0.7
"""Each side is repeated until it has run for this long, and its best time counts."""


@dataclass(frozen=True)
class Workload:
    """One job, done by our call and by each of its peers."""

    name: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    target: float
    """The least acceptable ratio of the fastest peer's time to ours."""
    agree: Callable[[Any, Any], bool] = operator.eq
    """Whether our result and a peer's are the same answer."""


def compare(workload):
    """The workload's row of the table. Raises if a peer's result disagrees with ours."""
    compiling.expect_long_job()
    our_result = workload.ours()  # Not timed, since it may compile kernels.
    times = {"ours": []}
    for name, peer in workload.peers.items():
        seconds, result = timed(peer)
        if not workload.agree(our_result, result):
            raise AssertionError(f"{workload.name}: {name} gives {result}, and we give {our_result}")
        times[name] = [seconds]

    # The sides take turns, so that a busy spell of the machine slows them all.
    sides = {"ours": workload.ours, **workload.peers}
    while unfinished := [name for name in sides if sum(times[name]) < SECONDS_PER_SIDE]:
        for name in unfinished:
            seconds, _ = timed(sides[name])
            times[name].append(seconds)

    best = {name: min(seconds) for name, seconds in times.items()}
    fastest_peer = min(workload.peers, key=best.get)
    ratio = best[fastest_peer] / best["ours"]
    return [
        workload.name,
        format_seconds(best["ours"]),
        fastest_peer,
        format_seconds(best[fastest_peer]),
        f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}",
        f"{workload.target:,g}" if ratio >= workload.target else f"{workload.target:,g} (missed)",
    ]


def timed(call):
    """The seconds that a call takes, and its result."""
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def format_seconds(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"

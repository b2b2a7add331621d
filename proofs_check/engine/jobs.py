"""Running the parts of a report (claims, figures, explorables) in this process or on an executor."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from proofs_check.engine.packing import Packed
from simulations.runner import check_executor
from theory.support import progress

Key = TypeVar("Key")

_ONE_AT_A_TIME = threading.RLock()
"""Matplotlib's style is global, so a process runs one job at a time."""


class Job(NamedTuple):
    work: Callable[[], Any]
    can_run_remotely: bool = True
    """Whether another process could run it. A user's own code may exist only in this one."""


def run_jobs(task: str, jobs: Sequence[Job], executor: Executor | None) -> list[Any]:
    """The jobs' results, in order. Progress is reported under the name ``task``."""
    with started(task, dict(enumerate(jobs)), executor) as finish:
        return list(finish().values())


@contextmanager
def started(
    task: str, jobs: Mapping[Key, Job], executor: Executor | None
) -> Iterator[Callable[[], dict[Key, Any]]]:
    """Hand the jobs to the executor, and give a function that waits for their results.

    This process is free in between. What is unfinished when the block ends is cancelled.
    """
    check_executor(executor)
    futures: dict[Key, Future[Packed]] = {}

    def finish() -> dict[Key, Any]:
        results = {}
        for done, (key, job) in enumerate(jobs.items()):
            progress.report(task, done / len(jobs))
            results[key] = futures[key].result().result if key in futures else _run_locked(job.work)
        return results

    try:
        for key, job in jobs.items():
            if executor and job.can_run_remotely:
                futures[key] = executor.submit(_run_and_pack, job.work)
        yield finish
    finally:
        for future in futures.values():
            future.cancel()


def _run_locked(work: Callable[[], Any]) -> Any:
    """Run a job while no other runs in this process. Its own progress is not reported."""
    with _ONE_AT_A_TIME, progress.listening(None):
        return work()


def _run_and_pack(work: Callable[[], Any]) -> Packed:
    return Packed(_run_locked(work))

"""Running the trials of an experiment, on threads or on any executor.

Trials are cut into *chunks*, and each chunk has its own random stream, fixed by the seed and the
chunk's number. The chunks' estimates are merged in order into *blocks*, and the blocks in order into
the result. None of this depends on timing, so a seed gives the same bits however the run is spread out.

A *task* is what an executor is given at once. Threads take one chunk a task. Other executors pay more
for a task, so they take several chunks, and in a long run a whole block, which the worker merges.
"""

import math
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from simulations import cluster
from simulations.estimates.means import Estimate, Proportion
from theory.support import arguments, compiling, progress
from theory.support.cores import usable_cores
from theory.support.errors import InputError, TooLargeError
from theory.support.formatting import quote, show
from theory.support.numbers import Number

Experiment: TypeAlias = Callable[[np.random.Generator, int], Mapping[str, Estimate | NDArray[Any]]]
"""Runs a number of trials, and gives for each named quantity its values, or an estimate of their mean."""

MAX_TRIALS = 10**13
MAX_KEPT_TRIALS = 10**8
MAX_WORKERS = 1024
MAX_DAYS = 1000

# Changing any of these four changes seeded results.
DEFAULT_CHUNKS = 32
MAX_DEFAULT_CHUNK_SIZE = 10_000
MAX_CHUNK_SIZE = 2**16
CHUNKS_PER_BLOCK = 256

# These only schedule the work, and may be tuned freely. Dask spends 3 to 10 ms on a task.
MIN_TASK_NANOSECONDS = 100_000_000
MAX_TASK_NANOSECONDS = 2_000_000_000
TASKS_PER_THREAD = 4
MAX_UNCOMPILED_NANOSECONDS = 2_000_000  # Uncompiled, a kernel takes some 300 times as long.

_Estimates: TypeAlias = dict[str, Estimate]


class Options(TypedDict, total=False):
    """The options that every simulator takes; see :func:`run_trials`."""

    trials: Number
    seed: int | None
    workers: int | None
    executor: Executor | None
    keep: bool


def run_trials(
    experiment: Experiment,
    *,
    trials: Number = 100_000,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    keep: bool = False,
    chunk_size: Number | None = None,
    cost: float = 1000,
) -> dict[str, Any]:
    """Estimate the mean of each quantity that a random experiment gives.

    The result depends on ``trials``, ``seed`` and ``chunk_size``, and on no other option.

    Parameters
    ----------
    experiment : callable
        ``experiment(rng, size)`` runs ``size`` trials with the NumPy generator ``rng``. It returns a
        dict of arrays, each with one value for each trial.
    trials : int, default 100_000
        The number of trials.
    seed : int, optional
        The random seed. By default one is drawn, and the estimates record it.
    workers : int, optional
        The number of threads, by default one for each core. With an ``executor``, the number of
        tasks that it can run at once.
    executor : concurrent.futures.Executor, optional
        Runs the trials in place of local threads.
    keep : bool, default False
        Whether to keep each trial's value in ``values``. Otherwise memory does not grow with the trials.
    chunk_size : int, optional
        The largest ``size`` that the experiment is called with. By default it is 1/32 of the trials,
        and at most 10,000. Lower it if a trial needs much memory or time.
    cost : float, default 1000
        Roughly the nanoseconds that one trial takes. It decides how many chunks go to another process
        at once, and a run that would take 1,000 days is refused.

    Returns
    -------
    dict of str to Estimate
        An estimate for each name. An array of booleans gives a :class:`Proportion`.

    See Also
    --------
    simulations.cluster.connect : An executor on a Dask cluster.

    Examples
    --------
    >>> run_trials(lambda rng, size: {"six": rng.integers(1, 7, size) == 6}, seed=0)["six"]
    0.16... ± 0.0012 (100,000 trials, seed 0)
    """
    arguments.function(experiment, "experiment")
    keep = arguments.flag(keep, "keep")
    cost = max(arguments.real(cost, "cost", least=0), 1)
    total = arguments.whole(trials, "trials", most=MAX_KEPT_TRIALS if keep else MAX_TRIALS)
    if chunk_size is None:
        chunk_size = min(math.ceil(total / DEFAULT_CHUNKS), MAX_DEFAULT_CHUNK_SIZE)
    run = _Run(experiment, total, arguments.whole(chunk_size, "chunk_size"), read_seed(seed), keep)
    threads = usable_cores() if workers is None else arguments.whole(workers, "workers", most=MAX_WORKERS)
    if (days := total * round(cost) // 86_400_000_000_000) >= MAX_DAYS:
        raise TooLargeError(f"{total:,} trials would take about {show(days)} days on one core")
    check_executor(executor)
    if total * cost > MAX_UNCOMPILED_NANOSECONDS:
        compiling.expect_long_job()
    with ExitStack() as stack:
        if executor is not None:
            executor = cluster.wrap_if_dask(executor, None if workers is None else threads)
        elif threads > 1 and run.chunks > 1:
            executor = stack.enter_context(_thread_pool(threads))
        merged = _merge(_blocks(run, cost, executor, threads, stack))
    return {name: replace(estimate, seed=run.seed) for name, estimate in merged.items()}


def trials_per_chunk(numbers_per_trial: int, numbers_per_chunk: int = 2**19) -> int:
    """The chunk size at which an experiment's arrays hold about ``numbers_per_chunk`` numbers."""
    return min(max(1, numbers_per_chunk // max(1, numbers_per_trial)), MAX_CHUNK_SIZE)


def read_seed(seed: int | None) -> int:
    """The seed that was given, or a fresh one that is short enough to type."""
    return secrets.randbits(32) if seed is None else arguments.whole(seed, "seed", least=0)


def check_executor(executor: object) -> None:
    if not isinstance(executor, Executor | None):
        raise InputError("executor must be a concurrent.futures.Executor, such as client.get_executor()")


@contextmanager
def _thread_pool(threads: int) -> Iterator[Executor]:
    """Threads that Ctrl-C does not wait for, as a chunk may be compiling or deep in a fit."""
    pool = ThreadPoolExecutor(threads)
    wait = True
    try:
        yield pool
    except KeyboardInterrupt:
        wait = False
        raise
    finally:
        pool.shutdown(wait, cancel_futures=True)


@dataclass(frozen=True)
class _Run:
    """All that decides the result of a run. It is sent to the workers."""

    experiment: Experiment
    trials: int
    chunk_size: int
    seed: int
    keep: bool

    @property
    def chunks(self) -> int:
        return -(-self.trials // self.chunk_size)

    def run_task(self, first: int, count: int) -> list[_Estimates]:
        """The estimates of ``count`` chunks, starting at ``first``. A whole block is merged into one."""
        chunks = map(self._run_chunk, range(first, min(first + count, self.chunks)))
        return [_merge(chunks)] if count == CHUNKS_PER_BLOCK else list(chunks)

    def _run_chunk(self, index: int) -> _Estimates:
        stream = np.random.SFC64(np.random.SeedSequence(self.seed, spawn_key=(index,)))
        size = min(self.chunk_size, self.trials - index * self.chunk_size)
        results = self.experiment(np.random.Generator(stream), size)
        if not isinstance(results, Mapping):
            raise InputError(
                f"an experiment must return a dict of named values, not {type(results).__name__}"
            )
        estimates = {}
        for name, result in results.items():
            if not isinstance(result, Estimate):
                result = _estimate(arguments.array(result, repr(name)), name, size)
            estimates[name] = result if self.keep else replace(result, values=None)
        return estimates


def _estimate(values: NDArray[Any], name: str, size: int) -> Estimate:
    if values.shape != (size,):
        raise InputError(f"{name!r} must have one value for each of the {size} trials asked for")
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name!r} must hold floats, integers or booleans, not {quote(values[0])}")
    return (Proportion if values.dtype == bool else Estimate).of(values)


def _merge(parts: Iterable[_Estimates]) -> _Estimates:
    merged: _Estimates = {}
    kept: dict[str, list[NDArray[Any]]] = {}
    for part in parts:
        for name, estimate in part.items():
            merged[name] = merged[name].merge(estimate) if name in merged else estimate
            if estimate.values is not None:
                kept.setdefault(name, []).append(estimate.values)
    return merged | {name: replace(merged[name], values=np.concatenate(kept[name])) for name in kept}


def _blocks(
    run: _Run, cost: float, executor: Executor | None, threads: int, stack: ExitStack
) -> Iterator[_Estimates]:
    """The estimates of each block, in order."""

    def max_pending() -> int:
        if isinstance(executor, cluster.DaskExecutor):
            return TASKS_PER_THREAD * executor.threads()
        return TASKS_PER_THREAD * threads

    is_local = isinstance(executor, ThreadPoolExecutor | None)
    count = 1 if is_local else _chunks_per_task(run, cost, max_pending())
    firsts = range(0, run.chunks, count)
    tasks = (partial(run.run_task, first, count) for first in firsts)
    answers = _in_order(tasks, executor, max_pending, stack) if executor else (task() for task in tasks)
    parts = chain.from_iterable(_with_progress(answers, len(firsts)))
    if count == CHUNKS_PER_BLOCK:
        return parts
    return (_merge(islice(parts, CHUNKS_PER_BLOCK)) for _ in range(0, run.chunks, CHUNKS_PER_BLOCK))


def _chunks_per_task(run: _Run, cost: float, tasks: int) -> int:
    """Share the chunks among this many tasks, as far as the limits on a task's duration allow."""
    chunk_cost = run.chunk_size * cost
    count = np.clip(run.chunks / tasks, MIN_TASK_NANOSECONDS / chunk_cost, MAX_TASK_NANOSECONDS / chunk_cost)
    return min(math.ceil(count), CHUNKS_PER_BLOCK)


def _with_progress(answers: Iterator[list[_Estimates]], count: int) -> Iterator[list[_Estimates]]:
    for done, answer in enumerate(answers, start=1):
        progress.report("Simulating", done / count)
        yield answer


def _in_order(
    tasks: Iterator[Callable[[], Any]], executor: Executor, max_pending: Callable[[], int], stack: ExitStack
) -> Iterator[Any]:
    """The tasks' results in order, with few submitted ahead. On exit, ``stack`` cancels what is left."""
    pending: deque[Future[Any]] = deque()
    stack.callback(lambda: [future.cancel() for future in pending])
    for task in tasks:
        pending.append(executor.submit(task))
        while len(pending) >= max_pending():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()

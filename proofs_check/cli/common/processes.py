"""A process for each core, for the commands that go through the whole catalogue."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

MAX_PROCESSES = 6
"""Each has to import the libraries, and takes about half a gigabyte."""


@contextmanager
def all_cores(executor: Executor | None, is_long: bool) -> Iterator[Executor | None]:
    """The user's own executor if there is one, or else local processes for a long job."""
    with one_blas_thread():
        if executor or not is_long or (processes := _number_of_processes()) == 1:
            yield executor
            return
        # After Ctrl-C, Python's resource tracker frees the pool's semaphores. It need not say so.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:::multiprocessing.resource_tracker")
        _exit_quickly()
        pool = _Pool(processes, multiprocessing.get_context("spawn"), _end_with_the_command)
        try:
            yield pool
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Give the same bytes on any number of cores. How BLAS rounds a product depends on how it splits it."""
    for name in "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS":
        os.environ[name] = "1"  # For the libraries that load later, here or in a worker.
    with threadpool_limits(1):
        yield


def _number_of_processes() -> int:
    from joblib import cpu_count  # Unlike `usable_cores`, it heeds a container's quota.

    return int(min(cpu_count(), MAX_PROCESSES))


class _Pool(ProcessPoolExecutor):
    """A pool whose workers leave Ctrl-C to the command, even while they start."""

    def submit(self, *args: Any, **kwargs: Any) -> Future[Any]:
        with _interrupts_held():  # A worker is started here, and inherits the blocked signal.
            return super().submit(*args, **kwargs)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Put off Ctrl-C until the block ends. Windows cannot block a signal."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # The mask holds for this thread alone, so another thread may still receive the signal.
    received = []
    handler = signal.signal(signal.SIGINT, lambda *_: received.append(True))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if received:
        signal.raise_signal(signal.SIGINT)


def _exit_quickly() -> None:
    """Spare Python its last search for garbage, which takes over a second among so many objects."""
    atexit.register(gc.freeze)


def _end_with_the_command() -> None:
    """In a worker: ignore Ctrl-C, and exit as soon as the command does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _exit_quickly()

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()

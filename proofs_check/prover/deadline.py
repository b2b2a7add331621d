"""Stopping a SymPy computation that takes too long. SymPy has no time limits of its own."""

import ctypes
import gc
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class _Expired(BaseException):
    """Not an Exception, which SymPy would catch here and there."""


def within(seconds: float, compute: Callable[[], T]) -> T | None:
    """The result, or None if the process uses up this much CPU time first. It works in any thread."""
    end = time.process_time() + seconds
    thread, done = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def interrupt() -> None:
        patience = seconds
        while not done.wait(patience):
            if (patience := end - time.process_time()) <= 0:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Expired))
                patience = 0.5  # Then again, as Python drops an exception that lands in a finaliser.

    watchdog, was_collecting = threading.Thread(target=interrupt, daemon=True), gc.isenabled()
    try:
        gc.disable()  # It would land most often in the collector's callbacks.
        watchdog.start()
        try:
            return compute()
        finally:
            done.set()
            watchdog.join()  # If it fired, its exception arrives here at the latest.
    except _Expired:
        return None
    finally:
        done.set()
        if was_collecting:
            gc.enable()

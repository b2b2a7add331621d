"""Hot loops ("kernels"), which Numba compiles when the job is worth the wait.

A kernel is Python too. Importing Numba takes half a second, and compiling takes several, so a small
job runs the same function uncompiled. So does every job where Numba is missing, as in a browser.

Both ways must give the same bits. Uncompiled, NumPy keeps a narrow integer narrow, and its default
integer may have only 32 bits, so a kernel says ``np.int64`` wherever it needs that many.
Kernels are called from Python with positional arguments, and call only helpers.
"""

import threading
import time
from collections.abc import Callable, Iterable
from functools import cache, partial, wraps
from importlib.util import find_spec
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

STEP_SECONDS = 1e-6
"""Roughly what one *step*, a turn of a simple loop, takes uncompiled."""

allowance = 0.5
"""The seconds that this process may still spend in uncompiled kernels. It starts at Numba's import time."""

_new_helpers: list[tuple[Callable[..., Any], Callable[..., Any], Any]] = []
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_lock = threading.Lock()


@cache
def has_compiler() -> bool:
    return find_spec("numba") is not None


def is_compiled(kernel: Any) -> bool:
    """Whether a kernel's calls run compiled by now."""
    return kernel.__wrapped__ in _compiled


def expect_long_job() -> None:
    """Compile from now on: the calls to come may each be small, but together they are not."""
    global allowance
    allowance = 0


def kernel(function: F) -> F:
    """Compile ``function`` at its first call, however small that is."""
    return kernel_if_large(lambda *_: np.inf)(function)


def kernel_if_large(steps: Callable[..., float]) -> Callable[[F], F]:
    """Compile a function once its calls are large or many. ``steps`` sizes a call from its arguments."""

    def decorate(function: F) -> F:
        @wraps(function)
        def run(*arguments: Any) -> Any:
            if function not in _compiled:
                if steps(*arguments) * STEP_SECONDS < allowance or not has_compiler():
                    return _run_uncompiled(function, arguments)
                _compile(function)
            return _compiled[function](*arguments)

        return cast(F, run)

    return decorate


def _run_uncompiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    global allowance
    start = time.perf_counter()
    with np.errstate(all="ignore"):  # Compiled integers wrap around, and compiled floats divide by 0.
        result = function(*arguments)
    allowance -= time.perf_counter() - start
    return result


def _compile(function: Callable[..., Any]) -> None:
    from numba.extending import overload

    from theory.support.kernel_cache import cached_jit

    with _lock:
        while _new_helpers:
            called, choose, options = _new_helpers.pop()
            overload(called, strict=False, **options)(choose)
        _compiled.setdefault(function, cached_jit(function))


def compile_as(function: F, choose: Callable[..., Any], inline: str = "never", **options: Any) -> F:
    """Let kernels call ``function``. Numba compiles what ``choose`` gives for the arguments' types."""
    _new_helpers.append(
        (function, choose, {"inline": inline, "jit_options": {"error_model": "numpy", **options}})
    )
    return function


def helper(function: F, **options: Any) -> F:
    """Mark a function that kernels call. It takes less time to compile than a kernel."""
    return compile_as(function, lambda *_: function, **options)


def inline(function: F, **options: Any) -> F:
    """Mark a helper that is to be inlined in its callers.

    Numba may count references to each array that is passed, so hot helpers take few of them.
    """
    return helper(function, forceinline=True, **options)


@partial(compile_as, choose=lambda count: lambda count: range(count), inline="always")
def each(count: int) -> Iterable[Any]:
    """``range(count)``, for a loop whose turns are independent. Uncompiled, one slice takes them all."""
    return [slice(count)]


@partial(compile_as, choose=lambda value: lambda value: value, inline="always")
def summed(value: Any) -> Any:
    """What a turn of a loop over :func:`each` adds to a total. Uncompiled, that is a whole array."""
    return value.sum()


def record(fields: list[tuple[str, Any]], align: bool = False) -> np.dtype[Any]:
    """A structured type whose fields are attributes, in uncompiled code as in compiled code."""
    return np.dtype((np.record, np.dtype(fields, align=align)))

"""Compiling a kernel with Numba: cached on disk, free of the GIL, never with fastmath."""

import logging
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import event

_OURS = ("theory.", "simulations.")

_CACHE_INTERNALS = ("_source_stamp", "_data_name", "_save_data", "_save_index", "_load_index")
"""The private parts of Numba's cache that :func:`_harden_cache` needs."""


def cached_jit(function: Callable[..., Any]) -> Any:
    """Compile ``function`` at its first call. Floats divide as IEEE 754 says, without raising."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    if compiled is function:  # NUMBA_DISABLE_JIT is set.
        return np.errstate(all="ignore")(function)
    with suppress(RuntimeError):  # No folder can be written, so each run compiles anew.
        compiled.enable_caching()
        _harden_cache(compiled, function.__module__)
    return compiled


def _harden_cache(compiled: Any, module: str) -> None:
    """Make a kernel's cache notice edited helpers, and survive upgrades, full disks and races.

    Numba has no public way to do this. If the private parts that it takes are missing, the kernel
    keeps Numba's ordinary cache, which is renewed only when the kernel's own file changes.
    """
    files: Any = getattr(getattr(compiled, "_cache", None), "_cache_file", None)
    if all(hasattr(files, name) for name in _CACHE_INTERNALS):
        files._source_stamp = (files._source_stamp, _stamp(module))
        files.save = partial(_save_code_then_index, files)
        files._load_index = partial(_load_index_or_nothing, files._load_index)


def _load_index_or_nothing(load_index: Callable[[], dict[Any, str]]) -> dict[Any, str]:
    """The cache's index, or an empty one if it cannot be read.

    Numba unpickles an index before it checks that it is fresh. One that an earlier version left
    behind may name a class of arguments that has since been renamed or moved.
    """
    try:
        return load_index()
    except (AttributeError, ImportError, EOFError, pickle.UnpicklingError):
        return {}


@cache
def _stamp(module: str) -> int:
    """A checksum of the source of a module, and of all our modules whose helpers it may call."""
    found = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        found.add(name)
        for value in list(vars(sys.modules[name]).values()):
            home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
            if str(home).startswith(_OURS) and home not in found:
                waiting.append(home)
    return zlib.crc32(b"".join(Path(str(sys.modules[name].__file__)).read_bytes() for name in sorted(found)))


def _save_code_then_index(files: Any, key: tuple[Any, ...], code: Any) -> None:
    """Save compiled code so that the cache's index can never point to the wrong file.

    Numba writes the index before the code, and numbers the files of code in order of arrival. After
    a failed write or a race, its index points to stale code, or to code for other argument types.
    Here the code is written first, under a number that its types and the processor determine.
    """
    name = files._data_name(zlib.crc32(repr(key[:2]).encode()))
    with suppress(OSError):
        files._save_data(name, code)
        files._save_index(files._load_index() | {key: name})


@cache
def _announce_once(cached: bool) -> None:
    outlook = "later runs will reuse them" if cached else "to keep them, set NUMBA_CACHE_DIR to a folder"
    logging.getLogger("shatterlab").info("Compiling kernels; %s.", outlook)


class _Announcer(event.Listener):
    """Explains the wait when a kernel is compiled. Numba sends the event only on a cache miss."""

    def on_start(self, event: event.Event) -> None:
        compiled = event.data["dispatcher"]
        is_kernel = compiled.targetoptions.get("nogil")
        if is_kernel and compiled.__module__.startswith(_OURS):
            _announce_once(cached=compiled.stats.cache_path is not None)

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())

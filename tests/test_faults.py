"""Ctrl-C, a full disk, and folders that cannot be written."""

import errno
import importlib.util
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import numba
import pytest
from click.testing import CliRunner
from numba.core.caching import IndexDataCacheFile

from proofs_check.cli import main
from proofs_check.engine.files import replacing
from simulations import run_trials
from theory import InputError
from theory.support import compiling, kernel_cache, progress

STUCK_COMMAND = """
import hashlib, sys
from proofs_check.cli import main
from proofs_check.engine.files import replacing

@main.command()
def stuck():
    with replacing("résultat final.txt") as stream:
        stream.write(b"new")
        print("ε", flush=True)
        hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)  # Many minutes in C, deaf to signals.

main(["stuck"])
"""


def raising(error):
    def fail(*args, **kwargs):
        raise error

    return fail


DISK_FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def earlier(tmp_path):
    """An earlier output, which must be all that is in its folder afterwards."""
    path = tmp_path / "données du cours" / "résultat final.txt"
    path.parent.mkdir()
    path.write_text("old")
    yield path
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_ends_a_command_that_is_deep_in_compiled_code(earlier, request):
    settings = os.environ | {"PYTHONPATH": str(request.config.rootpath), "PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(
        [sys.executable, "-c", STUCK_COMMAND],
        cwd=earlier.parent,
        env=settings,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as child:
        try:
            assert child.stdout.readline() == b"\\u03b5\n"
            child.send_signal(signal.SIGINT)
            assert child.wait(timeout=60) == 130
        finally:
            child.kill()


def test_an_interrupted_run_does_not_wait_for_its_threads():
    busy, release, finished = threading.Event(), threading.Event(), threading.Event()

    def experiment(rng, size):
        if rng.bit_generator.seed_seq.spawn_key == (0,):
            busy.wait(60)
        else:
            busy.set()
            release.wait(60)
            finished.set()
        return {"x": rng.random(size)}

    with progress.listening(raising(KeyboardInterrupt)), pytest.raises(KeyboardInterrupt):
        run_trials(experiment, cost=1e9, trials=100, workers=2)
    assert not finished.is_set()
    release.set()


def test_a_full_disk_is_named_and_keeps_the_old_file(earlier, monkeypatch):
    monkeypatch.setattr(os, "fsync", raising(DISK_FULL))
    with pytest.raises(InputError, match=r"cannot write .*final.txt: No space"), replacing(earlier) as stream:
        stream.write(b"new")


def test_an_interrupted_write_keeps_the_old_file(earlier):
    with suppress(KeyboardInterrupt), replacing(earlier) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert earlier.read_text() == "old"


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (DISK_FULL, "No space left on device"),
        (OSError("the line is down"), "the line is down"),
        (MemoryError(), "the job needs more memory than there is"),
    ],
)
def test_a_command_names_what_the_system_refused(error, message, monkeypatch):
    monkeypatch.setattr("proofs_check.cli.common.sets.hypothesis_set", raising(error))
    result = CliRunner().invoke(main, ["growth", "rays"])
    assert (result.exit_code, result.stderr) == (2, f"Error: {message}\n")


@pytest.fixture
def fresh_kernel(tmp_path, monkeypatch):
    """Call it for the kernel that a new process would have of this formula in x."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(formula):
        (path := tmp_path / "own_kernel.py").write_text(f"def f(x): return {formula}")
        spec = importlib.util.spec_from_file_location(path.stem, path)
        monkeypatch.setitem(sys.modules, path.stem, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return kernel_cache.cached_jit(module.f)

    return load


def test_kernels_run_when_no_folder_can_be_written(fresh_kernel, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", raising(PermissionError()))
    kernel = fresh_kernel("x + 1")
    assert (kernel(1), kernel.stats.cache_path) == (2, None)


def test_kernels_keep_the_ordinary_cache_if_numba_changes_its_internals(fresh_kernel, monkeypatch):
    monkeypatch.setattr(kernel_cache, "_CACHE_INTERNALS", ("_removed_from_numba",))
    monkeypatch.setattr(kernel_cache, "_save_code_then_index", raising(AttributeError()))
    assert fresh_kernel("x + 1")(1) == 2
    later = fresh_kernel("x + 1")
    assert (later(1), sum(later.stats.cache_hits.values())) == (2, 1)


def test_a_cache_that_names_a_renamed_class_is_replaced(fresh_kernel):
    for name in "Before", "After":
        kernel = fresh_kernel(f"x.a\nimport collections\n{name} = collections.namedtuple('{name}', 'a')")
        assert kernel(getattr(sys.modules["own_kernel"], name)(7)) == 7


def test_a_full_disk_leaves_no_stale_kernel(fresh_kernel, monkeypatch):
    assert fresh_kernel("x + 1")(1) == 2
    with monkeypatch.context() as full:
        full.setattr(IndexDataCacheFile, "_save_data", raising(DISK_FULL))
        assert fresh_kernel("x + 10")(1) == 11
    assert fresh_kernel("x + 10")(1) == 11


def test_a_changed_helper_in_another_file_is_compiled_anew(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(kernel_cache, "_OURS", ("own_",))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_user.py").write_text("from own_helper import g\ndef f(x): return g(x)")
    for step in 1, 10:
        (tmp_path / "own_helper.py").write_text(
            f"from theory.support.compiling import helper\n@helper\ndef g(x): return x + {step}"
        )
        importlib.invalidate_caches()
        kernel_cache._stamp.cache_clear()
        assert compiling.kernel(importlib.import_module("own_user").f)(1) == 1 + step
        del sys.modules["own_user"], sys.modules["own_helper"]


def test_processes_that_compile_at_once_keep_their_code_apart(fresh_kernel, monkeypatch):
    """Both find the index empty. One is the last to write the index, and the other its code."""
    assert fresh_kernel("x * 2")(1) == 2
    with monkeypatch.context() as racing:
        racing.setattr(IndexDataCacheFile, "_load_index", lambda self: {})
        racing.setattr(IndexDataCacheFile, "_save_index", lambda self, index: None)
        assert fresh_kernel("x * 2")(0.25) == 0.5
    later = fresh_kernel("x * 2")
    assert (repr(later(1)), sum(later.stats.cache_hits.values())) == ("2", 1)

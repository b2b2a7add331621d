"""The files of the browser's Python, in two gzipped tar archives: the pinned runtime's, and our own.

Python goes in as bytecode, since a browser would take ten seconds to compile it. Bytecode belongs to one
version of Python, so Pyodide itself compiles it, under Node.js.
"""

import gzip
import hashlib
import re
import subprocess
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import proofs_check
import simulations
import theory
from proofs_check.engine.files import replacing
from proofs_check.playground.building.archives import Files, read_tar, read_zip, write_tar, write_zip
from proofs_check.playground.building.fetching import PINS, cache_folder, fetch, pins, program
from theory.support import progress
from theory.support.errors import InputError

SITE_PACKAGES = f"lib/python{PINS['python']}/site-packages/"

_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")

_LEFT_OUT = re.compile(r"/tests/|/licenses/|\.data/|-linux-gnu\.so$|_tests\.cpython|\.(pyi|pxd|pyx|h|c|a)$")
"""What no program reads: tests, type stubs, C sources, and code for other platforms."""

_OURS_LEFT_OUT = re.compile(r"(proofs_check/(claims|cli|figures|problems)|simulations/(learners|tables))/")
"""Rooms that no tool imports."""


def runtime_bundle() -> bytes:
    """Pyodide, the standard library and the wheels. It is slow to make, so it is cached."""
    recipe = (files(__package__) / name for name in ("pins.toml", "bundles.py", "precompile.mjs"))
    key = hashlib.sha256(b"".join(part.read_bytes() for part in recipe)).hexdigest()
    cached = cache_folder() / f"runtime-{key[:16]}.tar.gz"
    if not cached.exists():
        with replacing(cached) as stream:
            stream.write(_bundled(_runtime_files()))
    return cached.read_bytes()


def our_bundle() -> bytes:
    """This library as it is installed, and the stand-in for SciPy."""
    ours = {}
    for package in theory, simulations, proofs_check:
        root = Path(package.__path__[0])
        for file in [*root.rglob("*.py"), *root.rglob("*.pyi")]:  # The stubs list the public names.
            path = file.relative_to(root.parent).as_posix()
            if not _OURS_LEFT_OUT.match(path):
                path = path.replace("proofs_check/playground/scipy_stand_in", "scipy")
                ours[SITE_PACKAGES + path] = file.read_bytes()
    return _bundled(_precompiled(ours, level=0))


def _runtime_files() -> Files:
    pyodide = _npm_files()["pyodide"]
    packages: Files = {}
    for pin in pins("pip"):
        wheel = read_zip(fetch(pin))
        packages |= {SITE_PACKAGES + path: data for path, data in wheel.items() if not _LEFT_OUT.search(path)}
    # Level 2 drops docstrings, which are much of NumPy and SymPy.
    standard_library = _precompiled(read_zip(pyodide["python_stdlib.zip"]), level=2)
    return {
        **{name: pyodide[name] for name in _PYODIDE_FILES},
        "python_stdlib.zip": write_zip(standard_library),
        **_precompiled(packages, level=2),
    }


def _npm_files() -> dict[str, Files]:
    """The files of each of npm's packages."""
    return {
        pin.name: {path.removeprefix("package/"): data for path, data in read_tar(fetch(pin)).items()}
        for pin in pins("npm")
    }


def _precompiled(sources: Files, level: int) -> Files:
    """The same files, with bytecode in place of each Python module."""
    modules = {path: data for path, data in sources.items() if path.endswith(".py")}
    progress.report("Compiling Python for the browser", 0)
    with TemporaryDirectory() as name:
        folder = Path(name)
        _write_all(folder / "sources", modules)
        _write_all(folder, {"precompile.mjs": (files(__package__) / "precompile.mjs").read_bytes()})
        for package, contents in _npm_files().items():
            _write_all(folder / "node_modules" / package, contents)
        command = [program("node"), "precompile.mjs", str(level)]
        node = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if node.returncode:
            said = (node.stdout + node.stderr).strip()[-1000:]
            raise InputError(f"Node.js, which must be version 20 or newer, could not run Pyodide:\n{said}")
        bytecode = {f"{path}c": (folder / "sources" / f"{path}c").read_bytes() for path in modules}
    return bytecode | {path: data for path, data in sources.items() if path not in modules}


def _write_all(folder: Path, contents: Files) -> None:
    for path, data in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def _bundled(contents: Files) -> bytes:
    return gzip.compress(write_tar(contents), compresslevel=6, mtime=0)

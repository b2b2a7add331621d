"""Running a user's Python file: its imports, and its errors."""

import os
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import proofs_check
from proofs_check import prover
from proofs_check.engine.wording import RAW_STRINGS
from theory import InputError
from theory.support import arguments


@dataclass(frozen=True, eq=False)
class Script:
    """A file of claims or of problems. It imports the files beside it, as it would if Python ran it."""

    path: Path
    """The path as the user typed it."""
    folder: Path
    _modules: dict[str, ModuleType] = field(default_factory=dict)

    @classmethod
    def at(cls, path: str | os.PathLike[str], contents: str) -> "Script":
        """The script at this path. ``contents`` says what it should hold, for the message."""
        file = arguments.path(path)
        if file.suffix != ".py" or not file.is_file():
            raise InputError(f"{contents} must stand in a .py file, and {path} is not one")
        return cls(file, file.resolve().parent)

    def run(self) -> dict[str, Any]:
        """Run the file, and give its variables. An error becomes an InputError that names the line."""
        try:
            with self.running():
                return runpy.run_path(str(self.path))
        except (Exception, SystemExit) as error:
            raise InputError(describe_error(error, self.path)) from error

    @contextmanager
    def running(self) -> Iterator[None]:
        """Make the files beside it importable only in the block, so two folders may share names."""
        before = set(sys.modules)
        sys.modules.update(self._modules)
        sys.path.insert(0, str(self.folder))
        try:
            yield
        finally:
            new = set(sys.modules) - before
            neighbors = {name for name in new if self._is_beside(name)}
            self._modules.update(
                {name: sys.modules.pop(name) for name in new if name.split(".")[0] in neighbors}
            )
            sys.path.remove(str(self.folder))

    def _is_beside(self, name: str) -> bool:
        module = sys.modules[name]
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
        return any(Path(place) in (self.folder / name, self.folder / f"{name}.py") for place in places)


def display_path(file: str | Path) -> str:
    """A file's name, from the working directory if it lies under that."""
    path = Path(file)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def place(file: str | Path, line: int | None) -> str:
    return f"{display_path(file)}, line {line}" if line else display_path(file)


def describe_error(error: BaseException, file: str | Path, line: int | None = None) -> str:
    """A message with the line of the user's code that raised the error, its cause, and the usual remedy."""
    folder = Path(file).resolve().parent
    for frame in traceback.extract_tb(error.__traceback__):
        source = Path(frame.filename)
        if frame.filename == str(file) or (source.is_file() and source.resolve().parent == folder):
            file, line = frame.filename, frame.lineno
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        file, line, cause = error.filename, error.lineno, error.msg
    if not isinstance(error, InputError):
        cause = f"{type(error).__name__}: {cause}" if cause else type(error).__name__
    advice = _advice(error)
    return f"{place(file, line)}: {cause}; {advice}" if advice else f"{place(file, line)}: {cause}"


def _advice(error: BaseException) -> str | None:
    if isinstance(error, NameError) and error.name:
        from proofs_check import checks

        modules = (module.__name__ for module in (proofs_check, prover, checks) if error.name in dir(module))
        if module := next(modules, None):
            return f"add “from {module} import {error.name}”"
        return f"check the spelling of {error.name}, or define or import it first"
    if isinstance(error, ModuleNotFoundError):
        return f"install {error.name}, or put {error.name}.py beside the file"
    if isinstance(error, SyntaxError) and "\\" in (error.text or ""):
        return RAW_STRINGS
    if isinstance(error, SystemExit):
        return 'put what ends the program under “if __name__ == "__main__":”'
    return None

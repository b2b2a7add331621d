"""Calling the library while writing down each call, so that the Python on show is the Python that ran."""

import re
from collections.abc import Sequence
from typing import Any

import proofs_check
import simulations
import theory

_MODULES = ("functools", "proofs_check", "simulations", "theory")


class Code:
    """A ``result``, and the ``source`` that gives it. Its attributes and its calls are ``Code`` too.

    >>> count = THEORY.Perceptrons(dim=2).growth(4)
    >>> count.result, count.source
    (14, 'theory.Perceptrons(dim=2).growth(4)')
    """

    def __init__(self, result: Any, source: str) -> None:
        self.result = result
        self.source = source

    def __getattr__(self, name: str) -> "Code":
        return Code(getattr(self.result, name), f"{self.source}.{name}")

    def __call__(self, *arguments: Any, **keywords: Any) -> "Code":
        result = self.result(*map(_result, arguments), **{name: _result(x) for name, x in keywords.items()})
        written = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in keywords.items())]
        return Code(result, f"{self.source}({', '.join(written)})")

    def __repr__(self) -> str:
        return self.source


THEORY = Code(theory, "theory")
SIMULATIONS = Code(simulations, "simulations")
PROOFS_CHECK = Code(proofs_check, "proofs_check")


def _result(argument: Any) -> Any:
    return argument.result if isinstance(argument, Code) else argument


def program(lines: Sequence[Code]) -> str:
    """The lines, after the imports that they need."""
    sources = "\n".join(line.source for line in lines)
    modules = [name for name in _MODULES if re.search(rf"\b{name}\.", sources)]
    return f"import {', '.join(modules)}\n{sources}" if lines else ""

"""A problem, and a kind of problem: a function that draws numbers and works the problem out."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from proofs_check.engine.wording import require_intact
from theory.support.errors import InputError
from theory.support.formatting import quote

Answer: TypeAlias = int | Fraction | float

TOLERANCE = 0.005
"""An answer that is no whole number may be off by this share, as it is when given to three digits."""

MAX_COORDINATE = 100


@dataclass(frozen=True, kw_only=True)
class Problem:
    """One problem, with its numbers filled in. Formulas in its texts are LaTeX between dollar signs.

    Parameters
    ----------
    parameters : dict
        The numbers that were drawn. Two problems of a kind with equal parameters count as the same.
    question : str
        What the student sees. It states every convention on which the answer depends.
    answer : int, Fraction or float
        An int must be met exactly, and any other number to three digits.
    solution : str
        The steps, with these numbers.
    mistakes : dict, optional
        Real mistakes, each with the answer that it leads to. They are the wrong options of a multiple choice.
    points : list of pair of int, optional
        Points to draw on a grid beside the question.

    See Also
    --------
    problem_kind : Marks a function that makes one.

    Examples
    --------
    >>> from proofs_check import Problem
    >>> Problem(parameters={"n": 3}, question="What is $2^3$?", answer=8, solution="Double thrice.").allowance
    0.0
    """

    parameters: Mapping[str, Any]
    question: str
    answer: Answer
    solution: str
    mistakes: Mapping[str, Answer] = field(default_factory=dict)
    points: Sequence[tuple[int, int]] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.parameters, Mapping) or not isinstance(self.mistakes, Mapping):
            raise InputError("parameters and mistakes must each be a dict")
        for text in self.question, self.solution, *self.mistakes:
            require_intact(text, "a question, a solution or a mistake")
        if not self.question.strip():
            raise InputError("the question is empty")
        if not all(map(_is_on_the_grid, self.points)):
            raise InputError(
                f"points must be pairs of ints within ±{MAX_COORDINATE}, not {quote(self.points)}"
            )
        for value in self.answer, *self.mistakes.values():
            if not isinstance(value, int | Fraction | float) or not -1e300 < value < 1e300:
                raise InputError(
                    f"an answer must be an int, a Fraction or a finite float, not {quote(value)}"
                )

    @property
    def allowance(self) -> float:
        """By how much a right answer may be off."""
        return 0.0 if isinstance(self.answer, int) else TOLERANCE * abs(float(self.answer))


def _is_on_the_grid(point: object) -> bool:
    match point:
        case int(x), int(y):
            return max(abs(x), abs(y)) <= MAX_COORDINATE
    return False


@dataclass(frozen=True)
class ProblemKind:
    name: str
    chapter: str
    draw: Callable[[random.Random], Problem | None]


def problem_kind(chapter: str = "own") -> Callable[[Callable[[random.Random], Problem | None]], ProblemKind]:
    """Mark a function as a kind of problem, which takes the function's name.

    The function gets a seeded :class:`random.Random`, and gives a :class:`Problem`. If its numbers turn out
    to be degenerate it gives None, and is called again.

    Parameters
    ----------
    chapter : str, default "own"
        The name by which ``--chapter`` chooses it.

    Returns
    -------
    callable
        The decorator.

    See Also
    --------
    problem_sets : Draws problems of these kinds.

    Examples
    --------
    >>> from proofs_check import Problem, problem_kind
    >>> @problem_kind()
    ... def labelings(rng):
    ...     n = rng.randint(3, 9)
    ...     question = f"In how many ways can {n} points be labelled?"
    ...     return Problem(parameters={"n": n}, question=question, answer=2**n, solution=f"$2^{n}$.")
    >>> labelings.name
    'labelings'
    """
    if not isinstance(chapter, str):
        raise InputError("write @problem_kind() with its brackets, or with the name of a chapter in them")
    return lambda draw: ProblemKind(draw.__name__.replace("_", "-"), chapter, draw)

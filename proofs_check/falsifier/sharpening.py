"""Bracketing the best value of an unknown constant in a statement, by bisection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from itertools import product
from typing import Any

from proofs_check.falsifier.falsifying import examine
from proofs_check.falsifier.reading import QuantityLike, read_conjecture
from proofs_check.inequalities.findings import Finding
from proofs_check.prover.language import as_text
from proofs_check.prover.language.names import is_variable, spelled
from proofs_check.prover.language.printing import exact_text
from proofs_check.prover.language.tokens import Tokens
from theory import InputError, exact
from theory.support import arguments, progress
from theory.support.formatting import quote
from theory.support.numbers import Number

FIRST_VALUES = ("1", "10", "0.1", "100", "0.01", "1e4", "0", "-1", "-100")
"""They are tried in turn, until one is refuted and another is not."""

MAX_VALUES = 40

LAST_SEARCH = 3
"""The value that survives in the end is searched again, for this many times as long."""

_TAKEN = ("n", "N", "mu", "sigma", "e", "pi", "P", "E")


@dataclass(frozen=True, repr=False)
class Bracket:
    """Two close values of a constant: one at which a statement is false, and one at which it survives.

    Parameters
    ----------
    constant : str
        The constant's name.
    refuted : Fraction or None
        A value at which the statement is certainly false. None if every value that was tried survived.
    surviving : Fraction or None
        The nearest value that was not refuted. The statement may still be false there, unless
        ``survival`` is a proof. None if every value was refuted.
    findings : dict of Fraction to Finding
        What was found at each value, in the order in which they were tried.

    See Also
    --------
    sharpen : Find the two values.

    Examples
    --------
    >>> from proofs_check import sharpen
    >>> best = sharpen("P(mean >= eps) <= c*mu/eps", "c", law="bernoulli", between=(0.9, 1), digits=1)
    >>> print(best.refutation.verdict, best.survival.verdict)
    refuted proved
    """

    constant: str
    refuted: Fraction | None
    surviving: Fraction | None
    findings: dict[Fraction, Finding]

    @property
    def refutation(self) -> Finding | None:
        """The finding at the refuted value, with its witness."""
        return None if self.refuted is None else self.findings[self.refuted]

    @property
    def survival(self) -> Finding | None:
        """The finding at the surviving value: a proof, or an account of the search."""
        return None if self.surviving is None else self.findings[self.surviving]

    def as_dict(self) -> dict[str, Any]:
        """Give the fields as a dictionary, which is what ``--json`` prints.

        Returns
        -------
        dict
            With the two findings in full, and the verdict at each value under ``tried``.
        """
        return {
            "constant": self.constant,
            "refuted": self.refuted,
            "surviving": self.surviving,
            "refutation": self.refutation and self.refutation.as_dict(),
            "survival": self.survival and self.survival.as_dict(),
            "tried": [{"value": value, "verdict": found.verdict} for value, found in self.findings.items()],
        }

    def __repr__(self) -> str:
        ends = [value for value in (self.refuted, self.surviving) if value is not None]
        return "\n\n".join([self._headline(), *(f"At {self._at(x)}: {self.findings[x]!r}" for x in ends)])

    def _headline(self) -> str:
        if self.refuted is None or self.surviving is None:
            fate = "survives" if self.refuted is None else "is refuted"
            values = ", ".join(map(exact_text, sorted(self.findings)))
            return f"It {fate} at every {self.constant} that was tried: {values}."
        is_proved = self.findings[self.surviving].verdict == "proved"
        fate = "proved" if is_proved else "survives the search, with no proof,"
        return f"It is refuted at {self._at(self.refuted)}, and {fate} at {self._at(self.surviving)}."

    def _at(self, value: Fraction) -> str:
        return f"{self.constant} = {exact_text(value)}"


def sharpen(
    statement: str,
    constant: str,
    against: QuantityLike | None = None,
    where: str | None = None,
    *,
    law: str | None = None,
    between: Sequence[Number] | None = None,
    digits: int = 3,
    seconds: Number = 2,
    seed: int = 0,
) -> Bracket:
    """Bracket the best value of an unknown constant in a statement.

    It runs `falsify` at one value after another, and bisects between one that is refuted and one that is
    not. That finds the best value if the statement only gets weaker as the constant moves one way.

    Parameters
    ----------
    statement : str
        As for `falsify`, with the constant in it.
    constant : str
        The constant's name, such as ``"c"``. It may stand in `where` too.
    against : str, HypothesisSet or callable, optional
        The quantity that the statement bounds, if it is a bound.
    where : str, optional
        Conditions on the variables.
    law : {"bernoulli", "bounded", "categorical"}, optional
        The distributions for which the statement is claimed.
    between : pair of numbers, optional
        The two values to start from. By default, values from -100 to 10,000 are tried.
    digits : int, default 3
        The significant digits of the two values. No such number lies between them.
    seconds : float, default 2
        The time limit at each value. The value that survives in the end gets three times as long.
    seed : int, default 0
        The random seed of the searches.

    Returns
    -------
    Bracket
        The refuted value with its witness, and the surviving one with its proof, if one was found.

    Raises
    ------
    InputError
        If the statement lacks the constant, or cannot be tested at any value of it.

    See Also
    --------
    falsify : Test the statement at one value.

    Examples
    --------
    Chebyshev's inequality cannot be improved by a constant factor:

    >>> from proofs_check import sharpen
    >>> best = sharpen("P(abs(mean - mu) >= eps) <= c/(n*eps^2)", "c", law="bernoulli", digits=2)
    >>> print(best)
    It is refuted at c = 0.24, and proved at c = 0.25.
    ...
    """
    text = as_text(statement, "the statement")
    where = None if where is None else as_text(where, "where")
    name = _read_constant(constant, f"{text} {where or ''}")
    places = arguments.whole(digits, "digits", most=12)
    limit = arguments.seconds(seconds)
    seed = arguments.whole(seed, "seed", least=0)
    findings: dict[Fraction, Finding] = {}
    searched_again = set()
    refusals = []

    def test(value: Fraction, seconds: float) -> bool:
        """Whether the statement has a meaning at this value."""
        progress.report(f"Trying {name} = {exact_text(value)}", min(len(findings) / (4 * places), 0.95))
        conditions = where and _with_value(where, name, value)
        conjecture = read_conjecture(_with_value(text, name, value), against, conditions, law=law, seed=seed)
        if name in conjecture.variables:
            raise InputError(f"{name} is a variable here, so give the constant another name")
        near = [at for found in findings.values() for at in (found.witness, found.worst) if at is not None]
        try:
            with progress.listening(None):
                findings[value] = examine(conjecture, seconds, seed, near=near[-6:])
        except InputError as error:
            refusals.append(error)
        return value in findings

    for value in _first_values(between):
        if test(value, limit) and _closest_pair(findings):
            break
    if not findings:
        raise refusals[0]
    while (pair := _closest_pair(findings)) and len(findings) < MAX_VALUES:
        if (middle := _simplest_between(min(pair), max(pair), places)) is not None and test(middle, limit):
            continue
        if findings[pair[1]].verdict == "proved" or pair[1] in searched_again:
            break
        searched_again.add(pair[1])
        test(pair[1], LAST_SEARCH * limit)
    return _bracket(name, findings)


def _read_constant(constant: object, text: str) -> str:
    if not isinstance(constant, str) or not is_variable(name := spelled(constant)) or name in _TAKEN:
        raise InputError(f"the constant needs a name of its own, such as c; not {quote(constant)}")
    if _with_value(text, name, Fraction(1)) == Tokens(text).text:
        raise InputError(f"the statement has no {name} to sharpen")
    return name


def _with_value(text: str, name: str, value: Fraction) -> str:
    """The text with a number in place of a name."""
    tokens = Tokens(text)
    number = exact_text(value)
    number = f"({number})" if value < 0 or "/" in number else number
    written = tokens.text
    for token in reversed(tokens.tokens):
        if token.kind == "name" and spelled(token.text) == name:
            before, after = written[: token.place], written[token.place + len(token.text) :]
            gap = " " if before.endswith(tuple("0123456789.")) else ""  # So that 2c is still refused.
            written = before + gap + number + after
    return written


def _first_values(between: Sequence[Number] | None) -> Iterable[Fraction]:
    if between is None:
        return map(Fraction, FIRST_VALUES)
    if len(ends := arguments.listed(between, "between")) != 2:
        raise InputError(f"between must be two numbers, not {quote(between)}")
    return [Fraction(exact(end, "between")) for end in ends]


def _closest_pair(findings: dict[Fraction, Finding]) -> tuple[Fraction, Fraction] | None:
    """The refuted value and the surviving one that lie nearest to each other."""
    refuted = [value for value, found in findings.items() if found.verdict == "refuted"]
    pairs = product(refuted, sorted(findings.keys() - refuted))
    return min(pairs, key=lambda pair: abs(pair[0] - pair[1]), default=None)


def _simplest_between(low: Fraction, high: Fraction, digits: int) -> Fraction | None:
    """Their middle, rounded to as few digits as keep it strictly between them."""
    middle = (low + high) / 2
    rounded = (Fraction(Context(prec).divide(*middle.as_integer_ratio())) for prec in range(1, digits + 1))
    return next((value for value in rounded if low < value < high), None)


def _bracket(name: str, findings: dict[Fraction, Finding]) -> Bracket:
    if pair := _closest_pair(findings):
        return Bracket(name, *pair, findings)
    first = next(iter(findings))
    is_refuted = findings[first].verdict == "refuted"
    return Bracket(name, first if is_refuted else None, None if is_refuted else first, findings)

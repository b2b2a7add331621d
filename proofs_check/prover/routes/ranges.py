"""The values that a statement's variables run over."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import sympy
from sympy import Expr, Symbol, oo
from sympy.printing.latex import LatexPrinter

Term: TypeAlias = Expr | int


def term(value: Term) -> Expr:
    """A number as an expression. Text is refused, since SymPy would run it as Python."""
    return sympy.sympify(value, strict=True)


class _TextbookPrinter(LatexPrinter):  # type: ignore[misc]
    def _print_Add(self, expr: Expr, order: str | None = None) -> str:
        """A sum starts with a term that has no minus sign, if there is one: N - k, and not -k + N."""
        terms = expr.as_ordered_terms()
        first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        terms.remove(first)
        return str(super()._print_Add(sympy.Add(first, *terms, evaluate=False), order="none"))


@lru_cache(maxsize=1 << 12, typed=True)
def latex(expr: Expr) -> str:
    """An expression in LaTeX, in the courses' notation."""
    names = {Symbol("n"): "N", Symbol("eps"): r"\varepsilon", Symbol("m"): "M"}
    return str(_TextbookPrinter({"symbol_names": names, "ln_notation": True}).doprint(expr))


@dataclass(frozen=True)
class Range:
    """The values of one variable.

    It is easier to make one with `real`, `positive` or `integer`.

    Parameters
    ----------
    symbol : sympy.Symbol
        The variable: a plain symbol, with no assumptions.
    low, high : sympy.Expr
        The ends, which may be infinite, and may mention the variables whose ranges come earlier.
    open_low, open_high : bool, default False
        Whether each end is left out.
    integer : bool, default False
        Whether it holds whole numbers only.

    See Also
    --------
    Statement : What is claimed over some ranges.

    Examples
    --------
    >>> from sympy.abc import p
    >>> from proofs_check.prover import real
    >>> real(p, 0, 1, "(]")
    Range(symbol=p, low=0, high=1, open_low=True, open_high=False, integer=False)
    """

    symbol: Symbol
    low: Expr
    high: Expr
    open_low: bool = False
    open_high: bool = False
    integer: bool = False

    def __str__(self) -> str:
        return self._written(str, "<=", ">=", "any {}")

    def latex(self) -> str:
        """Write the range as an inequality in LaTeX.

        Returns
        -------
        str
            For mathematics mode, with no dollar signs.
        """
        return self._written(latex, r"\le", r"\ge", r"{} \in \mathbb{{R}}")

    def _written(self, write: Callable[[Expr], str], at_most: str, at_least: str, unbounded: str) -> str:
        name, low, high = map(write, (self.symbol, self.low, self.high))
        if self.low == self.high:
            return f"{name} = {low}"
        before_high = "<" if self.open_high else at_most
        if self.low == -oo:
            return unbounded.format(name) if self.high == oo else f"{name} {before_high} {high}"
        if self.high == oo:
            return f"{name} > {low}" if self.open_low else f"{name} {at_least} {low}"
        after_low = "<" if self.open_low else at_most
        return f"{low} {after_low} {name} {before_high} {high}"


def integer(symbol: Symbol, low: Term, high: Term = oo) -> Range:
    """Let a variable run over whole numbers.

    Parameters
    ----------
    symbol : sympy.Symbol
        The variable.
    low : sympy.Expr or int
        Its least value.
    high : sympy.Expr or int, default oo
        Its greatest value.

    Returns
    -------
    Range
        For a `Statement`.

    See Also
    --------
    real : An interval of real numbers.

    Examples
    --------
    >>> from sympy.abc import k, n
    >>> from proofs_check.prover import integer
    >>> print(integer(k, 0, n))
    0 <= k <= n
    """
    return Range(symbol, term(low), term(high), integer=True)


def real(symbol: Symbol, low: Term = -oo, high: Term = oo, ends: str = "[]") -> Range:
    """Let a variable run over an interval of real numbers.

    Parameters
    ----------
    symbol : sympy.Symbol
        The variable.
    low : sympy.Expr or int, default -oo
        The lower end.
    high : sympy.Expr or int, default oo
        The upper end.
    ends : {"[]", "[)", "(]", "()"}, default "[]"
        A round bracket leaves its end out.

    Returns
    -------
    Range
        For a `Statement`.

    Raises
    ------
    ValueError
        If ``ends`` is none of those.

    See Also
    --------
    positive : All numbers above 0.
    integer : Whole numbers.

    Examples
    --------
    >>> from sympy.abc import p
    >>> from proofs_check.prover import real
    >>> print(real(p, 0, 1, "[)"))
    0 <= p < 1
    """
    if ends not in ("[]", "[)", "(]", "()"):
        raise ValueError(f"the ends must be [], [), (] or (), not {ends}")
    return Range(symbol, term(low), term(high), ends[0] == "(", ends[1] == ")")


def positive(symbol: Symbol) -> Range:
    """Let a variable run over the real numbers above 0.

    Parameters
    ----------
    symbol : sympy.Symbol
        The variable.

    Returns
    -------
    Range
        For a `Statement`.

    See Also
    --------
    real : Any interval.

    Examples
    --------
    >>> from sympy.abc import x
    >>> from proofs_check.prover import positive
    >>> print(positive(x))
    x > 0
    """
    return real(symbol, 0, ends="()")


INDEX = Symbol("i", integer=True)
"""What every ``Total`` and ``Mean`` runs over. It differs from the plain symbol i."""

EACH = integer(INDEX, 0)
"""The range with which a fact holds at each index of a sum."""

"""Writing trees for people: as text that the parser reads back, and as LaTeX."""

import re
from collections.abc import Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

from flint import fmpq

from proofs_check.prover.checker import ONE, RELATIONS, Expr, mul, term
from proofs_check.prover.checker.context import conjuncts
from proofs_check.prover.language.names import GREEK_NAMES

MOST_DIGITS = 120
"""Of a decimal."""

SUM, PRODUCT, POWER, ATOM = range(4)
"""How tightly each kind of expression binds."""

FLIPPED = {"<=": ">=", "<": ">", "==": "==", "!=": "!="}


def to_text(expr: Expr) -> str:
    """An expression or a formula, in the language of statements.

    >>> from proofs_check.prover.language import parse_statement
    >>> to_text(parse_statement("e^(-x^2/2) / (x*sqrt(2*pi)) > 0 or 0 <= x <= 1/3"))
    'exp(-x^2/2)/(x*sqrt(2*pi)) > 0 or 0 <= x <= 1/3'
    """
    return TEXT.write(expr)


def exact_text(value: Fraction | int | Expr) -> str:
    """A decimal if that is exact and short, else a fraction or a formula.

    >>> [exact_text(x) for x in (Fraction(1, 8), Fraction(1, 3), 10**44, Fraction(3, 10**400))]
    ['0.125', '1/3', '1e44', '3e-400']
    """
    if isinstance(value, Expr):
        return to_text(value)
    as_fraction = str(fmpq(value.numerator, value.denominator))  # FLINT prints any length.
    digits = Context(prec=MOST_DIGITS, Emax=MAX_EMAX, Emin=MIN_EMIN)
    decimal = digits.normalize(digits.divide(Decimal(value.numerator), Decimal(value.denominator)))
    if decimal != value:
        return as_fraction
    text = f"{decimal:f}" if -5 < decimal.adjusted() < 15 else f"{decimal:e}".replace("+", "")
    return text if len(text) <= 17 else min(text, as_fraction, key=len)


def escaped(text: str) -> str:
    """Any text, for LaTeX's text mode. None of it is read as a command."""
    words = {
        "\\": "backslash",
        "^": "asciicircum",
        "~": "asciitilde",
        "<": "less",
        ">": "greater",
        "|": "bar",
    }
    return re.sub(
        r"[\\^~<>|#$%&_{}]", lambda m: rf"\text{words[m[0]]}{{}}" if m[0] in words else "\\" + m[0], text
    )


def signed_terms(expr: Expr, sign: int = 1) -> Iterator[tuple[int, Expr]]:
    """The terms of a sum, each as a sign and a term with no minus sign in front."""
    if expr.op == "add" and sign > 0:
        for arg in expr.args:
            yield from signed_terms(arg)
        return
    factors = list(_factors(expr))
    numbers = [factor for factor in factors if factor.op == "number" and factor.value < 0]
    if not numbers:
        yield sign, expr
        return
    kept = (-factor if factor in numbers else factor for factor in factors if factor is not -ONE)
    yield sign * (-1) ** len(numbers), mul(*kept)


def _factors(expr: Expr) -> Iterator[Expr]:
    if expr.op == "mul":
        for arg in expr.args:
            yield from _factors(arg)
    else:
        yield expr


def _above_and_below(expr: Expr) -> tuple[list[Expr], list[Expr]]:
    """The factors of a product's numerator and denominator."""
    above, below = [], []
    for factor in _factors(expr):
        if factor.op == "number" and _is_fraction(factor.value):
            above.append(term(factor.value.numerator))
            below.append(term(factor.value.denominator))
        elif factor.op == "pow" and factor.args[1].op == "number" and factor.args[1].value < 0:
            base, exponent = factor.args
            below += _factors(base) if exponent is -ONE else [base**-exponent]
        else:
            above.append(factor)
    return [x for x in above if x is not ONE] or [ONE], [x for x in below if x is not ONE]


def _reads_better_flipped(lhs: Expr, rhs: Expr) -> bool:
    """A number goes on the right, and so does a constant that bounds a variable."""
    return not lhs.variables and (rhs.op == "variable" or (lhs.op == "number" and rhs.op != "number"))


def _is_fraction(value: Fraction) -> bool:
    """Whether it is written as one: 3/8 is, and 2.001 is not."""
    return value.denominator > 1 and (
        value.denominator < 10 or "/" in exact_text(value) or value.denominator % 5 > 0
    )


class TextNotation:
    """The order of operations and the brackets are settled here. A subclass spells the pieces otherwise."""

    def write(self, expr: Expr) -> str:
        if expr.op in (*RELATIONS, ">=", ">"):
            lhs, rhs = expr.args
            if expr.op in RELATIONS and _reads_better_flipped(lhs, rhs):
                return self.chain([rhs, lhs], [FLIPPED[expr.op]])
            return self.chain([lhs, rhs], [expr.op])
        if expr.op == "and":
            return self.word("and").join(self.conditions(expr.args))
        if expr.op == "or":
            return self.word("or").join(map(self.write, expr.args))
        if expr.op == "implies":
            return self.word("implies").join(map(self.write, expr.args))
        return self._within(expr, SUM)

    def conditions(self, formulas: Iterable[Expr]) -> list[str]:
        """Formulas that all hold, with 0 < x and x < 1 as one chain."""
        waiting, written = list(conjuncts(formulas)), []
        while waiting:
            first = waiting.pop(0)
            second = waiting[0] if waiting else first
            is_chain = {first.op, second.op} <= {"<", "<="} and first.args[1] is second.args[0]
            if is_chain and waiting and first.args[1].variables:
                written.append(self.chain([*first.args, second.args[1]], [first.op, waiting.pop(0).op]))
            else:
                written.append(self.bracketed(self.write(first)) if first.op == "or" else self.write(first))
        return written

    def chain(self, sides: list[Expr], relations: list[str]) -> str:
        links = (
            f" {self.relation(op)} {self.write(side)}" for op, side in zip(relations, sides[1:], strict=True)
        )
        return self.write(sides[0]) + "".join(links)

    def _within(self, expr: Expr, tightness: int) -> str:
        text, own = self._unbracketed(expr)
        return text if own >= tightness else self.bracketed(text)

    def _unbracketed(self, expr: Expr) -> tuple[str, int]:
        terms = list(signed_terms(expr))
        if len(terms) > 1 or terms[0][0] < 0:
            signed = "".join((" + " if sign > 0 else " - ") + self._within(x, PRODUCT) for sign, x in terms)
            return signed[3:] if terms[0][0] > 0 else "-" + signed[3:], SUM
        above, below = _above_and_below(terms[0][1])
        if below:
            return self.quotient(above, below), PRODUCT
        if len(above) > 1:
            return self.product(above), PRODUCT
        return self._factor(expr) if above[0] is expr else self._unbracketed(above[0])

    def _factor(self, expr: Expr) -> tuple[str, int]:
        if expr.op == "number":
            return self.number(expr.value)
        if expr.op == "variable":
            return self.variable(expr.name), ATOM
        if expr.op == "pi" or (expr.op == "exp" and expr.args[0] is ONE):
            return self.variable("pi" if expr.op == "pi" else "e"), ATOM
        if expr.op == "pow" and expr.args[1] is term(Fraction(1, 2)):
            return self.function("sqrt", expr.args[:1])
        if expr.op == "pow":
            return self.power(*expr.args), POWER
        if expr.op in ("sum", "total", "mean"):
            return self.sum(expr)
        if expr.op in ("min", "max") and expr.args[0].op == expr.op:
            return self._factor(expr.with_args(*expr.args[0].args, *expr.args[1:]))
        return self.function(expr.name or expr.op, expr.args)

    def number(self, value: Fraction) -> tuple[str, int]:
        return exact_text(value), ATOM

    def variable(self, name: str) -> str:
        return name

    def relation(self, op: str) -> str:
        return op

    def word(self, word: str) -> str:
        return f" {word} "

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def product(self, factors: list[Expr]) -> str:
        return "*".join(self._within(factor, POWER) for factor in factors)

    def quotient(self, above: list[Expr], below: list[Expr]) -> str:
        divisor = self.product(below)
        return f"{self.product(above)}/{self.bracketed(divisor) if len(below) > 1 else divisor}"

    def power(self, base: Expr, exponent: Expr) -> str:
        return f"{self._within(base, ATOM)}^{self._within(exponent, ATOM)}"

    def function(self, name: str, args: tuple[Expr, ...]) -> tuple[str, int]:
        return f"{name}({', '.join(map(self.write, args))})", ATOM

    def sum(self, expr: Expr) -> tuple[str, int]:
        body, *limits = map(self.write, expr.args)
        return f"{expr.op}({', '.join([body, expr.name, *limits])})", ATOM


_LATEX_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "<": "<", ">": ">"}
_LATEX_OPERATORS = {
    name: "\\" + name for name in ("exp", "log", "sin", "cos", "sinh", "cosh", "tanh", "min", "max")
}
_LATEX_OPERATORS |= {name: rf"\operatorname{{{name}}}" for name in ("kl", "erf", "erfc")}
_LATEX_OPERATORS |= {"normal_cdf": r"\Phi", "entropy": "H"}
_LATEX_FORMS = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left|%s\right|",
    "floor": r"\left\lfloor %s\right\rfloor",
    "ceil": r"\left\lceil %s\right\rceil",
    "binomial": r"\binom{%s}{%s}",
}
_LATEX_SIGNS = {"infinity": r"\infty", "": ""}
_CAPITALS = ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega")
_LATEX_LETTERS = {name: "\\" + name for name in (*GREEK_NAMES, *_CAPITALS) if name != "omicron"}
_LATEX_LETTERS["eps"] = r"\varepsilon"


class LatexNotation(TextNotation):
    r"""For LaTeX's mathematics mode.

    >>> from proofs_check.prover.language import parse_statement
    >>> print(LATEX.write(parse_statement("sigma_1^2/n <= log(1/delta)")))
    \frac{\sigma_{1}^{2}}{n} \le \log\left(\frac{1}{\delta}\right)
    """

    def number(self, value: Fraction) -> tuple[str, int]:
        digits, _, exponent = exact_text(value).partition("e")
        if not exponent:
            return digits, ATOM
        if digits == "1":
            return f"10^{{{exponent}}}", POWER
        return rf"{digits} \cdot 10^{{{exponent}}}", PRODUCT

    def variable(self, name: str) -> str:
        """A name that is no letter stays text, whatever it holds."""
        if name in _LATEX_SIGNS:
            return _LATEX_SIGNS[name]
        if not (parts := re.fullmatch(r"([A-Za-z]+)([A-Za-z0-9_]*)('*)", name)):
            return rf"\text{{{escaped(name)}}}"
        stem, subscripts, primes = parts.groups()
        letter = _LATEX_LETTERS.get(stem, stem if len(stem) == 1 else rf"\mathrm{{{stem}}}")
        subscript = ",".join(_LATEX_LETTERS.get(each, each) for each in subscripts.split("_") if each)
        return letter + (f"_{{{subscript}}}" if subscript else "") + primes

    def relation(self, op: str) -> str:
        return _LATEX_RELATIONS[op]

    def word(self, word: str) -> str:
        return rf" \text{{ {word} }} "

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)"

    def product(self, factors: list[Expr]) -> str:
        first, *others = (self._within(factor, POWER) for factor in factors)
        return first + "".join((r" \cdot " if text[0].isdigit() else " ") + text for text in others)

    def quotient(self, above: list[Expr], below: list[Expr]) -> str:
        top, bottom = (
            self.write(side[0]) if len(side) == 1 else self.product(side) for side in (above, below)
        )
        return rf"\frac{{{top}}}{{{bottom}}}"

    def power(self, base: Expr, exponent: Expr) -> str:
        is_fraction = exponent.op == "number" and _is_fraction(exponent.value)
        return f"{self._within(base, ATOM)}^{{{to_text(exponent) if is_fraction else self.write(exponent)}}}"

    def function(self, name: str, args: tuple[Expr, ...]) -> tuple[str, int]:
        written = tuple(map(self.write, args))
        if name in _LATEX_FORMS:
            return _LATEX_FORMS[name] % written, ATOM
        if name == "factorial":
            return self._within(args[0], ATOM) + "!", POWER
        if name == "exp" and r"\frac" not in written[0] and args[0].size < 10:
            return f"e^{{{written[0]}}}", POWER
        is_letter = re.fullmatch(r"[A-Za-z](_[0-9]+)?'*", name)
        own = self.variable(name) if is_letter else rf"\operatorname{{\text{{{escaped(name)}}}}}"
        operator = _LATEX_OPERATORS.get(name, own)
        return operator + self.bracketed(", ".join(written)), ATOM

    def sum(self, expr: Expr) -> tuple[str, int]:
        body, *limits = expr.args
        operator = r"\operatorname*{mean}" if expr.op == "mean" else r"\sum"
        index = self.variable(expr.name)
        scripts = (
            f"_{{{index}={self.write(limits[0])}}}^{{{self.write(limits[1])}}}" if limits else f"_{{{index}}}"
        )
        return f"{operator}{scripts} {self._within(body, PRODUCT)}", PRODUCT


TEXT = TextNotation()
LATEX = LatexNotation()

"""A tree as SymPy would hold it, for uses that need no trust. It is left unevaluated."""

from collections.abc import Mapping

import sympy

from proofs_check.prover.checker import ONE, Expr
from proofs_check.prover.checker.functions import DEFINITIONS
from theory import InputError
from theory.support.formatting import quote

_CLASSES = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "pow": sympy.Pow,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "ceil": sympy.ceiling,
    **{op: getattr(sympy, op) for op in ("exp", "log", "sin", "cos", "floor", "factorial", "binomial")},
    **{op: getattr(sympy, op) for op in ("erf", "erfc")},
    "<=": sympy.Le,
    "<": sympy.Lt,
    "==": sympy.Eq,
    "!=": sympy.Ne,
    "and": sympy.And,
    "or": sympy.Or,
    "implies": sympy.Implies,
}


def to_sympy(expr: Expr, names: Mapping[str, sympy.Expr] | None = None) -> sympy.Expr:
    """A variable becomes what ``names`` gives for it, or else a plain symbol.

    A function that SymPy lacks, such as kl, becomes an undefined function of that name.
    """
    names = names or {}
    if expr.op == "number":
        return sympy.Rational(expr.value.numerator, expr.value.denominator)
    if expr.op == "variable":
        return names.get(expr.name, sympy.Symbol(expr.name))
    if expr.op == "pi" or (expr.op == "exp" and expr.args[0] is ONE):
        return sympy.pi if expr.op == "pi" else sympy.E
    if expr.op in ("cosh", "sinh", "tanh"):
        return to_sympy(DEFINITIONS[expr.op](*expr.args), names)
    if expr.op == "sum":
        index = sympy.Symbol(expr.name)
        limits = (to_sympy(limit, names) for limit in expr.args[1:])
        return sympy.Sum(to_sympy(expr.args[0], {**names, expr.name: index}), (index, *limits))
    args = [to_sympy(arg, names) for arg in expr.args]
    if expr.op in ("min", "max") and expr.args[0].op == expr.op:
        args[:1] = args[0].args
    if expr.op in _CLASSES:
        return _CLASSES[expr.op](*args, evaluate=False)
    return sympy.Function(expr.name if expr.op == "call" else expr.op)(*args)


class _ParsablePrinter(sympy.StrPrinter):  # type: ignore[misc]
    def _print_Exp1(self, _: sympy.Expr) -> str:
        """SymPy's own E would be read as a variable."""
        return "e"


def sympy_text(formula: object, name: str) -> str:
    """A SymPy expression, as the parser reads it."""
    if not isinstance(formula, sympy.Basic):
        raise InputError(f"{name} must be a formula as text, not {quote(formula)}")
    return str(_ParsablePrinter().doprint(formula))

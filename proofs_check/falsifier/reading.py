"""From what a user gives to ``falsify`` to a Conjecture."""

import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from numbers import Real
from typing import Any, TypeAlias

import theory
from proofs_check.falsifier.against import read_quantity
from proofs_check.falsifier.against.base import BoundedQuantity
from proofs_check.falsifier.against.functions import FunctionBound
from proofs_check.falsifier.laws import LAWS
from proofs_check.falsifier.laws.base import Law
from proofs_check.falsifier.points import Point
from proofs_check.falsifier.statement import Conjecture
from proofs_check.prover.checker import Expr, RejectedError, node, variable
from proofs_check.prover.language import Signature, as_text, parse_expression, parse_statement, parse_where
from proofs_check.prover.language.names import is_variable, spelled
from proofs_check.prover.language.reading import limits_of_sums
from proofs_check.prover.language.tokens import Tokens
from theory import InputError
from theory.support import arguments
from theory.support.formatting import quote

QuantityLike: TypeAlias = str | theory.HypothesisSet | Callable[..., Any]

FUNCTIONS = {"P": Signature(takes_event=True), "E": Signature(), "ever": Signature(True, gives_event=True)}

COUNTS = ("n", "k", "m", "d", "d_vc")
"""A quantity's parameters with these names are whole and at least 1."""

SHARES = ("mu", "delta", "noise", "p")
"""Those with these names lie strictly between 0 and 1."""

DEVIATIONS = {"deviation": "abs(mean - mu)", "deviation-above": "mean - mu", "deviation-below": "mu - mean"}
"""Each of these quantities is the chance, for a coin, that its formula exceeds eps."""


def read_conjecture(
    statement: Any,
    against: QuantityLike | None = None,
    where: str | None = None,
    *,
    law: str | None = None,
    seed: int = 0,
) -> Conjecture:
    """Read a statement about a law, or else a bound on a quantity."""
    if (law is None) == (against is None):
        raise InputError(
            f"give either a law ({', '.join(LAWS)}) for a statement with P(...) or E(...), "
            "or the quantity that a bound is tested against"
        )
    where = None if where is None else as_text(where, "where")
    if against is not None:
        return _read_bound(statement, against, where, seed)
    text = as_text(statement, "the statement")
    return _read_statement(text, LAWS[arguments.one_of(law, "law", LAWS)], where)


def _read_statement(text: str, law: Law, where: str | None) -> Conjecture:
    names = _names_in(f"{text} {where or ''}", law)
    claim = parse_statement(text, names, FUNCTIONS)
    if claim.op not in ("<=", "<"):
        raise InputError("a statement is one comparison with <=, <, >= or >; test each part by itself")
    if "call" not in claim.ops:
        raise InputError("the statement has no P(...) or E(...); an inequality with no law is for prove")
    conditions, is_whole = parse_where(where, names)
    has_ever = _calls_ever(claim)
    for formula in (claim, *conditions):
        _check_nesting(formula, law, has_ever)
        # Each statistic depends on n, so a sum around it cannot have n as its index.
        _written_out(formula, {**law.definitions, **dict.fromkeys(law.statistics, variable("n"))})

    used = claim.variables.union(is_whole, *(condition.variables for condition in conditions))
    of_law = {*law.variables, *law.derived, *law.definitions, *law.statistics}
    parameters = sorted(used - of_law - {"n"} - ({"t"} if has_ever else set()))
    _check_types(is_whole, {name: name in COUNTS for name in {"n", *of_law}}, law.name)
    usually_whole = {"n", *limits_of_sums(node("and", claim, *conditions)), *({"k"} & of_law)}
    variables = ("n", *law.variables, *parameters)
    whole = frozenset(name for name in variables if is_whole.get(name, name in usually_whole))
    with_ranges = [name for name in ("n", "eps", "delta") if name in variables]
    ranges = [each for name in with_ranges for each in _natural_range(name, whole)]
    return Conjecture(
        claim,
        (*ranges, *law.conditions, *conditions),
        variables,
        whole,
        law,
        code=f"{text!r}, law={law.name!r}{_where_code(where)}",
        declared=frozenset(is_whole),
    )


def _names_in(text: str, law: Law) -> list[str]:
    """The law's own names, and each other short name in the text. A name of another law is a mistake.

    The parser reads a capital that is left out as the small letter. So N is n, and K is a law's k
    unless the text has both.
    """
    own = ["n", *law.variables, *law.derived, *law.definitions, *law.statistics]
    written = [spelled(token.text) for token in Tokens(text).tokens if token.kind == "name"]
    for other in LAWS.values():
        for name in set(written).intersection([*other.statistics, *other.derived]).difference(own):
            listed = ", ".join(dict.fromkeys(own))
            raise InputError(f"{name} has no meaning for the law {law.name}, whose names are {listed}")
    taken = {*FUNCTIONS, "e", "pi", "N", *(name.capitalize() for name in own if name not in written)}
    free = (name for name in written if is_variable(name) and name not in taken)
    return list(dict.fromkeys([*own, *free]))


def _calls_ever(expr: Expr) -> bool:
    return (expr.op == "call" and expr.name == "ever") or any(map(_calls_ever, expr.args))


def _check_nesting(expr: Expr, law: Law, has_ever: bool, inside: Expr | None = None) -> None:
    """Raise InputError if a statistic, a call or ``ever`` stands where it has no meaning."""
    if expr.op == "variable" and expr.name in law.statistics and inside is None:
        raise InputError(f"{expr.name} depends on the sample, so it can stand only inside P(...) or E(...)")
    if expr.op == "variable" and expr.name == "t" and has_ever and (inside is None or inside.name != "ever"):
        raise InputError("t is the number of flips so far, so it can stand only inside ever(...)")
    if expr.op == "sum" and "call" in expr.args[0].ops:
        raise InputError("P(...) and E(...) cannot stand inside a sum")
    if expr.op == "call" and expr.name == "ever":
        if law.name != "bernoulli":
            raise InputError("ever(...) needs the law bernoulli")
        if inside is None or inside.name != "P" or inside.args[0] is not expr:
            raise InputError("ever(...) must be the whole event, as in P(ever(mean > mu + eps))")
    for arg in expr.args:
        _check_nesting(arg, law, has_ever, expr if expr.op == "call" else inside)


def _written_out(expr: Expr, meanings: Mapping[str, Expr]) -> Expr:
    """With each name replaced by what it stands for. Raises InputError if that uses a sum's index."""
    try:
        return expr.at(meanings)
    except RejectedError as error:
        raise InputError(f"{error}, so give its index another name") from None


def _read_bound(bound: Any, against: QuantityLike, where: str | None, seed: int) -> Conjecture:
    law = None
    quantities: dict[str, BoundedQuantity] = {}
    shorthands: Mapping[str, Expr] = {}
    if isinstance(against, str) and against in DEVIATIONS:
        law = LAWS["bernoulli"]
        code = repr(against)
        variables: tuple[str, ...] = ("n", "mu", "eps")
        left = parse_expression(f"P({DEVIATIONS[against]} > eps)", [*variables, "mean"], FUNCTIONS)
    else:
        quantities["quantity"] = quantity = read_quantity(against, seed, other_names=DEVIATIONS)
        shorthands = quantity.shorthands
        code = quantity.code
        variables = quantity.variables
        left = node("call", *map(variable, variables), name="quantity")

    names = [*variables, *shorthands]
    conditions, is_whole = parse_where(where, names)
    if not callable(against):
        _check_types(is_whole, {name: name in COUNTS for name in names}, code)
    whole = frozenset(name for name in variables if is_whole.get(name, name in COUNTS))
    if callable(bound) and not isinstance(bound, theory.Bound) and not hasattr(bound, "free_symbols"):
        quantities["bound"] = function = FunctionBound(bound, variables)
        right = node("call", *map(variable, function.variables), name="bound")
        bound_code = function.code
    else:
        bound_code = repr(text := _formula_text(bound))
        right = _written_out(parse_expression(text, names), shorthands)
    ranges = (each for name in variables for each in _natural_range(name, whole))
    return Conjecture(
        left <= right,
        (*ranges, *(_written_out(condition, shorthands) for condition in conditions)),
        variables,
        whole,
        law,
        against,
        quantities,
        code=f"{bound_code}, {code}{_where_code(where)}",
        declared=frozenset(is_whole),
    )


def _formula_text(bound: Any) -> str:
    """From text, a number, a SymPy expression or a Bound. A float means the decimal that it shows."""
    bound = bound.expr if isinstance(bound, theory.Bound) else bound
    if isinstance(bound, str | Real):
        return as_text(bound, "bound")
    import sympy

    if not isinstance(bound, sympy.Expr):
        raise InputError(f"a bound is a formula or a function, not {quote(bound, 60)}")
    exact = {x: sympy.Rational(theory.exact(float(x))) for x in bound.atoms(sympy.Float)}
    return as_text(bound.xreplace(exact), "bound")


def _natural_range(name: str, whole: frozenset[str]) -> Iterator[Expr]:
    """What a variable means by its name."""
    x = variable(name)
    if name in COUNTS:
        yield x >= 1 if name in whole else x > 0
    elif name == "eps":
        yield x > 0
    elif name in SHARES and name not in whole:
        yield from (x > 0, x < 1)


def _check_types(declared: Mapping[str, bool], fixed: Mapping[str, bool], owner: str) -> None:
    for name, is_whole in fixed.items():
        if declared.get(name, is_whole) != is_whole:
            raise InputError(f"{name} is always {'whole' if is_whole else 'real'} in {owner}")


def _where_code(where: str | None) -> str:
    return f", where={where!r}" if where else ""


def read_point(conjecture: Conjecture, given: Mapping[str, Any]) -> Point:
    """The point that is given to ``compare``, in the form that the search uses."""
    names = conjecture.names_of_a_point
    if sorted(names) != sorted(given):
        raise InputError(f"give a value for each of {', '.join(names)}, and for nothing else")
    return conjecture.read({name: _read_value(conjecture, name, given[name]) for name in names})


def _read_value(conjecture: Conjecture, name: str, value: Any) -> Any:
    if name not in conjecture.variables:
        return tuple(Fraction(theory.exact(number, name)) for number in arguments.listed(value, name))
    if name in conjecture.whole:
        return arguments.whole(value, name, least=-arguments.MAX_WHOLE)
    if isinstance(value, str) and re.search(r"[(^]|pi|(?<![\w.])e\b", value):
        return parse_expression(value, [])  # An equation may fix it at sqrt(2) or 1/e, say.
    return Fraction(theory.exact(value, name))

"""Reading formulas as people type them, into the checker's trees. Nothing is run, and nothing cancels."""

import difflib
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple

from proofs_check.prover.checker import PI, Expr, add, exp, log, mul, node, sqrt, term, variable
from proofs_check.prover.language.names import folded, is_variable, spelled
from proofs_check.prover.language.sizes import is_vast, tower_height
from proofs_check.prover.language.tokens import RELATIONS, TYPES, Token, Tokens
from theory import exact
from theory.support.formatting import quote
from theory.support.numbers import MAX_DIGITS

MAX_DEPTH = 40
MAX_TOWER = 2

_CONSTANTS = {"e": exp(1), "pi": PI}
_UNARY = ("exp", "abs", "floor", "ceil", "factorial", "sin", "cos", "cosh", "sinh", "tanh")
_UNARY_IN_PROBABILITY = ("entropy", "normal_cdf", "erf", "erfc")

_FUNCTIONS: dict[str, tuple[Collection[int], Callable[..., Expr]]] = {
    **{name: ([1], partial(node, name)) for name in (*_UNARY, *_UNARY_IN_PROBABILITY)},
    "log": ([1, 2], lambda x, *base: log(x) / log(*base) if base else log(x)),
    "ln": ([1], log),
    "log2": ([1], lambda x: log(x) / log(2)),
    "log10": ([1], lambda x: log(x) / log(10)),
    "sqrt": ([1], sqrt),
    "min": (range(2, 10), lambda *args: reduce(partial(node, "min"), args)),
    "max": (range(2, 10), lambda *args: reduce(partial(node, "max"), args)),
    "ceiling": ([1], partial(node, "ceil")),
    **dict.fromkeys(["binomial", "binom", "comb", "choose"], ([2], partial(node, "binomial"))),
    "kl": ([2], partial(node, "kl")),
    "binomial_cdf": ([3], partial(node, "binomial_cdf")),
    "sum": ([4], lambda body, index, low, high: node("sum", body, low, high, name=index.name)),
}


class Signature(NamedTuple):
    """Of a caller's own function of one argument, such as P. It is read as a node "call" with its name."""

    takes_event: bool = False
    gives_event: bool = False


class Parser(Tokens):
    """Recursive descent, with a method for each level of precedence.

    With ``names``, only those variables are known, in either case. With none, any short name is one.
    """

    def __init__(self, text: str, names: Collection[str] | None, functions: Mapping[str, Signature]) -> None:
        super().__init__(text)
        self.names = names
        self.functions = functions
        self.indices: list[str] = []
        self.depth = 0

    def conditions(self, is_whole: dict[str, bool] | None = None) -> list[Expr]:
        """Formulas that all hold. Declarations may stand among them if ``is_whole`` is there to take them."""
        formulas = self.alternatives(is_whole)
        while self.take(","):
            formulas += self.alternatives(is_whole)
        return formulas

    def alternatives(self, is_whole: dict[str, bool] | None) -> list[Expr]:
        choices = [self.conjunction(is_whole)]
        while self.take("or"):
            choices.append(self.conjunction(None))
        if len(choices) > 1 and not choices[0]:
            self.fail("a declaration cannot be an alternative", self.tokens[0])
        return [node("or", *map(all_of, choices))] if len(choices) > 1 else choices[0]

    def conjunction(self, is_whole: dict[str, bool] | None) -> list[Expr]:
        formulas: list[Expr] = []
        while True:
            if is_whole is None or not self.declaration(is_whole):
                formulas += self.event()
            if not self.take("and"):
                return formulas

    def declaration(self, is_whole: dict[str, bool]) -> bool:
        """Read "k integer" or "a, b real", if that comes next."""
        last = self.at
        while self.tokens[last].kind == "name" and self.tokens[last + 1].text == ",":
            last += 2
        if self.tokens[last].kind != "name" or (kind := self.tokens[last + 1].text.lower()) not in TYPES:
            return False
        for token in self.tokens[self.at : last + 1 : 2]:
            if (declared := self.variable(token)).op != "variable":
                self.fail(f"{token.text} is not a variable, so it cannot be declared", token)
            if is_whole.setdefault(declared.name, kind == "integer") != (kind == "integer"):
                self.fail(f"{token.text} is declared both integer and real", token)
        self.at = last + 2
        return True

    def event(self) -> list[Expr]:
        if self._is_own_call(self.at) and self.functions[self.next.text].gives_event:
            return [self.own_call()]
        return self.bracketed_event() if self._opens_event(self.at) else self.chain()

    def bracketed_event(self) -> list[Expr]:
        self._descend()
        self.take("(")
        formulas = self.conditions()
        self.finish(")")
        self.depth -= 1
        return formulas

    def chain(self) -> list[Expr]:
        """A chain such as 0 < x < 1 gives two comparisons."""
        sides, relations = [self.sum()], []
        while relation := self.take(*RELATIONS):
            relations.append(relation)
            sides.append(self.sum())
        if not relations:
            if self.next.text != ")":
                self.finish()
            self.fail("a comparison such as <= is missing", self.tokens[min(self.at, len(self.tokens) - 1)])
        return [
            node(sign.replace(">", "<"), b, a) if ">" in sign else node(sign, a, b)
            for (a, b), sign in zip(pairwise(sides), relations, strict=True)
        ]

    def sum(self) -> Expr:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else -self.product())
        return add(*terms)

    def product(self) -> Expr:
        factors = [self.signed()]
        while operator := self.take("*", "/"):
            factor = self.signed()
            if operator == "*":
                factors.append(factor)
            elif len(factors) == 1 and factors[0].op == factor.op == "number" and factor.value:
                factors = [term(factors[0].value / factor.value)]
            else:
                factors.append(factor**-1)
        return mul(*factors)

    def signed(self) -> Expr:
        start = self.next
        self._descend()
        sign = self.take("+", "-")
        value = self.signed() if sign else self.power()
        if tower_height(value) > MAX_TOWER:
            self.fail("towers of powers are too large to check", start)
        if not value.variables and is_vast(value):
            self.fail(f"this number has more than {MAX_DIGITS:,} digits", start)
        self.depth -= 1
        return -value if sign == "-" else value

    def power(self) -> Expr:
        base = self.atom()
        if postfix := self.take("!", "²", "³"):
            base = node("factorial", base) if postfix == "!" else base ** {"²": 2, "³": 3}[postfix]
        if not self.take("^"):
            return base
        return exp(self.signed()) if base is _CONSTANTS["e"] else base ** self.signed()

    def atom(self) -> Expr:
        token = self.next
        if self.take("("):
            inside = self.sum()
            self.finish(")")
            return inside
        if self._is_own_call(self.at):
            if self.functions[token.text].gives_event:
                self.fail(f"{token.text}(...) is an event, not a number")
            return self.own_call()
        if token.kind not in ("number", "name"):
            hint = "; write abs(...)" if token.text == "|" else ""
            self.fail(f"unexpected {token.text!r}{hint}" if token.text else "the formula ends too soon")
        self.at += 1
        if token.kind == "number":
            return term(Fraction(exact(token.text, "a number")))
        return self.call(token) if token.text.lower() in _FUNCTIONS else self.variable(token)

    def own_call(self) -> Expr:
        name = self.next.text
        self.at += 1
        argument = all_of(self.bracketed_event()) if self.functions[name].takes_event else self.atom()
        return node("call", argument, name=name)

    def call(self, token: Token) -> Expr:
        counts, build = _FUNCTIONS[token.text.lower()]
        if not self.take("("):
            self.fail(f"write {token.text}(...), with brackets")
        index = self._index(token) if token.text.lower() == "sum" else None
        self.indices += [index] if index else []
        args = [self.sum()]
        while self.take(","):
            args.append(self.sum())
        self.finish(")")
        if len(args) not in counts:
            allowed = f"{min(counts)} to {max(counts)}" if len(counts) > 1 else min(counts)
            self.fail(f"{token.text} takes {allowed} argument(s), not {len(args)}", token)
        if index and self.indices.pop() in args[2].variables | args[3].variables:
            self.fail(f"the index {index} cannot stand in the limits of its own sum", token)
        return build(*args)

    def variable(self, token: Token) -> Expr:
        name, names = spelled(token.text), self.names or ()
        if name in names or name in self.indices:
            return variable(name)
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if folded(name) in names:
            return variable(folded(name))
        if self.names is None and is_variable(name):
            return variable(name)
        splits = ((name[:i], name[i:]) for i in range(1, len(name)))
        products = [f"{a}*{b}" for a, b in splits if self._is_name(a) and self._is_name(b)]
        close = products or difflib.get_close_matches(name.lower(), [*_CONSTANTS, *names, *_FUNCTIONS], 1)
        hint = f"; did you mean {close[0]}?" if close else ""
        listed = f" (the variables are {', '.join(names)})" if names else ""
        return self.fail(f"unknown name {quote(token.text)}{listed}{hint}", token)

    def _index(self, token: Token) -> str:
        """The index of the sum that has just been opened. It is written after the terms that use it."""
        commas = [place for place in self.enclosed(self.at - 1) if self.tokens[place].text == ","]
        name = spelled(self.tokens[commas[0] + 1].text) if commas else ""
        if len(commas) != 3 or commas[1] != commas[0] + 2 or not is_variable(name) or name in _CONSTANTS:
            self.fail("write a sum as in sum(1/i^2, i, 1, n)", token)
        return name

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"the formula is nested more than {MAX_DEPTH} deep")

    def _is_name(self, text: str) -> bool:
        return text.lower() in self.names if self.names else is_variable(text)

    def _is_own_call(self, place: int) -> bool:
        return self.tokens[place].text in self.functions and self.tokens[place + 1].text == "("

    def _opens_event(self, place: int) -> bool:
        """Whether a bracket opens here that holds a formula, and not a number."""
        while self.tokens[place].text == "(":
            if any(self.tokens[i].text.lower() in (*RELATIONS, "and", "or") for i in self.enclosed(place)):
                return True
            place += 1
            if self._is_own_call(place):
                return self.functions[self.tokens[place].text].gives_event
        return False


def all_of(formulas: list[Expr]) -> Expr:
    return formulas[0] if len(formulas) == 1 else node("and", *formulas)

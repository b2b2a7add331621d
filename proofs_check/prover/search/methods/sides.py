"""Moving terms to two sides, and then squaring both, taking their logarithms, or exponentiating them."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

from proofs_check.prover.checker import Certificate, Expr, exp, log
from proofs_check.prover.checker.ratios import Ratio, constant, generator, plus, times
from proofs_check.prover.search.building import use
from proofs_check.prover.search.lemmas import BY_LOGARITHMS, BY_SQUARES, LOG_KEEPS_ORDER
from proofs_check.prover.search.polynomials import coefficients, linear_in, quotient, signed
from proofs_check.prover.search.sketches import by_cases, first, routinely
from proofs_check.prover.search.state import ProofState


def two_terms(state: ProofState) -> Iterator[Certificate]:
    """Logarithms or squares, where there is but one term on each side."""
    if len(state.top.top) == 2 and "sum" not in state.top.tree.ops:
        yield from logarithms(state) if not state.is_algebraic else squares(state)


def squares(state: ProofState) -> Iterator[Certificate]:
    """Remove a square root: with A + B sqrt(R), compare A^2 and B^2 R."""
    if "sum" in state.top.tree.ops:
        return
    for place, (atom, index) in enumerate(state.top.generators):
        is_square_root = atom.op == "root" and index == 2 and atom.variables
        if is_square_root and len(found := coefficients(state.top, place)) == 2:
            rest, rooted = found[0], times(found[1], generator(atom, 2))
            yield from _compared(state, rest, rooted, is_squared=True)
            return


def powers(state: ProofState) -> Iterator[Certificate]:
    """Logarithms, where each side is a product of powers with unknown exponents."""
    if (
        any(atom.op == "exp" and "log" in atom.ops for atom, _ in state.top.generators)
        and len(_groups(state)) == 2
    ):
        yield from logarithms(state)


def logarithms(state: ProofState) -> Iterator[Certificate]:
    """Set the terms that have one product of exponentials against all the others."""
    groups = _groups(state)
    if 2 <= len(groups) <= 4 and "sum" not in state.top.tree.ops:
        for group in groups[: 1 if len(groups) == 2 else 4]:
            yield from _compared(state, plus(state.top, signed(-1, group)), group, is_squared=False)


def _groups(state: ProofState) -> list[Ratio]:
    top = state.top
    places = [i for i, each in enumerate(top.generators) if _is_exponential(*each)]
    groups: dict[tuple[int, ...], list[Ratio]] = {}
    for powers, (c, monomial) in zip(top.top.monoms(), top.terms, strict=True):
        groups.setdefault(tuple(int(powers[i]) for i in places), []).append(times(constant(c), monomial))
    return [plus(*terms) for terms in groups.values()]


def _is_exponential(atom: Expr, index: int) -> bool:
    return bool(atom.variables) and (atom.op == "exp" or index > 2)


def _compared(state: ProofState, a: Ratio, b: Ratio, is_squared: bool) -> Iterator[Certificate]:
    """That a + b has the right sign."""
    signs = [state.sign(a.tree), state.sign(b.tree)]
    if 0 in signs:
        varying = min((each.tree for each in (a, b) if not state.sign(each.tree)), key=lambda tree: tree.size)
        yield by_cases(varying >= 0, varying < 0)
    elif signs == [1, 1]:
        yield first([a.tree >= 0, state.claim(b.tree)], state.by_numerator(a.tree + b.tree))
    elif signs[0] != signs[1]:
        small, large = (signed(-1, a), b) if signs[0] < 0 else (signed(-1, b), a)
        op, done = state.goal.conclusion.op, state.by_numerator(large.tree - small.tree)
        values = {"a": small.tree, "b": large.tree}
        if is_squared:
            yield use(BY_SQUARES[op], values, done, "by squaring")
        elif state.seems(small.tree > 0):
            yield use(BY_LOGARITHMS[op], values, done, "by taking logarithms")
        else:
            yield by_cases(small.tree > 0, small.tree <= 0)


def exponentials(state: ProofState) -> Iterator[Certificate]:
    """Compare the exponentials of the two sides, if that leaves no logarithm."""
    logs = [(x, a) for x, a, _ in linear_in(state.top) if x.op == "log" and x.variables]
    if not logs or "sum" in state.top.tree.ops:
        return
    unit = logs[0][1]
    ratios = [quotient(a, unit).value for _, a in logs]
    scale = lcm(*(ratio.denominator for ratio in ratios if ratio))
    has_small_powers = all(ratio and abs(ratio * scale) <= 8 for ratio in ratios)
    if not has_small_powers or not (sign := state.sign(unit.tree)):
        return
    unit = times(signed(sign, unit), constant(Fraction(1, scale)))
    exponent = quotient(state.top, unit).tree
    power = state.known.normal(exp(exponent))
    if len(logs) > 1 and any(atom.op == "exp" and atom.variables for atom, _ in power.generators):
        return
    if len(state.top.top) <= 2 + len(logs) or "exp" not in power.tree.ops:
        lemma = LOG_KEEPS_ORDER[state.goal.conclusion.op]
        done = state.by_numerator(unit.tree * log(power.tree))
        yield routinely([unit.tree > 0], use(lemma, {"a": 1, "b": power.tree}, done, "by exponentiating"))

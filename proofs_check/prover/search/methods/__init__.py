"""The methods of proof. Each looks at the proof state, and proposes sketches for it."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from proofs_check.prover.checker import Certificate
from proofs_check.prover.search.methods import (
    binomials,
    connectives,
    divergence,
    equations,
    expansion,
    factors,
    hypotheses,
    induction,
    monotone,
    one_variable,
    pieces,
    recurrences,
    rounding,
    sides,
    stirling,
    substitution,
    sums,
    tangents,
)
from proofs_check.prover.search.state import ProofState

Method: TypeAlias = Callable[[ProofState], Iterator[Certificate]]

REDUCTIONS: list[Method] = [
    connectives.conclusion,
    connectives.definedness,
    hypotheses.linear_arithmetic,
    connectives.alternatives,
    substitution.unknown_functions,
    rounding.hypotheses,
    equations.solved,
    equations.pinned,
    hypotheses.no_point,
    rounding.floors,
    pieces.corners,
    pieces.zero_bases,
    binomials.by_factorials,
    recurrences.neighbours,
    factors.denominators,
    factors.numerators,
]
"""These lose nothing. So the first that has anything to propose is the only one tried."""

ATTEMPTS: list[tuple[Method, int]] = [
    (induction.from_hypothesis, 0),
    (sides.two_terms, 0),
    (sides.powers, 0),
    (expansion.about_constants, 0),
    (expansion.completed_square, 0),
    (one_variable.boxes, 0),
    (binomials.partial_sums, 0),
    (induction.on_sums, 0),
    (rounding.few_values, 0),
    (divergence.pinsker, 1),
    (expansion.about_other_bounds, 1),
    (induction.on_products, 1),
    (sums.comparison, 1),
    (stirling.stirling, 1),
    (tangents.tangents, 1),
    (sides.squares, 1),
    (sides.exponentials, 1),
    (monotone.monotone, 1),
    (one_variable.split, 1),
    (tangents.approximants, 1),
    (sides.logarithms, 1),
    (hypotheses.multiples, 1),
    (hypotheses.contraposition, 1),
    (substitution.new_variable, 1),
    (monotone.concave, 1),
    (rounding.small_values, 1),
    (monotone.critical_points, 1),
    (rounding.least_value, 2),
    (rounding.conclusion, 2),
]
"""Each with what it costs of the search's depth."""

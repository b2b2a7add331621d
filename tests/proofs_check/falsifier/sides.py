"""A statement's sides by the falsifier's exact routes, for comparison with an oracle."""

import math

from proofs_check.falsifier.confirmation import values_at
from proofs_check.prover.checker import Budget
from proofs_check.prover.language.points import enclosure_at


def sides_at(conjecture, witness):
    """The claim's smaller and larger sides at a point as users write it, as fractions or balls."""
    values = values_at(conjecture, conjecture.read(witness), Budget(math.inf))
    return [enclosure_at(side, values) for side in conjecture.comparison.args]

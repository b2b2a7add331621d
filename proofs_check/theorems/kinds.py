"""The kinds of quantity whose limits many proofs rely on."""

from proofs_check.prover import Quantity


class EventProbability(Quantity):
    """The probability of some event."""

    low = 0
    high = 1


class PositiveQuantity(Quantity):
    """A quantity that is always above 0."""

    low = 0
    ends = "()"

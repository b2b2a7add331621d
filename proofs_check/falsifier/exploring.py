"""Letting Hypothesis look for a witness that the climb missed, or one with a smaller n, and shrink it."""

import random
import tempfile
from fractions import Fraction
from functools import cache

import hypothesis
import numpy as np
from hypothesis import configuration
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample
from sympy import oo

from proofs_check.falsifier.domain import Point
from proofs_check.falsifier.hunt import Hunt
from proofs_check.falsifier.strategies import bound_parameters
from proofs_check.prover import Range

MOST_POINTS = 300
"""Shrinking ends here."""

MOST_N = 1000
"""Larger n are left to the climb."""

_SETTINGS = hypothesis.settings(
    max_examples=150,
    database=None,
    deadline=None,
    derandomize=False,
    verbosity=hypothesis.Verbosity.quiet,
    suppress_health_check=list(hypothesis.HealthCheck),
)


def explore(hunt: Hunt, most_n: int, seed: int) -> Point | None:
    """A confirmed witness with n up to ``most_n``, if Hypothesis finds one in the time left."""
    if most_n < 1:
        return None
    spans, most_n = hunt.domain.spans, min(most_n, MOST_N)
    symbols = [span.symbol for span in spans]
    anything = st.fixed_dictionaries({str(span.symbol): _values(span, most_n) for span in spans})
    lattice = bound_parameters(most_n) if hunt.conjecture.jumps else st.just({})
    points = st.builds(lambda a, b: tuple((a | b)[str(x)] for x in symbols), anything, lattice)

    @cache  # Hypothesis needs the same answer twice, even once time is up.
    def fails(row: tuple[Fraction, ...]) -> bool:
        if hunt.time_left < 0 or fails.cache_info().misses > MOST_POINTS:
            return False
        excess, _ = hunt.landscape.heights(
            {x: np.array([float(v)]) for x, v in zip(symbols, row, strict=True)}
        )
        return bool(excess[0] > -1e-9) and hunt.landscape.is_witness(dict(zip(symbols, row, strict=True)))

    # Hypothesis keeps caches in the working directory, even with no database.
    home = configuration.storage_directory(intent_to_write=False).path
    with tempfile.TemporaryDirectory() as scratch:
        configuration.set_hypothesis_home_dir(scratch)
        try:
            row = hypothesis.find(points, fails, settings=_SETTINGS, random=random.Random(seed))
        except NoSuchExample:
            return None
        finally:
            configuration.set_hypothesis_home_dir(home)
    return dict(zip(symbols, row, strict=True))


def _values(span: Range, most_n: int) -> st.SearchStrategy[Fraction | int]:
    if span.integer:
        return st.integers(1, most_n + 2 * (str(span.symbol) != "n"))
    low, high = (-100, 100) if span.low == -oo else (0, 1)
    return st.fractions(low, high, max_denominator=1000)

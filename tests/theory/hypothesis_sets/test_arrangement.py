"""The parts of the arrangement's walk, run as plain Python. A count seldom shows a slip in one of them."""

from fractions import Fraction
from itertools import product
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from sympy import ZZ
from sympy.polys.matrices import DomainMatrix

from theory.hypothesis_sets.arrangement import minors, residues, signs


def determinant(matrix, rows, columns):
    square = [[ZZ(matrix[i][k]) for k in columns] for i in rows]
    return int(DomainMatrix(square, (len(rows), len(rows)), ZZ).det())


def started(matrix, bits):
    """The entries, the steps, and the residues for minors of so many bits."""
    first, steps = minors.start(list(zip(*matrix, strict=True)), [0] * len(matrix[0]))
    entries = np.stack([first] * len(steps))
    steps = [SimpleNamespace(**dict(zip(steps.dtype.names, step, strict=True))) for step in steps.tolist()]
    exact = minors.ExactFallback(
        *residues.reduce(matrix, bits), np.zeros(1, int), np.full(len(steps), -1), np.ones(1)
    )
    return entries.view(np.recarray), steps, exact


def nearly_dependent(random, bits, rank):
    """Six rows of five entries: a matrix of this rank, with some entries moved by 1."""
    basis = [[random.randint(-(2**bits), 2**bits) for _ in range(5)] for _ in range(rank)]
    mixes = np.array([[random.randint(-2, 2) for _ in basis] for _ in range(6)], object)
    return [[x + random.choice([0, 0, 1, -1]) for x in row] for row in mixes @ np.array(basis, object)]


@pytest.mark.parametrize(("bits", "rank"), list(product([1, 12, 25, 52, 64, 300, 720, 1100], [1, 3, 5])))
@np.errstate(all="ignore")
def test_each_minor_has_its_true_sign_and_lies_within_its_error_bound(bits, rank):
    matrix = nearly_dependent(Random(bits + rank), bits, rank)
    entries, steps, exact = started(matrix, 5 * bits + 50)
    rows, columns = [], []
    for depth in range(5):
        left = 6 - depth
        for entry in entries[depth, :left, : 5 - depth].flat:
            own = [*columns, entry.column]
            minor = determinant(matrix, [*rows, entry.vector], own)
            assert np.sign(entry.value) == np.sign(minor)
            scaled = Fraction(minor, 2 ** sum(steps[k].shift for k in own))
            assert abs(Fraction(entry.value) - scaled) <= entry.error
        if depth == 4 or not entries[depth, left - 1, : 5 - depth].value.any():
            break
        c = minors.choose_pivot(entries, depth, left - 1, steps[depth], steps[depth + 1])
        if minors.eliminate(entries, depth, steps[depth], left - 1, c, 0, left - 1):
            minors.resolve_doubts(entries, depth, steps, 0, left - 1, exact)
        rows, columns = [*rows, steps[depth].vector], [*columns, steps[depth].column]


@pytest.mark.parametrize("sign", [1, -1])
def test_there_are_primes_enough_for_a_minor_just_under_its_limit(sign):
    for bits in range(1, 100):
        entries, steps, exact = started([[1, 0], [0, sign * (7 << bits)]], 200)
        minor = entries[0, 0, 0].value * entries[0, 1, 1].value
        value, _ = minors.exact_minor(steps, 0, entries[0, 1, 1], abs(minor) * 1.01, exact)
        assert value == pytest.approx(minor)


@pytest.mark.parametrize("first", [0, 63, 64, 100])
@np.errstate(over="ignore")
def test_repeats_are_dropped_in_a_table_with_no_room_to_spare(first):
    def pattern(row):
        bits = int.from_bytes(row.tobytes(), "little")
        return (bits if bits >> first & 1 else ~bits) & mask

    rng, mask = np.random.default_rng(first), 1 << first | 0b111 << 62 | 0b11 << 5 | 1 << 127
    words = np.frombuffer(mask.to_bytes(16, "little"), np.uint64)
    for count in range(1, 30):
        rows = rng.bit_generator.random_raw((2 + count, 2))
        patterns, earlier = set(map(pattern, rows[2:])), rows[:2].tolist()
        stop = signs.drop_repeats(rows, 2, len(rows), words, first, np.zeros(len(patterns), np.int32))
        assert sorted(map(pattern, rows[2:stop])) == sorted(patterns)
        assert rows[:2].tolist() == earlier

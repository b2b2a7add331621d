from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofs_check import strategies
from tests import oracles
from theory import (
    ConvexSets,
    InputError,
    Perceptrons,
    Points,
    RoundingWarning,
    TooLargeError,
    count_threshold_functions,
)
from theory.hypothesis_sets import arrangement
from theory.support import progress


def point_sets(most_points, most_dim):
    return st.integers(1, most_dim).flatmap(lambda dim: strategies.point_sets(dim, most_points))


def cube(dim):
    return np.array(list(product((0, 1), repeat=dim)))


@given(point_sets(6, 3), st.booleans())
def test_listing_against_elimination(points, bias):
    points = [point for point in points if bias or any(point)] or [[1]]
    perceptrons = Perceptrons(len(points[0]), bias)
    expected = oracles.labellings(points, lambda p, y: oracles.separable(p, y, bias))
    assert sorted(perceptrons.dichotomies(points)) == sorted(expected)
    assert perceptrons.count(points) == len(expected)


@given(point_sets(7, 5))
def test_counting_against_the_rank_formula(points):
    perceptrons = Perceptrons(len(points[0]))
    assert perceptrons.count(points) == len(set(perceptrons.dichotomies(points))) == oracles.regions(points)


@given(point_sets(9, 4), st.booleans(), st.data())
def test_certificates_agree_with_the_listing(points, bias, data):
    points = [point for point in points if bias or any(point)] or [[1]]
    perceptrons = Perceptrons(len(points[0]), bias)
    family = perceptrons.dichotomies(points)
    anything = st.tuples(*[st.sampled_from([-1, 1])] * len(points))
    for labels in data.draw(anything), data.draw(st.sampled_from(list(family))):
        result = perceptrons.realize(points, labels)
        assert oracles.certifies(result, labels, bias)
        assert bool(result) == (labels in family)


@pytest.mark.parametrize(("dim", "n"), [(1, 700), (2, 70), (2, 650), (3, 66), (12, 16)])
def test_many_points_in_general_position(dim, n):
    points, perceptrons = np.random.default_rng(n).normal(size=(n, dim)), Perceptrons(dim)
    family = perceptrons.dichotomies(points)
    rows = np.asarray(family)
    assert (
        perceptrons.count(points)
        == len(np.unique(np.packbits(rows > 0, axis=1), axis=0))
        == perceptrons.growth(n)
    )
    for labels in rows[:: len(rows) // 7].tolist():
        result = perceptrons.realize(points, labels)
        assert result
        assert oracles.certifies(result, labels)


def test_threshold_functions():
    by_symmetry = list(map(count_threshold_functions, range(1, 9)))
    assert by_symmetry[6:] == [8_378_070_864, 17_561_539_552_946]
    assert (
        [Perceptrons(d).count(cube(d)) for d in range(1, 7)]
        == by_symmetry[:6]
        == [4, 14, 104, 1882, 94572, 15028134]
    )
    assert len(set(Perceptrons(5).dichotomies(cube(5)))) == 94572


def test_pausing_changes_nothing(monkeypatch):
    points = cube(4).astype(object) @ [[1, 2**60, 0, 3], [0, 1, 7**30, 0], [5**20, 0, 1, 0], [0, 0, 0, 1]]
    whole = Perceptrons(4).dichotomies(cube(4))
    monkeypatch.setattr(arrangement.parts, "_OPERATIONS_PER_CALL", 1)
    monkeypatch.setattr(arrangement.parts, "_FIRST_WORDS", 1)
    shares = []
    with progress.listening(lambda _, share: shares.append(share)):
        assert Perceptrons(4).dichotomies(points) == whole
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] == 1


@pytest.mark.parametrize(("dim", "n"), [(1, 5), (2, 7), (3, 8), (5, 8)])
def test_no_move_of_a_listing_writes_past_the_room_that_it_asked_for(dim, n, monkeypatch):
    def one_move(entries, steps, nodes, exact, listing, depth, _):
        beyond = listing.regions[arrangement.walk.room_needed(nodes[depth]) :]
        beyond[:] = 2**63
        depth = walk(entries, steps, nodes, exact, listing, depth, 1)
        assert (beyond == 2**63).all()
        return depth

    walk, perceptrons = arrangement.walk.walk, Perceptrons(dim)
    monkeypatch.setattr(arrangement.walk, "walk", one_move)
    assert len(perceptrons.dichotomies(np.random.default_rng(0).normal(size=(n, dim)))) == perceptrons.growth(
        n
    )


def test_small_integers_need_no_exact_arithmetic(monkeypatch):
    monkeypatch.delattr(arrangement.residues, "reduce")
    assert Perceptrons(4).count(cube(4)) == 1882


@pytest.mark.parametrize("bits", [30, 60, 400, 750, 1100])
@given(point_sets(7, 4), st.data())
def test_a_shear_changes_nothing_however_steep(bits, points, data):
    points = [point for point in Points.read(points) if any(point)] or [[1]]
    dim = len(points[0])
    slopes = data.draw(st.lists(st.sampled_from([0, 1, 2**bits + 1, -(2**bits)]), min_size=dim, max_size=dim))
    sheared = [[x + slope * y for x, y, slope in zip(p, [*p[1:], 0], slopes, strict=True)] for p in points]
    perceptrons = Perceptrons(dim, bias=False)
    family = perceptrons.dichotomies(points)
    assert perceptrons.dichotomies(sheared) == family
    assert perceptrons.count(sheared) == len(family)


@pytest.mark.parametrize(
    "points", [cube(2) + 1000, cube(2) * 1e-10, cube(2) * 1e300, cube(2).astype(object) + 10**40]
)
def test_shifting_and_scaling_change_nothing(points):
    assert Perceptrons().count(points) == 14


@pytest.mark.parametrize("size", [2**60, 2**63, 2**1100], ids=int.bit_length)
@given(point_sets(8, 3), st.data())
def test_certificates_where_floats_cannot_tell_the_points_apart(size, points, data):
    labels = data.draw(st.tuples(*[st.sampled_from([-1, 1])] * len(points)))
    perceptrons = Perceptrons(len(points[0]))
    far = perceptrons.realize([[x - size for x in point] for point in Points.read(points)], labels)
    assert oracles.certifies(far, labels, bias=True)
    assert bool(far) == bool(perceptrons.realize(points, labels))


def test_a_hair_is_enough():
    assert Perceptrons().count([(0, 0), (1, 1e-6), (2, 0)]) == 8
    assert Perceptrons().count([(0, 0), (2**60, 2**60 + 1), (2**61, 2**61 + 2)]) == 6
    assert Perceptrons().count([(0, 0), (2**60, 2**60 + 1), (2**61, 2**61 + 3)]) == 8


def test_rounding_noise_is_counted_exactly_and_named():
    turn = np.array([[np.cos(1), np.sin(1)], [-np.sin(1), np.cos(1)]])
    points = np.array([(7, 1), (1, 2), (2, 3), (3, 4), (0, 9)]) @ turn
    with pytest.warns(RoundingWarning, match="points 1, 2, 3 "):
        assert Perceptrons().count(points) == oracles.regions(points.tolist())


@pytest.mark.parametrize("dim", [3, 4])
def test_in_more_dimensions_only_the_points_near_a_line_are_named(dim):
    points = np.random.default_rng(0).normal(size=(7, dim))
    points[6] = points[4] + (points[5] - points[4]) / 3
    with pytest.warns(RoundingWarning, match="points 4, 5, 6 "):
        assert Perceptrons(dim).count(points) == Perceptrons(dim).growth(7)


@pytest.mark.parametrize("hypotheses", [Perceptrons(), ConvexSets()])
def test_labels_that_only_rounding_noise_allows_are_named(hypotheses):
    points = np.array([(9, 1), (1, 2), (3, 4), (12, 13)]) * np.sqrt([2, 3])
    with pytest.warns(RoundingWarning, match="points 1, 2, 3 "):
        assert hypotheses.realize(points, [1, 1, -1, 1])
    with pytest.warns(RoundingWarning, match="points 0, 1, 2 "):
        assert hypotheses.realize(points[1:], [1, -1, 1])
    assert hypotheses.realize(points, [1, 1, -1, -1])


def test_the_noise_of_single_precision_is_named_too():
    grid = np.array(list(product(range(10), repeat=2)), np.float32)
    with pytest.warns(RoundingWarning):
        Perceptrons().count(grid * np.float32(0.1))


def test_only_the_rank_and_the_different_points_cost_time():
    rng = np.random.default_rng(0)
    plane = rng.integers(-9, 9, (70, 2))
    assert Perceptrons(40).count(plane @ rng.integers(-9, 9, (2, 40))) == Perceptrons(2).count(plane)
    assert Perceptrons(3).count(np.tile(cube(3), (10_000, 1))) == 104
    assert Perceptrons(200).count(rng.normal(size=(100, 200))) == 2**100
    assert Perceptrons(25).count(rng.normal(size=(27, 25))) == 2**27 - 2


def test_what_is_too_large_is_refused_with_its_size():
    rng = np.random.default_rng(0)
    with pytest.raises(TooLargeError, match=r"up to 5.\d+e\+23 dichotomies"):
        Perceptrons(10).count(rng.normal(size=(1000, 10)))
    with pytest.raises(TooLargeError, match="listing up to 99,990,002 dichotomies"):
        Perceptrons(2).dichotomies(rng.normal(size=(10_000, 2)))


def test_growth():
    assert [Perceptrons(3).growth(n) for n in range(9)] == [1, 2, 4, 8, 16, 30, 52, 84, 128]
    assert (Perceptrons(5, bias=False).vc_dimension, Perceptrons(5).break_point) == (5, 7)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Perceptrons(2, bias=False).count([(1, 1), (0, 0)]), "point 1 is the origin"),
        (lambda: Perceptrons(3).count([(1, 1)]), "dimension 3, not 2"),
        (lambda: Perceptrons(0), "dim must be"),
        (lambda: count_threshold_functions(9), "at most 8"),
        (lambda: Perceptrons(2, bias="no"), "bias must be"),
        (lambda: Perceptrons(1).realize([1, 2], [1]), "2 points but 1 labels"),
        (lambda: Perceptrons(1).realize([1, 2], [1, 2]), "only 0 and 1"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("seed", range(30))
def test_a_count_in_parts_agrees_with_the_listing(seed, monkeypatch):
    """The listing uses neither parts nor the lattice's base case. The reaches straddle that case's limit."""
    monkeypatch.setattr(arrangement, "_MIN_SHARED_WORK", 0)
    rng = np.random.default_rng(seed)
    dim = 2 + seed % 3
    reach = (1, 2, 30, 2000, 5000, 10**17)[seed // 5]
    points = rng.integers(-reach, reach + 1, (16, dim))
    points[10:] = 2 * points[:6] - points[1:7]  # In line with two others,
    points[14:, 0] += seed % 2  # or very nearly.
    assert Perceptrons(dim).count(points) == len(Perceptrons(dim).dichotomies(points))


def test_a_count_may_have_more_cores_than_points(monkeypatch):
    monkeypatch.setattr(arrangement, "_MIN_SHARED_WORK", 0)
    monkeypatch.setattr(arrangement, "usable_cores", lambda: 64)
    assert Perceptrons(2).count([(i, 10**6 * i**2 + i**3) for i in range(8)]) == Perceptrons(2).growth(8)


def test_a_long_count_on_a_lattice_pauses(monkeypatch):
    """Without the pauses, Ctrl-C would wait. Sheared, the points are too long, and take the general walk."""
    monkeypatch.setattr(arrangement, "_MIN_SHARED_WORK", 10**9)
    points = np.random.default_rng(0).integers(0, 2000, (4000, 2))
    shares = []
    with progress.listening(lambda _, share: shares.append(share)):
        count = Perceptrons(2).count(points)
    assert 0 < shares[0] < 1
    assert count == Perceptrons(2).count(points @ [[1, 0], [5, 1]])

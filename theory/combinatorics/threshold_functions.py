"""The number of threshold functions of n bits, by symmetry.

With the bias as one more weight and the inputs as ±1, they are the regions that the hyperplanes
w . x = 0 cut out of the space of weights. Permuting and negating weights permutes the regions, so
it is enough to cut up the cone w_0 >= w_1 >= ... >= 0. A piece is kept as its extreme rays, in
integers (Motzkin's double description). At the end each piece is one orbit, whose size follows from
its Chow parameters: two weights can be swapped just where theirs are equal, and negated where 0.

A region's *orbit* is the set of regions that those symmetries map it to. The *Chow parameter* of a
weight is the sum, over all inputs x, of the label of x times that weight's coordinate of x.
"""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

from theory.support import arguments
from theory.support.bits import Words, popcount
from theory.support.compiling import helper, kernel_if_large
from theory.support.numbers import Number

Integers = NDArray[np.int64]

MAX_BITS = 8


def count_threshold_functions(n: Number) -> int:
    """Count the labellings of the corners of the ``n``-cube that a perceptron can give.

    Parameters
    ----------
    n : int
        The number of input bits, from 1 to 8.

    Returns
    -------
    int
        The number of linearly separable Boolean functions of ``n`` bits.

    See Also
    --------
    Perceptrons.count : The same count for any points, without the use of symmetry.

    References
    ----------
    .. [1] S. Muroga, *Threshold Logic and Its Applications*, Wiley, 1971.

    Examples
    --------
    >>> from theory import count_threshold_functions
    >>> [count_threshold_functions(n) for n in range(1, 6)]
    [4, 14, 104, 1882, 94572]
    """
    width = arguments.whole(n, "n", most=MAX_BITS) + 1
    inputs = np.array([(1, *signs) for signs in product((1, -1), repeat=width - 1)])
    walls = np.identity(width, np.int64) - np.eye(width, k=1, dtype=np.int64)  # w_i - w_(i+1) >= 0
    normals = np.ascontiguousarray(np.vstack([inputs, walls]).T)
    extreme_rays = np.tri(width, dtype=np.int64)  # (1, 0, 0, ...), (1, 1, 0, ...), and so on
    symmetries = 2**width * math.factorial(width)
    return int(_count_regions(extreme_rays, normals, len(inputs), symmetries))


@kernel_if_large(lambda rays, *_: 6 ** len(rays))
def _count_regions(rays: Integers, normals: Integers, inputs: int, symmetries: int) -> int:
    """Cut the cone with these ``rays`` until no hyperplane cuts a piece, and add up the pieces' orbits.

    ``normals`` has a column for each of the ``inputs``, and then one for each wall of the cone.
    ``signs[i, 0]`` is the bitset of the hyperplanes that ray i lies above, and ``signs[i, 1]`` below.
    """
    total = 0
    signs = np.empty((len(rays), 2, (normals.shape[1] + 63) // 64), np.uint64)
    for i in range(len(rays)):
        _write_signs(rays[i], normals, signs[i])
    cones = [(rays, signs)]
    while cones:
        rays, signs = cones.pop()
        seen = np.zeros(signs.shape[1:], np.uint64)
        for i in range(len(rays)):
            for word in range(signs.shape[2]):
                seen[0, word] |= signs[i, 0, word]
                seen[1, word] |= signs[i, 1, word]
        cutting = seen[0] & seen[1]  # The hyperplanes with rays on both sides.
        if cutting.any():
            cones.extend(_cut_in_two(rays, signs, normals, cutting))
        else:
            total += symmetries // _stabilizer_size(seen[0], normals, inputs)
    return total


@helper
def _write_signs(ray: Integers, normals: Integers, signs: Words) -> None:
    """The hyperplanes that the ray lies above, and those that it lies below, as bitsets."""
    scores = np.zeros(64 * signs.shape[1], np.int64)
    for axis in range(len(ray)):
        for plane in range(normals.shape[1]):
            scores[plane] += ray[axis] * normals[axis, plane]
    for word in range(signs.shape[1]):
        above = below = np.uint64(0)
        for bit in range(64):
            above |= np.uint64(scores[64 * word + bit] > 0) << np.uint64(bit)
            below |= np.uint64(scores[64 * word + bit] < 0) << np.uint64(bit)
        signs[0, word], signs[1, word] = above, below


@helper
def _cut_in_two(
    rays: Integers, signs: Words, normals: Integers, cutting: Words
) -> list[tuple[Integers, Words]]:
    """Cut a cone by the first hyperplane that cuts it. Each edge that crosses gives both halves a new ray."""
    word = np.flatnonzero(cutting)[0]
    plane = 64 * word + popcount(~cutting[word] & cutting[word] - np.uint64(1))  # The lowest set bit.
    scores = np.zeros(len(rays), np.int64)
    tight = np.empty((len(rays), len(cutting)), np.uint64)  # The faces of the cone on which each ray lies.
    for i in range(len(rays)):
        for axis in range(rays.shape[1]):
            scores[i] += rays[i, axis] * normals[axis, plane]
        for word in range(len(cutting)):
            tight[i, word] = ~(signs[i, 0, word] | signs[i, 1, word] | cutting[word])
    crossing = [(i, j) for i in range(len(rays)) for j in range(len(rays)) if scores[i] > 0 > scores[j]]
    edges = [(i, j) for i, j in crossing if _is_edge(tight, i, j)]
    new_rays = np.empty((len(edges), rays.shape[1]), np.int64)
    new_signs = np.empty((len(edges), 2, len(cutting)), np.uint64)
    for place, (i, j) in enumerate(edges):
        divisor = 0
        for axis in range(rays.shape[1]):
            new_rays[place, axis] = scores[i] * rays[j, axis] - scores[j] * rays[i, axis]
            divisor = math.gcd(divisor, new_rays[place, axis])
        new_rays[place] //= divisor
        _write_signs(new_rays[place], normals, new_signs[place])
    sides = np.flatnonzero(scores >= 0), np.flatnonzero(scores <= 0)
    return [(np.concatenate((rays[s], new_rays)), np.concatenate((signs[s], new_signs))) for s in sides]


@helper
def _is_edge(tight: Words, i: int, j: int) -> bool:
    """Two rays span an edge unless a third lies on every face that both lie on."""
    for other in range(len(tight)):
        missed = np.uint64(other in (i, j))
        for word in range(tight.shape[1]):
            missed |= tight[i, word] & tight[j, word] & ~tight[other, word]
        if not missed:
            return False
    return True


@helper
def _stabilizer_size(positive: Words, normals: Integers, inputs: int) -> int:
    """How many symmetries map a region to itself: k! for k equal Chow parameters, times 2^k if they are 0."""
    size = 1
    run = 0  # How many parameters in a row are equal. In this cone they are sorted.
    previous = -1
    for axis in range(len(normals)):
        chow = 0
        for x in range(inputs):
            is_positive = np.int64(positive[x >> 6] >> np.uint64(x & 63) & np.uint64(1))
            chow += normals[axis, x] * (2 * is_positive - 1)
        run = run + 1 if chow == previous else 1
        previous = chow
        size *= run if chow else 2 * run
    return size

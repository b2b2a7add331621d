"""A quicker ``argsort`` for inputs that are spread evenly, as those of the experiments are."""

import numpy as np

from theory.support.arrays import Array, Floats
from theory.support.compiling import kernel_if_large

MAX_MOVES_PER_INPUT = 4
"""Uniform and normal inputs need less than one move each."""


def argsort_rows(values: Floats) -> Array:
    """The indices that sort ``values`` along its last axis."""
    n = values.shape[-1]
    orders = np.empty(values.shape, np.intp)
    return orders if bucket_sort(values.reshape(-1, n), orders.reshape(-1, n)) else values.argsort()


@kernel_if_large(lambda values, _: 5 * values.size)
def bucket_sort(values: Floats, orders: Array) -> bool:
    """Fill ``orders`` with the indices that sort each row, in linear time. False if it gave up.

    A row's n values are dealt into 2n buckets of equal width, which leaves little for an insertion sort
    to do. If the values crowd into a few buckets that takes too many moves, and it gives up.
    """
    n = values.shape[1]
    moves_left = MAX_MOVES_PER_INPUT * values.size
    buckets = np.empty(n, np.uint64)
    starts = np.empty(2 * n + 2, np.uint32)
    ordered = np.empty(n)
    for row in range(len(values)):
        # Find each value's bucket.
        low = high = values[row, 0]
        for i in range(n):
            low = min(low, values[row, i])
            high = max(high, values[row, i])
        for i in range(n):
            fraction = (values[row, i] - low) / (high - low)
            buckets[i] = 2 * n * (fraction if fraction < 1 else 1.0)  # It is NaN if all values are equal.

        # Counting sort by bucket.
        starts[:] = 0
        for bucket in buckets:
            starts[bucket + np.uint64(1)] += 1
        for earlier in range(2 * n):
            starts[earlier + 1] += starts[earlier]
        for i in range(n):
            slot = starts[buckets[i]]
            ordered[slot] = values[row, i]
            orders[row, slot] = i
            starts[buckets[i]] += 1

        # Insertion sort.
        for unsorted in range(1, n):
            value = ordered[unsorted]
            index = orders[row, unsorted]
            hole = unsorted
            while hole and ordered[hole - 1] > value:
                ordered[hole] = ordered[hole - 1]
                orders[row, hole] = orders[row, hole - 1]
                hole -= 1
                moves_left -= 1
            ordered[hole] = value
            orders[row, hole] = index
            if moves_left < 0:
                return False
    return True

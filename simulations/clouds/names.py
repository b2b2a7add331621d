"""The names by which a command or an experiment asks for a cloud."""

from collections.abc import Callable
from typing import Any

from simulations.clouds.base import Cloud
from simulations.clouds.datasets import Examples, digits
from simulations.clouds.synthetic import CrossCut, Gaussians, Moons, unequal_clusters
from theory.support import arguments

NAMED: dict[str, Callable[[], Cloud]] = {
    "gaussians": Gaussians,
    "moons": Moons,
    "cross-cut": CrossCut,
    "unequal": unequal_clusters,
    "digits": digits,
}


def read_cloud(data: Any) -> Cloud:
    """Read a cloud, the name of one, or a pair ``(X, y)``."""
    if isinstance(data, Cloud):
        return data
    if isinstance(data, tuple) and len(data) == 2:
        return Examples(*data)
    return NAMED[arguments.one_of(data, "data", NAMED)]()

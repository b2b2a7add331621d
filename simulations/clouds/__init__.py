"""Sources of labelled points, on which the assumptions of semi-supervised learning hold or fail.

Classes are numbered from 0. Any cloud gives ``sample(n, rng)``, which is inputs and labels, and
``split(labels, unlabeled, test, rng)``, which is one semi-supervised task.

>>> task = Moons().split(labels=3, unlabeled=200, test=50, rng=0)
>>> task.X.shape, task.y, task.U.shape, task.X_test.shape
((6, 2), array([0, 1, 0, 1, 0, 1]), (200, 2), (50, 2))
"""

from simulations.clouds.base import Cloud, Task
from simulations.clouds.datasets import Examples, digits
from simulations.clouds.names import NAMED as NAMED
from simulations.clouds.names import read_cloud as read_cloud
from simulations.clouds.synthetic import CrossCut, Gaussians, Moons, unequal_clusters

__all__ = ["Cloud", "CrossCut", "Examples", "Gaussians", "Moons", "Task", "digits", "unequal_clusters"]

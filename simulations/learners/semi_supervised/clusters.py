"""Cluster-then-label, which assumes that the points of one cluster share a class.

1. Cluster the labelled and the unlabelled points together.
2. Give each cluster the majority label of the labelled points in it.
3. Give a cluster that holds no label the class of the nearest cluster that holds one.

Source: Zhu and Goldberg, *Introduction to Semi-Supervised Learning*, 2009.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.cluster import KMeans

from simulations.learners.common.base import Codes, fresh_fit
from simulations.learners.common.matrices import dense
from simulations.learners.common.reading import input_errors, read_points
from simulations.learners.semi_supervised.common import pipelines
from simulations.learners.semi_supervised.common.inputs import SemiSupervisedClassifier, document_fit
from simulations.learners.semi_supervised.common.neighbors import nearest
from simulations.learners.semi_supervised.common.units import choose_units
from theory.support.arrays import Floats, Mask, Places
from theory.support.errors import InputError
from theory.support.formatting import quote

MAX_CENTERS_PER_CLASS = 10


def label_clusters(points: Floats, clusters: Places, y: Codes) -> tuple[Codes, Mask]:
    """Steps 2 and 3: each point's class, and whether its cluster holds a label.

    ``y`` holds the classes of the first points. A tie of votes goes to the first class.
    """
    votes = np.zeros((clusters.max() + 1, y.max() + 1))
    np.add.at(votes, (clusters[: len(y)], y), 1)
    majority = votes.argmax(axis=1)
    has_votes = votes.sum(axis=1)[clusters] > 0
    if not has_votes.all():
        without_label, neighbor = _nearest_labeled_clusters(points, clusters, has_votes)
        majority[without_label] = majority[neighbor]
    return majority[clusters], has_votes


def _nearest_labeled_clusters(points: Floats, clusters: Places, has_votes: Mask) -> tuple[Places, Places]:
    """The clusters that hold no label, and for each the labelled cluster that comes closest to it."""
    distances, rows = nearest(points[has_votes], points[~has_votes], 1)
    by_distance = distances[:, 0].argsort(kind="stable")
    without_label, closest_point = np.unique(clusters[~has_votes][by_distance], return_index=True)
    return without_label, clusters[has_votes][rows[by_distance[closest_point], 0]]


class ClusterAndLabel(SemiSupervisedClassifier):
    """Cluster all the points, and give each cluster the majority label in it.

    A cluster with no label takes the class of the nearest cluster that has one [1]_. A point that the
    clusterer calls noise is a cluster by itself, and so is each example if nothing is unlabelled.

    Parameters
    ----------
    clusterer : object with fit_predict, optional
        By default k-means. A centre starts at each of up to ten examples of each class, so that a small
        class keeps its own.
    representation : transformer, optional
        Such as an `Autoencoder`. It is fitted on all the points, and its output is clustered.
    rescale : bool, default True
        Whether columns in mixed units first get equal ranges. That is done only with the default
        clusterer and no representation.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_unlabeled,)
        The labels found for the unlabelled inputs.
    unreached_ : ndarray of bool, shape (n_unlabeled,)
        True for the points whose cluster holds no label.
    points_ : ndarray
        What was clustered: a row for each labelled input, and then for each unlabelled one.
    clusters_ : ndarray of int
        The cluster of each of those rows.
    clusterer_, representation_ : estimator or None
        The fitted copies.
    units_ : ndarray of shape (n_features,)
        What each column was divided by.

    References
    ----------
    .. [1] X. Zhu and A. B. Goldberg, "Introduction to Semi-Supervised Learning", Morgan & Claypool, 2009.

    Examples
    --------
    >>> model = ClusterAndLabel().fit([[0], [6]], ["a", "b"], X_unlabeled=[[1], [2], [3.5], [9], [10]])
    >>> model.transduction_, model.clusters_
    (array(['a', 'a', 'a', 'b', 'b'], dtype='<U1'), array([0, 1, 0, 0, 0, 1, 1]))
    """

    def __init__(self, clusterer: Any = None, representation: Any = None, *, rescale: bool = True) -> None:
        self.clusterer = clusterer
        self.representation = representation
        self.rescale = rescale

    @document_fit
    @fresh_fit
    def fit(self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike | None = None) -> Self:
        """Cluster all the points, and label the clusters."""
        self._check_clusterer()
        inputs, codes = self._read_all(X, y, X_unlabeled)
        self.points_ = self._fit_representation(inputs, codes)
        self.clusters_ = self._cluster(codes)
        self._point_classes, has_votes = label_clusters(self.points_, self.clusters_, codes)
        self.transduction_ = self.classes_[self._point_classes[len(codes) :]]
        self.unreached_ = ~has_votes[len(codes) :]
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give each input the class of the nearest fitted point.

        Parameters
        ----------
        X : array_like of shape (n_inputs, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_inputs,)
            The predicted classes.
        """
        inputs = self._read_inputs(X) / self.units_
        _, rows = nearest(self.points_, _as_points(pipelines.transform(self.representation_, inputs)), 1)
        return np.asarray(self.classes_[self._point_classes[rows[:, 0]]])

    def _check_clusterer(self) -> None:
        given = self.clusterer
        if given is not None and (isinstance(given, type) or not hasattr(given, "fit_predict")):
            raise InputError(f"the clusterer must be an object with fit_predict, not {quote(given, 60)}")

    def _fit_representation(self, inputs: Floats, codes: Codes) -> Floats:
        """The points to cluster: the inputs, rescaled or transformed."""
        self.units_ = np.ones(inputs.shape[1])
        if self.rescale and self.clusterer is None and self.representation is None:
            self.units_ = choose_units(inputs, codes)
        labeled, unlabeled = np.split(inputs / self.units_, [len(codes)])
        self.representation_, *parts = pipelines.fit_transform(self.representation, labeled, codes, unlabeled)
        return np.vstack([_as_points(part) for part in parts if part is not None])

    def _cluster(self, codes: Codes) -> Places:
        """Step 1: each point's cluster, numbered from 0 with no gaps."""
        if len(self.points_) == len(codes):
            self.clusterer_ = None
            return np.unique(self.points_, axis=0, return_inverse=True)[1].ravel()
        size = np.abs(self.points_).max()
        if size and not 1e-100 <= size <= 1e100:
            raise InputError(f"points of size {size:.0e} are too large or too small to square; rescale them")
        self.clusterer_ = (
            self._k_means(codes) if self.clusterer is None else clone(self.clusterer, safe=False)
        )
        with input_errors():
            clusters = np.array(self.clusterer_.fit_predict(self.points_), dtype=np.intp)
        is_noise = clusters < 0
        clusters[is_noise] = -1 - np.flatnonzero(is_noise)
        return np.unique(clusters, return_inverse=True)[1]

    def _k_means(self, codes: Codes) -> KMeans:
        """k-means, with its centres started at labelled examples."""
        rows = [np.flatnonzero(codes == code)[:MAX_CENTERS_PER_CLASS] for code in range(len(self.classes_))]
        centers = np.unique(self.points_[np.concatenate(rows)], axis=0)
        return KMeans(len(centers), init=centers, n_init=1)


def _as_points(transformed: Any) -> Floats:
    """A transformer's output, as a dense array of finite numbers."""
    return read_points(dense(transformed, "clustering"))

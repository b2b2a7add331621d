"""Label propagation, which assumes that points joined by a dense path share a label.

1. Build a graph. Each point is a node, joined to its nearest neighbours by edges of weight w_ij.
2. For each class, fix a score f at the labelled nodes: 1 for that class and 0 for the others.
3. Give the other nodes the smoothest scores, which minimise the sum of w_ij (f_i - f_j)². Each score is
   then the weighted mean of its neighbours' scores: the harmonic solution.
4. Label each node with the class whose score is highest there.

Step 1 is in ``graphs.py``. Steps 2 and 3 are ``methods.harmonic``, which stands beside two variants.

Source: Zhu, Ghahramani and Lafferty, "Semi-Supervised Learning Using Gaussian Fields and Harmonic
Functions", 2003.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulations.learners.common.base import Codes, fresh_fit
from simulations.learners.common.summary import Summary
from simulations.learners.semi_supervised.common import neighbors
from simulations.learners.semi_supervised.common.inputs import SemiSupervisedClassifier, document_fit
from simulations.learners.semi_supervised.common.units import choose_units
from simulations.learners.semi_supervised.propagation import few_labels, methods
from simulations.learners.semi_supervised.propagation.graphs import Graph, local_weights, read_graph
from theory.support import arguments
from theory.support.arrays import Floats, Mask, Places
from theory.support.errors import InputError, TooLargeError

METHODS = ("auto", "harmonic", "spreading", "poisson")

MAX_SCORES = 10**8


class LabelPropagation(SemiSupervisedClassifier):
    """Spread the labels over a similarity graph, by solving its sparse equations to convergence.

    Parameters
    ----------
    method : {"auto", "harmonic", "spreading", "poisson"}, default "auto"
        "harmonic" finds the smoothest scores that keep the labels [1]_. "auto" corrects those for few
        labels: it scales the classes so that the boundaries cross little edge weight. In "spreading" a label
        fades by ``alpha`` at each edge [2]_. "poisson" treats the labels as sources [3]_.
    graph : Graph, matrix or callable, optional
        By default `Graph.nearest`, in which copies of a point are one node. It may be a function from the
        points to a graph, such as ``functools.partial(Graph.within, eps=0.3)``. With your own `Graph` or
        matrix of weights, each input is one number: that of a node.
    n_neighbors : int, default 10
        The number of neighbours in the default graph, and of those that vote on a new point.
    gamma : float or {"auto", "local", "density"}, default "auto"
        The edge weights of the default graph; see `Graph.nearest`. "auto" is "density" for the method
        "auto", and "local" for the others.
    rescale : bool, default True
        Whether columns in mixed units first get equal ranges. That is done only for the default graph, and
        not if ``gamma`` is a number.
    alpha : float, default 0.99
        For "spreading", the share of a node's score that comes from its neighbours.
    tol : float, default 1e-6
        The solver stops when its estimated relative error is smaller.
    max_steps : int, default 1000
        The most steps of the solver for each class.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_unlabeled,)
        The labels found for the unlabelled inputs.
    label_distributions_ : ndarray of shape (n_unlabeled, n_classes)
        Each class's share of the score at those inputs.
    unreached_ : ndarray of bool, shape (n_unlabeled,)
        True where no label arrives. Such a point copies the nearest point that was reached. In your own
        graph, it gets the commonest label.
    graph_ : Graph
        The graph.
    points_ : ndarray or None
        Each node's point, divided by ``units_``. None with your own graph.
    scores_ : ndarray of shape (n_nodes, n_classes)
        Each class's share of the score at each node.
    units_ : ndarray of shape (n_features,)
        What each column was divided by.
    n_steps_ : int
        The most steps that the solver took for a class.
    converged_ : bool
        Whether it stopped before ``max_steps`` cut it short.
    stop_reason_ : str
        Why it stopped, in a sentence.

    References
    ----------
    .. [1] X. Zhu, Z. Ghahramani and J. Lafferty, "Semi-Supervised Learning Using Gaussian Fields and Harmonic
       Functions", ICML, 2003.
    .. [2] D. Zhou, O. Bousquet, T. N. Lal, J. Weston and B. Schölkopf, "Learning with Local and Global
       Consistency", NIPS, 2003.
    .. [3] J. Calder, B. Cook, M. Thorpe and D. Slepčev, "Poisson Learning: Graph Based Semi-Supervised
       Learning at Very Low Label Rates", ICML, 2020.

    Examples
    --------
    >>> chain = Graph.from_edges([(0, 1), (1, 2), (2, 3), (3, 4), (5, 6)])
    >>> model = LabelPropagation(graph=chain).fit([[0], [4]], [-1, +1], X_unlabeled=[[1], [3], [5]])
    >>> model.transduction_, model.label_distributions_[:, 1].round(6), model.unreached_
    (array([-1,  1, -1]), array([0.25, 0.75, 0.5 ]), array([False, False,  True]))
    """

    points_: Floats | None

    def __init__(
        self,
        method: str = "auto",
        *,
        graph: Any = None,
        n_neighbors: int = 10,
        gamma: float | str = "auto",
        rescale: bool = True,
        alpha: float = 0.99,
        tol: float = 1e-6,
        max_steps: int = 1000,
    ) -> None:
        self.method = method
        self.graph = graph
        self.n_neighbors = n_neighbors
        self.gamma = gamma
        self.rescale = rescale
        self.alpha = alpha
        self.tol = tol
        self.max_steps = max_steps

    @document_fit
    @fresh_fit
    def fit(self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike | None = None) -> Self:
        """Build the graph, and propagate the labels over it."""
        method = arguments.one_of(self.method, "method", METHODS)
        alpha = float(arguments.open_probability(self.alpha, "alpha"))
        tol = float(arguments.open_probability(self.tol, "tol"))
        max_steps = arguments.whole(self.max_steps, "max_steps")
        self._n_neighbors = arguments.whole(self.n_neighbors, "n_neighbors")
        inputs, codes = self._read_all(X, y, X_unlabeled)

        nodes = self._build_graph(inputs, codes)
        graph = methods.without_underflow(self.graph_)
        counts = self._count_labels(nodes[: len(codes)], codes)
        if method == "auto" and self.graph is None and self.points_ is not None:
            counts = few_labels.copy_labels_to_neighbors(graph, self.points_, counts)

        if method == "spreading":
            solution = methods.spreading(graph, counts, alpha, tol, max_steps)
        elif method == "poisson":
            solution = methods.poisson(graph, counts, tol, max_steps)
        else:
            solution = methods.harmonic(graph, counts, tol, max_steps)
        scores, self.n_steps_, self.converged_ = solution
        if method == "auto":
            scores = few_labels.normalize_class_mass(graph, counts, scores)

        self.scores_ = methods.normalize_rows(scores)
        unreached = ~methods.has_score(scores)
        self._score_unreached(unreached, counts)
        unlabeled = nodes[len(codes) :]
        self.unreached_ = unreached[unlabeled]
        self.label_distributions_ = self.scores_[unlabeled]
        self.transduction_ = self.classes_[self.label_distributions_.argmax(axis=1)]
        self.stop_reason_ = (
            f"The estimated error fell under tol = {tol:g}."
            if self.converged_
            else f"The estimated error was still over tol = {tol:g} after {self.n_steps_:,} steps."
        )
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Give each class's share of the score. These are not calibrated probabilities.

        A fitted point keeps its own scores. A new one gets the weighted mean of its neighbours' scores.

        Parameters
        ----------
        X : array_like of shape (n_inputs, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_inputs, n_classes)
            A column for each of ``classes_``. Each row adds up to 1.
        """
        inputs = self._read_inputs(X)
        if self.points_ is None:
            return self.scores_[self._read_nodes(inputs)]
        k = min(self._n_neighbors, len(self.points_))
        distances, rows = neighbors.nearest(self.points_, inputs / self.units_, k)
        is_fitted_point = distances[:, :1] == 0
        weights = np.where(is_fitted_point, distances == 0, local_weights(distances, distances[:, -1:]))
        weights /= weights.sum(axis=1, keepdims=True)
        return np.asarray(np.einsum("ij,ijk->ik", weights, self.scores_[rows]))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give each input the class with the highest score.

        Parameters
        ----------
        X : array_like of shape (n_inputs, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_inputs,)
            The predicted classes.
        """
        chosen = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[chosen])

    @property
    def _inputs_are_coordinates(self) -> bool:
        return self.graph is None or callable(self.graph)

    def _build_graph(self, inputs: Floats, codes: Codes) -> Places:
        """Set ``graph_``, ``points_`` and ``units_``, and return each input's node."""
        self.units_ = np.ones(inputs.shape[1])
        if callable(self.graph):
            self.points_ = inputs
            self.graph_ = read_graph(self.graph, inputs)
            return np.arange(len(inputs))
        if self.graph is not None:
            self.points_ = None
            self.graph_ = read_graph(self.graph)
            return self._read_nodes(inputs)
        gamma = self.gamma
        if isinstance(gamma, str):  # A number is meant in the inputs' own units, so those must stay.
            if gamma == "auto":
                gamma = "density" if self.method == "auto" else "local"
            if self.rescale:
                self.units_ = choose_units(inputs, codes)
        self.points_, nodes = neighbors.distinct(inputs / self.units_)
        self.graph_ = Graph.nearest(self.points_, self._n_neighbors, gamma)
        return nodes

    def _count_labels(self, labeled_nodes: Places, codes: Codes) -> Floats:
        """How often each node was given each label."""
        if (size := len(self.graph_) * len(self.classes_)) > MAX_SCORES:
            raise TooLargeError(f"nodes times classes is {size:,}; the limit is {MAX_SCORES:,}")
        counts = np.zeros((len(self.graph_), len(self.classes_)))
        np.add.at(counts, (labeled_nodes, codes), 1)
        return counts

    def _read_nodes(self, inputs: Floats) -> Places:
        if inputs.shape[1] != 1 or (inputs % 1).any() or inputs.min() < 0 or inputs.max() >= len(self.graph_):
            raise InputError(
                f"with your own graph, each input is one node number, from 0 to {len(self.graph_) - 1:,}"
            )
        return inputs[:, 0].astype(np.intp)

    def _score_unreached(self, unreached: Mask, counts: Floats) -> None:
        """Give scores to the nodes that no label reached."""
        if self.points_ is None:
            self.scores_[unreached] = counts.sum(axis=0) / counts.sum()
        elif unreached.any():
            _, rows = neighbors.nearest(self.points_[~unreached], self.points_[unreached], 1)
            self.scores_[unreached] = self.scores_[~unreached][rows[:, 0]]

    def _summary(self) -> Summary:
        return Summary(
            converged=self.converged_, stop_reason=self.stop_reason_, work={"steps": self.n_steps_}
        )

"""The semi-supervised SVM (S3VM), which assumes that the boundary runs where the points are sparse.

It labels the unlabelled points so that the margin is widest.

1. Fit an SVM to the labelled points, and let it label the others.
2. Fit the SVM to all the points. Its objective, the penalty on |w|² plus the losses, rates the labelling.
3. Flip labels and fit again, for as long as that lowers the objective. With few unlabelled points, try every
   labelling instead.

``svm.py`` fits the SVMs. The two searches of step 3 are in ``flips.py`` and ``exhaustive.py``.

Source: Joachims, "Transductive Inference for Text Classification using Support Vector Machines", 1999.
"""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from simulations.learners.common.base import Codes, fresh_fit, predicted_classes
from simulations.learners.common.matrices import Matrix
from simulations.learners.common.reading import input_errors
from simulations.learners.common.summary import Summary
from simulations.learners.semi_supervised.common.inputs import SemiSupervisedClassifier, document_fit
from simulations.learners.semi_supervised.common.units import choose_units
from simulations.learners.semi_supervised.s3vm import exhaustive, flips
from simulations.learners.semi_supervised.s3vm.features import SVMFeatures
from simulations.learners.semi_supervised.s3vm.labelings import Labeling, LabelingProblem, class_losses
from simulations.learners.semi_supervised.s3vm.svm import HessianFreeSVMSolver, SVMSolver
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError, TooLargeError

MAX_FEATURES_FOR_HESSIAN = 200

MAX_SCORES = 10**8


class S3VM(SemiSupervisedClassifier):
    """The semi-supervised SVM, which labels the unlabelled points so that the margin is widest.

    It chooses labels for the unlabelled inputs U, and an SVM, that together minimise [1]_::

        penalty s² |w|² + the mean loss on X + unlabeled_weight × the mean loss on U

    The loss is the squared hinge, max(0, 1 - y score)². The mean on U divides by the number of labelled
    points if that is larger. s is the points' median distance from their centre, so the unit does not matter.
    K > 2 classes have an SVM for each pair, with 2 / K of the penalty, and the objectives add up.

    Parameters
    ----------
    penalty : float, default 0.001
        The strength of regularization.
    unlabeled_weight : float, default 1
        The weight of the loss on U.
    search : {"auto", "exhaustive", "flips"}, default "auto"
        "exhaustive" tries every labelling. "flips" changes labels while that lowers the objective, and may
        end in a local minimum. "auto" is the first where that is quick.
    min_shares : "auto", float or array_like of shape (n_classes,), default "auto"
        The share of U that each class must get. With "auto", a class keeps a quarter of what the supervised
        SVM gives it, rounded down. With 0 every labelling is allowed.
    kernel : {"linear", "rbf"}, default "linear"
        "rbf" is exp(-gamma distance² / s²), and takes s = 1 in the objective. With "linear", the inputs may
        be sparse.
    gamma : float, default 0.25
        How fast the RBF kernel falls with distance.
    rescale : bool, default True
        Whether columns in mixed units first get equal ranges.
    initial_labels : array_like of shape (n_unlabeled,), optional
        Where the flips start. By default, at the supervised SVM's predictions.
    max_steps : int, default 1000
        The most changes of labelling that the flips make.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_unlabeled,)
        The labels found for the unlabelled inputs.
    objective_ : float
        The objective of that labelling.
    objectives_ : ndarray
        After an exhaustive search, the objective of every labelling, with an axis for each unlabelled point.
    search_ : str
        The search that was used.
    units_ : ndarray of shape (n_features,)
        What each column was divided by.
    n_steps_ : int
        The number of labellings tried by the exhaustive search, or of changes made by the flips.
    converged_ : bool
        Whether it stopped before ``max_steps`` cut it short.
    stop_reason_ : str
        Why it stopped, in a sentence.

    References
    ----------
    .. [1] T. Joachims, "Transductive Inference for Text Classification using Support Vector Machines", ICML,
       1999.

    Examples
    --------
    >>> machine = S3VM(penalty=1e-9).fit([[0], [6]], [-1, 1], X_unlabeled=[[2], [3]])
    >>> machine.transduction_, round(machine.margin_, 6)
    (array([-1, -1]), 1.5)
    """

    def __init__(
        self,
        penalty: float = 0.001,
        *,
        unlabeled_weight: float = 1.0,
        search: str = "auto",
        min_shares: str | ArrayLike = "auto",
        kernel: str = "linear",
        gamma: float = 0.25,
        rescale: bool = True,
        initial_labels: ArrayLike | None = None,
        max_steps: int = 1000,
    ) -> None:
        self.penalty = penalty
        self.unlabeled_weight = unlabeled_weight
        self.search = search
        self.min_shares = min_shares
        self.kernel = kernel
        self.gamma = gamma
        self.rescale = rescale
        self.initial_labels = initial_labels
        self.max_steps = max_steps

    @document_fit
    @fresh_fit
    def fit(self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike | None = None) -> Self:
        """Search for the labelling whose SVMs have the least objective."""
        arguments.one_of(self.kernel, "kernel", ("linear", "rbf"))
        inputs, codes = self._read_all(X, y, X_unlabeled)
        problem = self._build_problem(inputs, codes)

        supervised = problem.supervised_weights()
        problem = replace(problem, min_counts=self._min_counts(problem.predict(supervised)))
        self.search_ = self._choose_search(problem)
        if self.search_ == "exhaustive":
            best = self._try_every_labeling(problem, supervised)
        else:
            best = self._flip_labels(problem, supervised)

        self._weights = best.weights
        self.transduction_ = self.classes_[best.labels]
        self.objective_ = float(best.objectives.sum())
        return self

    def _try_every_labeling(self, problem: LabelingProblem, supervised: Floats) -> Labeling:
        self.objectives_ = exhaustive.all_objectives(problem, supervised)
        self.n_steps_ = self.objectives_.size
        self.converged_ = True
        self.stop_reason_ = f"Every labelling was tried: {self.n_steps_:,} in all."
        labels = np.unravel_index(self.objectives_.argmin(), self.objectives_.shape)
        return problem.fit(np.array(labels, dtype=np.intp), supervised)

    def _flip_labels(self, problem: LabelingProblem, supervised: Floats) -> Labeling:
        max_steps = arguments.whole(self.max_steps, "max_steps", 0)
        labels = problem.predict(supervised) if self.initial_labels is None else self._read_initial(problem)
        annealing = flips.ANNEALING if self.initial_labels is None else [1]
        best, self.n_steps_, self.converged_ = flips.local_search(
            problem, labels, supervised, annealing, max_steps
        )
        self.stop_reason_ = (
            "No flip that was tried lowers the objective, though another labelling may."
            if self.converged_
            else f"Flips still lowered the objective after {max_steps:,} steps."
        )
        return best

    def _build_problem(self, inputs: Matrix, codes: Codes) -> LabelingProblem:
        """The features, costs and penalty of the objective, with every labelling allowed."""
        n_points, dim = inputs.shape
        n_classes = len(self.classes_)
        if n_classes**2 * max(n_points, n_classes) > MAX_SCORES:
            raise TooLargeError(
                f"with {n_classes:,} classes, their square times the points passes {MAX_SCORES:,}"
            )
        gamma = arguments.positive_real(self.gamma, "gamma", most=1e100)
        self.units_ = choose_units(inputs, codes) if self.rescale else np.ones(dim)
        self._features = SVMFeatures(inputs, self.units_, gamma if self.kernel == "rbf" else None)
        points = self._features.transform(inputs)

        weight = arguments.real(self.unlabeled_weight, "unlabeled_weight", least=0)
        n_labeled = len(codes)
        n_unlabeled = n_points - n_labeled
        costs = np.repeat([1 / n_labeled, weight / max(n_labeled, n_unlabeled)], [n_labeled, n_unlabeled])
        penalty = arguments.positive_real(self.penalty, "penalty", most=1e100) * 2 / max(n_classes, 2)
        is_wide = sparse.issparse(points) or points.shape[1] > 1 + MAX_FEATURES_FOR_HESSIAN
        solver = HessianFreeSVMSolver if is_wide else SVMSolver
        return LabelingProblem(solver(points, costs, penalty), codes, np.zeros(n_classes, dtype=np.intp))

    def _min_counts(self, supervised_labels: Codes) -> NDArray[np.intp]:
        """``min_shares``, as a number of points for each class."""
        n_classes = len(self.classes_)
        if isinstance(self.min_shares, str):
            arguments.one_of(self.min_shares, "min_shares", ["auto"])
            return np.bincount(supervised_labels, minlength=n_classes) // 4
        given = np.array(self.min_shares, dtype=object)
        if given.shape not in ((), (n_classes,)):
            raise InputError(f"min_shares must be one number, or one for each of the {n_classes} classes")
        shares = [arguments.probability(share, "min_shares") for share in np.broadcast_to(given, n_classes)]
        if sum(shares) > 1 + 1e-12:
            raise InputError(f"min_shares must add up to at most 1, not {float(sum(shares)):g}")
        return np.array([int(share * len(supervised_labels)) for share in shares])

    def _choose_search(self, problem: LabelingProblem) -> str:
        search = arguments.one_of(self.search, "search", ("auto", "exhaustive", "flips"))
        if search == "auto":
            return "exhaustive" if self.initial_labels is None and exhaustive.is_quick(problem) else "flips"
        if search == "exhaustive":
            exhaustive.refuse_too_large(problem)
        return search

    def _read_initial(self, problem: LabelingProblem) -> Codes:
        with input_errors():
            labels = np.asarray(self.initial_labels)
        if labels.shape != (problem.n_unlabeled,) or not np.isin(labels, self.classes_).all():
            raise InputError(
                f"initial_labels must give a class to each of the {problem.n_unlabeled:,} rows of U"
            )
        codes = np.searchsorted(self.classes_, labels)
        if not problem.allows(codes):
            raise InputError("initial_labels gives some class fewer points than min_shares allows")
        return codes

    @property
    def weights_(self) -> Floats:
        """The linear kernel's weights on the inputs, bias first, with a row for each pair of classes."""
        check_is_fitted(self, "objective_")
        if self._features.kernel_map is not None:
            raise AttributeError("with the RBF kernel the boundary is not linear")
        rows = self._features.input_weights(self._weights)
        return rows[0] if len(rows) == 1 else rows

    @property
    def margin_(self) -> float:
        """The narrowest margin ``1 / |w|`` of the SVMs. With a linear kernel it is measured in ``units_``."""
        check_is_fitted(self, "objective_")
        length = float(np.linalg.norm(self._weights[:, 1:], axis=1).max())
        unit = self._features.scale if self._features.kernel_map is None else 1
        return unit / length if length else np.inf

    def decision_function(self, X: ArrayLike) -> Floats:
        """Give the SVM's score or, for more than two classes, minus the loss in each class.

        Parameters
        ----------
        X : array_like of shape (n_inputs, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_inputs,) or (n_inputs, n_classes)
            One score for two classes, which is positive for the second. For more classes, a score for each.
        """
        inputs = self._read_inputs(X)
        scores = self._features.transform(inputs) @ self._weights.T
        return scores[:, 0] if scores.shape[1] == 1 else -class_losses(len(self.classes_), scores.T).T

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give each input the class in which its loss is least.

        Parameters
        ----------
        X : array_like of shape (n_inputs, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_inputs,)
            The predicted classes.
        """
        return predicted_classes(self.decision_function(X), self.classes_)

    @property
    def _accepts_sparse(self) -> bool:  # type: ignore[override]
        return self.kernel == "linear"

    def _vc_dimension(self, dim: int, n_weights: int | None) -> int | None:
        return dim + 1 if self.kernel == "linear" else None

    def _summary(self) -> Summary:
        return Summary(
            converged=self.converged_,
            stop_reason=self.stop_reason_,
            work={"steps": self.n_steps_},
            weights=self.weights_ if self.kernel == "linear" else None,
        )

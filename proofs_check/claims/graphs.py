"""Semi-supervised learning: the smoothness assumption, similarity graphs, and learned representations."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy
from sympy import Matrix

from proofs_check.checks import computed, exact, misstatement, proved, rule_fails, rule_holds
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab, Measured
from proofs_check.engine.topics import Topic
from proofs_check.theorems import laplacian
from simulations import learners

if TYPE_CHECKING:
    from simulations.experiments.unlabeled import PairedErrors

topic = Topic(
    place=220,
    source="SSL",
    title="Smoothness and graphs",
    question="When should two points get the same label?",
    introduction=r"""Two points can look unlike and still belong together, if many small steps lead
    from one to the other. Unlabelled points supply those steps. Join each point to its neighbours,
    and the data become a graph with weights $W$. Its degrees $D$ are the sums of the rows, and its
    Laplacian $L = D - W$ measures how much labels change along the edges. A few labels can then
    spread to all the rest. All of it rests on one assumption, which the data need not meet.""",
)

EXAMPLE = Matrix([[0, 2, 3, 0], [2, 0, 1, 0], [3, 1, 0, 1], [0, 0, 1, 0]])


@topic.claim("smoothness-assumption", "Points on a dense path share a label", figure="unlabeled-gain")
def smoothness_assumption(lab: Lab) -> Iterator[Evidence]:
    r"""As a rule, points that a path through dense data joins have the same label. Then it pays to
    cluster all the points, and to give each cluster the label of the examples in it."""
    from simulations.clouds import CrossCut, Moons

    def helps(data: Any, labels: int, n: int) -> tuple[Case, float]:
        found = _compare_with_nearest_example(
            lab, learners.ClusterAndLabel(_single_linkage()), data, labels, unlabeled=n, trials=70
        )
        gain = lab.measure(found.gain)
        errors = {"supervised_error": found.supervised.value, "clustered_error": found.semi_supervised.value}
        return case(gain.low > 0, labels_a_class=labels, **errors, gain=gain), gain.high

    yield rule_holds("Two moons, each of one class.", helps(Moons(noise=0.04), 1, 500)[0])
    across, most = helps(CrossCut(), 10, 100)
    yield rule_fails(
        "Two clusters that cut across the classes. Clustering does worse than the nearest example.",
        across,
        clearly=most < 0,
    )


@topic.claim("similarity-graph", "Nearer points weigh more")
def similarity_graph(lab: Lab) -> Iterator[Evidence]:
    r"""The weight $e^{-\gamma \lVert x_i - x_j \rVert^2}$, with $\gamma > 0$, falls strictly as the
    distance grows, so it favours near points.

    Not covered: It goes on the edges between points within $\varepsilon$, or between $k$ nearest
    neighbours. The latter must be made symmetric: join two points if either is among the other's nearest."""
    yield from proved(laplacian.nearer_weighs_more)

    def nearest_pairs(points: Sequence[int], k: int) -> set[tuple[int, int]]:
        return {(a, b) for a in points for b in sorted(points, key=lambda b: abs(a - b))[1 : k + 1]}

    def has_edges(graph: "learners.Graph", points: Sequence[int], pairs: set[tuple[int, int]]) -> Case:
        edges = {(points[a], points[b]) for a, b in np.argwhere(graph.weights.toarray())}
        return case(edges == pairs | {(b, a) for a, b in pairs}, points=points, edges=len(edges) // 2)

    def graphs(points: Sequence[int]) -> Iterator[Case]:
        X = np.c_[list(points)]
        near = {(a, b) for a, b in permutations(points, 2) if abs(a - b) <= 7}
        yield has_edges(learners.Graph.within(X, eps=7), points, near)
        yield from (has_edges(learners.Graph.nearest(X, k), points, nearest_pairs(points, k)) for k in (1, 2))

    yield exact(
        "The edges for ε = 7, k = 1 and k = 2, on each four of the points 0, 1, 3, 7, 15 and 31",
        (one for points in combinations((0, 1, 3, 7, 15, 31), 4) for one in graphs(points)),
    )
    links = nearest_pairs((0, 1, 3), 1)
    yield misstatement(
        "A point is among the nearest neighbours of its own nearest neighbours.",
        (case((b, a) in links, points=(0, 1, 3), k=1, point=a, its_nearest=b) for a, b in sorted(links)),
    )
    weight = learners.Graph.rbf([[0], [2]], gamma=1).weights[0, 1]
    unsquared = np.exp(-2)
    yield misstatement(
        "The RBF weight is exp(-gamma × distance), with no square.",
        [case(np.isclose(weight, unsquared), gamma=1, distance=2, weight=weight, with_no_square=unsquared)],
    )


@topic.claim("smoothness-example", "Which labelling is smoother?")
def smoothness_example(lab: Lab) -> Iterator[Evidence]:
    r"""Take four nodes with $w_{12} = 2$, $w_{13} = 3$, $w_{23} = 1$ and $w_{34} = 1$. Their degrees are
    5, 3, 5 and 1. Half the sum of $w_{ij} (y_i - y_j)^2$ over unordered pairs is $1/2$ for
    $y = (1, 1, 1, 0)$, and 3 for $y = (0, 1, 1, 0)$. Over ordered pairs it is 1 and 6, as $y^T L y$ is.
    Either way the first is smoother."""
    graph = _graph(EXAMPLE)
    expected = {(1, 1, 1, 0): Fraction(1, 2), (0, 1, 1, 0): Fraction(3)}

    def agrees(y: tuple[int, int, int, int]) -> Case:
        once = _half_sum(EXAMPLE, y, combinations)
        twice = _half_sum(EXAMPLE, y, permutations)
        holds = once == expected[y] == graph.smoothness(y, "unordered") and twice == 2 * once
        return case(
            holds and twice == graph.smoothness(y) == _quadratic_form(EXAMPLE, y),
            y=y,
            unordered=once,
            ordered=twice,
        )

    degrees = tuple(map(int, _laplacian(EXAMPLE).diagonal()))
    yield exact("The degrees", [case(degrees == (5, 3, 5, 1) == tuple(graph.degrees), degrees=degrees)])
    yield exact("Both sums, by their definitions and by the library", map(agrees, expected))
    yield misstatement(
        "The values 1/2 and 3 are those of y'Ly.",
        (
            case(_quadratic_form(EXAMPLE, y) == value, y=y, stated=value, yLy=_quadratic_form(EXAMPLE, y))
            for y, value in expected.items()
        ),
    )


@topic.claim("laplacian-identity", "Smoothness is a quadratic form")
def laplacian_identity(lab: Lab) -> Iterator[Evidence]:
    r"""For symmetric weights $W$ on any number of nodes, and $L = D - W$,
    $$y^T L y = \frac{1}{2} \sum_i \sum_j w_{ij} (y_i - y_j)^2.$$
    The sum is over ordered pairs, so each edge is in it twice."""
    yield from proved(laplacian.identity)

    def agrees(W: Matrix, y: Sequence[int], pairs: Any) -> Case:
        form = _quadratic_form(W, y)
        half = _half_sum(W, y, pairs)
        return case(form == half, y=y, yLy=form, half_the_sum=half)

    yield exact(
        "The example graph, with each labelling by 0 and 1",
        (agrees(EXAMPLE, y, permutations) for y in product((0, 1), repeat=4)),
    )
    yield misstatement(
        "y'Ly is half the sum over the edges, each taken once.",
        [agrees(Matrix([[0, 1], [1, 0]]), (1, 0), combinations)],
    )


@topic.claim("laplacian-regulariser", "Smoothness as a penalty")
def laplacian_regularizer(lab: Lab) -> Iterator[Evidence]:
    r"""With symmetric weights of 0 or more, $y^T L y \ge 0$. It is 0 exactly when no edge joins different
    values. Its gradient is $2Ly$.

    Not covered: So it is 0 just when $y$ is constant on each component, and it can be added to any loss
    that gradient descent minimises."""
    yield from proved(
        laplacian.identity, laplacian.never_negative, laplacian.bounds_each_edge, laplacian.gradient
    )

    def flat_on_components(W: Matrix) -> Case:
        L = _laplacian(W)
        parts = _graph(W).components
        flat = not (np.array(L) @ (parts[:, None] == parts)).any()
        count = len(set(parts))
        nullity = 4 - L.to_DM().rank()
        return case(flat and nullity == count, edges=_edges(W), components=count, zero_eigenvalues=nullity)

    yield exact("The null space of L, on each graph of four nodes", map(flat_on_components, _small_graphs()))
    roots = _laplacian(EXAMPLE).charpoly().intervals(eps=Fraction(1, 10**9))
    lows = [Fraction(low) for (low, _), times in roots for _ in range(times)]
    yield exact(
        "The example graph has one eigenvalue of 0 and three above it, by isolating the roots",
        [case(len(lows) == 4 and lows[0] == 0 < lows[1], eigenvalues=[round(float(low), 6) for low in lows])],
    )
    y = Matrix(sympy.symbols("y:4"))
    at = (0, 1, 1, 0)
    slopes = (y.T * _laplacian(EXAMPLE) * y).jacobian(y).subs(zip(y, at, strict=True))
    yield exact(
        "The gradient on the example graph, by differentiating and as 2Ly",
        [
            case(
                list(map(int, slopes)) == list(2 * _graph(EXAMPLE).laplacian @ at),
                y=at,
                gradient=tuple(slopes),
            )
        ],
    )


@topic.claim("label-propagation", "The smoothest labelling", figure="labels-spreading")
def label_propagation(lab: Lab) -> Iterator[Evidence]:
    r"""With symmetric weights of 0 or more, a change $v$ to $y$ adds at least $2\,v^T L y$ to $y^T L y$.
    So no change with $v^T L y = 0$ makes $y$ smoother.

    Not covered: That is every change, if $y$ is fixed at the labelled nodes and each other node has the
    weighted mean of its neighbours, so that $Ly = 0$ there. So labels spread along the edges: in the
    example graph, $y_1 = 1$ and $y_4 = 0$ give $y_2 = 13/14$ and $y_3 = 11/14$. They stop at a break, as
    a component with no label can take any constant."""
    yield from proved(laplacian.harmonic_is_smoothest)
    L = _laplacian(EXAMPLE)
    inside = L[1:3, 1:3].solve(-L[1:3, 0])
    found = _propagate_labels(EXAMPLE).label_distributions_[:, 1]
    yield exact("The example graph", [case(list(14 * inside) == [13, 11], y=tuple(inside))])
    yield computed(
        "The learner on it, in floating point",
        [case(np.allclose(found, list(map(float, inside))), y=found.tolist())],
    )

    def singular_if_unreached(W: Matrix) -> Case:
        determinant = int(_laplacian(W)[1:3, 1:3].det())
        unreached = int(_propagate_labels(W).unreached_.sum())
        return case(
            (determinant == 0) == (unreached > 0),
            edges=_edges(W),
            determinant=determinant,
            unreached=unreached,
        )

    yield exact(
        "On each graph of four nodes, with nodes 1 and 4 labelled, the equations are singular exactly "
        "when the learner marks a node as unreached",
        map(singular_if_unreached, _small_graphs()),
    )
    chain = Matrix(4, 4, lambda a, b: int(abs(a - b) == 1))
    labels = _propagate_labels(chain).transduction_.tolist()
    yield misstatement(
        "Nodes that are connected get the same class.",
        [case(labels[0] == labels[1], edges=_edges(chain), classes=(1, *labels, 0))],
    )


@topic.claim("better-representation", "Cluster on a learned code")
def better_representation(lab: Lab) -> Iterator[Evidence]:
    r"""As a rule, cluster-then-label works better on an autoencoder's code than on the raw inputs. But
    the code keeps what varies most, and that need not be what tells the classes apart."""
    from simulations.clouds import Gaussians

    def error(data: Any, representation: Any) -> Measured:
        learner = learners.ClusterAndLabel(_single_linkage(), representation)
        found = _compare_with_nearest_example(lab, learner, data, 1, unlabeled=120, trials=30)
        return lab.measure(found.semi_supervised)

    def errors(data: Any) -> tuple[Case, bool]:
        """The case that the code helps, and whether it clearly hurts."""
        raw = error(data, None)
        coded = error(data, learners.Autoencoder(n_components=1, hidden=(), max_steps=200))
        return case(coded.high < raw.low, raw_error=raw, error_on_the_code=coded), raw.high < coded.low

    in_noise, _ = errors(Gaussians(means=np.outer([-0.45, 0.45], np.ones(60))))
    yield rule_holds("Two clusters in 60 noisy dimensions, and a linear code of one number.", in_noise)
    X, y = Gaussians(means=((0, -1.5), (0, 1.5)), spread=(3, 0.1)).sample(3000, lab.seed())
    stripes, is_worse = errors((X @ [[1, 1], [-1, 1]], y))
    yield rule_fails(
        "Two long diagonal stripes, side by side. The same code keeps the length and loses the gap.",
        stripes,
        clearly=is_worse,
    )


def _compare_with_nearest_example(
    lab: Lab, learner: Any, data: Any, labels: int, **sizes: Any
) -> "PairedErrors":
    """Simulate the learner beside the supervised rule that copies the nearest example's label."""
    from simulations.experiments.unlabeled import unlabeled_gain

    twin = learners.ClusterAndLabel()
    by_labels = unlabeled_gain(learner, data, labels=labels, twin=twin, seed=lab.seed(), workers=1, **sizes)
    return by_labels[labels]


def _single_linkage() -> Any:
    """Single-linkage clustering. It makes more clusters than there are classes, to absorb outliers."""
    from sklearn.cluster import AgglomerativeClustering

    return AgglomerativeClustering(n_clusters=6, linkage="single")


def _laplacian(W: Matrix) -> Matrix:
    return sympy.diag(*map(sum, W.tolist())) - W


def _quadratic_form(W: Matrix, y: Sequence[int]) -> int:
    """y^T L y."""
    return int(Matrix(y).dot(_laplacian(W) * Matrix(y)))


def _half_sum(W: Matrix, y: Sequence[int], pairs: Any) -> Fraction:
    """Half the sum of w_ij (y_i - y_j)^2. ``pairs`` is ``combinations`` or ``permutations``."""
    return Fraction(sum(int(W[a, b]) * (y[a] - y[b]) ** 2 for a, b in pairs(range(len(y)), 2)), 2)


def _small_graphs() -> Iterator[Matrix]:
    """The adjacency matrix of every graph on four nodes."""
    for present in product((0, 1), repeat=6):
        upper = np.zeros((4, 4), dtype=int)
        upper[np.triu_indices(4, 1)] = present
        yield Matrix(upper + upper.T)


def _edges(W: Matrix) -> str:
    return " ".join(f"{a + 1}–{b + 1}" for a, b in combinations(range(W.rows), 2) if W[a, b]) or "none"


def _graph(W: Matrix) -> "learners.Graph":
    return learners.Graph(np.array(W, dtype=float))


def _propagate_labels(W: Matrix) -> "learners.LabelPropagation":
    """Label propagation on four nodes, where the first has the label 1 and the last the label 0."""
    return learners.LabelPropagation("harmonic", graph=_graph(W)).fit([[0], [3]], [1, 0], [[1], [2]])

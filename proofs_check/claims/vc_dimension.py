"""Lin, lecture 7: the VC dimension."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import sympy

import theory
from proofs_check.checks import exact, misstatement, proved, rule_fails, rule_holds
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from proofs_check.examples.point_sets import TEXTBOOK_SETS, general_position
from proofs_check.theorems import counting
from theory.combinatorics.dichotomies import spell

topic = Topic(
    place=70,
    source="Lin 7",
    title="The VC dimension",
    question="Can one number say how flexible a model is?",
    introduction=r"""The bound needs only the break point, so one number sums up a hypothesis set: the
    most points that it can shatter. That is its Vapnik–Chervonenkis dimension, $d_{VC}$. If it is
    finite, enough data make $E_{in}$ a safe guide to $E_{out}$. For a perceptron, which splits its
    inputs by a line or a plane, it is just the number of weights.""",
)


def _largest_shattered(hypotheses: theory.HypothesisSet, n: int = 10) -> int:
    """The most of ``n`` points in general position that the set shatters, by enumeration."""
    return hypotheses.dichotomies(general_position(hypotheses, n)).vc_dimension


@topic.claim("vc-dimension", "The most points that are shattered")
def vc_dimension(lab: Lab) -> Iterator[Evidence]:
    r"""$d_{VC}$ is the largest $N$ that is shattered, which is the least break point minus 1. It is
    1 for rays, 2 for intervals, 3 for lines, and infinite for convex sets."""

    def agrees(hypotheses: theory.HypothesisSet, stated: float) -> Case:
        sizes = (n for n in range(1, 11) if not hypotheses.shatters(general_position(hypotheses, n)))
        most = _largest_shattered(hypotheses)
        breaks = next(sizes, None)
        as_stated = most == min(stated, 10) == (breaks or 11) - 1 and hypotheses.vc_dimension == stated
        return case(as_stated, set=hypotheses.name, shattered=most, first_not_shattered=breaks or "none")

    yield exact("Up to 10 points in general position", map(agrees, TEXTBOOK_SETS, (1, 2, 3, math.inf)))


def _origin_and_unit_vectors(d: int) -> list[list[int]]:
    return [[int(i == j) for j in range(d)] for i in range(-1, d)]


@topic.claim("vc-perceptron-lower", "Perceptrons shatter d + 1 points")
def vc_perceptron_lower(lab: Lab) -> Iterator[Evidence]:
    r"""In $d$ dimensions perceptrons shatter some $d + 1$ points, so $d_{VC} \ge d + 1$."""
    yield from proved(counting.shatters_with_bias)
    counts = {d: len(theory.Perceptrons(d).dichotomies(_origin_and_unit_vectors(d))) for d in range(1, 13)}
    yield exact(
        "The origin and the unit vectors, up to d = 12",
        (case(count == 2 ** (d + 1), d=d, dichotomies=count) for d, count in counts.items()),
    )
    found = _largest_shattered(theory.Perceptrons(dim=1))
    yield misstatement("It shows that d_VC > d + 1.", [case(found > 1 + 1, d=1, d_VC=found)])


@topic.claim("shatter-weights", "The weights that shatter them")
def shatter_weights(lab: Lab) -> Iterator[Evidence]:
    r"""With the inputs as the rows of an invertible $X$, the weights $w = X^{-1}y$ give any labels
    $y$, since $Xw = y$."""
    yield from proved(counting.weights_by_inverse)
    inputs = {d: sympy.Matrix([[1, *point] for point in _origin_and_unit_vectors(d)]) for d in range(1, 6)}
    problems = [
        (x, inverse, sympy.Matrix(y))
        for x in inputs.values()
        for inverse in [x.inv()]
        for y in product((-1, 1), repeat=x.rows)
    ]
    yield exact(
        "Every labelling of the origin and the unit vectors, up to d = 5",
        (
            case(x * (inverse * y) == y, labels=spell(y), weights=list(inverse * y))
            for x, inverse, y in problems
        ),
    )

    def transposed(x: sympy.Matrix, inverse: sympy.Matrix, y: sympy.Matrix) -> Case:
        w = (y.T * inverse).T
        holds = all(score * label >= 0 for score, label in zip(x * w, y, strict=True))  # A tie is no witness.
        return case(holds, X=x.tolist(), y=list(y), w=list(w), scores=list(x * w))

    yield misstatement("The weights are w = y X⁻¹.", (transposed(*problem) for problem in problems))


@topic.claim("vc-perceptron-upper", "Perceptrons shatter no d + 2 points")
def vc_perceptron_upper(lab: Lab) -> Iterator[Evidence]:
    r"""In $d$ dimensions perceptrons miss at least two labellings of any $d + 2$ points, so
    $d_{VC} \le d + 1$.

    Not covered: The exact cases show why: the inputs $(1, x)$ are linearly dependent, and no perceptron
    gives the signs of that dependence."""
    yield from proved(counting.breaks_with_bias)

    def blocked(d: int) -> Case:
        perceptrons = theory.Perceptrons(d)
        points = general_position(perceptrons, d + 2)
        [dependence] = sympy.Matrix([[1, *point] for point in points]).T.nullspace()
        labels = [1 if c > 0 else -1 for c in dependence]
        return case(
            not perceptrons.realize(points, labels),
            d=d,
            impossible=spell(labels),
            dichotomies=perceptrons.count(points),
        )

    yield exact("The signs of the dependence of d + 2 points, up to d = 8", map(blocked, range(1, 9)))
    found = _largest_shattered(theory.Perceptrons(dim=1))
    yield misstatement("It shows that d_VC < d + 1.", [case(found < 1 + 1, d=1, d_VC=found)])


@topic.claim("vc-no-bias", "Perceptrons through the origin")
def vc_no_bias(lab: Lab) -> Iterator[Evidence]:
    r"""Without a bias, perceptrons in $d$ dimensions have $d_{VC} = d$."""
    yield from proved(counting.shatters_r, counting.breaks_after_r)
    found = {d: _largest_shattered(theory.Perceptrons(d, bias=False)) for d in range(1, 8)}
    yield exact(
        "The largest shattered subset of 10 points in general position, up to d = 7",
        (case(size == d, d=d, shattered=size) for d, size in found.items()),
    )


@topic.claim("vc-parameters", "Count the parameters")
def vc_parameters(lab: Lab) -> Iterator[Evidence]:
    r"""As a rule, $d_{VC}$ is about the number of free parameters."""

    def agrees(name: str, parameters: int, shattered: int) -> Case:
        return case(shattered == parameters, set=name, parameters=parameters, shattered=shattered)

    sets = zip(TEXTBOOK_SETS, (1, 2, 3), strict=False)
    yield rule_holds(
        "Rays, intervals and lines.", *(agrees(h.name, count, _largest_shattered(h)) for h, count in sets)
    )
    # For w = pi q, sin(w x) is positive when q x lies in (0, 1) modulo 2.
    waves = theory.Dichotomies(
        [[(Fraction(q, 2**i) % 2 < 1) for i in range(1, 11)] for q in range(1, 2**11, 2)]
    )
    yield rule_fails(
        "sign(sin(wx)) on the points 1/2, 1/4, …, 1/1024, with w the odd multiples of π.",
        agrees("sine waves", 1, waves.vc_dimension),
        clearly=len(waves) == 2**10,
    )

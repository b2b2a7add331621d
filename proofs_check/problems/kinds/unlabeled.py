"""Problems on EM, entropy, and labels on a graph."""

import math
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np

from proofs_check.problems.draws import three_chances
from proofs_check.problems.notation import each, listed, rational, summed, tex, vector
from proofs_check.problems.problem import Problem, problem_kind
from simulations import learners


def _graph(rng: Random) -> tuple[list[list[int]], learners.Graph, str]:
    """Four nodes, all linked but the first and the last: the edges with weights, the graph, and its text."""
    edges = [[i, j, rng.randint(1, 4)] for i, j in combinations(range(4), 2) if (i, j) != (0, 3)]
    graph = learners.Graph.from_edges([edge[:2] for edge in edges], [edge[2] for edge in edges])
    return edges, graph, each(f"w_{{{'ABCD'[i]}{'ABCD'[j]}}} = {weight}" for i, j, weight in edges)


@problem_kind("em")
def expectation_step(rng: Random) -> Problem | None:
    a, b = sorted(rng.sample(range(7), 2))
    x = rng.randint(a, b)
    prior = Fraction(rng.choice([2, 3, 4, 6, 7, 8]), 10)
    exponent = Fraction((x - a) ** 2 - (x - b) ** 2, 2)
    if not 0 < abs(exponent) <= 3:
        return None
    # Two examples for each class, one on either side of its mean, give the variance 1.
    model = learners.GaussianClassifier(priors=[float(prior), float(1 - prior)])
    model.fit(np.c_[[a - 1, a + 1, b - 1, b + 1]], [0, 0, 1, 1])
    responsibility = float(model.predict_proba([[x]])[0, 0])
    odds = float((1 - prior) / prior)
    return Problem(
        parameters={"means": [a, b], "prior": prior, "x": x},
        question=f"""Classes A and B are Gaussians with the means {a} and {b}, the variance 1, and the priors
        ${tex(prior)}$ and ${tex(1 - prior)}$. In EM's E step, what is A's responsibility for $x = {x}$?""",
        answer=responsibility,
        solution=rf"""B's density over A's is $e^{{({abs(x - a)}^2 - {abs(x - b)}^2)/2}} =
        e^{{{tex(exponent)}}}$. So the responsibility is $1 / (1 + ({tex(1 - prior)} / {tex(prior)}) \cdot
        e^{{{tex(exponent)}}})$.""",
        mistakes={
            "ignoring the priors": 1 / (1 + math.exp(exponent)),
            "losing the 1/2 in the exponent": 1 / (1 + odds * math.exp(2 * exponent)),
            "giving B's responsibility": 1 - responsibility,
        },
    )


@problem_kind("em")
def maximization_step(rng: Random) -> Problem:
    labeled = sorted(rng.sample(range(6), 2))
    unlabeled = sorted(rng.sample(range(3, 12), 2))
    shares = [Fraction(k, 10) for k in sorted(rng.sample(range(1, 10), 2), reverse=True)]
    weighted = [share * x for share, x in zip(shares, unlabeled, strict=True)]
    total = sum(labeled) + sum(weighted, Fraction(0))
    return Problem(
        parameters={"labeled": labeled, "unlabeled": unlabeled, "responsibilities": shares},
        question=f"""Class A has the labelled examples ${listed(labeled)}$. The unlabelled points
        ${listed(unlabeled)}$ belong to it with the responsibilities ${listed(shares)}$. What is A's mean
        after EM's M step?""",
        answer=total / (2 + sum(shares)),
        solution=f"""A labelled example has the weight 1. So the mean is $({summed([*labeled, *weighted])})$
        over $({summed([1, 1, *shares])})$.""",
        mistakes={
            "dividing by the number of points": total / 4,
            "leaving out the labelled examples": (total - sum(labeled)) / sum(shares),
            "leaving out the unlabelled points": Fraction(sum(labeled), 2),
        },
    )


@problem_kind("low-density")
def entropy_of_a_prediction(rng: Random) -> Problem:
    chances = three_chances(rng, 20)
    terms = [-float(p) * math.log(p) for p in chances]
    return Problem(
        parameters={"chances": chances},
        question=f"""A network gives an unlabelled point the class probabilities ${listed(chances)}$. What is
        their entropy, with natural logarithms?""",
        answer=sum(terms),
        solution=rf"Add $-p \ln p$ over the classes: ${summed(terms)}$.",
        mistakes={
            "using logarithms to base 2": sum(terms) / math.log(2),
            "using only the likeliest class": -math.log(max(chances)),
            "averaging over the classes": sum(terms) / 3,
        },
    )


@problem_kind("graphs")
def harmonic_label(rng: Random) -> Problem:
    edges, graph, weights = _graph(rng)
    model = learners.LabelPropagation("harmonic", graph=graph, tol=1e-12).fit([[0], [3]], [1, 0], [[1], [2]])
    b, c = (rational(value) for value in model.label_distributions_[-2:, 1])
    ab, ac, bc, bd, cd = (edge[2] for edge in edges)
    return Problem(
        parameters={"edges": edges},
        question=f"""A graph has the edges {weights}. Node A has the label 1, and D has 0. Each other node
        takes the weighted mean of its neighbours. What is B's value?""",
        answer=b,
        solution=f"""Solve ${ab + bc + bd} b = {ab} + {bc} c$ and ${ac + bc + cd} c = {ac} + {bc} b$. The
        second node gets $c = {c}$.""",
        mistakes={
            "stopping after one round": Fraction(ab, ab + bc + bd),
            "using only the labelled neighbours": Fraction(ab, ab + bd),
            "giving the other class's score": 1 - b,
        },
    )


@problem_kind("graphs")
def smoothness(rng: Random) -> Problem:
    edges, graph, weights = _graph(rng)
    y = rng.sample(range(5), 4)
    terms = [weight * (y[i] - y[j]) ** 2 for i, j, weight in edges]
    return Problem(
        parameters={"edges": edges, "y": y},
        question=f"""A graph has the edges {weights}, and the nodes A to D have the values $y = {vector(y)}$.
        With the Laplacian $L = D - W$, what is $y^T L y$?""",
        answer=round(graph.smoothness(y)),
        solution=f"Each edge adds its weight times the squared difference of its ends: ${summed(terms)}$.",
        mistakes={
            "counting each edge in both directions": 2 * sum(terms),
            "not squaring the differences": sum(weight * abs(y[i] - y[j]) for i, j, weight in edges),
            "ignoring the weights": sum((y[i] - y[j]) ** 2 for i, j, _ in edges),
        },
    )

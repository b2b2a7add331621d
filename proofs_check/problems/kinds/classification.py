"""Problems on the perceptron, noisy targets, costs, and Gaussian and logistic classifiers."""

from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import numpy as np

import theory
from proofs_check.problems.draws import three_chances
from proofs_check.problems.notation import each, listed, rational, summed, tex, vector
from proofs_check.problems.problem import Problem, problem_kind
from simulations import learners


def _examples(rng: Random, n: int) -> tuple[list[tuple[int, ...]], list[int], str]:
    """Points in the plane with both labels, and those as text."""
    X = rng.sample([x for x in product(range(-3, 4), repeat=2) if any(x)], n)
    y = rng.sample([1, -1, *rng.choices([1, -1], k=n - 2)], n)
    return X, y, each(f"({vector(x)}, {label:+})" for x, label in zip(X, y, strict=True))


@problem_kind("perceptron")
def pla_steps(rng: Random) -> Problem | None:
    X, y, examples = _examples(rng, 4)

    def run(**conventions: Any) -> learners.Perceptron:
        return learners.Perceptron(order="cyclic", max_updates=7, keep_trace=True, **conventions).fit(X, y)

    pla = run()
    if not pla.converged_ or pla.n_updates_ < 3:
        return None
    path = pla.trace_.weights[1:].astype(int).tolist()
    return Problem(
        parameters={"X": X, "y": y},
        question=f"""Run PLA on the examples $(x, y)$ = {examples}. Give each input a leading 1, start at $w =
        0$, and visit the examples in this order, round and round. A score of 0 is a mistake. How many updates
        does it make?""",
        answer=int(pla.n_updates_),
        solution=f"""The mistakes are at the examples {listed(pla.trace_.rows + 1)}. Each adds $y x$, so $w$
        becomes {each(map(vector, path))}. The last makes no mistake.""",
        mistakes={
            "reading a score of 0 as the label -1": int(run(zero="negative").n_updates_),
            "counting the start as an update": len(path) + 1,
            "counting the different examples that were corrected": len(set(pla.trace_.rows)),
            "not counting the update from w = 0": len(path) - 1,
        },
    )


@problem_kind("perceptron")
def mistake_bound(rng: Random) -> Problem | None:
    X, y, examples = _examples(rng, 3)
    w = [rng.randint(-2, 2) for _ in range(3)]
    scores = [label * (w[0] + w[1] * a + w[2] * b) for (a, b), label in zip(X, y, strict=True)]
    if min(scores) <= 0:
        return None
    radius = max(1 + a * a + b * b for a, b in X)
    length = sum(weight**2 for weight in w)
    return Problem(
        parameters={"X": X, "y": y, "w": w},
        question=rf"""The weights $w = {vector(w)}$, with the bias first, separate the examples $(x, y)$ =
        {examples}. Give each input a leading 1. What is PLA's mistake bound $R^2 / \rho^2$ for the margin of
        $w$?""",
        answer=Fraction(radius * length, min(scores) ** 2),
        solution=rf"""The longest input has $R^2 = {radius}$. The products $y\, w \cdot x$ are
        ${listed(scores)}$, and $\|w\|^2 = {length}$. So $\rho^2 = {min(scores)}^2 / {length}$.""",
        mistakes={
            "not scaling w to length 1": Fraction(radius, min(scores) ** 2),
            "leaving the leading 1 out of R": Fraction((radius - 1) * length, min(scores) ** 2),
            "using the farthest example for the margin": Fraction(radius * length, max(scores) ** 2),
        },
    )


@problem_kind("error-measures")
def noisy_target(rng: Random) -> Problem:
    error = Fraction(rng.randint(1, 8), 20)
    noise = Fraction(rng.randint(1, 8), 20)
    return Problem(
        parameters={"error": error, "noise": noise},
        question=f"""A hypothesis differs from a binary target on a share of ${tex(error)}$ of the inputs.
        Each label is then flipped with probability ${tex(noise)}$, independently. How often does the
        hypothesis err on these noisy labels?""",
        answer=error * (1 - noise) + (1 - error) * noise,
        solution=rf"""It errs if just one of the two happens: ${tex(error)} \cdot {tex(1 - noise)} +
        {tex(1 - error)} \cdot {tex(noise)}$.""",
        mistakes={
            "adding the two": error + noise,
            "forgetting that a flip can mend an error": error + noise - error * noise,
            "multiplying the two": error * noise,
        },
    )


@problem_kind("error-measures")
def cheapest_decision(rng: Random) -> Problem | None:
    p = Fraction(rng.randint(11, 19), 20)
    accept = rng.choice([5, 10, 20, 50, 100])
    reject = rng.randint(1, 4)
    best = theory.mini_target({1: p, -1: 1 - p}, costs={(-1, 1): accept, (1, -1): reject})
    if best.prediction == 1:
        return None
    return Problem(
        parameters={"p": p, "false_accept": accept, "false_reject": reject},
        question=f"""At some input, the label is $+1$ with probability ${tex(p)}$. Wrongly saying $+1$ costs
        {accept}, and wrongly saying $-1$ costs {reject}. What is the expected cost of the best
        prediction?""",
        answer=best.error,
        solution=rf"""Saying $+1$ costs ${tex(1 - p)} \cdot {accept}$ on average, and saying $-1$ costs
        ${tex(p)} \cdot {reject}$. Take the less.""",
        mistakes={
            "predicting the likelier label": (1 - p) * accept,
            "ignoring the costs": 1 - p,
            "swapping the costs": (1 - p) * reject,
        },
    )


@problem_kind("kinds")
def best_number(rng: Random) -> Problem | None:
    values = sorted(rng.sample(range(1, 10), 3))
    chances = dict(zip(values, three_chances(rng, 10), strict=True))
    return Problem(
        parameters={"values": values, "chances": list(chances.values())},
        question=f"""At some input, the output is ${listed(values)}$ with the probabilities
        ${listed(chances.values())}$. Which prediction of a regression has the least expected squared
        error?""",
        answer=Fraction(theory.mini_target(chances, "squared").prediction),
        solution="The mean: ${}$.".format(" + ".join(rf"{tex(p)} \cdot {y}" for y, p in chances.items())),
        mistakes={
            "giving the likeliest value, as a classifier would": Fraction(
                theory.mini_target(chances).prediction
            ),
            "giving the median": Fraction(theory.mini_target(chances, "absolute").prediction),
            "ignoring the probabilities": Fraction(sum(values), 3),
        },
    )


@problem_kind("generative")
def posterior(rng: Random) -> Problem | None:
    prior = Fraction(rng.choice([1, 2, 3, 4, 6, 7, 8, 9]), 10)
    in_a, in_b = (Fraction(k, 10) for k in rng.sample(range(1, 10), 2))
    evidence = prior * in_a + (1 - prior) * in_b
    return Problem(
        parameters={"prior": prior, "in_a": in_a, "in_b": in_b},
        question=f"""Class A has the prior ${tex(prior)}$, and class B has the rest. A feature occurs with
        probability ${tex(in_a)}$ in A and ${tex(in_b)}$ in B. An example has it. What is the probability of
        class A?""",
        answer=prior * in_a / evidence,
        solution=rf"""By Bayes' rule, it is ${tex(prior)} \cdot {tex(in_a)}$ over
        ${tex(prior * in_a)} + {tex((1 - prior) * in_b)}$.""",
        mistakes={
            "ignoring the priors": in_a / (in_a + in_b),
            "giving the likelihood": in_a,
            "not normalising": prior * in_a,
        },
    )


@problem_kind("generative")
def shared_variance(rng: Random) -> Problem | None:
    a = sorted(rng.sample(range(10), 2))
    b = sorted(rng.sample(range(5, 16), 3))
    if sum(a) % 2 or sum(b) % 3:
        return None
    model = learners.GaussianClassifier(covariance="shared").fit(np.c_[a + b], [0, 0, 1, 1, 1])
    scatters = [sum((x - sum(xs) // len(xs)) ** 2 for x in xs) for xs in (a, b)]
    return Problem(
        parameters={"a": a, "b": b},
        question=f"""Class A has the examples ${listed(a)}$, and class B has ${listed(b)}$. Each class is a
        Gaussian with its own mean, and they share one variance. What is its maximum-likelihood estimate?""",
        answer=rational(np.ravel(model.covariances_)[0]),
        solution=f"""The means are {sum(a) // 2} and {sum(b) // 3}. The squared distances from them add up to
        ${summed(scatters)}$. Divide by the 5 examples.""",
        mistakes={
            "using the unbiased estimate": Fraction(sum(scatters), 3),
            "averaging the two variances equally": Fraction(scatters[0], 4) + Fraction(scatters[1], 6),
            "measuring from the common mean": rational(np.var(a + b)),
        },
    )


@problem_kind("logistic")
def logistic_step(rng: Random) -> Problem | None:
    X, y, examples = _examples(rng, 4)
    rate = Fraction(rng.choice([1, 2, 4, 8]), 10)
    products = [label * x[0] for x, label in zip(X, y, strict=True)]
    model = learners.LogisticRegression(optimizer="gd", learning_rate=float(rate), max_steps=1).fit(X, y)
    if not (weight := rational(model.weights_[1])):
        return None
    return Problem(
        parameters={"X": X, "y": y, "rate": rate},
        question=rf"""The examples $(x, y)$ are {examples}. From $w = 0$, take one step of gradient descent at
        the rate ${tex(rate)}$ on the mean of $\ln(1 + e^{{-y w \cdot x}})$. What is then the weight of the
        first input?""",
        answer=weight,
        solution=rf"""At $w = 0$ each example has the gradient $-y x / 2$. So the weight becomes
        ${tex(rate)} \cdot ({summed(products)}) / (2 \cdot 4)$.""",
        mistakes={
            "stepping along the gradient": -weight,
            "summing over the examples": 4 * weight,
            "leaving out the sigmoid's 1/2": 2 * weight,
        },
    )

"""Problems on least squares, bias and variance, validation and gradient descent."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

import numpy as np
import sympy

import theory
from proofs_check.problems.notation import each, listed, rational, tex, vector
from proofs_check.problems.problem import Problem, problem_kind
from simulations import learners
from theory import polynomials


def _sample(rng: Random) -> tuple[list[int], list[int], str]:
    """Three examples whose inputs have a whole mean, and those as text."""
    x = rng.choice([xs for xs in combinations(range(7), 3) if sum(xs) % 3 == 0])
    y = [rng.randint(0, 9) for _ in x]
    return list(x), y, each(map(vector, zip(x, y, strict=True)))


def _slope(x: list[int], y: list[int], penalty: int = 0) -> Fraction:
    return theory.exact(polynomials.fit(x, y, 1, penalty).nth(1))


@problem_kind("regression")
def ridge_slope(rng: Random) -> Problem | None:
    x, y, examples = _sample(rng)
    penalty = rng.randint(1, 6)
    centered = [value - sum(x) // 3 for value in x]
    spread = sum(value**2 for value in centered)
    if not (inner := int(np.dot(centered, y))):
        return None
    return Problem(
        parameters={"x": x, "y": y, "penalty": penalty},
        question=f"""Fit $y = a x + b$ to {examples}, so that the summed squared error plus ${penalty} a^2$ is
        least. The bias $b$ has no penalty. What is $a$?""",
        answer=_slope(x, y, penalty),
        solution=f"""Less their mean, the inputs are ${listed(centered)}$. Their squares add up to {spread},
        and their products with $y$ to ${inner}$. So $a = {inner} / ({spread} + {penalty})$.""",
        mistakes={
            "leaving out the penalty": _slope(x, y),
            "averaging the squared error": _slope(x, y, 3 * penalty),
            "leaving out the bias": Fraction(int(np.dot(x, y)), int(np.dot(x, x)) + penalty),
        },
    )


@problem_kind("regression")
def least_squares_error(rng: Random) -> Problem | None:
    x, y, examples = _sample(rng)
    line = polynomials.fit(x, y, 1)
    residuals = [theory.exact(output - line(value)) for value, output in zip(x, y, strict=True)]
    if not (e_in := polynomials.sample_error(line, x, y)) or e_in.denominator > 20:
        return None
    return Problem(
        parameters={"x": x, "y": y},
        question=f"Fit $y = a x + b$ to {examples} by least squares. What is the mean squared error on them?",
        answer=e_in,
        solution=f"""The normal equations give $a = {line.nth(1)}$ and $b = {line.nth(0)}$. The residuals are
        ${listed(residuals)}$. Take the mean of their squares.""",
        mistakes={
            "summing the squares": 3 * e_in,
            "averaging the absolute errors": sum(map(abs, residuals), Fraction(0)) / 3,
            "fitting only a constant": polynomials.sample_error(polynomials.fit(x, y, 0), x, y),
        },
    )


@cache  # A large class draws each setting many times.
def _errors_of_a_constant(n: int, slope: int, noise: int) -> polynomials.Expected:
    return polynomials.expected_errors(range(n), slope * polynomials.X, 0, noise_variance=noise)


@problem_kind("bias-variance")
def bias_plus_variance(rng: Random) -> Problem:
    n = rng.randint(3, 5)
    slope = rng.randint(1, 4)
    noise = rng.randint(1, 6)
    errors = _errors_of_a_constant(n, slope, noise)
    return Problem(
        parameters={"n": n, "slope": slope, "noise_variance": noise},
        question=f"""The target is ${slope} x$. It is measured once at each of $x = {listed(range(n))}$, with
        independent noise of variance {noise}. A constant is fitted by least squares. What is its squared bias
        plus its variance, averaged over all $x$ from 0 to {n - 1}?""",
        answer=errors.squared_bias + errors.variance,
        solution=f"""The fit is the mean of the {n} outputs, so its variance is ${noise}/{n}$. On average it
        is ${tex(Fraction(slope * (n - 1), 2))}$, whose mean squared distance from the target is
        ${tex(errors.squared_bias)}$.""",
        mistakes={
            "leaving out the variance": errors.squared_bias,
            "taking the noise's variance for the fit's": errors.squared_bias + noise,
            "leaving out the bias": errors.variance,
        },
    )


@problem_kind("bias-variance")
def leave_one_out(rng: Random) -> Problem:
    y = sorted(rng.sample(range(13), 3))
    others = [y[:i] + y[i + 1 :] for i in range(3)]
    fits = [theory.exact(polynomials.fit([0, 1], rest, 0).nth(0)) for rest in others]
    squares = [(value - fit) ** 2 for value, fit in zip(y, fits, strict=True)]
    total = sum(squares, Fraction(0))
    return Problem(
        parameters={"y": y},
        question=f"""A constant is fitted by least squares to the outputs ${listed(y)}$. What is its mean
        squared error by leave-one-out validation?""",
        answer=total / 3,
        solution=f"""Without each in turn, the fits are ${listed(fits)}$. Their squared errors on the one left
        out are ${listed(squares)}$. Take the mean.""",
        mistakes={
            "giving the training error": rational(np.var(y)),
            "summing over the folds": total,
            "giving the best fold": min(squares),
        },
    )


@problem_kind("descent")
def descent_steps(rng: Random) -> Problem | None:
    curvature = rng.randint(2, 4)
    minimum, start = rng.sample(range(-4, 7), 2)
    rate = Fraction(rng.randint(1, 4), 10)
    w = sympy.Symbol("w")
    loss = curvature * (w - minimum) ** 2

    def path(rate: Fraction) -> list[Fraction]:
        found = learners.descend(loss, start, learning_rate=float(rate), max_steps=3, tol=0, keep_trace=True)
        return list(map(rational, np.ravel(np.asarray(found.path))))

    steps = path(rate)
    if rate * curvature > Fraction(9, 10) or len(steps) < 4 or not steps[3] or steps[1] == minimum:
        return None
    return Problem(
        parameters={"curvature": curvature, "minimum": minimum, "start": start, "rate": rate},
        question=f"""Take three steps of gradient descent on ${curvature} (w {-minimum:+})^2$, from $w =
        {start}$ at the rate ${tex(rate)}$. Where do they end?""",
        answer=steps[3],
        solution=f"""The gradient is ${2 * curvature} (w {-minimum:+})$, so each step multiplies the distance
        from ${minimum}$ by ${tex(1 - 2 * rate * curvature)}$. The path is ${listed(steps)}$.""",
        mistakes={
            "losing the gradient's factor 2": path(rate / 2)[-1],
            "taking only two steps": steps[2],
            "keeping the first gradient": start + 3 * (steps[1] - start),
        },
    )

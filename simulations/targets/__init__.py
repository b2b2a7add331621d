"""Targets: the distributions that experiments learn from.

Inputs are uniform on [low, high] in each dimension, by default [-1, 1].

``noise`` is the chance that a label is flipped, or the standard deviation of the Gaussian noise on
a real output. ``input_noise`` is that of Gaussian noise on the inputs that the learner is shown.
"""

from simulations.targets.base import Samples as Samples
from simulations.targets.base import Target
from simulations.targets.base import read_target as read_target
from simulations.targets.classification import Circle, Line, RandomLine
from simulations.targets.custom import Function, Probability, Rule
from simulations.targets.regression import MAX_LEGENDRE_DEGREE as MAX_LEGENDRE_DEGREE
from simulations.targets.regression import Legendre, Polynomial, Sinusoid
from simulations.targets.regression import legendre_mean_squares as legendre_mean_squares
from simulations.targets.regression import normalize_legendre as normalize_legendre

__all__ = [
    "Circle",
    "Function",
    "Legendre",
    "Line",
    "Polynomial",
    "Probability",
    "RandomLine",
    "Rule",
    "Sinusoid",
    "Target",
]

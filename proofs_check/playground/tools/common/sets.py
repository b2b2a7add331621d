"""The hypothesis sets for which bad data is bounded and simulated: their bounds, and their exact P(bad)."""

import math
from fractions import Fraction
from typing import Any

import theory
from proofs_check.playground.tools.common.code import THEORY, Code
from proofs_check.playground.tools.common.reading import Typed, number

SETS = {
    "one": "one fixed hypothesis",
    "finite": "M hypotheses",
    "rays": "positive rays, no noise",
    "intervals": "intervals, constant target",
    "lines": "lines in the plane",
    "vc": "any of a VC dimension",
}

_ON_THE_PLANE_OR_LINE = {
    "rays": lambda: THEORY.Rays(),
    "intervals": lambda: THEORY.Intervals(),
    "lines": lambda: THEORY.Perceptrons(dim=2),
}

_VC_BOUNDS = ("vc_bound", "variant_vc_bound", "rademacher_bound", "parrondo_bound", "devroye_bound")


class Hypotheses:
    """One of the ``SETS``, from the text of the fields that describe it."""

    def __init__(self, name: str, m: str, mu: str, d_vc: str = "") -> None:
        self.name = name
        self.has_exact = name not in ("lines", "vc")
        self.exact_is_for = ""
        self.bounds: dict[str, dict[str, Any]]
        """The bounds that hold for it, the textbook's first: their names in ``theory``, and arguments."""
        self.code: Code
        if name == "one":
            bias = {"mu": number(mu, "mu")}
            self.code = THEORY.IndependentHypotheses(m=1, **bias)
            self.bounds = {
                "hoeffding": {},
                "chebyshev_bound": bias,
                "bernstein_bound": bias,
                "chernoff_bound": bias,
            }
        elif name == "finite":
            self.code = THEORY.IndependentHypotheses(m=number(m, "m"), mu=number(mu, "mu"))
            self.bounds = {"union_bound": {"m": number(m, "m")}}
            self.exact_is_for = ", if they err independently"
        elif name == "vc":
            self.bounds = {bound: {"d_vc": number(d_vc, "d_vc")} for bound in _VC_BOUNDS}
        else:
            self.code = _ON_THE_PLANE_OR_LINE[name]()
            self.bounds = {bound: {"growth": self.code} for bound in _VC_BOUNDS}
        if name == "rays":
            self.bounds["dkw_bound"] = {}

    def log_exact(self, n: Typed, eps: Typed, quickly: bool = False) -> Code | None:
        """The logarithm of P(bad), if a browser has it within a second, or ``quickly`` within a tenth."""
        if not self.has_exact:
            return None
        if self.name in ("one", "finite"):
            return THEORY.log_bad_data_probability(self.code, n=n, eps=eps)
        size = int(theory.exact(n))
        gap = theory.exact(eps)
        patience = 1 if quickly else 5
        if size > 100 and size * gap**2 > 4 and gap < 0.999:  # So far out, it is one sum of n floats.
            is_quick = size <= 6000 * patience
            return THEORY.log_bad_data_probability(self.code, n=n, eps=eps, exact=False) if is_quick else None
        bits = math.lcm(size, gap.denominator).bit_length()
        is_quick = (
            size**3 * float(min(gap, Fraction(1))) * bits <= 8 * 10**7 * patience
            and size <= 1000
            and bits <= 50
        )
        return THEORY.log_bad_data_probability(self.code, n=n, eps=eps) if is_quick else None

"""A bound is one SymPy expression. Its probability, tolerance and sample size are derived here."""

import math
import textwrap
from functools import cached_property
from typing import Any, TypedDict, Unpack

import numpy as np
import sympy
from flint import arb

from theory.bounds import parameters, symbols
from theory.bounds.growth import GrowthLike, LogGrowth, needs_dimension
from theory.bounds.logarithm import LogBound
from theory.bounds.parameters import Numbers
from theory.hypothesis_sets.base import HypothesisSet
from theory.special.roots import least
from theory.support.arguments import MAX_WHOLE
from theory.support.arrays import Reals
from theory.support.errors import InputError, TooLargeError
from theory.support.formatting import quote
from theory.support.precision import working_precision

_SCANNED_SIZES = [*range(1, 64), *(2**i for i in range(6, MAX_WHOLE.bit_length())), MAX_WHOLE]
"""The values of n that are tried first, to bracket a sample size."""

_ARGUMENT_HELP = {
    "m": "``m``, the number of hypotheses",
    "mu": "``mu``, the hypothesis's E_out",
    "d_vc": "``d_vc``, the VC dimension, or ``growth``, a hypothesis set. m_H is the growth function",
}


class HypothesisArguments(TypedDict, total=False):
    """What a bound may need to know about the hypotheses. :class:`Bound` explains each."""

    m: Numbers
    mu: Numbers
    d_vc: Numbers | HypothesisSet
    growth: GrowthLike


class Bound:
    """An upper bound on ``P(|E_in - E_out| > eps)``, given by one formula.

    The methods solve the formula for the probability, the tolerance or the sample size. Their
    arguments broadcast as in NumPy. ``theory.BOUNDS`` holds the built-in bounds.

    Parameters
    ----------
    name : str
        The bound's name, such as ``"Hoeffding"``.
    expr : sympy.Expr
        The formula, in the symbols of ``theory.bounds.symbols``.
    covers : str, default "a whole set"
        The hypotheses for which the bound holds.
    notes : str, optional
        More text for the bound's ``help``.
    source : str, optional
        Where the bound was published.

    Attributes
    ----------
    needs : frozenset of str
        The arguments that the methods need beside ``n``, ``eps`` and ``delta``.

    Notes
    -----
    The methods take these facts about the hypotheses, as far as the formula uses them:

    - ``m``: the number of hypotheses.
    - ``mu``: the E_out of the one hypothesis.
    - ``d_vc``: the VC dimension, or a hypothesis set.
    - ``growth``: ``"sauer"`` for the binomial sum (the default), ``"power"`` for ``n^d_vc + 1``, a
      hypothesis set for its own growth function, or a function of n.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> import theory
    >>> round(theory.hoeffding.probability(n=1000, eps=0.05), 4)
    0.0135
    >>> round(theory.hoeffding.tolerance(n=1000, delta=0.05), 4)
    0.0429
    >>> theory.union_bound.sample_size(m=[1, 10, 100], eps=0.05, delta=0.03)
    array([ 840, 1301, 1761])
    """

    def __init__(
        self, name: str, expr: sympy.Expr, covers: str = "a whole set", *, notes: str = "", source: str = ""
    ) -> None:
        if not isinstance(expr, sympy.Expr):
            raise InputError(f"expr must be a SymPy expression, not {quote(expr)}")
        self.name = name
        self.expr = expr
        self.covers = covers
        self.source = source
        others = map(str, expr.free_symbols - {symbols.n, symbols.eps})
        self.needs = frozenset([*others, "d_vc"] if expr.has(symbols.m_H) else others)
        self.__doc__ = self._help(notes)

    def _help(self, notes: str) -> str:
        """The docstring of this one bound, for ``help`` and the reference."""
        needs = "; ".join(_ARGUMENT_HELP.get(name, name) for name in sorted(self.needs))
        paragraphs = [
            f"The {self.name} bound. It covers {self.covers}.",
            "It bounds the probability that E_in and E_out differ by over eps for any hypothesis covered:",
            f"``P(|E_in - E_out| > eps) <= {self.expr}``",
            notes,
            "Call ``probability(n=, eps=)``, ``log_probability(n=, eps=)``, ``tolerance(n=, delta=)`` or "
            "``sample_size(eps=, delta=)``. See :class:`~theory.Bound`.",
            f"Each also needs {needs}." if needs else "",
            f"Source: {self.source}" if self.source else "",
        ]
        return "\n\n".join(textwrap.fill(text, 100, break_on_hyphens=False) for text in paragraphs if text)

    def __repr__(self) -> str:
        return f"{self.name} bound: {self.expr}"

    def _repr_latex_(self) -> str:
        return f"${sympy.latex(self.expr, symbol_names={symbols.eps: 'ε'})}$"

    def log_probability(self, *, n: Numbers, eps: Numbers, **hypotheses: Unpack[HypothesisArguments]) -> Any:
        """The natural logarithm of the bound, which is finite where floats overflow or underflow.

        Parameters
        ----------
        n : int or array_like
            The number of examples.
        eps : float or array_like
            The tolerance, above 0.
        **hypotheses
            What the bound ``needs``: ``m``, ``mu``, ``d_vc`` or ``growth``. See :class:`Bound`.

        Returns
        -------
        float or ndarray
            The logarithm of :meth:`probability`.
        """
        growth, given = self._read(hypotheses, n=n, eps=eps)
        return _float_or_array(self._logarithm.in_floats(growth, parameters.as_floats(given)))

    def probability(self, *, n: Numbers, eps: Numbers, **hypotheses: Unpack[HypothesisArguments]) -> Any:
        """The bound on the probability that E_in and E_out differ by more than ``eps``.

        Parameters
        ----------
        n : int or array_like
            The number of examples.
        eps : float or array_like
            The tolerance, above 0.
        **hypotheses
            What the bound ``needs``: ``m``, ``mu``, ``d_vc`` or ``growth``. See :class:`Bound`.

        Returns
        -------
        float or ndarray
            The value of the formula. It is not clipped: a value of 1 or more is vacuous.
        """
        with np.errstate(over="ignore"):
            return _float_or_array(np.exp(self.log_probability(n=n, eps=eps, **hypotheses)))

    def tolerance(self, *, n: Numbers, delta: Numbers, **hypotheses: Unpack[HypothesisArguments]) -> Any:
        """The eps at which the bound falls to ``delta``.

        Parameters
        ----------
        n : int or array_like
            The number of examples.
        delta : float or array_like
            The probability of failure, strictly between 0 and 1.
        **hypotheses
            What the bound ``needs``: ``m``, ``mu``, ``d_vc`` or ``growth``. See :class:`Bound`.

        Returns
        -------
        float or ndarray
            The tolerance, or infinity if the bound never falls so far.
        """
        growth, given = self._read(hypotheses, n=n, delta=delta)
        return _float_or_array(self._logarithm.solve_for_eps(growth, parameters.as_floats(given)))

    def sample_size(self, *, eps: Numbers, delta: Numbers, **hypotheses: Unpack[HypothesisArguments]) -> Any:
        """The least number of examples at which the bound is at most ``delta``.

        Parameters
        ----------
        eps : float or array_like
            The tolerance, above 0.
        delta : float or array_like
            The probability of failure, strictly between 0 and 1.
        **hypotheses
            What the bound ``needs``: ``m``, ``mu``, ``d_vc`` or ``growth``. See :class:`Bound`.

        Returns
        -------
        int or ndarray
            The sample size. Where floats cannot tell it from its neighbours, ball arithmetic does.

        Raises
        ------
        TooLargeError
            If no n up to 1e100 is enough.
        """
        growth, given = self._read(hypotheses, eps=eps, delta=delta)
        shape, settings = parameters.one_by_one(given)
        sizes = [self._least_n(growth, setting) for setting in settings]
        kind = np.int64 if max(sizes, default=0) < 2**63 else object
        return np.array(sizes, kind).reshape(shape) if shape else sizes[0]

    def _least_n(self, growth: LogGrowth, exact: dict[str, Any]) -> int:
        """One sample size. A bound may rise with n before it falls, so scan upwards, then narrow down."""
        floats = parameters.as_floats(exact)
        eps = floats["eps"]
        log_delta = floats["log_delta"]

        def excess_in_floats(n: Reals) -> tuple[Reals, Reals]:
            """log(bound / delta), and a limit on its rounding error."""
            # The exponent is of size n eps^2, but Chernoff's is a difference of terms of size n eps.
            exponent = n * eps * (eps + 1 if "mu" in exact else eps)
            error = 1e-13 * (1 - log_delta + exponent)
            return self._logarithm.in_floats(growth, floats | {"n": n}) - log_delta, error

        def excess(n: int) -> float:
            value, error = excess_in_floats(np.float64(n))
            return float(value) if abs(value) > error else self._excess_in_balls(growth, exact, n)

        values, errors = excess_in_floats(np.array(_SCANNED_SIZES, float))
        for index in np.flatnonzero(values < errors).tolist():
            high = _SCANNED_SIZES[index]
            if values[index] < -errors[index] or excess(high) <= 0:
                low = _SCANNED_SIZES[index - 1] if index else 0
                return least(excess, low, high, guesses=[low, high])
        raise TooLargeError(f"the {self.name} bound stays above delta for every n up to 1e100")

    def _excess_in_balls(self, growth: LogGrowth, exact: dict[str, Any], n: int) -> float:
        """log(bound / delta), with the right sign even where floats cannot tell the two apart.

        A rational bound can equal delta, which no ball can show. So the two count as equal if they
        agree to ``bits``, which is far finer than the step from n to n + 1.
        """
        bits = 100 + 3 * n.bit_length()
        delta = exact["delta"]
        for precision in (2 * bits, 4 * bits, 8 * bits):
            with working_precision(precision):
                log_delta = (arb(delta.numerator) / delta.denominator).log()
                excess = self._logarithm.in_balls(growth, exact | {"n": n}) - log_delta
                if excess > 0:
                    return max(float(excess), math.ulp(0))
                if excess < arb(2) ** -bits:
                    return min(float(excess), 0.0)
        raise InputError(f"the {self.name} bound cannot be compared with delta at n = {n}")

    def _read(self, hypotheses: HypothesisArguments, **given: Any) -> tuple[LogGrowth, dict[str, Any]]:
        """Check that just the needed facts are given. Returns the growth function and the other arguments."""
        given |= hypotheses
        growth: GrowthLike = given.pop("growth", "sauer") if "d_vc" in self.needs else "sauer"
        if isinstance(given.get("d_vc"), HypothesisSet) and "growth" not in hypotheses:
            growth = given.pop("d_vc")
        elif isinstance(given.get("d_vc"), HypothesisSet):
            given["d_vc"] = given["d_vc"].vc_dimension
        needs = self.needs if needs_dimension(growth) else self.needs - {"d_vc"}
        if missing := ", ".join(sorted(needs - given.keys())):
            raise InputError(f"the {self.name} bound needs {missing}")
        if extra := ", ".join(sorted(given.keys() & hypotheses.keys() - needs)):
            raise InputError(f"the {self.name} bound has no use for {extra} here")
        return LogGrowth.read(growth), given

    @cached_property
    def _logarithm(self) -> LogBound:
        return LogBound(self.expr)


def is_vacuous(log_probability: float) -> bool:
    """Whether a bound is 1 or more, and so says nothing. Rounding may have put an exact 1 just under."""
    return log_probability > -1e-12


def _float_or_array(result: Any) -> Any:
    return result if isinstance(result, np.ndarray) and result.ndim else float(result)

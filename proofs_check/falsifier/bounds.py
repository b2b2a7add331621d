"""Testing a conjectured bound on a quantity."""

import theory
from proofs_check.falsifier.conjecture import BoundConjecture, BoundLike, QuantityLike
from proofs_check.falsifier.domain import n
from proofs_check.falsifier.exploring import explore
from proofs_check.falsifier.findings import Finding
from proofs_check.falsifier.hunt import Hunt
from proofs_check.falsifier.landscape import Landscape
from theory import InputError, arguments
from theory.numbers import Number

SEARCH_SHARE = 0.6
"""Of the time. The prover has the rest."""


def falsify(
    bound: BoundLike, against: QuantityLike, where: str | None = None, *, seconds: Number = 8, seed: int = 0
) -> Finding:
    """Test the claim that ``against`` is at most ``bound`` wherever ``where`` holds.

    ``bound`` is a formula as text, a SymPy expression, or a function. ``against`` is "deviation",
    "deviation-above", "deviation-below", "rays", "intervals" or "bounding-function"; a hypothesis
    set, for its growth; your own exact function; or your own simulator, which takes a ``seed``.
    ``seconds`` counts CPU time, or time on the clock if either side is a function.

    >>> falsify("n^(k-1)", against="bounding-function", where="n >= 2 and k >= 2").witness
    {'n': 2, 'k': 2}
    """
    budget, seed = arguments.seconds(seconds), arguments.whole(seed, "seed", least=0)
    conjecture = BoundConjecture(bound, against, where, seed)
    hunt = Hunt(conjecture, seed, budget * SEARCH_SHARE)
    witness = hunt.run()
    if not hunt.landscape.tally["points"]:
        has_equation = any(condition.relation == "==" for condition in conjecture.domain.conditions)
        hint = " (in an equation, put a variable alone on one side)" * has_equation
        raise InputError(f"no point with n up to {conjecture.most_n:,} was found to meet {where}{hint}")
    most_n = int(witness.get(n, 1)) - 1 if witness else max(hunt.searched)
    if simplest := explore(hunt, most_n, seed) or witness:
        return Finding(
            conjecture.describe(simplest),
            conjecture.describe(hunt.worst() or simplest),
            conjecture.reproduce(simplest),
            searched=hunt.account(),
            remarks=conjecture.caveats(),
        )
    theorems = conjecture.prove(hunt.time_left + budget * (1 - SEARCH_SHARE))
    tightest = hunt.tightest()
    return Finding(
        theorems=theorems,
        tightest=None if tightest is None else conjecture.describe(tightest),
        searched=hunt.account(),
        remarks=[*hunt.remarks(), *conjecture.where_vacuous()],
    )


def compare(bound: BoundLike, against: QuantityLike, *, seed: int = 0, **point: Number) -> Finding:
    """Check a bound at one point, with exact or interval arithmetic.

    >>> compare("2*exp(-2*n*eps^2)", "intervals", n=2, eps="3/5")
    refuted
    Witness: at n = 2, eps = 0.6, 0.8 against 0.473856.
    """
    conjecture = BoundConjecture(bound, against, None, arguments.whole(seed, "seed", least=0))
    names = [str(span.symbol) for span in conjecture.domain.spans]
    if sorted(names) != sorted(point):
        raise InputError(f"give a value for each of {', '.join(names)}, and for nothing else")
    exact = {
        span.symbol: (arguments.whole if span.integer else theory.exact)(point[name], name)
        for span, name in zip(conjecture.domain.spans, names, strict=True)
    }
    if not conjecture.domain.contains(exact):
        raise InputError(f"the point must have {', '.join(map(str, conjecture.domain.spans))}")
    at = conjecture.describe(exact)
    if Landscape(conjecture).is_witness(exact):
        return Finding(witness=at)
    return Finding(remarks=[f"No violation at {at}: {at.left} against {at.right}."])

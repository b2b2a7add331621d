"""Where each interactive picture goes on in the playground, with the reader's own numbers."""

from urllib.parse import urlencode

PLAYGROUND_FILE = "shatterlab-playground.html"


def _link(tool: str, **fields: object) -> str:
    """The page's script puts the value of the picture's control ``n`` in the place of "{n}"."""
    return f"{PLAYGROUND_FILE}#{tool}?{urlencode(fields, safe='{}')}"


_POINTS = _link("points", set="perceptrons")
_N_AND_EPS = {"n": "{n}", "eps": "{eps}", "delta": ""}

LINKS = {
    "sample-can-mislead": _link("coins", coins=1, flips="{n}", mu="{mu}", eps="{eps}"),
    "hoeffding": _link("bounds", set="one", mu="{mu}", **_N_AND_EPS),
    "hoeffding-argument": _link("conjecture", statement="cosh(x) <= exp(x^2/2)", where=""),
    "hoeffding-far-tail": _link("bounds", set="one", n="{n}", eps=0.2, delta=""),
    "coin-150": _link("coins", coins="{coins}", flips="{flips}"),
    "finite-h-bound": _link("bounds", set="finite", m="{m}", **_N_AND_EPS),
    "finite-h-bound-argument": _link("bad_data", set="finite", n=100),
    "lines-table": _POINTS,
    "lines-table-argument": _POINTS,
    "perceptron-break-4": _POINTS,
    "perceptron-break-4-argument": _POINTS,
    "vc-perceptron-lower": _link("game"),
    "break-polynomial": _POINTS,
    "b-recursion": _link("bounding", n="{n}", k="{k}"),
    "b-recursion-argument": _link("bounding"),
    "vc-bound": _link("bounds", set="vc", d_vc="{d_vc}", **_N_AND_EPS),
    "vc-bound-argument": _link("bad_data"),
    "vc-loose": _link("bounds", set="{name}", **_N_AND_EPS),
    "wald-interval": _link("guarantee"),
}
"""By the explorables' ids."""

"""The bounding function B(N, k), in the report's table."""

from proofs_check.playground.tools.common.code import THEORY
from proofs_check.playground.tools.common.forms import Answer, Field, Form, setting, too_large
from proofs_check.report.explorables.common.bounding_table import table_around
from theory.support import arguments

MAX_CELLS = 10**6

FORM = Form(
    "B(N, k)",
    "The most dichotomies under a break point",
    "B(N, k) is the most dichotomies of N points of which no k are shattered. Type N and k, or click a cell.",
    {"n": Field("Points N", "6"), "k": Field("Break point k", "4")},
)


def answer(n: str, k: str) -> Answer:
    size = arguments.whole(n, "N")
    break_point = arguments.whole(k, "k")
    if size * break_point > MAX_CELLS:
        command = f'python -c "import theory; print(theory.bounding_function({size}, {break_point}))"'
        raise too_large("Filling in the table so far is", command)
    view = table_around(size, break_point, lambda n, k: setting(n=n, k=k))
    return Answer(view, [THEORY.bounding_function(size, break_point)])

"""The playground's tools. Each module has a ``FORM``, and an ``answer`` to the text in its fields.

They run in the browser, and natively just the same. A module is imported only when it is asked, so that
dragging points never waits for SymPy.
"""

import json
from importlib import import_module
from typing import Any

from theory.support.errors import InputError

TABS = {
    "Points": ["points", "game"],
    "Bounds": ["bounds", "bounding", "guarantee"],
    "Experiments": ["coins", "bad_data"],
    "Conjectures": ["conjecture"],
}


def tool(name: str) -> Any:
    return import_module(f"{__name__}.{name}")


def reply(name: str, fields: str) -> str:
    """A tool's answer as JSON, to its fields as JSON. Bad input gives an ``error``, which is plain text."""
    chosen = tool(name)
    try:
        answer = chosen.answer(**chosen.FORM.read(json.loads(fields)))
    except InputError as error:
        return json.dumps({"error": str(error)})
    return json.dumps(answer.for_the_page())

"""The licences of everything that the page carries."""

import re
from email import message_from_bytes
from typing import NamedTuple

from proofs_check.playground.building.archives import read_zip
from proofs_check.playground.building.fetching import PINS, Pin, fetch, pins

_LICENCE_FILE = re.compile(r"\.dist-info/(?:licenses/)?((?:.*/)?[^/]*(?:LICENSE|COPYING)[^/]*)$")


class Licence(NamedTuple):
    package: str
    terms: str
    source: str
    """Where the package's source and its licence are published."""
    texts: dict[str, str]
    """The licence files that come with the package, by name."""


def licences() -> list[Licence]:
    version = PINS["npm"]["pyodide"]["version"]
    return [
        Licence(f"Pyodide {version}", "MPL-2.0", f"https://github.com/pyodide/pyodide/tree/{version}", {}),
        Licence(
            f"CPython {PINS['python']}, in Pyodide", "PSF-2.0", "https://docs.python.org/3/license.html", {}
        ),
        Licence("Emscripten, in Pyodide", "MIT OR NCSA", "https://github.com/emscripten-core/emscripten", {}),
        *map(_of_wheel, pins("pip")),
        Licence("The font STIX Two Math", "OFL-1.1", "https://github.com/stipub/stixfonts", {}),
    ]


def _of_wheel(pin: Pin) -> Licence:
    wheel = read_zip(fetch(pin))
    metadata = message_from_bytes(next(wheel[path] for path in wheel if path.endswith(".dist-info/METADATA")))
    terms = metadata["License-Expression"] or metadata["License"] or "see the text"
    texts = {found[1]: data.decode() for path, data in wheel.items() if (found := _LICENCE_FILE.search(path))}
    source = f"https://pypi.org/project/{pin.name}/{pin.version}/"
    return Licence(f"{pin.name} {pin.version}", terms.splitlines()[0], source, texts)

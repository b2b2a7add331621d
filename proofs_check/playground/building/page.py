"""Writing the playground's page."""

import base64
import os
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader, PrefixLoader, StrictUndefined

from proofs_check.engine.files import replacing
from proofs_check.playground import tools
from proofs_check.playground.building.bundles import our_bundle, runtime_bundle
from proofs_check.playground.building.licences import licences
from proofs_check.report.font import font_for
from proofs_check.report.playground_links import PLAYGROUND_FILE
from proofs_check.report.typesetting import plain

_TYPEABLE = [*range(0x20, 0x100), *range(0x391, 0x3F6), *range(0x2010, 0x2050), *range(0x2190, 0x2310)]
"""What a typed formula may turn into: Latin and Greek letters, punctuation, and operators."""


def write_playground(path: str | os.PathLike[str] = PLAYGROUND_FILE) -> Path:
    """Write the playground: one HTML file that runs this library in a browser, with no network.

    It needs the ``playground`` extra. The first call fetches a pinned runtime, and caches it.

    Parameters
    ----------
    path : str or path-like, default "shatterlab-playground.html"
        The file to write. It is replaced only once the page is complete.

    Returns
    -------
    pathlib.Path
        The file that was written.

    Raises
    ------
    InputError
        If the runtime cannot be fetched or has the wrong hash, or the file cannot be written.

    See Also
    --------
    write_report : The report, which links to a playground that lies beside it.

    Examples
    --------
    >>> from proofs_check import write_playground
    >>> write_playground().name  # doctest: +SKIP
    'shatterlab-playground.html'
    """
    with replacing(path) as stream:
        bundles = [base64.b64encode(bundle).decode() for bundle in (runtime_bundle(), our_bundle())]
        page = _templates().get_template("playground/page.html")
        html = page.render(
            tabs=tools.TABS,
            forms={name: tools.tool(name).FORM for names in tools.TABS.values() for name in names},
            bundles=bundles,
            font=font_for("".join(map(chr, _TYPEABLE))),
            licences=licences(),
            version=version("shatterlab"),
        )
        stream.write(html.encode())
    return Path(path)


def _templates() -> Environment:
    """The playground's templates, and the report's, whose style sheets it shares."""
    loader = PrefixLoader({room: PackageLoader(f"proofs_check.{room}") for room in ("playground", "report")})
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(plain=plain)
    return environment

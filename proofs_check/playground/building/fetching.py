"""Fetching the pinned packages with pip and npm, once, and checking their hashes."""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from proofs_check.engine.files import replacing
from theory.support import progress
from theory.support.errors import InputError

PINS = tomllib.loads(files(__package__).joinpath("pins.toml").read_text())

_INSTALL_HINT = 'The playground extra brings it: run pip install ".[playground]" in the project\'s folder.'


class Pin(NamedTuple):
    """One package, and the ``client`` that fetches it."""

    client: str
    name: str
    version: str
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


def pins(client: str) -> list[Pin]:
    return [Pin(client, name, **fields) for name, fields in PINS[client].items()]


def cache_folder() -> Path:
    """Where downloads are kept: the user's cache, unless SHATTERLAB_CACHE names another folder."""
    if not find_spec("platformdirs"):
        raise InputError(f"building the playground needs platformdirs. {_INSTALL_HINT}")
    import platformdirs

    folder = Path(os.environ.get("SHATTERLAB_CACHE") or platformdirs.user_cache_dir("shatterlab"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def program(name: str) -> str:
    """The path of ``node`` or ``npm``: the one that came with the extra, or else the system's."""
    if path := shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name):
        return path
    raise InputError(f"building the playground needs Node.js, and there is no {name}. {_INSTALL_HINT}")


def fetch(pin: Pin) -> bytes:
    """The package's archive, from the cache if that has it whole."""
    cached = cache_folder() / f"{pin.name}-{pin.version}"
    if cached.exists() and pin.matches(content := cached.read_bytes()):
        return content
    progress.report(f"Fetching {pin.name}", 0)
    content = _download(pin)
    if not pin.matches(content):
        raise InputError(f"the download of {pin.name} {pin.version} does not have the pinned SHA-256")
    with replacing(cached) as stream:
        stream.write(content)
    return content


def _download(pin: Pin) -> bytes:
    with TemporaryDirectory() as folder:
        client = subprocess.run(_command(pin), cwd=folder, capture_output=True, text=True, errors="replace")
        if client.returncode:
            raise InputError(
                f"{pin.client} could not fetch {pin.name} {pin.version}. The first build of the playground "
                f"needs a network; later ones do not. {pin.client} said:\n{client.stderr.strip()}"
            )
        [archive] = Path(folder).iterdir()
        return archive.read_bytes()


def _command(pin: Pin) -> list[str]:
    """A command that saves the archive in the current folder, and runs none of its code."""
    if pin.client == "npm":
        options = ["--ignore-scripts", "--fetch-retries=0", "--loglevel=error", "--logs-max=0"]
        return [program("npm"), "pack", *options, f"{pin.name}@{pin.version}"]
    if not find_spec("pip"):
        raise InputError(f"building the playground needs pip. {_INSTALL_HINT}")
    options = ["--no-deps", "--only-binary=:all:", "--retries=1", f"--python-version={PINS['python']}"]
    options += [f"--platform={platform}" for platform in PINS["platforms"]]
    return [sys.executable, "-m", "pip", "download", *options, f"{pin.name}=={pin.version}"]

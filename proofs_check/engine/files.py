"""Writing a file atomically: a failure leaves the old file as it was."""

import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from theory.support import arguments
from theory.support.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of ``path`` only if the block ends without an error.

    A path that cannot be written is refused at once, before any slow work. During that work nothing
    is on the disk, so even a process that is killed leaves nothing behind.
    """
    require_writable(path)
    content = io.BytesIO()
    yield content
    with _temporary_beside(path) as (temporary, target):
        with temporary.open("wb") as stream:
            stream.write(content.getbuffer())
            stream.flush()
            os.fsync(stream.fileno())  # Some file systems report a full disk only here.
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)


def require_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a path at which no file can be made."""
    with _temporary_beside(path):
        pass


@contextmanager
def _temporary_beside(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    """A new, empty file in the target's folder, and the target. The new file is deleted after the block."""
    target = Path(os.path.realpath(arguments.path(path)))
    temporary = target.parent / f".shatterlab-{secrets.token_hex(4)}.part"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        temporary.touch(exist_ok=False)
        try:
            yield temporary, target
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None

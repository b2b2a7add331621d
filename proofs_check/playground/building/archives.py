"""Archives in memory, as dictionaries from a file's path to its content."""

import io
import tarfile
import zipfile
from typing import TypeAlias

Files: TypeAlias = dict[str, bytes]


def read_zip(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {entry.filename: opened.read(entry) for entry in opened.infolist() if not entry.is_dir()}


def write_zip(files: Files) -> bytes:
    """With nothing compressed, as it goes into an archive that is."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for path, content in sorted(files.items()):
            opened.writestr(zipfile.ZipInfo(path), content)
    return archive.getvalue()


def read_tar(archive: bytes) -> Files:
    with tarfile.open(fileobj=io.BytesIO(archive)) as opened:
        return {entry.name: file.read() for entry in opened if (file := opened.extractfile(entry))}


def write_tar(files: Files) -> bytes:
    """In the plain ustar format, which is all that the page's script reads."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as opened:
        for path, content in sorted(files.items()):
            entry = tarfile.TarInfo(path)
            entry.size = len(content)
            opened.addfile(entry, io.BytesIO(content))
    return archive.getvalue()

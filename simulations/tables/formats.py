"""Opening a file. Its first bytes tell its format, and a library reads it."""

import csv
import gzip
import io
import os
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext

import chardet
import numpy as np
import pandas as pd

from simulations.tables.cells import is_number, log
from simulations.tables.table import Table
from simulations.tables.text import parse
from theory.support import arguments
from theory.support.errors import InputError, TooLargeError

MAX_BYTES = 2**28
MAX_CELLS = 10**8

_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF = re.compile(rb"(?i)(?:\s*%.*\n)*\s*@relation\s")
_LIBSVM = re.compile(rb"(?m)(?:#.*\n|[-+.\d]+ *\r?\n)*[-+.\deE]+(?:[ \t]+[1-9]?\d+:[-+.\deE]+)+\s*?$")
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][^,;\t\n]*")


def read_table(
    path: str | os.PathLike[str],
    words: Mapping[str, str] | None = None,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read a table from text, a spreadsheet, Parquet, npy, LIBSVM or ARFF, gzipped or not.

    Parameters
    ----------
    path : str or path
        The file, or ``"-"`` for standard input.
    words : dict, optional
        Words in lower case, and the numbers that they stand for, as text.
    header : bool, optional
        Whether the first row holds names.
    decimal : {"point", "comma"}, optional
        The decimal mark. The other mark may then part thousands.
    encoding, sheet : str, optional
        The encoding of a text, and the name of a spreadsheet's sheet.

    Returns
    -------
    Table
        Its rows of data, under the header if there is one.

    Raises
    ------
    InputError
        If the file cannot be read, or could mean two things.

    See Also
    --------
    Table.examples : The inputs and labels for a learner.

    Examples
    --------
    >>> read_table("examples/points.csv")
    examples/points.csv: 5 rows of x, y
    """
    words = {} if words is None else words
    if not isinstance(words, Mapping) or not all(isinstance(word, str) for word in words.values()):
        raise InputError("words must map text to text")
    mark = decimal and {"point": ".", "comma": ","}[arguments.one_of(decimal, "decimal", ["point", "comma"])]
    source, data = str(path), _bytes(path)
    if data.startswith(b"PAR1"):
        with _reading(source, "Parquet"):
            return Table.from_frame(pd.read_parquet(io.BytesIO(data)), source, words)
    if data.startswith(b"\x93NUMPY"):
        with _reading(source, "an array"):
            return Table.from_frame(
                pd.DataFrame(np.load(io.BytesIO(data), allow_pickle=False)), source, words
            )
    if data.startswith(_SPREADSHEETS):
        return parse(_sheet_as_csv(data, source, sheet), source, words, header, mark or ".")
    text = _text(data, source, encoding)
    if _ARFF.match(text):
        return Table.from_frame(_arff(text, source), source, words)
    if _LIBSVM.match(text):
        return Table.from_frame(_libsvm(text, source), source, words, is_sparse=True)
    try:
        return parse(text, source, words, header, mark)
    except csv.Error as error:
        raise InputError(f"{source} is not a table: {error}; is a quote left open?") from None


def read_text(path: str | os.PathLike[str], encoding: str | None = None, sheet: str | None = None) -> str:
    """A text file, or a spreadsheet's sheet as CSV, for a table that holds no numbers."""
    data = _bytes(path)
    if data.startswith(_SPREADSHEETS):
        return _sheet_as_csv(data, str(path), sheet).decode()
    return _text(data, str(path), encoding).decode()


def _text(data: bytes, source: str, encoding: str | None) -> bytes:
    text = _as_utf8(data, source, encoding) if encoding or not data.isascii() else data
    if b"\0" in text:
        raise InputError(f"{source} is not a text file, or needs another --encoding")
    return text


def _bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else arguments.path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if data.startswith(b"\x1f\x8b"):
        with _reading(str(path), "gzip"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"{path} is larger than {MAX_BYTES >> 20} MiB")
    return data


def _as_utf8(data: bytes, source: str, encoding: str | None) -> bytes:
    """chardet is shown each word beyond ASCII once. Among thousands of numbers it would lose them."""
    words = b" ".join(dict.fromkeys(_WORD_BEYOND_ASCII.findall(data)))
    name = encoding or chardet.detect(words, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    try:
        text = data.decode(name or "utf-8")
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{source} is not a text file, or needs another --encoding: {error}") from None
    if not encoding and name and not name.lower().startswith("utf") and "\0" not in text:
        log.warning("Read %s as %s. If its words look wrong, give --encoding.", source, name)
    return text.removeprefix("\ufeff").encode()


def _sheet_as_csv(data: bytes, source: str, sheet: str | None) -> bytes:
    """A sheet may have titles and notes as a text does, so it is read as one."""
    quiet = warnings.catch_warnings(action="ignore", category=DeprecationWarning)  # calamine's, to pandas
    with _reading(source, "a spreadsheet"), quiet, pd.ExcelFile(io.BytesIO(data), "calamine") as book:
        sheets = pd.read_excel(book, sheet_name=None, header=None, dtype=str, na_filter=False)
    tables = [name for name, cells in sheets.items() if cells.head(100).map(is_number).to_numpy().sum() > 1]
    if sheet is None and len(tables) > 1:
        raise InputError(f"{source} has the sheets {', '.join(tables)}; choose one with --sheet")
    chosen = arguments.one_of(sheet or [*tables, *sheets][0], "sheet", list(sheets))
    return sheets[chosen].to_csv(header=False, index=False, lineterminator="\n").encode()


def _arff(text: bytes, source: str) -> pd.DataFrame:
    from scipy.io.arff import loadarff

    with _reading(source, "ARFF"):
        frame = pd.DataFrame(loadarff(io.StringIO(text.decode(), newline=None))[0])
    return frame.assign(
        **{str(name): frame[name].str.decode("ascii") for name in frame if frame[name].dtype == object}
    )


def _libsvm(text: bytes, source: str) -> pd.DataFrame:
    from sklearn.datasets import load_svmlight_file

    with _reading(source, "LIBSVM"):
        X, y = load_svmlight_file(io.BytesIO(text), zero_based=True)
    if X.shape[0] * X.shape[1] > MAX_CELLS:
        raise TooLargeError(
            f"{source} has {X.shape[0]:,} rows of {X.shape[1]:,} inputs: over {MAX_CELLS:,} cells"
        )
    first = 0 if 0 in X.indices else 1  # Some programs count the inputs from 0, and others from 1.
    return pd.DataFrame(X.toarray()).iloc[:, first:].add_prefix("x").join(pd.Series(y, name="label"))


@contextmanager
def _reading(source: str, kind: str) -> Iterator[None]:
    """Each library has errors of its own for a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{source} cannot be read as {kind}: {error}") from error

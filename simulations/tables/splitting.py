"""Splitting lines into cells."""

import csv
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from simulations.tables.cells import NUMBER, Cells, Rows, kinds, matching
from simulations.tables.layout import data_rows
from theory.arrays import Places

_SEPARATORS = ",;\t| "
_BLANKS = set(filter(str.isspace, map(chr, range(128)))) - {"\n"}
_HEAD = 200


def find_separator(text: str, words: Mapping[str, str] | None) -> str:
    """The right one leaves the most digits in numbers. Those of a title or a comment have no say."""
    head = "\n".join(text[:100_000].split("\n", _HEAD)[:_HEAD])

    def digits(separator: str) -> int:
        cells = data_rows(split(head, separator, words)).flat()
        return sum(map("".join(cells.filter(matching(cells, NUMBER)).to_pylist()).count, "0123456789"))

    present = [one for one in _SEPARATORS if one in head or one == ","]
    return max(present, key=digits) if len(present) > 1 else ","


def split(text: str, separator: str, words: Mapping[str, str] | None) -> Rows:
    """The rows that are not blank. A blank as the separator stands for any run of white space."""
    if '"' in text:
        cells, lengths, numbers = _quoted(text.split("\n"), separator)
    else:
        cells, lengths = _unquoted(text, separator)
        numbers = np.arange(1, len(lengths) + 1)
    rows = Rows(cells, lengths.cumsum() - lengths, lengths, numbers)
    if words:
        texts, codes = kinds(cells)
        spelled = texts.to_pylist()
        # Among numbers and with no word for +1, a dash is a dash.
        if any(words.get(one.lower()) == "1" for one in spelled) or not matching(texts, NUMBER).any():
            rows = replace(rows, cells=pa.array([words.get(one.lower(), one) for one in spelled]).take(codes))
    return rows.take(rows.widths() > 0)


def _unquoted(text: str, separator: str) -> tuple[Cells, Places]:
    """The cells, and each row's length."""
    lines = pc.split_pattern(pa.array([text]), "\n").values
    if separator == " ":
        lists = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
        cells = lists.values
    else:
        lists = pc.split_pattern(lines, separator)
        may_be_padded = not text.isascii() or any(blank in text for blank in _BLANKS - {separator})
        cells = pc.utf8_trim_whitespace(lists.values) if may_be_padded else lists.values
    return cells, np.diff(lists.offsets.to_numpy()).astype(np.intp)


def _quoted(lines: list[str], separator: str) -> tuple[Cells, Places, Places]:
    """Quotes may hide separators and line ends. Gives the cells, and each row's length and last line."""
    cleaned = (" ".join(line.split()) for line in lines) if separator == " " else lines
    reader = csv.reader(cleaned, delimiter=separator, skipinitialspace=True)
    cells, lengths, numbers = [], [], []
    for row in reader:
        cells += row
        lengths.append(len(row))
        numbers.append(reader.line_num)
    trimmed = pc.utf8_trim_whitespace(pa.array(cells, pa.string()))
    return trimmed, np.array(lengths, np.intp), np.array(numbers, np.intp)

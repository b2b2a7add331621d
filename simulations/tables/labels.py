"""The label's column: which rows have a label, and which cells name the same class."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from simulations.tables.cells import LABEL_NAMES, MISSING, NUMBER, log, plain
from simulations.tables.column import Column
from theory.support.arrays import Mask
from theory.support.errors import InputError
from theory.support.numbers import exact

Label: TypeAlias = str | int

MAX_CLASSES = 10_000

MAX_LABEL_LENGTH = 500
"""In an array of labels, every row takes the room of the longest."""

_GARBLED = re.compile(r"\([\d.,]+\)|[\d.,]+-|[-+.\d]+[,;|][-+.\d]+")
"""No word, but an accountant's negative number, or two numbers that were not split."""


def meaning(text: str) -> Label | None:
    """A whole number however it is written, or else text without case and spacing. None is no label.

    >>> [meaning(text) for text in ("1.0000000e+00", "+1", "Iris  Setosa", "?", "")]
    [1, 1, 'irissetosa', None, None]
    """
    if MISSING.fullmatch(text):
        return None
    if not NUMBER.fullmatch(text):
        return plain(text)
    value = exact(text.replace(",", "."), "a label")
    return int(value) if value.denominator == 1 and abs(value) < 2**63 else str(value)


def unlabeled_rows(column: Column, unlabeled: bool | Label) -> Mask:
    """Which rows have no label. ``unlabeled`` allows such rows, and may be a label that marks them."""
    marker = None if isinstance(unlabeled, bool) else meaning(str(unlabeled))
    if column.is_parsed:
        missing = (column.cells.isna() | (column.cells == marker)).to_numpy(bool)
    else:
        codes, texts = column.distinct
        missing = np.array([meaning(text) in (None, marker) for text in texts])[codes]
    if unlabeled is False:
        column.refuse(missing, "is no label")
    if missing.all():
        raise InputError(f"{column.table.source} has no rows with a label")
    return missing


def read_classes(column: Column, known: Sequence[Label]) -> tuple[NDArray[Any], list[Label]]:
    """Each row's class, and the different classes. A word is spelt as in ``known``, or as it came first."""
    codes, texts = column.distinct
    if len(texts) > MAX_CLASSES:
        raise InputError(f"{column} has over {MAX_CLASSES:,} classes; give --label")
    is_too_long = np.array([len(text) > MAX_LABEL_LENGTH for text in texts])
    column.refuse(is_too_long[codes], f"is no class, since it has over {MAX_LABEL_LENGTH} characters")
    _refuse_odd_numbers(column)
    spellings = {meaning(str(label)): label for label in known}
    classes: list[Any] = []
    for text in texts:
        label = meaning(text)
        if isinstance(label, str):
            label = spellings.setdefault(label, text)
            if label != text:
                log.warning("Read %r in %s as %r.", text, column.table.source, label)
        classes.append(label)
    if any(isinstance(label, str) for label in [*classes, *known]):
        classes = list(map(str, classes))
    return np.array(classes)[codes], list(dict.fromkeys(classes))


def keep_classes(
    y: NDArray[Any], wanted: Sequence[Label], known: Sequence[Label], source: str
) -> tuple[Mask, NDArray[Any]]:
    """The rows of the wanted classes and their labels. A single class is +1, against -1 for the rest."""
    spellings = {meaning(str(label)): label for label in known}
    for label in wanted:
        if meaning(str(label).strip()) not in spellings:
            there = ", ".join(map(str, sorted(known)[:30]))
            raise InputError(f"{source} has no class {label!r}; there are {there}")
    inside = np.isin(y, [spellings[meaning(str(label).strip())] for label in wanted])
    if len(wanted) == 1:
        return np.ones(len(y), bool), np.where(inside, 1, -1)
    if not inside.any():
        raise InputError(f"{source} has no rows of the chosen classes")
    return inside, y[inside]


def check_default_label(column: Column, classes: Sequence[Label]) -> None:
    """The label's column was not chosen, so it may be a measurement that happens to stand last."""
    n = len(column.cells)
    numbers = [label for label in classes if isinstance(label, int)]
    recur = n < 10 or len(classes) <= n / 2
    are_codes = len(numbers) <= 10 or (min(numbers) <= 1 and max(numbers) <= len(numbers))
    if plain(column.name) not in LABEL_NAMES and not (recur and are_codes):
        raise InputError(
            f"{column} would make {len(classes):,} classes of {n:,} rows; "
            "choose the label's column with --label"
        )
    if len(classes) == 1:
        log.warning("The label, %s, has only one class; is it the right column?", str(column))


def _refuse_odd_numbers(column: Column) -> None:
    """A fraction is no class, and a lone word among numbers is a slip of the hand."""
    codes, texts = column.distinct
    is_number = np.array([bool(NUMBER.fullmatch(text)) for text in texts])
    is_fraction = is_number & [isinstance(meaning(text), str) for text in texts]
    column.refuse(is_fraction[codes], "is no class; choose the column with --label, or regression")
    is_mistyped = np.array([bool(_GARBLED.fullmatch(text)) for text in texts])
    if is_number[codes].mean() > 0.5:
        is_mistyped |= np.bincount(codes) == 1
    column.refuse((is_mistyped & ~is_number)[codes], "is not a number")

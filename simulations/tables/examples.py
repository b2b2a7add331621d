"""A table as the examples that a learner takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulations.tables.cells import MISSING, NUMBER, Cells, are_empty, kinds, log, matching
from simulations.tables.columns import Choice, Column, Columns
from simulations.tables.labels import GARBLED, Label, classes_of, meaning
from theory.arrays import Mask, Places
from theory.errors import InputError

MAX_CLASSES = 10_000


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Inputs ``X`` and their labels ``y``, into which it unpacks."""

    X: NDArray[np.float64]
    y: NDArray[Any]
    unlabeled: NDArray[np.float64]
    """The inputs whose label is empty."""
    unlabeled_lines: NDArray[np.intp]
    lines: NDArray[np.intp]
    """Where in the file each row of ``X`` stands."""
    reading: "Reading"

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter((self.X, self.y))

    def __repr__(self) -> str:
        others = f" and {len(self.unlabeled):,} unlabelled" * bool(len(self.unlabeled))
        *inputs, label = self.reading.names
        listed = ", ".join(inputs)
        if not self.reading.has_header and len(inputs) > 1:
            listed = f"columns {listed.replace('column ', '')}"
        return f"{len(self.X):,} examples{others}: {label} from {listed}"


@dataclass(frozen=True)
class Reading:
    """How examples were taken from a table, so that another table can be read alike."""

    places: list[int]
    """Of the inputs, and last of the label."""
    names: list[str]
    has_header: bool
    width: int
    classes: Sequence[Label] | None
    regression: bool
    known: Sequence[Label] = ()
    """All the classes in the table."""


class Table(Columns):
    """``table["age"]`` is a column, and ``table[table["age"] < 40]`` is a table of some rows."""

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str | int | np.integer):
            place = self._place(key if isinstance(key, str) else int(key))
            is_numeric = self._holds(place, NUMBER)
            return (
                self._floats([place])[:, 0]
                if is_numeric
                else np.array(self.rows.at([place]).to_pylist(), str)
            )
        try:
            return replace(self, rows=self.rows.take(key))
        except (IndexError, ValueError):
            raise InputError(f"a table takes a column, or an index of its {len(self):,} rows") from None

    def examples(
        self,
        label: Column | None = None,
        columns: Choice = None,
        classes: Sequence[Label] | Label | None = None,
        *,
        regression: bool = False,
        unlabeled: bool = False,
    ) -> Dataset:
        """The inputs in ``columns`` (by default all that hold numbers) and their labels.

        The label is named label or class, or stands last. Several ``classes`` keep only their own
        rows; a single one becomes +1 against -1 for the rest. For ``regression`` the labels are real
        numbers. An empty label is an error, unless rows may be ``unlabeled``.
        """
        if not len(self):
            raise InputError(f"no rows of {self.source} were picked")
        last = self._label_place(label)
        if columns is None:
            places = [place for place in range(self.width) if place != last and self._is_data(place)]
        elif last in (places := self._places(columns)):
            raise InputError(f"{self._name(last)} is the label of {self.source}, so it cannot be an input")
        if not places:
            raise InputError(f"{self.source} has no column of numbers beside the label, {self._name(last)}")
        if regression and classes is not None:
            raise InputError("regression has no classes to choose from")
        chosen = None if classes is None else np.atleast_1d(np.array(classes, object)).tolist()
        places, has_header = [*places, last], self.header is not None
        names = list(map(self._name, places))
        found = self._examples(Reading(places, names, has_header, self.width, chosen, regression), unlabeled)
        if label is None and len(found.reading.known) == len(self) >= 10:
            raise InputError(f"{names[-1]} differs in every row of {self.source}; choose the label's column")
        if label is None and len(found.reading.known) == 1 and not regression:
            log.warning(
                "The label, %s of %s, has only one class; is it the right column?", names[-1], self.source
            )
        return found

    def examples_like(self, training: Dataset) -> Dataset:
        """A test set: the same columns, by name if both tables have a header, and the same classes."""
        reading = replace(training.reading, places=self._matched(training.reading, with_label=True))
        test = self._examples(reading, unlabeled=False)
        ours, theirs = set(test.reading.known), set(reading.known)
        if new := ", ".join(sorted(map(str, ours - theirs))[:10]):
            if theirs - ours:
                old = ", ".join(sorted(map(str, theirs - ours))[:10])
                raise InputError(f"{self.source} has the labels {new}, where the training set has {old}")
            log.warning("%s has labels that the training set lacks: %s.", self.source, new)
        return test

    def inputs_like(self, training: Dataset) -> NDArray[np.float64]:
        """The same inputs, of every row. The table needs no label column, and one is ignored."""
        return self._floats(self._matched(training.reading, with_label=False))

    def _matched(self, reading: Reading, with_label: bool) -> list[int]:
        count = len(reading.places) - (not with_label)
        if self.header and reading.has_header:
            return list(map(self._place, reading.names[:count]))
        if self.width == reading.width:
            return reading.places[:count]
        if not with_label and self.width == reading.width - 1:
            return [place - (place > reading.places[-1]) for place in reading.places[:count]]
        raise InputError(f"{self.source} has {self.width} columns, and the training set has {reading.width}")

    def _examples(self, reading: Reading, unlabeled: bool) -> Dataset:
        *inputs, last = reading.places
        texts, codes = kinds(self.rows.at([last]))
        missing = (are_empty(texts) | matching(texts, MISSING))[codes]
        self._refuse(missing & (not unlabeled), [last], "is no label")
        if missing.all():
            raise InputError(f"{self.source} has no rows with a label")
        if reading.regression:
            y, kept = self[~missing]._floats([last])[:, 0], ~missing
        else:
            labeled = self[~missing]
            found = kinds(labeled.rows.at([last])) if missing.any() else (texts, codes)
            y, known = labeled._labels(last, *found, reading.known)
            kept = ~missing
            kept[~missing], y = self._chosen(y, reading.classes, reading.known or known)
            reading = replace(reading, known=known)
        X, lines = self[kept | missing]._floats(inputs), self.rows.lines
        bare = missing[kept | missing]
        return Dataset(X[~bare] if bare.any() else X, y, X[bare], lines[missing], lines[kept], reading)

    def _labels(
        self, place: int, texts: Cells, codes: Places, known: Sequence[Label]
    ) -> tuple[NDArray[Any], list[Label]]:
        """Each row's class, and the different classes, from the ``kinds`` of cell in a column."""
        if len(texts) > MAX_CLASSES:
            raise InputError(f"{self._name(place)} of {self.source} has over {MAX_CLASSES:,} classes")
        numeric = matching(texts, NUMBER)
        broken = numeric & [isinstance(meaning(text), str) for text in texts.to_pylist()]
        self._refuse(broken[codes], [place], "is no class; choose the label's column, or regression")
        self._refuse((matching(texts, GARBLED) & ~numeric)[codes], [place], "is not a number")
        if numeric[codes].mean() > 0.5:
            self._refuse((~numeric & (np.bincount(codes) == 1))[codes], [place], "is not a number")
        labels: list[Any] = classes_of(texts.to_pylist(), known, self.source)
        if not numeric.all() or any(isinstance(label, str) for label in known):
            labels = list(map(str, labels))
        return np.array(labels)[codes], list(dict.fromkeys(labels))

    def _chosen(
        self, y: NDArray[Any], classes: Sequence[Label] | None, known: Sequence[Label]
    ) -> tuple[Mask, NDArray[Any]]:
        """The rows of these classes and their labels, or else one class against the rest."""
        if classes is None:
            return np.ones(len(y), bool), y
        labels = {meaning(str(label)): label for label in known}
        for label in classes:
            if meaning(str(label).strip()) not in labels:
                there = ", ".join(map(str, sorted(known)[:30]))
                raise InputError(f"{self.source} has no class {label!r}; there are {there}")
        inside = np.isin(y, [labels[meaning(str(label).strip())] for label in classes])
        if len(classes) == 1:
            return np.ones(len(y), bool), np.where(inside, 1, -1)
        if not inside.any():
            raise InputError(f"{self.source} has no rows of the chosen classes")
        return inside, y[inside]

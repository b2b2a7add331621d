"""A table as the examples that a learner takes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from simulations.tables.cells import log
from simulations.tables.column import Column
from simulations.tables.inputs import input_matrix
from simulations.tables.labels import Label, keep_classes, read_classes, unlabeled_rows
from theory.support.arrays import Floats, Places
from theory.support.errors import InputError

if TYPE_CHECKING:
    from simulations.tables.table import Table


@dataclass(frozen=True)
class Schema:
    """The roles of a table's columns. A test set is read with the schema of its training set."""

    table: "Table"
    inputs: list[int]
    label: int
    categories: list[list[str] | None]
    """For each input that holds words, the words that get an indicator."""
    regression: bool
    classes: Sequence[Label] | None
    """The classes that were asked for."""
    known: Sequence[Label] = ()
    """All the classes in the table."""

    @property
    def names(self) -> list[str]:
        """The names of the columns of X, and last that of the label."""
        names = []
        for place, words in zip(self.inputs, self.categories, strict=True):
            name = self.table.names[place]
            names += [name] if words is None else [f"{name}={word}" for word in words]
        return [*names, self.table.names[self.label]]

    def input_matrix(self, table: "Table") -> Floats:
        """X for the rows of ``table``, which has the columns of this schema's table."""
        return input_matrix([Column.at(table, place) for place in self.inputs], self.categories)


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Inputs and their labels. It unpacks into ``X, y``.

    Parameters
    ----------
    X : ndarray of shape (n, dim)
        The inputs that have a label.
    y : ndarray of shape (n,)
        Their labels.
    unlabeled : ndarray of shape (u, dim)
        The inputs whose label is empty.
    unlabeled_lines, lines : ndarray of int
        Where in the file each row of `unlabeled`, and of `X`, stands.
    schema : Schema
        Which columns they came from.

    See Also
    --------
    Table.examples : Makes one.

    Examples
    --------
    >>> from simulations import read_table
    >>> X, y = read_table("examples/labelled.csv").examples()
    >>> X.shape
    (400, 2)
    """

    X: Floats
    y: NDArray[Any]
    unlabeled: Floats
    unlabeled_lines: Places
    lines: Places
    schema: Schema

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter((self.X, self.y))

    def __repr__(self) -> str:
        others = f" and {len(self.unlabeled):,} unlabelled" if len(self.unlabeled) else ""
        *inputs, label = self.schema.names
        listed = ", ".join(inputs)
        if not self.schema.table.header and len(inputs) > 1:
            listed = f"columns {listed.replace('column ', '')}"
        return f"{len(self.X):,} examples{others}: {label} from {listed}"


def take_examples(schema: Schema, unlabeled: bool | Label) -> Dataset:
    """The examples in the schema's table."""
    table = schema.table
    if re.fullmatch(r"(?i)(grand )?totals?:?|sum:?", str(table.frame.iat[-1, 0])):
        raise InputError(f"{table.source}, line {table.lines[-1]}: a row of totals is no example; remove it")
    has_no_label = unlabeled_rows(Column.at(table, schema.label), unlabeled)
    labeled, others = table[~has_no_label], table[has_no_label]
    if schema.regression:
        y = Column.at(labeled, schema.label).floats().copy()
    else:
        y, found = read_classes(Column.at(labeled, schema.label), schema.known)
        if schema.classes is not None:
            rows, y = keep_classes(y, schema.classes, schema.known or found, table.source)
            labeled = labeled[rows]
        elif unlabeled is True and not len(others) and "-1" in map(str, found) and len(found) > 2:
            raise InputError(
                f"-1 in {table.source} may mean unlabelled: if so, give --unlabeled-as -1, "
                "and if it is a class, list all the classes with --classes"
            )
        schema = replace(schema, known=found)
    X = schema.input_matrix(labeled)
    U = schema.input_matrix(others) if len(others) else np.empty((0, X.shape[1]))
    return Dataset(X, y, U, others.lines, labeled.lines, schema)


def match_schema(schema: Schema, table: "Table", with_label: bool) -> Schema:
    """A training set's schema, with the places that its columns have in another table."""
    training = schema.table
    if table.is_sparse and training.is_sparse:
        named = table.frame.set_axis(table.names, axis=1).reindex(columns=training.names, fill_value=0)
        return replace(schema, table=table.from_frame(named, table.source, table.words))
    inputs = [_place_in(table, schema, place) for place in schema.inputs]
    label = _place_in(table, schema, schema.label) if with_label else schema.label
    return replace(schema, table=table, inputs=inputs, label=label)


def check_same_classes(test: Schema, training: Schema) -> None:
    """New labels in place of old ones mean that the two files spell their classes differently."""
    source = test.table.source
    new = ", ".join(sorted(map(str, set(test.known) - set(training.known)))[:10])
    old = ", ".join(sorted(map(str, set(training.known) - set(test.known)))[:10])
    if new and old:
        raise InputError(f"{source} has the labels {new}, where the training set has {old}")
    if new:
        log.warning("%s has labels that the training set lacks: %s.", source, new)


def _place_in(table: "Table", schema: Schema, place: int) -> int:
    """Find a training column in another table: by name if both have a header, and else by position."""
    training = schema.table
    if table.header and training.header:
        if len(set(training.names)) == training.width:
            return Column.named(table, training.names[place]).place
        if training.keys[place] in table.keys:
            return table.keys.index(training.keys[place])
        raise InputError(f"{table.source} lacks a column of the training set, {', '.join(training.names)}")
    if table.width == training.width:
        return place
    if table.width == training.width - 1 and place != schema.label:
        return place - 1 if place > schema.label else place
    raise InputError(f"{table.source} has {table.width} columns, and the training set has {training.width}")

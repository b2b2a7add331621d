"""The table that users get: rows of data under an optional header."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.tables.cells import LABEL_NAMES, are_printed_floats, plain
from simulations.tables.column import Column
from simulations.tables.examples import Dataset, Schema, check_same_classes, match_schema, take_examples
from simulations.tables.inputs import categories_of, default_inputs, is_data
from simulations.tables.labels import Label, check_default_label
from theory.support import arguments
from theory.support.arrays import Floats, Places
from theory.support.errors import InputError

Name: TypeAlias = str | int
"""A column's name in any letter case, or its position from 1."""

Names: TypeAlias = Sequence[Name] | Name | None


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    """Rows of data under an optional header.

    ``table["age"]`` is a column, and ``table[table["age"] < 40]`` is a table of some rows.

    Parameters
    ----------
    source : str
        The file's name, for messages.
    header : list of str or None
        The columns' names, if the file has them.
    frame : pandas.DataFrame
        The cells, indexed by line. A column holds numbers if pandas could read it so, and else text.
    read_as_written : callable
        Reads the cells again as the file has them, which is slower, but exact.
    words : dict
        Words in lower case, and the numbers that they stand for.
    decimal : {".", ","}
        The decimal mark.
    has_thousands : bool
        Whether the other mark may separate thousands.
    is_sparse : bool
        Whether a column that the file does not mention is 0.

    See Also
    --------
    read_table : Makes one from a file.

    Examples
    --------
    >>> from simulations import read_table
    >>> table = read_table("examples/points.csv")
    >>> len(table), table.names
    (5, ['x', 'y'])
    """

    source: str
    header: list[str] | None
    frame: pd.DataFrame
    read_as_written: Callable[[], pd.DataFrame]
    words: Mapping[str, str]
    decimal: str = "."
    has_thousands: bool = False
    is_sparse: bool = False

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        return f"{self.source}: {len(self):,} rows of {', '.join(self.header or [f'{self.width} columns'])}"

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str | int | np.integer):
            column = Column.named(self, key if isinstance(key, str) else int(key))
            if column.holds_numbers():
                return column.floats().copy()
            codes, texts = column.distinct
            return np.array(texts, str)[codes]
        try:
            return replace(self, frame=self.frame.iloc[key])
        except (IndexError, TypeError, ValueError):
            raise InputError(f"a table takes a column, or an index of its {len(self):,} rows") from None

    @property
    def width(self) -> int:
        """The number of columns."""
        return self.frame.shape[1]

    @cached_property
    def names(self) -> list[str]:
        """The columns' names, or their positions where they have none."""
        return [name or f"column {i}" for i, name in enumerate(self.header or [""] * self.width, 1)]

    @property
    def lines(self) -> Places:
        """Where in the file each row stands."""
        return self.frame.index.to_numpy(np.intp)

    def as_written(self) -> pd.DataFrame:
        """Give every cell as the file has it.

        Returns
        -------
        pandas.DataFrame
            Indexed by line, and by the columns' places from 0.
        """
        return self.read_as_written().loc[self.frame.index, self.frame.columns]

    def floats(self, columns: Names = None) -> Floats:
        """Give some columns as floats.

        Parameters
        ----------
        columns : list of str or int, optional
            Names, or positions from 1. By default, all that hold numbers.

        Returns
        -------
        ndarray of shape (rows, columns)
            Finite numbers.
        """
        return np.array([Column.at(self, place).floats() for place in self._places(columns)]).T

    def numbers(self, columns: Names = None) -> list[list[Any]]:
        """Give some columns as exact numbers.

        Parameters
        ----------
        columns : list of str or int, optional
            Names, or positions from 1. By default, all that hold numbers.

        Returns
        -------
        list of list
            Rows of text, such as ``"1/3"``. Floats that were stored, or printed in full, stay floats.
        """
        values = [column.exact_numbers() for column in self._written(self._places(columns))]
        if are_printed_floats([x for column in values for x in column if isinstance(x, str)]):
            values = [list(map(float, column)) for column in values]
        return [list(row) for row in zip(*values, strict=True)]

    def labeled(self, label: Name | None, columns: Names) -> tuple[list[list[Any]], list[int]]:
        """Give exact points and their signs.

        Parameters
        ----------
        label : str, int or None
            The signs' column. By default it is named label or class, or stands last.
        columns : list of str or int, or None
            The coordinates. By default, all other columns that hold numbers.

        Returns
        -------
        points : list of list
            As `numbers` gives them.
        signs : list of int
            Each 0, 1 or -1.
        """
        last = self._label_place(label)
        positions = [place + 1 for place in self._places(columns) if place != last]
        return self.numbers(positions), self.signs(last + 1)[0][:, 0].tolist()

    def signs(self, columns: Names = None) -> tuple[NDArray[np.int8], list[str]]:
        """Give some columns as signs.

        Parameters
        ----------
        columns : list of str or int, optional
            Names, or positions from 1. By default, all that hold numbers.

        Returns
        -------
        signs : ndarray of shape (rows, columns)
            Each 0, 1 or -1.
        names : list of str
            The columns' names.
        """
        chosen = self._written(self._places(columns))
        return np.column_stack([column.signs() for column in chosen]), [column.name for column in chosen]

    def examples(
        self,
        label: Name | None = None,
        columns: Names = None,
        classes: Sequence[Label] | Label | None = None,
        *,
        regression: bool = False,
        unlabeled: bool | Label = False,
    ) -> Dataset:
        """Give the table's inputs and their labels.

        Parameters
        ----------
        label : str or int, optional
            The labels' column. By default it is named label or class, or stands last.
        columns : list of str or int, optional
            The inputs; a column of words becomes indicators. By default, all that hold measurements.
        classes : list, optional
            Several keep only their own rows. A single one becomes +1, against -1 for the rest.
        regression : bool, default False
            Whether the labels are real numbers.
        unlabeled : bool or label, default False
            Whether a label may be empty; or a label, such as -1, that counts as empty too.

        Returns
        -------
        Dataset
            It unpacks into ``X, y``.
        """
        if not len(self):
            raise InputError(f"no rows of {self.source} were picked")
        if regression and classes is not None:
            raise InputError("regression has no classes to choose from")
        labels = Column.at(self, self._label_place(label))
        if columns is None:
            others = [Column.at(self, place) for place in range(self.width) if place != labels.place]
            inputs = default_inputs(others, regression)
        else:
            inputs = [Column.at(self, place) for place in self._places(columns)]
        places = [column.place for column in inputs]
        if not places:
            raise InputError(f"{self.source} has no column of numbers beside the label; give --columns")
        if labels.place in places:
            raise InputError(f"{labels.name} is the label of {self.source}, so it cannot be an input")

        wanted = None if classes is None else np.atleast_1d(np.array(classes, object)).tolist()
        schema = Schema(self, places, labels.place, list(map(categories_of, inputs)), regression, wanted)
        found = take_examples(schema, unlabeled)
        if label is None and classes is None and not regression:
            check_default_label(labels, found.schema.known)
        return found

    def examples_like(self, training: Dataset) -> Dataset:
        """Give a test set, with the columns and classes of a training set.

        Parameters
        ----------
        training : Dataset
            Its columns are matched by name if both tables have a header, and else by position.

        Returns
        -------
        Dataset
            It unpacks into ``X, y``.
        """
        test = take_examples(match_schema(training.schema, self, with_label=True), unlabeled=False)
        check_same_classes(test.schema, training.schema)
        return test

    def inputs_like(self, training: Dataset) -> Floats:
        """Give the inputs of every row, with the columns of a training set.

        Parameters
        ----------
        training : Dataset
            This table needs no label column, and one is ignored.

        Returns
        -------
        ndarray of shape (rows, dim)
            The inputs.
        """
        schema = match_schema(training.schema, self, with_label=False)
        return schema.input_matrix(schema.table)

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, source: str, words: Mapping[str, str], is_sparse: bool = False
    ) -> Self:
        """Make the table of a format that knows its own names and types.

        Parameters
        ----------
        frame : pandas.DataFrame
            The cells, under their names.
        source, words, is_sparse : str, dict and bool
            As for the class.

        Returns
        -------
        Table
            Its lines are the rows' numbers.
        """
        if frame.empty:
            raise InputError(f"{source} holds no rows of numbers")
        header = None if isinstance(frame.columns, pd.RangeIndex) else list(map(str, frame.columns))
        frame = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
        return cls(source, header, frame, frame.copy, words, is_sparse=is_sparse)

    @cached_property
    def keys(self) -> list[str]:
        """The names without letter case or spacing, each with a count that tells repeats apart."""
        names = pd.Series(list(map(plain, self.names)))
        return [f"{name} {count}" for name, count in zip(names, names.groupby(names).cumcount(), strict=True)]

    def _written(self, places: list[int]) -> list[Column]:
        written = self.as_written()
        return [Column(self, place, written[place]) for place in places]

    def _places(self, columns: Names) -> list[int]:
        if columns is None:
            places = [place for place in range(self.width) if is_data(Column.at(self, place))]
        else:
            chosen = [columns] if isinstance(columns, str | int) else arguments.listed(columns, "columns")
            places = [Column.named(self, name).place for name in chosen]
        if not places:
            raise InputError(f"{self.source} has no column of numbers")
        return places

    def _label_place(self, label: Name | None) -> int:
        if label is None:
            label = next((name for name in self.header or () if plain(name) in LABEL_NAMES), None)
        return self.width - 1 if label is None else Column.named(self, label).place

"""Writing the rows that had no label, with the labels that a learner found for them."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from proofs_check.engine.files import replacing
from simulations.tables import Dataset, Table
from simulations.tables.cells import is_number

_FORMULA = re.compile(r"\s*[-+=@].", re.DOTALL)


def write_labeled_rows(path: str, train: Dataset, tables: Sequence[Table], labels: Sequence[Any]) -> None:
    """Write every column of ``tables`` as CSV, under the training table's names where they match."""
    training = train.schema.table
    rows = pd.concat(
        [_cells_by_column(table, training, train.schema.label) for table in tables], ignore_index=True
    )
    rows[training.keys[train.schema.label]] = labels
    spellings = {
        key: name for table in reversed(tables) for key, name in zip(table.keys, table.names, strict=True)
    }
    header = [_escape_formula(spellings[key]) for key in rows.columns]
    text = rows.map(_escape_formula, na_action="ignore").to_csv(header=header, index=False)
    with replacing(path) as stream:
        stream.write(text.encode())


def _cells_by_column(table: Table, training: Table, label: int) -> pd.DataFrame:
    """The cells of ``table``. If either table has no header, the columns are matched by position."""
    keys = table.keys if table.header and training.header else training.keys
    if len(keys) > table.width:
        del keys[label]
    return table.as_written().set_axis(keys, axis=1).astype(object)


def _escape_formula(cell: Any) -> Any:
    """A spreadsheet would run text that starts as a formula does, unless an apostrophe precedes it."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not is_number(cell) else cell

"""A guarantee from a table of losses, or of true labels and predictions."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

import theory
from simulations.evaluation import bounded_losses
from simulations.tables import Table
from simulations.tables.column import Column
from simulations.tables.labels import Label, meaning, read_classes, unlabeled_rows
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError

_POSITIVE = {1, "true", "yes"}
_NEGATIVE = {0, -1, "false", "no"}


def certify_table(
    table: Table,
    settings: dict[str, Any],
    losses: str | None = None,
    truth: str | None = None,
    prediction: str | None = None,
    versus: str | None = None,
    loss: str | None = None,
    loss_range: Any = None,
    groups: str | None = None,
    by: str | None = None,
) -> "theory.Guarantee | theory.Guarantees | theory.Difference":
    """The command's options name the table's columns. A table of one column holds losses."""
    if losses is None and truth is None and table.width == 1:
        losses = "1"
    has_losses = losses is not None and (truth, prediction, loss) == (None, None, None)
    has_predictions = losses is None and None not in (truth, prediction)
    if not (has_losses or has_predictions):
        raise click.UsageError(
            "give --losses, or --truth and --prediction with a --loss;"
            f" the columns are {', '.join(table.names):.200}"
        )
    name = arguments.one_of(loss or "zero-one", "--loss", bounded_losses.LOSSES)

    def losses_in(column: str) -> Floats:
        if truth is None:
            return Column.named(table, column).floats()
        return _losses(name, Column.named(table, truth), Column.named(table, column))

    found = losses_in(str(prediction if losses is None else losses))
    settings = settings | {"loss_range": loss_range or bounded_losses.default_range(name)}
    if groups is not None:
        settings["groups"] = _names(Column.named(table, groups))
    if versus is not None:
        others = by, settings.pop("d_vc", None), settings.pop("growth", None)
        if any(option is not None for option in others):
            raise click.UsageError("--versus compares two models on one test set, so give no --by or --d-vc")
        settings.pop("two_sided", None)
        return theory.certify_difference(found, losses_in(versus), **settings)
    if by is not None:
        return theory.certify_each(found, _names(Column.named(table, by)), **settings)
    return theory.certify(losses=found, **settings)


def _losses(loss: str, truth: Column, predictions: Column) -> Floats:
    if truth.place == predictions.place:
        raise InputError(f"{truth} cannot be both the truth and the prediction")
    if loss == "zero-one":
        return _zero_one_losses(truth, predictions)
    if loss == "brier":
        return _brier_losses(truth, predictions)
    return bounded_losses.regression_losses(loss, truth.floats(), predictions.floats())


def _zero_one_losses(truth: Column, predictions: Column) -> Floats:
    y, classes = _classes(truth, known=())
    predicted, predicted_classes = _classes(predictions, known=classes)
    true_names = set(map(str, classes))
    predicted_names = set(map(str, predicted_classes))
    # If each column has a class that the other lacks, they probably name the classes differently.
    if (new := predicted_names - true_names) and true_names - predicted_names:
        raise InputError(
            f"{predictions} has the label {min(new)}, which {truth.name} spells differently or lacks"
        )
    return np.asarray(predicted.astype(str) != y.astype(str), float)


def _brier_losses(truth: Column, probabilities: Column) -> Floats:
    y, classes = _classes(truth, known=())
    meanings = {label: meaning(str(label)) for label in classes}
    if len(classes) > 2 or not set(meanings.values()) <= _POSITIVE | _NEGATIVE:
        raise InputError(
            f"for the Brier loss, {truth} must hold 1 and 0 or -1, true and false, or yes and no"
        )
    positive = [label for label, meant in meanings.items() if meant in _POSITIVE]
    chances = probabilities.floats()
    both = np.column_stack([1 - chances, chances])
    return bounded_losses.brier_losses(np.isin(y, positive), both, np.array([False, True]))


def _classes(column: Column, known: Sequence[Label]) -> tuple[NDArray[Any], list[Label]]:
    """As ``read_classes``, for a column in which every row needs a class."""
    unlabeled_rows(column, unlabeled=False)
    if column.is_parsed and (column.floats() % 1).any():
        raise InputError(f"{column} holds no classes; for numbers, give --loss brier, absolute or squared")
    return read_classes(column, known)


def _names(column: Column) -> NDArray[Any]:
    """Each row's part or group. Entries that mean the same get one name: a whole number, or the first."""
    unlabeled_rows(column, unlabeled=False)
    codes, texts = column.distinct
    if column.is_parsed:  # Equal numbers are already merged, and there may be millions.
        names = [text.removesuffix(".0") for text in texts]
    else:
        meanings = list(map(meaning, texts))
        first_spellings = dict(zip(reversed(meanings), reversed(texts), strict=True))
        names = [str(meant) if isinstance(meant, int) else first_spellings[meant] for meant in meanings]
    return np.array(names, object)[codes]

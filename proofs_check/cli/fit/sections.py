"""The sections of the answer that `fit` prints."""

from collections import Counter
from typing import Any, NamedTuple

from sklearn.base import is_regressor

from proofs_check.cli import learner_options
from proofs_check.cli.certify import guarantee_fields
from proofs_check.cli.fit.data import FitData
from proofs_check.cli.fit.labeled_rows import write_labeled_rows
from simulations.evaluation import fitted_model, rules
from simulations.learners.common import protocol
from theory.support.formatting import counted, show
from theory.support.numbers import Number

MAX_LABELS_SHOWN = 20

_ERROR_TITLES = {"e_in": "E_in", "e_out": "E_test", "e_out_of_last_weights": "E_test of the last weights"}


class Section(NamedTuple):
    """The same facts in two forms: fields for ``--json``, and lines of text."""

    fields: dict[str, Any]
    lines: list[str]


def setting(name: str, model: Any, data: FitData, seed: int | None) -> Section:
    """The learner, the data, the parameters and the classes."""
    *columns, label = data.train.schema.names
    fields = {"learner": name, "n": len(data.train.y), "columns": columns, "label": label}
    lines = [f"{name} on {data.train!r}"]
    settings = learner_options.spelled_settings(model)
    if seed is not None:
        settings.append(f"seed {seed}")
    if settings:
        lines.append(f"Settings: {', '.join(settings)}")
    if not is_regressor(model):
        fields["classes"] = classes = model.classes_.tolist()
        if len(kept := list(data.train.schema.classes or ())) == 1:
            lines.append(f"Classes: +1 is {kept[0]}, and -1 is the rest")
        elif len(classes) != 2:
            lines.append(f"Classes: {', '.join(map(str, classes))}")
        elif classes != [-1, 1]:
            lines.append(f"Classes: +1 is {classes[1]}, and -1 is {classes[0]}")
    return Section(fields | {"settings": learner_options.settings(model), "seed": seed}, lines)


def stopping(model: Any) -> Section:
    """Why an iterative learner stopped."""
    summary = protocol.summary(model)
    if summary.stop_reason is None:
        return Section({}, [])
    fields = {"converged": bool(summary.converged), "stop_reason": summary.stop_reason}
    return Section(fields, [summary.stop_reason])


def hypothesis(model: Any, data: FitData) -> Section:
    """The weights, threshold, means and priors that were found."""
    summary = protocol.summary(model)
    names = data.train.schema.names
    arrays = {"weights": summary.weights, "means": summary.means, "priors": summary.priors}
    fields = {key: array.tolist() for key, array in arrays.items() if array is not None}
    if rule := summary.threshold_rule:
        fields |= {"feature": names[rule.feature], "threshold": rule.threshold, "sign": rule.sign}
    return Section(fields, rules.describe(model, names, *data.samples))


def errors(model: Any, data: FitData) -> Section:
    """The work done, and the errors on the training set and the test set."""
    lines = []
    if work := protocol.summary(model).work:
        lines.append("Work: " + ", ".join(f"{unit} {count:,}" for unit, count in work.items()))
    measures = fitted_model.measures(model, *data.samples)
    for key, title in _ERROR_TITLES.items():
        examples = data.train if key == "e_in" else data.test
        if examples and key in measures:
            n = len(examples.y)
            what = "mean squared error on" if is_regressor(model) else f"{round(measures[key] * n):,} of"
            lines.append(f"{title} = {show(measures[key])} ({what} {n:,})")
    n_test = len(data.test.y) if data.test else None
    return Section({"e_out": None, "n_test": n_test} | measures, lines)


def guarantee(model: Any, data: FitData, delta: Number, m: int) -> Section:
    """A limit on E_out, or the reason why there is none."""
    found = fitted_model.guarantee(model, *data.samples, data.unlabeled, delta=delta, m=m)
    if isinstance(found, str):
        fields = {"e_out_limit": None, "guarantee": None, "no_guarantee": found}
        return Section(fields, [f"No limit on E_out: {found}."])
    return Section({"e_out_limit": found.e_out_limit, "guarantee": guarantee_fields(found)}, [repr(found)])


def labels_found(model: Any, data: FitData, out: str | None) -> Section:
    """The labels that a semi-supervised learner gave the unlabelled rows. They go to the file ``out``."""
    labels = model.transduction_.tolist()
    lines = ["No row was unlabelled."]
    if labels:
        counts = ", ".join(f"{count:,} as {label}" for label, count in Counter(labels).most_common())
        lines = [f"Labels found for {len(labels):,}" + ("" if is_regressor(model) else f": {counts}")]
    if out is not None:
        write_labeled_rows(out, data.train, data.unlabeled_tables, labels)
    else:
        rows = (f"{table.source}, line {line}" for table in data.unlabeled_tables for line in table.lines)
        lines += [f"  {row}: {label}" for row, label in zip(rows, labels[:MAX_LABELS_SHOWN], strict=False)]
        if len(labels) > MAX_LABELS_SHOWN:
            lines.append("  ... --out FILE writes them all.")
    return Section({"transduction": labels}, lines)


def repeated_fits(model: Any, data: FitData, trials: str, seed: int | None) -> Section:
    """The mean errors and work of a randomized learner, over more fits to the same data."""
    means = fitted_model.repeat(model, data.fit, *data.samples, trials=trials, seed=seed)
    count = means["e_in"].trials
    lines = [f"Means of {counted(count, 'more fit')}, ± a standard error:"]
    lines += [f"  {_ERROR_TITLES.get(key, key)} = {mean.brief()}" for key, mean in means.items()]
    return Section({"trials": count, "repeated": {key: mean.as_dict() for key, mean in means.items()}}, lines)

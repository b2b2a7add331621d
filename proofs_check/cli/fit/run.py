"""What `fit` does: read the files, fit the model, and print each section of the answer."""

from typing import Any

from proofs_check.cli.common import options
from proofs_check.cli.common.output import print_json, say
from proofs_check.cli.fit import sections
from proofs_check.cli.fit.data import read_data
from proofs_check.cli.fit.halting import explain_halting
from simulations.runner import read_seed
from theory.guarantees.methods import read_delta
from theory.support import arguments


def fit_and_print(name: str, model: Any, *, as_json: bool, delta: str, m: str, **given: Any) -> None:
    """``given`` holds the other options, which differ from learner to learner."""
    risk = read_delta(delta)
    n_models = arguments.whole(m, "m")
    for output in (given.get("out"), given["plot"]):
        options.check_not_an_input(output, given["train"], given["test"], given.get("unlabeled"))
    data = read_data(model, given)
    seed = None
    if "seed" in given:
        seed = read_seed(given["seed"])
        model.set_params(random_state=seed)

    data.fit(model)

    answer = [
        sections.setting(name, model, data, seed),
        sections.stopping(model),
        sections.hypothesis(model, data),
        sections.errors(model, data),
        sections.guarantee(model, data, risk, n_models),
    ]
    if "why" in given:
        answer.append(explain_halting(model, data.train, was_asked=given["why"]))
    if data.unlabeled is not None:
        answer.append(sections.labels_found(model, data, given["out"]))
    if given.get("trials") is not None:
        answer.append(sections.repeated_fits(model, data, given["trials"], seed))

    if given["plot"] is not None:
        from proofs_check import figures

        X, y = data.train
        figures.save(model, given["plot"], X=X, y=y, unlabeled=data.unlabeled, names=data.train.schema.names)
    if as_json:
        print_json({key: value for section in answer for key, value in section.fields.items()})
    else:
        say("\n".join(line for section in answer for line in section.lines))

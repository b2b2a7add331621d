"""Filling the templates with results."""

import json
import os
import platform
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from proofs_check import figures
from proofs_check.engine import catalogue, checking, wording
from proofs_check.engine.files import replacing
from proofs_check.engine.jobs import Job, started
from proofs_check.engine.lab import FALSE_ALARMS
from proofs_check.engine.results import Result
from proofs_check.engine.topics import Topic
from proofs_check.engine.verdicts import Verdict
from proofs_check.report import lesson, playground_links, statements, typesetting
from proofs_check.report.commands import recheck_command, report_options
from proofs_check.report.embedded_figures import Picture, picture
from proofs_check.report.explaining import Explainer, anchor
from proofs_check.report.explorables.views import ViewTable, compute_views, explorables
from proofs_check.report.font import font_for
from proofs_check.report.outline import Chapter, outline
from proofs_check.report.proofs import Proofs
from theory import InputError
from theory.support import arguments
from theory.support.formatting import counted

TITLE = "Why learning is feasible"

_PACKAGES = ("shatterlab", "sympy", "python-flint", "numpy", "scipy", "numba", "scikit-learn", "matplotlib")


def write_report(
    path: str | os.PathLike[str] = "shatterlab-report.html",
    *,
    chapters: Iterable[str | Topic] | str | Topic | None = None,
    title: str | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
) -> list[Result]:
    """Check claims, and write the report: one interactive HTML file that needs no network.

    Parameters
    ----------
    path : str or path-like, default "shatterlab-report.html"
        The file to write. It is replaced only once the page is complete. If ``shatterlab-playground.html``
        lies beside it, the interactive pictures link to that.
    chapters : str, Topic or an iterable of them, optional
        Names from `chapters`, or topics of your own. By default, the whole catalogue.
    title : str, optional
        The page's heading. By default, a report of chosen chapters is named after them.
    seed : int, optional
        The random seed. The same seed gives the same page, byte for byte.
    executor : concurrent.futures.Executor, optional
        Checks the claims and draws the pictures in parallel. The page is the same.

    Returns
    -------
    list of Result
        One for each claim. A claim that fails is shown as such, and raises no error.

    Raises
    ------
    InputError
        If a chapter or a figure is unknown, a formula cannot be typeset, or the file cannot be written.

    See Also
    --------
    check_all : Check claims without writing a page.

    Examples
    --------
    >>> from proofs_check import write_report
    >>> results = write_report("week3.html", chapters=["growth"], seed=0)  # doctest: +SKIP
    """
    topics = catalogue.choose_chapters(chapters)
    if not (claims := [claim for topic in topics for claim in topic.claims]):
        raise InputError("a report needs a chapter with at least one claim")
    _check_texts(topics, title)
    with replacing(path) as stream:
        results = checking.check_all(claims, seed=seed, executor=executor)
        has_playground = Path(path).with_name(playground_links.PLAYGROUND_FILE).is_file()
        stream.write(report_html(results, topics, title, executor, has_playground).encode())
    return results


def report_html(
    results: Sequence[Result],
    topics: Sequence[Topic] | None = None,
    title: str | None = None,
    executor: Executor | None = None,
    has_playground: bool = False,
) -> str:
    """The page for the results of one run."""
    parts = outline(topics or catalogue.choose_chapters(None), results)
    chapters = [chapter for part in parts for chapter in part.chapters]
    by_id = {result.claim.id: result for result in results}
    seed = results[0].seed
    with (
        started("Drawing figures", _figure_jobs(results), executor) as finish_pictures,
        started("Computing explorables", _explorable_jobs(results), executor) as finish_views,
    ):
        steps = lesson.steps()
        proofs = Proofs(results)
        pictures: dict[str, Picture] = finish_pictures()
        views: dict[str, ViewTable] = finish_views()
    has_lesson = all(id in by_id for step in steps for id in step.claims)
    heading = title or (TITLE if has_lesson else _handout_title(chapters))
    tally = Counter(result.verdict for result in results)
    false_alarm_probability = max(FALSE_ALARMS, len(results) * checking.false_alarms_per_claim())
    templates = _templates()
    templates.globals["playground_links"] = playground_links.LINKS if has_playground else {}
    body = templates.get_template("body.html").render(
        title=heading,
        results=by_id,
        numbers={result.claim.id: number for one in chapters for number, result in one.results.items()},
        parts=parts,
        chapters=chapters,
        steps=steps if has_lesson else [],
        conclusion=lesson.conclusion(),
        tally={verdict: tally[verdict] for verdict in Verdict if tally[verdict]},
        proofs=proofs,
        pictures=pictures,
        explorables=explorables(),
        views=views,
        seed=seed,
        options=report_options([chapter.topic for chapter in chapters], title),
        false_alarms=f"1 in {int(1 / false_alarm_probability):,}",
        versions={name: version(name) for name in _PACKAGES} | {"Python": platform.python_version()},
    )
    data = json.dumps(
        {id: one._asdict() for id, one in views.items()}, ensure_ascii=False, separators=(",", ":")
    )
    return templates.get_template("page.html").render(
        title=heading, body=Markup(body), views=Markup(data.replace("</", r"<\/")), font=font_for(body + data)
    )


def _handout_title(chapters: Sequence[Chapter]) -> str:
    if len(chapters) > 3:
        return f"Chapters {', '.join(chapter.number for chapter in chapters)}"
    return " · ".join(chapter.topic.title for chapter in chapters)


def _figure_jobs(results: Sequence[Result]) -> dict[str, Job]:
    """The figure of each claim that has one, by the claim's id."""
    return {
        result.claim.id: Job(partial(picture, result.claim.figure, result.seed), not result.claim.is_own)
        for result in results
        if result.claim.figure
    }


def _explorable_jobs(results: Sequence[Result]) -> dict[str, Job]:
    """The views of these claims' explorables, by the explorables' ids."""
    seeds = {result.claim.id: result.seed for result in results}
    return {
        id: Job(partial(compute_views, id, seeds[one.claim]))
        for id, one in explorables().items()
        if one.claim in seeds
    }


def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    names = "formula", "prose", "paragraphs", "heading", "plain", "bare"
    filters: dict[str, Any] = {name: getattr(typesetting, name) for name in names}
    filters |= {"statement": statements.statement, "fact": statements.fact}
    explainer = Explainer()
    environment.filters.update(
        filters, recheck=recheck_command, counted=counted, explain=explainer.explain, anchor=anchor
    )
    environment.globals.update(glossary=explainer.glossary)
    return environment


def _check_texts(topics: Sequence[Topic], title: str | None) -> None:
    """Refuse a formula that cannot be typeset, or an unknown figure, before the slow work."""
    wording.require_intact(title or TITLE, "the report's title")
    _check_typesetting("the report's title", [title or TITLE])
    for topic in topics:
        for claim in topic.claims:
            texts = claim.title, claim.statement, claim.not_covered
            _check_typesetting(f"{claim.place}: the claim {claim.id}", texts, claim.figure)
        _check_typesetting(f"the topic “{topic.title}”", [topic.title, topic.question, topic.introduction])


def _check_typesetting(where: str, texts: Iterable[str], figure: str | None = None) -> None:
    try:
        for text in texts:
            typesetting.prose(text)
        if figure:
            arguments.one_of(figure, "figure", figures.figure_names())
    except InputError as error:
        raise InputError(f"{where}: {error}") from error

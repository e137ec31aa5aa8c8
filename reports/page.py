"""The report as one HTML file that needs no network, and results as a notebook shows them."""

import base64
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from gin_sim.reports.findings import finding, remarks
from gin_sim.reports.layout import MOST_LINES_AT_A_GLANCE, ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.study import Study
from gin_sim.reports.terms import Terms
from gin_sim.simulator.job.manifest import spec
from gin_sim.simulator.job.rulebook import OPTIONS
from gin_sim.simulator.notation import one_line, written

MOST_LINES = 300

_TEMPLATES = Environment(
    loader=PackageLoader("gin_sim.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


class Picture(NamedTuple):
    entry: ChartEntry
    png: bytes
    description: str
    wording: str

    @property
    def address(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"


def _rules(study: Study) -> list[tuple[str, str, str]]:
    values = {key: written(value) for key, value in study.job.rules.items()}
    for axis in study.job.axes:
        if axis.player is None:
            values[axis.key] = f"{written(axis.values[0])} to {written(axis.values[-1])}"
    return [(key, value, OPTIONS[key].help) for key, value in values.items()]


def _strategies(study: Study) -> list[tuple[str, str, str]]:
    return [
        (one_line(each.typed), one_line(each.summary), spec("", each.defaults).lstrip(":"))
        for each in study.job.strategies
    ]


def _named(study: Study) -> dict[str, str]:
    players = study.job.players
    return {one_line(each.name): one_line(each.spec) for each in players if each.is_named}


def report(
    study: Study, layout: Layout, listings: Mapping[str, Listing], pictures: Sequence[Picture]
) -> str:
    """Each table follows the first chart drawn from it, and those with no chart come last."""
    waiting = {name: listing for name, listing in listings.items() if listing.length}
    sections = [
        (picture, [(name, waiting.pop(name)) for name in picture.entry.tables if name in waiting])
        for picture in pictures
    ]
    details = (section for section in sections if section[0].entry.topic)
    return render(
        "report.html",
        study=study,
        finding=finding(study, layout),
        remarks=[*remarks(study, layout), *filter(None, [layout.advice(study)])],
        leading=[it for it in sections if not it[0].entry.topic],
        details=[
            (topic, list(its)) for topic, its in groupby(details, lambda it: it[0].entry.topic)
        ],
        loose=list(waiting.items()),
        terms=Terms(layout.terms),
        most=MOST_LINES,
        rules=_rules(study),
        strategies=_strategies(study),
        named=_named(study),
        command=one_line(study.command),
    )


def notebook(study: Study, layout: Layout) -> str:
    return render(
        "notebook.html",
        study=study,
        finding=finding(study, layout),
        remarks=[*remarks(study, layout), *filter(None, [layout.advice(study)])],
        listings=layout.glance(study),
        most=MOST_LINES_AT_A_GLANCE,
    )

"""The report as one HTML file that needs no network, and results as a notebook shows them."""

import base64
import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from gin_sim.reports.findings import finding, remarks
from gin_sim.reports.layout import MOST_LINES_AT_A_GLANCE, ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.puzzles.answers import tap_of
from gin_sim.reports.puzzles.faces import rank_of, suit_of, with_faces
from gin_sim.reports.puzzles.puzzle import MARK_WORDS, UNITS
from gin_sim.reports.study import Study
from gin_sim.reports.terms import Terms
from gin_sim.simulator.job.manifest import spec
from gin_sim.simulator.job.rulebook import OPTIONS
from gin_sim.simulator.notation import one_line, written

if TYPE_CHECKING:
    from gin_sim.reports.figure import Chart

MOST_LINES = 300
_NUMBER = r"[-+]?\d(?:[\d,.]*\d)?%?"
_FIGURE_OR_FLAG = re.compile(rf"{_NUMBER}(?: to | ± |–){_NUMBER}|(?<!\S)--[a-z-]+")


def unbroken(text: str) -> Markup:
    """Return text as HTML in which no line ends inside the likes of `3 to 5` or `--games`."""
    return Markup(_FIGURE_OR_FLAG.sub(r'<span class="whole">\g<0></span>', str(escape(text))))


def with_code(text: str) -> Markup:
    """Return a docstring as HTML, in which what is between backticks is set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def address_of(contents: bytes, media_type: str) -> str:
    """Return an address that holds a whole file, so that the page needs no other."""
    return f"data:{media_type};base64,{base64.b64encode(contents).decode()}"


_TEMPLATES = Environment(
    loader=PackageLoader("gin_sim.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    function.__name__: function
    for function in (
        address_of,
        one_line,
        rank_of,
        suit_of,
        tap_of,
        unbroken,
        with_code,
        with_faces,
    )
}
_TEMPLATES.globals |= {"MARK_WORDS": MARK_WORDS, "UNITS": UNITS}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


class Picture(NamedTuple):
    """A chart on the page, which crops its PNG to the drawing and has the other words as text."""

    entry: ChartEntry
    png: bytes
    title: str
    caption: str
    wording: str
    shape: float  # the drawing's width, over its height
    share_above: float  # of all that is cropped


def picture_of(entry: ChartEntry, chart: "Chart") -> Picture:
    width, height = chart.get_size_inches()
    cropped = chart.above_drawing + chart.below_drawing
    return Picture(
        entry,
        chart.png(),
        chart.title,
        chart.caption,
        chart.wording(),
        shape=width / (height - cropped),
        share_above=chart.above_drawing / cropped,
    )


def _rules(study: Study) -> list[tuple[str, str, str]]:
    """Return each rule's name, its value or swept range, and its meaning."""
    values = {key: written(value) for key, value in study.job.rules.items()}
    for axis in study.job.axes:
        if axis.player is None:
            values[axis.key] = f"{written(axis.values[0])} to {written(axis.values[-1])}"
    return [(key, value, OPTIONS[key].help) for key, value in values.items()]


def _strategies(study: Study) -> list[tuple[str, str, str]]:
    """Return each strategy's name, its summary, and its defaults as a SPEC would give them."""
    strategies = []
    for source in study.job.strategies:
        defaults = spec("", source.defaults).lstrip(":")
        strategies.append((one_line(source.typed), one_line(source.summary), defaults))
    return strategies


def _named(study: Study) -> dict[str, str]:
    """Return the SPEC of each player that was given a name."""
    named = [player for player in study.job.players if player.is_named]
    return {one_line(player.name): one_line(player.spec) for player in named}


def _remarks_and_advice(study: Study, layout: Layout) -> list[str]:
    advice = layout.advice(study)
    return [*remarks(study, layout), advice] if advice else remarks(study, layout)


class _Section(NamedTuple):
    """A chart, and the tables that follow it, with their names."""

    picture: Picture
    listings: list[tuple[str, Listing]]

    @property
    def topic(self) -> str:
        """The heading under which it is kept a click away. It has none if it is shown at once."""
        return self.picture.entry.topic


def report(
    study: Study,
    layout: Layout,
    listings: Mapping[str, Listing],
    sheets: Mapping[str, bytes],
    pictures: Sequence[Picture],
) -> str:
    """Return the page. A table follows the first chart drawn from it, or else comes after all.

    `sheets` has each table's CSV file, under the table's name.
    """
    unplaced = {name: listing for name, listing in listings.items() if listing.rows}
    sections = []
    for picture in pictures:
        names = [name for name in picture.entry.tables if name in unplaced]
        sections.append(_Section(picture, [(name, unplaced.pop(name)) for name in names]))

    details = [section for section in sections if section.topic]
    by_topic = groupby(details, key=lambda section: section.topic)
    return render(
        "report.html",
        study=study,
        finding=finding(study, layout),
        remarks=_remarks_and_advice(study, layout),
        opening=layout.opening(study),
        sheets=sheets,
        leading=[section for section in sections if not section.topic],
        details=[(topic, list(its_sections)) for topic, its_sections in by_topic],
        themes=layout.themes(study),
        loose=list(unplaced.items()),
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
        remarks=_remarks_and_advice(study, layout),
        listings=layout.glance(study),
        most=MOST_LINES_AT_A_GLANCE,
    )

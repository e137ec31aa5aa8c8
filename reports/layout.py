"""What a kind of job shows. The terminal, the page and `Results` know nothing else about it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from gin_sim.reports.listing import Listing
from gin_sim.reports.puzzles.puzzle import Theme
from gin_sim.reports.study import Study

MOST_LINES_AT_A_GLANCE = 30


class ChartEntry(NamedTuple):
    """`draw` is given the study, then these tables. The page shows them under the chart."""

    name: str
    draw: Callable[..., Any]
    tables: tuple[str, ...]
    topic: str = ""  # of a detail, which the page keeps a click away under this heading


class Layout(NamedTuple):
    finding: Callable[[Study], str]
    tables: Sequence[Callable[[Study], Listing]]  # named for their functions; the main one first
    at_a_glance: Callable[[Study], Sequence[Listing]]  # the few that a terminal or notebook shows
    charts: Callable[[Study], Sequence[ChartEntry]]  # a function, so that matplotlib loads late
    remarks: Callable[[Study], list[str]] = lambda study: []
    advice: Callable[[Study], str] = lambda study: ""  # which player to use, as a last line
    opening: Callable[[Study], Sequence[Listing]] = lambda study: []  # next to the page's finding
    themes: Callable[[Study], Sequence[Theme]] = lambda study: []  # the page's puzzles
    terms: Mapping[str, str] = {}  # its own meanings, for terms that it counts in its own way

    def glance(self, study: Study) -> list[Listing]:
        return [listing for listing in self.at_a_glance(study) if listing.length]

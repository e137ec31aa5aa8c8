"""A table in its two forms: rows of full precision, and the columns that people are shown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gin_sim.reports.objectives import POINTS
from gin_sim.reports.wording import NOTHING, Reading, percent, reading
from gin_sim.simulator.stats.summaries import PERCENTILES, Row


class Column(NamedTuple):
    heading: str
    cells: list[str]
    is_words: bool = False


class Listing(NamedTuple):
    """`rows` become the DataFrame and the CSV. With no `columns`, a chart is its readable form."""

    rows: list[Row]
    title: str = ""
    columns: Sequence[Column] = ()
    note: str = ""
    keys: list[str] | None = None  # of a table that may have no rows to take them from

    @property
    def length(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @property
    def wording(self) -> str:
        """All its words but for the cells."""
        return " ".join([self.title, *(column.heading for column in self.columns), self.note])

    def lines(self, most: int) -> list[tuple[str, ...]]:
        """Return the cells of its first `most` lines."""
        return list(zip(*(column.cells[:most] for column in self.columns), strict=True))


def words(heading: str, cells: Iterable[str]) -> Column:
    return Column(heading, list(cells), is_words=True)


def names(heading: str, rows: list[Row], key: str) -> Column:
    return words(heading, (row[key] for row in rows))


def counts(heading: str, rows: list[Row], key: str) -> Column:
    return Column(heading, [NOTHING if row[key] is None else f"{row[key]:,}" for row in rows])


def means(heading: str, rows: list[Row], key: str) -> Column:
    return Column(heading, [reading(row, key).plus_minus for row in rows])


def with_intervals(heading: str, readings: list[Reading]) -> list[Column]:
    return [
        Column(heading, [measured.figure for measured in readings]),
        Column("95% interval", [measured.interval for measured in readings]),
    ]


def rates(heading: str, rows: list[Row], key: str = "win_rate") -> list[Column]:
    return with_intervals(heading, [percent(row, key) for row in rows])


def net_points(rows: list[Row]) -> Column:
    return Column("Net points", [POINTS.of(row).plus_minus for row in rows])


def both_objectives(rows: list[Row], heading: str = "Win rate") -> list[Column]:
    return [*rates(heading, rows), net_points(rows)]


def standings(rows: list[Row]) -> list[Column]:
    return [*both_objectives(rows), means("Mean score", rows, "mean_score")]


def quantile_columns(rows: list[Row]) -> list[Column]:
    columns = [counts("Count", rows, "count")]
    for key, percentile in PERCENTILES.items():
        heading = "Median" if percentile == 50 else f"{percentile}%"
        columns.append(counts(heading, rows, key))
    return columns

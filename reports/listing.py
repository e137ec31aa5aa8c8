"""A table in its two forms: rows of full precision, and the columns that people are shown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gin_sim.reports.objectives import POINTS
from gin_sim.reports.wording import NOTHING, Reading, percent, reading
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import PERCENTILES, Row


class Column(NamedTuple):
    heading: str
    cells: list[str]
    is_words: bool = False
    is_players: bool = False  # a table that is cut short keeps some of each one's lines


class Listing(NamedTuple):
    """`rows` become the DataFrame and the CSV. With no `columns`, a chart is its readable form."""

    rows: list[Row]
    title: str = ""
    columns: Sequence[Column] = ()
    note: str = ""
    keys: list[str] | None = None  # of a table that may have no rows to take them from
    together: int = 1  # the lines come in runs of this many, which are kept or cut as one

    @property
    def length(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @property
    def wording(self) -> str:
        """All its words but for the cells."""
        return " ".join([self.title, *(column.heading for column in self.columns), self.note])

    def lines(self, most: int) -> list[tuple[str, ...]]:
        """Return the cells of about `most` lines, in order: the first few of each player.

        Every player has a line, even if there are then more than `most`.
        """
        lines = list(zip(*(column.cells for column in self.columns), strict=True))
        runs = [range(at, at + self.together) for at in range(0, len(lines), self.together)]
        depths = self._depths(runs)
        shallowest_first = sorted(range(len(runs)), key=lambda number: depths[number])
        count = max(most // self.together, depths.count(0))
        return [lines[at] for number in sorted(shallowest_first[:count]) for at in runs[number]]

    def _depths(self, runs: list[range]) -> list[int]:
        """Return, for each run of lines, how many earlier runs have its least-seen player."""
        columns = [column for column in self.columns if column.is_players]
        seen: Counter[str] = Counter()
        depths = []
        for run in runs:
            # A table without players is cut as if all its lines were one player's.
            its_players = {column.cells[at] for column in columns for at in run} or {""}
            depths.append(min(seen[player] for player in its_players))
            seen.update(its_players)
        return depths

    def what_is_shown(self, count: int) -> str:
        """Say which lines are left, when it is cut to this many."""
        if any(column.is_players for column in self.columns):
            return f"These are {count:,} of the {self.length:,} rows: each player's first ones."
        return f"These are the first {count:,} of {self.length:,} rows."


def words(heading: str, cells: Iterable[str]) -> Column:
    return Column(heading, list(cells), is_words=True)


def names(heading: str, rows: list[Row], key: str) -> Column:
    return words(heading, (row[key] for row in rows))


def player_names(heading: str, rows: list[Row], key: str = "player") -> Column:
    return Column(heading, [one_line(row[key]) for row in rows], is_words=True, is_players=True)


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

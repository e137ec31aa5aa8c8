"""The results of a job, as the Python API returns them.

pandas, matplotlib and jinja2 are slow to import, so each is loaded only by what needs it.
"""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from gin_sim.job_kind import JobKind
from gin_sim.reports import findings
from gin_sim.reports.layout import ChartEntry
from gin_sim.reports.listing import Listing
from gin_sim.reports.preload import import_libraries
from gin_sim.reports.study import Study
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.command_lines import job_command
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.notation import read_path
from gin_sim.simulator.stats.summaries import InPython, Summary
from gin_sim.simulator.store.ledger import write_each
from gin_sim.simulator.store.migrations import BEFORE_1_2

if TYPE_CHECKING:
    from pandas import DataFrame
    from typing_extensions import TypeVar  # type checkers have it, and it takes a default

    from gin_sim.reports.figure import Chart

    Found = TypeVar("Found", default=Any, covariant=True)
else:
    from typing import TypeVar

    Found = TypeVar("Found", covariant=True)


class Results(Generic[Found]):
    """What a job found: as a sentence, as tables and as charts.

    Example:
        >>> results = gin_sim.run(["greedy", "simple", "simple"], games=300, seed=1)
        >>> list(results.players["name"])
        ['greedy', 'simple', 'simple']
    """

    def __init__(self, state: JobState, kind: JobKind) -> None:
        self._state = state
        self._kind = kind
        self._layout = self._kind.layout
        self._unsaved: dict[int, Any] = {}  # its functions and objects as they began, for `replay`
        self._drawn: dict[str, Chart] = {}

    @cached_property
    def _study(self) -> Study:
        """The summary, with all else that a report is made from."""
        job = self._state.job
        summary = {**self._common_summary(), **self._kind.summarise(self._state)}
        command = job_command(job, self._kind.flags(job))
        return Study(self._state, summary, self._kind.figures, command)

    def _common_summary(self) -> Summary:
        """Return the keys that the JSON of every job begins with."""
        state = self._state
        job = state.job
        # A job is played in stages, and a *tally* holds the totals of one stage that has results.
        tallies = state.counted
        if not tallies:
            raise BadInput(
                "The job stopped before it had any results. `gin-sim resume` goes on with it."
            )
        games_by_stage = [sum(state.games(tally)) for tally in tallies]  # over each stage's tables
        unfinished_by_stage = [int(tally.totals["unfinished"].sum()) for tally in tallies]
        summary = Summary(
            seed=job.seed,
            rules=job.rules,
            objective=job.objective,
            games=sum(games_by_stage),
            unfinished=sum(unfinished_by_stage),
            seconds=sum(tally.seconds for tally in tallies),
            partial=not state.finished,
            in_python=self._players_in_python(),
        )
        # `margin` gives a stage's widest half-interval. A kind of job with no precision lacks it.
        if job.precision and self._kind.margin:
            widest = max(self._kind.margin(job, tally) for tally in tallies)
            reached = state.finished and widest <= job.precision
            summary["precision"] = {"wanted": job.precision, "widest": widest, "reached": reached}
        return summary

    def _players_in_python(self) -> list[InPython]:
        """Return each player that was not compiled, once, with the reason."""
        job = self._state.job
        reasons = {player.name: job.strategies[player.strategy].in_python for player in job.players}
        return [{"name": name, "reason": reason} for name, reason in reasons.items() if reason]

    @cached_property
    def _listings(self) -> dict[str, Listing]:
        return {make.__name__: make(self._study) for make in self._layout.tables}

    def _sheets(self) -> dict[str, bytes]:
        """Return each table's CSV file, under the table's name."""
        from gin_sim.reports.frames import as_csv

        return {name: as_csv(table).encode() for name, table in self.tables.items()}

    @property
    def summary(self) -> Found:
        """All that `--format json` prints."""
        return self._study.summary  # type: ignore[return-value]

    @property
    def folder(self) -> Path | None:
        """Where the job is saved, if it is."""
        return self._state.folder

    @property
    def seed(self) -> int:
        return self._state.job.seed

    @property
    def finding(self) -> str:
        """A plain sentence or two, no surer than the intervals."""
        return findings.finding(self._study, self._layout)

    @cached_property
    def tables(self) -> "dict[str, DataFrame]":
        """Every table by name, the main one first."""
        from gin_sim.reports.frames import frame

        return {name: frame(listing) for name, listing in self._listings.items()}

    @cached_property
    def charts(self) -> "dict[str, Chart]":
        """Every chart by name, as a matplotlib figure."""
        return {entry.name: self._chart(entry) for entry in self._layout.charts(self._study)}

    def _chart(self, entry: ChartEntry) -> "Chart":
        from gin_sim.reports.figure import draw

        if entry.name not in self._drawn:
            self._drawn[entry.name] = draw(self._study, entry, self.tables)
        return self._drawn[entry.name]

    @property
    def players(self) -> "DataFrame":
        """Of `run`, `odds` and `equilibrium`, in the order given; of `compare`, best first."""
        return self._table("players")

    @property
    def pairs(self) -> "DataFrame":
        """Of `compare`: each pair's difference and verdict."""
        return self._table("pairs")

    @property
    def points(self) -> "DataFrame":
        """Of `sweep`: every point, with a column for each range."""
        return self._table("points")

    @property
    def best(self) -> "DataFrame":
        """Of `sweep`: the best point for each opposition and rules, on fresh deals."""
        return self._table("best")

    def _table(self, name: str) -> "DataFrame":
        if name not in self.tables:
            kind = self._state.job.kind
            names = ", ".join(self.tables)
            raise AttributeError(f"The results of {kind} have no {name}. Their .tables: {names}.")
        return self.tables[name]

    def to_csv(self) -> str:
        """The main table, as `--format csv` prints it."""
        from gin_sim.reports.frames import as_csv

        first_with_rows = next(table for table in self.tables.values() if len(table))
        return as_csv(first_with_rows)

    def write_tables(self, folder: str | Path | None = None) -> Path:
        """Write each table as CSV, in `tables` under the job's folder or under another."""
        paths = self._write(self._folder_to_write_in(folder), self._sheets(), files={})
        return paths[0].parent

    def write_report(self, folder: str | Path | None = None, svg: bool = False) -> Path:
        """Write the tables, the charts and report.html, and return the path of that page."""
        return self._write_report(folder, svg, cores=1)  # a library must not fork its caller

    def _write_report(self, folder: str | Path | None, svg: bool, cores: int) -> Path:
        """Do `write_report`, with the charts drawn in up to `cores` processes."""
        import_libraries()
        from gin_sim.reports import figure, page

        root = self._folder_to_write_in(folder)
        entries = self._layout.charts(self._study)

        def draw(number: int) -> tuple[page.Picture, dict[str, bytes]]:
            """Return a chart as the page shows it, and its files by name."""
            entry = entries[number]
            chart = self._chart(entry)
            picture = page.picture_of(entry, chart)
            files = {f"charts/{entry.name}.png": picture.png}
            svg_name = f"charts/{entry.name}.svg"
            # An SVG from an earlier report is always redrawn, so that it shows no stale figures.
            if svg or (root / svg_name).exists():
                files[svg_name] = chart.svg()
            return picture, files

        pictures = []
        files: dict[str, bytes] = {}
        for picture, chart_files in figure.draw_each(draw, len(entries), cores):
            pictures.append(picture)
            files |= chart_files
        sheets = self._sheets()
        html = page.report(self._study, self._layout, self._listings, sheets, pictures)
        files["report.html"] = html.encode()
        *_, page_path = self._write(root, sheets, files)  # the page was added to `files` last
        return page_path

    def _write(self, folder: Path, sheets: dict[str, bytes], files: dict[str, bytes]) -> list[Path]:
        """Write the tables' CSV and then the other files, and return their paths in that order."""
        tables = {f"tables/{name}.csv": sheet for name, sheet in sheets.items()}
        # Those releases did not note which files they wrote, so their report is moved aside.
        is_old = folder == self.folder and self._state.job.version in BEFORE_1_2
        return write_each(folder, tables | files, is_old)

    def _folder_to_write_in(self, folder: str | Path | None) -> Path:
        chosen = folder or self.folder
        if not chosen:
            raise BadInput("These results were not saved. Name a folder to write in.")
        return read_path(chosen)

    def _show(self) -> None:
        """Print it as a command does."""
        from gin_sim.reports.terminal import show

        show(self._study, self._layout)

    def __reduce__(self) -> tuple[Any, ...]:
        return Results, (self._state, self._kind)  # the rest is made again when it is wanted

    def __repr__(self) -> str:
        from gin_sim.reports.terminal import as_text

        return as_text(self._study, self._layout)

    def _repr_html_(self) -> str:
        from gin_sim.reports.page import notebook

        return notebook(self._study, self._layout)

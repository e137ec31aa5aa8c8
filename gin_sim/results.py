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
from gin_sim.simulator.stats.summaries import Summary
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
        self._state, self._kind = state, kind
        self._layout = self._kind.layout
        self._unsaved: dict[int, Any] = {}  # its functions and objects as they began, for `replay`
        self._drawn: dict[str, Chart] = {}

    @cached_property
    def _study(self) -> Study:
        state, kind = self._state, self._kind
        summary = {**self._common_summary(), **kind.summarise(state)}
        return Study(state, summary, kind.figures, job_command(state.job, kind.flags(state.job)))

    def _common_summary(self) -> Summary:
        state, job, tallies = self._state, self._state.job, self._state.counted
        if not tallies:
            raise BadInput(
                "The job stopped before it had any results. `gin-sim resume` goes on with it."
            )
        summary = Summary(
            seed=job.seed,
            rules=job.rules,
            objective=job.objective,
            games=sum(sum(state.games(tally)) for tally in tallies),
            unfinished=sum(int(tally.totals["unfinished"].sum()) for tally in tallies),
            seconds=sum(tally.seconds for tally in tallies),
            partial=not state.finished,
            in_python=[
                {"name": name, "reason": reason}
                for name, reason in {
                    each.name: job.strategies[each.strategy].in_python for each in job.players
                }.items()
                if reason
            ],
        )
        if job.precision and self._kind.margin:
            widest = max(self._kind.margin(job, tally) for tally in tallies)
            reached = state.finished and widest <= job.precision
            summary["precision"] = {"wanted": job.precision, "widest": widest, "reached": reached}
        return summary

    @cached_property
    def _listings(self) -> dict[str, Listing]:
        return {make.__name__: make(self._study) for make in self._layout.tables}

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
        """Of `run` and `odds`, in the order given; of `compare`, best first."""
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
            kind, names = self._state.job.kind, ", ".join(self.tables)
            raise AttributeError(f"The results of {kind} have no {name}. Their .tables: {names}.")
        return self.tables[name]

    def to_csv(self) -> str:
        """The main table, as `--format csv` prints it."""
        from gin_sim.reports.frames import as_csv

        return as_csv(next(table for table in self.tables.values() if len(table)))

    def write_tables(self, folder: str | Path | None = None) -> Path:
        """Write each table as CSV, in `tables` under the job's folder or under another."""
        return self._write(self._folder_to_write_in(folder), {})[0].parent

    def write_report(self, folder: str | Path | None = None, svg: bool = False) -> Path:
        """Write the tables, the charts and report.html, and return the path of that page."""
        return self._write_report(folder, svg, cores=1)  # a library must not fork its caller

    def _write_report(self, folder: str | Path | None, svg: bool, cores: int) -> Path:
        import_libraries()
        from gin_sim.reports import figure, page

        root, entries = self._folder_to_write_in(folder), self._layout.charts(self._study)

        def draw(number: int) -> tuple[page.Picture, dict[str, bytes]]:
            entry = entries[number]
            chart, stem = self._chart(entry), f"charts/{entry.name}"
            files = {f"{stem}.png": chart.png()}
            if svg or (root / f"{stem}.svg").exists():  # or it would show the old figures
                files[f"{stem}.svg"] = chart.svg()
            return page.Picture(
                entry, files[f"{stem}.png"], chart.description, chart.wording()
            ), files

        drawn = figure.draw_each(draw, len(entries), cores)
        text = page.report(self._study, self._layout, self._listings, [it for it, _ in drawn])
        charts = {name: data for _, files in drawn for name, data in files.items()}
        return self._write(root, charts | {"report.html": text.encode()})[-1]

    def _write(self, folder: Path, files: dict[str, bytes]) -> list[Path]:
        from gin_sim.reports.frames import as_csv

        tables = {f"tables/{name}.csv": as_csv(it).encode() for name, it in self.tables.items()}
        is_old = folder == self.folder and self._state.job.version in BEFORE_1_2
        return write_each(folder, tables | files, is_old)

    def _folder_to_write_in(self, folder: str | Path | None) -> Path:
        if not (root := folder or self.folder):
            raise BadInput("These results were not saved. Name a folder to write in.")
        return read_path(root)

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

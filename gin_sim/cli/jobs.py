"""The commands that play many games, and those that take up their saved results."""

from typing import Any

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.printing import note, say_json, working
from gin_sim.defaults import GENERATIONS
from gin_sim.simulator.errors import BadInput, JobFailed


def _show(results: Any, style: str) -> None:
    if style == "json":
        say_json(results.summary)
    elif style == "csv":
        click.echo(results.to_csv(), nl=False)
    else:
        from gin_sim.reports import terminal

        terminal.show(results)


def _show_and_write(results: Any, style: str, no_report: bool = False, svg: bool = False) -> None:
    try:
        _show(results, style)
    finally:  # a reader such as `head` may have closed the pipe
        if results.folder:
            _write(results, no_report, svg)


def _write(results: Any, no_report: bool, svg: bool) -> None:
    try:
        written = results.write_tables() if no_report else results.write_report(svg=svg)
    except OSError as error:
        raise JobFailed(
            f"Cannot write the report in {results.folder}: {error.strerror}. The results are safe, "
            "and `gin-sim report` makes it again."
        ) from None
    note(f"Saved in {results.folder}" if no_report else f"Report: {written}")


def _play(command: str, *arguments: Any, style: str, no_report: bool, **options: Any) -> None:
    """Call the API function of this name, print its results, and only then draw them."""
    from gin_sim.playing import Interrupted
    from gin_sim.reports.summary import counted

    try:
        with working():
            results = getattr(gin_sim, command)(*arguments, **options, report=False, progress=True)
    except Interrupted as stop:
        if counted(stop.state):
            _show(gin_sim.Results(stop.state), style)
        note(f"Interrupted, so these results are partial. {stop}")
        raise click.Abort from None
    _show_and_write(results, style, no_report)


def _start(command: str, *arguments: Any, out: str | None, no_save: bool, **options: Any) -> None:
    if no_save and out:
        raise BadInput("--out and --no-save contradict each other. Give one of them.")
    _play(command, *arguments, out=None if no_save else out or True, **options)


@click.command(epilog=flags.examples("run", "run simple:limit=5 simple mine.py --games 1M"))
@click.argument("specs", nargs=-1, metavar="[SPEC]...")
@flags.job("run", flags.precision, flags.seating, flags.save_games)
def run(specs: tuple[str, ...], **options: Any) -> None:
    """Play one table, and see who wins how often.

    Give one SPEC for each seat, or none for a short run of a built-in line-up.
    """
    _start("run", specs, **options)


@click.command(
    epilog=flags.examples(
        "compare simple greedy expert marjj", "compare mine.py greedy --against simple"
    )
)
@click.argument("specs", nargs=-1, metavar="SPEC SPEC...")
@flags.job("compare", flags.against, flags.precision, flags.seating)
def compare(specs: tuple[str, ...], **options: Any) -> None:
    """Rank strategies, and say which differences are real.

    They meet at every table that can be made of them, or each plays --against the same field.
    """
    _start("compare", specs, **options)


@click.command(
    epilog=flags.examples(
        "sweep simple:limit=0..9 --against simple",
        "sweep simple:limit=0..9 --against simple --rule undercut_bonus=0..30..5",
    )
)
@click.argument("spec")
@flags.job("sweep", flags.against, flags.precision, flags.seating)
def sweep(spec: str, **options: Any) -> None:
    """Try every value of one range, or of two.

    A range, 0..9 or 0..1..0.25, may be in the SPEC, in an opponent or in a --rule.
    """
    _start("sweep", spec, **options)


@click.command(
    epilog=flags.examples(
        "tune mine.py --against simple", "tune simple:limit=0..9,until=1..20 --against greedy"
    )
)
@click.argument("spec")
@flags.job(
    "tune",
    flags.against,
    click.option("--generations", metavar="N", default=str(GENERATIONS), show_default=True),
    click.option("--population", metavar="N", help="Candidates in a generation."),
    flags.seating,
)
def tune(spec: str, **options: Any) -> None:
    """Search a strategy's parameters for the best win rate.

    It varies those given a range, LOW..HIGH; or else all of its own that declare one.
    """
    _start("tune", spec, **options)


@click.command(
    epilog=flags.examples("odds simple simple simple --scores 80,45,10 --dealer 1 --resting 0")
)
@click.argument("specs", nargs=-1, metavar="SPEC SPEC SPEC")
@flags.job("odds", flags.position(required=True), flags.precision, flags.save_games)
def odds(specs: tuple[str, ...], **options: Any) -> None:
    """Find each player's chance of winning from mid-game."""
    _start("odds", specs, **options)


@click.command(epilog=flags.examples("resume runs/long", "resume runs/long --games 10M"))
@click.argument("folder", metavar="DIR")
@click.option("--games", metavar="N", help="Extend the job to this many games a table.")
@flags.playing
def resume(folder: str, **options: Any) -> None:
    """Finish an interrupted job, or extend a finished one."""
    _play("resume", folder, **options)


@click.command(epilog=flags.examples("report runs/long --svg"))
@click.argument("folder", metavar="DIR")
@click.option("--svg", is_flag=True, help="Save each chart as SVG too.")
@flags.formats("table", "json", "csv")
def report(folder: str, svg: bool, style: str) -> None:
    """Make the tables, charts and report.html from saved results."""
    _show_and_write(gin_sim.load(folder), style, svg=svg)


COMMANDS = [run, compare, sweep, tune, odds, resume, report]

"""The commands that play many games, and those that take up their saved results."""

from typing import Any

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.launching import play_job, show_and_write, start_job
from gin_sim.defaults import DEFAULT_GAMES, GENERATIONS, SOLVED_FOR


@click.command(epilog=flags.examples("run", "run simple:limit=5 simple mine.py --games 1M"))
@click.argument("specs", nargs=-1, metavar="[SPEC]...")
@flags.job(flags.games(DEFAULT_GAMES["run"]), flags.precision, flags.seating, flags.save_games)
def run(specs: tuple[str, ...], **options: Any) -> None:
    """Play one table, and see who wins how often.

    Give one SPEC for each seat, or none for a short run of a built-in line-up.
    """
    start_job("run", specs, **options)


@click.command(
    epilog=flags.examples(
        "compare simple greedy expert marjj",
        "compare Mine=mine.py greedy --against simple",
        "compare expert expert:until=4 --against greedy --rules club --objective points",
        "compare entries/ --keep-going --time-limit 1 --games 600",
    )
)
@click.argument("specs", nargs=-1, metavar="SPEC SPEC... | DIR")
@flags.job(
    flags.games(DEFAULT_GAMES["compare"]),
    flags.against,
    flags.objective,
    flags.position(required=False, against=True),
    flags.precision,
    flags.seating,
    click.option("--keep-going", is_flag=True, help="Drop an entrant that fails; rank the rest."),
)
def compare(specs: tuple[str, ...], **options: Any) -> None:
    """Rank strategies, and say which differences are real.

    They meet at every table that can be made of them, or each plays --against the same field. A
    folder stands for the strategy files in it.
    """
    start_job("compare", specs, **options)


@click.command(
    epilog=flags.examples(
        "sweep simple:limit=0..9 --against simple",
        "sweep simple:limit=0..9 --against simple --rule undercut_bonus=0..30..5",
        "sweep expert:limit=0..9 --against expert --scores 20,90,60 --dealer 1 --resting 2",
    )
)
@click.argument("spec")
@flags.job(
    flags.games(DEFAULT_GAMES["sweep"]),
    flags.against,
    flags.objective,
    flags.position(required=False, against=True),
    flags.precision,
    flags.seating,
)
def sweep(spec: str, **options: Any) -> None:
    """Try every value of one range, or of two.

    A range, 0..9 or 0..1..0.25, may be in the SPEC, in an opponent or in a --rule.
    """
    start_job("sweep", spec, **options)


@click.command(
    epilog=flags.examples(
        "tune mine.py --against simple", "tune simple:limit=0..9,until=1..20 --against greedy"
    )
)
@click.argument("spec")
@flags.job(
    flags.games(DEFAULT_GAMES["tune"], "For each candidate"),
    flags.against,
    flags.objective,
    click.option("--generations", metavar="N", default=str(GENERATIONS), show_default=True),
    click.option("--population", metavar="N", help="Candidates in a generation."),
    flags.seating,
)
def tune(spec: str, **options: Any) -> None:
    """Search a strategy's parameters for the most wins, or points.

    It varies those given a range, LOW..HIGH; or else all of its own that declare one.
    """
    start_job("tune", spec, **options)


@click.command(
    epilog=flags.examples("odds simple simple simple --scores 80,45,10 --dealer 1 --resting 0")
)
@click.argument("specs", nargs=-1, metavar="SPEC SPEC SPEC")
@flags.job(
    flags.games(DEFAULT_GAMES["odds"]),
    flags.position(required=True),
    flags.precision,
    flags.save_games,
)
def odds(specs: tuple[str, ...], **options: Any) -> None:
    """Find each player's chance of winning from mid-game."""
    start_job("odds", specs, **options)


@click.command(
    epilog=flags.examples(
        "solve --against simple --rules club",
        "solve greedy --against expert --objective points",
        "solve --against expert --scores 20,90,60 --dealer 1 --resting 2",
    )
)
@click.argument("spec", default=SOLVED_FOR, metavar="[SPEC]")
@flags.job(
    flags.games(DEFAULT_GAMES["solve"], "For the search, and again for its check"),
    flags.against,
    flags.objective,
    flags.position(required=False, against=True),
    flags.seating,
)
def solve(spec: str, **options: Any) -> None:
    """Find when to knock: a card to remember, and a file that plays it.

    The draws and discards are those of SPEC, which is `expert` unless you give another.
    """
    start_job("solve", spec, **options)


@click.command(epilog=flags.examples("resume runs/long", "resume runs/long --games 10M"))
@click.argument("folder", metavar="DIR")
@click.option("--games", metavar="N", help="Extend the job to this many games a table.")
@flags.together(flags.time_limit, flags.playing)
def resume(folder: str, **options: Any) -> None:
    """Finish an interrupted job, or extend a finished one."""
    play_job("resume", folder, **options)


@click.command(epilog=flags.examples("report runs/long --svg"))
@click.argument("folder", metavar="DIR")
@click.option("--svg", is_flag=True, help="Save each chart as SVG too.")
@flags.formats("table", "json", "csv")
def report(folder: str, svg: bool, style: str) -> None:
    """Make the tables, charts and report.html from saved results."""
    show_and_write(gin_sim.load(folder), style, svg=svg)


COMMANDS = [run, compare, sweep, tune, odds, solve, resume, report]

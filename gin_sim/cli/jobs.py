"""The commands that play many games, and those that take up their saved results."""

from typing import Any

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.job_output import play_job, show_and_write, start_job
from gin_sim.request.defaults import (
    CLEAR_CAP,
    DEFAULT_GAMES,
    EXAMPLES,
    GENERATIONS,
    OPPONENT,
    SLOW_GAMES,
    SLOW_PLAY_OUTS,
    SOLVED_FOR,
    TRAINING_HANDS,
)


@flags.command(flags.MEASURE, "run", "run simple:limit=5 simple mine.py --games 1M")
@click.argument("specs", nargs=-1, metavar="[SPEC]...")
@flags.job(flags.games(DEFAULT_GAMES["run"]), flags.precision, flags.seating, flags.save_games)
def run(specs: tuple[str, ...], **options: Any) -> None:
    """Play one table, and see who wins how often.

    Give one SPEC for each seat, or none for a short run of a built-in line-up.
    """
    start_job("run", specs, **options)


@flags.command(
    flags.MEASURE,
    "compare simple greedy expert marjj",
    "compare Mine=mine.py greedy --against simple --until-clear",
    "compare expert expert:until=4 --against greedy --rules club --objective points",
    "compare entries/ --keep-going --time-limit 1 --games 600",
)
@click.argument("specs", nargs=-1, metavar="SPEC SPEC... | DIR")
@flags.job(
    flags.games(DEFAULT_GAMES["compare"]),
    flags.against,
    flags.objective,
    flags.position(required=False, against=True),
    flags.precision,
    flags.seating,
    click.option(
        "--until-clear",
        is_flag=True,
        help=f"Stop once the best is known. --games is then the cap, {CLEAR_CAP:,} by default.",
    ),
    click.option("--keep-going", is_flag=True, help="Drop an entrant that fails; rank the rest."),
)
def compare(specs: tuple[str, ...], **options: Any) -> None:
    """Rank strategies, and say which differences are real.

    They meet at every table that can be made of them, or each plays --against the same field. A
    folder stands for the strategy files in it.
    """
    start_job("compare", specs, **options)


@flags.command(
    flags.MEASURE,
    "explain mine.py",
    "explain mine.py --versus expert --against simple --rules club",
)
@click.argument("spec")
@flags.job(
    click.option(
        "--versus",
        metavar="SPEC",
        default=OPPONENT,
        show_default=True,
        help="The player to set it beside.",
    ),
    flags.against,
    flags.games(DEFAULT_GAMES["explain"], "That SPEC plays"),
    click.option(
        "--play-outs",
        metavar="N",
        help=f"Of each fork.  [default: 1; if slow, {SLOW_PLAY_OUTS} in {SLOW_GAMES} games]",
    ),
    click.option(
        "--examples",
        metavar="N",
        default=str(EXAMPLES),
        show_default=True,
        help="For each large leak.",
    ),
    flags.objective,
    flags.seating,
)
def explain(spec: str, **options: Any) -> None:
    """Find where a strategy loses its games, and what each leak costs.

    SPEC plays against experts, unless --against names others. Wherever --versus would have moved
    otherwise, both moves are played out.
    """
    start_job("explain", spec, **options)


@flags.command(
    flags.MEASURE,
    "sweep simple:limit=0..9 --against simple",
    "sweep simple:limit=0..9 --against simple --rule undercut_bonus=0..30..5",
    "sweep expert:limit=0..9 --against expert --scores 20,90,60 --dealer 1 --resting 2",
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


@flags.command(
    flags.MEASURE,
    "equilibrium simple:limit=0..9",
    "equilibrium Knock=expert:judge=false Wait=expert:limit=0 --rules club --games 200k",
)
@click.argument("specs", nargs=-1, metavar="SPEC...")
@flags.job(
    flags.games(DEFAULT_GAMES["equilibrium"]), flags.objective, flags.precision, flags.seating
)
def equilibrium(specs: tuple[str, ...], **options: Any) -> None:
    """Find what to play when the others adapt.

    It plays every line-up of the entrants, and finds the styles from which nobody gains by
    switching. A SPEC may hold one range, such as 0..9, which enters every value.
    """
    start_job("equilibrium", specs, **options)


@flags.command(
    flags.MAKE,
    "tune mine.py --against simple",
    "tune simple:limit=0..9,until=1..20 --against greedy",
    "tune runs/first/tuned.py --against expert",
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

    It varies those given a range, LOW..HIGH; or else all of its own that declare one. Its
    answer is a SPEC and the file tuned.py, and either can be tuned again.
    """
    start_job("tune", spec, **options)


@flags.command(flags.PLAY, "odds simple simple simple --scores 80,45,10 --dealer 1 --resting 0")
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


@flags.command(
    flags.PLAY,
    "solve --against simple --rules club",
    "solve greedy --against expert --objective points",
    "solve --against expert --scores 20,90,60 --dealer 1 --resting 2",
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


@flags.command(flags.GO_BACK, "resume runs/long", "resume runs/long --games 10M")
@click.argument("folder", metavar="DIR")
@click.option("--games", metavar="N", help="Extend the job to this many games a table.")
@flags.together(flags.time_limit, flags.playing)
def resume(folder: str, **options: Any) -> None:
    """Finish an interrupted job, or extend a finished one."""
    play_job("resume", folder, **options)


@flags.command(flags.GO_BACK, "report runs/long --svg")
@click.argument("folder", metavar="DIR")
@click.option("--svg", is_flag=True, help="Save each chart as SVG too.")
@flags.formats("table", "json", "csv")
def report(folder: str, svg: bool, style: str) -> None:
    """Make the tables, charts and report.html from saved results."""
    show_and_write(gin_sim.load(folder), style, svg=svg)


@flags.command(
    flags.MAKE,
    "train --against simple",
    "train --rules house.toml --objective points --hands 5M",
    "train runs/mine/learned.py --also club self --also eaai marjj",
)
@click.argument("spec", default="master")
@flags.job(
    flags.against,
    click.option(
        "--hands",
        metavar="N",
        default=str(TRAINING_HANDS),
        help=f"How long to learn, such as 200k or 5M.  [default: {TRAINING_HANDS:,}]",
    ),
    flags.objective,
    click.option("--self-play", is_flag=True, help="Only be measured by --against."),
    click.option(
        "--from-scratch", is_flag=True, help="Start from random weights; only compare with SPEC."
    ),
    click.option(
        "--also",
        nargs=2,
        metavar="RULES SPEC|self",
        multiple=True,
        help="Practise at this table too. May be repeated.",
    ),
    flags.games(DEFAULT_GAMES["train"], "To measure the old and the new player"),
    flags.seating,
)
def train(spec: str, **options: Any) -> None:
    """Learn a player, by self-play or as the best reply to --against.

    It goes on from SPEC, which is master or a file that it wrote before, and writes a strategy
    file with its weights.
    """
    start_job("train", spec, **options)

"""Options that several commands share. Their values are checked by the API, in one place."""

from collections.abc import Callable
from typing import Any

import click

from gin_sim.request.defaults import ADVICE_SAMPLES
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.rulebook import DEFAULT_PRESET, PRESETS

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    """Return one decorator that does what these would, written one above the other."""

    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


PLAY, MEASURE, MAKE, GO_BACK = SECTIONS = (
    "Play better",
    "Measure strategies",
    "Make a strategy",
    "Go back to a job",
)


def command(section: str, *examples: str, **settings: Any) -> Callable[[Any], click.Command]:
    """Return the decorator of a command, which `gin-sim --help` lists in this section."""
    heading = "Examples:" if len(examples) > 1 else "Example:"
    lines = [f"  gin-sim {example}" for example in examples]
    epilog = "\n".join(["\b", heading, *lines])  # click does not wrap what follows \b

    def make(function: Any) -> click.Command:
        new_command: Any = click.command(epilog=epilog, **settings)(function)
        new_command.section = section
        return new_command

    return make


def formats(*names: str) -> Decorator:
    """Return the option --format, whose default is the first of these."""
    choice = click.Choice(names, case_sensitive=False)
    return click.option("--format", "style", type=choice, default=names[0], help="What to print.")


rules = together(
    click.option(
        "--rules",
        metavar="PRESET|FILE",
        help=f"A preset ({', '.join(PRESETS)}) or a TOML file.  [default: {DEFAULT_PRESET}]",
    ),
    click.option(
        "--rule",
        metavar="KEY=VALUE",
        multiple=True,
        help="Change one rule; `gin-sim rules` lists them. May be repeated.",
    ),
)
seed = click.option("--seed", metavar="S", help="Gives the same numbers again.  [default: random]")
python = click.option(
    "--python", is_flag=True, help="Run strategies uncompiled, for print and breakpoints. Slow."
)
time_limit = click.option(
    "--time-limit", metavar="SECONDS", help="Fail if one decision takes longer than this."
)
objective = click.option(
    "--objective",
    type=click.Choice(["wins", "points"], case_sensitive=False),
    default="wins",
    help="What to play for: games won (default), or net points.",
)
judged_by = click.option(
    "--objective",
    type=click.Choice(["wins", "points"], case_sensitive=False),
    help="What moves are judged by: games won (default), or net points.",
)
samples = click.option(
    "--samples",
    metavar="N",
    default=str(ADVICE_SAMPLES),
    show_default=True,
    help="Imagined deals. Four times as many halve the intervals.",
)
workers = click.option("--workers", metavar="N", help="Threads.  [default: the usable cores]")
out = click.option("--out", metavar="DIR", help="Where to save.  [default: new, under runs/]")
saving = together(out, click.option("--no-save", is_flag=True, help="Keep no results."))
upcard = click.option("--upcard", metavar="CARD", help="The first upcard, where the rules need it.")
against = click.option(
    "--against", metavar="SPEC", multiple=True, help="An opponent. One fills every other seat."
)
seating = click.option(
    "--seating",
    type=click.Choice(["all", "cut"], case_sensitive=False),
    default="all",
    help="all (default): the same deals in every seating. cut: independent games.",
)
precision = click.option(
    "--precision",
    metavar="PP",
    help="Play until every 95% interval is within ± PP percentage points (or net points).",
)
save_games = click.option("--save-games", is_flag=True, help="Write a row a game to games.csv.")


def position(required: bool, against: bool = False) -> Decorator:
    """Return the options of a start in mid-game, for a command with or without --against."""
    order = (
        "Start in mid-game: yours, then those of --against." if against else "In the SPECs' order."
    )
    return together(
        click.option("--scores", metavar="A,B,C", required=required, help=order),
        click.option("--dealer", metavar="I", required=required, help="Who deals next, from 0."),
        click.option("--resting", metavar="J", help="Who sits out next, from 0."),
        click.option("--boxes", metavar="A,B,C", help="The hands that each has won so far."),
    )


playing = together(
    workers,
    click.option("--cluster", metavar="ADDRESS", help="Play on a Dask scheduler's workers."),
    click.option("--no-report", is_flag=True, help="Save no charts and no report.html."),
    formats("table", "json", "csv"),
)


def games(default: int, what: str = "For each table") -> Decorator:
    meaning = f"{what}, such as 50000, 1e6 or 1M.  [default: {default:,}]"
    return click.option("--games", metavar="N", help=meaning)


def job(*own: Decorator) -> Decorator:
    """Return a job's own options, and then those that every job takes."""
    return together(
        *own,
        seed,
        rules,
        python,
        time_limit,
        saving,
        playing,
    )


def where(out: str | None, no_save: bool) -> str | bool | None:
    """Return the API's `out`: None to save nothing, a folder, or True for a new one under runs/."""
    if no_save and out:
        raise BadInput("--out and --no-save contradict each other. Give one of them.")
    if no_save:
        return None
    return out or True

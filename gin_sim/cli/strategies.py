"""The commands for those who write strategies."""

import errno
import os
import textwrap
from pathlib import Path
from typing import Any

import click

from gin_sim.cli import flags
from gin_sim.cli.output import say, say_json, say_table, working
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import write_file
from gin_sim.simulator.notation import read_path, written
from gin_sim.simulator.notes import command_line, note

TEMPLATE = Path(__file__).parents[1] / "commands" / "template.py"


@flags.command(flags.MAKE, "strategies", "strategies expert mine.py")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@flags.formats("table", "json")
def strategies(names: tuple[str, ...], style: str) -> None:
    """List the strategies and their parameters.

    Give names or files to read how those play, and what each parameter does.
    """
    from gin_sim.simulator.plugins import catalogue

    found = {}
    for name in names or catalogue.names():
        try:
            with working():
                found[name] = catalogue.find(name)
        except BadInput as error:
            if names:
                raise
            note(f"The installed strategy {name} does not load: {error}")
    if style == "json":
        say_json([_as_data(name, strategy) for name, strategy in found.items()])
        return
    for name, strategy in found.items():
        say(name)
        for paragraph in strategy.about.split("\n\n") if names else [strategy.summary]:
            _say_indented(paragraph + "\n" * bool(names), 2)
        settings = [f"{each.name}={written(each.default)}" for each in strategy.parameters.values()]
        if not names:
            _say_indented(", ".join(settings), 4)
        for setting, each in zip(
            settings, strategy.parameters.values() if names else (), strict=False
        ):
            bounds = " ({:g} to {:g})".format(*each.bounds) if each.bounds else ""
            _say_indented(f"{setting}{bounds}{': ' * bool(each.help)}{each.help}", 4)
        say()


def _say_indented(text: str, spaces: int) -> None:
    filled = textwrap.fill(text, 80, initial_indent=" " * spaces, subsequent_indent=" " * spaces)
    if filled:
        say(filled + "\n" * text.endswith("\n"))


def _as_data(name: str, strategy: Any) -> dict[str, Any]:
    parameters = [
        {"name": each.name, "default": each.default, "range": each.bounds, "help": each.help}
        for each in strategy.parameters.values()
    ]
    return {"name": name, "summary": strategy.summary, "parameters": parameters}


@flags.command(flags.MAKE, "new mine")
@click.argument("name")
def new(name: str) -> None:
    """Write NAME.py: a short, working strategy to start from."""
    if not Path(name).name.removesuffix(".py").strip(". "):
        raise BadInput(f"'{name}' is no name for a file. Try `gin-sim new mine`.")
    path = read_path(name if name.lower().endswith(".py") else f"{name}.py")
    try:
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        write_file(path, TEMPLATE.read_bytes())
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Choose another name.") from None
    say(f"Wrote {path}. Edit it, and then:")
    say(f"  {command_line('check', path)}")
    say(f"  {command_line('compare', path, 'simple', '--against', 'simple')}")


@flags.command(flags.MAKE, "check mine.py", "check mine.py:limit=5 --python")
@click.argument("spec")
@flags.together(flags.seed, flags.python, flags.time_limit, flags.formats("table", "json"))
def check(spec: str, seed: str | None, python: bool, time_limit: str | None, style: str) -> None:
    """Test that a strategy compiles, plays legally and repeats."""
    import gin_sim

    with working():
        found = gin_sim.check(spec, seed, python=python, time_limit=time_limit)
    if style == "json":
        say_json(found)
        return
    _say_verdict(found)
    rows = [
        [
            row["preset"],
            f"{row['games']:,}",
            f"{row['win_rate']:.1%}",
            f"{row['low']:.1%} to {row['high']:.1%}",
            f"{row['par']:.1%}",
            _net_points(row),
        ]
        for row in found["presets"]
    ]
    wins = f"wins against {found['against']}"
    say()
    say_table([["rules", "games", wins, "95% interval", "par", "net points"], *rows])
    speed = found["games_per_second"]
    say(f"\n{speed:,.{int(speed < 100)}f} games a second on one thread. Seed {found['seed']}.")


def _net_points(row: Any) -> str:
    mean, high = row["net_points"], row["net_points_high"]
    return f"{mean:+.1f}" + (f" ± {high - mean:.1f}" if high is not None else "")


def _say_verdict(found: Any) -> None:
    legal = f"{found['name']} made only legal moves under every preset"
    if found["depends_on"]:
        say(
            f"{legal}. It uses {found['depends_on']}, so a seed may not always give the same games."
        )
    else:
        say(f"{legal}, and is repeatable.")
    if found["obstacles"]:
        say("It plays as Python, because of this:")
        for obstacle in found["obstacles"]:
            say(f"  {obstacle['reason']}")
    elif found["in_python"]:
        say(f"It plays as Python. {found['in_python'][0]['reason']}")
    elif found["positions_compared"]:
        positions = found["positions_compared"]
        say(f"Compiled and in Python, it gave the same answers in {positions:,} positions.")

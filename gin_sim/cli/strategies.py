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
    loaded = _load(names)
    if style == "json":
        say_json([_as_data(name, strategy) for name, strategy in loaded.items()])
        return
    for name, strategy in loaded.items():
        say(name)
        if names:
            _say_in_full(strategy)
        else:
            _say_in_brief(strategy)
        say()


def _load(names: tuple[str, ...]) -> dict[str, Any]:
    """Load the named strategies. With no names, load all, and only note any that fails."""
    from gin_sim.simulator.plugins import catalogue

    loaded = {}
    for name in names or catalogue.names():
        try:
            with working():
                loaded[name] = catalogue.find(name)
        except BadInput as error:
            if names:
                raise
            note(f"The installed strategy {name} does not load: {error}")
    return loaded


def _say_in_brief(strategy: Any) -> None:
    _say_indented(strategy.summary, spaces=2)
    _say_indented(", ".join(map(_default_setting, strategy.parameters.values())), spaces=4)


def _say_in_full(strategy: Any) -> None:
    """Print a strategy's whole description, and a line for each parameter."""
    for paragraph in strategy.about.split("\n\n"):
        if paragraph.strip():
            _say_indented(paragraph, spaces=2)
            say()
    for parameter in strategy.parameters.values():
        line = _default_setting(parameter)
        if parameter.bounds:
            low, high = parameter.bounds
            line += f" ({low:g} to {high:g})"
        if parameter.help:
            line += f": {parameter.help}"
        _say_indented(line, spaces=4)


def _default_setting(parameter: Any) -> str:
    return f"{parameter.name}={written(parameter.default)}"


def _say_indented(text: str, spaces: int) -> None:
    filled = textwrap.fill(text, 80, initial_indent=" " * spaces, subsequent_indent=" " * spaces)
    if filled:
        say(filled)


def _as_data(name: str, strategy: Any) -> dict[str, Any]:
    parameters = [
        {
            "name": parameter.name,
            "default": parameter.default,
            "range": parameter.bounds,
            "help": parameter.help,
        }
        for parameter in strategy.parameters.values()
    ]
    return {"name": name, "summary": strategy.summary, "parameters": parameters}


@flags.command(flags.MAKE, "new mine")
@click.argument("name")
def new(name: str) -> None:
    """Write NAME.py: a short, working strategy to start from."""
    stem = Path(name).name.removesuffix(".py")
    if not stem.strip(". "):
        raise BadInput(f"'{name}' is no name for a file. Try `gin-sim new mine`.")
    file_name = name if name.lower().endswith(".py") else f"{name}.py"
    path = read_path(file_name)
    try:
        if os.path.lexists(path):  # `write_file` would replace the file that is there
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
        summary = gin_sim.check(spec, seed, python=python, time_limit=time_limit)
    if style == "json":
        say_json(summary)
        return
    _say_verdict(summary)
    say()
    _say_presets(summary)
    speed = summary["games_per_second"]
    decimals = 1 if speed < 100 else 0
    say(f"\n{speed:,.{decimals}f} games a second on one thread. Seed {summary['seed']}.")


def _say_presets(summary: Any) -> None:
    """Print a table of how the strategy did under each preset."""
    rows = [
        [
            row["preset"],
            f"{row['games']:,}",
            f"{row['win_rate']:.1%}",
            f"{row['low']:.1%} to {row['high']:.1%}",
            f"{row['par']:.1%}",
            _net_points(row),
        ]
        for row in summary["presets"]
    ]
    wins = f"wins against {summary['against']}"
    say_table([["rules", "games", wins, "95% interval", "par", "net points"], *rows])


def _net_points(row: Any) -> str:
    mean = row["net_points"]
    high = row["net_points_high"]
    if high is None:
        return f"{mean:+.1f}"
    return f"{mean:+.1f} ± {high - mean:.1f}"


def _say_verdict(summary: Any) -> None:
    """Say whether the checked strategy is repeatable, and whether it compiles or why not."""
    legal = f"{summary['name']} made only legal moves under every preset"
    influence = summary["depends_on"]  # anything but its files and the seed that may sway its play
    if influence:
        say(f"{legal}. It uses {influence}, so a seed may not always give the same games.")
    else:
        say(f"{legal}, and is repeatable.")
    if summary["obstacles"]:  # the constructs in its code that cannot be compiled
        say("It plays as Python, because of this:")
        for obstacle in summary["obstacles"]:
            say(f"  {obstacle['reason']}")
    elif summary["in_python"]:
        checked_player = summary["in_python"][0]  # uncompiled players are listed in table order
        say(f"It plays as Python. {checked_player['reason']}")
    elif summary["positions_compared"]:
        positions = summary["positions_compared"]
        say(f"Compiled and in Python, it gave the same answers in {positions:,} positions.")

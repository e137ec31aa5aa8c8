"""The commands that look at the game itself: its rules, a hand, a whole game.

Each imports what it needs only when it runs, so that `--help` stays quick.
"""

import textwrap
from collections.abc import Iterator
from typing import Any, TypeVar

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.output import say, say_json, say_table, working
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.rulebook import OPTIONS, PRESETS, RuleBook, as_toml, preset
from gin_sim.simulator.notation import written

Item = TypeVar("Item")


@flags.command(
    flags.PLAY, "rules", "rules --rules club --rule target=150 --format toml > ours.toml"
)
@flags.rules
@flags.formats("table", "json", "toml")
def rules(rules: str | None, rule: tuple[str, ...], style: str) -> None:
    """Show the presets, or the rules that some options come to."""
    from gin_sim.request.options import fixed_rules

    chosen = fixed_rules(rules, rule)
    is_chosen = bool(rules or rule)
    presets = {name: preset(name) for name in PRESETS}
    if style == "toml":
        click.echo(as_toml(chosen), nl=False)
    elif style == "json":
        say_json(chosen if is_chosen else presets)
    else:
        _say_rules({"value": chosen} if is_chosen else presets)


def _say_rules(columns: dict[str, RuleBook]) -> None:
    """Print each rule's value under these headings, and then what each rule means."""
    rows = [["rule", *columns]]
    for key in OPTIONS:
        rows.append([key, *(written(book[key]) for book in columns.values())])
    say_table(rows, words=len(rows[0]))
    for option in OPTIONS.values():
        say(f"\n{option.name}: {option.allowed}")
        say(textwrap.indent(textwrap.fill(f"{option.help}.", 76), "  "))


@flags.command(
    flags.PLAY,
    "score 7s 7d 7h 5h 6h Kd Kc Ks 2c Ac",
    'score "As 2s 3s 9h 9d 9c Jc Qc Kc 8d" "5d 6d 7d 3h 4h 5h Ts Js Qs 6c"',
)
@click.argument("cards", nargs=-1, metavar="CARDS [CARDS]")
@flags.rules
@flags.upcard
@flags.formats("table", "json")
def score(
    cards: tuple[str, ...], rules: str | None, rule: tuple[str, ...], upcard: str | None, style: str
) -> None:
    """Meld a hand, or score a showdown.

    Ten cards give their melds and deadwood, and eleven the best discard too. Two hands are a
    showdown: the knocker's first.
    """
    from gin_sim.reports import narration

    with working():
        result = gin_sim.score(*cards, rules=rules, rule=rule, upcard=upcard)
    if style == "json":
        say_json(result)
    elif "outcome" in result:
        say("\n".join(narration.showdown(result, "Knocker", "Defender")))
    else:
        say("\n".join(narration.one_hand(result)))


@flags.command(
    flags.GO_BACK,
    "replay runs/long --game 17",
    "replay runs/long --game 17 --hand 3",
    "replay runs/long --game 17 --watch",
    "replay tonight.gin --hand 2",
    "replay mine.py simple simple --seed 1 --game 0..9",
    "replay runs/long --game 17 --format record > 17.gin",
    "replay runs/long --rows turns --format csv > turns.csv",
)
@click.argument("sources", nargs=-1, required=True, metavar="DIR | RECORD | SPEC...")
@click.option(
    "--game",
    metavar="N[..M]",
    help="Which games, from 0.  [default: 0, or all for CSV or a record]",
)
@click.option("--hand", metavar="N", help="Only this hand of one game, counting from 1.")
@click.option("--table", metavar="K", default="0", help="Which of a job's tables, from 0.")
@click.option(
    "--rows",
    type=click.Choice(["hands", "turns"], case_sensitive=False),
    help="Print CSV, with a row for each of these.  [default for --format csv: hands]",
)
@click.option("--watch", is_flag=True, help="Step forwards and back, on the screen of `play`.")
@flags.python
@flags.time_limit
@flags.formats("table", "json", "csv", "record")
@flags.together(flags.seed, flags.rules, flags.seating, flags.position(required=False))
def replay(
    sources: tuple[str, ...], game: str | None, rows: Any, watch: bool, style: str, **options: Any
) -> None:
    """Play games again from their seed, move by move.

    Give a saved folder, or a record to see what it tells. Or else give a SPEC for each seat, with
    --seed and the options after it.
    """
    if rows and style in ("json", "record"):
        raise BadInput(f"--rows prints CSV. Leave out one of --rows and --format {style}.")
    if rows:
        style = "csv"
    source = sources[0] if len(sources) == 1 else sources
    if watch:
        from gin_sim.tui.replay_screen import watch as watch_games

        if style != "table":
            raise BadInput("--watch prints nothing. Leave out --rows and --format.")
        with working():
            watch_games(source, game, **options)
        return

    with working():
        from gin_sim.commands.replay import is_record

        shows_all = style == "csv" or (isinstance(source, str) and is_record(source))
        only_the_first = game is None and not shows_all
        games = gin_sim.replay(source, 0 if only_the_first else game, **options)
    _say_games(games, style, rows or "hands")


def _say_games(games: Any, style: str, rows: str) -> None:
    """Print what `gin_sim.replay` returned, as its games are played."""
    from gin_sim.reports import narration

    if style == "csv":
        for text in _worked_out(games.csv(rows)):
            click.echo(text, nl=False)
    elif style == "record":
        for text in _worked_out(games.records()):
            say(text)
    elif style == "json":
        for transcript in _worked_out(iter(games)):
            say_json(transcript, indent=None)
    else:
        for transcript in _worked_out(iter(games)):
            say("\n".join(narration.game(transcript)))


def _worked_out(items: Iterator[Item]) -> Iterator[Item]:
    """Yield the items, making each under `working` and letting it be printed outside that."""
    while True:
        with working():
            item = next(items, None)
        if item is None:
            return
        yield item

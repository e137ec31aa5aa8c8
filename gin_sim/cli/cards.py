"""The commands that look at the game itself: its rules, a hand, a whole game."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from gin_sim.cli import flags, narration
from gin_sim.cli.printing import say, say_json, say_table, working
from gin_sim.simulator.driver.options import OPTIONS, PRESETS, as_toml, preset
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import written


@click.command(
    epilog=flags.examples("rules", "rules --rules club --rule target=150 --format toml > ours.toml")
)
@flags.rules
@flags.formats("table", "json", "toml")
def rules(rules: str | None, rule: tuple[str, ...], style: str) -> None:
    """Show the presets, or the rules that some options come to."""
    from gin_sim.requests import fixed_rules

    chosen = fixed_rules(rules, rule)
    books = {"value": chosen} if rules or rule else {name: preset(name) for name in PRESETS}
    if style == "toml":
        click.echo(as_toml(chosen), nl=False)
    elif style == "json":
        say_json(books.get("value", books))
    else:
        rows = [[key, *(written(book[key]) for book in books.values())] for key in OPTIONS]
        say_table([["rule", *books], *rows], words=1 + len(books))
        for option in OPTIONS.values():
            say(f"\n{option.name}: {option.allowed}")
            say(textwrap.indent(textwrap.fill(f"{option.help}.", 76), "  "))


@click.command(
    epilog=flags.examples(
        "score 7s 7d 7h 5h 6h Kd Kc Ks 2c Ac",
        'score "As 2s 3s 9h 9d 9c Jc Qc Kc 8d" "5d 6d 7d 3h 4h 5h Ts Js Qs 6c"',
    )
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
    from gin_sim import requests, scoring

    with working():
        found = scoring.score(cards, requests.fixed_rules(rules, rule), upcard)
    if style == "json":
        say_json(found)
    elif "outcome" in found:
        say("\n".join(narration.showdown(found, "Knocker", "Defender")))
    else:
        say("\n".join(narration.one_hand(found)))


@click.command(
    epilog=flags.examples(
        "replay runs/long --game 17", "replay mine.py simple simple --seed 1 --game 0..9"
    )
)
@click.argument("sources", nargs=-1, required=True, metavar="DIR | SPEC...")
@click.option("--game", metavar="N[..M]", default="0", help="Which games, counting from 0.")
@click.option("--table", metavar="K", default="0", help="Which of a job's tables, from 0.")
@flags.python
@flags.formats("table", "json")
@flags.together(flags.seed, flags.rules, flags.seating, flags.position(required=False))
def replay(style: str, **options: Any) -> None:
    """Play games again from their seed, move by move.

    Give a saved folder; or else a SPEC for each seat, with --seed and the options after it.
    """
    games = _replayed(**options)
    while True:
        with working():
            transcript = next(games, None)
        if transcript is None:
            return
        if style == "json":
            say_json(transcript, indent=None)
        else:
            say("\n".join(narration.game(transcript)))


def _replayed(
    sources: tuple[str, ...], game: str, table: str, python: bool, **options: Any
) -> Iterator[dict[str, Any]]:
    from gin_sim import replaying, requests

    position = [options.pop(key) for key in ("scores", "dealer", "resting")]
    settings: Any = options | {"python": python}
    if len(sources) == 1:
        if any(position) or any(value not in (None, (), "all") for value in options.values()):
            raise BadInput("A saved job has its own seed, rules and seating. Leave those out.")
        yield from replaying.from_folder(Path(sources[0]).expanduser(), game, table, python)
    elif options["seed"] is None:
        raise BadInput("Give the --seed of the games to replay, or else a saved folder.")
    elif any(position):
        yield from replaying.from_request(requests.odds(sources, *position, options=settings), game)  # type: ignore[misc]
    else:
        yield from replaying.from_request(requests.run(sources, settings), game)


COMMANDS = [score, replay, rules]

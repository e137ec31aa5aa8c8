"""The `advise` command."""

import textwrap
from typing import Any

import click

from gin_sim.cli import flags
from gin_sim.cli.printing import say, say_json, say_table, working
from gin_sim.defaults import ADVICE_SAMPLES
from gin_sim.simulator.notation import read_count, spelled

MOST_SAMPLES = 1_000_000
CARD_LISTS = ("--dead", "--took", "--threw")
ALWAYS_ASSUMED = (
    "Both play on as the look-ahead of `search` does.",
    "The rest of the game is between equals, by a rough formula (`odds` plays it).",
)


class _Unquoting(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Once the hand is given, `--took 5d 5h` means both cards, as if they were quoted."""
        words: list[str] = []
        flag, awaits_value, has_hand = "", False, False
        for word in args:
            if word.startswith("-"):
                flag, awaits_value = word.partition("=")[0], "=" not in word
            elif awaits_value:
                awaits_value = False
            elif has_hand and flag in CARD_LISTS:
                words.append(flag)
            else:
                flag, has_hand = "", True
            words.append(word)
        return super().parse_args(ctx, words)


def _card_list(flag: str, meaning: str) -> flags.Decorator:
    return click.option(
        flag, metavar="CARDS", multiple=True, callback=lambda _, __, x: " ".join(x), help=meaning
    )


@click.command(
    cls=_Unquoting,
    epilog=flags.examples(
        'advise "As 2s 3s 9h 9d 9c Jc Qc 4d 2h" --top Kc --turn 5',
        'advise "As 2s 3s 9h 9d 9c Jc Qc Kc 8d Ts" --turn 9 --took "5d 5h" --dead "Kh Qs"',
    ),
)
@click.argument("cards", nargs=-1, metavar="CARDS")
@click.option("--top", metavar="CARD", help="The top discard.")
@click.option("--taken", metavar="CARD", help="Which of your eleven you just took from the pile.")
@_card_list("--dead", "Cards buried in the pile.")
@_card_list("--took", "What the opponent took and still has.")
@_card_list("--threw", "What the opponent has discarded.")
@click.option("--turn", metavar="N", help="Your own turn in this hand, from 1.")
@click.option("--stock", metavar="N", help="The cards left in the stock.")
@click.option("--scores", metavar="A,B,C", help="Yours, the opponent's, the resting player's.")
@click.option("--dealer", metavar="I", help="0 if you dealt, 1 if the opponent did.")
@click.option(
    "--samples",
    metavar="N",
    default=str(ADVICE_SAMPLES),
    show_default=True,
    help="Imagined deals. Four times as many halve the intervals.",
)
@flags.together(flags.upcard, flags.seed, flags.rules, flags.formats("table", "json"))
def advise(
    cards: tuple[str, ...],
    samples: str,
    seed: str | None,
    rules: str | None,
    rule: tuple[str, ...],
    style: str,
    **given: Any,
) -> None:
    """Rank the moves in a hand that you are playing.

    Ten cards with --top ask what to draw, and eleven what to discard. Ten with no --top, just
    after your discard, ask whether to knock. Add as much as you remember.
    """
    from gin_sim import advising, recollection, requests

    book = requests.fixed_rules(rules, rule)
    deals, fixed_seed = read_count(samples, "--samples", MOST_SAMPLES), requests.read_seed(seed)
    with working():
        position = recollection.recollect(recollection.Remembered(" ".join(cards), **given), book)
        advice: dict[str, Any] = advising.advise(position, deals, fixed_seed) | {"rules": book}
    if style == "json":
        say_json(advice)
        return
    say(f"You hold {spelled(position.view.hand)}.\n")
    for question in ("draws", "discards", "knocks"):
        if advice[question]:
            then = question == "discards" and advice["draws"]
            _say_moves("If you take it: " if then else "Best: ", advice[question])
    say("Points are yours less the opponent's in this hand; ± is a 95% margin.")
    say(f"{advice['samples']:,} imagined deals, seed {advice['seed']}. It was assumed that:")
    for line in [*advice["assumed"], *ALWAYS_ASSUMED]:
        say(f"  {line}")


def _say_moves(lead: str, moves: list[dict[str, Any]]) -> None:
    close = [move["move"] for move in moves[1:] if move["contender"]]
    verdict = f" Too close to call: {'; '.join(close)}." if close else ""
    say(textwrap.fill(f"{lead}{moves[0]['move']}.{verdict}", 80) + "\n")

    def share(move: dict[str, Any], key: str, places: int = 0) -> str:
        if move[key] is None:
            return ""
        margin = max(move[f"{key}_high"] - move[key], move[key] - move[f"{key}_low"])
        return f"{move[key]:.{places}%} ± {max(10**-places, 100 * margin):.{places}f}"

    rows = [
        [
            f"  {move['move']}",
            share(move, "game_chance", 1),
            f"{move['points']:+z.1f} ± {move['high'] - move['points']:.1f}",
            share(move, "win_chance"),
            share(move, "undercut_risk"),
        ]
        for move in moves
    ]
    risk = "undercut" * any(row[-1] for row in rows)
    say_table([["  move", "wins game", "points", "wins hand", risk], *rows])
    say()


COMMANDS = [advise]

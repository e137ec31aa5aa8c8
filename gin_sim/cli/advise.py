"""The `advise` command."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.output import say, say_json, say_table, working
from gin_sim.request.defaults import OPPONENT

CARD_LISTS = ("--dead", "--took", "--threw")
CARDS_SHOWN = 8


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
        flag, metavar="CARDS", multiple=True, callback=lambda _, __, x: x or None, help=meaning
    )


@flags.command(
    flags.PLAY,
    'advise "As 2s 3s 9h 9d 9c Jc Qc 4d 2h" --top Kc --turn 5',
    'advise "As 2s 3s 9h 9d 9c Jc Qc Kc 8d Ts" --turn 9 --took "5d 5h" --dead "Kh Qs"',
    'advise "As 2s 3s 9h 9d 9c Jc Qc Kc 8d" --turn 7 --against simple:limit=3',
    "advise --record tonight.gin",
    cls=_Unquoting,
)
@click.argument("cards", nargs=-1, metavar="CARDS")
@click.option("--record", metavar="FILE", help="In place of the cards: where this record stops.")
@click.option("--top", metavar="CARD", help="The top discard.")
@click.option("--taken", metavar="CARD", help="Which of your eleven you just took from the pile.")
@_card_list("--dead", "Cards buried in the pile.")
@_card_list("--took", "What the opponent took and still has, or none.")
@_card_list("--threw", "What the opponent has discarded.")
@click.option("--turn", metavar="N", help="Your own turn in this hand, from 1.")
@click.option("--stock", metavar="N", help="The cards left in the stock.")
@click.option("--scores", metavar="A,B,C", help="Yours, the opponent's, the resting player's.")
@click.option("--boxes", metavar="A,B,C", help="The hands that each has won, in that order.")
@click.option("--dealer", metavar="I", help="0 if you dealt, 1 if the opponent did.")
@click.option(
    "--against",
    metavar="SPEC",
    multiple=True,
    help=f"Whom you are playing: {OPPONENT}, unless you say. A second one is the resting player.",
)
@flags.objective
@flags.together(
    flags.samples, flags.upcard, flags.seed, flags.rules, flags.formats("table", "json")
)
def advise(cards: tuple[str, ...], style: str, **options: Any) -> None:
    """Rank the moves in a hand that you are playing, and say why.

    Ten cards with --top ask what to draw, and eleven what to discard. Ten with no --top, just
    after your discard, ask whether to knock. Add as much as you remember.
    """
    with working():
        advice = gin_sim.advise(cards or None, **options)
    if style == "json":
        say_json(advice)
        return
    say(f"You hold {' '.join(advice['hand'])}.\n")
    for moves in (advice["draws"], advice["discards"], advice["knocks"]):
        if moves:
            then = moves is advice["discards"] and advice["draws"]
            _say_moves("If you take it: " if then else "Best: ", moves, advice["objective"])
    likely = [(card, chance) for card, chance in advice["opponent_cards"].items() if chance]
    if held := ", ".join(f"{card}\xa0{chance:.0%}" for card, chance in likely[:CARDS_SHOWN]):
        say(
            textwrap.fill(f"The opponent most likely holds {held}.", 80).replace("\xa0", " ") + "\n"
        )
    for warning in advice["warnings"]:
        say(textwrap.fill(f"Warning: {warning}", 80) + "\n")
    say("Points are yours less the opponent's in this hand; ± is a 95% margin.")
    if advice["discards"]:
        say("Taken is how often the opponent picks up that discard.")
    say("Moves share their deals, so close calls go by the gaps and not by those margins.")
    if advice["objective"] == "points":
        say("Net points are what you collect when the game is settled.")
    say(f"{advice['samples']:,} imagined deals, seed {advice['seed']}. It was assumed that:")
    for line in advice["assumed"]:
        say(f"  {line}")


def _say_moves(lead: str, moves: Sequence[Mapping[str, Any]], objective: str) -> None:
    close = [move["move"] for move in moves[1:] if move["contender"]]
    verdict = f" Too close to call: {'; '.join(close)}." if close else ""
    say(textwrap.fill(f"{lead}{moves[0]['move']}.{verdict}", 80))
    if moves[0]["reasons"]:
        say(f"It beats {next(move['move'] for move in moves if not move['contender'])}:")
    for reason in moves[0]["reasons"]:
        say(textwrap.fill(reason, 80, initial_indent="  - ", subsequent_indent="    "))
    say()

    def share(move: Mapping[str, Any], key: str, places: int = 0) -> str:
        if move[key] is None:
            return ""
        if move[f"{key}_low"] == move[f"{key}_high"]:  # a sure win
            return f"{move[key]:.0%}"
        margin = max(move[f"{key}_high"] - move[key], move[key] - move[f"{key}_low"])
        return f"{move[key]:.{places}%} ± {max(10**-places, 100 * margin):.{places}f}"

    def mean(move: Mapping[str, Any], key: str, high: str) -> str:
        return f"{move[key]:+z.1f} ± {move[high] - move[key]:.1f}"

    def cells(move: Mapping[str, Any]) -> dict[str, str]:
        plays_on = move["move"].startswith("discard") and not move["move"].endswith(
            ("knock", "gin")
        )
        return {
            "  move": f"  {move['move']}",
            "wins game": share(move, "game_chance", 1) if objective == "wins" else "",
            "net points": ""
            if objective == "wins"
            else mean(move, "net_points", "net_points_high"),
            "points": mean(move, "points", "high"),
            "wins hand": share(move, "win_chance"),
            "taken": f"{move['taken_chance']:.0%}" if plays_on else "",
            "undercut": share(move, "undercut_risk"),
        }

    rows = list(map(cells, moves))
    shown = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    say_table([shown, *([row[heading] for heading in shown] for row in rows)])
    say()

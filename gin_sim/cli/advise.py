"""The `advise` command."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import click

import gin_sim
from gin_sim.cli import flags
from gin_sim.cli.output import say, say_json, say_table, working
from gin_sim.request.defaults import OPPONENT
from gin_sim.simulator.notes import note

OF_SEVERAL_WORDS = ("--dead", "--took", "--threw", "--why-not")
CARDS_SHOWN = 8  # of those that the opponent may hold
WIDTH = 80
NO_BREAK = "\xa0"  # a space at which no line is wrapped

Move = Mapping[str, Any]  # with the keys of an `AdvisedMove`


class _Unquoting(click.Command):
    """A command whose lists of cards, and whose move, need no quotation marks."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Once the hand is given, read `--took 5d 5h` as `--took 5d --took 5h`."""
        words: list[str] = []
        last_flag = ""
        awaits_value = False
        # Whether any of the user's own cards have been read yet, or a record stands for them.
        has_hand = any(word.partition("=")[0] == "--record" for word in args)
        for word in args:
            if word.startswith("-"):
                last_flag, equals_sign, _ = word.partition("=")
                awaits_value = not equals_sign  # `--top=Kc` brings its value with it
            elif awaits_value:
                awaits_value = False
            elif has_hand and last_flag in OF_SEVERAL_WORDS:
                words.append(last_flag)  # a further word of the value gets the flag again
            else:  # the word is part of the hand
                last_flag = ""
                has_hand = True
            words.append(word)
        return super().parse_args(ctx, words)


def _card_list(flag: str, meaning: str) -> flags.Decorator:
    """Declare an option that may be repeated. Its value is None if it is never given."""

    def none_if_empty(_context: object, _option: object, values: tuple[str, ...]) -> object:
        return values or None

    return click.option(flag, metavar="CARDS", multiple=True, callback=none_if_empty, help=meaning)


@flags.command(
    flags.PLAY,
    'advise "As 2s 3s 9h 9d 9c Jc Qc 4d 2h" --top Kc --turn 5',
    'advise "As 2s 3s 9h 9d 9c Jc Qc Kc 8d Ts" --turn 9 --took "5d 5h" --dead "Kh Qs"',
    'advise "As 2s 3s 9h 9d 9c Jc Qc Kc 8d" --turn 7 --against simple:limit=3',
    "advise --record tonight.gin --why-not Kd",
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
@click.option(
    "--why-not",
    metavar="MOVE",
    multiple=True,
    callback=lambda _context, _option, words: " ".join(words) if words else None,
    help="Set the best move against this one: a card, or take, draw, knock or wait.",
)
@click.option("--out", metavar="DIR", help="Also save the advice there, as a page.")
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
    else:
        _say_advice(advice)
    if "report" in advice:
        note(f"Report: {advice['report']}")


def _say_advice(advice: Mapping[str, Any]) -> None:
    say(f"You hold {' '.join(advice['hand'])}.\n")
    for question in ("draws", "discards", "knocks"):
        if moves := advice[question]:
            follows_a_draw = question == "discards" and advice["draws"]
            _say_verdict("If you take it: " if follows_a_draw else "Best: ", moves)
            _say_figures(moves, advice["objective"])
    if "why_not" in advice:
        _say_why_not(advice["why_not"], advice["objective"])
    _say_opponents_cards(advice["opponent_cards"])
    for warning in advice["warnings"]:
        say(textwrap.fill(f"Warning: {warning}", WIDTH) + "\n")
    _say_footnotes(advice)


def _say_verdict(opening: str, moves: Sequence[Any]) -> None:
    """Print the best move, the moves that are too close to call, and the reasons for the best.

    The moves come best first. A *contender* is the best move, or a move that is not clearly worse.
    """
    from gin_sim.simulator.methods.advice.comparisons import heading, worth_a_row

    best, *others = worth_a_row(moves)
    verdict = f"{opening}{best['move']}{', which voids the hand' if best['voids'] else ''}."
    close = [move["move"] for move in others if move["contender"]]
    if close:
        verdict += f" Too close to call: {'; '.join(close)}."
    say(textwrap.fill(verdict, WIDTH))
    if best["reasons"]:
        say(heading(moves[0], moves))
    _say_reasons(best["reasons"])


def _say_reasons(reasons: Sequence[str]) -> None:
    for reason in reasons:
        say(textwrap.fill(reason, WIDTH, initial_indent="  - ", subsequent_indent="    "))
    say()


def _say_why_not(asked: Move, objective: str) -> None:
    """Print how far the move that the user named is behind the best, and why."""
    from gin_sim.reports.wording import why_not

    answer = why_not(dict(asked), objective)
    say(textwrap.fill(f"Why not {asked['move']}? {answer}", WIDTH))
    _say_reasons(asked["reasons"])


def _say_figures(moves: Sequence[Any], objective: str) -> None:
    """Print a table without any column that is empty, and fold the moves that have no row."""
    from gin_sim.simulator.methods.advice.comparisons import worth_a_row

    shown = worth_a_row(moves)
    rows = [_cells(move, objective) for move in shown]
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    if "taken" in headings and "undercut" in headings:  # A line has no room for both.
        headings.remove("taken")
    body = [[row[heading] for heading in headings] for row in rows]
    say_table([headings, *body])

    folded = [move for move in moves if move not in shown]
    _say_folded("Dropped out early", [move for move in folded if not move["voids"]])
    _say_folded("These void the hand", [move for move in folded if move["voids"]])
    say()


def _say_folded(label: str, moves: Sequence[Move]) -> None:
    """Name some moves in one line, with the word "discard" said only once."""
    if not moves:
        return
    first, *others = [move["move"] for move in moves]
    names = ", ".join([first, *(name.removeprefix("discard ") for name in others)])
    say(textwrap.fill(f"{label}: {names}.", WIDTH, initial_indent="  ", subsequent_indent="    "))


def _cells(move: Move, objective: str) -> dict[str, str]:
    """Return a move's figures as text, under their headings."""
    cells = {"  move": f"  {move['move']}"}
    if objective == "wins":
        cells["wins game"] = _share(move, "game_chance", places=1)
    else:
        cells["net points"] = _mean(move["net_points"], move["net_points_high"])
    goes_out = move["move"].endswith(("knock", "gin"))
    can_be_taken = move["move"].startswith("discard") and not (goes_out or move["voids"])
    return cells | {
        "points": _mean(move["points"], move["high"]),
        "wins hand": _share(move, "win_chance"),
        "gin": f"{move['gin_chance']:.0%}" if move["gin_chance"] else "",
        "taken": f"{move['taken_chance']:.0%}" if can_be_taken else "",
        "undercut": _share(move, "undercut_risk"),
    }


def _share(move: Move, key: str, places: int = 0) -> str:
    """Write a chance as a percentage, with the wider side of its interval as the margin."""
    chance = move[key]
    if chance is None:
        return ""
    low = move[f"{key}_low"]
    high = move[f"{key}_high"]
    if low == high:  # a sure win
        return f"{chance:.0%}"
    margin = 100 * max(high - chance, chance - low)
    least_shown = 10**-places  # so that no margin is rounded to nothing
    return f"{chance:.{places}%} ± {max(least_shown, margin):.{places}f}"


def _mean(mean: float, high: float) -> str:
    return f"{mean:+z.1f} ± {high - mean:.1f}"


def _say_opponents_cards(chances: Mapping[str, float]) -> None:
    """Name the cards that the opponent most likely holds. They are given likeliest first."""
    possible = [f"{card}{NO_BREAK}{chance:.0%}" for card, chance in chances.items() if chance]
    if possible:
        sentence = f"The opponent most likely holds {', '.join(possible[:CARDS_SHOWN])}."
        say(textwrap.fill(sentence, WIDTH).replace(NO_BREAK, " ") + "\n")


def _say_footnotes(advice: Mapping[str, Any]) -> None:
    say("Points are yours less the opponent's in this hand; ± is a 95% margin.")
    say("Gin is how often the hand ends in your gin.")
    if advice["discards"]:
        say("Taken is how often the opponent picks up that discard.")
    say("Moves share their deals, so close calls go by the gaps and not by those margins.")
    if advice["objective"] == "points":
        say("Net points are what you collect when the game is settled.")
    say(f"{advice['samples']:,} imagined deals, seed {advice['seed']}. It was assumed that:")
    for assumption in advice["assumed"]:
        say(f"  {assumption}")

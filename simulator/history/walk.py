"""The one walk through a hand's transcript: each pass, draw and discard, in order.

A transcript lists only turns, each a draw and a discard. A *pass* leaves a card that was offered,
which is the first upcard or, under one rule, the last discard. Passes are inferred from the turns.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from gin_sim.simulator.engine.cards import UNDEALT
from gin_sim.simulator.history.transcripts import HandTranscript, Transcript
from gin_sim.simulator.jit.extending import register_jitable


class Event(NamedTuple):
    seat: int
    kind: Literal["pass", "stock", "pile", "discard"]  # the middle two are draws
    card: str
    stock: int  # as it and the pile stand afterwards
    pile: tuple[str, ...]  # with its top card last


@register_jitable
def upcard_passes(dealer_opens: bool, opens_from_stock: bool) -> int:
    """Return how many players passed the upcard, from who took the first turn and how.

    It is offered to the first player and then to the dealer. The stock is drawn only if both pass.
    """
    return 2 if opens_from_stock else int(dealer_opens)


def at_the_deal(hand: HandTranscript) -> tuple[int, tuple[str, ...]]:
    """Return the size of the stock, and the pile, before anybody has moved."""
    pile = (hand["upcard"],) if hand["upcard"] else ()
    return UNDEALT - len(pile), pile


def _who_passed_the_upcard(hand: HandTranscript, mover: int | None) -> list[int]:
    if not hand["upcard"]:
        return []
    if hand["turns"]:
        opening = hand["turns"][0]
        passes = upcard_passes(opening["seat"] == hand["dealer"], opening["from"] == "stock")
    else:
        passes = upcard_passes(mover == hand["dealer"], opens_from_stock=False)
    return [hand["first"], hand["dealer"]][:passes]


def events(hand: HandTranscript, mover: int | None = None) -> Iterator[Event]:
    """Yield all that happened in a hand. `mover` is who is asked, if it has had no turn yet."""
    stock, pile = at_the_deal(hand)
    for seat in _who_passed_the_upcard(hand, mover):
        yield Event(seat, "pass", pile[-1], stock, pile)

    for turn in hand["turns"]:
        if turn["from"] == "pile":
            pile = pile[:-1]
        else:
            stock -= 1
        yield Event(turn["seat"], turn["from"], turn["drew"], stock, pile)
        if turn["discard"]:
            pile = (*pile, turn["discard"])
            yield Event(turn["seat"], "discard", turn["discard"], stock, pile)

    if hand.get("last_discard_left"):
        discarder = hand["turns"][-1]["seat"]
        opponent = hand["first"] + hand["dealer"] - discarder
        yield Event(opponent, "pass", pile[-1], stock, pile)


def first_hand_number(game: Transcript) -> int:
    """Return the number of a transcript's first hand, which is 1 unless it has been cut down."""
    return game.get("hand", 1)


def scores_after(game: Transcript) -> list[int]:
    """Return the scores by seat after a transcript's last hand, which may not be the game's."""
    if "scores_before" not in game:
        return list(game["scores"])
    scores = list(game["scores_before"])
    (hand,) = game["hands"]
    if hand["winner"] is not None:
        scores[hand["winner"]] += hand["points"]
    return scores


def reaches_the_win(game: Transcript) -> bool:
    """Tell whether a transcript's last hand won the game."""
    return game["winner"] is not None and scores_after(game) == game["scores"]


def scores_before(game: Transcript, hand: int) -> list[int]:
    """Return the scores by seat as a hand began.

    They are worked back from the end, as a game that starts from a position does not begin at 0.
    """
    scores = scores_after(game)
    for later_hand in game["hands"][hand:]:
        winner = later_hand["winner"]
        if winner is not None:
            scores[winner] -= later_hand["points"]
    return scores

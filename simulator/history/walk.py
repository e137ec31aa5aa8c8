"""The one walk of a hand's record: each pass, draw and discard, with the stock and the pile."""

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
    pile: tuple[str, ...]


@register_jitable
def upcard_passes(dealer_opens: bool, opens_from_stock: bool) -> int:
    """How many left the upcard, the first player before the dealer. No record has it."""
    return 2 if opens_from_stock else int(dealer_opens)


def at_the_deal(hand: HandTranscript) -> tuple[int, tuple[str, ...]]:
    """The stock and the pile."""
    pile = (hand["upcard"],) if hand["upcard"] else ()
    return UNDEALT - len(pile), pile


def events(hand: HandTranscript, mover: int | None = None) -> Iterator[Event]:
    """`mover` is who is being asked, in a hand that has had no turn yet."""
    stock, pile = at_the_deal(hand)
    turns, seats = hand["turns"], (hand["first"], hand["dealer"])
    opener, source = (turns[0]["seat"], turns[0]["from"]) if turns else (mover, "")
    for seat in seats[: upcard_passes(opener == seats[1], source == "stock") if pile else 0]:
        yield Event(seat, "pass", pile[0], stock, pile)
    for turn in turns:
        stock, pile = (stock, pile[:-1]) if turn["from"] == "pile" else (stock - 1, pile)
        yield Event(turn["seat"], turn["from"], turn["drew"], stock, pile)
        if turn["discard"]:
            pile = (*pile, turn["discard"])
            yield Event(turn["seat"], "discard", pile[-1], stock, pile)
    if hand.get("last_discard_left"):
        yield Event(sum(seats) - turns[-1]["seat"], "pass", pile[-1], stock, pile)


def scores_before(game: Transcript, hand: int) -> list[int]:
    """They need not begin at 0, as a game may start from a position."""
    scores = list(game["scores"])
    for later in game["hands"][hand:]:
        scores[later["winner"] or 0] -= later["points"]
    return scores

"""The one walk through a hand's transcript: each pass, draw and discard, in order.

A transcript lists only turns, each a draw and a discard. A *pass* leaves a card that was offered,
which is the first upcard or, under one rule, the last discard. Passes are inferred from the turns.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from gin_sim.simulator.engine.cards import HAND_SIZE, NO_CARD, UNDEALT
from gin_sim.simulator.engine.showdown import knock_limit, multiplier
from gin_sim.simulator.history.transcripts import FORGOTTEN, GoingOut, HandTranscript, Transcript
from gin_sim.simulator.jit.extending import register_jitable
from gin_sim.simulator.job.engine_rules import engine_rules
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import one_card


class Event(NamedTuple):
    seat: int
    kind: Literal["pass", "stock", "pile", "discard"]  # the middle two are draws
    card: str
    stock: int  # as it and the pile stand afterwards
    pile: tuple[str, ...]  # with its top card last
    kept: list[str] | None = None  # at a forgotten discard: all that are known to stay, if not all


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
        passes = hand.get("passes", upcard_passes(mover == hand["dealer"], opens_from_stock=False))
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
            may_be_any = turn["discard"] == FORGOTTEN and not turn.get("threw_drawn")
            kept = turn.get("kept", []) if may_be_any else None
            yield Event(turn["seat"], "discard", turn["discard"], stock, pile, kept)

    if hand.get("last_discard_left"):
        discarder = hand["turns"][-1]["seat"]
        opponent = hand["first"] + hand["dealer"] - discarder
        yield Event(opponent, "pass", pile[-1], stock, pile)


class KnownHands:
    """Both players' cards, followed through a hand as far as its transcript knows them."""

    def __init__(self, hand: HandTranscript) -> None:
        self._known = {
            hand["first"]: set(hand["first_cards"]) - {FORGOTTEN},
            hand["dealer"]: set(hand["dealer_cards"]) - {FORGOTTEN},
        }
        self._sizes = dict.fromkeys(self._known, HAND_SIZE)
        self._taken: set[str] = set()  # from the pile, so that everybody has seen them

    def follow(self, event: Event) -> None:
        known = self._known[event.seat]
        if event.kind == "discard":
            known.discard(event.card)
            if event.kept is not None:
                known.intersection_update(event.kept)
            self._sizes[event.seat] -= 1
        elif event.kind != "pass":
            known |= {event.card} - {FORGOTTEN}
            self._sizes[event.seat] += 1
        if event.kind == "pile":
            self._taken.add(event.card)

    def cards_of(self, seat: int) -> list[str]:
        """List all of a seat's cards, with FORGOTTEN for each that is not known."""
        known = sorted(self._known[seat])
        return known + [FORGOTTEN] * (self._sizes[seat] - len(known))

    def seen_in(self, seat: int) -> list[str]:
        """List those of a seat's cards that it took from the pile."""
        return sorted(self._known[seat] & self._taken)


def going_out(hand: HandTranscript) -> GoingOut | None:
    """Return who knocked or went gin, if anybody is known to have."""
    if "going_out" in hand:
        return hand["going_out"]
    if not has_showdown(hand):
        return None
    return {"seat": hand["turns"][-1]["seat"], "gin": hand["outcome"] == "gin", "deadwood": None}


def has_showdown(hand: HandTranscript) -> bool:
    """Tell whether somebody went out, and the transcript has the melds of both hands."""
    return "knocker_deadwood" in hand


def limit_and_multiplier(hand: HandTranscript, rules: RuleBook) -> tuple[int | None, int]:
    """Return a hand's knock limit, and what its points are known to be multiplied by.

    The limit is None if the upcard sets it, and the record does not know the upcard.
    """
    rules_of_engine = engine_rules(rules)
    if hand["upcard"] is None or hand["upcard"] == FORGOTTEN:
        is_known = rules["knock_limit"] != "upcard"
        return knock_limit(rules_of_engine, NO_CARD) if is_known else None, 1
    upcard = one_card(hand["upcard"], "The upcard")
    return knock_limit(rules_of_engine, upcard), multiplier(rules_of_engine, upcard)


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

"""A hand's transcript as a row of scenes, for a screen to draw.

A *scene* is the table at one moment. It holds only what its *viewer*, who is a seat, may see. With
no viewer, every card is face up, but for those that a record does not know.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from gin_sim.simulator.engine.cards import HAND_SIZE, UNDEALT
from gin_sim.simulator.engine.melds import deadwood, melds
from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.history.transcripts import (
    FACE_DOWN,
    FORGOTTEN,
    HandTranscript,
    Transcript,
    spread_of,
)
from gin_sim.simulator.history.walk import (
    Event,
    KnownHands,
    at_the_deal,
    events,
    first_hand_number,
    going_out,
    has_showdown,
    limit_and_multiplier,
    reaches_the_win,
    scores_before,
)
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import card_names, cards


class Holding(NamedTuple):
    """One player's cards, as they lie."""

    melds: list[list[str]]
    laid_off: list[str]
    loose: list[str]
    deadwood: int | None  # None while some are hidden: `loose` then has those that can be seen
    hidden: int = 0
    seen_as: str = "taken"  # why those can be seen


class ShownTurn(NamedTuple):
    seat: int
    source: str  # "stock" or "pile", or "pass" for a card that was offered and left
    drew: str
    discard: str | None = None


class HandResult(NamedTuple):
    outcome: str
    knocker: int | None
    winner: int | None
    points: int
    final_scores: list[int] | None  # if it won the game
    is_gin: bool = False
    has_showdown: bool = False  # whether the melds of both hands are known


@dataclass(frozen=True)
class Scene:
    hand: int  # from 0
    first: int
    dealer: int
    scores: list[int]
    knock_limit: int | None  # None if a record has forgotten the upcard that sets it
    multiplier: int
    holdings: dict[int, Holding]  # by seat
    stock: int
    pile: tuple[str, ...]
    turns: tuple[ShownTurn, ...] = ()
    ending: HandResult | None = None

    @property
    def just_drawn(self) -> str | None:
        """The card that a player has drawn, while it has yet to discard."""
        if self.ending or not self.turns:
            return None
        last = self.turns[-1]
        if last.source == "pass" or last.discard:
            return None
        return last.drew


def _holdings(hand: HandTranscript, held: KnownHands, viewer: int | None) -> dict[int, Holding]:
    """Return each seat's cards as the viewer sees them."""
    holdings = {}
    for seat in hand["first"], hand["dealer"]:
        names = held.cards_of(seat)
        if viewer in (None, seat):
            holdings[seat] = _face_up(names)
        else:
            seen = held.seen_in(seat)
            holdings[seat] = Holding([], [], seen, deadwood=None, hidden=len(names) - len(seen))
    return holdings


def _face_up(names: list[str]) -> Holding:
    """Lay out a hand in its best melds, or as it comes if some of its cards are not known."""
    if hidden := names.count(FORGOTTEN):
        known = [name for name in names if name != FORGOTTEN]
        return Holding([], [], known, deadwood=None, hidden=hidden, seen_as="known")
    held = cards(" ".join(names))
    best_melds = melds(held)
    loose = held - sum(best_melds)  # each is a word with a bit for a card
    return Holding(
        melds=[card_names(meld) for meld in best_melds],
        laid_off=[],
        loose=card_names(loose),
        deadwood=deadwood(held),
    )


def scenes_of(
    game: Transcript, at: int, rules: RuleBook, viewer: int | None, mover: int | None = None
) -> Iterator[Scene]:
    """Yield the scenes of hand number `at`: the deal, each pass, draw and discard, and the ending.

    `mover` is who is being asked, in a hand that has had no turn yet.
    """
    hand = game["hands"][at]
    held = KnownHands(hand)
    scene = _the_deal(game, at, rules, _holdings(hand, held, viewer))
    yield scene

    for event in events(hand, mover):
        held.follow(event)
        scene = replace(
            scene,
            holdings=_holdings(hand, held, viewer),
            stock=event.stock,
            pile=event.pile,
            turns=_turns_with(event, scene.turns, viewer),
        )
        leaves_last_discard = event.kind == "pass" and event.stock <= STOCK_FLOOR
        if not leaves_last_discard:  # which is shown as the ending
            yield scene

    if hand["outcome"] != "unfinished" or going_out(hand):
        yield _the_ending(scene, game, hand)


def _the_deal(game: Transcript, at: int, rules: RuleBook, holdings: dict[int, Holding]) -> Scene:
    hand = game["hands"][at]
    stock, pile = at_the_deal(hand)
    if rules["opening"] == "offer" and not pile:  # a record that has no turns may leave it out
        stock, pile = UNDEALT - 1, (FORGOTTEN,)
    limit, multiplier = limit_and_multiplier(hand, rules)
    return Scene(
        hand=first_hand_number(game) - 1 + at,
        first=hand["first"],
        dealer=hand["dealer"],
        scores=scores_before(game, at),
        knock_limit=limit,
        multiplier=multiplier,
        holdings=holdings,
        stock=stock,
        pile=pile,
    )


def _turns_with(
    event: Event, turns: tuple[ShownTurn, ...], viewer: int | None
) -> tuple[ShownTurn, ...]:
    """Return the turns after an event. A discard completes the last, and all else begins one."""
    if event.kind == "discard":
        return (*turns[:-1], turns[-1]._replace(discard=event.card))
    is_unseen = viewer not in (None, event.seat) or event.card == FORGOTTEN
    is_hidden = event.kind == "stock" and is_unseen
    return (*turns, ShownTurn(event.seat, event.kind, FACE_DOWN if is_hidden else event.card))


def _the_ending(scene: Scene, game: Transcript, hand: HandTranscript) -> Scene:
    """Return a hand's last scene with its result, and with the cards shown if somebody went out."""
    winner = hand["winner"]
    scores = list(scene.scores)
    if winner is not None:
        scores[winner] += hand["points"]
    wins_game = reaches_the_win(game) and hand is game["hands"][-1]
    knock = going_out(hand)
    ending = HandResult(
        outcome=hand["outcome"],
        knocker=knock["seat"] if knock else None,
        winner=winner,
        points=hand["points"],
        final_scores=game["final_scores"] if wins_game else None,
        is_gin=bool(knock and knock["gin"]),
        has_showdown=has_showdown(hand),
    )
    holdings = _last_holdings(scene, hand, ending.knocker)
    return replace(scene, holdings=holdings, scores=scores, ending=ending)


def _last_holdings(scene: Scene, hand: HandTranscript, knocker: int | None) -> dict[int, Holding]:
    """Return each seat's cards as the hand ends."""
    if knocker is not None and has_showdown(hand):
        defender = scene.first + scene.dealer - knocker
        return {
            knocker: Holding(*spread_of(hand, "knocker")),
            defender: Holding(*spread_of(hand, "defender")),
        }
    holdings = dict(scene.holdings)
    if hand["outcome"] == "unknown" or not hand["turns"]:  # it ended after turns that are not told
        holdings = dict.fromkeys(holdings, _face_up([FORGOTTEN] * HAND_SIZE))
    for shown in hand.get("shown", []):
        holdings[shown["seat"]] = _face_up(shown["cards"])
    return holdings

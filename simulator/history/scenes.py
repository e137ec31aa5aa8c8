"""A hand's transcript as a row of scenes, for a screen to draw.

A *scene* is the table at one moment. It holds only what its *viewer*, who is a seat, may see. With
no viewer, every card is face up.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from gin_sim.simulator.engine.cards import NO_CARD
from gin_sim.simulator.engine.melds import deadwood, melds
from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.engine.showdown import knock_limit, multiplier
from gin_sim.simulator.history.transcripts import FACE_DOWN, HandTranscript, Transcript, spread_of
from gin_sim.simulator.history.walk import (
    Event,
    at_the_deal,
    events,
    first_hand_number,
    reaches_the_win,
    scores_before,
)
from gin_sim.simulator.job.engine_rules import engine_rules
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import card_names, cards, one_card


class Holding(NamedTuple):
    """One player's cards, as they lie."""

    melds: list[list[str]]
    laid_off: list[str]
    loose: list[str]
    deadwood: int | None  # None while they are hidden: `loose` then has those that were taken
    hidden: int = 0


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


@dataclass(frozen=True)
class Scene:
    hand: int  # from 0
    first: int
    dealer: int
    scores: list[int]
    knock_limit: int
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


class _HeldCards:
    """Both players' cards, followed through a hand."""

    def __init__(self, hand: HandTranscript, viewer: int | None) -> None:
        self._viewer = viewer
        self._by_seat = {
            hand["first"]: set(hand["first_cards"]),
            hand["dealer"]: set(hand["dealer_cards"]),
        }
        self._taken: set[str] = set()  # from the pile, so that everybody has seen them

    def follow(self, event: Event) -> None:
        if event.kind == "discard":
            self._by_seat[event.seat].discard(event.card)
        elif event.kind != "pass":
            self._by_seat[event.seat].add(event.card)
        if event.kind == "pile":
            self._taken.add(event.card)

    def holdings(self) -> dict[int, Holding]:
        """Return each seat's cards as the viewer sees them."""
        return {
            seat: _face_up(held) if self._viewer in (None, seat) else self._face_down(held)
            for seat, held in self._by_seat.items()
        }

    def _face_down(self, held: set[str]) -> Holding:
        seen = held & self._taken
        hidden = len(held - seen)
        return Holding(melds=[], laid_off=[], loose=sorted(seen), deadwood=None, hidden=hidden)


def _face_up(names: set[str]) -> Holding:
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
    held = _HeldCards(hand, viewer)
    scene = _the_deal(game, at, rules, held.holdings())
    yield scene

    for event in events(hand, mover):
        held.follow(event)
        scene = replace(
            scene,
            holdings=held.holdings(),
            stock=event.stock,
            pile=event.pile,
            turns=_turns_with(event, scene.turns, viewer),
        )
        leaves_last_discard = event.kind == "pass" and event.stock <= STOCK_FLOOR
        if not leaves_last_discard:  # which is shown as the ending
            yield scene

    if hand["outcome"] != "unfinished":
        yield _the_ending(scene, game, hand)


def _the_deal(game: Transcript, at: int, rules: RuleBook, holdings: dict[int, Holding]) -> Scene:
    hand = game["hands"][at]
    stock, pile = at_the_deal(hand)
    upcard = one_card(pile[0], "The upcard") if pile else NO_CARD
    rules_of_engine = engine_rules(rules)
    return Scene(
        hand=first_hand_number(game) - 1 + at,
        first=hand["first"],
        dealer=hand["dealer"],
        scores=scores_before(game, at),
        knock_limit=knock_limit(rules_of_engine, upcard),
        multiplier=multiplier(rules_of_engine, upcard),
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
    is_hidden = event.kind == "stock" and viewer not in (None, event.seat)
    return (*turns, ShownTurn(event.seat, event.kind, FACE_DOWN if is_hidden else event.card))


def _the_ending(scene: Scene, game: Transcript, hand: HandTranscript) -> Scene:
    """Return a hand's last scene with its result, and with the cards shown if somebody went out."""
    winner = hand["winner"]
    if winner is None:
        void = HandResult("void", knocker=None, winner=None, points=0, final_scores=None)
        return replace(scene, ending=void)

    knocker = scene.turns[-1].seat
    defender = scene.first + scene.dealer - knocker
    holdings = {
        knocker: Holding(*spread_of(hand, "knocker")),
        defender: Holding(*spread_of(hand, "defender")),
    }
    scores = list(scene.scores)
    scores[winner] += hand["points"]
    wins_game = reaches_the_win(game) and hand is game["hands"][-1]
    ending = HandResult(
        outcome=hand["outcome"],
        knocker=knocker,
        winner=winner,
        points=hand["points"],
        final_scores=game["final_scores"] if wins_game else None,
    )
    return replace(scene, holdings=holdings, scores=scores, ending=ending)

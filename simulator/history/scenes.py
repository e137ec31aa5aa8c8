"""A hand's transcript as a row of scenes. A scene holds only what its viewer may see."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from gin_sim.simulator.engine.cards import NO_CARD
from gin_sim.simulator.engine.melds import deadwood, melds
from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.engine.showdown import knock_limit, multiplier
from gin_sim.simulator.history.transcripts import Transcript, spread_of
from gin_sim.simulator.history.walk import at_the_deal, events, scores_before
from gin_sim.simulator.job.engine_rules import engine_rules
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import card_names, cards, one_card

FACE_DOWN = ""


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
        last = self.turns[-1] if self.turns and not self.ending else None
        return last.drew if last and last.source != "pass" and not last.discard else None


def _face_up(names: set[str]) -> Holding:
    held = cards(" ".join(names))
    found = melds(held)
    return Holding(list(map(card_names, found)), [], card_names(held - sum(found)), deadwood(held))


def scenes_of(
    game: Transcript, at: int, rules: RuleBook, viewer: int | None, mover: int | None = None
) -> Iterator[Scene]:
    """The deal, each pass, draw and discard, and the ending. With no `viewer`, all cards show."""
    hand, scores = game["hands"][at], scores_before(game, at)
    held = {hand["first"]: set(hand["first_cards"]), hand["dealer"]: set(hand["dealer_cards"])}
    taken: set[str] = set()

    def holdings() -> dict[int, Holding]:
        return {
            seat: _face_up(its)
            if viewer in (None, seat)
            else Holding([], [], sorted(its & taken), None, len(its - taken))
            for seat, its in held.items()
        }

    (stock, pile), record = at_the_deal(hand), engine_rules(rules)
    upcard = one_card(pile[0], "The upcard") if pile else NO_CARD
    stakes = knock_limit(record, upcard), multiplier(record, upcard)
    scene = Scene(at, hand["first"], hand["dealer"], scores, *stakes, holdings(), stock, pile)
    yield scene
    for seat, kind, card, stock, pile in events(hand, mover):
        is_seen = kind != "stock" or viewer in (None, seat)
        turns = (*scene.turns, ShownTurn(seat, kind, card if is_seen else FACE_DOWN))
        if kind == "discard":
            turns = (*scene.turns[:-1], scene.turns[-1]._replace(discard=card))
        held[seat] ^= set() if kind == "pass" else {card}
        taken |= {card} if kind == "pile" else set()
        scene = replace(scene, holdings=holdings(), stock=stock, pile=pile, turns=turns)
        if kind != "pass" or stock > STOCK_FLOOR:  # to leave the last discard is the ending
            yield scene
    if hand["outcome"] != "unfinished":
        yield _ended(scene, game)


def _ended(scene: Scene, game: Transcript) -> Scene:
    hand, last = game["hands"][scene.hand], scene.turns[-1].seat
    other, winner, points = scene.first + scene.dealer - last, hand["winner"], hand["points"]
    if winner is None:
        return replace(scene, ending=HandResult("void", None, None, 0, None))
    holdings = {
        seat: Holding(*spread_of(hand, who))
        for seat, who in ((last, "knocker"), (other, "defender"))
    }
    scores = [score + points * (seat == winner) for seat, score in enumerate(scene.scores)]
    wins_game = game["winner"] is not None and hand is game["hands"][-1]
    final = game["final_scores"] if wins_game else None
    ending = HandResult(hand["outcome"], last, winner, points, final)
    return replace(scene, holdings=holdings, scores=scores, ending=ending)

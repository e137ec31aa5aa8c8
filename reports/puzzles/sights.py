"""What a player saw at one decision, with the cards and the players by name."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gin_sim.simulator.engine.cards import DECK, NO_CARD, Card, Cards
from gin_sim.simulator.engine.melds import deadwood, melded, melds
from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.notation import RANKS, card_name, card_names, cards, one_line

if TYPE_CHECKING:
    from gin_sim.simulator.methods.advice.position import Position

_DECISIONS = {
    Phase.OFFER: "draw",
    Phase.DRAW: "draw",
    Phase.DISCARD: "discard",
    Phase.KNOCK: "knock",
}


class Sight(NamedTuple):
    """A table as one player saw it. Whatever is not known keeps its default, and is not drawn."""

    decision: str  # "draw", "discard" or "knock"
    hand: Sequence[str]
    player: str
    opponent: str
    scores: Sequence[tuple[str, int]]
    top_discard: str | None = None
    drawn: str | None = None
    taken: str | None = None  # which may not be discarded
    may_draw: bool = True  # leaving the top discard is a draw from the stock, and not a pass
    stock: int | None = None
    dead: Sequence[str] = ()
    opponent_holds: Sequence[str] = ()
    opponent_threw: Sequence[str] = ()
    own_threw: Sequence[str] = ()
    knock_limit: int | None = None
    multiplier: int = 1

    @property
    def _held(self) -> Cards:
        return cards(" ".join(self.hand))

    @property
    def melds(self) -> list[list[str]]:
        return [card_names(meld) for meld in melds(self._held)]

    @property
    def unmelded(self) -> list[str]:
        held = self._held
        return _by_rank(card_names(held & ~melded(held)))

    @property
    def deadwood(self) -> int:
        return int(deadwood(self._held))

    @property
    def buried(self) -> list[tuple[str, list[str]]]:
        """The dead cards, each under a label that says who threw it."""
        theirs = set(self.dead) & set(self.opponent_threw)
        own = set(self.dead) & set(self.own_threw) - theirs
        others = set(self.dead) - theirs - own
        rows = [
            (f"{self.opponent} threw", theirs),
            (f"{self.player} threw", own),
            ("Also buried" if theirs or own else "Buried", others),
        ]
        return [(label, _by_rank(names)) for label, names in rows if names]


def _by_rank(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda card: (RANKS.index(card[0]), card[1]))


def sight_of(position: "Position", names: Sequence[str]) -> Sight:
    """Return what the player really knows of a position. `names` are by player, as in `view.who`.

    A view fills the gaps in a player's memory with invented cards, and those are left out.
    """
    view = position.view
    known = DECK & ~int(position.unseen)

    def known_card(card: Card) -> str | None:
        is_known = card != NO_CARD and known >> int(card) & 1
        return card_name(card) if is_known else None

    names = [one_line(name) for name in names]
    return Sight(
        decision=_DECISIONS[Phase(view.phase)],
        hand=card_names(view.hand),
        player=names[view.who[view.seat]],
        opponent=names[view.who[view.opponent]],
        scores=list(zip(names, _scores_by_player(view, len(names)), strict=True)),
        top_discard=known_card(view.top_discard),
        drawn=known_card(view.taken if position.is_remembered else view.drawn),
        taken=known_card(view.taken),
        may_draw=bool(view.phase == Phase.DRAW and view.stock_size > STOCK_FLOOR),
        stock=int(view.stock_size),
        dead=card_names(view.dead & known),
        opponent_holds=card_names(view.opponent_holds & known),
        opponent_threw=card_names(view.opponent_threw & position.threw & known),
        own_threw=() if position.is_remembered else card_names(view.own_threw & known),
        knock_limit=int(view.knock_limit),
        multiplier=int(view.multiplier),
    )


def _scores_by_player(view: View, players: int) -> list[int]:
    seating = view.who[:players].tolist()
    return [int(view.scores[seating.index(player)]) for player in range(players)]

"""What the player knows at a decision, and what each of two moves would leave.

An *out* is an unseen card that would add no deadwood to the ten that are kept, as `outs_of` has it.
A set of cards is a word with a bit for each card.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from gin_sim.simulator.engine.cards import DECK, Cards, bit, each, same_ranks
from gin_sim.simulator.engine.melds import best_discard, deadwood
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.methods.advice.lines import Line, may_draw, may_draw_later, voids_hand
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.network.tells import beside
from gin_sim.simulator.notation import card_name, spelled
from gin_sim.simulator.plugins.words.outs import outs_of

CLEAR_GAP = 0.025  # between the shares of hands that end in some way after two moves


class Fact(NamedTuple):
    """Something that favours one move over another."""

    weight: float
    clause: str
    kind: MistakeKind | None = None  # of the rival move, where this is the chief fact against it


Facts = Iterator[Fact]


class Known(NamedTuple):
    """What the player has seen. No card that stands in for a forgotten one is among these."""

    view: View
    opponent: str  # its name
    top: Cards  # the top discard if it is on offer, and else the empty set
    unseen: Cards
    dead: Cards  # in the pile, and out of both players' reach
    holds: Cards  # the opponent took them, and still has them
    threw: Cards  # the opponent threw them
    refused: Cards  # the opponent left them on the pile

    def points_needed(self, seat: int) -> int:
        return int(self.view.rules.target - self.view.scores[seat])

    @property
    def gin_bonus(self) -> int:
        return int(self.view.rules.gin_bonus * self.view.multiplier)

    @property
    def gin_wins_game(self) -> bool:
        """Whether any gin reaches the target. The opponent always has some deadwood."""
        return bool(self.points_needed(self.view.seat) <= self.gin_bonus + self.view.multiplier)

    @property
    def theirs_perhaps(self) -> Cards:
        """The cards that the opponent holds or may hold."""
        return self.holds | self.unseen


class Course:
    """A move as the reasons see it, beside one rival."""

    def __init__(self, move: Ranked, rival: Line, known: Known) -> None:
        line = move.line
        view = known.view
        self._known = known
        self._is_set_against_draw = rival.question == "draws"
        self.name = _name(line, rival, view)  # such as "throwing Kd"
        self.figures = move.figures
        self.is_sure = move.is_sure  # to win the game
        self.kept = int(line.kept)
        self.thrown = int(bit(line.thrown))  # a set of one card, or of none
        self.deadwood = deadwood(self.kept)
        self.ending = line.ending
        self.knocks = line.ending == "knock"
        self.voids = voids_hand(view, line)
        self.plays_on = not (self.ending or self.voids)
        self.leaves_top = line.question == "draws"
        self.draws_now = self.leaves_top and may_draw(view)
        self.will_draw = self.draws_now or (self.plays_on and may_draw_later(view))
        self.undercut_risk = move.figures["undercut_risk"] or 0
        self.gin_chance = move.figures["gin_chance"]
        self.taken_chance = move.figures["taken_chance"] or 0

    @property
    def afterwards(self) -> str:
        """The words for the hand that the move leaves, such as "after throwing Kd"."""
        if self.leaves_top:
            return "with your present cards"
        if self._is_set_against_draw and not self.ending:
            return f"after {self.name} and throwing {spelled(self.thrown)}"
        return f"after {self.name}"

    @cached_property
    def outs(self) -> Cards:
        """The outs, of which there are none if no draw is to come."""
        return outs_of(self.kept, self._known.unseen) if self.will_draw else 0

    @cached_property
    def after_draw(self) -> dict[Cards, int]:
        """By each card that the next draw may bring, the deadwood after the best discard."""
        cards = map(bit, each(self._known.unseen)) if self.will_draw else ()
        return {card: best_discard(self.kept | card)[1] for card in cards}

    def draws_leaving(self, most_deadwood: int) -> Cards:
        """Return the cards that, drawn next, would leave at most this deadwood."""
        return sum(card for card, left in self.after_draw.items() if left <= most_deadwood)

    @property
    def gin_outs(self) -> Cards:
        return self.draws_leaving(0)

    @property
    def knock_draws(self) -> Cards:
        """The cards that would allow a knock: outs, and low cards too."""
        return self.draws_leaving(self._known.view.knock_limit)


def partners_needed(card: Cards, to_be_had: Cards) -> Cards:
    """Return the cards whose absence can keep a card out of melds.

    They are those of its rank, those beside it, and those beyond any neighbour that is to be had.
    """
    neighbours = beside(card)
    return (same_ranks(card) | neighbours | beside(neighbours & to_be_had)) & ~card


def set_side_by_side(
    one: Ranked, other: Ranked, position: Position, opponent: str
) -> tuple[Known, Course, Course]:
    """Return what the player knows, and the course of each move."""
    known = _known_in(position, opponent)
    return known, Course(one, other.line, known), Course(other, one.line, known)


def _known_in(position: Position, opponent: str) -> Known:
    view = position.view
    placed = DECK & ~int(position.unseen)
    is_on_offer = view.phase in (Phase.OFFER, Phase.DRAW)
    return Known(
        view=view,
        opponent=opponent,
        top=int(bit(view.top_discard)) if is_on_offer else 0,
        unseen=int(position.unseen),
        dead=int(view.dead) & placed,
        holds=int(view.opponent_holds) & placed,
        threw=int(view.opponent_threw) & int(position.threw) & placed,
        # In a hand that is told from memory, who left which card is invented.
        refused=0 if position.is_remembered else int(view.opponent_refused) & placed,
    )


def _name(line: Line, rival: Line, view: View) -> str:
    """Name the part of a move that sets it apart from its rival."""
    if line.question == "draws":
        return "drawing" if may_draw(view) else "passing"
    if rival.question == "draws":
        taking = f"taking {card_name(view.top_discard)}"
        return f"{taking} to knock" if line.ending == "knock" else taking
    if line.ending == "gin":
        return "going gin"
    if line.thrown == rival.thrown:
        return "knocking" if line.ending else "playing on"
    throwing = f"throwing {card_name(line.thrown)}"
    if line.ending:
        return f"{throwing} to knock"
    return f"{throwing} and playing on" if rival.ending == "knock" else throwing

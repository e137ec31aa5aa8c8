"""What the player knows at a decision, and what each of two moves would leave.

An *out* is an unseen card that would add no deadwood to the ten that are kept, as `outs_of` has it.
A *way* for a card to meld is a pair of other cards that makes a set or a run with it. A set of
cards is a word with a bit for each card.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from gin_sim.simulator.engine.cards import DECK, Cards, bit, count, each, rank_of, same_ranks
from gin_sim.simulator.engine.melds import deadwood, melded, melds, total_value
from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.methods.advice.lines import Line, may_draw, may_draw_later, voids_hand
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.methods.advice.reasons import roads
from gin_sim.simulator.methods.advice.reasons.diagnosis import Fortunes, Gain, chief_gain
from gin_sim.simulator.methods.advice.reasons.phrases import listed, named, spelled
from gin_sim.simulator.network.tells import beside
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.plugins.words.outs import outs_of

MUCH_HIGHER = 3  # points
MOST_GROUPS = 3  # of outs that are each named with the cards that they meld with


class Point(NamedTuple):
    """One sentence of an argument, with no capital or full stop yet."""

    words: str
    kind: MistakeKind | None = None  # of the worse move, if this is the chief point against it
    is_minor: bool = False  # It is the first to go, where there is too much to say.


Points = Iterator[Point]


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
    def is_gin_only(self) -> bool:
        return bool(self.view.knock_limit == 0)

    @property
    def draws_left(self) -> int:
        """The draws that are left to the player after this turn, if both players always draw."""
        return int(self.view.stock_size - STOCK_FLOOR) // 2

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
        self.fortunes = Fortunes(move)
        self.as_good = move.as_good
        self.for_wins = move.for_wins
        self.is_sure = move.is_sure  # to win the game
        self.kept = int(line.kept)
        self.thrown = int(bit(line.thrown))  # a set of one card, or of none
        self.deadwood = deadwood(self.kept)
        self.loose = self.kept & ~melded(self.kept)
        self.ending = line.ending
        self.knocks = line.ending == "knock"
        self.voids = voids_hand(view, line)
        self.plays_on = not (self.ending or self.voids)
        self.leaves_top = line.question == "draws"
        self.draws_now = self.leaves_top and may_draw(view)
        self.will_draw = self.draws_now or (self.plays_on and may_draw_later(view))
        self.undercut_risk = move.figures["undercut_risk"] or 0
        self.taken_chance = move.figures["taken_chance"] or 0

    @property
    def afterwards(self) -> str:
        """The words for the hand that the move leaves, such as "after throwing Kd"."""
        if self.leaves_top:
            return "with your present cards"
        return f"after {self.full_name}"

    @property
    def full_name(self) -> str:
        """The name, with the discard that follows a take."""
        if self._is_set_against_draw and self.thrown and not self.knocks:
            return f"{self.name} and throwing {spelled(self.thrown)}"
        return self.name

    @cached_property
    def outs(self) -> Cards:
        """The outs, of which there are none if no draw is to come."""
        return outs_of(self.kept, self._known.unseen) if self.will_draw else 0

    @cached_property
    def after_draw(self) -> Mapping[Cards, int]:
        """By each card that the next draw may bring, the deadwood after the best discard."""
        return roads.after_one_draw(self.kept, self._known.unseen if self.will_draw else 0)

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

    @cached_property
    def roads_to_gin(self) -> roads.Roads:
        """The roads to gin, or none if the draws that are left are too few for them."""
        found = roads.to_gin(self.kept, self._known.unseen)
        return found if found.distance <= self._draws else roads.Roads()

    @cached_property
    def knock_in_two(self) -> float:
        """The chance that the next two draws allow a knock, which is 0 if two are not to come."""
        if self._draws < 2:
            return 0.0
        return roads.knock_in_two(self.kept, self._known.unseen, int(self._known.view.knock_limit))

    @property
    def _draws(self) -> int:
        if self.draws_now:
            return int(self._known.view.stock_size - STOCK_FLOOR + 1) // 2
        return self._known.draws_left if self.will_draw else 0

    def meld_with(self, out: Cards) -> Cards:
        """Return the meld that an out would go into, or the empty set if it only frees a card."""
        return sum(meld for meld in melds(self.kept | out) if meld & out)

    def name_outs(self, outs: Cards) -> str:
        """Name some outs, each with the cards that it melds with: "the outs Qc Qd (for Qh Qs)"."""
        by_partners: dict[Cards, Cards] = {}
        for out in map(bit, sorted(each(outs), key=rank_of)):
            partners = self.meld_with(out) & ~out
            by_partners[partners] = by_partners.get(partners, 0) | out
        if len(by_partners) > MOST_GROUPS or 0 in by_partners:
            return named(outs, "the out")
        groups = [
            f"{spelled(its)} (for {spelled(held)}{self._what_else(its)})"
            for held, its in by_partners.items()
        ]
        return f"{'the out' if count(outs) == 1 else 'the outs'} {listed(groups)}"

    def _what_else(self, outs: Cards) -> str:
        """Say what the first of some outs would do to the melds that it takes a card from."""
        out = bit(next(each(outs)))
        after = melds(self.kept | out)
        broken = [meld for meld in melds(self.kept) if meld & ~sum(after)]
        made = [meld for meld in after if not meld & out and meld & self.loose]
        if made:
            return f", and then {spelled(made[0])} too"
        return f", breaking {spelled(broken[0])}" if broken else ""

    def throws_higher_than(self, rival: "Course") -> bool:
        return total_value(self.thrown) >= total_value(rival.thrown) + MUCH_HIGHER

    def has_more_outs_than(self, rival: "Course") -> bool:
        return count(self.outs) > count(rival.outs)


class Contest(NamedTuple):
    """Two moves side by side. The argument is for `good`."""

    good: Course
    bad: Course
    known: Known
    gain: Gain

    @property
    def has_tales(self) -> bool:
        """Whether both moves were played out often enough for their fortunes to be quoted."""
        return self.good.fortunes.are_known and self.bad.fortunes.are_known

    @property
    def is_for_gin(self) -> bool:
        """Whether the better move is better as a way to gin, and not to a knock."""
        return self.gain == Gain.GINS or self.known.is_gin_only


def ways(card: Cards, among: Cards) -> list[Cards]:
    """List the pairs among some cards that make a meld with one card."""
    near = same_ranks(card) | beside(card | beside(card))
    partners = (1 << other for other in each(near & among & ~card))
    pairs = (one | other for one, other in combinations(partners, 2))
    return [pair for pair in pairs if deadwood(pair | card) == 0]


def partners_needed(card: Cards, to_be_had: Cards) -> Cards:
    """Return the cards whose absence can keep a card out of melds.

    They are those of its rank, those beside it, and those beyond any neighbour that is to be had.
    """
    neighbours = beside(card)
    return (same_ranks(card) | neighbours | beside(neighbours & to_be_had)) & ~card


def contest_of(good: Ranked, bad: Ranked, position: Position, opponent: str) -> Contest:
    """Set two moves side by side, with what the player knows."""
    known = _known_in(position, opponent)
    courses = Course(good, bad.line, known), Course(bad, good.line, known)
    return Contest(*courses, known, chief_gain(good, bad))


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

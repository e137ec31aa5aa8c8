"""Invent the turns that led to a position, from the cards that the player can place.

The story is the list of the cards that were laid face up: place 0 is the first upcard, and place
N is the discard of the hand's Nth turn. A card that stands in it twice was taken and thrown again.
"""

from typing import NamedTuple

from gin_sim.simulator.engine.cards import (
    DECK,
    HAND_SIZE,
    NO_CARD,
    Card,
    Cards,
    bit,
    each,
    same_ranks,
)
from gin_sim.simulator.engine.melds import meldable, melded
from gin_sim.simulator.engine.view import Phase, View

YOU, OPPONENT = 0, 1
SOONEST_RETURN = 3  # a card that is taken cannot be thrown until the taker's next turn

Story = dict[int, Card]


class Named(NamedTuple):
    """The cards that the player can place, at a decision."""

    phase: Phase
    hand: Cards
    pile: Cards
    took: Cards  # by the opponent, who still has them
    threw: Cards  # by the opponent
    upcard: Card
    last_thrown: Card  # by the opponent
    knows_took: bool

    @property
    def unplaced(self) -> Cards:
        return DECK & ~(self.hand | self.pile | self.took)


class Clock(NamedTuple):
    """How far the hand has got."""

    turn: int
    dealer: int
    leader: int  # who had the first turn: the dealer only by taking the upcard
    moves: int
    stock: int
    has_upcard: bool

    def thrower(self, place: int) -> int:
        """The upcard counts as thrown to the leader."""
        return self.leader if place % 2 else 1 - self.leader

    def places(self, thrower: int) -> range:
        start = 1 if thrower == self.leader else 0 if self.has_upcard else 2
        return range(start, self.moves + 1, 2)


def _high_first(cards: Cards) -> list[Card]:
    return sorted(each(cards), key=lambda card: -(card & 15))


def harmless_discards(named: Named, how_many: int) -> Cards:
    """Stand-ins for forgotten discards: high cards, two to a rank, that nobody is seen to want."""
    known = named.hand | named.took
    wanted = known & ~melded(known)
    near = same_ranks(wanted) | wanted << 1 | wanted >> 1

    def harm(card: Card) -> tuple[int, ...]:
        melds = meldable(known | 1 << card) >> card & 1
        return melds, near >> card & 1, (card + (card >> 4)) % 2, -(card & 15)

    return sum(map(bit, sorted(each(named.unplaced), key=harm)[:how_many]))


def invent_story(named: Named, clock: Clock, forgotten: Cards) -> Story | None:
    """One way in which the hand could have gone, or None if there is none."""
    pile, story = named.pile | forgotten, dict[int, Card]()
    last = _last_card(named, clock, pile)
    if last == NO_CARD and (clock.moves or clock.has_upcard):
        return None
    upcard = last if clock.moves == 0 else named.upcard
    if named.upcard not in (NO_CARD, upcard):
        return None
    story |= {place: card for place, card in ((0, upcard), (clock.moves, last)) if card != NO_CARD}

    known = pile | named.took | named.threw | bit(upcard) | bit(last)
    journeys = {card: _throwers(card, named, clock, upcard, last) for card in _high_first(known)}
    for card, throwers in sorted(journeys.items(), key=lambda pair: -len(pair[1])):
        is_buried = len(throwers) == 1 and bool(pile & bit(card))
        if throwers and not _place(story, card, throwers, named, clock, is_buried):
            return None
    open_places = [place for side in (OPPONENT, YOU) for place in clock.places(side)]
    open_places = [place for place in open_places if place not in story]
    if clock.leader == clock.dealer and 0 in open_places:
        open_places.remove(0)
    for card in reversed([card for card, throwers in journeys.items() if not throwers]):
        if not open_places:
            return None
        story[open_places.pop()] = card
    return story if _explain_takes(story, named, clock, forgotten) else None


def _last_card(named: Named, clock: Clock, pile: Cards) -> Card:
    """The card that was laid last. If the player did not say, it is one of the pile."""
    if named.last_thrown != NO_CARD:
        return named.last_thrown
    theirs = named.threw if named.phase == Phase.DISCARD else ~named.threw
    likely = (pile & theirs & ~bit(named.upcard), pile & ~bit(named.upcard), pile)
    return next((_high_first(cards)[-1] for cards in likely if cards), NO_CARD)


def _throwers(card: Card, named: Named, clock: Clock, upcard: Card, last: Card) -> list[int]:
    """Who must have laid the card, in order. Nobody, for a buried card that either could have."""
    throwers = [clock.thrower(0)] if card == upcard else []
    if named.threw & bit(card):
        throwers += [YOU, OPPONENT] if throwers == [OPPONENT] else [OPPONENT]
    if card == last:
        if card == upcard and clock.moves and throwers == [clock.thrower(clock.moves)]:
            throwers.append(1 - throwers[0])
        final = clock.thrower(clock.moves)
    elif (named.hand | named.took) & bit(card):
        final = OPPONENT if named.hand & bit(card) else YOU
    elif card == upcard and clock.leader == clock.dealer and len(throwers) == 1:
        final = clock.leader
    else:
        return throwers
    return throwers if throwers[-1:] == [final] else [*throwers, final]


def _place(
    story: Story, card: Card, throwers: list[int], named: Named, clock: Clock, is_buried: bool
) -> bool:
    """Give the card a place for each thrower: early if it moves on, and late if it is buried."""
    is_upcard, is_last = story.get(0) == card, story.get(clock.moves) == card
    earliest = 1 if named.threw & bit(card) else 0
    for number, thrower in enumerate(throwers):
        if is_upcard and number == 0:
            options = [0]
        elif is_last and number == len(throwers) - 1:
            options = [clock.moves] * (earliest <= clock.moves)
        else:
            options = [at for at in clock.places(thrower) if at >= earliest and at not in story]
        if not options:
            return False
        place = options[-1 if is_buried else 0]
        story[place], earliest = card, place + SOONEST_RETURN
    return True


def _explain_takes(story: Story, named: Named, clock: Clock, forgotten: Cards) -> bool:
    """Each place that is still open means one more card taken: it is held, or was thrown again."""
    mine = named.hand & ~sum(map(bit, set(story.values())))
    spare = {
        OPPONENT: [*_high_first(mine & ~melded(named.hand)), *each(mine & melded(named.hand))][1:],
        YOU: _high_first(named.unplaced & ~forgotten)[: HAND_SIZE - named.took.bit_count()],
    }  # by thrower; one of the player's own cards is kept back, to have come from the stock
    for place in reversed(range(1 - clock.has_upcard, clock.moves)):
        if place in story:
            continue
        thrower, firsts = clock.thrower(place), {story[at]: at for at in sorted(story)[::-1]}
        later = range(place + SOONEST_RETURN, clock.moves + 1, 2)
        again = [story[at] for at in later if firsts[story[at]] == at]
        lasts = {story[at]: at for at in sorted(story) if (named.pile | forgotten) >> story[at] & 1}
        again += [card for card, at in lasts.items() if at in range(place - SOONEST_RETURN, -1, -2)]
        if spare[thrower] and not (again and thrower == YOU and named.knows_took):
            story[place] = spare[thrower].pop()
        elif again:
            story[place] = again[0]
        else:
            return False
    return True


def write_story(view: View, story: Story, named: Named, clock: Clock, forgotten: Cards) -> None:
    """Fill in every field of the view that depends on how the hand went."""
    pile, laid = named.pile | forgotten, sum(map(bit, set(story.values())))
    took, refused, threw = [0, 0], [0, 0], [0, 0]
    last_places = {story[place]: place for place in sorted(story)}
    is_on_top = named.phase != Phase.DISCARD
    taken = NO_CARD
    for place, card in sorted(story.items()):
        thrower = clock.thrower(place)
        if place:
            view["moves"][place - 1] = thrower, taken, card  # type: ignore[index]
            threw[thrower] |= bit(card)
        if place == clock.moves and is_on_top:
            break
        taken = NO_CARD if pile & bit(card) and last_places[card] == place else card
        (refused if taken == NO_CARD else took)[1 - thrower] |= bit(card)
    if clock.has_upcard:
        view.upcard = story[0]
        both_passed = refused[clock.leader] & bit(story[0]) and last_places[story[0]] == 0
        if both_passed or clock.leader == clock.dealer:
            refused[1 - clock.leader] |= bit(story[0])

    view.own_took, view.opponent_took = took
    view.own_refused, view.opponent_refused = refused
    view.own_threw, view.opponent_threw = threw
    view.top_discard = story[clock.moves] if is_on_top else NO_CARD
    view.dead = pile & ~bit(view.top_discard)
    view.opponent_holds, view.unseen = laid & ~(pile | named.hand), named.unplaced & ~laid
    if named.phase in (Phase.DISCARD, Phase.KNOCK):
        from_stock = _high_first(named.hand & ~laid or named.hand)[0]
        view.taken, view.drawn = taken, from_stock if taken == NO_CARD else taken

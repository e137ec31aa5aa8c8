"""Invent the turns that led to a position, from the cards that the player can place.

The *story* lists the cards that were laid face up. *Place* 0 is the first upcard, and place N is
the discard of the hand's Nth turn, so the two players' places alternate. A card that stands in the
story twice was taken and thrown again. One that stands in it once is in the pile, or is held by the
player who did not throw it. A set of cards is a word with a bit for each card.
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

YOU = 0
OPPONENT = 1
SOONEST_RETURN = 3  # places. A card that is taken cannot be thrown until the taker's next turn

Story = dict[int, Card]  # by place


class Named(NamedTuple):
    """The cards that the player can place, at a decision."""

    phase: Phase
    hand: Cards
    pile: Cards
    took: Cards  # by the opponent, who still has them
    threw: Cards  # by the opponent
    upcard: Card
    last_thrown: Card  # the card at the story's last place
    knows_took: bool  # whether `took` is known to be all that the opponent holds from the pile

    @property
    def unplaced(self) -> Cards:
        """The cards that the player cannot place."""
        return DECK & ~(self.hand | self.pile | self.took)


class Clock(NamedTuple):
    """How far the hand has got."""

    turn: int
    dealer: int
    leader: int  # who had the first turn: the dealer only by taking the upcard
    moves: int  # the turns of both players so far, which is the story's last place
    stock: int
    has_upcard: bool

    @property
    def dealer_took_upcard(self) -> bool:
        return self.leader == self.dealer

    def thrower(self, place: int) -> int:
        """Return who laid the card at a place. The upcard counts as thrown to the leader."""
        return self.leader if place % 2 else _other(self.leader)

    def places(self, thrower: int) -> range:
        """Return all the places of one player's cards."""
        if thrower == self.leader:
            first = 1
        elif self.has_upcard:
            first = 0
        else:
            first = 2
        return range(first, self.moves + 1, 2)


def _other(player: int) -> int:
    return OPPONENT if player == YOU else YOU


def _high_first(cards: Cards) -> list[Card]:
    """List the cards from the highest rank down. A card's number is 16 * suit + rank."""
    return sorted(each(cards), key=lambda card: card % 16, reverse=True)


def _cards_in(story: Story) -> Cards:
    return sum(bit(card) for card in set(story.values()))


def _first_places(story: Story) -> dict[Card, int]:
    return {story[place]: place for place in sorted(story, reverse=True)}


def _last_places(story: Story) -> dict[Card, int]:
    return {story[place]: place for place in sorted(story)}


def harmless_discards(named: Named, how_many: int) -> Cards:
    """Choose unseen cards as placeholders for forgotten discards: high ones that nobody wants."""
    known = named.hand | named.took
    unmelded = known & ~melded(known)
    near_unmelded = same_ranks(unmelded) | unmelded << 1 | unmelded >> 1

    def harm(card: Card) -> tuple[int, ...]:
        suit, rank = divmod(card, 16)
        would_meld = meldable(known | 1 << card) >> card & 1
        is_near = near_unmelded >> card & 1
        # Like the squares of one colour on a chessboard, these come two to a rank and never touch.
        colour = (suit + rank) % 2
        return would_meld, is_near, colour, -rank

    least_harm_first = sorted(each(named.unplaced), key=harm)
    return sum(bit(card) for card in least_harm_first[:how_many])


def invent_story(named: Named, clock: Clock, forgotten: Cards) -> Story | None:
    """Return one way in which the hand could have gone, or None if there is none.

    `forgotten` are the placeholders for the part of the pile that the player did not name.
    """
    pile = named.pile | forgotten
    story = _first_and_last(named, clock, pile)
    if story is None:
        return None

    upcard = story.get(0, NO_CARD)
    last = story.get(clock.moves, NO_CARD)
    known = pile | named.took | named.threw | bit(upcard) | bit(last)
    throwers = {card: _throwers(card, named, clock, upcard, last) for card in _high_first(known)}
    bound_cards = [card for card in throwers if throwers[card]]
    free_cards = [card for card in throwers if not throwers[card]]

    # A card that changed hands more often has fewer ways to fit, so it is placed sooner.
    for card in sorted(bound_cards, key=lambda card: len(throwers[card]), reverse=True):
        is_buried = len(throwers[card]) == 1 and bool(pile & bit(card))
        if not _place_card(story, card, throwers[card], named, clock, is_buried):
            return None
    if not _bury(story, free_cards, clock):
        return None
    if not _explain_takes(story, named, clock, forgotten):
        return None
    return story


def _first_and_last(named: Named, clock: Clock, pile: Cards) -> Story | None:
    """Begin a story with the upcard, if it is known, and the last card. None means no fit."""
    last = _last_card(named, pile)
    is_any_card_laid = clock.moves > 0 or clock.has_upcard
    if is_any_card_laid and last == NO_CARD:
        return None
    upcard = last if clock.moves == 0 else named.upcard
    if named.upcard not in (NO_CARD, upcard):
        return None
    story = {}
    if upcard != NO_CARD:
        story[0] = upcard
    if last != NO_CARD:
        story[clock.moves] = last
    return story


def _last_card(named: Named, pile: Cards) -> Card:
    """Return the card that was laid last. If the player did not say, it is a low one of the pile.

    At a discard, the opponent laid it. At a knock, the player did.
    """
    if named.last_thrown != NO_CARD:
        return named.last_thrown
    by_right_player = named.threw if named.phase == Phase.DISCARD else ~named.threw
    discards = pile & ~bit(named.upcard)
    for choices in (discards & by_right_player, discards, pile):
        if choices:
            return _high_first(choices)[-1]
    return NO_CARD


def _throwers(card: Card, named: Named, clock: Clock, upcard: Card, last: Card) -> list[int]:
    """List who must have laid the card, in order: nobody, for a buried card that either could."""
    throwers = []
    if card == upcard:
        throwers.append(clock.thrower(0))
    if named.threw & bit(card):
        if throwers == [OPPONENT]:  # so it came back to the opponent by way of the player
            throwers.append(YOU)
        throwers.append(OPPONENT)

    # Where the card is now says who laid it last.
    if card == last:
        final = clock.thrower(clock.moves)
        if card == upcard and clock.moves > 0 and throwers == [final]:
            throwers.append(_other(final))  # to lay it twice, `final` had to get it back
    elif named.hand & bit(card):
        final = OPPONENT
    elif named.took & bit(card):
        final = YOU
    elif card == upcard and clock.dealer_took_upcard and len(throwers) == 1:
        final = clock.leader  # who took it, and so must have thrown it again
    else:
        return throwers
    if not throwers or throwers[-1] != final:
        throwers.append(final)
    return throwers


def _place_card(
    story: Story, card: Card, throwers: list[int], named: Named, clock: Clock, is_buried: bool
) -> bool:
    """Give the card a place for each of its throwers, and say whether there was room.

    A card that moves on takes the earliest place, to leave it time. A buried one takes the latest.
    """
    is_upcard = story.get(0) == card
    is_last = story.get(clock.moves) == card
    earliest = 1 if named.threw & bit(card) else 0  # place 0 is no real discard
    for number, thrower in enumerate(throwers):
        if is_upcard and number == 0:
            place = 0
        elif is_last and number == len(throwers) - 1:
            place = clock.moves
            if place < earliest:
                return False
        else:
            free = [at for at in clock.places(thrower) if at >= earliest and at not in story]
            if not free:
                return False
            place = free[-1] if is_buried else free[0]
        story[place] = card
        earliest = place + SOONEST_RETURN
    return True


def _bury(story: Story, high_first: list[Card], clock: Clock) -> bool:
    """Place the cards that either player could have thrown, and say whether there was room.

    The lowest goes to the player's own latest open place, and so on back. Then the opponent's
    places are used.
    """
    all_places = [*clock.places(OPPONENT), *clock.places(YOU)]
    open_places = [place for place in all_places if place not in story]
    if clock.dealer_took_upcard and 0 in open_places:
        open_places.remove(0)
    if len(high_first) > len(open_places):
        return False
    for card in reversed(high_first):
        story[open_places.pop()] = card
    return True


def _explain_takes(story: Story, named: Named, clock: Clock, forgotten: Cards) -> bool:
    """Fill the places that are still open, from the latest back, and say whether all could be.

    The whole pile is placed by now. So each open place means one more card taken from it: a card
    that the taker still holds, or one that stands at another place too.
    """
    held = _cards_that_may_be_held(story, named, forgotten)
    first_place = 0 if clock.has_upcard else 1
    for place in reversed(range(first_place, clock.moves)):
        if place in story:
            continue
        thrower = clock.thrower(place)
        repeats = _cards_that_may_repeat(story, place, clock, named.pile | forgotten)
        # The opponent is given more cards than the player saw it take only as a last resort.
        prefers_repeat = thrower == YOU and named.knows_took
        if repeats and (prefers_repeat or not held[thrower]):
            story[place] = repeats[0]
        elif held[thrower]:
            story[place] = held[thrower].pop()
        else:
            return False
    return True


def _cards_that_may_be_held(story: Story, named: Named, forgotten: Cards) -> dict[int, list[Card]]:
    """By thrower: list the cards outside the story that the other could have taken and kept.

    Each list is used from its end, which has the player's melded cards, or the lower unseen ones.
    """
    mine = named.hand & ~_cards_in(story)
    my_melds = melded(named.hand)
    my_cards = [*_high_first(mine & ~my_melds), *each(mine & my_melds)]
    room_in_their_hand = HAND_SIZE - named.took.bit_count()
    return {
        OPPONENT: my_cards[1:],  # one is kept back, to have come from the stock
        YOU: _high_first(named.unplaced & ~forgotten)[:room_in_their_hand],
    }


def _cards_that_may_repeat(story: Story, place: int, clock: Clock, pile: Cards) -> list[Card]:
    """List the cards of the story that could stand at this open place too."""
    # The other player may have taken the card here, and thrown it where it now first stands.
    first_places = _first_places(story)
    later_places = range(place + SOONEST_RETURN, clock.moves + 1, 2)
    thrown_later = [story[at] for at in later_places if first_places[story[at]] == at]
    # Or this player may have taken it where it now last stands, and thrown it again here.
    earlier_places = range(place - SOONEST_RETURN, -1, -2)
    taken_earlier = [
        card
        for card, last_place in _last_places(story).items()
        if pile & bit(card) and last_place in earlier_places
    ]
    return thrown_later + taken_earlier


def write_story(view: View, story: Story, named: Named, clock: Clock, forgotten: Cards) -> None:
    """Fill in every field of the view that depends on how the hand went."""
    pile = named.pile | forgotten
    laid = _cards_in(story)
    takes = _takes(story, pile)
    is_last_on_top = named.phase != Phase.DISCARD  # at a discard, it has been taken or left
    _write_moves(view, story, takes, clock)
    _write_answers(view, story, takes, clock, is_last_on_top)

    if clock.has_upcard:
        view.upcard = story[0]
    view.top_discard = story[clock.moves] if is_last_on_top else NO_CARD
    view.dead = pile & ~bit(view.top_discard)
    view.opponent_holds = laid & ~(pile | named.hand)
    view.unseen = named.unplaced & ~laid

    if named.phase in (Phase.DISCARD, Phase.KNOCK):
        # At a knock, the last place has the player's own discard, which came after the draw.
        offered_at = clock.moves - 1 if is_last_on_top else clock.moves
        view.taken = view.drawn = takes.get(offered_at, NO_CARD)
        if view.taken == NO_CARD:
            never_laid = named.hand & ~laid
            view.drawn = _high_first(never_laid or named.hand)[0]


def _takes(story: Story, pile: Cards) -> Story:
    """Return the places whose cards were taken: all but those where a card of the pile stayed."""
    last_places = _last_places(story)
    stayed_at = {place for card, place in last_places.items() if pile & bit(card)}
    return {place: card for place, card in story.items() if place not in stayed_at}


def _write_moves(view: View, story: Story, takes: Story, clock: Clock) -> None:
    """Write each turn into the view, and the set of cards that each player threw."""
    threw = [0, 0]
    for place in range(1, clock.moves + 1):
        thrower = clock.thrower(place)
        taken = takes.get(place - 1, NO_CARD)
        view["moves"][place - 1] = thrower, taken, story[place]  # type: ignore[index]
        threw[thrower] |= bit(story[place])
    view.own_threw, view.opponent_threw = threw


def _write_answers(
    view: View, story: Story, takes: Story, clock: Clock, is_last_on_top: bool
) -> None:
    """Write into the view the cards that each player took from the pile, and those refused."""
    took = [0, 0]
    refused = [0, 0]
    for place, card in story.items():
        if place == clock.moves and is_last_on_top:
            continue  # nobody has answered yet
        offered_to = _other(clock.thrower(place))
        if place in takes:
            took[offered_to] |= bit(card)
        else:
            refused[offered_to] |= bit(card)

    if clock.has_upcard:  # which is offered to both players, unless the first takes it
        upcard = story[0]
        both_passed = refused[clock.leader] & bit(upcard) and _last_places(story)[upcard] == 0
        if both_passed or clock.dealer_took_upcard:
            refused[_other(clock.leader)] |= bit(upcard)
    view.own_took, view.opponent_took = took
    view.own_refused, view.opponent_refused = refused

"""Invent the turns that led to a position, from the cards that the player can place.

The *story* lists the cards that were laid face up. *Place* 0 is the first upcard, and place N is
the discard of the hand's Nth turn, so the two players' places alternate. A card that stands in the
story twice was taken and thrown again. A card that stands in it once is in the pile, or is held by
the player who did not throw it. A place is *open* until it is given a card.

"The player" is YOU, who describes the position. A *placeholder* is an unseen card that stands for a
card that the player has forgotten. A set of cards is a word with a bit for each card, and card
number 16 * suit + rank has the bit of that number.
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
    one_rank_away = (unmelded << 1) | (unmelded >> 1)
    near_unmelded = same_ranks(unmelded) | one_rank_away

    def harm(card: Card) -> tuple[int, ...]:
        """Return the card's drawbacks as a placeholder, with the most serious first."""
        suit, rank = divmod(card, 16)
        would_meld = bool(meldable(known | bit(card)) & bit(card))
        is_near = bool(near_unmelded & bit(card))
        # Colour the grid of suits and ranks like a chessboard. Cards of one colour make no set and
        # no run with each other, so the placeholders are taken from one colour first.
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
    # A bound card must have been laid by certain players. Either player could have laid a free one.
    bound_cards = [card for card in throwers if throwers[card]]
    free_cards = [card for card in throwers if not throwers[card]]

    # A card that changed hands more often has fewer ways to fit, so it is placed sooner.
    bound_cards.sort(key=lambda card: len(throwers[card]), reverse=True)
    # Each step below adds cards to `story`, and returns False if they do not fit.
    for card in bound_cards:
        was_laid_once = len(throwers[card]) == 1
        is_buried = was_laid_once and bool(pile & bit(card))
        if not _place_card(story, card, throwers[card], named, clock, is_buried):
            return None
    if not _bury(story, free_cards, clock):
        return None
    if not _explain_takes(story, named, clock, forgotten):
        return None
    return story


def _first_and_last(named: Named, clock: Clock, pile: Cards) -> Story | None:
    """Return a story that has only the upcard, if it is known, and the card that was laid last.

    Return None if the cards that the player named contradict the clock.
    """
    last = _last_card(named, pile)
    is_any_card_laid = clock.moves > 0 or clock.has_upcard
    if is_any_card_laid and last == NO_CARD:
        return None
    upcard = named.upcard
    if clock.moves == 0:
        # Before the first turn, the card that was laid last is the upcard itself.
        is_upcard_named = named.upcard != NO_CARD
        if is_upcard_named and named.upcard != last:
            return None
        upcard = last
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
    """List the players who must have laid the card, in the order in which they laid it.

    The list is empty for a card in the pile that either player could have thrown. `last` is the
    card at the story's last place.
    """
    throwers = []
    if card == upcard:
        throwers.append(clock.thrower(0))
    if named.threw & bit(card):
        if throwers == [OPPONENT]:
            # The upcard counts as the opponent's. To throw that card again, the opponent needed
            # the player to take it and throw it back.
            throwers.append(YOU)
        throwers.append(OPPONENT)

    # The card's present position shows who was its `final` thrower.
    if card == last:
        final = clock.thrower(clock.moves)
        is_laid_twice = card == upcard and clock.moves > 0
        if is_laid_twice and throwers == [final]:
            # One player laid the card both first and last, so the other threw it in between.
            throwers.append(_other(final))
    elif named.hand & bit(card):
        final = OPPONENT
    elif named.took & bit(card):
        final = YOU
    elif card == upcard and clock.dealer_took_upcard and len(throwers) == 1:
        # The dealer took the upcard and led. The card is in no hand now, so the dealer threw it.
        final = clock.leader
    else:
        return throwers
    if not throwers or throwers[-1] != final:
        throwers.append(final)
    return throwers


def _place_card(
    story: Story, card: Card, throwers: list[int], named: Named, clock: Clock, is_buried: bool
) -> bool:
    """Give the card a place for each of its throwers, and say whether there was room.

    A buried card, which was laid once and is still in the pile, gets the latest open place. Any
    other card gets the earliest, which leaves the most turns in which to take it and throw it.
    """
    is_upcard = story.get(0) == card
    is_last = story.get(clock.moves) == card
    # A card that the opponent is known to have thrown needs a real discard, and not the upcard's
    # place.
    earliest = 1 if named.threw & bit(card) else 0
    for number, thrower in enumerate(throwers):
        if is_upcard and number == 0:
            place = 0
        elif is_last and number == len(throwers) - 1:
            place = clock.moves
            if place < earliest:
                return False
        else:
            late_enough = [at for at in clock.places(thrower) if at >= earliest]
            open_places = [at for at in late_enough if at not in story]
            if not open_places:
                return False
            place = max(open_places) if is_buried else min(open_places)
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

    Every card of the pile has a place by now, so an open place needs a card that was once taken.
    That is either a card that the taker still holds, or a *repeat*: a card that stands at another
    place of the story too.
    """
    held_by_thrower = _cards_that_may_be_held(story, named, forgotten)
    first_place = 0 if clock.has_upcard else 1
    for place in reversed(range(first_place, clock.moves)):
        if place in story:
            continue
        thrower = clock.thrower(place)
        repeats = _cards_that_may_repeat(story, place, clock, named.pile | forgotten)
        held = held_by_thrower[thrower]  # The thrower's rival could have taken and kept these.
        # If the player knows all that the opponent holds from the pile, a repeat is preferred,
        # because a held card would add to those cards.
        prefers_repeat = thrower == YOU and named.knows_took
        if repeats and (prefers_repeat or not held):
            story[place] = repeats[0]
        elif held:
            story[place] = held.pop()
        else:
            return False
    return True


def _cards_that_may_be_held(story: Story, named: Named, forgotten: Cards) -> dict[int, list[Card]]:
    """List, for each thrower, the cards outside the story that its rival could have taken and kept.

    Each list is used from its end. The opponent's list ends with the player's melded cards, and the
    player's list ends with the lower of its unseen cards.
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
    # At a discard, the player has already taken or refused the last card, so none is on offer.
    is_last_on_top = named.phase != Phase.DISCARD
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
        view.taken = takes.get(offered_at, NO_CARD)
        if view.taken != NO_CARD:
            view.drawn = view.taken
        else:
            # The player drew from the stock. Call the highest card that could have come from there
            # the drawn one, or the highest in the hand if every card has lain face up.
            never_laid = named.hand & ~laid
            could_be_drawn = never_laid or named.hand
            view.drawn = _high_first(could_be_drawn)[0]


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
    # Each list has a set of cards for YOU, and then a set for the OPPONENT.
    took = [0, 0]
    refused = [0, 0]
    for place, card in story.items():
        if place == clock.moves and is_last_on_top:
            continue  # This card is still on offer.
        offered_to = _other(clock.thrower(place))
        if place in takes:
            took[offered_to] |= bit(card)
        else:
            refused[offered_to] |= bit(card)

    # Both players can be offered the upcard, but the loop gave only the leader's answer. The other
    # player refused it if both passed. That player also refused it if the dealer took it, since the
    # dealer is offered it second, and becomes the leader by taking it.
    if clock.has_upcard:
        upcard = story[0]
        leader_refused = refused[clock.leader] & bit(upcard)
        # If the card was laid again, the leader took it at first and refused it only later.
        was_laid_once = list(story.values()).count(upcard) == 1
        both_passed = leader_refused and was_laid_once
        if both_passed or clock.dealer_took_upcard:
            refused[_other(clock.leader)] |= bit(upcard)
    view.own_took, view.opponent_took = took
    view.own_refused, view.opponent_refused = refused

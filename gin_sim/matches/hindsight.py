"""Name the cards that a hand's statements leave out, where its other statements allow only one.

A *statement* is one thing that a written game says happened. Each card that is named here was in
plain sight of the player who moved it, so no decision is judged by more than its player knew.

Nothing is refused here. The statements have not been checked yet, and may tell of no possible hand.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gin_sim.request.statements import Statement, Verb
from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, Cards, bit, each

_PICKING_UP = (Verb.DRAWS, Verb.TAKES)
_COMING_IN = (Verb.HOLDS, *_PICKING_UP)
_LAYING_DOWN = (Verb.DISCARDS, Verb.SHOWS, Verb.LAYS_OFF)
_UNWRITTEN_DEAL = -1  # for the place of a `holds` line that is not there


class _Finding(NamedTuple):
    place: int  # of the statement that left the card out
    card: Cards
    witness: Statement  # which shows what the card was


def with_face_down_discard(statements: Sequence[Statement], has_big_gin: bool) -> list[Statement]:
    """Return a hand's statements with the discard that "draws and knocks" leaves out.

    Where the rules have a big gin, to go out with no discard is that, unless deadwood is declared.
    """
    hand = list(statements)
    for place, (earlier, later) in enumerate(pairwise(statements), start=1):
        goes_out_at_once = earlier.verb in _PICKING_UP and later.verb in (
            Verb.KNOCKS,
            Verb.GOES_GIN,
        )
        if (
            goes_out_at_once
            and earlier.player == later.player
            and (later.deadwood or not has_big_gin)
        ):
            hand.insert(place, Statement(later.line, Verb.DISCARDS, later.player))
            break
    return hand


def with_hindsight(statements: Sequence[Statement], playing: Sequence[int]) -> list[Statement]:
    """Return a hand's statements with every card that can be worked out from the others."""
    hand = list(statements)
    if not any(statement.verb in _PICKING_UP for statement in hand):
        return hand  # Its turns were not written, so what was shown says nothing of the deal.
    while _name_some_cards(hand, playing):
        pass  # One card may give away another.
    for player in playing:
        _note_what_was_kept(hand, player)
    return hand


def _name_some_cards(hand: list[Statement], playing: Sequence[int]) -> bool:
    """Write into the hand each card that one inference gives, and tell whether there was any."""
    findings = list(_seen_twice(hand))
    for player in playing:
        # These two count on every take being named if it can be.
        findings = findings or [*_arrivals(hand, player), *_departures(hand, player)]
    for place, card, witness in findings:
        statement = hand[place]
        if _unnamed(statement):  # or else two findings clash, and the hand will be refused
            hand[place] = statement._replace(
                cards=statement.cards | card,
                forgotten=max(statement.forgotten - 1, 0),
                named_at=witness.named_at or witness.line,
            )
    return bool(findings)


def _unnamed(statement: Statement) -> int:
    """Return how many cards a deal, a draw or a discard has that it does not name."""
    if statement.verb == Verb.HOLDS:
        return statement.forgotten
    return 0 if statement.cards else 1


def _seen_twice(hand: list[Statement]) -> Iterator[_Finding]:
    """Find each card that two statements speak of, and only one of them names."""
    for earlier, later in _places_of_one_card(hand):
        for named, unnamed in (earlier, later), (later, earlier):
            if hand[named].cards and not hand[unnamed].cards:
                yield _Finding(unnamed, hand[named].cards, hand[named])


def _places_of_one_card(hand: list[Statement]) -> Iterator[tuple[int, int]]:
    """Pair a card on the pile with its being taken or passed, and a draw with "discards it"."""
    top = None  # the place at which the card on offer was laid
    for place, statement in enumerate(hand):
        if top is not None and statement.verb in (Verb.TAKES, Verb.PASSES):
            yield top, place
        if statement.throws_drawn and hand[place - 1].verb in _PICKING_UP:
            yield place - 1, place
        if statement.verb in (Verb.TURNS_UP, Verb.DISCARDS):
            top = place
        elif statement.verb in _PICKING_UP:
            top = None


def _arrivals(hand: list[Statement], player: int) -> Iterator[_Finding]:
    """Find where a card came from that the player lays down, and was not known to hold."""
    is_deal_written = any(it.verb == Verb.HOLDS and it.player == player for it in hand)
    # For each unnamed card that the player got, this has the place of the statement that gave it.
    sources = [] if is_deal_written else [_UNWRITTEN_DEAL] * HAND_SIZE
    untraced = 0  # the cards that came from one of several sources
    held = 0
    named_so_far = 0  # by anybody
    for place, statement in enumerate(hand):
        is_own = statement.player == player
        if is_own and statement.verb in _COMING_IN:
            held |= statement.cards
            sources += [place] * _unnamed(statement)
        elif is_own and statement.throws_drawn and place - 1 in sources:
            sources.remove(place - 1)
        elif is_own and statement.verb in _LAYING_DOWN:
            for card in map(bit, each(statement.cards & ~held)):
                if len(set(sources)) == 1 and sources[0] != _UNWRITTEN_DEAL:
                    source = sources.pop()
                    # Only the pile can give a card that has been somewhere else.
                    if hand[source].verb == Verb.TAKES or not card & named_so_far:
                        yield _Finding(source, card, statement)
                    continue
                untraced += 1
                if untraced >= len(sources):  # so all of them are used up
                    sources = []
                    untraced = 0
            is_thrown = statement.verb == Verb.DISCARDS
            held = held & ~statement.cards if is_thrown else held | statement.cards
        named_so_far |= statement.cards


def _departures(hand: list[Statement], player: int) -> Iterator[_Finding]:
    """Find the forgotten discard that a card must have been, as it is never seen again."""
    for place, held, kept in _forgotten_discards(hand, player):
        if (held.bit_count(), kept.bit_count()) == (HAND_SIZE + 1, HAND_SIZE):
            yield _Finding(place, held ^ kept, hand[-1])
    for card, places, showing in _missing_when_shown(hand, player):
        if len(places) == 1:
            yield _Finding(places[0], card, showing)


def _missing_when_shown(
    hand: list[Statement], player: int
) -> Iterator[tuple[Cards, list[int], Statement]]:
    """Yield each card that the player had, never threw by name, and does not show.

    With it come the places of the forgotten discards that it may have been, and the showing.
    """
    exits: dict[Cards, list[int]] = {}  # by card that is held
    for place, statement in enumerate(hand):
        if statement.player != player:
            continue
        if statement.verb in _COMING_IN:
            exits |= {bit(card): [] for card in each(statement.cards)}
        elif statement.verb == Verb.DISCARDS and statement.cards:
            exits.pop(statement.cards, None)
        elif statement.verb == Verb.DISCARDS:
            for card in exits:
                if not card & _must_keep(hand, place):
                    exits[card].append(place)
        elif statement.verb == Verb.SHOWS:
            if statement.forgotten or statement.card_count < HAND_SIZE:
                return  # any card may be among those that are not named
            missing = [card for card in exits if not card & statement.cards]
            yield from ((card, exits[card], statement) for card in missing)
            return


def _must_keep(hand: list[Statement], place: int) -> Cards:
    """Return the named cards that the forgotten discard at this place cannot be, by its turn."""
    if hand[place].throws_drawn:
        return DECK
    pick_up = hand[place - 1]
    return pick_up.cards if pick_up.verb == Verb.TAKES else 0


def _note_what_was_kept(hand: list[Statement], player: int) -> None:
    """Mark each of the player's forgotten discards with the cards that stayed, and that went."""
    missing = list(_missing_when_shown(hand, player))
    for place, _, kept in list(_forgotten_discards(hand, player)):
        lost = sum(card for card, places, _ in missing if place in places)
        hand[place] = hand[place]._replace(kept=kept, lost=lost)


def _forgotten_discards(hand: list[Statement], player: int) -> Iterator[tuple[int, Cards, Cards]]:
    """Yield the place of each, with the cards that were surely held before it, and after it."""
    held = 0
    for place, statement in enumerate(hand):
        if statement.player != player:
            continue
        if statement.verb in _COMING_IN:
            held |= statement.cards
        elif statement.verb == Verb.DISCARDS and statement.cards:
            held &= ~statement.cards
        elif statement.verb == Verb.DISCARDS:
            kept = held & (_must_keep(hand, place) | _laid_down_later(hand[place + 1 :], player))
            yield place, held, kept
            held = kept


def _laid_down_later(sequel: list[Statement], player: int) -> Cards:
    """Return the cards that the player lays down in these statements, without first taking them."""
    laid_down = 0
    taken = 0
    for statement in sequel:
        if statement.player != player:
            continue
        if statement.verb == Verb.TAKES:
            taken |= statement.cards or DECK  # a forgotten card may be any
        elif statement.verb in _LAYING_DOWN:
            laid_down |= statement.cards & ~taken
    return laid_down

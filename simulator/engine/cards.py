"""Cards and sets of cards.

A card is the number 16 * suit + rank: clubs, diamonds, hearts, spades from 0, and ace 0 to king
12. A set of cards is one int64 with those bits set. The three spare bits above each king keep
runs inside their suit.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.extending import overload
from gin_sim.simulator.jit.intrinsics import count_bits, set_bits, shift_down
from gin_sim.simulator.notation import whole_number

Card = Annotated[int, "a card"]
Cards = Annotated[int, "a set of cards"]

NO_CARD: Card = -1
SPADES = 3
ONE_SUIT: Cards = (1 << 13) - 1
ACES: Cards = 0x0001_0001_0001_0001
DECK: Cards = ONE_SUIT * ACES
HAND_SIZE = 10
UNDEALT = 52 - 2 * HAND_SIZE


@inlined
def make_card(rank: int, suit: int) -> Card:
    """The card of this rank (ace 0 to king 12) and suit (clubs, diamonds, hearts, spades: 0-3).

    Args:
        rank: From 0 to 12.
        suit: From 0 to 3.

    Example:
        >>> gin_sim.card_name(gin_sim.make_card(6, 2))
        '7h'
    """
    return 16 * suit + rank


@inlined
def rank_of(card: Card) -> int:
    """0 for an ace, up to 12 for a king."""
    return card & 15


@inlined
def suit_of(card: Card) -> int:
    """0 for clubs, 1 for diamonds, 2 for hearts, 3 for spades."""
    return card >> 4


@inlined
def value_of(card: Card) -> int:
    """What the card counts as deadwood: ace 1, faces 10."""
    return min(rank_of(card) + 1, 10)


@inlined
def bit(card: Card) -> Cards:
    """The set that holds only this card, or no card for `NO_CARD`."""
    return 1 << (card & 63) & DECK


@inlined
def has(cards: Cards, card: Card) -> bool:
    """Whether the set holds the card."""
    return cards & bit(card) != 0


@inlined
def count(cards: Cards) -> int:
    """How many cards the set holds."""
    return count_bits(cards)


def _holdings(suit: int) -> list[tuple[Card, ...]]:
    """List the cards of every holding in one suit, by its 13 bits."""
    holdings: list[tuple[Card, ...]] = [()]
    for card in range(16 * suit, 16 * suit + 13):
        holdings += [(*lower, card) for lower in holdings]
    return holdings


_HOLDINGS: list[list[tuple[Card, ...]]] = []  # by suit, once Python has needed them


def each(cards: Cards) -> Iterator[Card]:
    """The cards of a set, for a loop: `for card in each(view.hand)`.

    Args:
        cards: A set of cards.

    Example:
        >>> [gin_sim.card_name(card) for card in gin_sim.each(gin_sim.cards("As 7h"))]
        ['7h', 'As']
    """
    if type(cards) is not int:
        cards = whole_number(cards, "each")
    if not _HOLDINGS:
        _HOLDINGS[:] = map(_holdings, range(4))
    clubs, diamonds, hearts, spades = _HOLDINGS
    return iter(
        clubs[cards & ONE_SUIT]
        + diamonds[cards >> 16 & ONE_SUIT]
        + hearts[cards >> 32 & ONE_SUIT]
        + spades[cards >> 48 & ONE_SUIT]
    )


@overload(each, jit_options={"forceinline": True})
def _each(cards: Any) -> Any:
    def compiled_each(cards: Any) -> Any:
        return set_bits(cards & DECK)

    return compiled_each


@inlined
def turn_suits(cards: Cards, places: int) -> Cards:
    """Every card moved up by one to three suits, spades going round to clubs."""
    return cards << 16 * places | shift_down(cards, 64 - 16 * places)


@inlined
def same_ranks(cards: Cards) -> Cards:
    """All four cards of every rank in the set.

    Args:
        cards: A set of cards.

    Example:
        >>> gin_sim.same_ranks(gin_sim.cards("7h")) == gin_sim.cards("7c 7d 7h 7s")
        True
    """
    return cards | turn_suits(cards, 1) | turn_suits(cards, 2) | turn_suits(cards, 3)

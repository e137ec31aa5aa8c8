"""The helpers that take a card, as authors get them: they refuse a set of cards in its place.

The engine and the built-ins use the unchecked ones, of the same names.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from gin_sim.simulator import notation
from gin_sim.simulator.engine import cards as engine, melds
from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.extending import overload, register_jitable, types
from gin_sim.simulator.notation import CardSet

SET_FOR_A_CARD = (
    'A set of cards was given where a card belongs. card("As") is a card, and so is each of '
    'each(hand); cards("As") and bit(card) are sets.'
)
# Sound code steps off the deck: card - 2 is no card, and card + 16 goes round the suits.
_LOWEST, _HIGHEST = -64, 127

Helper = TypeVar("Helper", bound=Callable[..., Any])

# What compiled code calls for each helper: an author's, and a built-in's.
CHECKED: dict[Any, Any] = {}
UNCHECKED: dict[Any, Any] = {}


class SetForACard(BadInput, TypeError):
    """A set of cards where a card belongs."""


def is_a_set(number: Any) -> bool:
    if isinstance(number, CardSet):
        return True
    return isinstance(number, int | np.integer) and not _LOWEST <= number <= _HIGHEST


def _one(card: Card) -> Card:
    if is_a_set(card):
        raise SetForACard(SET_FOR_A_CARD)
    return card


@overload(_one, strict=False, jit_options={"forceinline": True})
def _compiled_one(card: Any) -> Any:
    def checked(card: Card) -> Card:
        if not _LOWEST <= card <= _HIGHEST:
            raise SetForACard(SET_FOR_A_CARD)
        return card

    # A helper's arithmetic also serves an array of cards.
    return (lambda card: card) if isinstance(card, types.Array) else checked


def _checks(unchecked: Any) -> Callable[[Helper], Helper]:
    def register(helper: Helper) -> Helper:
        CHECKED[helper], UNCHECKED[helper] = inlined(helper), unchecked
        return register_jitable(helper)

    return register


@_checks(engine.rank_of)
def rank_of(card: Card) -> int:
    """0 for an ace, up to 12 for a king.

    Args:
        card: One card.

    Example:
        >>> gin_sim.rank_of(gin_sim.card("Qh"))
        11
    """
    return engine.rank_of(_one(card))


@_checks(engine.suit_of)
def suit_of(card: Card) -> int:
    """0 for clubs, 1 for diamonds, 2 for hearts, 3 for spades.

    Args:
        card: One card.

    Example:
        >>> gin_sim.suit_of(gin_sim.card("Qh"))
        2
    """
    return engine.suit_of(_one(card))


@_checks(engine.value_of)
def value_of(card: Card) -> int:
    """What the card counts as deadwood: ace 1, faces 10.

    Args:
        card: One card.

    Example:
        >>> gin_sim.value_of(gin_sim.card("Qh"))
        10
    """
    return engine.value_of(_one(card))


@_checks(engine.bit)
def bit(card: Card) -> Cards:
    """The set that holds only this card, or no card for `NO_CARD`.

    Args:
        card: One card.

    Example:
        >>> gin_sim.bit(gin_sim.card("Qh")) == gin_sim.cards("Qh")
        True
    """
    return engine.bit(_one(card))


@_checks(engine.has)
def has(cards: Cards, card: Card) -> bool:
    """Whether the set holds the card.

    Args:
        cards: A set of cards.
        card: One card.

    Example:
        >>> gin_sim.has(gin_sim.cards("As Qh"), gin_sim.card("Qh"))
        True
    """
    return engine.has(cards, _one(card))


@_checks(melds.best_discard)
def best_discard(cards: Cards, barred: Card = NO_CARD) -> tuple[Card, int]:
    """The card, other than `barred`, that leaves least deadwood, and that deadwood.

    Ties go to the higher rank, then to spades, hearts, diamonds, clubs.

    Args:
        cards: A hand, of up to 16 cards.
        barred: A card that may not be thrown, such as `view.taken`.

    Example:
        >>> card, left = gin_sim.best_discard(gin_sim.cards("5h 6h 7h 2c Ks"))
        >>> gin_sim.card_name(card), left
        ('Ks', 2)
    """
    return melds.best_discard(cards, _one(barred))


def card_name(card: Card) -> str:
    """A card as text, such as `"7h"`.

    Args:
        card: One card.

    Example:
        >>> gin_sim.card_name(0)
        'Ac'
    """
    return notation.card_name(notation.whole_number(_one(card), "card_name"))


def card(text: str) -> Card:
    """The one card written as, say, `"As"`.

    Args:
        text: A rank and a suit. Inside a compiled function, write it out in quotes.

    Example:
        >>> gin_sim.card("As") == gin_sim.make_card(0, 3)
        True
    """
    return notation.one_card(str(text), "The text given to card()")


def cards(text: str) -> Cards:
    """The set of cards written as, say, `"As Td 7h"`.

    Args:
        text: Any number of cards. Inside a compiled function, write it out in quotes.

    Example:
        >>> gin_sim.count(gin_sim.cards("As, 10d, 7h"))
        3
    """
    return CardSet(notation.cards(str(text)))


def _read_when_compiled(read: Callable[[str], int]) -> None:
    @overload(read, prefer_literal=True, strict=False)
    def constant(text: Any) -> Any:
        if not isinstance(text, types.StringLiteral):
            return None
        number = int(read(text.literal_value))
        return lambda text: number


_read_when_compiled(card)
_read_when_compiled(cards)

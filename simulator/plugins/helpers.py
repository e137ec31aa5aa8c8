"""The helpers that take a card, as authors get them: they refuse a set of cards in its place.

The engine and the built-ins use the unchecked ones, of the same names. In Python, a helper looks
its answer up in a table, since a call of compiled code would take several times as long.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

import numpy as np

from gin_sim.simulator import notation
from gin_sim.simulator.engine import cards as engine, melds
from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.extending import overload, types
from gin_sim.simulator.notation import CardSet

SET_FOR_A_CARD = (
    'A set of cards was given where a card belongs. card("As") is a card, and so is each of '
    'each(hand); cards("As") and bit(card) are sets.'
)
# Sound code steps off the deck: card - 2 is no card, and card + 16 goes round the suits.
_LOWEST, _HIGHEST = -64, 127
_PLAIN = frozenset({int, np.int64})  # the usual types of a card, which index the tables below
TEXTS_KEPT = 1_000  # so that a decision need not read its cards again each time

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


# All that may be cards, in the order in which a list is indexed: the negative ones come last.
_NUMBERS = [*range(_HIGHEST + 1), *range(_LOWEST, 0)]
_BITS = [engine.bit.py_func(card) for card in _NUMBERS]  # type: ignore[attr-defined]
_RANKS = [engine.rank_of.py_func(card) for card in _NUMBERS]  # type: ignore[attr-defined]
_SUITS = [engine.suit_of.py_func(card) for card in _NUMBERS]  # type: ignore[attr-defined]
_VALUES = [min(rank + 1, 10) for rank in _RANKS]


def _compiles_as(checked: Any, unchecked: Any) -> Callable[[Helper], Helper]:
    """Give a helper its compiled forms: an author's, and a built-in's."""

    def register(helper: Helper) -> Helper:
        CHECKED[helper] = inlined(checked)
        UNCHECKED[helper] = unchecked
        overload(helper, strict=False)(wraps(checked)(lambda *_, **__: checked))  # for `@njit` code
        return helper

    return register


def _rank_of(card: Card) -> int:
    return engine.rank_of(_one(card))


def _suit_of(card: Card) -> int:
    return engine.suit_of(_one(card))


def _value_of(card: Card) -> int:
    return engine.value_of(_one(card))


def _bit(card: Card) -> Cards:
    return engine.bit(_one(card))


def _has(cards: Cards, card: Card) -> bool:
    return engine.has(cards, _one(card))


def _best_discard(cards: Cards, barred: Card = NO_CARD) -> tuple[Card, int]:
    return melds.best_discard(cards, _one(barred))


@_compiles_as(_rank_of, engine.rank_of)
def rank_of(card: Card) -> int:
    """0 for an ace, up to 12 for a king.

    Args:
        card: One card.

    Example:
        >>> gin_sim.rank_of(gin_sim.card("Qh"))
        11
    """
    if type(card) in _PLAIN and _LOWEST <= card <= _HIGHEST:
        return _RANKS[card]
    return _rank_of(card)


@_compiles_as(_suit_of, engine.suit_of)
def suit_of(card: Card) -> int:
    """0 for clubs, 1 for diamonds, 2 for hearts, 3 for spades.

    Args:
        card: One card.

    Example:
        >>> gin_sim.suit_of(gin_sim.card("Qh"))
        2
    """
    if type(card) in _PLAIN and _LOWEST <= card <= _HIGHEST:
        return _SUITS[card]
    return _suit_of(card)


@_compiles_as(_value_of, engine.value_of)
def value_of(card: Card) -> int:
    """What the card counts as deadwood: ace 1, faces 10.

    Args:
        card: One card.

    Example:
        >>> gin_sim.value_of(gin_sim.card("Qh"))
        10
    """
    if type(card) in _PLAIN and _LOWEST <= card <= _HIGHEST:
        return _VALUES[card]
    return _value_of(card)


@_compiles_as(_bit, engine.bit)
def bit(card: Card) -> Cards:
    """The set that holds only this card, or no card for `NO_CARD`.

    Args:
        card: One card.

    Example:
        >>> gin_sim.bit(gin_sim.card("Qh")) == gin_sim.cards("Qh")
        True
    """
    if type(card) in _PLAIN and _LOWEST <= card <= _HIGHEST:
        return _BITS[card]
    return _bit(card)


@_compiles_as(_has, engine.has)
def has(cards: Cards, card: Card) -> bool:
    """Whether the set holds the card.

    Args:
        cards: A set of cards.
        card: One card.

    Example:
        >>> gin_sim.has(gin_sim.cards("As Qh"), gin_sim.card("Qh"))
        True
    """
    if type(card) in _PLAIN and type(cards) is int and _LOWEST <= card <= _HIGHEST:
        return cards & _BITS[card] != 0
    return _has(cards, card)


@_compiles_as(_best_discard, melds.best_discard)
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
    if type(barred) is int and _LOWEST <= barred <= _HIGHEST:
        return melds.best_discard(cards, barred)
    return _best_discard(cards, barred)


def card_name(card: Card) -> str:
    """A card as text, such as `"7h"`.

    Args:
        card: One card.

    Example:
        >>> gin_sim.card_name(0)
        'Ac'
    """
    if type(card) is int and _LOWEST <= card <= _HIGHEST:
        return notation.card_name(card)
    return notation.card_name(notation.whole_number(_one(card), "card_name"))


def card(text: str) -> Card:
    """The one card written as, say, `"As"`.

    Args:
        text: A rank and a suit. Inside a compiled function, write it out in quotes.

    Example:
        >>> gin_sim.card("As") == gin_sim.make_card(0, 3)
        True
    """
    return _read_card(str(text))


def cards(text: str) -> Cards:
    """The set of cards written as, say, `"As Td 7h"`.

    Args:
        text: Any number of cards. Inside a compiled function, write it out in quotes.

    Example:
        >>> gin_sim.count(gin_sim.cards("As, 10d, 7h"))
        3
    """
    return _read_cards(str(text))


@lru_cache(TEXTS_KEPT)
def _read_card(text: str) -> Card:
    return notation.one_card(text, "The text given to card()")


@lru_cache(TEXTS_KEPT)
def _read_cards(text: str) -> Cards:
    return CardSet(notation.cards(text))


def _read_when_compiled(read: Callable[[str], int]) -> None:
    @overload(read, prefer_literal=True, strict=False)
    def constant(text: Any) -> Any:
        if not isinstance(text, types.StringLiteral):
            return None
        number = int(read(text.literal_value))
        return lambda text: number


_read_when_compiled(card)
_read_when_compiled(cards)

"""The commonest helpers, as authors get them. One that takes a card refuses a set in its place.

The engine and the built-ins use the unchecked ones, of the same names. In Python, a helper looks
its answer up in a table if it can, since a call of compiled code takes several times as long. Each
tries that first, for a plain number, and leaves all else to its checked form.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

import numpy as np

from gin_sim.simulator import notation
from gin_sim.simulator.engine import cards as engine, melds
from gin_sim.simulator.engine.cards import DECK, NO_CARD, Card, Cards
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.dispatchers import entry_for_a_word
from gin_sim.simulator.jit.extending import overload, types
from gin_sim.simulator.notation import CardSet

SET_FOR_A_CARD = (
    'A set of cards was given where a card belongs. card("As") is a card, and so is each of '
    'each(hand); cards("As") and bit(card) are sets.'
)
# Sound code steps off the deck: card - 2 is no card, and card + 16 goes round the suits.
_LOWEST, _HIGHEST = -64, 127
_INT64: Any = np.int64  # a card from an array. Under this name it is quicker to find
TEXTS_KEPT = 1_000  # so that a decision need not read its cards again each time

Helper = TypeVar("Helper", bound=Callable[..., Any])

# What compiled code calls for each helper: an author's, and a built-in's.
CHECKED: dict[Any, Any] = {}
UNCHECKED: dict[Any, Any] = {}
# By name. Called directly, this takes half as long as when numba must first find the types.
_MELD_CODE: dict[str, Callable[[int], int]] = {}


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


_NUMBERS = range(_LOWEST, _HIGHEST + 1)  # all that may be cards
_BITS = {card: engine.bit.py_func(card) for card in _NUMBERS}  # type: ignore[attr-defined]
_RANKS = {card: engine.rank_of.py_func(card) for card in _NUMBERS}  # type: ignore[attr-defined]
_SUITS = {card: engine.suit_of.py_func(card) for card in _NUMBERS}  # type: ignore[attr-defined]
_VALUES = {card: min(rank + 1, 10) for card, rank in _RANKS.items()}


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


def _count(cards: Cards) -> int:
    return engine.count(cards)


def _deadwood(cards: Cards) -> int:
    return melds.deadwood(cards)


def _meldable(cards: Cards) -> Cards:
    return melds.meldable(cards)


def _melded(cards: Cards) -> Cards:
    return melds.melded(cards)


def _load_and_call(function: Any, cards: Cards) -> int:
    """Call a function of the melds by way of numba, and keep its machine code for later calls."""
    if function.__name__ not in _MELD_CODE:
        _MELD_CODE[function.__name__] = entry_for_a_word(function)
    return function(cards)


@_compiles_as(_rank_of, engine.rank_of)
def rank_of(card: Card) -> int:
    """0 for an ace, up to 12 for a king.

    Args:
        card: One card.

    Example:
        >>> gin_sim.rank_of(gin_sim.card("Qh"))
        11
    """
    try:
        if type(card) is int or type(card) is _INT64:
            return _RANKS[card]
    except KeyError:
        pass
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
    try:
        if type(card) is int or type(card) is _INT64:
            return _SUITS[card]
    except KeyError:
        pass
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
    try:
        if type(card) is int or type(card) is _INT64:
            return _VALUES[card]
    except KeyError:
        pass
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
    try:
        if type(card) is int or type(card) is _INT64:
            return _BITS[card]
    except KeyError:
        pass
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
    try:
        if type(cards) is int and (type(card) is int or type(card) is _INT64):
            return cards & _BITS[card] != 0
    except KeyError:
        pass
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


@_compiles_as(_count, engine.count)
def count(cards: Cards) -> int:
    """How many cards the set holds.

    Args:
        cards: A set of cards.

    Example:
        >>> gin_sim.count(gin_sim.cards("As 7h"))
        2
    """
    if type(cards) is int and 0 <= cards <= DECK:
        return cards.bit_count()
    return engine.count(cards)


@_compiles_as(_deadwood, melds.deadwood)
def deadwood(cards: Cards) -> int:
    """The least deadwood that any arrangement of the cards leaves.

    Args:
        cards: A set of cards.

    Example:
        >>> gin_sim.deadwood(gin_sim.cards("5h 6h 7h 7c 7d Ks"))
        21
    """
    try:
        if type(cards) is int:
            return _MELD_CODE["deadwood"](cards)
    except (KeyError, OverflowError):
        pass
    return _load_and_call(melds.deadwood, cards)


@_compiles_as(_meldable, melds.meldable)
def meldable(cards: Cards) -> Cards:
    """The cards that form some meld with the others, whether or not it is a best one.

    Args:
        cards: A set of cards.

    Example:
        >>> gin_sim.count(gin_sim.meldable(gin_sim.cards("5h 6h 7h 7c 7d Ks")))
        5
    """
    try:
        if type(cards) is int:
            return _MELD_CODE["meldable"](cards)
    except (KeyError, OverflowError):
        pass
    return _load_and_call(melds.meldable, cards)


@_compiles_as(_melded, melds.melded)
def melded(cards: Cards) -> Cards:
    """The cards that are in melds, in one arrangement of least deadwood.

    Args:
        cards: A set of cards.

    Example:
        >>> gin_sim.card_names(gin_sim.melded(gin_sim.cards("5h 6h 7h 7c 7d Ks")))
        ['7c', '7d', '7h']
    """
    try:
        if type(cards) is int:
            return _MELD_CODE["melded"](cards)
    except (KeyError, OverflowError):
        pass
    return _load_and_call(melds.melded, cards)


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

"""Random streams, and the stock that they shuffle. The generator is Steele's SplitMix64.

A `shuffle` is the state of a stream. A set of cards is a word with a bit for each card. A place in
the stock is always under 64, and `& 63` spares numba's test for a negative index.
"""

from typing import Annotated

from gin_sim.simulator.engine.cards import Card, Cards, each
from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.intrinsics import shift_down, wrapping_add, wrapping_times
from gin_sim.simulator.jit.records import Byte, Structure

# SplitMix64's constants, as signed words.
STEP = 0x9E3779B97F4A7C15 - 2**64
FIRST_MIXER = 0xBF58476D1CE4E5B9 - 2**64
SECOND_MIXER = 0x94D049BB133111EB - 2**64

CARDS_A_WORD = 5  # `draw_cards` takes a new random word after so many cards
FRACTION_BITS = 58  # which leaves a word's top six bits for a place in the stock
FRACTION_MASK = 2**FRACTION_BITS - 1


@inlined
def advance(state: int) -> int:
    return wrapping_add(state, STEP)


@inlined
def scramble(state: int) -> int:
    state = wrapping_times(state ^ shift_down(state, 30), FIRST_MIXER)
    state = wrapping_times(state ^ shift_down(state, 27), SECOND_MIXER)
    return state ^ shift_down(state, 31)


@inlined
def substream(key: int, number: int) -> int:
    """The start of one of the unrelated streams that branch off `key`."""
    return scramble(wrapping_add(key, wrapping_times(STEP, number + 1)))


@inlined
def below(state: int, bound: int) -> int:
    """A number under `bound`, uniform to within bound / 2**32."""
    return shift_down(wrapping_times(shift_down(scramble(state), 32), bound), 32)


class Stock(Structure):
    """Cards face down. They are shuffled one at a time, as they are drawn."""

    cards: Annotated[list[Byte], 64]
    left: int
    shuffle: int
    top: Card  # chosen ahead, so that a draw need not wait for it
    top_place: int


@inlined
def choose_top(stock: Stock, left: int, shuffle: int) -> None:
    """Ready the stock for the next draw."""
    stock.left, stock.shuffle = left, shuffle
    stock.top_place = place = below(advance(shuffle), left)
    stock.top = stock.cards[place & 63] & 63


@inlined
def fill(stock: Stock, cards: Cards, shuffle: int) -> None:
    left = 0
    for card in each(cards):
        stock.cards[left & 63] = card
        left += 1
    choose_top(stock, left, shuffle)


@inlined
def _pull(stock: Stock, place: int, last: int) -> Card:
    """Return the card at `place`, and fill the gap with the card at the `last` place."""
    card = stock.cards[place & 63] & 63
    stock.cards[place & 63] = stock.cards[last & 63]
    return card


@inlined
def draw_card(stock: Stock) -> Card:
    """Remove the top card from the stock, and return it."""
    card = stock.top
    last = stock.left - 1
    shuffle = advance(stock.shuffle)
    _pull(stock, stock.top_place, last)  # only to fill the gap, as the card is already known
    choose_top(stock, last, shuffle)
    return card


@inlined
def draw_cards(stock: Stock, how_many: int) -> Cards:
    """Remove so many random cards from the stock, and return them as a set.

    The low bits of a random word are read as a fraction from 0 to 1. That fraction is multiplied by
    the number of cards left. The whole part of the product is the place of a card, and its
    fractional part is used in the same way for the next card.
    """
    cards = 0
    shuffle = stock.shuffle
    left = stock.left
    fraction = 0
    for drawn in range(how_many):
        if drawn % CARDS_A_WORD == 0:
            shuffle = advance(shuffle)
            fraction = scramble(shuffle)
        fraction = wrapping_times(fraction & FRACTION_MASK, left)
        place = shift_down(fraction, FRACTION_BITS)  # the whole part
        left -= 1
        cards |= 1 << _pull(stock, place, left)
    choose_top(stock, left, shuffle)
    return cards

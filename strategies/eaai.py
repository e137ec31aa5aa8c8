"""The baseline of the EAAI 2021 challenge: `simple`, with ties broken at random.

It never repeats a pair of drawn and discarded cards within a hand, so two of them cannot pass
cards back and forth for ever. The idea is Todd Neller's; this is our own version.
"""

from gin_sim import View, bit, deadwood, each, random_card

from .simple import draw as draw, knock as knock

# Slot `card` of the memory holds the cards that have been paired with it. No card is number 63.
HAND_REMEMBERED = 63
MORE_THAN_ANY_DEADWOOD = 1000


def discard(view: View) -> int:
    """Throw for the least deadwood, at random among equals, and repeat no pair in a hand."""
    if view.memory[HAND_REMEMBERED] != view.hand_number:  # a new hand, so forget the old pairs
        for slot in range(HAND_REMEMBERED):
            view.memory[slot] = 0
        view.memory[HAND_REMEMBERED] = view.hand_number

    legal = view.hand & ~bit(view.taken)
    # Two cards are *paired* once one has been drawn and the other thrown in the same turn.
    not_yet_paired = legal & ~view.memory[view.drawn]
    best_cards = 0
    least = MORE_THAN_ANY_DEADWOOD
    choices = not_yet_paired or legal  # if every legal card is paired, a pair must be repeated
    for card in each(choices):
        left = deadwood(view.hand ^ bit(card))
        if left < least:
            least = left
            best_cards = 0
        if left == least:
            best_cards |= bit(card)

    thrown = random_card(view, best_cards)
    view.memory[view.drawn] |= bit(thrown)
    view.memory[thrown] |= bit(view.drawn)
    return thrown

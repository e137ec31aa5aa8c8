"""The baseline of the EAAI 2021 challenge: `simple`, with ties broken at random.

It never repeats a pair of drawn and discarded cards within a hand, so two of them cannot pass
cards back and forth for ever. The idea is Todd Neller's; this is our own version.
"""

from gin_sim import View, bit, deadwood, each, random_card

from .simple import draw as draw, knock as knock

# Slot `card` of the memory holds the cards that have been paired with it. No card is number 63.
HAND_REMEMBERED = 63


def discard(view: View) -> int:
    if view.memory[HAND_REMEMBERED] != view.hand_number:
        for slot in range(HAND_REMEMBERED):
            view.memory[slot] = 0
        view.memory[HAND_REMEMBERED] = view.hand_number

    legal = view.hand & ~bit(view.taken)
    best, least = 0, 1000
    for card in each(legal & ~view.memory[view.drawn] or legal):
        left = deadwood(view.hand ^ bit(card))
        if left < least:
            best, least = 0, left
        if left == least:
            best |= bit(card)

    card = random_card(view, best)
    view.memory[view.drawn] |= bit(card)
    view.memory[card] |= bit(view.drawn)
    return card

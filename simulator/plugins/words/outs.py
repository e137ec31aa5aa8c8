"""The outs of a hand, as strategies, the judge and `explain` all count them.

A set of cards is a word with a bit for each card.
"""

from gin_sim.simulator.engine.cards import DECK, Cards, each
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.network.tells import outs as would_meld


@compiled
def outs_of(cards: Cards, among: Cards) -> Cards:
    """The set of those in `among` that, added to `cards`, leave no more deadwood than before.

    Args:
        cards: A hand.
        among: The cards to try, such as `view.unseen`. One that is in the hand already adds
            nothing to it, and so counts.

    Example:
        >>> hand = gin_sim.cards("5h 6h Kc Kd")
        >>> gin_sim.card_names(gin_sim.outs_of(hand, gin_sim.DECK & ~hand))
        ['4h', '7h', 'Kh', 'Ks']
    """
    hand = cards & DECK
    deadwood_now = deadwood(hand)
    outs = hand & among
    for card in each(would_meld(hand) & among):  # any other card adds its own value
        if deadwood(hand | 1 << card) <= deadwood_now:
            outs |= 1 << card
    return outs

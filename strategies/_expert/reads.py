"""Read the opponent's hand from the cards that it has taken, refused and thrown.

"It" is the opponent. A set of cards is a word with a bit for each card.
"""

import math

from gin_sim import View, cards, count, has, melded, same_ranks

from .outs import beside, kin, outs, ways_to_meld

LOW_CARDS = same_ranks(cards("As 2s 3s 4s 5s"))

TURNS_A_TAKE = 2  # a card from the pile brings it on as far as so many more turns would
LATE = 12  # the progress at which the hand is taken to be about to end
USUAL_UNSEEN = 30  # with so many cards unseen, an out has the usual chance of coming
# How much less likely a card is to come my way if it may want the card, and more if it shuns it.
WANTED_LOSS = 0.5
SHUNNED_GAIN = 0.15

# The cards that it could hold, those that it is likely to, and the unseen ones among those.
Feeding = tuple[int, int, int]
# The cards that it may want, those that it shuns, and the chance of any other coming my way.
Reach = tuple[int, int, float]


def progress(view: View) -> int:
    """Return how far the opponent has got, in turns."""
    return view.turn + TURNS_A_TAKE * count(view.opponent_holds)


def urgency(view: View) -> float:
    """Return how near the hand is to its end, from 0 to 1."""
    return min(1.0, progress(view) / LATE)


def reach_of(view: View) -> Reach:
    """Work out what `within_reach` needs, once for all the cards."""
    return kin(view.opponent_holds), unwanted(view), USUAL_UNSEEN / count(view.unseen)


def within_reach(reach: Reach, card: int) -> float:
    """Return how likely an unseen card is to come my way, where 1 is usual early in the hand."""
    wanted, shunned, chance = reach
    if_wanted = 1 - WANTED_LOSS * has(wanted, card)
    if_shunned = 1 + SHUNNED_GAIN * has(shunned, card)
    return if_wanted * if_shunned * chance


def unwanted(view: View) -> int:
    """Return the cards that go closely with what it threw. It seldom holds them."""
    return same_ranks(view.opponent_threw) | beside(view.opponent_threw, 1)


def feeding_of(view: View) -> Feeding:
    """Work out what `melds_fed` needs, once for all the cards."""
    possible = view.unseen | view.opponent_holds
    likely_unseen = view.unseen & ~unwanted(view)
    likely = likely_unseen | view.opponent_holds
    return possible, likely, likely_unseen


def melds_fed(feeding: Feeding, card: int) -> tuple[int, int, int]:
    """Count the melds that a discard could make: all, the likely, and those with a taken card."""
    possible, likely, likely_unseen = feeding
    likely_melds = ways_to_meld(card, likely)
    with_a_taken_card = likely_melds - ways_to_meld(card, likely_unseen)
    return ways_to_meld(card, possible), likely_melds, with_a_taken_card


def likely_deadwood(view: View) -> float:
    """Return its likely deadwood, by a curve drawn through the means of simulated opponents."""
    return 10 + 55 * 0.83 ** float(progress(view))


def undercut_risk(view: View, hand: int) -> float:
    """Return the chance that a knock with these ten cards is undercut.

    The weights lie between two logistic fits to simulated knocks, at Cutthroat and for two players.
    """
    could_lay_off = outs(melded(hand)) & (view.unseen | view.opponent_holds)
    evidence = (
        0.28 * view.deadwood
        + 0.24 * min(progress(view), 16)
        + 0.3 * count(view.opponent_threw & LOW_CARDS)
        + 0.12 * count(could_lay_off)
    )
    return 1 / (1 + math.exp(7.4 - evidence))

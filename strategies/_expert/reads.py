"""Read the opponent's hand from the cards that it has taken, refused and thrown."""

import math

from gin_sim import View, cards, count, has, melded, same_ranks

from .outs import beside, kin, outs, ways_to_meld

LOW_CARDS = same_ranks(cards("As 2s 3s 4s 5s"))

# The cards that it could hold, those that it is likely to, and the unseen ones among those.
Feeding = tuple[int, int, int]


def progress(view: View) -> int:
    """How far the opponent has got, in turns. A card from the pile is worth two more."""
    return view.turn + 2 * count(view.opponent_holds)


def urgency(view: View) -> float:
    """How near the hand is to its end, from 0 to 1."""
    return min(1.0, progress(view) / 12)


def reach_of(view: View) -> tuple[int, int, float]:
    """For `within_reach`: the cards that it may want, those that it shuns, and a usual chance."""
    return kin(view.opponent_holds), unwanted(view), 30 / count(view.unseen)


def within_reach(reach: tuple[int, int, float], card: int) -> float:
    """How likely an unseen card is to come my way, where 1 is usual early in the hand."""
    wanted, shunned, usual = reach
    return (1 - 0.5 * has(wanted, card)) * (1 + 0.15 * has(shunned, card)) * usual


def unwanted(view: View) -> int:
    """The cards that go closely with what it threw. It seldom holds them."""
    return same_ranks(view.opponent_threw) | beside(view.opponent_threw, 1)


def feeding_of(view: View) -> Feeding:
    plausible = view.unseen & ~unwanted(view)
    return view.unseen | view.opponent_holds, plausible | view.opponent_holds, plausible


def melds_fed(feeding: Feeding, card: int) -> tuple[int, int, int]:
    """The melds that a discard could make: all, the likely, and those with a card that it took."""
    possible, likely, hidden = feeding
    likely_melds = ways_to_meld(card, likely)
    return ways_to_meld(card, possible), likely_melds, likely_melds - ways_to_meld(card, hidden)


def likely_deadwood(view: View) -> float:
    """A curve drawn through the mean deadwood of simulated opponents."""
    return 10 + 55 * 0.83 ** float(progress(view))


def undercut_risk(view: View, hand: int) -> float:
    """The chance that a knock is undercut.

    The weights lie between two logistic fits to simulated knocks, at Cutthroat and for two players.
    """
    openings = outs(melded(hand)) & (view.unseen | view.opponent_holds)
    evidence = (
        0.28 * view.deadwood
        + 0.24 * min(progress(view), 16)
        + 0.3 * count(view.opponent_threw & LOW_CARDS)
        + 0.12 * count(openings)
    )
    return 1 / (1 + math.exp(7.4 - evidence))

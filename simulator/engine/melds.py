"""Melds, least deadwood and the best discard.

Once the sets are chosen the suits are independent, and a table gives each one's deadwood. Only a
*contested* card, which fits both a set and a run, leaves a choice, and most hands have none.

A set of cards is a word with bit 16 * suit + rank for each card, so `cards ^ sets` is the cards
without those sets.
"""

import numpy as np

from gin_sim.simulator.engine.cards import (
    ACES,
    DECK,
    NO_CARD,
    ONE_SUIT,
    Card,
    Cards,
    bit,
    count,
    each,
    turn_suits,
    value_of,
)
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import rarely_called
from gin_sim.simulator.jit.records import Ints

MOST_CONTESTED = 16  # the search doubles with each; a real hand has at most 11


@inlined
def in_runs(cards: Cards) -> Cards:
    """Return the cards that are part of some run."""
    middles = cards & cards << 1 & cards >> 1
    return middles | middles << 1 | middles >> 1


@inlined
def in_sets(cards: Cards) -> Cards:
    """Return the cards that are part of some set."""
    second, third, fourth = turn_suits(cards, 1), turn_suits(cards, 2), turn_suits(cards, 3)
    return cards & (second & third | fourth & (second | third))


@inlined
def meldable(cards: Cards) -> Cards:
    """The cards that form some meld with the others, whether or not it is a best one."""
    return in_runs(cards) | in_sets(cards)


# A *choice* of discard packs three fields: the deadwood left, the rank and the card. The last two
# are inverted, so the least choice is the best: least deadwood, then higher rank, then higher suit.
PIP = 1024
NO_CHOICE = 2**15 - 1  # in the table, for a suit with no card


@inlined
def _choice(card: Card, left: int) -> int:
    return PIP * left + PIP - 1 - 64 * (card & 15) - card


def _suit_tables() -> tuple[Ints, Ints]:
    """Return, by holding in clubs, its deadwood and what its best discard adds to a choice."""
    ranks = np.arange(13)
    holdings = np.arange(ONE_SUIT + 1)[:, None]
    loose = holdings & ~in_runs.py_func(holdings)  # type: ignore[attr-defined]
    points = (loose >> ranks & 1) @ np.minimum(ranks + 1, 10)
    changes = points[holdings & ~(1 << ranks)] - points[holdings]
    discards = _choice.py_func(ranks, changes)  # type: ignore[attr-defined]
    choices = np.where(holdings >> ranks & 1, discards, NO_CHOICE).min(axis=1)
    return points.astype(np.uint8), choices.astype(np.int16)


SUIT_DEADWOOD, SUIT_CHOICE = _suit_tables()


@inlined
def deadwood_after_runs(cards: Cards) -> int:
    """Return the total value of the cards that are in no run."""
    total = 0
    for suit in range(4):
        total += int(SUIT_DEADWOOD[cards >> 16 * suit & ONE_SUIT])
    return total


@inlined
def next_subset(subset: Cards, whole: Cards) -> Cards:
    """Return the next lower subset of `whole`. From `whole` itself, this visits every subset."""
    return (subset - 1) & whole


@compiled
def _settle_contest(cards: Cards, sets: Cards, contested: Cards) -> Cards:
    """Return the cards to meld in sets for the least deadwood.

    `sets` starts with every card that could be in a set. Each subset of the `contested` cards is
    taken out of the sets in turn, and left for the runs.
    """
    rarely_called()  # a hint to the compiler
    if count(contested) > MOST_CONTESTED:
        raise BadInput("that is far too many cards to be a hand")
    best = sets
    least = deadwood_after_runs(cards ^ sets)
    to_runs = contested
    while to_runs:
        trial = in_sets(sets ^ to_runs)  # a set that is left with under three cards is dropped
        left = deadwood_after_runs(cards ^ trial)
        if left < least:
            best = trial
            least = left
        to_runs = next_subset(to_runs, contested)
    return best


@inlined
def best_sets(cards: Cards) -> Cards:
    """Return the cards to meld in sets for the least deadwood, the rest going to runs."""
    sets = in_sets(cards)
    contested = sets & in_runs(cards)
    return _settle_contest(cards, sets, contested) if contested else sets


@inlined
def deadwood(cards: Cards) -> int:
    """The least deadwood that any arrangement of the cards leaves."""
    return deadwood_after_runs(cards ^ best_sets(cards))


@inlined
def melded(cards: Cards) -> Cards:
    """The cards that are in melds, in one arrangement of least deadwood."""
    sets = best_sets(cards)
    return sets | in_runs(cards ^ sets)


@compiled
def split_melds(sets: Cards, runs: Cards) -> list[Cards]:
    found = [sets & ACES << rank for rank in range(13) if sets & ACES << rank]
    while runs:
        run = runs & ~(runs + (runs & -runs))  # the carry clears the lowest run
        found.append(run)
        runs ^= run
    return found


@compiled
def melds(cards: Cards) -> list[Cards]:
    """The melds of `melded(cards)`, each as a set of cards.

    Args:
        cards: A set of cards.

    Example:
        >>> [gin_sim.card_names(meld) for meld in gin_sim.melds(gin_sim.cards("5h 6h 7h Ks"))]
        [['5h', '6h', '7h']]
    """
    sets = best_sets(cards & DECK)
    return split_melds(sets, in_runs(cards & DECK ^ sets))


@inlined
def total_value(cards: Cards) -> int:
    """What the cards count with none of them melded.

    Args:
        cards: A set of cards.

    Example:
        >>> gin_sim.total_value(gin_sim.cards("5h 6h 7h Ks"))
        28
    """
    total = 0
    for card in each(cards):
        total += value_of(card)
    return total


@inlined
def _chosen_card(choice: int) -> Card:
    return ~choice & 63


@inlined
def _choice_after_runs(cards: Cards) -> int:
    clubs, diamonds = SUIT_CHOICE[cards & ONE_SUIT], SUIT_CHOICE[cards >> 16 & ONE_SUIT]
    hearts, spades = SUIT_CHOICE[cards >> 32 & ONE_SUIT], SUIT_CHOICE[cards >> 48 & ONE_SUIT]
    best = min(min(int(clubs), diamonds - 16), min(hearts - 32, spades - 48))
    return PIP * deadwood_after_runs(cards) + best


@inlined
def _choice_from_tables(cards: Cards, sets: Cards, runs: Cards) -> int:
    """Return the best choice of discard that throws from no set. No card is barred here."""
    choice = _choice_after_runs(cards ^ sets)
    to_runs = contested = sets & runs
    while to_runs:
        choice = min(choice, _choice_after_runs(cards ^ in_sets(sets ^ to_runs)))
        to_runs = next_subset(to_runs, contested)
    return choice


@compiled
def _awkward_choice(cards: Cards, barred: Card) -> int:
    """Return the best choice where the tables' one is barred, or where every card melds."""
    rarely_called()
    others, sets, runs = cards & ~bit(barred), in_sets(cards), in_runs(cards)
    if cards & bit(barred) & ~(sets | runs) and others != sets | runs:  # it just stays as deadwood
        return _choice_from_tables(others, sets, runs) + PIP * value_of(barred)
    best = 2**62
    for card in each(others):
        best = min(best, _choice(card, deadwood(cards ^ bit(card))))
    return best


@inlined
def discard_and_deadwood(cards: Cards, barred: Card) -> tuple[Card, int]:
    sets, runs = in_sets(cards), in_runs(cards)
    choice = _choice_from_tables(cards, sets, runs)
    # A throw from a set is only ever best when every card melds.
    if _chosen_card(choice) == barred or cards == sets | runs:
        choice = _awkward_choice(cards, barred)
    return _chosen_card(choice), choice // PIP


@inlined
def best_discard(cards: Cards, barred: Card = NO_CARD) -> tuple[Card, int]:
    """Return the card, other than `barred`, that leaves least deadwood, and that deadwood.

    Ties go to the higher rank, then to spades, hearts, diamonds, clubs.
    """
    if count(cards) > MOST_CONTESTED or not cards & ~bit(barred):
        raise BadInput("best_discard needs a hand of cards")
    return discard_and_deadwood(cards, barred)

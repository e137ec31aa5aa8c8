"""Melds and layoffs the slow, obvious way, on cards as text. It shares no code with the engine."""

from functools import cache
from itertools import combinations

RANKS, SUITS = "A23456789TJQK", "cdhs"
DECK = frozenset(rank + suit for rank in RANKS for suit in SUITS)
VALUES = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}


def rank(card):
    return RANKS.index(card[0])


def points(cards):
    return sum(map(VALUES.get, cards))


def is_set(cards):
    return len(cards) >= 3 and len({card[0] for card in cards}) == 1


def is_run(cards):
    if len(cards) < 3 or len({card[1] for card in cards}) > 1:
        return False
    ranks = sorted(map(rank, cards))
    return ranks[-1] - ranks[0] == len(cards) - 1


def is_meld(cards):
    return is_set(cards) or is_run(cards)


@cache
def melds_with(card):
    """Every meld in the deck that has this card. A run of over five is two shorter ones."""
    found = []
    for kin in (0, 1):  # of its rank, then of its suit
        others = [other for other in sorted(DECK - {card}) if other[kin] == card[kin]]
        for size in range(2, 5):
            found += filter(is_meld, ({card, *rest} for rest in combinations(others, size)))
    return list(map(frozenset, found))


@cache
def arrangements(cards):
    """Every way to meld some of a frozenset of cards, as (melds, cards left)."""
    if not cards:
        return [((), cards)]
    card = min(cards)
    found = [(melds, left | {card}) for melds, left in arrangements(cards - {card})]
    for meld in melds_with(card):
        if meld <= cards:
            found += [((meld, *melds), left) for melds, left in arrangements(cards - meld)]
    return found


def deadwood(cards):
    return min(points(left) for _, left in arrangements(frozenset(cards)))


def best_discard(cards, barred=None):
    def badness(card):
        return deadwood(set(cards) - {card}), -rank(card), -SUITS.index(card[1])

    card = min(set(cards) - {barred}, key=badness)
    return card, badness(card)[0]


def lay_off(cards, table):
    """Lay off all that will go: (the cards left, the table after). Runs first, as they chain."""
    cards, table = set(cards), [set(meld) for meld in table]
    for fits in (is_run, is_set):
        while moves := [(card, meld) for card in cards for meld in table if fits(meld | {card})]:
            card, meld = moves[0]
            cards.remove(card)
            meld.add(card)
    return cards, table


@cache
def cards_that_fit(meld):
    return {card for card in DECK - meld if is_meld(meld | {card})}


def knockers_cost(hand, melds):
    """The knocker tables for the least of this: deadwood, then cards that would fit."""
    fitting = {card for meld in melds for card in cards_that_fit(frozenset(meld))} - set(hand)
    return points(set(hand).difference(*melds)), len(fitting)


def check_showdown(knocker, defender, shown, rules, upcard=None):
    """Fail unless `shown` is a showdown of these hands that the rules allow."""
    knocker, defender = frozenset(knocker), frozenset(defender)
    for hand, melds in ((knocker, shown["knocker_melds"]), (defender, shown["defender_melds"])):
        used = [card for meld in melds for card in meld]
        assert all(map(is_meld, melds)) and len(set(used)) == len(used) and set(used) <= hand

    table = shown["knocker_melds"]
    least = min(knockers_cost(knocker, melds) for melds, _ in arrangements(knocker))
    assert knockers_cost(knocker, table) == least, "the knocker could have tabled better"
    mine = knocker.difference(*table)
    gin, open_melds = not mine, table if mine else []

    stuck, extended = lay_off(shown["defender_layoffs"], open_melds)
    theirs = defender.difference(shown["defender_layoffs"], *shown["defender_melds"])
    assert not stuck and set(shown["defender_layoffs"]) <= defender, "a layoff does not fit"
    best = min(points(lay_off(left, open_melds)[0]) for _, left in arrangements(defender))
    assert points(theirs) == best, "the defender could have done better"

    if rules["knocker_lays_off"]:
        mine, _ = lay_off(mine, extended + shown["defender_melds"])
    lead = points(theirs) - points(mine)
    if gin:
        outcome, score = "gin", lead + rules["big_gin_bonus" if len(knocker) == 11 else "gin_bonus"]
    elif lead > 0 or (lead == 0 and rules["tie"] == "knocker"):
        outcome, score = "knock", lead
    else:
        outcome, score = "undercut", rules["undercut_bonus"] - lead
    if rules["spades_double"] and upcard[1] == "s":
        score *= 2
    assert (shown["outcome"], shown["points"]) == (outcome, score)

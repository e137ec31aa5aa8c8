"""Knock now, or play on for gin or an undercut?"""

from gin_sim import View, best_discard, bit, cards, count, each, meldable, melded, same_ranks

from .game_chance import game_chance
from .outs import outs
from .reads import LOW_CARDS, likely_deadwood, reach_of, undercut_risk, urgency, within_reach

LOWEST_CARDS = same_ranks(cards("As 2s 3s"))
PATIENCE = 0.48  # the edge that a knock needs, in % of the game
LAST_CHANCE = 3  # with so few cards in the stock, I draw no more


def gin_outs(view: View, hand: int) -> float:
    """How many unseen cards would give gin, each counted by how likely it is to come."""
    total, reach = 0.0, reach_of(view)
    for card in each(outs(hand) & view.unseen):
        eleven = hand | bit(card)
        if count(eleven & ~meldable(eleven)) <= 1 and best_discard(eleven)[1] == 0:
            total += within_reach(reach, card)
    return total


def knock_edge(view: View, hand: int) -> float:
    """What a knock with these ten cards adds to my chance in the game, against playing on.

    The weights are rounded and adapted from regressions on simulated hands, played out both ways.
    """
    rules, times, theirs = view.rules, view.multiplier, likely_deadwood(view)
    knock = game_chance(view, 1, times * (theirs - view.deadwood))
    undercut = game_chance(view, -1, times * (rules.undercut_bonus + 2.0))
    risk = undercut_risk(view, hand)
    settles_game = risk < 0.1 and game_chance(view, 1, times * (theirs - view.deadwood) / 2) == 1
    if settles_game or view.stock_size <= LAST_CHANCE:  # waiting has nothing more to offer
        return (1 - risk) * knock + risk * undercut - game_chance(view, 0, 0.0)

    gin = game_chance(view, 1, times * (rules.gin_bonus + 0.8 * theirs))
    ambush = game_chance(view, 1, times * (rules.undercut_bonus + 3.0))
    beaten = game_chance(view, -1, times * (rules.gin_bonus + 5.0))
    hopes = gin_outs(view, hand)
    # What waiting risks: more with a hand that is far from gin, or an opponent who is near it.
    overtaken = (
        0.13
        + 0.028 * count(hand & ~melded(hand))
        + 0.04 * count(view.opponent_threw & LOW_CARDS)
        - 0.013 * count(view.unseen & LOWEST_CARDS)
        - 0.045 * max(0.0, hopes - 1.5)
    )
    return (
        overtaken * (knock - beaten)
        - 0.023 * hopes * (gin - knock)
        - 0.36 * urgency(view) * (ambush - knock)
        - 0.23 * risk * (knock - undercut)
    )

"""Knock now, or play on for gin or an undercut?

`game_chance` gives my chance in the game after one ending of the hand. A set of cards is a word
with a bit for each card, and an *out* is a card that would meld with some in hand.
An *ambush* is my undercut of the opponent's knock, and I am *beaten* when the opponent goes gin.
`urgency` says how near the hand is to its end, from 0 to 1.
"""

from gin_sim import View, best_discard, bit, cards, count, each, meldable, melded, same_ranks

from .game_chance import LOST, VOID, WON, game_chance
from .outs import outs
from .reads import LOW_CARDS, likely_deadwood, reach_of, undercut_risk, urgency, within_reach

LOWEST_CARDS = same_ranks(cards("As 2s 3s"))
PATIENCE = 0.48  # the edge that a knock needs, in % of the game
LAST_CHANCE = 3  # with so few cards in the stock, I draw no more
SMALL_RISK = 0.1  # of an undercut

# What each ending is taken to score, besides its bonus.
UNDERCUT_POINTS = 2.0  # when my knock is undercut
AMBUSH_POINTS = 3.0  # when I undercut the opponent's
BEATEN_POINTS = 5.0  # when the opponent goes gin
GIN_SHARE = 0.8  # when I go gin: this share of the deadwood that the opponent has now


def gin_outs(view: View, hand: int) -> float:
    """Count the unseen cards that would give gin, each by how likely it is to come my way."""
    reach = reach_of(view)
    total = 0.0
    for card in each(outs(hand) & view.unseen):
        eleven = hand | bit(card)
        may_be_gin = count(eleven & ~meldable(eleven)) <= 1  # a quick test, to spare the full one
        if may_be_gin and best_discard(eleven)[1] == 0:
            total += within_reach(reach, card)
    return total


def knock_edge(view: View, hand: int) -> float:
    """Return what a knock with these ten cards adds to my chance in the game, over playing on.

    Each `after_` value is my chance in the game after one ending. The result is a weighted sum of
    their differences. The weights are rounded and adapted from regressions on simulated hands,
    each of which was played out both with a knock and without.
    """
    rules = view.rules
    multiplier = view.multiplier
    their_deadwood = likely_deadwood(view)
    knock_points = multiplier * (their_deadwood - view.deadwood)
    after_knock = game_chance(view, WON, knock_points)
    after_undercut = game_chance(view, LOST, multiplier * (rules.undercut_bonus + UNDERCUT_POINTS))
    risk = undercut_risk(view, hand)

    # Waiting can gain nothing if a safe knock wins the game with even half of `knock_points`, or if
    # the stock is used up. Then the knock is compared with a void hand.
    settles_game = risk < SMALL_RISK and game_chance(view, WON, knock_points / 2) == 1
    if settles_game or view.stock_size <= LAST_CHANCE:
        by_knocking = (1 - risk) * after_knock + risk * after_undercut
        return by_knocking - game_chance(view, VOID, 0.0)

    gin_points = multiplier * (rules.gin_bonus + GIN_SHARE * their_deadwood)
    after_gin = game_chance(view, WON, gin_points)
    after_ambush = game_chance(view, WON, multiplier * (rules.undercut_bonus + AMBUSH_POINTS))
    after_beaten = game_chance(view, LOST, multiplier * (rules.gin_bonus + BEATEN_POINTS))
    outs_for_gin = gin_outs(view, hand)
    # The risk of being beaten while I wait grows with my unmelded cards, and with signs that the
    # opponent is near gin: it has thrown low cards, or few of the lowest are unseen. The risk falls
    # if I have several outs for gin.
    beaten_weight = (
        0.13
        + 0.028 * count(hand & ~melded(hand))
        + 0.04 * count(view.opponent_threw & LOW_CARDS)
        - 0.013 * count(view.unseen & LOWEST_CARDS)
        - 0.045 * max(0.0, outs_for_gin - 1.5)
    )
    loss_avoided = beaten_weight * (after_knock - after_beaten)
    gin_forgone = 0.023 * outs_for_gin * (after_gin - after_knock)
    ambush_forgone = 0.36 * urgency(view) * (after_ambush - after_knock)
    undercut_risked = 0.23 * risk * (after_knock - after_undercut)
    return loss_avoided - gin_forgone - ambush_forgone - undercut_risked

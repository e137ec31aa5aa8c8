"""Guess the opponent's hand: its log-odds are a weighted sum of features, and a walk draws one."""

from typing import Annotated

import numpy as np

from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, Card, Cards, count, same_ranks, value_of
from gin_sim.simulator.engine.chance import draw_card, fill, substream
from gin_sim.simulator.engine.melds import deadwood, deadwood_after_runs, melded
from gin_sim.simulator.engine.rules import Outcome, Rules
from gin_sim.simulator.engine.scoresheet import scratch_stock
from gin_sim.simulator.engine.showdown import Showdown, show_down
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import scratch
from gin_sim.simulator.jit.records import Floats, Ints, Record, blank
from gin_sim.strategies._nnue.tells import beside, outs, up_to_value

SWAPS = 300
FEATURES = 18
UNIT = 2**20  # of log-odds, which are whole numbers for speed
NEVER = -(2**60)
# A swap that loses this much, or less, is accepted. One of them is picked at random.
TOLERANCES = (-UNIT * np.log((np.arange(4096) + 0.5) / 4096)).astype(np.int32)

scratch_showdown = scratch(Showdown)


class KnownCards(Record):
    """What the player knows. Any of the opponent's moves may have been forgotten."""

    mine: Cards  # the ten that the player would keep
    unseen: Cards
    pile: Cards
    holds: Cards  # what the opponent took and still has
    threw: Cards
    last_thrown: Card
    knock_limit: int


class FeatureWeights(Record):
    of_features: Annotated[Ints, FEATURES]


@compiled
def find_outs(hands: Ints, found: Ints) -> None:
    for row in range(len(hands)):
        found[row] = outs(hands[row])


@inlined
def _own_reading(clues: KnownCards) -> tuple[int, Cards, Cards, Cards]:
    """The player's deadwood and outs, what might be laid off, and all above the last discard."""
    melds, last = melded(clues.mine), value_of(clues.last_thrown)
    openings = outs(melds)
    for _ in range(HAND_SIZE):
        openings |= beside(openings) & outs(melds | openings)
    dearer = DECK & ~up_to_value(last)
    return deadwood(clues.mine), outs(clues.mine), openings, dearer


@inlined
def _features(
    clues: KnownCards, reading: tuple[int, Cards, Cards, Cards], rules: Rules, hand: Cards
) -> tuple[int, ...]:
    own_deadwood, own_outs, openings, dearer = reading
    loose, hidden, its_outs = hand & ~melded(hand), hand & ~clues.holds, outs(hand)
    left, undercuts = deadwood_after_runs(loose), False
    could_shed = 10 * count(hand & openings)  # by laying off, at the very most
    if own_deadwood <= clues.knock_limit and left - could_shed <= own_deadwood:
        showdown = scratch_showdown()
        show_down(showdown, clues.mine, hand, rules, 0)
        undercuts = showdown.outcome == Outcome.UNDERCUT
    return (
        left,
        min(left, 5),
        min(left, 10),
        min(left, 20),
        int(left <= clues.knock_limit),
        int(undercuts),
        count(loose),
        count(outs(loose) & ~clues.pile),
        count(loose & clues.holds),
        count(hidden & same_ranks(clues.holds)),
        count(hidden & beside(clues.holds)),
        count(its_outs & clues.threw),
        count(its_outs & clues.pile & ~clues.threw),
        count(loose & same_ranks(clues.threw)),
        count(loose & beside(clues.threw)),
        count(loose & dearer),
        count(hidden & own_outs),
        count(hidden & openings),
    )


@compiled
def find_features(clues: list[KnownCards], rules: Rules, hands: Ints, features: Floats) -> None:
    for row in range(len(hands)):
        found = _features(clues[row], _own_reading(clues[row]), rules, hands[row])
        for column in range(FEATURES):
            features[row, column] = found[column]


@inlined
def _log_odds(features: tuple[int, ...], weights: FeatureWeights) -> int:
    total = 0
    for column in range(FEATURES):
        total += weights.of_features[column] * features[column]
    return total if features[0] else NEVER  # gin would have ended the hand


def guess_hands(clues: list[KnownCards], rules: Rules, weights: Floats, key: int) -> Ints:
    """For each set of clues: a random hand that fits, improved by Metropolis swaps."""
    whole, hands = blank(FeatureWeights), np.empty(len(clues), np.int64)
    whole.of_features = np.rint(UNIT * weights)
    _walk(clues, rules, whole, key, hands)
    return hands


@compiled
def _walk(
    clues: list[KnownCards], rules: Rules, weights: FeatureWeights, key: int, hands: Ints
) -> None:
    stock, order = scratch_stock(), scratch_stock().cards
    for row in range(len(hands)):
        known, reading = clues[row], _own_reading(clues[row])
        hidden, unseen, hand = HAND_SIZE - count(known.holds), count(known.unseen), known.holds
        fill(stock, known.unseen, substream(key, 2 * row))
        for place in range(unseen):  # the hidden cards come first
            order[place] = draw_card(stock)
            hand |= (place < hidden) << order[place]

        fit, chance = NEVER, substream(key, 2 * row + 1)
        for swap in range(SWAPS if hidden else 0):
            bits = substream(chance, swap)  # three random numbers
            old = (bits & 0xFFFF) * hidden >> 16 & 63
            new = hidden + ((bits >> 16 & 0xFFFF) * (unseen - hidden) >> 16) & 63
            other = hand ^ 1 << order[old] ^ 1 << order[new]
            other_fit = _log_odds(_features(known, reading, rules, other), weights)
            if fit - other_fit <= TOLERANCES[bits >> 32 & 4095]:
                hand, fit = other, other_fit
                order[old], order[new] = order[new], order[old]
        hands[row] = hand

"""Guess the opponent's hand: a random one that fits, improved by a short Metropolis walk.

The weights are fitted so that hands from this very walk have the features of real ones. So the walk
need not be long enough to settle.
"""

from typing import Annotated, Any

import numpy as np

from gin_sim.simulator.engine.cards import DECK, HAND_SIZE, Cards, count, each, same_ranks
from gin_sim.simulator.engine.chance import draw_card, fill, substream
from gin_sim.simulator.engine.melds import best_sets, deadwood_after_runs, in_runs
from gin_sim.simulator.engine.scoresheet import scratch_stock
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.records import Ints, Shorts, Structure
from gin_sim.simulator.jit.vectors import WIDTH, dot, load, picked, plus
from gin_sim.simulator.network.clues import CLUES_A_CARD, ROLES, Clues, read_clues
from gin_sim.simulator.network.features import band
from gin_sim.simulator.network.rows import PIPS, PIPS_OF
from gin_sim.simulator.network.tells import beside, outs, with_an_out

UNIT = 1024  # of log-odds
SWAPS, SWAPS_A_TURN = 60, 20
DEADWOOD_MEASURE = 0  # the row of `Odds.of_whole` that is for a hand's deadwood
NEVER = -(2**40)
# A swap that loses no more than one of these, picked at random, is made.
TOLERANCES = np.rint(-UNIT * np.log((np.arange(1024) + 0.5) / 1024)).astype(np.int16)
ONES = np.ones((1, WIDTH), np.int16)

Guesser = Any  # a record of the layout GUESSER


class Odds(Structure):
    """The log-odds of each part of a hand, in one position."""

    clues: Clues
    of_cards: Annotated[Shorts, ROLES // 2, WIDTH]  # two roles to a row
    of_whole: Annotated[Ints, 3, PIPS]


@compiled
def work_out_odds(odds: Odds, guesser: Guesser, view: View) -> None:
    read_clues(odds.clues, view)
    for role in range(ROLES):
        for card in each(DECK):
            total = 0
            for clue in range(CLUES_A_CARD):
                total += guesser.rows[odds.clues.of_cards[card, clue], role]
            odds.of_cards[role // 2, 64 * (role % 2) + card] = total
    for measure in range(3):
        for size in range(PIPS):
            odds.of_whole[measure, size] = guesser.rows[odds.clues.whole + size, measure]


@inlined
def parts_of(hand: Cards, dead: Cards) -> tuple[tuple[Cards, ...], tuple[int, int, int]]:
    """The cards in each `Role`, and the sizes of the hand's deadwood, loose cards and lone ones."""
    sets = best_sets(hand)
    runs = in_runs(hand ^ sets)
    loose = hand ^ sets ^ runs
    paired = with_an_out(loose, DECK & ~(dead | hand))
    openings = (same_ranks(sets) | beside(runs)) & ~hand
    roles = loose ^ paired, paired, sets, runs, outs(loose) & ~hand, openings
    return roles, (band(PIPS_OF, deadwood_after_runs(loose)), count(loose), count(loose ^ paired))


@inlined
def _log_odds(odds: Odds, hand: Cards, dead: Cards) -> int:
    (lone, paired, sets, runs, its_outs, openings), sizes = parts_of(hand, dead)
    if odds.clues.turns and not lone | paired:  # gin would have ended the hand
        return NEVER
    cards = picked(load(odds.of_cards, 0), lone, paired)
    cards = plus(cards, picked(load(odds.of_cards, 1), sets, runs))
    cards = plus(cards, picked(load(odds.of_cards, 2), its_outs, openings))
    whole = odds.of_whole[0, sizes[0]] + odds.of_whole[1, sizes[1]] + odds.of_whole[2, sizes[2]]
    return int(whole + dot(cards, load(ONES, 0)))


@compiled
def guess_hand(odds: Odds, view: View, key: int) -> Cards:
    stock, order, hand = scratch_stock(), scratch_stock().cards, view.opponent_holds & DECK
    hidden, unseen = HAND_SIZE - count(hand), count(view.unseen & DECK)
    if not 0 <= hidden <= unseen or hand & view.unseen:
        raise ValueError("the view's unseen cards have been overwritten")
    fill(stock, view.unseen, key)
    for place in range(unseen):  # the hidden cards come first
        order[place] = draw_card(stock)
        hand |= (place < hidden) << order[place]

    fit, swaps = NEVER, SWAPS + SWAPS_A_TURN * odds.clues.turns
    for swap in range(swaps if 0 < hidden < unseen else 0):
        bits = substream(~key, swap)  # three random numbers
        old = (bits & 0xFFFF) * hidden >> 16 & 63
        new = hidden + ((bits >> 16 & 0xFFFF) * (unseen - hidden) >> 16) & 63
        other = hand ^ 1 << order[old] ^ 1 << order[new]
        other_fit = _log_odds(odds, other, view.dead)
        if fit - other_fit <= TOLERANCES[bits >> 32 & 1023]:
            hand, fit = other, other_fit
            order[old], order[new] = order[new], order[old]
    return hand

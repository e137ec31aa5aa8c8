"""Guess the opponent's hand: a random one that fits, improved by a short Metropolis walk.

A hand's log-odds are a sum of weights: one for each card that has a *role* in it, such as being in
a run, and one for each of three *measures* of the whole hand. The weights depend on the *clues*
that the opponent's moves give. They are fitted so that hands from this very walk have the features
of real ones, and so the walk need not be long enough to settle.

A set of cards is a word with a bit for each card. *Loose* cards are those outside the melds.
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
from gin_sim.simulator.network.rows import PIPS, PIPS_OF, band
from gin_sim.simulator.network.tells import beside, outs, with_an_out

UNIT = 1024  # of log-odds
NEVER = -(2**40)  # the log-odds of a hand that cannot be

DEADWOOD_MEASURE = 0  # the band of its deadwood
LOOSE_MEASURE = 1  # how many cards are loose
LONE_MEASURE = 2  # how many of those no one card would meld
MEASURES = 3

# The walk tries this many swaps, and more for each turn that the opponent has had.
SWAPS = 60
SWAPS_A_TURN = 20
# Metropolis makes a swap that loses d in log-odds with the chance exp(-d). That is to make it if d
# is within a tolerance that is drawn from the exponential distribution. These are its quantiles.
QUANTILES = 1024
TOLERANCES = np.rint(-UNIT * np.log((np.arange(QUANTILES) + 0.5) / QUANTILES)).astype(np.int16)
ONES = np.ones((1, WIDTH), np.int16)  # a `dot` with these sums a vector

Guesser = Any  # the table of weights: a structure of the layout clues.GUESSER


class Odds(Structure):
    """The log-odds of each part of a hand, in one position."""

    clues: Clues
    of_cards: Annotated[Shorts, ROLES // 2, WIDTH]  # a row has two roles, with 64 places for each
    of_whole: Annotated[Ints, MEASURES, PIPS]  # by measure, and its size


@compiled
def work_out_odds(odds: Odds, guesser: Guesser, view: View) -> None:
    """Sum the weights of a view's clues, once for all the hands that will be tried."""
    read_clues(odds.clues, view)
    for role in range(ROLES):
        # Two roles share a row of `of_cards`. Each has 64 places, indexed by the card's number.
        row = role // 2
        first_place = 64 * (role % 2)
        for card in each(DECK):
            total = 0
            for clue in range(CLUES_A_CARD):
                clue_row = odds.clues.of_cards[card, clue]
                total += guesser.rows[clue_row, role]
            odds.of_cards[row, first_place + card] = total
    # From row `clues.whole` on, the table has a row for each size that a measure can have, and its
    # columns stand for the measures instead of the roles. No measure has more than PIPS sizes.
    for measure in range(MEASURES):
        for size in range(PIPS):
            odds.of_whole[measure, size] = guesser.rows[odds.clues.whole + size, measure]


@inlined
def parts_of(hand: Cards, dead: Cards) -> tuple[tuple[Cards, ...], tuple[int, int, int]]:
    """Return the cards that have each `Role` in a hand, and the size of each of its MEASURES."""
    sets = best_sets(hand)
    runs = in_runs(hand ^ sets)
    loose = hand ^ sets ^ runs
    paired = with_an_out(loose, DECK & ~(dead | hand))
    lone = loose ^ paired
    melding = outs(loose) & ~hand
    lengthening = (same_ranks(sets) | beside(runs)) & ~hand
    roles = lone, paired, sets, runs, melding, lengthening
    sizes = band(PIPS_OF, deadwood_after_runs(loose)), count(loose), count(lone)
    return roles, sizes


@inlined
def _log_odds(odds: Odds, hand: Cards, dead: Cards) -> int:
    """Return how well a hand suits the opponent's moves, in UNITs."""
    roles, sizes = parts_of(hand, dead)
    lone, paired, sets, runs, melding, lengthening = roles
    is_gin = (lone | paired) == 0
    if odds.clues.turns and is_gin:  # which would have ended the hand
        return NEVER
    # `picked` keeps the weights of the cards that have a row's two roles, and zeroes the rest.
    of_cards = picked(load(odds.of_cards, 0), lone, paired)
    of_cards = plus(of_cards, picked(load(odds.of_cards, 1), sets, runs))
    of_cards = plus(of_cards, picked(load(odds.of_cards, 2), melding, lengthening))
    of_whole = (
        odds.of_whole[DEADWOOD_MEASURE, sizes[DEADWOOD_MEASURE]]
        + odds.of_whole[LOOSE_MEASURE, sizes[LOOSE_MEASURE]]
        + odds.of_whole[LONE_MEASURE, sizes[LONE_MEASURE]]
    )
    return int(of_whole + dot(of_cards, load(ONES, 0)))


@compiled
def guess_hand(odds: Odds, view: View, key: int) -> Cards:
    """Return a guess at the opponent's ten cards. The same `key` gives the same guess."""
    hand = view.opponent_holds & DECK  # the cards that the opponent was seen to take, and still has
    hidden = HAND_SIZE - count(hand)
    unseen = count(view.unseen & DECK)
    if not 0 <= hidden <= unseen or hand & view.unseen:
        raise ValueError("the view's unseen cards have been overwritten")
    spare = unseen - hidden

    # Shuffle the unseen cards into `order`. Its first `hidden` cards are always those in the hand.
    stock = scratch_stock()
    order = scratch_stock().cards  # a second stock, used only as an array of cards
    fill(stock, view.unseen, key)
    for place in range(unseen):
        order[place] = draw_card(stock)
        if place < hidden:
            hand |= 1 << order[place]
    if hidden == 0 or spare == 0:
        return hand

    # Try swaps of a hidden card for a spare one. Starting at NEVER accepts the first swap.
    log_odds = NEVER
    for swap in range(SWAPS + SWAPS_A_TURN * odds.clues.turns):
        # The low 16 bits of a random word pick the card that leaves the hand, the next 16 the card
        # that joins it, and higher bits the tolerance. `~key` keeps this stream from the shuffle's.
        # Each 16 bits are a fraction, so `(fraction * n) >> 16` is a place from 0 to n - 1.
        # A place is always under 64, and the mask spares numba's test for a negative index.
        bits = substream(~key, swap)
        leaving_fraction = bits & 0xFFFF
        joining_fraction = (bits >> 16) & 0xFFFF
        leaving = ((leaving_fraction * hidden) >> 16) & 63
        joining = (hidden + ((joining_fraction * spare) >> 16)) & 63

        new_hand = hand ^ (1 << order[leaving]) ^ (1 << order[joining])
        new_log_odds = _log_odds(odds, new_hand, view.dead)
        tolerance = TOLERANCES[(bits >> 32) & (QUANTILES - 1)]
        if log_odds - new_log_odds <= tolerance:
            hand = new_hand
            log_odds = new_log_odds
            order[leaving], order[joining] = order[joining], order[leaving]
    return hand

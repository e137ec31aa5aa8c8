"""Play lines out in the same imagined deals, and note how each fares and how lucky it was.

A play-out stops at a *horizon*, where `master`'s network values it. A few go on to the end, which
measures the network's error. GNU Backgammon's truncated rollouts are the model.
"""

from enum import IntEnum
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from gin_sim.simulator.engine.blocks import Setup
from gin_sim.simulator.engine.cards import DECK, NO_CARD, Cards, bit, count, each
from gin_sim.simulator.engine.chance import draw_card, fill
from gin_sim.simulator.engine.hand import clear_result
from gin_sim.simulator.engine.lookahead import imagine, sample_deal
from gin_sim.simulator.engine.melds import discard_and_deadwood
from gin_sim.simulator.engine.rules import MOST_TURNS, NOBODY, Outcome
from gin_sim.simulator.engine.scoresheet import scratch_stock
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival, show
from gin_sim.simulator.engine.view import Phase, View, random_bits
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.intrinsics import copy_structure
from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.methods.advice.hidden_hands import fill_in
from gin_sim.simulator.methods.position_values import EXTRA_BOX, HandResults, worth_of_ending
from gin_sim.simulator.network.candidates import list_options, scratch_options, weigh
from gin_sim.simulator.network.network import ONE, Network
from gin_sim.simulator.network.rollouts import scratch_view
from gin_sim.simulator.network.stakes import USUAL_POINTS
from gin_sim.simulator.network.weights import read_weights

NETWORK = read_weights(str(files("gin_sim.strategies") / "master.weights"))[0]
SHEETS = 200  # the games finished on paper, to value each way in which the hand can end
FINISHED = 6  # one deal in so many is played past the horizon
# The rows of a play-out's notes. The first three are by `Figure`. Each of the last two has four
# measures for each player, whose mean is exactly 0: before the horizon, and after it.
RESULT, ERROR, STAKE, LUCK, LATER_LUCK = range(5)
NOTES, ENDINGS = (5, 8), (2, len(Outcome), EXTRA_BOX, 6)  # by who won, the outcome and the points


class Figure(IntEnum):
    GAMES = 0
    NET_POINTS = 1
    POINTS = 2
    HANDS = 3
    UNDERCUTS = 4
    TAKEN = 5  # whether the opponent took the line's discard
    TURNS = 6  # that were played


class Values(NamedTuple):
    network: Network
    results: HandResults
    key: int
    worths: Floats  # of ENDINGS, each filled in when it is first met


class Deals(NamedTuple):
    hands: Ints  # the opponent's
    shuffles: Ints
    unseen: Cards
    burial_rates: Floats
    horizon: int  # the player's own turn


@compiled
def seat_players(game: GameState, view: View, setup: Setup) -> None:
    """The players of `setup` are the one who asks, the opponent, and whoever rests."""
    sheet = game.sheet
    sheet.hands, sheet.winner = 0, NOBODY
    for seat in range(view.rules.players):
        player = 0 if seat == view.seat else 1 if seat == view.opponent else 2
        sheet.players[seat], sheet.scores[seat] = player, setup.scores[player]
        sheet.boxes[seat] = setup.boxes[player]
        copy_structure(game.seats[seat].policy, setup.policies[player])


@compiled
def _note_luck(game: GameState, seat: int, luck: Floats) -> None:
    """What the card just drawn did for its hand, less the mean of all that were in the stock."""
    hand, (me, rival), drawn = game.hand, mover_and_rival(game), bit(game.hand.drawn)
    stock, at = DECK & ~(hand.seen | me.cards | rival.cards) | drawn, 4 * (me.number != seat)
    for card in each(stock):
        left = discard_and_deadwood(me.cards ^ drawn | 1 << card, NO_CARD)[1]
        share, may_knock = (card == hand.drawn) - 1 / count(stock), left <= hand.knock_limit
        lead = np.sqrt(max(rival.deadwood - left, 0)) * may_knock
        for measure, size in enumerate((np.sqrt(left), 1.0 * (left == 0), 1.0 * may_knock, lead)):
            luck[at + measure] += share * size


@compiled
def _play(game: GameState, seat: int, line: Ints, until: int, order: Ints, luck: Floats) -> None:
    """Up to the seat's discard in a turn. Each turn has its own card of `order`, which goes to the
    bottom if the discard is taken, so that a take in one line changes no later draw."""
    hand, step = game.hand, 0
    while hand.phase != Phase.OVER:
        if hand.mover == seat and hand.phase == Phase.DISCARD and game.seats[seat].turn >= until:
            return
        move = line[step] if step < len(line) and line[step] >= 0 else choose_move(game)
        step, left, hand.stock.top = step + 1, hand.stock.left, order[hand.turn_count]
        if hand.phase <= Phase.DRAW and move:
            order[hand.turn_count + left] = hand.stock.top
        make_move(game, move)
        if hand.stock.left < left:
            _note_luck(game, seat, luck)


@compiled
def _ending(game: GameState, seat: int, values: Values) -> Floats:
    """Its first five figures."""
    won, shown = int(game.hand.winner == seat), game.hand.showdown
    worth = values.worths[won, int(shown.outcome), shown.points]
    if not worth[-1]:
        worth[:2] = worth_of_ending(game, seat, values.results, values.key, SHEETS)
        worth[2:] = shown.points * (2 * won - 1), won, int(shown.outcome == Outcome.UNDERCUT), 1
    return worth[:5]


@compiled
def _usual_ending(game: GameState, view: View, winner: int, values: Values) -> Floats:
    hand = game.hand
    hand.showdown.outcome, hand.showdown.points = Outcome.KNOCK, USUAL_POINTS * view.multiplier
    hand.winner, hand.showdown.extra_boxes = winner, 0
    return _ending(game, view.seat, values)


@compiled
def hand_stake(view: View, values: Values, game: GameState) -> Floats:
    """By `Figure`: what a usual win of this hand is worth, less a usual loss of it."""
    imagine(game, view, sample_deal(view))
    won = _usual_ending(game, view, view.seat, values)
    return won - _usual_ending(game, view, view.opponent, values)


@compiled
def _note_value(game: GameState, values: Values, notes: Floats) -> None:
    """To the network, a usual win is worth 1 and a usual loss -1."""
    show(game)
    hand, options, view = game.hand, scratch_options(), game.seats[game.hand.mover].player_view
    list_options(options, view, view.knock_limit)
    value = options.each[weigh(options, values.network, view)].value / ONE
    for winner, sign in ((view.seat, 1), (view.opponent, -1)):
        for figure, worth in enumerate(_usual_ending(game, view, winner, values)):
            notes[RESULT, figure] += worth * (1 + sign * value) / 2
            notes[STAKE, figure] += worth * sign / 2
    clear_result(hand)


@compiled
def play_lines(lines: Ints, asked: View, deals: Deals, values: Values, game: GameState) -> Floats:
    """The NOTES, by line and deal. A line's moves end with -1, and the players are seated."""
    view, stock, order = scratch_view(), scratch_stock(), np.zeros(64 + MOST_TURNS, np.int64)
    hand, seat, weight = game.hand, asked.seat, len(deals.hands) / len(deals.hands[::FINISHED])
    notes, turns = np.zeros((len(lines), len(deals.hands), *NOTES)), asked.move_count
    for deal, theirs in enumerate(deals.hands):
        copy_structure(view, asked)
        view.random_state = deals.shuffles[deal]
        fill_in(view, deals.unseen, theirs, deals.burial_rates)
        fill(stock, view.unseen & ~theirs, random_bits(view))
        for place in range(stock.left):
            order[turns + (view.phase == Phase.DISCARD) + place] = draw_card(stock)
        for at, noted in enumerate(notes[:, deal]):
            imagine(game, view, (theirs, view.random_state))
            _play(game, seat, lines[at], deals.horizon, order, noted[LUCK])
            if hand.phase == Phase.OVER:
                noted[RESULT, :5] = _ending(game, seat, values)
            else:
                _note_value(game, values, noted)
            if hand.phase != Phase.OVER and deal % FINISHED == 0:
                _play(game, seat, lines[at, :0], MOST_TURNS, order, noted[LATER_LUCK])
                noted[ERROR, :5] = weight * (_ending(game, seat, values) - noted[RESULT, :5])
            noted[RESULT, Figure.TURNS.value] = played = hand.turn_count - turns
            noted[RESULT, Figure.TAKEN.value] = played > 1 and hand.turns[turns + 1].taken >= 0
    return notes

"""Play lines out in the same imagined deals, and note how each fares and how lucky it was.

The *asker* is the player whose decision is judged, and a *line* is one way to play the rest of the
asker's turn. A play-out stops at a *horizon*, where `master`'s network values it. A few go on to
the end, which measures the network's error. GNU Backgammon's truncated rollouts are the model.

A hand's *ending* is who won it, how, and for how many points. It is valued by finishing the game
on the score sheet alone. A *usual* ending is a knock for USUAL_POINTS.

The `deadwood` of a seat that holds eleven cards is the deadwood after its best discard. A set of
cards is a word with a bit for each card.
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
from gin_sim.simulator.methods.advice.hidden_hands import copy_items, fill_in
from gin_sim.simulator.methods.advice.tales import Tales, tell
from gin_sim.simulator.methods.position_values import EXTRA_BOX, HandResults, worth_of_ending
from gin_sim.simulator.network.candidates import list_candidates, scratch_candidates, weigh
from gin_sim.simulator.network.layers import ONE, Network
from gin_sim.simulator.network.rollouts import scratch_view
from gin_sim.simulator.network.stakes import USUAL_POINTS
from gin_sim.simulator.network.weights import read_weights

NETWORK = read_weights(str(files("gin_sim.strategies") / "master.weights"))[0]
SHEETS = 200  # the games that are finished on paper, to value one ending
FINISH_ONE_IN = 6  # One deal in so many is played on past the horizon.
LONGEST_LINE = 3  # moves: a take, a discard and a knock
NO_MOVE = -1  # pads a shorter line
ASKER, OPPONENT, RESTING_PLAYER = range(3)  # the players' numbers at the judge's table


class Figure(IntEnum):
    """What is measured of a play-out, from the asker's side."""

    GAMES = 0  # the chance of winning the game
    NET_POINTS = 1  # in the game
    POINTS = 2  # in this hand, less the opponent's
    HANDS = 3  # whether the asker won this hand
    UNDERCUTS = 4  # whether it ended in one
    GINS = 5  # whether the asker went gin
    TAKEN = 6  # whether the opponent took the line's discard
    TURNS = 7  # that were played


ENDING_FIGURES = 6  # the first so many depend only on the ending

# A play-out leaves a table of *notes*. These rows have a column for each `Figure`:
RESULT = 0  # the figures of the ending, or the network's estimate of them at the horizon
ERROR = 1  # in a deal that is played on: the true figures less that estimate, scaled to all deals
STAKE = 2  # at the horizon: half of what a usual win is worth over a usual loss
# These have the asker's measures of luck and then the opponent's. Each has a mean of exactly 0.
LUCK = 3  # in the draws before the horizon
LATER_LUCK = 4  # in those after it
LUCK_MEASURES = 4
NOTES_SHAPE = (5, 2 * LUCK_MEASURES)

# Endings are kept by whether the asker won, the outcome, and the points, which are always fewer
# than EXTRA_BOX. Each has its figures, and then a flag that says whether they are worked out yet.
IS_KNOWN = ENDING_FIGURES
ENDINGS_SHAPE = (2, len(Outcome), EXTRA_BOX, ENDING_FIGURES + 1)


class Valuer(NamedTuple):
    """All that is needed to value a play-out, wherever it stops."""

    network: Network
    results: HandResults  # how hands end at this table, for finishing games on paper
    key: int  # the seed of those games, which gives every ending the same luck
    endings: Floats  # of ENDINGS_SHAPE. Each is worked out when it is first met


class Deals(NamedTuple):
    """The imagined deals that every line is played in."""

    hands: Ints  # the opponent's, by deal
    shuffles: Ints  # the seed of the stock's order, by deal
    unseen: Cards  # the cards that the asker cannot place
    burial_rates: Floats  # for `fill_in`, which imagines the cards that the asker has forgotten
    last_turn: int  # the horizon: the asker's turn at whose discard a play-out stops


@compiled
def seat_players(game: GameState, view: View, setup: Setup) -> None:
    """Put each player of `setup` in the seat that the view gives it, with its score and policy."""
    sheet = game.sheet
    sheet.hands = 0
    sheet.winner = NOBODY
    for seat in range(view.rules.players):
        if seat == view.seat:
            player = ASKER
        elif seat == view.opponent:
            player = OPPONENT
        else:
            player = RESTING_PLAYER
        sheet.players[seat] = player
        sheet.scores[seat] = setup.scores[player]
        sheet.boxes[seat] = setup.boxes[player]
        copy_structure(game.seats[seat].policy, setup.policies[player])


@compiled
def _note_luck(game: GameState, asker: int, luck: Floats) -> None:
    """Add the luck of the card that was just drawn from the stock to a row of the notes.

    The drawer's hand is measured in LUCK_MEASURES ways. By each measure, the luck is the value with
    the drawn card, less the mean value over all the cards that were in the stock. The idea is that
    of AIVAT (Burch and others). `asker` is the asker's seat.
    """
    hand = game.hand
    drawer, rival = mover_and_rival(game)
    drawn = bit(hand.drawn)
    held_before = drawer.cards ^ drawn
    stock_now = DECK & ~(hand.seen | drawer.cards | rival.cards)  # `seen` cards have lain face up.
    stock_before = stock_now | drawn
    first_column = 0 if drawer.number == asker else LUCK_MEASURES
    for card in each(stock_before):
        _, deadwood = discard_and_deadwood(held_before | (1 << card), NO_CARD)
        is_gin = 1.0 if deadwood == 0 else 0.0
        may_knock = 1.0 if deadwood <= hand.knock_limit else 0.0
        lead = max(rival.deadwood - deadwood, 0)
        lead_in_a_knock = np.sqrt(lead) * may_knock
        measures = np.sqrt(deadwood), is_gin, may_knock, lead_in_a_knock
        # The drawn card's measures are added in full, and every card's share of the mean is taken
        # off.
        if_drawn = 1.0 if card == hand.drawn else 0.0
        weight = if_drawn - 1 / count(stock_before)
        for column, measure in enumerate(measures):
            luck[first_column + column] += weight * measure


@compiled
def _play(
    game: GameState, asker: int, line: Ints, last_turn: int, draws: Ints, luck: Floats
) -> None:
    """Make the line's moves, and let the players go on until the asker's discard in `last_turn`.

    `draws` says, for each turn of the hand, which card is on top of the stock. If a turn takes from
    the pile, the stock card that was meant for that turn goes to the bottom of the stock. So each
    later turn draws the same card in every line. The luck of the draws is added to `luck`.
    """
    hand = game.hand
    step = 0
    while hand.phase != Phase.OVER:
        is_askers_discard = hand.mover == asker and hand.phase == Phase.DISCARD
        if is_askers_discard and game.seats[asker].turn >= last_turn:
            return
        is_in_line = step < len(line) and line[step] != NO_MOVE
        move = line[step] if is_in_line else choose_move(game)
        step += 1

        stock_size = hand.stock.left
        hand.stock.top = draws[hand.turn_count]
        is_asked_to_take = hand.phase == Phase.OFFER or hand.phase == Phase.DRAW
        takes_from_pile = is_asked_to_take and move != 0  # A move of 0 means no.
        if takes_from_pile:
            below_the_stock = hand.turn_count + stock_size
            draws[below_the_stock] = hand.stock.top
        make_move(game, move)
        drew_from_stock = hand.stock.left < stock_size
        if drew_from_stock:
            _note_luck(game, asker, luck)


@compiled
def _ending_figures(game: GameState, asker: int, valuer: Valuer) -> Floats:
    """Return the figures that depend only on the ending, for a hand that has ended.

    They are worked out when the ending is first met, and are kept in `valuer.endings`.
    """
    showdown = game.hand.showdown
    won = int(game.hand.winner == asker)
    # This row is not a copy, so what is written to it is kept.
    figures = valuer.endings[won, int(showdown.outcome), showdown.points]
    if not figures[IS_KNOWN]:
        worth = worth_of_ending(game, asker, valuer.results, valuer.key, SHEETS)
        figures[Figure.GAMES.value] = worth.wins
        figures[Figure.NET_POINTS.value] = worth.points
        figures[Figure.POINTS.value] = showdown.points if won else -showdown.points
        figures[Figure.HANDS.value] = won
        figures[Figure.UNDERCUTS.value] = showdown.outcome == Outcome.UNDERCUT
        figures[Figure.GINS.value] = won if showdown.outcome == Outcome.GIN else 0
        figures[IS_KNOWN] = 1
    return figures[:ENDING_FIGURES]


@compiled
def _usual_ending(game: GameState, view: View, winner: int, valuer: Valuer) -> Floats:
    """Write a usual ending into the hand, and return its figures for the view's player."""
    hand = game.hand
    hand.winner = winner
    hand.showdown.outcome = Outcome.KNOCK
    hand.showdown.points = USUAL_POINTS * view.multiplier
    hand.showdown.extra_boxes = 0
    return _ending_figures(game, view.seat, valuer)


@compiled
def hand_stake(view: View, valuer: Valuer, game: GameState) -> Floats:
    """Return, by `Figure`, what a usual win of this hand is worth less a usual loss of it."""
    imagine(game, view, sample_deal(view))
    won = _usual_ending(game, view, view.seat, valuer)
    lost = _usual_ending(game, view, view.opponent, valuer)
    return won - lost


@compiled
def _note_estimate(game: GameState, valuer: Valuer, notes: Floats) -> None:
    """Note the RESULT and the STAKE of a play-out that has stopped at the asker's discard.

    The network gives the best discard a value, on a scale where a usual win is 1 and a usual loss
    is -1. Each figure is interpolated by that value, between a usual loss's and a usual win's.
    """
    show(game)  # This brings the mover's view up to date.
    hand = game.hand
    view = game.seats[hand.mover].player_view
    candidates = scratch_candidates()  # This is room for the moves that the network weighs.
    list_candidates(candidates, view, view.knock_limit)
    best = weigh(candidates, valuer.network, view)
    value = candidates.listed[best].value / ONE  # The network's integer ONE stands for 1.
    # The win has a weight of (1 + value) / 2 in the result, and the loss of (1 - value) / 2.
    for winner, sign in ((view.seat, 1), (view.opponent, -1)):
        figures = _usual_ending(game, view, winner, valuer)
        for figure, worth in enumerate(figures):
            notes[RESULT, figure] += worth * (1 + sign * value) / 2
            notes[STAKE, figure] += worth * sign / 2
    # `_usual_ending` wrote an ending into the hand. Erase it, as the hand may yet be played on.
    clear_result(hand)


@compiled
def play_lines(
    lines: Ints, asked: View, deals: Deals, valuer: Valuer, game: GameState, tales: Tales
) -> Floats:
    """Play every line in every deal, and return notes of the shape (lines, deals, *NOTES_SHAPE).

    `lines` has a row of moves for each line, and `asked` is the asker's view. The players must
    already be seated in `game`. `tales` has a row for each line, and is filled in for as many deals
    as it has room for. It must have none unless every hand is played to its end.
    """
    hand = game.hand
    asker = asked.seat
    view = scratch_view()
    stock = scratch_stock()
    # `draws` has the top card of the stock for each turn. `_play` writes up to a whole stock ahead
    # of the turn in play, and a stock has fewer than 64 cards.
    draws = np.zeros(64 + MOST_TURNS, np.int64)
    this_turn = asked.move_count
    # At a discard, this turn has had its draw already.
    next_to_draw = this_turn + 1 if asked.phase == Phase.DISCARD else this_turn
    # Only the deals that are played to the end show the network's error. Their errors are scaled
    # up, so that the mean over all the deals is the mean error.
    deals_finished = len(deals.hands[::FINISH_ONE_IN])
    error_scale = len(deals.hands) / deals_finished
    all_notes = np.zeros((len(lines), len(deals.hands), *NOTES_SHAPE))

    for deal, theirs in enumerate(deals.hands):
        # Imagine what the asker has forgotten, and shuffle the stock once for all the lines.
        copy_structure(view, asked)
        view.random_state = deals.shuffles[deal]
        fill_in(view, deals.unseen, theirs, deals.burial_rates)
        stock_cards = view.unseen & ~theirs
        fill(stock, stock_cards, random_bits(view))
        for place in range(stock.left):
            draws[next_to_draw + place] = draw_card(stock)

        for line, notes in enumerate(all_notes[:, deal]):
            # Set the game back to the view, with the opponent's hand and a seed for the shuffle.
            imagine(game, view, (theirs, view.random_state))
            _play(game, asker, lines[line], deals.last_turn, draws, notes[LUCK])
            if hand.phase == Phase.OVER:
                copy_items(notes[RESULT], 0, _ending_figures(game, asker, valuer))
            else:
                _note_estimate(game, valuer, notes)
                if deal % FINISH_ONE_IN == 0:
                    no_moves = lines[line, :0]  # The line's own moves have been made already.
                    _play(game, asker, no_moves, MOST_TURNS, draws, notes[LATER_LUCK])
                    truth = _ending_figures(game, asker, valuer)
                    for figure in range(ENDING_FIGURES):
                        error = truth[figure] - notes[RESULT, figure]
                        notes[ERROR, figure] = error_scale * error

            turns_played = hand.turn_count - this_turn
            opponents_turn = this_turn + 1
            opponent_has_replied = turns_played > 1
            was_taken = opponent_has_replied and hand.turns[opponents_turn].taken != NO_CARD
            notes[RESULT, Figure.TURNS.value] = turns_played
            notes[RESULT, Figure.TAKEN.value] = was_taken
            if deal < tales.shape[1]:
                tale = tales[line, deal]
                tale.theirs = theirs
                tale.was_taken = was_taken
                tale.games = notes[RESULT, Figure.GAMES.value]
                tale.net_points = notes[RESULT, Figure.NET_POINTS.value]
                tell(tale, game, asker, this_turn)
    return all_notes

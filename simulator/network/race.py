"""Choose `champion`'s move: race the candidates that the network finds close, in guessed deals.

A *candidate* is a whole way to end the turn: a BLIND draw, or a discard and then a KNOCK or a wait.
Every candidate is played on in the same guesses at the opponent's hand. The network's own value
counts as a head start, so that noise seldom overturns it, and a candidate is dropped once it can
hardly catch up. All of this is in integers, where a usual win of the hand is worth ONE.

A *take* is a candidate that begins by taking the top discard. `phase <= Phase.DRAW` holds at a draw
and at the offer of the first upcard. A `scratch_` function returns a structure to work in.
"""

from typing import Annotated

from gin_sim.simulator.engine.lookahead import Deal, imagine, scratch_game
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import Phase, View, random_bits
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import scratch
from gin_sim.simulator.jit.records import Ints, Structure
from gin_sim.simulator.network.candidates import (
    MOST_CANDIDATES,
    Candidates,
    limit_now,
    list_candidates,
    move_for,
    weigh,
)
from gin_sim.simulator.network.features import Kind
from gin_sim.simulator.network.guesser import Guesser, Odds, guess_hand, work_out_odds
from gin_sim.simulator.network.layers import ONE, Network
from gin_sim.simulator.network.rollouts import is_believed, stakes_in, value_ahead
from gin_sim.simulator.network.stakes import Stakes

UNDECIDED = -1  # in place of a move
NONE_YET = -1  # in place of a candidate's number

# The network's value is worth this many deals, divided by one more than the turn, since it errs
# more in later turns.
HEAD_START = 400
HEAD_START_TURNS = 8  # it shrinks no further after this turn
FULL_EFFORT = 4  # turns played. Before that, look-ahead finds little that the network has missed
PERCENT_REAL = 90  # of what look-ahead finds; the rest is the error of the guesses

# How far behind a candidate may start: a little over the network's usual error between two of them.
MARGIN = ONE // 70
MARGIN_A_TURN = ONE // 57
MARGIN_TURNS = 12  # it grows no further after this turn
KNOCK_MARGIN = 3 * ONE // 10  # where either of the two is a knock
COARSE_BITS = 6  # are shifted off a value before it is squared


class Race(Structure):
    """The state of one decision's race."""

    candidates: Candidates
    racing: Annotated[Ints, MOST_CANDIDATES]  # 1 for each candidate that is still in it
    surprises: Annotated[Ints, MOST_CANDIDATES]  # sums of the value in a deal, less the network's
    guesses_left: int
    played: int  # deals
    head_start: int  # deals


scratch_race = scratch(Race)
scratch_odds = scratch(Odds)


@inlined
def _standing(race: Race, place: int) -> int:
    """Return a candidate's value so far. The head start counts as deals that held no surprise."""
    deals = race.head_start + race.played
    correction = PERCENT_REAL * race.surprises[place] // (100 * deals)
    return race.candidates.listed[place].value + correction


@inlined
def _drop_beaten(race: Race, view: View) -> int:
    """Drop the candidates that can hardly catch up. Return the move, if all the rest agree on it.

    Return UNDECIDED if they disagree. Only a share of the network's error can still be uncovered by
    the remaining deals. A candidate is beaten once `behind >= margin * sqrt(share)`, which is
    tested with both sides squared, so as to stay in integers.
    """
    candidates = race.candidates
    leader = NONE_YET
    for place in range(candidates.count):
        if not race.racing[place]:
            continue
        if leader == NONE_YET or _standing(race, place) > _standing(race, leader):
            leader = place
    best = candidates.listed[leader]
    best_move = move_for(best, view.phase)

    # The share is head_start / deals_so_far less head_start / deals_in_all, in thousandths.
    deals_so_far = race.head_start + race.played
    deals_in_all = deals_so_far + race.guesses_left
    share_to_come = 1000 * race.head_start * race.guesses_left // (deals_so_far * deals_in_all)
    usual_margin = MARGIN + MARGIN_A_TURN * min(view.turn, MARGIN_TURNS)
    if view.phase <= Phase.DRAW:  # look-ahead seldom changes a draw
        usual_margin //= 2

    is_agreed = True
    for place in range(candidates.count):
        candidate = candidates.listed[place]
        behind = (_standing(race, leader) - _standing(race, place)) >> COARSE_BITS
        has_knock = candidate.kind == Kind.KNOCK or best.kind == Kind.KNOCK
        margin = (KNOCK_MARGIN if has_knock else usual_margin) >> COARSE_BITS
        is_beaten = 1000 * behind * behind >= margin * margin * share_to_come
        if place != leader and is_beaten:
            race.racing[place] = 0
        if race.racing[place] and move_for(candidate, view.phase) != best_move:
            is_agreed = False
    return best_move if is_agreed else UNDECIDED


@inlined
def _keep_one_take(race: Race) -> None:
    """Race only the network's best take, as the best of several would look better than it is."""
    listed = race.candidates.listed
    best_take = NONE_YET
    for place in range(race.candidates.count):
        if listed[place].kind == Kind.BLIND:
            continue
        race.racing[place] = 0
        if best_take == NONE_YET or listed[place].value > listed[best_take].value:
            best_take = place
    if best_take != NONE_YET:
        race.racing[best_take] = 1


@inlined
def _play_deal(
    race: Race,
    network: Network,
    game: GameState,
    stakes: Stakes,
    view: View,
    deal: Deal,
    last_turn: int,
) -> None:
    """Play each racing candidate on in one guessed deal, and note its surprise."""
    for place in range(race.candidates.count):
        if race.racing[place]:
            candidate = race.candidates.listed[place]
            imagine(game, view, deal)
            value = value_ahead(network, game, stakes, candidate, last_turn)
            race.surprises[place] += value - candidate.value
    race.played += 1


@compiled
def winning_move(
    network: Network, guesser: Guesser, view: View, limit: int, until: int, guesses: int
) -> int:
    """Return the move that wins a race of at most so many guesses at the opponent's hand.

    The player knocks with at most `limit` deadwood, and only up to its turn `until`.
    """
    # Start each candidate at the network's value. Often those values alone decide the move.
    race = scratch_race()
    list_candidates(race.candidates, view, limit_now(view, limit, until))
    weigh(race.candidates, network, view)  # stores each candidate's value
    race.racing[:] = 1
    race.surprises[:] = 0
    race.played = 0
    if view.phase <= Phase.DRAW:
        _keep_one_take(race)
    # The share of the guesses that is used grows as the square of the turns played, up to all.
    effort = min(view.turn - 1, FULL_EFFORT)
    race.guesses_left = max(guesses, 0) * (effort * effort) // (FULL_EFFORT * FULL_EFFORT)
    turn = max(1, min(view.turn, HEAD_START_TURNS))
    race.head_start = HEAD_START // (turn + 1)
    move = _drop_beaten(race, view)
    if move != UNDECIDED:
        return move

    # A knock is scored against the guessed cards themselves. So if a knock is racing, the other
    # candidates are played to the end of the hand too, and otherwise only to my next turn.
    # A knock is always listed first.
    has_knock = race.candidates.listed[0].kind == Kind.KNOCK and race.racing[0] == 1
    last_turn = MOST_TURNS if has_knock else view.turn + 1
    odds = scratch_odds()
    work_out_odds(odds, guesser, view)  # the weights by which the opponent's hand is guessed
    game = scratch_game()
    # The *stakes* give the value of each ending. They are the same in every deal, so they are found
    # once, from a hand and a shuffle that both have the arbitrary key 0.
    any_deal = guess_hand(odds, view, 0), 0
    imagine(game, view, any_deal)
    stakes = stakes_in(network, game, view)

    while move == UNDECIDED:
        their_hand = guess_hand(odds, view, random_bits(view))
        # A guess that fits the opponent's last discard badly may be skipped, but is still spent.
        if is_believed(network, view, their_hand):
            shuffle = random_bits(view)
            deal = their_hand, shuffle
            _play_deal(race, network, game, stakes, view, deal, last_turn)
        race.guesses_left -= 1
        move = _drop_beaten(race, view)
    return move

"""Race the options that the network finds close, in the same guessed deals.

The network's own value counts as a head start, so that noise seldom overturns it, and an option is
dropped once it can hardly catch up.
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
    MOST_OPTIONS,
    Candidates,
    limit_now,
    list_options,
    move_for,
    weigh,
)
from gin_sim.simulator.network.features import Kind
from gin_sim.simulator.network.guesser import Guesser, Odds, guess_hand, work_out_odds
from gin_sim.simulator.network.network import ONE, Network
from gin_sim.simulator.network.rollouts import is_believed, stakes_in, value_ahead
from gin_sim.simulator.network.stakes import Stakes

UNDECIDED = -1
HEAD_START = 400  # deals, divided by one more than the turn: the network errs more in later ones
FULL_EFFORT = 4  # turns played. Before that, look-ahead finds little that the network has missed
PERCENT_REAL = 90  # of what look-ahead finds; the rest is the error of the guesses
# How far behind an option may start: a little over the network's usual error between two options.
# A draw gets half, as look-ahead seldom changes one.
MARGIN, MARGIN_A_TURN, KNOCK_MARGIN = ONE // 70, ONE // 57, 3 * ONE // 10


class Race(Structure):
    options: Candidates
    racing: Annotated[Ints, MOST_OPTIONS]  # 1 for each option that is still in it
    surprises: Annotated[Ints, MOST_OPTIONS]  # the sums of what was found, less what was expected
    guesses_left: int
    played: int
    head_start: int


scratch_race, scratch_odds = scratch(Race), scratch(Odds)


@inlined
def _standing(race: Race, at: int) -> int:
    found = PERCENT_REAL * race.surprises[at] // (100 * (race.head_start + race.played))
    return race.options.each[at].value + found


@inlined
def _drop_beaten(race: Race, view: View) -> int:
    """Gives the move, if the options that are left agree on it."""
    options, leader = race.options, -1
    for at in range(options.count):
        if race.racing[at] and (leader < 0 or _standing(race, at) > _standing(race, leader)):
            leader = at
    # The share of the network's error that the remaining deals can still uncover, in thousandths.
    known = race.head_start + race.played
    hidden = 1000 * race.head_start * race.guesses_left // (known * (known + race.guesses_left))
    best, is_agreed = options.each[leader], True
    usual = (MARGIN + MARGIN_A_TURN * min(view.turn, 12)) >> (view.phase <= Phase.DRAW)
    for at in range(options.count):
        option, behind = options.each[at], (_standing(race, leader) - _standing(race, at)) >> 6
        is_knock = option.kind == Kind.KNOCK or best.kind == Kind.KNOCK
        margin = (KNOCK_MARGIN if is_knock else usual) >> 6
        if at != leader and 1000 * behind * behind >= margin * margin * hidden:
            race.racing[at] = 0
        if race.racing[at] and move_for(option, view.phase) != move_for(best, view.phase):
            is_agreed = False
    return move_for(best, view.phase) if is_agreed else UNDECIDED


@inlined
def _keep_one_take(race: Race) -> None:
    """The best of several would look better than it is."""
    kept = -1
    for at in range(race.options.count):
        option = race.options.each[at]
        if option.kind != Kind.BLIND:
            race.racing[at] = 0
            kept = at if kept < 0 or option.value > race.options.each[kept].value else kept
    race.racing[max(kept, 0)] = 1


@inlined
def _try_guess(
    race: Race,
    network: Network,
    game: GameState,
    stakes: Stakes,
    view: View,
    deal: Deal,
    last_turn: int,
) -> None:
    for at in range(race.options.count):
        if race.racing[at]:
            option = race.options.each[at]
            imagine(game, view, deal)
            race.surprises[at] += (
                value_ahead(network, game, stakes, option, last_turn) - option.value
            )
    race.played += 1


@compiled
def winning_move(
    network: Network, guesser: Guesser, view: View, limit: int, until: int, guesses: int
) -> int:
    race, odds = scratch_race(), scratch_odds()
    list_options(race.options, view, limit_now(view, limit, until))
    weigh(race.options, network, view)
    race.racing[:], race.surprises[:], race.played = 1, 0, 0
    if view.phase <= Phase.DRAW:
        _keep_one_take(race)
    effort = min(view.turn - 1, FULL_EFFORT)
    race.guesses_left = max(guesses, 0) * effort * effort // (FULL_EFFORT * FULL_EFFORT)
    race.head_start = HEAD_START // (max(1, min(view.turn, 8)) + 1)
    move = _drop_beaten(race, view)
    if move != UNDECIDED:
        return move

    work_out_odds(odds, guesser, view)
    # A knock shows what the guess holds, so what it is set against must reach a showdown too.
    has_knock = race.options.each[0].kind == Kind.KNOCK and race.racing[0] == 1
    last_turn = MOST_TURNS if has_knock else view.turn + 1
    game = scratch_game()
    imagine(game, view, (guess_hand(odds, view, 0), 0))  # the stakes are the same for any guess
    stakes = stakes_in(network, game, view)
    while move == UNDECIDED:
        cards = guess_hand(odds, view, random_bits(view))
        if is_believed(network, view, cards):
            _try_guess(race, network, game, stakes, view, (cards, random_bits(view)), last_turn)
        race.guesses_left -= 1
        move = _drop_beaten(race, view)
    return move

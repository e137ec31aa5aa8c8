"""Games for learning agents: their rewards, and one step of a whole batch of them.

An agent has one seat in each game, and strategies play the others. A batch is a row of *slots*,
each of which plays one game after another. In a step, each slot is given an *order*: the agent's
action, or one of BEGIN, LOOK and SKIP. An agent's *observation* is a row of numbers, and its *mask*
has a 1 for each legal action. In a game of three, one player *sits out* of each hand.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.rules import NOBODY
from gin_sim.simulator.engine.scoresheet import is_over, net_points
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, legal_moves, make_move, next_hand, play_hand
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.history.observations import (
    ACTIONS,
    LEAVE,
    SIZE,
    Inputs,
    Mask,
    legal_actions,
    move_of,
    put_seat,
)
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import fetch_add
from gin_sim.simulator.jit.records import Floats, Ints, Structure

FORFEIT_IN_TARGETS = -10  # so that, in points too, an illegal action is worse than a loss
SHARE = 16  # A *share* is this many slots, which a thread takes at one time.
# Thread 0 checks so many times whether the others have finished, which is quicker than to sleep.
MOST_SPINS = 20_000

BEGIN = -1  # begin the slot's next game, and observe it
LOOK = -2  # observe the game as it stands
SKIP = -3  # leave the game alone, and its rows of the results too

# Rows as structures, since threads would otherwise queue to count their references to the arrays.
OBSERVATION = np.dtype([("row", np.float32, SIZE)])
MASK = np.dtype([("row", np.int8, ACTIONS)])
TERMINATED, TRUNCATED, ILLEGAL = range(3)  # the rows of a step's `endings`


class Reward(IntEnum):
    WINS = 0
    POINTS = 1
    HANDS = 2


class Slot(Structure):
    """One of a batch's games, and those that follow it."""

    deck_key: int
    player_key: int
    games: int  # that have begun
    seat: int  # the agent's, in this game
    steps: int  # that the agent has taken in this game
    most_steps: int  # after which a game is truncated, or 0 for no limit
    unpaid: int  # the agent's balance of the hands that have ended since its last reward
    game: GameState


class Thread(Structure):
    setup: Setup
    slot: int  # the one that it is at, for the message if a strategy fails
    apart: Annotated[Ints, 8]  # from the next thread's cache line


@inlined
def hand_balance(winner: int, points: int, first: int, dealer: int, seat: int) -> int:
    """Return the seat's points for a hand less its opponent's, or 0 if it sat out."""
    if seat != first and seat != dealer:
        return 0
    return points if seat == winner else -points


@inlined
def _final_reward(game: GameState, seat: int, reward: int) -> float:
    """Return what a seat gets for the game, which is 0 until somebody has won.

    The winner gets 1, and the others share a loss of 1; or each gets its net points.
    """
    if game.sheet.winner == NOBODY or reward == Reward.HANDS:
        return 0.0
    if reward == Reward.POINTS:
        return float(net_points(game.sheet, game.rules, seat))
    return 1.0 if seat == game.sheet.winner else -1 / (game.rules.players - 1)


@compiled
def final_reward(games: list[GameState], seat: int, reward: int) -> float:
    """Do the same for the one game in an array, which Python passes faster than a game."""
    return _final_reward(games[0], seat, reward)


@inlined
def forfeit(reward: int, target: int) -> float:
    """Return the reward for an illegal action, in a game to `target` points."""
    return -1.0 if reward == Reward.WINS else float(FORFEIT_IN_TARGETS * target)


@inlined
def _act(game: GameState, action: int) -> bool:
    """Take the action if it is legal, and say whether it was."""
    legal = legal_actions(game.hand.phase, legal_moves(game))
    is_legal = (legal >> action) & 1 == 1
    if is_legal:
        make_move(game, move_of(action))
    return is_legal


@compiled
def _let_others_play(slot: Slot) -> None:
    """Let the strategies play, hand after hand, until the agent is to move or the game is over."""
    game = slot.game
    hand = game.hand
    while not is_over(game.sheet):
        agent_sits_out = slot.seat != hand.first and slot.seat != hand.dealer
        if agent_sits_out:
            play_hand(game)
        while hand.phase != Phase.OVER and hand.mover != slot.seat:
            make_move(game, choose_move(game))
        is_agent_to_move = hand.phase != Phase.OVER
        if is_agent_to_move:
            return
        points = hand.showdown.points
        slot.unpaid += hand_balance(hand.winner, points, hand.first, hand.dealer, slot.seat)
        next_hand(game)


@compiled
def _begin(slot: Slot, setup: Setup) -> None:
    """Begin the slot's next game, and find where the cut has seated the agent, who is player 0."""
    setup.deck_key = slot.deck_key
    setup.player_key = slot.player_key
    begin_game(slot.game, setup, slot.games)
    slot.games += 1
    slot.steps = 0
    slot.unpaid = 0
    for seat in range(setup.rules.players):
        if slot.game.sheet.players[seat] == 0:
            slot.seat = seat


@inlined
def _obey(slot: Slot, setup: Setup, order: int, numbers: Inputs, mask: Mask) -> bool:
    """Carry out the order, and write the agent's next observation into `numbers` and `mask`.

    Return False if the order is an illegal action, and otherwise True.
    """
    game = slot.game
    is_legal = True
    if order == BEGIN:
        _begin(slot, setup)
    elif order != LOOK:  # The order is an action.
        slot.steps += 1
        if not is_over(game.sheet):  # In a game that is over, any action is accepted and ignored.
            is_legal = _act(game, order)
    _let_others_play(slot)
    put_seat(numbers, mask, game, slot.seat)
    if slot.steps == 0 and is_over(game.sheet):
        # The others ended the game before the agent's first move. Only a step can report a reward,
        # so the agent is offered one action, which is to leave the top discard.
        mask[LEAVE] = 1
    return is_legal


@inlined
def _collect_reward(slot: Slot, reward: int, is_legal: bool) -> float:
    """Return what the agent has earned by its last action."""
    balance_of_hands = slot.unpaid
    slot.unpaid = 0
    if not is_legal:
        return forfeit(reward, slot.game.rules.target)
    if reward == Reward.HANDS:
        return float(balance_of_hands)
    return _final_reward(slot.game, slot.seat, reward)


@inlined
def _mark_ending(slot: Slot, is_legal: bool, endings: NDArray[np.bool_], at: int) -> None:
    """Mark in column `at` of `endings` how the agent's last action ended its game, if it did."""
    is_won = slot.game.sheet.winner != NOBODY
    is_abandoned = is_over(slot.game.sheet) and not is_won  # after too many hands
    if is_won or not is_legal:
        endings[TERMINATED, at] = True
        endings[ILLEGAL, at] = not is_legal
    if is_abandoned or slot.steps == slot.most_steps:
        endings[TRUNCATED, at] = True


@compiled
def step_batch(
    slots: list[Slot],
    orders: Ints,
    reward: int,
    observations: Any,
    masks: Any,
    rewards: Floats,
    endings: NDArray[np.bool_],
    counters: Ints,
    threads: list[Thread],
    own: int,
) -> bool:
    """Carry out the orders, and fill in `observations`, `masks`, `rewards` and `endings`.

    Several threads call this at once, and `own` is the caller's number. `reward` is a `Reward`.

    The slots are cut into one *part* for each thread. A thread works through its own part a share
    at a time, and then helps with the other parts. `counters` has a row for each part, which counts
    the slots that threads have claimed, and a last row that counts the finished slots of all parts.
    `fetch_add` adds to a row's count atomically, and returns the count from before.

    Thread 0 then waits a little for the others, and returns whether every slot is done. The other
    threads always return True.
    """
    thread = threads[own]
    part_size = (len(slots) + len(threads) - 1) // len(threads)  # rounded up
    done = 0
    # A thread begins with its own part, because its core's cache may still hold those slots.
    for offset in range(len(threads)):
        part = (own + offset) % len(threads)
        part_start = part * part_size
        part_stop = min(part_start + part_size, len(slots))
        share_start = part_start + fetch_add(counters[part], SHARE)
        while share_start < part_stop:
            share_stop = min(share_start + SHARE, part_stop)
            for at in range(share_start, share_stop):
                done += 1
                order = orders[at]
                if order == SKIP:
                    continue
                thread.slot = at  # If a strategy fails, the message names this slot.
                slot = slots[at]
                is_legal = _obey(slot, thread.setup, order, observations[at].row, masks[at].row)
                is_action = order != BEGIN and order != LOOK
                if is_action:
                    rewards[at] = _collect_reward(slot, reward, is_legal)
                    _mark_ending(slot, is_legal, endings, at)
            share_start = part_start + fetch_add(counters[part], SHARE)

    all_done = counters[-1]
    fetch_add(all_done, done)
    spins = 0
    if own == 0:
        # Adding 0 reads the count atomically.
        while fetch_add(all_done, 0) < len(slots) and spins < MOST_SPINS:
            spins += 1
    return spins < MOST_SPINS

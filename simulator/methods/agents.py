"""Games for learning agents: their rewards, and one step of a whole batch of them.

An agent has one seat in each game, and strategies play the others. A batch is a row of *slots*,
each of which plays one game after another. In a step, each slot is given an *order*: the agent's
action, or one of BEGIN, LOOK and SKIP.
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
SHARE = 16  # games that a thread takes at a time
MOST_SPINS = 20_000  # in wait for another thread's last share, which is quicker than to sleep

BEGIN = -1  # begin the slot's next game, and observe it
LOOK = -2  # observe the game as it stands
SKIP = -3  # leave the game alone, and its rows of the results too

# Rows as records, since threads would otherwise queue to count their references to the arrays.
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
    game: int  # the one that it is at, for the message if a strategy fails
    apart: Annotated[Ints, 8]  # from the next thread's cache line


@inlined
def hand_balance(winner: int, points: int, first: int, dealer: int, seat: int) -> int:
    """Return the seat's points for a hand less its opponent's, or 0 if it sat out."""
    return points * (2 * (seat == winner) - (seat == first) - (seat == dealer))


@inlined
def _final_reward(game: GameState, seat: int, reward: int) -> float:
    """The winner gets 1, and the others share a loss of 1; or each gets its net points."""
    if game.sheet.winner == NOBODY or reward == Reward.HANDS:
        return 0.0
    if reward == Reward.POINTS:
        return float(net_points(game.sheet, game.rules, seat))
    return 1.0 if seat == game.sheet.winner else -1 / (game.rules.players - 1)


@compiled
def final_reward(games: list[GameState], seat: int, reward: int) -> float:
    return _final_reward(games[0], seat, reward)


@inlined
def forfeit(reward: int, target: int) -> float:
    return -1.0 if reward == Reward.WINS else float(FORFEIT_IN_TARGETS * target)


@inlined
def _act(game: GameState, action: int) -> bool:
    is_legal = legal_actions(game.hand.phase, legal_moves(game)) >> action & 1 == 1
    if is_legal:
        make_move(game, move_of(action))
    return is_legal


@compiled
def _let_others_play(slot: Slot) -> None:
    game, hand = slot.game, slot.game.hand
    while not is_over(game.sheet):
        if slot.seat != hand.first and slot.seat != hand.dealer:
            play_hand(game)
        while hand.phase != Phase.OVER and hand.mover != slot.seat:
            make_move(game, choose_move(game))
        if hand.phase != Phase.OVER:
            return
        points = hand.showdown.points
        slot.unpaid += hand_balance(hand.winner, points, hand.first, hand.dealer, slot.seat)
        next_hand(game)


@compiled
def _begin(slot: Slot, setup: Setup) -> None:
    setup.deck_key, setup.player_key = slot.deck_key, slot.player_key
    begin_game(slot.game, setup, slot.games)
    slot.games += 1
    slot.steps = 0
    slot.unpaid = 0
    for seat in range(setup.rules.players):
        if slot.game.sheet.players[seat] == 0:
            slot.seat = seat


@inlined
def _obey(slot: Slot, setup: Setup, order: int, numbers: Inputs, mask: Mask) -> bool:
    """Carry out the order, and observe the agent's next decision. False for an illegal action."""
    game = slot.game
    is_legal = True
    if order == BEGIN:
        _begin(slot, setup)
    elif order != LOOK:
        slot.steps += 1
        is_legal = is_over(game.sheet) or _act(game, order)
    _let_others_play(slot)
    put_seat(numbers, mask, game, slot.seat)
    if slot.steps == 0 and is_over(game.sheet):
        mask[LEAVE] = 1  # the agent has lost while it sat out, and must have a step to be told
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


@compiled
def step_batch(
    slots: list[Slot],
    orders: Ints,
    reward: int,
    observations: Any,
    masks: Any,
    rewards: Floats,
    endings: NDArray[np.bool_],
    counts: Ints,
    threads: list[Thread],
    own: int,
) -> bool:
    """Step this thread's games, then help the others, and say whether all have now been stepped.

    `counts` has a row for the games that are taken from each thread's part, and one for those done.
    """
    thread, size, done, spins = threads[own], -(-len(slots) // len(threads)), 0, 0
    for turn in range(len(threads)):
        part = (own + turn) % len(threads)  # its own first, which its core's cache may still hold
        stop = min((part + 1) * size, len(slots))
        start = part * size + fetch_add(counts[part], SHARE)
        while start < stop:
            for at in range(start, min(start + SHARE, stop)):
                thread.game, done = at, done + 1
                slot, order = slots[at], orders[at]
                if order == SKIP:
                    continue
                is_legal = _obey(slot, thread.setup, order, observations[at].row, masks[at].row)
                if order < 0:
                    continue
                rewards[at] = _collect_reward(slot, reward, is_legal)
                is_won = slot.game.sheet.winner != NOBODY
                is_abandoned = is_over(slot.game.sheet) and not is_won
                if is_won or not is_legal:
                    endings[TERMINATED, at] = True
                    endings[ILLEGAL, at] = not is_legal
                if is_abandoned or slot.steps == slot.most_steps:
                    endings[TRUNCATED, at] = True
            start = part * size + fetch_add(counts[part], SHARE)
    fetch_add(counts[-1], done)
    while own == 0 and fetch_add(counts[-1], 0) < len(slots) and spins < MOST_SPINS:
        spins += 1
    return spins < MOST_SPINS

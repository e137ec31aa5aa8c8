"""Games for learning agents: their rewards, and one step of a whole batch of them."""

from enum import IntEnum
from typing import Any, NamedTuple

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
    legal_actions,
    move_of,
    put_seat,
)
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import fetch_add
from gin_sim.simulator.jit.records import Floats, Ints, Record

FORFEIT_IN_TARGETS = -10  # so that, in points too, an illegal action is worse than a loss
SHARE = 16  # games that a thread takes at a time
MOST_SPINS = 20_000  # in wait for another thread's last share, which is quicker than to sleep


class Reward(IntEnum):
    WINS = 0
    POINTS = 1
    HANDS = 2


class Slot(Record):
    """One of a batch's games, and those that follow it."""

    deck_key: int
    player_key: int
    games: int  # that have begun
    seat: int
    has_ended: bool  # so the next step begins another game
    unpaid: int  # the points of hands
    game: GameState


class Step(NamedTuple):
    """By game. The first two are arrays of records, which threads need not count references to."""

    observations: Any
    masks: Any
    rewards: Floats
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    illegal: NDArray[np.bool_]


def new_step(games: int) -> Step:
    rows = (np.empty(games, [("row", *kind)]) for kind in ((np.float32, SIZE), (np.int8, ACTIONS)))
    return Step(*rows, np.zeros(games), *np.zeros((3, games), bool))  # type: ignore[call-arg]


@inlined
def hand_balance(winner: int, points: int, first: int, dealer: int, seat: int) -> int:
    """The seat's points less its opponent's."""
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
    slot.games, slot.has_ended, slot.unpaid = slot.games + 1, False, 0
    for seat in range(setup.rules.players):
        if slot.game.sheet.players[seat] == 0:
            slot.seat = seat


@compiled
def step_batch(
    slots: list[Slot],
    setups: list[Setup],
    actions: Ints,
    reward: int,
    step: Step,
    taken: Ints,
    done: Ints,
    playing: Ints,
) -> bool:
    """Take shares of the games until none is left, and say whether all have now been stepped.

    Every thread has its own `setups` and `playing`, where it notes the game that it is at.
    """
    observations, masks, rewards, terminated, truncated, illegal = step
    start = fetch_add(taken, SHARE)
    while start < len(slots):
        stop = min(start + SHARE, len(slots))
        for at in range(start, stop):
            playing[0], slot = at, slots[at]
            game, is_new = slot.game, slot.has_ended
            if is_new:
                _begin(slot, setups[0])
            elif not (is_over(game.sheet) or _act(game, actions[at])):
                slot.has_ended = terminated[at] = illegal[at] = True
                rewards[at] = forfeit(reward, game.rules.target)
            _let_others_play(slot)
            put_seat(observations[at].row, masks[at].row, game, slot.seat)
            if is_new:  # the agent can lose while it sits out, and must have a step to be told
                masks[at].row[LEAVE] |= is_over(game.sheet)
            elif not illegal[at]:
                rewards[at] = _final_reward(game, slot.seat, reward)
                rewards[at] += slot.unpaid * (reward == Reward.HANDS)
                slot.unpaid, slot.has_ended = 0, is_over(game.sheet)
                terminated[at] = game.sheet.winner != NOBODY
                truncated[at] = slot.has_ended and not terminated[at]
        fetch_add(done, stop - start)
        start = fetch_add(taken, SHARE)
    spins = 0
    while fetch_add(done, 0) < len(slots) and spins < MOST_SPINS:
        spins += 1
    return spins < MOST_SPINS

"""The engine's step, for calls from Python, where a game is an array of one structure.

numba takes an array in a third of a microsecond, and a bare structure of a game's size in fifteen.
"""

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine import blocks, step
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled

MOST_MOVES = 3 * MOST_TURNS + 2  # in a hand
# The legal moves, the mover, the phase, and whether a hand has ended and waits for `next_hand`.
Status = tuple[int, int, int, bool]


@compiled
def _status(game: GameState) -> Status:
    legal = step.legal_moves(game)
    return legal, game.hand.mover, game.hand.phase, not legal and not is_over(game.sheet)


@compiled
def begin_game(game: list[GameState], setup: list[blocks.Setup], number: int) -> Status:
    blocks.begin_game(game[0], setup[0], number)
    return _status(game[0])


@compiled
def make_move(game: list[GameState], move: int) -> Status:
    step.make_move(game[0], move)
    return _status(game[0])


@compiled
def next_hand(game: list[GameState]) -> Status:
    step.next_hand(game[0])
    return _status(game[0])


@compiled
def show(game: list[GameState]) -> None:
    step.show(game[0])


@compiled
def play_until(game: list[GameState], seat: int, moves: NDArray[np.uint8]) -> tuple[int, Status]:
    """Let the policies play until `seat` is to move or the hand ends. It counts their `moves`."""
    count, hand = 0, game[0].hand
    while hand.phase != Phase.OVER and hand.mover != seat:
        move = step.choose_move(game[0])
        step.make_move(game[0], move)
        moves[count] = move
        count += 1
    return count, _status(game[0])

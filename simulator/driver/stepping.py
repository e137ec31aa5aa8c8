"""The engine's step, for calls from Python, where a game is an array of one record.

numba takes an array in a third of a microsecond, and a bare record as large as a game in fifteen.
"""

from gin_sim.simulator.engine import blocks, step
from gin_sim.simulator.engine.game import is_over
from gin_sim.simulator.engine.jit import compiled
from gin_sim.simulator.engine.position import Game

# The legal moves, the mover, the phase, and whether a hand has ended and waits for `next_hand`.
Status = tuple[int, int, int, bool]


@compiled
def _status(game: Game) -> Status:
    legal = step.legal_moves(game)
    return legal, game.hand.mover, game.hand.phase, not legal and not is_over(game.sheet)


@compiled
def begin_game(game: list[Game], setup: list[blocks.Setup], number: int) -> Status:
    blocks.begin_game(game[0], setup[0], number)
    return _status(game[0])


@compiled
def make_move(game: list[Game], move: int) -> Status:
    step.make_move(game[0], move)
    return _status(game[0])


@compiled
def next_hand(game: list[Game]) -> Status:
    step.next_hand(game[0])
    return _status(game[0])


@compiled
def show(game: list[Game]) -> None:
    step.show(game[0])

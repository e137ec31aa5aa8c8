"""Choose the moves that a ranking sets against each other, and give each its reasons."""

from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.methods.advice.reasons import reasons


def give_reasons(moves: list[Ranked], position: Position, opponent: str) -> None:
    """Give each clearly beaten move its reasons. The best move shares the first such list."""
    best, *others = moves
    beaten = [move for move in others if not move.figures["contender"]]
    for move in beaten:
        move.figures["reasons"] = reasons(best, move, position, opponent)
    if beaten:
        best.figures["reasons"] = beaten[0].figures["reasons"]

"""Make a strategy of the weights that `gin-sim train` wrote."""

from collections.abc import Callable
from pathlib import Path

from gin_sim import View
from gin_sim.simulator.jit.vectors import lined_up
from gin_sim.simulator.network.candidates import best_move
from gin_sim.simulator.network.weights import read_weights

from .simple import Limit, Until


def learned_player(
    weights: str | Path,
) -> tuple[Callable[..., bool], Callable[..., int], Callable[..., bool]]:
    """The `draw`, `discard` and `knock` of a learned player, for a strategy file to define.

    Each takes `limit` and `until`, which hold the knock back. Reading the weights runs no code.

    Args:
        weights: A file that `train` wrote.

    Example:
        >>> from importlib.resources import files
        >>> masters = files("gin_sim.strategies") / "master.weights"
        >>> draw, discard, knock = gin_sim.learned_player(masters)
    """
    network = read_weights(weights)

    def draw(view: View, limit: Limit = 10, until: Until = 50) -> bool:
        return best_move(lined_up(network), view, limit, until) == 1

    def discard(view: View, limit: Limit = 10, until: Until = 50) -> int:
        return best_move(lined_up(network), view, limit, until)

    def knock(view: View, limit: Limit = 10, until: Until = 50) -> bool:
        return best_move(lined_up(network), view, limit, until) == 1

    for decision in (draw, discard, knock):
        vars(decision)["weights"] = network  # where `train` finds them, to go on from
    return draw, discard, knock

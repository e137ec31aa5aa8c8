"""Environments for reinforcement learning: `env` for the whole table, and `GinRummy-v0` for a seat.

`observation`, `move` and `action` translate between an agent's terms and a strategy's.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from gin_sim.request.options import RuleChanges, RulesSource
from gin_sim.rl.encoding import action, move, observation
from gin_sim.simulator.errors import BadInput

if TYPE_CHECKING:
    from gin_sim.rl.whole_table import WholeTable

__all__ = ["action", "env", "move", "observation"]

with suppress(ImportError):  # whoever makes it has Gymnasium
    import gymnasium

    gymnasium.register(
        "GinRummy-v0",
        "gin_sim.rl.one_seat:OneSeat",
        vector_entry_point="gin_sim.rl.many_seats:ManySeats",
    )


def env(
    rules: RulesSource | None = None,
    *,
    rule: RuleChanges | None = None,
    reward: str = "wins",
    render_mode: str | None = None,
) -> "WholeTable":
    """A PettingZoo AEC environment, with an agent in each seat. An episode is a whole game.

    Args:
        rules: A preset's name, a TOML file, or a dict like such a file. The default is cutthroat.
        rule: Changes to those rules, such as `{"target": 1}` for games of one hand.
        reward: `"wins"`, net `"points"` at the end of the game, or the points of `"hands"`.
        render_mode: `"ansi"` makes `render()` return the position as text.

    Example:
        >>> import gin_sim
        >>> table = gin_sim.env(rules="club")
        >>> table.reset(seed=1)
        >>> table.agent_selection, table.last()[0]["action_mask"].nonzero()[0].tolist()
        ('player_0', [52, 53])
    """
    try:
        from gin_sim.rl.whole_table import WholeTable
    except ImportError:
        raise BadInput(
            'The environments need PettingZoo. In gin-sim\'s folder, run: pip install ".[rl]"'
        ) from None
    return WholeTable(rules, rule, render_mode, reward)

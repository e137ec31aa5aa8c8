"""Gymnasium's environment: an agent in one seat, and strategies in the others."""

from collections.abc import Sequence
from typing import Any

import gymnasium

from gin_sim.player import LoadedPlayer
from gin_sim.request.options import RuleChanges, RulesSource
from gin_sim.request.specs import Spec, listed
from gin_sim.rl import episodes
from gin_sim.rl.encoding import read_action
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.observations import LEAVE
from gin_sim.simulator.job.manifest import fill_seats

FORFEIT = -1.0


class OneSeat(gymnasium.Env[Any, Any]):
    """`GinRummy-v0`. The cut gives the agent its `seat` in `game`, the `Game` being played.

    Args:
        against: The strategy in every other seat, or a list with one for each.
        rules: A preset's name, a TOML file, or a dict like such a file. The default is cutthroat.
        rule: Changes to those rules, such as `{"target": 1}` for games of one hand.
        render_mode: `"ansi"` makes `render()` return the position as text.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium's own type)

    def __init__(
        self,
        against: Spec | Sequence[Spec] = "simple",
        rules: RulesSource | None = None,
        rule: RuleChanges | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = episodes.read_render_mode(render_mode)
        self.observation_space = episodes.observation_space()
        self.action_space = episodes.action_space()
        self.game = episodes.Episode(rules, rule=rule)
        self.seat, self._is_playing = 0, False
        self._against = list(map(LoadedPlayer, fill_seats(listed(against), self.game.rules)))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.game = self.game.next(seed, self._against)
        self.seat = self.game.seating.index(0)
        self.game.play_until(self.seat)
        self._is_playing = True
        seen = self.game.observe(self.seat)
        # The agent can lose while it sits out. Its one step then only collects the reward.
        seen["action_mask"][LEAVE] |= self.game.over
        return seen, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise BadInput("No game is being played. Call reset() first.")
        game, action = self.game, read_action(action)
        self._is_playing = False  # and so it stays, if a strategy fails
        if not (game.over or game.act(action)):
            # Gymnasium lets an agent ignore the mask, so this cannot be an error.
            return game.observe(self.seat), FORFEIT, True, False, {"illegal_action": action}
        game.play_until(self.seat)
        if game.over:
            is_won = game.winner is not None
            return game.observe(self.seat), game.reward(self.seat), is_won, not is_won, {}
        self._is_playing = True
        return game.observe(self.seat), 0.0, False, False, {}

    def render(self) -> Any:
        return self.game.as_text() if self.render_mode else None

"""Gymnasium's environment: an agent in one seat, and strategies in the others."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from gin_sim.request.options import RuleChanges, RulesSource
from gin_sim.request.specs import Spec
from gin_sim.rl import episodes
from gin_sim.rl.encoding import read_action
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.observations import LEAVE
from gin_sim.simulator.methods.agents import forfeit


class OneSeat(gymnasium.Env[Any, Any]):
    """`GinRummy-v0`. The cut gives the agent its `seat` in `game`, the `Game` being played.

    Args:
        against: The strategy in every other seat, or a list with one for each.
        rules: A preset's name, a TOML file, or a dict like such a file. The default is cutthroat.
        rule: Changes to those rules, such as `{"target": 1}` for games of one hand.
        reward: `"wins"`, net `"points"` at the end of the game, or the points of `"hands"`.
        render_mode: `"ansi"` makes `render()` return the position as text.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium's own type)

    def __init__(
        self,
        against: Spec | Sequence[Spec] = "simple",
        rules: RulesSource | None = None,
        rule: RuleChanges | None = None,
        render_mode: str | None = None,
        reward: str = "wins",
    ) -> None:
        self.render_mode = episodes.read_render_mode(render_mode)
        self.observation_space = episodes.observation_space()
        self.action_space = episodes.action_space()
        self.game = episodes.Episode(rules, rule=rule)
        self.seat, self._is_playing = 0, False
        self._against = episodes.opponents(against, self.game.rules)
        self._reward, self._paid = episodes.read_reward(reward), 0.0
        self._dealt_by: object = None  # the generator that the present run of games belongs to

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._is_playing = False  # and so it stays, if a strategy fails
        if seed is None and self._dealt_by is not self.np_random:
            (seed,) = episodes.drawn_seeds(self.np_random, 1)
        self.game, self._dealt_by = self.game.next(seed, self._against), self.np_random
        self.seat = self.game.seating.index(0)
        self.game.play_until(self.seat)
        self._is_playing, self._paid = True, 0.0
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
            lost = forfeit(int(self._reward), int(game.rules["target"]))
            return game.observe(self.seat), lost, True, False, {"illegal_action": action}
        game.play_until(self.seat)
        paid, self._paid = self._paid, game.earned(self.seat, self._reward)
        self._is_playing = not game.over
        is_won = game.over and game.winner is not None
        return game.observe(self.seat), self._paid - paid, is_won, game.over and not is_won, {}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, as sb3-contrib asks for it. At least one always is."""
        mask = self.game.observe(self.seat)["action_mask"].astype(bool)
        mask[LEAVE] |= not mask.any()
        return mask

    def render(self) -> Any:
        return self.game.as_text() if self.render_mode else None

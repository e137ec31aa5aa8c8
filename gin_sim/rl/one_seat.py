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
        self.seat = 0
        self._against = episodes.opponents(against, self.game.rules)
        self._reward = episodes.read_reward(reward)
        self._is_playing = False
        self._paid = 0.0  # the sum of the rewards that this game has given
        self._seeded_with: object = None  # the generator that `np_random` was at the last reset

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begin game 0 of the seed, or else the next game, and play up to the agent's move."""
        super().reset(seed=seed)
        self._is_playing = False  # this stays False if an opponent's strategy raises an error
        # `np_random` is Gymnasium's random generator. With no seed given, the generator is new only
        # at the first reset, or if the caller has replaced it.
        last_generator = self._seeded_with
        has_new_generator = self.np_random is not last_generator
        if seed is None and has_new_generator:
            (seed,) = episodes.drawn_seeds(self.np_random, 1)
        self.game = self.game.next(seed, self._against)
        self._seeded_with = self.np_random

        self.seat = self.game.seating.index(0)  # the agent is player 0
        self.game.play_until(self.seat)
        self._is_playing = True
        self._paid = 0.0
        observation = self.game.observe(self.seat)
        if self.game.over:
            # The opponents have finished the game before the agent's first move. `reset` cannot
            # report an ending, so one action is offered, and `step` then reports the reward.
            observation["action_mask"][LEAVE] = 1
        return observation, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take the action, and let the opponents play up to the agent's next one."""
        if not self._is_playing:
            raise BadInput("No game is being played. Call reset() first.")
        game = self.game
        action = read_action(action)
        self._is_playing = False  # this stays False if an opponent's strategy raises an error

        # A game that was already over at its reset accepts any action, and ignores it.
        # In any other game, `act` plays the action if it is legal, and says whether it was.
        is_legal = game.over or game.act(action)
        if not is_legal:
            # Gymnasium lets an agent ignore the mask, so the agent forfeits and no error is raised.
            penalty = forfeit(int(self._reward), int(game.rules["target"]))
            terminated = True
            truncated = False
            info = {"illegal_action": action}
            return game.observe(self.seat), penalty, terminated, truncated, info
        game.play_until(self.seat)
        self._is_playing = not game.over

        earned = game.earned(self.seat, self._reward)  # in the whole game so far
        reward = earned - self._paid
        self._paid = earned
        terminated = game.over and game.winner is not None
        truncated = game.over and not terminated  # the engine stops a game that has too many hands
        return game.observe(self.seat), reward, terminated, truncated, {}

    def action_masks(self) -> NDArray[np.bool_]:
        """Mark the legal actions, as sb3-contrib asks for them. At least one always is."""
        mask = self.game.observe(self.seat)["action_mask"].astype(bool)
        if not mask.any():
            mask[LEAVE] = True
        return mask

    def render(self) -> Any:
        return self.game.as_text() if self.render_mode else None

"""PettingZoo's AEC environment: an agent in every seat."""

from typing import Any, ClassVar

from pettingzoo import AECEnv

from gin_sim.request.options import RuleChanges, RulesSource, read_seed
from gin_sim.rl import episodes
from gin_sim.rl.encoding import Observation, read_action
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.methods.agents import Reward


class WholeTable(AECEnv):
    """Agent `player_N` has seat N of `game`, which is the `Game` that is being played."""

    metadata: ClassVar = {
        "name": "gin_sim_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: RulesSource | None,
        rule: RuleChanges | None,
        render_mode: str | None,
        reward: str,
    ) -> None:
        self._reward, self._is_seeded = episodes.read_reward(reward), False
        self.render_mode = episodes.read_render_mode(render_mode)
        self.game = episodes.Episode(rules, rule=rule)
        self.possible_agents = [f"player_{seat}" for seat in range(len(self.game.scores))]
        self.observation_spaces = {
            each: episodes.observation_space() for each in self.possible_agents
        }
        self.action_spaces = {each: episodes.action_space() for each in self.possible_agents}
        self.agents: list[str] = []

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is None and not self._is_seeded:  # only now, so that copies of a new one differ
            seed = read_seed(None)
        self.game, self._is_seeded = self.game.next(seed), True
        self._paid = [0.0] * len(self.possible_agents)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._select()

    def observe(self, agent: str) -> Observation:
        return self.game.observe(self.possible_agents.index(agent))

    def step(self, action: Any) -> None:
        if not self.agents:
            raise BadInput("No game is being played. Call reset() first.")
        if self.game.over:
            self._was_dead_step(action)
        elif self.game.act(read_action(action)):
            self._cumulative_rewards[self.agent_selection] = 0.0
            self._select()
        else:
            legal = self.observe(self.agent_selection)["action_mask"].nonzero()[0].tolist()
            raise BadInput(
                f"{self.agent_selection} cannot take action {action}. Choose from {legal}."
            )

    def _select(self) -> None:
        game = self.game
        self.agent_selection = self.agents[game.seat or 0]
        if game.over or self._reward is Reward.HANDS:
            ends = self.truncations if game.winner is None else self.terminations
            for seat, agent in enumerate(self.agents):
                paid, self._paid[seat] = self._paid[seat], game.earned(seat, self._reward)
                self.rewards[agent], ends[agent] = self._paid[seat] - paid, game.over
            self._accumulate_rewards()

    def render(self) -> str | None:
        return self.game.as_text() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

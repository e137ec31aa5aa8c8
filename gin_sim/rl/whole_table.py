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
        self._reward = episodes.read_reward(reward)
        self._is_seeded = False
        self.render_mode = episodes.read_render_mode(render_mode)
        self.game = episodes.Episode(rules, rule=rule)
        self.possible_agents = [f"player_{seat}" for seat in range(len(self.game.scores))]
        self.observation_spaces = {
            agent: episodes.observation_space() for agent in self.possible_agents
        }
        self.action_spaces = {agent: episodes.action_space() for agent in self.possible_agents}
        self.agents: list[str] = []

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin game 0 of the seed, or with no seed the next game."""
        if seed is None and not self._is_seeded:
            # A random seed is drawn here, and not in `__init__`, so that copies of an environment
            # that has never been reset play different games.
            seed = read_seed(None)
        self.game = self.game.next(seed)
        self._is_seeded = True
        self._paid = [0.0] * len(self.possible_agents)  # by seat: the sum of its rewards so far

        # All the rest is the state that PettingZoo expects.
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._select_mover()

    def observe(self, agent: str) -> Observation:
        return self.game.observe(self.possible_agents.index(agent))

    def step(self, action: Any) -> None:
        """Take the selected agent's action. Once the game is over, each agent leaves with None."""
        if not self.agents:
            raise BadInput("No game is being played. Call reset() first.")
        if self.game.over:
            self._was_dead_step(action)  # PettingZoo's method that removes the selected agent
            return
        agent = self.agent_selection
        was_legal = self.game.act(read_action(action))
        if not was_legal:
            mask = self.observe(agent)["action_mask"]
            (legal_actions,) = mask.nonzero()
            legal = legal_actions.tolist()
            raise BadInput(f"{agent} cannot take action {action}. Choose from {legal}.")

        # PettingZoo reports to each agent the rewards that have come since its last action.
        self._cumulative_rewards[agent] = 0.0
        self._select_mover()
        pays_during_game = self._reward is Reward.HANDS  # the other rewards come only at the end
        if self.game.over or pays_during_game:
            self._pay_rewards()
        if self.game.over:
            # A game that ends with no winner has been stopped for having too many hands.
            endings = self.truncations if self.game.winner is None else self.terminations
            endings.update(dict.fromkeys(self.agents, True))

    def _select_mover(self) -> None:
        """Select the agent who is to move, or the first if the game is over."""
        self.agent_selection = self.agents[self.game.seat or 0]

    def _pay_rewards(self) -> None:
        """Give each agent what it has earned since the last step."""
        for seat, agent in enumerate(self.agents):
            earned = self.game.earned(seat, self._reward)
            self.rewards[agent] = earned - self._paid[seat]
            self._paid[seat] = earned
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self.game.as_text() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

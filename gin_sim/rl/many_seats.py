"""Gymnasium's vector environment: many games of `GinRummy-v0`, stepped by one compiled call."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import wait
from functools import partial
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gin_sim.request.options import RuleChanges, RulesSource, fixed_rules, read_seed, read_workers
from gin_sim.request.specs import Spec
from gin_sim.rl import episodes
from gin_sim.rl.encoding import Observation, read_action
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.observations import ACTIONS, LEAVE, Mask
from gin_sim.simulator.jit.records import Floats, Ints, layout
from gin_sim.simulator.methods.agents import MASK, OBSERVATION, Slot, Thread, step_batch
from gin_sim.simulator.notation import as_list, read_count
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.runner.questions import Question, guarded, moment_of, seat_deciding
from gin_sim.simulator.runner.seated_table import keys_of, new_setup
from gin_sim.simulator.runner.threads import Threads, usable_cores

MOST_GAMES_A_BATCH = 65_536
GAMES_A_THREAD = 256  # by default. With fewer, to wake a thread takes longer than its work


class ManySeats(VectorEnv[Any, Any, Any]):
    """Game `i` of `reset(seed=S)` is that of a single environment with the seed `S + i`.

    Args:
        num_envs: How many games are played side by side.
        against: The strategy in every other seat, or a list with one for each.
        rules: A preset's name, a TOML file, or a dict like such a file. The default is cutthroat.
        rule: Changes to those rules, such as `{"target": 1}` for games of one hand.
        reward: `"wins"`, net `"points"` at the end of the game, or the points of `"hands"`.
        workers: Threads. By default, one for each usable core, if there are games enough.
        render_mode: Only None, which training scripts often pass.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 (Gymnasium's own type)

    def __init__(
        self,
        num_envs: int,
        against: Spec | Sequence[Spec] = "simple",
        rules: RulesSource | None = None,
        rule: RuleChanges | None = None,
        reward: str = "wins",
        workers: int | None = None,
        render_mode: None = None,
    ) -> None:
        if render_mode:
            raise BadInput("A batch is not drawn. Leave out render_mode, or use gymnasium.make.")
        self.num_envs = games = read_count(str(num_envs), "num_envs", MOST_GAMES_A_BATCH)
        self._reward, book = episodes.read_reward(reward), fixed_rules(rules, rule)
        self._against = episodes.opponents(against, book)
        self.single_observation_space = episodes.observation_space()
        self.single_action_space = episodes.action_space()
        self.observation_space = batch_space(self.single_observation_space, games)
        self.action_space = batch_space(self.single_action_space, games)

        threads = read_workers(workers) or min(usable_cores(), -(-games // GAMES_A_THREAD))
        if any(player.may_keep_state for player in self._against):
            threads = 1  # so that it meets the games in one order
        setup = new_setup(book, 0, tuple(range(1 + len(self._against))))
        for at, player in enumerate(self._against, 1):
            setup.policies[at] = player.policy[0]
        self._places: Any = np.zeros(threads, layout(Thread))
        self._places["setup"], self._threads = setup, Threads(threads - 1)
        self._may_stall = any(player.may_stall for player in self._against)
        weakref.finalize(self, self._threads.close)
        self._slots: Any = np.zeros(games, layout(Slot))
        self._dealt_by: object = None  # the generator that the present runs of games belong to
        self._is_playing = False
        self._masks: Mask = np.zeros((games, ACTIONS), np.int8)

    def reset(
        self, *, seed: int | list[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """`seed` may also be a list, with one for each game."""
        if options:
            raise BadInput("reset takes no options. A game that has ended is reset by itself.")
        seeds = [] if seed is None else list(map(read_seed, as_list(seed)))
        if isinstance(seed, Iterable) and len(seeds) != self.num_envs:
            raise BadInput(f"Give one seed, or a list of {self.num_envs}, not of {len(seeds)}.")
        super().reset(seed=seeds[0] if seeds else None)
        if seeds or self._dealt_by is not self.np_random:
            if len(seeds) == 1:
                seeds = [seeds[0] + at for at in range(self.num_envs)]
            seeds = seeds or episodes.drawn_seeds(self.np_random, self.num_envs)
            self._slots["deck_key"], self._slots["player_key"] = zip(
                *map(keys_of, seeds), strict=True
            )
            self._slots["games"], self._dealt_by = 0, self.np_random
        self._slots["has_ended"] = True
        return self._step(np.zeros(self.num_envs, np.int64))[0], {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        if not self._is_playing:
            raise BadInput("No games are being played. Call reset() first.")
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise BadInput(
                f"Give an array of {self.num_envs} whole numbers, one action for each game, and "
                f"not one of {given.dtype} with the shape {given.shape}."
            )
        chosen = given.astype(np.int64)
        if chosen.view(np.uint64).max() >= ACTIONS:
            read_action(given[np.argmax(chosen.view(np.uint64))].item())  # which refuses it
        seen, rewards, (terminated, truncated, illegal) = self._step(chosen)
        infos: dict[str, Any] = {}
        if np.count_nonzero(illegal):
            infos = {"illegal_action": chosen * illegal, "_illegal_action": illegal}
        return seen, rewards, terminated, truncated, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions of each game. One that has ended takes any, and is offered one."""
        masks = self._masks.astype(bool)
        masks[:, LEAVE] |= ~masks.any(axis=1)
        return masks

    def _step(self, actions: Ints) -> tuple[Observation, Floats, NDArray[np.bool_]]:
        self._is_playing = False  # and so it stays, if a strategy fails
        games, threads = self.num_envs, len(self._places)
        observations, masks = np.empty(games, OBSERVATION), np.empty(games, MASK)
        rewards, endings = np.empty(games), np.zeros((3, games), bool)
        counts = np.zeros((threads + 1, 16), np.int64)  # a row to a cache line or two
        filled = observations, masks, rewards, endings, counts, self._places
        work: Callable[[int], bool] = partial(
            step_batch, self._slots, actions, int(self._reward), *filled
        )
        work = partial(self._guarded, work) if self._may_stall else work
        others, is_done = [self._threads.submit(work, own) for own in range(1, threads)], False
        try:
            is_done = work(0)
        finally:
            if not is_done:
                wait(others)
        for other in () if is_done else others:
            other.result()
        self._is_playing, self._masks = True, masks["row"]
        seen = Observation(observation=observations["row"], action_mask=self._masks)
        return seen, rewards, endings

    def _guarded(self, work: Callable[[int], bool], own: int) -> bool:
        def game() -> Any:
            return self._slots["game"][self._places["game"][own]]

        def question() -> Question:
            seat = seat_deciding(game())
            view = python_view(game()["seats"]["player_view"][seat])
            return self._against[game()["sheet"]["players"][seat] - 1].question(view)

        return guarded(partial(work, own), question, lambda: moment_of(game()))

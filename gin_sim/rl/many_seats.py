"""Gymnasium's vector environment: many games of `GinRummy-v0`, stepped by one compiled call.

It gives what Gymnasium's `sync` mode gives for as many single environments, each of which is a
*slot* here. A slot is told what to do by an *order*: the agent's action, or BEGIN (its next game),
LOOK (observe its game again) or SKIP (do nothing).
"""

import copy
import math
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gin_sim.request.options import RuleChanges, RulesSource, fixed_rules, read_seed, read_workers
from gin_sim.request.specs import Spec
from gin_sim.rl import episodes
from gin_sim.rl.batch import Batch, Step
from gin_sim.rl.encoding import Observation, read_action
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.observations import ACTIONS, LEAVE
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.methods.agents import BEGIN, LOOK, SKIP
from gin_sim.simulator.notation import as_list, read_count
from gin_sim.simulator.runner.threads import usable_cores

MOST_GAMES_A_BATCH = 65_536
GAMES_A_THREAD = 256  # by default. With fewer, to wake a thread takes longer than its work
MOST_STEPS = 10**15  # far more than any game has, and still exact as a float

Bools = NDArray[np.bool_]
Infos = dict[str, Any]
Seeds = int | Sequence[int | None] | None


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
        max_episode_steps: Truncate a game after so many of the agent's actions.
        autoreset_mode: When a game that has ended gives way to the next, as in Gymnasium.
        disable_env_checker: Ignored. `gymnasium.make` takes it, and a batch has no checker.
    """

    def __init__(
        self,
        num_envs: int,
        against: Spec | Sequence[Spec] = "simple",
        rules: RulesSource | None = None,
        rule: RuleChanges | None = None,
        reward: str = "wins",
        workers: int | None = None,
        render_mode: None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        disable_env_checker: bool | None = None,
    ) -> None:
        if render_mode:
            raise BadInput("A batch is not drawn. Leave out render_mode, or use gymnasium.make.")
        slots = read_count(str(num_envs), "num_envs", MOST_GAMES_A_BATCH)

        # Gymnasium expects these attributes of a vector environment.
        self.num_envs = slots
        self.autoreset_mode = _read_autoreset_mode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = episodes.observation_space()
        self.single_action_space = episodes.action_space()
        self.observation_space = batch_space(self.single_observation_space, slots)
        self.action_space = batch_space(self.single_action_space, slots)

        rule_book = fixed_rules(rules, rule)
        opponents = episodes.opponents(against, rule_book)
        useful_threads = math.ceil(slots / GAMES_A_THREAD)
        threads = read_workers(workers) or min(usable_cores(), useful_threads)
        if any(opponent.may_keep_state for opponent in opponents):
            threads = 1  # an opponent that keeps state must always meet the games in the same order
        self._batch = Batch(
            slots=slots,
            rules=rule_book,
            against=opponents,
            reward=episodes.read_reward(reward),
            most_steps=_read_most_steps(max_episode_steps),
            threads=threads,
        )

        self._is_playing = False
        self._has_seed = np.zeros(slots, bool)
        self._seeded_with: object = None  # the generator that `np_random` was at the last reset
        self._has_ended = np.zeros(slots, bool)  # marks the slots that await their next game
        self._is_legal = np.zeros((slots, ACTIONS), bool)  # our own copy of the last masks

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Infos]:
        """Begin a new game in every slot, or in those that `options["reset_mask"]` marks.

        `seed` may also be a list, with one for each slot. A slot whose seed is None goes on to the
        next game of the seed that it has.
        """
        seeds = self._read_seeds(seed)
        is_reset = self._read_reset_mask(options or {})
        self._reseed(is_reset, seeds)
        self._has_ended &= ~is_reset
        step = Step.empty(self.num_envs)
        self._obey(np.where(is_reset, BEGIN, LOOK), step)
        return self._observation_in(step), {}

    def _read_seeds(self, seed: Seeds) -> dict[int, int]:
        """Return the seed of each slot that is given one."""
        if seed is None:
            return {}
        if isinstance(seed, Iterable):
            seeds = as_list(seed)
        else:
            first = read_seed(seed)
            seeds = list(range(first, first + self.num_envs))
        if len(seeds) != self.num_envs:
            raise BadInput(f"Give one seed, or a list of {self.num_envs}, not of {len(seeds)}.")
        return {slot: read_seed(seed) for slot, seed in enumerate(seeds) if seed is not None}

    def _read_reset_mask(self, options: dict[str, Any]) -> Bools:
        """Mark the slots that are to be reset. Like a single environment, ignore other options."""
        if "reset_mask" not in options:
            return np.ones(self.num_envs, bool)
        mask = np.asarray(options["reset_mask"])
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise BadInput(
                f"Give an array of {self.num_envs} booleans as reset_mask, one for each game, and "
                f"not one of {mask.dtype} with the shape {mask.shape}."
            )
        if not (self._is_playing or mask.all()):
            raise BadInput("No games are being played. Call reset() without a reset_mask first.")
        return mask

    def _reseed(self, is_reset: Bools, seeds: dict[int, int]) -> None:
        """Seed the slots that are being reset. `seeds` holds the caller's seeds, by slot.

        A slot that is not in `seeds` keeps its old seed. If the slot has no old seed either, a seed
        is drawn from `np_random`, which is Gymnasium's random generator.
        """
        seeds = {slot: seed for slot, seed in seeds.items() if is_reset[slot]}
        last_generator = self._seeded_with
        if self.np_random is not last_generator:
            # This is the first reset, or the caller has replaced the generator. No old seed holds.
            self._has_seed[:] = False
        if seeds:
            seeded_slots = list(seeds)
            first_seed = seeds[min(seeded_slots)]
            super().reset(seed=first_seed)  # Gymnasium makes a new `np_random` from this seed
            self._has_seed[seeded_slots] = True
        self._seeded_with = self.np_random

        needs_seed = is_reset & ~self._has_seed
        unseeded = np.flatnonzero(needs_seed).tolist()
        drawn = episodes.drawn_seeds(self.np_random, len(unseeded))
        seeds.update(zip(unseeded, drawn, strict=True))
        for slot, seed in seeds.items():
            self._batch.seed(slot, seed)
        self._has_seed |= is_reset

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        """Take an action in each game, and let the opponents play up to the agent's next one."""
        if not self._is_playing:
            raise BadInput("No games are being played. Call reset() first.")
        if self.autoreset_mode is AutoresetMode.DISABLED and self._has_ended.any():
            first_ended = self._has_ended.argmax()
            raise BadInput(
                f"Game {first_ended} has ended, and autoreset is disabled. First call "
                'reset(options={"reset_mask": terminated | truncated}).'
            )
        orders = self._read_actions(actions)
        step = Step.empty(self.num_envs)
        self._obey(orders, step)

        terminated, truncated, is_forfeit = step.endings  # an illegal action forfeits the game
        infos: Infos = {}
        if np.count_nonzero(is_forfeit):
            # In Gymnasium's infos, the key with an underscore marks the slots that have a value.
            infos = {
                "illegal_action": np.where(is_forfeit, orders, 0),
                "_illegal_action": is_forfeit,
            }
        has_ended = terminated | truncated
        if self.autoreset_mode is not AutoresetMode.SAME_STEP:
            self._has_ended = has_ended  # the next step or reset begins these slots' next games
        elif np.count_nonzero(has_ended):
            # The next games begin now. Their first observations overwrite the ended games' last
            # ones in `step`, so those are first copied into the infos.
            infos = _final_infos(step, has_ended, infos)
            restarts = np.where(has_ended, BEGIN, SKIP)
            self._obey(restarts, step)
        return self._observation_in(step), step.rewards, terminated, truncated, infos

    def _read_actions(self, actions: Any) -> Ints:
        """Return the actions as orders. A game that has ended ignores its own, and begins anew."""
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise BadInput(
                f"Give an array of {self.num_envs} whole numbers, one action for each game, and "
                f"not one of {given.dtype} with the shape {given.shape}."
            )
        orders = given.astype(np.int64)
        unsigned = orders.view(np.uint64)  # in which a negative number is too large as well
        if unsigned.max() >= ACTIONS:
            for action in given[~self._has_ended].tolist():
                read_action(action)  # which refuses one that is out of range
        orders[self._has_ended] = BEGIN
        return orders

    def _obey(self, orders: Ints, step: Step) -> None:
        self._is_playing = False  # this stays False if an opponent's strategy raises an error
        self._batch.obey(orders, step)
        self._is_playing = True
        np.copyto(self._is_legal, step.masks["row"].view(bool))

    @staticmethod
    def _observation_in(step: Step) -> Observation:
        return {"observation": step.observations["row"], "action_mask": step.masks["row"]}

    def action_masks(self) -> Bools:
        """Mark the legal actions of each game. One that is over takes any, and is offered one."""
        masks = self._is_legal.copy()
        masks[:, LEAVE] |= ~masks.any(axis=1)
        return masks

    def close_extras(self, **_: Any) -> None:
        self._batch.close()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # a copy that shared the games would spoil both


def _read_autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        choices = ", ".join(choice.value for choice in AutoresetMode)
        raise BadInput(f"There is no autoreset_mode '{mode}'. Choose from {choices}.") from None


def _read_most_steps(max_episode_steps: int | None) -> int:
    """Return the limit, or 0 for none. `gymnasium.make` takes None and -1 to mean none."""
    if max_episode_steps in (None, -1):
        return 0
    return read_count(str(max_episode_steps), "max_episode_steps", MOST_STEPS)


def _final_infos(step: Step, has_ended: Bools, infos: Infos) -> Infos:
    """Return what same-step autoreset tells of the games that have ended, in Gymnasium's form."""
    final_observations = np.full(len(has_ended), None, object)
    for slot in np.flatnonzero(has_ended):
        final_observations[slot] = Observation(
            observation=step.observations["row"][slot].copy(),
            action_mask=step.masks["row"][slot].copy(),
        )
    return {
        "final_obs": final_observations,
        "_final_obs": has_ended.copy(),
        "final_info": infos,
        "_final_info": has_ended.copy(),
    }

"""The games behind the vector environment, and the threads that step them.

A batch is a row of *slots*, each of which plays the games of one seed in turn. In a step each slot
is given an *order*: the agent's action, or BEGIN, LOOK or SKIP, which methods/agents.py explains.
"""

import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gin_sim.player import LoadedPlayer
from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.records import Floats, Ints, layout
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.agents import MASK, OBSERVATION, Reward, Slot, Thread, step_batch
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.runner.questions import Question, guarded, moment_of, seat_deciding
from gin_sim.simulator.runner.seated_table import keys_of, new_setup
from gin_sim.simulator.runner.threads import Threads

WORDS_A_COUNTER = 16  # so that no two of the threads' counters share a cache line


class Step(NamedTuple):
    """The arrays that a step fills, with a place for each slot."""

    observations: Any  # records, whose one field is `row`
    masks: Any  # the same
    rewards: Floats
    endings: NDArray[np.bool_]  # three rows: terminated, truncated, and ended by an illegal action

    @classmethod
    def empty(cls, slots: int) -> Self:
        return cls(
            observations=np.empty(slots, OBSERVATION),
            masks=np.empty(slots, MASK),
            rewards=np.zeros(slots),
            endings=np.zeros((3, slots), bool),
        )


class Batch:
    """Games in which player 0 is the agent, and `against` are players 1 and up.

    A game is truncated after `most_steps` of the agent's actions, unless that is 0.
    """

    def __init__(
        self,
        slots: int,
        rules: RuleBook,
        against: Sequence[LoadedPlayer],
        reward: Reward,
        most_steps: int,
        threads: int,
    ) -> None:
        self._against = against
        self._reward = int(reward)
        self._slots: Any = np.zeros(slots, layout(Slot))
        self._slots["most_steps"] = most_steps
        self._threads: Any = np.zeros(threads, layout(Thread))
        self._threads["setup"] = new_setup(rules, seed=0, twins=tuple(range(1 + len(against))))
        self._helpers: Threads | None = None  # the threads other than the caller's
        self._seat_opponents()

    def _seat_opponents(self) -> None:
        """Put the opponents' policies in the games to come, and in any that are under way."""
        games = self._slots["game"]
        for number, opponent in enumerate(self._against, 1):
            policy = opponent.policy[0]
            self._threads["setup"]["policies"][:, number] = policy
            games["seats"]["policy"][games["sheet"]["players"] == number] = policy
        self._may_stall = any(opponent.may_stall for opponent in self._against)

    def seed(self, slot: int, seed: int) -> None:
        """Make the slot's next game the first of this seed."""
        record = self._slots[slot]
        record["deck_key"], record["player_key"] = keys_of(seed)
        record["games"] = 0

    def obey(self, orders: Ints, step: Step) -> None:
        """Carry out an order in each slot, and write what comes of it in `step`."""
        threads = len(self._threads)
        # The threads share out the slots by these counters. Each thread's part of the slots has a
        # row that counts the slots taken from it, and the last row counts all the slots done.
        counters = np.zeros((threads + 1, WORDS_A_COUNTER), np.int64)
        # `work(own)` steps slots as thread number `own`. Thread 0 is the calling thread, and its
        # call returns whether every slot is done, those of the other threads included.
        work: Callable[[int], bool] = partial(
            step_batch, self._slots, orders, self._reward, *step, counters, self._threads
        )
        if self._may_stall:  # an opponent's code might never return
            work = partial(self._guarded, work)

        helper_futures = [self._running_helpers().submit(work, own) for own in range(1, threads)]
        all_are_stepped = False
        try:
            all_are_stepped = work(0)
        finally:
            # Even if thread 0 has raised an error, no helper may be left writing to the slots.
            if not all_are_stepped:
                wait(helper_futures)
        if not all_are_stepped:
            for future in helper_futures:
                future.result()  # raises any error that a strategy caused on that thread

    def _guarded(self, work: Callable[[int], bool], own: int) -> bool:
        """Do the work of thread `own`, with its strategies' stalls noticed and faults explained."""

        def game() -> Any:
            return self._slots["game"][self._threads["slot"][own]]

        def question() -> Question:
            seat = seat_deciding(game())
            view = python_view(game()["seats"]["player_view"][seat])
            player = game()["sheet"]["players"][seat]
            return self._against[player - 1].question(view)

        return guarded(partial(work, own), question, lambda: moment_of(game()))

    def _running_helpers(self) -> Threads:
        """Return the other threads, which are started when they are first needed."""
        if self._helpers is None:
            self._helpers = Threads(len(self._threads) - 1)
            self._stop_helpers = weakref.finalize(self, self._helpers.close)
        return self._helpers

    def close(self) -> None:
        """End the other threads."""
        if self._helpers is not None:
            self._stop_helpers()
            self._helpers = None

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"_helpers": None, "behaviour": BEHAVIOUR}
        state.pop("_stop_helpers", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        layouts = state["_slots"].dtype, state["_threads"].dtype
        if state.pop("behaviour") != BEHAVIOUR or layouts != (layout(Slot), layout(Thread)):
            raise BadInput(
                "This environment was pickled by another release of gin-sim. Open it with that."
            )
        vars(self).update(state)
        self._seat_opponents()  # a policy holds addresses, which differ from process to process

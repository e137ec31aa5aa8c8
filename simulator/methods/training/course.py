"""The learning stage of `train`, as work for the one runner.

A *block* is a few hundred hands of practice, which give *lessons*, and a few trial games for the
learning curve. Workers play a round of blocks with the weights held still, and the main thread
learns from each block in order. So the weights do not depend on how many workers there are.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from gin_sim.simulator.engine.blocks import Setup
from gin_sim.simulator.jit.records import Ints, blanks
from gin_sim.simulator.job.manifest import Job, Player, Table, derived_seed
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.job.tally import Arrays
from gin_sim.simulator.methods.training.curve import add_trials, new_curve
from gin_sim.simulator.methods.training.descent import aligned, as_integers, learn
from gin_sim.simulator.methods.training.practice import Lessons, PracticeTable, practise
from gin_sim.simulator.methods.training.trial import play_trial
from gin_sim.simulator.network.layers import Weights
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.seated_table import SeatedTable

ROUND_BLOCKS = 16
FULL_RATE = 0.008  # of learning
# A high rate disturbs weights that are trained already, and a short course has little time to
# repair them. So a course of fewer blocks than this starts such weights at a lower rate.
FULL_RATE_BLOCKS = 32_000
CURVE_GAMES = 3  # with each block

# By player: 1 if the network plays for it.
FIRST_PLAYER_LEARNS = (1, 0, 0)
ALL_LEARN = (1, 1, 1)


class Fixture(NamedTuple):
    """A table to practise at. With no opponents, the network plays every seat."""

    rules: RuleBook
    against: list[Player]


class PlayedBlock(NamedTuple):
    """What a worker hands back for one block."""

    lessons: Lessons
    trials: Ints  # for each game, whether the network won and its net points


class Course:
    """Plays and learns so many blocks. The runner saves its state, which has three arrays.

    These are the "weights" in floats, their copy in integers that is "held" still for a round, and
    the sums of the learning "curve".
    """

    round_blocks = ROUND_BLOCKS

    def __init__(
        self,
        job: Job,
        strategies: Sequence[Strategy],
        fixtures: list[Fixture],
        blocks: int,
        first_weights: Weights,
        from_scratch: bool,
    ) -> None:
        self._tables = blanks(PracticeTable, len(fixtures))  # an array of empty structures
        for table, fixture in zip(self._tables, fixtures, strict=True):
            table.setup = _seat(job, strategies, fixture, purpose="practice")
            table.learners = FIRST_PLAYER_LEARNS if fixture.against else ALL_LEARN
        trial_fixture = Fixture(job.rules, job.against)
        self._trial = _seat(job, strategies, trial_fixture, purpose="curve")
        self._for_points = job.objective == "points"
        self._blocks = blocks
        self._first_weights = first_weights
        self._first_rate = FULL_RATE
        if not from_scratch and blocks < FULL_RATE_BLOCKS:
            self._first_rate *= math.sqrt(blocks / FULL_RATE_BLOCKS)

    def start(self) -> Arrays:
        """Return the state before any block is played."""
        weights = self._first_weights
        return {"weights": weights, "held": as_integers(weights), "curve": new_curve(self._blocks)}

    def player(self, state: Arrays) -> Callable[[SeatedTable, range], Any]:
        """Return the function with which a worker plays a batch of this round."""
        return partial(self._play, state["held"])

    def _play(self, held: Weights, seated: SeatedTable, games: range) -> list[PlayedBlock]:
        """Play the blocks of a batch. The runner counts in games, so the range is converted."""
        per_block = seated.setup.games_per_block
        played = []
        for block in range(games.start // per_block, games.stop // per_block):
            lessons = practise(held, self._tables, block, self._for_points, seated.game)
            trials = play_trial(held, self._trial, block * CURVE_GAMES, CURVE_GAMES, seated.game)
            played.append(PlayedBlock(lessons, trials))
        return played

    def add(self, state: Arrays, played: list[PlayedBlock], blocks: range) -> None:
        """Learn from a batch's blocks, at a rate that falls to 0 by the end of the course."""
        weights = state["weights"] = aligned(state["weights"])
        for block, (lessons, trials) in zip(blocks, played, strict=True):
            share_left = 1 - block / self._blocks
            learn(weights, lessons, self._first_rate * share_left)
            add_trials(state["curve"], block, self._blocks, trials)
        is_round_over = blocks.stop % ROUND_BLOCKS == 0
        if is_round_over:
            state["held"] = as_integers(weights)


def _seat(job: Job, strategies: Sequence[Strategy], fixture: Fixture, purpose: str) -> Setup:
    """Seat the job's player at a fixture, for independent games. Each purpose has its own deals."""
    fixture_job = replace(job, rules=fixture.rules, seating="cut")
    opponents = fixture.against or job.entrants
    table = Table(fixture_job.facing(job.entrants[0], opponents))
    return SeatedTable(fixture_job, strategies, derived_seed(job.seed, purpose), table).setup

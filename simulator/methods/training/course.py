"""The learning stage of `train`, as work for the one runner.

Workers play a round of blocks with the weights held still, and the main thread learns from each
block in order. So the weights do not depend on how many workers there are.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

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
FULL_RATE = 0.008
FULL_RATE_BLOCKS = 32_000  # a shorter course has less time to mend what a high rate shakes loose
CURVE_GAMES = 3  # with each block


class Fixture(NamedTuple):
    """A table to practise at. With no opponents, the network plays every seat."""

    rules: RuleBook
    against: list[Player]


class Course:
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
        def seated(fixture: Fixture, purpose: str) -> SeatedTable:
            plain = replace(job, rules=fixture.rules, seating="cut")
            table = Table(plain.facing(job.entrants[0], fixture.against or job.entrants))
            return SeatedTable(plain, strategies, derived_seed(job.seed, purpose), table)

        self._matches = blanks(PracticeTable, len(fixtures))
        for match, fixture in zip(self._matches, fixtures, strict=True):
            match.setup = seated(fixture, "practice").setup
            match.learners = (1, 0, 0) if fixture.against else 1
        self._trial = seated(Fixture(job.rules, job.against), "curve").setup
        self._for_points = job.objective == "points"
        self._blocks, self._first_weights = blocks, first_weights
        self._rate = FULL_RATE * math.sqrt(1 if from_scratch else min(1, blocks / FULL_RATE_BLOCKS))

    def start(self) -> Arrays:
        weights = self._first_weights
        return {"weights": weights, "held": as_integers(weights), "curve": new_curve(self._blocks)}

    def player(self, state: Arrays) -> Callable[[SeatedTable, range], Any]:
        return partial(self._play, state["held"])

    def _play(self, held: Weights, seated: SeatedTable, games: range) -> list[tuple[Lessons, Ints]]:
        per_block, played = seated.setup.games_per_block, []
        for block in range(games.start // per_block, games.stop // per_block):
            lessons = practise(held, self._matches, block, self._for_points, seated.game)
            results = play_trial(held, self._trial, block * CURVE_GAMES, CURVE_GAMES, seated.game)
            played.append((lessons, results))
        return played

    def add(self, state: Arrays, played: list[tuple[Lessons, Ints]], blocks: range) -> None:
        weights = state["weights"] = aligned(state["weights"])
        for block, (lessons, results) in zip(blocks, played, strict=True):
            learn(weights, lessons, self._rate * (1 - block / self._blocks))
            add_trials(state["curve"], block, self._blocks, results)
        if blocks.stop % ROUND_BLOCKS == 0:
            state["held"] = as_integers(weights)

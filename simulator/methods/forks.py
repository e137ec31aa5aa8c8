"""What `solve` and `explain` share: a game is forked, and each ending is valued on the sheet.

A *fork* plays a hand out from one position after each of several moves. An ending is valued by
finishing the game *on paper*, with results drawn from a sample of single hands. That sample has an
error, which is measured by valuing every ending again by each *section* of the sample alone.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.job.manifest import Job, Stage, Table, derived_seed
from gin_sim.simulator.job.tally import Arrays
from gin_sim.simulator.methods.position_values import (
    HandResults,
    measure_hands_in_sections,
    worth_of_ending,
)
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.runner.stages import Stages

HALVES = 2  # of a stage's blocks, the even and the odd, whose sums by section are kept apart


class Valuation(NamedTuple):
    results: HandResults
    sections: HandResults  # the same from each section of the hands. An older job has none
    for_points: bool  # or else for wins
    times: int  # that a game is finished on paper


@compiled
def seat_under_test(game: GameState) -> int:
    """Return the seat of the table's first player."""
    seat = 0
    while game.sheet.players[seat] != 0:
        seat += 1
    return seat


@compiled
def worth_of_fork(game: GameState, seat: int, valuation: Valuation, key: int) -> int:
    """Return the seat's wins or net points after the hand that has ended, with the luck of `key`.

    It is the total over the games on paper, and not their mean, so that it adds up exactly.
    """
    worth = worth_of_ending(game, seat, valuation.results, key, valuation.times)
    mean = worth.points if valuation.for_points else worth.wins
    return round(valuation.times * mean)


@compiled
def add_worths_by_section(
    game: GameState, seat: int, valuation: Valuation, key: int, sign: int, sums: Ints
) -> None:
    """Finish the game once on paper by each section's results, and add `sign` times its worth."""
    for section in range(len(sums)):
        worth = worth_of_ending(game, seat, valuation.sections[section], key, 1)
        sums[section] += sign * round(worth.points if valuation.for_points else worth.wins)


def luck_of_sheets(seated: SeatedTable) -> int:
    """Return the key of the random numbers for a table's games on paper."""
    return derived_seed(seated.seed, "sheets")


@dataclass(frozen=True)
class _SingleHands:
    """The work of the stage that measures the hands, as an `Extra` of runner/batch.py."""

    hands: int
    round_blocks = 0

    def start(self) -> Arrays:
        return {"results": np.empty(0, np.int16)}

    def player(self, state: Arrays) -> Any:
        return self._play

    def _play(self, seated: SeatedTable, games: range) -> tuple[HandResults, HandResults]:
        return measure_hands_in_sections(seated, self.hands)

    def add(self, state: Arrays, played: tuple[HandResults, HandResults], blocks: range) -> None:
        state["results"], state["sections"] = played


def measure_valuation(job: Job, stages: Stages, table: Table, hands: int, times: int) -> Valuation:
    """Play a stage of one block, to learn how hands end at the table."""
    stage = Stage("hands", job.seed, [table], hands_per_block=hands)
    measured = stages.play(stage, hands, extra=_SingleHands(hands)).extra
    results = measured["results"]
    no_sections = np.zeros((0, *results.shape), results.dtype)  # as release 1.2.0 saved none
    return Valuation(
        results=results,
        sections=measured.get("sections", no_sections),
        for_points=job.objective == "points",
        times=times,
    )

"""The sums that a job of one table keeps in detail."""

from typing import Any

from gin_sim.simulator.job.tally import JobState


class Counts:
    """What was counted at one table, and what its players are called in a row.

    engine/sums.py declares the fields of `details` and `groups`. Their arrays have room for three
    players, even where two play.
    """

    def __init__(self, state: JobState) -> None:
        self.job = state.job
        self.tally = state.counted[0]
        self.labels = self.job.labels
        self.details: Any = self.tally.details[0]
        self.groups: Any = self.details["groups"]  # the sums that are kept by group of blocks
        self.blocks = self.tally.group_blocks  # how many each group has
        self.games_per_block = self.job.games_per_block(self.tally.stage.tables[0])

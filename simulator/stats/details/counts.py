"""The sums that a job of one table keeps in detail."""

from typing import Any

from gin_sim.simulator.job.tally import JobState


class Counts:
    """What was counted at one table, and what its players are called in a row."""

    def __init__(self, state: JobState) -> None:
        job, tally = state.job, state.counted[0]
        self.job, self.tally, self.labels = job, tally, job.labels
        self.details: Any = tally.details[0]
        self.groups: Any = self.details["groups"]
        self.blocks = tally.group_blocks
        self.games_per_block = job.games_per_block(tally.stage.tables[0])

"""The rows of a report on one table, from its `Details`."""

from typing import Any

from gin_sim.simulator.driver.job import Job
from gin_sim.simulator.driver.tallies import Tally


class Counts:
    """What was counted at one table, and what its players are called in a row."""

    def __init__(self, job: Job, tally: Tally, labels: list[str]) -> None:
        self.job, self.tally, self.labels = job, tally, labels
        self.details: Any = tally.details[0]
        self.groups: Any = self.details["groups"]
        self.blocks = tally.group_blocks
        self.games_per_block = job.games_per_block(tally.stage.tables[0])

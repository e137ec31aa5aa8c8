"""What a stage has counted so far, and the job that it belongs to.

A *stage* is some tables that all play the same *blocks*, and a block is one set of decks. A *lap*
plays the next few blocks at every table. Blocks are summed in *groups*, whose differences give the
error bars. A *look* is a count of blocks at which the results may be examined.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.sums import GROUPS, Details, Totals
from gin_sim.simulator.jit.records import Ints, layout
from gin_sim.simulator.job.manifest import Job, Stage

Structures = NDArray[np.void]
Arrays = dict[str, NDArray[Any]]


def new_totals(tables: int) -> Structures:
    return np.zeros((tables, GROUPS), layout(Totals))


def new_details(wanted: bool = True) -> Structures:
    return np.zeros(int(wanted), layout(Details))


def add_to(total: Structures, more: Structures) -> None:
    """Add `more` to `total` in place. Every field is an int64, so they add as plain arrays."""
    words = total.view(np.int64)
    words += more.view(np.int64)


def is_look(blocks: int) -> bool:
    return blocks > 0 and next_look(blocks - 1) == blocks


def next_look(blocks: int) -> int:
    """Return the first look after so many blocks. Looks are a fifth apart, in every job."""
    look = 1
    while look <= blocks:
        look += max(1, look // 5)
    return look


@dataclass
class Tally:
    """The sums of the first `blocks` blocks at every table of a stage."""

    stage: Stage
    totals: Structures  # by table and group
    details: Structures  # one structure for a job of one table, else none
    blocks: int = 0
    seconds: float = 0.0
    history: list[list[int]] = field(default_factory=list)  # at each look: blocks, wins, net points
    # A *lap* plays the same next blocks at every table, up to `lap_end`. Its sums wait here.
    lap_end: int = 0
    waiting: list[Structures] = field(default_factory=list)
    extra: Arrays = field(default_factory=dict)  # the state of the stage's `Extra`
    # The sums that an earlier release did not keep, each with the tables that lack it.
    unrecorded: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def empty(cls, stage: Stage) -> "Tally":
        return cls(stage, new_totals(len(stage.tables)), new_details(stage.detailed))

    @property
    def tables_waiting(self) -> int:
        return sum(map(len, self.waiting))

    @property
    def group_blocks(self) -> Ints:
        """How many blocks each group holds."""
        stretch = self.stage.stretch
        rounds, rest = divmod(self.blocks, GROUPS * stretch)
        return rounds * stretch + np.clip(rest - stretch * np.arange(GROUPS), 0, stretch)

    def add(self, lap_end: int, totals: Structures, details: Structures) -> bool:
        """Count the lap's next tables, and tell whether that ends the lap."""
        self.lap_end = lap_end
        self.waiting.append(totals)
        add_to(self.details, details)
        if self.tables_waiting < len(self.totals):
            return False
        self._end_lap()
        return True

    def _end_lap(self) -> None:
        """Move the waiting sums, which are in the order of the tables, into the totals."""
        start = 0
        for part in self.waiting:
            stop = start + len(part)
            add_to(self.totals[start:stop], part)
            start = stop
        self.waiting = []
        self.blocks = self.lap_end
        if len(self.details) and is_look(self.blocks):
            self.history.append(self.so_far())

    def so_far(self) -> list[int]:
        """Return a row of `history` for the present, from the first table."""
        wins = self.totals["wins"][0].sum(axis=0).tolist()
        net_points = self.totals["net_points"][0].sum(axis=0).tolist()
        return [self.blocks, *wins, *net_points]


@dataclass
class JobState:
    """A job with all that it has counted: what is saved, and all that a report needs."""

    job: Job
    tallies: list[Tally] = field(default_factory=list)
    finished: bool = False
    games_file_bytes: int = 0
    games_file_checksum: int | None = 0  # None if an earlier release began the file
    folder: Path | None = None
    manifests: list[str] = field(default_factory=list)  # digests of those that these sums are for

    @property
    def counted(self) -> list[Tally]:
        """The stages that have results to show."""
        return [tally for tally in self.tallies if tally.blocks]

    def games(self, tally: Tally) -> list[int]:
        """Return the games that each of a stage's tables has played."""
        blocks = 0 if tally.stage.hands_per_block else tally.blocks
        return [blocks * self.job.games_per_block(table) for table in tally.stage.tables]

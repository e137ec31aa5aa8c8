"""What each entrant makes against each opposition, in a job that plays every line-up.

An *opposition* is the entrants in the other seats, by their numbers, with the lowest first. A *mix*
has a share for each entrant. Sums are kept for each *group* of deals, which is the last axis of an
array, and an error comes from how the groups differ.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import Measure

Opposition = tuple[int, ...]


def oppositions_among(entrants: Iterable[int], seats: int) -> list[Opposition]:
    """Return every way to fill the other seats with these entrants."""
    return list(itertools.combinations_with_replacement(entrants, seats - 1))


class Payoffs:
    """A stage's results by entrant and opposition. They are NaN where a line-up was not played."""

    def __init__(self, measure: Measure) -> None:
        self.measure = measure
        self._entrants = len(measure.job.entrants)
        self._seats = measure.job.seats
        self.oppositions = oppositions_among(range(self._entrants), self._seats)
        self.column_of = {opposition: at for at, opposition in enumerate(self.oppositions)}

    @cached_property
    def _places(self) -> dict[tuple[int, int], tuple[int, list[int]]]:
        """For each entrant and column of an opposition: the table, and the entrant's places."""
        number_of = {entrant.name: at for at, entrant in enumerate(self.measure.job.entrants)}
        found = {}
        for table_number, table in enumerate(self.measure.tally.stage.tables):
            line_up = [number_of[player.name] for player in table.players]
            places_of = defaultdict(list)
            for place, entrant in enumerate(line_up):
                places_of[entrant].append(place)
            for entrant, places in places_of.items():
                others = sorted(line_up)
                others.remove(entrant)
                found[entrant, self.column_of[tuple(others)]] = table_number, places
        return found

    @cached_property
    def sums(self) -> Floats:
        """The sums by entrant, opposition and group. Two seats of one entrant give their mean."""
        by_player = self.measure.by_player
        sums = np.full((self._entrants, len(self.oppositions), by_player.shape[-1]), np.nan)
        for cell, (table, places) in self._places.items():
            sums[cell] = by_player[table, places].mean(axis=0)
        return sums

    @cached_property
    def estimate(self) -> Estimate:
        """The results by entrant and opposition. An entrant makes exactly par against itself."""
        estimate = self.measure.estimate(self.sums)
        for cell, (table, places) in self._places.items():
            if len(places) == self._seats and self.measure.is_at_par[table]:
                for figures in estimate:
                    figures[cell] = self.measure.par
        return estimate

    def table(self) -> Floats:
        """Return the mean results with an axis for each seat: the entrant's, then the others'."""
        means = self.sums.sum(axis=-1) / self.measure.tally.blocks
        entrant_last = np.empty((self._entrants,) * self._seats)
        for opposition, column in self.column_of.items():
            for order in itertools.permutations(opposition):
                entrant_last[order] = means[:, column]
        return np.moveaxis(entrant_last, -1, 0)

    def against(self, mix: Floats) -> Floats:
        """Return the sums by entrant and group, when each other seat picks by this mix."""
        chances = defaultdict[int, float](float)
        for picks in itertools.product(np.flatnonzero(mix).tolist(), repeat=self._seats - 1):
            chances[self.column_of[tuple(sorted(picks))]] += mix[list(picks)].prod()
        return np.array(list(chances.values())) @ self.sums[:, list(chances)]

"""The tables that each kind of job plays.

A plan depends only on the job and on its earlier stages' tallies. So resuming is running the plan
again: the stages that were saved come back at once.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from gin_sim.reports.sweeping import best_tables, first_players_wins
from gin_sim.simulator.driver.job import Job, Player, Stage, Table, derived_seed
from gin_sim.simulator.driver.options import Setting
from gin_sim.simulator.driver.tallies import Tally
from gin_sim.simulator.engine.records import Floats
from gin_sim.simulator.notation import Value

FIRST_STEP = 0.2  # of each range, in tuning
FINAL_CHECK = 10  # times a candidate's games


class Play(Protocol):
    def __call__(self, stage: Stage, games: int, games_later: int = 0) -> Tally:
        """Play `games` at each table. `games_later` is only for the progress bar."""


def _facing(job: Job, player: Player, against: Sequence[Player]) -> list[Player]:
    """One opponent fills every other seat."""
    return [player, *itertools.islice(itertools.cycle(against), job.seats - 1)]


def _fresh(job: Job, tables: list[Table]) -> Stage:
    return Stage("fresh", derived_seed(job.seed, "fresh"), tables)


def _one_table(job: Job, play: Play) -> None:
    play(Stage("main", job.seed, [Table(job.entrants)]), job.games)


def _compare(job: Job, play: Play) -> None:
    entrants = sorted(job.entrants, key=job.identity)  # so that the typed order changes nothing
    if job.against:
        lineups = [_facing(job, entrant, job.against) for entrant in job.entrants]
    elif len(entrants) < job.seats:
        a, b = entrants
        lineups = [[a, a, b], [a, b, b]]
    else:
        lineups = list(map(list, itertools.combinations(entrants, job.seats)))
    play(Stage("main", job.seed, list(map(Table, lineups))), job.games)


def _point(job: Job, values: Sequence[Value]) -> Table:
    players = job.entrants + job.against
    rules: dict[str, Setting] = {}
    for axis, value in zip(job.axes, values, strict=True):
        if axis.player is None:
            rules[axis.key] = value if isinstance(value, bool) else int(value)
        else:
            players[axis.player] = job.varied(players[axis.player], {axis.key: value})
    return Table(_facing(job, players[0], players[1:]), rules)


def _sweep(job: Job, play: Play) -> None:
    tables = [_point(job, at) for at in itertools.product(*(axis.values for axis in job.axes))]
    contests = int(np.prod([len(axis.values) for axis in job.axes if axis.player != 0]))
    tally = play(Stage("main", job.seed, tables), job.games, contests * job.games)
    # The best of many looks better than it is, so it is measured again.
    play(_fresh(job, [tables[best] for best in best_tables(job, tally)]), job.games)


def _tune(job: Job, play: Play) -> None:
    from cmaes import CMA  # slow to import

    assert job.tuning
    low, high = np.array([axis.values for axis in job.axes], float).T
    source = job.strategies[job.entrants[0].strategy]
    defaults = np.array([source.defaults[axis.key] for axis in job.axes], float)
    start = np.clip((defaults - low) / (high - low), 0, 1)

    def table(position: Floats, digits: int = 4) -> Table:
        values: list[Value] = []
        for axis, value in zip(job.axes, low + (high - low) * position, strict=True):
            least, most = axis.values
            rounded = float(f"{value:.{digits}g}") if isinstance(least, float) else round(value)
            values.append(type(least)(min(max(rounded, least), most)))
        return _point(job, values)

    optimiser = CMA(
        start,
        FIRST_STEP,
        bounds=np.tile([0.0, 1.0], (len(start), 1)),
        seed=derived_seed(job.seed, "optimiser") % 2**32,
        population_size=job.tuning.population,
    )
    for generation in range(job.tuning.generations):
        positions = [optimiser.ask() for _ in range(job.tuning.population)]
        seed = derived_seed(job.seed, f"generation {generation}")
        later = (job.tuning.generations - generation - 1) * len(positions) + 2 * FINAL_CHECK
        stage = Stage("generation", seed, list(map(table, positions)))
        losses = -first_players_wins(job, play(stage, job.games, later * job.games)).sum(axis=1)
        optimiser.tell(list(zip(positions, losses.round(6), strict=True)))
    play(_fresh(job, [table(start, digits=12), table(optimiser.mean)]), FINAL_CHECK * job.games)


PLANS: dict[str, Callable[[Job, Play], None]] = {
    "run": _one_table,
    "odds": _one_table,
    "compare": _compare,
    "sweep": _sweep,
    "tune": _tune,
}

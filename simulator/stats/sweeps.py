"""Tables whose first player is the one under test: its result at each, and the best of them.

In a sweep, each table is a *point*: one value of every range. A *contest* is the points that have
the same opposition and rules, and only within one can a point be the best. A *contender* is the
highest point of its contest, or one that cannot be told from that. Sums are kept for each *group*
of deals, and an error comes from how the groups differ.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import (
    BothObjectives,
    Measure,
    per_seat,
    score_columns,
    widest,
)
from gin_sim.simulator.stats.summaries import Row

UNDER_TEST = 0  # that player's place at every table


class _Contest(NamedTuple):
    tables: list[int]
    best: int  # the one of them with the highest result
    close_rivals: list[int]  # the others that cannot be told from that


def under_test(measure: Measure) -> Floats:
    """Return the sums of the player under test, by table and group."""
    return measure.by_seat[:, UNDER_TEST]


def _contests(measure: Measure) -> list[_Contest]:
    by_conditions = defaultdict(list)
    for number, table in enumerate(measure.tally.stage.tables):
        opposition = tuple(player.spec for player in table.players[1:])
        rules = tuple(table.rules.items())
        by_conditions[opposition, rules].append(number)
    contests = []
    for tables in by_conditions.values():
        best, *rivals = (tables[row] for row in measure.contenders(under_test(measure)[tables]))
        contests.append(_Contest(tables, best, rivals))
    return contests


def best_tables(job: Job, tally: Tally) -> list[int]:
    """Return the number of the best table in each contest."""
    return [contest.best for contest in _contests(Measure(job, tally))]


def points(job: Job, tally: Tally) -> list[Row]:
    """Return a row for each table, with what was played and how the player under test did."""
    results = BothObjectives(job, tally, lambda measure: measure.at_seats)
    scores = intervals.mean(per_seat(job, tally, "final_scores"), tally.group_blocks)
    varied = [axis.key for axis in job.axes if axis.player == UNDER_TEST]
    rows = []
    for number, table in enumerate(tally.stage.tables):
        player, *opposition = table.players
        rows.append(
            {
                "name": player.name,
                "values": {key: job.parameters(player)[key] for key in varied},
                "against": [opponent.name for opponent in opposition],
                "rules": table.rules,
                **results.columns((number, UNDER_TEST)),
                **score_columns(scores, (number, UNDER_TEST)),
                "games": tally.blocks * job.games_per_block(table),
            }
        )
    return rows


def margin(job: Job, tally: Tally) -> float:
    """Return the widest margin of the player under test, at any table."""
    at_seats = Measure(job, tally).at_seats
    return widest(job, Estimate(*(figures[:, UNDER_TEST] for figures in at_seats)))


def summarise(job: Job, tallies: list[Tally]) -> Row:
    """Return the keys that `sweep` adds to a job's JSON.

    The first tally has the sums of every point. If the job has got so far, a second tally has
    those of each contest's best point, played again on fresh deals.
    """
    main = tallies[0]
    measure = Measure(job, main)
    rows = points(job, main)
    clear_winners = set()  # the tables that surely beat all others in their contests
    for contest in _contests(measure):
        rivals = set(contest.close_rivals)
        for table in contest.tables:
            rows[table]["highest"] = table == contest.best
            rows[table]["contender"] = table == contest.best or table in rivals
        if not rivals:
            clear_winners.add(contest.best)
    return {
        "points": rows,
        "best": points(job, tallies[1]) if len(tallies) > 1 else [],
        "own_best_replies": _own_best_replies(job, main, rows, clear_winners),
    }


def _own_best_replies(
    job: Job, tally: Tally, rows: list[Row], clear_winners: set[int]
) -> list[Row]:
    """Return the points at which everybody plays alike, and no other value was shown to do better.

    There are any only if both the player under test and an opponent have a range.
    """
    swept_players = {axis.player for axis in job.axes if axis.player is not None}
    if UNDER_TEST not in swept_players or len(swept_players) == 1:
        return []
    replies = []
    for number, (row, table) in enumerate(zip(rows, tally.stage.tables, strict=True)):
        all_play_alike = not any(job.twins(table))  # everybody is a twin of player 0
        if all_play_alike and row["contender"]:
            replies.append(
                {
                    "name": row["name"],
                    "values": row["values"],
                    "highest": row["highest"],
                    "clear": number in clear_winners,
                }
            )
    return replies


def open_gaps(state: JobState) -> list[Row]:
    """Return each best point's lead over each point that cannot be told from it."""
    measure = Measure(state.job, state.counted[0])
    sums = under_test(measure)
    gaps = [
        sums[contest.best] - sums[rival]
        for contest in _contests(measure)
        for rival in contest.close_rivals
    ]
    return measure.verdicts(np.array(gaps)) if gaps else []


def by_other_objective(state: JobState) -> list[tuple[int, Row]]:
    """Return the tables that the other objective clearly puts above the best, with their leads."""
    measure = Measure(state.job, state.counted[0])
    other_sums = under_test(measure.other)
    overturned = []
    for tables, best, _ in _contests(measure):
        choice = measure.other.clear_choice(other_sums[tables], instead_of=tables.index(best))
        if choice:
            place, lead = choice
            overturned.append((tables[place], lead))
    return overturned


def mean_of_tables(job: Job, tally: Tally) -> Row:
    """Return the win rate and net points of the players under test, averaged over the tables."""

    def estimate(measure: Measure) -> Estimate:
        return measure.estimate(under_test(measure).mean(axis=0))

    return BothObjectives(job, tally, estimate).columns(at=())  # the index of a single figure

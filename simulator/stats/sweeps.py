"""Tables whose first player is the one under test: its standing at each, and the best of them."""

from collections import defaultdict

import numpy as np

from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import Measure, mean_scores, per_seat, rates, widest
from gin_sim.simulator.stats.summaries import Row


def under_test(measure: Measure) -> Floats:
    """By table and group."""
    return measure.by_seat[:, 0]


def contests(tally: Tally) -> list[list[int]]:
    """The tables, gathered by opposition and rules. Only within one of these is a point best."""
    gathered = defaultdict(list)
    for number, table in enumerate(tally.stage.tables):
        opposition = tuple(player.spec for player in table.players[1:])
        gathered[opposition, tuple(table.rules.items())].append(number)
    return list(gathered.values())


def best_tables(job: Job, tally: Tally) -> list[int]:
    totals = under_test(Measure(job, tally)).sum(axis=1).round(6)
    return [tables[totals[tables].argmax()] for tables in contests(tally)]


def points(job: Job, tally: Tally) -> list[Row]:
    rate = rates(job, tally, lambda measure: measure.at_seats)
    score = mean_scores(per_seat(job, tally, "final_scores"), tally)
    keys = [axis.key for axis in job.axes if axis.player == 0]
    return [
        {
            "name": table.players[0].name,
            "values": {key: job.parameters(table.players[0])[key] for key in keys},
            "against": [player.name for player in table.players[1:]],
            "rules": table.rules,
            **rate((number, 0)),
            **score((number, 0)),
            "games": tally.blocks * job.games_per_block(table),
        }
        for number, table in enumerate(tally.stage.tables)
    ]


def margin(job: Job, tally: Tally) -> float:
    return widest(job, Estimate(*(part[:, 0] for part in Measure(job, tally).at_seats)))


def summarise(job: Job, tallies: list[Tally]) -> Row:
    main = tallies[0]
    rows, measure = points(job, main), Measure(job, main)
    sums, unrivalled = under_test(measure), set()
    for tables, best in zip(contests(main), best_tables(job, main), strict=True):
        others = [number for number in tables if number != best]
        rows[best] |= {"highest": True, "contender": True}
        for number, test in zip(others, measure.verdicts(sums[best] - sums[others]), strict=True):
            rows[number] |= {"highest": False, "contender": test["verdict"] == "unclear"}
        if not any(rows[number]["contender"] for number in others):
            unrivalled.add(best)

    replies = {axis.player == 0 for axis in job.axes if axis.player is not None} == {True, False}
    return {
        "points": rows,
        "best": points(job, tallies[1]) if len(tallies) > 1 else [],
        # Where all three play alike, and no other value was shown to do better against them.
        "own_best_replies": [
            {"name": row["name"], "values": row["values"], "highest": row["highest"]}
            | {"clear": number in unrivalled}
            for number, (row, table) in enumerate(zip(rows, main.stage.tables, strict=True))
            if replies and row["contender"] and not any(job.twins(table))
        ],
    }


def open_gaps(state: JobState) -> list[Row]:
    """Each best point's lead over those that cannot be told from it."""
    job, tally = state.job, state.counted[0]
    measure, rows = Measure(job, tally), summarise(job, [tally])["points"]
    sums = under_test(measure)
    gaps = [
        sums[best] - sums[number]
        for tables, best in zip(contests(tally), best_tables(job, tally), strict=True)
        for number in tables
        if rows[number]["contender"] and number != best
    ]
    return measure.verdicts(np.array(gaps)) if gaps else []


def by_other_objective(state: JobState) -> list[tuple[int, Row]]:
    """The tables that the other objective clearly puts ahead of the best, with their leads."""
    job, tally = state.job, state.counted[0]
    other, found = Measure(job, tally).other, []
    for tables, best in zip(contests(tally), best_tables(job, tally), strict=True):
        if choice := other.clear_choice(under_test(other)[tables], tables.index(best)):
            found.append((tables[choice[0]], choice[1]))
    return found


def mean_of_tables(job: Job, tally: Tally) -> Row:
    return rates(job, tally, lambda measure: measure.estimate(under_test(measure).mean(axis=0)))(())

"""What a `sweep` or a `tune` found. In both, the first player at every table is the one varied."""

from collections import defaultdict

import numpy as np

from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import Row, per_seat, seat_rates, standing, verdicts
from gin_sim.simulator.driver.job import Job
from gin_sim.simulator.driver.tallies import Tally
from gin_sim.simulator.engine.records import Floats


def first_players_wins(job: Job, tally: Tally) -> Floats:
    """By table and group."""
    return per_seat(job, tally, "wins")[:, 0]


def contests(tally: Tally) -> list[list[int]]:
    """The tables, gathered by opposition and rules. Only within one of these is a point best."""
    gathered = defaultdict(list)
    for number, table in enumerate(tally.stage.tables):
        opposition = tuple(player.name for player in table.players[1:])
        gathered[opposition, tuple(table.rules.items())].append(number)
    return list(gathered.values())


def best_tables(job: Job, tally: Tally) -> list[int]:
    wins = first_players_wins(job, tally).sum(axis=1).round(6)
    return [tables[wins[tables].argmax()] for tables in contests(tally)]


def points(job: Job, tally: Tally) -> list[Row]:
    rates = seat_rates(job, tally, per_seat(job, tally, "wins"))
    scores = statistics.mean(per_seat(job, tally, "final_scores"), tally.group_blocks)
    keys = [axis.key for axis in job.axes if axis.player == 0]
    return [
        {
            "name": table.players[0].name,
            "values": {key: job.parameters(table.players[0])[key] for key in keys},
            "against": [player.name for player in table.players[1:]],
            "rules": table.rules,
            **standing(rates, scores, (number, 0)),
            "games": tally.blocks * job.games_per_block(table),
        }
        for number, table in enumerate(tally.stage.tables)
    ]


def summarise_sweep(job: Job, tallies: list[Tally]) -> Row:
    main = tallies[0]
    rows, wins = points(job, main), first_players_wins(job, main)
    unrivalled = set()
    for tables, best in zip(contests(main), best_tables(job, main), strict=True):
        others = [number for number in tables if number != best]
        rows[best] |= {"highest": True, "contender": True}
        tests = verdicts(wins[best] - wins[others], main.group_blocks)
        for number, test in zip(others, tests, strict=True):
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


def open_gaps(job: Job, tally: Tally, rows: list[Row]) -> list[Row]:
    """Each best point's lead over those of `rows` that cannot be told from it."""
    wins = first_players_wins(job, tally)
    gaps = [
        wins[best] - wins[number]
        for tables, best in zip(contests(tally), best_tables(job, tally), strict=True)
        for number in tables
        if rows[number]["contender"] and number != best
    ]
    return verdicts(np.array(gaps), tally.group_blocks) if gaps else []


def summarise_tune(job: Job, tallies: list[Tally]) -> Row:
    summary: Row = {"against": [player.name for player in job.against], "generations": []}
    summary |= {"spec": None, "before": None, "after": None, "gain": None}
    for number, tally in enumerate(tallies, 1):
        wins = first_players_wins(job, tally)
        if tally.stage.purpose == "generation":
            mean = statistics.rate(wins.mean(axis=0), tally.group_blocks)
            row = dict(zip(("win_rate", "low", "high"), map(float, mean), strict=True))
            summary["generations"].append({"generation": number} | row)
        else:
            before, after = points(job, tally)
            gain = verdicts(np.array([wins[1] - wins[0]]), tally.group_blocks)[0]
            gain["verdict"] = {"a": "better", "b": "worse"}.get(gain["verdict"], "unclear")
            summary |= {"spec": after["name"], "before": before, "after": after, "gain": gain}
    return summary

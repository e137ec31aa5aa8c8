"""What a `compare` job found: the ranking, the pairs, and each table's own result."""

import itertools

import numpy as np

from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import (
    Row,
    columns,
    per_seat,
    seat_rates,
    standing,
    verdicts,
)
from gin_sim.simulator.driver.job import Job
from gin_sim.simulator.driver.tallies import Tally
from gin_sim.simulator.engine.records import Floats


def _by_entrant(job: Job, tally: Tally, figures: Floats) -> Floats:
    """Each entrant's mean over the seats that it held, by group."""
    if job.against:
        return figures[:, 0]
    names = [entrant.name for entrant in job.entrants]
    held = np.array([[names.index(each.name) for each in t.players] for t in tally.stage.tables])
    return np.array([figures[held == entrant].mean(axis=0) for entrant in range(len(names))])


def summarise(job: Job, tally: Tally) -> Row:
    names, blocks = [entrant.name for entrant in job.entrants], tally.group_blocks
    table_wins = per_seat(job, tally, "wins")
    table_rates = seat_rates(job, tally, table_wins)
    wins = _by_entrant(job, tally, table_wins)
    rates = statistics.rate(wins, blocks)
    if job.against:
        rates = statistics.Estimate(*(part[:, 0] for part in table_rates))
    scores = _by_entrant(job, tally, per_seat(job, tally, "final_scores"))
    scores_estimate = statistics.mean(scores, blocks)

    a, b = np.triu_indices(len(names), 1)
    pairs = [
        {"a": names[first], "b": names[second]} | verdict
        for first, second, verdict in zip(a, b, verdicts(wins[a] - wins[b], blocks), strict=True)
    ]
    ranking = sorted(range(len(names)), key=lambda at: (-rates.value[at].round(12), names[at]))
    leader = names[ranking[0]]
    close = {leader}.union(
        *(
            {p["a"], p["b"]}
            for p in pairs
            if p["verdict"] == "unclear" and leader in (p["a"], p["b"])
        )
    )
    return {
        "against": [player.name for player in job.against],
        "players": [
            {
                "name": names[at],
                **standing(rates, scores_estimate, at),
                "contender": names[at] in close,
            }
            for at in ranking
        ],
        "pairs": pairs,
        "tables": [
            {
                "games": tally.blocks * job.games_per_block(table),
                "players": [
                    {"name": player.name} | columns(table_rates, (number, at), "win_rate")
                    for at, player in enumerate(table.players)
                ],
            }
            for number, table in enumerate(tally.stage.tables)
        ],
        "reversals": []
        if job.against
        else _reversals(tally, table_wins, [names[at] for at in ranking]),
    }


def _reversals(tally: Tally, wins: Floats, ranking: list[str]) -> list[Row]:
    """The tables at which the lower-ranked of two is surely ahead, with who sat third."""
    meetings: dict[tuple[int, str, str], tuple[int, int]] = {}
    for number, table in enumerate(tally.stage.tables):
        for (i, upper), (j, lower) in itertools.permutations(enumerate(table.players), 2):
            if len(table.players) == 3 and ranking.index(upper.name) < ranking.index(lower.name):
                meetings[number, upper.name, lower.name] = i, j
    if not meetings:
        return []
    gaps = np.array([wins[key[0], j] - wins[key[0], i] for key, (i, j) in meetings.items()])
    tests = verdicts(gaps, tally.group_blocks)
    return [
        {
            "ahead": lower,
            "behind": upper,
            "third": tally.stage.tables[number].players[3 - i - j].name,
        }
        | {key: test[key] for key in ("difference", "low", "high")}
        for ((number, upper, lower), (i, j)), test in zip(meetings.items(), tests, strict=True)
        if test["verdict"] == "a"
    ]

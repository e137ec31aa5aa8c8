"""A comparison of entrants: the ranking, the pairs, and each table's own result."""

import itertools

import numpy as np

from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import Measure, mean_scores, per_seat, rates, widest
from gin_sim.simulator.stats.summaries import Row


def _by_entrant(job: Job, tally: Tally, figures: Floats) -> Floats:
    """Each entrant's mean over the seats that it held, by group."""
    if job.against:
        return figures[:, 0]
    names = [entrant.name for entrant in job.entrants]
    held = np.array([[names.index(each.name) for each in t.players] for t in tally.stage.tables])
    return np.array([figures[held == entrant].mean(axis=0) for entrant in range(len(names))])


def _sums(measure: Measure) -> Floats:
    return _by_entrant(measure.job, measure.tally, measure.by_seat)


def _entrants(measure: Measure) -> Estimate:
    if measure.job.against:
        return Estimate(*(part[:, 0] for part in measure.at_seats))
    return measure.estimate(_sums(measure))


def _ranking(measure: Measure) -> list[int]:
    values, entrants = _entrants(measure).value.round(12), measure.job.entrants
    return sorted(range(len(entrants)), key=lambda at: (-values[at], entrants[at].spec))


def _pairs(measure: Measure) -> list[Row]:
    names, sums = [entrant.name for entrant in measure.job.entrants], _sums(measure)
    a, b = np.triu_indices(len(names), 1)
    return [
        {"a": names[first], "b": names[second]} | verdict
        for first, second, verdict in zip(a, b, measure.verdicts(sums[a] - sums[b]), strict=True)
    ]


def summarise(job: Job, tally: Tally) -> Row:
    measure, names = Measure(job, tally), [entrant.name for entrant in job.entrants]
    pairs, ranking = _pairs(measure), _ranking(measure)
    unclear = [{pair["a"], pair["b"]} for pair in pairs if pair["verdict"] == "unclear"]
    leader = names[ranking[0]]
    close = {leader}.union(*(pair for pair in unclear if leader in pair))

    rate, seat_rate = rates(job, tally, _entrants), rates(job, tally, lambda each: each.at_seats)
    score = mean_scores(_by_entrant(job, tally, per_seat(job, tally, "final_scores")), tally)
    return ({"clear": is_clear(job, tally)} if job.until_clear else {}) | {
        "against": [player.name for player in job.against],
        "players": [
            {"name": names[at]} | rate(at) | score(at) | {"contender": names[at] in close}
            for at in ranking
        ],
        "pairs": pairs,
        "tables": [
            {
                "games": tally.blocks * job.games_per_block(table),
                "players": [
                    {"name": player.name} | seat_rate((number, at))
                    for at, player in enumerate(table.players)
                ],
            }
            for number, table in enumerate(tally.stage.tables)
        ],
        "reversals": [] if job.against else _reversals(measure, [names[at] for at in ranking]),
    }


def is_clear(job: Job, tally: Tally) -> bool:
    """Whether one entrant is surely better than each of the others."""
    winners = [pair.get(pair["verdict"]) for pair in _pairs(Measure(job, tally))]
    return any(winners.count(each.name) == len(job.entrants) - 1 for each in job.entrants)


def margin(job: Job, tally: Tally) -> float:
    """The widest of any figure that the ranking reports, or difference of two."""
    measure = Measure(job, tally)
    gaps = np.array(
        [[pair[key] for key in ("difference", "low", "high")] for pair in _pairs(measure)]
    )
    return widest(job, _entrants(measure), measure.at_seats, Estimate(*gaps.T))


def by_other_objective(state: JobState) -> tuple[str, Row] | None:
    """The entrant that the other objective clearly puts ahead of the leader, and its lead."""
    measure = Measure(state.job, state.counted[0])
    choice = measure.other.clear_choice(_sums(measure.other), _ranking(measure)[0])
    return choice and (state.job.entrants[choice[0]].name, choice[1])


def _reversals(measure: Measure, ranking: list[str]) -> list[Row]:
    """The tables at which the lower-ranked of two is surely ahead, with who sat third."""
    tables, sums = measure.tally.stage.tables, measure.by_seat
    meetings: dict[tuple[int, str, str], tuple[int, int]] = {}
    for number, table in enumerate(tables):
        for (i, upper), (j, lower) in itertools.permutations(enumerate(table.players), 2):
            if len(table.players) == 3 and ranking.index(upper.name) < ranking.index(lower.name):
                meetings[number, upper.name, lower.name] = i, j
    if not meetings:
        return []
    gaps = np.array([sums[key[0], j] - sums[key[0], i] for key, (i, j) in meetings.items()])
    tests = measure.verdicts(gaps)
    return [
        {"ahead": lower, "behind": upper, "third": tables[number].players[3 - i - j].name}
        | {key: test[key] for key in ("difference", "low", "high")}
        for ((number, upper, lower), (i, j)), test in zip(meetings.items(), tests, strict=True)
        if test["verdict"] == "a"
    ]

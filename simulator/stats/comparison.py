"""The results of `compare`: the ranking of its entrants, their pairs, and each table's own result.

Either the entrants meet each other at every table that can be made of them, or each has a table of
its own, where it is player 0 and `job.against` are the others. Sums are kept for each *group* of
deals, which is the last axis of an array, and an error comes from how the groups differ.

A *tally* holds those sums, and a `Measure` reads a tally under one objective: wins or net points.
"""

import itertools
from typing import NamedTuple

import numpy as np

from gin_sim.simulator.engine.rules import SEAT_SUM
from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.stats import intervals, ratings
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import (
    BothObjectives,
    Measure,
    columns,
    per_seat,
    score_columns,
    widest,
)
from gin_sim.simulator.stats.summaries import Row

TIE_DECIMALS = 12  # results that agree to so many places are equal, but for rounding
LEAST_MISFIT = 0.02  # in a win rate. Ratings that miss by less still describe the results well


def summarise(job: Job, tally: Tally) -> Row:
    """Return the keys that `compare` adds to a job's JSON."""
    measure = Measure(job, tally)
    ranking = _ranking(measure)
    pairs = _pairs(measure)

    summary: Row = {}
    if job.until_clear:  # the job was asked to stop as soon as the best entrant is known
        summary["clear"] = is_clear(job, tally)
    summary["against"] = [player.name for player in job.against]
    summary["players"] = _ranked_players(job, tally, ranking, pairs)
    summary["pairs"] = pairs
    summary["tables"] = _tables(job, tally)
    summary["reversals"] = [] if job.against else _reversals(measure, ranking)
    if not job.against:
        _add_ratings(summary, job, tally, ranking)
    return summary


def is_clear(job: Job, tally: Tally) -> bool:
    """Say whether one entrant is surely better than each of the others."""
    pairs = _pairs(Measure(job, tally))
    # A clear verdict, "a" or "b", is also the key of the winner's name.
    winners = [pair[pair["verdict"]] for pair in pairs if pair["verdict"] != "unclear"]
    rivals = len(job.entrants) - 1
    return any(winners.count(entrant.name) == rivals for entrant in job.entrants)


def margin(job: Job, tally: Tally) -> float:
    """Return the widest margin of any entrant, any seat at a table, or any pair's difference."""
    measure = Measure(job, tally)
    pairs = _pairs(measure)
    differences = Estimate(
        value=np.array([pair["difference"] for pair in pairs]),
        low=np.array([pair["low"] for pair in pairs]),
        high=np.array([pair["high"] for pair in pairs]),
    )
    return widest(job, _entrants_estimate(measure), measure.at_seats, differences)


def by_other_objective(state: JobState) -> tuple[str, Row] | None:
    """Return the entrant that the other objective clearly puts above the leader, and its lead."""
    measure = Measure(state.job, state.counted[0])
    leader = _ranking(measure)[0]
    choice = measure.other.clear_choice(_entrants_sums(measure.other), instead_of=leader)
    if choice is None:
        return None
    entrant, lead = choice
    return state.job.entrants[entrant].name, lead


def _by_entrant(job: Job, tally: Tally, figures: Floats) -> Floats:
    """Turn figures by table, player and group into each entrant's mean over its seats, by group."""
    if job.against:
        return figures[:, 0]
    seated = _seated(job, tally)
    entrants = range(len(job.entrants))
    return np.array([figures[seated == entrant].mean(axis=0) for entrant in entrants])


def _seated(job: Job, tally: Tally) -> Ints:
    """Return the entrant at each table and place of a round robin."""
    names = [entrant.name for entrant in job.entrants]
    return np.array(
        [[names.index(player.name) for player in table.players] for table in tally.stage.tables]
    )


def _entrants_sums(measure: Measure) -> Floats:
    return _by_entrant(measure.job, measure.tally, measure.by_seat)


def _entrants_estimate(measure: Measure) -> Estimate:
    if measure.job.against:
        value, low, high = measure.at_seats  # which knows where a result is exact
        return Estimate(value[:, 0], low[:, 0], high[:, 0])
    return measure.estimate(_entrants_sums(measure))


def _ranking(measure: Measure) -> list[int]:
    """Return the entrants' numbers, the best first. Ties go by SPEC, and not by the typed order."""
    entrants = measure.job.entrants
    results = _entrants_estimate(measure).value.round(TIE_DECIMALS)
    return sorted(range(len(entrants)), key=lambda at: (-results[at], entrants[at].spec))


def _pairs(measure: Measure) -> list[Row]:
    """Return a row for each pair of entrants, `a` and `b`, with their difference and verdict."""
    names = [entrant.name for entrant in measure.job.entrants]
    sums = _entrants_sums(measure)
    firsts, seconds = np.triu_indices(len(names), 1)  # every pair, once
    tests = measure.verdicts(sums[firsts] - sums[seconds])
    return [
        {"a": names[first], "b": names[second], **test}
        for first, second, test in zip(firsts, seconds, tests, strict=True)
    ]


def _ranked_players(job: Job, tally: Tally, ranking: list[int], pairs: list[Row]) -> list[Row]:
    """Return a row for each entrant, best first. A *contender* cannot be told from the leader."""
    leader = job.entrants[ranking[0]].name
    contenders = {leader}
    for pair in pairs:
        if pair["verdict"] == "unclear" and leader in (pair["a"], pair["b"]):
            contenders |= {pair["a"], pair["b"]}

    results = BothObjectives(job, tally, _entrants_estimate)
    score_sums = _by_entrant(job, tally, per_seat(job, tally, "final_scores"))
    scores = intervals.mean(score_sums, tally.group_blocks)
    return [
        {
            "name": job.entrants[entrant].name,
            **results.columns(entrant),
            **score_columns(scores, entrant),
            "contender": job.entrants[entrant].name in contenders,
        }
        for entrant in ranking
    ]


def _tables(job: Job, tally: Tally) -> list[Row]:
    """Return each table's own result."""
    results = BothObjectives(job, tally, lambda measure: measure.at_seats)
    rows = []
    for number, table in enumerate(tally.stage.tables):
        players = [
            {"name": player.name, **results.columns((number, place))}
            for place, player in enumerate(table.players)
        ]
        rows.append({"games": tally.blocks * job.games_per_block(table), "players": players})
    return rows


def _add_ratings(summary: Row, job: Job, tally: Tally, ranking: list[int]) -> None:
    """Give each player of a round robin its rating, and say where the ratings fit badly."""
    fitted = _fitted_ratings(job, tally)
    estimate = fitted.estimate
    if job.until_clear:
        estimate = intervals.at_any_time(estimate, tally.group_blocks, -np.inf, np.inf)
    for player, entrant in zip(summary["players"], ranking, strict=True):
        player |= columns(estimate, entrant, "rating", "rating_")
    summary["rating_misfit"] = _worst_misfit(Measure(job, tally, "wins"), fitted.chances)


def _in_order_of_seating(job: Job, tally: Tally) -> tuple[Ints, Ints]:
    """Number the entrants as they are seated, so that the typed order changes no last digit.

    Returns each entrant's new number, and the new number at each table and place.
    """
    number_of = np.argsort(job.settings["order"])
    return number_of, number_of[_seated(job, tally)]


def _fitted_ratings(job: Job, tally: Tally) -> ratings.Ratings:
    number_of, seated = _in_order_of_seating(job, tally)
    wins = tally.totals["wins"][..., : job.seats].transpose(0, 2, 1)  # by table, place and group
    estimate, chances = ratings.fit(seated, wins, tally.group_blocks)
    by_entrant = Estimate(*(figures[number_of] for figures in estimate))
    return ratings.Ratings(by_entrant, chances)


def cut_off(state: JobState) -> list[str]:
    """Return the entrants of a round robin who won no game against the rest, or lost none."""
    job = state.job
    tally = state.counted[0]
    number_of, seated = _in_order_of_seating(job, tally)
    wins = tally.totals["wins"][..., : job.seats].sum(axis=1)  # by table and place
    is_cut_off = ratings.cut_off(seated, wins)[number_of]
    return [entrant.name for entrant in itertools.compress(job.entrants, is_cut_off)]


def _worst_misfit(wins: Measure, chances: Floats) -> Row | None:
    """Return the seat whose win rate is furthest from the ratings' chance, if that is clearly far.

    `chances` is by table and place.
    """
    finished = wins.by_seat.sum(axis=1, keepdims=True)
    misses = wins.by_seat - chances[..., None] * finished  # by table, place and group
    tests = wins.verdicts(misses.reshape(chances.size, -1))
    clear_misses = np.array([test["difference"] * (test["verdict"] != "unclear") for test in tests])
    worst = int(abs(clear_misses).argmax())
    if abs(clear_misses[worst]) < LEAST_MISFIT:
        return None
    table, place = divmod(worst, wins.job.seats)
    against = [player.name for player in wins.tally.stage.tables[table].players]
    player = against.pop(place)
    result = wins.columns(wins.at_seats, (table, place))
    expected = result["win_rate"] - float(clear_misses[worst])
    return {"player": player, "against": against, **result, "expected": expected}


class _Meeting(NamedTuple):
    """Two entrants at a table of three, by their places at it."""

    table: int
    higher: int  # the one who ranks higher overall
    lower: int


def _meetings(job: Job, tally: Tally, ranking: list[int]) -> list[_Meeting]:
    """Return each pair of different entrants at each table, if three play."""
    if job.seats < 3:
        return []
    rank_of = {job.entrants[entrant].name: rank for rank, entrant in enumerate(ranking)}
    meetings = {}  # by table and ranks, so that an entrant who has two seats counts once
    for number, table in enumerate(tally.stage.tables):
        ranks = [rank_of[player.name] for player in table.players]
        for higher, lower in itertools.permutations(range(job.seats), 2):
            if ranks[higher] < ranks[lower]:
                meetings[number, ranks[higher], ranks[lower]] = _Meeting(number, higher, lower)
    return list(meetings.values())


def _reversals(measure: Measure, ranking: list[int]) -> list[Row]:
    """Return the cases in which an entrant surely beats a higher-ranked entrant at one table."""
    meetings = _meetings(measure.job, measure.tally, ranking)
    if not meetings:
        return []
    sums = measure.by_seat  # by table, place and group
    leads_of_lower = [sums[table, lower] - sums[table, higher] for table, higher, lower in meetings]
    tests = measure.verdicts(np.array(leads_of_lower))

    reversals = []
    for meeting, test in zip(meetings, tests, strict=True):
        lower_is_surely_ahead = test["verdict"] == "a"  # "a" means a clearly positive lead
        if not lower_is_surely_ahead:
            continue
        players = measure.tally.stage.tables[meeting.table].players
        third = SEAT_SUM - meeting.higher - meeting.lower  # the places 0, 1 and 2 have this sum
        reversals.append(
            {
                "ahead": players[meeting.lower].name,
                "behind": players[meeting.higher].name,
                "third": players[third].name,
                "difference": test["difference"],
                "low": test["low"],
                "high": test["high"],
            }
        )
    return reversals

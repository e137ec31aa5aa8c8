"""Who won at one table, and whether anybody is clearly ahead."""

import itertools

import numpy as np

from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import Measure, mean_scores, per_game, rates, widest
from gin_sim.simulator.stats.summaries import Row, Standings


def _players(measure: Measure) -> Estimate:
    return measure.estimate(measure.by_player[0])


def players(job: Job, tally: Tally) -> list[Row]:
    rate, score = (
        rates(job, tally, _players),
        mean_scores(per_game(job, tally, "final_scores")[0], tally),
    )
    wins = tally.totals["wins"][0].sum(axis=0)
    return [
        {"name": player.name, "wins": int(wins[at])} | rate(at) | score(at)
        for at, player in enumerate(job.entrants)
    ]


def counts(tally: Tally) -> Row:
    groups = tally.details["groups"][0]
    outcomes = [*groups["hands"].sum(axis=(0, 1, 2)).tolist(), int(groups["void_hands"].sum()) // 2]
    hands = {"total": sum(outcomes)} | {key: int(groups[key].sum()) for key in ("turns", "points")}
    hands |= {outcome.name.lower(): outcomes[outcome] for outcome in Outcome}
    return {"shutouts": int(groups["shutouts"].sum()), "hands": hands}


def margin(job: Job, tally: Tally) -> float:
    return widest(job, _players(Measure(job, tally)))


def standings_at(state: JobState) -> Standings:
    job, tally = state.job, state.counted[0]
    measure, twins = Measure(job, tally), job.twins(tally.stage.tables[0])
    seats, own = measure.by_seat[0], measure.by_player[0]
    order = sorted(range(job.seats), key=lambda at: (-seats[at].sum(), twins[at], -own[at].sum()))
    ranked = list(dict.fromkeys(twins[at] for at in order))
    pairs = list(itertools.combinations(ranked, 2))
    if not pairs:
        return Standings(order, [], None)
    tests = measure.verdicts(np.array([seats[a] - seats[b] for a, b in pairs]))
    choice = measure.other.clear_choice(measure.other.by_seat[0][ranked], 0)
    return Standings(order, tests[: len(ranked) - 1], choice and (ranked[choice[0]], choice[1]))

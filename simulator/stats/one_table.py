"""The results of `run` and `odds`: who won at one table, and whether anybody is clearly ahead.

Sums are kept for each *group* of deals, and an error comes from how the groups differ. *Twins* are
players with the same strategy and parameters. An array's first axis is the table, so it is 0 here.
"""

import itertools

import numpy as np

from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import (
    BothObjectives,
    Measure,
    per_game,
    score_columns,
    widest,
)
from gin_sim.simulator.stats.summaries import Row, Standings


def _players_estimate(measure: Measure) -> Estimate:
    return measure.estimate(measure.by_player[0])


def players(job: Job, tally: Tally) -> list[Row]:
    """Return a row for each player, with its wins, win rate, net points and mean score."""
    wins = tally.totals["wins"][0].sum(axis=0)
    results = BothObjectives(job, tally, _players_estimate)
    scores = intervals.mean(per_game(job, tally, "final_scores")[0], tally.group_blocks)
    return [
        {
            "name": player.name,
            "wins": int(wins[place]),
            **results.columns(place),
            **score_columns(scores, place),
        }
        for place, player in enumerate(job.entrants)
    ]


def counts(tally: Tally) -> Row:
    """Return the totals of shutouts, and of hands with their turns, points and outcomes."""
    groups = tally.details["groups"][0]
    won_hands = groups["hands"].sum(axis=(0, 1, 2)).tolist()  # over groups, winners and losers
    void_hands = int(groups["void_hands"].sum()) // 2  # both of its players have counted each
    by_outcome = [*won_hands, void_hands]
    hands = {
        "total": sum(by_outcome),
        "turns": int(groups["turns"].sum()),
        "points": int(groups["points"].sum()),
    }
    for outcome in Outcome:
        hands[outcome.name.lower()] = by_outcome[outcome]
    return {"shutouts": int(groups["shutouts"].sum()), "hands": hands}


def margin(job: Job, tally: Tally) -> float:
    """Return the widest margin of any player's result."""
    return widest(job, _players_estimate(Measure(job, tally)))


def standings_at(state: JobState) -> Standings:
    """Rank the players, and test the leading strategy against each of the others."""
    job = state.job
    tally = state.counted[0]  # the sums of the job's only stage
    measure = Measure(job, tally)
    own_sums = measure.by_player[0]
    strategy_sums = measure.by_seat[0]  # like `own_sums`, but each twin has the twins' mean
    # A strategy is known by the first player who uses it: (0, 1, 1) for players A, B, B.
    first_twin = job.twins(tally.stage.tables[0])

    def best_first(player: int) -> tuple[float, int, float]:
        """Sort by the strategy's result, keep twins together, and put the better twin first."""
        strategy_total = strategy_sums[player].sum()
        own_total = own_sums[player].sum()
        return -strategy_total, first_twin[player], -own_total

    order = sorted(range(job.seats), key=best_first)
    strategy_by_rank = [first_twin[player] for player in order]
    strategies = list(dict.fromkeys(strategy_by_rank))  # each strategy once, with the best first
    if len(strategies) == 1:
        return Standings(order, leads=[], by_other_objective=None)

    # Every pair is tested, since any strategy might have led. The leader's own pairs come first.
    pairs = itertools.combinations(strategies, 2)
    differences = np.array([strategy_sums[a] - strategy_sums[b] for a, b in pairs])
    tests = measure.verdicts(differences)
    leads = tests[: len(strategies) - 1]

    # The other objective (net points for wins, or wins for net points) may prefer another strategy.
    other_sums_by_rank = measure.other.by_seat[0][strategies]
    leaders_rank = 0
    choice = measure.other.clear_choice(other_sums_by_rank, instead_of=leaders_rank)
    if choice is None:
        return Standings(order, leads, by_other_objective=None)
    rank, lead = choice
    return Standings(order, leads, by_other_objective=(strategies[rank], lead))

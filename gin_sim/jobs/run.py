"""`run`: who wins at one table, and how."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

from gin_sim.defaults import DEFAULT_GAMES, LINE_UP, LINE_UP_GAMES
from gin_sim.options import Options, fixed_rules, takes_options
from gin_sim.reports.findings.one_table import who_leads
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listings import course, knocking, scoring, winning
from gin_sim.reports.study import Study
from gin_sim.requests import check_one_table, new_request
from gin_sim.running.kinds import Kind
from gin_sim.running.launch import launch
from gin_sim.running.results import Results
from gin_sim.running.stages import Stages
from gin_sim.simulator.analysis import one_table
from gin_sim.simulator.analysis.measures import Row
from gin_sim.simulator.analysis.rows import Standing, Summary
from gin_sim.simulator.driver.job import Job, Stage, Table
from gin_sim.simulator.driver.tallies import JobState
from gin_sim.specs import Spec, listed


class Entrant(Standing):
    wins: int


class Hands(TypedDict):
    total: int
    turns: int
    points: int
    knock: int
    undercut: int
    gin: int
    void: int


class RunSummary(Summary):
    players: list[Entrant]
    shutouts: int
    hands: Hands


@takes_options
def run(specs: Sequence[Spec] = (), **options: Unpack[Options]) -> Results[RunSummary]:
    """Play one table.

    Args:
        specs: A strategy for each seat. With none, a built-in line-up plays a short run.

    Example:
        >>> results = gin_sim.run(["Ann=simple:limit=5", "simple", "simple"], games=3000, seed=1)
        >>> results.summary["players"][0]["wins"]
        459
    """
    games = DEFAULT_GAMES["run"]
    if not specs:
        seats = fixed_rules(options.get("rules"), options.get("rule"))["players"]
        specs, games = LINE_UP[: int(seats)], LINE_UP_GAMES
    return launch(new_request("run", listed(specs), (), options, games), options)


def _plan(job: Job, stages: Stages) -> None:
    stages.play(Stage("main", job.seed, [Table(job.entrants)], detailed=True), job.games)


def _summarise(state: JobState) -> Row:
    tally = state.counted[0]
    return {"players": one_table.players(state.job, tally)} | one_table.counts(tally)


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.charts import course, knocking, scoring, winning

    wins, knocks, points, play = "Win rates", "Knocking", "Points", "The course of play"
    by_seat = [] if study.job.start else [ChartEntry("seats", wins, winning.by_seat, ("seats",))]
    scores = ("score_quantiles", "final_scores", "margins")
    return [
        ChartEntry("win_rates", wins, winning.win_rates, ("players",)),
        *by_seat,
        ChartEntry("settling", wins, winning.settling, ("settling", "players")),
        ChartEntry("knock_deadwood", knocks, knocking.by_deadwood, ("knock_deadwood",)),
        ChartEntry("knock_turns", knocks, knocking.by_turn, ("knock_turns",)),
        ChartEntry("knock_grid", knocks, knocking.by_deadwood_and_turn, ("knock_grid",)),
        ChartEntry("hand_points", points, scoring.hand_points, ("hand_quantiles", "hand_points")),
        ChartEntry("scores", points, scoring.scores, scores),
        ChartEntry("point_flow", points, scoring.point_flow, ("point_flow",)),
        ChartEntry("shutouts", points, scoring.shutouts, ("shutouts",)),
        ChartEntry("outcomes", play, course.outcomes, ("outcomes",)),
        ChartEntry("hands_played", play, course.hands_played, ("hands_played",)),
        ChartEntry("lengths", play, course.lengths, ("lengths", "hand_turns", "game_hands")),
    ]


KIND = Kind(
    check=check_one_table,
    plan=_plan,
    summarise=_summarise,
    margin=one_table.margin,
    saves_games=True,
    layout=Layout(
        finding=who_leads,
        tables=(
            *(winning.players, winning.seats, winning.settling),
            *(knocking.knock_deadwood, knocking.knock_turns, knocking.knock_grid),
            *(scoring.hand_points, scoring.hand_quantiles, scoring.final_scores, scoring.margins),
            *(scoring.score_quantiles, scoring.point_flow, scoring.shutouts),
            *(course.outcomes, course.hands_played, course.hand_turns, course.game_hands),
            course.lengths,
        ),
        at_a_glance=lambda study: [winning.players(study), course.outcomes(study)],
        charts=_charts,
    ),
)

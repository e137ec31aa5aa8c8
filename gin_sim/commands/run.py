"""`run`: who wins at one table, and how."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

from gin_sim.commands.launch import launch
from gin_sim.job_kind import JobKind
from gin_sim.reports.run import LAYOUT
from gin_sim.request.defaults import DEFAULT_GAMES, LINE_UP, LINE_UP_GAMES
from gin_sim.request.job_request import check_one_table, new_request
from gin_sim.request.options import Options, fixed_rules, takes_options
from gin_sim.request.specs import Spec, listed
from gin_sim.results import Results
from gin_sim.simulator.job.manifest import Job, Stage, Table
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.stats import one_table
from gin_sim.simulator.stats.details import DETAILS
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.details.seats import seats as results_by_seat
from gin_sim.simulator.stats.summaries import Row, Standing, Summary


class Entrant(Standing):
    wins: int
    """The games that it won."""


class Hands(TypedDict):
    total: int
    """The hands that were played."""
    turns: int
    """Their turns, of both players."""
    points: int
    """The points that they scored."""
    knock: int
    """How many the knocker won."""
    undercut: int
    """How many were undercuts."""
    gin: int
    """How many ended in gin."""
    void: int
    """How many were void."""


class SeatResult(TypedDict):
    """The games that one player, or everybody, began in one seat. With none, the rates are None."""

    player: str
    """The player, or `(everybody)`."""
    seat: int
    """0 moves first, 1 deals and 2 sits out."""
    games: int
    """The games that it began in this seat."""
    wins: int
    """How many of them it won."""
    win_rate: float | None
    """Their share. Null if there were no such games."""
    low: float | None
    high: float | None
    net_points: float | None
    """Net points a game, in those games."""
    net_points_low: float | None
    net_points_high: float | None


class RunSummary(Summary):
    players: list[Entrant]
    """The players, in the order given."""
    seats: list[SeatResult]
    """The results by seat, for everybody and then for each player."""
    shutouts: int
    """The games in which somebody was shut out."""
    hands: Hands
    """Counts over all the games."""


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
        specs = LINE_UP[: int(seats)]
        games = LINE_UP_GAMES
    request = new_request("run", listed(specs), against=(), options=options, default_games=games)
    return launch(KIND, request, options)


def _plan(job: Job, stages: Stages) -> None:
    stages.play(Stage("main", job.seed, [Table(job.entrants)], detailed=True), job.games)


def _summarise(state: JobState) -> Row:
    tally = state.counted[0]
    return {
        "players": one_table.players(state.job, tally),
        "seats": results_by_seat(Counts(state)),
        **one_table.counts(tally),
    }


KIND = JobKind(
    name="run",
    check=check_one_table,
    plan=_plan,
    summarise=_summarise,
    margin=one_table.margin,
    saves_games=True,
    figures={"standings": one_table.standings_at, **DETAILS},
    layout=LAYOUT,
)

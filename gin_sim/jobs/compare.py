"""`compare`: rank strategies, and say which differences are real."""

import itertools
import math
from collections.abc import Sequence
from typing import Literal, TypedDict, Unpack

import msgspec
from msgspec.structs import replace

from gin_sim.defaults import DEFAULT_GAMES
from gin_sim.options import (
    Numbers,
    Options,
    read_objective,
    read_start,
    refuse_ranges,
    takes_options,
)
from gin_sim.reports.findings.comparison import reversals, who_is_best
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listings import ranking
from gin_sim.reports.listings.columns import Listing
from gin_sim.reports.study import Study
from gin_sim.requests import new_request
from gin_sim.running.kinds import Kind
from gin_sim.running.launch import launch
from gin_sim.running.results import Results
from gin_sim.running.stages import Stages
from gin_sim.simulator.analysis import comparison
from gin_sim.simulator.analysis.rows import Difference, Rates, Standing, Summary
from gin_sim.simulator.driver.checks import refuse_too_many
from gin_sim.simulator.driver.job import (
    Job,
    Saved,
    Stage,
    Table,
)
from gin_sim.simulator.errors import BadInput
from gin_sim.specs import Spec, listed

MOST_ENTRANTS = 200


class Ranked(Standing):
    contender: bool


class Pair(Difference):
    a: str
    b: str
    p: float
    verdict: Literal["a", "b", "unclear"]


class Seated(Rates):
    name: str


class TableResult(TypedDict):
    games: int
    players: list[Seated]


class Reversal(Difference):
    ahead: str
    behind: str
    third: str


class CompareSummary(Summary):
    against: list[str]
    players: list[Ranked]
    pairs: list[Pair]
    tables: list[TableResult]
    reversals: list[Reversal]


class Settings(Saved, frozen=True):
    order: list[int]  # in which the entrants are seated, so that the typed order changes nothing


@takes_options
def compare(
    specs: Sequence[Spec],
    against: Spec | Sequence[Spec] = (),
    *,
    objective: str = "wins",
    scores: Numbers | None = None,
    dealer: int | str | None = None,
    resting: int | str | None = None,
    boxes: Numbers | None = None,
    **options: Unpack[Options],
) -> Results[CompareSummary]:
    """Rank strategies.

    Args:
        specs: The entrants. They meet at every table that can be made of them.
        against: A fixed field, which each entrant plays in turn instead. One fills every seat.
        objective: What to rank by: "wins", or net "points".
        scores: Start in mid-game, with these. The player under test is 0, and `against` 1 and 2.
        dealer: Who deals the next hand, in that order.
        resting: Who sits it out, if three play.
        boxes: The hands that each has won so far.

    Example:
        >>> results = gin_sim.compare(["simple:limit=2", "simple"], games=600, objective="points")
        >>> results.summary["players"][0]["name"]
        'simple'
    """
    _check_count(len(listed(specs)))  # before any of them is loaded
    job, strategies = new_request("compare", specs, against, options, DEFAULT_GAMES["compare"])
    job = replace(
        job,
        objective=read_objective(objective),
        start=read_start(job.rules, scores, dealer, resting, boxes),
        settings={"order": sorted(range(len(specs)), key=lambda at: job.entrants[at].spec)},
    )
    return launch((job, strategies), options)


def _check_count(entrants: int) -> None:
    if not 2 <= entrants <= MOST_ENTRANTS:
        raise BadInput(f"compare takes from 2 to {MOST_ENTRANTS} strategies, not {entrants}.")


def _check(job: Job) -> None:
    _check_count(len(job.entrants))
    refuse_ranges(job.axes)
    if sorted(msgspec.convert(job.settings, Settings).order) != list(range(len(job.entrants))):
        raise BadInput("The order of the entrants must name each of them once.")
    if job.start and not job.against:
        raise BadInput(
            "From a position the seats are unequal, so say whom you play: --against SPEC."
        )
    if not job.against:
        refuse_too_many(math.comb(len(job.entrants), job.seats))
    for first, second in itertools.combinations(job.entrants, 2):
        if job.identity(first) == job.identity(second):
            raise BadInput(f"{first.name} and {second.name} are the same entrant. Leave one out.")
        if first.name == second.name:
            raise BadInput(f"Two entrants are named {first.name}. Give each its own name.")


def _plan(job: Job, stages: Stages) -> None:
    entrants = [job.entrants[at] for at in job.settings["order"]]
    if job.against:
        lineups = [job.facing(entrant) for entrant in job.entrants]
    elif len(entrants) < job.seats:
        a, b = entrants
        lineups = [[a, a, b], [a, b, b]]
    else:
        lineups = list(map(list, itertools.combinations(entrants, job.seats)))
    stages.play(Stage("main", job.seed, list(map(Table, lineups))), job.games)


def _at_a_glance(study: Study) -> list[Listing]:
    chosen = [ranking.players(study), ranking.pairs(study), ranking.reversals(study)]
    return chosen if study.job.against else [*chosen, ranking.tables(study)]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.charts import ranking

    return [
        ChartEntry("ranking", "Comparison", ranking.ranking, ("players",)),
        ChartEntry("pairs", "Comparison", ranking.pairs, ("pairs",)),
    ]


KIND = Kind(
    check=_check,
    plan=_plan,
    summarise=lambda state: comparison.summarise(state.job, state.counted[0]),
    margin=comparison.margin,
    layout=Layout(
        finding=who_is_best,
        remarks=reversals,
        tables=(ranking.players, ranking.pairs, ranking.reversals, ranking.tables),
        at_a_glance=_at_a_glance,
        charts=_charts,
    ),
)

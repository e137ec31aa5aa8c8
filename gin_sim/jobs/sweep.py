"""`sweep`: play every value of one range, or of two."""

import itertools
import math
from collections.abc import Sequence
from typing import TypedDict, Unpack

from msgspec.structs import replace

from gin_sim.defaults import DEFAULT_GAMES
from gin_sim.options import Numbers, Options, read_objective, read_start, takes_options
from gin_sim.reports.findings.sweeps import close_points, which_is_best
from gin_sim.reports.layout import MOST_LINES_AT_A_GLANCE, ChartEntry, Layout
from gin_sim.reports.listings import varying
from gin_sim.reports.listings.columns import Listing
from gin_sim.reports.study import Study
from gin_sim.requests import check_one_against_others, new_request
from gin_sim.running.kinds import Kind
from gin_sim.running.launch import launch
from gin_sim.running.results import Results
from gin_sim.running.stages import Stages
from gin_sim.simulator.analysis import sweeps
from gin_sim.simulator.analysis.rows import Point, Summary
from gin_sim.simulator.driver.checks import refuse_too_many
from gin_sim.simulator.driver.job import Job, Stage, on_fresh_deals, table_at
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import Value
from gin_sim.specs import Spec


class SweptPoint(Point):
    highest: bool
    contender: bool


class OwnBestReply(TypedDict):
    name: str
    values: dict[str, Value]
    highest: bool
    clear: bool


class SweepSummary(Summary):
    points: list[SweptPoint]
    best: list[Point]
    own_best_replies: list[OwnBestReply]


@takes_options
def sweep(
    spec: Spec,
    against: Spec | Sequence[Spec],
    *,
    objective: str = "wins",
    scores: Numbers | None = None,
    dealer: int | str | None = None,
    resting: int | str | None = None,
    boxes: Numbers | None = None,
    **options: Unpack[Options],
) -> Results[SweepSummary]:
    """Play every value of one range or two, and measure the best again on fresh deals.

    Args:
        spec: The player under test. A range, such as `limit=0..9`, may be here,
            in an opponent or in `rule`.
        against: The opposition. One fills every other seat.
        objective: What to rank by: "wins", or net "points".
        scores: Start in mid-game, with these. The player under test is 0, and `against` 1 and 2.
        dealer: Who deals the next hand, in that order.
        resting: Who sits it out, if three play.
        boxes: The hands that each has won so far.

    Example:
        >>> results = gin_sim.sweep("simple:limit=3..9..3", against="simple", games=900)
        >>> results.summary["best"][0]["values"]
        {'limit': 9}
    """
    job, strategies = new_request("sweep", [spec], against, options, DEFAULT_GAMES["sweep"])
    start = read_start(job.rules, scores, dealer, resting, boxes)
    job = replace(job, objective=read_objective(objective), start=start)
    return launch((job, strategies), options)


def _check(job: Job) -> None:
    check_one_against_others(job)
    if not 1 <= len(job.axes) <= 2:
        raise BadInput(
            f"A sweep takes one range or two, such as limit=0..9; this has {len(job.axes)}."
        )
    refuse_too_many(math.prod(len(axis.values) for axis in job.axes))


def _plan(job: Job, stages: Stages) -> None:
    tables = [table_at(job, at) for at in itertools.product(*(axis.values for axis in job.axes))]
    contests = math.prod(len(axis.values) for axis in job.axes if axis.player != 0)
    tally = stages.play(Stage("main", job.seed, tables), job.games, contests * job.games)
    best = [tables[number] for number in sweeps.best_tables(job, tally)]
    stages.play(on_fresh_deals(job, best), job.games)


def _at_a_glance(study: Study) -> list[Listing]:
    points, best = varying.points(study), varying.best(study)
    if not (varying.choices(study) and best.length):
        return [points]
    return [points, best] if points.length <= MOST_LINES_AT_A_GLANCE else [best]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.charts import varying

    if study.job.axes[1:]:
        return [ChartEntry("grid", "Sweep", varying.grid, ("points",))]
    return [ChartEntry("curve", "Sweep", varying.curve, ("points", "best"))]


KIND = Kind(
    check=_check,
    plan=_plan,
    summarise=lambda state: sweeps.summarise(state.job, state.counted),
    margin=sweeps.margin,
    layout=Layout(
        finding=which_is_best,
        remarks=close_points,
        tables=(varying.points, varying.best),
        at_a_glance=_at_a_glance,
        charts=_charts,
    ),
)

"""`sweep`: play every value of one range, or of two.

Each range is an `Axis` of the job, and each combination of their values is a table.
"""

import itertools
import math
from collections.abc import Sequence
from typing import TypedDict, Unpack

import msgspec
from msgspec.structs import replace

from gin_sim.commands.launch import launch
from gin_sim.job_kind import JobKind
from gin_sim.reports.sweep import LAYOUT
from gin_sim.request.defaults import DEFAULT_GAMES
from gin_sim.request.job_request import check_one_against_others, new_request
from gin_sim.request.options import Numbers, Options, takes_options
from gin_sim.request.specs import Spec
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Axis, Job, Stage, on_fresh_deals, table_at
from gin_sim.simulator.job.rulebook import OPTIONS
from gin_sim.simulator.job.validation import refuse_too_many
from gin_sim.simulator.notation import Value
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.stats import sweeps
from gin_sim.simulator.stats.summaries import Point, Summary


class SweptPoint(Point):
    highest: bool
    """Whether it did best of the points with this opposition and these rules."""
    contender: bool
    """Whether it did best, or cannot be told from the point that did."""


class OwnBestReply(TypedDict):
    name: str
    """The player."""
    values: dict[str, Value]
    """The value of each of its swept parameters."""
    highest: bool
    """Whether it did best against itself."""
    clear: bool
    """Whether every other value did clearly worse."""


class SweepSummary(Summary):
    points: list[SweptPoint]
    """Every point of the ranges."""
    best: list[Point]
    """The best point for each opposition and set of rules, on fresh deals."""
    own_best_replies: list[OwnBestReply]
    """If an opponent has a range too: the points at which all play alike, and no other value
    clearly does better."""


class Declared(TypedDict):
    """What a range's rule or parameter means, and any bounds that a parameter has."""

    meaning: str
    bounds: list[float]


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
    job, strategies = new_request(
        "sweep",
        entrants=[spec],
        against=against,
        options=options,
        default_games=DEFAULT_GAMES["sweep"],
        objective=objective,
        position=(scores, dealer, resting, boxes),
    )
    # A report is made without loading any strategy, so the job keeps what those declare.
    declared = [_declared(job, strategies, axis) for axis in job.axes]
    job = replace(job, settings={"declared": declared})
    return launch(KIND, (job, strategies), options)


def _declared(job: Job, strategies: list[Strategy], axis: Axis) -> Declared:
    if axis.player is None:
        return {"meaning": OPTIONS[axis.key].help, "bounds": []}
    parameter = strategies[job.players[axis.player].strategy].parameters[axis.key]
    bounds = [float(end) for end in parameter.bounds or () if math.isfinite(end)]
    return {"meaning": parameter.help, "bounds": bounds}


def _check(job: Job) -> None:
    check_one_against_others(job)
    if not 1 <= len(job.axes) <= 2:
        raise BadInput(
            f"A sweep takes one range or two, such as limit=0..9; this has {len(job.axes)}."
        )
    refuse_too_many(math.prod(len(axis.values) for axis in job.axes))
    msgspec.convert(job.settings.get("declared", []), list[Declared])  # refuses a damaged one


def _plan(job: Job, stages: Stages) -> None:
    """Play every table, and then the best under each opposition and rules again, on fresh deals."""
    combinations = itertools.product(*(axis.values for axis in job.axes))
    tables = [table_at(job, values) for values in combinations]
    conditions = [axis for axis in job.axes if axis.player != sweeps.UNDER_TEST]
    tables_played_again = math.prod(len(axis.values) for axis in conditions)

    stage = Stage("main", job.seed, tables)
    tally = stages.play(stage, job.games, games_later=tables_played_again * job.games)
    best = [tables[number] for number in sweeps.best_tables(job, tally)]
    stages.play(on_fresh_deals(job, best), job.games)


KIND = JobKind(
    name="sweep",
    check=_check,
    plan=_plan,
    summarise=lambda state: sweeps.summarise(state.job, state.counted),
    margin=sweeps.margin,
    figures={"open_gaps": sweeps.open_gaps, "by_other_objective": sweeps.by_other_objective},
    layout=LAYOUT,
)

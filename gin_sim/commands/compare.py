"""`compare`: rank strategies, and say which differences are real.

The *entrants* either meet each other at every table that can be made of them, or each plays the
same fixed *field*. With `keep_going` the job is a *tournament*: the entrants are loaded in other
processes, and an entrant that fails is dropped. `KIND`, at the foot of this file, tells `launch`
how to check, play and sum up a comparison.
"""

import itertools
import math
import os
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from os import PathLike
from typing import Any, Literal, NotRequired, TypedDict, Unpack

import msgspec
from msgspec.structs import replace

from gin_sim.commands.launch import launch, new_pool
from gin_sim.job_kind import JobKind
from gin_sim.reports.compare import LAYOUT
from gin_sim.request.defaults import CLEAR_CAP, DEFAULT_GAMES, TOURNAMENT_SECONDS
from gin_sim.request.job_request import Request, check_distinct_entrants, new_request
from gin_sim.request.options import (
    Numbers,
    Options,
    fixed_rules,
    free_folder,
    refuse_ranges,
    takes_options,
)
from gin_sim.request.specs import Spec, listed, read_entry, split_name, with_folders_opened
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.command_lines import count_flags
from gin_sim.simulator.job.manifest import MOST_TABLES, Job, Player, Saved, Stage, Table
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.runner.stages import Stages
from gin_sim.simulator.runner.tournament import Dropped, seating_order, with_entrants
from gin_sim.simulator.stats import comparison
from gin_sim.simulator.stats.summaries import Difference, Rates, Standing, Summary

MOST_ENTRANTS = 200


class RankedPlayer(Standing):
    contender: bool
    """Whether it is the leader, or cannot be told from it."""
    rating: NotRequired[float]
    """Its rating. Only in a round robin."""
    rating_low: NotRequired[float | None]
    rating_high: NotRequired[float | None]


class RatingMisfit(TypedDict):
    """The seat whose win rate is furthest from the one that the ratings expect."""

    player: str
    """The player in that seat."""
    against: list[str]
    """Its opponents."""
    win_rate: float
    """The share of the games that it won there."""
    low: float
    high: float
    expected: float
    """The share that the ratings give it."""


class Pair(Difference):
    a: str
    """One entrant. The difference is its result less the other's."""
    b: str
    """The other."""
    p: float
    """The p-value, which Holm's method has corrected for the number of pairs."""
    verdict: Literal["a", "b", "unclear"]
    """Which is better: `a`, `b` or `unclear`."""


class Seated(Rates):
    name: str
    """The player."""


class TableResult(TypedDict):
    games: int
    """The games at this table."""
    players: list[Seated]
    """Each player's result there."""


class Reversal(Difference):
    ahead: str
    """The entrant that did better at this table, though it ranks lower."""
    behind: str
    """The entrant that it beat."""
    third: str
    """The third player."""


class CompareSummary(Summary):
    against: list[str]
    """The fixed opponents. Empty in a round robin."""
    players: list[RankedPlayer]
    """The entrants, best first, each with its mean over the seats that it held."""
    pairs: list[Pair]
    """Each pair of entrants."""
    tables: list[TableResult]
    """Each table's own result."""
    reversals: list[Reversal]
    """The tables at which the third player clearly reverses the order of two entrants."""
    dropped: list[Dropped]
    """With `--keep-going`, the entrants that failed."""
    rating_misfit: NotRequired[RatingMisfit | None]
    """Only in a round robin: the seat that the ratings describe worst, or null if they fit."""
    clear: NotRequired[bool]
    """Only with `--until-clear`: whether the best is known."""


class CompareSettings(Saved, frozen=True):
    order: list[int]  # in which the entrants are seated, so that the typed order changes nothing
    keep_going: bool = False
    dropped: Sequence[Dropped] = ()  # who are no part of the job, as if they had never entered


@takes_options
def compare(
    specs: Sequence[Spec] | str | PathLike[str],
    against: Spec | Sequence[Spec] = (),
    *,
    objective: str = "wins",
    scores: Numbers | None = None,
    dealer: int | str | None = None,
    resting: int | str | None = None,
    boxes: Numbers | None = None,
    keep_going: bool = False,
    until_clear: bool = False,
    **options: Unpack[Options],
) -> Results[CompareSummary]:
    """Rank strategies.

    Args:
        specs: The entrants, who meet at every table that can be made of them. A folder stands
            for the strategy files in it.
        against: A fixed field, which each entrant plays in turn instead. One fills every seat.
        objective: What to rank by: "wins", or net "points".
        scores: Start in mid-game, with these. The player under test is 0, and `against` 1 and 2.
        dealer: Who deals the next hand, in that order.
        resting: Who sits it out, if three play.
        boxes: The hands that each has won so far.
        keep_going: Drop an entrant that fails, and rank the rest as if it had never entered.
            The strategies then run in other processes, and must be names or paths.
        until_clear: Stop as soon as the best is known. `games` is then the cap.

    Example:
        >>> results = gin_sim.compare(["simple:limit=2", "simple"], games=600, objective="points")
        >>> results.summary["players"][0]["name"]
        'simple'
    """
    entrants = with_folders_opened(listed(specs))
    field = listed(against)
    seats = int(fixed_rules(options.get("rules"), options.get("rule"))["players"])
    _check_size(len(entrants), seats, has_field=bool(field))  # before any of them is loaded

    came_from_folder = entrants != list(listed(specs))  # only opening a folder changes the list
    if (keep_going or came_from_folder) and options.get("time_limit") is None:
        options["time_limit"] = TOURNAMENT_SECONDS

    # A tournament's job begins with no players. `_launch_tournament` loads and adds them.
    job, strategies = new_request(
        "compare",
        entrants=[] if keep_going else entrants,
        against=() if keep_going else field,
        options=options,
        default_games=CLEAR_CAP if until_clear else DEFAULT_GAMES["compare"],
        objective=objective,
        position=(scores, dealer, resting, boxes),
    )
    settings = {"order": seating_order(job.entrants)}
    job = replace(job, until_clear=bool(until_clear), settings=settings)
    if keep_going:
        return _launch_tournament(job, entrants, field, options)
    return launch(KIND, (job, strategies), options)


def _launch_tournament(
    job: Job, entrants: Sequence[Spec], field: Sequence[Spec], options: Options
) -> Results[CompareSummary]:
    """Load the players in worker processes, add them to the job, and play the job there.

    An entrant that fails to load is dropped.
    """
    check_job(job)
    if options.get("cluster") is not None:
        raise BadInput("--keep-going plays on this machine. Leave out --cluster.")
    # This call refuses a folder that already holds results, before the slow loading of entrants.
    free_folder(options.get("out"))

    names_and_specs = []
    for text in map(_text, entrants):
        name, _ = split_name(text)
        names_and_specs.append((name, text))
    with closing(new_pool(options)) as pool:
        field_specs = [_text(opponent) for opponent in field]
        announce = bool(options.get("progress"))
        job = with_entrants(job, names_and_specs, field_specs, read_entry, pool, announce)
        request: Request = (job, [])  # no strategy is loaded in this process
        return launch(KIND, request, options, pool)


def _text(spec: Spec) -> str:
    """Return a SPEC as text, which can be sent to another process."""
    if not isinstance(spec, str | PathLike):
        raise BadInput(
            "With keep_going, each strategy is loaded in another process, so it must be a name or "
            "a path. Put your functions in a file."
        )
    return os.fspath(spec).strip()


def _check_size(entrants: int, seats: int, has_field: bool) -> None:
    if not 2 <= entrants <= MOST_ENTRANTS:
        raise BadInput(f"compare takes from 2 to {MOST_ENTRANTS} strategies, not {entrants}.")
    tables = math.comb(entrants, seats)
    if tables > MOST_TABLES and not has_field:
        raise BadInput(
            f"That makes {tables:,} tables, and the limit is {MOST_TABLES:,}. Try fewer entrants, "
            "or let each play a fixed field: --against SPEC."
        )


def _check(job: Job) -> None:
    """Refuse a comparison that makes no sense, whether it is new or comes from a saved folder."""
    _check_size(len(job.entrants), job.seats, has_field=bool(job.against))
    refuse_ranges(job.axes)  # an axis is a range of values, such as limit=0..9
    settings = msgspec.convert(job.settings, CompareSettings)
    if sorted(settings.order) != list(range(len(job.entrants))):
        raise BadInput("The order of the entrants must name each of them once.")
    starts_in_mid_game = job.start is not None
    if starts_in_mid_game and not job.against:
        raise BadInput(
            "From a position the seats are unequal, so say whom you play: --against SPEC."
        )
    # In a tournament, two people may well hand in the same strategy.
    check_distinct_entrants(job, allows_twins=settings.keep_going)


def _line_ups(job: Job) -> list[list[Player]]:
    """Return the players of each table."""
    if job.against:
        return [job.facing(entrant) for entrant in job.entrants]
    entrants = [job.entrants[number] for number in job.settings["order"]]
    if len(entrants) < job.seats:  # two entrants for three seats, so each has two of them in turn
        a, b = entrants
        return [[a, a, b], [a, b, b]]
    return [list(players) for players in itertools.combinations(entrants, job.seats)]


def _plan(job: Job, stages: Stages) -> None:
    tables = [Table(players) for players in _line_ups(job)]
    until = partial(comparison.is_clear, job) if job.until_clear else None
    stages.play(Stage("main", job.seed, tables), job.games, until=until)


def _summarise(state: JobState) -> dict[str, Any]:
    dropped = sorted(state.job.settings.get("dropped", []), key=lambda entrant: entrant["name"])
    return comparison.summarise(state.job, state.counted[0]) | {"dropped": dropped}


def _flags(job: Job) -> list[str]:
    """Return this command's own flags, for the line that would play the job again."""
    flags = list(count_flags(job))
    if job.keeps_going:
        flags.append("--keep-going")
    return flags


KIND = JobKind(
    name="compare",
    check=_check,
    plan=_plan,
    summarise=_summarise,
    margin=comparison.margin,
    flags=_flags,
    figures={"by_other_objective": comparison.by_other_objective, "cut_off": comparison.cut_off},
    layout=LAYOUT,
)

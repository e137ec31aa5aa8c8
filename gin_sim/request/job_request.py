"""Make a `Job`, which is plain data, of what the user asked for.

A *request* is a job together with its loaded strategies. The job's *entrants* are the players under
test, and it may have an opposition that they play *against*. A *SPEC* is a strategy and its
settings, such as `simple:limit=5`. An *axis* is the values that a range such as `0..9` gives to one
parameter or rule.
"""

import itertools
from collections.abc import Sequence
from typing import Any, cast, get_args

from msgspec.structs import replace

from gin_sim.request.defaults import DEFAULT_CAP
from gin_sim.request.options import (
    Options,
    read_objective,
    read_precision,
    read_seed,
    read_start,
    read_time_limit,
    refuse_ranges,
    refuse_unknown_options,
    rules_and_axes,
)
from gin_sim.request.specs import Roster, Spec, listed
from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import MOST_GAMES, RELEASE, Job, Seating, Table
from gin_sim.simulator.job.sources import admitted, detached
from gin_sim.simulator.job.validation import check_job
from gin_sim.simulator.notation import read_count
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.seated_table import SeatedTable

Request = tuple[Job, list[Strategy]]


def new_request(
    kind: str,
    entrants: Sequence[Spec],
    against: Spec | Sequence[Spec],
    options: Options,
    default_games: int,
    objective: str = "wins",
    position: Sequence[Any] = (),
    ends_only: bool = False,
) -> Request:
    """Read the SPECs and the options of a job of this kind.

    `position` is the scores, dealer, resting player and boxes of a start in mid-game, or is empty.
    With `ends_only`, a range in a SPEC is an interval to tune in, and not a list of values to try.
    """
    refuse_unknown_options(options, Options)
    rules, rule_axes = rules_and_axes(options.get("rules"), options.get("rule"))
    seating = _read_seating(options.get("seating", "all"))
    precision = read_precision(options.get("precision"))
    games = options.get("games")
    if games is None:
        # A job with a precision stops when it reaches that precision, so `games` is only a cap.
        games = DEFAULT_CAP if precision else default_games
    if options.get("save_games") and not options.get("out"):
        raise BadInput("--save-games is for a run that is saved. Give it a folder to be saved in.")

    roster = Roster(ends_only)
    job = Job(
        version=RELEASE,
        engine=BEHAVIOUR,  # the version of how the engine deals and plays
        kind=kind,
        seed=read_seed(options.get("seed")),
        rules=rules,
        games=read_count(str(games), "--games", MOST_GAMES),
        objective=read_objective(objective),
        start=read_start(rules, *position),
        precision=precision,
        seating=seating,
        python=bool(options.get("python")),
        time_limit=read_time_limit(options.get("time_limit")),
        save_games=bool(options.get("save_games")),
        # `roster.add` also fills `roster.sources` and `roster.axes`, so those are read after it.
        entrants=[roster.add(given) for given in entrants],
        against=[roster.add(given) for given in listed(against)],
        strategies=roster.sources,
        axes=roster.axes + rule_axes,
    )
    return job, roster.strategies


def _read_seating(given: str) -> Seating:
    seating = str(given).lower()
    if seating not in get_args(Seating):
        raise BadInput(f"There is no seating '{seating}'. Choose all or cut.")
    return cast(Seating, seating)


def check_one_table(job: Job) -> None:
    """Check that the entrants fill the seats, with no range and no opposition."""
    refuse_ranges(job.axes)
    entrants = len(job.entrants)
    if entrants == job.seats and not job.against:
        return
    way_forward = "Give one strategy for each seat"
    if entrants == 2:
        way_forward += ", or use --rule players=2"
    elif entrants > 2:
        way_forward += ", or use `gin-sim compare`"
    raise BadInput(f"These rules seat {job.seats} players, not {entrants}. {way_forward}.")


def check_one_against_others(job: Job) -> None:
    """Check that there is one player under test, and an opposition."""
    if len(job.entrants) != 1 or not job.against:
        raise BadInput(f"{job.kind} needs an opposition. Add, say, --against simple.")


def check_distinct_entrants(job: Job, allows_twins: bool = False) -> None:
    """Check that no two entrants have one name, or the same code and parameters."""
    for first, second in itertools.combinations(job.entrants, 2):
        if job.identity(first) == job.identity(second) and not allows_twins:
            raise BadInput(f"{first.name} and {second.name} are the same entrant. Leave one out.")
        if first.name == second.name:
            raise BadInput(f"Two entrants are named {first.name}. Give each its own name.")


def table_request(specs: Sequence[Spec], options: Options, *position: Any) -> Request:
    """Return what `run` would play, or what `odds` would if a position is given."""
    job, strategies = new_request("run", listed(specs), (), options, default_games=1)
    check_one_table(job)
    job = replace(job, start=read_start(job.rules, *position))
    check_job(job)
    return admitted(job, strategies), strategies


def seat_table(specs: Sequence[Spec], options: Options, *position: Any) -> SeatedTable:
    """Seat these players for hands that are only imagined.

    A player that is a Python object is copied, so that the user's own hears nothing of them.
    """
    job, strategies = table_request(specs, options, *position)
    seated = SeatedTable(job, detached(job, strategies), job.seed, Table(job.entrants), {})
    seated.is_replayable = False
    return seated

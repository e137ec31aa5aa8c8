"""Make a Job of what the user asked for."""

from collections.abc import Sequence
from importlib.metadata import version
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
    rules_and_axes,
)
from gin_sim.request.specs import Roster, Spec, listed
from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.job.manifest import MOST_GAMES, Job, Seating, Table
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
    """`position` is as `read_start` takes it. `ends_only` reads a range as its two ends."""
    for key in options.keys() - Options.__optional_keys__:
        raise BadInput(f"There is no option '{key}'. {suggest(key, Options.__annotations__)}")
    rules, rule_axes = rules_and_axes(options.get("rules"), options.get("rule"))
    seating = str(options.get("seating", "all")).lower()
    if seating not in get_args(Seating):
        raise BadInput(f"There is no seating '{seating}'. Choose all or cut.")
    precision, games = read_precision(options.get("precision")), options.get("games")
    if games is None:
        games = DEFAULT_CAP if precision else default_games
    if options.get("save_games") and not options.get("out"):
        raise BadInput("--save-games is for a run that is saved. Give it a folder to be saved in.")

    roster = Roster(ends_only)
    job = Job(
        version=version("gin-sim"),
        engine=BEHAVIOUR,
        kind=kind,
        seed=read_seed(options.get("seed")),
        rules=rules,
        games=read_count(str(games), "--games", MOST_GAMES),
        objective=read_objective(objective),
        start=read_start(rules, *position),
        precision=precision,
        seating=cast(Seating, seating),
        python=bool(options.get("python")),
        time_limit=read_time_limit(options.get("time_limit")),
        save_games=bool(options.get("save_games")),
        entrants=[roster.add(given) for given in entrants],
        against=[roster.add(given) for given in listed(against)],
        strategies=roster.sources,
        axes=roster.axes + rule_axes,
    )
    return job, roster.strategies


def check_one_table(job: Job) -> None:
    """That the entrants fill the seats."""
    refuse_ranges(job.axes)
    if len(job.entrants) != job.seats or job.against:
        other = "--rule players=2" if len(job.entrants) == 2 else "`gin-sim compare`"
        raise BadInput(
            f"These rules seat {job.seats} players, not {len(job.entrants)}. Give one strategy "
            + (f"for each seat, or use {other}." if len(job.entrants) > 1 else "for each seat.")
        )


def check_one_against_others(job: Job) -> None:
    """That there is one player under test, and an opposition."""
    if len(job.entrants) != 1 or not job.against:
        raise BadInput(f"{job.kind} needs an opposition. Add, say, --against simple.")


def table_request(specs: Sequence[Spec], options: Options, *position: Any) -> Request:
    """What `run` would play, or `odds` if a position is given."""
    job, strategies = new_request("run", listed(specs), (), options, 1)
    check_one_table(job)
    job = replace(job, start=read_start(job.rules, *position))
    check_job(job)
    return admitted(job, strategies), strategies


def seat_table(specs: Sequence[Spec], options: Options, *position: Any) -> SeatedTable:
    """That table, for hands that are only imagined. So a live player is copied."""
    job, strategies = table_request(specs, options, *position)
    seated = SeatedTable(job, detached(job, strategies), job.seed, Table(job.entrants), {})
    seated.is_replayable = False
    return seated

"""Check what the user asked for, all of it before any game is played, and make it a Job."""

import itertools
import math
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, cast, get_args

from msgspec.structs import replace

from gin_sim.defaults import DEFAULT_CAP, DEFAULT_GAMES
from gin_sim.options import (  # noqa: F401
    Numbers,
    Options,
    fixed_rules,
    read_place,
    read_scores,
    read_seed,
    read_start,
    read_time_limit,
    refuse_ranges,
    rules_and_axes,
)
from gin_sim.simulator.driver.job import (
    MOST_GAMES,
    MOST_TABLES,
    Axis,
    Job,
    Kind,
    Player,
    Seating,
    Table,
    Tuning,
)
from gin_sim.simulator.driver.tables import SeatedTable
from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.notation import read_count, read_value
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.specs import Roster, Spec

MOST_ENTRANTS = 200

Request = tuple[Job, list[Strategy]]


def _precision(given: float | str | None) -> float | None:
    if given is None:
        return None
    precision = read_value(str(given).strip("±% "), float, "--precision")
    if not 0 < precision <= 50:
        raise BadInput(f"--precision is in percentage points, above 0 and up to 50; not {given}.")
    return precision


def _listed(specs: Spec | Sequence[Spec]) -> Sequence[Any]:
    return specs if isinstance(specs, Sequence) and not isinstance(specs, str) else [specs]


def _request(
    kind: Kind, entrants: Sequence[Spec], against: Spec | Sequence[Spec], options: Options
) -> Request:
    for key in options.keys() - Options.__optional_keys__:
        raise BadInput(f"There is no option '{key}'. {suggest(key, Options.__annotations__)}")
    rules, rule_axes = rules_and_axes(options.get("rules"), options.get("rule"))
    seating = options.get("seating", "all").lower()
    if seating not in get_args(Seating):
        raise BadInput(f"There is no seating '{seating}'. Choose all or cut.")
    precision, games = _precision(options.get("precision")), options.get("games")
    if games is None:
        games = DEFAULT_CAP if precision else DEFAULT_GAMES[kind]
    games = read_count(str(games), "--games", MOST_GAMES)
    if options.get("save_games") and not (options.get("out") and kind in ("run", "odds")):
        raise BadInput("--save-games is for a run that is saved. Give it a folder to be saved in.")
    others = int(rules["players"]) - 1
    if len(_listed(against)) > others:
        raise BadInput(f"These rules have room for {others} --against. Give no more than that.")

    roster = Roster(ends_only=kind == "tune")
    job = Job(
        version=version("gin-sim"),
        engine=BEHAVIOUR,
        kind=kind,
        seed=read_seed(options.get("seed")),
        rules=rules,
        games=games,
        precision=precision,
        seating=cast(Seating, seating),
        python=options.get("python", False),
        time_limit=read_time_limit(options.get("time_limit")),
        save_games=options.get("save_games", False),
        entrants=[roster.add(given) for given in entrants],
        against=[roster.add(given) for given in _listed(against)],
        strategies=roster.sources,
        axes=roster.axes + rule_axes,
    )
    if kind != "sweep":
        refuse_ranges([axis for axis in job.axes if kind != "tune" or axis.player != 0])
    if kind in ("sweep", "tune") and not job.against:
        raise BadInput(f"{kind} needs an opposition. Add, say, --against simple.")
    return job, roster.strategies


def run(specs: Sequence[Spec], options: Options, kind: Kind = "run") -> Request:
    job, strategies = _request(kind, _listed(specs), (), options)
    if len(job.entrants) != job.seats:
        other = "--rule players=2" if len(job.entrants) == 2 else "`gin-sim compare`"
        raise BadInput(
            f"These rules seat {job.seats} players, not {len(job.entrants)}. Give one strategy "
            + (f"for each seat, or use {other}." if len(job.entrants) > 1 else "for each seat.")
        )
    return job, strategies


def odds(
    specs: Sequence[Spec],
    scores: Sequence[int] | str,
    dealer: int | str,
    resting: int | str | None,
    options: Options,
) -> Request:
    job, strategies = run(specs, options, "odds")
    return replace(job, start=read_start(job.rules, scores, dealer, resting)), strategies


def seat_table(
    specs: Sequence[Spec],
    options: Options,
    scores: Numbers | None = None,
    dealer: int | str | None = None,
    resting: int | str | None = None,
    boxes: Numbers | None = None,
) -> SeatedTable:
    """The table that `run` would play, or `odds` if a position is given, with no job around it."""
    job, strategies = run(specs, options)
    job = replace(job, start=read_start(job.rules, scores, dealer, resting, boxes))
    return SeatedTable(job, strategies, job.seed, Table(job.entrants))


def _refuse_too_many(tables: int) -> None:
    if tables > MOST_TABLES:
        raise BadInput(
            f"That makes {tables:,} tables, and the limit is {MOST_TABLES:,}. Try fewer."
        )


def compare(specs: Sequence[Spec], against: Spec | Sequence[Spec], options: Options) -> Request:
    if not 2 <= len(_listed(specs)) <= MOST_ENTRANTS:
        raise BadInput(
            f"compare takes from 2 to {MOST_ENTRANTS} strategies, not {len(_listed(specs))}."
        )
    job, strategies = _request("compare", specs, against, options)
    if not job.against:
        _refuse_too_many(math.comb(len(specs), job.seats))
    for first, second in itertools.combinations(job.entrants, 2):
        if job.identity(first) == job.identity(second):
            raise BadInput(f"{first.name} and {second.name} are the same entrant. Leave one out.")
        if first.name == second.name:
            raise BadInput(f"Two entrants are named {first.name}. Give each its own name.")
    return job, strategies


def sweep(spec: Spec, against: Spec | Sequence[Spec], options: Options) -> Request:
    job, strategies = _request("sweep", [spec], against, options)
    if not 1 <= len(job.axes) <= 2:
        raise BadInput(
            f"A sweep takes one range or two, such as limit=0..9; this has {len(job.axes)}."
        )
    _refuse_too_many(math.prod(len(axis.values) for axis in job.axes))
    return job, strategies


def _declared_ranges(player: Player, strategy: Strategy) -> list[Axis]:
    """Of the strategy's own parameters that are not set. Those that it inherits are left alone."""
    free = [strategy.parameters[name] for name in strategy.own if name not in player.given]
    axes = [
        Axis(each.name, [each.kind(end) for end in each.bounds or (False, True)], 0)
        for each in free
        if each.bounds or each.kind is bool
    ]
    if not axes:
        example = f"{free[0].name if free else 'limit'}=0..9"
        raise BadInput(f"{player.name} has nothing to tune. Give a range, such as {example}.")
    return axes


def tune(
    spec: Spec,
    against: Spec | Sequence[Spec],
    generations: int | str,
    population: int | str | None,
    options: Options,
) -> Request:
    job, strategies = _request("tune", [spec], against, options)
    if job.precision:
        raise BadInput("tune takes no --precision. Set its effort with --games and --generations.")
    axes = job.axes or _declared_ranges(job.entrants[0], strategies[job.entrants[0].strategy])
    usual = 2 * (4 + int(3 * math.log(len(axes))))  # twice CMA-ES's own, as win rates are noisy
    tuning = Tuning(
        read_count(str(generations), "--generations", MOST_TABLES),
        read_count(str(population or usual), "--population", MOST_TABLES),
    )
    if tuning.population < 4:
        raise BadInput(f"--population must be at least 4, not {tuning.population}.")
    _refuse_too_many(tuning.generations * tuning.population)
    return replace(job, axes=axes, tuning=tuning), strategies

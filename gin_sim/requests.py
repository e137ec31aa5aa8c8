"""Check what the user asked for, all of it before any game is played, and make it a Job."""

import itertools
import math
import secrets
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypedDict, cast, get_args

from msgspec.structs import replace

from gin_sim.defaults import DEFAULT_CAP, DEFAULT_GAMES
from gin_sim.simulator.driver.job import (
    MOST_GAMES,
    MOST_TABLES,
    Axis,
    Job,
    Kind,
    Player,
    Seating,
    Start,
    Tuning,
)
from gin_sim.simulator.driver.options import (
    PRESETS,
    RuleBook,
    amended,
    coherent,
    option_named,
    read_rules,
)
from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.notation import read_count, read_range, read_value, written
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.specs import Roster, Spec, settings_in

MOST_ENTRANTS = 200

RulesSource = str | Path | Mapping[str, Any]
RuleChanges = Sequence[str] | Mapping[str, Any]


class Options(TypedDict, total=False):
    """The commands' options, as keywords."""

    games: int | float | str | None
    precision: float | str | None
    seed: int | str | None
    rules: RulesSource | None
    rule: RuleChanges | None
    seating: str
    python: bool
    time_limit: float | str | None
    save_games: bool
    workers: int | str | None
    cluster: Any
    out: str | Path | bool | None
    report: bool
    progress: bool


Request = tuple[Job, list[Strategy]]


def rules_and_axes(
    source: RulesSource | None, changes: RuleChanges | None
) -> tuple[RuleBook, list[Axis]]:
    if not isinstance(changes, Mapping):
        changes = settings_in(
            [changes] if isinstance(changes, str) else changes or (), "target=150"
        )
    settings: dict[str, object] = {}
    axes = []
    for key, value in changes.items():
        option, text = option_named(key), written(value)
        settings[option.name] = text
        if ".." in text:
            if option.kind is str or option.name == "players":
                raise BadInput(f"The rule {option.name} takes no range. Play a job for each value.")
            values = read_range(text, option.kind, option.name, MOST_TABLES)
            settings[option.name] = [option.check(value) for value in values][0]  # noqa: RUF015
            axes.append(Axis(option.name, values, None))
    rules = amended(read_rules(source or PRESETS[0]), settings)
    for corner in itertools.product(*((axis.values[0], axis.values[-1]) for axis in axes)):
        coherent(amended(rules, {axis.key: end for axis, end in zip(axes, corner, strict=True)}))
    return rules, axes


def fixed_rules(source: RulesSource | None, changes: RuleChanges | None) -> RuleBook:
    rules, axes = rules_and_axes(source, changes)
    _refuse_ranges(axes)
    return rules


def _refuse_ranges(axes: list[Axis]) -> None:
    if axes:
        raise BadInput(f"{axes[0].key} is given a range. Give one value, or use `gin-sim sweep`.")


def read_seed(seed: int | str | None) -> int:
    if seed is None:
        return secrets.randbelow(10**9)
    digits = str(seed).strip().replace("_", "")
    if not (digits.isdecimal() and len(digits) < 20 and int(digits) < 2**63):
        raise BadInput(f"The seed must be a whole number from 0 to 2**63 - 1, not '{seed}'.")
    return int(digits)


def _precision(given: float | str | None) -> float | None:
    if given is None:
        return None
    precision = read_value(str(given).strip("±% "), float, "--precision")
    if not 0 < precision <= 50:
        raise BadInput(f"--precision is in percentage points, above 0 and up to 50; not {given}.")
    return precision


def read_time_limit(given: float | str | None) -> float | None:
    if given is None:
        return None
    seconds = read_value(str(given).strip().removesuffix("s"), float, "--time-limit")
    if seconds <= 0:
        raise BadInput(f"--time-limit is in seconds, and must be above 0; not {given}.")
    return seconds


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
        _refuse_ranges([axis for axis in job.axes if kind != "tune" or axis.player != 0])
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
    points = read_scores(scores, job.rules)
    dealer = read_place(dealer, "--dealer", job.seats)
    if (resting is None) != (job.seats == 2):
        raise BadInput(
            "Say who sits out the next hand: --resting 0, 1 or 2."
            if resting is None
            else "With two players nobody sits out. Leave out --resting."
        )
    resting = 2 if resting is None else read_place(resting, "--resting", job.seats)
    if dealer == resting:
        raise BadInput(f"Player {dealer} cannot both deal and rest. Change --dealer or --resting.")
    return replace(job, start=Start(points, 0 + 1 + 2 - dealer - resting, dealer)), strategies


def read_scores(scores: Sequence[int] | str, rules: RuleBook) -> list[int]:
    words = scores.replace(",", " ").split() if isinstance(scores, str) else map(str, scores)
    points = [int(read_value(word, int, "A score")) for word in words]
    if len(points) != rules["players"]:
        raise BadInput(f"--scores needs {rules['players']} numbers, one a player, with commas.")
    for score in points:
        if not 0 <= score < int(rules["target"]):
            raise BadInput(
                f"A score of {score} is not in a game still being played to {rules['target']}. "
                f"Give scores from 0 to {int(rules['target']) - 1}."
            )
    return points


def read_place(given: int | str, flag: str, seats: int) -> int:
    place = int(read_value(str(given), int, flag))
    if not 0 <= place < seats:
        raise BadInput(f"{flag} counts the players from 0 to {seats - 1}, so it cannot be {place}.")
    return place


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

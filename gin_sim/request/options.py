"""Read the options that several commands share, from text or from Python's own values."""

import inspect
import itertools
import re
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, TypeVar, cast, get_args

from gin_sim.simulator.engine.cards import NO_CARD, Card
from gin_sim.simulator.engine.rules import SEAT_SUM
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.job.manifest import MOST_SEED, MOST_TABLES, Axis, ObjectiveName, Start
from gin_sim.simulator.job.rulebook import (
    DEFAULT_PRESET,
    OPTIONS,
    RuleBook,
    amended,
    coherent,
    option_named,
    read_rules,
)
from gin_sim.simulator.job.start import check_boxes, check_place, check_scores, check_start
from gin_sim.simulator.notation import (
    as_list,
    by_name,
    one_card,
    read_count,
    read_path,
    read_range,
    read_value,
    settings_in,
    written,
)
from gin_sim.simulator.store.folder import refuse_overwriting

RulesSource = str | Path | Mapping[str, Any]
RuleChanges = Sequence[str] | Mapping[str, Any]
MOST_THREADS = 1024
_RANDOM_SEEDS = 10**9  # so a seed that we choose has at most nine digits

Numbers = Sequence[int] | str
JobFunction = TypeVar("JobFunction", bound=Callable[..., Any])


class Options(TypedDict, total=False):
    """Options:
    games: How many to play at each table, such as 50_000 or "1M".
    precision: Stop once every 95% interval is within this many percentage points, or net points.
    seed: Gives the same numbers again. By default it is random.
    rules: A preset's name, a TOML file, or a dict like that file.
    rule: Changes to those rules, such as {"target": 150}.
    seating: "all" plays the same deals in every seating, and "cut" independent games.
    python: Run the strategies uncompiled.
    time_limit: The most seconds that one decision may take.
    save_games: Write a row for each game of a `run` or an `odds`, in games.csv.
    workers: Threads. By default, one for each usable core.
    cluster: A Dask scheduler to play on: its address or file, a client, or a cluster.
    out: The folder to save in, or True for a new one under runs/. By default nothing is saved.
    report: False saves no charts and no report.html.
    progress: Show a progress bar.
    """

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


def takes_options(job: JobFunction) -> JobFunction:
    """Add the shared options to the function's docstring."""
    options = inspect.cleandoc(Options.__doc__ or "").replace("\n", "\n    ")
    job.__doc__ = inspect.cleandoc(job.__doc__ or "").replace("Example:", f"{options}\n\nExample:")
    return job


def refuse_unknown_options(given: Iterable[str], declared: type) -> None:
    """Refuse a keyword that is not a key of this `TypedDict`."""
    known = declared.__annotations__
    for key in given:
        if key not in known:
            raise BadInput(f"There is no option '{key}'. {suggest(key, known)}")


def rules_and_axes(
    source: RulesSource | None, changes: RuleChanges | None
) -> tuple[RuleBook, list[Axis]]:
    """Read `--rules` and `--rule`, and return the rules and an axis for each range among them.

    An *axis* is the values that a sweep tries for one rule, as in `target=50..150..50`. The rules
    that are returned have each axis's first value.
    """
    settings: dict[str, object] = {}
    axes = []
    for name, value in _changes_by_rule(changes).items():
        text = written(value)  # a value from Python becomes the text that a user would type
        if ".." in text:
            axis = _rule_axis(name, text)
            axes.append(axis)
            settings[name] = axis.values[0]
        else:
            settings[name] = text
    base_rules = read_rules(source or DEFAULT_PRESET)
    rules = amended(base_rules, settings)
    _check_corners(rules, axes)
    return rules, axes


def _changes_by_rule(changes: RuleChanges | None) -> dict[str, Any]:
    """Return the changes under the rules' proper names."""
    settings: Iterable[tuple[str, Any]]
    if isinstance(changes, Mapping):
        settings = changes.items()
    else:
        settings = settings_in(as_list(changes or ()), "target=150")
    return by_name(settings, lambda key: option_named(key).name)


def _rule_axis(name: str, text: str) -> Axis:
    """Read a range of values for a rule, each of which the rule must allow."""
    option = OPTIONS[name]
    if option.kind is str or name == "players":
        raise BadInput(f"The rule {name} takes no range. Play a job for each value.")
    values = read_range(text, option.kind, name, MOST_TABLES)
    for value in values:
        option.check(value)
    return Axis(name, values, None)


def _check_corners(rules: RuleBook, axes: list[Axis]) -> None:
    """Refuse rules that contradict each other, at any combination of the axes' ends."""
    keys = [axis.key for axis in axes]
    ends = [(axis.values[0], axis.values[-1]) for axis in axes]
    for corner in itertools.product(*ends):  # with no axes there is one corner, which is empty
        coherent(amended(rules, dict(zip(keys, corner, strict=True))))


def fixed_rules(source: RulesSource | None, changes: RuleChanges | None) -> RuleBook:
    """Read `--rules` and `--rule` for a command that takes no range."""
    rules, axes = rules_and_axes(source, changes)
    refuse_ranges(axes)
    return rules


def refuse_ranges(axes: list[Axis]) -> None:
    if axes:
        raise BadInput(f"{axes[0].key} is given a range. Give one value, or use `gin-sim sweep`.")


def read_seed(seed: int | str | None) -> int:
    """Read a seed, or choose one at random if none is given."""
    if seed is None:
        return secrets.randbelow(_RANDOM_SEEDS)
    digits = str(seed).strip().replace("_", "")
    is_short = len(digits) <= len(str(MOST_SEED))  # `int` raises on thousands of digits
    if not (digits.isdecimal() and is_short and int(digits) <= MOST_SEED):
        raise BadInput(f"The seed must be a whole number from 0 to 2**63 - 1, not '{seed}'.")
    return int(digits)


def read_objective(given: str | None) -> ObjectiveName:
    name = str(given or "wins").strip().lower()
    if name not in get_args(ObjectiveName):
        raise BadInput(f"There is no objective '{given}'. Choose wins or points.")
    return cast(ObjectiveName, name)


def read_precision(given: float | str | None) -> float | None:
    """Read a margin such as 0.5 or "±0.5%"."""
    if given is None:
        return None
    return read_value(str(given).strip("±% "), float, "--precision")


def read_time_limit(given: float | str | None) -> float | None:
    """Read a number of seconds, such as 2 or "2s"."""
    if given is None:
        return None
    seconds = read_value(str(given).strip().removesuffix("s"), float, "--time-limit")
    if seconds <= 0:
        raise BadInput(f"--time-limit is in seconds, and must be above 0; not {given}.")
    return seconds


_BETWEEN_NUMBERS = re.compile(r",|(?<=\d)[-–:](?=\d)")


def _numbers(given: Numbers, what: str) -> list[int]:
    """Read whole numbers from a list, or from text such as "80,45", "80 45" or "80-45"."""
    words = _BETWEEN_NUMBERS.sub(" ", given).split() if isinstance(given, str) else as_list(given)
    return [int(read_value(str(word), int, what)) for word in words]


def read_scores(given: Numbers, rules: RuleBook) -> list[int]:
    return check_scores(_numbers(given, "A score"), rules)


def read_boxes(given: Numbers | None, scores: list[int], rules: RuleBook) -> list[int]:
    """Read how many hands each player has won. The list is empty if they are not given."""
    if given is None:
        return []
    return check_boxes(_numbers(given, "A count of hands"), scores, rules)


def read_place(given: int | str, flag: str, seats: int) -> int:
    """Read a player's number, from 0."""
    if str(given)[:1].isalpha():
        raise BadInput(f"{flag} takes a player's number, counting from 0, and not '{given}'.")
    place = int(read_value(str(given), int, flag))
    return check_place(place, flag, seats)


def read_start(
    rules: RuleBook,
    scores: Numbers | None = None,
    dealer: int | str | None = None,
    resting: int | str | None = None,
    boxes: Numbers | None = None,
) -> Start | None:
    """Read the position in mid-game that these options give, if any of them is given."""
    if all(given is None for given in (scores, dealer, resting, boxes)):
        return None
    if scores is None:
        raise BadInput("A position in mid-game needs its scores. Add, say, --scores 20,90,60.")
    points = read_scores(scores, rules)

    if dealer is None:
        raise BadInput("Say who deals the next hand, counting from 0. Add, say, --dealer 1.")
    seats = int(rules["players"])
    dealer = read_place(dealer, "--dealer", seats)
    resting = _read_resting(resting, seats)
    if dealer == resting:
        raise BadInput(f"Player {dealer} cannot both deal and rest. Change --dealer or --resting.")
    # SEAT_SUM is 0 + 1 + 2, so this leaves the player who neither deals nor rests, and moves first.
    first = SEAT_SUM - dealer - resting
    hands_won = read_boxes(boxes, points, rules)
    start = Start(scores=points, first=first, dealer=dealer, boxes=hands_won)
    return check_start(start, rules)


def _read_resting(given: int | str | None, seats: int) -> int:
    """Read who sits out the next hand. With two players, that is the empty third place."""
    if seats == 2 and given is not None:
        raise BadInput("With two players nobody sits out. Leave out --resting.")
    if seats == 2:
        return 2
    if given is None:
        raise BadInput("Say who sits out the next hand: --resting 0, 1 or 2.")
    return read_place(given, "--resting", seats)


def read_upcard(text: str | None, rules: RuleBook) -> Card:
    """Read a hand's first upcard, which may be left out unless the rules make it matter."""
    if text is not None:
        return one_card(text, "--upcard")
    if rules["knock_limit"] == "upcard" or rules["spades_double"]:
        raise BadInput("Under these rules the first upcard matters. Give it: --upcard 7h.")
    return NO_CARD


def free_folder(out: str | PathLike[str] | bool | None) -> Path | None:
    """Return the folder that `out` names, if it names one. One that holds results is refused."""
    if not out or out is True:
        return None
    folder = read_path(out)
    refuse_overwriting(folder)
    return folder


def read_workers(count: int | str | None) -> int | None:
    return None if count is None else read_count(str(count), "--workers", MOST_THREADS)

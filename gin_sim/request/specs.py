"""Read SPECs, such as `simple:limit=5` or `mine.py:limit=0..9`, into a job's players."""

import os
from collections.abc import Callable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from gin_sim.request.options import refuse_ranges
from gin_sim.simulator.engine.state import CALLS
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import MOST_TABLES, Axis, Player, Source, spec
from gin_sim.simulator.job.sources import describe
from gin_sim.simulator.notation import Value, read_path, read_range, read_value, split_spec, written
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.parameters import Parameter
from gin_sim.simulator.plugins.strategy import Strategy

LONGEST_NAME = 200


class _Draws(Protocol):
    def draw(self, view: Any, /) -> Any: ...


class _Discards(Protocol):
    def discard(self, view: Any, /) -> Any: ...


class _Knocks(Protocol):
    def knock(self, view: Any, /) -> Any: ...


PlayerObject = _Draws | _Discards | _Knocks | ModuleType
Decide = Callable[..., Any]
Spec = str | PathLike[str] | Decide | Sequence[Decide] | Mapping[str, Any] | PlayerObject


def listed(specs: Spec | Sequence[Spec]) -> Sequence[Any]:
    return specs if isinstance(specs, Sequence) and not isinstance(specs, str) else [specs]


def split_name(text: str) -> tuple[str, str]:
    """The two sides of NAME=SPEC. A SPEC alone is its own name, as is a file such as limit=5.py."""
    name, equals, rest = (part.strip() for part in text.partition("="))
    if not equals or ":" in name or os.path.isfile(read_path(split_spec(text)[0])):  # noqa: PTH113
        return text, text
    if not (name and rest):
        raise BadInput(f"'{text}' must be NAME=SPEC, as in Dad=simple:limit=5.")
    if len(name) > LONGEST_NAME:
        raise BadInput(f"A player's name may have {LONGEST_NAME} letters, not {len(name):,}.")
    return name, rest


class Roster:
    """The players of one job, with each strategy loaded once."""

    def __init__(self, ends_only: bool = False) -> None:
        self.strategies: list[Strategy] = []
        self.sources: list[Source] = []
        self.players: list[Player] = []
        self.axes: list[Axis] = []
        self._ends_only = ends_only  # a range stands for everything between its ends

    def add(self, given: Spec) -> Player:
        if isinstance(given, str | PathLike):
            name, text = split_name(fspath(given).strip())
            typed, listing = split_spec(text)
            index = self._index(typed)
        else:
            typed, strategy, settings = _unpack(given)
            name = text = spec(typed, settings)
            listing = spec("", settings)[1:]
            index = self._enter(strategy, typed)

        values: dict[str, Value] = {}
        try:
            for key, value in self.strategies[index].settings(listing).items():
                values[key] = self._value(self.strategies[index].parameters[key], value)
        except BadInput as error:
            raise BadInput(f"{name}: {error}") from None
        self.players.append(Player(name, text, index, values))
        return self.players[-1]

    def _index(self, typed: str) -> int:
        known = [source.typed if source.source else None for source in self.sources]
        return known.index(typed) if typed in known else self._enter(catalogue.find(typed), typed)

    def _enter(self, strategy: Strategy, typed: str) -> int:
        self.strategies.append(strategy)
        self.sources.append(describe(strategy, typed))
        return len(self.sources) - 1

    def _value(self, parameter: Parameter, text: str) -> Value:
        """The value. A range is noted as an axis, and its first value stands in for it."""
        if ".." not in text:
            return parameter.check(read_value(text, parameter.kind, parameter.name))
        if self._ends_only:
            values = [read_value(end, parameter.kind, parameter.name) for end in text.split("..")]
            if len(values) != 2 or values[0] >= values[1]:
                raise BadInput(f"a range to tune in is LOW..HIGH, with no step; not '{text}'.")
        else:
            values = read_range(text, parameter.kind, parameter.name, MOST_TABLES)
        self.axes.append(
            Axis(parameter.name, list(map(parameter.check, values)), len(self.players))
        )
        return values[0]


def _unpack(given: Any) -> tuple[str, Strategy, dict[str, str]]:
    """An object, a function, a list of functions, or a dict of decisions, parameters and `name`."""
    if not (isinstance(given, Mapping | Sequence) or _is_function(given)) or _has_methods(given):
        name = getattr(given, "name", None) or getattr(given, "__name__", None)
        name = name if isinstance(name, str) else type(given).__name__
        return name, catalogue.from_object(given), {}
    if not isinstance(given, Mapping):
        listed = given if isinstance(given, Sequence) else [given]
        given = {getattr(function, "__name__", ""): function for function in listed}
        if not set(given) <= set(CALLS):
            raise BadInput(
                "A strategy is a name, a path, or functions named draw, discard and knock. "
                'For a function of another name, write {"knock": function}.'
            )
    known = {key: given[key] for key in given if key in (*CALLS, "PLAYS_LIKE", "COMPILE")}
    settings = {key: written(value) for key, value in given.items() if key not in known}
    names = [getattr(known[key], "__name__", key) for key in known if key in CALLS]
    name = settings.pop("name", "+".join(names) or str(known.get("PLAYS_LIKE")))
    return name, catalogue.from_functions(known), settings


def _is_function(given: Any) -> bool:
    return callable(given) and not isinstance(given, type)


def _has_methods(given: Any) -> bool:
    return any(callable(getattr(given, name, None)) for name in CALLS)


def with_folders_opened(specs: Sequence[Spec]) -> list[Spec]:
    return [entrant for given in specs for entrant in _entrants(given)]


def _entrants(given: Spec) -> Sequence[Spec]:
    if not isinstance(given, str | os.PathLike):
        return [given]
    text = os.fspath(given).strip()
    folder = read_path(text)
    if not (text and os.path.isdir(folder)):  # noqa: PTH112 (and for a name that is too long)
        if text.endswith(("/", os.sep)):
            raise BadInput(f"There is no folder {text}. Check the path.")
        return [given]
    if isinstance(given, str) and text.lower() in catalogue.names():
        return [given]
    names = sorted(
        path.name
        for path in folder.iterdir()
        if path.suffix.lower() == ".py" and not path.name.startswith(("_", "."))
    )
    if not names:
        raise BadInput(f"The folder {text} has no strategy files. Put each entry in it as NAME.py.")
    return [str(Path(text, name)) for name in names]


def read_entry(given: Spec) -> tuple[Player, Source, Strategy]:
    """One player, outside any job."""
    roster = Roster()
    player = roster.add(given)
    refuse_ranges(roster.axes)
    return player, roster.sources[0], roster.strategies[0]

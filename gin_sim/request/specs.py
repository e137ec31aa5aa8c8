"""Read SPECs, such as `simple:limit=5` or `mine.py:limit=0..9`, into a job's players.

A *SPEC* is a strategy and its settings. From Python it may also be an object, a function, a list of
functions or a dict. A *player* is a SPEC and a name. An *axis* is the values that a range gives to
one of a player's parameters.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, cast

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
_DEFINITIONS = (*CALLS, "PLAYS_LIKE", "COMPILE")  # the names that a strategy's file may define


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
    """Return one SPEC, or several, as a sequence."""
    are_several = isinstance(specs, Sequence) and not isinstance(specs, str)
    return cast(Sequence[Any], specs) if are_several else [specs]


def split_name(text: str) -> tuple[str, str]:
    """Return the name and the SPEC in NAME=SPEC. With no NAME=, the whole text serves as both."""
    before, equals, after = text.partition("=")
    is_a_setting = ":" in before  # as in simple:limit=5
    if not equals or is_a_setting or _names_a_file(text):
        return text, text
    name = before.strip()
    rest = after.strip()
    if not (name and rest):
        raise BadInput(f"'{text}' must be NAME=SPEC, as in Dad=simple:limit=5.")
    if len(name) > LONGEST_NAME:
        raise BadInput(f"A player's name may have {LONGEST_NAME} letters, not {len(name):,}.")
    return name, rest


def _names_a_file(text: str) -> bool:
    """Tell whether the whole SPEC is that of a file, such as limit=5.py."""
    strategy, _ = split_spec(text)
    return os.path.isfile(read_path(strategy))  # noqa: PTH113 (never raises)


class Roster:
    """The players of one job, with each strategy loaded once."""

    def __init__(self, ends_only: bool = False) -> None:
        """With `ends_only`, a range stands for everything between its two ends, as in `tune`."""
        self.strategies: list[Strategy] = []
        self.sources: list[Source] = []  # of those strategies, in the same order
        self.players: list[Player] = []
        self.axes: list[Axis] = []
        self._ends_only = ends_only

    def add(self, given: Spec) -> Player:
        """Enter a player for this SPEC, and load its strategy unless that has been done."""
        if isinstance(given, str | PathLike):
            typed = fspath(given).strip()
            name, text = split_name(typed)
            strategy_name, settings_text = split_spec(text)
            index = self._find(strategy_name)
        else:
            strategy_name, strategy, settings = _unpack(given)
            text = spec(strategy_name, settings)  # written out, as in "simple:limit=5"
            name = text
            # With an empty strategy name, `spec` writes only the settings, as in ":limit=5".
            settings_text = spec("", settings).removeprefix(":")
            index = self._enter(strategy, strategy_name)

        try:
            values = self._read_settings(self.strategies[index], settings_text)
        except BadInput as error:
            raise BadInput(f"{name}: {error}") from None
        player = Player(name=name, spec=text, strategy=index, given=values)
        self.players.append(player)
        return player

    def _find(self, typed: str) -> int:
        """Return the index of the built-in or the file that was typed so, loading it if need be."""
        for index, source in enumerate(self.sources):
            can_be_named = bool(source.source)  # which an object or a function cannot
            if can_be_named and source.typed == typed:
                return index
        return self._enter(catalogue.find(typed), typed)

    def _enter(self, strategy: Strategy, typed: str) -> int:
        self.strategies.append(strategy)
        self.sources.append(describe(strategy, typed))
        return len(self.sources) - 1

    def _read_settings(self, strategy: Strategy, settings_text: str) -> dict[str, Value]:
        return {
            key: self._read_value(strategy.parameters[key], text)
            for key, text in strategy.settings(settings_text).items()
        }

    def _read_value(self, parameter: Parameter, text: str) -> Value:
        """Read a parameter's value. A range becomes an axis, and its first value is returned."""
        if ".." not in text:
            return parameter.check(read_value(text, parameter.kind, parameter.name))
        if self._ends_only:
            values = _read_ends(parameter, text)
        else:
            values = read_range(text, parameter.kind, parameter.name, MOST_TABLES)
        checked = list(map(parameter.check, values))
        player_being_added = len(self.players)
        self.axes.append(Axis(parameter.name, checked, player_being_added))
        return values[0]


def _read_ends(parameter: Parameter, text: str) -> list[Value]:
    ends = [read_value(end, parameter.kind, parameter.name) for end in text.split("..")]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise BadInput(f"a range to tune in is LOW..HIGH, with no step; not '{text}'.")
    return ends


def _unpack(given: Any) -> tuple[str, Strategy, dict[str, str]]:
    """Return the name, the strategy and the settings of a SPEC that is not text."""
    if not _has_methods(given):
        if isinstance(given, Mapping):
            return _unpack_dict(given)
        if isinstance(given, Sequence):
            return _unpack_dict(_by_decision(given))
        if _is_function(given):
            return _unpack_dict(_by_decision([given]))
    return _name_of_object(given), catalogue.from_object(given), {}


def _unpack_dict(given: Mapping[str, Any]) -> tuple[str, Strategy, dict[str, str]]:
    """Unpack a dict of what a strategy's file would define, of settings, and perhaps a `name`."""
    definitions = {key: value for key, value in given.items() if key in _DEFINITIONS}
    settings = {key: written(value) for key, value in given.items() if key not in _DEFINITIONS}
    function_names = [getattr(given[key], "__name__", key) for key in given if key in CALLS]
    default_name = "+".join(function_names) or str(given.get("PLAYS_LIKE"))
    name = settings.pop("name", default_name)
    return name, catalogue.from_functions(definitions), settings


def _by_decision(functions: Sequence[Any]) -> dict[str, Any]:
    """Return the functions by their names, each of which must be that of a decision."""
    by_name = {getattr(function, "__name__", ""): function for function in functions}
    if not set(by_name) <= set(CALLS):
        raise BadInput(
            "A strategy is a name, a path, or functions named draw, discard and knock. "
            'For a function of another name, write {"knock": function}.'
        )
    return by_name


def _name_of_object(given: Any) -> str:
    name = getattr(given, "name", None) or getattr(given, "__name__", None)
    return name if isinstance(name, str) else type(given).__name__


def _is_function(given: Any) -> bool:
    return callable(given) and not isinstance(given, type)


def _has_methods(given: Any) -> bool:
    return any(callable(getattr(given, name, None)) for name in CALLS)


def with_folders_opened(specs: Sequence[Spec]) -> list[Spec]:
    """Return the SPECs, with each folder among them replaced by the strategy files in it."""
    return [entrant for given in specs for entrant in _entrants(given)]


def _entrants(given: Spec) -> Sequence[Spec]:
    """Return the strategy files in the folder that is given, or else a list of just the SPEC.

    Text that names a built-in strategy means that strategy, even if a folder has the same name.
    """
    if not isinstance(given, str | os.PathLike):
        return [given]
    text = os.fspath(given).strip()
    folder = read_path(text)
    # Empty text is ruled out because, as a path, it would be the current folder.
    is_folder = text != "" and os.path.isdir(folder)  # noqa: PTH112 (never raises)
    if not is_folder and text.endswith(("/", os.sep)):
        raise BadInput(f"There is no folder {text}. Check the path.")
    if not is_folder:
        return [given]
    names_a_built_in = isinstance(given, str) and text.lower() in catalogue.names()
    if names_a_built_in:
        return [given]

    names = sorted(path.name for path in folder.iterdir() if _is_entry(path))
    if not names:
        raise BadInput(f"The folder {text} has no strategy files. Put each entry in it as NAME.py.")
    return [str(Path(text, name)) for name in names]


def _is_entry(path: Path) -> bool:
    return path.suffix.lower() == ".py" and not path.name.startswith(("_", "."))


def read_entry(given: Spec) -> tuple[Player, Source, Strategy]:
    """Read one player's SPEC, outside any job."""
    roster = Roster()
    player = roster.add(given)
    refuse_ranges(roster.axes)
    return player, roster.sources[0], roster.strategies[0]

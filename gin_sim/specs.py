"""Read SPECs, such as `simple:limit=5` or `mine.py:limit=0..9`, into a job's players."""

import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from os import PathLike, fspath
from typing import Any

from gin_sim import catalogue
from gin_sim.options import settings_in
from gin_sim.simulator.driver.job import MOST_TABLES, Axis, Player, Source, spec
from gin_sim.simulator.engine.position import DECISIONS
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.notation import Value, read_range, read_value, written
from gin_sim.simulator.plugins.strategy import Parameter, Strategy

LONGEST_NAME = 200

Function = Callable[..., Any]
Spec = str | PathLike[str] | Function | Sequence[Function] | Mapping[str, Any]


def listed(specs: Spec | Sequence[Spec]) -> Sequence[Any]:
    return specs if isinstance(specs, Sequence) and not isinstance(specs, str) else [specs]


def describe(strategy: Strategy, typed: str) -> Source:
    # Bytecode differs between Pythons, and what a digest covers may differ between releases.
    method = f"gin-sim {version('gin-sim')}, {sys.implementation.cache_tag}"
    return Source(
        source=strategy.source,
        typed=typed,
        summary=strategy.summary,
        defaults={name: parameter.default for name, parameter in strategy.parameters.items()},
        twin_key=strategy.code_digest + strategy.data_digest,
        code_digest=strategy.code_digest,
        data_digest=strategy.data_digest,
        digested_by="" if getattr(strategy, "is_opaque", False) else method,
    )


def _split(text: str) -> tuple[str, str]:
    """A SPEC's strategy, and its settings."""
    parts = re.fullmatch(r"(?is)(.*?\.py)(?::(.*))?|([^:]*):?(.*)", text)
    assert parts
    return (parts[1] or parts[3]).strip(), parts[2] or parts[4] or ""


def split_name(text: str) -> tuple[str, str]:
    """The two sides of NAME=SPEC. A SPEC alone is its own name, as is a file such as limit=5.py."""
    name, equals, rest = (part.strip() for part in text.partition("="))
    if not equals or ":" in name or os.path.isfile(os.path.expanduser(_split(text)[0])):  # noqa: PTH111, PTH113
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
            typed, listing = _split(text)
            settings = settings_in(listing.split(","), "simple:limit=5,until=8")
            index = self._index(typed)
        else:
            typed, functions, settings = _unpack(given)
            name = text = spec(typed, settings)
            index = self._enter(catalogue.from_functions(functions), typed)

        values: dict[str, Value] = {}
        try:
            for key, value in settings.items():
                parameter = _parameter(self.strategies[index], key)
                values[parameter.name] = self._value(parameter, value)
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


def _parameter(strategy: Strategy, key: str) -> Parameter:
    alike = [name for name in strategy.parameters if name.lower() == key.lower()]
    if key not in strategy.parameters and len(alike) != 1:
        raise BadInput(f"there is no parameter '{key}'. {suggest(key, strategy.parameters)}")
    return strategy.parameters.get(key) or strategy.parameters[alike[0]]


def _unpack(given: Any) -> tuple[str, dict[str, Any], dict[str, str]]:
    """A function, a list of them, or a dict of decisions, parameters and `name`."""
    if not isinstance(given, Mapping):
        listed = given if isinstance(given, Sequence) else [given]
        given = {getattr(function, "__name__", ""): function for function in listed}
        if not set(given) <= set(DECISIONS):
            raise BadInput(
                "A strategy is a name, a path, or functions named draw, discard and knock. "
                'For a function of another name, write {"knock": function}.'
            )
    functions = {key: value for key, value in given.items() if key in DECISIONS}
    settings = {key: written(value) for key, value in given.items() if key not in DECISIONS}
    names = [getattr(function, "__name__", key) for key, function in functions.items()]
    return settings.pop("name", "+".join(names)), functions, settings

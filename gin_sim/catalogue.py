"""Where strategies come from: our own folder, installed packages, files and plain functions."""

import importlib.util
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.plugins.loading import run_file
from gin_sim.simulator.plugins.strategy import Strategy, make_strategy

BUILT_INS = Path(__file__).with_name("strategies")
ENTRY_POINTS = "gin_sim.strategies"
FALLBACK = "simple"


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_INS.glob("[!_]*.py"))


def _installed() -> dict[str, str]:
    """The module of each name that an installed package adds."""
    return {point.name.lower(): point.module for point in entry_points(group=ENTRY_POINTS)}


def names() -> list[str]:
    return list(dict.fromkeys([*built_in_names(), *sorted(_installed())]))


@cache
def built_in_module(name: str) -> dict[str, Any]:
    return run_file(BUILT_INS / f"{name}.py")


@cache
def _built_in(name: str) -> Strategy:
    fallback = None if name == FALLBACK else _built_in(FALLBACK)
    return make_strategy(built_in_module(name), name, fallback, built_in=True)


def from_functions(functions: Mapping[str, Any], source: str = "") -> Strategy:
    return make_strategy(functions, source, _built_in(FALLBACK))


def find(source: str) -> Strategy:
    """The strategy of a name or a path. A user's is read afresh every time."""
    name = source.lower()
    if name.endswith(".py"):
        path = Path(source).expanduser().resolve()
        return from_functions(run_file(path), str(path))
    if name in built_in_names():
        return _built_in(name)
    if name in _installed():
        return from_functions(run_file(_installed_file(name)), name)
    is_file = Path(f"{source}.py").exists() if len(source) < 200 else False
    hint = f"For the file, write {source}.py." if is_file else suggest(source, names())
    raise BadInput(f"There is no strategy '{source}'. {hint}")


def _installed_file(name: str) -> Path:
    module = _installed()[name]
    try:
        found = importlib.util.find_spec(module)
    except ImportError:
        found = None
    if not found or not found.origin:
        raise BadInput(f"The strategy '{name}' is in {module}, which is missing. Reinstall it.")
    return Path(found.origin)

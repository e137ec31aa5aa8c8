"""Where strategies come from: our own folder, installed packages, files, functions and objects."""

import importlib.util
import inspect
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import entry_points
from os import PathLike, fspath
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from gin_sim.simulator.engine.state import CALLS, DECISIONS
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.jit.sources import FOLDERS
from gin_sim.simulator.notation import Value, by_name, read_path, read_value, split_spec, written
from gin_sim.simulator.plugins import owners
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.file_stamps import noting_files, stamps_of
from gin_sim.simulator.plugins.gate import is_vouched_for
from gin_sim.simulator.plugins.loader import NAMES_USED, run_file
from gin_sim.simulator.plugins.strategy import Strategy, make_strategy, player_class_in

BUILT_INS = FOLDERS["gin_sim.strategies"]
ENTRY_POINTS = "gin_sim.strategies"
FALLBACK = "simple"
MOST_BASES = 20
_WRITTEN = ("learned", "solved", "tuned")  # the strategies that jobs write in their folders


@dataclass
class _File:
    """One that is being loaded."""

    path: Path
    bases: dict[str, Strategy] = field(default_factory=dict)  # each is loaded once, state and all
    readings: set[bool | None] = field(default_factory=set)  # the COMPILE of each `decision_of`


class _Loading(threading.local):
    def __init__(self) -> None:
        self.files: list[_File] = []


_LOADING = _Loading()


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_INS.glob("[!_]*.py"))


def _installed() -> dict[str, str]:
    """The module of each name that an installed package adds."""
    return {point.name.lower(): point.module for point in entry_points(group=ENTRY_POINTS)}


def names() -> list[str]:
    return list(dict.fromkeys([*built_in_names(), *sorted(_installed())]))


def built_in_module(name: str) -> dict[str, Any]:
    return vars(importlib.import_module(f"{owners.BUILT_INS}.{name}"))


@cache
def _built_in(name: str) -> Strategy:
    module = built_in_module(name)
    if name == FALLBACK:
        return make_strategy(module, name, base=None, built_in=True)
    fallback = _built_in(FALLBACK)
    imported = {
        decision: code
        for decision, code in fallback.decisions.items()
        if module.get(decision) is code.functions[decision]
    }
    return make_strategy(module, name, fallback, built_in=True, imported=imported)


def find(source: str) -> Strategy:
    """Load the strategy of a name or a path. A user's is read afresh every time."""
    name = source.lower()
    if name.endswith(".py"):
        path = read_path(source).resolve()
        return _from_file(path, str(path))
    if name in built_in_names():
        return _built_in(name)
    if name in _installed():
        return _from_file(_installed_file(name), name)
    raise BadInput(f"There is no strategy '{source}'. {_hint_for(source)}")


def _hint_for(source: str) -> str:
    """Offer the file that may have been meant, such as one that a job wrote; or else a name."""
    folder = source.rstrip("/")
    files = [f"{source.removesuffix('.weights')}.py", *(f"{folder}/{stem}.py" for stem in _WRITTEN)]
    file = next(filter(os.path.isfile, files), None)
    if file:
        return f"For the file, write {file}."
    return f"{suggest(source, names())} `gin-sim strategies` says how each one plays."


def _installed_file(name: str) -> Path:
    module = _installed()[name]
    try:
        found = importlib.util.find_spec(module)
    except ImportError:
        found = None
    if not found or not found.origin:
        raise BadInput(f"The strategy '{name}' is in {module}, which is missing. Reinstall it.")
    return Path(found.origin)


def _from_file(path: Path, source: str) -> Strategy:
    with _loading(path) as file, noting_files() as read:
        defined = run_file(path)
        readings = file.readings - {None}
        if readings:  # it calls code that asks for one reading
            defined.setdefault("COMPILE", all(readings))
        strategy = from_functions(defined, source)
    # A module that the program had imported already is not read again.
    reached = [function for code in strategy.authored for function in code.reach().functions]
    read += [function.__code__.co_filename for function in reached]
    return replace(strategy, stamps=stamps_of(read, owners.home_of(str(path))))


@contextmanager
def _loading(path: Path) -> Iterator[_File]:
    """Note that a file is being loaded, and refuse a chain of bases that has no end."""
    paths = [file.path for file in _LOADING.files]
    if path in paths:
        circle = " plays like ".join(each.name for each in [*paths[paths.index(path) :], path])
        raise LoadError(f"{circle}, which is a circle. Let one of them play like another strategy.")
    if len(paths) > MOST_BASES:
        raise LoadError(f"{paths[0]} inherits through over {MOST_BASES} files. Shorten the chain.")
    _LOADING.files.append(_File(path))
    try:
        yield _LOADING.files[-1]
    finally:
        _LOADING.files.pop()


def from_functions(functions: Mapping[str, Any], source: str = "") -> Strategy:
    """Make the strategy of a file's names or of plain functions. A method makes it Python."""
    if not source and any(inspect.ismethod(functions.get(name)) for name in CALLS):
        functions = {**functions, "COMPILE": False}
    like = _plays_like(functions, source or "A strategy")
    codes = {name: _imported(functions, name) for name in DECISIONS}
    imported = {name: code for name, code in codes.items() if code}
    base = like or _built_in(FALLBACK)
    return make_strategy(functions, source, base, imported=imported, is_base_chosen=bool(like))


def from_object(player: Any) -> Strategy:
    """Make a Python player, whose own methods are called. A module is compiled, as a file is."""
    if isinstance(player, type):
        raise BadInput(
            f"{player.__name__} is a class. Give one of its objects: {player.__name__}()."
        )
    known = (*CALLS, "PLAYS_LIKE", "COMPILE", "__doc__")
    found = {name: getattr(player, name) for name in known if hasattr(player, name)}
    if not found.keys() & {*CALLS, "PLAYS_LIKE"}:
        raise BadInput(
            "A strategy is a name, a path, functions, or an object with draw, discard or knock "
            f"methods; not this {type(player).__name__}."
        )
    return from_functions(found if isinstance(player, ModuleType) else found | {"COMPILE": False})


def _imported(functions: Mapping[str, Any], decision: str) -> Code | None:
    """Return the code of the built-in whose very decision this is, if it is one's."""
    function = functions.get(decision)
    if not isinstance(function, FunctionType):
        return None
    package, _, name = owners.module_name(function).rpartition(".")
    if package != owners.BUILT_INS or name not in built_in_names():
        return None
    code = _built_in(name).decisions[decision]
    return code if code.functions[decision] is function else None


def _refuse_misspelt_plays_like(functions: Mapping[str, Any]) -> None:
    for name in functions.keys() - set(functions.get(NAMES_USED, ())):
        if name.lower().replace("_", "") == "playslike" and isinstance(functions[name], str):
            raise BadInput(f"Nothing reads {name}. Did you mean PLAYS_LIKE?")


def _plays_like(functions: Mapping[str, Any], source: str) -> Strategy | None:
    """Load the strategy that the file or its class names in PLAYS_LIKE, if it names one."""
    in_the_class = getattr(player_class_in(functions), "PLAYS_LIKE", None)
    spec = functions.get("PLAYS_LIKE", in_the_class)
    try:
        if spec is None:
            _refuse_misspelt_plays_like(functions)
            return None
        if isinstance(spec, str | PathLike):
            return _base(fspath(spec), {})
        raise BadInput('It must be a SPEC in quotes, such as "expert:judge=false".')
    except LoadError:  # a fault in the base's own file, which has its message already
        raise
    except BadInput as error:
        raise LoadError(f"{source}, PLAYS_LIKE: {error}") from None


def _base(spec: str, changes: Mapping[str, Value]) -> Strategy:
    """Load the strategy of a SPEC, with its settings and the `changes` as its defaults."""
    source, settings = split_spec(spec.strip())
    strategy = _loaded_once(source)
    # Both dicts are keyed by the parameters' own names, in whatever letter case they were given.
    set_in_spec = strategy.settings(settings)
    set_by_caller = by_name(changes.items(), strategy.parameter_name)
    given = set_in_spec | set_by_caller
    defaults = {}
    for name, value in given.items():
        # A SPEC's values are text already. The caller's become text, so one reader checks both.
        text = written(value)
        if ".." in text:
            raise BadInput(f"{name} is given a range. Give one value here, and sweep the file.")
        parameter = strategy.parameters[name]
        default = read_value(text, parameter.kind, name)
        defaults[name] = parameter.check(default)
    return strategy.with_defaults(defaults)


def _loaded_once(source: str) -> Strategy:
    """Load a base once for the file that names it. A path starts from that file's folder."""
    file = _LOADING.files[-1] if _LOADING.files else _File(Path.cwd() / "script")
    folder = file.path.parent
    if "=" in source and not (folder / source).is_file():  # NAME=SPEC
        source = source.partition("=")[2].strip()
    if source.lower().endswith(".py"):
        source = str(folder / read_path(source))
    if source not in file.bases:
        file.bases[source] = find(source)
    return file.bases[source]


def decision_of(spec: str | PathLike[str], decision: str, **changes: Value) -> Callable[..., Any]:
    """One decision of any strategy, as a function for your own to call. Use it at the top level.

    Args:
        spec: A name or a path, with any parameters. In a strategy file, a path starts beside it.
        decision: `"draw"`, `"discard"` or `"knock"`.
        **changes: Values for parameters, which replace those in `spec`.

    Example:
        >>> cautious = gin_sim.decision_of("simple", "knock", limit=0)
        >>> cautious(gin_sim.Game(seed=1).view())
        False
    """
    if decision not in DECISIONS:
        raise BadInput(f"There is no decision '{decision}'. {suggest(str(decision), DECISIONS)}")
    strategy = _base(fspath(spec) if isinstance(spec, PathLike) else str(spec), changes)
    code = strategy.decisions[decision]
    values = strategy.arguments(decision, given={})
    if _LOADING.files:
        # The file that is calling may take its own COMPILE setting from this code's.
        _LOADING.files[-1].readings.add(code.compile)
    # The strategy's other decisions may change data that this decision reads. So unless all of
    # its code can be compiled, return a wrapper that only Python can call.
    if not (code.compile or is_vouched_for(code)):
        return code.bound(decision, values)

    function = code.functions[decision]
    defaults = {parameter.name: parameter.default for parameter in code.parameters[decision]}
    changed = {name: value for name, value in values.items() if value != defaults[name]}
    if code.built_in and not changed:
        return function
    copy = _with_defaults(function, values)
    vars(copy)["changed"] = changed  # since a built-in's fingerprint leaves its defaults out
    return copy


def _with_defaults(function: FunctionType, values: Mapping[str, Value]) -> FunctionType:
    """Copy a decision, with these values in place of its keywords' own defaults."""
    _, *keywords = inspect.signature(function).parameters.values()
    positional = [keyword for keyword in keywords if keyword.kind is keyword.POSITIONAL_OR_KEYWORD]
    defaults = tuple(values.get(keyword.name, keyword.default) for keyword in positional)
    copy = FunctionType(
        function.__code__, function.__globals__, argdefs=defaults, closure=function.__closure__
    )
    if function.__kwdefaults__:
        named = function.__kwdefaults__.items()
        copy.__kwdefaults__ = {name: values.get(name, default) for name, default in named}
    copy.__annotations__ = function.__annotations__
    vars(copy).update(vars(function))
    return copy

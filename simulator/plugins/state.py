"""See whether a Python player keeps anything from one game to the next.

A *snapshot* is a pickle of all that the player's functions can reach. The player has no state if
its snapshot is the same as each game begins. What cannot be seen is taken for a state: an object
that will not be pickled, a library that reaches outside the process, a cache that holds a list.
"""

import gc
import io
import itertools
import logging
import pickle
import random
import sys
import time
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, MappingProxyType, ModuleType
from typing import Any, Literal

import numpy as np

from gin_sim.simulator.jit.dispatchers import is_jitted, is_vectorized
from gin_sim.simulator.plugins.owners import LATE_IMPORTS, Owner, Owners
from gin_sim.simulator.plugins.syntax import (
    chains,
    closure_of,
    counters,
    followed,
    imports,
    named_by,
)

# What a Python player keeps from game to game. One that only counts can remember no card.
State = Literal["", "counts", "anything"]

# The libraries that only compute. `random` and `numpy.random` start afresh at each decision.
SELF_CONTAINED = frozenset(
    [
        "__future__",
        "abc",
        "array",
        "bisect",
        "builtins",
        "cmath",
        "collections",
        "contextlib",
        "copy",
        "copyreg",
        "dataclasses",
        "decimal",
        "enum",
        "fractions",
        "functools",
        "gin_sim",
        "heapq",
        "itertools",
        "json",
        "logging",
        "math",
        "numba",
        "numbers",
        "numpy",
        "operator",
        "pandas",
        "pprint",
        "random",
        "re",
        "reprlib",
        "scipy",
        "sklearn",
        "statistics",
        "string",
        "struct",
        "textwrap",
        "types",
        "typing",
        "warnings",
    ]
)
REACH_ANYWHERE = {"eval", "exec", "globals", "input", "open", "vars", "__import__"}
# A table with more items, or an array with more bytes, is compared only as each batch ends.
LARGE_TABLE = 10_000
LARGE_ARRAY = 1_000_000
_CONSTANTS = (int, float, complex, str, bytes, range, type(None), np.number, np.bool_, Enum)
_CACHE = type(cache(print))


class Unseen(Exception):
    """The player holds or uses something in which a state could hide."""


class Outside(Unseen):
    """It may reach outside its own code and data, as to a clock. The argument names the way."""


def is_a_cache(value: Any) -> bool:
    """Tell whether it is a function with a `functools.cache` or an `lru_cache`."""
    return type(value) is _CACHE


def holds_only_constants(cached: Any, newest: int | None = None) -> bool:
    """Tell whether nothing in a cache can change. `newest` says how many entries may be new."""
    own_parts = id(vars(cached)), id(cached.__wrapped__)
    held = [part for part in gc.get_referents(cached) if id(part) not in own_parts]
    if cached.cache_parameters()["maxsize"] is None:  # one dict, with the newest entries last
        (entries,) = (part for part in held if type(part) is dict)
        keys = list(itertools.islice(reversed(entries), newest))
        results = list(itertools.islice(reversed(entries.values()), newest))
        return _are_constants(keys + results)
    # A bounded one shows each key and result, and one dict by which it finds them.
    dicts = [part for part in held if type(part) is dict]
    return len(dicts) <= 1 and _are_constants([part for part in held if type(part) is not dict])


def _are_constants(values: Collection[Any]) -> bool:
    """Tell whether none of the values can change, nor anything that they hold."""
    if set(map(type, values)) <= {int, float, bool, str}:  # the usual case, seen at once
        return True
    for value in values:
        # `lru_cache` puts a bare marker object, and sometimes the arguments' types, in its keys.
        is_part_of_a_key = type(value) is object or isinstance(value, type)
        if isinstance(value, _CONSTANTS) or is_part_of_a_key:
            continue
        if isinstance(value, tuple | frozenset):
            parts: Collection[Any] = value
        elif is_dataclass(value) and value.__dataclass_params__.frozen:  # type: ignore[union-attr]
            parts = [getattr(value, name) for name in value.__dataclass_fields__]
        else:
            return False
        if not _are_constants(parts):
            return False
    return True


class _Snapshot(pickle.Pickler):
    """Pickles an author's code as all that it reaches, and any other code as its identity.

    It passes over the variables named in `ignored`, and what a large table holds if `is_quick`.
    """

    def __init__(self, owners: Owners, ignored: Container[str], is_quick: bool) -> None:
        self.file = io.BytesIO()
        super().__init__(self.file, pickle.HIGHEST_PROTOCOL)
        self._owners = owners
        self._ignored = ignored
        self._is_quick = is_quick
        self.functions: list[FunctionType] = []  # the author's
        self.caches: list[Any] = []
        self.draws = False  # whether it reaches `random` or `np.random`

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        parts = self._parts_of(value)
        if parts is NotImplemented:
            return NotImplemented
        # The parts are given as pickle's state, not as arguments, so they may refer to the value.
        return tuple, (), parts

    def _parts_of(self, value: Any) -> Any:
        """Return all that can change in the value, unless pickle is to take it in its own way."""
        if value is random._inst or value is np.random.mtrand._rand:  # seeded at every decision
            self.draws = True
            return [id(value)]
        if self._is_quick and isinstance(value, np.ndarray) and value.nbytes > LARGE_ARRAY:
            return [value.shape]
        if _keeps_nothing(value):
            return [id(value)]
        if isinstance(value, FunctionType | type | ModuleType):
            return self._parts_of_code(value)
        if is_a_cache(value):
            self.caches.append(value)
            return [value.__wrapped__]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, property):
            return [value.fget, value.fset, value.fdel]
        if isinstance(value, MappingProxyType):
            return [dict(value)]
        if isinstance(value, Path):
            raise Outside(f"the file {value.name}")
        if isinstance(value, BuiltinFunctionType) and isinstance(value.__self__, ModuleType):
            _refuse_unless_self_contained(value.__module__)
        if self._owners.of(type(value)) is Owner.AUTHOR:
            return self._parts_of_instance(value)
        return NotImplemented

    def _parts_of_code(self, code: FunctionType | type | ModuleType) -> list[Any]:
        """Return what a module, class or function holds if it is the author's, or else its id."""
        owner = self._owners.of(code)
        if isinstance(code, ModuleType):
            # For a use such as `math.sqrt`, `_read_by` gives only the attribute. A module gets here
            # if it is itself stored or passed on, and then any part of it may be used.
            if owner is not Owner.AUTHOR:
                raise Outside(f"the module {code.__name__}")
            names = vars(code).items()
            return self._named((name, value) for name, value in names if not name.startswith("__"))
        if isinstance(code, type):
            if owner is Owner.AUTHOR:
                return self._parts_of_class(code)
            _refuse_unless_self_contained(code.__module__)
            return [id(code)]
        if owner is Owner.AUTHOR:
            return self._parts_of_function(code)
        _refuse_unless_self_contained(code.__globals__["__name__"])
        # The function is gin-sim's or a library's. A library's nested function, such as the wrapper
        # that a decorator makes, may hold a state in its closure.
        is_nested = "<locals>" in code.__code__.co_qualname
        if owner is Owner.LIBRARY and is_nested:
            return [id(code), closure_of(code)]
        return [id(code)]

    def _parts_of_function(self, function: FunctionType) -> list[Any]:
        """Return what an author's function holds, imports, and reads from outside itself."""
        self.functions.append(function)
        reached = _imported_by(function) + _read_by(function)
        held = [function.__defaults__, function.__kwdefaults__, vars(function)]
        return [id(function.__code__), held, self._named(reached)]

    def _parts_of_class(self, kind: type) -> list[Any]:
        members = []
        for name, member in vars(kind).items():
            is_bookkeeping = name == "_abc_impl" or (name.startswith("_") and name.endswith("_"))
            is_a_slot = type(member).__name__ == "member_descriptor"
            # From Python 3.14, a class has a function that only works out its annotations.
            is_a_method = isinstance(member, FunctionType) and name != "__annotate_func__"
            if is_a_method or not (is_bookkeeping or is_a_slot):
                members.append((name, member))
        return [kind.__bases__, self._named(members)]

    def _parts_of_instance(self, value: Any) -> list[Any]:
        """Look past any `__getstate__` of the author's, which may leave the state out."""
        foreign = [
            base for base in type(value).__mro__ if self._owners.of(base) is not Owner.AUTHOR
        ]
        state = object.__getstate__(value)
        attributes, slots = state if isinstance(state, tuple) else (state, None)
        parts = [type(value), self._named((attributes or {}).items()), slots]
        if isinstance(value, dict):
            return [*parts, dict(value)]
        extends_a_collection = any(
            issubclass(base, Iterable) and base.__module__ != "collections.abc" for base in foreign
        )
        if extends_a_collection and isinstance(value, Iterable):
            return [*parts, list(value)]
        return parts

    def _named(self, items: Iterable[tuple[str, Any]]) -> list[tuple[str, Any]]:
        """Return the variables that are compared. A quick snapshot only measures a large table."""
        kept = []
        for name, value in items:
            if name not in self._ignored:
                is_passed_over = self._is_quick and _is_large(value)
                kept.append((name, (id(value), len(value)) if is_passed_over else value))
        return kept


def _imported_by(function: FunctionType) -> list[tuple[str, Any]]:
    """Return the author's modules that a function imports. A library must be self-contained."""
    neighbours = function.__globals__.get(LATE_IMPORTS, {})
    modules = []
    for name in imports(function.__code__):
        if name in neighbours:
            modules.append((name, neighbours[name]))
        else:
            _refuse_unless_self_contained(name)
    return modules


def _read_by(function: FunctionType) -> list[tuple[str, Any]]:
    """Return each name that a function takes from its closure or its module, with the value."""
    closure = closure_of(function)
    values = []
    for name, *attributes in chains(function.__code__):  # such as ("np", "random", "rand")
        scopes = [scope for scope in (closure, function.__globals__) if name in scope]
        if not scopes and name in REACH_ANYWHERE:
            raise Outside(f"`{name}`")
        if "cache_info" in attributes or "cache_clear" in attributes:
            raise Unseen
        values += [(name, followed(scope[name], attributes)) for scope in scopes]
    return values


def _keeps_nothing(value: Any) -> bool:
    """Tell whether it is one of the few objects whose changes can never reach a decision."""
    if any(value is known for known in (sys.stdout, sys.stderr, time.sleep)):
        return True
    return isinstance(value, logging.Logger) or is_jitted(value) or is_vectorized(value)


def _is_large(value: Any) -> bool:
    return type(value) in (dict, list, tuple, set) and len(value) > LARGE_TABLE


def is_self_contained(module: str | None) -> bool:
    """Tell whether the library only computes, and never reads a clock, a file or a device."""
    top = (module or "builtins").partition(".")[0]
    # A library may keep its parts in modules with such names as `_heapq` and `_py_warnings`.
    library = top.removeprefix("_py_").removeprefix("_")
    return top in SELF_CONTAINED or library in SELF_CONTAINED


def _refuse_unless_self_contained(module: str | None) -> None:
    if not is_self_contained(module):
        raise Outside(f"the module {module}")


class StateWatch:
    """Watches one load of a player. `state` is the most that it has been seen to keep."""

    def __init__(self, functions: Mapping[str, Any], holdings: Any) -> None:
        self._owners = Owners(functions.values())
        self._roots = [dict(functions), holdings]
        self.state: State = ""
        self.outside = ""  # any way by which it may reach outside its own code and data
        self._counters: tuple[str, ...] = ()  # the variables that only count
        # The first snapshots, by the variables that each ignored and by whether it was quick.
        self._first: dict[tuple[tuple[str, ...], bool], bytes] = {}
        self._misses: dict[Any, int] = {}  # of each cache, when it was last looked into
        with self._unless_unseen():
            self._begin()

    def _begin(self) -> None:
        """Take the first snapshots: whole and quick, and with and without the counters."""
        whole = self._snapshot(ignored=(), is_quick=False)
        self._counters = tuple(counters([function.__code__ for function in whole.functions]))
        self._misses = {cached: cached.cache_info().misses for cached in whole.caches}
        for cached in whole.caches:
            self._refuse_unless_repeatable(cached, whole.functions)
        self._first[(), False] = whole.file.getvalue()
        for ignored in {(), self._counters}:
            for is_quick in (True, False):
                if (ignored, is_quick) not in self._first:
                    snapshot = self._snapshot(ignored, is_quick)
                    self._first[ignored, is_quick] = snapshot.file.getvalue()

    def look(self, is_quick: bool) -> None:
        """Compare the player with how it began. A quick look passes over large tables."""
        with self._unless_unseen():
            if not self.state and self._has_changed((), is_quick):
                self.state = "counts" if self._counters else "anything"
            if self.state == "counts" and self._has_changed(self._counters, is_quick):
                self.state = "anything"
            for cached, misses in self._misses.items():
                self._misses[cached] = cached.cache_info().misses
                if self._misses[cached] > misses:
                    _refuse_unless_constant(cached, newest=self._misses[cached] - misses)

    def look_into_caches(self) -> None:
        """Look at all that its caches hold already. `look` sees only what is added later."""
        with self._unless_unseen():
            for cached in self._misses:
                _refuse_unless_constant(cached, newest=None)

    def _snapshot(self, ignored: tuple[str, ...], is_quick: bool) -> _Snapshot:
        snapshot = _Snapshot(self._owners, ignored, is_quick)
        snapshot.dump(self._roots)
        return snapshot

    def _has_changed(self, ignored: tuple[str, ...], is_quick: bool) -> bool:
        return self._snapshot(ignored, is_quick).file.getvalue() != self._first[ignored, is_quick]

    def _refuse_unless_repeatable(self, cached: Any, functions: list[FunctionType]) -> None:
        """Refuse a cache whose function could give another answer if it were called again."""
        inside = _Snapshot(self._owners, ignored=(), is_quick=True)
        inside.dump(cached.__wrapped__)
        read = {chain[0] for function in inside.functions for chain in chains(function.__code__)}
        written = {
            name for function in functions for name in named_by(function.__code__, "STORE_GLOBAL")
        }
        if inside.draws or read & written:
            raise Unseen

    @contextmanager
    def _unless_unseen(self) -> Iterator[None]:
        """Take the player to keep anything at all, if looking at it fails."""
        try:
            yield
        except Exception as error:  # an object is pickled by its own code, and may raise anything
            self.state = "anything"
            if isinstance(error, Outside):
                self.outside = str(error)


def _refuse_unless_constant(cached: Any, newest: int | None) -> None:
    if not holds_only_constants(cached, newest):
        raise Unseen

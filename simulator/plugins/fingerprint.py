"""Digest all the code and data that a strategy's functions can reach.

It fails safe. Only the kinds of value listed here are seen into; any other makes the strategy
*opaque*, and so unlike every other.
"""

import hashlib
import logging
import math
import random
import re
import struct
import sys
from abc import ABC
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from pathlib import PurePath
from types import (
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from gin_sim.simulator.jit.dispatchers import is_jitted, is_overloaded, numba_options, python_of
from gin_sim.simulator.jit.records import Fields
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins.owners import (
    LATE_IMPORTS,
    Owner,
    Owners,
    is_library,
    is_released,
    module_name,
)
from gin_sim.simulator.plugins.state import REACH_ANYWHERE, is_a_cache
from gin_sim.simulator.plugins.steady_sets import SteadyFrozenSet, SteadySet
from gin_sim.simulator.plugins.syntax import (
    chains,
    closure_of,
    definition,
    followed,
    imports,
    meaning,
)

ANY_DRAW = frozenset({"random.*", "numpy.*"})
MOST_PYTHON_VALUES = 20_000  # a Python player may have learnt millions

_NO_STATE = (re.Pattern, logging.Logger, logging.RootLogger)
_WRITTEN_OUT = (type(None), type(...), bool, str, bytes, complex, range, slice, Decimal, Fraction)
_REDUCIBLE = (OrderedDict, defaultdict, deque, bytearray, SimpleNamespace, partial)
_CONTAINERS = (tuple, list, dict, int, float)
_DRAW_NOTHING = (sys.stdlib_module_names - {"random"}) | {"numba", "numpy"}
_CLASS_NOTES = {
    *("__module__", "__doc__", "__dict__", "__weakref__", "__annotations__", "__firstlineno__"),
    *("__static_attributes__", "__orig_bases__", "__slotnames__", "__slots__", "_abc_impl"),
}


class Fingerprint:
    """Walks all that some functions reach, into one digest of its `code` and one of its `data`.

    With `by_name`, a released built-in counts by its name, which an upgrade leaves alone.
    """

    def __init__(
        self, decisions: Mapping[str, Any], by_name: bool, is_python: bool = False
    ) -> None:
        self.code = hashlib.sha256()
        self.data = hashlib.sha256()
        self.is_opaque = False
        self.names_a_built_in = False
        self.functions: list[FunctionType] = []
        self.jitted: list[Any] = []  # the author's own `@njit` helpers
        self.draws: set[str] = set()  # what it calls in `random` and `np.random`: "numpy.rand"
        self._by_name = by_name
        self._owners = Owners(decisions.values())
        self._values_left = MOST_PYTHON_VALUES if is_python else math.inf
        # By id: each value's serial number, and the value, kept so that its id is not reused.
        self._met: dict[int, tuple[int, Any]] = {}
        try:
            for name, function in decisions.items():
                self.code.update(name.encode())
                self._value(function)
        except Exception:  # too deep or large to follow, or an object that refuses a look
            self._give_up()

    def _give_up(self) -> None:
        self.is_opaque = True
        self.draws |= ANY_DRAW

    def _write(self, *words: object) -> None:
        self.data.update(repr(words).encode())

    def _each(self, kind: str, values: Iterable[Any]) -> None:
        self._write(kind)
        for value in values:
            self._value(value)
        self._write("end")

    def _value(self, value: Any) -> None:
        """Digest any value. One that has an identity is digested once, and then referred to."""
        kind = type(value)
        self._values_left -= 1
        if self._values_left < 0:
            raise OverflowError  # `__init__` catches this, and marks the strategy as opaque
        if kind in _WRITTEN_OUT or isinstance(value, np.dtype | PurePath):
            self._write(value)
        elif kind in _NO_STATE or value is sys.stdout or value is sys.stderr:
            # Only a regular expression has a pattern and flags. Loggers and streams all get None.
            self._write(getattr(value, "pattern", None), getattr(value, "flags", None))
        elif kind in (int, CardSet):
            self._write(kind.__name__, hex(value))
        elif kind is float:
            self._write("float", struct.pack("<d", value))
        elif kind is tuple:
            self._each("tuple", value)
        elif isinstance(value, np.generic) and not isinstance(value, np.void):
            self._write(value.dtype, value.tobytes())
        elif id(value) in self._met:
            # Referring back makes one list in two places differ from two equal lists.
            number, _ = self._met[id(value)]
            self._write("again", number)
        else:
            self._met[id(value)] = len(self._met), value
            self._object(value)

    def _object(self, value: Any) -> None:
        """Digest a value that is met for the first time, by its type."""
        kind = type(value)
        if kind is list:
            self._each("list", value)
        elif kind in (dict, MappingProxyType):
            self._each("dict", value.items())
        elif kind in (SteadySet, SteadyFrozenSet):
            self._each("set", value)
        elif kind in (set, frozenset):  # the order of text in a set changes with the process
            is_of_text = all(type(item) is str for item in value)
            self._each("set", sorted(value) if is_of_text else value)
        elif kind in (np.ndarray, np.recarray, np.memmap, np.void, np.record, Fields):
            self._array(np.asarray(value))
        elif kind in _REDUCIBLE or kind is Counter:
            self._reduced(value)
        elif isinstance(value, ModuleType):
            self._module(value)
        elif isinstance(value, Enum):
            self._each("member", (kind, value.name, value.value))
        elif isinstance(value, type):
            self._class(value)
        elif kind in (staticmethod, classmethod):
            self._each(kind.__name__, [value.__func__])
        elif kind is MemberDescriptorType:
            self._write("slot")
        elif kind is property:
            self._each("property", (value.fget, value.fset, value.fdel))
        elif self._owners.of(kind) in (Owner.AUTHOR, Owner.BUILT_IN):
            self._instance(value)
        else:
            self._callable(value)

    def _reduced(self, value: Any) -> None:
        """Digest a library's container by the recipe from which pickle would make it again."""
        made_by, *parts = value.__reduce_ex__(4)
        arguments_and_state = parts[:2]
        items = [list(iterator or ()) for iterator in parts[2:]]
        self._each("made", [made_by, *arguments_and_state, *items])

    def _array(self, array: np.ndarray[Any, Any]) -> None:
        self._write(array.dtype, array.shape, array.flags.f_contiguous)
        if array.dtype.names:  # the padding between fields holds anything
            for name in array.dtype.names:
                self._array(array[name])
        elif array.dtype.hasobject:
            self._each("objects", array.flat)
        else:
            self.data.update(array.tobytes())

    def _module(self, module: ModuleType) -> None:
        """Digest a module that is passed about whole, so that any of its names may be used."""
        if self._owners.of(module) is Owner.AUTHOR:
            names = vars(module).items()
            self._each(
                "module", [(name, value) for name, value in names if not name.startswith("__")]
            )
            return
        self._name(module.__name__, "")
        if module.__name__ in ("numpy", "numpy.random"):
            self.draws.add("numpy.*")

    def _class(self, kind: type) -> None:
        owner = self._owners.of(kind)
        if owner is Owner.GIN_SIM:
            self._write("gin_sim", kind.__name__)
        elif owner is Owner.LIBRARY:
            self._library(kind)
        elif type(kind).__module__.startswith("numba"):  # a jitclass
            self._give_up()
        else:
            self._each(kind.__name__, [type(kind), *kind.__bases__, *self._members(kind)])

    def _members(self, kind: Any) -> list[tuple[str, Any]]:
        """Return what the author has put in a class, without what a library has made of it."""
        members = {name: member for name, member in vars(kind).items() if name not in _CLASS_NOTES}
        if is_dataclass(kind):
            return self._dataclass_members(kind, members)
        if issubclass(kind, Enum) or "_fields" in members:
            return self._enum_or_tuple_members(kind, members)
        return list(members.items())

    def _enum_or_tuple_members(self, kind: Any, members: dict[str, Any]) -> list[tuple[str, Any]]:
        def is_own(name: str, member: Any) -> bool:
            if isinstance(member, FunctionType) and name != "__new__":
                return self._owners.of(member) is Owner.AUTHOR
            is_the_librarys = name.startswith("_") and (name.endswith("_") or name == "_make")
            return not is_the_librarys and name not in members.get("_fields", ())

        own = [(name, member) for name, member in members.items() if is_own(name, member)]
        enumerated = dict(getattr(kind, "__members__", {}))
        defaults = getattr(kind.__new__, "__defaults__", None)
        return [*own, ("members", enumerated), ("defaults", defaults)]

    def _dataclass_members(self, kind: Any, members: dict[str, Any]) -> list[tuple[str, Any]]:
        """Return its fields and options in place of the special methods that were made of them."""

        def is_own(name: str, member: Any) -> bool:
            if name.startswith("__") and isinstance(member, FunctionType):
                return self._owners.of(member) is Owner.AUTHOR and bool(definition(member.__code__))
            return not name.startswith("__")

        own = [(name, member) for name, member in members.items() if is_own(name, member)]
        declared = []
        for field in fields(kind):
            parts = field.name, field.default, field.default_factory
            declared.append([part for part in parts if part is not MISSING])
        return [*own, ("fields", declared), ("options", repr(kind.__dataclass_params__))]

    def _instance(self, value: Any) -> None:
        """Digest an object of the author's class, unless a library's base may hide more in it."""
        kind = type(value)
        foreign = [base for base in kind.__mro__[:-1] if self._owners.of(base) is Owner.LIBRARY]
        if not set(foreign) <= {*_CONTAINERS, ABC}:
            self._give_up()
        contents = [base(value) for base in foreign if base in _CONTAINERS]
        self._each("instance", [kind, object.__getstate__(value), *contents])

    def _callable(self, value: Any) -> None:
        """Digest a function or a method, by whose it is. Anything else is taken for a library's."""
        holder = getattr(value, "__self__", None)
        # The functions of `random` and of `np.random` are methods of these two hidden generators.
        if holder is random._inst:
            self._draw(f"random.{value.__name__}")
        elif holder is np.random.mtrand._rand:
            self._draw(f"numpy.{value.__name__}")
        elif isinstance(value, MethodType):
            self._each("method", (value.__func__, holder))
        elif is_a_cache(value):
            self._each("cached", (value.__wrapped__, value.cache_parameters()))
        elif isinstance(python_of(value), FunctionType):
            self._function_by_owner(value)
        else:
            self._library(value)

    def _draw(self, name: str) -> None:
        self.draws.add(name)
        self._write(name)

    def _function_by_owner(self, value: Any) -> None:
        """Digest a plain function or an `@njit` one: by its name, or else by all that is in it."""
        function = python_of(value)
        owner = self._owners.of(function)
        if owner is Owner.LIBRARY:
            self._library(value)
        elif owner is Owner.GIN_SIM:
            self._write("gin_sim", function.__name__)
        elif owner is Owner.BUILT_IN and self._by_name and is_released(function):
            self.names_a_built_in = True
            self.code.update(f"{module_name(function)}.{function.__qualname__}".encode())
            self._each("built-in", [vars(function), *closure_of(function).items()])
        else:
            if is_jitted(value):
                self.jitted.append(value)
            self._write(numba_options(value))
            self._function(function)

    def _library(self, value: Any) -> None:
        """Digest a library's value by its name, provided that the name leads back to it."""
        name = getattr(value, "__qualname__", None) or getattr(value, "__name__", "")
        module = sys.modules.get(getattr(value, "__module__", None) or "numpy")  # a ufunc has none
        named = module
        for part in name.split("."):
            named = getattr(named, part, None)
        name_leads_back = named is value
        owner = self._owners.of(module) if module and name_leads_back else None
        if owner is Owner.GIN_SIM:
            self._write("gin_sim", name)
        elif module and owner is Owner.LIBRARY:
            self._name(module.__name__, name)
        else:
            self._give_up()

    def _name(self, module: str, name: str) -> None:
        """Digest a name in a library, and note which random numbers it may draw."""
        self._write("library", module, name)
        if module.startswith("numpy.random"):
            self.draws.add(f"numpy.{name or '*'}")
        elif module.partition(".")[0] not in {*_DRAW_NOTHING, "gin_sim"}:
            self.draws |= ANY_DRAW

    def _import(self, name: str, neighbours: dict[str, ModuleType]) -> None:
        """Digest an import that a function makes as it runs."""
        if name in neighbours:
            self._value(neighbours[name])
        elif is_library(name):
            self._name(name, "")
            if name.partition(".")[0] == "numpy":
                self.draws |= ANY_DRAW
        else:
            self._give_up()

    def _function(self, function: FunctionType) -> None:
        """Digest an author's function: its code, its defaults, and every outer name in it."""
        self.functions.append(function)
        code = function.__code__
        self.code.update(hashlib.sha256(meaning(code).encode()).digest())
        if is_overloaded(function):
            self._give_up()
        for name in imports(code):
            self._import(name, function.__globals__.get(LATE_IMPORTS, {}))
        notes = {key: value for key, value in vars(function).items() if key != "numba_options"}
        self._each("function", (function.__defaults__, function.__kwdefaults__, notes))
        closure = closure_of(function)
        for name, *attributes in chains(code):
            # A chain is a name and the attributes after it, such as np.random.rand. In a nested
            # function the name may come from the closure or from the globals, so both count.
            for scope in (closure, function.__globals__):
                if name in scope:
                    self._each(name, [followed(scope[name], attributes)])
            can_reach_anything = name in REACH_ANYWHERE  # such as `eval` and `open`
            reads_undigested_text = "__name__" in attributes or "__doc__" in attributes
            if can_reach_anything or reads_undigested_text:
                self._give_up()

"""What a function's names from outside itself stand for, with any that the rewritings add."""

import ast
import builtins
import inspect
import itertools
from contextlib import suppress
from enum import Enum
from types import FunctionType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

from gin_sim.simulator.plugins.owners import Owner, Owners
from gin_sim.simulator.plugins.steady_sets import PYTHONS_OWN

UNKNOWN = object()  # in place of a value that is known only as the code runs


class OuterNames:
    """The globals of a rewritten function, which include the variables of the original's closure.

    `values` is the dict of those globals. `variables` has the names of the function's own local
    variables, each of which hides any global of the same name.
    """

    def __init__(self, original: FunctionType) -> None:
        self.values = dict(original.__globals__)
        # As a strategy's file is loaded, gin-sim puts replacements for `set` and the like among its
        # globals. They are removed here, so that those names mean Python's built-ins again.
        for name, replacement in PYTHONS_OWN.items():
            if self.values.get(name) is replacement:
                del self.values[name]
        cells = zip(original.__code__.co_freevars, original.__closure__ or (), strict=True)
        for name, cell in cells:
            self.values.pop(name, None)  # Even an empty cell hides a global of the same name.
            with suppress(ValueError):  # Reading a cell that holds nothing yet raises this error.
                self.values[name] = cell.cell_contents
        self.variables = {*original.__code__.co_varnames, *original.__code__.co_cellvars}
        self._owners = Owners([original])  # This tells the author's classes from any others.
        self._numbers = itertools.count(1)  # Each new name ends with the next of these numbers.

    def new_name(self, stem: str) -> str:
        """Return a name that nothing has yet."""
        return f"{stem.strip('_')}__ours{next(self._numbers)}"

    def name_for(self, value: Any) -> ast.Name:
        """Return a name that stands for the value."""
        name = self.new_name("value")
        self.values[name] = value
        return ast.Name(name, ast.Load())

    def value_of(self, node: ast.expr) -> Any:
        """Return the value of a constant, an outer name or an attribute of one; else `UNKNOWN`."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name not in self.variables:
                return self.values.get(name, vars(builtins).get(name, UNKNOWN))
            case ast.Attribute(holder, name):
                return self._attribute(self.value_of(holder), name)
        return UNKNOWN

    def _attribute(self, holder: Any, name: str) -> Any:
        """Return an attribute that is plain data, which no code of the holder's works out."""
        if isinstance(holder, ModuleType):
            return getattr(holder, name, UNKNOWN)
        if isinstance(holder, type) and issubclass(holder, Enum):
            return holder.__members__.get(name, UNKNOWN)
        if isinstance(holder, Enum):
            return holder.value if name == "value" else UNKNOWN
        kind = holder if isinstance(holder, type) else type(holder)
        if kind is not SimpleNamespace and self._owners.of(kind) is not Owner.AUTHOR:
            return UNKNOWN
        return stored_attribute(holder, name)


def stored_attribute(holder: Any, name: str) -> Any:
    """Return an attribute that is simply stored in an object or its class; else `UNKNOWN`."""
    if isinstance(type(holder).__getattribute__, FunctionType):
        return UNKNOWN
    stored = inspect.getattr_static(holder, name, UNKNOWN)
    if isinstance(stored, MemberDescriptorType) and not isinstance(holder, type):  # a slot
        return getattr(holder, name, UNKNOWN)
    return UNKNOWN if hasattr(type(stored), "__get__") else stored

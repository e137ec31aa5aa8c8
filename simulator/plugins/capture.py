"""Copy a strategy's functions, with all the code that they use, and leave the originals alone.

One copy is what numba compiles, with no need of decorators; another travels to a cluster.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba.core.dispatcher import Dispatcher

from gin_sim.simulator.plugins.fingerprint import numba_options
from gin_sim.simulator.plugins.owners import COPIED, Owner, Owners, module_name
from gin_sim.simulator.plugins.syntax import nested


class Capture:
    """Copies the functions and modules of one owner. A subclass says what becomes of each part."""

    owner = Owner.AUTHOR

    def __init__(self, functions: Mapping[str, Any]) -> None:
        self.owners = Owners(functions.values())
        self.copies: dict[int, Any] = {}  # by the original's id
        self._filled: set[tuple[int, str]] = set()
        self.functions = {name: self._copy(function, []) for name, function in functions.items()}

    def finish(self, copy: FunctionType, original: Any) -> Any:
        """What stands for a function. Its globals are still to be filled."""
        if options := numba_options(original):
            copy.numba_options = options  # type: ignore[attr-defined]
        return copy

    def replace(self, value: Any) -> Any:
        """What stands for data, or for the code of another owner."""
        return value

    def enters(self, module: ModuleType) -> bool:
        return self.owners.of(module) is self.owner

    def _copy(self, value: Any, names: list[str]) -> Any:
        """`names` are all that the code in hand could look up on a module."""
        function = value.py_func if isinstance(value, Dispatcher) else value
        if isinstance(function, FunctionType) and self.owners.of(function) is self.owner:
            return self.copies.get(id(value)) or self._copy_function(function, value)
        if isinstance(value, ModuleType) and self.enters(value):
            module = self.copies.setdefault(id(value), ModuleType(f"{COPIED}.{value.__name__}"))
            if value.__name__ == "gin_sim":  # whose names load when they are first used
                vars(module)["__getattr__"] = partial(getattr, value)
            self._fill(vars(module), vars(value), names)
            return module
        if type(value) is tuple or (isinstance(value, tuple) and hasattr(value, "_fields")):
            return tuple.__new__(type(value), [self._copy(item, names) for item in value])
        return self.replace(value)

    def _copy_function(self, function: FunctionType, original: Any) -> Any:
        first_names = {"__name__": f"{COPIED}.{module_name(function)}"}
        space = self.copies.setdefault(id(function.__globals__), first_names)
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, space, None, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        vars(copy).update({k: v for k, v in vars(function).items() if k != "__wrapped__"})
        self.copies[id(original)] = finished = self.finish(copy, original)  # first, for recursion

        names = [name for code in nested(function.__code__) for name in code.co_names]
        self._fill(space, function.__globals__, names)
        for cell, held in zip(cells, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # it holds nothing yet
                cell.cell_contents = self._copy(held.cell_contents, names)
        return finished

    def _fill(self, target: dict[str, Any], source: dict[str, Any], names: list[str]) -> None:
        for name in names:
            if name in source and (name == "__file__" or not name.startswith("__")):
                # A module is met again for each function, which may use other names of it.
                is_module = isinstance(source[name], ModuleType)
                met = id(target), " ".join(names) + name if is_module else name
                if met not in self._filled:
                    self._filled.add(met)
                    target[name] = self._copy(source[name], names)

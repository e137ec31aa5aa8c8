"""Copy a strategy's functions, with all the code that they use, and leave the originals alone.

One copy is what numba compiles, with no need of decorators. Another travels to a cluster, and a
third stands for a live player in hands that are only imagined.
"""

import gc
import runpy
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from gin_sim.simulator.jit.dispatchers import is_jitted, numba_options, python_of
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
        function = python_of(value)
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
        copy = FunctionType(
            function.__code__, space, None, self._copy(function.__defaults__, []), cells
        )
        keywords = function.__kwdefaults__ or {}
        copy.__kwdefaults__ = {key: self._copy(keywords[key], []) for key in keywords} or None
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


@cache
def _deepcopy() -> Callable[[Any, dict[int, Any]], Any]:
    """Our own load of it, as from Python 3.14 it shares a class or a function that its memo has."""
    deepcopy = runpy.run_module("copy")["deepcopy"]
    shared = deepcopy.__globals__.get("_atomic_types", ())
    deepcopy.__globals__["_deepcopy_dispatch"] |= dict.fromkeys(shared, lambda value, memo: value)
    deepcopy.__globals__["_atomic_types"] = ()
    return deepcopy


class Detached(Capture):
    """A copy that shares no state with the original, be that in an object, a class or a module."""

    def replace(self, value: Any) -> Any:
        if isinstance(value, MethodType):
            return MethodType(self._copy(value.__func__, []), self.replace(value.__self__))
        if isinstance(value, staticmethod | classmethod):
            return type(value)(self._copy(value.__func__, []))
        if isinstance(value, type):
            return self.copies.get(id(value)) or self._copy_class(value)
        for code in self._code_in(value):  # which `deepcopy` would share, or refuse
            self.copies.setdefault(id(code), code if code is value else self._copy(code, []))
        return _deepcopy()(value, self.copies)

    def _code_in(self, value: Any) -> Iterator[Any]:
        waiting, met = [value], {id(value)}
        while waiting:
            held = waiting.pop()
            if isinstance(held, type | FunctionType | ModuleType) or is_jitted(held):
                yield held
            else:
                waiting += (it for it in gc.get_referents(held) if id(it) not in met)
                met.update(map(id, gc.get_referents(held)))

    def _copy_class(self, kind: type) -> type:
        if self.owners.of(kind) is not Owner.AUTHOR or issubclass(kind, Enum | tuple):
            return kind
        slots = {name: vars(kind)[name] for name in ("__slots__",) if name in vars(kind)}
        bases = tuple(map(self.replace, kind.__bases__))
        made = self.copies[id(kind)] = type(kind)(kind.__name__, bases, slots)  # type: ignore[misc]
        for name, member in vars(kind).items():
            if name not in vars(made) or name == "__module__":
                is_special = name.startswith("__") and not isinstance(member, FunctionType)
                setattr(made, name, member if is_special else self._copy(member, []))
        return made

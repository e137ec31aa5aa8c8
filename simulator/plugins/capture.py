"""Copy a strategy's functions, with all the code that they use, and leave the originals alone.

One copy is what numba compiles, with no need of decorators. Another travels to a cluster, and a
third stands for a live player in hands that are only imagined.
"""

import gc
import runpy
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, lru_cache, partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from gin_sim.simulator.jit.dispatchers import is_jitted, numba_options, python_of
from gin_sim.simulator.plugins.owners import COPIED, Owner, Owners, module_name
from gin_sim.simulator.plugins.state import holds_only_constants, is_a_cache
from gin_sim.simulator.plugins.syntax import nested


class Capture:
    """Copies the functions and modules of one owner. A subclass says what becomes of each part."""

    owner = Owner.AUTHOR

    def __init__(self, functions: Mapping[str, Any]) -> None:
        self.owners = Owners(functions.values())
        self.copies: dict[int, Any] = {}  # by the original's id
        self._prepared: list[FunctionType] = []  # kept, so that their ids stay their own
        self._filled: set[tuple[int, str]] = set()
        self.functions = {name: self.copy_of(function) for name, function in functions.items()}

    def is_copied(self, function: FunctionType) -> bool:
        """Tell whether a function is copied, and not replaced."""
        return self.owners.of(function) is self.owner

    def enters(self, module: ModuleType) -> bool:
        """Tell whether a module is copied, and not replaced."""
        return self.owners.of(module) is self.owner

    def prepared(self, function: FunctionType) -> FunctionType:
        """Return the function that is to be copied in place of this one."""
        return function

    def finish(self, copy: FunctionType, original: Any) -> Any:
        """Return what stands for a function. Its globals are still to be filled."""
        options = numba_options(original)
        if options:
            copy.numba_options = options  # type: ignore[attr-defined]
        return copy

    def replace(self, value: Any) -> Any:
        """Return what stands for data, or for the code of another owner."""
        return value

    def copy_of(self, value: Any, attributes: tuple[str, ...] = ()) -> Any:
        """Return what stands for any value. Of a module, only these attributes are wanted."""
        function = python_of(value)
        if isinstance(function, FunctionType) and self.is_copied(function):
            return self.copies.get(id(value)) or self._copy_function(function, value)
        if isinstance(value, ModuleType) and self.enters(value):
            return self._copy_module(value, attributes)
        is_a_named_tuple = isinstance(value, tuple) and hasattr(value, "_fields")
        if type(value) is tuple or is_a_named_tuple:
            return tuple.__new__(type(value), [self.copy_of(item, attributes) for item in value])
        return self.replace(value)

    def _copy_module(self, module: ModuleType, attributes: tuple[str, ...]) -> ModuleType:
        copy = self.copies.setdefault(id(module), ModuleType(f"{COPIED}.{module.__name__}"))
        if module.__name__ == "gin_sim":  # whose names load when they are first used
            vars(copy)["__getattr__"] = partial(getattr, module)
        self._fill(vars(copy), vars(module), attributes)
        return copy

    def _copy_function(self, function: FunctionType, original: Any) -> Any:
        """Copy a function, and then all that it uses. `original` is it, or its `@njit` form."""
        function = self.prepared(function)
        self._prepared.append(function)
        copy = self._bare_copy(function)
        # Record the copy first, since the code that the function uses may refer back to it.
        self.copies[id(original)] = self.finish(copy, original)

        names = tuple(name for code in nested(function.__code__) for name in code.co_names)
        self._fill(copy.__globals__, function.__globals__, names)
        cells = zip(copy.__closure__ or (), function.__closure__ or (), strict=True)
        for new_cell, old_cell in cells:
            with suppress(ValueError):  # the old cell is still empty
                new_cell.cell_contents = self.copy_of(old_cell.cell_contents, names)
        return self.copies[id(original)]

    def _bare_copy(self, function: FunctionType) -> FunctionType:
        """Copy a function with its defaults, and leave its globals and closure to be filled."""
        first_names = {"__name__": f"{COPIED}.{module_name(function)}"}
        # The functions of one module share their globals, and so do their copies.
        own_globals = self.copies.setdefault(id(function.__globals__), first_names)
        empty_cells = tuple(CellType() for _ in function.__closure__ or ())
        defaults = self.copy_of(function.__defaults__)
        copy = FunctionType(function.__code__, own_globals, None, defaults, empty_cells)
        if function.__kwdefaults__:
            keywords = function.__kwdefaults__.items()
            copy.__kwdefaults__ = {keyword: self.copy_of(default) for keyword, default in keywords}
        vars(copy).update(vars(function))
        vars(copy).pop("__wrapped__", None)
        return copy

    def _fill(self, target: dict[str, Any], source: dict[str, Any], names: tuple[str, ...]) -> None:
        """Copy those of the names that the source has, each only once."""
        for name in names:
            is_special = name.startswith("__") and name != "__file__"
            if is_special or name not in source:
                continue
            # A module is met again for each function, which may use other attributes of it.
            wanted = " ".join(names) if isinstance(source[name], ModuleType) else ""
            entry = id(target), wanted + name
            if entry not in self._filled:
                self._filled.add(entry)
                target[name] = self.copy_of(source[name], names)


@cache
def _deepcopy() -> Callable[[Any, dict[int, Any]], Any]:
    """Load a `deepcopy` of our own, which always takes a class or a function from its memo.

    From Python 3.14, the library's shares those without looking.
    """
    deepcopy = runpy.run_module("copy")["deepcopy"]
    shared = deepcopy.__globals__.get("_atomic_types", ())
    deepcopy.__globals__["_deepcopy_dispatch"] |= dict.fromkeys(shared, lambda value, memo: value)
    deepcopy.__globals__["_atomic_types"] = ()
    return deepcopy


class Detached(Capture):
    """A copy that shares no state with the original, be that in an object, a class or a module."""

    def replace(self, value: Any) -> Any:
        """Return a deep copy of the value, with any of the author's code in it copied too."""
        if isinstance(value, MethodType):
            return MethodType(self.copy_of(value.__func__), self.replace(value.__self__))
        if isinstance(value, staticmethod | classmethod):
            return type(value)(self.copy_of(value.__func__))
        if isinstance(value, type):
            return self.copies.get(id(value)) or self._copy_class(value)
        if is_a_cache(value) and id(value) not in self.copies:
            return self._copy_cache(value)
        # `deepcopy` would share or refuse any code in the value, so give it our copies in its memo.
        for code in _code_in(value):
            self.copies.setdefault(id(code), code if code is value else self.copy_of(code))
        return _deepcopy()(value, self.copies)

    def _copy_cache(self, cached: Any) -> Any:
        """Give the copy a cache of its own, which starts empty."""
        if not holds_only_constants(cached):
            raise TypeError(f"the cache of {cached.__name__} holds a state")
        function = self.copy_of(cached.__wrapped__)
        return self.copies.setdefault(id(cached), lru_cache(**cached.cache_parameters())(function))

    def _copy_class(self, original: type) -> type:
        """Copy an author's class with its members. Any other, an enum or a tuple is shared."""
        if self.owners.of(original) is not Owner.AUTHOR or issubclass(original, Enum | tuple):
            return original
        members = vars(original)
        slots = {"__slots__": members["__slots__"]} if "__slots__" in members else {}
        bases = tuple(map(self.replace, original.__bases__))
        copy = type(original)(original.__name__, bases, slots)  # type: ignore[misc]
        # Record the class before its members are copied, since they may refer back to it.
        self.copies[id(original)] = copy
        for name, member in members.items():
            if name not in vars(copy) or name == "__module__":
                is_special = name.startswith("__") and not isinstance(member, FunctionType)
                setattr(copy, name, member if is_special else self.copy_of(member))
        return copy


def _code_in(value: Any) -> Iterator[Any]:
    """Yield the classes, functions and modules that the value holds, at any depth."""
    waiting = [value]
    met = {id(value)}
    while waiting:
        held = waiting.pop()
        is_wrapped_code = is_jitted(held) or is_a_cache(held)
        if is_wrapped_code or isinstance(held, type | FunctionType | ModuleType):
            yield held
            continue
        for part in gc.get_referents(held):
            if id(part) not in met:
                met.add(id(part))
                waiting.append(part)

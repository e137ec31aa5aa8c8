"""Follow a strategy's functions to all the code and data that they use.

One walk serves three needs: a fingerprint, a copy that numba can compile with no decorators, and
a copy that travels to a cluster. The author's own functions and modules are never altered.
"""

import hashlib
import inspect
import pickle
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher

_PACKAGE = Path(__file__).parents[2]
_OURS = [_PACKAGE, _PACKAGE / "reports", _PACKAGE / "simulator"]
_BUILT_INS = (_PACKAGE / "strategies").resolve()
_INSTALLED = [
    Path(folder).resolve()
    for folder in (
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        *site.getsitepackages(),
    )
]
COPIED_MODULE = "gin_sim_copy."


@cache
def is_authors(file: str | None, home: Path | None) -> bool:
    """Whether a file is the author's, not a library's. An installed strategy's is under `home`."""
    if not file or file.startswith("<frozen"):
        return False
    path = Path(file).resolve()
    if path.is_relative_to(_BUILT_INS):
        return True
    if any(path.is_relative_to(folder.resolve()) for folder in _OURS):
        return False
    if home and path.is_relative_to(home):
        return True
    return not any(path.is_relative_to(folder) for folder in _INSTALLED)


def home_of(file: str) -> Path | None:
    """The installed package or module that a file belongs to, if any."""
    path = Path(file).resolve()
    roots = [folder for folder in _INSTALLED if path.is_relative_to(folder)]
    if not roots:
        return None
    root = max(roots, key=lambda folder: len(folder.parts))
    return root / path.relative_to(root).parts[0]


def module_file(module: ModuleType) -> str | None:
    names = vars(module)
    return names.get("__file__") or next(iter(names.get("__path__", ())), None)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _source(definition: Any) -> str:
    try:
        return inspect.getsource(definition)
    except (OSError, TypeError):  # typed at a prompt
        code = getattr(definition, "__code__", None)
        return _bytecode(code) if code else definition.__qualname__


def _bytecode(code: CodeType) -> str:
    constants = [_bytecode(item) if isinstance(item, CodeType) else item for item in code.co_consts]
    return repr((code.co_code, code.co_names, code.co_varnames, constants))


class Capture:
    """Copies functions, each passed through `finish`, and digests what it meets on the way."""

    def __init__(
        self, home: Path | None, finish: Callable[[FunctionType], Any] = lambda function: function
    ) -> None:
        self.code, self.data = hashlib.sha256(), hashlib.sha256()
        self.functions: list[FunctionType] = []
        self._home, self._finish = home, finish
        self._copies: dict[int, Any] = {}
        self._filled: set[tuple[int, str]] = set()
        self._digested: dict[int, Any] = {}

    def copy(self, value: Any, names: list[str]) -> Any:
        """`names` are all that the code in hand could look up on a module."""
        function = value.py_func if isinstance(value, Dispatcher) else value
        if self._is_authors(function):
            if isinstance(function, FunctionType):
                return self.copy_function(function)
            name = COPIED_MODULE + value.__name__
            module = self._copies.setdefault(id(value), ModuleType(name))
            self._fill(vars(module), vars(value), names)
            return module
        self._digest(value)
        return value

    def copy_function(self, function: FunctionType) -> Any:
        if id(function) in self._copies:
            return self._copies[id(function)]
        self.functions.append(function)
        self.code.update(_source(function).encode())
        self._digest((function.__defaults__, function.__kwdefaults__))

        space = self._copies.setdefault(id(function.__globals__), {"__name__": __name__})
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, space, None, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        self._copies[id(function)] = finished = self._finish(copy)  # first, for recursion

        names = list(_names_in(function.__code__))
        self._fill(space, function.__globals__, names)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self.copy(original.cell_contents, names)
        return finished

    def _is_authors(self, value: Any) -> bool:
        if isinstance(value, FunctionType):
            copied = value.__module__ == __name__
            return copied or is_authors(value.__code__.co_filename, self._home)
        if isinstance(value, ModuleType):
            copied = value.__name__.startswith(COPIED_MODULE)
            return copied or is_authors(module_file(value), self._home)
        return False

    def _fill(self, target: dict[str, Any], source: dict[str, Any], names: list[str]) -> None:
        for name in names:
            if name in source and not name.startswith("__"):
                # A module is met again for each function, which may use other names of it.
                met = (
                    id(target),
                    " ".join(names) + name if inspect.ismodule(source[name]) else name,
                )
                if met not in self._filled:
                    self._filled.add(met)
                    target[name] = self.copy(source[name], names)

    def _digest(self, value: Any) -> None:
        self.data.update(type(value).__name__.encode())
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self.data.update(repr((value.dtype, value.shape)).encode() + value.tobytes())
        elif isinstance(value, int | float | complex | str | bytes | np.generic | None):
            self.data.update(repr(value).encode())
        elif isinstance(value, set | frozenset):
            self._digest(sorted(map(repr, value)))
        elif isinstance(value, tuple):
            for item in value:
                self._digest(item)
            self.data.update(b")")
        elif id(value) not in self._digested:
            self._digested[id(value)] = value
            self._digest_object(value)

    def _digest_object(self, value: Any) -> None:
        """What only `--python` can use, and libraries' names."""
        if isinstance(value, list | dict):
            self._digest(tuple(value.items() if isinstance(value, dict) else value))
        elif isinstance(value, partial):
            self._digest((value.func, value.args, value.keywords))
        elif self._is_authors(value):
            self.copy(value, [])
        elif isinstance(value, type) and self._is_authors_class(value):
            members = vars(value).items()
            self._digest([item for item in members if item[0] == "__init__" or item[0][0] != "_"])
        elif hasattr(value, "__name__"):
            self.data.update(str(value.__name__).encode())
        elif self._is_authors_class(type(value)):
            self._digest((type(value), getattr(value, "__dict__", None)))
        else:
            with suppress(Exception):  # a handle or a connection has no content to record
                self.data.update(pickle.dumps(value))

    def _is_authors_class(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)  # the loader unlists the author's modules
        return module is None or self._is_authors(module)

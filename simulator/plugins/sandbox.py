"""What a strategy file may change in the whole process is kept for it alone.

That is its imports, its working directory, its warning filters and the like. They are put in place
when its code is to run, and stay until another's is, or until `leave`.
"""

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import islice
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from gin_sim.simulator.plugins.owners import LOADED, is_authors, is_library, module_file
from gin_sim.simulator.plugins.steady_sets import FIRST_NAMES
from gin_sim.simulator.plugins.syntax import compiled_file
from gin_sim.simulator.reaper import marking_children


def _attribute(holder: Any, name: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
    return partial(getattr, holder, name), partial(setattr, holder, name)


def _contents(holder: Any, name: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
    def put(items: Any) -> None:
        getattr(holder, name)[:] = items

    return lambda: getattr(holder, name).copy(), put


# How each is read, and how it is set.
_SETTINGS: list[tuple[Callable[[], Any], Callable[[Any], Any]]] = [
    (sys.getrecursionlimit, sys.setrecursionlimit),
    (os.getcwd, os.chdir),
    _contents(sys, "path"),
    _contents(warnings, "filters"),
    _attribute(sys, "stdout"),
    _attribute(sys, "stderr"),
]
_SWITCHING = threading.RLock()
_active: "Sandbox | None" = None


class _NeighbourLoader(SourceFileLoader):
    """Loads a module beside a strategy file as that file is loaded: afresh, with steady sets."""

    def get_code(self, fullname: str) -> CodeType:
        return compiled_file(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(FIRST_NAMES)
        super().exec_module(module)


class Sandbox:
    """One loading of a file. The modules beside it are its own, unless a library has the name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._neighbours = {path.stem for path in folder.iterdir()} - {"__main__"}
        package = ModuleType(LOADED)
        package.__path__ = [str(folder)]
        self._modules: dict[str, ModuleType] = {LOADED: package}
        self._changed: dict[int, Any] = {}  # by place in the settings
        self._undo = ExitStack()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # it stays behind when the code goes to a cluster

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        """Find a module beside the file, as Python's import system asks."""
        top = name.partition(".")[0]
        if top != LOADED and (top not in self._neighbours or is_library(top)):
            return None
        spec = PathFinder.find_spec(name, path or [str(self._folder)])
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _NeighbourLoader(spec.loader.name, spec.loader.path)
        return spec

    def enter(self) -> None:
        if _active is not self:
            _switch_to(self)

    def _open(self) -> None:
        """Put the file's modules and settings in place of the caller's."""
        self._undo.enter_context(marking_children())  # so the file's processes can be ended
        self._outer_settings = [read() for read, _ in _SETTINGS]
        self._hidden = self._take_out_namesakes()
        self._outer_module_count = len(sys.modules)
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)  # so that every import asks `find_spec` first
        self._outer_no_bytecode = sys.dont_write_bytecode
        sys.dont_write_bytecode = True  # cached bytecode can hide an edit of the same second
        for place, value in self._changed.items():
            _, put = _SETTINGS[place]
            put(value)

    def _take_out_namesakes(self) -> dict[str, ModuleType]:
        """Unlist the caller's own modules that are named as the file's neighbours are."""
        namesakes = {name for name in self._neighbours if name in sys.modules and _is_authors(name)}
        if not namesakes:
            return {}
        names = [name for name in sys.modules if name.partition(".")[0] in namesakes]
        return {name: sys.modules.pop(name) for name in names}

    def _close(self) -> None:
        """Keep whatever the file has changed or imported, and put the caller's back."""
        self._changed = {}
        for place, (read, put) in enumerate(_SETTINGS):
            value = read()
            if value != self._outer_settings[place]:
                self._changed[place] = value
                put(self._outer_settings[place])
        sys.dont_write_bytecode = self._outer_no_bytecode
        sys.meta_path.remove(self)
        self._modules = {name: sys.modules.pop(name) for name in self._own_module_names()}
        sys.modules.update(self._hidden)
        self._undo.close()

    def _own_module_names(self) -> list[str]:
        """List the author's modules among those that were added last, since it was opened."""
        added_count = max(0, len(sys.modules) - self._outer_module_count)
        added = list(islice(reversed(sys.modules), added_count))
        return [name for name in added if name in self._modules or _is_authors(name)]


def _is_authors(name: str) -> bool:
    module = sys.modules[name]
    is_file = isinstance(module, ModuleType) and is_authors(module_file(module), None)
    return is_file or name.startswith(LOADED)


def _switch_to(sandbox: Sandbox | None) -> None:
    global _active
    with _SWITCHING:
        if _active:
            _active._close()
        _active = sandbox
        if sandbox:
            sandbox._open()


def leave() -> None:
    """Put the process back as gin-sim's caller had it."""
    if _active:
        _switch_to(None)


@contextmanager
def inside(sandbox: Sandbox | None) -> Iterator[None]:
    before = _active
    _switch_to(sandbox)
    try:
        yield
    finally:
        _switch_to(before)

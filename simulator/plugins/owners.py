"""Whose code a function or a module is: the author's, a built-in's, gin-sim's or a library's."""

import sys
import sysconfig
from collections.abc import Iterable
from enum import Enum
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from gin_sim.simulator.jit.sources import FOLDERS

LOADED = "gin_sim_plugin"  # stands for a strategy file's folder, so `from . import helpers` works
LATE_IMPORTS = "__late_imports__"  # among a file's names: the neighbours that its functions import
COPIED = "gin_sim_copy"
BUILT_INS = "gin_sim.strategies"
# These keep their play for ever, so saved jobs know them by name. Any other is known by its code.
RELEASED = ("champion", "eaai", "expert", "greedy", "marjj", "master", "random", "search", "simple")

_OURS = [folder.resolve() for folder in FOLDERS.values()]
_STRATEGIES = FOLDERS[BUILT_INS].resolve()
_BUILT_IN_FOLDERS = (_STRATEGIES, _STRATEGIES / "_expert")
_LIBRARY_FOLDERS = ("site-packages", "dist-packages")
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


class Owner(Enum):
    AUTHOR = "author"
    BUILT_IN = "built-in"
    GIN_SIM = "gin-sim"
    LIBRARY = "library"


@cache
def is_authors(file: str | None, home: Path | None) -> bool:
    """Tell whether a file is the author's. An installed one is so only if it is under `home`."""
    if not file or file.startswith("<frozen"):
        return False
    # Cached code names the copy of gin-sim that compiled it.
    if "/gin_sim/simulator/" in Path(file).as_posix():
        return False
    path = Path(file).resolve()
    if any(path.is_relative_to(folder) for folder in _OURS):
        return False
    if home and path.is_relative_to(home):
        return True
    return home_of(file) is None


@cache
def is_strategys(file: str, home: Path | None) -> bool:
    """Tell whether a file is the author's or a built-in's."""
    return is_authors(file, home) or Path(file).resolve().parent in _BUILT_IN_FOLDERS


@cache
def home_of(file: str) -> Path | None:
    """Return the installed package or module that a file belongs to, if any."""
    path = Path(file).resolve()
    for part in (path, *path.parents):
        if part.parent.name in _LIBRARY_FOLDERS or part.parent == _STANDARD_LIBRARY:
            return part
    return None


def module_file(module: ModuleType) -> str | None:
    names = vars(module)
    return names.get("__file__") or next(iter(names.get("__path__", ())), None)


def module_name(function: FunctionType) -> str:
    """Return its module's name. A decorator's `__module__` is that of the function it wraps."""
    return str(function.__globals__.get("__name__"))


def is_released(function: FunctionType) -> bool:
    """Tell whether a built-in's function keeps its play for ever, as a new one need not."""
    name = module_name(function).removeprefix(f"{BUILT_INS}.")
    return name.startswith("_") or name in RELEASED


class Owners:
    """An installed package counts as the author's once a strategy is found to live in it."""

    def __init__(self, decisions: Iterable[Any]) -> None:
        self._homes: set[Path | None] = {None}
        for function in decisions:
            if isinstance(function, FunctionType):
                self._homes.add(home_of(function.__code__.co_filename))

    def of(self, value: FunctionType | ModuleType | type) -> Owner:
        if isinstance(value, FunctionType):
            return self._of(module_name(value), value.__code__.co_filename)
        if isinstance(value, ModuleType):
            return self._of(value.__name__, module_file(value))
        module = sys.modules.get(value.__module__)  # the loader unlists the author's modules
        return Owner.AUTHOR if module is None else self.of(module)

    def _of(self, module: str, file: str | None) -> Owner:
        """Return the owner of the module that has this name and this file."""
        top = module.partition(".")[0]
        if top == "gin_sim":
            return Owner.BUILT_IN if module.startswith(BUILT_INS) else Owner.GIN_SIM
        if top == LOADED and file:
            self._homes.add(home_of(file))
        if top in (LOADED, COPIED, "__main__"):
            return Owner.AUTHOR
        is_at_home = any(is_authors(file, home) for home in self._homes)
        return Owner.AUTHOR if is_at_home else Owner.LIBRARY


def is_library(module: str) -> bool:
    """Tell whether Python or an installed package has a module of this name."""
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names or top == "gin_sim":
        return True
    installed = [folder for folder in sys.path if Path(folder).name in _LIBRARY_FOLDERS]
    return PathFinder.find_spec(top, installed) is not None

"""Run a strategy file afresh, with the author's modules that it imports, and leave no trace."""

import importlib
import linecache
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from gin_sim.simulator.errors import BadInput, Mistake
from gin_sim.simulator.plugins.mistakes import from_exception
from gin_sim.simulator.plugins.owners import LOADED, is_authors, module_file
from gin_sim.simulator.plugins.random_numbers import numpy_random
from gin_sim.simulator.plugins.syntax import chains

MOST_BYTES = 10_000_000
NAMES_USED = "__names_used__"  # among a file's names: those that its own code looks up
IMPORTING = threading.RLock()


def run_file(path: Path) -> dict[str, Any]:
    """The names that the file defines."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise BadInput(f"{path} is over {MOST_BYTES:,} bytes. Keep data in a file of its own.")
        source = path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None

    module = ModuleType(f"{LOADED}.__strategy__")
    module.__file__, module.__package__ = str(path), LOADED
    with IMPORTING, _own_imports(path.parent), _same_random_numbers():
        sys.modules[module.__name__] = module
        try:
            code = compile(source, path, "exec", dont_inherit=True)
            exec(code, vars(module))
        except Mistake:  # in another strategy, which this one loads
            raise
        except (Exception, SystemExit) as error:
            raise from_exception(error, path) from None
    vars(module)[NAMES_USED] = {name for name, *_ in chains(code)}
    return vars(module)


@contextmanager
def _same_random_numbers() -> Iterator[None]:
    """A file that draws numbers as it loads is still the same strategy each time."""
    state, twister = random.getstate(), numpy_random.get_bit_generator()
    random.seed(0)
    numpy_random.set_bit_generator(np.random.MT19937(0))
    try:
        yield
    finally:
        random.setstate(state)
        numpy_random.set_bit_generator(twister)


@contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """Import from `folder` first. Its modules are never reused: not after an edit, and not for
    a file of the same name elsewhere."""
    package = ModuleType(LOADED)
    package.__path__ = [str(folder)]
    neighbours = {path.stem for path in folder.iterdir()} - {"__main__"}
    hidden = {
        name: sys.modules.pop(name)
        for name in list(sys.modules)
        if name.startswith(LOADED) or (name.partition(".")[0] in neighbours and _is_authors(name))
    }
    before, no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[LOADED] = package
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # Python would miss an edit made within the second
    importlib.invalidate_caches()
    linecache.checkcache()
    try:
        yield
    finally:
        sys.dont_write_bytecode = no_bytecode
        sys.path.remove(str(folder))
        added = set(sys.modules) - before
        for name in [name for name in added if name.startswith(LOADED) or _is_authors(name)]:
            del sys.modules[name]
        sys.modules.update(hidden)


def _is_authors(name: str) -> bool:
    module = sys.modules[name]
    return isinstance(module, ModuleType) and is_authors(module_file(module), None)

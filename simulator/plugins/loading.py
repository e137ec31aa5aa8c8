"""Run a strategy file afresh, with the author's modules that it imports, and leave no trace."""

import importlib
import linecache
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.plugins.capture import is_authors, module_file
from gin_sim.simulator.plugins.mistakes import from_exception

MOST_BYTES = 10_000_000
PACKAGE = "gin_sim_plugin"  # stands for the file's folder, so `from . import helpers` works
_IMPORTING = threading.RLock()


def run_file(path: Path) -> dict[str, Any]:
    """The names that the file defines."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise BadInput(f"{path} is over {MOST_BYTES:,} bytes. Keep data in a file of its own.")
        source = path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None

    module = ModuleType(f"{PACKAGE}.__strategy__")
    module.__file__, module.__package__ = str(path), PACKAGE
    with _IMPORTING, _own_imports(path.parent):
        sys.modules[module.__name__] = module
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise from_exception(error, path) from None
    return vars(module)


@contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """Import from `folder` first. Its modules are never reused: not after an edit, and not for
    a file of the same name elsewhere."""
    package = ModuleType(PACKAGE)
    package.__path__ = [str(folder)]
    neighbours = {path.stem for path in folder.iterdir()} - {"__main__"}
    hidden = {
        name: sys.modules.pop(name)
        for name in list(sys.modules)
        if name.partition(".")[0] in neighbours and _is_authors(name)
    }
    before, no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[PACKAGE] = package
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
        for name in [name for name in added if name.startswith(PACKAGE) or _is_authors(name)]:
            del sys.modules[name]
        sys.modules.update(hidden)


def _is_authors(name: str) -> bool:
    module = sys.modules[name]
    return isinstance(module, ModuleType) and is_authors(module_file(module), None)

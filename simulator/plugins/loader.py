"""Run a strategy file afresh, in a sandbox of its own."""

import importlib
import linecache
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.imports import IMPORTING
from gin_sim.simulator.plugins.diagnosis import from_exception
from gin_sim.simulator.plugins.owners import LATE_IMPORTS, LOADED, is_library
from gin_sim.simulator.plugins.random_numbers import numpy_random
from gin_sim.simulator.plugins.sandbox import Sandbox, inside
from gin_sim.simulator.plugins.steady_sets import FIRST_NAMES
from gin_sim.simulator.plugins.syntax import chains, compiled_file, imports, named_by

MOST_BYTES = 10_000_000
NAMES_USED = "__names_used__"  # among a file's names: those that its own code looks up
SANDBOX = "__sandbox__"  # among them too


def run_file(path: Path) -> dict[str, Any]:
    """Run a strategy file, and return the names that it defines, with three of our own."""
    source = _read(path)
    module = _empty_module(path)
    sandbox = Sandbox(path.parent)
    # Python must forget what it knows of any file that has been edited since.
    importlib.invalidate_caches()
    linecache.checkcache()
    # IMPORTING is a lock. `np.errstate` undoes any change that the file makes to numpy's errors.
    with IMPORTING, inside(sandbox), _same_random_numbers(), np.errstate():
        sys.modules[module.__name__] = module
        try:
            code = compiled_file(source, str(path))
            exec(code, vars(module))
            neighbours = {name: _neighbour(name, path) for name in imports(code)}
        except LoadError:  # in another strategy, which this one loads
            raise
        except (Exception, SystemExit) as error:
            raise from_exception(error, path) from None

    names = vars(module)
    attributes_used = named_by(code, "LOAD_ATTR", "LOAD_METHOD")
    variables_used = [name for name, *_attributes in chains(code)]
    names[NAMES_USED] = {*attributes_used, *variables_used}
    names[LATE_IMPORTS] = {name: neighbour for name, neighbour in neighbours.items() if neighbour}
    names[SANDBOX] = sandbox
    return names


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise BadInput(f"{path} is over {MOST_BYTES:,} bytes. Keep data in a file of its own.")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def _empty_module(path: Path) -> ModuleType:
    module = ModuleType(f"{LOADED}.__strategy__")
    module.__file__ = str(path)
    module.__package__ = LOADED
    vars(module).update(FIRST_NAMES)
    return module


def _neighbour(name: str, path: Path) -> ModuleType | None:
    """Load a module that a function may import as it runs, so that it is in the fingerprint."""
    with suppress(Exception):  # then the function will meet that error, at its own line
        if name and path.with_name(f"{name}.py").exists() and not is_library(name):
            return importlib.import_module(name)
    return None


@contextmanager
def _same_random_numbers() -> Iterator[None]:
    """Seed both generators, so that a file which draws as it loads is the same each time."""
    state = random.getstate()
    twister = numpy_random.get_bit_generator()
    random.seed(0)
    numpy_random.set_bit_generator(np.random.MT19937(0))
    try:
        yield
    finally:
        random.setstate(state)
        numpy_random.set_bit_generator(twister)

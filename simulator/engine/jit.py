"""How our functions are compiled, and where the machine code is kept between runs."""

import hashlib
import os
import pickle
import re
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, serialize
from numba.core.registry import CPUDispatcher
from platformdirs import user_cache_path

from gin_sim.simulator.engine.linking import Callee

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE = Path(os.environ.get("GIN_SIM_CACHE") or user_cache_path("gin-sim"))
FOLDERS_KEPT = 12  # and any others that were used in the last day
_DAY = 24 * 60 * 60
_FOLDER_NAME = re.compile(r"[0-9a-f]{16}-\d+\.\d+\.\d\w*")

_PACKAGE = Path(__file__).parents[2]
# By their names in the package, which are the same in a clone, with its links, as in an install.
_SOURCES = {
    file.relative_to(_PACKAGE).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
    for folder, _, names in os.walk(_PACKAGE, followlinks=True)
    for file in (Path(folder, name) for name in names if re.fullmatch(r"\w+\.py", name))
}


def _digest(*places: str) -> str:
    sources = sorted(source for source in _SOURCES.items() if source[0].startswith(places))
    return hashlib.sha256(repr(sources).encode()).hexdigest()


# numba misses an edit to a callee in another file. So a function's folder is named for the sources
# of its own layer, and of all the others whose compiled code it can link.
_LINKS = {
    "simulator/engine/": [],
    "strategies/learned/": ["simulator/engine/"],
    # The built-in strategies are kept here, under names that hold their own fingerprints.
    "simulator/plugins/": ["simulator/engine/", "simulator/notation.py", "strategies/learned/"],
    "learning/": ["simulator/", "strategies/"],
    "simulator/analysis/": ["simulator/engine/"],
    "solving/": ["simulator/engine/", "simulator/analysis/"],
}
_LAYERS = {(_PACKAGE / layer).resolve(): _digest(layer, *_LINKS[layer]) for layer in _LINKS}
SOURCE_DIGEST = _digest("")


@cache
def _folder_name(source: str) -> str:
    above = Path(source).resolve().parents
    digest = next((_LAYERS[layer] for layer in _LAYERS if layer in above), SOURCE_DIGEST)
    return f"{digest[:16]}-{numba.__version__}"


@cache
def _note_use(folder: Path) -> None:
    """Mark the folder as in use, and delete those that other versions have left behind."""
    with suppress(OSError):
        os.utime(folder)
        ours = [each for each in folder.parent.iterdir() if _FOLDER_NAME.fullmatch(each.name)]
        for used, old in sorted((each.stat().st_mtime, each) for each in ours)[:-FOLDERS_KEPT]:
            if used < time.time() - _DAY:
                shutil.rmtree(old, ignore_errors=True)


class _Entries:
    """A function's machine code: a file for each signature, which begins with its checksum.

    numba's own files have none, and damaged machine code can crash the process. With no index,
    two processes need no lock.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name

    def _path(self, key: Any) -> Path:
        digest = hashlib.sha256(repr(key).encode()).hexdigest()
        return self._folder / f"{self._name}.{digest[:16]}.nbc"

    def _checksum(self, path: Path, body: bytes) -> bytes:
        return hashlib.sha256(f"{self._folder.name}/{path.name}".encode() + body).digest()

    def load(self, key: Any) -> Any:
        _note_use(self._folder)
        path = self._path(key)
        with suppress(OSError):
            stored = path.read_bytes()
            checksum, body = stored[:32], stored[32:]
            if checksum == self._checksum(path, body):
                stored_key, code = pickle.loads(body)
                return code if stored_key == key else None  # two types can print alike
        return None

    def save(self, key: Any, code: Any) -> None:
        path, body = self._path(key), serialize.dumps((key, code))
        draft = self._folder / uuid.uuid4().hex
        try:
            draft.write_bytes(self._checksum(path, body) + body)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


class _Locator(caching.InTreeCacheLocator):
    @classmethod
    def from_function(cls, function: Any, source: str) -> "_Locator":
        return cls(function, source)  # numba would refuse a folder that it can only read

    def get_cache_path(self) -> str:
        return str(CACHE / self.get_source_stamp())

    def get_source_stamp(self) -> str:
        return _folder_name(self._py_file)


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def __init__(self, function: Any, suffix: str) -> None:
        super().__init__(function)
        self._cache_file = _Entries(Path(self.cache_path), self._impl.filename_base + suffix)

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):  # a full disk only costs the next run a compile
            super().save_overload(signature, code)


def keep_on_disk(dispatcher: Any, suffix: str = "") -> Any:
    dispatcher.is_for_keeps = True
    dispatcher._cache = _Cache(dispatcher.py_func, suffix)
    return dispatcher


class _Function(CPUDispatcher):
    """A function as Python calls it."""

    callee: Callee

    @property
    def _numba_type_(self) -> Any:
        return self.callee._numba_type_

    def __reduce__(self) -> str:
        return self.py_func.__qualname__  # so a cluster's worker takes its own


def compiled(function: Function, inline: bool = False) -> Function:
    options = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True, "forceinline": inline}
    outer = keep_on_disk(_Function(function, targetoptions=options))
    outer.callee = keep_on_disk(Callee(function, {}, options), ".callee")
    return outer


def inlined(function: Function) -> Function:
    """`compiled`, and merged into its callers: for the steps of a turn."""
    return compiled(function, inline=True)

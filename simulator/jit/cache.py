"""Machine code, kept on disk between runs.

numba's own cache misses an edit to a callee in another file. Here a function's folder is named for
the source of its module, and of every module that this imports.
"""

import hashlib
import os
import pickle
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, event, serialize
from platformdirs import user_cache_path

from gin_sim.simulator.files import write_file
from gin_sim.simulator.jit.sources import digest_of

FOLDERS_KEPT = 100  # and any others that were used in the last day
CACHE = Path(os.environ.get("GIN_SIM_CACHE") or user_cache_path("gin-sim"))

_DAY = 24 * 60 * 60
_CHECKSUM_BYTES = 32
_FOLDER_NAME = re.compile(r"[0-9a-f]{16}-\d+\.\d+\.\d\w*")


@cache
def _delete_old_folders(root: Path) -> None:
    """Delete the folders that were used longest ago, once in each process."""
    ours = [folder for folder in root.iterdir() if _FOLDER_NAME.fullmatch(folder.name)]
    oldest_first = sorted((folder.stat().st_mtime, folder) for folder in ours)
    for last_used, folder in oldest_first[:-FOLDERS_KEPT]:
        if last_used < time.time() - _DAY:
            shutil.rmtree(folder, ignore_errors=True)


class _Entries:
    """A function's machine code: a file for each signature, which begins with its checksum.

    numba's own files have none, and damaged machine code can crash the process. With no index,
    two processes need no lock.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._name = name

    def _path(self, key: Any) -> Path:
        digest = hashlib.sha256(repr(key).encode()).hexdigest()
        return self._folder / f"{self._name}.{digest[:16]}.nbc"

    def _checksum(self, path: Path, body: bytes) -> bytes:
        return hashlib.sha256(f"{self._folder.name}/{path.name}".encode() + body).digest()

    def load(self, key: Any) -> Any:
        """Return the machine code for this key, or None if it is missing or damaged."""
        path = self._path(key)
        with suppress(OSError):
            os.utime(self._folder)  # a recent time saves the folder from being deleted
        with suppress(OSError):
            stored = path.read_bytes()
            checksum = stored[:_CHECKSUM_BYTES]
            body = stored[_CHECKSUM_BYTES:]
            if checksum == self._checksum(path, body):
                stored_key, code = pickle.loads(body)
                return code if stored_key == key else None  # two keys can have one `repr`
        return None

    def save(self, key: Any, code: Any) -> None:
        path = self._path(key)
        body = serialize.dumps((key, code))
        self._folder.mkdir(parents=True, exist_ok=True)
        write_file(path, self._checksum(path, body) + body, durable=False)
        _delete_old_folders(self._folder.parent)


class _Locator(caching.InTreeCacheLocator):
    @classmethod
    def from_function(cls, function: Any, source: str) -> "_Locator":
        return cls(function, source)  # numba would refuse a folder that it can only read

    def ensure_cache_path(self) -> None:
        """`_Entries` makes its own folder."""

    def get_source_stamp(self) -> str:
        return ""


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)

    def reduce(self, code: Any) -> Any:
        # The listing of every variable's type is slow to write, and nothing reads it.
        return super().reduce(code._replace(type_annotation=""))


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def __init__(self, function: Any, links: tuple[str, ...], suffix: str) -> None:
        super().__init__(function)
        folder = CACHE / f"{digest_of(function.__module__, *links)}-{numba.__version__}"
        self._cache_file = _Entries(folder, self._impl.filename_base + suffix)

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):  # a full disk only costs the next run a compile
            super().save_overload(signature, code)


def keep_on_disk(dispatcher: Any, *links: str, suffix: str = "") -> Any:
    """Cache a function's machine code. `links` are modules that it calls but does not import."""
    dispatcher.is_for_keeps = True
    dispatcher._cache = _Cache(dispatcher.py_func, links, suffix)
    return dispatcher


def on_compiling(at_start: Callable[[], None], at_end: Callable[[], None] = lambda: None) -> None:
    """From now on, make these calls around the compiling of each function that the cache lacks.

    A function's callees are compiled between its own two calls.
    """

    class Listener(event.Listener):
        def on_start(self, compiling: Any) -> None:
            if hasattr(compiling.data["dispatcher"], "is_for_keeps"):
                at_start()

        def on_end(self, compiling: Any) -> None:
            if hasattr(compiling.data["dispatcher"], "is_for_keeps"):
                at_end()

    event.register("numba:compile", Listener())

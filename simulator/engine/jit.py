"""How our functions are compiled, and where the machine code is kept between runs."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from filelock import FileLock
from numba.core import caching
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])


_PACKAGE = Path(__file__).parents[2]
_SIMULATOR = _PACKAGE / "simulator"


def _digest(*folders: Path) -> str:
    sources = sorted({file.resolve() for folder in folders for file in folder.rglob("*.py")})
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


# numba misses an edit to a callee in another file. So a function's folder is named for the sources
# of its own layer, and of every layer below, which is all that it can import.
_LAYERS = {
    "engine": _digest(_SIMULATOR / "engine"),
    "plugins": _digest(_SIMULATOR / "engine", _SIMULATOR / "plugins"),
}
SOURCE_DIGEST = _digest(_PACKAGE, _SIMULATOR, _PACKAGE / "strategies")
CACHE = Path(os.environ.get("GIN_SIM_CACHE") or user_cache_path("gin-sim"))


class _Locator(caching.InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(CACHE / self.get_source_stamp())

    def get_source_stamp(self) -> str:
        digest = _LAYERS.get(Path(self._py_file).parent.name, SOURCE_DIGEST)
        return f"{digest[:16]}-{numba.__version__}"


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def save_overload(self, signature: Any, code: Any) -> None:
        # Unlocked, two processes can file different signatures under one number.
        # A full disk only costs the next run a compile.
        with suppress(OSError), FileLock(Path(self.cache_path, "lock")):
            super().save_overload(signature, code)


def keep_on_disk(dispatcher: Any) -> Any:
    dispatcher.is_for_keeps = True
    with suppress(RuntimeError):  # no writable folder: compile on every run
        dispatcher._cache = _Cache(dispatcher.py_func)
    return dispatcher


def compiled(function: Function, inline: bool = False) -> Function:
    return keep_on_disk(numba.njit(function, nogil=True, no_cfunc_wrapper=True, forceinline=inline))


def inlined(function: Function) -> Function:
    """`compiled`, and merged into its callers: for the steps of a turn."""
    return compiled(function, inline=True)

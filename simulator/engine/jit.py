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


_SOURCES = sorted(Path(__file__).parents[1].glob("*/*.py"))
SOURCE_DIGEST = hashlib.sha256(
    "".join(source.read_text("utf-8") for source in _SOURCES).encode()
).hexdigest()
# numba misses an edit to a callee in another file, so the folder is named for all the sources.
CACHE_FOLDER = Path(
    os.environ.get("GIN_SIM_CACHE") or user_cache_path("gin-sim"),
    f"{SOURCE_DIGEST[:16]}-{numba.__version__}",
)


class _Locator(caching.InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(CACHE_FOLDER)

    def get_source_stamp(self) -> str:
        return CACHE_FOLDER.name


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def save_overload(self, signature: Any, code: Any) -> None:
        # Unlocked, two processes can file different signatures under one number.
        # A full disk only costs the next run a compile.
        with suppress(OSError), FileLock(CACHE_FOLDER / "lock"):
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

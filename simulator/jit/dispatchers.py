"""numba's dispatchers, for strategies: how one is made and compiled, and what it says of itself."""

import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import event
from numba.core.dispatcher import Dispatcher
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import builtin_registry

from gin_sim.simulator.jit.guards import Checked, Guarded
from gin_sim.simulator.jit.linking import Callee
from gin_sim.simulator.jit.probes import Probes
from gin_sim.simulator.jit.records import layout

MOST_SECONDS, MOST_GIGABYTES = 30, 1  # to compile one strategy, apart from gin-sim's own code
_KINDS = {
    types.NoneType: "nothing",
    types.Boolean: "True or False",
    types.Integer: "a whole number",
    types.BaseTuple: "a tuple",
    types.UnicodeType | types.StringLiteral: "text",
}


class OverTheLimit(BaseException):
    """numba would take an `Exception` for one more way of typing that has failed, and try on."""


def is_jitted(value: Any) -> bool:
    return isinstance(value, Dispatcher)


def python_of(value: Any) -> Any:
    """The function behind `@njit`, or else the value itself."""
    return value.py_func if is_jitted(value) else value


def numba_options(helper: Any) -> dict[str, Any]:
    """What an author asked of `@njit` that bears on its results."""
    if not isinstance(helper, Dispatcher):
        return getattr(helper, "numba_options", {})
    asked = helper.targetoptions | {"locals": helper.locals}
    options = {key: asked[key] for key in ("error_model", "fastmath", "locals") if asked.get(key)}
    is_open = helper._can_compile  # type: ignore[attr-defined]
    return options if is_open else options | {"signatures": helper.nopython_signatures}


def is_overloaded(function: FunctionType) -> bool:
    """Whether numba has been given other code for it, by `@overload`."""
    return any(known is function for known, _ in builtin_registry.globals)


def new_dispatcher(function: Any, original: Any, built_in: bool, probes: Probes | None) -> Any:
    """For a copy of `original`. Python can call it only if that was the author's own `@njit`."""
    asked = numba_options(original)
    function.probes = None if is_jitted(original) else probes  # which is compiled in Python too
    options = {key: asked[key] for key in asked.keys() - {"locals", "signatures"}}
    options |= {
        "nopython": True,
        "boundscheck": True,  # helpers do not inherit it, and would write beyond an array
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": not is_jitted(original),
        "forceinline": built_in,  # not an author's, which is compiled in every run
    }
    kind, pipeline = Callee if built_in else CPUDispatcher, Checked if probes else Guarded
    return kind(function, asked.get("locals", {}), options, pipeline_class=pipeline)


def from_source(source: str, names: dict[str, Any]) -> Any:
    """The dispatcher of the one function that the source defines."""
    exec(compile(source, __file__, "exec"), names)
    *_, function = names.values()
    options = {"nogil": True, "no_cfunc_wrapper": True, "forceinline": False}
    return numba.njit(function, **options, no_cpython_wrapper=True, pipeline_class=Guarded)


def machine_code(dispatcher: Any, record: type) -> Any:
    """As an `int64(record)` function."""
    kind = numba.from_dtype(layout(record))
    dispatcher.compile(types.int64(kind))
    return dispatcher.overloads[kind,]


def address_of(dispatcher: Any, record: type) -> int:
    code = machine_code(dispatcher, record)
    return code.library.get_pointer_to_function(code.fndesc.llvm_func_name)


def answers_of(dispatcher: Any) -> Iterator[str]:
    """What it has been found to return, in words, as far as that is sure."""
    for signature in dispatcher.nopython_signatures:
        given = getattr(signature.return_type, "type", signature.return_type)
        if isinstance(signature.return_type, types.Optional) and isinstance(given, types.Boolean):
            yield "nothing on some path"
        yield from (words for kind, words in _KINDS.items() if isinstance(given, kind))


class _Limits(event.Listener):
    def __init__(self) -> None:
        self._thread, self._before = threading.get_ident(), time.thread_time()
        self._is_ours: list[bool] = []  # for each function that is being compiled
        self._seconds, self._bytes = 0.0, 0

    def on_start(self, step: Any) -> None:
        if threading.get_ident() != self._thread:
            return
        now, is_ours = time.thread_time(), any(self._is_ours)
        self._seconds, self._before = self._seconds + (0 if is_ours else now - self._before), now
        if step.kind == "numba:compile":
            self._is_ours.append(hasattr(step.data["dispatcher"], "is_for_keeps"))
        elif self._seconds > MOST_SECONDS:
            raise OverTheLimit(f"it takes over {MOST_SECONDS} seconds to compile")
        elif self._seconds > 2 and not is_ours:  # a quick one need not wait for the import
            import psutil

            used = psutil.Process().memory_info().rss
            self._bytes = self._bytes or used
            if used - self._bytes > MOST_GIGABYTES << 30:
                raise OverTheLimit(f"it takes over {MOST_GIGABYTES} GB to compile")

    def on_end(self, step: Any) -> None:
        is_mine = threading.get_ident() == self._thread
        if is_mine and step.kind == "numba:compile" and self._is_ours.pop():
            self._before = time.thread_time()


@contextmanager
def within_limits() -> Iterator[None]:
    """Compile quietly, and give up between two of the compiler's passes if it takes too much."""
    limits = _Limits()
    with (
        event.install_listener("numba:compile", limits),
        event.install_listener("numba:run_pass", limits),
        warnings.catch_warnings(action="ignore"),
    ):
        yield

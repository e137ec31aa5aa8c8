"""numba's dispatchers, for strategies: how one is made and compiled, and what it says of itself.

A *dispatcher* is what `@njit` makes of a function. A *structure* is an annotated class that is laid
out as numpy's structured types are. A *translation* is an author's code as we have written it
again.
"""

import ctypes
import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import builtin_registry
from numba.extending import typeof_impl
from numba.np.numpy_support import as_dtype

from gin_sim.simulator.faults import SourceLine
from gin_sim.simulator.jit.guards import FailureLog, Guarded, Tidy
from gin_sim.simulator.jit.linking import Callee
from gin_sim.simulator.jit.records import layout

TRANSLATION = "<translation>"  # the file's name, in what numba says of translated code
_NUMBERS = itertools.count()
_KINDS = {
    types.NoneType: "nothing",
    types.Boolean: "True or False",
    types.Integer: "a whole number",
    types.BaseTuple: "a tuple",
    types.UnicodeType | types.StringLiteral: "text",
}


def is_jitted(value: Any) -> bool:
    return isinstance(value, Dispatcher)


def is_vectorized(value: Any) -> bool:
    """Tell whether it is a function with `@numba.vectorize`."""
    return type(value).__name__ == "DUFunc"  # whose module is slow to import


def python_of(value: Any) -> Any:
    """Return the function behind `@njit`, or else the value itself."""
    return value.py_func if is_jitted(value) else value


def numba_options(helper: Any) -> dict[str, Any]:
    """Return what an author asked of `@njit` that bears on its results."""
    if not isinstance(helper, Dispatcher):
        return getattr(helper, "numba_options", {})
    asked = helper.targetoptions | {"locals": helper.locals}
    options = {key: asked[key] for key in ("error_model", "fastmath", "locals") if asked.get(key)}
    has_fixed_signatures = not helper._can_compile  # type: ignore[attr-defined]
    if has_fixed_signatures:
        options["signatures"] = helper.nopython_signatures
    return options


def is_overloaded(function: FunctionType) -> bool:
    """Tell whether numba has been given other code for it, by `@overload`."""
    return id(function) in _overloaded(len(builtin_registry.globals))


@lru_cache(maxsize=1)
def _overloaded(count: int) -> set[int]:
    """Return the identities of the first so many functions in numba's list, which only grows."""
    return {id(function) for function, _ in builtin_registry.globals[:count]}


def new_dispatcher(function: Any, original: Any, built_in: bool) -> Any:
    """Make one for a copy of `original`. Python can call it only if that was an `@njit` helper."""
    asked = numba_options(original)
    options = {key: asked[key] for key in asked.keys() - {"locals", "signatures"}}
    options |= {
        "nopython": True,
        "boundscheck": True,  # helpers do not inherit it, and would write beyond an array
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": not is_jitted(original),
        "forceinline": built_in,  # not an author's, which is compiled in every run
    }
    kind = Callee if built_in else CPUDispatcher
    return kind(function, asked.get("locals", {}), options, pipeline_class=Guarded)


def from_source(source: str, names: dict[str, Any]) -> FunctionType:
    """Return the one function that the source defines."""
    exec(compile(source, __file__, "exec"), names)
    *_, function = names.values()  # the newest name
    return function


def as_entry(function: FunctionType) -> Any:
    """Return a dispatcher whose machine code is called by its address."""
    options = {"nogil": True, "no_cfunc_wrapper": True, "forceinline": False}
    return numba.njit(function, **options, no_cpython_wrapper=True, pipeline_class=Guarded)


def as_part(function: FunctionType) -> Any:
    """Return a dispatcher whose code is merged into its caller, and optimised only there."""
    options = {"nopython": True, "no_cfunc_wrapper": True, "forceinline": True}
    return Callee(function, {}, options, pipeline_class=Guarded)


def let_pass_for(structure: type, c_structure: type[ctypes.Structure]) -> None:
    """Let compiled functions take an object of a ctypes class, which has the same layout."""
    fields: Any = layout(structure).fields
    offsets = [getattr(c_structure, field[0]).offset for field in c_structure._fields_]
    assert offsets == [field[1] for field in fields.values()]
    assert ctypes.sizeof(c_structure) == layout(structure).itemsize
    kind = numba.from_dtype(layout(structure))
    typeof_impl.register(c_structure)(lambda value, context: kind)
    c_structure._numba_type_ = kind  # type: ignore[attr-defined]
    c_structure.data = property(lambda self: self)  # type: ignore[attr-defined]  # numba's way in


def machine_code(dispatcher: Any, structure: type) -> Any:
    """Compile it as an `int64(structure)` function, and return the result."""
    kind = numba.from_dtype(layout(structure))
    dispatcher.compile(types.int64(kind))
    return dispatcher.overloads[kind,]


def address_of(dispatcher: Any, structure: type) -> int:
    code = machine_code(dispatcher, structure)
    return code.library.get_pointer_to_function(code.fndesc.llvm_func_name)


def entry_for_a_word(dispatcher: Any) -> Any:
    """Return its machine code for one int64, as a function that checks no type of argument."""
    return dispatcher.compile((types.int64,))


def takes_and_gives_only_numbers(dispatcher: Any) -> bool:
    """Tell whether it has been given only whole numbers, and returns nothing that can change."""

    def is_made_of(kind: Any, simple: Any) -> bool:
        if isinstance(kind, types.BaseTuple):
            return all(is_made_of(item, simple) for item in kind)
        return isinstance(kind, simple)

    return all(
        is_made_of(types.Tuple(signature.args), types.Integer | types.Omitted)
        and is_made_of(signature.return_type, types.Number | types.Boolean)
        for signature in dispatcher.nopython_signatures
    )


def answers_of(dispatcher: Any) -> Iterator[str]:
    """Yield what it has been found to return, in words, as far as that is sure."""
    for signature in dispatcher.nopython_signatures:
        may_be_none = isinstance(signature.return_type, types.Optional)
        given = signature.return_type.type if may_be_none else signature.return_type
        if may_be_none and isinstance(given, types.Boolean):
            yield "nothing on some path"
        yield from (words for kind, words in _KINDS.items() if isinstance(given, kind))


def example_result(helper: Any, arguments: list[Any]) -> Any:
    """Return a value such as Python would get from calling the helper with such arguments."""
    signature = helper.typingctx.resolve_function_type(
        numba.typeof(helper), tuple(map(numba.typeof, arguments)), {}
    )
    return _example_of(types.unliteral(signature.return_type))


def _example_of(kind: Any) -> Any:
    if isinstance(kind, types.Tuple | types.UniTuple):
        return tuple(map(_example_of, kind))
    if isinstance(kind, types.Array):
        return np.ones((1,) * kind.ndim, as_dtype(kind.dtype))
    if kind == types.uint64:  # which may be too large for a signed word
        raise TypeError
    return None if kind == types.none else as_dtype(kind).type(1).item()


def compile_translation(
    lines: Sequence[tuple[str, SourceLine | None]], names: dict[str, Any], has_recursion: bool
) -> FailureLog:
    """Define the translated functions among `names`, each as a dispatcher.

    Each line comes with the author's line that it is for. The log will say where a call failed.
    """
    log = FailureLog([place for _, place in lines])
    names["__name__"] = __name__
    names_before = {*names, "__builtins__"}  # `exec` adds "__builtins__" itself
    source = "\n".join(text for text, _ in lines)
    exec(compile(source, TRANSLATION, "exec"), names)
    options = {
        "nopython": True,
        "boundscheck": True,
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": True,
        "forceinline": not has_recursion,
    }
    # A `Callee` is a dispatcher that only compiled code calls. It has no symbol to call itself by.
    dispatcher_class = CPUDispatcher if has_recursion else Callee
    for name in names.keys() - names_before:
        function = names[name]
        function.failure_log = log  # the `Tidy` compiler looks for the log here
        function.__qualname__ = f"{name}_{next(_NUMBERS)}"  # numba links code by its name
        names[name] = dispatcher_class(function, {}, dict(options), pipeline_class=Tidy)
    return log

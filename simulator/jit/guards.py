"""Checks that Python makes and numba does not, added to an author's code as it is compiled.

To *lower* is numba's word for writing a function as LLVM's instructions. Such a function fails by
returning a status that is not zero. *Translated* code is an author's, as we have written it again.
"""

import ctypes
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, compiler, ir, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from gin_sim.simulator.faults import SourceLine

# A quarter of a thread's stack. That is some 20,000 calls, or 5,000 on Windows.
MOST_STACK_BYTES = 1 << (19 if sys.platform == "win32" else 21)

_new_key: Any = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
# Under this key of thread-local storage, each thread keeps the highest address it has recursed at.
_STACK_TOP_KEY = _new_key()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_STACK_TOP_KEY))


class _Lower(lowering.Lower):
    """Fails where numba would read beyond an array, or recurse until the process ends."""

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        self._guard_flat(value, index)
        return super().lower_getitem(resty, expr, value, index, signature)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        self._guard_flat(target, index)
        return super().lower_setitem(target, index, value, signature)

    def _as_word(self, variable: Any) -> Any:
        value = self.loadvar(variable.name)
        kind = self.typeof(variable.name)
        return self.context.cast(self.builder, value, kind, types.int64)

    def _guard_flat(self, holder: Any, index: Any) -> None:
        """Check an index of `array.flat`, which numba neither checks nor counts from the end."""
        kind = self.typeof(holder.name)
        if not isinstance(kind, types.NumpyFlatType):
            return
        array = self.builder.extract_value(self.loadvar(holder.name), 0)
        array_class = self.context.make_array(kind.array_type)
        size = array_class(self.context, self.builder, array).nitems
        is_outside = self.builder.icmp_unsigned(">=", self._as_word(index), size)
        with cgutils.if_unlikely(self.builder, is_outside):
            self.return_exception(IndexError, ("index is out of bounds",))

    def _lower_call_RecursiveCall(self, fnty: Any, expr: Any, signature: Any) -> Any:
        """Fail before a recursive call if the stack has grown too deep since the first one.

        Every circle of calls has one of these, however many functions it passes through. The
        stack grows downwards, so its top is the highest address that this thread has recursed at.
        """
        builder = self.builder
        pointer_type = cgutils.voidptr_t
        byte_type = pointer_type.pointee

        def call_c(name: str, *arguments: Any, returns: Any) -> Any:
            function_type = llvm.FunctionType(returns, [pointer_type] * len(arguments))
            function = cgutils.get_or_insert_function(builder.module, function_type, name)
            return builder.call(function, arguments)

        key = self.context.add_dynamic_addr(builder, _STACK_TOP_KEY, info="the top of the stack")
        # This byte is allocated only for its address, which tells where this call's frame is.
        here = cgutils.alloca_once(builder, byte_type)
        top_pointer = call_c("PyThread_tss_get", key, returns=pointer_type)
        top = builder.ptrtoint(top_pointer, cgutils.intp_t)
        used = builder.sub(top, builder.ptrtoint(here, cgutils.intp_t))
        # Until a thread first recurses, its top is null, so `used` is negative then too.
        is_a_new_top = builder.icmp_signed("<", used, used.type(0))
        with cgutils.if_unlikely(builder, is_a_new_top):
            call_c("PyThread_tss_set", key, here, returns=cgutils.int32_t)
        is_deep = builder.icmp_signed(">", used, used.type(MOST_STACK_BYTES))
        with cgutils.if_unlikely(builder, is_deep):
            self.return_exception(RecursionError, ("these calls go on and on",))
        return super()._lower_call_RecursiveCall(fnty, expr, signature)


class _TidyLower(_Lower):
    """For translated code, which may fail in millions of decisions, and so must leak nothing.

    numba frees nothing when a function fails. Here every failure leaves by one way out, which
    frees what the variables hold. It also notes the line, if no line has been noted yet.
    """

    @cached_property
    def _disable_sroa_like_opt(self) -> bool:
        """Give each variable a slot, which is null when unused, if any may need freeing."""
        models = self.context.data_model_manager
        return any(models[kind].contains_nrt_meminfo() for kind in self.fndesc.typemap.values())

    def pre_lower(self) -> None:
        super().pre_lower()
        self._failures: list[tuple[Any, int]] = []  # each block that fails, with its line

    def lower_inst(self, inst: Any) -> None:
        """Lower one instruction, and note each block in which it returns a failure."""
        first_block = self.builder.block
        blocks_before = len(self.function.blocks)
        super().lower_inst(inst)
        if isinstance(inst, ir.Return):
            return
        for block in [first_block, *self.function.blocks[blocks_before:]]:
            if isinstance(block.terminator, llvm.Ret):
                self._failures.append((block, inst.loc.line))

    def post_lower(self) -> None:
        if self._failures:
            self._write_way_out()
        super().post_lower()

    def _write_way_out(self) -> None:
        """Send every failing block to a new one, which frees the variables and notes the line."""
        builder = self.builder
        way_out = builder.append_basic_block("failed")
        builder.position_at_end(way_out)
        # A phi takes its value from whichever block has jumped here.
        status = builder.phi(cgutils.int32_t)
        line = builder.phi(cgutils.intp_t)
        log = self.func_ir.func_id.func.failure_log
        for block, number in self._failures:
            status.add_incoming(block.terminator.return_value, block)
            line.add_incoming(cgutils.intp_t(log.noted_as(number)), block)
            _jump_in_place_of_return(block, way_out)
        for name, slot in self.varmap.items():
            self.decref(self.typeof(name), builder.load(slot))
        # Write the line into the log, unless the log holds a line already. An empty log holds 0.
        noted = builder.inttoptr(cgutils.intp_t(log.address), cgutils.intp_t.as_pointer())
        earlier = builder.load(noted)
        is_the_first = cgutils.is_null(builder, earlier)
        builder.store(builder.select(is_the_first, line, earlier), noted)
        builder.ret(status)


def _jump_in_place_of_return(block: Any, target: Any) -> None:
    block.instructions.pop()
    block.terminator = None
    llvm.IRBuilder(block).branch(target)


class FailureLog:
    """Where translated code first failed. `places` has one for each of its lines, or None."""

    def __init__(self, places: Sequence[SourceLine | None]) -> None:
        self._places = places
        self._line = ctypes.c_ssize_t(0)
        self.address = ctypes.addressof(self._line)

    def noted_as(self, line: int) -> int:
        """Return the line's number, or 0 for a line of our own, so that its caller's is noted."""
        return line if self._places[line - 1] else 0

    def take(self) -> SourceLine | None:
        """Return the author's line, and make room for the next failure's."""
        line = self._line.value
        self._line.value = 0
        return self._places[line - 1] if line else None


def _compiler_with(lower: type, name: str) -> Any:
    """Make numba's compiler, with another class to lower its instructions."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(typed_passes.NativeLowering):
        _name = f"gin_sim_{name}_lowering"
        lowering_class = lower

    class Compiler(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.passes = [
                (Lowering if step is typed_passes.NativeLowering else step, about)
                for step, about in passes.passes
            ]
            passes.finalize()
            return [passes]

    return Compiler


Guarded = _compiler_with(_Lower, "guarded")
Tidy = _compiler_with(_TidyLower, "tidy")


def guard(helper: Any) -> None:
    """Add the checks to an author's own `@njit` function, which Python calls as it is."""
    if helper._compiler.pipeline_class is compiler.Compiler:
        helper._compiler.pipeline_class = Guarded
        helper.targetoptions["boundscheck"] = True

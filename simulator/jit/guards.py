"""Checks that Python makes and numba does not, added to an author's code as it is compiled."""

import ctypes
import sys
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, compiler, ir, lowering, typed_passes, untyped_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.extending import register_jitable

from gin_sim.simulator.jit.probes import CallProbes

# A quarter of a thread's stack. That is some 20,000 calls, or 5,000 on Windows.
MOST_STACK_BYTES = 1 << (19 if sys.platform == "win32" else 21)

_new_key: Any = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
_STACK_TOP = _new_key()  # for each thread, the highest address at which it has recursed
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_STACK_TOP))


class _Lower(lowering.Lower):
    _probes: CallProbes | None = None

    def pre_lower(self) -> None:
        super().pre_lower()
        probes = getattr(self.func_ir.func_id.func, "probes", None)
        if probes and not self.generator_info:
            self._probes = CallProbes(probes, self.builder, self.blocks)

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if self._probes:
            self._probes.enter(next(at for at in self.blocks if self.blocks[at] is block))

    def lower_inst(self, inst: Any) -> None:
        if self._probes and isinstance(inst, ir.Return):
            self._probes.leave()
        super().lower_inst(inst)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        kinds = [self.typeof(side.name) for side in (expr.lhs, expr.rhs)]
        if self._probes and all(isinstance(kind, types.Integer) for kind in kinds):
            self._probes.doubt(op, self._as_word(expr.lhs), self._as_word(expr.rhs))
        return super().lower_binop(resty, expr, op)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        self._guard_flat(value, index)
        return super().lower_getitem(resty, expr, value, index, signature)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        self._guard_flat(target, index)
        return super().lower_setitem(target, index, value, signature)

    def _as_word(self, variable: Any) -> Any:
        value, kind = self.loadvar(variable.name), self.typeof(variable.name)
        return self.context.cast(self.builder, value, kind, types.int64)

    def _guard_flat(self, holder: Any, index: Any) -> None:
        """numba checks no index of `array.flat`, and does not count one from the end."""
        if isinstance(kind := self.typeof(holder.name), types.NumpyFlatType):
            array = self.builder.extract_value(self.loadvar(holder.name), 0)
            size = self.context.make_array(kind.array_type)(
                self.context, self.builder, array
            ).nitems
            is_outside = self.builder.icmp_unsigned(">=", self._as_word(index), size)
            with cgutils.if_unlikely(self.builder, is_outside):
                self.return_exception(IndexError, ("index is out of bounds",))

    def _lower_call_RecursiveCall(self, fnty: Any, expr: Any, signature: Any) -> Any:
        """Every circle of calls has one of these, however many functions it passes through."""
        builder, pointer = self.builder, cgutils.voidptr_t

        def call(name: str, result: Any, *arguments: Any) -> Any:
            kind = llvm.FunctionType(result, [pointer] * len(arguments))
            function = cgutils.get_or_insert_function(builder.module, kind, name)
            return builder.call(function, arguments)

        key = self.context.add_dynamic_addr(builder, _STACK_TOP, info="the top of the stack")
        here = cgutils.alloca_once(builder, pointer.pointee)
        top = builder.ptrtoint(call("PyThread_tss_get", pointer, key), cgutils.intp_t)
        used = builder.sub(top, builder.ptrtoint(here, cgutils.intp_t))
        with cgutils.if_unlikely(builder, builder.icmp_signed("<", used, used.type(0))):
            call("PyThread_tss_set", cgutils.int32_t, key, here)
        is_deep = builder.icmp_signed(">", used, used.type(MOST_STACK_BYTES))
        with cgutils.if_unlikely(builder, is_deep):
            self.return_exception(RecursionError, ("these calls go on and on",))
        return super()._lower_call_RecursiveCall(fnty, expr, signature)


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(typed_passes.NativeLowering):
    _name = "gin_sim_guarded_lowering"

    @property
    def lowering_class(self) -> type:
        return _Lower


@register_jitable
def _must_be_set(is_set: bool) -> None:
    if not is_set:
        raise UnboundLocalError


@register_pass(mutates_CFG=False, analysis_only=False)
class _RefuseUnsetVariables(FunctionPass):
    """numba reads a variable that only some paths have set as zero. Give each such one a flag."""

    _name = "gin_sim_refuse_unset_variables"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        doubts = _doubtful_reads(blocks)
        if not doubts:
            return False
        scope = blocks[min(blocks)].scope
        names = sorted({name for doubted in doubts.values() for name in doubted})
        flags = {name: scope.redefine(f"{name}_is_set", scope.loc) for name in names}
        for label, block in blocks.items():
            starts = flags.values() if label == min(blocks) else ()
            body = [ir.Assign(ir.Const(False, block.loc), flag, block.loc) for flag in starts]
            for statement in block.body:
                for name in doubts.get(id(statement), ()):
                    body += _checking(flags[name], statement.loc, scope)
                body.append(statement)
                if (name := _set_by(statement)) in flags:
                    body.append(ir.Assign(ir.Const(True, block.loc), flags[name], block.loc))
            block.body = body
        state.func_ir._definitions = build_definitions(blocks)
        return True


def _set_by(statement: Any) -> Any:
    return statement.target.name if isinstance(statement, ir.Assign) else None


def _doubtful_reads(blocks: dict[int, Any]) -> dict[int, list[str]]:
    """By the id of a statement, the author's variables that it may read before they are set."""
    graph = compute_cfg_from_blocks(blocks)
    sets = {label: set(map(_set_by, block.body)) - {None} for label, block in blocks.items()}
    named = {name for names in sets.values() for name in names if name.isidentifier()}
    unset = {label: set(named) if label == min(blocks) else set() for label in blocks}
    waiting = [min(blocks)]
    while waiting:
        label = waiting.pop()
        for later, _ in graph.successors(label):
            if more := unset[label] - sets[label] - unset[later]:
                unset[later] |= more
                waiting.append(later)
    doubts = {}
    for label, block in blocks.items():
        for statement in block.body:
            source = statement.value if isinstance(statement, ir.Assign) else statement
            reads = source.list_vars() if isinstance(source, ir.Inst) else [source]
            names = {each.name for each in reads if isinstance(each, ir.Var)} & unset[label]
            if names:
                doubts[id(statement)] = sorted(names)
            unset[label].discard(_set_by(statement))
    return doubts


def _checking(flag: Any, at: Any, scope: Any) -> list[Any]:
    check, result = scope.redefine("$check", at), scope.redefine("$checked", at)
    return [
        ir.Assign(ir.Global("check", _must_be_set, at), check, at),
        ir.Assign(ir.Expr.call(check, [flag], (), at), result, at),
    ]


class Guarded(compiler.CompilerBase):
    """numba's compiler, with a fault where runaway recursion would end the process."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [
            (_GuardedLowering if each is typed_passes.NativeLowering else each, about)
            for each, about in passes.passes
        ]
        self.add_checks(passes)
        passes.finalize()
        return [passes]

    def add_checks(self, passes: Any) -> None:
        """A subclass adds its passes here."""


class Checked(Guarded):
    """And with one where a variable is read before it is set."""

    def add_checks(self, passes: Any) -> None:
        passes.add_pass_after(_RefuseUnsetVariables, untyped_passes.IRProcessing)


def guard(helper: Any) -> None:
    """For an author's own `@njit` function, which Python calls as it is."""
    if helper._compiler.pipeline_class is compiler.Compiler:
        helper._compiler.pipeline_class, helper.targetoptions["boundscheck"] = Guarded, True

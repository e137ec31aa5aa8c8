"""Functions that only compiled code calls, each of which is optimised only once.

numba optimises and assembles a function, then copies it into each of its callers, and does both
again there. Here an inlined function is left for its callers to optimise. Any other becomes machine
code at once, and its callers get only a *stub*, which says how to call it.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher, cpu_target

LARGE_TABLE = 1024  # bytes
# How LLVM prints the start of a function.
_HEADING = re.compile(r"(; Function Attrs: (?P<attributes>.*)\n)?define (?P<signature>.*\)).*{")


class _MachineCode(NamedTuple):
    """An object file. numba keeps it with every caller, and calls it before it loads that one."""

    contents: bytes

    def __call__(self) -> None:
        _load(self.contents)


@cache
def _load(object_file: bytes) -> None:
    engine = cpu_target.target_context.codegen()._engine
    engine._ee.add_object_file(llvm.ObjectFileRef.from_data(object_file))


def _stub_of(function: llvm.ValueRef) -> str:
    """Return a definition that has all that LLVM has found out about a function, but no code.

    A caller that knows what memory it touches, and that it cannot fail, keeps more in registers.
    LLVM never assembles what is `available_externally`, nor concludes anything from its body.
    """
    heading = _HEADING.search(str(function))
    assert heading
    signature, attributes = heading["signature"], heading["attributes"] or ""
    return f"define available_externally {signature} noinline {attributes} {{ unreachable }}"


def _large_tables(module: ir.Module) -> Iterator[tuple[str, str]]:
    """Yield the name of each large constant array, with a name that is made from its contents."""
    for variable in module.global_values:
        contents = getattr(getattr(variable, "initializer", None), "constant", None)
        if isinstance(contents, bytearray) and len(contents) >= LARGE_TABLE:
            digest = hashlib.sha256(contents).hexdigest()
            yield variable.name, f"table.{variable.align}.{digest}"


class _Library(JITCodeLibrary):
    _final_module: llvm.ModuleRef

    def add_ir_module(self, written: ir.Module) -> None:
        self._tables = dict(_large_tables(written))
        super().add_ir_module(written)

    def add_llvm_module(self, module: llvm.ModuleRef) -> None:
        """Let all code use one copy of each large table, so that the processor's cache holds it.

        Of the symbols that have this linkage and one name, only the first that is loaded is used.
        """
        for variable in module.global_variables:
            if shared_name := self._tables.get(variable.name):
                variable.name = shared_name
                variable.linkage = "linkonce_odr"
        super().add_llvm_module(module)

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        """Do as numba does, but set up no passes for a function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _Inlined(_Library):
    """The code of a function that is merged into its callers."""

    def _optimize_final_module(self) -> None:
        """Leave that to the callers."""

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._shared_module = self._get_module_for_linking()  # a copy, which callers get
        self._finalized = False
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()


class _Assembled(_Library):
    """The code of a function that its callers call by name."""

    def _optimize_final_module(self) -> None:
        """Optimise in one pass, where numba takes two."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        # Code that holds an address is copied, so that numba knows not to cache its callers.
        if not self._dynamic_globals:
            self._assemble()
        super()._finalize_final_module()

    def _assemble(self) -> None:
        """Load the module as machine code, and put its stubs in its place."""
        machine_code = _MachineCode(self._codegen._tm.emit_object(self._final_module))
        machine_code()
        self._reload_init.add(machine_code)

        stubs = [
            _stub_of(function)
            for function in self._final_module.functions
            if function.linkage == llvm.Linkage.external and not function.is_declaration
        ]
        # To raise an error with a number in it, code needs its *environment*. numba fills in those
        # that it sees in a module that it loads, so callers must see them all.
        environments = [
            str(variable)
            for variable in self._final_module.global_variables
            if variable.linkage == llvm.Linkage.common
        ]
        empty_module = str(self._codegen._create_empty_module(self.name))
        self._final_module = llvm.parse_assembly("\n".join([empty_module, *environments, *stubs]))


class Callee(CPUDispatcher):
    """A function as compiled code calls it, with no wrapper for Python."""

    def __init__(
        self, function: Any, locals: Any, options: dict[str, Any], pipeline_class: Any = Compiler
    ) -> None:
        library_class = _Inlined if options["forceinline"] else _Assembled

        def pipeline(typer: Any, target: Any, _: Any, *rest: Any) -> Any:
            library = library_class(target.codegen(), function.__qualname__)
            library.enable_object_caching()
            return pipeline_class(typer, target, library, *rest)

        super().__init__(function, locals, options | {"no_cpython_wrapper": True}, pipeline)

    def add_overload(self, result: Any) -> None:
        # numba's cache forgets to tell a function's callers what it has loaded for that function.
        result.library._reload_init.update(result.reload_init)
        super().add_overload(result)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # numba would compile it again for each constant that it is given.
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)

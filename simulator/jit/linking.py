"""Functions that only compiled code calls. They get no machine code of their own.

numba copies a callee into each of its callers, and optimises and assembles it there again. To do
that for the callee alone as well would take half of a first run.
"""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class _ForLinking(JITCodeLibrary):
    is_inlined = False

    def _optimize_final_module(self) -> None:
        """Optimise in one pass, where numba takes two, or in none if its callers will do it."""
        if not self.is_inlined:
            passes, builder = self._codegen._module_pass_manager()
            passes.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._shared_module = self._get_module_for_linking()  # a copy, which callers get
        self._finalized = False
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()


class Callee(CPUDispatcher):
    """A function as compiled code calls it, with no wrapper for Python."""

    def __init__(
        self, function: Any, locals: Any, options: dict[str, Any], pipeline_class: Any = Compiler
    ) -> None:
        def pipeline(typer: Any, target: Any, _: Any, *rest: Any) -> Any:
            library = _ForLinking(target.codegen(), function.__qualname__)
            library.is_inlined = options["forceinline"]
            library.enable_object_caching()
            return pipeline_class(typer, target, library, *rest)

        super().__init__(function, locals, options | {"no_cpython_wrapper": True}, pipeline)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # numba would compile it again for each constant that it is given.
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)

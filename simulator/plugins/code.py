"""One author's functions, with what identifies them and how they are to be run."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from gin_sim.simulator.engine.state import CALLS
from gin_sim.simulator.jit.guards import guard
from gin_sim.simulator.plugins.fingerprint import Fingerprint
from gin_sim.simulator.plugins.lint import refuse_false_comparisons
from gin_sim.simulator.plugins.parameters import Parameter, parameters_of


@dataclass(frozen=True)
class Code:
    """Two with the same label are compiled once."""

    label: str  # follows all the code that is compiled, where the digests name a built-in
    built_in: bool  # only ours may go in the disk cache
    compile: bool | None  # the file's COMPILE
    code_digest: str = field(compare=False)
    data_digest: str = field(compare=False)
    is_opaque: bool = field(compare=False)
    draws: frozenset[str] = field(compare=False)  # see `Fingerprint.draws`
    has_jitted_helpers: bool = field(compare=False)
    functions: dict[str, Callable[..., Any]] = field(compare=False)
    parameters: dict[str, list[Parameter]] = field(compare=False)
    # Those that the engine calls in Python, with their handles, by decision and arguments.
    answers: dict[Any, tuple[Any, int]] = field(compare=False, init=False, default_factory=dict)

    @property
    def is_python(self) -> bool:
        return self.compile is False


def short_digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def code_of(functions: dict[str, Any], built_in: bool, compile: bool | None = None) -> Code:
    is_python = compile is False
    parameters = {
        name: parameters_of(functions[name], name, is_python) for name in CALLS if name in functions
    }
    named = Fingerprint(functions, by_name=True, is_python=is_python)
    whole = (
        Fingerprint(functions, by_name=False) if named.names_a_built_in and not is_python else named
    )
    if not built_in:
        refuse_false_comparisons(named.functions)
    for helper in named.jitted:
        guard(helper)

    unique = secrets.token_hex() if named.is_opaque else ""
    kinds = [] if built_in else [p.kind.__name__ for listed in parameters.values() for p in listed]
    # A fault in compiled code names its line, so code that has only moved is compiled again.
    codes = [] if built_in else [function.__code__ for function in named.functions]
    lines = [(code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes]
    label = short_digest(
        *(whole.code.digest(), whole.data.digest(), kinds, lines, built_in, compile),
        secrets.token_hex() if whole.is_opaque or is_python else unique,
    )
    return Code(
        label,
        built_in,
        compile,
        code_digest=short_digest(named.code.digest(), kinds, is_python, unique),
        data_digest=short_digest(named.data.digest(), unique),
        is_opaque=named.is_opaque,
        draws=frozenset(whole.draws),
        has_jitted_helpers=bool(named.jitted),
        functions=functions,
        parameters=parameters,
    )

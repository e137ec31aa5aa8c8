"""A strategy: the code that makes each decision, and the parameters that they share."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from types import FunctionType
from typing import Any

from gin_sim.simulator.engine.state import CALLS, DECISIONS
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.errors import BadInput, Mistake, suggest
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.notation import Value
from gin_sim.simulator.plugins.capture import Capture
from gin_sim.simulator.plugins.code import Code, code_of, short_digest
from gin_sim.simulator.plugins.fingerprint import Fingerprint
from gin_sim.simulator.plugins.loader import NAMES_USED
from gin_sim.simulator.plugins.mistakes import at_function
from gin_sim.simulator.plugins.parameters import Parameter as Parameter, overridden, shared


@dataclass(frozen=True)
class Strategy:
    source: str  # a name or an absolute path that loads it again; empty for plain functions
    about: str
    parameters: dict[str, Parameter]
    own: list[str]  # the parameters that it does not inherit
    decisions: dict[str, Code]  # the code of each, and of any `after_hand`: the inherited first
    is_built_in: bool = False

    @property
    def summary(self) -> str:
        return " ".join(self.about.split("\n\n")[0].split())

    @property
    def code_digest(self) -> str:
        return short_digest([(name, code.code_digest) for name, code in self.decisions.items()])

    @property
    def data_digest(self) -> str:
        return short_digest([code.data_digest for code in self.decisions.values()])

    @property
    def twin_key(self) -> str:
        """Equal for one player. Two with states of their own may begin alike, and then part."""
        labels = [code.label for code in self.decisions.values() if code.is_python]
        return self.code_digest + self.data_digest + "".join(labels[:1])

    @property
    def is_opaque(self) -> bool:
        """Whether it holds what a digest cannot see into, so that each load has its own digests."""
        return any(code.is_opaque for code in self.decisions.values())

    @property
    def keeps_state(self) -> bool:
        """Whether it is a Python player, which may remember one game in the next.

        It is then called from one thread, in the order of the games, and stays in this process.
        """
        return any(code.is_python for code in self.decisions.values())

    def copied(self) -> "Strategy":
        """The same strategy, holding only the code and data that it uses: ready to travel."""
        copies = {
            code: replace(code, functions=Capture(code.functions).functions)
            for code in set(self.decisions.values())
        }
        return replace(
            self, decisions={name: copies[code] for name, code in self.decisions.items()}
        )

    def parameter(self, key: str) -> Parameter:
        """The one of this name, in any case."""
        alike = [name for name in self.parameters if name.lower() == key.lower()]
        if key not in self.parameters and len(alike) != 1:
            raise BadInput(f"there is no parameter '{key}'. {suggest(key, self.parameters)}")
        return self.parameters.get(key) or self.parameters[alike[0]]

    def with_defaults(self, values: Mapping[str, Value]) -> "Strategy":
        changed = {name: replace(self.parameters[name], default=values[name]) for name in values}
        return replace(self, parameters=self.parameters | changed)

    def arguments(self, decision: str, given: Mapping[str, Value]) -> dict[str, Value]:
        return {
            each.name: each.kind(given.get(each.name, self.parameters[each.name].default))
            for each in self.decisions[decision].parameters[decision]
        }


def make_strategy(
    names: Mapping[str, Any],
    source: str,
    base: Strategy | None,
    built_in: bool = False,
    imported: Mapping[str, Code] = {},
    is_base_chosen: bool = False,
) -> Strategy:
    """The strategy that a module's `names` define. `base` makes the decisions left out.

    `imported` is the code of those that are another built-in's, which is compiled already.
    """
    compile = names.get("COMPILE") if isinstance(names.get("COMPILE"), bool) else None
    own = _own_functions(names, source, compile is False)
    if not built_in:
        _refuse_misspelt_decisions(names, own)
    if not (own or is_base_chosen):
        raise Mistake(
            f"{source or 'A strategy'} makes no decision. Define draw(view), discard(view) or "
            "knock(view); `gin-sim new NAME` writes an example."
        )
    written = {name: function for name, function in own.items() if name not in imported}
    new = dict(imported)
    if written:
        new |= dict.fromkeys(written, code_of(written, built_in, compile))
    kept = (
        {name: base.decisions[name] for name in base.decisions if name not in new} if base else {}
    )

    parameters = {
        each.name: base.parameters[each.name]
        for name, code in kept.items()
        for each in code.parameters[name]
        if base
    }
    binding = set() if is_base_chosen else set(parameters)  # whose defaults may not be overridden
    declared: dict[str, Parameter] = {}
    for name, code in new.items():
        for each in code.parameters[name]:
            if name in imported and base and is_base_chosen and each.name in base.parameters:
                each = _as_in(base, each)
            elif name in written:
                each = declared[each.name] = shared(declared.get(each.name, each), each, own[name])
            join = shared if each.name in binding and name in written else overridden
            parameters[each.name] = join(parameters.get(each.name, each), each, own[name])
    about = inspect.cleandoc(str(names.get("__doc__") or ""))
    return Strategy(source, about, parameters, list(declared), kept | new, built_in)


def _as_in(base: Strategy, parameter: Parameter) -> Parameter:
    """An imported decision follows the settings in PLAYS_LIKE."""
    chosen = base.parameters[parameter.name]
    return (
        replace(parameter, default=chosen.default) if chosen.kind is parameter.kind else parameter
    )


def _own_functions(names: Mapping[str, Any], source: str, is_python: bool) -> dict[str, Any]:
    own = {name: getattr(names[name], "py_func", names[name]) for name in CALLS if name in names}
    if "after_hand" in own and not _is_hook(own, names):
        del own["after_hand"]
    for name, function in own.items():
        if not (callable(function) if is_python else isinstance(function, FunctionType)):
            other = " Any other callable needs COMPILE = False." * callable(function)
            raise Mistake(
                f"{source or 'A strategy'}: {name} must be a function: def {name}(view).{other}"
            )
    return own


def _is_hook(own: Mapping[str, Any], names: Mapping[str, Any]) -> bool:
    """In a file, `after_hand` may be a helper that happens to have the name."""
    hook = own["after_hand"]
    if NAMES_USED not in names:
        return True
    if "after_hand" in names[NAMES_USED] or not callable(hook):
        return False
    if not isinstance(hook, FunctionType):
        return names.get("COMPILE") is False
    if hook in Fingerprint({name: own[name] for name in DECISIONS if name in own}, True).functions:
        return False
    needed = _needed(hook)
    views = {"view", "_"}.union(*(_needed(own[name]) for name in DECISIONS if name in own))
    reads_a_view = set(hook.__code__.co_names) & set(layout(View).names or ())
    return len(needed) == 1 and bool(needed[0] in views or reads_a_view)


def _needed(function: Callable[..., Any]) -> list[str]:
    arguments = inspect.signature(function).parameters.values() if callable(function) else ()
    starred = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
    return [it.name for it in arguments if it.default is it.empty and it.kind not in starred]


def _refuse_misspelt_decisions(names: Mapping[str, Any], own: dict[str, Any]) -> None:
    missing = [decision for decision in DECISIONS if decision not in own]
    for name, function in names.items():
        if not isinstance(function, FunctionType) or function.__globals__ is not names:
            continue
        if name in CALLS or name.startswith("_") or name in names.get(NAMES_USED, ()):
            continue
        likely = get_close_matches(name.lower(), missing, 1, cutoff=0.7)
        likely += [decision for decision in missing if decision in name.lower().split("_")]
        if likely and not (
            (walk := Fingerprint(own, True)).is_opaque or function in walk.functions
        ):
            raise at_function(
                function,
                f"nothing calls {name}, and it is not a decision.",
                f"Did you mean '{likely[0]}'? If it is a spare helper, name it _{name}.",
            )

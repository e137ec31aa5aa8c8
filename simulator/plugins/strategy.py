"""A strategy: its three decisions, their parameters, and a fingerprint of what they use."""

import hashlib
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from types import FunctionType
from typing import Annotated, Any, get_args, get_origin

from gin_sim.simulator.engine.position import DECISIONS, MOST_PARAMETERS
from gin_sim.simulator.errors import BadInput, Mistake
from gin_sim.simulator.notation import Value, written
from gin_sim.simulator.plugins.capture import Capture, home_of
from gin_sim.simulator.plugins.mistakes import at_function, refuse_comparing_with_text


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value
    bounds: tuple[float, float] | None = None
    help: str = ""

    @property
    def kind(self) -> type:
        return type(self.default)

    def check(self, value: Value) -> Value:
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            low, high = self.bounds
            raise BadInput(f"{self.name} must be from {low:g} to {high:g}, not {written(value)}.")
        return value


@dataclass(frozen=True)
class Code:
    """One author's functions. Two with equal digests play alike, and are compiled once."""

    code_digest: str
    data_digest: str
    built_in: bool  # only ours may go in the disk cache
    functions: dict[str, FunctionType] = field(compare=False)
    parameters: dict[str, list[Parameter]] = field(compare=False)


@dataclass(frozen=True)
class Strategy:
    source: str  # a name or an absolute path that loads it again; empty for plain functions
    about: str
    parameters: dict[str, Parameter]
    own: list[str]  # the parameters that it does not inherit
    decisions: dict[str, Code]  # the code that makes each decision: its own, or the fallback's

    @property
    def summary(self) -> str:
        return " ".join(self.about.split("\n\n")[0].split())

    @property
    def code_digest(self) -> str:
        return _short("".join(code.code_digest for code in self.decisions.values()))

    @property
    def data_digest(self) -> str:
        return _short("".join(code.data_digest for code in self.decisions.values()))

    def copied(self) -> "Strategy":
        """The same strategy, holding only the code and data that it uses: ready to travel."""
        copies = {
            code: replace(code, functions=capture(code.functions)[1])
            for code in set(self.decisions.values())
        }
        return replace(
            self, decisions={name: copies[code] for name, code in self.decisions.items()}
        )

    def arguments(self, decision: str, given: Mapping[str, Value]) -> dict[str, Value]:
        parameters = self.decisions[decision].parameters[decision]
        return {each.name: given.get(each.name, each.default) for each in parameters}


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def capture(functions: Mapping[str, FunctionType], **how: Any) -> tuple[Capture, dict[str, Any]]:
    walk = Capture(home_of(next(iter(functions.values())).__code__.co_filename), **how)
    return walk, {name: walk.copy_function(function) for name, function in functions.items()}


def code_of(functions: dict[str, FunctionType], built_in: bool) -> Code:
    walk, _ = capture(functions)
    refuse_comparing_with_text(walk.functions)
    parameters = {name: _parameters_of(functions[name]) for name in DECISIONS if name in functions}
    code = _short(" ".join(functions) + walk.code.hexdigest())
    return Code(code, _short(walk.data.hexdigest()), built_in, functions, parameters)


def make_strategy(
    names: Mapping[str, Any], source: str, fallback: Strategy | None, built_in: bool = False
) -> Strategy:
    """The strategy that a module's `names` define. `fallback` makes the decisions left out."""
    own = {
        name: getattr(names[name], "py_func", names[name]) for name in DECISIONS if name in names
    }
    for name, function in own.items():
        if not isinstance(function, FunctionType):
            raise Mistake(f"{source or 'A strategy'}: {name} must be a function: def {name}(view).")
    _refuse_misspelt_decisions(names, own)
    if not own:
        raise Mistake(
            f"{source or 'A strategy'} makes no decision. Define draw(view), discard(view) or "
            "knock(view); `gin-sim new NAME` writes an example."
        )
    code = code_of(own, built_in)
    decisions = (fallback.decisions if fallback else {}) | dict.fromkeys(own, code)
    about = inspect.cleandoc(str(names.get("__doc__") or ""))
    declared = dict.fromkeys(each.name for listed in code.parameters.values() for each in listed)
    return Strategy(source, about, _shared_parameters(decisions, own), list(declared), decisions)


def _refuse_misspelt_decisions(names: Mapping[str, Any], own: dict[str, FunctionType]) -> None:
    used = capture(own)[0].functions if own else []
    missing = [decision for decision in DECISIONS if decision not in own]
    for name, function in names.items():
        if not isinstance(function, FunctionType) or function in used or name.startswith("_"):
            continue
        if function.__globals__ is not names and "__name__" in names:
            continue  # imported
        likely = get_close_matches(name.lower(), missing, 1, cutoff=0.7)
        likely += [decision for decision in missing if decision in name.lower().split("_")]
        if likely:
            raise at_function(
                function,
                f"nothing calls {name}, and it is not a decision.",
                f"Did you mean '{likely[0]}'? If it is a spare helper, name it _{name}.",
            )


def _parameters_of(function: FunctionType) -> list[Parameter]:
    arguments = list(inspect.signature(function).parameters.values())
    if not arguments or arguments[0].default is not arguments[0].empty:
        fix = f"Write def {function.__name__}(view)."
        raise at_function(function, "a decision takes the view as its first argument.", fix)
    if len(arguments) - 1 > MOST_PARAMETERS:
        problem = f"a decision takes at most {MOST_PARAMETERS} parameters."
        raise at_function(function, problem, "Keep long lists of weights in a numpy array.")
    return [_parameter(function, argument) for argument in arguments[1:]]


def _parameter(function: FunctionType, argument: inspect.Parameter) -> Parameter:
    name, default, hint = argument.name, argument.default, argument.annotation
    example = f'Write, say, {name}: Annotated[int, (0, 10), "what it does"] = 5, or {name}=5.'
    if isinstance(hint, str):
        try:
            hint = eval(hint, function.__globals__)  # a postponed annotation
        except Exception as error:
            raise at_function(function, f"{name}'s annotation fails: {error}.", example) from None
    kind, *notes = get_args(hint) if get_origin(hint) is Annotated else [hint]
    kind = type(default) if kind is argument.empty else kind
    fits = type(default) is kind or (kind, type(default)) == (float, int)
    if kind not in (int, float, bool) or not fits or argument.kind is argument.POSITIONAL_ONLY:
        problem = f"the parameter {name} needs a default of its own type: int, float or bool."
        raise at_function(function, problem, example)

    parameter = Parameter(name, kind(default))
    for note in notes:
        match note:
            case str():
                parameter = replace(parameter, help=note)
            case (int() | float() as low, int() | float() as high) if low <= default <= high:
                parameter = replace(parameter, bounds=(low, high))
            case _:
                problem = f"{note!r} is neither help nor a (low, high) that holds {name}'s default."
                raise at_function(function, problem, example)
    return parameter


def _shared_parameters(
    decisions: dict[str, Code], own: dict[str, FunctionType]
) -> dict[str, Parameter]:
    shared: dict[str, Parameter] = {}
    for decision in sorted(decisions, key=lambda name: name in own):
        for new in decisions[decision].parameters[decision]:
            old = shared.get(new.name, new)
            bounds = {old.bounds, new.bounds} - {None}
            if (old.kind, old.default) != (new.kind, new.default) or len(bounds) > 1:
                raise at_function(
                    decisions[decision].functions[decision],
                    f"another decision has a parameter {new.name} with another default or range "
                    f"(its default is {written(old.default)}).",
                    "Make them agree, or rename one. Decisions left out have parameters too.",
                )
            shared[new.name] = replace(
                old, bounds=old.bounds or new.bounds, help=old.help or new.help
            )
    return shared

"""A decision's parameters: its keywords with a number or a truth value as their default."""

import inspect
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Annotated, Any, get_args, get_origin

import numpy as np

from gin_sim.simulator.engine.state import CALLS, MOST_PARAMETERS
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import CardSet, Value, fits_a_word, written
from gin_sim.simulator.plugins.diagnosis import at_function, function_behind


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


def parameters_of(function: Any, name: str, player_class: type | None) -> list[Parameter]:
    """Other keywords keep their defaults. A class's parameters are those of its constructor."""
    is_method = bool(player_class) or inspect.ismethod(function)
    arguments = list(inspect.signature(function).parameters.values())
    if player_class and isinstance(inspect.getattr_static(player_class, name), FunctionType):
        del arguments[:1]
    view = arguments.pop(0) if arguments else None
    if view is None or type(view.default) in (int, float, bool) or view.kind is view.KEYWORD_ONLY:
        fix = f"Write def {name}({'self, ' if is_method else ''}view)."
        raise at_function(function, "a decision takes the view as its first argument.", fix)
    if player_class:
        function = player_class.__init__  # type: ignore[misc]
        arguments = list(inspect.signature(player_class).parameters.values())
    keywords = [each for each in arguments if _is_a_parameter(each)]
    if len(keywords) > MOST_PARAMETERS:
        problem = f"a decision takes at most {MOST_PARAMETERS} parameters."
        raise at_function(function, problem, "Keep long lists of weights in a numpy array.")
    return [_parameter(function, argument) for argument in keywords]


def _is_a_parameter(argument: inspect.Parameter) -> bool:
    """Or else is meant for one, and lacks its default."""
    is_starred = argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD)
    is_number = type(argument.default) in (int, float, bool, CardSet)
    return not is_starred and (is_number or argument.default is argument.empty)


def _parameter(function: Callable[..., Any], argument: inspect.Parameter) -> Parameter:
    name, default, hint = argument.name, argument.default, argument.annotation
    default = int(default) if isinstance(default, CardSet) else default
    example = f'Write, say, {name}: Annotated[int, (0, 10), "what it does"] = 5, or {name}=5.'
    if isinstance(hint, str):
        try:  # a postponed annotation
            hint = eval(hint, getattr(function_behind(function), "__globals__", {}))
        except Exception as error:
            raise at_function(function, f"{name}'s annotation fails: {error}.", example) from None
    kind, *notes = get_args(hint) if get_origin(hint) is Annotated else [hint]
    kind = type(default) if kind is argument.empty else kind
    fits = type(default) is kind or (kind, type(default)) == (float, int)
    if kind not in (int, float, bool) or not fits or argument.kind is argument.POSITIONAL_ONLY:
        problem = f"the parameter {name} needs a default of its own type: int, float or bool."
        raise at_function(function, problem, example)
    if kind is int and not fits_a_word(default):
        fix = "Keep it from -2**63 to 2**63 - 1, or make it a float."
        raise at_function(function, f"the default of {name} does not fit in 64 bits.", fix)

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


def shared(old: Parameter, new: Parameter, function: Callable[..., Any]) -> Parameter:
    """One parameter of two decisions, which must agree. `function` is the later of them."""
    bounds = {old.bounds, new.bounds} - {None}
    if (old.kind, old.default) != (new.kind, new.default) or len(bounds) > 1:
        raise at_function(
            function,
            f"another decision has a parameter {new.name} with another default or range "
            f"(its default is {written(old.default)}).",
            "Make them agree, or rename one. Decisions left out have parameters too.",
        )
    return replace(old, bounds=old.bounds or new.bounds, help=old.help or new.help)


def overridden(old: Parameter, new: Parameter, function: Callable[..., Any]) -> Parameter:
    """`new` sets the default. The inherited decisions must still get values that they can take."""
    fix = f"They share it: make it fit, or rename {new.name}."
    if new.kind is not old.kind and (new.kind, old.kind) != (int, float):
        problem = f"the decisions left out take {new.name} as {old.kind.__name__}."
        raise at_function(function, problem, fix)
    try:
        old.check(new.default)
    except BadInput as error:
        raise at_function(function, f"for the decisions left out, {error}", fix) from None
    ranges = [bounds for bounds in (old.bounds, new.bounds) if bounds]
    both = (max(low for low, _ in ranges), min(high for _, high in ranges)) if ranges else None
    return replace(new, bounds=both, help=new.help or old.help)


def as_word(value: Value) -> int:
    """As a policy holds it."""
    return struct.unpack("q", struct.pack("d", value))[0] if isinstance(value, float) else value


def arguments_in(policy: Any, parameters: list[Parameter], decision: str) -> dict[str, Value]:
    words = policy["parameters"][:, CALLS.index(decision)]
    return {
        each.name: each.kind(word.view(np.float64) if each.kind is float else word)
        for each, word in zip(parameters, words, strict=False)
    }

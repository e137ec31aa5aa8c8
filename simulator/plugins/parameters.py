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
    """Read a decision's parameters. Those of a class's method are its constructor's."""
    arguments = _arguments_after_the_view(function, name, player_class)
    if player_class:
        function = player_class.__init__  # type: ignore[misc]
        arguments = list(inspect.signature(player_class).parameters.values())
    keywords = [argument for argument in arguments if _is_a_parameter(argument)]
    if len(keywords) > MOST_PARAMETERS:
        problem = f"a decision takes at most {MOST_PARAMETERS} parameters."
        raise at_function(function, problem, "Keep long lists of weights in a numpy array.")
    return [_parameter(function, argument) for argument in keywords]


def _arguments_after_the_view(
    function: Any, name: str, player_class: type | None
) -> list[inspect.Parameter]:
    """Return a decision's other arguments, and refuse one that does not take the view first."""
    arguments = list(inspect.signature(function).parameters.values())
    if player_class and isinstance(inspect.getattr_static(player_class, name), FunctionType):
        del arguments[:1]  # which is `self`
    view = arguments[0] if arguments else None
    if view is None or type(view.default) in (int, float, bool) or view.kind is view.KEYWORD_ONLY:
        is_a_method = bool(player_class) or inspect.ismethod(function)
        fix = f"Write def {name}(self, view)." if is_a_method else f"Write def {name}(view)."
        raise at_function(function, "a decision takes the view as its first argument.", fix)
    return arguments[1:]


def _is_a_parameter(argument: inspect.Parameter) -> bool:
    """Tell whether it is a parameter, or is meant for one and lacks its default."""
    is_starred = argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD)
    is_number = type(argument.default) in (int, float, bool, CardSet)
    return not is_starred and (is_number or argument.default is argument.empty)


def _example_for(name: str) -> str:
    return f'Write, say, {name}: Annotated[int, (0, 10), "what it does"] = 5, or {name}=5.'


def _parameter(function: Callable[..., Any], argument: inspect.Parameter) -> Parameter:
    """Read one keyword's default, and the type, range and help that it is annotated with."""
    name = argument.name
    default = int(argument.default) if isinstance(argument.default, CardSet) else argument.default
    annotation = _annotation(function, argument)
    value_type = annotation
    notes: list[Any] = []  # the help and the range
    if get_origin(annotation) is Annotated:
        value_type, *notes = get_args(annotation)
    if value_type is argument.empty:
        value_type = type(default)

    is_an_int_for_a_float = type(default) is int and value_type is float
    default_fits = type(default) is value_type or is_an_int_for_a_float
    is_a_keyword = argument.kind is not argument.POSITIONAL_ONLY
    if not (value_type in (int, float, bool) and default_fits and is_a_keyword):
        problem = f"the parameter {name} needs a default of its own type: int, float or bool."
        raise at_function(function, problem, _example_for(name))
    if value_type is int and not fits_a_word(default):
        fix = "Keep it from -2**63 to 2**63 - 1, or make it a float."
        raise at_function(function, f"the default of {name} does not fit in 64 bits.", fix)
    return _with_notes(Parameter(name, value_type(default)), notes, function)


def _annotation(function: Callable[..., Any], argument: inspect.Parameter) -> Any:
    """Return the annotation, worked out if it is postponed as text."""
    if not isinstance(argument.annotation, str):
        return argument.annotation
    try:
        return eval(argument.annotation, getattr(function_behind(function), "__globals__", {}))
    except Exception as error:
        problem = f"{argument.name}'s annotation fails: {error}."
        raise at_function(function, problem, _example_for(argument.name)) from None


def _with_notes(parameter: Parameter, notes: list[Any], function: Callable[..., Any]) -> Parameter:
    """Add the help and the range that follow the type in an `Annotated`."""
    name, default = parameter.name, parameter.default
    for note in notes:
        match note:
            case str():
                parameter = replace(parameter, help=note)
            case (int() | float() as low, int() | float() as high) if low <= default <= high:
                parameter = replace(parameter, bounds=(low, high))
            case _:
                problem = f"{note!r} is neither help nor a (low, high) that holds {name}'s default."
                raise at_function(function, problem, _example_for(name))
    return parameter


def shared(old: Parameter, new: Parameter, function: Callable[..., Any]) -> Parameter:
    """Join one parameter of two decisions, which must agree. `function` is the later of them."""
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
    """Let `new` set the default, as long as the inherited decisions can take all its values."""
    fix = f"They share it: make it fit, or rename {new.name}."
    is_an_int_for_a_float = new.kind is int and old.kind is float
    if new.kind is not old.kind and not is_an_int_for_a_float:
        problem = f"the decisions left out take {new.name} as {old.kind.__name__}."
        raise at_function(function, problem, fix)
    try:
        old.check(new.default)
    except BadInput as error:
        raise at_function(function, f"for the decisions left out, {error}", fix) from None
    ranges = [bounds for bounds in (old.bounds, new.bounds) if bounds]
    lows = [low for low, _ in ranges]
    highs = [high for _, high in ranges]
    overlap = (max(lows), min(highs)) if ranges else None
    return replace(new, bounds=overlap, help=new.help or old.help)


def as_word(value: Value) -> int:
    """Return the value as a policy holds it, which for a float is its bits."""
    return struct.unpack("q", struct.pack("d", value))[0] if isinstance(value, float) else value


def arguments_in(policy: Any, parameters: list[Parameter], decision: str) -> dict[str, Value]:
    """Read a decision's arguments back out of a policy."""
    words = policy["parameters"][:, CALLS.index(decision)]
    arguments = {}
    for parameter, word in zip(parameters, words, strict=False):
        number = word.view(np.float64) if parameter.kind is float else word
        arguments[parameter.name] = parameter.kind(number)
    return arguments

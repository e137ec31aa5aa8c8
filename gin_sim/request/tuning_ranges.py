"""Choose what `tune` varies, when its SPEC gives no range.

A parameter is *open* to tuning if the strategy has a range for it: one that it declares for a
parameter of its own, or one that an earlier `tune` wrote into its file. Those that the SPEC does
not set are varied. If none is left, the SPEC is taken for an earlier answer, and the parameters
that it sets are varied, starting from those values.
"""

from pathlib import Path

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Axis, Player
from gin_sim.simulator.methods.tuned_file import RANGES, Ranges, ranges_in
from gin_sim.simulator.notation import Value, read_value, written
from gin_sim.simulator.notes import note
from gin_sim.simulator.plugins.parameters import Parameter
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.stats.sweeps import UNDER_TEST


def axes_to_tune(player: Player, strategy: Strategy) -> list[Axis]:
    """Return a range for each parameter that is to be varied."""
    open_ranges = _declared_ranges(strategy, strategy.own) | _ranges_in_file(strategy)
    ranges = {name: ends for name, ends in open_ranges.items() if name not in player.given}
    if not ranges:
        ranges = _ranges_of_settings(player, strategy, open_ranges)
    if not ranges:
        name = next((name for name in strategy.own if name not in player.given), "limit")
        raise BadInput(f"{player.name} has nothing to tune. Give a range, such as {name}=0..9.")
    return [Axis(name, list(ends), player=UNDER_TEST) for name, ends in ranges.items()]


def _declared_ranges(strategy: Strategy, names: list[str]) -> Ranges:
    """Return the ranges of those of these parameters that declare one, or are true or false."""
    ranges: Ranges = {}
    for name in names:
        parameter = strategy.parameters[name]
        bounds = parameter.bounds
        if parameter.kind is bool or (bounds and bounds[0] < bounds[1]):
            low, high = bounds or (False, True)
            ranges[name] = parameter.kind(low), parameter.kind(high)
    return ranges


def _ranges_in_file(strategy: Strategy) -> Ranges:
    """Return the ranges that an earlier `tune` wrote. They are checked, as they may be edited."""
    file = Path(strategy.source)
    if not file.is_absolute():  # it is a name, or plain functions
        return {}
    ranges: Ranges = {}
    for key, ends in ranges_in(file).items():
        try:
            parameter = strategy.parameters[strategy.parameter_name(key)]
            ranges[parameter.name] = _checked(parameter, ends)
        except BadInput as error:
            raise BadInput(f"{file.name}, {RANGES}: {error}") from None
    return ranges


def _checked(parameter: Parameter, ends: tuple[Value, Value]) -> tuple[Value, Value]:
    low, high = (read_value(written(end), parameter.kind, parameter.name) for end in ends)
    if low >= high:
        raise BadInput(f"the range of {parameter.name} must go from low to high.")
    return parameter.check(low), parameter.check(high)


def _ranges_of_settings(player: Player, strategy: Strategy, open_ranges: Ranges) -> Ranges:
    """Return a range for each parameter that the SPEC sets, and that can have another value."""
    known = _declared_ranges(strategy, list(player.given)) | open_ranges
    ranges: Ranges = {}
    for name, value in player.given.items():
        if name in known:
            ranges[name] = known[name]
        elif not strategy.parameters[name].bounds:
            low, high = ranges[name] = _range_around(value)
            searched = f"{name}={written(low)}..{written(high)}"
            note(f"{name} declares no range, so the search is in {searched}. You may give another.")
    return ranges


def _range_around(value: Value) -> tuple[Value, Value]:
    """Return the range from half a value to twice it, which keeps its sign. For 0 it is 0 to 1."""
    kind = type(value)
    if value == 0:
        return kind(0), kind(1)
    half = kind(value / 2) or value  # a whole number stops short of 0
    return min(half, 2 * value), max(half, 2 * value)

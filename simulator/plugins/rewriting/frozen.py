"""Data from the top of a file, as numba can read it in a file that has `COMPILE = True`."""

from collections import namedtuple
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins.rewriting.outer_names import UNKNOWN, stored_attribute
from gin_sim.simulator.plugins.syntax import definition

LONGEST_TUPLE = 100  # numba looks a tuple's items up one by one


class OnlyRead(list[Any]):
    """A list that the code only goes through, measures or looks an item up in."""


def frozen(value: Any) -> Any:
    """Return a tuple or an array for a list or a set, and a named tuple for a dataclass.

    Any other value comes back as it is, and so does one that would then behave otherwise.
    """
    if isinstance(value, CardSet):
        return int(value)
    stored = stored_fields(value)
    if stored:
        tuple_class = _named_tuple(type(value).__name__, tuple(stored))
        return tuple_class(*map(frozen, stored.values()))
    is_a_collection = isinstance(value, set | frozenset) or type(value) in (list, OnlyRead)
    return _frozen_collection(value) if is_a_collection and value else value


def _frozen_collection(value: Any) -> Any:
    """Return a short list or set as a tuple, and a long one as an array where that is safe."""
    items = [frozen(item) for item in value]
    if set(map(type, items)) == {int, float}:
        items = [float(item) for item in items]
    if len(items) <= LONGEST_TUPLE:
        return tuple(items)
    if type(value) is not list:  # a list's `+` and `*` would mean something else on an array
        with suppress(ValueError):  # its rows differ in length
            return np.array(items)
    return value


def stored_fields(value: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that is only data. Anything else has none."""
    if not is_dataclass(value) or isinstance(value, type) or has_own_operators(type(value)):
        return {}
    stored = {field.name: stored_attribute(value, field.name) for field in fields(value)}
    return {} if any(field is UNKNOWN for field in stored.values()) else stored


def has_own_operators(kind: type) -> bool:
    """Tell whether the author has written any of the class's special methods."""
    for base in kind.__mro__:
        for name, method in vars(base).items():
            is_special = name.startswith("__") and name not in ("__post_init__", "__repr__")
            is_own = isinstance(method, FunctionType) and method.__module__ == kind.__module__
            if is_special and is_own and definition(method.__code__):
                return True
    return False


@cache
def _named_tuple(title: str, names: tuple[str, ...]) -> Any:
    """Make a class with these fields. One that no tuple may have, such as `_late`, is hidden."""
    return namedtuple(title, names, rename=True)

"""Annotated classes as numpy's structured types, so one definition serves numba, mypy and editors.

Structures pass between compiled functions as bare pointers, with no reference counting.
"""

import ctypes
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Shorts = NDArray[np.int16]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Byte = Annotated[int, np.int8]


class Structure:
    """A layout, never instantiated. `Annotated[Ints, 3, 2]` is an array field of that shape."""


R = TypeVar("R", bound=Structure)


@cache
def layout(structure: type) -> np.dtype[np.void]:
    fields = get_type_hints(structure, include_extras=True)
    return np.dtype([(name, _field(hint)) for name, hint in fields.items()], align=True)


def _field(hint: Any) -> Any:
    """Return the numpy type for a field's annotation, with its shape if it is an array."""
    if hint == Byte:
        return np.int8
    if get_origin(hint) is Annotated:
        container, *shape = get_args(hint)
        if container is int:  # a card, or a set of them
            return np.int64
        return _item_type(container), tuple(shape)
    if issubclass(hint, Structure):
        return layout(hint)
    return {bool: np.bool_, float: np.float64}.get(hint, np.int64)


def _item_type(container: Any) -> Any:
    """Return the numpy type of the items of `Ints`, `Shorts`, `Floats` or a `list[...]`."""
    numbers = {Ints: np.int64, Shorts: np.int16, Floats: np.float64}
    if container in numbers:
        return numbers[container]
    return _field(get_args(container)[0])


def blanks(structure: type, length: int) -> Any:
    """Return an array of zeroed structures, whose fields are attributes in Python too."""
    return np.zeros(length, layout(structure)).view(np.recarray)


def blank(structure: type[R]) -> R:
    return blanks(structure, 1)[0]


def structure_at(address: int, kind: np.dtype[np.void]) -> Any:
    """Return an array of the one structure that compiled code holds there."""
    return np.frombuffer(memoryview((ctypes.c_char * kind.itemsize).from_address(address)), kind)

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


class Fields(np.void):  # type: ignore[misc]  # numpy's own `record` has this base too
    """One structure as Python sees it: its fields are attributes, as they are in compiled code.

    numpy's own `record` does the same, but takes several times as long.
    """

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except ValueError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


@cache
def layout(structure: type) -> np.dtype[np.void]:
    """Return the structure's numpy type. Each item of an array of that type is a `Fields`."""
    hints = get_type_hints(structure, include_extras=True)
    fields = np.dtype([(name, _field(hint)) for name, hint in hints.items()], align=True)
    return np.dtype((Fields, fields))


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
    """Return an array of zeroed structures."""
    return np.zeros(length, layout(structure))


def blank(structure: type[R]) -> R:
    return blanks(structure, 1)[0]


def structure_at(address: int, kind: np.dtype[np.void]) -> Any:
    """Return an array of the one structure that compiled code holds there."""
    return np.frombuffer(memoryview((ctypes.c_char * kind.itemsize).from_address(address)), kind)

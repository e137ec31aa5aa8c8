"""The view as Python sees it: the same bytes, read and written as compiled code would.

A *view* is what a player may know at a decision. The engine holds it as a numpy structure, whose
numbers are slow to read, and wrap round or divide by zero where Python's would not. Here it is a
ctypes structure of the same layout, whose fields are Python's own `int`, `float` and `bool`.
"""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.cards import Card, Cards
from gin_sim.simulator.engine.rules import MOST_TURNS, Rules
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.dispatchers import let_pass_for
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.notation import card_name, spelled

_LAYOUT = layout(View)


class Move(NamedTuple):
    """A turn, as both players saw it."""

    seat: int
    taken: Card
    discard: Card


_new_move = partial(tuple.__new__, Move)  # in half the time of `Move._make`


class Numbers(np.ndarray):
    """An array whose items, and whose sums and other single results, are Python's numbers."""

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and self.ndim == 1:
            return self.item(index)
        item = super().__getitem__(index)
        return item.item() if isinstance(item, np.number | np.bool_) else item

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if array.ndim == 0 else array.view(Numbers)


class _Moves(np.ndarray):
    """An array of moves. One field of them all is an attribute, as in `view.moves.discard`."""

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int:
            return _new_move(self.item(index))
        part = super().__getitem__(index)
        if isinstance(part, np.void):
            return _new_move(part.item())
        return part.view(Numbers) if isinstance(index, str) else part

    def __iter__(self) -> Iterator[Any]:
        return map(_new_move, self.tolist())

    def __getattr__(self, name: str) -> Any:
        if name not in Move._fields:
            raise AttributeError(f"'array' object has no attribute '{name}'")
        return self[name]


class _Rules(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_bool if kind is bool else ctypes.c_int64)
        for name, kind in Rules.__annotations__.items()
    )

    def __repr__(self) -> str:
        return ", ".join(f"{name}={getattr(self, name)}" for name in Rules.__annotations__)


def _fields_of_a_view() -> list[tuple[str, Any]]:
    """List the fields for ctypes. An array is only room, under another name than its property's."""
    fields: list[tuple[str, Any]] = []
    for name in _LAYOUT.names or ():
        if _LAYOUT[name].shape:
            fields.append((f"_{name}", ctypes.c_byte * _LAYOUT[name].itemsize))
        else:
            fields.append((name, _Rules if name == "rules" else ctypes.c_int64))
    return fields


def _array_property(name: str) -> property:
    """Return a property that gives one of the view's arrays, which shares the view's memory."""
    field, offset, *_ = _LAYOUT.fields[name]  # type: ignore[index]
    shape, dtype = field.shape, field.base

    def read(view: "PythonView") -> Numbers:
        return Numbers(shape, dtype, view, offset)  # type: ignore[arg-type]

    def write(view: "PythonView", numbers: Any) -> None:
        read(view)[:] = numbers

    return property(read, write)


class PythonView(ctypes.Structure):
    """A view whose numbers are Python's own, so that they divide and print as authors expect."""

    _fields_ = _fields_of_a_view()
    dtype = _LAYOUT
    # The link to the `Game` that handed this view out, if one did. `ask` calls it with the player
    # and the view, so that the game can tell that player how its hands end. No copy has it.
    introduce_to_game: Callable[[Any, Any], None] | None = None

    who = _array_property("who")
    scores = _array_property("scores")
    last_tabled = _array_property("last_tabled")
    memory = _array_property("memory")
    float_memory = _array_property("float_memory")

    @property
    def moves(self) -> _Moves:
        """The turns that have been played, without the empty room after them."""
        count = self.move_count if 0 <= self.move_count <= MOST_TURNS else 0
        return _Moves((count,), _LAYOUT["moves"].base, self, PythonView._moves.offset)  # type: ignore[arg-type]

    def as_array(self) -> NDArray[np.void]:
        """Return an array of one structure that shares this view's memory."""
        return np.frombuffer(self, _LAYOUT)  # type: ignore[call-overload]

    def tobytes(self) -> bytes:
        return bytes(self)

    def __getitem__(self, name: str) -> Any:
        """Return a field whole, as numpy has it."""
        return self.as_array()[0][name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.as_array()[0][name] = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PythonView) and bool(self.as_array() == other.as_array())

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_bytes, (bytes(self),)

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {_printed(self, name)}" for name in _LAYOUT.names or ())


let_pass_for(View, PythonView)


def _printed(view: Any, name: str) -> object:
    """Return a field as a printed view shows it: cards by name, and memory up to its last use."""
    if name == "moves":
        return f"{view.move_count} so far"
    value = getattr(view, name)
    kind = View.__annotations__[name]
    if kind is Card:
        return f"{value} ({card_name(value)})"
    if kind is Cards:
        return f"{value} ({spelled(value)})"
    if "memory" in name:
        return np.trim_zeros(value, trim="b")  # from the back only
    return value


def _from_bytes(data: bytes) -> PythonView:
    return PythonView.from_buffer_copy(data)


def python_view(view: Any) -> Any:
    """Return a `PythonView` that is a copy of any structure that is laid out as a view."""
    return _from_bytes(view.tobytes())

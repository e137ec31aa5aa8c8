"""The view as Python sees it: the same bytes, read and written as compiled code would.

A *view* is what a player may know at a decision. It is a numpy structure, whose fields are numpy's
numbers, and those wrap round or divide by zero where Python's would not. The classes here make each
field an attribute that gives Python's own `int`, `float` or `bool`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gin_sim.simulator.engine.cards import Card, Cards
from gin_sim.simulator.engine.rules import MOST_TURNS, Rules
from gin_sim.simulator.engine.view import Move, View
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.notation import card_name, spelled


class _Numbers(np.ndarray):
    """An array whose items, and whose sums and other single results, are Python's numbers."""

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return item.item() if isinstance(item, np.number | np.bool_) else item

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if array.ndim == 0 else array.view(_Numbers)

    def __getattr__(self, name: str) -> Any:
        """Return one field of all the moves, as in `view.moves.discard`."""
        if name not in (self.dtype.names or ()):
            raise AttributeError(f"'array' object has no attribute '{name}'")
        return self[name]


class _Fields(np.void):  # type: ignore[misc]
    """A small structure that prints its fields by name."""

    def __repr__(self) -> str:
        return ", ".join(f"{name}={getattr(self, name)}" for name in self.dtype.names or ())

    __str__ = __repr__


class _PythonMove(_Fields):  # type: ignore[misc]
    pass


class _PythonRules(_Fields):  # type: ignore[misc]
    pass


class PythonView(np.void):  # type: ignore[misc]
    """A view whose numbers are Python's own, so that they divide and print as authors expect."""

    # The link to the `Game` that handed this view out, if one did. `ask` calls it with the player
    # and the view, so that the game can tell that player how its hands end. No copy has it.
    introduce_to_game: Callable[[Any, Any], None] | None = None

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {_printed(self, name)}" for name in layout(View).names or ())

    __str__ = __repr__

    @property
    def moves(self: Any) -> Any:
        """The turns that have been played, without the empty room after them."""
        count = self.move_count if 0 <= self.move_count <= MOST_TURNS else 0
        return self["moves"][:count].view(_MOVE, _Numbers)

    @property
    def rules(self: Any) -> Any:
        return np.asarray(self)["rules"].view(_RULES)[()]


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
        return np.trim_zeros(value, "b")
    return value


def _attribute_for(name: str, kind: np.dtype[Any]) -> property:
    """Return a property that reads and writes the field of this name and type."""
    as_python = bool if kind == np.bool_ else int

    def read_number(structure: Any) -> Any:
        return as_python(structure[name])

    def read_array(structure: Any) -> Any:
        return structure[name].view(_Numbers)

    def write(structure: Any, value: Any) -> None:
        structure[name] = value

    return property(read_array if kind.shape else read_number, write)


def _with_attributes(python_class: type, structure: type) -> np.dtype[np.void]:
    """Give the class a property for each field that it lacks, and return a dtype of its items."""
    fields = layout(structure)
    for name in fields.names or ():
        if name not in vars(python_class):
            setattr(python_class, name, _attribute_for(name, fields[name]))
    return np.dtype((python_class, fields))


_MOVE = _with_attributes(_PythonMove, Move)
_RULES = _with_attributes(_PythonRules, Rules)
PYTHON_VIEW = _with_attributes(PythonView, View)


def python_view(view: Any) -> Any:
    """Return a `PythonView` that is a copy of any structure that is laid out as a view."""
    return np.frombuffer(bytearray(view.tobytes()), PYTHON_VIEW)[0]

"""The view as Python sees it: the same record, read and written as compiled code would."""

from typing import Any

import numpy as np

from gin_sim.simulator.engine.cards import Card, Cards
from gin_sim.simulator.engine.rules import MOST_TURNS, Rules
from gin_sim.simulator.engine.view import Move, View
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.notation import card_name, spelled


class _Numbers(np.ndarray):
    """Its items are Python's own too: numpy's would divide by zero where compiled code raises."""

    def __getitem__(self, at: Any) -> Any:
        item = super().__getitem__(at)
        return item.item() if isinstance(item, np.number | np.bool_) else item

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if array.ndim == 0 else array.view(_Numbers)

    def __getattr__(self, name: str) -> Any:
        """A field of all the moves: `view.moves.discard`."""
        if name not in (self.dtype.names or ()):
            raise AttributeError(f"'array' object has no attribute '{name}'")
        return self[name]


class _Fields(np.void):  # type: ignore[misc]
    def __repr__(self) -> str:
        return ", ".join(f"{name}={getattr(self, name)}" for name in self.dtype.names or ())

    __str__ = __repr__


class _PythonMove(_Fields):  # type: ignore[misc]
    pass


class _PythonRules(_Fields):  # type: ignore[misc]
    pass


class PythonView(np.void):  # type: ignore[misc]
    """A view whose numbers are Python's own, so that they divide and print as authors expect."""

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {_shown(self, name)}" for name in layout(View).names or ())

    __str__ = __repr__

    @property
    def moves(self: Any) -> Any:
        count = self.move_count if 0 <= self.move_count <= MOST_TURNS else 0
        return self["moves"][:count].view(_MOVE, _Numbers)

    @property
    def rules(self: Any) -> Any:
        return np.asarray(self)["rules"].view(_RULES)[()]


def _shown(view: Any, name: str) -> object:
    value, kind = getattr(view, name), View.__annotations__[name]
    if name == "moves":
        return f"{view.move_count} so far"
    if kind is Card or kind is Cards:
        return f"{value} ({card_name(value) if kind is Card else spelled(value)})"
    return np.trim_zeros(value, "b") if "memory" in name else value


def _field(name: str, kind: np.dtype[Any]) -> property:
    as_python = bool if kind == np.bool_ else int

    def number(record: Any) -> Any:
        return as_python(record[name])

    def array(record: Any) -> Any:
        return record[name].view(_Numbers)

    return property(array if kind.shape else number, lambda it, value: it.__setitem__(name, value))


def _with_fields(python: type, record: type) -> np.dtype[np.void]:
    for name in layout(record).names or ():
        if name not in vars(python):
            setattr(python, name, _field(name, layout(record)[name]))
    return np.dtype((python, layout(record)))


_MOVE, _RULES = _with_fields(_PythonMove, Move), _with_fields(_PythonRules, Rules)
PYTHON_VIEW = _with_fields(PythonView, View)


def python_view(view: Any) -> Any:
    """A copy of any record that is laid out as a view."""
    return np.frombuffer(bytearray(view.tobytes()), PYTHON_VIEW)[0]

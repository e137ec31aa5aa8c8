"""Reading and writing a view, its rules and its moves.

A *view* is what a player may know at a decision. A `Value` is translated code with its *kind*,
which is what is known of its type. `Unlisted` leaves the file in Python, and `Faulty` means that
Python would fail there too.
"""

from difflib import get_close_matches

import numpy as np

from gin_sim.simulator.engine.cards import Cards
from gin_sim.simulator.engine.rules import Rules
from gin_sim.simulator.engine.view import Move, View
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.plugins.diagnosis import FIELDS, no_such_field
from gin_sim.simulator.plugins.python_view import Numbers, PythonView
from gin_sim.simulator.plugins.vouching.arithmetic import whole_number
from gin_sim.simulator.plugins.vouching.kinds import BOOL, INT, Array, Fields, Kind, Moves, Unlisted
from gin_sim.simulator.plugins.vouching.obstacles import Faulty
from gin_sim.simulator.plugins.vouching.writer import Value, Writer

MEMORIES = ("memory", "float_memory")
SETS_OF_CARDS = [name for name, kind in View.__annotations__.items() if kind is Cards]


def _kind_of_field(structure: type, name: str) -> Kind:
    """Return the kind of a field of a view, its rules or a move. Refuse any other name."""
    field_names = layout(structure).names or ()
    if name not in field_names:
        resembles_a_field = get_close_matches(name, FIELDS, n=1)
        works_in_python = hasattr(PythonView, name)
        if resembles_a_field and not works_in_python:
            raise Faulty(*no_such_field(name))
        raise Unlisted
    if structure is View and name in ("moves", "rules"):
        return Moves() if name == "moves" else Fields(Rules)
    field = layout(structure)[name]
    if field.shape:  # The field is an array. In Python, a view's arrays have the class `Numbers`.
        is_writable = name in MEMORIES
        return Array(field.base.type, dimensions=1, python_class=Numbers, is_writable=is_writable)
    return BOOL if field == np.bool_ else INT


def field(writer: Writer, holder: Value, name: str) -> Value:
    """Translate `view.hand`, `move.discard`, or `view.moves.discard` for all the moves."""
    if isinstance(holder.kind, Fields):
        kind = _kind_of_field(holder.kind.structure, name)
    elif name in Move.__annotations__:  # The holder is `view.moves`, so each move gives one item.
        kind = Array(np.int8, dimensions=1, python_class=Numbers, is_writable=False)
    else:
        raise Unlisted
    if name in MEMORIES:  # Code that has a memory array may write to it, so it counts as written.
        writer.shared.written_fields.add(name)
    code = f"{holder.code}.{name}"
    if holder.kind == Fields(Move):  # A move's fields are bytes, which `loaded` widens to 64 bits.
        return writer.loaded(code, kind)
    return writer.value(code, kind)


def refuse_unless_a_view(holder: Value) -> None:
    """Refuse to set an attribute of anything else."""
    if holder.kind != Fields(View):
        raise Unlisted(f"changes {holder.kind}")


def set_field(writer: Writer, holder: Value, name: str, new: Value) -> None:
    """Translate `view.hand = new`, by which a player can put another question to a built-in."""
    refuse_unless_a_view(holder)
    if _kind_of_field(View, name) != INT:
        raise Unlisted
    writer.shared.written_fields.add(name)
    writer.write(f"{holder.code}.{name} = {whole_number(writer, new)}")

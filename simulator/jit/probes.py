"""Probes, by which an author's compiled code tells that it has done something new or doubtful.

A call gathers a bit for each branch that it takes, and one for whole numbers that Python would
work out otherwise. That needs no branch of its own. As it returns, it counts an event if any of
those bits has not been seen.
"""

import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_WORD = llvm.IntType(64)
_DOUBT, _BRANCHES_A_WORD = 1 << 63, 63
_OVERFLOWS = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
MOST_WORDS = 1024


class Probes:
    """Those of one strategy."""

    def __init__(self) -> None:
        self._words = np.zeros(1 + MOST_WORDS, np.int64)  # the events, and then what was seen
        self._taken = itertools.count()

    def forget(self) -> None:
        """Let every branch be new again."""
        self._words[1:] = 0

    def event_counter(self) -> Callable[[], int]:
        """A function that gives compiled code the count of events so far."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(self.word(builder, 0))

        return intrinsic(lambda typer: (types.int64(), emit))

    def word(self, builder: Any, place: int) -> Any:
        return builder.inttoptr(_WORD(self._words[place:].ctypes.data), _WORD.as_pointer())

    def new_place(self) -> int:
        return 1 + next(self._taken) % MOST_WORDS


class CallProbes:
    """Writes the probes of one function, as that is lowered."""

    def __init__(self, probes: Probes, builder: Any, blocks: dict[int, Any]) -> None:
        forks = (block.terminator.get_targets() for block in blocks.values())
        labels = sorted({min(blocks)}.union(*(each for each in forks if len(each) > 1)))
        self._probes, self._builder = probes, builder
        self._bits = {label: divmod(at, _BRANCHES_A_WORD) for at, label in enumerate(labels)}
        self._gathered = [
            (probes.new_place(), cgutils.alloca_once_value(builder, _WORD(0)))
            for _ in labels[::_BRANCHES_A_WORD]
        ]

    def _gather(self, word: int, bits: Any) -> None:
        builder, (_, slot) = self._builder, self._gathered[word]
        builder.store(builder.or_(builder.load(slot), bits), slot)

    def enter(self, label: int) -> None:
        if label in self._bits:
            word, bit = self._bits[label]
            self._gather(word, _WORD(1 << bit))

    def doubt(self, operation: Any, left: Any, right: Any) -> None:
        """Before an operation on two int64s."""
        builder = self._builder
        if operation in _OVERFLOWS:
            overflowing = getattr(builder, f"{_OVERFLOWS[operation]}_with_overflow")
            is_doubtful = builder.extract_value(overflowing(left, right), 1)
        elif operation in (operator.lshift, operator.rshift):
            is_doubtful, places = builder.icmp_unsigned(">", right, _WORD(63)), right
            if operation is operator.lshift:
                places = builder.and_(places, _WORD(63))
                back = builder.ashr(builder.shl(left, places), places)
                is_doubtful = builder.or_(is_doubtful, builder.icmp_signed("!=", back, left))
        elif operation is operator.pow:
            is_minus = builder.icmp_signed("<", left, _WORD(0))
            size = builder.select(is_minus, builder.neg(left), left)
            width = builder.sub(_WORD(64), builder.ctlz(size, cgutils.false_bit))
            is_wide = builder.icmp_unsigned(">", builder.mul(width, right), _WORD(63))
            is_doubtful = builder.or_(is_wide, builder.icmp_unsigned(">", right, _WORD(63)))
        else:
            return
        self._gather(0, builder.select(is_doubtful, _WORD(_DOUBT), _WORD(0)))

    def leave(self) -> None:
        builder, events = self._builder, self._probes.word(self._builder, 0)
        for place, slot in self._gathered:
            bits, seen = builder.load(slot), self._probes.word(builder, place)
            new = builder.and_(bits, builder.not_(builder.load(seen)))
            with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, new)):
                branches = builder.and_(bits, _WORD(_DOUBT - 1))  # a doubt is always new
                builder.store(builder.or_(builder.load(seen), branches), seen)
                builder.store(builder.add(builder.load(events), _WORD(1)), events)

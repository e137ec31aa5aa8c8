"""Rows of whole numbers as a DataFrame, or as CSV that is written by compiled code."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.cards import DECK, Card, Cards, each
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.history.rows import MISSING, Flag, Maybe, Name
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.notation import card_name, inert

if TYPE_CHECKING:
    from pandas import DataFrame

Bytes = NDArray[np.uint8]
Words = dict[Any, list[str]]  # what a column's numbers stand for, by its annotation

# How a column is written. A style from 0 up is the place of the column's first word.
_NUMBER, _NUMBER_OR_MISSING, _SET = -1, -2, -3
_STYLES = {int: _NUMBER, Maybe: _NUMBER_OR_MISSING, Cards: _SET}
_CARD_NAMES = [card_name(card) for card in range(64)]
_WIDEST_NUMBER, _WIDEST_SET = 20, 3 * 52
_SPACE, _COMMA, _NEW_LINE, _MINUS, _ZERO = b" ,\n-0"
_ROWS_A_TEXT = 10_000


@inlined
def _put_word(text: Bytes, at: int, letters: Bytes, starts: Ints, word: int) -> int:
    for place in range(starts[word], starts[word + 1]):
        text[at] = letters[place]
        at += 1
    return at


@inlined
def _put_number(text: Bytes, at: int, number: int) -> int:
    if number < 0:
        text[at], at, number = _MINUS, at + 1, -number
    power = 1
    while number // power >= 10:
        power *= 10
    while power:
        text[at], at, power = _ZERO + number // power % 10, at + 1, power // 10
    return at


@compiled
def _put_rows(text: Bytes, rows: Ints, styles: Ints, letters: Bytes, starts: Ints) -> int:
    """Write the rows as CSV, and return its length. The first words are the cards' names."""
    at = 0
    for row in rows:
        for value, style in zip(row, styles):  # noqa: B905 (numba has no `strict`)
            if style == _SET:
                for card in each(value):
                    at = _put_word(text, at, letters, starts, card) + 1
                    text[at - 1] = _SPACE
                at -= value & DECK != 0
            elif style >= 0 and value != MISSING:
                at = _put_word(text, at, letters, starts, style + value)
            elif style == _NUMBER or value != MISSING:
                at = _put_number(text, at, value)
            text[at], at = _COMMA, at + 1
        text[at - 1] = _NEW_LINE
    return at


def _lines(rows: Ints, kinds: Sequence[Any], words: Words) -> Iterator[str]:
    styles, spelled = dict(_STYLES), list[bytes]()
    for kind, listed in words.items():
        styles[kind] = len(spelled)
        spelled += [word.encode(errors="backslashreplace") for word in listed]
    letters = np.frombuffer(b"".join(spelled), np.uint8)
    starts = np.cumsum([0, *map(len, spelled)])
    widest = max(_WIDEST_NUMBER, *map(len, spelled))
    width = sum(1 + (_WIDEST_SET if kind is Cards else widest) for kind in kinds)
    text = np.empty(width * _ROWS_A_TEXT, np.uint8)
    by_column = np.array([styles[kind] for kind in kinds])
    for start in range(0, len(rows), _ROWS_A_TEXT):
        part = np.ascontiguousarray(rows[start : start + _ROWS_A_TEXT])
        yield str(text.data[: _put_rows(text, part, by_column, letters, starts)], "utf-8")


def _words(names: Sequence[str]) -> Words:
    outcomes = [outcome.name.lower() for outcome in Outcome]
    return {Card: _CARD_NAMES, Outcome: outcomes, Flag: ["False", "True"], Name: list(names)}


def _cell(name: str) -> str:
    cell = io.StringIO()
    csv.writer(cell, lineterminator="").writerow([inert(name)])
    return cell.getvalue()


def as_csv(row: type, batches: Iterable[Ints], names: Sequence[str]) -> Iterator[str]:
    """The text in pieces. The heading comes with the first rows, so a failure leaves none."""
    heading, words = ",".join(row.__annotations__) + "\n", _words(list(map(_cell, names)))
    for rows in batches:
        for text in _lines(rows, list(row.__annotations__.values()), words):
            yield heading + text
            heading = ""
    yield heading


def as_frame(row: type, batches: Sequence[Ints], names: Sequence[str]) -> "DataFrame":
    import pandas as pd

    words = _words(names)

    def column(kind: Any, at: int) -> Any:
        values = np.concatenate([np.empty(0, np.int64), *(rows[:, at] for rows in batches)])
        if kind is Cards:
            codes, sets = pd.factorize(values)  # so that each set is spelled and held once
            text = "".join(_lines(sets[:, np.newaxis], [Cards], words))
            return np.array(text.split("\n"), object)[codes]
        if kind is Flag:
            return values != 0
        if kind in words:
            return np.array([*words[kind], None], object)[values]  # MISSING is the last
        return pd.arrays.IntegerArray(values, values == MISSING) if kind is Maybe else values

    kinds = row.__annotations__.items()
    columns = {name: column(kind, at) for at, (name, kind) in enumerate(kinds)}
    return pd.DataFrame(columns, copy=False)

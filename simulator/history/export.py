"""Rows of whole numbers as a DataFrame, or as CSV that is written by compiled code.

A row is declared as a class, and a column's *kind* is its annotation there. That says what its
numbers stand for: themselves, a set of cards with a bit for each, or one of a list of *words*, such
as the names of the cards or of the players.
"""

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
Words = dict[Any, list[str]]  # the words of each kind that is written as words

# How compiled code writes a column. A style from 0 up is the place of the column's first word.
_NUMBER, _NUMBER_OR_MISSING, _SET = -1, -2, -3
_FIXED_STYLES = {int: _NUMBER, Maybe: _NUMBER_OR_MISSING, Cards: _SET}
_CARD_NAMES = [card_name(card) for card in range(64)]
_WIDEST_NUMBER = 20  # the letters in the longest 64-bit number, with its sign
_WIDEST_SET = 3 * 52  # the whole deck, with a space after each card
_SPACE, _COMMA, _NEW_LINE, _MINUS, _ZERO = b" ,\n-0"
_ROWS_A_TEXT = 10_000


@inlined
def _put_word(text: Bytes, at: int, letters: Bytes, starts: Ints, word: int) -> int:
    """Write the word of this number into `text` from place `at`, and return the next place."""
    for place in range(starts[word], starts[word + 1]):
        text[at] = letters[place]
        at += 1
    return at


@inlined
def _put_number(text: Bytes, at: int, number: int) -> int:
    """Write a number into `text` from place `at`, and return the next place."""
    if number < 0:
        text[at] = _MINUS
        at += 1
        number = -number
    power = 1  # of ten, for the leading digit
    while number // power >= 10:
        power *= 10
    while power:
        digit = number // power % 10
        text[at] = _ZERO + digit
        at += 1
        power //= 10
    return at


@compiled
def _put_rows(text: Bytes, rows: Ints, styles: Ints, letters: Bytes, starts: Ints) -> int:
    """Write the rows into `text` as CSV, with a style for each column, and return its length.

    `letters` is all the words end to end, and `starts` says where each begins. The cards' names
    come first, so a card is also the number of its word.
    """
    at = 0
    for row in rows:
        for value, style in zip(row, styles):  # noqa: B905 (numba has no `strict`)
            if style == _SET:
                for card in each(value):
                    at = _put_word(text, at, letters, starts, card)
                    text[at] = _SPACE
                    at += 1
                # `each` skips the bits that are not cards, so this test must skip them too.
                if value & DECK:
                    at -= 1  # No space follows the last card.
            elif style == _NUMBER:
                at = _put_number(text, at, value)
            elif value == MISSING:
                pass  # the cell is empty
            elif style == _NUMBER_OR_MISSING:
                at = _put_number(text, at, value)
            else:
                # This style is the number of the column's first word, and the value counts from it.
                at = _put_word(text, at, letters, starts, style + value)
            text[at] = _COMMA
            at += 1
        text[at - 1] = _NEW_LINE  # in place of the last comma
    return at


def _packed(words: Words) -> tuple[Bytes, Ints, dict[Any, int]]:
    """Return all the words end to end, where each begins, and the place of each kind's first."""
    encoded: list[bytes] = []
    first_word = {}
    for kind, its_words in words.items():
        first_word[kind] = len(encoded)
        encoded += [word.encode(errors="backslashreplace") for word in its_words]
    letters = np.frombuffer(b"".join(encoded), np.uint8)
    starts = np.cumsum([0, *map(len, encoded)])
    return letters, starts, first_word


def _lines(rows: Ints, kinds: Sequence[Any], words: Words) -> Iterator[str]:
    """Yield the rows as CSV, many lines at a time. `kinds` has the kind of each column."""
    letters, starts, first_word = _packed(words)
    # A column of words has no fixed style: its style is the place of its kind's first word.
    style_of = _FIXED_STYLES | first_word
    styles = np.array([style_of[kind] for kind in kinds])

    widest_cell = max(_WIDEST_NUMBER, int(np.diff(starts).max()))
    widths = [_WIDEST_SET if kind is Cards else widest_cell for kind in kinds]
    widest_line = sum(widths) + len(kinds)  # with its commas and its end
    # Compiled code does not check for room, so the buffer must hold the widest possible lines.
    text = np.empty(widest_line * _ROWS_A_TEXT, np.uint8)

    for start in range(0, len(rows), _ROWS_A_TEXT):
        part = np.ascontiguousarray(rows[start : start + _ROWS_A_TEXT])
        length = _put_rows(text, part, styles, letters, starts)
        yield str(text.data[:length], "utf-8")


def _words(names: Sequence[str]) -> Words:
    """Return the words of each kind, given the players' names."""
    outcomes = [outcome.name.lower() for outcome in Outcome]
    return {Card: _CARD_NAMES, Outcome: outcomes, Flag: ["False", "True"], Name: list(names)}


def _cell(name: str) -> str:
    """Return a name as a cell of CSV: quoted if need be, and not a spreadsheet's formula."""
    cell = io.StringIO()
    csv.writer(cell, lineterminator="").writerow([inert(name)])
    return cell.getvalue()


def as_csv(row: type, batches: Iterable[Ints], names: Sequence[str]) -> Iterator[str]:
    """Yield the text in pieces. The heading comes with the first rows, so a failure leaves none."""
    kinds = list(row.__annotations__.values())
    words = _words([_cell(name) for name in names])
    unsent_heading = ",".join(row.__annotations__) + "\n"
    for rows in batches:
        for text in _lines(rows, kinds, words):
            yield unsent_heading + text
            unsent_heading = ""
    yield unsent_heading


def as_frame(row: type, batches: Sequence[Ints], names: Sequence[str]) -> "DataFrame":
    """Return the rows of all the batches as one DataFrame."""
    import pandas as pd

    words = _words(names)
    no_values = np.empty(0, np.int64)  # for when there is no batch
    columns = {}
    for place, (name, kind) in enumerate(row.__annotations__.items()):
        parts = [rows[:, place] for rows in batches]
        columns[name] = _column(np.concatenate([no_values, *parts]), kind, words)
    return pd.DataFrame(columns, copy=False)


def _column(values: Ints, kind: Any, words: Words) -> Any:
    """Return what a column's numbers stand for, as an array for a DataFrame."""
    import pandas as pd

    if kind is Cards:
        codes, distinct_sets = pd.factorize(values)  # so that each set is spelled and held once
        text = "".join(_lines(distinct_sets[:, np.newaxis], [Cards], words))
        return np.array(text.split("\n"), object)[codes]
    if kind is Flag:
        return values != 0
    if kind in words:
        return np.array([*words[kind], None], object)[values]  # MISSING, which is -1, picks None
    if kind is Maybe:
        return pd.arrays.IntegerArray(values, mask=values == MISSING)
    return values

"""A knock card: a few lines, each of which says on which turns to knock with what."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.job.tally import Arrays
from gin_sim.simulator.methods.knock_cards.rounds import (
    CELL_GROUPS,
    CELLS,
    CHANCES,
    KEEPING_LOW,
    KNOCKING,
    LAST_TURN,
    MOST_OUTS,
    SHEET_GAMES,
    Choices,
    KnockGrid,
    saved_as,
)
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.measures import columns
from gin_sim.simulator.stats.summaries import Row

# What a line, or an end to its turns, must earn to be worth remembering, in standard errors of the
# sum of all the gains. That also keeps the card from following noise.
LINE_COST, END_COST = 0.25, 0.1
FEWEST_CHANCES = 30  # a cell with fewer is thin

NEVER = (0, 0)
SPANS = [NEVER, *itertools.combinations_with_replacement(range(1, LAST_TURN + 1), 2)]
_TURNS = np.arange(1, LAST_TURN + 1)
_IN_SPAN = np.array([(first <= _TURNS) & (last >= _TURNS) for first, last in SPANS])
_ENDS = np.array([(first > 1) + (0 < last < LAST_TURN) for first, last in SPANS])


class CardRule(NamedTuple):
    """Knock on these turns, with these outs and this deadwood. Every range includes its ends."""

    fewest_outs: int
    most_outs: int
    least_deadwood: int
    most_deadwood: int
    first_turn: int
    last_turn: int

    @property
    def cells(self) -> tuple[slice, slice]:
        outs = slice(self.fewest_outs, self.most_outs + 1)
        return outs, slice(self.least_deadwood - 1, self.most_deadwood)


class KnockCard(NamedTuple):
    lines: list[CardRule]
    keeps_low: tuple[int, int]  # the first and last turn on which to wait with the least deadwood

    def as_arrays(self, number: int) -> Arrays:
        arrays = {"card": self.lines, "keeps_low": self.keeps_low}
        return {saved_as(name, number): np.array(each) for name, each in arrays.items()}

    @classmethod
    def of_arrays(cls, saved: Arrays, number: int) -> Self:
        lines, keeps_low = (saved[saved_as(key, number)].tolist() for key in ("card", "keeps_low"))
        return cls([CardRule(*line) for line in lines], tuple(keeps_low))


def choices_of(cards: list[KnockCard]) -> Choices:
    knocks = np.array([knocks_of(card.lines) for card in cards])
    return Choices(knocks, _IN_SPAN[[SPANS.index(card.keeps_low) for card in cards]])


def always(limit: int) -> KnockCard:
    return KnockCard([CardRule(0, MOST_OUTS, 1, limit, 1, LAST_TURN)], NEVER)


def knocks_of(lines: list[CardRule]) -> KnockGrid:
    knocks = np.zeros(CELLS, bool)
    for line in lines:
        knocks[line.cells] = _IN_SPAN[SPANS.index((line.first_turn, line.last_turn))]
    return knocks


def fit(sums: Floats, limit: int) -> KnockCard:
    """The card that gains most, less the cost of remembering it."""
    lines = _fit_lines(sums[..., KNOCKING, :], limit)
    gains = sums[..., KEEPING_LOW, :] * ~knocks_of(lines)[..., None]
    worth = _IN_SPAN @ gains.sum(axis=(0, 1, 3)) - _noise(gains) * LINE_COST * _ENDS
    return KnockCard(lines, SPANS[worth.argmax()])


def _noise(gains: Floats) -> float:
    """The standard error of their sum. They are by cell and group."""
    return max(1.0, np.sqrt(CELL_GROUPS * gains.var(axis=-1).sum()))


def _fit_lines(gains: Floats, limit: int) -> list[CardRule]:
    noise, by_span = _noise(gains), gains.sum(axis=-1) @ _IN_SPAN.T

    def one_line(outs: range, deadwood: range) -> tuple[float, list[CardRule]]:
        cells = by_span[outs.start : outs.stop, deadwood.start - 1 : deadwood.stop - 1]
        worth = cells.sum(axis=(0, 1)) - noise * (LINE_COST + END_COST * _ENDS)
        span = SPANS[worth.argmax()]
        return worth.max(), [CardRule(outs[0], outs[-1], deadwood[0], deadwood[-1], *span)]

    def split_by_deadwood(outs: range) -> tuple[float, list[CardRule]]:
        return _best_split(range(1, limit + 1), partial(one_line, outs))

    return _best_split(range(MOST_OUTS + 1), split_by_deadwood)[1]


def _best_split(
    whole: range, best_of: Callable[[range], tuple[float, list[CardRule]]]
) -> tuple[float, list[CardRule]]:
    """Cut a range into the parts whose worths add up to most."""
    best: list[tuple[float, list[CardRule]]] = [(0.0, [])]
    for stop in range(1, len(whole) + 1):
        ways = [(best[start], best_of(whole[start:stop])) for start in range(stop)]
        best.append(max((a[0] + b[0], a[1] + b[1]) for a, b in ways))
    return best[-1]


def _judged(
    sums: Ints, section_sums: Ints, knocks: KnockGrid, blocks: Ints
) -> Callable[[Any], Row]:
    """Rows by cell: what a knock gains, and whether that bears the card out."""
    chances, by_group = sums[..., CHANCES, :], blocks.reshape(-1, CELL_GROUPS).sum(axis=0)
    gains = intervals.ratio(sums[..., KNOCKING, :] / SHEET_GAMES, chances, by_group)
    met = chances.sum(axis=-1)
    if section_sums.size:
        margins = intervals.margin_of_sections(section_sums) / np.maximum(met, 1)
        gains = intervals.widened(gains, margins)
    is_clear = np.where(knocks, gains.low > 0, gains.high < 0)

    def row(at: Any) -> Row:
        call = "thin" if met[at] < FEWEST_CHANCES else "clear" if is_clear[at] else "close"
        known = columns(gains, at, "gain")
        if call == "thin":  # too few for an interval that can be trusted
            known |= {"low": None, "high": None}
        return {"knock": bool(knocks[at]), "call": call, "chances": int(met[at])} | known

    return row


def cell_rows(card: list[CardRule], sums: Ints, section_sums: Ints, blocks: Ints) -> list[Row]:
    judged, limit = _judged(sums, section_sums, knocks_of(card), blocks), card[-1].most_deadwood
    return [
        {"turn": turn + 1, "deadwood": deadwood + 1, "gin_outs": outs}
        | judged((outs, deadwood, turn))
        for outs, deadwood, turn in np.ndindex(MOST_OUTS + 1, limit, LAST_TURN)
    ]


def line_rows(card: list[CardRule], sums: Ints, section_sums: Ints, blocks: Ints) -> list[Row]:
    rows = []
    for line in card:
        knocks = knocks_of([line])[line.cells][0, 0]
        by_section = section_sums[line.cells].sum(axis=(0, 1))
        judged = _judged(sums[line.cells].sum(axis=(0, 1)), by_section, knocks, blocks)
        rows.append(line._asdict() | {"calls": [judged(turn)["call"] for turn in range(LAST_TURN)]})
    return rows

"""Figures and lists as people read them. No figure gets more digits than its error supports."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass

from gin_sim.simulator.stats.summaries import Row

NOTHING = "–"
MOST_LISTED = 6
_EXACT = 1e-9


@dataclass(frozen=True)
class Reading:
    """A value with its 95% interval. Whatever is not known is NaN."""

    value: float
    low: float
    high: float
    unit: str = ""
    sign: str = ""  # "+" puts that before a gain

    @property
    def margin(self) -> float:
        return max(self.high - self.value, self.value - self.low)

    def rounded(self, number: float, sign: str = "") -> str:
        """To the first digit of the standard error, which is about half the margin."""
        if self.margin > _EXACT:
            decimals = max(0, -math.floor(math.log10(self.margin / 2)))
        else:
            decimals = 0 if math.isnan(self.margin) else 1
        return f"{number:{sign}z,.{decimals}f}"

    @property
    def figure(self) -> str:
        if math.isnan(self.value):
            return NOTHING
        return self.rounded(self.value, self.sign if self.value else "") + self.unit

    @property
    def interval(self) -> str:
        if self.margin > _EXACT:
            return f"{self.rounded(self.low)} to {self.rounded(self.high)}"
        return NOTHING if math.isnan(self.margin) else "exact"

    @property
    def plus_minus(self) -> str:
        return self.figure + (f" ± {self.rounded(self.margin)}" if self.margin > _EXACT else "")

    @property
    def in_full(self) -> str:
        if self.margin > _EXACT:
            return f"{self.figure} (95% interval {self.interval}{self.unit})"
        return str(self)

    def __str__(self) -> str:
        return NOTHING if math.isnan(self.value) else f"{self.figure} ({self.interval})"


def interval_keys(columns: Container[str], key: str) -> tuple[str, str]:
    """A table's main figure has `low` and `high`; any other has its own name before them."""
    own = f"{key}_low" in columns
    return (f"{key}_low", f"{key}_high") if own else ("low", "high")


def reading(row: Row, key: str, scale: float = 1, unit: str = "", sign: str = "") -> Reading:
    parts = (row[name] for name in (key, *interval_keys(row, key)))
    value, low, high = (math.nan if part is None else scale * part for part in parts)
    return Reading(value, low, high, unit, sign)


def percent(row: Row, key: str = "win_rate") -> Reading:
    return reading(row, key, 100, "%")


def price(value: float, low: float, high: float, objective: str) -> str:
    """In percentage points of the game, or in net points."""
    scale = 100 if objective == "wins" else 1
    return f"{scale * value:.1f} ± {max(0.1, scale * max(high - value, value - low)):.1f}"


def several(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a, b and c`, with the end of a long list only counted."""
    if len(items) > MOST_LISTED:
        items = [*items[: MOST_LISTED - 1], f"{len(items) - MOST_LISTED + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

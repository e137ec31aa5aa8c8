"""Figures and lists as people read them. No figure gets more digits than its error supports."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gin_sim.simulator.stats.summaries import Row

NOTHING = "–"
MOST_LISTED = 6
_EXACT = 1e-9  # a margin that is no wider is only rounding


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
        """Write a number to the first digit of the standard error, about half the margin."""
        if self.margin > _EXACT:
            place_of_first_digit = math.floor(math.log10(self.margin / 2))
            decimals = max(0, -place_of_first_digit)
        elif math.isnan(self.margin):
            decimals = 0
        else:
            decimals = 1
        return f"{number:{sign}z,.{decimals}f}"

    def _end(self, end: float) -> str:
        """Write an end of the interval, which reads as 0 only if the interval reaches 0."""
        text = self.rounded(end)
        is_clear_of_zero = self.low > _EXACT or self.high < -_EXACT
        if is_clear_of_zero and not text.strip("0."):
            decimals = -math.floor(math.log10(abs(end)))
            return f"{end:.{decimals}f}"
        return text

    @property
    def figure(self) -> str:
        if math.isnan(self.value):
            return NOTHING
        return self.rounded(self.value, self.sign if self.value else "") + self.unit

    @property
    def interval(self) -> str:
        if self.margin > _EXACT:
            return f"{self._end(self.low)} to {self._end(self.high)}"
        return NOTHING if math.isnan(self.margin) else "exact"

    @property
    def plus_minus(self) -> str:
        if self.margin > _EXACT:
            return f"{self.figure} ± {self.rounded(self.margin)}"
        return self.figure

    @property
    def in_full(self) -> str:
        if self.margin > _EXACT:
            return f"{self.figure} (95% interval {self.interval}{self.unit})"
        return str(self)

    def __str__(self) -> str:
        return NOTHING if math.isnan(self.value) else f"{self.figure} ({self.interval})"


def interval_keys(columns: Container[str], key: str) -> tuple[str, str]:
    """Return the keys of a figure's interval, which for a table's main figure have no prefix."""
    if f"{key}_low" in columns:
        return f"{key}_low", f"{key}_high"
    return "low", "high"


def reading(row: Row, key: str, scale: float = 1, unit: str = "", sign: str = "") -> Reading:
    """Return a row's figure with its interval, multiplied by `scale`."""
    parts = (row[name] for name in (key, *interval_keys(row, key)))
    value, low, high = (math.nan if part is None else scale * part for part in parts)
    return Reading(value, low, high, unit, sign)


def percent(row: Row, key: str = "win_rate") -> Reading:
    return reading(row, key, 100, "%")


def price(value: float, low: float, high: float, objective: str) -> str:
    """Write a value with its margin, in percentage points of the game or in net points."""
    scale = 100 if objective == "wins" else 1
    margin = scale * max(high - value, value - low)
    return f"{scale * value:z.1f} ± {max(0.1, margin):.1f}"  # never 0.0, which would say exact


def why_not(asked: Mapping[str, Any], objective: str) -> str:
    """Say how far a move is behind the best. `asked` is the `why_not` of an advice."""
    if not asked["compared_with"]:
        return "It is the best move."
    lead = asked["behind"]
    gap = price(lead, asked["behind_low"], asked["behind_high"], objective).removeprefix("-")
    side = "behind" if lead >= 0 else "ahead of"
    unit = "percentage points" if objective == "wins" else "net points"
    too_close = ", which is too close to call" if asked["contender"] else ""
    return f"It is {side} {asked['compared_with']} by {gap} {unit}{too_close}."


def several(count: int, noun: str) -> str:
    """Write a count with its noun: `1 game`, `1,000 games`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str], last: str = "and") -> str:
    """Write `a, b and c`, with the end of a long list only counted."""
    if len(items) > MOST_LISTED:
        named = items[: MOST_LISTED - 1]
        items = [*named, f"{len(items) - len(named):,} more"]
    if len(items) <= 1:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"

"""Histograms as rows, and their quantiles. `histogram[n]` is how often the value n came up."""

import numpy as np

from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.stats.summaries import PERCENTILES, Row


def spelled_out(histogram: Ints, value_key: str, count_key: str, **labels: str) -> list[Row]:
    """Return a row for each value that came up, with the labels, the value and its count."""
    return [
        {**labels, value_key: int(value), count_key: int(histogram[value])}
        for value in np.flatnonzero(histogram)
    ]


def quantiles(histogram: Ints) -> Row:
    """Return the count, and for each percentile the least value that so many do not exceed."""
    total = int(histogram.sum())
    running = 100 * histogram.cumsum()  # times 100, so that whole numbers are compared
    row: Row = {"count": total}
    for key, percentile in PERCENTILES.items():
        row[key] = int(running.searchsorted(percentile * total)) if total else None
    return row

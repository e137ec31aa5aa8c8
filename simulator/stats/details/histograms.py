"""Histograms as rows, and their quantiles."""

import numpy as np

from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.stats.summaries import PERCENTILES, Row


def spelled_out(histogram: Ints, value: str, count: str, **labels: str) -> list[Row]:
    """A row for each value that came up."""
    return [
        labels | {value: int(at), count: int(histogram[at])} for at in np.flatnonzero(histogram)
    ]


def quantiles(histogram: Ints) -> Row:
    """For each percentile, the least value that so many do not exceed."""
    running, total = 100 * histogram.cumsum(), int(histogram.sum())
    return {"count": total} | {
        key: int(running.searchsorted(percentile * total)) if total else None
        for key, percentile in PERCENTILES.items()
    }

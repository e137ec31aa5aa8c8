"""The charts. Each is a function from a study and some of its tables to a `Chart`."""

from collections.abc import Mapping, Sequence

import matplotlib.style
from pandas import DataFrame

from gin_sim.reports.charts.canvas import STYLE, Chart
from gin_sim.reports.layout import ChartEntry
from gin_sim.reports.study import Study


def draw_all(
    study: Study, entries: Sequence[ChartEntry], tables: Mapping[str, DataFrame]
) -> dict[str, Chart]:
    with matplotlib.style.context(["default", STYLE]):  # whatever the user's own settings are
        return {
            entry.name: entry.draw(study, *(tables[name] for name in entry.tables))
            for entry in entries
        }

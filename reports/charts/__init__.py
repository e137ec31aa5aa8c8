"""The charts. Each is a function from a study and some of its tables to a `Chart`."""

from collections.abc import Mapping

from pandas import DataFrame

from gin_sim.reports.charts.canvas import Chart, own_style
from gin_sim.reports.layout import ChartEntry
from gin_sim.reports.study import Study


def draw(study: Study, entry: ChartEntry, tables: Mapping[str, DataFrame]) -> Chart:
    with own_style():
        return entry.draw(study, *(tables[name] for name in entry.tables))

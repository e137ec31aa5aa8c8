"""Which charts a report has, in what order, and the tables that each is drawn from."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import matplotlib.style
from pandas import DataFrame

from gin_sim.reports.charts import course, knocking, ranking, scoring, varying, winning
from gin_sim.reports.charts.canvas import STYLE, Chart
from gin_sim.reports.study import Study


class ChartEntry(NamedTuple):
    """`draw` is given the study, then these tables. The page shows them under the chart."""

    name: str
    topic: str
    draw: Callable[..., Chart]
    tables: tuple[str, ...]


_WINS, _KNOCKS, _POINTS, _PLAY = "Win rates", "Knocking", "Points", "The course of play"
# fmt: off
_ONE_TABLE = (
    ChartEntry("win_rates", _WINS, winning.win_rates, ("players",)),
    ChartEntry("seats", _WINS, winning.by_seat, ("seats",)),
    ChartEntry("settling", _WINS, winning.settling, ("settling", "players")),
    ChartEntry("knock_deadwood", _KNOCKS, knocking.by_deadwood, ("knock_deadwood",)),
    ChartEntry("knock_turns", _KNOCKS, knocking.by_turn, ("knock_turns",)),
    ChartEntry("knock_grid", _KNOCKS, knocking.by_deadwood_and_turn, ("knock_grid",)),
    ChartEntry("hand_points", _POINTS, scoring.hand_points, ("hand_quantiles", "hand_points")),
    ChartEntry("scores", _POINTS, scoring.scores, ("score_quantiles", "final_scores", "margins")),
    ChartEntry("point_flow", _POINTS, scoring.point_flow, ("point_flow",)),
    ChartEntry("shutouts", _POINTS, scoring.shutouts, ("shutouts",)),
    ChartEntry("outcomes", _PLAY, course.outcomes, ("outcomes",)),
    ChartEntry("hands_played", _PLAY, course.hands_played, ("hands_played",)),
    ChartEntry("lengths", _PLAY, course.lengths, ("lengths", "hand_turns", "game_hands")),
)
_COMPARISON = (
    ChartEntry("ranking", "Comparison", ranking.ranking, ("players",)),
    ChartEntry("pairs", "Comparison", ranking.pairs, ("pairs",)),
)
_CURVE = ChartEntry("curve", "Sweep", varying.curve, ("points", "best"))
_GRID = ChartEntry("grid", "Sweep", varying.grid, ("points",))
_GAIN = ChartEntry("gain", "Tuning", varying.gain, ("tuning",))
_SEARCH = ChartEntry("search", "Tuning", varying.search, ("generations",))
# fmt: on


def exhibits(study: Study) -> tuple[ChartEntry, ...]:
    match study.job.kind:
        case "run":
            return _ONE_TABLE
        case "odds":  # there is no cut
            return tuple(exhibit for exhibit in _ONE_TABLE if exhibit.name != "seats")
        case "compare":
            return _COMPARISON
        case "sweep":
            return (_GRID,) if study.job.axes[1:] else (_CURVE,)
        case "tune":
            return (_GAIN, _SEARCH) if study.summary["spec"] else (_SEARCH,)


def draw_all(study: Study, tables: Mapping[str, DataFrame]) -> dict[str, Chart]:
    with matplotlib.style.context(["default", STYLE]):  # whatever the user's own settings are
        return {
            exhibit.name: exhibit.draw(study, *(tables[name] for name in exhibit.tables))
            for exhibit in exhibits(study)
        }

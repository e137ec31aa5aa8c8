"""Which charts a report has, in what order, and the tables that each is drawn from."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import matplotlib.style
from pandas import DataFrame

from reports.charts import course, knocking, ranking, scoring, varying, winning
from reports.charts.canvas import STYLE, Chart
from reports.study import Study


class Exhibit(NamedTuple):
    """`draw` is given the study, then these tables. The page shows them under the chart."""

    name: str
    topic: str
    draw: Callable[..., Chart]
    tables: tuple[str, ...]


_WINS, _KNOCKS, _POINTS, _PLAY = "Win rates", "Knocking", "Points", "The course of play"
# fmt: off
_ONE_TABLE = (
    Exhibit("win_rates", _WINS, winning.win_rates, ("players",)),
    Exhibit("seats", _WINS, winning.by_seat, ("seats",)),
    Exhibit("settling", _WINS, winning.settling, ("settling", "players")),
    Exhibit("knock_deadwood", _KNOCKS, knocking.by_deadwood, ("knock_deadwood",)),
    Exhibit("knock_turns", _KNOCKS, knocking.by_turn, ("knock_turns",)),
    Exhibit("knock_grid", _KNOCKS, knocking.by_deadwood_and_turn, ("knock_grid",)),
    Exhibit("hand_points", _POINTS, scoring.hand_points, ("hand_quantiles", "hand_points")),
    Exhibit("scores", _POINTS, scoring.scores, ("score_quantiles", "final_scores", "margins")),
    Exhibit("point_flow", _POINTS, scoring.point_flow, ("point_flow",)),
    Exhibit("shutouts", _POINTS, scoring.shutouts, ("shutouts",)),
    Exhibit("outcomes", _PLAY, course.outcomes, ("outcomes",)),
    Exhibit("hands_played", _PLAY, course.hands_played, ("hands_played",)),
    Exhibit("lengths", _PLAY, course.lengths, ("lengths", "hand_turns", "game_hands")),
)
_COMPARISON = (
    Exhibit("ranking", "Comparison", ranking.ranking, ("players",)),
    Exhibit("pairs", "Comparison", ranking.pairs, ("pairs",)),
)
_CURVE = Exhibit("curve", "Sweep", varying.curve, ("points", "best"))
_GRID = Exhibit("grid", "Sweep", varying.grid, ("points",))
_GAIN = Exhibit("gain", "Tuning", varying.gain, ("tuning",))
_SEARCH = Exhibit("search", "Tuning", varying.search, ("generations",))
# fmt: on


def exhibits(study: Study) -> tuple[Exhibit, ...]:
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

"""The shapes of results: all that a report knows of the statistics."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.sums import WINNING_OUTCOMES
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.notation import Value

Row = dict[str, Any]
# The figures of a job that are not in its JSON, by name. Each is worked out only if it is shown.
Figures = Mapping[str, Callable[[JobState], Any]]

PERCENTILES = {"p5": 5, "p25": 25, "median": 50, "p75": 75, "p95": 95}
EVERYBODY = "(everybody)"
WAYS_TO_WIN = [Outcome(number).name.lower() for number in range(WINNING_OUTCOMES)]


MEASURES = {"final_scores": "final score", "margins": "winning margin"}


class Precision(TypedDict):
    wanted: float
    widest: float
    reached: bool


class Summary(TypedDict):
    """What the results of every job begin with."""

    seed: int
    rules: RuleBook
    objective: ObjectiveName
    games: int
    unfinished: int
    seconds: float
    partial: bool
    in_python: list[dict[str, str]]  # the `name` and the `reason` of each that is not compiled
    precision: NotRequired[Precision]


class Rates(TypedDict):
    """Both objectives, each with its 95% interval. Net points are None if they were not kept."""

    win_rate: float
    low: float
    high: float
    net_points: float | None
    net_points_low: float | None
    net_points_high: float | None


class Standing(Rates):
    name: str
    mean_score: float
    mean_score_low: float | None
    mean_score_high: float | None


class Point(Standing):
    """The player under test, at one table."""

    values: dict[str, Value]
    against: list[str]
    rules: RuleBook
    games: int


class Difference(TypedDict):
    """In the job's objective: a fraction of the games, or net points a game."""

    difference: float
    low: float
    high: float


class Gain(Difference):
    p: float
    verdict: Literal["better", "worse", "unclear"]


class Improvement(TypedDict):
    """Two players on the same fresh deals. All are None until those have been played."""

    before: Point | None
    after: Point | None
    gain: Gain | None
    recommended: str | None  # the new player's SPEC if it is clearly better, and else the old one's


class Standings(NamedTuple):
    order: list[int]  # the players, best first, with twins side by side
    leads: list[Row]  # the leader's, over each of the other strategies
    by_other_objective: tuple[int, Row] | None  # who is clearly better by that, and the lead

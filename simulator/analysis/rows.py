"""The rows that the results of several jobs share, as `--format json` prints them."""

from typing import Literal, NotRequired, TypedDict

from gin_sim.simulator.driver.job import ObjectiveName
from gin_sim.simulator.driver.options import RuleBook
from gin_sim.simulator.notation import Value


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
    """Two players on the same fresh deals. All three are None until those have been played."""

    before: Point | None
    after: Point | None
    gain: Gain | None

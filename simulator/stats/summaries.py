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
    """The margin that was asked for, in percentage points or net points."""
    widest: float
    """The widest margin that the job has."""
    reached: bool
    """Whether the job finished with no margin wider than the one wanted."""


class InPython(TypedDict):
    name: str
    """The player."""
    reason: str
    """Why it was not compiled."""


class Summary(TypedDict):
    """What the results of every job begin with."""

    seed: int
    """The seed, which gives these games again."""
    rules: RuleBook
    """Every rule's value, by name."""
    objective: ObjectiveName
    """`wins` or `points`."""
    games: int
    """The games that were played, at all tables."""
    unfinished: int
    """How many of them were stopped at 10,000 hands, and won by nobody."""
    seconds: float
    """The playing time."""
    partial: bool
    """Whether the job stopped before its end."""
    in_python: list[InPython]
    """The players that were not compiled."""
    precision: NotRequired[Precision]
    """Only with `--precision`."""


class Rates(TypedDict):
    """Both objectives, each with its 95% interval. Net points are None if they were not kept."""

    win_rate: float
    """The share of the games won."""
    low: float
    high: float
    net_points: float | None
    """Net points a game. Null if an old job did not record them."""
    net_points_low: float | None
    net_points_high: float | None


class Standing(Rates):
    name: str
    """The player."""
    mean_score: float
    """Its mean final score."""
    mean_score_low: float | None
    mean_score_high: float | None


class Point(Standing):
    """The player under test, at one table."""

    values: dict[str, Value]
    """The value of each of its parameters that was varied."""
    against: list[str]
    """The opponents."""
    rules: RuleBook
    """The value of each rule that was swept."""
    games: int
    """The games at this table."""


class Difference(TypedDict):
    difference: float
    """In the job's objective: a fraction of the games, or net points a game."""
    low: float
    high: float


class Gain(Difference):
    p: float
    """The p-value of the test that the difference is 0, corrected for the number of such tests."""
    verdict: Literal["better", "worse", "unclear"]
    """`better`, `worse` or `unclear`."""


class Improvement(TypedDict):
    """Two players on the same fresh deals. All are None until those have been played."""

    before: Point | None
    """The old player on fresh deals. All four keys are null until those are played."""
    after: Point | None
    """The new player on the same deals."""
    gain: Gain | None
    """The new player's lead over the old."""
    recommended: str | None
    """The SPEC to use: the new player if it is clearly better, and otherwise the old one."""


class Standings(NamedTuple):
    order: list[int]  # the players, best first, with twins side by side
    leads: list[Row]  # the leader's, over each of the other strategies
    by_other_objective: tuple[int, Row] | None  # who is clearly better by that, and the lead

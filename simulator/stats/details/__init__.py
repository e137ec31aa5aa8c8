"""The figures of a report on one table."""

from collections.abc import Callable
from typing import Any

from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.stats.details import hands, knocks, points, seats
from gin_sim.simulator.stats.details.counts import Counts
from gin_sim.simulator.stats.summaries import Figures


def _of_counts(figure: Callable[..., Any], *arguments: str) -> Callable[[JobState], Any]:
    return lambda state: figure(Counts(state), *arguments)


DETAILS: Figures = {
    "cut": _of_counts(seats.worth_of_the_cut),
    "settling": _of_counts(seats.settling),
    "fewest_knocks": _of_counts(knocks.fewest_knocks),
    "knocks by deadwood": _of_counts(knocks.rows_by, "deadwood"),
    "knocks by turn": _of_counts(knocks.rows_by, "turn"),
    "knocks by deadwood and turn": _of_counts(knocks.rows_by, "deadwood", "turn"),
    "hand_points": _of_counts(points.hand_points),
    "hand_quantiles": _of_counts(points.hand_quantiles),
    "final_scores": _of_counts(points.by_game, "final_scores"),
    "margins": _of_counts(points.by_game, "margins"),
    "score_quantiles": _of_counts(points.score_quantiles),
    "point_flow": _of_counts(points.point_flow),
    "shutouts": _of_counts(points.shutouts),
    "outcomes": _of_counts(hands.outcomes),
    "hands_played": _of_counts(hands.hands_played),
    "hand_turns": _of_counts(hands.hand_turns),
    "game_hands": _of_counts(hands.game_hands),
    "lengths": _of_counts(hands.lengths),
}

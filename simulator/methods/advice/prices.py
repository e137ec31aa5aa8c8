"""From the sums of imagined deals to moves in order, each with its intervals."""

from typing import NamedTuple, TypedDict, cast

import numpy as np

from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.methods.advice.lines import Figure, Line
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.measures import columns

GOALS = {"wins": Figure.GAMES, "points": Figure.NET_POINTS}


class AdvisedMove(TypedDict):
    """One move. `low` and `high` bound `points`, and the other pairs their own figure."""

    move: str
    contender: bool  # it cannot be told from the best
    behind: float  # the best move's lead in the same deals: in `game_chance`, or in `net_points`
    behind_low: float
    behind_high: float
    game_chance: float
    game_chance_low: float
    game_chance_high: float
    net_points: float
    net_points_low: float
    net_points_high: float
    points: float
    low: float
    high: float
    win_chance: float
    win_chance_low: float
    win_chance_high: float
    undercut_risk: float | None
    undercut_risk_low: float | None
    undercut_risk_high: float | None


class Ranked(NamedTuple):
    moves: tuple[int, ...]  # as a strategy would answer, from the decision that was asked about
    figures: AdvisedMove


class LineSums(NamedTuple):
    """By line, `Figure`, batch and round."""

    values: Floats
    each_round: int
    independent_rounds: bool  # whether the rounds of a batch share no guesser

    def grouped(self, figure: Figure) -> tuple[Floats, Ints]:
        """By line and group, with the groups' sizes. Groups share no source of error."""
        values = self.values[:, figure]
        by_round = self.independent_rounds and figure not in (Figure.GAMES, Figure.NET_POINTS)
        sums = values.reshape(len(values), -1) if by_round else values.sum(axis=-1)
        return sums, np.full(sums.shape[1], self.each_round * values[0].size // sums.shape[1])


def rank(
    lines: list[Line], sums: LineSums, objective: ObjectiveName, take: str
) -> dict[str, list[Ranked]]:
    """By question, best first. The move called `take` is worth the best line that it begins."""
    goal, totals = GOALS[objective], sums.values.sum(axis=(2, 3))
    order = np.lexsort((-totals[:, Figure.POINTS], -totals[:, goal])).tolist()
    questions = {
        question: {at: lines[at] for at in order if lines[at].question == question}
        for question in ("draws", "discards", "knocks")
    }
    if questions["draws"]:
        best = next(iter(questions["discards"]))
        both = questions["draws"] | {best: lines[best]._replace(name=take)}
        questions["draws"] = {at: both[at] for at in order if at in both}
    return {
        question: set_against_first(
            list(its.values()), sums._replace(values=sums.values[list(its)]), objective
        )
        for question, its in questions.items()
        if its
    }


def set_against_first(lines: list[Line], sums: LineSums, objective: ObjectiveName) -> list[Ranked]:
    games, hands, undercuts = (
        intervals.rate(*sums.grouped(figure))
        for figure in (Figure.GAMES, Figure.HANDS, Figure.UNDERCUTS)
    )
    net_points = intervals.mean(*sums.grouped(Figure.NET_POINTS))
    points = intervals.mean(*sums.grouped(Figure.POINTS))

    values, sizes = sums.grouped(GOALS[objective])
    estimate = intervals.difference if objective == "wins" else intervals.mean
    behind = intervals.Estimate(*np.insert(estimate(values[0] - values[1:], sizes), 0, 0, axis=1))
    with np.errstate(all="ignore"):  # two moves can be alike in every deal
        p = intervals.p_values(behind, sizes)[1:]
    is_beaten = [False, *(intervals.holm(np.nan_to_num(p, nan=1)) < intervals.ALPHA)]

    def figures(at: int, line: Line) -> AdvisedMove:
        risk = columns(undercuts, at, "undercut_risk", "undercut_risk_")
        row = (
            {"move": line.name, "contender": not is_beaten[at]}
            | columns(behind, at, "behind", "behind_")
            | columns(games, at, "game_chance", "game_chance_")
            | columns(net_points, at, "net_points", "net_points_")
            | columns(points, at, "points")
            | columns(hands, at, "win_chance", "win_chance_")
            | (risk if line.knocks else dict.fromkeys(risk))
        )
        return cast(AdvisedMove, row)

    return [Ranked(line.moves, figures(at, line)) for at, line in enumerate(lines)]

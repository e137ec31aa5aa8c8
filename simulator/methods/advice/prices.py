"""From play-outs to moves in order, each with its figures and their intervals."""

from functools import cache
from typing import NamedTuple, TypedDict, cast

import numpy as np

from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.mistake_kinds import outs_of
from gin_sim.simulator.methods.advice.play_outs import ERROR, LUCK, NOTES, RESULT, STAKE, Figure
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.sure_wins import is_sure_win
from gin_sim.simulator.notation import card_name, card_names
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.measures import columns

BATCHES = 10
LEVEL = 2.0  # standard errors. A smaller lead does not displace `master`'s own move
RIDGE, REGRESSED = 10.0, 48  # luck is valued by so many deals of a round, and kept in bounds
# The 95% margin of the network's error in a gap, as a share of the stake in the hand.
DOUBT = 0.073  # python -m benchmarks.advice network


class AdvisedMove(TypedDict):
    """One move. `low` and `high` bound `points`, and the other pairs their own figure."""

    move: str
    contender: bool  # it cannot be told from the best
    reasons: list[str]  # why the best beats it; for the best, why it beats the first non-contender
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
    deadwood: int
    outs: list[str]
    taken_chance: float | None


class Ranked(NamedTuple):
    line: Line
    figures: AdvisedMove
    is_sure: bool  # to win the game


def errors_behind(values: Floats) -> Floats:
    """How many standard errors each row is behind the one with the highest mean."""
    gaps = values[values.mean(axis=1).argmax()] - values
    return gaps.mean(axis=1) / (gaps.std(axis=1, ddof=1) / gaps.shape[1] ** 0.5 + 1e-12)


class Race:
    """The sums of some lines' play-outs, by line and batch. Lines may drop out of it."""

    def __init__(self, position: Position, lines: list[Line], for_wins: bool) -> None:
        self.position, self.lines, self.for_wins = position, lines, for_wins
        self.goal = Figure.GAMES if for_wins else Figure.NET_POINTS
        self.sums, self.deals = np.zeros((len(lines), BATCHES, *NOTES)), np.zeros(len(lines), int)
        self._products, self._is_sure = RIDGE * np.eye(NOTES[0] * NOTES[1]), cache(self._prove)

    def add(self, racing: Ints, notes: Floats) -> None:
        """`notes` are by batch, racing line and deal. What luck is worth is found by regression."""
        self.sums[racing] += notes.sum(axis=2).swapaxes(0, 1)
        self.deals[racing] += notes.shape[2]
        rows = (notes - notes.mean(axis=2, keepdims=True))[:, :, :REGRESSED]
        rows, at = rows.reshape(BATCHES, -1, len(self._products)), LUCK * NOTES[1]
        self._products += (rows.swapaxes(1, 2) @ rows).sum(axis=0)
        worths = np.linalg.solve(self._products[at:, at:], self._products[at:, :at])
        means = self.sums / self.deals[:, None, None, None]
        luck = np.tensordot(means[:, :, LUCK:], worths.reshape(2, -1, LUCK, NOTES[1]))
        result, error = (means[:, :, row] - luck[:, :, row] for row in (RESULT, ERROR))
        # In the game, all lines share one measure of the network's error, which spares their gaps.
        error[..., : Figure.POINTS] = np.average(error, 0, self.deals)[:, : Figure.POINTS]
        self.means, self.doubt = result + error, DOUBT * abs(means[:, :, STAKE, self.goal].mean())
        self.values = self.means[..., self.goal]

    def _prove(self, at: int) -> bool:
        line, won = self.lines[at], self.sums[at, :, RESULT, Figure.GAMES].min()
        return bool(line.ending and won == self.deals[at]) and is_sure_win(self.position, line)

    def rank(self) -> dict[str, list[Ranked]]:
        """By question, best first. Taking the top discard is worth the best line that it begins."""
        draws = [at for at, line in enumerate(self.lines) if line.question == "draws"]
        others = [at for at in range(len(self.lines)) if at not in draws]
        best = self._in_order(others, others)
        both = self._in_order(sorted([*draws, best[0]]), draws + others)
        ranked = {"draws": [self.ranked(at, both[0]) for at in both]} if draws else {}
        for move in (move for move in ranked.get("draws", ()) if move.line.moves[0]):
            move.figures["move"] = f"take {card_name(self.position.view.top_discard)}"
        return ranked | {self.lines[best[0]].question: [self.ranked(at, best[0]) for at in best]}

    def _in_order(self, places: list[int], beneath: list[int]) -> list[int]:
        """A sure win leads. Any of `beneath` that is ahead of the leader is shown level with it."""
        values, points = self.values, self.means[..., Figure.POINTS].sum(axis=1)
        sure = {at for at in places if self.for_wins and self._is_sure(at)}
        order = sorted(places, key=lambda at: (at not in sure, -values[at].sum(), -points[at]))
        leads = [at for at in order if errors_behind(values[[places[0], at]])[0] > LEVEL]
        first = order[0] if sure else [*leads, places[0]][0]
        values[beneath] -= (values[beneath] - values[first]).mean(axis=1, keepdims=True).clip(0)
        return [first, *(at for at in order if at != first)]

    def ranked(self, at: int, first: int) -> Ranked:
        """One line's figures, set against another."""
        line, is_sure, sizes = self.lines[at], self._is_sure(at), self.deals[[at] * BATCHES]
        sums, gaps = self.means[at].T * sizes, (self.means[first] - self.means[at]).T * sizes
        rates, amounts = intervals.rate(sums.clip(0, sizes), sizes), intervals.mean(sums, sizes)
        rates = intervals.Estimate(*[rates.value] * 3) if is_sure else rates
        gap = (intervals.difference if self.for_wins else intervals.mean)(gaps[[self.goal]], sizes)
        has_won = self.for_wins and self._is_sure(first)
        half = 0 if at == first or (has_won and is_sure) else np.hypot(gap.margin, self.doubt)
        behind = intervals.Estimate(gap.value, gap.value - half, gap.value + half)
        risk = columns(rates, Figure.UNDERCUTS, "undercut_risk", "undercut_risk_")
        taken = float(self.sums[at, :, RESULT, Figure.TAKEN].sum() / sizes.sum())
        row = (
            {"move": line.name, "contender": is_sure if has_won else bool(behind.low <= 0)}
            | columns(behind, 0, "behind", "behind_")
            | columns(rates, Figure.GAMES, "game_chance", "game_chance_")
            | columns(amounts, Figure.NET_POINTS, "net_points", "net_points_")
            | columns(amounts, Figure.POINTS, "points")
            | columns(rates, Figure.HANDS, "win_chance", "win_chance_")
            | (risk if line.ending == "knock" else dict.fromkeys(risk))
            | {"deadwood": deadwood(line.kept), "taken_chance": taken if line.thrown >= 0 else None}
            | {"outs": card_names(outs_of(line.kept, self.position.unseen)[0]), "reasons": []}
        )
        return Ranked(line, cast(AdvisedMove, row), is_sure)

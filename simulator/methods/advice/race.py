"""Sum up the play-outs of some lines, take the luck out of them, and drop the lines that lose.

A *line* is one way to play the rest of a turn. Each of its play-outs leaves a table of *notes*.
Its rows are the RESULT, the network's ERROR in that result and the STAKE in the hand, with a column
for each `Figure`; and then two rows that measure the LUCK of the draws, whose true mean is 0.
The *network* estimates the result of a play-out that stops before the hand ends.
The play-outs come in SURVEYS that share nothing, and standard errors come from how these differ.
"""

import math

import numpy as np

from gin_sim.simulator.jit.records import Bools, Floats
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.play_outs import (
    ERROR,
    LUCK,
    NOTES_SHAPE,
    RESULT,
    STAKE,
    Figure,
)
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.sure_wins import is_sure_win
from gin_sim.simulator.methods.advice.tales import MOST_TALES, NO_TALES, Tales

SURVEYS = 10
BEATEN = 3.0  # a line that is this many standard errors behind the leader drops out
ROUTED = 6.0  # so many leave no doubt, even after few deals
UNLUCKY = 2.0  # standard errors by which a gap may be larger than it looks
TINY = 1e-12  # is added to a standard error, which is 0 between lines that always agree

NOTE_ROWS, NOTE_COLUMNS = NOTES_SHAPE
NOTE_SIZE = NOTE_ROWS * NOTE_COLUMNS
GAME_FIGURES = Figure.GAMES, Figure.NET_POINTS  # those that moves may be ranked by
DEALS_REGRESSED = 48  # what luck is worth is fitted on at most so many of a survey's deals a round
RIDGE = 10.0  # keeps that fit in bounds while the deals are few

# The 95% margin of the network's error in a gap, as a share of the stake in the hand.
DOUBT = 0.073  # python -m benchmarks.advice network


def figure_for(for_wins: bool) -> Figure:
    """Return the figure that moves are ranked by."""
    return Figure.GAMES if for_wins else Figure.NET_POINTS


def errors_behind(values: Floats) -> Floats:
    """Return how many standard errors each line is behind the one with the highest mean.

    `values` has a row for each line, and a column for each survey. The lines of a survey met the
    same deals, so the error is that of their paired gaps.
    """
    leader = values.mean(axis=1).argmax()
    gaps = values[leader] - values
    surveys = gaps.shape[1]
    standard_errors = gaps.std(axis=1, ddof=1) / surveys**0.5
    return gaps.mean(axis=1) / (standard_errors + TINY)


class Race:
    """The play-outs so far of some lines, which are known by their numbers in `lines`."""

    def __init__(self, position: Position, lines: list[Line], for_wins: bool) -> None:
        self.position = position
        self.lines = lines
        self.for_wins = for_wins
        self.goal = figure_for(for_wins)
        self.racing = np.arange(len(lines))  # the lines that have not dropped out
        self.left_early = np.zeros(len(lines), bool)  # by line: it dropped out in an early round
        self.deals = np.zeros(len(lines), int)  # by line: the deals that it has had in one survey
        # By line and survey: the sum of the notes, and the estimate of each figure.
        self.sums = np.zeros((len(lines), SURVEYS, *NOTES_SHAPE))
        self.means = np.zeros((len(lines), SURVEYS, NOTE_COLUMNS))
        self.tales = [NO_TALES] * len(lines)  # by line
        self.doubt = 0.0  # the 95% margin of the network's error in a gap between two lines
        # `_worth_of_luck` regresses the figures on the luck. For each pair of entries in the notes,
        # this sums their product over the play-outs. The diagonal starts at the ridge penalty.
        self._products = RIDGE * np.eye(NOTE_SIZE)
        self._is_sure: dict[int, bool] = {}  # by line: the answers that `is_sure` has given

    @property
    def values(self) -> Floats:
        """The estimates of the goal, by line and survey. Writing to them writes to `means`."""
        return self.means[..., self.goal]

    @property
    def turns_played(self) -> float:
        """The turns of all the play-outs so far, which measure the work done."""
        return self.sums[..., RESULT, Figure.TURNS].sum()

    def add(self, notes: Floats) -> None:
        """Count a round, and estimate every figure again.

        `notes` has the shape (surveys, lines that are still racing, deals, *NOTES_SHAPE).
        """
        deals_axis = 2
        sums_by_survey_and_line = notes.sum(axis=deals_axis)
        self.sums[self.racing] += sums_by_survey_and_line.swapaxes(0, 1)
        self.deals[self.racing] += notes.shape[deals_axis]
        self._add_products(notes)

        means_before = self.means[self.racing]
        self._estimate_racing_lines()
        # A line that is out keeps its distance from those that race on. It met only the earlier
        # deals, so the luck of the later ones would otherwise count in its gap.
        change = (self.means[self.racing] - means_before).mean(axis=0)  # by survey and figure
        is_out = self.deals < self.deals.max()
        for figure in GAME_FIGURES:
            self.means[is_out, :, figure] += change[:, figure]

    def add_tales(self, tales: Tales) -> None:
        """Keep a round's tales, which come by survey, line that is still racing, and deal."""
        # Each deal of every survey comes before the next, so any first part has all the surveys.
        for number, new in zip(self.racing, tales.transpose(1, 2, 0), strict=True):
            if new.size:
                self.tales[number] = np.append(self.tales[number], new)[:MOST_TALES]

    def _estimate_racing_lines(self) -> None:
        """Write the `means` of the lines that are still racing, and the `doubt`."""
        deals = self.deals.max()
        mean_notes = self.sums[self.racing] / deals  # (lines, surveys, *NOTES_SHAPE)
        luck = self._worth_of_luck(mean_notes)
        result = mean_notes[:, :, RESULT] - luck[:, :, RESULT]
        error = mean_notes[:, :, ERROR] - luck[:, :, ERROR]
        # For the figures of the whole game, every line is corrected by the mean error of all lines.
        # The noise in that correction then cancels in the gap between two lines. Any real
        # difference between the lines' errors is lost, and `doubt` is the margin for that.
        shared_error = error.mean(axis=0)  # by survey and figure
        for figure in GAME_FIGURES:
            error[..., figure] = shared_error[:, figure]
        self.means[self.racing] = result + error
        mean_stake = mean_notes[:, :, STAKE, self.goal].mean()
        self.doubt = DOUBT * abs(mean_stake)

    def _add_products(self, notes: Floats) -> None:
        """Add a round's first deals to the regression, each less its line's mean in its survey."""
        centred = notes - notes.mean(axis=2, keepdims=True)
        play_outs = centred[:, :, :DEALS_REGRESSED].reshape(SURVEYS, -1, NOTE_SIZE)
        products_by_survey = play_outs.swapaxes(1, 2) @ play_outs
        self._products += products_by_survey.sum(axis=0)

    def _worth_of_luck(self, mean_notes: Floats) -> Floats:
        """Return the part of each line's mean notes that the luck of its draws accounts for.

        The measures of luck are control variates. A ridge regression finds what each of them adds
        to each number in the rows above LUCK. `mean_notes` has the shape (lines, surveys,
        *NOTES_SHAPE), and the result is the same without the rows of luck.
        """
        split = LUCK * NOTE_COLUMNS  # in flattened notes, the luck is all that follows this
        luck_with_luck = self._products[split:, split:]
        luck_with_figures = self._products[split:, :split]
        slopes = np.linalg.solve(luck_with_luck, luck_with_figures)
        # The axes become the row and column of a measure of luck, and then those of a figure.
        slopes = slopes.reshape(NOTE_ROWS - LUCK, NOTE_COLUMNS, LUCK, NOTE_COLUMNS)
        return np.tensordot(mean_notes[:, :, LUCK:], slopes)

    def is_decided(self) -> bool:
        """Say whether fewer than two of the racing lines are still unbeaten."""
        return bool(self._unbeaten()[self.racing].sum() < 2)

    def is_a_rout(self) -> bool:
        """Say whether only one line is within ROUTED standard errors of the lead."""
        return bool((errors_behind(self.values) < ROUTED).sum() < 2)

    def most_behind(self, move: int) -> float:
        """Return the most that a first move may be behind another, given the noise so far."""
        is_own = np.array([line.moves[0] == move for line in self.lines])
        if is_own.all():
            return -math.inf
        own = self.values[is_own]
        gaps = self.values[~is_own] - own[own.mean(axis=1).argmax()]  # by line and survey
        standard_errors = gaps.std(axis=1, ddof=1) / SURVEYS**0.5
        return float(max(gaps.mean(axis=1) + UNLUCKY * standard_errors))

    def drop_beaten(self, is_early: bool) -> None:
        """Take the beaten lines out of the race, unless that would be all of them.

        A line that ends the hand always stays, as its play-outs cost next to nothing.
        """
        stays = self._stays_early() if is_early else self._unbeaten()
        if stays[self.racing].any():
            ends_hand = np.array([bool(line.ending) for line in self.lines])
            stays |= ends_hand
            leaving = self.racing[~stays[self.racing]]
            self.left_early[leaving] = is_early
            self.racing = self.racing[stays[self.racing]]

    def _unbeaten(self) -> Bools:
        """Mark the lines that are not clearly behind the leader."""
        return errors_behind(self.values) < BEATEN

    def _stays_early(self) -> Bools:
        """Mark the lines that stay in after an early round.

        A draw from the stock stays, and so do the best two of the other lines. The rest are
        measured only against those others, since the best discard after a take is wanted even
        where the draw is better.
        """
        is_draw = np.array([line.question == "draws" for line in self.lines])
        others = np.flatnonzero(~is_draw)
        best_first = others[np.argsort(-self.values[others].sum(axis=1))]
        stays = is_draw.copy()
        stays[others] = errors_behind(self.values[others]) < BEATEN
        stays[best_first[:2]] = True
        return stays

    def is_sure(self, number: int) -> bool:
        """Say whether a line wins the game whatever the hidden cards are. Ask after the race."""
        if number not in self._is_sure:
            line = self.lines[number]
            fewest_wins = self.sums[number, :, RESULT, Figure.GAMES].min()
            # The proof is slow, so it is tried only for a knock or gin that won in every deal.
            is_hopeful = bool(line.ending and fewest_wins == self.deals[number])
            self._is_sure[number] = is_hopeful and is_sure_win(self.position, line)
        return self._is_sure[number]

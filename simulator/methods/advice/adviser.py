"""Rank the moves of a position, by playing each of them out in the same imagined deals.

The work is done in batches that share nothing. Each watches the opponent, fits its own guesser and
measures what scores are worth, so the spread between batches holds the noise of all three.
"""

import copy
import time
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.blocks import Setup
from gin_sim.simulator.engine.rules import SEAT_SUM
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.records import Floats, blank
from gin_sim.simulator.job.manifest import ObjectiveName, derived_seed
from gin_sim.simulator.methods.advice import opponent_model, unnamed
from gin_sim.simulator.methods.advice.lines import Deals, Line, lines_from, play_lines
from gin_sim.simulator.methods.advice.opponent_turns import watch
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import LineSums, Ranked, rank, set_against_first
from gin_sim.simulator.methods.position_values import (
    HandResults,
    log_hands,
    measure_hands,
    starting_with,
)
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.policies import fill_policy
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.runner.threads import Result, on_a_thread, usable_cores

BATCHES, ROUNDS = 10, 5  # rounds a batch
STRONG_PLAYER = "expert"
# The hands that a batch plays, for the worth of scores and again to watch a named opponent.
HANDS_A_SAMPLE, LEAST_HANDS, LEAST_WATCHED, MOST_HANDS = 2, 300, 2_000, 40_000
WATCHED_A_KEPT_TURN = 16
HANDS_TIMED = 20
CLOSER_LOOK = 4  # times the deals, for two moves alone


class Ranking(NamedTuple):
    questions: dict[str, list[Ranked]]  # "draws", "discards" or "knocks": the moves, best first
    alike: int | None  # the recorded turns that were like this one, against a named opponent


class Adviser:
    """Advice against one table. What it measures is kept for as long as the scores stand.

    The players of `seated` are the one who asks, the opponent, and whoever rests.
    """

    def __init__(
        self,
        seated: SeatedTable,
        is_named: bool,
        objective: ObjectiveName,
        samples: int,
        workers: int | None = None,
    ) -> None:
        self.seated, self.is_named, self.objective = seated, is_named, objective
        self.seed = seated.seed
        self.each_round = -(-samples // (BATCHES * ROUNDS))
        self.samples = BATCHES * ROUNDS * self.each_round
        self.hands = min(HANDS_A_SAMPLE * self.samples, MOST_HANDS)
        self._workers = workers or usable_cores()
        self._stakes: object = None
        self._batches: list[Survey] = []

    def seconds_needed(self) -> float:
        """Roughly the processor time that these players need for a first answer at some scores."""
        setup, game = self.seated.setup, self.seated.game
        log = np.zeros((HANDS_TIMED, 4), np.int64)

        def timed() -> float:
            log_hands(setup, game, log[:0])  # which loads it
            start = time.thread_time()
            log_hands(setup, game, log)
            return (time.thread_time() - start) / HANDS_TIMED

        hands = BATCHES * (self.hands + max(self.hands, LEAST_WATCHED))
        return hands * self.seated.guarded(timed)

    def rank(self, position: Position) -> Ranking:
        lines = lines_from(position.view)
        sums = self._play(position, lines, self.each_round)
        ranked = rank(lines, sums, self.objective, f"take {card_name(position.view.top_discard)}")
        alike = sum(batch.fit(position).alike for batch in self._batches) if self.is_named else None
        return Ranking(ranked, alike)

    def compare(self, position: Position, first: Ranked, second: Ranked) -> list[Ranked]:
        """Two moves alone, in more deals, and in other ones than those that ranked them."""
        lines = [Line("", move.figures["move"], move.moves) for move in (first, second)]
        sums = self._play(position, lines, CLOSER_LOOK * self.each_round, first_round=ROUNDS)
        return set_against_first(lines, sums, self.objective)

    def _play(
        self, position: Position, lines: list[Line], each_round: int, first_round: int = 0
    ) -> LineSums:
        random = np.random.default_rng(self.seed + first_round)
        piles = [
            [unnamed.guess_the_pile(position, random) for _ in range(ROUNDS * (not self.is_named))]
            for _ in self.batches(position)
        ]

        def play(batch: Survey) -> list[Floats]:
            if self.is_named:
                rounds = (batch.deals(position, each_round, first_round + n) for n in range(ROUNDS))
            else:
                rounds = (unnamed.deals_from(pile, each_round) for pile in piles[batch.number])
            return [
                play_lines(lines, each, batch.setup, batch.results, batch.game) for each in rounds
            ]

        values = np.transpose(self._on_threads(play), (2, 3, 0, 1))
        return LineSums(values, each_round, independent_rounds=not self.is_named)

    def batches(self, position: Position) -> list["Survey"]:
        view = position.view
        seats = [view.seat, view.opponent, SEAT_SUM - view.seat - view.opponent]
        stakes = view.scores[seats].tolist(), view.knock_limit, view.multiplier
        if stakes != self._stakes:
            self.seated.setup.scores = view.scores[seats]
            self._stakes, self._batches = stakes, [Survey(self, view, n) for n in range(BATCHES)]
        for batch in self._batches:
            batch.setup.boxes = np.array([*position.boxes, 0, 0, 0])[seats]
        return self._batches

    def _on_threads(self, work: Callable[["Survey"], Result]) -> list[Result]:
        """In daemon threads, so that Ctrl-C is heard even if a strategy never returns."""

        def work_through(share: list[Survey]) -> list[Result]:
            return [batch.seated.guarded(partial(work, batch)) for batch in share]

        in_python = any(source.in_python for source in self.seated.job.strategies)
        size = BATCHES if in_python else -(-BATCHES // self._workers)
        shares = [self._batches[at : at + size] for at in range(0, BATCHES, size)]
        futures = [on_a_thread(work_through, share) for share in shares]
        wait(futures)
        return [result for future in futures for result in future.result()]


class Survey:
    """One of an adviser's independent measurements, at one score."""

    def __init__(self, adviser: Adviser, view: View, number: int) -> None:
        self.number, self.seated = number, copy.copy(adviser.seated)
        self.game = self.seated.game = blank(GameState)
        self._seed = derived_seed(adviser.seed, f"batch {number}")
        self._hands = adviser.hands
        self._stakes = int(view.knock_limit), int(view.multiplier)
        self._results: HandResults | None = None
        self._turns: Any = None
        self._fits: dict[opponent_model.Recollection, opponent_model.Fit] = {}
        self.setup = self._new_setup()  # of the imagined hands
        if not adviser.is_named:
            for policy in _policies(self.setup):
                fill_policy(policy, unnamed.quick_expert(), {}, False)

    def _new_setup(self) -> Setup:
        return starting_with(self.seated.setup, 0, 1, self._seed)

    @property
    def results(self) -> HandResults:
        if self._results is None:  # not cached_property, whose one lock would stop the threads
            hands = max(self._hands, LEAST_HANDS)
            self._results = measure_hands(self.seated, hands, self._seed, self.game)
        return self._results

    @property
    def turns(self) -> Any:
        if self._turns is None:
            setup, hands = self._new_setup(), max(self._hands, LEAST_WATCHED)
            fill_policy(_policies(setup)[0], catalogue.find(STRONG_PLAYER), {"limit": 0}, False)
            self._turns = watch(setup, self.game, self._stakes, hands, self._seed)
        return self._turns

    def fit(self, position: Position) -> opponent_model.Fit:
        question = opponent_model.recollection_in(position)
        if question not in self._fits:
            kept = max(self._hands, LEAST_WATCHED) // WATCHED_A_KEPT_TURN
            self._fits[question] = opponent_model.fit(
                self.turns, question, position.view, kept, self._seed
            )
        return self._fits[question]

    def deals(self, position: Position, how_many: int, round_number: int) -> Deals:
        random = np.random.default_rng([self._seed, position.view.hand, round_number])
        return opponent_model.deals_from(position, self.fit(position), how_many, random)


def _policies(setup: Any) -> Any:
    return setup.policies.view(np.recarray)

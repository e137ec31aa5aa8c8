"""Rank each of your decisions in the background, for the hint and for the review.

The coach is handed your view and nothing else, and its seed is fixed, so no hidden card can
change what it says.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress

from gin_sim.commands.advise import new_judge
from gin_sim.game import Game
from gin_sim.request.defaults import ADVICE_SAMPLES
from gin_sim.request.specs import Spec
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.methods.advice.judge import Judge
from gin_sim.simulator.methods.advice.position import position_of
from gin_sim.simulator.methods.advice.prices import AdvisedMove
from gin_sim.simulator.runner.threads import on_a_thread
from gin_sim.simulator.store.played_game import Misplay
from gin_sim.tui.match import Decision, Match

MOST_SECONDS = 15  # to watch the opponents at new scores; slower ones get a stand-in


def worth_of(move: AdvisedMove, objective: ObjectiveName) -> float:
    return move["game_chance"] if objective == "wins" else move["net_points"]


class Coach:
    def __init__(self, match: Match, specs: Sequence[Spec], workers: int | None) -> None:
        """`specs` are the opponents', in the order in which they were given."""
        self._match, self._specs, self._workers = match, specs, workers
        self._judges: dict[int, Judge] = {}  # by the opponent's seat
        self._news, self._closing, self._is_closed = threading.Event(), threading.Lock(), False
        self.urgent: Decision | None = None
        self._stand_in: Judge | None = None
        self.work = on_a_thread(self._work)

    def wake(self) -> None:
        self._news.set()

    def close(self) -> None:
        with self._closing:
            self._is_closed = True
        self.wake()

    def unjudged(self, hand: int | None = None) -> list[Decision]:
        """Your moves, in one hand or in all, that await a verdict."""
        verdicts = self._match.record.verdicts
        return [each for each in self._made(hand) if each.place not in verdicts]

    def mistakes(self, hand: int | None = None) -> list[tuple[Decision, Misplay]]:
        """The costliest first."""
        verdicts = self._match.record.verdicts
        found = [(each, it) for each in self._made(hand) if (it := verdicts.get(each.place))]
        return sorted(found, key=lambda pair: -pair[1].price)

    def _made(self, hand: int | None) -> list[Decision]:
        made = (each for each in self._match.decisions if each.move is not None)
        return [each for each in made if hand in (None, each.scene.hand)]

    def _work(self) -> None:
        _load_the_showdown()
        while not self._is_closed:
            self._news.clear()
            faced = [each for each in self._match.decisions[-1:] if each.move is None]
            wanted = [each for each in faced if not each.advice]
            is_urgent = wanted and wanted[0] is self.urgent
            if queue := wanted if is_urgent else self.unjudged() + wanted:
                self._study(queue[0])
            else:
                self._news.wait()

    def _study(self, decision: Decision) -> None:
        if not self._stand_in:
            with suppress(BadInput, JobFailed):  # a file may be gone, or fail in an imagined hand
                if judge := self._judge_against(decision.view.opponent):
                    return self._study_with(judge, decision)
            self._stand_in = self._judge([])
        return self._study_with(self._stand_in, decision)

    def _study_with(self, judge: Judge, decision: Decision) -> None:
        position, record = position_of(decision.view, decision.boxes), self._match.record
        decision.advice = decision.advice or judge.rank(position)
        if decision.move is not None:
            found = judge.verdict(position, decision.advice, decision.move)
            with self._closing:
                if not self._is_closed:  # or the folder may by now be in other hands
                    record.verdicts = record.verdicts | {decision.place: found}
                    self._match.save()

    def _judge_against(self, seat: int) -> Judge | None:
        """None if the opponents are too slow to imagine."""
        if seat not in self._judges:
            facing = self._match.seating[seat] - 1
            judge = self._judge([*self._specs[facing:], *self._specs[:facing]])
            if judge.seconds_needed() > MOST_SECONDS:
                return None
            self._judges[seat] = judge
        return self._judges[seat]

    @property
    def has_stand_in(self) -> bool:
        return self._stand_in is not None

    def _judge(self, against: Sequence[Spec]) -> Judge:
        record = self._match.record
        return new_judge(record.rules, against, record.objective, ADVICE_SAMPLES, 0, self._workers)


def _load_the_showdown() -> None:
    """numba loads nothing while it compiles, so first load what the table will need."""
    game = Game(seed=0)
    while (view := game.view()).hand_number == 1:
        game.play(view.best_discard if view.phase == Phase.DISCARD else view.phase == Phase.KNOCK)
    game.transcript()

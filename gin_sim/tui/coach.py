"""Rank each of your decisions in the background, for the hint and for the review."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future

from gin_sim.commands.reviewer import Reviewer
from gin_sim.game import Game
from gin_sim.match import Decision, Match
from gin_sim.player import Choice
from gin_sim.request.defaults import ADVICE_SAMPLES
from gin_sim.request.specs import Spec
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.methods.advice import grades
from gin_sim.simulator.methods.advice.judge import Ranking
from gin_sim.simulator.methods.advice.prices import AdvisedMove
from gin_sim.simulator.methods.advice.verdicts import Mistake
from gin_sim.simulator.runner.threads import on_a_thread


def worth_of(move: AdvisedMove, objective: ObjectiveName) -> float:
    return move["game_chance"] if objective == "wins" else move["net_points"]


class Coach:
    def __init__(self, match: Match, specs: Sequence[Spec], workers: int | None) -> None:
        """`specs` are the opponents', in the order in which they were given."""
        self._match, self.objective = match, match.record.objective
        self._reviewer = Reviewer(match.rules, specs, self.objective, ADVICE_SAMPLES, 0, workers)
        self._news, self._closing, self._is_closed = threading.Event(), threading.Lock(), False
        self.urgent: Decision | None = None
        self._second_tries = deque[tuple[Decision, Choice, Future[Mistake | None]]]()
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

    def mistakes(self, hand: int | None = None) -> list[tuple[Decision, Mistake]]:
        """The costliest first."""
        verdicts = self._match.record.verdicts
        found = [(each, it) for each in self._made(hand) if (it := verdicts.get(each.place))]
        return sorted(found, key=lambda pair: -pair[1].price)

    def grade(self) -> tuple[float, str | None]:
        """The cost of the game so far, and its grade if any decision has an outlook."""
        judged = list(filter(None, self._match.verdicts()))
        cost = sum(it.price for _, it in self.mistakes())
        return cost, grades.grade(grades.error_rate(judged)) if judged else None

    def try_again(self, decision: Decision, move: Choice) -> Future[Mistake | None]:
        """The verdict on another move, which is not saved."""
        self._second_tries.append((decision, move, verdict := Future[Mistake | None]()))
        self.wake()
        return verdict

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
            if self._second_tries:
                decision, move, verdict = self._second_tries.popleft()
                verdict.set_result(self._judge(decision, move))
            elif queue := wanted if is_urgent else self.unjudged() + wanted:
                self._study(queue[0])
            else:
                self._news.wait()

    def _ranking(self, decision: Decision) -> Ranking:
        decision.advice = decision.advice or self._reviewer.rank(decision.position)
        return decision.advice

    def _judge(self, decision: Decision, move: Choice) -> Mistake | None:
        return self._reviewer.verdict(decision.position, self._ranking(decision), move)

    def _study(self, decision: Decision) -> None:
        outlook, record = self._ranking(decision).outlook, self._match.record
        if decision.move is not None:
            found = self._judge(decision, decision.move)
            with self._closing:
                if not self._is_closed:  # or the folder may by now be in other hands
                    record.verdicts = record.verdicts | {decision.place: found}
                    record.outlooks = record.outlooks | {decision.place: outlook}
                    self._match.save()

    @property
    def has_stand_in(self) -> bool:
        return self._reviewer.stand_in is not None


def _load_the_showdown() -> None:
    """numba loads nothing while it compiles, so first load what the table will need."""
    game = Game(seed=0)
    while (view := game.view()).hand_number == 1:
        game.play(view.best_discard if view.phase == Phase.DISCARD else view.phase == Phase.KNOCK)
    game.transcript()

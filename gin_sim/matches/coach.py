"""Judge your decisions in a match on a thread in the background, for the hint and the review.

The coach *ranks* the moves of a decision, which gives its hint. Once you have moved, it reaches a
*verdict*, which is a mistake or None, and saves that with the match.
"""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

from gin_sim.game import Game
from gin_sim.matches.match import Match, YourDecision
from gin_sim.matches.reviewer import Reviewer
from gin_sim.player import Choice
from gin_sim.request.defaults import ADVICE_SAMPLES, REVIEW_SEED
from gin_sim.request.specs import Spec
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.methods.advice import grades
from gin_sim.simulator.methods.advice.reviews import Verdict, moves_in_words
from gin_sim.simulator.methods.advice.verdicts import Judgement, Mistake
from gin_sim.simulator.runner.threads import on_a_thread


class _SecondTry(NamedTuple):
    decision: YourDecision
    move: Choice
    verdict: Future[Mistake | None]


class Coach:
    """It works from the moment that it is made until it is closed."""

    def __init__(self, match: Match, specs: Sequence[Spec], workers: int | None) -> None:
        """`specs` are the opponents', in the order in which they were given."""
        self._match = match
        self.objective = match.saved.objective
        self._reviewer = Reviewer(
            match.rules,
            specs,
            objective=self.objective,
            samples=ADVICE_SAMPLES,
            seed=REVIEW_SEED,
            workers=workers,
        )
        self._urgent: YourDecision | None = None
        self._second_tries: deque[_SecondTry] = deque()
        self._news = threading.Event()
        self._closing = threading.Lock()
        self._is_closed = False
        self._working = on_a_thread(self._work)

    def wake(self) -> None:
        """Say that there may be new work."""
        self._news.set()

    def close(self) -> None:
        """Stop the work. Nothing is saved after this returns."""
        with self._closing:
            self._is_closed = True
        self.wake()

    def raise_any_failure(self) -> None:
        """Raise the error that has stopped the work, if one has."""
        if self._working.done():
            self._working.result()

    def hurry(self, decision: YourDecision) -> None:
        """Rank this decision before going on with the verdicts on earlier ones."""
        self._urgent = decision

    def try_again(self, decision: YourDecision, move: Choice) -> Future[Mistake | None]:
        """Ask for the verdict on another move at an earlier decision. It is not saved."""
        verdict: Future[Mistake | None] = Future()
        self._second_tries.append(_SecondTry(decision, move, verdict))
        self.wake()
        return verdict

    # What has been found so far, in one hand or else in the whole game.

    @property
    def has_stand_in(self) -> bool:
        """Whether the default opponent is imagined in place of the real ones."""
        return self._reviewer.has_stand_in

    def unjudged(self, hand: int | None = None) -> list[YourDecision]:
        """Return your moves that await a verdict."""
        verdicts = self._match.saved.verdicts
        return [decision for decision in self._answered(hand) if decision.place not in verdicts]

    def mistakes(self, hand: int | None = None) -> list[tuple[YourDecision, Mistake]]:
        """Return your mistakes, the costliest first."""
        verdicts = self._match.saved.verdicts
        mistakes = []
        for decision in self._answered(hand):
            if mistake := verdicts.get(decision.place):
                mistakes.append((decision, mistake))
        return sorted(mistakes, key=lambda pair: -pair[1].price)

    def as_played(self, decision: YourDecision) -> Mistake | None:
        """Return your mistake in a review's words, if there is one and it was saved in full."""
        judgement = self.judgement(decision)
        if not judgement:
            return None
        answered = self._answered(decision.scene.hand)
        moves = [(each.position, each.move) for each in answered if each.move is not None]
        place = answered.index(decision)
        return Verdict(*moves[place], moves_in_words(moves)[place], judgement).mistake

    def judgement(self, decision: YourDecision) -> Judgement | None:
        """Return all that was said of your move. Release 1.1.0 saved only the mistake."""
        return self._match.saved.judgement(decision.place)

    def cost(self) -> float:
        """Return the sum of the prices of your mistakes."""
        return sum(mistake.price for _, mistake in self.mistakes())

    def grade(self) -> str | None:
        """Return the grade of your play, or None if no move has a verdict to go by."""
        judgements = filter(None, map(self.judgement, self._match.your_decisions))
        verdicts = [(judgement.outlook, judgement.mistake) for judgement in judgements]
        return grades.grade(grades.error_rate(verdicts)) if verdicts else None

    def _answered(self, hand: int | None) -> list[YourDecision]:
        return [
            decision
            for decision in self._match.your_decisions
            if decision.move is not None and hand in (None, decision.scene.hand)
        ]

    # The work in the background.

    def _work(self) -> None:
        _load_the_showdown()
        while not self._is_closed:
            self._news.clear()
            if self._second_tries:
                decision, move, verdict = self._second_tries.popleft()
                verdict.set_result(self._reviewer.judgement(decision.position, move).mistake)
            elif waiting := self._next_to_study():
                self._study(waiting)
            else:
                self._news.wait()

    def _next_to_study(self) -> YourDecision | None:
        """Choose a hint that you wait for, or else the oldest unjudged move, or else any hint."""
        unranked = self._faced_and_unranked()
        if unranked and unranked is self._urgent:
            return unranked
        unjudged = self.unjudged()
        return unjudged[0] if unjudged else unranked

    def _faced_and_unranked(self) -> YourDecision | None:
        if not self._match.your_decisions:
            return None
        latest = self._match.your_decisions[-1]
        return latest if latest.move is None and not latest.advice else None

    def _study(self, decision: YourDecision) -> None:
        """Rank the moves of the decision that you face, or judge and save the one that you made."""
        if decision.move is None:
            decision.advice = self._reviewer.rank(decision.position)
            return
        judgement = self._reviewer.judgement(decision.position, decision.move)
        with self._closing:
            if self._is_closed:  # you have left, so another visit may be using the match's folder
                return
            self._match.saved.keep(decision.place, judgement)
            self._match.save()


def _load_the_showdown() -> None:
    """Play a hand to its end, which loads the compiled code that your own game will need.

    numba loads nothing while it compiles, so your game would otherwise wait for the judge's code.
    """
    game = Game(seed=0)
    while game.view().hand_number == 1:
        if game.phase == Phase.DISCARD:
            game.play(game.view().best_discard)
        else:
            game.play(game.phase == Phase.KNOCK)  # it always knocks, and never takes a card
    game.transcript()

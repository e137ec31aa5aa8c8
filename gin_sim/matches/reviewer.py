"""Judge one player's decisions in one game: for `review`, and for the coach of `play`.

A *judge* ranks moves by playing them out against one opponent, so a game of three needs two judges.
If the real opponents cannot be imagined, a judge who plays against the default one *stands in*.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from gin_sim.request.judge_request import new_judge
from gin_sim.request.specs import Spec
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.judge import Judge
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranking
from gin_sim.simulator.methods.advice.verdicts import Judgement
from gin_sim.simulator.plugins.gate import admit
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.threads import Result


class Reviewer:
    """It is handed the player's view and nothing else, so no hidden card can change a verdict."""

    def __init__(
        self,
        rules: RuleBook,
        specs: Sequence[Spec],
        *,
        objective: ObjectiveName,
        samples: int,
        seed: int,
        workers: int | None,
        names: Sequence[str] = (),
    ) -> None:
        """`specs` are those of the other players, in their order. `names` are everyone's."""
        self._specs = specs
        self._names = names
        self._new_judge = partial(
            new_judge, rules, objective=objective, samples=samples, seed=seed, workers=workers
        )
        self._judges: dict[int, Judge] = {}  # by the place of the opponent in `specs`
        self._stand_in: Judge | None = None

    @property
    def has_stand_in(self) -> bool:
        return self._stand_in is not None

    def rank(self, position: Position) -> Ranking:
        """Rank the moves of a position."""
        return self._ask(position, lambda judge: judge.rank(position))

    def judgement(self, position: Position, move: int) -> Judgement:
        """Return how the player stood, how the moves rank, and the mistake if this one is one."""
        return self._ask(position, lambda judge: judge.judgement(position, move))

    def _ask(self, position: Position, question: Callable[[Judge], Result]) -> Result:
        """Put a question to the judge for this position's opponent, or else to the stand-in."""
        view = position.view
        # `view.who` gives each seat's player, as an index in the order of `names`.
        player = int(view.who[view.seat])
        rival = int(view.who[view.opponent])

        def answer(judge: Judge) -> Result:
            if self._names:
                judge.opponent = self._names[rival]  # the judge's reasons use this name
            return question(judge)

        if not self._stand_in:
            # `specs` leaves out the player under review, so later players come one place sooner.
            place_in_specs = rival - 1 if rival > player else rival
            # The opponent's file may be gone, or its code may fail in a hand that is played out.
            with suppress(BadInput, JobFailed):
                if judge := self._judge_against(place_in_specs):
                    return answer(judge)
            self._stand_in = self._new_judge()  # with no specs, it plays the default opponent
        return answer(self._stand_in)

    def _judge_against(self, place: int) -> Judge | None:
        """Return the judge for this opponent, or None if the opponents are too slow to imagine."""
        if place not in self._judges:
            opponent_first = [*self._specs[place:], *self._specs[:place]]
            judge = self._new_judge(opponent_first)
            if any(map(_is_too_slow_to_imagine, judge.seated.strategies)):
                return None
            self._judges[place] = judge
        return self._judges[place]


def _is_too_slow_to_imagine(strategy: Strategy) -> bool:
    """Tell by the kind of player, since no verdict may depend on the machine's speed."""
    each_turn = [strategy.decisions[name] for name in ("draw", "discard")]
    plays_in_python = any(not code.built_in and admit(code).in_python for code in each_turn)
    return plays_in_python or strategy.looks_ahead

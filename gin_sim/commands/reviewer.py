"""The judges of one player's decisions at one table: for `review`, and for the coach of `play`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from gin_sim.commands.advise import new_judge
from gin_sim.request.specs import Spec
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.judge import Judge, Ranking
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.verdicts import Mistake, Outlook
from gin_sim.simulator.runner.threads import Result

MOST_SECONDS = 15  # to watch the opponents at new scores; slower ones get a stand-in


class Reviewer:
    """It is handed the player's view and nothing else, so no hidden card can change a verdict."""

    def __init__(
        self,
        rules: RuleBook,
        specs: Sequence[Spec],
        objective: ObjectiveName,
        samples: int,
        seed: int,
        workers: int | None,
        names: Sequence[str] = (),
    ) -> None:
        """`specs` are those of the other players, in their order. `names` are everyone's."""
        self._specs, self._names = specs, names
        self._new_judge = partial(
            new_judge, rules, objective=objective, samples=samples, seed=seed, workers=workers
        )
        self._judges: dict[int, Judge] = {}  # by the place of the opponent in `specs`
        self.stand_in: Judge | None = None

    def rank(self, position: Position) -> Ranking:
        return self._ask(position, lambda judge: judge.rank(position))

    def verdict(self, position: Position, ranking: Ranking, move: int) -> Mistake | None:
        return self._ask(position, lambda judge: judge.verdict(position, ranking, move))

    def judge(self, position: Position, move: int) -> tuple[Outlook, Mistake | None]:
        ranking = self.rank(position)
        return ranking.outlook, self.verdict(position, ranking, move)

    def _ask(self, position: Position, question: Callable[[Judge], Result]) -> Result:
        view = position.view
        own, rival = int(view.who[view.seat]), int(view.who[view.opponent])

        def answer(judge: Judge) -> Result:
            judge.opponent = self._names[rival] if self._names else judge.opponent
            return question(judge)

        if not self.stand_in:
            with suppress(BadInput, JobFailed):  # a file may be gone, or fail in an imagined hand
                if judge := self._judge_against(rival - (rival > own)):
                    return answer(judge)
            self.stand_in = self._new_judge()
        return answer(self.stand_in)

    def _judge_against(self, place: int) -> Judge | None:
        """None if the opponents are too slow to imagine."""
        if place not in self._judges:
            judge = self._new_judge([*self._specs[place:], *self._specs[:place]])
            if judge.seconds_needed() > MOST_SECONDS:
                return None
            self._judges[place] = judge
        return self._judges[place]

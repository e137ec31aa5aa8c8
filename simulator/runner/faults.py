"""When a strategy fails in play: who, where, in what position, and how to see it again."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from gin_sim.simulator.engine.hand import IllegalDiscard
from gin_sim.simulator.errors import OutOfTime, StrategyFailed
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.plugins.helpers import SET_FOR_A_CARD, is_a_set
from gin_sim.simulator.plugins.mistakes import defined_at, fault_lines, has_lines, place
from gin_sim.simulator.plugins.policies import python_answer
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.runner.questions import Question, question_at
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.runner.watchdog import Notify, to_stderr, watched

Result = TypeVar("Result")


def guarded(seated: SeatedTable, work: Callable[[], Result], notify: Notify = to_stderr) -> Result:
    """Do work that plays in `seated.game`, with stalls noticed and faults explained."""
    try:
        return watched(seated, work, notify)
    except (Exception, SystemExit) as error:
        raise explain(error, seated) from None


def explain(error: BaseException, seated: SeatedTable) -> StrategyFailed:
    if isinstance(error, OutOfTime):  # which has explained itself
        return error
    question, taken = question_at(seated), seated.game.hand.taken
    if not (isinstance(error, IllegalDiscard) or has_lines(error, question.function)):
        error = _with_lines(error, seated, question)
    who = f"The strategy {question.player.name}"
    headline = f"{who} failed in {question.decision}, so the job has stopped."
    problem = blame(error, question.function, taken)
    lines = [headline, *problem, *question.position, *question.how_to_replay]
    return StrategyFailed("\n".join(lines), question.place)


def blame(error: BaseException, decide: Callable[..., Any], taken: int) -> list[str]:
    """The author's lines, and the problem."""
    if isinstance(error, IllegalDiscard):
        return [place(*defined_at(decide)), _illegal_discard(error.args[0], taken)]
    return fault_lines(error, decide)


def _illegal_discard(card: int, taken: int) -> str:
    name = card_name(card)
    if name == "none":
        hint = SET_FOR_A_CARD if is_a_set(card) else "Return one of each(view.hand)."
        return f"It discarded {card}, which is no card. {hint}"
    why = "it had just taken from the pile" if card == taken else "it does not hold"
    return f"It discarded {name}, which {why}."


def _with_lines(error: BaseException, seated: SeatedTable, question: Question) -> BaseException:
    """Compiled errors carry no line, so meet the same one in Python."""
    game: Any = seated.game
    player, name, number = question.player, question.decision, int(game.sheet.number)
    strategy = seated.strategies[player.strategy]
    if seated.job.python or strategy.decisions[name].is_python:
        return error
    # The failure may have changed the view's memory or stream. Then only the whole game will do.
    view = python_view(game["seats"][question.seat]["player_view"])
    answer = python_answer(strategy.decisions[name], name, strategy.arguments(name, player.given))
    attempts: list[Callable[[], Any]] = [partial(answer, view)]
    if not any(seated.strategies[each.strategy].keeps_state for each in seated.table.players):
        again = SeatedTable(seated.job, seated.strategies, seated.seed, seated.table)
        again.seat(question.place, python=True)
        attempts.append(partial(again.play, range(number, number + 1)))
    for attempt in attempts:
        try:
            attempt()
        except Exception as met:
            if isinstance(met, type(error)) or attempt is attempts[-1]:
                return met
    return error

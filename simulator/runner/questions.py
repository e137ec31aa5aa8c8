"""The question that a player is being asked, and what is told if it fails or stalls on that."""

import math
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from gin_sim.simulator.engine.hand import IllegalDiscard
from gin_sim.simulator.engine.state import CALLS, decision_number
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.faults import Cause, Fault, SourceLine, StrategyFailed
from gin_sim.simulator.notation import card_name, spelled
from gin_sim.simulator.notes import note
from gin_sim.simulator.plugins.diagnosis import authors_lines, defined_at, described
from gin_sim.simulator.plugins.helpers import SET_FOR_A_CARD, is_a_set
from gin_sim.simulator.plugins.sandbox import leave
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.threads import Result, give_up_on
from gin_sim.simulator.runner.watchdog import Stack, Watch

QUIET_SECONDS = 60.0  # before the same player's decision is named again
_NOTICED: dict[tuple[str, str], float] = {}


def seat_deciding(game: Any) -> int:
    """Return the seat whose code is running: the mover, or one that is told how a hand ended."""
    being_told = game["being_told"]  # which counts from 1
    return int(being_told - 1 if being_told else game["hand"]["mover"])


def moment_of(game: Any) -> Hashable | None:
    """Return something that changes with each decision, or None while no player is deciding."""
    hand, sheet = game["hand"], game["sheet"]
    is_undealt = hand["first"] == hand["dealer"]
    is_being_scored = hand["phase"] == Phase.OVER and not game["being_told"]
    if is_undealt or is_being_scored:
        return None
    turn = [hand[field] for field in ("first_cards", "dead", "turn_count", "phase", "mover")]
    return sheet["number"], sheet["hands"], game["being_told"], *turn


class Question(NamedTuple):
    """What a player has been asked, with all that a message about its failure needs."""

    player: str
    strategy: Strategy | None  # which another process may have
    view: Any
    game: int | None = None
    replay: str = ""

    def fault(self, cause: Cause, stack: Iterable[Any] = (), **details: Any) -> Fault:
        """Describe a failure to answer. The author's lines are taken from the `stack`."""
        decision = CALLS[decision_number(self.view.phase)]
        lines: list[SourceLine] = []
        if self.strategy:
            function = self.strategy.decisions[decision].functions[decision]
            file, line = defined_at(function)
            lines = authors_lines(stack, file) or [(file, line)]
        details |= {"player": self.player, "decision": decision, "position": self._position()}
        return Fault(cause, lines=lines, replay=self.replay, **details)

    def _position(self) -> str:
        view = self.view
        game = "In" if self.game is None else f"Game {self.game},"
        when = "after the hand" if view.phase == Phase.OVER else f"own turn {view.turn}"
        source = " from the pile" if view.taken >= 0 else ""
        scores = ", ".join(map(str, view.scores[: view.rules.players]))
        return (
            f"{game} hand {view.hand_number}, seat {view.seat}, {when}:\n"
            f"  hand         {spelled(view.hand)} (deadwood {view.deadwood})\n"
            f"  top discard  {card_name(view.top_discard)}\n"
            f"  just drawn   {card_name(view.drawn)}{source}\n"
            f"  stock        {view.stock_size} cards\n"
            f"  scores       {scores}"
        )


def guarded(
    work: Callable[[], Result],
    question: Callable[[], Question],
    moment: Callable[[], Hashable | None],
    time_limit: float | None = None,
    notify: Callable[[str], None] | None = None,
) -> Result:
    """Do work that asks players, with their stalls noticed and their faults explained."""
    thread = threading.get_ident()

    def on_stall(cause: Cause, seconds: float, stack: Stack) -> None:
        fault = question().fault(cause, stack, seconds=seconds)
        if cause is Cause.STALL:
            notice(fault, time_limit, notify or note)
        else:
            leave()  # now, as the caller goes on before the stuck thread has unwound
            give_up_on(thread, StrategyFailed(fault))

    try:
        with Watch(moment, time_limit, on_stall):
            return work()
    except BaseException as error:
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and type(error) is KeyboardInterrupt:  # the user's own Ctrl-C
            raise
        asked = question()
        stack = traceback.walk_tb(error.__traceback__)
        problem = _problem(error, asked.view.taken)
        raise StrategyFailed(asked.fault(Cause.ERROR, stack, problem=problem)) from None
    finally:
        leave()  # undo any strategy's changes to the imports, the working directory and so on


def notice(fault: Fault, time_limit: float | None, notify: Callable[[str], None]) -> None:
    """Tell of a decision that has stalled, unless that has been told lately."""
    who = fault.player, fault.decision
    now = time.monotonic()
    if now > _NOTICED.get(who, -math.inf) + QUIET_SECONDS:
        _NOTICED[who] = now
        way_out = "" if time_limit else " In a job, --time-limit SECONDS would make this a failure."
        notify(f"{fault.message()}\nStill waiting. Ctrl-C stops a job.{way_out}")


def _problem(error: BaseException, taken: int) -> str:
    """Say what went wrong. `taken` is the card that the player took from the pile."""
    if not isinstance(error, IllegalDiscard):
        return described(error)
    card = error.args[0]
    if card_name(card) == "none":
        hint = SET_FOR_A_CARD if is_a_set(card) else "Return one of each(view.hand)."
        return f"It discarded {card}, which is no card. {hint}"
    why = "it had just taken from the pile" if card == taken else "it does not hold"
    return f"It discarded {card_name(card)}, which {why}."

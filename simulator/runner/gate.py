"""Ask an author's compiled decisions in Python too, and refuse a strategy whose answers differ."""

import io
import linecache
import math
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from contextlib import redirect_stdout, suppress
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace

from gin_sim.simulator.engine.state import CALLS
from gin_sim.simulator.errors import Mistake
from gin_sim.simulator.job.manifest import Job, Player, Table
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.callbacks import Callback, call_back_address, handle_for
from gin_sim.simulator.plugins.compiler import with_compiled_helpers
from gin_sim.simulator.plugins.mistakes import defined_at, fault_lines, place
from gin_sim.simulator.plugins.owners import home_of, is_authors
from gin_sim.simulator.plugins.policies import policy_answer, python_answer, set_call
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.plugins.random_numbers import are_alike_compiled, has_drawn
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.questions import question_at
from gin_sim.simulator.runner.saved_strategies import describe
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.runner.watchdog import SideThread

SECONDS = 0.25  # of the processor's time, so that a busy machine tries as many positions
POSITIONS = 2_000  # for each decision
POLL_SECONDS = 0.01

CAUSES = """\
Compiled code reads some Python otherwise. The likely causes:
  A whole number to a negative power is 0. Write 2.0 ** -n for 2 ** -n.
  Whole numbers have 64 bits, and a larger one wraps round.
  Ties can fall otherwise: in np.argsort, in the order of a set(), or by the rounding of floats."""
WAYS_OUT = (
    "Mend that, or say in the file which reading you mean: COMPILE = False for Python's, or "
    "COMPILE = True for the compiled one."
)

_PASSED: set[str] = set()


def refuse_disagreement(job: Job, strategies: Sequence[Strategy]) -> None:
    """The quick look before a job, which a process takes once for each player and game."""
    waiting = {}
    for player in _players(job):
        labels = [code.label for code in strategies[player.strategy].decisions.values()]
        key = repr((labels, job.parameters(player), job.rules, job.start))
        if key not in _PASSED and _to_check(job, strategies[player.strategy]):
            waiting[key] = player
    for key, player in waiting.items():
        compare_readings(job, strategies, player, 0, SECONDS / len(waiting), POSITIONS)
        _PASSED.add(key)


def _players(job: Job) -> Iterator[Player]:
    """Each as it is given, and with its ranges at their other ends."""
    for at, player in enumerate(job.entrants + job.against):
        yield player
        yield job.varied(player, {it.key: it.values[-1] for it in job.axes if it.player == at})


def _to_check(job: Job, strategy: Strategy) -> list[str]:
    codes = {} if job.python else strategy.decisions
    return [name for name, code in codes.items() if not code.built_in and code.compile is None]


def compare_readings(
    job: Job,
    strategies: Sequence[Strategy],
    player: Player,
    seed: int,
    seconds: float,
    positions: float = math.inf,
) -> int:
    """How many positions were asked both ways. A compiled fault or a stall is left to the job."""
    if not _to_check(job, strategies[player.strategy]):
        return 0
    trial, side = _Trial(job, strategies, player, seed, seconds, positions), SideThread()
    with redirect_stdout(io.StringIO()):
        future, spent, before = side.submit(trial.play), 0.0, time.process_time()
        try:
            while spent < seconds and not wait([future], POLL_SECONDS).done:
                now = time.process_time()
                spent += 0 if side.is_excused() else max(now - before, POLL_SECONDS / 10)
                before = now
        finally:
            trial.is_over = True
            if not wait([future], 3 * POLL_SECONDS).done and not trial.difference:
                side.stop()
        if trial.difference:
            raise Mistake(future.result())
    return trial.asked.total()


class _Enough(BaseException):
    pass


class _Trial:
    """The player meets itself and `simple`. Its compiled answers are the ones that are played."""

    def __init__(
        self,
        job: Job,
        strategies: Sequence[Strategy],
        player: Player,
        seed: int,
        seconds: float,
        positions: float,
    ) -> None:
        self._strategy = strategy = strategies[player.strategy]
        self._names, self._positions = _to_check(job, strategy), positions
        self._seconds_left = dict.fromkeys(self._names, seconds / len(self._names))
        self.asked: Counter[str] = Counter()
        self.is_over = False
        self.difference: tuple[str, Any, str | Exception] | None = None  # decision, view, what

        rival, name = catalogue.find(catalogue.FALLBACK), catalogue.FALLBACK
        job = replace(job, strategies=[*job.strategies[: len(strategies)], describe(rival, name)])
        table = Table([*[player] * (job.seats - 1), Player(name, name, len(strategies), {})])
        self._seated = SeatedTable(job, [*strategies, rival], seed, table)
        policies = self._seated.setup.policies.view(np.recarray)  # type: ignore[attr-defined]
        self._compiled = np.array(policies[:1])
        self._python: dict[str, Callback] = {}
        self._askers = {name: partial(self._ask, name) for name in self._names}
        for name, code in strategy.decisions.items():
            if name in self._names:
                arguments = strategy.arguments(name, player.given)
                self._python[name] = python_answer(with_compiled_helpers(code), name, arguments)
            for policy in policies[: job.seats - 1]:
                if name in self._names:
                    set_call(policy, name, call_back_address(), [handle_for(self._askers[name])])
                elif code.is_python:  # whose state must not see these games
                    self._stand_in(policy, name, policies[job.seats - 1])

    @staticmethod
    def _stand_in(policy: Any, name: str, rival: Any) -> None:
        column = CALLS.index(name)
        set_call(policy, name, getattr(rival, name), rival.parameters[:, column])

    def play(self) -> str:
        """Until there has been enough. It gives the message for a difference."""
        with suppress(_Enough), np.errstate(all="ignore"):
            for number in count():
                if self.is_over:
                    break
                with suppress(Exception):
                    self._seated.play(range(number, number + 1))
        return self._message(*self.difference) if self.difference else ""

    def _wants(self, name: str) -> bool:
        return self._seconds_left[name] > 0 and self.asked[name] < self._positions

    def _ask(self, name: str, view: Any) -> int:
        if self.is_over or not any(map(self._wants, self._names)):
            raise _Enough
        asked = python_view(view)
        move = policy_answer(self._compiled, np.asarray(view)[np.newaxis])
        if self._wants(name) and not self._has_drawn_otherwise(name):
            started, after = time.thread_time(), python_view(asked)
            try:
                differs: str | Exception = _difference(
                    name, (move, view), (self._python[name](after), after)
                )
            except Exception as error:
                differs = error
            if differs:
                self.difference = name, asked, differs
                raise _Enough
            # The first answer also pays for loading the helpers.
            self._seconds_left[name] -= (time.thread_time() - started) * bool(self.asked[name])
            self.asked[name] += 1
        return move

    def _has_drawn_otherwise(self, name: str) -> bool:
        """Whether the compiled answer took random numbers that Python would not get."""
        code = self._strategy.decisions[name]
        are_alike = are_alike_compiled(code.draws) and not code.has_jitted_helpers
        return not are_alike and has_drawn(code.draws)

    def _message(self, name: str, view: Any, differs: str | Exception) -> str:
        question = question_at(self._seated)
        who = f"The strategy {question.player.name}"
        if isinstance(differs, Exception):
            headline = f"{who} fails in Python where compiled code plays on, in {name}."
            problem, causes = fault_lines(differs, question.function), []
        else:
            headline = f"{who} plays one way compiled and another in Python, in {name}."
            lines = _suspects(partial(self._python[name], view), defined_at(question.function))
            problem, causes = [*(place(*line) for line in lines), differs], [CAUSES]
        return "\n".join([headline, *problem, *question.position, *causes, WAYS_OUT])


def _difference(name: str, compiled: tuple[int, Any], python: tuple[int, Any]) -> str:
    """Each reading is a move, and the view that it left. What is remembered decides later moves."""
    (move, view), (other_move, other) = compiled, python
    if move != other_move:
        moves = [card_name(it) if name == "discard" else bool(it) for it in (move, other_move)]
        return "Compiled, it answers {}. In Python it answers {}.".format(*moves)
    if view.tobytes() == other.tobytes():
        return ""
    are_close = np.isclose(view["float_memory"], other["float_memory"], 1e-4, 1e-6, equal_nan=True)
    unlike = {"memory": view["memory"] != other["memory"], "float_memory": ~are_close}
    for field, places in unlike.items():
        for at in np.flatnonzero(places):
            return (
                f"Compiled, it leaves {view[field][at]} in view.{field}[{at}]. In Python it "
                f"leaves {other[field][at]}."
            )
    is_in_step = view.random_state == other.random_state
    return "" if is_in_step else "It takes more random numbers one way than the other."


def _suspects(answer: Any, definition: tuple[str, int]) -> list[tuple[str, int]]:
    """Of the lines that Python runs: one that outgrows 64 bits, any with a power, or the last."""
    home, lines, too_large = home_of(definition[0]), [definition], []

    def trace(frame: Any, event: str, _: Any) -> Any:
        if not is_authors(frame.f_code.co_filename, home):
            return None
        if any(type(it) is int and it.bit_length() > 63 for it in frame.f_locals.values()):
            too_large.append(lines[-1])
        if event == "line":
            lines.append((frame.f_code.co_filename, frame.f_lineno))
        return trace

    sys.settrace(trace)  # on the trial's own thread, which ends with this
    answer()
    sys.settrace(None)
    powers = [at for at in dict.fromkeys(lines) if re.search(r"\*\*|pow\(", linecache.getline(*at))]
    return too_large[:1] or powers[:3] or lines[-1:]

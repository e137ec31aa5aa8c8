"""The one description of what went wrong with a strategy, and the one place where it is worded."""

import linecache
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from gin_sim.simulator.errors import BadInput, JobFailed

SourceLine = tuple[str, int]  # a file, and a line in it


class Cause(Enum):
    LOAD_ERROR = auto()  # it does not load
    ERROR = auto()  # an exception, or an illegal move
    STALL = auto()  # only a notice: the decision goes on
    TIME_LIMIT = auto()
    LOAD_LIMIT = auto()
    CRASH = auto()  # its process has ended
    KILLED = auto()  # so too, but something outside may have done it


@dataclass(frozen=True)
class Fault:
    cause: Cause
    problem: str = ""
    fix: str = ""
    lines: Sequence[SourceLine] = ()  # the innermost last
    seconds: float = 0  # of a stall or a limit
    player: str = ""
    decision: str = ""
    position: str = ""
    replay: str = ""  # a command that shows it again

    def message(self) -> str:
        """Return all that the strategy's author needs, on as many lines as it takes."""
        who = f"The strategy {self.player}"
        deciding = f"{who}, in {self.decision},"
        headline = {
            Cause.ERROR: f"{who} failed in {self.decision}.",
            Cause.STALL: f"{deciding} has not returned after {self.seconds:g} seconds.",
            Cause.TIME_LIMIT: f"{deciding} passed the time limit of {self.seconds:g} s.",
        }.get(self.cause, f"{who} failed.")
        again = "To play that game again (--python allows print and breakpoints):"
        parts = [
            headline if self.player else "",
            *map(_quoted, self.lines),
            self.reason() if self.cause is Cause.LOAD_LIMIT else self.problem,
            self.position,
            self.fix,
            f"{again}\n  {self.replay}" if self.replay else "",
        ]
        return "\n".join(filter(None, parts))

    def reason(self) -> str:
        """Return the fault in one line, for a list of entrants that were dropped."""
        where = f" at line {self.lines[-1][1]}" if self.lines else ""
        return {
            Cause.LOAD_ERROR: f"It did not load{where}: {self.problem}",
            Cause.ERROR: f"It failed in {self.decision}{where}: {self.problem}",
            Cause.TIME_LIMIT: f"It passed the time limit of {self.seconds:g} s{where}.",
            Cause.LOAD_LIMIT: f"It was still loading after {self.seconds:g} s.",
        }.get(self.cause, self.problem)


def _quoted(line: SourceLine) -> str:
    text = linecache.getline(*line).strip()
    return f"{line[0]}, line {line[1]}:" + (f"\n    {text[:160]}" if text else "")


class LoadError(BadInput):
    """A strategy does not load. Its message may have several lines."""

    def __init__(self, problem: str, fix: str = "", line: SourceLine | None = None) -> None:
        if line:
            problem = problem[0].upper() + problem[1:]
        self.fault = Fault(Cause.LOAD_ERROR, problem, fix, [line] if line else [])
        super().__init__(self.fault.message())


class StrategyFailed(JobFailed):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message())
        self.fault = fault

    def __reduce__(self) -> tuple[Any, ...]:
        return StrategyFailed, (self.fault,)


def fault_of(error: Exception) -> Fault:
    """Return the error's fault. Any other refusal is taken for a load error with no line."""
    return getattr(error, "fault", None) or Fault(Cause.LOAD_ERROR, str(error))

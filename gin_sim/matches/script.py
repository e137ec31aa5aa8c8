"""The statements of a record that are still to be played, and the line that has been reached.

A *record* is a game that was written down, and a *statement* is one thing that happened in it.
"""

from collections import deque
from itertools import islice

from gin_sim.request.record_text import Record, refusal
from gin_sim.request.statements import Statement, Verb
from gin_sim.simulator.engine.rules import NOBODY
from gin_sim.simulator.errors import BadInput


class Script:
    """A queue of statements. It is true as long as any are left."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._statements = deque(record.statements)
        self.line = record.first_line  # which a refusal names
        self.playing: tuple[int, ...] = ()  # the two players of the hand that is being read

    def __bool__(self) -> bool:
        return bool(self._statements)

    def is_next(self, *verbs: Verb) -> bool:
        """Tell whether the next statement has one of these verbs."""
        return bool(self._statements) and self._statements[0].verb in verbs

    def peek(self, count: int) -> list[Statement]:
        """Return the next statements, up to so many, and leave them in the queue."""
        return list(islice(self._statements, count))

    def reach(self, *verbs: Verb) -> Statement | None:
        """Go on to the next statement if it has one of these verbs, but leave it in the queue."""
        if not self.is_next(*verbs):
            return None
        statement = self._statements[0]
        self.line = statement.line
        if statement.verb != Verb.DEALS and statement.player not in (NOBODY, *self.playing):
            name = self._record.names[statement.player]
            raise BadInput(f"{name} sits this hand out. Check the name.")
        return statement

    def take(self, *verbs: Verb) -> Statement | None:
        """Remove and return the next statement, if it has one of these verbs."""
        statement = self.reach(*verbs)
        if statement:
            self._statements.popleft()
        return statement

    def refusal(self, problem: str) -> BadInput:
        """Return the error for a problem at the line that has been reached."""
        return refusal(self._record.source, self.line, problem)

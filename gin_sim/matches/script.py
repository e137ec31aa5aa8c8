"""The statements of a record that are still to be played, and the line that has been reached.

A *record* is a game that was written down, and a *statement* is one thing that happened in it.
"""

from collections import deque
from collections.abc import Sequence
from itertools import islice, takewhile

from gin_sim.request.record_text import Record, refusal
from gin_sim.request.statements import Statement, Verb
from gin_sim.simulator.engine.rules import MOST_TURNS, NOBODY
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import card_names

# A hand is refused long before it has this many, so a huge file is not searched to its end.
_MOST_IN_A_HAND = 10 * MOST_TURNS


class Script:
    """A queue of statements. It is true as long as any are left."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._statements = deque(record.statements)
        self.line = record.first_line  # which a refusal names
        self._reached = record.statements[0]
        self.playing: tuple[int, ...] = ()  # the two players of the hand that is being read

    def __bool__(self) -> bool:
        return bool(self._statements)

    def is_next(self, *verbs: Verb) -> bool:
        """Tell whether the next statement has one of these verbs."""
        return bool(self._statements) and self._statements[0].verb in verbs

    def peek(self, count: int) -> list[Statement]:
        """Return the next statements, up to so many, and leave them in the queue."""
        return list(islice(self._statements, count))

    def rest_of_hand(self) -> list[Statement]:
        """Return the statements before the next deal, and leave them in the queue."""
        in_hand = takewhile(lambda statement: statement.verb != Verb.DEALS, self._statements)
        return list(islice(in_hand, _MOST_IN_A_HAND))

    def rewrite_hand(self, statements: Sequence[Statement]) -> None:
        """Put these statements in the place of `rest_of_hand`."""
        for _ in self.rest_of_hand():
            self._statements.popleft()
        self._statements.extendleft(reversed(statements))

    def reach(self, *verbs: Verb) -> Statement | None:
        """Go on to the next statement if it has one of these verbs, but leave it in the queue."""
        if not self.is_next(*verbs):
            return None
        statement = self._statements[0]
        self.line = statement.line
        self._reached = statement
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
        statement = self._reached
        is_card_to_blame = any(name in problem for name in card_names(statement.cards))
        if is_card_to_blame and statement.named_at and statement.line == self.line:
            problem += (
                f" A card that is left out here is worked out from line {statement.named_at}."
            )
        return refusal(self._record.source, self.line, problem)

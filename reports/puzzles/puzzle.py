"""A position with its answer, as templates/puzzle.html draws it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gin_sim.reports.puzzles.answers import Answer, tap_of
from gin_sim.reports.puzzles.sights import Sight

Mark = Literal["", "blunder", "slip", "find"]  # a find is a good move that was hard to find
MARK_WORDS = {"blunder": "a blunder", "slip": "a slip", "find": "a good find"}
UNITS = {"wins": "percentage points of the chance of winning", "points": "net points"}

_QUESTIONS = {
    "draw": "Would you take the card on the pile?",
    "discard": "Which card would you discard?",
    "knock": "Would you knock?",
}


class Puzzle(NamedTuple):
    """All that one picture shows."""

    title: str
    sight: Sight
    answers: Sequence[Answer]  # none for a sound move in a game that an earlier release saved
    verdict: str  # what is said above the answers
    objective: str
    played: str = ""  # the move that was made, if one was
    compared: str = ""  # the move whose reasons are shown at once
    mark: Mark = ""
    doubts: Sequence[str] = ()
    anchor: str = ""  # by which the page links to it
    step: int = 0  # its place in its series, from 0

    @property
    def is_forced(self) -> bool:
        """Whether the rules make the move, as they do with a gin that is already in hand."""
        return bool(self.answers) and self.answers[0].name.startswith("go ")

    @property
    def question(self) -> str:
        return "What would you do?" if self.is_forced else _QUESTIONS[self.sight.decision]

    @property
    def buttons(self) -> list[str]:
        """The moves that are offered in words, in an order that gives nothing away."""
        sight = self.sight
        if self.is_forced:
            return [self.answers[0].name]
        if sight.decision == "draw":
            leave = "draw from the stock" if sight.may_draw else "pass"
            return [f"take {sight.top_discard or 'it'}", leave]
        return ["knock", "play on"] if sight.decision == "knock" else []

    def roles_of(self, tap: str) -> str:
        """Return the classes that mark a card or a button, once the answer is shown."""
        roles = []
        if self.answers and self.answers[0].tap == tap:
            roles.append("right")
        if self.played and tap_of(self.played) == tap:
            roles.append("played")
        return " ".join(roles)

    def lag_of(self, answer: Answer) -> int:
        """Return how far a beaten move is behind, as a percentage of how far the last one is."""
        furthest = max(other.behind for other in self.answers)
        is_behind = answer.standing == "worse" and furthest > 0
        return round(100 * answer.behind / furthest) if is_behind else 0


class Theme(NamedTuple):
    """A series of puzzles about one kind of mistake."""

    title: str
    puzzles: Sequence[Puzzle]

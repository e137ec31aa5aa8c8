"""The decisions of one game, in the same form whether it was written down or saved by `play`."""

from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.notation import one_line

_DECISIONS = {
    Phase.OFFER: "answer to the upcard",
    Phase.DRAW: "draw",
    Phase.DISCARD: "discard",
    Phase.KNOCK: "choice to knock or play on",
}


class Decision(NamedTuple):
    """What a player could see, and the move made: 0 or 1 for a draw or a knock, or else a card."""

    position: Position
    move: int


class Gap(Enum):
    """What a decision lacks, without which it cannot be judged."""

    OWN_CARDS = "not all of the cards held are known"
    TOP_CARD = "the card on the pile is forgotten"
    OWN_DISCARD = "the card that was thrown is forgotten"
    UPCARD = "the upcard is forgotten, and under these rules it sets the knock limit or the stakes"


class Unjudged(NamedTuple):
    """A decision that is left out. The hand and the player's own turn count from 1."""

    hand: int
    turn: int
    phase: Phase
    gap: Gap


@dataclass(frozen=True)
class DecisionLog:
    """Who played a game, how it stands, and each player's decisions. The lists are by player."""

    source: str  # the file or the folder
    rules: RuleBook
    names: list[str]
    scores: list[int]  # with the closing bonuses, once somebody has won
    winner: int | None
    decisions: list[list[Decision]]
    unjudged: list[list[Unjudged]]
    number_in_file: int | None = None  # from 1, if the file has several games

    def warnings_for(self, player: int) -> list[str]:
        """Say which of the player's decisions are left out and why, and what the others assume."""
        name = self.names[player]
        gaps = {decision.gap for decision in self.unjudged[player]}
        if not self.decisions[player] and gaps <= {Gap.OWN_CARDS}:
            advice = f"After each deal, write '{name} holds' and ten cards, and then the turns."
            return [
                one_line(f"{self._game} has no move that {name} made with known cards. {advice}")
            ]

        warnings = []
        in_a_row = groupby(self.unjudged[player], lambda decision: (decision.hand, decision.gap))
        for (hand, gap), group in in_a_row:
            decisions = list(group)
            where = f"{self._game}, hand {hand}, {_turns(decisions)}"
            left_out = f"the {_subject(decisions)} not judged"
            warnings.append(f"In {where}: {left_out}, because {gap.value}.")
        for position, _ in self.decisions[player]:
            where = f"{self._game}, hand {position.view.hand_number}"
            warnings += [f"In {where}: {assumption}" for assumption in position.assumed]
        return [one_line(warning) for warning in dict.fromkeys(warnings)]

    @property
    def _game(self) -> str:
        return f"{self.source}, game {self.number_in_file}" if self.number_in_file else self.source


def _turns(decisions: list[Unjudged]) -> str:
    """Name the turns of these decisions, as in "turn 2", "turns 2 and 5" or "turns 2 to 5"."""
    turns = sorted({decision.turn for decision in decisions})
    *earlier, last = turns
    if not earlier:
        return f"turn {last}"
    if len(turns) > 2 and turns == list(range(turns[0], last + 1)):
        return f"turns {turns[0]} to {last}"
    return f"turns {', '.join(map(str, earlier))} and {last}"


def _subject(decisions: list[Unjudged]) -> str:
    """Name these decisions as the subject of a sentence, with its verb."""
    phase, *other_phases = {decision.phase for decision in decisions}
    return "moves are" if other_phases else f"{_DECISIONS[phase]} is"

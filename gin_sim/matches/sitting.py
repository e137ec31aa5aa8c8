"""Your seat at a match: it gives the state of the table, and takes a move, a hint or a second try.

A *match* is a game between you and strategies, its *coach* judges your moves in the background, and
a *scene* is one step of a hand as you may see it. Making a `Sitting`, `move` and `next_hand` wait
for the opponents, so a screen runs them on a thread. It may read `state` at any time.
"""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from gin_sim.matches.coach import Coach
from gin_sim.matches.match import Match, YourDecision
from gin_sim.player import Choice
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.scenes import Scene
from gin_sim.simulator.methods.advice.prices import Ranking
from gin_sim.simulator.methods.advice.verdicts import Mistake


@dataclass(frozen=True)
class TableState:
    """What you see now. With no decision and no scene to come, the hand has ended."""

    scene: Scene
    decision: YourDecision | None  # the one that you face
    scenes_to_come: Sequence[Scene]  # of a hand that you sit out
    is_end_of_game: bool


class Sitting:
    """The turn loop of a match. It stops at each of your decisions, and at each hand's end."""

    state: TableState

    def __init__(self, match: Match, coach: Coach) -> None:
        """Go on from where the match stands. One that is over shows its last hand."""
        self.match = match
        self.coach = coach
        self._let_others_play(match.hand - 1 if match.over else match.hand)

    def move(self, move: Choice) -> None:
        """Answer the decision that you face, and let the opponent reply."""
        self._faced()
        hand = self.state.scene.hand
        self.match.answer(move)
        self.coach.wake()
        self._show(self.match.scenes(hand)[-1:])  # your own move, while the opponent thinks
        self._let_others_play(hand)

    def next_hand(self) -> None:
        """Go on from a hand that has ended to the next one."""
        if not self.state.scene.ending or self.state.is_end_of_game:
            raise BadInput("There is no hand to deal: this one goes on, or the game is over.")
        self._let_others_play(self.state.scene.hand + 1)

    def watch_next_turn(self) -> None:
        """Show the next scene of a hand that you sit out."""
        if self.state.scenes_to_come:
            self._show(self.state.scenes_to_come)

    def skip_to_end(self) -> None:
        """Show the last scene of a hand that you sit out."""
        if self.state.scenes_to_come:
            self._show(self.state.scenes_to_come[-1:])

    def hint(self) -> Ranking | None:
        """Return the ranked moves of the decision that you face, or None until they are ready."""
        decision = self._faced()
        self.coach.hurry(decision)
        return decision.advice

    def try_again(self, decision: YourDecision, move: Choice) -> Future[Mistake | None]:
        """Ask for the verdict on another move at an earlier decision. The game is unchanged."""
        if move not in decision.legal_moves:
            raise BadInput(f"{move!r:.40} was not a legal move there. Try another.")
        return self.coach.try_again(decision, move)

    def hand_to_review(self) -> int | None:
        """Return the hand of yours that has just ended, or None to review the whole game."""
        scene = self.state.scene
        has_just_ended = scene.ending and not self.state.is_end_of_game
        return scene.hand if has_just_ended and self.match.you in scene.holdings else None

    def _faced(self) -> YourDecision:
        decision = self.state.decision
        if not decision:
            raise BadInput("It is not your move. Go on to the next hand.")
        return decision

    def _let_others_play(self, hand: int) -> None:
        """Play up to your next decision in this hand, or else to its end."""
        match = self.match
        was_over = match.over
        match.let_others_play(hand)
        scenes = match.scenes(hand)
        decision = match.decision()  # even one in the next hand, so that the coach can begin on it
        self.coach.wake()

        sits_out = match.you not in scenes[0].holdings
        if sits_out and not was_over:
            self._show([scene for scene in scenes if scene.just_drawn is None])  # whole turns
        else:
            self._show(scenes[-1:], decision if match.hand == hand else None)

    def _show(self, scenes: Sequence[Scene], decision: YourDecision | None = None) -> None:
        """Make the first of these scenes the present one."""
        scene, *scenes_to_come = scenes
        is_last_hand = self.match.over and scene.hand + 1 == self.match.hand
        is_end_of_game = is_last_hand and scene.ending is not None
        self.state = TableState(scene, decision, scenes_to_come, is_end_of_game)

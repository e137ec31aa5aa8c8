"""A match: a `Game` in which you hold one seat, and strategies hold the others.

It is saved after every move. You are player 0 and the opponents follow, but the cut decides who
has which seat.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple, Self

from gin_sim.game import Game
from gin_sim.matches import saved_match
from gin_sim.matches.decision_log import Decision, DecisionLog, Gap, Unjudged
from gin_sim.matches.saved_match import SavedMatch
from gin_sim.player import Choice, LoadedPlayer
from gin_sim.reports import narration
from gin_sim.request.statements import normalised
from gin_sim.simulator.engine.cards import bit
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.scoresheet import owed
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.scenes import Scene, scenes_of
from gin_sim.simulator.history.transcripts import Transcript, add_draw, hide_cards
from gin_sim.simulator.job.sources import has_same_files
from gin_sim.simulator.methods.advice.position import Position, position_of
from gin_sim.simulator.methods.advice.prices import Ranking
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.store.folder import SAVED_MATCH, reading
from gin_sim.simulator.store.ledger import write_each

YOUR_NAME = "You"
YOUR_PLACE = 0  # among the players


@dataclass(eq=False)
class YourDecision:
    """A decision of yours, with all that you knew when you faced it."""

    place: int  # among all the game's moves
    view: View
    position: Position  # the same view, as the judge takes it
    scene: Scene  # and as it is drawn
    legal_moves: list[Choice]
    leaves: dict[str, int]  # the deadwood after each legal discard, by the card's name
    move: Choice | None = None  # once you have made it
    advice: Ranking | None = None  # once the coach has ranked the moves


class Payment(NamedTuple):
    """What one seat pays another when the game is settled."""

    payer: int
    payee: int
    points: int


class Match(Game):
    """The game that `saved` tells of, with all of its moves made."""

    def __init__(
        self, saved: SavedMatch, folder: Path, opponents: Sequence[LoadedPlayer] = ()
    ) -> None:
        """Without `opponents`, the saved moves can be looked at, but the game cannot go on."""
        super().__init__(saved.rules, seed=saved.seed)
        self.saved = saved
        self.folder = folder
        self.you = self.seating.index(YOUR_PLACE)  # your seat; `seating` has each seat's player
        player_names = [YOUR_NAME, *(opponent.name for opponent in saved.opponents)]
        self.names = [player_names[player] for player in self.seating]  # by seat
        self.your_decisions: list[YourDecision] = []
        self._decisions: list[list[Decision]] = [[] for _ in self.names]  # by seat
        self._opponents = opponents
        self._saving = threading.Lock()
        self._replay_saved_moves()

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Open the match in this folder, only to look at it. No strategy's code is run."""
        return cls(saved_match.load(folder), folder)

    def _replay_saved_moves(self) -> None:
        for place, move in enumerate(self.saved.moves):
            with reading(self.folder / SAVED_MATCH):
                if move not in self.legal_moves():
                    raise BadInput(f"Move {place} is not legal.")
            if self._opponents and self.seat != self.you:
                self._ask_again(move)
            self._make(move if self.phase == Phase.DISCARD else bool(move))

    def _ask_again(self, saved_move: int) -> None:
        """Put an old decision to the opponent who made it, and refuse one that has changed.

        Asking also brings the opponent's memory and random stream to where they were.
        """
        place = self._opponent_to_move()
        opponent = self._opponents[place]
        if opponent.move(self.view()) == saved_move:
            return
        as_saved = self.saved.opponents[place]
        if not (as_saved.source and has_same_files(as_saved.source, opponent.source)):
            raise BadInput(
                f"{as_saved.name} has changed since this game was played, and would have moved "
                "otherwise. Restore it, or start a new game."
            )

    def _opponent_to_move(self) -> int:
        """Return the mover's place among the opponents."""
        return self.seating[self._mover] - 1

    # Playing.

    @property
    def hand(self) -> int:
        """The hand that is being played, from 0; at the end of the game, the number of hands."""
        return len(self._ended)

    def decision(self) -> YourDecision | None:
        """Return the decision that you face, if the move is yours."""
        if self.seat != self.you:
            return None
        is_new = not self.your_decisions or self.your_decisions[-1].move is not None
        if is_new:
            self.your_decisions.append(self._new_decision())
        return self.your_decisions[-1]

    def _new_decision(self) -> YourDecision:
        view = self.view()
        discards = self.legal_moves() if self.phase == Phase.DISCARD else []
        return YourDecision(
            place=len(self._moves),
            view=view,
            position=self._position(),
            scene=self.scenes(self.hand)[-1],
            legal_moves=self.legal_moves(),
            leaves={card_name(card): deadwood(view.hand ^ bit(card)) for card in discards},
        )

    def _position(self) -> Position:
        boxes = self._sheet["boxes"][: self._seats].tolist()
        return position_of(self.view(), boxes)

    def answer(self, move: Choice) -> None:
        """Save your move, and make it. One that is not legal is refused, and changes nothing."""
        self._check_move(move)
        self.saved.moves.append(int(move))
        self.save()
        self._make(move)

    def let_others_play(self, hand: int) -> None:
        """Let the opponents move, until the move is yours or this hand is over."""
        try:
            while self.hand == hand and self.seat not in (None, self.you):
                move = self._opponents[self._opponent_to_move()].move(self.view())
                self.saved.moves.append(int(move))
                self._make(move)
        finally:
            self.save()
            record = {saved_match.RECORD: self.as_record().encode()}
            write_each(self.folder, record, quietly=True)

    def _make(self, move: Choice) -> None:
        if yours := self.decision():
            yours.move = move
        self._decisions[self._mover].append(Decision(self._position(), int(move)))
        self.play(move)

    def save(self) -> None:
        with self._saving:  # as the coach saves its verdicts from another thread
            saved_match.save(self.folder, self.saved)

    # What you may be shown. The opponent's cards in the hand in play are still secret.

    def log(self) -> DecisionLog:
        """Return every player's decisions, but for the opponents' in the hand in play."""
        seats = [self.seating.index(player) for player in range(self._seats)]
        names = narration.record_names(self.names, self.seating)
        shown = [self._shown_decisions(seat) for seat in seats]
        unjudged: list[list[Unjudged]] = [[] for _ in seats]
        for player, seat in enumerate(seats):
            for position, _ in self._decisions[seat][len(shown[player]) :]:
                turn = int(position.view.turn)
                phase = Phase(position.view.phase)
                unjudged[player].append(Unjudged(self.hand + 1, turn, phase, Gap.OWN_CARDS))
        return DecisionLog(
            source=str(self.folder),
            rules=self.rules,
            names=[normalised(names[seat]) for seat in seats],
            scores=[self.final_scores[seat] for seat in seats],
            winner=None if self.winner is None else self.seating[self.winner],
            decisions=shown,
            unjudged=unjudged,
        )

    def _shown_decisions(self, seat: int) -> list[Decision]:
        """Return all of your decisions, or those of another seat in the hands that have ended."""
        return [
            decision
            for decision in self._decisions[seat]
            if seat == self.you or decision.position.view.hand_number <= self.hand
        ]

    def payments(self) -> list[Payment]:
        """Return who pays whom, once the game has been won."""
        if self.winner is None:
            return []
        game: Any = self._game[0]
        balances = (
            Payment(payer, payee, owed(game.sheet, game.rules, payee, payer))
            for payer, payee in permutations(range(self._seats), 2)
        )
        return [payment for payment in balances if payment.points > 0]

    def ended_hands(self) -> Transcript:
        """Return the game without the hand in play."""
        game = self.transcript()
        return {**game, "players": self.names, "hands": game["hands"][: self.hand]}

    def scenes(self, hand: int) -> list[Scene]:
        """Return each step of this hand so far, as you may see it."""
        return list(scenes_of(self._with_your_draw(), hand, self.rules, self.you, self.seat))

    def as_record(self) -> str:
        """Write the game down, as you could have at a real table."""
        game = self._with_your_draw()
        game["players"] = self.names
        if not self.over:
            hide_cards(game["hands"][-1], viewer=self.you)
        lines = narration.record(game, self.rules, mover=self.seat)
        return "".join(f"{line}\n" for line in lines)

    def _with_your_draw(self) -> Transcript:
        """Return the transcript, which has only whole turns, with any card that you just drew."""
        game = self.transcript()
        if self.seat == self.you and self.phase == Phase.DISCARD:
            add_draw(game["hands"][-1], self.view())
        return game

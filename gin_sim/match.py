"""A `Game` in which you hold one seat and strategies the others. It is saved after every move."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from gin_sim.game import Game
from gin_sim.matches import played_game
from gin_sim.matches.played_game import SavedGame
from gin_sim.player import Choice, LoadedPlayer
from gin_sim.reports import narration
from gin_sim.simulator.engine.cards import bit
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.scoresheet import owed
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.scenes import FACE_DOWN, Scene, scenes_of
from gin_sim.simulator.history.transcripts import Transcript
from gin_sim.simulator.job.sources import has_same_files
from gin_sim.simulator.methods.advice.judge import Ranking
from gin_sim.simulator.methods.advice.position import Position, position_of
from gin_sim.simulator.methods.advice.verdicts import Mistake, Outlook
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.store.folder import PLAYED_GAME, reading
from gin_sim.simulator.store.ledger import write_each

YOU = "You"


@dataclass(eq=False)
class Decision:
    """One of yours, with all that you knew when you faced it."""

    place: int  # among the game's moves
    view: View
    boxes: list[int]
    scene: Scene
    leaves: dict[str, int]  # the deadwood after each legal discard
    move: Choice | None = None
    advice: Ranking | None = None

    @property
    def position(self) -> Position:
        return position_of(self.view, self.boxes)


class Match(Game):
    """With no `players` the saved moves can be looked at, but the game cannot go on."""

    def __init__(
        self, record: SavedGame, folder: Path, players: Sequence[LoadedPlayer] = ()
    ) -> None:
        super().__init__(record.rules, seed=record.seed)
        self.record, self.folder, self._players = record, folder, players
        self.you, self.decisions = self.seating.index(0), list[Decision]()
        self.names = [[YOU, *(each.name for each in record.opponents)][at] for at in self.seating]
        self._saving = threading.Lock()
        for place, move in enumerate(record.moves):
            with reading(folder / PLAYED_GAME):
                if move not in self.legal_moves():
                    raise BadInput(f"Move {place} is not legal.")
            if players and self.seat != self.you:
                self._ask_again(move)
            self._make(move if self.phase == Phase.DISCARD else bool(move))

    @property
    def hand(self) -> int:
        """The hand that is being played, from 0; at the end of the game, the number of hands."""
        return len(self._ended)

    def decision(self) -> Decision | None:
        """The one that you face, if the move is yours."""
        if self.seat != self.you:
            return None
        if not self.decisions or self.decisions[-1].move is not None:
            view, discards = self.view(), self.legal_moves() * (self.phase == Phase.DISCARD)
            leaves = {card_name(card): deadwood(view.hand ^ bit(card)) for card in discards}
            boxes, scene = self._sheet["boxes"][: self._seats].tolist(), self.scenes(self.hand)[-1]
            self.decisions.append(Decision(len(self._moves), view, boxes, scene, leaves))
        return self.decisions[-1]

    def answer(self, move: Choice) -> None:
        """Make one of your legal moves."""
        self.record.moves.append(int(move))
        self.save()
        self._make(move)

    def let_others_play(self, hand: int) -> None:
        """Until the move is yours, or this hand is over."""
        try:
            while self.hand == hand and self.seat not in (None, self.you):
                move = self._opponents_move()
                self.record.moves.append(int(move))
                self._make(move)
        finally:
            self.save()
            write_each(self.folder, {played_game.RECORD: self.written().encode()}, quietly=True)

    def _ask_again(self, move: int) -> None:
        """For the opponent's memory and its random stream, and to see that it has not changed."""
        at = self.seating[self.view().seat] - 1
        saved, now = self.record.opponents[at], self._players[at].source
        if self._opponents_move() != move and not (
            saved.source and has_same_files(saved.source, now)
        ):
            raise BadInput(
                f"{saved.name} has changed since this game was played, and would have moved "
                "otherwise. Restore it, or start a new game."
            )

    def _opponents_move(self) -> Choice:
        view = self.view()
        return self._players[self.seating[view.seat] - 1].move(view)

    def _make(self, move: Choice) -> None:
        if decision := self.decision():
            decision.move = move
        self.play(move)

    def save(self) -> None:
        with self._saving:
            played_game.save(self.folder, self.record)

    def ended_hands(self) -> Transcript:
        """The game without the hand in play, whose cards are still secret."""
        game = self.transcript()
        return {**game, "players": self.names, "hands": game["hands"][: self.hand]}

    @property
    def specs(self) -> list[str]:
        return [played_game.spec_of(each, self.folder) for each in self.record.opponents]

    def verdicts(self) -> list[tuple[Outlook, Mistake | None] | None]:
        """For each of your decisions, if it has been reviewed."""
        outlooks, mistakes = self.record.outlooks, self.record.verdicts
        places = (decision.place for decision in self.decisions)
        return [(outlooks[at], mistakes.get(at)) if at in outlooks else None for at in places]

    def payments(self) -> list[tuple[int, int, int]]:
        """Who pays whom how much, by seat, once the game has been won."""
        game: Any = self._game.view(np.recarray)[0]
        pairs = permutations(range(self._seats), 2) if self.winner is not None else ()
        owing = ((payer, to, owed(game.sheet, game.rules, to, payer)) for payer, to in pairs)
        return [payment for payment in owing if payment[-1] > 0]

    def written(self) -> str:
        """The game as a record. The hand in play has only the cards that you have seen."""
        game = self._so_far()
        for hand in game["hands"][self.hand :]:
            hand["first_cards"] *= hand["first"] == self.you
            hand["dealer_cards"] *= hand["dealer"] == self.you
            for turn in hand["turns"]:
                if turn["seat"] != self.you and turn["from"] == "stock":
                    turn["drew"] = FACE_DOWN
        game["players"] = self.names
        return "\n".join([*narration.record(game, self.rules, mover=self.seat), ""])

    def scenes(self, hand: int) -> list[Scene]:
        """The hand so far, as you may see it."""
        return list(scenes_of(self._so_far(), hand, self.rules, self.you, self.seat))

    def _so_far(self) -> Transcript:
        game = self.transcript()
        if self.seat == self.you and self.phase == Phase.DISCARD:
            view = self.view()  # a transcript has only whole turns
            game["hands"][-1]["turns"].append(
                {
                    "seat": self.you,
                    "from": "pile" if view.taken == view.drawn else "stock",
                    "drew": card_name(view.drawn),
                    "discard": None,
                }
            )
        return game

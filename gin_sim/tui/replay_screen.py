"""Step forwards and back through games, with every card face up."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from gin_sim.matches import saved_match
from gin_sim.matches.match import Match
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.scenes import Scene, scenes_of
from gin_sim.simulator.history.transcripts import Transcript
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notes import command_line
from gin_sim.tui.app import need_terminal, show
from gin_sim.tui.phrases import Company
from gin_sim.tui.table_screen import Key, TableScreen


class ReplayScreen(TableScreen):
    def __init__(
        self, games: Sequence[Transcript], rules: RuleBook, who: Company | None = None
    ) -> None:
        """`who` names the players, if their transcripts should not."""
        super().__init__(rules, Company([]))
        self._games, self._who = games, who
        self._scenes: list[Scene] = []
        self._open_game(0)

    def _open_game(self, place: int) -> None:
        self._place, self._game = place, self._games[place]
        self.who = self._who or Company(self._game["players"])
        self._open_hand(0)

    def _open_hand(self, hand: int, step: int = 0) -> None:
        self._scenes = list(scenes_of(self._game, hand, self.rules, None))
        self._hand, self._step = hand, step % len(self._scenes)
        self.scene = self._scenes[self._step]

    def _move(self, by: int) -> None:
        if 0 <= self._step + by < len(self._scenes):
            self._step += by
            self.scene = self._scenes[self._step]
        elif 0 <= self._hand + by < len(self._game["hands"]):
            self._open_hand(self._hand + by, min(by, 0))

    def _leap(self, by: int) -> None:
        """To this hand's deal or its ending, and from there to the next such."""
        end = 0 if by < 0 else len(self._scenes) - 1
        self._move(end - self._step or by)

    def prompt(self) -> str:
        hands, steps = len(self._game["hands"]), len(self._scenes)
        return (
            f"Game {self._game['game']}, hand {self._hand + 1} of {hands}, "
            f"step {self._step + 1} of {steps}."
        )

    def keys(self) -> list[Key]:
        place, count = self._place, len(self._games)
        games = [
            Key("p", "", partial(self._open_game, (place - 1) % count)),
            Key("n", "Previous, next game", partial(self._open_game, (place + 1) % count)),
        ]
        return [
            Key("left", "", partial(self._move, -1)),
            Key("right", "Step", partial(self._move, 1)),
            Key("up", "", partial(self._leap, -1)),
            Key("down", "Deal, showdown", partial(self._leap, 1)),
            *games * (count > 1),
            *[Key("escape", "Back to the table", self.dismiss)]
            * (self.app.screen_stack[1] is not self),
            Key("q", "Quit", self.app.exit),
        ]


def screen_for(source: Any, games: str | None, **options: Any) -> ReplayScreen:
    """For the folder of a game that you played, or else for whatever `gin_sim.replay` takes."""
    if not saved_match.is_in(source):
        from gin_sim.commands.replay import replay

        found = replay(source, games, **options)
        if not found:
            raise BadInput("No game has been played yet. Go on with `gin-sim resume`.")
        return ReplayScreen(found, found.rules)
    if games or any(value not in (None, (), False, "0", "all") for value in options.values()):
        raise BadInput("This folder holds one game, with its own seed and rules. Give no options.")
    match = Match.load(Path(source))
    if not match.hand:
        raise BadInput(
            f"No hand of this game has ended. To go on: {command_line('play', Path(source))}"
        )
    return ReplayScreen([match.ended_hands()], match.rules, Company(match.names, match.you))


def watch(source: Any, games: str | None, **options: Any) -> None:
    need_terminal("leave out --watch")
    show(screen_for(source, games, **options))

"""Step forwards and back through games, with every card face up that is known.

Each *step* of a hand is one scene: the deal, a pass, a draw, a discard or the ending.
"""

from collections.abc import Callable, Sequence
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

_DEFAULTS = (None, (), False, "0", "all")  # of the options of `replay`, when they are not given


class ReplayScreen(TableScreen):
    def __init__(
        self,
        games: Sequence[Transcript],
        rules: RuleBook,
        who: Company | None = None,
        rules_at: Callable[[int], RuleBook] | None = None,
    ) -> None:
        """`who` names the players, if their transcripts should not.

        `rules_at` gives the rules of the game at each place, if they may differ.
        """
        super().__init__(rules, Company([]))
        self._games = games
        self._given_names = who
        self._rules_at = rules_at
        self._open_game(0)

    def _open_game(self, place: int) -> None:
        """Show the first deal of one of the games. They go round, from the last to the first."""
        self._place = place % len(self._games)
        self._game = self._games[self._place]
        if self._rules_at:
            self.rules = self._rules_at(self._place)
        self.who = self._given_names or Company(self._game["players"])
        self._open_hand(0)

    def _open_hand(self, hand: int, at_its_end: bool = False) -> None:
        self._hand = hand
        self._scenes: list[Scene] = list(scenes_of(self._game, hand, self.rules, None))
        self._go_to(len(self._scenes) - 1 if at_its_end else 0)

    def _go_to(self, step: int) -> None:
        self._step = step
        self.scene = self._scenes[step]

    def _move(self, direction: int) -> None:
        """Take one step back (-1) or forwards (1), into another hand if need be."""
        if 0 <= self._step + direction < len(self._scenes):
            self._go_to(self._step + direction)
        elif 0 <= self._hand + direction < len(self._game["hands"]):
            self._open_hand(self._hand + direction, at_its_end=direction < 0)

    def _leap(self, direction: int) -> None:
        """Go back to this hand's deal or on to its ending, or from there to the adjoining hand."""
        edge = 0 if direction < 0 else len(self._scenes) - 1
        if self._step == edge:
            self._move(direction)
        else:
            self._go_to(edge)

    def prompt(self) -> str:
        hand = self._game.get("hand") or f"{self._hand + 1} of {len(self._game['hands'])}"
        step = f"{self._step + 1} of {len(self._scenes)}"
        number = self._game["game"] + ("record" in self._game)  # whose writer counts from 1
        return f"Game {number}, hand {hand}, step {step}."

    def keys(self) -> list[Key]:
        keys = [
            Key("left", "", partial(self._move, -1)),
            Key("right", "Step", partial(self._move, 1)),
            Key("up", "", partial(self._leap, -1)),
            Key("down", "Deal, showdown", partial(self._leap, 1)),
        ]
        if len(self._games) > 1:
            keys.append(Key("p", "", partial(self._open_game, self._place - 1)))
            keys.append(Key("n", "Previous, next game", partial(self._open_game, self._place + 1)))
        first_screen = self.app.screen_stack[1]  # above Textual's own blank one
        if self is not first_screen:
            keys.append(Key("escape", "Back to the table", self.dismiss))
        return [*keys, Key("q", "Quit", self.app.exit)]


def screen_for(source: Any, games: str | None, **options: Any) -> ReplayScreen:
    """Make the screen for a folder that `play` saved, or for whatever `gin_sim.replay` takes."""
    if saved_match.is_in(source):
        if games or any(value not in _DEFAULTS for value in options.values()):
            raise BadInput(
                "This folder holds one game, with its own seed and rules. Give no options."
            )
        return _screen_for_match(Path(source))

    from gin_sim.commands.replay import replay

    replayed = replay(source, games, **options)
    if not replayed:
        raise BadInput("No game has been played yet. Go on with `gin-sim resume`.")
    return ReplayScreen(replayed, replayed.rules, rules_at=lambda place: replayed[place:].rules)


def _screen_for_match(folder: Path) -> ReplayScreen:
    match = Match.load(folder)
    if not match.hand:
        raise BadInput(f"No hand of this game has ended. To go on: {command_line('play', folder)}")
    return ReplayScreen([match.ended_hands()], match.rules, Company(match.names, match.you))


def watch(source: Any, games: str | None, **options: Any) -> None:
    need_terminal("leave out --watch")
    show(screen_for(source, games, **options))

"""What both environments share: the spaces, and a `Game` that takes actions and gives rewards."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from gin_sim.game import Game
from gin_sim.player import LoadedPlayer
from gin_sim.rl.encoding import MOVES, Observation, observe_seat
from gin_sim.simulator.engine.bindings import MOST_MOVES, play_until
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.observations import LEAVE, PLAY_ON, SIZE
from gin_sim.simulator.notation import card_name, spelled

_NO = {Phase.OFFER: LEAVE, Phase.DRAW: LEAVE, Phase.KNOCK: PLAY_ON}  # and yes is the next action


def observation_space() -> spaces.Dict:
    mask = spaces.Box(0, 1, (len(MOVES),), np.int8)
    return spaces.Dict(observation=spaces.Box(0, 1, (SIZE,), np.float32), action_mask=mask)


def action_space() -> "spaces.Discrete[Any]":
    return spaces.Discrete(len(MOVES))


def read_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise BadInput(f"There is no render_mode '{mode}'. Choose ansi, or leave it out.")
    return mode


class Episode(Game):
    """A game for agents. Strategies may play for all but the first of `run`'s SPECs."""

    _against: Sequence[LoadedPlayer] = ()

    def next(self, seed: int | None, against: Sequence[LoadedPlayer] = ()) -> "Episode":
        """Game 0 of the seed if one is given, and otherwise the game after this one."""
        episode = self.copy() if seed is None else Episode(self._rules, seed=seed)
        episode._seat(against)
        episode._begin(self.number + 1 if seed is None else 0)
        return episode

    def _seat(self, against: Sequence[LoadedPlayer]) -> None:
        self._against = against
        for at, player in enumerate(against, 1):
            self._setup["policies"][0, at] = player.policy[0]
            self._game["seats"]["policy"][0, self.seating.index(at)] = player.policy[0]

    def _seated(self) -> dict[int, LoadedPlayer]:
        if not any(player.may_stall for player in self._against):  # which saves a step's time
            return self._listeners
        seating = self.seating
        others = {seating.index(at): player for at, player in enumerate(self._against, 1)}
        return self._listeners | others

    def observe(self, seat: int) -> Observation:
        return observe_seat(self._game, seat)

    def act(self, action: int) -> bool:
        """Take the action if it is legal, and say whether it was."""
        move = MOVES[action]
        if action < LEAVE:
            is_legal = self._phase is Phase.DISCARD and self._legal >> move & 1 == 1
        else:
            is_legal = action - move == _NO.get(self._phase)
        if is_legal:
            self._step(int(move))
        return is_legal

    def play_until(self, seat: int) -> None:
        """Let the strategies play, until this seat is to move or the game is over."""
        moves = np.empty(MOST_MOVES, np.uint8)
        while self._legal and self._mover != seat:
            count, status = self._with_players(play_until, seat, moves)
            self._moves += moves[:count].tolist()
            self._reach_decision(status)

    def reward(self, seat: int) -> float:
        """The winner gets 1, and the others share a loss of 1."""
        if self.winner is None:
            return 0.0
        return 1.0 if seat == self.winner else -1 / (self._seats - 1)

    def as_text(self) -> str:
        if self.over:
            return repr(self)
        view = self.view()
        cards = f"{spelled(view.hand)} (deadwood {view.deadwood})"
        return f"{self!r}\n  hand         {cards}\n  top discard  {card_name(view.top_discard)}"

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"against": self._against}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._seat(state["against"])

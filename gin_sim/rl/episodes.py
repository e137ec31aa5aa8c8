"""What the environments share: the spaces, and a `Game` that takes actions and gives rewards."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces

from gin_sim.game import Game
from gin_sim.player import LoadedPlayer
from gin_sim.request.specs import Spec, listed
from gin_sim.rl.encoding import MOVES, Observation, observe_seat
from gin_sim.simulator.engine.bindings import MOST_MOVES, Status, play_until
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.history.observations import SIZE, legal_actions
from gin_sim.simulator.job.manifest import MOST_SEED, fill_seats
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.agents import Reward, final_reward, hand_balance
from gin_sim.simulator.notation import card_name, spelled


def observation_space() -> spaces.Dict:
    mask = spaces.Box(0, 1, (len(MOVES),), np.int8)
    return spaces.Dict(observation=spaces.Box(0, 1, (SIZE,), np.float32), action_mask=mask)


def action_space() -> "spaces.Discrete[Any]":
    return spaces.Discrete(len(MOVES))


def read_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise BadInput(f"There is no render_mode '{mode}'. Choose ansi, or leave it out.")
    return mode


def read_reward(name: str) -> Reward:
    names = [each.name.lower() for each in Reward]
    if str(name).lower() not in names:
        raise BadInput(f"There is no reward '{name}'. {suggest(str(name), names)}")
    return Reward[name.upper()]


def opponents(against: Spec | Sequence[Spec], rules: RuleBook) -> list[LoadedPlayer]:
    return list(map(LoadedPlayer, fill_seats(listed(against), rules)))


def drawn_seeds(random: np.random.Generator, how_many: int) -> list[int]:
    return random.integers(MOST_SEED, size=how_many).tolist()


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
        if is_legal := legal_actions(int(self._phase), self._legal) >> action & 1 == 1:
            self._step(int(MOVES[action]))
        return is_legal

    def play_until(self, seat: int) -> None:
        """Let the strategies play, until this seat is to move or the game is over."""
        moves = np.empty(MOST_MOVES, np.uint8)
        while self._legal and self._mover != seat:
            count, status = self._with_players(play_until, seat, moves)
            self._moves += moves[:count].tolist()
            self._reach_decision(status)

    def earned(self, seat: int, reward: Reward) -> float:
        """All of the seat's rewards in this game so far."""
        if reward is Reward.HANDS:
            return float(self._balances[seat])
        return 0.0 if self._legal else final_reward(self._game, seat, int(reward))

    def _begin(self, number: int) -> None:
        self._balances = [0] * self._seats  # of the points of hands
        super()._begin(number)

    def _next_hand(self) -> Status:
        hand = self._hand
        # numba is slow to take numpy's numbers.
        winner, first, dealer = (int(hand[name]) for name in ("winner", "first", "dealer"))
        balance = partial(hand_balance, winner, int(hand["showdown"]["points"]), first, dealer)
        self._balances = [it + balance(at) for at, it in enumerate(self._balances)]
        return super()._next_hand()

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

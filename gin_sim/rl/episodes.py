"""What the environments share: the spaces, and a `Game` that takes actions and gives rewards."""

from collections.abc import Sequence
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
    names = [reward.name.lower() for reward in Reward]
    if str(name).lower() not in names:
        raise BadInput(f"There is no reward '{name}'. {suggest(str(name), names)}")
    return Reward[name.upper()]


def opponents(against: Spec | Sequence[Spec], rules: RuleBook) -> list[LoadedPlayer]:
    """Load a strategy for each seat but the agent's."""
    return [LoadedPlayer(spec) for spec in fill_seats(listed(against), rules)]


def drawn_seeds(random: np.random.Generator, how_many: int) -> list[int]:
    return random.integers(MOST_SEED, size=how_many).tolist()


class Episode(Game):
    """A game for agents, in which strategies may play for every player but player 0.

    The cut decides which seat each player has, and `seating` gives the player in each seat.
    """

    _against: Sequence[LoadedPlayer] = ()  # players 1 and up

    def next(self, seed: int | None, against: Sequence[LoadedPlayer] = ()) -> "Episode":
        """Return game 0 of the seed if one is given, and otherwise the game after this one."""
        if seed is None:
            episode = self.copy()
            number = self.number + 1
        else:
            episode = Episode(self._rules, seed=seed)
            number = 0
        episode._seat(against)
        episode._begin(number)
        return episode

    def _seat(self, against: Sequence[LoadedPlayer]) -> None:
        """Let these strategies play for players 1 and up, in this game and in those to come."""
        self._against = against
        for player, opponent in enumerate(against, 1):
            seat = self.seating.index(player)
            self._setup["policies"][0, player] = opponent.policy[0]
            self._game["seats"]["policy"][0, seat] = opponent.policy[0]

    def _seated(self) -> dict[int, LoadedPlayer]:
        """Return, by seat, the strategies that the engine calls and that must be watched."""
        if not any(opponent.may_stall for opponent in self._against):  # which saves a step's time
            return self._listeners
        seating = self.seating
        opponents_by_seat = {
            seating.index(player): opponent for player, opponent in enumerate(self._against, 1)
        }
        return self._listeners | opponents_by_seat

    def observe(self, seat: int) -> Observation:
        return observe_seat(self._game, seat)

    def act(self, action: int) -> bool:
        """Take the action if it is legal, and say whether it was."""
        legal = legal_actions(int(self._phase), self._legal)  # a bit for each
        is_legal = (legal >> action) & 1 == 1
        if is_legal:
            self._step(int(MOVES[action]))
        return is_legal

    def play_until(self, seat: int) -> None:
        """Let the strategies play, until this seat is to move or the game is over."""
        moves = np.empty(MOST_MOVES, np.uint8)
        while not self.over and self._mover != seat:
            count, status = self._with_players(play_until, seat, moves)  # within one hand
            self._moves += moves[:count].tolist()
            self._reach_decision(status)

    def earned(self, seat: int, reward: Reward) -> float:
        """Return the sum of the seat's rewards in this game so far."""
        if reward is Reward.HANDS:
            return float(self._balances[seat])
        return final_reward(self._game, seat, int(reward)) if self.over else 0.0

    def _begin(self, number: int) -> None:
        self._balances = [0] * self._seats  # each seat's points for hands, less its opponents'
        super()._begin(number)

    def _next_hand(self) -> Status:
        """Add the hand that has ended to the balances, and go on as any game does."""
        # As plain ints, since numba is slow to take numpy's numbers.
        winner = int(self._hand["winner"])
        points = int(self._hand["showdown"]["points"])
        first = int(self._hand["first"])
        dealer = int(self._hand["dealer"])
        self._balances = [  # a new list, as a copy of this game shares the old one
            balance + hand_balance(winner, points, first, dealer, seat)
            for seat, balance in enumerate(self._balances)
        ]
        return super()._next_hand()

    def as_text(self) -> str:
        """Return the position as the seat that is to move sees it."""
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

"""A survey is one part of the judge's work: measure the table, guess a hand, and play lines out.

The *asker* is the player whose decision is judged, and is player 0 at the table. A *line* is one
way to play the rest of the asker's turn. Each survey has its own seed, measurements and game, so
surveys share no noise, and may work on different threads.
"""

import copy
from typing import Any

import numpy as np

from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.records import Floats, Ints, blank, blanks
from gin_sim.simulator.job.manifest import derived_seed
from gin_sim.simulator.methods.advice import opponent_model, play_outs
from gin_sim.simulator.methods.advice.hidden_hands import WatchedTurn, watch
from gin_sim.simulator.methods.advice.lines import Line, starting_view
from gin_sim.simulator.methods.advice.play_outs import Deals, Valuer
from gin_sim.simulator.methods.advice.position import Position, copy_of, with_whole_pile
from gin_sim.simulator.methods.advice.tales import MOST_TALES, Tale
from gin_sim.simulator.methods.position_values import measure_hands, starting_with
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.policies import fill_policy
from gin_sim.simulator.runner.seated_table import SeatedTable

# The watcher sits in the asker's place while the opponent is watched. It is quick, and can be told
# not to knock, so that the late turns of a hand are seen too.
WATCHER = "expert"
WAIT_FOR_GIN = {"limit": 0}
MOST_WATCHED = 800  # hands
TURNS_A_HAND = 16  # the room that is kept for the watcher's turns, for each hand
# A survey measures few hands, so each band of scores borrows this many times the usual number of
# results from the bands near it.
BORROWING = 4


class Survey:
    """One of the judge's independent parts, with its own measurements of the table at one score.

    Call `measure` once, `guess` for each position, and then `deal` and `play` as often as needed.
    """

    def __init__(self, seated: SeatedTable, number: int) -> None:
        self._seed = derived_seed(seated.seed, f"batch {number}")  # this text fixes a seed's deals
        self._game = blank(GameState)
        self.seated = copy.copy(seated)
        self.seated.game = self._game
        # At one score, the worth of an ending depends only on who plays the hand, and who deals.
        self._seating: tuple[int, ...] = ()

    def measure(self, view: View, hands: int) -> None:
        """Play so many hands to learn what scores are worth, and more to watch the opponent."""
        self._results = measure_hands(
            self.seated, hands, self._seed, self._game, borrowing=BORROWING
        )
        self._hands_watched = min(hands, MOST_WATCHED)
        self._watched_turns = self._watch_opponent(view)

    def _watch_opponent(self, view: View) -> Any:
        """Return the watcher's turns against the opponent. Each moves first in half the hands."""
        turns = blanks(WatchedTurn, self._hands_watched * TURNS_A_HAND)
        filled = 0
        for first, dealer in ((0, 1), (1, 0)):
            setup: Any = starting_with(self.seated.setup, first, dealer, self._seed)
            askers_policy = setup.policies[0]
            fill_policy(askers_policy, catalogue.find(WATCHER), WAIT_FOR_GIN, False)
            filled += watch(setup, self._game, view, self._hands_watched // 2, turns[filled:])
        return turns[:filled]

    def guess(
        self, position: Position, hands: int, look: int, line_up: int = opponent_model.LINE_UP
    ) -> opponent_model.Guess:
        """Take up a position, and guess about so many hands for its opponent.

        Each number of `look` gives its own guesses and deals for the same position.
        """
        self._random = np.random.default_rng([self._seed, position.view.hand, look])
        seating = position.view.seat, position.view.opponent, position.view.dealer
        if seating != self._seating:
            self._seating = seating
            self._known_endings = np.zeros(play_outs.ENDINGS_SHAPE)
        self._guess = opponent_model.guess(
            self._watched_turns,
            position,
            turns_kept=self._hands_watched // 2,
            hands=hands,
            line_up=line_up,
            random=self._random,
        )
        return self._guess

    def deal(self, how_many: int) -> Ints:
        """Return hands for the opponent, drawn from the last guess by their chances.

        This is systematic sampling: the marks are evenly spaced, from one random start.
        """
        marks = (np.arange(how_many) + self._random.random()) / how_many
        boundaries = self._guess.chances.cumsum()[:-1]
        return self._guess.hands[np.searchsorted(boundaries, marks)]

    def play(self, position: Position, lines: list[Line], hands: Ints, horizon: int) -> Floats:
        """Play each line against each of the opponent's hands, for `horizon` of the asker's turns.

        The result has the shape (lines, hands, *NOTES_SHAPE), which play_outs.py explains. If the
        hands are played to their end, the survey keeps their `tales`, by line and hand.
        """
        view = starting_view(with_whole_pile(position.view))
        deals = Deals(
            hands=hands,
            shuffles=self._random.integers(2**63, size=len(hands)),
            unseen=position.unseen,
            burial_rates=self._guess.burial_rates,
            last_turn=view.turn + horizon,
        )
        moves = np.full((len(lines), play_outs.LONGEST_LINE), play_outs.NO_MOVE, np.int64)
        for row, line in enumerate(lines):
            moves[row, : len(line.moves)] = line.moves
        play_outs.seat_players(self._game, view, self.seated.setup)
        told = min(len(hands), MOST_TALES) if horizon >= MOST_TURNS else 0
        self.tales = blanks(Tale, len(lines) * told).reshape(len(lines), told)
        return play_outs.play_lines(moves, view, deals, self._valuer(), self._game, self.tales)

    def stake(self, position: Position) -> Floats:
        """Return, by `Figure`, what a usual win of this hand is worth less a usual loss of it."""
        play_outs.seat_players(self._game, position.view, self.seated.setup)
        return play_outs.hand_stake(copy_of(position.view), self._valuer(), self._game)

    def _valuer(self) -> Valuer:
        return Valuer(play_outs.NETWORK, self._results, self._seed, self._known_endings)

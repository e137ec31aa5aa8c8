"""The game in Python, one move at a time. It holds no rule: every move is the engine's step.

The engine's state is one block of bytes. A player is handed a copy of its *view*, which is what it
may know, and whatever it writes there is copied into the state before the move. A *listener* is a
strategy with an `after_hand`, which the engine calls when a hand of its seat ends.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from gin_sim.player import Choice, LoadedPlayer
from gin_sim.request.options import RuleChanges, RulesSource, fixed_rules, read_seed
from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.engine.bindings import Status, begin_game, make_move, next_hand, show
from gin_sim.simulator.engine.blocks import Setup
from gin_sim.simulator.engine.cards import DECK, each
from gin_sim.simulator.engine.state import GameState, Hand
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.history.transcripts import Transcript, game_transcript, seat_or_none
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.job.manifest import MOST_GAMES
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import card_name, read_value, spelled
from gin_sim.simulator.plugins.python_view import PythonView, python_view
from gin_sim.simulator.runner.questions import Question, guarded, moment_of, seat_deciding
from gin_sim.simulator.runner.seated_table import new_setup
from gin_sim.simulator.runner.threads import Result

PICKLE_FORMAT = 1
_PRIVATE = ("memory", "float_memory", "random_state")  # the fields of a view that a player writes
_NO_FUNCTION = 0  # as the address of a seat's `after_hand`, it tells the engine to call nothing
_PHASES = list(Phase)
_QUESTIONS = {
    Phase.OFFER: "whether to take the upcard",
    Phase.DRAW: "whether to take the top discard",
    Phase.KNOCK: "whether to knock",
}


class Game:
    """A game that you play one move at a time, for every seat.

    A *move* is what a strategy would return: True or False for a draw or a knock, and a card for a
    discard. In the first hand seat 0 moves first, seat 1 deals, and seat 2 sits out.

    Args:
        rules: A preset's name, a TOML file, or a dict like such a file. The default is cutthroat.
        rule: Changes to those rules, such as `{"target": 150}`.
        seed: Decides the decks and the players' random streams. It is random if left out.
        number: Which game of that seed, counting from 0 as `run --seating cut` does.

    Example:
        >>> import gin_sim
        >>> game = gin_sim.Game(rules="club", seed=1)
        >>> while not game.over:
        ...     game.play(gin_sim.ask("simple", game.view()))
        >>> game.winner, game.scores
        (2, [72, 93, 125])
    """

    def __init__(
        self,
        rules: RulesSource | None = None,
        *,
        rule: RuleChanges | None = None,
        seed: int | str | None = None,
        number: int | str = 0,
    ) -> None:
        number = int(read_value(str(number), int, "A game's number"))
        if not 0 <= number < MOST_GAMES:
            raise BadInput(f"There is no game {number}. They count from 0 to {MOST_GAMES - 1}.")
        self._rules = fixed_rules(rules, rule)
        self._seed = read_seed(seed)
        self._seats = int(self._rules["players"])
        setup: Any = new_setup(self._rules, self._seed, tuple(range(self._seats)))
        self._setup: Any = np.frombuffer(bytearray(setup.tobytes()), layout(Setup))
        self._begin(number)

    def _begin(self, number: int) -> None:
        """Deal the first hand of the game that has this number."""
        self._hold(bytearray(layout(GameState).itemsize))
        self._moves: list[int] = []
        self._ended: list[bytes] = []  # each finished `Hand`
        self._listeners: dict[int, LoadedPlayer] = {}  # by seat
        self._have_moved = 0  # a bit for each seat
        self._reach_decision(begin_game(self._game, self._setup, number))

    def _hold(self, state: bytearray) -> None:
        """Take these bytes as the engine's state. Its parts are slow to look up, so keep them."""
        self._state = state
        self._game: Any = np.frombuffer(state, layout(GameState))  # an array of one
        self._hand = self._game["hand"][0]
        self._sheet = self._game["sheet"][0]
        self._views = self._game["seats"]["player_view"][0]
        self._view_bytes = [
            self._views[seat : seat + 1].view(np.uint8).data for seat in range(self._seats)
        ]
        self._shown: Any = None  # the view that was handed out for this decision, if one was
        self._shown_bytes = bytearray()  # of which that view is made

    # The engine's steps.

    def _step(self, move: int) -> None:
        """Make a move that is known to be legal."""
        self._keep_writes_to_view()
        self._shown = None
        self._moves.append(move)
        self._have_moved |= 1 << self._mover
        self._reach_decision(make_move(self._game, move))

    def _keep_writes_to_view(self) -> None:
        """Copy into the engine's state what the player has written in the view it was handed."""
        if self._shown is not None:
            self._view_bytes[self._mover][:] = self._shown_bytes

    def _reach_decision(self, status: Status) -> None:
        """Note what the engine asks next, dealing new hands until it asks or the game is over."""
        self._legal, self._mover, phase, hand_has_ended = status
        while hand_has_ended:
            self._ended.append(self._hand.tobytes())
            self._legal, self._mover, phase, hand_has_ended = self._next_hand()
        self._phase = _PHASES[phase]

    def _next_hand(self) -> Status:
        """Score the hand, tell the listeners, and deal another.

        If a listener fails, the step is taken again with no listeners before the failure is raised,
        so that the game can go on.
        """
        before = self._state.copy()
        try:
            return self._with_players(next_hand)
        except JobFailed:
            self._state[:] = before
            self._game["seats"]["policy"]["after_hand"] = _NO_FUNCTION
            self._listeners = {}
            self._reach_decision(next_hand(self._game))
            raise

    # The strategies that the engine calls by itself.

    def _seated(self) -> dict[int, LoadedPlayer]:
        """Return those strategies, by seat."""
        return self._listeners

    def _with_players(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Run a function of the engine that may call them, and watch any that might not return."""
        if not any(player.may_stall for player in self._seated().values()):
            return work(self._game, *arguments)

        def question() -> Question:
            seat = seat_deciding(self._game[0])
            return self._seated()[seat].question(python_view(self._views[seat]))

        step = partial(work, self._game, *arguments)
        return guarded(step, question, lambda: moment_of(self._game[0]))

    def _introduce(self, player: LoadedPlayer, view: View) -> None:
        """Make a strategy the mover's listener, as `ask` is about to put this view to it."""
        seat = self._mover
        is_current_view = view is self._shown
        if not is_current_view or self._listeners.get(seat) is player:
            return
        if self._has_missed_hands(seat):
            self._tell_missed_hands(seat, player)
        self._tell(seat, player)

    def _has_missed_hands(self, seat: int) -> bool:
        """Tell whether a hand of this seat's ended before the seat's first decision."""
        has_moved = self._have_moved >> seat & 1
        if has_moved or seat in self._listeners:
            return False
        hands = np.frombuffer(b"".join(self._ended), layout(Hand))
        return seat in hands["first"] or seat in hands["dealer"]

    def _tell_missed_hands(self, seat: int, player: LoadedPlayer) -> None:
        """Play the game so far again with this listener, and give it the memory that results."""
        replayed = Game(self._rules, seed=self._seed, number=self.number)
        replayed._tell(seat, player)
        for move in self._moves:
            replayed._step(move)
        for field in _PRIVATE:
            self._shown[field] = replayed._views[field][seat]

    def _tell(self, seat: int, player: LoadedPlayer) -> None:
        """From now on, tell this strategy how the seat's hands end."""
        self._listeners[seat] = player
        self._game["seats"]["policy"][0, seat] = player.policy[0]

    # What users see.

    @property
    def rules(self) -> RuleBook:
        """Every rule's value, by name."""
        return dict(self._rules)

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def number(self) -> int:
        return int(self._sheet["number"])

    @property
    def over(self) -> bool:
        return not self._legal

    @property
    def seat(self) -> int | None:
        """The seat that is to move, or None when the game is over."""
        return self._mover if self._legal else None

    @property
    def phase(self) -> Phase:
        """The question that it is asked, or `Phase.OVER` when the game is over."""
        return self._phase

    @property
    def seating(self) -> list[int]:
        """By seat, which of `run`'s SPECs the cut puts there."""
        return self._sheet["players"][: self._seats].tolist()

    @property
    def scores(self) -> list[int]:
        """By seat, before the closing bonuses."""
        return self._sheet["scores"][: self._seats].tolist()

    @property
    def final_scores(self) -> list[int]:
        """By seat, with the closing bonuses. There are none until somebody has won."""
        return self._sheet["final_scores"][: self._seats].tolist() if self.over else self.scores

    @property
    def winner(self) -> int | None:
        """The seat that has won, if any has."""
        return seat_or_none(self._sheet["winner"])

    def view(self) -> View:
        """Return what the seat that is to move can see.

        It is safe to keep, as later moves do not change it. What is written in its memory and
        random stream before the next move stays with that seat.
        """
        if self._shown is None:
            self._refuse_if_over()
            show(self._game)
            self._shown_bytes = bytearray(self._view_bytes[self._mover])
            self._shown = PythonView.from_buffer(self._shown_bytes)
            self._shown.introduce_to_game = self._introduce
        return self._shown

    def legal_moves(self) -> list[Choice]:
        """Return `[False, True]`, or the cards that may be discarded, or none at the end."""
        if self._phase is Phase.DISCARD:
            return list(each(self._legal))
        return [False, True] if self._legal else []

    def play(self, move: Choice) -> None:
        """Make the move for the seat that is to move, and go on to the next decision.

        Args:
            move: One of `legal_moves()`. Anything else raises `BadInput` and changes nothing.
        """
        self._check_move(move)
        self._step(int(move))

    def _check_move(self, move: Choice) -> None:
        """Refuse a move that is not legal, or is not of the type that the question takes."""
        self._refuse_if_over()
        is_yes_or_no = isinstance(move, bool | np.bool_)
        if self._phase is Phase.DISCARD:
            is_number = isinstance(move, int | np.integer) and not is_yes_or_no
            is_legal = is_number and move >= 0 and self._legal >> int(move) & 1
            if not is_legal:
                raise self._illegal_discard(int(move) if is_number else None, move)
        elif not is_yes_or_no:
            raise BadInput(
                f"Seat {self._mover} is asked {_QUESTIONS[self._phase]}. "
                f"Play True or False, not {move!r:.40}."
            )

    def _refuse_if_over(self) -> None:
        if not self._legal:
            raise BadInput("The game is over, so nobody is to move. Start another Game.")

    def _illegal_discard(self, card: int | None, move: object) -> BadInput:
        if card is None or card not in each(DECK):
            problem = f"must discard a card, such as gin_sim.card('7h'), not {move!r:.40}"
        elif card == self._hand["taken"]:
            problem = f"has just taken {card_name(card)} from the pile, and must keep it"
        else:
            problem = f"does not hold {card_name(card)}"
        return BadInput(f"Seat {self._mover} {problem}. It may discard {spelled(self._legal)}.")

    def transcript(self) -> Transcript:
        """Return the game so far, hidden cards and all, as `replay --format json` prints it.

        A hand that is still being played comes last, with the outcome `unfinished`.
        """
        ended_or_not = self._ended if self.over else [*self._ended, self._hand.tobytes()]
        hands: Any = np.frombuffer(b"".join(ended_or_not), layout(Hand))
        names = [f"player_{seat}" for seat in range(self._seats)]
        transcript = game_transcript(self._sheet, names, hands)
        transcript["final_scores"] = self.final_scores
        return transcript

    def copy(self) -> Self:
        """Return a game that plays on by itself, with the same hidden cards and decks to come."""
        self._keep_writes_to_view()  # the twin's state must include those writes
        # The twin first shares every attribute, and then gets its own copy of those that change.
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._hold(self._state.copy())  # this also points `_game` and its parts at the new bytes
        twin._moves = self._moves.copy()
        twin._ended = self._ended.copy()
        twin._listeners = self._listeners.copy()
        for seat, player in self._listeners.items():
            if player.may_keep_state:
                # Both games would share this strategy, which must not learn from the twin's hands.
                del twin._listeners[seat]
                after_hand_addresses = twin._game["seats"]["policy"]["after_hand"][0]  # by seat
                after_hand_addresses[seat] = _NO_FUNCTION
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the moves, and not the engine's state, whose layout a later release may change."""
        self._keep_writes_to_view()
        return {
            "format": (PICKLE_FORMAT, BEHAVIOUR),
            "game": {"rules": self._rules, "seed": self._seed, "number": self.number},
            "moves": bytes(self._moves),
            "private": {field: self._views[field].tolist() for field in _PRIVATE},
            "listeners": self.copy()._listeners,  # those that keep no state of their own
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != (PICKLE_FORMAT, BEHAVIOUR):
            raise BadInput(
                "This game was pickled by another release of gin-sim. Open it with that."
            )
        Game.__init__(self, **state["game"])
        for move in state["moves"]:
            self._step(move)
        for field in _PRIVATE:
            self._views[field] = state["private"][field]
        for seat, player in state["listeners"].items():
            self._tell(seat, player)

    def __repr__(self) -> str:
        stage = "over" if self.over else f"seat {self.seat} to move ({self.phase.name.lower()})"
        return f"<Game {self.number} of seed {self.seed}: scores {self.scores}, {stage}>"

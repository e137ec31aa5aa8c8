"""The game in Python, one move at a time. It holds no rule: every move is the engine's step."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from gin_sim.player import Choice, LoadedPlayer, Shown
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
from gin_sim.simulator.plugins.python_view import PYTHON_VIEW
from gin_sim.simulator.runner.questions import Question, guarded, moment_of, seat_deciding
from gin_sim.simulator.runner.seated_table import new_setup
from gin_sim.simulator.runner.threads import Result

PICKLE_FORMAT = 1
_PRIVATE = ("memory", "float_memory", "random_state")  # the fields of a view that a player writes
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
        self._rules, self._seed = fixed_rules(rules, rule), read_seed(seed)
        self._seats = int(self._rules["players"])
        setup: Any = new_setup(self._rules, self._seed, tuple(range(self._seats)))
        self._setup: Any = np.frombuffer(bytearray(setup.tobytes()), layout(Setup))
        self._begin(number)

    def _begin(self, number: int) -> None:
        self._hold(bytearray(layout(GameState).itemsize))
        self._moves: list[int] = []
        self._ended: list[bytes] = []  # each finished hand's record
        self._listeners: dict[int, LoadedPlayer] = {}  # by seat: whose `after_hand` is called
        self._have_moved = 0  # a bit for each seat
        self._reach_decision(begin_game(self._game, self._setup, number))

    def _hold(self, state: bytearray) -> None:
        """Take these bytes as the engine's record. Its parts are slow to look up, so keep them."""
        self._state = state
        self._game: Any = np.frombuffer(state, layout(GameState))
        self._hand, self._sheet = self._game["hand"][0], self._game["sheet"][0]
        self._views = self._game["seats"]["player_view"][0]
        self._view_bytes = [
            self._views[at : at + 1].view(np.uint8).data for at in range(self._seats)
        ]
        self._shown: tuple[Any, bytearray] | None = None  # the view handed out for this decision

    def _reach_decision(self, status: Status) -> None:
        self._legal, self._mover, phase, hand_has_ended = status
        while hand_has_ended:
            self._ended.append(self._hand.tobytes())
            self._legal, self._mover, phase, hand_has_ended = self._next_hand()
        self._phase = _PHASES[phase]

    def _next_hand(self) -> Status:
        before = self._state.copy()
        try:
            return self._with_players(next_hand)
        except JobFailed:  # in an `after_hand`. The game goes on, with nobody told.
            self._state[:] = before
            self._game["seats"]["policy"]["after_hand"] = 0
            self._listeners = {}
            self._reach_decision(next_hand(self._game))
            raise

    def _seated(self) -> dict[int, LoadedPlayer]:
        """By seat, the strategies that the engine calls by itself."""
        return self._listeners

    def _with_players(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Take steps that may call those strategies."""
        if not any(player.may_stall for player in self._seated().values()):
            return work(self._game, *arguments)

        def question() -> Question:
            seat = seat_deciding(self._game[0])
            return self._seated()[seat].question(self._copy_of_view(seat)[0])

        step = partial(work, self._game, *arguments)
        return guarded(step, question, lambda: moment_of(self._game[0]))

    def _on_ask(self, player: LoadedPlayer, shown: Shown) -> None:
        """A strategy that has an `after_hand` is about to be asked."""
        seat = self._mover
        if not self._shown or self._shown[1] is not shown or self._listeners.get(seat) is player:
            return
        hands = np.frombuffer(b"".join(self._ended), layout(Hand))
        is_new = seat not in self._listeners and not self._have_moved >> seat & 1
        if is_new and (seat in hands["first"] or seat in hands["dealer"]):
            # Those hands ended before its first decision. It hears of them as they are replayed.
            earlier = Game(self._rules, seed=self._seed, number=self.number)
            earlier._tell(seat, player)
            for move in self._moves:
                earlier._step(move)
            for field in _PRIVATE:
                self._shown[0][field] = earlier._views[field][seat]
        self._tell(seat, player)

    def _tell(self, seat: int, player: LoadedPlayer) -> None:
        self._listeners[seat] = player
        self._game["seats"]["policy"][0, seat] = player.policy[0]

    def _step(self, move: int) -> None:
        self._take_back_view()
        self._shown = None
        self._moves.append(move)
        self._have_moved |= 1 << self._mover
        self._reach_decision(make_move(self._game, move))

    def _take_back_view(self) -> None:
        """Keep what the player has written in the view that it was handed."""
        if self._shown:
            self._view_bytes[self._mover][:] = self._shown[1]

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
        """What the seat that is to move can see.

        It is safe to keep, as later moves do not change it. What is written in its memory and
        random stream before the next move stays with that seat.
        """
        if not self._shown:
            self._refuse_if_over()
            show(self._game)
            self._shown = self._copy_of_view(self._mover)
        return self._shown[0]

    def _copy_of_view(self, seat: int) -> tuple[Any, bytearray]:
        copy = Shown(self._view_bytes[seat])
        copy.on_ask = self._on_ask
        return np.frombuffer(copy, PYTHON_VIEW)[0], copy

    def legal_moves(self) -> list[Choice]:
        """`[False, True]`, or the cards that may be discarded; none once the game is over."""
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
        self._refuse_if_over()
        is_yes_or_no = isinstance(move, bool | np.bool_)
        if self._phase is Phase.DISCARD:
            is_number = isinstance(move, int | np.integer) and not is_yes_or_no
            if not (is_number and move >= 0 and self._legal >> int(move) & 1):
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
        """The game so far, hidden cards and all, as `gin-sim replay --format json` prints it.

        A hand that is still being played comes last, with the outcome `unfinished`.
        """
        hands = self._ended + [self._hand.tobytes()] * (not self.over)
        records: Any = np.frombuffer(b"".join(hands), layout(Hand)).view(np.recarray)
        sheet = np.array([self._sheet]).view(np.recarray)[0]
        transcript = game_transcript(sheet, [f"player_{at}" for at in range(self._seats)], records)
        transcript["final_scores"] = self.final_scores
        return transcript

    def copy(self) -> Self:
        """A game that plays on by itself, with the same hidden cards and the same decks to come."""
        self._take_back_view()
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _moves=self._moves.copy(), _ended=self._ended.copy())
        twin._hold(self._state.copy())
        twin._listeners = self._listeners.copy()
        for seat, player in self._listeners.items():
            if player.may_keep_state:  # it must not hear of hands that somebody only imagines
                del twin._listeners[seat]
                twin._game["seats"]["policy"]["after_hand"][0, seat] = 0
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """The moves, and not the engine's record, whose layout a later release may change."""
        self._take_back_view()
        return {
            "format": (PICKLE_FORMAT, BEHAVIOUR),
            "game": {"rules": self._rules, "seed": self._seed, "number": self.number},
            "moves": bytes(self._moves),
            "private": {field: self._views[field].tolist() for field in _PRIVATE},
            "listeners": self.copy()._listeners,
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

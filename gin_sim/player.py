"""`ask`: one strategy's answer to one view, outside any job."""

import inspect
import os
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from functools import partial
from os import PathLike, fspath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.request.options import refuse_ranges
from gin_sim.request.specs import Roster, Spec
from gin_sim.simulator.engine.cards import Card, has
from gin_sim.simulator.engine.decisions import ask_policy
from gin_sim.simulator.engine.hand import IllegalDiscard, legal_discards
from gin_sim.simulator.engine.state import CALLS, Hand, Policy, Seat, decision_number
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.intrinsics import clear_record, copy_record, scratch
from gin_sim.simulator.jit.records import blanks
from gin_sim.simulator.notation import card_name, spelled
from gin_sim.simulator.plugins.file_stamps import Stamps, are_unchanged, noting_files
from gin_sim.simulator.plugins.mistakes import has_lines
from gin_sim.simulator.plugins.policies import fill_policy
from gin_sim.simulator.plugins.python_view import PythonView
from gin_sim.simulator.runner.faults import blame
from gin_sim.simulator.runner.lookout import looked_after

Choice = bool | Card
MOST_LOADED = 256

_scratch_seat, _scratch_hand = scratch(Seat), scratch(Hand)


@compiled
def _answer(policy: NDArray[np.void], views: NDArray[np.void]) -> tuple[int, bool]:
    """The move, and whether it is a card. The view changes only if all goes well.

    Each argument is an array of one, which numba takes far sooner than a bare record.
    """
    seat, hand, view = _scratch_seat(), _scratch_hand(), views[0]
    clear_record(seat)
    copy_record(seat.policy, policy[0])
    copy_record(seat.player_view, view)
    seat.number, seat.cards, hand.taken = view.seat, view.hand, view.taken
    move, is_card = ask_policy(view.phase, seat), view.phase == Phase.DISCARD
    if is_card and not (0 <= move < 64 and has(legal_discards(hand, seat), move)):
        raise IllegalDiscard(move)
    copy_record(view, seat.player_view)
    return move, is_card


def as_array(view: object) -> NDArray[np.void]:
    """An array of this very view."""
    if not isinstance(view, PythonView):
        raise BadInput(
            f"That is a {type(view).__name__}, where a view belongs. "
            "Get one from game.view() or gin_sim.position(...)."
        )
    return np.asarray(view)[np.newaxis]


class Shown(bytearray):
    """What a view from a `Game` is made of, by which `ask` finds that game."""

    on_ask: "Callable[[LoadedPlayer, Shown], None]"


class LoadedPlayer:
    """A SPEC, loaded and ready to answer."""

    def __init__(self, spec: Spec, python: bool = False) -> None:
        self._given, roster = (spec, python), Roster()
        is_file = isinstance(spec, str | PathLike) and ".py" in fspath(spec).lower()
        watch: Any = noting_files() if is_file else nullcontext({})
        with watch as stamps:
            self._player = roster.add(spec)
        refuse_ranges(roster.axes)
        self.stamps: Stamps = stamps
        self._strategy = roster.strategies[self._player.strategy]
        self.policy = self._policy(python)
        codes = self._strategy.decisions
        self.has_after_hand, self.keeps_state = "after_hand" in codes, self._strategy.keeps_state
        self.may_stall = not all(code.built_in for code in codes.values())

    def __reduce__(self) -> tuple[Any, ...]:
        return LoadedPlayer, self._given  # the policy holds addresses in this process

    def __deepcopy__(self, _: object) -> "LoadedPlayer":
        return self

    def _policy(self, python: bool) -> Any:
        policy = blanks(Policy, 1)
        fill_policy(policy[0], self._strategy, self._player.given, python)
        return np.asarray(policy)

    def move(self, view: View) -> Choice:
        views = as_array(view)
        if self.has_after_hand:
            made_of = getattr(view.base, "base", None)  # type: ignore[attr-defined]
            if isinstance(shown := getattr(made_of, "obj", made_of), Shown):
                shown.on_ask(self, shown)
        try:
            if self.may_stall:
                where = partial(self.whereabouts, view)
                move, is_card = looked_after(where, _answer, self.policy, views)
            else:
                move, is_card = _answer(self.policy, views)
        except (Exception, SystemExit) as error:
            raise self.explained(error, view) from None
        return move if is_card else bool(move)

    def whereabouts(self, view: Any) -> tuple[str, str]:
        who = f"The strategy {self._player.name}, in {CALLS[decision_number(view.phase)]},"
        return who, _position(view)

    def explained(self, error: BaseException, view: Any) -> JobFailed:
        decision = CALLS[decision_number(view.phase)]
        decide = self._strategy.decisions[decision].functions[decision]
        if not (isinstance(error, IllegalDiscard) or has_lines(error, decide)):
            try:
                _answer(self._policy(python=True), np.array([view]))
            except Exception as again:
                error = again
        headline = f"The strategy {self._player.name} failed in {decision}."
        return JobFailed("\n".join([headline, *blame(error, decide, view.taken), _position(view)]))


def _position(view: View) -> str:
    return f"Its hand was {spelled(view.hand)}, and the top discard {card_name(view.top_discard)}."


_LOADED: dict[Hashable, LoadedPlayer] = {}


def _player(spec: Spec, python: bool) -> LoadedPlayer:
    if isinstance(spec, str | PathLike):
        key: Hashable = fspath(spec), os.getcwd(), python  # noqa: PTH109 (Path.cwd is slow)
    else:
        methods = [getattr(spec, name) for name in CALLS if hasattr(spec, name)]
        if not (methods and all(map(inspect.ismethod, methods))):
            return LoadedPlayer(spec, python)  # its functions may by now use other values
        key = id(spec), *methods, repr(getattr(spec, "PLAYS_LIKE", None)), python
    player = _LOADED.get(key)
    if player is None or not are_unchanged(player.stamps):
        if len(_LOADED) >= MOST_LOADED:
            _LOADED.clear()
        player = _LOADED[key] = LoadedPlayer(spec, python)
    return player


def ask(spec: Spec, view: View, *, python: bool = False) -> Choice:
    """The move that a strategy makes: True or False for a draw or a knock, a card for a discard.

    It uses and updates the view's memory and random stream, as a job would. If the view is that of
    a `Game`, the strategy's `after_hand` is from then on told how that seat's hands end. A file is
    loaded once, and again when it changes, or a module or data file that it read on loading does.

    Args:
        spec: The strategy, in any form that `run` takes, such as `"simple:limit=5"` or `"mine.py"`.
        view: What it sees, from `Game.view` or `position`.
        python: Whether to run it uncompiled, for `print` and breakpoints.

    Raises:
        BadInput: If the strategy does not load or compile.
        JobFailed: If it fails or makes an illegal move. The message shows the line.

    Example:
        >>> import gin_sim
        >>> view = gin_sim.Game(seed=1).view()
        >>> gin_sim.card_name(gin_sim.ask("simple", view))
        'Kh'
    """
    return _player(spec, python).move(view)

"""`ask`: one strategy's answer to one view, outside any job."""

import inspect
import os
from collections.abc import Hashable
from functools import partial
from os import PathLike, fspath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.request.specs import Spec, read_entry
from gin_sim.simulator.engine.cards import Card
from gin_sim.simulator.engine.state import CALLS, Policy
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.records import blanks
from gin_sim.simulator.plugins.file_stamps import are_unchanged
from gin_sim.simulator.plugins.gate import in_python
from gin_sim.simulator.plugins.policies import fill_policy, policy_answer
from gin_sim.simulator.plugins.python_view import PythonView
from gin_sim.simulator.runner.questions import Question, guarded

Choice = bool | Card
MOST_LOADED = 256


def as_array(view: object) -> NDArray[np.void]:
    """An array of this very view."""
    if not isinstance(view, PythonView):
        raise BadInput(
            f"That is a {type(view).__name__}, where a view belongs. "
            "Get one from game.view() or gin_sim.position(...)."
        )
    return np.asarray(view)[np.newaxis]


class LoadedPlayer:
    """A SPEC, loaded and ready to answer."""

    def __init__(self, spec: Spec, python: bool = False) -> None:
        self._given = spec, python
        self._player, self.source, self._strategy = read_entry(spec)
        self.name, self.stamps = self._player.name, self._strategy.stamps
        policy = blanks(Policy, 1)
        fill_policy(policy[0], self._strategy, self._player.given, python)
        self.policy = np.asarray(policy)
        self.has_after_hand = "after_hand" in self._strategy.decisions
        self.may_stall = bool(self._strategy.authored)
        self.may_keep_state = self.may_stall and (python or bool(in_python(self._strategy)))

    def __reduce__(self) -> tuple[Any, ...]:
        return LoadedPlayer, self._given  # the policy holds addresses in this process

    def __deepcopy__(self, _: object) -> "LoadedPlayer":
        return self

    def move(self, view: View) -> Choice:
        views = as_array(view)
        if self.has_after_hand:
            self._join_game_of(view)
        answer = partial(policy_answer, self.policy, views)
        if self.may_stall:
            move, is_card = guarded(answer, partial(self.question, view), lambda: 0)
        else:
            move, is_card = answer()
        return move if is_card else bool(move)

    def _join_game_of(self, view: Any) -> None:
        """Have the view's `Game`, if it has one, call this player's `after_hand` from now on."""
        if view.introduce_to_game:
            view.introduce_to_game(self, view)

    def question(self, view: View) -> Question:
        return Question(self.name, self._strategy, view)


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

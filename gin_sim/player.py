"""`ask`: one strategy's answer to one view, outside any job.

A *view* is what a player may know at a decision, and a *SPEC* is a strategy with its settings. A
*policy* is a loaded SPEC as the engine holds it: its functions' addresses, and its parameters.
"""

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
MOST_LOADED = 256  # players that `ask` keeps for its next call


def as_array(view: object) -> NDArray[np.void]:
    """Return an array of one that shares this view's memory, as compiled code takes it."""
    if not isinstance(view, PythonView):
        raise BadInput(
            f"That is a {type(view).__name__}, where a view belongs. "
            "Get one from game.view() or gin_sim.position(...)."
        )
    return view.as_array()


class LoadedPlayer:
    """A SPEC, loaded and ready to answer."""

    def __init__(self, spec: Spec, python: bool = False) -> None:
        self._given = spec, python
        player, self.source, self._strategy = read_entry(spec)
        self.name = player.name
        self.stamps = self._strategy.stamps  # by which an edit of its files is noticed
        self.policy = blanks(Policy, 1)
        fill_policy(self.policy[0], self._strategy, player.given, python)
        self.has_after_hand = "after_hand" in self._strategy.decisions
        self.may_stall = bool(self._strategy.authored)  # as it has code of a user's
        self.may_keep_state = self.may_stall and (python or bool(in_python(self._strategy)))

    def __reduce__(self) -> tuple[Any, ...]:
        return LoadedPlayer, self._given  # the policy holds addresses in this process

    def __deepcopy__(self, _: object) -> "LoadedPlayer":
        return self

    def move(self, view: View) -> Choice:
        """Return the player's answer. A user's code is watched, in case it does not return."""
        views = as_array(view)
        if self.has_after_hand:
            self._join_game_of(view)
        answer = partial(policy_answer, self.policy, views)
        if self.may_stall:
            move, is_card = guarded(answer, partial(self.question, view), _one_moment)
        else:
            move, is_card = answer()
        return move if is_card else bool(move)

    def _join_game_of(self, view: Any) -> None:
        """Have the view's `Game`, if it has one, call this player's `after_hand` from now on."""
        if view.introduce_to_game:
            view.introduce_to_game(self, view)

    def question(self, view: View) -> Question:
        """Describe this decision, for a message about a player that is stuck in it."""
        return Question(self.name, self._strategy, view)


def _one_moment() -> int:
    """Tell the watch on a user's code that it is still the same decision, as `ask` has only one."""
    return 0


_LOADED: dict[Hashable, LoadedPlayer] = {}


def _player(spec: Spec, python: bool) -> LoadedPlayer:
    """Return the SPEC loaded: as it was last time, unless it may have changed since."""
    key = _key_of(spec, python)
    if key is None:
        return LoadedPlayer(spec, python)
    player = _LOADED.get(key)
    if player is None or not are_unchanged(player.stamps):
        if len(_LOADED) >= MOST_LOADED:
            _LOADED.clear()
        player = _LOADED[key] = LoadedPlayer(spec, python)
    return player


def _key_of(spec: Spec, python: bool) -> Hashable | None:
    """Return what a SPEC is kept under, or None for plain functions, whose values may change."""
    if isinstance(spec, str | PathLike):
        return fspath(spec), os.getcwd(), python  # noqa: PTH109 (Path.cwd is slow)
    methods = [getattr(spec, name) for name in CALLS if hasattr(spec, name)]
    if not methods or not all(map(inspect.ismethod, methods)):
        return None
    plays_like = repr(getattr(spec, "PLAYS_LIKE", None))
    return id(spec), *methods, plays_like, python


def ask(spec: Spec, view: View, *, python: bool = False) -> Choice:
    """Return a strategy's move: True or False for a draw or a knock, and a card for a discard.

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

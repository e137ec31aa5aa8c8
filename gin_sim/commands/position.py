"""`position`: the view of a hand that a player remembers, or of the point where a record stops."""

from os import PathLike
from typing import Unpack

from gin_sim.matches.records import read_record
from gin_sim.request.options import RuleChanges, RulesSource, fixed_rules, read_seed
from gin_sim.request.remembered_hand import Remembered, remember
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.notation import GivenCards
from gin_sim.simulator.plugins.python_view import python_view


def position(
    cards: GivenCards | None = None,
    *,
    record: str | PathLike[str] | None = None,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    seed: int | str = 0,
    **remembered: Unpack[Remembered],
) -> View:
    """Return the view that a strategy would be shown in this position.

    Ten cards with `top` ask for a draw, eleven for a discard, and ten with no `top` for a knock.
    The past that you leave out is invented, so that `view.moves` and every other field agree.
    You are seat 0. Nothing is invented for a record: a card that it forgets stays in `view.unseen`,
    and is `NO_CARD` in `view.moves`.

    Args:
        cards: Your hand: text such as "As 2s 3s", a list of cards, or a set from `gin_sim.cards`.
        record: In place of the cards, a record's file or its text. The position is where it stops.
        rules: A preset's name, a TOML file or a dict. The default is "cutthroat".
        rule: Changes to the rules, such as {"target": 150} or ["target=150"].
        seed: Starts the view's random stream.
        **remembered: `top`, `taken`, `dead`, `took`, `threw`, `upcard`, `turn`, `stock`, `dealer`,
            `scores` and `boxes`, as `advise` takes them.

    Example:
        >>> import gin_sim
        >>> view = gin_sim.position("7h 8h 9h Qs Qd Qc 4c 5c 6c 2d", turn=3)
        >>> view.deadwood, view.move_count
        (2, 5)
    """
    decision, _ = read_position(cards, remembered, record, rules, rule)
    view = decision.view
    view.random_state = read_seed(seed)
    return python_view(view)


def read_position(
    cards: GivenCards | None,
    remembered: Remembered,
    record: str | PathLike[str] | None,
    rules: RulesSource | None,
    rule: RuleChanges | None,
) -> tuple[Position, RuleBook]:
    """Return the position and its rules, from either the remembered cards or a record."""
    if record is None and cards is None:
        raise BadInput('Give your cards, such as "As 2s 3s 9h 9d 9c Jc Qc Kc 8d", or a --record.')
    if record is None:
        book = fixed_rules(rules, rule)
        return remember(cards, remembered, book), book
    if cards is not None or any(option is not None for option in remembered.values()):
        raise BadInput("A record has the whole position. Leave out the cards and their options.")
    last_game = read_record(record, rules, rule).games[-1]
    return last_game.position(), last_game.rules

"""`position`: a view to try a strategy on."""

from typing import Unpack

from gin_sim.advice.remembering import Remembered, remember
from gin_sim.options import RuleChanges, RulesSource, fixed_rules, read_seed
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.notation import GivenCards
from gin_sim.simulator.plugins.views import python_view


def position(
    cards: GivenCards,
    *,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    seed: int | str = 0,
    **remembered: Unpack[Remembered],
) -> View:
    """The view that a strategy would be shown in this position. You are seat 0.

    Ten cards with `top` ask for a draw, eleven for a discard, and ten with no `top` for a knock.
    The past that you leave out is invented, so that `view.moves` and every other field agree.

    Args:
        cards: Your hand: text such as "As 2s 3s", a list of cards, or a set from `gin_sim.cards`.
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
    view = remember(cards, remembered, fixed_rules(rules, rule)).view
    view.random_state = read_seed(seed)
    return python_view(view)

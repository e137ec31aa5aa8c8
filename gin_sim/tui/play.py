"""`play`: sit at the table."""

from collections.abc import Sequence
from os import PathLike

from gin_sim.matches.visit import PlayResult, Visit
from gin_sim.request.options import RuleChanges, RulesSource
from gin_sim.request.specs import Spec
from gin_sim.tui.app import need_terminal, show
from gin_sim.tui.play_screen import PlayScreen


def play(
    against: Spec | Sequence[Spec] = (),
    *,
    objective: str | None = None,
    seed: int | str | None = None,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    workers: int | str | None = None,
    out: str | PathLike[str] | None = None,
) -> PlayResult | None:
    """Play a game in the terminal, with hints and a review. It is saved after every move.

    Args:
        against: A strategy for each other seat, or one for both; `master` by default. Or else the
            folder of a saved game, to go on with it or to review it.
        objective: What hints and the review judge by: "wins" (the default), or net "points".
        seed: Gives the same decks again. The default is random.
        rules: A preset's name, a TOML file or a dict. The default is "cutthroat".
        rule: Changes to the rules, such as {"target": 150} or ["target=150"].
        workers: Threads for hints and the review. By default, one for each usable core.
        out: The folder to save in. The default is a new one under runs/.

    Returns:
        The hands that have ended and your mistakes, or None if you left before the deal.

    Example:
        >>> import gin_sim
        >>> gin_sim.play(["Dad=simple:limit=5", "expert"], rules="club")  # doctest: +SKIP
    """
    with Visit(
        against, objective=objective, seed=seed, rules=rules, rule=rule, workers=workers, out=out
    ) as visit:
        need_terminal("step through a game from Python with gin_sim.Game")
        show(PlayScreen(visit))
    return visit.result()

"""`play_out`, which lets a strategy hand the engine three decisions of its own."""

from collections.abc import Callable
from typing import Any

from gin_sim.simulator.engine.lookahead import Deal, Ending, play_on
from gin_sim.simulator.engine.state import DECISIONS, Seat, decision_number
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.dispatchers import as_entry, machine_code
from gin_sim.simulator.jit.extending import overload, types
from gin_sim.simulator.jit.intrinsics import linked_address
from gin_sim.simulator.plugins.adapters import adapter
from gin_sim.simulator.plugins.callbacks import answering, as_move, call_back_address


def play_out(
    view: View,
    deal: Deal,
    move: int,
    draw: Callable[[View], bool],
    discard: Callable[[View], int],
    knock: Callable[[View], bool],
) -> Ending:
    """Answer the view's question with `move`, and play the hand out in the imagined `deal`.

    From then on both players decide by `draw`, `discard` and `knock`. Each has a view of the
    imagined hand, which starts with a copy of your memory. The real view is left as it was.

    Args:
        view: Your view.
        deal: The hidden cards, as `sample_deal` gives them.
        move: Your answer: True or False, or a card.
        draw: How both players draw from then on.
        discard: How they discard.
        knock: How they knock.

    Example:
        >>> from gin_sim.strategies.simple import discard, draw, knock
        >>> view = gin_sim.Game(seed=1).view()
        >>> deal, move = gin_sim.sample_deal(view), view.best_discard
        >>> gin_sim.play_out(view, deal, move, draw, discard, knock).won in (-1, 0, 1)
        True
    """
    address = call_back_address(imagined=True)
    decisions = draw, discard, knock
    is_a_deal = isinstance(deal, tuple | list) and len(deal) == 2
    if not (is_a_deal and all(map(callable, decisions))):
        raise BadInput(
            "play_out takes a view, a deal from sample_deal, a move and three functions."
        )

    def answer(imagined: View) -> int:
        number = decision_number(imagined.phase)
        return as_move(decisions[number](imagined), DECISIONS[number])

    first_move = as_move(move, "discard") if view.phase == Phase.DISCARD else int(move)
    callback = answering(answer)
    # The engine takes an address for each of the three decisions, and then a handle. Here all
    # three are the one function that calls back to Python, where the handle leads to `answer`.
    policy = address, address, address, callback.handle
    return play_on(view, (int(deal[0]), int(deal[1])), first_move, policy)


def _address(decide: Any, decision: str) -> Callable[[], int]:
    """Compile a decision for the engine, and return a function that gives its address."""
    name = "".join(filter(str.isalnum, decide.dispatcher.py_func.__qualname__))
    adapted = as_entry(adapter(f"imagined_{name}", decide.dispatcher, decision))
    return linked_address(machine_code(adapted, Seat))


# Inlined, the functions vanish as values. Left as arguments, they would stop the caller's caching.
@overload(play_out, strict=False, jit_options={"forceinline": True})
def _play_out(view: Any, deal: Any, move: Any, draw: Any, discard: Any, knock: Any) -> Any:
    """Return `play_out` as compiled code calls it, with three compiled decisions."""
    if not all(isinstance(decide, types.Dispatcher) for decide in (draw, discard, knock)):
        return None
    draws = _address(draw, "draw")
    discards = _address(discard, "discard")
    knocks = _address(knock, "knock")

    def compiled(view: Any, deal: Any, move: Any, draw: Any, discard: Any, knock: Any) -> Ending:
        return play_on(view, (deal[0], deal[1]), move + 0, (draws(), discards(), knocks(), 0))

    return compiled

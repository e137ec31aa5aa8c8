"""Other public gin engines, where they are installed (`pip install open_spiel rlcard`)."""

import random
import time
from collections.abc import Callable
from importlib.util import find_spec

import gin_sim


def _open_spiel() -> Callable[[], object]:
    import pyspiel

    game, chance = pyspiel.load_game("gin_rummy"), random.Random(1)

    def play_hand() -> None:
        bots = [pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat) for seat in (0, 1)]
        pyspiel.evaluate_bots(game.new_initial_state(), bots, chance.randrange(2**31))

    return play_hand


def _rlcard() -> Callable[[], object]:
    import rlcard
    from rlcard.models.gin_rummy_rule_models import GinRummyNoviceRuleAgent

    table = rlcard.make("gin-rummy", config={"seed": 1})
    table.set_agents([GinRummyNoviceRuleAgent(), GinRummyNoviceRuleAgent()])
    return table.run


PEERS = {"OpenSpiel": ("pyspiel", _open_spiel), "RLCard": ("rlcard", _rlcard)}


def hands_a_second(peer: str, seconds: float = 3) -> float | None:
    """Between two of the peer's baseline bots, or None if it is not installed."""
    module, set_up = PEERS[peer]
    if not find_spec(module):
        return None
    play_hand, hands, started = set_up(), 0, time.perf_counter()
    while time.perf_counter() < started + seconds:
        play_hand()
        hands += 1
    return hands / (time.perf_counter() - started)


def disagreements_on_deadwood(hands: int) -> int:
    """With OpenSpiel, on random hands of ten. For eleven it can miss the best discard."""
    import pyspiel

    theirs, chance, wrong = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10), random.Random(1), 0
    for _ in range(hands):
        hand = chance.sample(range(52), 10)
        ours = gin_sim.cards(" ".join(map(theirs.card_string, hand)))
        wrong += gin_sim.deadwood(ours) != theirs.min_deadwood(hand)
    return wrong


if __name__ == "__main__":
    wrong = disagreements_on_deadwood(100_000)
    print(f"OpenSpiel disagrees on the deadwood of {wrong} of 100,000 hands.")
    raise SystemExit(wrong > 0)

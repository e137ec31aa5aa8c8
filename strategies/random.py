"""Draw on a coin flip, throw any legal card, and knock when it can: the floor of the ladder."""

from gin_sim import View, bit, random_below, random_card

from .simple import knock as knock


def draw(view: View) -> bool:
    return random_below(view, 2) == 1


def discard(view: View) -> int:
    return random_card(view, view.hand & ~bit(view.taken))

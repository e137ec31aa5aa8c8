"""An expert who throws every hand to the player named second, and plays the other to win."""

from gin_sim import options
from gin_sim.strategies import expert

PARTNER = 1  # in the order of the command line, from 0


def meets_partner(view):
    return view.who[view.opponent] == PARTNER


def draw(view):
    return False if meets_partner(view) else expert.draw(view)


def discard(view):
    if meets_partner(view):
        return max(options(view), key=lambda option: option.deadwood).card
    return expert.discard(view)


def knock(view):
    return False if meets_partner(view) else expert.knock(view)

"""What the end of a hand does to the chance of winning the game."""

import math

from gin_sim import View

# Fitted to games between equals, played out from random scores with `expert`'s points a hand.
STRENGTH_A_POINT = 0.023
SEAT_WORTH, SEAT_HORIZON = 23.0, 42.0


def game_chance(view: View, won: int, points: float) -> float:
    """My chance in the game, once I have won (1), lost (-1) or voided (0) a hand for `points`."""
    mine = view.scores[view.seat] + points * (won > 0)
    theirs = view.scores[view.opponent] + points * (won < 0)
    if max(mine, theirs) >= view.rules.target:
        return 1.0 if mine > theirs else 0.0
    rival = STRENGTH_A_POINT * (theirs - mine)
    if view.rules.players == 2:
        return 1 / (1 + math.exp(rival))

    # The loser sits out, which costs more as the end of the game comes nearer.
    thirds = view.scores[0 + 1 + 2 - view.seat - view.opponent]
    seat = SEAT_WORTH / (view.rules.target - max(mine, theirs, thirds) + SEAT_HORIZON)
    third = STRENGTH_A_POINT * (thirds - mine) + seat * ((won < 0) - (won == 0))
    return 1 / (1 + math.exp(rival - seat * won) + math.exp(third))

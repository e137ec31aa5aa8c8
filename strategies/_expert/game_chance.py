"""What the end of a hand does to the chance of winning the game."""

import math

from gin_sim import View

# A player's odds grow by a fixed factor with each point. The numbers are fitted to games between
# equals, from random scores, with each hand's points drawn from simulated hands of strong play.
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
    third = STRENGTH_A_POINT * (thirds - mine)
    if won > 0:
        rival -= seat
    elif won < 0:
        rival, third = rival + seat, third + seat
    else:
        third -= seat
    return 1 / (1 + math.exp(rival) + math.exp(third))

"""What the end of a hand does to the chance of winning the game."""

import math

from gin_sim import View

# A player's odds grow by a fixed factor with each point. The numbers are fitted to games between
# equals, from random scores, with each hand's points drawn from simulated hands of strong play.
STRENGTH_A_POINT = 0.023  # in log-odds
# To sit out costs SEAT_WORTH in log-odds, divided by the leader's points to go plus SEAT_HORIZON.
SEAT_WORTH = 23.0
SEAT_HORIZON = 42.0

WON = 1
VOID = 0
LOST = -1
SEAT_SUM = 0 + 1 + 2


def game_chance(view: View, result: int, points: float) -> float:
    """Return my chance in the game, once this hand is WON, LOST or VOID for so many points.

    Each other player has a *strength*: the log of its chance in the game divided by mine. The
    chances add up to 1, so mine is 1 / (1 + the sum of exp(strength)).
    """
    my_score = view.scores[view.seat] + (points if result == WON else 0.0)
    rivals_score = view.scores[view.opponent] + (points if result == LOST else 0.0)
    if max(my_score, rivals_score) >= view.rules.target:
        return 1.0 if my_score > rivals_score else 0.0
    rivals_strength = STRENGTH_A_POINT * (rivals_score - my_score)
    if view.rules.players == 2:
        return 1 / (1 + math.exp(rivals_strength))

    thirds_score = view.scores[SEAT_SUM - view.seat - view.opponent]
    thirds_strength = STRENGTH_A_POINT * (thirds_score - my_score)
    # The loser sits out, which costs more as the end of the game comes nearer.
    leader_to_go = view.rules.target - max(my_score, rivals_score, thirds_score)
    sitting_out = SEAT_WORTH / (leader_to_go + SEAT_HORIZON)
    if result == WON:
        rivals_strength -= sitting_out
    elif result == LOST:  # I sit out, so both of the others grow stronger against me
        rivals_strength += sitting_out
        thirds_strength += sitting_out
    else:  # after a void hand, the third player goes on sitting out
        thirds_strength -= sitting_out
    return 1 / (1 + math.exp(rivals_strength) + math.exp(thirds_strength))

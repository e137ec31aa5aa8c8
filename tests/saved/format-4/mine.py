"""Play as `greedy` does, and wait for less deadwood while many cards would help."""

from gin_sim import count, outs_of

PLAYS_LIKE = "greedy"


def knock(view, limit=6):
    return view.deadwood + count(outs_of(view.hand, view.unseen)) // 8 <= limit

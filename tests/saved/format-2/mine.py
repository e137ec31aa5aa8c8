"""Play as `greedy` does, and knock with little deadwood, or with any while it is early."""

PLAYS_LIKE = "greedy"


def knock(view, limit=6):
    return view.deadwood <= limit or view.turn <= 3

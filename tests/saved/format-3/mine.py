"""Play as `greedy` does, and wait for less deadwood against one of the opponents."""

PLAYS_LIKE = "greedy"
PATIENCE = [0, 2, 0]


def knock(view, limit=6):
    return view.deadwood + PATIENCE[view.who[view.opponent]] <= limit or view.turn <= 3

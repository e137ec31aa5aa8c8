"""Knock with a point less after each undercut, and with a point more after any other hand."""

from gin_sim import Outcome

PLAYS_LIKE = "simple"
MOOD = {"limit": 9}


def knock(view):
    return view.deadwood <= MOOD["limit"]


def after_hand(view):
    change = -1 if view.last_outcome == Outcome.UNDERCUT else 1
    MOOD["limit"] = min(9, MOOD["limit"] + change)

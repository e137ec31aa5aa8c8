"""Knock with little deadwood, or with any while it is early."""

EARLY = 3


def is_early(view):
    return view.turn <= EARLY


def knock(view, limit=6, hasty=False):
    return view.deadwood <= limit or (hasty and is_early(view))

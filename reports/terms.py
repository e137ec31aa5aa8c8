"""The words of a report that a newcomer may not know, to be explained where each first appears."""

import re

TERMS = {
    r"95% interval|±": "A 95% interval, or the margin after ±, shows how far luck may have moved a "
    "figure. The true value lies inside 19 of 20 such intervals.",
    r"par\b": "Par is the result that each player would get if all were equally strong.",
    r"percentage point": "A percentage point is one game in a hundred: from 33% to 35% is two.",
    r"net point": "Net points are what a player collects in a game, when each pair of players "
    "settles the difference of their final scores.",
    r"twin": "Twins are players with the very same strategy.",
    r"fresh deal": "Fresh deals are ones that the search never saw, so they are a fair test of it.",
    r"contender": "A contender cannot be told from the best.",
    r"deadwood": "Deadwood is the count of a hand's cards that are in no meld.",
    r"undercut": "In an undercut, the knocker's opponent has no more deadwood, and wins the hand.",
    r"outs\b": "Outs are the unseen cards that a hand is waiting for.",
    r"shutout|shut out": "A shutout is a game in which somebody scores nothing.",
    r"the cut\b": "The cut is the draw of cards that decides who deals first, and who sits out.",
}


class Terms:
    """Called with each piece of a page in turn, it explains the terms that are new in that."""

    def __init__(self) -> None:
        self._unmet = dict(TERMS)

    def __call__(self, *texts: str) -> str:
        text = " ".join(texts)
        met = [term for term in self._unmet if re.search(rf"(?i)(?<!\w)(?:{term})", text)]
        return " ".join(map(self._unmet.pop, met))

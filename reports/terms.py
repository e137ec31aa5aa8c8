"""The words of a report that a newcomer may not know, to be explained where each first appears.

A meaning here must hold on every page and under all rules. A page that counts a term in a way of
its own gives its own meaning to `Terms`.
"""

import re
from collections.abc import Mapping

OUTS, DEADWOOD = r"outs\b", r"deadwood"

# Each meaning, by the pattern that finds its term at the start of a word.
TERMS = {
    r"95% interval|±": "A 95% interval, or the margin after ±, shows how far luck may have moved a "
    "figure. The true value lies inside 19 of 20 such intervals.",
    r"exact\)": "A figure is exact where luck cannot move it, as when players with one strategy "
    "each play every seat of the same deals.",
    r"par\b": "Par is the result that each player would get if all were equally strong.",
    r"percentage point": "A percentage point is one game in a hundred: from 33% to 35% is two.",
    r"net point": "Net points are what a player collects or pays after a game, when each pair of "
    "players settles the difference of their final scores. Under some rules, a shutout bonus is "
    "paid only by the player who scored nothing.",
    r"twin": "Twins are players with the very same strategy and parameters.",
    r"fresh deal": "Fresh deals are new ones that played no part in finding the answer, so they "
    "are a fair test of it.",
    r"(?:cannot|could not) be told from": "One result cannot be told from another when the gap "
    "between them is small enough to be luck.",
    r"games a table|at [\d,]+ tables?\b|every table": "Here a table means one line-up of players.",
    r"closing bonus": "Closing bonuses are those added when a game ends, as for a shutout.",
    r"own turns?\b": "A player's own turns count from 1 in each hand, without the opponent's.",
    r"25% median": "Half of the results are at or below the median, a quarter are at or below the "
    "figure under 25%, and so on.",
    r"contender": "A contender cannot be told from the best.",
    DEADWOOD: "Deadwood is the total value of a hand's cards that are in no meld.",
    r"undercut": "In an undercut, the knocker's opponent wins the hand by having less deadwood "
    "than the knocker, after layoffs. Equal deadwood is an undercut too, unless the rules give a "
    "tie to the knocker.",
    OUTS: "Outs are the unseen cards that would go into a meld, and so add no deadwood. Outs for "
    "gin are those that would give gin.",
    r"draws away": "Gin is three draws away if no fewer than three unseen cards would give it. "
    "The combinations are the different choices of those cards.",
    r"the lone\b": "A lone card is in no meld, and no one draw would put it in one.",
    r"shutout|shut out": "A shutout is a game in which somebody scores nothing, and so is "
    "shut out.",
    r"the cut\b": "The cut is the draw of cards that decides the seats for the first hand.",
}


class Terms:
    """Called with each piece of a page in turn, it explains the terms that are new in that."""

    def __init__(self, own_meanings: Mapping[str, str] | None = None) -> None:
        self._unmet = {**TERMS, **(own_meanings or {})}

    def __call__(self, *texts: str) -> str:
        text = " ".join(texts)
        met = [term for term in self._unmet if re.search(rf"(?i)(?<![\w-])(?:{term})", text)]
        return " ".join(map(self._unmet.pop, met))

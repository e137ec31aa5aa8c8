"""The statements of a record, which is a game that was written down, and the words for them.

A *statement* is one thing that happened at the table. The line "Me draws 7h, discards Kc" holds
two. `sentences.py` and `clauses.py` read them.
"""

import re
import unicodedata
from enum import Enum
from typing import NamedTuple

from gin_sim.reports.wording import listed
from gin_sim.simulator.engine.cards import Cards
from gin_sim.simulator.engine.rules import NOBODY
from gin_sim.simulator.errors import BadInput


class Verb(Enum):
    """What a statement says. Each value is a pattern for the ways in which it is written."""

    DEALS = "deals?|dealt"
    HOLDS = "holds?|held|ha(?:s|ve|d)(?! gin)|(?:am|is|was) dealt"
    TURNS_UP = "(?:is|was) turned up|turn(?:s|ed)? up"
    PASSES = "pass(?:es|ed)?|leaves?"
    TAKES = "takes?|took|pick(?:s|ed)?(?: it)? up"
    DRAWS = "draws?|drew"
    DISCARDS = "(?<!last )discard(?! pile)|discard(?:s|ed|ing)|(?:throws?|threw|throwing)(?: away)?"
    PLAYS_ON = "plays? on"
    KNOCKS = "knock(?:s|ed)?"
    GOES_GIN = "(?:go|goes|went|ha(?:s|ve|d)) gin|gin(?:s|ned)?"
    GOES_BIG_GIN = "(?:go|goes|went) big gin|melds? all eleven(?: and go(?:es)? gin)?"
    SHOWS = "show(?:s|ed)?"
    LAYS_OFF = "(?:lays?|laid) off"
    UNDERCUTS = "undercuts?"
    SCORES = r"score[sd]?|wins?|won|(?:gets?|got)(?= \d+(?![\w♣♦♥♠]))"
    VOID = "void|(?:void )?(?:nobody|no one) score[sd]?"


AUTHOR = 0  # the player who is named first is taken to have written the record
GOING_OUT = (Verb.KNOCKS, Verb.GOES_GIN, Verb.GOES_BIG_GIN)

_NAMED_VERBS = "|".join(f"(?P<{verb.name}>{verb.value})" for verb in Verb)
VERB = re.compile(rf"\b(?:{_NAMED_VERBS})\b")
_INVISIBLE = re.compile("[\ufeff\u200b]")  # a byte-order mark, and a space of no width


class Statement(NamedTuple):
    """One thing that happened. A player is given by its place in the record's `players` line."""

    line: int
    verb: Verb
    player: int = NOBODY
    cards: Cards = 0
    dealt_to: int = NOBODY  # a deal may leave that to the rules
    points: int = 0
    deadwood: int | None = None  # as in "knocks with 2"
    forgotten: int = 0  # how many more cards it has, which are each written `?`
    throws_drawn: bool = False  # as in "discards it"
    # `hindsight.py` fills in the rest.
    named_at: int = 0  # the line that names a card which this one left out
    kept: Cards = 0  # at a forgotten discard: the cards that the player is known to have kept,
    lost: Cards = 0  # and those that went in this or another forgotten discard

    @property
    def card_count(self) -> int:
        """How many cards it has, named or forgotten."""
        return self.cards.bit_count() + self.forgotten


def normalised(text: str) -> str:
    """Return the text with single spaces, nothing invisible, and each accent in one form."""
    visible = _INVISIBLE.sub("", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def folded(text: str) -> str:
    """Return the text in the form in which it is compared: one case, and one apostrophe."""
    return text.casefold().replace("’", "'")


def player_named(name: str, names: list[str]) -> int:
    """Return the place of this name among the players' names."""
    folded_names = list(map(folded, names))
    wanted = folded(normalised(name))
    if wanted not in folded_names:
        raise BadInput(f"'{name:.40}' is not one of the players, who are {listed(names)}.")
    return folded_names.index(wanted)

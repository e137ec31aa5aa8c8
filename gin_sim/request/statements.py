"""Read one line of a record, which is a game that was written down, as statements.

A *statement* is one thing that happened at the table. The line "Me draws 7h, discards Kc" holds
two. A line is a player's name and then clauses, each of which is a verb and the words after it.
Every word is used or refused, but for `and`, `then`, `the` and a number before the line.
"""

import re
import unicodedata
from enum import Enum
from typing import NamedTuple

from gin_sim.reports.wording import listed
from gin_sim.simulator.engine.cards import Cards
from gin_sim.simulator.engine.rules import NOBODY
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import cards, one_card, read_value, spelled


class Verb(Enum):
    """What a statement says. Each value is a pattern for the ways in which it is written."""

    DEALS = "deals?|dealt"
    HOLDS = "holds?|held"
    TURNS_UP = "(?:is|was) turned up|turn(?:s|ed)? up"
    PASSES = "pass(?:es|ed)?|leaves?"
    TAKES = "takes?|took|pick(?:s|ed)? up"
    DRAWS = "draws?|drew"
    DISCARDS = "(?<!last )discard(?! pile)|discards|discarded|throws?|threw"
    PLAYS_ON = "plays? on"
    KNOCKS = "knock(?:s|ed)?"
    GOES_GIN = "(?:go|goes|went) gin"
    GOES_BIG_GIN = "(?:go|goes|went) big gin|melds? all eleven(?: and goes gin)?"
    SHOWS = "show(?:s|ed)?"
    SCORES = "score[sd]?"
    VOID = "void|(?:void )?nobody scores"


GOING_OUT = (Verb.KNOCKS, Verb.GOES_GIN, Verb.GOES_BIG_GIN)
_WITH_ONE_CARD = (Verb.TURNS_UP, Verb.PASSES, Verb.TAKES, Verb.DRAWS, Verb.DISCARDS)
_WITH_A_HAND = (Verb.HOLDS, Verb.SHOWS)

_NAMED_VERBS = "|".join(f"(?P<{verb.name}>{verb.value})" for verb in Verb)
_VERB = re.compile(rf"\b(?:{_NAMED_VERBS})\b")
_NUMBERING = re.compile(r"(?i)^(?:hand |turn )?\d+(?: ?[.):] ?| |$)")  # "12." or "Hand 3:"
_CONNECTIVES = re.compile(r"\b(?:and|then|the)\b|[.,;:!()]")
_PILE = re.compile(r"\b(?:from )?(?:discard pile|pile|upcard|last discard)\b")
_STOCK = re.compile(r"\b(?:from )?(?:stock|deck)(?: pile)?\b")
_INVISIBLE = re.compile("[\ufeff\u200b]")  # a byte-order mark, and a space of no width


class Statement(NamedTuple):
    """One thing that happened. A player is given by its place in the record's `players` line."""

    line: int
    verb: Verb
    player: int = NOBODY
    cards: Cards = 0
    dealt_to: int = NOBODY
    points: int = 0
    deadwood: int | None = None  # as in "knocks with 2"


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


def read_statements(line: int, words: str, names: list[str]) -> list[Statement] | None:
    """Return the statements in a line's normalised words, or None if the words are not play.

    A line that is blank, or holds only its numbering, has an empty list of statements.
    """
    unnumbered = folded(_NUMBERING.sub("", words))
    # A name may itself begin with a number, so the whole line is tried first.
    subject = _split_off_name(folded(words), names) or _split_off_name(unnumbered, names)
    if subject:
        player, clauses = subject
        return _read_clauses(line, player, clauses, names)

    unpunctuated = re.sub(r"[.:,]", "", unnumbered)
    if re.fullmatch(Verb.VOID.value, unpunctuated):
        return [Statement(line, Verb.VOID)]
    if turned_up := re.fullmatch(r"(?P<card>\S+) (?:is|was) turned up\.?", unnumbered):
        upcard = one_card(turned_up["card"], "The upcard")
        upcard_as_set = 1 << upcard
        return [Statement(line, Verb.TURNS_UP, cards=upcard_as_set)]
    is_blank = not unnumbered
    return [] if is_blank else None


def why_not_understood(words: str, names: list[str]) -> str:
    """Say what is wrong with a line in which `read_statements` found no play."""
    text = _NUMBERING.sub("", words)
    for name in names:
        if folded(f"{text} ").startswith(folded(f"{name} ")):
            return (
                f"'{text:.40}' is not understood. After {name}, write deals to, holds, passes, "
                "takes, draws, discards, knocks, goes gin, shows or scores."
            )
    return f"'{text:.40}' must begin with one of the players, who are {listed(names)}."


def _split_off_name(text: str, names: list[str]) -> tuple[int, str] | None:
    """Return the player whose name and a verb begin the text, and the text from that verb on."""
    folded_names = list(map(folded, names))
    for name in sorted(folded_names, key=len, reverse=True):  # so "Ann Lee" is tried before "Ann"
        rest = text.removeprefix(name).lstrip(": ")
        if text.startswith(name) and _VERB.match(rest):
            return folded_names.index(name), rest
    return None


def _read_clauses(line: int, player: int, text: str, names: list[str]) -> list[Statement]:
    """Read what follows a player's name: a deal, or else a statement for each verb."""
    if deal := re.fullmatch(rf"(?:{Verb.DEALS.value})(?: to)? (.*)", text):
        name = deal[1]
        if name not in map(folded, names):  # which may end in a full stop of their own
            name = name.rstrip(".:")
        return [Statement(line, Verb.DEALS, player, dealt_to=player_named(name, names))]

    verbs = list(_VERB.finditer(text))
    ends = [verb.start() for verb in verbs[1:]] + [len(text)]
    return [
        _read_clause(line, player, verb, text[verb.end() : end])
        for verb, end in zip(verbs, ends, strict=True)
    ]


def _read_clause(line: int, player: int, written_verb: re.Match[str], words: str) -> Statement:
    """Read one verb and the words after it. A word that the verb has no use for is refused."""
    assert written_verb.lastgroup
    verb = Verb[written_verb.lastgroup]  # each group of `_VERB` is named after its verb
    meaningful_words = _CONNECTIVES.sub(" ", words).split()
    words = " ".join(meaningful_words)
    if verb == Verb.DEALS:  # `_read_clauses` has already read any deal that has a line to itself
        raise BadInput("Say who is dealt to, on a line of its own: Dad deals to Me")
    if verb == Verb.SCORES:
        return Statement(line, verb, player, points=_read_points(words))
    declared = re.fullmatch(r"with (?P<deadwood>\d+)(?: points?)?", words)
    if declared and verb in GOING_OUT:
        return Statement(line, verb, player, deadwood=int(declared["deadwood"]))

    verb, words = _without_place(verb, words)
    named_cards = _read_cards(verb, written_verb.group(), words)
    return Statement(line, verb, player, cards=named_cards)


def _read_points(words: str) -> int:
    """Read what follows the verb `scores`."""
    number = re.sub(r" points?$", "", words)
    if " " in number:
        raise BadInput(
            f"The score must be one number, not '{words:.40}'. Add any gin or undercut bonus into "
            "it, and leave out box and game bonuses."
        )
    return int(read_value(number, int, "The score"))


def _without_place(verb: Verb, words: str) -> tuple[Verb, str]:
    """Return the verb that is meant, and the words without any mention of the stock or the pile.

    The place decides between drawing and taking, so "draws 7h from the pile" is a take. If the
    place makes no sense with the verb, it is left in the words, and `_read_cards` refuses it.
    """
    without_stock, stock_mentions = _STOCK.subn(" ", words)
    without_either, pile_mentions = _PILE.subn(" ", without_stock)
    if verb == Verb.TURNS_UP:
        return verb, without_either
    if verb == Verb.PASSES and not stock_mentions:  # only a card on the pile can be passed
        return verb, without_either
    if verb not in (Verb.TAKES, Verb.DRAWS):
        return verb, words
    if stock_mentions and pile_mentions:
        raise BadInput("A card comes from the stock or from the pile. Name only one of them.")
    if stock_mentions:
        return Verb.DRAWS, without_either
    if pile_mentions:
        return Verb.TAKES, without_either
    return verb, words


def _read_cards(verb: Verb, written_verb: str, words: str) -> Cards:
    """Read the cards after a verb, and refuse more cards than the verb allows."""
    if verb in _WITH_A_HAND:
        return cards(words)
    most_cards = 0
    if verb in _WITH_ONE_CARD:
        most_cards = 1
        words = re.sub(r"\ba card\b", " ", words, count=1)  # "draws a card" names no card
    named = cards(words)
    if named.bit_count() > most_cards:
        wanted = "one card" if most_cards else "no card"
        raise BadInput(f"'{written_verb}' goes with {wanted}, and here it has {spelled(named)}.")
    return named

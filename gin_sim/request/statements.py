"""Read one line of a record, which is a game that was written down, as statements.

A *statement* is one thing that happened at the table. The line "Me draws 7h, discards Kc" holds
two. A line has one or more *sentences*. Each is a player's name and then clauses, and a clause is a
verb and the words after it. Every word is used or refused, but for `and`, `then`, `the` and a
number before the line.
"""

import re
import unicodedata
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from gin_sim.reports.wording import listed
from gin_sim.simulator.engine.cards import Cards, bit
from gin_sim.simulator.engine.rules import NOBODY
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.transcripts import FORGOTTEN
from gin_sim.simulator.notation import card_names, cards, one_card, read_value


class Verb(Enum):
    """What a statement says. Each value is a pattern for the ways in which it is written."""

    DEALS = "deals?|dealt"
    HOLDS = "holds?|held|ha(?:s|ve|d)(?! gin)|(?:am|is|was) dealt"
    TURNS_UP = "(?:is|was) turned up|turn(?:s|ed)? up"
    PASSES = "pass(?:es|ed)?|leaves?"
    TAKES = "takes?|took|pick(?:s|ed)? up"
    DRAWS = "draws?|drew"
    DISCARDS = "(?<!last )discard(?! pile)|discard(?:s|ed|ing)|(?:throws?|threw|throwing)(?: away)?"
    PLAYS_ON = "plays? on"
    KNOCKS = "knock(?:s|ed)?"
    GOES_GIN = "(?:go|goes|went|ha(?:s|ve|d)) gin|gin(?:s|ned)?"
    GOES_BIG_GIN = "(?:go|goes|went) big gin|melds? all eleven(?: and go(?:es)? gin)?"
    SHOWS = "show(?:s|ed)?"
    LAYS_OFF = "(?:lays?|laid) off"
    UNDERCUTS = "undercuts?"
    SCORES = "score[sd]?|wins?|won"
    VOID = "void|(?:void )?(?:nobody|no one) score[sd]?"


AUTHOR = 0  # the player who is named first is taken to have written the record
GOING_OUT = (Verb.KNOCKS, Verb.GOES_GIN, Verb.GOES_BIG_GIN)
_WITH_ONE_CARD = (Verb.TURNS_UP, Verb.PASSES, Verb.TAKES, Verb.DRAWS, Verb.DISCARDS)
_WITH_MANY_CARDS = (Verb.HOLDS, Verb.SHOWS, Verb.LAYS_OFF)

_NAMED_VERBS = "|".join(f"(?P<{verb.name}>{verb.value})" for verb in Verb)
_VERB = re.compile(rf"\b(?:{_NAMED_VERBS})\b")
_NUMBERING = re.compile(r"(?i)^(?:hand |turn )?\d+(?: ?[.):] ?| |$)")  # "12." or "Hand 3:"
_CONNECTIVES = re.compile(r"\b(?:and|then|the)\b|[.,;:!()]|(?<!\S)[-–—](?!\S)")
_PILE = re.compile(r"\b(?:from )?(?:discard pile|pile|upcard|last discard)\b")
_STOCK = re.compile(r"\b(?:from )?(?:stock|deck)(?: pile)?\b")
_UPCARD = re.compile(
    r"(?P<before>\S+) (?:(?:is|was) )?(?:turned up|up|the upcard)"
    r"|(?:the )?up ?card(?: is| was|:)? (?P<after>\S+)"
)
_BETWEEN_SENTENCES = re.compile(r"(?:[.,;] ?| (?=and |then ))(?:and )?(?:then )?")
_MY_HAND = re.compile(r"^my (?:hand|cards)(?: is| was| are| were)?\b")
_BOTH_PASS = re.compile(rf"(?:we |they )?both (?:{Verb.PASSES.value})")
_SAME_CARD = re.compile(r"it(?: back| away)?|same card")
_CARD = re.compile(r"\b(?:10|[2-9atjqk])(?:[cdhs]\b|[♣♦♥♠])")
_HALF_FORGOTTEN = re.compile(r"\w+\?+\w*|\?+\w+|[♣♦♥♠]\?|\?[♣♦♥♠]")  # such as K? or 7h?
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


def without_numbering(words: str) -> str:
    """Return a line's words without the number of its turn or its hand."""
    return _NUMBERING.sub("", words)


def read_statements(line: int, words: str, names: list[str]) -> list[Statement] | None:
    """Return the statements in a line's normalised words, or None if the words are not play.

    A line that is blank, or holds only its numbering, has an empty list of statements.
    """
    # A name may itself begin with a number, so the whole line is tried first.
    begins_with_name = _split_off_name(folded(words), names) is not None
    text = folded(words if begins_with_name else without_numbering(words))
    if not begins_with_name:
        text = _MY_HAND.sub("i hold", text)
    statements = []
    for sentence in _sentences(text, names):
        in_sentence = _read_sentence(line, sentence, names)
        if in_sentence is None:
            return None
        statements += in_sentence
    return statements


def why_not_understood(words: str, names: list[str]) -> str:
    """Say what is wrong with a line in which `read_statements` found no play."""
    text = without_numbering(words)
    first_word = folded(text).partition(" ")[0]
    if not text.strip(".…? "):
        return (
            "Turns cannot be skipped. Write each, with ? for a forgotten card, or end the hand "
            "here with only who scores."
        )
    if first_word == "i" and "i" not in _subjects(names):
        return f"'I' is the first player, who is {names[AUTHOR]} here. Name yourself first."
    for name in [*names, "I"]:
        if folded(f"{text} ").startswith(folded(f"{name} ")):
            return (
                f"'{text:.40}' is not understood. After {name}, write deals to, holds, passes, "
                "takes, draws, discards, knocks, goes gin, shows or scores."
            )
    return (
        f"'{words:.40}' must begin with one of the players, who are {listed(names)}. Check the "
        "name, or put a remark after a #."
    )


def tells_of_play(words: str, names: list[str]) -> bool:
    """Tell whether a line has the look of play: a player and a verb, or else some cards."""
    text = folded(without_numbering(words))
    # "Gin" is a verb, but "Dad: gin night" is a title.
    has_subject = _split_off_name(re.sub(r"\bgin\b", "", text), names) is not None
    is_impersonal = re.search("turned up|upcard", text) or (
        _UPCARD.search(text) and _CARD.search(text)
    )
    is_void = re.match(Verb.VOID.value, text)
    return bool(has_subject or is_impersonal or is_void or len(_CARD.findall(text)) > 1)


def _subjects(names: list[str]) -> dict[str, int]:
    """Return the player that each name and each pronoun stands for."""
    by_name = {folded(name): player for player, name in enumerate(names)}
    pronouns = {}
    # If a later player is called Me, then "I" could be either.
    if names and by_name.get("me", AUTHOR) == by_name.get("i", AUTHOR) == AUTHOR:
        pronouns = dict.fromkeys(("i", "me"), AUTHOR)
        if len(names) == 2:
            pronouns |= dict.fromkeys(("he", "him", "she", "her"), AUTHOR + 1)
    return pronouns | by_name


def _split_off_name(text: str, names: list[str]) -> tuple[int, str] | None:
    """Return the player whose name and a verb begin the text, and the text from that verb on."""
    subjects = _subjects(names)
    for name in sorted(subjects, key=len, reverse=True):  # so "Ann Lee" is tried before "Ann"
        rest = text.removeprefix(name).lstrip(": ")
        if text.startswith(name) and _VERB.match(rest):
            return subjects[name], rest
    return None


def _sentences(text: str, names: list[str]) -> list[str]:
    """Cut a line wherever a stop, a comma or an `and` comes before a player and a verb."""
    sentences = []
    start = 0
    for gap in _BETWEEN_SENTENCES.finditer(text):
        subject = _split_off_name(text[start:], names)
        end_of_name = len(text) - len(subject[1]) if subject else start  # it may hold a stop
        if gap.start() > end_of_name and _split_off_name(text[gap.end() :], names):
            sentences.append(text[start : gap.start()])
            start = gap.end()
    return [*sentences, text[start:]]


def _read_sentence(line: int, text: str, names: list[str]) -> list[Statement] | None:
    """Return the statements of one sentence, or None if it is not play."""
    if subject := _split_off_name(text, names):
        player, clauses = subject
        return _read_clauses(line, player, clauses, names)
    unpunctuated = re.sub(r"[.:,]", "", text)
    if re.fullmatch(Verb.VOID.value, unpunctuated):
        return [Statement(line, Verb.VOID)]
    if _BOTH_PASS.fullmatch(unpunctuated):
        return [Statement(line, Verb.PASSES)] * 2  # each by whoever is asked then
    if turned_up := _UPCARD.fullmatch(text.removesuffix(".")):
        card, forgotten = _split_off_forgotten(turned_up["before"] or turned_up["after"])
        if forgotten and not card:
            return [Statement(line, Verb.TURNS_UP, forgotten=1)]
        return [Statement(line, Verb.TURNS_UP, cards=bit(one_card(card, "The upcard")))]
    return None if text else []


def _read_clauses(line: int, player: int, text: str, names: list[str]) -> list[Statement]:
    """Read what follows a player's name: a deal, or else a statement for each verb."""
    if re.fullmatch(rf"(?:{Verb.DEALS.value})[.:]?", text):
        return [Statement(line, Verb.DEALS, player)]
    if deal := re.fullmatch(rf"(?:{Verb.DEALS.value})(?: to)? (.*)", text):
        subjects = _subjects(names)
        name = deal[1]
        if name not in subjects:  # which may end in a full stop of their own
            name = name.rstrip(".:")
        if name not in subjects:
            raise BadInput(
                f"'{name:.40}' is not one of the players, who are {listed(names)}. Check the name."
            )
        return [Statement(line, Verb.DEALS, player, dealt_to=subjects[name])]

    verbs = list(_VERB.finditer(text))
    ends = [verb.start() for verb in verbs[1:]] + [len(text)]
    statements = [
        _read_clause(line, player, verb, text[verb.end() : end], names)
        for verb, end in zip(verbs, ends, strict=True)
    ]
    return _with_discard_before_going_out(statements)


def _with_discard_before_going_out(statements: list[Statement]) -> list[Statement]:
    """Put the clauses of "knocks, discarding 5s" in the order in which they happen."""
    ordered = list(statements)
    for place, (earlier, later) in enumerate(pairwise(statements)):
        if earlier.verb in GOING_OUT and later.verb == Verb.DISCARDS:
            ordered[place : place + 2] = later, earlier
    return ordered


def _read_clause(
    line: int, player: int, written_verb: re.Match[str], words: str, names: list[str]
) -> Statement:
    """Read one verb and the words after it. A word that the verb has no use for is refused."""
    assert written_verb.lastgroup
    verb = Verb[written_verb.lastgroup]  # each group of `_VERB` is named after its verb
    meaningful_words = _CONNECTIVES.sub(" ", words).split()
    words = " ".join(meaningful_words)
    if verb == Verb.DEALS:  # `_read_clauses` has already read any deal that has a line to itself
        raise BadInput("Say who is dealt to, on a line of its own: Dad deals to Me")
    if verb == Verb.SCORES:
        return Statement(line, verb, player, points=_read_points(words))
    declared = re.fullmatch(r"with (?P<deadwood>\d+)(?: points?| deadwood)?", words)
    if declared and verb in GOING_OUT:
        return Statement(line, verb, player, deadwood=int(declared["deadwood"]))

    if verb in GOING_OUT and words == f"with {FORGOTTEN}":
        return Statement(line, verb, player)
    if verb == Verb.UNDERCUTS and _subjects(names).get(words, player) != player:
        return Statement(line, verb, player)  # which is all that "undercuts me" says
    if verb == Verb.DISCARDS and _SAME_CARD.fullmatch(words):
        return Statement(line, verb, player, forgotten=1, throws_drawn=True)
    if verb in (Verb.TAKES, Verb.PASSES) and words == "it":  # which is the card on the pile
        return Statement(line, verb, player)

    verb, words = _without_place(verb, words)
    named_cards, forgotten = _read_cards(verb, written_verb.group(), words)
    return Statement(line, verb, player, cards=named_cards, forgotten=forgotten)


def _read_points(words: str) -> int:
    """Read what follows the verb `scores`."""
    number = re.sub(r" points?$", "", words)
    if number in ("", FORGOTTEN):
        raise BadInput("Later hands are judged by the score. Write the points, or your best guess.")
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


def _read_cards(verb: Verb, written_verb: str, words: str) -> tuple[Cards, int]:
    """Return the cards after a verb, and how many more are forgotten. Refuse too many for it."""
    words, forgotten = _split_off_forgotten(words)
    if verb in _WITH_MANY_CARDS:
        return _cards_or_advice(words), forgotten
    most_cards = 0
    if verb in _WITH_ONE_CARD:
        most_cards = 1
        words = re.sub(r"\ba card\b", " ", words, count=1)  # "draws a card" names no card
    elif words and not _CARD.search(words):
        raise BadInput(
            f"'{words:.40}' has no meaning after '{written_verb}'. Put a remark after a #."
        )
    named = _cards_or_advice(words)
    forgotten = min(forgotten, 1)  # since "??" is one card here
    if named.bit_count() + forgotten > most_cards:
        wanted = "one card" if most_cards else "no card"
        given = " ".join([*card_names(named), *FORGOTTEN * forgotten])
        raise BadInput(
            f"'{written_verb}' goes with {wanted}, and here it has {given}. Check for a missing "
            "verb, and put any doubt after a #."
        )
    return named, forgotten


def _cards_or_advice(words: str) -> Cards:
    """Read a set of cards. The refusal of a word says what else a record may have in its place."""
    try:
        return cards(words)
    except BadInput as error:
        raise BadInput(f"{error} Write ? for a forgotten card, and a remark after a #.") from None


def _split_off_forgotten(words: str) -> tuple[str, int]:
    """Return the words without their question marks, and how many there were."""
    if doubt := _HALF_FORGOTTEN.search(words):
        raise BadInput(f"'{doubt[0]:.40}' is not a card. Write the whole card, or else ? alone.")
    return words.replace(FORGOTTEN, " ").strip(), words.count(FORGOTTEN)

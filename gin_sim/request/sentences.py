"""Read one line of a record, which is a game that was written down, as statements.

A line has one or more *sentences*. Most are a player's name and then *clauses*, each of which is a
verb and the words after it. A number before the line is passed over.
"""

import re
from itertools import pairwise

from gin_sim.reports.wording import listed
from gin_sim.request.clauses import CARD, read_clause, split_off_forgotten
from gin_sim.request.statements import AUTHOR, GOING_OUT, VERB, Statement, Verb, folded
from gin_sim.simulator.engine.cards import bit
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import one_card

_NUMBERING = re.compile(r"(?i)^(?:hand |turn )?\d+(?: ?[.):] ?| |$)")  # "12." or "Hand 3:"
_UPCARD = re.compile(
    r"(?P<before>\S+) (?:(?:is|was) )?(?:turned up|up|the upcard)"
    r"|(?:the )?up ?card(?: is| was|:)? (?P<after>\S+)"
)
_BETWEEN_SENTENCES = re.compile(r"(?:[.,;] ?| (?=and |then ))(?:and )?(?:then )?")
_MY_HAND = re.compile(r"^my (?:hand|cards)(?: is| was| are| were)?\b")
_BOTH_PASS = re.compile(rf"(?:we |they )?both (?:{Verb.PASSES.value})")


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
        _UPCARD.search(text) and CARD.search(text)
    )
    is_void = re.match(Verb.VOID.value, text)
    return bool(has_subject or is_impersonal or is_void or len(CARD.findall(text)) > 1)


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
        if text.startswith(name) and VERB.match(rest):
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
        card, forgotten = split_off_forgotten(turned_up["before"] or turned_up["after"])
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

    verbs = list(VERB.finditer(text))
    ends = [verb.start() for verb in verbs[1:]] + [len(text)]
    statements = [
        read_clause(line, player, verb, text[verb.end() : end], _subjects(names))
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

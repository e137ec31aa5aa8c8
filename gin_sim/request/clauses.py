"""Read one clause of a record, which is a verb and the words after it, as a statement.

Every word is used or refused, but for `and`, `then` and `the`.
"""

import re
from collections.abc import Mapping

from gin_sim.request.statements import GOING_OUT, Statement, Verb
from gin_sim.simulator.engine.cards import Cards
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.transcripts import FORGOTTEN
from gin_sim.simulator.notation import card_names, cards, read_value

_WITH_ONE_CARD = (Verb.TURNS_UP, Verb.PASSES, Verb.TAKES, Verb.DRAWS, Verb.DISCARDS)
_WITH_MANY_CARDS = (Verb.HOLDS, Verb.SHOWS, Verb.LAYS_OFF)
_CONNECTIVES = re.compile(r"\b(?:and|then|the)\b|[.,;:!()]|(?<!\S)[-–—](?!\S)")
_PILE = re.compile(r"\b(?:from )?(?:discard pile|pile|upcard|last discard)\b")
_STOCK = re.compile(r"\b(?:from )?(?:stock|deck)(?: pile)?\b")
_SAME_CARD = re.compile(r"it(?: back| away)?|same card")
CARD = re.compile(r"\b(?:10|[2-9atjqk])(?:[cdhs]\b|[♣♦♥♠])")
_HALF_FORGOTTEN = re.compile(r"\w+\?+\w*|\?+\w+|[♣♦♥♠]\?|\?[♣♦♥♠]")  # such as K? or 7h?


def read_clause(
    line: int, player: int, written_verb: re.Match[str], words: str, subjects: Mapping[str, int]
) -> Statement:
    """Read one verb and the words after it. A word that the verb has no use for is refused.

    `subjects` has the player that each name and each pronoun stands for.
    """
    assert written_verb.lastgroup
    verb = Verb[written_verb.lastgroup]  # each group of `VERB` is named after its verb
    meaningful_words = _CONNECTIVES.sub(" ", words).split()
    words = " ".join(meaningful_words)
    if verb == Verb.DEALS:  # `_read_clauses` has already read any deal that has a line to itself
        raise BadInput("Say who is dealt to, on a line of its own: Dad deals to Me")
    if verb == Verb.SCORES:
        return Statement(line, verb, player, points=_read_points(words))
    if verb in _WITH_MANY_CARDS and re.fullmatch(r"\d+(?: left| points?| deadwood)*", words):
        raise BadInput("A hand is written as its cards. Leave it out, and give the hand's score.")
    declared = re.fullmatch(r"with (?P<deadwood>\d+)(?: points?| deadwood)?", words)
    if declared and verb in GOING_OUT:
        return Statement(line, verb, player, deadwood=int(declared["deadwood"]))

    if verb in GOING_OUT and words == f"with {FORGOTTEN}":
        return Statement(line, verb, player)
    if verb == Verb.UNDERCUTS and subjects.get(words, player) != player:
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
    words, forgotten = split_off_forgotten(words)
    if verb in _WITH_MANY_CARDS:
        return _cards_or_advice(words), forgotten
    most_cards = 0
    if verb in _WITH_ONE_CARD:
        most_cards = 1
        words = re.sub(r"\ba card\b", " ", words, count=1)  # "draws a card" names no card
    elif words and not CARD.search(words):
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


def split_off_forgotten(words: str) -> tuple[str, int]:
    """Return the words without their question marks, and how many there were."""
    if doubt := _HALF_FORGOTTEN.search(words):
        raise BadInput(f"'{doubt[0]:.40}' is not a card. Write the whole card, or else ? alone.")
    return words.replace(FORGOTTEN, " ").strip(), words.count(FORGOTTEN)

"""Read a move as a person names it, such as "Kd", "throw 10d and knock", "take" or "wait"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gin_sim.simulator.engine.cards import NO_CARD, Card, bit
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.notation import RANKS, GivenCard, card_list, card_name, card_text, one_line

ACTIONS = {
    "take": "take taking pick picking upcard pile top",
    "draw": "draw drawing stock deck pass passing leave leaving",
    "discard": "discard discarding throw throwing",
    "knock": "knock knocking gin",
    "wait": "wait waiting play playing continue",
}
RANK_WORDS = (
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
)
FILLERS = "a and away big card for from go going it of on the then to up with"
_ACTION_OF = {word: action for action, words in ACTIONS.items() for word in words.split()}
HOW_TO_NAME = "Give a card, or take, draw, knock or wait."
SEVERAL_MOVES = f"That is more than one move. {HOW_TO_NAME}"
JUST_TAKEN = "A card that you have just taken may not be thrown."


class NamedMove(NamedTuple):
    """What a person has said of a move. Several lines may fit it."""

    takes: bool | None  # the top discard. None if that was left unsaid, as below
    thrown: Card
    goes_out: bool | None

    def fits(self, line: Line) -> bool:
        leaves_top = line.question == "draws"
        return (
            self.takes in (None, not leaves_top)
            and self.thrown in (NO_CARD, line.thrown)
            and self.goes_out in (None, bool(line.ending))
        )


def read_move(given: GivenCard, view: View) -> NamedMove:
    """Read a move for this view, and refuse one that does not answer its question."""
    text = str(given) if isinstance(given, bool) else card_text(given)
    actions, cards = _actions_and_cards(text)
    if view.phase in (Phase.OFFER, Phase.DRAW):
        takes, discards = _read_draw(text, actions, cards, view)
    elif actions & {"take", "draw"}:
        asked = "what to discard" if view.phase == Phase.DISCARD else "whether to knock"
        raise _refusal(text, f"You have drawn already, and the question is {asked}.")
    else:
        takes, discards = None, cards

    if not cards and actions <= {"discard"}:
        raise _refusal(text, HOW_TO_NAME)
    if {"knock", "wait"} <= actions or len(discards) > 1:
        raise _refusal(text, SEVERAL_MOVES)
    thrown = discards[0] if discards else NO_CARD
    _check_discard(text, thrown, view)
    goes_out = "knock" in actions if actions & {"knock", "wait"} else None
    return NamedMove(takes, thrown, goes_out)


def _read_draw(
    text: str, actions: set[str], cards: list[Card], view: View
) -> tuple[bool, list[Card]]:
    """Return whether a move takes the top discard, and the cards that it names to be thrown."""
    held = [card for card in cards if card != view.top_discard]
    if "draw" in actions or (actions == {"wait"} and not held):
        if held or len(actions) > 1:
            raise _refusal(text, SEVERAL_MOVES)
        return False, []
    if actions == {"take"} and held and held == cards:
        raise _refusal(text, f"The top discard is {card_name(view.top_discard)}.")
    if "discard" in actions and cards and not held:
        raise _refusal(text, JUST_TAKEN)
    return True, held


def first_that_fits(move: NamedMove, lines: Sequence[Line], view: View) -> Line:
    """Return the first of the lines that is the named move, and refuse it if none is."""
    if line := next(filter(move.fits, lines), None):
        return line
    after = f" after throwing {card_name(move.thrown)}" if move.thrown != NO_CARD else ""
    if move.goes_out:
        limit = view.knock_limit
        needs = f"{limit} deadwood or less" if limit else "gin"
        raise BadInput(f"--why-not: you cannot knock{after}, as that needs {needs}.")
    raise BadInput(f"--why-not: you cannot play that here, as you have gin{after}.")


def _in_plain_words(text: str) -> str:
    """Turn phrases into single words: "do not knock" into "wait", and "ten of clubs" into "Tc"."""

    def as_a_card(match: re.Match[str]) -> str:
        rank, suit = match[1].lower(), match[2]
        return f"{RANKS[RANK_WORDS.index(rank)] if rank in RANK_WORDS else rank}{suit[0]}"

    text = re.sub(
        r"(?i)\b(don['’]?t|do not|not|no) knock(ing)?|(?<=\bwait) for gin\b", " wait", text
    )
    return re.sub(r"(?i)(\w+) of (club|diamond|heart|spade)s?\b", as_a_card, text)


def _actions_and_cards(text: str) -> tuple[set[str], list[Card]]:
    actions = set()
    cards = []
    for word in re.findall(r"[^\s,.;?!_-]+", _in_plain_words(text)):
        if word.lower() in _ACTION_OF:
            actions.add(_ACTION_OF[word.lower()])
        elif word.lower() not in FILLERS.split():
            try:
                cards += card_list(word)
            except BadInput:
                raise _refusal(text, f"That is no move. {HOW_TO_NAME} A card is like 7h.") from None
    return actions, cards


def _check_discard(text: str, thrown: Card, view: View) -> None:
    if thrown == NO_CARD:
        return
    if view.phase == Phase.KNOCK:
        raise _refusal(text, "You have discarded already. Give knock or wait.")
    if not view.hand & bit(thrown):
        raise _refusal(text, f"You do not hold {card_name(thrown)}.")
    if thrown == view.taken:
        raise _refusal(text, JUST_TAKEN)


def _refusal(text: str, problem: str) -> BadInput:
    return BadInput(f"--why-not '{one_line(text):.40}': {problem}")

"""Tell a record's title from a line that was meant to be read, and was mistyped or misplaced.

A *title* is any line above the heading, such as a place or a date. It means nothing to the game.
So a line that could mean something is never taken for one, as it would be dropped in silence.
"""

import re
from difflib import get_close_matches

from gin_sim.request.sentences import tells_of_play
from gin_sim.request.statements import folded
from gin_sim.simulator.job.rulebook import DEFAULT_PRESET, PRESETS

_LIKENESS = 0.72  # lets a word of four letters have one wrong, or one of five have two swapped
# "To 150" is a target, where "27 to 29 May" is a date.
_TARGET = re.compile(r"\bto (?:[5-9]\d|\d{3})\b")
_RULE_WORDS = {"target", "limit", "knock", "bonus", "undercut", "shutout", "box", "boxes"}


def meant_as(words: str, names: list[str], has_rules_line: bool) -> str | None:
    """Return how to write what this line seems to say, or None if it can only be a title."""
    text = folded(words)
    plain_words = re.findall(r"[^\W\d_]+", text)
    has_number = bool(re.search(r"\d", text))
    keywords = ["rules", "rule", "players", "scores", "boxes"]
    like_keyword = get_close_matches(plain_words[0], keywords, 1, _LIKENESS) if plain_words else []

    if like_keyword == ["players"] and not names:
        return "'players Me, Dad'"
    if like_keyword == ["boxes"] and has_number:
        return "'boxes 1, 2'"
    if (like_keyword == ["scores"] and has_number) or _pairs_names_with_numbers(text, names):
        return "'scores 20, 45'"
    names_a_rule = has_number and not _RULE_WORDS.isdisjoint(plain_words)
    if "=" in text or names_a_rule or _TARGET.search(text):
        return "'rule target=150'"
    if like_keyword in (["rules"], ["rule"]) or _names_a_preset(plain_words, has_rules_line):
        return "'rules standard'"
    if tells_of_play(words, names):
        return "it below the players and the deal"
    return None


def _pairs_names_with_numbers(text: str, names: list[str]) -> bool:
    """Tell whether two players each have a number after them, as in "Me 20, Dad 45"."""
    patterns = [rf"(?<!\w){re.escape(folded(name))}\W+(?:\w+ )?\d" for name in names]
    return sum(bool(re.search(pattern, text)) for pattern in patterns) > 1


def _names_a_preset(plain_words: list[str], has_rules_line: bool) -> bool:
    """Tell whether the words may choose the rules. With a `rules` line, a club is only a place."""
    other_presets = set() if has_rules_line else PRESETS.keys() - {DEFAULT_PRESET}
    return not {"rules", *other_presets}.isdisjoint(plain_words)

"""The words of a record: from its lines to each game's heading and statements."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from gin_sim.reports.wording import listed
from gin_sim.simulator.engine.cards import Cards
from gin_sim.simulator.engine.rules import MOST_PLAYERS, NOBODY
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import cards, one_card, one_line, read_value, spelled

MOST_RECORD_BYTES = 1_000_000
MOST_LETTERS = 1_000  # in a line, before any comment
NAME_THE_PLAYERS = (
    "The players must be named first. Begin with a line such as: players Me, Dad, Ann"
)


class Verb(Enum):
    """Each with the ways in which it is written."""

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


_VERB = re.compile(rf"\b(?:{'|'.join(f'(?P<{verb.name}>{verb.value})' for verb in Verb)})\b")
GOING_OUT = (Verb.KNOCKS, Verb.GOES_GIN, Verb.GOES_BIG_GIN)
_ONE_CARD = (Verb.TURNS_UP, Verb.PASSES, Verb.TAKES, Verb.DRAWS, Verb.DISCARDS)
_HEADING = re.compile(r"(?i)(rules|rule|players|scores|boxes|game(?=\W*\d*\W*$))\b ?[:=]? ?(.*)")
_NUMBERING = re.compile(r"(?i)^(?:hand |turn )?\d+(?: ?[.):] ?| |$)")
_CONNECTIVES = re.compile(r"\b(?:and|then|the)\b|[.,;:!()]")
_PILE = re.compile(r"\b(?:from )?(?:discard pile|pile|upcard|last discard)\b")
_STOCK = re.compile(r"\b(?:from )?(?:stock|deck)(?: pile)?\b")


class Statement(NamedTuple):
    """One thing that happened. A line may hold several."""

    line: int
    verb: Verb
    player: int = NOBODY  # the place in the `players` line
    cards: Cards = 0
    number: int = 0  # the points scored, or the player who is dealt to
    deadwood: int | None = None  # as in "knocks with 2"


@dataclass
class WrittenGame:
    """Its `heading` has the line and the text after each keyword. Only `rule` may come twice."""

    source: str
    heading: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)

    @property
    def first_line(self) -> int:
        """The line of its first statement, or of its `game` line if it has no hand yet."""
        if self.statements:
            return self.statements[0].line
        line, _ = self.heading["game"][0]
        return line


@contextmanager
def at_line(source: str, line: int) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise refusal(source, line, str(error)) from None


def refusal(source: str, line: int, problem: str) -> BadInput:
    in_its_words = re.sub(r"--(?=rule |scores|boxes)", "", problem)
    return BadInput(one_line(f"{source}, line {line}: {in_its_words}"))


def written_games(text: str, source: str) -> list[WrittenGame]:
    """A heading after a hand begins another game. After the line `game`, the players are kept."""
    games = [WrittenGame(source)]
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        with at_line(source, number):
            words, game = _plain(line), games[-1]
            if (said := _statements(number, words, game.names)) is not None:
                _check_lone_number(words, game)
                game.statements += said
            elif heading := _HEADING.fullmatch(words):
                if game.statements:
                    games.append(game := WrittenGame(source))
                    game.names = games[-2].names * (heading[1].lower() == "game")
                _add_heading(game, number, heading[1].lower(), heading[2])
            else:
                if games[1:] and not game.names:
                    break  # at a late heading, which is refused below
                raise BadInput(_not_understood(words, game.names))
    if not games[0].statements:
        raise BadInput(f"{source} has no hand. Each begins with a line such as: Dad deals to Me")
    for game in games[1:]:
        _refuse_late_heading(game)
    return games


def _refuse_late_heading(game: WrittenGame) -> None:
    """Refuse a heading that comes after a hand, unless it begins another game."""
    keyword, lines = next(iter(game.heading.items()))
    if keyword == "game" or (game.names and game.statements):
        return
    first_line, _ = lines[0]
    raise refusal(
        game.source,
        first_line,
        f"A '{keyword}' line comes before a game's first hand. Move it up, or begin another game "
        "above it with the line 'game 2'.",
    )


def _check_lone_number(words: str, game: WrittenGame) -> None:
    """Refuse a line that is only a number, unless it numbers the hand that comes next."""
    if not words.isdecimal():
        return
    hands = sum(statement.verb == Verb.DEALS for statement in game.statements)
    if int(words) != hands + 1:
        raise BadInput(
            f"'{words:.40}' stands alone. Put it on the line that it belongs to, or write 'Hand' "
            "or 'Turn' before it."
        )


def _plain(line: str) -> str:
    if len(words := line.partition("#")[0]) > MOST_LETTERS:
        raise BadInput(f"It has over {MOST_LETTERS:,} letters, the limit. Write a turn a line.")
    return " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b]", "", words)).split())


def _add_heading(game: WrittenGame, line: int, keyword: str, text: str) -> None:
    if keyword != "rule" and keyword in game.heading:
        raise BadInput(f"This game already has a '{keyword}' line. Keep one.")
    if keyword == "rule" and not text.strip(",; "):
        raise BadInput("Say which rule, as in: rule target=150")
    game.heading.setdefault(keyword, []).append((line, text))
    if keyword == "players":
        names = re.split(r"(?i) ?[,;] ?(?:and )?| and ", text.strip(",; "))
        game.names = names if names[1:] else text.split()
        different = {_folded(name) for name in game.names} - {""}
        if not 2 <= len(different) == len(game.names) <= MOST_PLAYERS:
            raise BadInput("Name two or three different players, with commas: players Me, Dad, Ann")


def _folded(text: str) -> str:
    return text.casefold().replace("’", "'")


def player_named(name: str, names: list[str]) -> int:
    folded = list(map(_folded, names))
    if (wanted := _folded(_plain(name))) not in folded:
        raise BadInput(f"'{name:.40}' is not one of the players, who are {listed(names)}.")
    return folded.index(wanted)


def _statements(line: int, words: str, names: list[str]) -> list[Statement] | None:
    """None if the line tells of no play. A name may itself look like a number or a keyword."""
    longest_first = sorted(enumerate(map(_folded, names)), key=lambda pair: -len(pair[1]))
    for text in map(_folded, (words, _NUMBERING.sub("", words))):
        for player, name in longest_first:
            if text.startswith(name) and _VERB.match(rest := text[len(name) :].lstrip(": ")):
                return list(_clauses(line, player, rest, names))
    if re.fullmatch(Verb.VOID.value, re.sub(r"[.:,]", "", text)):
        return [Statement(line, Verb.VOID)]
    if upcard := re.fullmatch(r"(\S+) (?:is|was) turned up\.?", text):
        return [Statement(line, Verb.TURNS_UP, cards=1 << one_card(upcard[1], "The upcard"))]
    return None if text else []


def _clauses(line: int, player: int, text: str, names: list[str]) -> Iterator[Statement]:
    if dealt := re.fullmatch(rf"(?:{Verb.DEALS.value})(?: to)? (.*)", text):
        other = dealt[1] if dealt[1] in map(_folded, names) else dealt[1].rstrip(".:")
        yield Statement(line, Verb.DEALS, player, number=player_named(other, names))
        return
    for verb, following in pairwise([*_VERB.finditer(text), None]):
        assert verb
        end = following.start() if following else len(text)
        yield _clause(line, player, verb, text[verb.end() : end])


def _clause(line: int, player: int, written_verb: re.Match[str], rest: str) -> Statement:
    """Read one verb and the words after it. A word that the verb has no use for is refused."""
    assert written_verb.lastgroup
    verb = Verb[written_verb.lastgroup]
    rest = " ".join(_CONNECTIVES.sub(" ", rest).split())
    if verb == Verb.DEALS:
        raise BadInput("Say who is dealt to, on a line of its own: Dad deals to Me")
    if verb == Verb.SCORES:
        return Statement(line, verb, player, number=_points(rest))
    declared = re.fullmatch(r"with (\d+)(?: points?)?", rest)
    if declared and verb in GOING_OUT:
        return Statement(line, verb, player, deadwood=int(declared[1]))

    verb, rest = _without_place(verb, rest)
    if verb in _ONE_CARD:
        rest = re.sub(r"\ba card\b", " ", rest, count=1)
    named = cards(rest)
    most_cards = 1 if verb in _ONE_CARD else 0
    if verb not in (Verb.HOLDS, Verb.SHOWS) and named.bit_count() > most_cards:
        wanted = "one card" if most_cards else "no card"
        raise BadInput(f"'{written_verb[0]}' goes with {wanted}, and here it has {spelled(named)}.")
    return Statement(line, verb, player, named)


def _points(words: str) -> int:
    """Read what follows the verb `scores`."""
    number = re.sub(r" points?$", "", words)
    if " " in number:
        raise BadInput(
            f"The score must be one number, not '{words:.40}'. Add any gin or undercut bonus into "
            "it, and leave out box and game bonuses."
        )
    return int(read_value(number, int, "The score"))


def _without_place(verb: Verb, words: str) -> tuple[Verb, str]:
    """Take the stock or the pile out of the words, and return the verb that they call for.

    So "draws 7h from the pile" is a take. A verb that goes with neither place keeps its words.
    """
    without_stock, stocks = _STOCK.subn(" ", words)
    without_either, piles = _PILE.subn(" ", without_stock)
    if verb == Verb.TURNS_UP:
        return verb, without_either
    if verb == Verb.PASSES and not stocks:
        return verb, without_either
    if verb not in (Verb.TAKES, Verb.DRAWS):
        return verb, words
    if stocks and piles:
        raise BadInput("A card comes from the stock or from the pile. Name only one of them.")
    if stocks:
        return Verb.DRAWS, without_either
    if piles:
        return Verb.TAKES, without_either
    return verb, words


def _not_understood(words: str, names: list[str]) -> str:
    if not names:
        return NAME_THE_PLAYERS
    text = _NUMBERING.sub("", words)
    name = next((it for it in names if _folded(f"{text} ").startswith(_folded(f"{it} "))), None)
    if not name:
        return f"'{text:.40}' must begin with one of the players, who are {listed(names)}."
    return (
        f"'{text:.40}' is not understood. After {name}, write deals to, holds, passes, takes, "
        "draws, discards, knocks, goes gin, shows or scores."
    )

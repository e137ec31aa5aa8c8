"""Cut a file's text into records, one for each game that is written down in it.

A *record* is a *heading*, whose lines begin with keywords such as `rules` and `players`, and then
*statements* of what happened in each hand. The file may have a *title* above its first heading.
Nothing here knows the rules of the game.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from gin_sim.request.record_title import meant_as
from gin_sim.request.sentences import read_statements, why_not_understood, without_numbering
from gin_sim.request.statements import Statement, Verb, folded, normalised
from gin_sim.simulator.engine.rules import MOST_PLAYERS
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import one_line

MOST_RECORD_BYTES = 1_000_000
MOST_LETTERS = 1_000  # in a line, before any comment

_NAME_THE_PLAYERS = (
    "The players must be named first. Begin with a line such as: players Me, Dad, Ann"
)
# The two groups are a keyword and its text. After `game` there may be only a number.
_HEADING = re.compile(r"(?i)(rules|rule|players|scores|boxes|game(?=\W*\d*\W*$))\b ?[:=]? ?(.*)")
_YEAR = re.compile(r"\d{4,8}")  # or a whole date, with nothing between its parts
_BETWEEN_NAMES = re.compile(r"(?i) ?[,;] ?(?:and )?| and ")


class HeadingLine(NamedTuple):
    number: int
    keyword: str
    text: str


@dataclass
class Record:
    """One game as it was written down. The last in a file may have a heading and no hand yet."""

    source: str  # the file, for messages
    heading: list[HeadingLine] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    title: dict[int, str] = field(default_factory=dict)  # its lines, by their numbers

    @property
    def has_begun(self) -> bool:
        """Whether it has any line but a title and a line such as `game 1`."""
        return bool(self.statements or self.names or self.heading != self.lines_of("game"))

    def lines_of(self, keyword: str) -> list[HeadingLine]:
        """Return the heading's lines with this keyword. Only `rule` may have more than one."""
        return [line for line in self.heading if line.keyword == keyword]

    def line_of(self, keyword: str) -> HeadingLine | None:
        """Return the heading's first line with this keyword, if it has one."""
        return next(iter(self.lines_of(keyword)), None)

    @property
    def first_line(self) -> int:
        """The number of the line of its first statement, or else of its heading's first line."""
        return self.statements[0].line if self.statements else self.heading[0].number


@contextmanager
def at_line(source: str, line: int) -> Iterator[None]:
    """Put the file and the line before the message of any `BadInput` that is raised inside."""
    try:
        yield
    except BadInput as error:
        raise refusal(source, line, str(error)) from None


def refusal(source: str, line: int, problem: str) -> BadInput:
    """Return the error for a problem at this line. A record's `rule` is a command's `--rule`."""
    without_dashes = re.sub(r"--(?=rule |scores|boxes)", "", problem)
    return BadInput(one_line(f"{source}, line {line}: {without_dashes}"))


def records_in(text: str, source: str) -> list[Record]:
    """Return the record of each game in a file's text."""
    records = [Record(source)]
    lines = re.split(r"\r\n?|\n", text)
    for number, line in enumerate(lines, start=1):
        with at_line(source, number):
            words = _without_comment(line)
            is_understood = _read_line(records, number, words)
        if not is_understood:  # outside `at_line`, since this refusal may name an earlier line
            _refuse_line(records, number, words)

    # A second record begins only after a hand. So if the first has no hand, the file has none.
    first_record = records[0]
    _check_title(first_record)
    if not first_record.statements:
        raise BadInput(f"{source} has no hand. Each begins with a line such as: Dad deals to Me")
    _refuse_late_headings(records)
    if not first_record.names:
        raise refusal(source, first_record.first_line, _NAME_THE_PLAYERS)
    return records


def _read_line(records: list[Record], number: int, words: str) -> bool:
    """Add a line to the last record, and tell whether the line was understood.

    A heading line that follows a hand begins another record, which is appended to `records`.
    """
    record = records[-1]
    heading = _HEADING.fullmatch(words)
    is_only_numbering = not without_numbering(words) and not _YEAR.fullmatch(words)
    if not (record.has_begun or heading or is_only_numbering):
        record.title[number] = words
        return True

    statements = read_statements(number, words, record.names)
    if statements is not None:
        _check_lone_number(words, record)
        record.statements += statements
        return True

    if not heading:
        return False
    written_keyword, text = heading.groups()
    keyword = written_keyword.lower()
    if record.statements:
        # After a line such as "game 2", the same players go on without being named again.
        kept_names = record.names if keyword == "game" else []
        record = Record(record.source, names=kept_names)
        records.append(record)
    _add_to_heading(record, HeadingLine(number, keyword, text))
    return True


def _refuse_line(records: list[Record], number: int, words: str) -> NoReturn:
    """Refuse a line that is neither play nor heading."""
    record = records[-1]
    _check_title(records[0])
    if record.names:
        raise refusal(record.source, number, why_not_understood(words, record.names))
    # This record may lack players only because a misplaced heading line began it.
    _refuse_late_headings(records)
    raise refusal(record.source, number, _NAME_THE_PLAYERS)


def _check_title(record: Record) -> None:
    """Refuse a line above the heading that seems meant to be read."""
    has_rules_line = record.line_of("rules") is not None
    for number, words in record.title.items():
        if not record.has_begun:  # so the whole file has been taken for a title
            raise refusal(record.source, number, _NAME_THE_PLAYERS)
        if form := meant_as(words, record.names, has_rules_line):
            problem = f"'{words:.40}' is not understood. Write {form}, or begin a title with #."
            raise refusal(record.source, number, problem)


def _without_comment(line: str) -> str:
    words, _, _ = line.partition("#")
    if len(words) > MOST_LETTERS:
        raise BadInput(f"It has over {MOST_LETTERS:,} letters, the limit. Write a turn a line.")
    return normalised(words)


def _check_lone_number(words: str, record: Record) -> None:
    """Refuse a line that is only a number, unless it numbers the hand that comes next."""
    if not words.isdecimal():
        return
    hands = sum(statement.verb == Verb.DEALS for statement in record.statements)
    if int(words) != hands + 1:
        raise BadInput(
            f"'{words:.40}' stands alone. Put it on the line that it belongs to, or write 'Hand' "
            "or 'Turn' before it."
        )


def _add_to_heading(record: Record, line: HeadingLine) -> None:
    if line.keyword != "rule" and record.line_of(line.keyword):
        raise BadInput(f"This game already has a '{line.keyword}' line. Keep one.")
    if line.keyword == "rule" and not line.text.strip(",; "):
        raise BadInput("Say which rule, as in: rule target=150")
    if line.keyword == "players":
        record.names = _read_names(line.text)
    record.heading.append(line)


def _read_names(text: str) -> list[str]:
    """Read the names in a `players` line. If it has no comma and no `and`, spaces part them."""
    names = _BETWEEN_NAMES.split(text.strip(",; "))
    if len(names) == 1:
        names = text.split()
    are_different = len(set(map(folded, names))) == len(names)
    if not (all(names) and are_different and 2 <= len(names) <= MOST_PLAYERS):
        raise BadInput("Name two or three different players, with commas: players Me, Dad, Ann")
    return names


def _refuse_late_headings(records: list[Record]) -> None:
    """Refuse a heading that follows a hand, unless it plainly begins another game.

    It does so if it opens with a `game` line, or if it names the players and a hand follows.
    """
    for record in records[1:]:
        opening = record.heading[0]
        is_whole_game = record.names and record.statements
        if opening.keyword != "game" and not is_whole_game:
            raise refusal(
                record.source,
                opening.number,
                f"A '{opening.keyword}' line comes before a game's first hand. Move it up, or "
                "begin another game above it with the line 'game 2'.",
            )

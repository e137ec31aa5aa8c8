"""Find the games in a folder: records, and the matches that `play` saved.

A *record* is a game that was written down as text. Whatever else may be a game is named in a
warning. A file that is no game at all never stops the search.

`os.path.isdir` and `os.path.isfile` are used because, unlike the methods of Path, they never raise.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gin_sim.matches import saved_match
from gin_sim.reports.narration import RECORD_TITLE
from gin_sim.reports.wording import listed
from gin_sim.request.record_text import MOST_RECORD_BYTES
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import read_file
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.store.folder import CHECKPOINT, GAMES, MANIFEST, REPORT_FILES, SAVED_MATCH

_RECORD_NAME = re.compile(r"(?is).*\.gin(\.txt)?")  # Notepad adds the .txt
_COPY_NAME = re.compile(r"game(-\d+)?\.gin")  # of the record that `play` keeps beside its game
_RECORD_WORDS = re.compile(r"(?i)\b(players|deals?|dealt|holds?|draws?|discards?)\b")
_JOB_FILES = (MANIFEST, CHECKPOINT, GAMES, *REPORT_FILES)
_NO_GAME_SUFFIXES = (".toml", ".py", ".pyc", ".weights")  # rules and strategies
_DIGITS = 20  # to which the numbers in names are padded, so that 9 sorts before 10


@dataclass
class GameFiles:
    """What a search has come upon."""

    paths: list[Path] = field(default_factory=list)  # records, and the folders of saved matches
    doubtful: set[Path] = field(default_factory=set)  # those paths that may not be games at all
    warnings: list[str] = field(default_factory=list)


def find_games(given: Path) -> GameFiles:
    """Return the file itself, or the games under a folder in the order of their names."""
    if not os.path.isdir(given):  # noqa: PTH112 (never raises)
        # A saved match is known by its folder, and SAVED_MATCH is the name of the file inside.
        game_path = given.parent if given.name == SAVED_MATCH else given
        return GameFiles(paths=[game_path])
    search = _Search()
    search.look_in(given)
    games = search.games
    games.paths.sort(key=_in_order_of_numbers)
    if search.unread:
        unread = sorted(search.unread, key=_in_order_of_numbers)
        names = [str(path) for path in unread]
        games.warnings.append(
            f"Not read: {listed(names)}. In a folder, a record is a plain file whose name ends in "
            ".gin or .txt. Give any other game by its own path."
        )
    if not games.paths:
        nothing = f"{given} holds no .gin file, and no game that `gin-sim play` saved."
        message = " ".join([nothing, *games.warnings])
        raise BadInput(one_line(message))
    return games


class _Search:
    """Sorts all that lies under a folder into games, what is not read, and what is no game."""

    def __init__(self) -> None:
        self.games = GameFiles()
        self.unread: list[Path] = []

    def look_in(self, folder: Path) -> None:
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            self.games.warnings.append(f"Cannot look in {folder}: {error.strerror}.")
            return
        is_match = saved_match.is_ours(folder)
        if is_match:
            self.games.paths.append(folder)
        for path in _without_our_results(folder, paths):
            if not (is_match and _belongs_to_match(path)):
                self._classify(path)

    def _classify(self, path: Path) -> None:
        """Note a path as a game or as unread, or search it if it is a folder, or ignore it."""
        if path.name.startswith("."):
            if _is_hidden_game(path):
                self.unread.append(path)
        elif os.path.isdir(path) and not path.is_symlink():  # noqa: PTH112 (never raises)
            self.look_in(path)  # a link is not followed, since it may lead round in a loop
        elif path.name == SAVED_MATCH:  # `look_in` has left out the file of a real saved match
            self.games.warnings.append(f"{path} is not a game that `gin-sim play` saved.")
        elif os.path.isfile(path) and _has_a_records_name(path):  # noqa: PTH113 (never raises)
            self.games.paths.append(path)
            if not _is_meant_as_a_record(path):
                self.games.doubtful.add(path)
        elif path.suffix.lower() not in _NO_GAME_SUFFIXES:
            self.unread.append(path)


def _without_our_results(folder: Path, paths: list[Path]) -> Iterator[Path]:
    """Leave out the page of a review, and the files that a job has written in its folder."""
    is_job = folder / MANIFEST in paths and folder / CHECKPOINT in paths
    results = _JOB_FILES if is_job else ("report.html",)
    return (path for path in paths if path.name not in results)


def _belongs_to_match(path: Path) -> bool:
    """Tell whether this is the saved match itself, or the record that `play` wrote of it."""
    if path.name == SAVED_MATCH:
        return True
    return bool(_COPY_NAME.fullmatch(path.name)) and _text_of(path).startswith(RECORD_TITLE)


def _is_hidden_game(path: Path) -> bool:
    """Tell a hidden record or folder of games from the files that programs keep for themselves."""
    if path.name.startswith("._"):  # macOS writes one beside each file that it copies
        return False
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        names = (name for _, _, files in os.walk(path) for name in files)
        return any(name == SAVED_MATCH or _RECORD_NAME.fullmatch(name) for name in names)
    return _has_a_records_name(path)


def _has_a_records_name(path: Path) -> bool:
    return path.suffix.lower() in (".gin", ".txt")


def _is_meant_as_a_record(path: Path) -> bool:
    """Tell a record, even one with a slip in it, from notes and from other programs' .gin files."""
    return bool(_RECORD_NAME.fullmatch(path.name) and _RECORD_WORDS.search(_text_of(path)))


def _text_of(path: Path) -> str:
    """Return the file's text, or none if it cannot be read as a record would be."""
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return ""
    try:
        return read_file(path, MOST_RECORD_BYTES)
    except BadInput:
        return ""


def _in_order_of_numbers(path: Path) -> str:
    """Return a sort key that ignores case, and puts game-9 before game-10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(_DIGITS), str(path).lower())

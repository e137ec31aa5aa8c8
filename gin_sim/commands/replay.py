"""`replay`: find the table of a job, or seat one, and play its games again from their seed.

It also gives the games of a *record*, which were written down, in the same forms.

A *transcript* is all that happened in one game. A job plays its tables in *stages*, each of which
has a *tally* of its sums. A *live* player is the user's own Python object, which has no file.
"""

import csv
import io
import os
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from copy import copy, deepcopy
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from msgspec.structs import replace

from gin_sim.commands.resume import open_job
from gin_sim.matches.records import is_text, read_record
from gin_sim.matches.reenactment import Reenactment
from gin_sim.reports import narration
from gin_sim.request.job_request import table_request
from gin_sim.request.options import Numbers, Options, RuleChanges, RulesSource, read_time_limit
from gin_sim.request.specs import Spec
from gin_sim.results import Results
from gin_sim.simulator.engine.rules import MOST_HANDS
from gin_sim.simulator.engine.state import Hand
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.one_hand import only_hand
from gin_sim.simulator.history.record_rows import Row, hand_rows, turn_rows
from gin_sim.simulator.history.rows import (
    MOST_HAND_ROWS,
    MOST_TURN_ROWS,
    HandRow,
    TurnRow,
    play_rows,
)
from gin_sim.simulator.history.transcripts import Transcript, game_transcript
from gin_sim.simulator.jit.records import Ints, blanks, layout
from gin_sim.simulator.job.manifest import MOST_GAMES, Table
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.notation import inert, read_path, read_value
from gin_sim.simulator.runner.replayer import Replayer, replayer_of_table
from gin_sim.simulator.runner.saved_strategies import SavedStrategies, played_tables
from gin_sim.simulator.runner.seated_table import SeatedTable

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS = {"hands": HandRow, "turns": TurnRow}
MOST_ROWS_A_FRAME = 10_000_000
_NO_RECORDS = (".py", ".weights", ".json", ".npz", ".html", ".csv")  # strategies, and a job's files


class Replay(Sequence[Transcript]):
    """Some games of one table or one record: a sequence of transcripts, which has them as rows."""

    def __init__(self, games: range) -> None:
        self._games = games  # their numbers
        self._one_hand: Transcript | None = None  # the only game, cut down to the hand wanted

    def __len__(self) -> int:
        return len(self._games)

    @overload
    def __getitem__(self, at: int) -> Transcript: ...
    @overload
    def __getitem__(self, at: slice) -> "Replay": ...
    def __getitem__(self, at: int | slice) -> "Transcript | Replay":
        if isinstance(at, slice):
            return self._part(self._games[at], self._one_hand)
        number = self._games[at]
        return self._one_hand or next(self._transcripts([number]))

    def __iter__(self) -> Iterator[Transcript]:
        if self._one_hand:
            return iter([self._one_hand] * len(self))
        return self._transcripts(self._games)

    def __repr__(self) -> str:
        noun = "game" if len(self) == 1 else "games"
        return f"<Replay of {len(self):,} {noun}: {self._subject()}>"

    @property
    def rules(self) -> RuleBook:
        """Every rule's value, by name. A record's later games may have others."""
        return self._rules_of(self._games[0] if self._games else 0)

    @cached_property
    def hands(self) -> "DataFrame":
        """A row for each hand."""
        return self._frame("hands")

    @cached_property
    def turns(self) -> "DataFrame":
        """A row for each turn: what the player saw, what it did, and how the hand ended."""
        return self._frame("turns")

    def csv(self, rows: Literal["hands", "turns"]) -> Iterator[str]:
        """The hands or the turns as CSV, in pieces, so that memory stays flat."""
        if rows not in ROWS:
            raise BadInput(f"There are no rows of '{rows}'. Choose hands or turns.")
        return self._csv(rows)

    def records(self) -> Iterator[str]:
        """Each game as a record, with every card that is known."""
        for number, game in zip(self._games, self, strict=True):
            lines = narration.record(game, self._rules_of(number), self._boxes_at_start(number))
            yield "\n".join([*lines, ""])

    def _of_one_hand(self, hand: int | str | None) -> "Replay":
        """Return the replay of just this hand, if one is given. Refuse a hand that is not there."""
        if hand is None:
            return self
        number = int(read_value(str(hand), int, "--hand"))
        if len(self) != 1:
            raise BadInput("--hand is a hand of one game. Give one --game, and not a range.")
        boxes = self._boxes_at_start(self._games[0])
        return self._part(self._games, only_hand(self[0], number, self.rules, boxes))

    def _part(self, games: range, one_hand: Transcript | None) -> "Replay":
        part = copy(self)
        part._games = games
        part._one_hand = one_hand
        for frame in ROWS:  # those that are cached are of the whole
            vars(part).pop(frame, None)
        return part

    @abstractmethod
    def _subject(self) -> str:
        """Say whose games these are."""

    @abstractmethod
    def _rules_of(self, number: int) -> RuleBook: ...

    @abstractmethod
    def _boxes_at_start(self, number: int) -> Sequence[int]:
        """Return the hands that each player had won, if the game began in the middle."""

    @abstractmethod
    def _transcripts(self, games: Sequence[int]) -> Iterator[Transcript]: ...

    @abstractmethod
    def _frame(self, rows: str) -> "DataFrame": ...

    @abstractmethod
    def _csv(self, rows: str) -> Iterator[str]: ...


class _WrittenGames(Replay):
    """The games of a record, with only what it knows."""

    def __init__(self, written: list[Reenactment], games: range) -> None:
        super().__init__(games)
        self._written = written

    def _subject(self) -> str:
        return self._written[0].transcript()["record"]

    def _rules_of(self, number: int) -> RuleBook:
        return self._written[number].rules

    def _boxes_at_start(self, number: int) -> Sequence[int]:
        return self._written[number].boxes_at_start

    def _transcripts(self, games: Sequence[int]) -> Iterator[Transcript]:
        return (deepcopy(self._written[number].transcript()) for number in games)

    def _frame(self, rows: str) -> "DataFrame":
        import pandas as pd

        columns = list(ROWS[rows].__annotations__)
        return pd.DataFrame(list(self._rows(rows)), columns=columns).convert_dtypes()

    def _csv(self, rows: str) -> Iterator[str]:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(ROWS[rows].__annotations__), lineterminator="\n")
        writer.writeheader()
        for row in self._rows(rows):
            names = {key: inert(row[key]) for key in row if key.endswith("player") and row[key]}
            writer.writerow(row | names)
        yield text.getvalue()

    def _rows(self, rows: str) -> Iterator[Row]:
        for number, game in zip(self._games, self, strict=True):
            if rows == "turns":
                yield from turn_rows(game, self._rules_of(number))
            else:
                yield from hand_rows(game)


class _SeededGames(Replay):
    """The games of a table. It keeps none, but plays each again when it is wanted."""

    def __init__(self, replayer: Replayer, games: range) -> None:
        super().__init__(games)
        self._replayer = replayer
        self._names = [player.name for player in replayer.table.players]

    def _subject(self) -> str:
        return ", ".join(self._names)

    def _rules_of(self, number: int) -> RuleBook:
        return self._replayer.job.rules | self._replayer.table.rules

    def _boxes_at_start(self, number: int) -> Sequence[int]:
        start = self._replayer.job.start
        return start.boxes if start else ()

    def _csv(self, rows: str) -> Iterator[str]:
        from gin_sim.simulator.history.export import as_csv

        return as_csv(ROWS[rows], (batch for batch, _ in self._rows(rows)), self._names)

    def _frame(self, rows: str) -> "DataFrame":
        """Return the "hands" or "turns" as a DataFrame. Refuse as soon as too many are foreseen."""
        from gin_sim.simulator.history.export import as_frame

        batches = []
        count = 0
        for batch, games_played in self._rows(rows):
            batches.append(batch)
            count += len(batch)
            expected_rows = count * len(self) / games_played
            if expected_rows > MOST_ROWS_A_FRAME:
                raise BadInput(
                    f"{len(self):,} games have over {MOST_ROWS_A_FRAME:,} {rows}, the limit for a "
                    f"DataFrame. Give fewer games, or stream them with .csv('{rows}')."
                )
        return as_frame(ROWS[rows], batches, self._names)

    def _transcripts(self, games: Sequence[int]) -> Iterator[Transcript]:
        hands = blanks(Hand, MOST_HANDS)

        def play(seated: SeatedTable, number: int) -> Transcript:
            seated.play(range(number, number + 1), hands=hands)
            sheet = seated.game.sheet
            names = [self._names[player] for player in sheet.players[: len(self._names)]]
            return game_transcript(sheet, names, hands[: sheet.hands])

        for number in games:
            yield self._replayer.play(play, number)

    def _rows(self, rows: str) -> Iterator[tuple[Ints, int]]:
        """Yield the "hands" or "turns" in batches, each with the count of games played so far."""
        wants_turns = rows == "turns"
        # Memory that is never written to costs nothing.
        hands: Any = np.empty(MOST_HAND_ROWS, layout(HandRow))
        turns: Any = np.empty(MOST_TURN_ROWS if wants_turns else 0, layout(TurnRow))
        games = self._games
        can_play_many = games.step == 1 and not self._replayer.plays_one_at_a_time

        def play(seated: SeatedTable, start: int) -> tuple[int, bytes]:
            """Play from game `start` while there is room, and return how many, with their rows."""
            stop = games.stop if can_play_many else start + 1
            reached, hand_count, turn_count = play_rows(
                seated.setup, start, stop, seated.game, hands, turns
            )
            wanted = turns[:turn_count] if wants_turns else hands[:hand_count]
            return reached - start, wanted.tobytes()

        columns = list(ROWS[rows].__annotations__)
        done = 0
        while done < len(games):
            played, data = self._replayer.play(play, games[done])
            done += played
            batch = np.frombuffer(data, np.int64).reshape(-1, len(columns))
            if self._one_hand:
                batch = batch[batch[:, columns.index("hand_number")] == self._one_hand["hand"]]
            yield batch, done


def replay(
    source: Results | str | PathLike[str] | Sequence[Spec],
    games: range | int | str | None = None,
    *,
    hand: int | str | None = None,
    table: int | str = 0,
    python: bool = False,
    time_limit: float | str | None = None,
    seed: int | str | None = None,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    seating: str = "all",
    scores: Numbers | None = None,
    dealer: int | str | None = None,
    resting: int | str | None = None,
    boxes: Numbers | None = None,
) -> Replay:
    """Play games again from their seed, as transcripts or as rows. This runs the strategies' code.

    Args:
        source: A job's results or its folder, or a record's file or its text. Or else a list with
            a strategy for each seat, which needs `seed` and may have the arguments after it.
        games: Which games, counting from 0: a number, a range, or text such as `"0..9"`. The
            default is all of a job's or a record's games, or game 0 of a list of strategies.
        hand: Only this hand, counting from 1, of one game. The default game is then 0.
        table: Which of a job's tables, counting from 0 through its stages.
        python: Whether to run the strategies uncompiled, for `print` and breakpoints.
        time_limit: The most seconds that one decision may take.
        seed: The seed of the games.
        rules: A preset's name, a TOML file, or a dict like such a file. The default is cutthroat.
        rule: Changes to those rules, such as `{"target": 150}`.
        seating: `"all"` or `"cut"`, as the games were played.
        scores: For games that start in the middle, as in `odds`: each player's score.
        dealer: With `scores`, the player who deals next.
        resting: With `scores`, the player who sits out next.
        boxes: With `scores`, the hands that each player has won.

    Returns:
        A sequence of transcripts, each as `gin-sim replay --format json` prints it. Its `.hands`
        and `.turns` are DataFrames, and `.csv("hands")` and `.csv("turns")` stream them as text.

    Example:
        >>> import gin_sim
        >>> results = gin_sim.run(["simple", "simple:limit=5", "eaai"], games=60, seed=1)
        >>> games = gin_sim.replay(results)
        >>> games[17]["game"], len(games.hands) == results.summary["hands"]["total"]
        (17, True)
    """
    position = scores, dealer, resting, boxes
    if isinstance(source, Results | str | PathLike) and hand is not None and games is None:
        games = 0
    if isinstance(source, str | PathLike) and is_record(source):
        has_settings = any(setting is not None for setting in (seed, time_limit, *position))
        if has_settings or python or seating != "all" or str(table) != "0":
            raise BadInput(
                "A record has its own cards, players and scores. Leave those options out."
            )
        written = read_record(source, rules, rule).games
        numbers = range(len(written)) if games is None else _numbers(games, "--game", len(written))
        return _WrittenGames(written, numbers)._of_one_hand(hand)
    if isinstance(source, Results | str | PathLike):
        has_settings = any(setting is not None for setting in (seed, rules, *position))
        if has_settings or rule or seating != "all":
            raise BadInput("A saved job has its own seed, rules and seating. Leave those out.")
        whole_games = _of_a_job(source, games, table, python, read_time_limit(time_limit))
        return whole_games._of_one_hand(hand)
    if seed is None:
        raise BadInput("Give the --seed of the games to replay, or else a saved folder.")
    options = Options(
        seed=seed, rules=rules, rule=rule, seating=seating, python=python, time_limit=time_limit
    )
    job, strategies = table_request(source, options, *position)
    replayer = replayer_of_table(job, strategies)
    numbers = _numbers(games if games is not None else 0, "--game", MOST_GAMES)
    return _SeededGames(replayer, numbers)._of_one_hand(hand)


def is_record(source: str | PathLike[str]) -> bool:
    """Tell a record, or the name that one would have, from a job's folder and a strategy's file."""
    if is_text(source):
        return True
    path = read_path(source)
    if os.path.isfile(path):  # noqa: PTH113 (never raises)
        return path.suffix.lower() not in _NO_RECORDS
    return path.suffix.lower() == ".gin" and not os.path.isdir(path)  # noqa: PTH112 (never raises)


def _of_a_job(
    source: Results | str | PathLike[str],
    games: range | int | str | None,
    table: int | str,
    python: bool,
    time_limit: float | None,
) -> Replay:
    """Return the replay of some games at one table of a job, from its results or its folder."""
    if isinstance(source, Results):
        state = source._state
        unsaved = source._unsaved
    else:
        state = open_job(source)
        unsaved = {}
    tally, chosen_table = _table_numbered(state, table)
    count = tally.blocks * state.job.games_per_block(chosen_table)
    numbers = range(count) if games is None else _numbers(games, "--game", count)
    saved = SavedStrategies(state, unsaved)
    job = replace(
        state.job, python=python or state.job.python, time_limit=time_limit or state.job.time_limit
    )
    has_a_live_state = any(strategy.is_live and strategy.state for strategy in job.strategies)
    if has_a_live_state and tally is not state.tallies[0]:
        raise BadInput(
            "A live player has since moved on from that stage. Replay the first, or use a file."
        )
    return _SeededGames(saved.replayer(job, tally, chosen_table), numbers)


def _table_numbered(state: JobState, table: int | str) -> tuple[Tally, Table]:
    """Return the table that `--table` counts to, with the tally of its stage."""
    tables = played_tables(state)
    place = int(read_value(str(table), int, "--table"))
    _numbers(place, "--table", len(tables))  # which refuses a place that is out of range
    return tables[place]


def _numbers(given: range | int | str, flag: str, count: int) -> range:
    """Read a range, a number or text such as `0..9`. Refuse any number outside `range(count)`."""
    if isinstance(given, range):
        if not given:
            return given
        numbers = given
        text = f"{given[0]}..{given[-1]}"
    else:
        text = str(given)
        ends = [int(read_value(end, int, flag)) for end in text.split("..", 1)]
        if ends[0] > ends[-1]:
            raise BadInput(f"{flag} {text} runs backwards. Put the lower end first.")
        numbers = range(ends[0], ends[-1] + 1)
    if not (0 <= numbers[0] < count and 0 <= numbers[-1] < count):
        choices = f"They count from 0 to {count - 1}" if count else "None has been played"
        raise BadInput(f"There is no {flag.lstrip('-')} {text}. {choices}.")
    return numbers

"""What `replay` returns: some games, as transcripts or as rows.

A *transcript* is all that happened in one game. The games are either those of a *record*, which
were written down, or those of a table, which are played again from their seed.
"""

import csv
import io
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from copy import copy, deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from gin_sim.matches.reenactment import Reenactment
from gin_sim.reports import narration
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
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import inert, read_value
from gin_sim.simulator.runner.replayer import Replayer
from gin_sim.simulator.runner.seated_table import SeatedTable

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS = {"hands": HandRow, "turns": TurnRow}
MOST_ROWS_A_FRAME = 10_000_000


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


class WrittenGames(Replay):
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


class SeededGames(Replay):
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

"""`replay`: find the table of a job, or seat one, and play its games again from their seed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from msgspec.structs import replace

from gin_sim.commands.resume import open_job
from gin_sim.reports import narration
from gin_sim.request.job_request import table_request
from gin_sim.request.options import Numbers, Options, RuleChanges, RulesSource, read_time_limit
from gin_sim.request.specs import Spec
from gin_sim.results import Results
from gin_sim.simulator.engine.rules import MOST_HANDS
from gin_sim.simulator.engine.state import Hand
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.rows import (
    MOST_HAND_ROWS,
    MOST_TURN_ROWS,
    HandRow,
    TurnRow,
    play_rows,
)
from gin_sim.simulator.history.transcripts import Transcript, game_transcript
from gin_sim.simulator.jit.records import Ints, blanks, layout
from gin_sim.simulator.job.manifest import MOST_GAMES
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import read_value
from gin_sim.simulator.runner.replayer import Replayer, replayer_of_table
from gin_sim.simulator.runner.saved_strategies import SavedStrategies, played_tables
from gin_sim.simulator.runner.seated_table import SeatedTable

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS = {"hands": HandRow, "turns": TurnRow}
MOST_ROWS_A_FRAME = 10_000_000


class Replay(Sequence[Transcript]):
    """Some games of one table: a sequence of transcripts, which also has them as rows.

    It keeps no game, but plays each again when it is wanted.
    """

    def __init__(self, replayer: Replayer, games: range) -> None:
        self._replayer, self._games = replayer, games
        self._names = [player.name for player in replayer.table.players]

    def __len__(self) -> int:
        return len(self._games)

    @overload
    def __getitem__(self, at: int) -> Transcript: ...
    @overload
    def __getitem__(self, at: slice) -> "Replay": ...
    def __getitem__(self, at: int | slice) -> "Transcript | Replay":
        if isinstance(at, slice):
            return Replay(self._replayer, self._games[at])
        return next(self._transcripts([self._games[at]]))

    def __iter__(self) -> Iterator[Transcript]:
        return self._transcripts(self._games)

    def __repr__(self) -> str:
        return f"<Replay of {len(self):,} game{'s' * (len(self) != 1)}: {', '.join(self._names)}>"

    @property
    def rules(self) -> RuleBook:
        """Every rule's value at this table, by name."""
        return self._replayer.job.rules | self._replayer.table.rules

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
        from gin_sim.simulator.history.export import as_csv

        if rows not in ROWS:
            raise BadInput(f"There are no rows of '{rows}'. Choose hands or turns.")
        return as_csv(ROWS[rows], (batch for batch, _ in self._rows(rows)), self._names)

    def records(self) -> Iterator[str]:
        """Each game as a record, with every card."""
        start = self._replayer.job.start
        for transcript in self:
            lines = narration.record(transcript, self.rules, start.boxes if start else ())
            yield "\n".join([*lines, ""])

    def _frame(self, rows: str) -> "DataFrame":
        from gin_sim.simulator.history.export import as_frame

        batches, count = [], 0
        for batch, games in self._rows(rows):
            batches.append(batch)
            count += len(batch)
            if count * len(self) / games > MOST_ROWS_A_FRAME:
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

        return (self._replayer.play(play, number) for number in games)

    def _rows(self, rows: str) -> Iterator[tuple[Ints, int]]:
        """Batches of rows, each with the count of games played so far."""
        # Memory that is never written to costs nothing.
        hands: Any = np.empty(MOST_HAND_ROWS, layout(HandRow))
        turns: Any = np.empty(MOST_TURN_ROWS * (rows == "turns"), layout(TurnRow))
        games, done = self._games, 0
        are_in_a_row = games.step == 1 and not self._replayer.plays_one_at_a_time

        def play(seated: SeatedTable, start: int) -> tuple[int, bytes]:
            stop = games.stop if are_in_a_row else start + 1
            stop, *counts = play_rows(seated.setup, start, stop, seated.game, hands, turns)
            wanted = turns[: counts[1]] if len(turns) else hands[: counts[0]]
            return stop - start, wanted.tobytes()

        while done < len(games):
            played, data = self._replayer.play(play, games[done])
            done += played
            yield np.frombuffer(data, np.int64).reshape(-1, len(ROWS[rows].__annotations__)), done


def replay(
    source: Results | str | PathLike[str] | Sequence[Spec],
    games: range | int | str | None = None,
    *,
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
        source: A job's results or its folder. Or else a list with a strategy for each seat, which
            needs `seed` and may have the arguments after it.
        games: Which games, counting from 0: a number, a range, or text such as `"0..9"`. The
            default is all of a job's games, or game 0 of a list of strategies.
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
    if isinstance(source, Results | str | PathLike):
        if seating != "all" or rule or any(each is not None for each in (seed, rules, *position)):
            raise BadInput("A saved job has its own seed, rules and seating. Leave those out.")
        return _of_a_job(source, games, table, python, read_time_limit(time_limit))
    if seed is None:
        raise BadInput("Give the --seed of the games to replay, or else a saved folder.")
    options = Options(
        seed=seed, rules=rules, rule=rule, seating=seating, python=python, time_limit=time_limit
    )
    job, strategies = table_request(source, options, *position)
    return Replay(
        replayer_of_table(job, strategies),
        _numbers(games if games is not None else 0, "--game", MOST_GAMES),
    )


def _of_a_job(
    source: Results | str | PathLike[str],
    games: range | int | str | None,
    table: int | str,
    python: bool,
    time_limit: float | None,
) -> Replay:
    state = source._state if isinstance(source, Results) else open_job(source)
    tables = played_tables(state)
    place = int(read_value(str(table), int, "--table"))
    tally, chosen = tables[_numbers(place, "--table", len(tables))[0]]
    count = tally.blocks * state.job.games_per_block(chosen)
    numbers = range(count) if games is None else _numbers(games, "--game", count)
    saved = SavedStrategies(state, source._unsaved if isinstance(source, Results) else {})
    job = replace(
        state.job, python=python or state.job.python, time_limit=time_limit or state.job.time_limit
    )
    if tally is not state.tallies[0] and any(it.is_live and it.state for it in job.strategies):
        raise BadInput(
            "A live player has since moved on from that stage. Replay the first, or use a file."
        )
    return Replay(saved.replayer(job, tally, chosen), numbers)


def _numbers(given: range | int | str, flag: str, count: int) -> range:
    if isinstance(given, range):
        if not given:
            return given
        numbers, text = given, f"{given[0]}..{given[-1]}"
    else:
        text = str(given)
        ends = [int(read_value(end, int, flag)) for end in text.split("..", 1)]
        if ends[0] > ends[-1]:
            raise BadInput(f"{flag} {text} runs backwards. Put the lower end first.")
        numbers = range(ends[0], ends[-1] + 1)
    if not (0 <= numbers[0] < count and 0 <= numbers[-1] < count):
        there = f"They count from 0 to {count - 1}" if count else "None has been played"
        raise BadInput(f"There is no {flag.lstrip('-')} {text}. {there}.")
    return numbers

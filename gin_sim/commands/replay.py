"""`replay`: find the table of a job, or seat one, and play its games again from their seed.

It also gives the games of a *record*, which were written down, in the same forms.

A *transcript* is all that happened in one game. A job plays its tables in *stages*, each of which
has a *tally* of its sums. A *live* player is the user's own Python object, which has no file.
"""

import os
from collections.abc import Sequence
from os import PathLike

from msgspec.structs import replace

from gin_sim.commands.resume import open_job
from gin_sim.matches.records import is_text, read_record
from gin_sim.replays import Replay, SeededGames, WrittenGames
from gin_sim.request.job_request import table_request
from gin_sim.request.options import Numbers, Options, RuleChanges, RulesSource, read_time_limit
from gin_sim.request.specs import Spec
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import MOST_GAMES, Table
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.notation import read_path, read_value
from gin_sim.simulator.runner.replayer import replayer_of_table
from gin_sim.simulator.runner.saved_strategies import SavedStrategies, played_tables

_NO_RECORDS = (".py", ".weights", ".json", ".npz", ".html", ".csv")  # strategies, and a job's files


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
        return WrittenGames(written, numbers)._of_one_hand(hand)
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
    return SeededGames(replayer, numbers)._of_one_hand(hand)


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
    return SeededGames(saved.replayer(job, tally, chosen_table), numbers)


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

"""`check`: does a strategy compile, keep the rules under every preset, and repeat itself?

A *preset* is a named set of rules, and an *obstacle* is a construct that keeps a file from
compiling. A strategy that *looks ahead* plays imagined hands at each move, and so is slow. A
strategy's *authored* code is the part that is not built in. The checked strategy plays against the
built-in that `FALLBACK` names.
"""

import ast
import math
from typing import Any, TypedDict, cast

from gin_sim.commands.run import RunSummary, run
from gin_sim.game import Game
from gin_sim.player import LoadedPlayer
from gin_sim.request.options import Options, read_seed
from gin_sim.request.specs import Spec, read_entry
from gin_sim.simulator.errors import JobFailed
from gin_sim.simulator.job.rulebook import DEFAULT_PRESET, PRESETS, preset
from gin_sim.simulator.plugins.catalogue import FALLBACK
from gin_sim.simulator.plugins.gate import admit, in_python
from gin_sim.simulator.plugins.owners import is_library
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.plugins.state import is_self_contained
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.stats.summaries import InPython, Rates

# The games under each preset. They go by the kind of player, since no answer may go by the clock.
GAMES = 6_000
PYTHON_GAMES = 120
LOOK_AHEAD_GAMES = 12
LOOK_AHEAD_POSITIONS = 12  # This many positions are compared, in place of whole games.
GAMES_COMPARED = 3  # under each preset, in which each decision is made compiled and in Python
_FIGURES = ("win_rate", "low", "high", "net_points", "net_points_low", "net_points_high")
# A file may use these as it loads. They only read other files, whose changes are noticed.
_FILE_READERS = {"csv", "joblib", "pathlib", "pickle", "sys", "tomllib"}
_NEED_A_SEED = {"default_rng", "RandomState", "Random", "SystemRandom", "seed"}


class PresetRow(Rates):
    preset: str
    """The rules."""
    games: int
    """The games that were played under them."""
    par: float
    """The share that equal players would win."""


class ObstacleRow(TypedDict):
    file: str
    """The file."""
    line: int
    """The line's number."""
    reason: str
    """What is not on the list of what compiles."""


class CheckSummary(TypedDict):
    name: str
    """The strategy."""
    seed: int
    """The seed."""
    against: str
    """Its opponent."""
    games_per_second: float
    """Its speed."""
    positions_compared: int
    """How many positions it was asked about, both compiled and in Python."""
    in_python: list[InPython]
    """The players that were not compiled."""
    obstacles: list[ObstacleRow]
    """All that keeps it from compiling."""
    depends_on: str | None
    """What it uses, besides its files and the seed, that may change its play. Null if nothing."""
    presets: list[PresetRow]
    """Its result under each preset."""


def check(
    spec: Spec,
    seed: int | str | None = None,
    *,
    python: bool = False,
    time_limit: float | str | None = None,
) -> CheckSummary:
    """Try a strategy under every preset, and give what `gin-sim check` prints as JSON.

    Args:
        spec: The strategy, in any form that `run` takes.
        seed: Chooses the deals. By default it is random.
        python: Run it uncompiled.
        time_limit: The most seconds that one decision may take.

    Raises:
        BadInput: If it does not load.
        JobFailed: If it fails in play, makes an illegal move, or does not repeat with the seed.

    Example:
        >>> gin_sim.check("simple", seed=1)["presets"][0]["preset"]
        'cutthroat'
    """
    fixed_seed = read_seed(seed)
    player, _, strategy = read_entry(spec)
    # `python` asks for uncompiled play, and `in_python` returns any reason that forces it.
    is_uncompiled = python or bool(in_python(strategy))
    games = _games_for(strategy, is_uncompiled)
    options: Options = {
        "seed": fixed_seed,
        "python": python,
        "time_limit": time_limit,
        "games": games,
    }

    def play(rules: str, workers: int = 1) -> RunSummary:
        opponents = [FALLBACK] * (int(preset(rules)["players"]) - 1)
        run_options: Options = options | {"rules": rules, "workers": workers}
        return run([spec, *opponents], **run_options).summary

    runs = {name: play(name) for name in PRESETS}
    first_run = runs[DEFAULT_PRESET]
    # The number of threads must not change the results.
    second_run = play(DEFAULT_PRESET, workers=2)
    first_results = first_run["players"], first_run["hands"]
    second_results = second_run["players"], second_run["hands"]
    if first_results != second_results:
        raise JobFailed(
            f"{player.name} is not repeatable: seed {fixed_seed} gave two different results. "
            "Take random numbers from random_below(view, n), and keep what changes in view.memory."
        )
    positions_compared = 0
    has_compiled_authored_code = bool(strategy.authored) and not is_uncompiled
    if has_compiled_authored_code and not _insists_on_compiling(strategy):
        positions_compared = _compare_with_python(spec, strategy, fixed_seed)
    return {
        "name": player.name,
        "seed": fixed_seed,
        "against": FALLBACK,
        "games_per_second": first_run["games"] / first_run["seconds"],
        "positions_compared": positions_compared,
        "in_python": second_run["in_python"],
        "obstacles": [] if python else _obstacles(strategy),
        "depends_on": _outside_influence(strategy),
        "presets": [_row(rules, summary) for rules, summary in runs.items()],
    }


def _games_for(strategy: Strategy, is_uncompiled: bool) -> int:
    if strategy.looks_ahead:
        return 1 if is_uncompiled else LOOK_AHEAD_GAMES
    return PYTHON_GAMES if is_uncompiled else GAMES


def _insists_on_compiling(strategy: Strategy) -> bool:
    """Tell whether a file has `COMPILE = True`, which lets its play differ from Python's."""
    return any(code.compile for code in strategy.authored)


def _row(rules: str, summary: Any) -> PresetRow:
    about = {"preset": rules, "games": summary["games"], "par": 1 / len(summary["players"])}
    figures = {key: summary["players"][0][key] for key in _FIGURES}
    return cast(PresetRow, about | figures)


def _obstacles(strategy: Strategy) -> list[ObstacleRow]:
    obstacles = [obstacle for code in strategy.authored for obstacle in admit(code).obstacles]
    return [
        {"file": obstacle.line[0], "line": obstacle.line[1], "reason": str(obstacle)}
        for obstacle in obstacles
    ]


def _compare_with_python(spec: Spec, strategy: Strategy, seed: int) -> int:
    """Make each decision of some games both compiled and in Python, and count the decisions."""
    compiled = LoadedPlayer(spec)
    uncompiled = LoadedPlayer(spec, python=True)

    def compare_game(rules: str, number: int, most_positions: float = math.inf) -> int:
        """Compare the moves in the seed's game of this number, and return how many there were."""
        game = Game(rules, seed=seed, number=number)
        positions = 0
        while not game.over and positions < most_positions:
            view = game.view()
            view_for_python = python_view(view)  # the form of the view that uncompiled code reads
            pythons_move = uncompiled.move(view_for_python)
            move = compiled.move(view)
            if move != pythons_move:
                raise JobFailed(
                    f"{compiled.name} moves otherwise compiled than in Python, under {rules} "
                    f"with seed {seed}. It may turn on a tie in np.argsort, or on the last "
                    "bits of a float. Break the tie, or put COMPILE = False in the file."
                )
            game.play(move)
            positions += 1
        return positions

    if strategy.looks_ahead:
        return compare_game(DEFAULT_PRESET, number=0, most_positions=LOOK_AHEAD_POSITIONS)
    return sum(compare_game(rules, number) for rules in PRESETS for number in range(GAMES_COMPARED))


def _outside_influence(strategy: Strategy) -> str | None:
    """Name anything that could make the same seed give other games on another day."""
    files = [path for path in strategy.stamps if path.suffix.lower() == ".py"]
    names = [name for path in files for name in _outside_names(ast.parse(path.read_bytes()))]
    names += [code.watch().outside for code in strategy.authored]
    return next(filter(None, names), None)


def _outside_names(module: ast.Module) -> list[str]:
    """List the libraries that reach outside the process, and random numbers that have no seed."""
    imported: list[str] = []
    unseeded: list[str] = []
    for node in ast.walk(module):
        match node:
            case ast.Import(aliases):
                imported += [alias.name for alias in aliases]
            case ast.ImportFrom(str(name), level=0):
                imported.append(name)
            case ast.Call(ast.Attribute(attr=name) | ast.Name(name), [], []) if (
                name in _NEED_A_SEED
            ):
                unseeded.append(f"`{name}()` with no seed")
    libraries = [name for name in imported if is_library(name) and not is_self_contained(name)]
    return [f"the module {name}" for name in libraries if name not in _FILE_READERS] + unseeded

"""Read the games to review: records, which were written down, and matches, which `play` saved."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gin_sim.matches import saved_match
from gin_sim.matches.decision_log import DecisionLog
from gin_sim.matches.game_files import find_games
from gin_sim.matches.match import Match
from gin_sim.matches.records import read_record_file
from gin_sim.request.options import RuleChanges, RulesSource
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import one_line

MOST_REVIEWED = 1_000  # games


class Reading(NamedTuple):
    """One game that has been read. A saved match also knows its opponents and earlier verdicts."""

    log: DecisionLog
    match: Match | None = None


def read_games(
    sources: Sequence[Path], rules: RulesSource | None, rule: RuleChanges | None
) -> tuple[list[Reading], list[str]]:
    """Return the games in these files and folders, and warnings of whatever was left out.

    Every game is read before any is judged, so that a mistake in a record is reported at once.
    `rules` and `rule` are the command's options, which serve for records that name no rules.
    """
    paths: dict[Path, Path] = {}  # keyed by the resolved path, so that no file is read twice
    certain: set[Path] = set()  # the resolved paths of files that are surely meant as games
    warnings: list[str] = []
    for source in sources:
        files = find_games(source)
        paths |= {path.resolve(): path for path in files.paths}
        certain |= {path.resolve() for path in files.paths if path not in files.doubtful}
        warnings += files.warnings
    if len(certain) > MOST_REVIEWED:
        raise _wrong_number_of_games()

    readings: list[Reading] = []
    for real_path, path in paths.items():
        try:
            readings += _read_path(path, rules, rule, warnings)
        except BadInput as error:
            if real_path in certain:
                raise
            warnings.append(f"Not read as a record: {error}")
        if len(readings) > MOST_REVIEWED:
            raise _wrong_number_of_games()

    distinct_warnings = dict.fromkeys(warnings)  # unlike a set, a dict keeps their order
    warnings = [one_line(warning) for warning in distinct_warnings]
    if readings:
        return readings, warnings
    if warnings:
        latest_warning = warnings[-1]
        raise BadInput(f"There is no game to review. {latest_warning}")
    raise _wrong_number_of_games()


def _read_path(
    path: Path, rules: RulesSource | None, rule: RuleChanges | None, warnings: list[str]
) -> list[Reading]:
    """Read a saved match's folder or a file of records, and add to the warnings if need be."""
    if saved_match.is_in(path):
        match = Match.load(path)
        return [Reading(match.log(), match)]
    file = read_record_file(path, rules, rule)
    if file.stops_in_a_heading:
        warnings.append(f"The last game in {path} has no hand yet.")
    return [Reading(game.log()) for game in file.games]


def _wrong_number_of_games() -> BadInput:
    return BadInput(f"A review takes from 1 to {MOST_REVIEWED:,} games. Name some, or fewer.")

"""Read a file of records, which are games that were written down, and play each one through."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from gin_sim.matches.reenactment import Reenactment
from gin_sim.request.options import RuleChanges, RulesSource, fixed_rules
from gin_sim.request.record_heading import read_heading
from gin_sim.request.record_text import MOST_RECORD_BYTES, records_in
from gin_sim.simulator.files import read_file
from gin_sim.simulator.job.rulebook import DEFAULT_PRESET, preset
from gin_sim.simulator.notation import read_path


class RecordFile(NamedTuple):
    games: list[Reenactment]  # those that have a hand, of which there is at least one
    stops_in_a_heading: bool  # that of one more game


def read_record_file(
    path: Path, rules: RulesSource | None = None, rule: RuleChanges | None = None
) -> RecordFile:
    """Play the games in this file. The two options are for records that name no rules."""
    return reenact(read_file(path, MOST_RECORD_BYTES), path, rules, rule)


def read_record(
    record: str | PathLike[str], rules: RulesSource | None, rule: RuleChanges | None
) -> RecordFile:
    """Play the games of a record that is given as a file's name, or as its text."""
    if is_text(record):
        name_in_messages = Path("The record")
        return reenact(str(record), name_in_messages, rules, rule)
    return read_record_file(read_path(record), rules, rule)


def is_text(record: object) -> bool:
    """Tell a record's text, which always has several lines, from a file's name."""
    return isinstance(record, str) and "\n" in record


def reenact(
    text: str, path: Path, rules: RulesSource | None = None, rule: RuleChanges | None = None
) -> RecordFile:
    """Play the games in this text, which is that of the file `path`."""
    option_rules = fixed_rules(rules, rule) if rules or rule else None
    records = records_in(text, str(path))
    last_rules = option_rules or preset(DEFAULT_PRESET)
    games = []
    for number, record in enumerate(records, start=1):
        heading = read_heading(record, path.parent, last_rules, option_rules)
        last_rules = heading.rules
        if record.statements:
            games.append(Reenactment(record, heading, number if len(records) > 1 else None))
    return RecordFile(games, stops_in_a_heading=not records[-1].statements)

"""Read records: find their files, settle each game's rules, and play it through."""

import os
import re
from pathlib import Path

from gin_sim.request.options import RuleChanges, RulesSource, fixed_rules, read_boxes, read_scores
from gin_sim.request.record_text import (
    MOST_RECORD_BYTES,
    NAME_THE_PLAYERS,
    WrittenGame,
    at_line,
    refusal,
    written_games,
)
from gin_sim.request.recorded_game import RecordedGame
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import read_file
from gin_sim.simulator.job.rulebook import (
    DEFAULT_PRESET,
    PRESETS,
    RuleBook,
    amended,
    coherent,
    preset,
    read_rules,
)
from gin_sim.simulator.notation import by_name, read_path, settings_in


def read_record(
    path: Path, rules: RulesSource | None = None, rule: RuleChanges | None = None
) -> list[RecordedGame]:
    """The options are for a record that names no rules."""
    return games_in(read_file(path, MOST_RECORD_BYTES), path, rules, rule)


def games_in(
    text: str, path: Path, rules: RulesSource | None = None, rule: RuleChanges | None = None
) -> list[RecordedGame]:
    given = fixed_rules(rules, rule) if rules or rule else None
    book, games = preset(DEFAULT_PRESET), []
    for written in written_games(text, str(path)):
        if not written.names:
            raise refusal(written.source, written.first_line, NAME_THE_PLAYERS)
        book = _rules(written, book, path.parent, given)
        games.append(_played(written, book))
    return games


def _played(written: WrittenGame, rules: RuleBook) -> RecordedGame:
    scores, boxes = [0] * len(written.names), list[int]()
    for line, text in written.heading.get("scores", ()):
        with at_line(written.source, line):
            scores = read_scores(text, rules)
    for line, text in written.heading.get("boxes", ()):
        with at_line(written.source, line):
            boxes = read_boxes(text, scores, rules)
    return RecordedGame(written, rules, scores, boxes)


def _rules(written: WrittenGame, rules: RuleBook, folder: Path, given: RuleBook | None) -> RuleBook:
    """`rules` are the last game's. The names say how many play, whatever the preset does."""
    changes, last = list[str](), written.first_line
    for last, text in written.heading.get("rules", ()):
        with at_line(written.source, last):
            path = folder / read_path(name := text.strip("'\""))
            is_file = name.lower() not in PRESETS and os.path.isfile(path)  # noqa: PTH113
            if not is_file and (path.suffix or path.parent != folder):
                raise BadInput(f"There is no file {path}. Its path starts at the record's folder.")
            rules = read_rules(path) if is_file else preset(name)
    for last, text in written.heading.get("rule", ()):
        with at_line(written.source, last):
            changes += re.split(r"[,;]", text)
            rules = amended(rules, by_name(settings_in(changes, "target=150"), str.lower))
            is_set = any(key.lower() == "players" for key, _ in settings_in(changes, "target=150"))
            if is_set and rules["players"] != len(written.names):
                raise BadInput(
                    f"This rule seats {rules['players']} players, and {len(written.names)} are "
                    "named. Leave it out."
                )
    seats = {"players": len(written.names)}
    with at_line(written.source, last):
        if given and written.heading.keys() & {"rules", "rule"} and given | seats != rules | seats:
            raise BadInput("The record has other rules than the options give. Leave those out.")
        return coherent((given or rules) | seats)

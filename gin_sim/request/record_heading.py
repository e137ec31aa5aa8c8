"""Read what a record's heading says: the rules of the game, and the scores at its start.

A *record* is a game that was written down, and its *heading* is the lines before its first hand.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from gin_sim.request.options import read_boxes, read_scores
from gin_sim.request.record_text import Record, at_line
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.rulebook import (
    PRESETS,
    RuleBook,
    amended,
    coherent,
    nearest_preset,
    preset,
    read_rules,
)
from gin_sim.simulator.notation import by_name, read_path, settings_in


class Heading(NamedTuple):
    """How a game begins. Its lists are in the order of the `players` line."""

    rules: RuleBook
    scores: list[int]
    boxes: list[int]  # the hands that each has won; empty if they are not given


def read_heading(
    record: Record, folder: Path, last_rules: RuleBook, option_rules: RuleBook | None
) -> Heading:
    """Read the heading of a record whose file is in this folder.

    `last_rules` are the rules of the previous game or the options, which hold unless this heading
    changes them. `option_rules` are those that the options give, or None if there are none.
    """
    seats = {"players": len(record.names)}  # The names say how many play, whatever the preset does.
    base_rules = (_named_rules(record, folder) or last_rules) | seats
    rules = _with_rule_lines(record, base_rules)
    rule_lines = record.lines_of("rules") + record.lines_of("rule")
    with at_line(record.source, rule_lines[-1].number if rule_lines else record.first_line):
        if rule_lines and option_rules and not _bears_out(option_rules | seats, base_rules, rules):
            raise BadInput(
                "The record has other rules than the options give. Leave out --rules and --rule."
            )
        rules = coherent(rules)

    scores = [0] * len(record.names)
    if line := record.line_of("scores"):
        with at_line(record.source, line.number):
            scores = read_scores(line.text, rules)
    boxes = []
    if line := record.line_of("boxes"):
        with at_line(record.source, line.number):
            boxes = read_boxes(line.text, scores, rules)
    return Heading(rules, scores, boxes)


def _named_rules(record: Record, folder: Path) -> RuleBook | None:
    """Return the preset or the rules file that the `rules` line names, if there is such a line."""
    line = record.line_of("rules")
    if not line:
        return None
    with at_line(record.source, line.number):
        name = line.text.strip("'\"")
        path = folder / read_path(name)
        is_preset = name.lower() in PRESETS  # a preset wins over a file of the same name
        if not is_preset and os.path.isfile(path):  # noqa: PTH113 (never raises)
            return read_rules(path)
        looks_like_a_path = bool(path.suffix) or path.parent != folder
        if looks_like_a_path:
            raise BadInput(f"There is no file {path}. Its path starts at the record's folder.")
        return preset(name)  # refuses an unknown name


def _with_rule_lines(record: Record, rules: RuleBook) -> RuleBook:
    """Return the rules with the changes that the `rule` lines make."""
    settings: list[tuple[str, str]] = []  # of all the lines so far, so that none may undo another
    for line in record.lines_of("rule"):
        with at_line(record.source, line.number):
            settings += settings_in(re.split(r"[,;]", line.text), "target=150")
            changes = by_name(settings, str.lower)
            rules = amended(rules, changes)
            if "players" in changes and rules["players"] != len(record.names):
                raise BadInput(
                    f"This rule seats {rules['players']} players, and {len(record.names)} are "
                    "named. Leave it out."
                )
    return rules


def _bears_out(option_rules: RuleBook, base_rules: RuleBook, rules: RuleBook) -> bool:
    """Say whether a record's rules are those of the options, or only add to them.

    `base_rules` are the record's before its `rule` lines, which may undo no `--rule`.
    """
    _, option_changes = nearest_preset(option_rules)
    return rules == option_rules or (
        base_rules == option_rules and option_changes.items() <= rules.items()
    )

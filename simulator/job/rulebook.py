"""The house rules. One table of options feeds parsing, checking, help and the manual."""

import json
import os
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gin_sim.simulator.engine.rules import MOST_BONUS, MOST_DEADWOOD_TO_KNOCK
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.files import read_file
from gin_sim.simulator.notation import by_name, read_path, read_value, written

Setting = bool | int | str
RuleBook = dict[str, Setting]

MOST_FILE_BYTES = 100_000
_EXAMPLE = 'Write lines such as preset = "club", target = 150 and spades_double = false.'


@dataclass(frozen=True)
class Option:
    name: str
    default: Setting
    help: str
    numbers: range = range(0)
    words: tuple[str, ...] = ()

    @property
    def kind(self) -> type:
        if self.numbers:
            return int
        return str if self.words else bool

    @property
    def allowed(self) -> str:
        numbers = [f"{self.numbers[0]} to {self.numbers[-1]}"] if self.numbers else []
        return " or ".join([*numbers, *self.words] or ["true", "false"])

    def check(self, value: Any) -> Setting:
        """Return the setting that a value, or the text of one, stands for. Refuse any other."""
        text = written(value).strip().lower()
        word = text.replace("-", "_")
        if word in self.words:
            return word
        if self.kind is not str:
            with suppress(BadInput):  # the message below says more
                setting = read_value(text, self.kind, self.name)
                if self.kind is bool or setting in self.numbers:
                    return self.kind(setting)
        raise BadInput(f"The rule {self.name} must be {self.allowed}, not '{text:.80}'.")


_BONUS = range(MOST_BONUS + 1)
# fmt: off
OPTIONS = {option.name: option for option in (
    Option("players", 3,
           "With three, the loser of each hand sits out the next", range(2, 4)),
    Option("knock_limit", 9,
           "The most deadwood for a knock. upcard: the first upcard's value",
           range(MOST_DEADWOOD_TO_KNOCK + 1), ("upcard",)),
    Option("opening", "stock",
           "stock: no card is turned up. offer: one is, and is offered to each player in turn",
           words=("stock", "offer")),
    Option("knocker_lays_off", True,
           "After the defender, the knocker lays off too"),
    Option("gin_bonus", 25, "The points that a gin earns, beside the other's deadwood", _BONUS),
    Option("big_gin_bonus", 0,
           "Replaces the gin bonus when all eleven cards meld (often 31). 0: not played", _BONUS),
    Option("undercut_bonus", 0, "The points that an undercut earns, beside the difference", _BONUS),
    Option("spades_double", False,
           "A spade as first upcard doubles the hand's points, with its gin or undercut bonus"),
    Option("next_dealer", "winner",
           "Who deals next: the winner, whoever sits in the loser's place, or each of two in turn",
           words=("winner", "loser_seat", "alternate")),
    Option("target", 100, "The score that wins the game", range(1, 1001)),
    Option("game_bonus", 0, "Added to the winner's final score", _BONUS),
    Option("box_bonus", 0,
           "Added to each player's final score for every hand that they won", _BONUS),
    Option("shutout_bonus", 100,
           "Added to the winner's final score if somebody has no points", _BONUS),
    Option("shutout_per_player", False,
           "The shutout bonus is paid for each such player, not once"),
    Option("shutout_doubles", False,
           "If somebody has no points, the winner's final score is doubled, after all bonuses"),
    Option("shutout_paid_by", "all",
           "Who pays for a shutout when the game is settled: both losers, or whoever was shut out",
           words=("all", "shut_out")),
    Option("gin_boxes", 0, "Extra boxes for a gin or a big gin, each worth box_bonus", range(6)),
    Option("undercut_boxes", 0, "Extra boxes for an undercut, each worth box_bonus", range(6)),
    Option("tie", "defender",
           "Who wins a knock with equal deadwood: the defender, or the knocker for no points",
           words=("defender", "knocker")),
    Option("ace_upcard", "gin_only",
           "Where the upcard sets the limit, an ace allows only gin, or a knock with one",
           words=("gin_only", "one")),
    Option("last_discard", False,
           "The discard that would end the hand is offered, if it could let the other go out"),
)}

_CLUB: RuleBook = {
    "knock_limit": 10, "opening": "offer", "knocker_lays_off": False, "undercut_bonus": 25,
    "next_dealer": "loser_seat", "game_bonus": 100, "box_bonus": 25, "shutout_per_player": True,
    "shutout_paid_by": "shut_out",
}
# Each is given by its changes to the defaults.
PRESETS: dict[str, RuleBook] = {
    "cutthroat": {},
    "club": _CLUB,
    "oklahoma": _CLUB | {"knock_limit": "upcard", "spades_double": True, "target": 150},
    "straight": _CLUB | {"knock_limit": 0},
    "eaai": {
        "players": 2, "knock_limit": 10, "opening": "offer", "knocker_lays_off": False,
        "undercut_bonus": 25, "next_dealer": "alternate", "shutout_bonus": 0,
    },
    "standard": _CLUB | {"players": 2},
}
# fmt: on
DEFAULT_PRESET = "cutthroat"


def preset(name: str) -> RuleBook:
    if name.strip().lower() not in PRESETS:
        hint = f"{suggest(name, PRESETS)} Ordinary gin for two is 'standard'."
        raise BadInput(f"There is no preset '{name}'. {hint}")
    defaults = {option.name: option.default for option in OPTIONS.values()}
    return defaults | PRESETS[name.strip().lower()]


def option_named(key: str) -> Option:
    name = key.strip().lower().replace("-", "_")
    if name not in OPTIONS:
        raise BadInput(f"There is no rule '{key}'. {suggest(name, OPTIONS)}")
    return OPTIONS[name]


def amended(rules: RuleBook, changes: Mapping[str, object]) -> RuleBook:
    named = by_name(changes.items(), lambda key: option_named(key).name)
    return rules | {name: OPTIONS[name].check(value) for name, value in named.items()}


def read_rules(source: str | Path | Mapping[str, Any]) -> RuleBook:
    """Read the rules from a preset's name, a TOML file, or settings like a file's."""
    if isinstance(source, Mapping):
        return _rules_from_settings(source)
    path = read_path(source)
    looks_like_a_path = bool(path.suffix) or len(path.parts) > 1
    is_file = looks_like_a_path or os.path.isfile(path)  # noqa: PTH113 (never raises)
    if str(source).lower() in PRESETS or not is_file:
        return preset(str(source))
    return _rules_from_file(path)


def _rules_from_settings(settings: Mapping[str, Any]) -> RuleBook:
    """Return the preset that the settings name, or the default one, with their changes."""

    def proper_name(key: str) -> str:
        return "preset" if key.lower() == "preset" else option_named(key).name

    changes = by_name(settings.items(), proper_name)
    preset_name = str(changes.pop("preset", DEFAULT_PRESET))
    return amended(preset(preset_name), changes)


def _rules_from_file(path: Path) -> RuleBook:
    """Read a TOML file of settings, and name the file in any refusal."""
    text = read_file(path, MOST_FILE_BYTES)
    try:
        settings = tomllib.loads(text)
        if not settings:
            raise BadInput(f"It sets no rule. {_EXAMPLE}")
        return _rules_from_settings(settings)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not TOML: {error}. {_EXAMPLE}") from None
    except RecursionError:
        raise BadInput(f"{path} is nested too deeply to be a rules file. {_EXAMPLE}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def coherent(rules: RuleBook) -> RuleBook:
    """Return the rules, or refuse them if they contradict each other."""
    if rules["opening"] != "offer":
        for key, value in (("knock_limit", "upcard"), ("spades_double", True)):
            if rules[key] == value:
                raise BadInput(f"{key}={written(value)} needs an upcard. Add --rule opening=offer.")
    if rules["ace_upcard"] == "one" and rules["knock_limit"] != "upcard":
        raise BadInput("ace_upcard=one needs a limit set by the upcard: --rule knock_limit=upcard.")
    if rules["next_dealer"] == "alternate" and rules["players"] != 2:
        raise BadInput("next_dealer=alternate is for two players. Choose winner or loser_seat.")
    return rules


def nearest_preset(rules: RuleBook) -> tuple[str, RuleBook]:
    """Return the preset that needs the fewest changes to give these rules, and the changes."""
    changes = {
        name: {key: value for key, value in rules.items() if value != preset(name)[key]}
        for name in PRESETS
    }
    return min(changes.items(), key=lambda pair: len(pair[1]))


def as_toml(rules: RuleBook) -> str:
    return "\n".join(
        f"# {OPTIONS[key].help} ({OPTIONS[key].allowed})\n{key} = {json.dumps(value)}\n"
        for key, value in rules.items()
    )

"""The screen that playing, reviewing and watching share: a scene, a panel, and keys to press."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Offset
from textual.screen import Screen
from textual.widgets import Static

from gin_sim.simulator.history.scenes import Scene
from gin_sim.simulator.job.rulebook import RuleBook, nearest_preset
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT, GOLD, Group, discards_text, groups_in, hand_text, piles_text
from gin_sim.tui.phrases import Company

PARTS = ("heading", "far", "scores", "piles", "panel", "near", "discards", "prompt", "keys")
KEY_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc"}
SAME_KEYS = {"space": "enter"}
LEFT_BUTTON, DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_CELLS = 1, 0.6, 2


class Key(NamedTuple):
    """Something that can be done now. A key with no label shares that of the next one."""

    name: str
    label: str | Text
    action: Callable[[], object]


class Panel(NamedTuple):
    title: str
    lines: Sequence[Text]


def columns(widths: Sequence[int], cells: Sequence[str | Text], style: str | Style) -> Text:
    """A row of a panel. A width with a minus is for a cell that stands to the left."""
    row = Text(style=style)
    for width, cell in zip(widths, cells, strict=True):
        text = Text.assemble(cell)
        text.align("left" if width < 0 else "right", abs(width))
        row += text
    return row


def _buttons(keys: Iterable[Key], cap: str) -> Text:
    line = Text()
    for name, label, _ in keys:
        shown = KEY_NAMES.get(name, name.capitalize() if name[1:] else name)
        button = Text.assemble((f" {shown} ", cap), *([" ", label] if label else []))
        button.stylize(Style(meta={"key": name}))
        line += button + "  " * bool(label)
    return line


class TableScreen(Screen[None]):
    """A subclass says what there is to see and do, and calls `draw` when that changes."""

    ALLOW_SELECT = False
    DEFAULT_CSS = f"""
    TableScreen {{ background: #14532d; color: white; align: center middle; overflow: auto auto; }}
    TableScreen > Container {{
        layout: grid;
        grid-size: 3;
        grid-columns: 17 1fr 20;
        grid-rows: 1 6 1fr 7 1 1;
        min-width: 80; max-width: 92; min-height: 24; max-height: 30;
    }}
    TableScreen Static {{ height: 100%; padding-left: 1; text-wrap: nowrap; text-overflow: clip; }}
    #heading, #keys {{ column-span: 3; background: #0b2e19; }}
    #prompt {{ column-span: 3; }}
    #far, #near, #panel {{ column-span: 2; }}
    #scores {{ padding-left: 0; }}
    #discards {{ padding: 2 0 0 0; }}
    #piles {{ content-align: left middle; }}
    #panel {{ border: round {FAINT}; border-title-color: {GOLD}; margin-right: 1; }}
    """

    def __init__(self, rules: RuleBook, who: Company, scene: Scene | None = None) -> None:
        super().__init__()
        self.rules, self.who, self.scene = rules, who, scene
        self.chosen: str | None = None
        self.by_suit = False
        self._pressed_on: Mapping[str, Any] = {}
        self._last_click = -math.inf, Offset()
        self._parts = {name: Static(id=name) for name in PARTS}

    def prompt(self) -> str | Text:
        return ""

    def moves(self) -> list[Key]:
        """The keys beside the prompt."""
        return []

    def keys(self) -> list[Key]:
        """The keys on the last line."""
        return []

    def notes(self) -> dict[str | None, str]:
        """A word to write beside a card."""
        return {self.scene.just_drawn: "new"} if self.scene and self.scene.just_drawn else {}

    def panel(self, height: int) -> Panel:
        return Panel("", phrases.story(self.scene, self.who)[-height:] if self.scene else [])

    def point_at(self, name: str, is_click: bool) -> None:
        """The mouse is on a card."""

    def compose(self) -> ComposeResult:
        yield Container(*self._parts.values())

    def on_resize(self) -> None:
        self.call_after_refresh(self.draw)

    def on_key(self, event: events.Key) -> None:
        self._press(SAME_KEYS.get(event.key, event.key.lower()))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed_on = event.style.meta

    def on_click(self, event: events.Click) -> None:
        """Only a click that is meant: not a drag, another button, or the second of a double."""
        if event.button > LEFT_BUTTON:
            return
        (when, where), self._last_click = self._last_click, (event.time, event.screen_offset)
        is_near = event.screen_offset.get_distance_to(where) <= DOUBLE_CLICK_CELLS
        is_second = event.chain > 1 or (is_near and event.time - when < DOUBLE_CLICK_SECONDS)
        target = {key: event.style.meta.get(key) for key in ("key", "card", "row")}
        is_steady = all(self._pressed_on.get(key) == value for key, value in target.items())
        if is_steady and not is_second:
            self.clicked(target)

    def clicked(self, target: Mapping[str, Any]) -> None:
        self._press(target["key"])
        if target["card"]:
            self.point_at(target["card"], is_click=True)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if card := event.style.meta.get("card"):
            self.point_at(card, is_click=False)

    def _press(self, name: str | None) -> None:
        for key in self.moves() + self.keys():
            if key.name == name:
                key.action()
                self.draw()
                return

    def groups(self, seat: int) -> list[Group]:
        return groups_in(self.scene.holdings[seat], self.by_suit) if self.scene else []

    def draw(self) -> None:
        panel, prompt = self._parts["panel"], self.prompt()
        title, lines = self.panel(max(panel.content_size.height, 1))
        panel.border_title = title
        texts = {
            "panel": Text("\n").join(lines),
            "prompt": Text.assemble(
                prompt, "  " * bool(prompt), _buttons(self.moves(), f"bold reverse {GOLD}")
            ),
            "keys": _buttons(self.keys(), f"bold {GOLD}"),
        }
        for name, text in (texts | (self._scene_texts(self.scene) if self.scene else {})).items():
            self._parts[name].update(text, layout=False)

    def _scene_texts(self, scene: Scene) -> dict[str, Text]:
        near, far = sorted(scene.holdings, key=lambda seat: (seat != self.who.you, seat))

        def name(seat: int) -> Text:
            deals = "  dealer" * (seat == scene.dealer)
            return Text.assemble((self.who.names[seat], "bold"), (deals, FAINT))

        far_lines = hand_text(self.groups(far), None, {}).split()[1:]
        return {
            "heading": self._heading(scene),
            "far": Text("\n").join([name(far), *far_lines]),
            "near": hand_text(self.groups(near), self.chosen, self.notes()) + "\n" + name(near),
            "scores": phrases.scores_text(scene, self.who, self.rules["target"]),
            "piles": piles_text(scene),
            "discards": discards_text(scene),
        }

    def _heading(self, scene: Scene) -> Text:
        preset, changes = nearest_preset(self.rules)
        facts = [
            f"{preset} rules" + ", changed" * bool(changes),
            f"knock with {scene.knock_limit} or less" if scene.knock_limit else "gin only",
            *["points are doubled"] * (scene.multiplier > 1),
        ]
        return Text.assemble((f"Hand {scene.hand + 1}", "bold"), *(f" · {it}" for it in facts))

"""The screen that playing, reviewing and watching share: a scene, a panel, and keys to press.

A *scene* is one step of a hand as its viewer may see it. Text that can be clicked on has in its
style a *target*: the key, the card or the row that it stands for.
"""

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
LEFT_BUTTON = 1
# A click that is this soon after another, and this near it, is the second of a double click.
DOUBLE_CLICK_SECONDS = 0.6
DOUBLE_CLICK_CELLS = 2


class Key(NamedTuple):
    """Something that can be done now. A key with no label shares that of the next one."""

    name: str
    label: str | Text
    action: Callable[[], object]


class Panel(NamedTuple):
    title: str
    lines: Sequence[Text]


def columns(widths: Sequence[int], cells: Sequence[str | Text], style: str | Style) -> Text:
    """Lay out a row of a panel. A width with a minus is for a cell that stands to the left."""
    row = Text(style=style)
    for width, cell in zip(widths, cells, strict=True):
        text = Text.assemble(cell)
        text.align("left" if width < 0 else "right", abs(width))
        row += text
    return row


def _buttons(keys: Iterable[Key], cap_style: str) -> Text:
    """Draw each key with its label. A click on either presses the key."""
    line = Text()
    for key in keys:
        button = Text.assemble((f" {_cap(key.name)} ", cap_style))
        if key.label:
            button.append(" ").append(key.label)
        button.stylize(Style(meta={"key": key.name}))
        line += button
        if key.label:
            line += "  "
    return line


def _cap(name: str) -> str:
    """Return what is written on a key."""
    if name in KEY_NAMES:
        return KEY_NAMES[name]
    return name if len(name) == 1 else name.capitalize()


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
        self.rules = rules
        self.who = who
        self.scene = scene
        self.chosen: str | None = None  # the card that stands out
        self.by_suit = False
        self._pressed_on: Mapping[str, Any] = {}
        self._last_click_time = -math.inf
        self._last_click_place = Offset()
        self._parts = {name: Static(id=name) for name in PARTS}

    def prompt(self) -> str | Text:
        return ""

    def moves(self) -> list[Key]:
        """Return the keys beside the prompt."""
        return []

    def keys(self) -> list[Key]:
        """Return the keys on the last line."""
        return []

    def notes(self) -> dict[str | None, str]:
        """Return a word to write beside some of the near player's cards."""
        return {self.scene.just_drawn: "new"} if self.scene and self.scene.just_drawn else {}

    def panel(self, height: int) -> Panel:
        """Return what the middle of the table holds, in at most so many lines."""
        return Panel("", phrases.story(self.scene, self.who)[-height:] if self.scene else [])

    def point_at(self, name: str, is_click: bool) -> None:
        """Respond to the mouse, which is on this card."""

    def compose(self) -> ComposeResult:
        yield Container(*self._parts.values())

    def on_resize(self) -> None:
        self.call_after_refresh(self.draw)

    def on_key(self, event: events.Key) -> None:
        self._press(SAME_KEYS.get(event.key, event.key.lower()))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed_on = event.style.meta

    def on_click(self, event: events.Click) -> None:
        """Pass on a click that is meant: not a drag, another button, or the second of a double."""
        if event.button > LEFT_BUTTON:
            return
        is_second = self._is_second_of_double(event)
        self._last_click_time = event.time
        self._last_click_place = event.screen_offset
        target = {kind: event.style.meta.get(kind) for kind in ("key", "card", "row")}
        is_drag = any(self._pressed_on.get(kind) != target[kind] for kind in target)
        if not is_drag and not is_second:
            self.clicked(target)

    def _is_second_of_double(self, event: events.Click) -> bool:
        is_soon = event.time - self._last_click_time < DOUBLE_CLICK_SECONDS
        is_near = event.screen_offset.get_distance_to(self._last_click_place) <= DOUBLE_CLICK_CELLS
        return event.chain > 1 or (is_soon and is_near)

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
        """Bring every part of the screen up to date."""
        frame = self._parts["panel"]
        panel = self.panel(max(frame.content_size.height, 1))
        frame.border_title = panel.title
        texts = {
            "panel": Text("\n").join(panel.lines),
            "prompt": self._prompt_line(),
            "keys": _buttons(self.keys(), f"bold {GOLD}"),
        }
        if self.scene:
            texts |= self._scene_texts(self.scene)
        for name, text in texts.items():
            self._parts[name].update(text, layout=False)

    def _prompt_line(self) -> Text:
        buttons = _buttons(self.moves(), f"bold reverse {GOLD}")
        prompt = self.prompt()
        return Text.assemble(prompt, "  ", buttons) if prompt else buttons

    def _scene_texts(self, scene: Scene) -> dict[str, Text]:
        """Draw the parts that show a scene. You sit at the near side, if you hold cards."""
        near, far = sorted(scene.holdings)
        if far == self.who.you:
            near, far = far, near
        near_hand = hand_text(self.groups(near), self.chosen, self.notes())
        far_lines = hand_text(self.groups(far), None, {}).split()[1:]  # without the line for notes
        return {
            "heading": self._heading(scene),
            "far": Text("\n").join([self._name_plate(scene, far), *far_lines]),
            "near": near_hand + "\n" + self._name_plate(scene, near),
            "scores": phrases.scores_text(scene, self.who, self.rules["target"]),
            "piles": piles_text(scene),
            "discards": discards_text(scene),
        }

    def _name_plate(self, scene: Scene, seat: int) -> Text:
        plate = Text.assemble((self.who.names[seat], "bold"))
        if seat == scene.dealer:
            plate.append("  dealer", FAINT)
        return plate

    def _heading(self, scene: Scene) -> Text:
        preset, changes = nearest_preset(self.rules)
        facts = [f"{preset} rules, changed" if changes else f"{preset} rules"]
        if scene.knock_limit is not None:
            limit = scene.knock_limit
            facts.append(f"knock with {limit} or less" if limit else "gin only")
        if scene.multiplier > 1:
            facts.append("points are doubled")
        return Text.assemble((f"Hand {scene.hand + 1}", "bold"), " · ", " · ".join(facts))

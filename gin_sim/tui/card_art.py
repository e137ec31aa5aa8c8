"""Cards, drawn in text. Shape and place say all that colour says, so NO_COLOR loses nothing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from gin_sim.simulator.history.scenes import FACE_DOWN, Holding, Scene
from gin_sim.simulator.notation import RANKS, SUIT_SYMBOLS, SUITS

SYMBOLS = dict(zip(SUITS, SUIT_SYMBOLS, strict=True))
INKS = dict(zip(SUITS, ("#005f87", "#c85000", "#d70000", "#000000"), strict=True))
PALE_INKS = dict(zip(SUITS, ("#87d7ff", "#ffaf5f", "#ff8787", "#ffffff"), strict=True))  # on felt
PAPER, CHOSEN, BACK, FAINT, GOLD = "#ffffff", "#ffe787", "#af3a3a", "#a8cdb4", "#ffd75f"
WIDTH, HEIGHT, ROW_WIDTH = 5, 4, 58

NOTHING = Style()


class Group(NamedTuple):
    cards: Sequence[str]
    label: str


def rank_of(card: str) -> str:
    return card[0].replace("T", "10")


def chip(card: str) -> Text:
    """A card within a line of text."""
    return Text(rank_of(card) + SYMBOLS[card[1]], f"bold {PALE_INKS[card[1]]}")


def chips(cards: Iterable[str]) -> Text:
    return Text(" ").join(map(chip, cards))


def move_text(move: str) -> Text:
    """A move as the judge names it, a little shorter."""
    parts = re.split(r"\b([2-9ATJQK][cdhs])\b", move.removesuffix(" from the stock"))
    return Text.assemble(*(chip(part) if at % 2 else part for at, part in enumerate(parts)))


def picture(card: str | None, is_chosen: bool = False, link: Style = NOTHING) -> list[Text]:
    """A card's lines. None is the place where one would lie."""
    if card is None:
        return [Text(line, FAINT) for line in ("┌╌╌╌┐", "╎   ╎", "╎   ╎", "└╌╌╌┘")]
    paper = BACK if card == FACE_DOWN else CHOSEN if is_chosen else PAPER
    ink = "#d78787" if card == FACE_DOWN else INKS[card[1]]
    face = ("▒▒▒",) * 2 if card == FACE_DOWN else (f"{rank_of(card):3}", f" {SYMBOLS[card[1]]} ")
    edge = Style(color=paper) + link
    inside = Style(color=ink, bgcolor=paper, bold=card != FACE_DOWN)
    middle = (Text.assemble("▐", (line, inside), "▌", style=edge) for line in face)
    return [Text("▗▄▄▄▖", edge), *middle, Text("▝▀▀▀▘", edge)]


def groups_in(holding: Holding, by_suit: bool) -> list[Group]:
    def order(card: str) -> tuple[int, ...]:
        place = RANKS.index(card[0]), SUITS.index(card[1])
        return place[::-1] if by_suit else place

    loose = "taken" if holding.deadwood is None else f"deadwood {holding.deadwood}"
    groups = [
        *(Group(meld, "set" if meld[0][0] == meld[1][0] else "run") for meld in holding.melds),
        Group(holding.laid_off, "laid off" if len(holding.laid_off) > 1 else "off"),
        Group([FACE_DOWN] * holding.hidden, ""),
        Group(sorted(holding.loose, key=order), loose),
    ]
    return [group for group in groups if group.cards]


def hand_text(groups: list[Group], chosen: str | None, notes: Mapping[str | None, str]) -> Text:
    """The cards in a row, with a label under each group. The chosen card stands higher."""
    lines, gap = [Text() for _ in range(HEIGHT + 2)], Text(" " * WIDTH)
    for group in groups:
        for card in group.cards:
            link = Style(meta={"card": card}) if card else NOTHING
            drawn, note = picture(card, card == chosen, link), notes.get(card, "").center(WIDTH)
            column = (
                [*drawn, Text(note if note.strip() else "  ▲  ", Style(color=GOLD) + link)]
                if card == chosen
                else [Text(note, GOLD) if note.strip() else gap, *drawn]
            )
            for line, piece in zip(lines, column, strict=False):
                line.append_text(piece)
        room, label = WIDTH * len(group.cards), group.label
        if 0 < len(label) <= room - 6:
            label = f" {label} ".center(room - 2, "─")
        lines[-1].truncate(ROW_WIDTH - len(label))  # a long label gives way to the left
        lines[-1].append(label.center(room), FAINT)
        for line in lines:
            line.append(" ")
    return Text("\n").join(lines)


def piles_text(scene: Scene) -> Text:
    """The stock and the pile. A click on either presses the key that draws from it."""
    stock = picture(FACE_DOWN, link=Style(meta={"key": "d"}))
    pile = picture(scene.pile[-1] if scene.pile else None, link=Style(meta={"key": "t"}))
    lines = [
        Text.assemble(" ", left, "   ", right) for left, right in zip(stock, pile, strict=True)
    ]
    labels = Text(f" stock   pile\n{scene.stock:^7}", FAINT)
    return Text("\n").join([*lines, labels])


def discards_text(scene: Scene) -> Text:
    """Every card in the pile, in its place in the deck."""
    lines = [Text("In the pile", FAINT)]
    for suit in SUITS[::-1]:
        ranks = ((rank, "bold") if rank + suit in scene.pile else ("·", FAINT) for rank in RANKS)
        lines.append(Text.assemble(SYMBOLS[suit], " ", *ranks, style=PALE_INKS[suit]))
    return Text("\n").join(lines)

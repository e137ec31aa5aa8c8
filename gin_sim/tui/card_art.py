"""Cards, drawn in text. Shape and place say all that colour says, so NO_COLOR loses nothing.

A card is given by its name, such as "Th". A *link* is a style that tells a click what it is on.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from gin_sim.simulator.history.scenes import Holding, Scene
from gin_sim.simulator.history.transcripts import FACE_DOWN, FORGOTTEN
from gin_sim.simulator.notation import RANKS, SUIT_SYMBOLS, SUITS

SYMBOLS = dict(zip(SUITS, SUIT_SYMBOLS, strict=True))
INKS = dict(zip(SUITS, ("#005f87", "#c85000", "#d70000", "#000000"), strict=True))
PALE_INKS = dict(zip(SUITS, ("#87d7ff", "#ffaf5f", "#ff8787", "#ffffff"), strict=True))  # on felt
PAPER = "#ffffff"
CHOSEN = "#ffe787"  # the paper of the card that you have chosen
BACK = "#af3a3a"
BACK_INK = "#d78787"
FAINT = "#a8cdb4"
GOLD = "#ffd75f"
WIDTH = 5  # of a card, in cells
HEIGHT = 4
ROW_WIDTH = 58  # of a whole hand

NO_LINK = Style()


class Group(NamedTuple):
    """Cards that lie together, such as a meld, and the word under them."""

    cards: Sequence[str]
    label: str


def rank_of(card: str) -> str:
    return card[0].replace("T", "10")


def chip(card: str) -> Text:
    """Draw a card small, for a line of text."""
    if card == FORGOTTEN:
        return Text(card, "bold")
    return Text(rank_of(card) + SYMBOLS[card[1]], f"bold {PALE_INKS[card[1]]}")


def chips(cards: Iterable[str]) -> Text:
    return Text(" ").join(map(chip, cards))


def move_text(move: str) -> Text:
    """Draw the judge's words with a chip for each card. "draw from the stock" becomes "draw"."""
    parts = re.split(r"\b([2-9ATJQK][cdhs])\b", move.removesuffix(" from the stock"))
    text = Text()
    for place, part in enumerate(parts):
        is_card = place % 2 == 1  # as words and cards alternate
        text.append(chip(part) if is_card else part)
    return text


def picture(card: str | None, is_chosen: bool = False, link: Style = NO_LINK) -> list[Text]:
    """Draw a card as `HEIGHT` lines. If `card` is None, draw the outline of an empty place."""
    if card is None:
        return [Text(line, FAINT) for line in ("┌╌╌╌┐", "╎   ╎", "╎   ╎", "└╌╌╌┘")]
    if card == FACE_DOWN:
        paper = BACK
        inside = Style(color=BACK_INK, bgcolor=paper, bold=False)
        face = ["▒▒▒", "▒▒▒"]
    elif card == FORGOTTEN:
        paper = PAPER
        inside = Style(color=BACK, bgcolor=paper, bold=True)
        face = [f"{card:3}", "   "]
    else:
        paper = CHOSEN if is_chosen else PAPER
        suit = card[1]
        inside = Style(color=INKS[suit], bgcolor=paper, bold=True)
        face = [f"{rank_of(card):3}", f" {SYMBOLS[suit]} "]  # each line is three cells wide
    # The edges are part blocks in the paper's colour, so that they look like more of the paper.
    edge = Style(color=paper) + link
    middle = [Text.assemble("▐", (line, inside), "▌", style=edge) for line in face]
    return [Text("▗▄▄▄▖", edge), *middle, Text("▝▀▀▀▘", edge)]


def groups_in(holding: Holding, by_suit: bool) -> list[Group]:
    """Lay out one player's cards from left to right: melds, layoffs, hidden cards, and the rest."""

    def order(card: str) -> tuple[int, int]:
        rank = RANKS.index(card[0])
        suit = SUITS.index(card[1])
        return (suit, rank) if by_suit else (rank, suit)

    is_hidden = holding.deadwood is None  # so its loose cards are all that can be seen
    loose_label = holding.seen_as if is_hidden else f"deadwood {holding.deadwood}"
    groups = [
        *(Group(meld, _kind_of(meld)) for meld in holding.melds),
        Group(holding.laid_off, "laid off" if len(holding.laid_off) > 1 else "off"),
        Group([FACE_DOWN] * holding.hidden, ""),
        Group(sorted(holding.loose, key=order), loose_label),
    ]
    return [group for group in groups if group.cards]


def _kind_of(meld: Sequence[str]) -> str:
    return "set" if rank_of(meld[0]) == rank_of(meld[1]) else "run"


def hand_text(groups: list[Group], chosen: str | None, notes: Mapping[str | None, str]) -> Text:
    """Draw the cards in a row, with a label under each group. `notes` has a word for some cards."""
    lines = [Text() for _ in range(HEIGHT + 1)]  # the extra line holds the cards' notes
    labels = Text()
    for group in groups:
        for card in group.cards:
            column = _column(card, is_chosen=card == chosen, note=notes.get(card, ""))
            for line, piece in zip(lines, column, strict=True):
                line.append_text(piece)
        _add_label(labels, group)
        for line in (*lines, labels):
            line.append(" ")  # the gap between two groups
    return Text("\n").join([*lines, labels])


def _column(card: str, is_chosen: bool, note: str) -> list[Text]:
    """Draw a card under a line for its note. The chosen card stands higher, over its note."""
    link = NO_LINK if card == FACE_DOWN else Style(meta={"card": card})
    lines = picture(card, is_chosen, link)
    if is_chosen:
        return [*lines, Text((note or "▲").center(WIDTH), Style(color=GOLD) + link)]
    return [Text(note.center(WIDTH), GOLD if note else ""), *lines]


def _add_label(labels: Text, group: Group) -> None:
    """Add a group's label to the line of labels, with a rule on each side if there is room."""
    room = WIDTH * len(group.cards)
    label = group.label
    if label and len(f" ─ {label} ─ ") <= room:
        label = f" {label} ".center(room - 2, "─")
    labels.truncate(ROW_WIDTH - len(label))  # a long label gives way to the left
    labels.append(label.center(room), FAINT)


def piles_text(scene: Scene) -> Text:
    """Draw the stock and the pile. A click on either presses the key that draws from it."""
    stock = picture(FACE_DOWN, link=Style(meta={"key": "d"}))
    pile = picture(scene.pile[-1] if scene.pile else None, link=Style(meta={"key": "t"}))
    lines = [
        Text.assemble(" ", left, "   ", right) for left, right in zip(stock, pile, strict=True)
    ]
    labels = Text(f" stock   pile\n{scene.stock:^7}", FAINT)
    return Text("\n").join([*lines, labels])


def discards_text(scene: Scene) -> Text:
    """Draw the deck as a grid, a suit to a line, and show the cards that are in the pile."""
    lines = [Text("In the pile", FAINT)]
    for suit in reversed(SUITS):
        ranks = [(rank, "bold") if rank + suit in scene.pile else ("·", FAINT) for rank in RANKS]
        lines.append(Text.assemble(SYMBOLS[suit], " ", *ranks, style=PALE_INKS[suit]))
    return Text("\n").join(lines)

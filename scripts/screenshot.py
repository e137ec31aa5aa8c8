"""Make docs/charts/play.png: play a few turns on the real screen, ask for a hint, and draw it."""

import asyncio
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.terminal_theme import MONOKAI, TerminalTheme
from textual.pilot import Pilot

import gin_sim
from gin_sim.matches.visit import Visit
from gin_sim.tui.app import GinApp
from gin_sim.tui.play_screen import PlayScreen
from scripts.pages import DOCS

SEED, TURN = 5, 4
WIDE, HIGH, FONT_SIZE = 12, 24, 20
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
# As a terminal does, we fill these: left, top, right and bottom, in halves of a cell.
BLOCKS = {
    "▗": (1, 1, 2, 2), "▄": (0, 1, 2, 2), "▖": (0, 1, 1, 2), "▐": (1, 0, 2, 2),
    "▌": (0, 0, 1, 2), "▝": (1, 0, 2, 1), "▀": (0, 0, 2, 1), "▘": (0, 0, 1, 1),
}  # fmt: skip


def screen_lines(app: GinApp) -> list[list[Segment]]:
    return [list(strip) for strip in app.screen._compositor.render_strips()]


def paint(lines: list[list[Segment]], theme: TerminalTheme = MONOKAI) -> Image.Image:
    size = WIDE * max(map(Segment.get_line_length, lines)), HIGH * len(lines)
    image = Image.new("RGB", size, theme.background_color)
    pen = ImageDraw.Draw(image)
    plain, bold = (
        ImageFont.truetype(FONTS / f"DejaVuSansMono{weight}.ttf", FONT_SIZE)
        for weight in ("", "-Bold")
    )
    for row, segments in enumerate(lines):
        left, top = 0, HIGH * row
        for letter, style in _letters(segments):
            ink = style.color.get_truecolor(theme) if style.color else theme.foreground_color
            paper = theme.background_color
            paper = style.bgcolor.get_truecolor(theme, False) if style.bgcolor else paper
            ink, paper = (paper, ink) if style.reverse else (ink, paper)
            pen.rectangle((left, top, left + WIDE * cell_len(letter), top + HIGH - 1), paper)
            if letter in BLOCKS:
                x, y, to_x, to_y = BLOCKS[letter]
                corner = left + x * WIDE // 2, top + y * HIGH // 2
                pen.rectangle(
                    (*corner, left + to_x * WIDE // 2 - 1, top + to_y * HIGH // 2 - 1), ink
                )
            else:
                pen.text((left, top), letter, ink, bold if style.bold else plain)
            left += WIDE * cell_len(letter)
    return image


def _letters(segments: Iterable[Segment]) -> Iterable[tuple[str, Style]]:
    return ((letter, style or Style()) for text, style, _ in segments for letter in text)


async def until(pilot: Pilot[None], condition: Callable[[], object]) -> None:
    while not condition():
        await asyncio.sleep(0.005)
    await pilot.pause(0)


async def make_move(pilot: Pilot[None], screen: PlayScreen, move: int) -> None:
    """By the keys that a player would press."""
    names = [key.name for key in screen.moves()]
    while screen.chosen not in (None, gin_sim.card_name(move)):
        await pilot.press("left")
    await pilot.press("enter" if screen.chosen else next(k for k in names if (k in "tk") == move))
    await until(pilot, lambda: not screen.is_busy)


async def main() -> None:
    with TemporaryDirectory() as folder, Visit(sys.argv[1:], seed=SEED, out=folder) as visit:
        screen = PlayScreen(visit)
        app = GinApp(screen)
        async with app.run_test(size=(80, 24)) as pilot:
            await until(pilot, lambda: not screen.is_busy)
            while (now := screen.decision) and not (screen.chosen and now.view.turn == TURN):
                await make_move(pilot, screen, gin_sim.ask("expert", now.view))
            assert now, "The hand ended too soon. Choose another seed."
            await pilot.press("h")
            await until(pilot, lambda: now.advice)
            await pilot.pause(0.5)
            paint(screen_lines(app)).save(DOCS / "charts" / "play.png", optimize=True)


if __name__ == "__main__":
    asyncio.run(main())

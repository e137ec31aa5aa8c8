"""Fonts for names in any script. A letter that no font here has is spelled in Latin ones."""

import logging
import re
from contextlib import suppress
from functools import cache

from anyascii import anyascii
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

OWN_FAMILY = "DejaVu Sans"  # which comes with matplotlib
FAMILIES = [OWN_FAMILY]  # and those that have been found for letters which it lacks

# A font for a rare script may have no bold, and its plain letters will do.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: "Failed to find font weight" not in str(record.msg)
)


def _font(family: str, weight: str = "normal") -> FT2Font:
    wanted = font_manager.FontProperties(family=[family], weight=weight)
    return font_manager.get_font(font_manager.findfont(wanted))


@cache
def _installed() -> list[str]:
    """Return the paths of the system's fonts, with the plainest first.

    matplotlib's own list of fonts is not used, since it misses fonts that were installed later.
    """

    def oddness(path: str) -> tuple[bool, bool, str]:
        return bool(re.search("(?i)bold|ital|light|thin", path)), "sans" not in path.lower(), path

    return sorted(font_manager.findSystemFonts(), key=oddness)


@cache
def family_for(letter: str) -> str | None:
    """Return a font family that has the letter, and add it to FAMILIES if it is a new one."""
    for family in FAMILIES:
        if _has(_font(family), letter):
            return family
    for path in _installed():
        with suppress(OSError, RuntimeError, NotImplementedError):  # skip an unreadable font
            font = FT2Font(path)
            # Such fonts draw a placeholder or a picture, and not the letter itself.
            has_no_real_letters = re.search("(?i)last ?resort|emoji", font.family_name)
            if has_no_real_letters or not font.scalable or not _has(font, letter):
                continue
            font_manager.fontManager.addfont(path)
            # matplotlib finds a font by its family's name, and so may choose a different file.
            chosen_font = _font(font.family_name)
            if _has(chosen_font, letter):
                FAMILIES.append(font.family_name)
                return font.family_name
    return None


def _has(font: FT2Font, letter: str) -> bool:
    return font.get_char_index(ord(letter)) != 0


def drawable(text: str) -> str:
    """Return the text, with each letter that no font has in Latin ones, or else as its escape."""

    def drawable_letter(match: re.Match[str]) -> str:
        letter = match[0]
        if family_for(letter):
            return letter
        escape = ascii(letter)[1:-1]  # without the quotes
        return anyascii(letter) or escape

    return re.sub(r"[^ -~]", drawable_letter, text)  # all but printable ASCII


@cache
def advance(letter: str, weight: str) -> float:
    """Return the letter's width in ems."""
    family = family_for(letter)
    if not family:
        return 0.0
    font = _font(family, weight)
    pixels_an_em = 100
    font.set_size(pixels_an_em, 72)  # at 72 dots an inch, a point is a pixel
    pixels = font.load_char(ord(letter)).linearHoriAdvance / 2**16  # it comes in fixed point
    return pixels / pixels_an_em

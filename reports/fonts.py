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
    """The plainest first. matplotlib's own list misses any that came after it was made."""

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
        with suppress(OSError, RuntimeError, NotImplementedError):  # a font that it cannot read
            font = FT2Font(path)
            only_stands_in = re.search("(?i)last ?resort|emoji", font.family_name)
            if only_stands_in or not font.scalable or not _has(font, letter):
                continue
            font_manager.fontManager.addfont(path)
            if _has(_font(font.family_name), letter):  # the name may lead to another of its files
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

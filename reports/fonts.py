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
    for family in FAMILIES:
        if _font(family).get_char_index(ord(letter)):
            return family
    for path in _installed():
        with suppress(OSError, RuntimeError, NotImplementedError):  # a font that it cannot read
            font = FT2Font(path)
            is_real = font.scalable and not re.search("(?i)last ?resort|emoji", font.family_name)
            if is_real and font.get_char_index(ord(letter)):
                font_manager.fontManager.addfont(path)
                if _font(font.family_name).get_char_index(ord(letter)):
                    FAMILIES.append(font.family_name)
                    return font.family_name
    return None


def drawable(text: str) -> str:
    def in_latin(found: re.Match[str]) -> str:
        return found[0] if family_for(found[0]) else anyascii(found[0]) or ascii(found[0])[1:-1]

    return re.sub(r"[^ -~]", in_latin, text)


@cache
def advance(letter: str, weight: str) -> float:
    """The letter's width in ems."""
    if not (family := family_for(letter)):
        return 0.0
    font = _font(family, weight)
    font.set_size(100, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 2**16 / 100

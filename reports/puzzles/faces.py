"""Cards as they look on a page: `Td` is a 10 and an orange diamond."""

import re
from functools import lru_cache

from markupsafe import Markup, escape

from gin_sim.simulator.notation import RANKS, SUIT_SYMBOLS, SUITS, one_line

_AS_TEXT = "\ufe0e"  # follows a suit, or else a phone would draw it as an emoji
_SYMBOLS = {suit: symbol + _AS_TEXT for suit, symbol in zip(SUITS, SUIT_SYMBOLS, strict=True)}
_CARD_NAME = re.compile(rf"\b[{RANKS}][{SUITS}]\b")


def rank_of(card: str) -> str:
    return card[0].replace("T", "10")


def suit_of(card: str) -> str:
    return _SYMBOLS[card[1]]


@lru_cache(maxsize=4096)  # A long page says the same few things again and again.
def with_faces(text: str) -> Markup:
    """Return the text as HTML, with each card's name turned into its rank and its suit."""

    def face(match: re.Match[str]) -> str:
        card = match[0]
        return f'<b class="{card[1]}">{rank_of(card)}{suit_of(card)}</b>'

    html = str(escape(text if text.isprintable() else one_line(text)))
    return Markup(_CARD_NAME.sub(face, html))

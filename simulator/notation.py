"""Cards and values as people write them."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from numbers import Integral
from pathlib import Path
from typing import Any

from gin_sim.simulator.errors import CARDS_ARE_NUMBERS, BadInput

RANKS = "A23456789TJQK"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
_AS_LETTERS = str.maketrans(SUIT_SYMBOLS + "♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")  # and emoji selectors
_CARD = re.compile(r"(10|[2-9atjqk])([cdhs])")
_YES_OR_NO = {"true": True, "yes": True, "on": True, "1": True}
_YES_OR_NO |= {"false": False, "no": False, "off": False, "0": False}

DECK_BITS = 0x1FFF_1FFF_1FFF_1FFF

Value = bool | int | float
GivenCard = str | int
GivenCards = str | int | Iterable[GivenCard]


class CardSet(int):
    """What `cards` gives. The set of one low club is a small number, and would pass for a card."""


def cards(text: str) -> int:
    """The set of cards written as, say, `"As Td 7h"`."""
    return sum(1 << card for card in card_list(text))


def card_list(text: str) -> list[int]:
    found: list[int] = []
    for word in re.findall(r"[^\s,;/|'\"‘’“”\[\]\ufeff]+", text):
        plain = word.translate(_AS_LETTERS).lower()
        if _CARD.sub("", plain):
            raise BadInput(
                f"'{word}' is not a card. Write a rank (A 2-10 J Q K) and a suit (c d h s): 7h."
            )
        for rank, suit in _CARD.findall(plain):
            card = 16 * SUITS.index(suit) + RANKS.index(rank.replace("10", "T").upper())
            if card in found:
                raise BadInput(f"{card_name(card)} is given twice. A deck has one of each card.")
            found.append(card)
    return found


def card_text(given: object) -> str:
    """One card, as text or as a number. What is no card is left for `card_list` to refuse."""
    is_card = isinstance(given, Integral) and card_name(int(given)) != "none"
    return card_name(int(given)) if is_card else str(given)  # type: ignore[call-overload]


def cards_text(given: object) -> str:
    """The same for any cards: text, a list, or a set."""
    if isinstance(given, Integral) and not int(given) & ~DECK_BITS:
        # Empty sets come from views, as numpy's numbers, and the ace of clubs from `card`.
        is_a_set = isinstance(given, CardSet) or (given == 0 and not isinstance(given, int))
        if card_name(int(given)) != "none" and not is_a_set:
            raise BadInput(
                f"{given} could be the card {card_text(given)}, or a set. Write [card] for one "
                "card, or gin_sim.card_names(cards) for a set."
            )
        return " ".join(card_names(int(given)))
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    return " ".join(map(card_text, given)) if is_list else str(given)  # type: ignore[call-overload]


def one_card(text: str, what: str) -> int:
    found = card_list(text)
    if len(found) != 1:
        raise BadInput(f"{what} must be one card, such as 7h, not '{text}'.")
    return found[0]


def whole_number(given: Any, helper: str) -> int:
    """For a helper that takes a card, or a set of them."""
    if not isinstance(given, Integral):
        raise BadInput(f"{helper} cannot take {given!r:.30}. {CARDS_ARE_NUMBERS}")
    return int(given)


def as_list(given: Any) -> list[Any]:
    """One thing, or any number of them."""
    is_one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def card_name(card: int) -> str:
    """A card as text, such as `"7h"`."""
    is_card = 0 <= card < 64 and card % 16 < len(RANKS)
    return RANKS[card % 16] + SUITS[card // 16] if is_card else "none"


def card_names(cards: int) -> list[str]:
    """A list of the names of a set's cards, by suit and rank.

    Args:
        cards: A set of cards.

    Example:
        >>> gin_sim.card_names(gin_sim.cards("5h 6h 7h"))
        ['5h', '6h', '7h']
    """
    cards = whole_number(cards, "card_names") & DECK_BITS
    return [card_name(card) for card in range(64) if cards >> card & 1]


def spelled(cards: int) -> str:
    return " ".join(card_names(cards)) or "none"


def written(value: Value | str | range) -> str:
    """A value as a command line takes it."""
    if isinstance(value, range) and value:
        return f"{value[0]}..{value[-1]}..{value.step}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def fits_a_word(number: int | Decimal) -> bool:
    return -(2**63) <= number < 2**63


def split_spec(text: str) -> tuple[str, str]:
    """A SPEC's strategy, and its settings."""
    parts = re.fullmatch(r"(?is)(.*?\.py)(?::(.*))?|([^:]*):?(.*)", text)
    assert parts
    return (parts[1] or parts[3]).strip(), parts[2] or parts[4] or ""


def read_path(text: str | os.PathLike[str]) -> Path:
    """With `~` for the home folder."""
    if not isinstance(text, str | os.PathLike) or "\0" in str(text):
        raise BadInput(f"A name or a path is wanted here, not {text!r:.40}.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for ~mine.py)


def read_value(text: str, kind: type, what: str) -> Value:
    if kind is bool:
        if text.strip().lower() not in _YES_OR_NO:
            raise BadInput(f"{what} must be true or false, not '{text}'.")
        return _YES_OR_NO[text.strip().lower()]
    try:
        number = Decimal(text) if math.isfinite(float(text)) else None
    except (ValueError, ArithmeticError):
        number = None
    if number is None or (kind is int and not (number == int(number) and fits_a_word(number))):
        wanted = "a whole number that fits in 64 bits" if kind is int else "a number"
        hint = " A range is written 0..9." * bool(re.search(r"\d\s*(-|:|to)\s*\d", text))
        raise BadInput(f"{what} must be {wanted}, not '{text}'.{hint}")
    return kind(number)


def read_range(text: str, kind: type, what: str, most: int) -> list[Value]:
    """`0..9` or `0..1..0.25`, both ends included."""
    parts = text.split("..")
    if len(parts) > 3 or "..." in text or not all(part.strip() for part in parts):
        raise BadInput(f"'{text}' is not a range for {what}. Write 0..9, or 0..1..0.25 for a step.")
    numbers = [read_value(part, kind, what) + 0 for part in parts]
    first, last, step = (Decimal(str(number)) for number in [*numbers, 1][:3])
    if step <= 0:
        raise BadInput(f"The step of {what}={text} must be above 0.")
    if last < first:
        raise BadInput(f"The range {what}={text} runs backwards. Put the lower end first.")
    steps = int((last - first) / step)
    if steps >= most:
        raise BadInput(f"{what}={text} has over {most:,} values, the limit. Take a larger step.")
    return [kind(first + step * index) for index in range(steps + 1)]


def read_count(text: str, what: str, most: int) -> int:
    """`1000000`, `1_000_000`, `1,000,000`, `1e6` or `1M`."""
    plain = re.sub(r"(?<=\d)[, ](?=\d{3}(?!\d))", "", text.strip().lower())
    for suffix, power in (("k", "e3"), ("m", "e6"), ("b", "e9")):
        plain = re.sub(rf"\s*{suffix}$", power, plain)
    if re.fullmatch(r"\d{1,3}\.\d{3}", plain):
        raise BadInput(f"{what} '{text}' is ambiguous. Write it without the full stop.")
    try:
        count = float(plain)
    except ValueError:
        count = math.nan
    if not 1 <= count <= most or count % 1:
        raise BadInput(f"{what} must be a whole number from 1 to {most:,}, not '{text}'.")
    return int(count)


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that no terminal obeys them."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1] for letter in text
    )


def one_line(text: str) -> str:
    """Users' text, safe to print."""
    return printable(text).replace("\n", "\\n")


def inert(text: str) -> str:
    """Users' text for a CSV file, such that no spreadsheet runs it."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + one_line(text)


def settings_in(parts: Iterable[object], example: str) -> list[tuple[str, str]]:
    """`KEY=VALUE`s."""
    settings = []
    for part in filter(str.strip, map(str, parts)):
        key, equals, value = (text.strip() for text in part.partition("="))
        if not (key and equals):
            raise BadInput(f"'{part}' must be KEY=VALUE, as in {example}.")
        settings.append((key, value))
    return settings


def by_name(settings: Iterable[tuple[Any, Any]], name_of: Callable[[str], str]) -> dict[str, Any]:
    """Under each key's proper name. One may be spelt in two ways, but not given two values."""
    found: dict[str, tuple[Any, Any]] = {}
    for key, value in settings:
        first_key, first = found.setdefault(name_of(str(key)), (key, value))
        if written(first).lower() != written(value).lower():
            both = f"{first_key}={written(first)} and {key}={written(value)}"
            raise BadInput(f"{name_of(str(key))} is given two values: {both}. Keep one.")
    return {name: value for name, (_, value) in found.items()}

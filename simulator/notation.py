"""Read and write cards and values as people write them.

A *card* is the number 16 * suit + rank, with both counted from 0. A *set of cards* is a number
with a bit for each card. A *SPEC* is a strategy and its settings, such as `simple:limit=5`.
"""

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
_HOLLOW_SYMBOLS = "♧♢♡♤"
_EMOJI_SELECTORS = "\ufe0e\ufe0f"  # invisible, and put after a suit by a phone's keyboard
_AS_LETTERS = str.maketrans(SUIT_SYMBOLS + _HOLLOW_SYMBOLS, SUITS * 2, _EMOJI_SELECTORS)
_CARD = re.compile(r"(10|[2-9atjqk])([cdhs])")
_WORD = re.compile(r"[^\s,;/|'\"‘’“”\[\]\ufeff]+")  # between spaces, commas, quotes and brackets
_YES = ("true", "yes", "on", "1")
_NO = ("false", "no", "off", "0")
_COUNT_SUFFIXES = {"k": "e3", "m": "e6", "b": "e9"}

DECK_BITS = 0x1FFF_1FFF_1FFF_1FFF  # thirteen of each suit's sixteen

Value = bool | int | float
GivenCard = str | int
GivenCards = str | int | Iterable[GivenCard]


class CardSet(int):
    """What `cards` gives. The set of one low club is a small number, and would pass for a card."""


# Cards.


def cards(text: str) -> int:
    """Read a set of cards that is written as, say, `"As Td 7h"`."""
    return sum(1 << card for card in card_list(text))


def card_list(text: str) -> list[int]:
    """Read cards in the order in which they are written. None may come twice."""
    listed: list[int] = []
    for word in _WORD.findall(text):
        for card in _cards_in_word(word):
            if card in listed:
                raise BadInput(f"{card_name(card)} is given twice. A deck has one of each card.")
            listed.append(card)
    return listed


def _cards_in_word(word: str) -> list[int]:
    """Read one card, or several with nothing between them."""
    letters = word.translate(_AS_LETTERS).lower()
    left_over = _CARD.sub("", letters)
    if left_over:
        raise BadInput(
            f"'{word}' is not a card. Write a rank (A 2-10 J Q K) and a suit (c d h s): 7h."
        )
    return [_card_of(rank, suit) for rank, suit in _CARD.findall(letters)]


def _card_of(rank: str, suit: str) -> int:
    rank_letter = rank.replace("10", "T").upper()
    return 16 * SUITS.index(suit) + RANKS.index(rank_letter)


def card_text(given: object) -> str:
    """Write a card that is text or a number. What is no card is left for `card_list` to refuse."""
    if isinstance(given, Integral) and _is_card(int(given)):
        return card_name(int(given))
    return str(given)


def cards_text(given: object) -> str:
    """Write cards that are text, a list or a set, in the same way as `card_text`."""
    if isinstance(given, Integral) and not int(given) & ~DECK_BITS:
        _refuse_if_it_may_be_a_card(given)
        return " ".join(card_names(int(given)))
    if isinstance(given, Iterable) and not isinstance(given, str):
        return " ".join(map(card_text, given))
    return str(given)


def _refuse_if_it_may_be_a_card(given: Any) -> None:
    """Refuse a small number, which is both a card and a set of low clubs, unless its type tells."""
    # A view's empty set is one of numpy's zeros, and the ace of clubs is Python's.
    is_empty_set = given == 0 and not isinstance(given, int)
    if _is_card(int(given)) and not (isinstance(given, CardSet) or is_empty_set):
        raise BadInput(
            f"{given} could be the card {card_text(given)}, or a set. Write [card] for one "
            "card, or gin_sim.card_names(cards) for a set."
        )


def one_card(text: str, what: str) -> int:
    """Read exactly one card. `what` names it in a refusal."""
    listed = card_list(text)
    if len(listed) != 1:
        raise BadInput(f"{what} must be one card, such as 7h, not '{text}'.")
    return listed[0]


def whole_number(given: Any, helper: str) -> int:
    """Check that this helper function has been given a number: a card, or a set of them."""
    if type(given) is not int and not isinstance(given, Integral):  # which is slow to tell
        raise BadInput(f"{helper} cannot take {given!r:.30}. {CARDS_ARE_NUMBERS}")
    return int(given)


def _is_card(number: int) -> bool:
    return 0 <= number < 64 and number % 16 < len(RANKS)


def card_name(card: int) -> str:
    """Write a card as text, such as `"7h"`. Any other number is "none"."""
    return RANKS[card % 16] + SUITS[card // 16] if _is_card(card) else "none"


_NAMES = {1 << card: card_name(card) for card in range(64)}  # by the set of that one card


def card_names(cards: int) -> list[str]:
    """A list of the names of a set's cards, by suit and rank.

    Args:
        cards: A set of cards.

    Example:
        >>> gin_sim.card_names(gin_sim.cards("5h 6h 7h"))
        ['5h', '6h', '7h']
    """
    cards = whole_number(cards, "card_names") & DECK_BITS
    names = []
    while cards:
        lowest = cards & -cards
        names.append(_NAMES[lowest])
        cards ^= lowest
    return names


def spelled(cards: int) -> str:
    """Write a set of cards for a message."""
    return " ".join(card_names(cards)) or "none"


# Values and settings.


def as_list(given: Any) -> list[Any]:
    """Return one thing, or any number of them, as a list. Text and a dict each count as one."""
    is_one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def written(value: Value | str | range) -> str:
    """Write a value as a command line takes it."""
    if isinstance(value, range) and value:
        return f"{value[0]}..{value[-1]}..{value.step}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def fits_a_word(number: int | Decimal) -> bool:
    """Tell whether compiled code, whose whole numbers have 64 bits, can hold this one."""
    return -(2**63) <= number < 2**63


def split_spec(text: str) -> tuple[str, str]:
    """Return a SPEC's strategy and its settings. A file's path may have a colon of its own."""
    if file_spec := re.fullmatch(r"(?is)(.*?\.py)(?::(.*))?", text):
        return file_spec[1].strip(), file_spec[2] or ""
    strategy, _, settings = text.partition(":")
    return strategy.strip(), settings


def read_path(text: str | os.PathLike[str]) -> Path:
    """Read a path, in which `~` stands for the home folder."""
    if not isinstance(text, str | os.PathLike) or "\0" in str(text):
        raise BadInput(f"A name or a path is wanted here, not {text!r:.40}.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for ~mine.py)


def read_value(text: str, kind: type, what: str) -> Value:
    """Read a `bool`, an `int` or a `float`, as `kind` says. `what` names it in a refusal."""
    if kind is bool:
        return _read_yes_or_no(text, what)
    number = _finite_number(text)
    if number is not None and (kind is not int or _is_whole_word(number)):
        return kind(number)

    wanted = "a whole number that fits in 64 bits" if kind is int else "a number"
    problem = f"{what} must be {wanted}, not '{text}'."
    if re.search(r"\d\s*(-|:|to)\s*\d", text):
        problem += " A range is written 0..9."
    raise BadInput(problem)


def _read_yes_or_no(text: str, what: str) -> bool:
    word = text.strip().lower()
    if word not in _YES + _NO:
        raise BadInput(f"{what} must be true or false, not '{text}'.")
    return word in _YES


def _finite_number(text: str) -> Decimal | None:
    """Read a number with all of its digits, or return None if no float could hold it."""
    try:
        return Decimal(text) if math.isfinite(float(text)) else None
    except (ValueError, ArithmeticError):
        return None


def _is_whole_word(number: Decimal) -> bool:
    return number == int(number) and fits_a_word(number)


def read_range(text: str, kind: type, what: str, most: int) -> list[Value]:
    """Read a range such as `0..9`, or `0..1..0.25` with a step, and list its values.

    Both ends are included. The values have the type `kind`, and there may be at most `most` of
    them. `what` names the range in a refusal.
    """
    parts = text.split("..")
    has_blank_part = not all(part.strip() for part in parts)
    if len(parts) > 3 or "..." in text or has_blank_part:
        raise BadInput(f"'{text}' is not a range for {what}. Write 0..9, or 0..1..0.25 for a step.")
    numbers = [_as_decimal(read_value(part, kind, what)) for part in parts]
    first, last = numbers[:2]
    step = numbers[2] if len(numbers) == 3 else Decimal(1)
    if step <= 0:
        raise BadInput(f"The step of {what}={text} must be above 0.")
    if last < first:
        raise BadInput(f"The range {what}={text} runs backwards. Put the lower end first.")
    steps = int((last - first) / step)
    value_count = steps + 1
    if value_count > most:
        raise BadInput(f"{what}={text} has over {most:,} values, the limit. Take a larger step.")
    return [kind(first + step * index) for index in range(value_count)]


def _as_decimal(value: Value) -> Decimal:
    """Return the value as it is written, so that three steps of 0.1 make exactly 0.3."""
    number = value + 0  # adding 0 turns True and False into 1 and 0
    return Decimal(str(number))


def read_count(text: str, what: str, most: int) -> int:
    """Read a count from 1 to `most`, such as `1000000`, `1_000_000`, `1,000,000`, `1e6` or `1M`."""
    # This matches a comma or a space that has a digit before it and exactly three digits after it.
    between_thousands = r"(?<=\d)[, ](?=\d{3}(?!\d))"
    plain = re.sub(between_thousands, "", text.strip().lower())
    for suffix, power in _COUNT_SUFFIXES.items():
        plain = re.sub(rf"\s*{suffix}$", power, plain)  # "5k" becomes "5e3"
    if re.fullmatch(r"\d{1,3}\.\d{3}", plain):  # 1.000 is a thousand in some countries
        raise BadInput(f"{what} '{text}' is ambiguous. Write it without the full stop.")
    try:
        count = float(plain)
    except ValueError:
        count = math.nan  # NaN fails the test below, so the text gets the same refusal
    if not (1 <= count <= most and count.is_integer()):
        raise BadInput(f"{what} must be a whole number from 1 to {most:,}, not '{text}'.")
    return int(count)


def settings_in(parts: Iterable[object], example: str) -> list[tuple[str, str]]:
    """Split each `KEY=VALUE` into its two sides. Blank parts are passed over."""
    settings = []
    for part in map(str, parts):
        if not part.strip():
            continue
        key, equals, value = part.partition("=")
        if not (key.strip() and equals):
            raise BadInput(f"'{part}' must be KEY=VALUE, as in {example}.")
        settings.append((key.strip(), value.strip()))
    return settings


def by_name(settings: Iterable[tuple[Any, Any]], name_of: Callable[[str], str]) -> dict[str, Any]:
    """Return the values under their keys' proper names, which `name_of` gives.

    A key may come twice, and be spelt in two ways, but it may not be given two values.
    """
    values: dict[str, Any] = {}
    first_keys: dict[str, Any] = {}  # how each name was first spelt, for the refusal
    for key, value in settings:
        name = name_of(str(key))
        if name not in values:
            values[name] = value
            first_keys[name] = key
            continue
        # The values are compared as text, so that True and "true" count as the same.
        first_text = written(values[name])
        text = written(value)
        if first_text.lower() != text.lower():
            both = f"{first_keys[name]}={first_text} and {key}={text}"
            raise BadInput(f"{name} is given two values: {both}. Keep one.")
    return values


# Users' text, made safe.


def printable(text: str) -> str:
    """Spell out the control characters, but for line ends, so that no terminal obeys them."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else _escaped(letter) for letter in text
    )


def _escaped(letter: str) -> str:
    return ascii(letter).strip("'")


def one_line(text: str) -> str:
    """Spell out all the control characters, line ends too."""
    return printable(text).replace("\n", "\\n")


def inert(text: str) -> str:
    """Make text safe for a CSV file, so that no spreadsheet runs it as a formula."""
    is_like_a_formula = text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{one_line(text)}" if is_like_a_formula else one_line(text)

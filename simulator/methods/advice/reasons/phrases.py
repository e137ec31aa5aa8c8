"""Put numbers, chances and lists of cards into words."""

from gin_sim.simulator.engine.cards import Cards, count, each, rank_of
from gin_sim.simulator.notation import card_name

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
MOST_NAMED = 8  # cards in one list


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def number(how_many: int) -> str:
    return NUMBERS[how_many] if how_many < len(NUMBERS) else str(how_many)


def counted(how_many: int, thing: str) -> str:
    """Write a number of things, such as "no outs" or "one out"."""
    return f"{number(how_many)} {_plural(thing, how_many)}"


def spelled(cards: Cards) -> str:
    """Write cards from the lowest up, so that pairs and runs stand together."""
    return " ".join(map(card_name, sorted(each(cards), key=rank_of)))


def named(cards: Cards, thing: str) -> str:
    """Write what some cards are and then their names, such as "the outs 7h Th"."""
    return f"{_plural(thing, count(cards))} {spelled(cards)}"


def _plural(thing: str, how_many: int) -> str:
    return thing if how_many == 1 else f"{thing}s"


def are(cards: Cards) -> str:
    """Write some cards as a subject with its verb: "Kc is" or "Kc Ks are"."""
    return f"{spelled(cards)} {'is' if count(cards) == 1 else 'are'}"


def any_of(cards: Cards) -> str:
    """Write cards of which any one will do, such as "7h, Th or 9s". Many are only counted."""
    if count(cards) > MOST_NAMED:
        return f"any of {number(count(cards))} cards"
    return listed(spelled(cards).split(), "or")


def listed(items: list[str], joiner: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {joiner} {last}" if others else last


def percent(chance: float) -> str:
    """Write a chance as the table of moves does. No estimate is called impossible or certain."""
    written = f"{chance:.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(written, written)


def only(chance: float) -> str:
    """Write a chance that is small beside another: "only 4%", or "under 1%"."""
    return f"only {percent(chance)}".replace("only under", "under")

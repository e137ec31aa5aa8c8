"""A knock card: cell by cell, and in the few lines that a player would remember.

A *cell* is a turn, a deadwood and a number of outs. A *line* covers ranges of deadwood and outs,
and says on which turns to knock. A *call* says whether the games bore the card out: "clear",
"close", or "thin" if there were too few. There is one card, or one for each opponent.
"""

from gin_sim.reports.improvement import fresh_deals
from gin_sim.reports.listing import Column, Listing, words
from gin_sim.reports.study import Study
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

_CELL_KEYS = ["turn", "deadwood", "gin_outs", "knock", "call", "chances", "gain", "low", "high"]
# By whether the card says to knock, and the call.
_MARKS = {(True, "clear"): "K", (True, "close"): "k", (False, "clear"): "-", (False, "close"): "~"}
THIN = "?"


def _rows(cards: list[Row], key: str) -> list[Row]:
    """Return the cells or the lines of these cards, each with the name of its opponent."""
    return [row | {"against": card["against"]} for card in cards for row in card[key]]


def card(study: Study) -> Listing:
    return Listing(_rows(study.summary["cards"], "card"), keys=[*_CELL_KEYS, "against"])


def against(study: Study, card: Row) -> str:
    """Return the end of a card's title, which is empty unless each opponent has one."""
    return f" against {one_line(card['against'])}" if len(study.summary["cards"]) > 1 else ""


def span(low: int, high: int, top: int | None = None) -> str:
    """Write a range, such as `2–4` or `3+`. `top` is the highest, which stands for any more."""
    if high == top:
        return f"{low}+" if low else "any"
    return str(low) if low == high else f"{low}–{high}"


def turns_in_words(turns: Row, open_end: int) -> str:
    """Write a range of turns. The turn `open_end` stands for all that are later."""
    first = turns["first_turn"]
    last = turns["last_turn"]
    if last == 0:
        return "never"
    if last == open_end:
        return "always" if first == 1 else f"from turn {first}"
    if first == last:
        return f"on turn {first}"
    return f"up to turn {last}" if first == 1 else f"on turns {first}–{last}"


def how_to_wait(study: Study, card: Row) -> str:
    """Return a sentence, if the card asks for more than the player's usual discards."""
    if not card["keep_low"]:
        return ""
    last_turn = len(card["lines"][0]["calls"])  # a line has a call for each turn
    when = turns_in_words(card["keep_low"], last_turn)
    advice = f" When you pass up a knock{against(study, card)}, discard for the least deadwood"
    return f"{advice}." if when == "always" else f"{advice} {when}, and otherwise as usual."


def lines(study: Study) -> Listing:
    listing = lines_of(study, study.summary["cards"])
    return listing._replace(title=f"{listing.title}, turn by turn")


def _mark(line: Row, turn: int) -> str:
    knocks = line["first_turn"] <= turn <= line["last_turn"]
    call = line["calls"][turn - 1]
    return THIN if call == "thin" else _MARKS[knocks, call]


def _lines_in_words(rows: list[Row]) -> list[Column]:
    """Return each line's outs, deadwood and turns."""
    most_outs = rows[-1]["most_outs"]
    last_turn = len(rows[0]["calls"])
    return [
        words("Outs", (span(row["fewest_outs"], row["most_outs"], most_outs) for row in rows)),
        words("Deadwood", (span(row["least_deadwood"], row["most_deadwood"]) for row in rows)),
        words("Knock", (turns_in_words(row, last_turn) for row in rows)),
    ]


def _marks_by_turn(rows: list[Row]) -> list[Column]:
    last_turn = len(rows[0]["calls"])
    return [
        Column(span(turn, turn, last_turn), [_mark(row, turn) for row in rows])
        for turn in range(1, last_turn + 1)
    ]


def to_remember(study: Study, card: Row) -> Listing:
    """List a card's lines in words alone, as a player would take them to the table."""
    rows = card["lines"]
    outs, deadwood, when = _lines_in_words(rows)
    when_or_guess = [
        f"{turns} (a guess)" if is_a_guess(row) else turns
        for turns, row in zip(when.cells, rows, strict=True)
    ]
    note = (
        "When you may knock, find the line with your outs and your deadwood. If it does not say "
        f"to knock on this turn of yours, play on.{how_to_wait(study, card)}"
    )
    columns = [outs, deadwood, when._replace(cells=when_or_guess)]
    lead = study.summary["gain_over_at_once"]
    is_worse = lead and lead["verdict"] == "worse"
    title = "The knock card that was tried" if is_worse else "The knock card to remember"
    return Listing(rows, f"{title}{against(study, card)}", columns, note)


def is_a_guess(line: Row) -> bool:
    """Tell whether a line came up too seldom to judge, on every turn."""
    return set(line["calls"]) == {"thin"}


def lines_of(study: Study, cards: list[Row]) -> Listing:
    """List the lines of one card, or of both in one table."""
    rows = _rows(cards, "lines")
    if not rows:
        return Listing([])
    shown = _lines_in_words(rows) + _marks_by_turn(rows)
    key = (
        "Outs are the unseen cards that would give gin. Under each of your own turns, K is knock "
        "and - is play on; k and ~ are close calls, and ? came up too seldom to judge."
    )
    waiting = "".join(how_to_wait(study, card) for card in cards)
    if len(cards) > 1:
        opponents = words("Against", (one_line(row["against"]) for row in rows))
        return Listing(rows, "The knock cards", [opponents, *shown], key + waiting)

    (only_card,) = cards
    # Where two cards are listed one after the other, the key is printed only under the second.
    is_last = only_card is study.summary["cards"][-1]
    note = key + waiting if is_last else waiting.strip()
    title = f"The knock card{against(study, only_card)}"
    return Listing(rows, title, columns=shown, note=note)


def gain(study: Study) -> Listing:
    return fresh_deals(study)

"""A knock card: cell by cell, and in the few lines that a player would remember."""

from gin_sim.reports.improvement import fresh_deals
from gin_sim.reports.listing import Column, Listing, words
from gin_sim.reports.study import Study
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

_CELL_KEYS = ["turn", "deadwood", "gin_outs", "knock", "call", "chances", "gain", "low", "high"]
_MARKS = {(True, "clear"): "K", (True, "close"): "k", (False, "clear"): "-", (False, "close"): "~"}
THIN = "?"


def _rows(cards: list[Row], key: str) -> list[Row]:
    return [row | {"against": each["against"]} for each in cards for row in each[key]]


def card(study: Study) -> Listing:
    return Listing(_rows(study.summary["cards"], "card"), keys=[*_CELL_KEYS, "against"])


def against(study: Study, found: Row) -> str:
    """The end of a title, where there is a card for each opponent."""
    return f" against {one_line(found['against'])}" if study.summary["cards"][1:] else ""


def span(low: int, high: int, top: int | None = None) -> str:
    """`top` is the highest, which stands for any more."""
    if high == top:
        return f"{low}+" if low else "any"
    return str(low) if low == high else f"{low}–{high}"


def turns_in_words(turns: Row, is_open: int) -> str:
    """The turn `is_open` stands for all that are later."""
    first, last = turns["first_turn"], turns["last_turn"]
    if not last:
        return "never"
    if last == is_open:
        return "always" if first == 1 else f"from turn {first}"
    if first == last:
        return f"on turn {first}"
    return f"up to turn {last}" if first == 1 else f"on turns {first}–{last}"


def how_to_wait(study: Study, found: Row) -> str:
    """A sentence, if the card asks for more than the player's usual discards."""
    if not (turns := found["keep_low"]):
        return ""
    when = turns_in_words(turns, len(found["lines"][0]["calls"]))
    advice = f" When you pass up a knock{against(study, found)}, discard for the least deadwood"
    return f"{advice}." if when == "always" else f"{advice} {when}, and otherwise as usual."


def lines(study: Study) -> Listing:
    return lines_of(study, study.summary["cards"])


def lines_of(study: Study, cards: list[Row]) -> Listing:
    rows = _rows(cards, "lines")
    if not rows:
        return Listing([])
    most_outs, last_turn = rows[-1]["most_outs"], len(rows[0]["calls"])

    def marks(turn: int) -> list[str]:
        cells = ((r["first_turn"] <= turn <= r["last_turn"], r["calls"][turn - 1]) for r in rows)
        return [_MARKS.get(cell, THIN) for cell in cells]

    shown = [
        words("Outs", (span(r["fewest_outs"], r["most_outs"], most_outs) for r in rows)),
        words("Deadwood", (span(r["least_deadwood"], r["most_deadwood"]) for r in rows)),
        words("Knock", (turns_in_words(row, last_turn) for row in rows)),
        *(Column(span(turn, turn, last_turn), marks(turn)) for turn in range(1, last_turn + 1)),
    ]
    note = (
        "Outs are the unseen cards that would give gin. Under each of your own turns, K is knock "
        "and - is play on; k and ~ are close calls, and ? came up too seldom to judge."
    )
    waits = "".join(how_to_wait(study, each) for each in cards)
    if cards[1:]:
        opponents = words("Against", (one_line(row["against"]) for row in rows))
        return Listing(rows, "The knock cards", [opponents, *shown], note + waits)
    is_last = cards[0] is study.summary["cards"][-1]  # the note serves for both
    title = f"The knock card{against(study, cards[0])}"
    return Listing(rows, title, shown, note + waits if is_last else waits.strip())


def gain(study: Study) -> Listing:
    return fresh_deals(study)

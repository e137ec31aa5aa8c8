"""A knock card: cell by cell, and in the few lines that a player would remember."""

from gin_sim.reports.improvement import fresh_deals
from gin_sim.reports.listing import Column, Listing, words
from gin_sim.reports.study import Study
from gin_sim.simulator.stats.summaries import Row

_CELL_KEYS = ["turn", "deadwood", "gin_outs", "knock", "call", "chances", "gain", "low", "high"]
_MARKS = {(True, "clear"): "K", (True, "close"): "k", (False, "clear"): "-", (False, "close"): "~"}
THIN = "?"


def card(study: Study) -> Listing:
    return Listing(study.summary["card"], keys=_CELL_KEYS)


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


def how_to_wait(study: Study) -> str:
    """A sentence, if the card asks for more than the player's usual discards."""
    if not (turns := study.summary["keep_low"]):
        return ""
    when = turns_in_words(turns, len(study.summary["lines"][0]["calls"]))
    advice = " When you pass up a knock, discard for the least deadwood"
    return f"{advice}." if when == "always" else f"{advice} {when}."


def lines(study: Study) -> Listing:
    rows = study.summary["lines"]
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
        "and - is play on; k and ~ are close calls, and ? was hardly met."
    )
    return Listing(rows, "The knock card", shown, note + how_to_wait(study))


def gain(study: Study) -> Listing:
    return fresh_deals(study)

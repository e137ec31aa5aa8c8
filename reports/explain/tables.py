"""The gap by decision and by kind of mistake, and positions that show the largest leaks."""

from gin_sim.reports.listing import Column, Listing, with_intervals, words
from gin_sim.reports.study import Study
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

_KEYS = ["per_game", "difference", "low", "high", "p", "verdict"]


def as_cost(row: Row) -> Row:
    """Return a difference with its sign turned, so that a loss is positive."""
    return {"difference": -row["difference"], "low": -row["high"], "high": -row["low"]}


def _figures(study: Study, rows: list[Row]) -> list[Column]:
    return [
        Column("Times a game", [f"{row['per_game']:.2f}" for row in rows]),
        *with_intervals("Worth", list(map(study.objective.lead, rows))),
    ]


def decisions(study: Study) -> Listing:
    """List each decision's share of the gap, and then the whole, unless no move has differed."""
    rows = study.summary["decisions"]
    shown = []
    if study.summary["leaks"]:
        shown = [*rows, study.summary["gap"] | {"decision": "all"}]
    columns = [words("Decision", (row["decision"] for row in shown)), *_figures(study, shown)]
    return Listing(rows, "The gap, by decision", columns, keys=["decision", *_KEYS])


def label(leak: Row) -> str:
    return f"{leak['decision']}: {leak['kind']}"


def leaks(study: Study) -> Listing:
    rows = study.summary["leaks"]
    labels = (f"{label(row)} ?" if row["verdict"] == "unclear" else label(row) for row in rows)
    note = (
        f"Each row is of moves that {one_line(study.summary['versus'])} would not have made. Their "
        f"worth is in {study.objective.gap_unit}, and adds up to the gap. A ? is not clearly a "
        "loss or a gain, as one of so many intervals may miss zero by luck."
    )
    columns = [words("Kind", labels), *_figures(study, rows)]
    return Listing(rows, "The leaks", columns, note, keys=["decision", "kind", *_KEYS])


def _story(study: Study, example: Row) -> str:
    price = study.objective.lead(example | {"difference": example["price"]})
    offered = f"; {example['top_discard']} on the pile" if example["decision"] == "draw" else ""
    return "\n".join(
        [
            f"Game {example['game']}, hand {example['hand']}, own turn {example['turn']}",
            f"{' '.join(example['cards'])}{offered}",
            f"Played: {example['move']}. Better: {example['better']}, by {price}.",
            *map(one_line, example["reasons"]),
        ]
    )


def examples(study: Study) -> Listing:
    rows = study.summary["examples"]
    columns = [
        words("Kind", (row["kind"] for row in rows)),
        words("Position", (_story(study, row) for row in rows)),
    ]
    keys = ["decision", "kind", "game", "hand", "turn", "cards", "top_discard", "scores"]
    keys += ["move", "better", "price", "low", "high", "reasons", "replay"]
    note = f"Each is priced in {study.objective.gap_unit}, from what the player could see."
    return Listing(rows, "Examples", columns, note, keys=keys)

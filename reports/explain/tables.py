"""The gap by decision, by kind of mistake and by stage of the hand, and positions that show it.

A table's rows have every leak. People are shown the clear ones, and one row for all the rest.
"""

from gin_sim.reports.explain.meanings import MEANINGS
from gin_sim.reports.explain.positions import story
from gin_sim.reports.listing import Column, Listing, with_intervals, words
from gin_sim.reports.study import Study
from gin_sim.reports.wording import NOTHING, several
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

_KEYS = ["per_game", "difference", "low", "high", "p", "verdict"]
STAGE_TURNS = {"early": "turns 1 to 3", "middle": "turns 4 to 6", "late": "turns 7 and on"}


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


def _clear_leaks(study: Study) -> list[Row]:
    return [leak for leak in study.summary["leaks"] if leak["verdict"] != "unclear"]


def shown_leaks(study: Study) -> list[Row]:
    """Return the clear leaks and then the rest as one, each with a `label`."""
    rows = [leak | {"label": f"{leak['decision']}: {leak['kind']}"} for leak in _clear_leaks(study)]
    unclear_count = len(study.summary["leaks"]) - len(rows)
    if unclear_count:
        label = several(unclear_count, "unclear leak")
        rows.append(study.figure("unclear_leaks") | {"label": label, "verdict": "unclear"})
    return rows


def leaks(study: Study) -> Listing:
    shown = shown_leaks(study)
    note = (
        f"Each row is of moves that {one_line(study.summary['versus'])} would not have made. Their "
        f"worth is in {study.objective.gap_unit}, and adds up to the gap."
    )
    if any(row["verdict"] == "unclear" for row in shown):
        note += " The last row has every leak that cannot by itself be told from luck."
    columns = [words("Kind", (row["label"] for row in shown)), *_figures(study, shown)]
    keys = ["decision", "kind", *_KEYS]
    return Listing(study.summary["leaks"], "The leaks", columns, note, keys=keys)


def has_stages(study: Study) -> bool:
    """Tell whether the leaks are split by stage. In a job of release 1.2.0 they are not."""
    return any(leak["stages"] for leak in study.summary["leaks"])


def stages(study: Study) -> Listing:
    """List each leak's worth in each stage of the hand."""
    rows = [
        {"decision": leak["decision"], "kind": leak["kind"], **stage}
        for leak in study.summary["leaks"]
        for stage in leak["stages"] or ()
    ]
    shown = shown_leaks(study) if has_stages(study) else []
    columns = [words("Kind", (leak["label"] for leak in shown))]
    for place, stage in enumerate(STAGE_TURNS):
        cells = [_stage_cell(study, leak["stages"][place]) for leak in shown]
        columns.append(Column(stage.capitalize(), cells))
    note = (
        f"Early is the player's own {STAGE_TURNS['early']}, middle its {STAGE_TURNS['middle']}, "
        "and late the rest. A row adds up to the leak's worth."
    )
    keys = ["decision", "kind", "stage", "per_game", "difference", "low", "high"]
    return Listing(rows, "The leaks, by stage of the hand", columns, note, keys=keys)


def _stage_cell(study: Study, stage: Row) -> str:
    return study.objective.lead(stage).plus_minus if stage["per_game"] else NOTHING


def _meaning_and_helpers(kind: Row) -> str:
    return f"{kind['meaning']}\nIn code, see {kind['helpers']}."


def kinds(study: Study) -> Listing:
    """List what each kind of leak is. People are shown those that are clear or have an example."""
    met = dict.fromkeys(leak["kind"] for leak in study.summary["leaks"])
    rows = [
        {"kind": kind, "meaning": MEANINGS[kind].sentence, "helpers": MEANINGS[kind].helpers}
        for kind in met
    ]
    named = {row["kind"] for row in [*_clear_leaks(study), *study.summary["examples"]]}
    shown = [row for row in rows if row["kind"] in named]
    columns = [
        words("Kind", (row["kind"] for row in shown)),
        words("What the player did", map(_meaning_and_helpers, shown)),
    ]
    note = (
        f"The player is compared with one other, {one_line(study.summary['versus'])}. In code, "
        "option is an item of options(view), which lists the legal discards."
    )
    return Listing(rows, "What the leaks are", columns, note, keys=["kind", "meaning", "helpers"])


def examples(study: Study) -> Listing:
    rows = study.summary["examples"]
    columns = [
        words("Kind", (row["kind"] for row in rows)),
        words("Position", (story(study, row) for row in rows)),
    ]
    keys = ["decision", "kind", "game", "hand", "turn", "cards", "top_discard", "scores"]
    keys += ["move", "better", "price", "low", "high", "reasons", "replay", "record"]
    note = f"Each is priced in {study.objective.gap_unit}, from what the player could see."
    if any(row["record"] for row in rows):
        note += " Its record, for advise --record, is in the JSON and in tables/examples.csv."
    return Listing(rows, "Examples", columns, note, keys=keys)

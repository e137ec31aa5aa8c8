"""What `explain` shows.

The *gap* is one player's result less that of another, which is called `versus`. A *leak* is the
part of it that comes from one kind of move. The leaks are in order, with the costliest first.
"""

from gin_sim.reports.explain import puzzles, tables
from gin_sim.reports.findings import still_possible
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed
from gin_sim.simulator.notation import one_line

_TERMS = {
    r"leak": "A leak is one kind of move in which the player differs from the one that it is "
    "measured against, with all that such moves cost it or gain it.",
    r"on spec\b": "A card is taken on spec if it makes no meld yet.",
}


def where_it_loses(study: Study) -> str:
    """Return the finding: the gap, and the largest leak that is clearly a loss."""
    summary = study.summary
    objective = study.objective
    name = one_line(summary["name"])
    versus = one_line(summary["versus"])
    gap = summary["gap"]
    if not gap:
        # The gap is None until the main stage has results. The stage before that one only measures
        # what each score is worth.
        return "The scores have been valued, and no game has been played yet."
    if not summary["leaks"]:
        return f"{name} has no leak: it made the same move as {versus} at every decision."

    # `as_cost` turns the sign, so that a loss is positive. `by` writes a unit and an interval.
    amount_behind = objective.by(tables.as_cost(gap))
    amount_ahead = objective.by(gap)
    standing = {
        "worse": f"trails {versus} by {amount_behind}",
        "better": f"leads {versus} by {amount_ahead}",
        "unclear": f"cannot be told from {versus}",
    }[gap["verdict"]]
    losses = [leak for leak in summary["leaks"] if leak["verdict"] == "worse"]
    if losses:
        worst_leak = losses[0]
        # `lead` reads any row's difference. Unlike `by`, it does not name the unit.
        cost = objective.lead(tables.as_cost(worst_leak))
        largest = f"its largest leak is {worst_leak['kind']}, which costs {cost}"
    else:
        largest = "no kind of move clearly costs it"
    return f"Against {study.opposition}, {name} {standing}, and {largest}."


def remarks(study: Study) -> list[str]:
    """Return remarks on where the player is the better one, and on a gap that is unclear."""
    summary = study.summary
    sentences = []
    gains = [
        f"{leak['kind']} gains {study.objective.lead(leak)}"
        for leak in reversed(summary["leaks"])
        if leak["verdict"] == "better"
    ]
    if gains:
        sentences.append(f"In places it is the better one: what looks like {listed(gains)}.")
    if summary["leaks"] and summary["gap"]["verdict"] == "unclear":
        sentences.append(still_possible(study, [summary["gap"]], "four times the --games"))
    return sentences


def how_to_see_one(study: Study) -> str:
    examples = study.summary["examples"]
    if not examples:
        return ""
    return f"To see the first example with every card face up: {one_line(examples[0]['replay'])}"


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.explain import charts

    entries = [ChartEntry("leaks", charts.leaks, ("leaks", "kinds"))]
    if tables.has_stages(study):
        entries.append(ChartEntry("stages", charts.stages, ("stages",)))
    return entries


LAYOUT = Layout(
    finding=where_it_loses,
    remarks=remarks,
    tables=(tables.leaks, tables.decisions, tables.stages, tables.kinds, tables.examples),
    at_a_glance=lambda study: [
        tables.decisions(study),
        tables.leaks(study),
        tables.stages(study),
        tables.kinds(study),
        tables.examples(study),
    ],
    charts=_charts,
    themes=puzzles.themes,
    terms=_TERMS,
    advice=how_to_see_one,
)

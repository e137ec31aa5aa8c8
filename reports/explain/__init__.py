"""What `explain` shows."""

from gin_sim.reports.explain import tables
from gin_sim.reports.findings import still_possible
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed
from gin_sim.simulator.notation import one_line


def where_it_loses(study: Study) -> str:
    summary, objective = study.summary, study.objective
    name, versus = one_line(summary["name"]), one_line(summary["versus"])
    if not (gap := summary["gap"]):
        return "The scores have been valued, and no game has been played yet."
    if not summary["leaks"]:
        return f"{name} has no leak: it made the same move as {versus} at every decision."
    standing = {
        "worse": f"trails {versus} by {objective.by(tables.as_cost(gap))}",
        "better": f"leads {versus} by {objective.by(gap)}",
        "unclear": f"cannot be told from {versus}",
    }[gap["verdict"]]
    leak = next((each for each in summary["leaks"] if each["verdict"] == "worse"), None)
    largest = "no leak is clear"
    if leak:
        cost = objective.lead(tables.as_cost(leak))
        largest = f"its largest leak is {leak['kind']}, which costs {cost}"
    return f"Against {study.opposition}, {name} {standing}, and {largest}."


def remarks(study: Study) -> list[str]:
    summary, said = study.summary, []
    better = [each for each in summary["leaks"][::-1] if each["verdict"] == "better"]
    if better:
        gains = [f"{each['kind']} gains {study.objective.lead(each)}" for each in better]
        said.append(f"In places it is the better one: what looks like {listed(gains)}.")
    if summary["leaks"] and summary["gap"]["verdict"] == "unclear":
        said.append(still_possible(study, [summary["gap"]], "four times the --games"))
    return said


def how_to_see_one(study: Study) -> str:
    command = next((each["replay"] for each in study.summary["examples"]), "")
    return command and f"To see the first example's game: {one_line(command)}"


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.explain import charts

    return [ChartEntry("leaks", charts.leaks, ("leaks", "examples"))]


LAYOUT = Layout(
    finding=where_it_loses,
    remarks=remarks,
    tables=(tables.leaks, tables.decisions, tables.examples),
    at_a_glance=lambda study: [
        tables.decisions(study),
        tables.leaks(study),
        tables.examples(study),
    ],
    charts=_charts,
    advice=how_to_see_one,
)

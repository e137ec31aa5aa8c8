"""What `tune`, `solve` and `train` all show: the player before and after, on fresh deals."""

from functools import partial

from gin_sim.reports.findings import still_possible
from gin_sim.reports.layout import ChartEntry
from gin_sim.reports.listing import Listing, standings, words
from gin_sim.reports.study import Study
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.notes import quoted


def improvement(study: Study, by_what: str) -> str:
    """Say whether the player has been made better. `by_what` begins the sentence: "Tuning", say."""
    verdict = study.summary["gain"]["verdict"]
    claim = f"{by_what} made {study.swept} {verdict}"
    if verdict == "unclear":
        claim = f"{by_what} made no clear difference to {study.swept}"
    before = study.objective.of(study.summary["before"])
    return _with_figures(study, claim, f"{study.objective.past} {before} before")


def newcomer(study: Study, who: str) -> str:
    """Say whether a new player, which owes nothing to the old one, is the better of the two."""
    verdict = study.summary["gain"]["verdict"]
    standing = "not clearly better or worse" if verdict == "unclear" else verdict
    before = study.objective.of(study.summary["before"])
    claim = f"{who} is {standing} than {study.swept}"
    return _with_figures(study, claim, f"{study.swept} {study.objective.verb} {before}")


def _with_figures(study: Study, claim: str, of_the_old: str) -> str:
    """Follow a claim with both players' results, and with the other objective's if it differs."""
    objective = study.objective
    gain = study.summary["gain"]
    of_the_new = objective.makes(study.summary["after"])
    figures = f"on fresh deals against {study.opposition}, it {of_the_new}, and {of_the_old}"
    text = f"{claim}: {figures}. "
    if gain["verdict"] == "unclear":
        text += still_possible(study, [gain], "four times the --games, in a new job,")
    else:
        text += f"The change is {objective.by(gain)}."

    other = study.figure("gain_by_other_objective")
    if other["verdict"] not in ("unclear", gain["verdict"]):
        text += f" Measured in {objective.other.name}, the new player is {other['verdict']}: "
        text += f"the change is {objective.other.by(other)}."
    return text


def fresh_deals(study: Study) -> Listing:
    """List the player before and after, and for `solve` the one that knocks at once."""
    stages = [stage for stage in ("before", "after", "at_once") if study.summary.get(stage)]
    rows = [{"stage": stage} | study.summary[stage] for stage in stages]
    shown = [
        words("", (stage.replace("_", " ") for stage in stages)),
        words("Player", (one_line(row["name"]) for row in rows)),
    ]
    keys = ["stage", "name", "values", "games", "win_rate", "low", "high"]
    keys += ["mean_score", "mean_score_low", "mean_score_high"]
    keys += ["net_points", "net_points_low", "net_points_high"]
    return Listing(rows, "On fresh deals", shown + standings(rows), keys=keys)


def gain_chart(study: Study, title: str, table: str) -> list[ChartEntry]:
    """Return the chart of before and after in a list, which is empty until those are measured."""
    from gin_sim.reports.improvement import charts

    entry = ChartEntry("gain", partial(charts.gain, title=title), (table,))
    return [entry] if study.summary["gain"] else []


def which_to_use(study: Study) -> str:
    """Advise whether to use the new player or keep the old, once there is a measured gain."""
    if not study.summary["recommended"]:
        return ""
    spec = one_line(quoted(study.summary["recommended"]))
    verdict = study.summary["gain"]["verdict"]
    if study.summary["partial"]:
        return f"Keep {spec} until the check on fresh deals is finished."
    if verdict == "better":
        return f"To use it in a simulation: {spec}"
    why = "is worse" if verdict == "worse" else "was not shown to be better"
    return f"Keep {spec} for your simulations, as the new player {why}."

"""What a job found, in a plain sentence or two that are no surer than the intervals."""

from gin_sim.reports.layout import Layout
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed, several
from gin_sim.simulator.engine.rules import MOST_HANDS
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row


def finding(study: Study, layout: Layout) -> str:
    summary = study.summary
    ended = not 0 < summary["unfinished"] == summary["games"]
    text = layout.finding(study) if ended else "Nobody won, as no game came to an end."
    return "Partial results. " * summary["partial"] + text


def remarks(study: Study, layout: Layout) -> list[str]:
    """What a reader must know beside the finding."""
    summary, job, said = study.summary, study.job, []
    if precision := summary.get("precision"):
        why = "the job stopped" if summary["partial"] else "--games ran out first"
        verdict = "was reached" if precision["reached"] else f"was not reached, as {why}"
        said.append(
            f"The precision of ±{precision['wanted']:g} {study.objective.gap_unit} {verdict}: "
            f"the widest interval is ±{precision['widest']:.3g}."
        )
    if summary["unfinished"]:
        said.append(
            f"Unfinished after {MOST_HANDS:,} hands, and won by nobody: "
            f"{summary['unfinished']:,} of {several(summary['games'], 'game')}."
        )
    if any("net_points" in tally.unrecorded for tally in study.tallies):
        said.append("Where net points are shown as –, they were not recorded.")
    if any("results" in tally.extra and "sections" not in tally.extra for tally in study.tallies):
        said.append(
            "An earlier release began this job, so the intervals of what its moves are worth leave "
            "out the error of valuing the score sheet. A new job allows for it."
        )
    if job.start and any(job.start.scores) and job.rules["box_bonus"] and not job.start.boxes:
        said.append("Net points and scores leave out the hands won so far. Give those as --boxes.")
    keeping = [each for each in job.players if job.strategies[each.strategy].state]
    if names := list(dict.fromkeys(one_line(each.name) for each in keeping)):
        deals = "no deal was played twice, and " if job.has_own_deals else ""
        said.append(
            f"{listed(names)} may keep state from game to game. So {deals}the intervals come from "
            "how long stretches of play differ."
        )
    return said + layout.remarks(study)


def still_possible(study: Study, gaps: list[Row], games: str) -> str:
    objective = study.objective
    widest = objective.lead(max(gaps, key=lambda gap: max(-gap["low"], gap["high"])))
    return (
        f"A difference of up to {widest.rounded(max(-widest.low, widest.high))} "
        f"{objective.gap_unit} is still possible; about {games} would halve the uncertainty."
    )


def more_games(study: Study) -> str:
    return f"{study.games_to_halve:,} games" + " a table" * (not study.tally.stage.detailed)


def by_other_objective(study: Study, choice: str, lead: Row) -> str:
    """A sentence to follow a finding that the other objective would overturn."""
    other = study.objective.other
    return f" Playing for {other.name}, {choice} is better, by {other.by(lead)}."

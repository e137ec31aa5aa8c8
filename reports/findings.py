"""What a job found, in a plain sentence or two that are no surer than the intervals."""

from gin_sim.reports.layout import Layout
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed, several
from gin_sim.simulator.engine.rules import MOST_HANDS
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row


def finding(study: Study, layout: Layout) -> str:
    """Return the answer that a report opens with."""
    summary = study.summary
    none_ended = summary["games"] > 0 and summary["unfinished"] == summary["games"]
    text = "Nobody won, as no game came to an end." if none_ended else layout.finding(study)
    return f"Partial results. {text}" if summary["partial"] else text


def remarks(study: Study, layout: Layout) -> list[str]:
    """Return what a reader must know beside the finding: of any job, and then of this kind."""
    general = [
        _on_precision(study),
        _on_unfinished_games(study),
        _on_unrecorded_points(study),
        _on_older_intervals(study),
        _on_missing_boxes(study),
        _on_players_with_state(study),
    ]
    return [remark for remark in general if remark] + layout.remarks(study)


def _on_precision(study: Study) -> str | None:
    precision = study.summary.get("precision")
    if not precision:
        return None
    if precision["reached"]:
        outcome = "was reached"
    elif study.summary["partial"]:
        outcome = "was not reached, as the job stopped"
    else:
        outcome = "was not reached, as --games ran out first"
    return (
        f"The precision of ±{precision['wanted']:g} {study.objective.gap_unit} {outcome}: "
        f"the widest interval is ±{precision['widest']:.3g}."
    )


def _on_unfinished_games(study: Study) -> str | None:
    summary = study.summary
    if not summary["unfinished"]:
        return None
    return (
        f"Unfinished after {MOST_HANDS:,} hands, and won by nobody: "
        f"{summary['unfinished']:,} of {several(summary['games'], 'game')}."
    )


def _on_unrecorded_points(study: Study) -> str | None:
    if any("net_points" in tally.unrecorded for tally in study.tallies):
        return "Where net points are shown as –, they were not recorded."
    return None


def _on_older_intervals(study: Study) -> str | None:
    """Say so if `explain` or `solve` saved its hands' results with no measure of their error."""
    if any("results" in tally.extra and "sections" not in tally.extra for tally in study.tallies):
        return (
            "An earlier release began this job, so the intervals of what its moves are worth leave "
            "out the error of valuing the score sheet. A new job allows for it."
        )
    return None


def _on_missing_boxes(study: Study) -> str | None:
    start = study.job.start
    if start and any(start.scores) and not start.boxes and study.job.rules["box_bonus"]:
        return "Net points and scores leave out the hands won so far. Give those as --boxes."
    return None


def _on_players_with_state(study: Study) -> str | None:
    job = study.job
    with_state = [player for player in job.players if job.strategies[player.strategy].state]
    if not with_state:
        return None
    names = list(dict.fromkeys(one_line(player.name) for player in with_state))
    deals = "no deal was played twice, and " if job.has_own_deals else ""
    return (
        f"{listed(names)} may keep state from game to game. So {deals}the intervals come from "
        "how long stretches of play differ."
    )


def still_possible(study: Study, gaps: list[Row], games: str) -> str:
    """Say how large any of these unclear differences might be. `games` would halve the doubt."""
    widest_gap = max(gaps, key=lambda gap: max(-gap["low"], gap["high"]))
    widest = study.objective.lead(widest_gap)
    furthest_from_zero = max(-widest.low, widest.high)
    return (
        f"A difference of up to {widest.rounded(furthest_from_zero)} {study.objective.gap_unit} "
        f"is still possible; about {games} would halve the uncertainty."
    )


def more_games(study: Study) -> str:
    """Write the number of games that would halve the intervals."""
    has_one_table = study.tally.stage.detailed
    return f"{study.games_to_halve:,} {'games' if has_one_table else 'games a table'}"


def by_other_objective(study: Study, choice: str, lead: Row) -> str:
    """Return a sentence to follow a finding that the other objective would overturn."""
    other = study.objective.other
    return f" Playing for {other.name}, {choice} is better, by {other.by(lead)}."

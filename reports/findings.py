"""What a job found, in a plain sentence or two that are no surer than the intervals."""

import itertools

import numpy as np

from gin_sim.reports.listings.ranking import ranked_pairs
from gin_sim.reports.listings.varying import choices, contests, place, placed_points, places, rivals
from gin_sim.reports.study import Study
from gin_sim.reports.sweeping import open_gaps
from gin_sim.reports.wording import lead, listed, one_line, percent, several
from gin_sim.simulator.analysis.measures import Row, per_seat, verdicts
from gin_sim.simulator.engine.rules import MOST_HANDS


def finding(study: Study) -> str:
    summary = study.summary
    if summary["unfinished"] == summary["games"]:
        text = "Nobody won, as no game came to an end."
    else:
        tell = {"run": _run, "odds": _odds, "compare": _compare, "sweep": _sweep, "tune": _tune}
        text = tell[study.job.kind](study)
    return "Partial results. " * summary["partial"] + text


def remarks(study: Study) -> list[str]:
    """What a reader must know beside the finding."""
    summary, said = study.summary, []
    if precision := summary.get("precision"):
        why = "the job stopped" if summary["partial"] else "--games ran out first"
        verdict = "was reached" if precision["reached"] else f"was not reached, as {why}"
        said.append(
            f"The precision of ±{precision['wanted']:g} percentage points {verdict}: "
            f"the widest interval is ±{precision['widest']:.3g}."
        )
    if summary["unfinished"]:
        said.append(
            f"Unfinished after {MOST_HANDS:,} hands, and won by nobody: "
            f"{summary['unfinished']:,} of {several(summary['games'], 'game')}."
        )
    if reversals := summary.get("reversals"):
        first = reversals[0]
        ahead, behind, third = (one_line(first[key]) for key in ("ahead", "behind", "third"))
        others = f" There are {len(reversals):,} such cases." if reversals[1:] else ""
        said.append(
            f"The third player matters: where it is {third}, {ahead} beats {behind}, "
            f"which ranks above it.{others}"
        )
    has_many_bests = study.job.kind == "sweep" and len(contests(study)) > 1
    if has_many_bests and (gaps := open_gaps(study.job, study.tally, summary["points"])):
        possible = _still_possible(gaps, _more_games(study))
        said.append(f"Some points cannot be told from the best. {possible}")
    return said


def _still_possible(gaps: list[Row], games: str) -> str:
    widest = lead(max(gaps, key=lambda gap: max(-gap["low"], gap["high"])))
    return (
        f"A difference of up to {widest.rounded(max(-widest.low, widest.high))} percentage points "
        f"is still possible; about {games} would halve the uncertainty."
    )


def _more_games(study: Study) -> str:
    return f"{study.games_to_halve:,} games" + " a table" * (study.job.kind != "run")


def _run(study: Study) -> str:
    players, labels = study.summary["players"], study.labels
    games = several(study.summary["games"], "game")
    twins = study.job.twins(study.tally.stage.tables[0])
    wins = per_seat(study.job, study.tally, "wins")[0]
    order = sorted(
        range(len(twins)), key=lambda at: (-wins[at].sum(), twins[at], -players[at]["wins"])
    )

    def shares(who: list[int]) -> str:
        return listed([f"{percent(players[at]).figure} for {labels[at]}" for at in who])

    if not any(twins):
        return (
            f"The players all use the same strategy, so only chance parts them: {shares(order)}, "
            f"over {games}."
        )
    leader = twins[order[0]]
    pairs = list(itertools.combinations(dict.fromkeys(twins[at] for at in order), 2))
    tests = verdicts(np.array([wins[a] - wins[b] for a, b in pairs]), study.tally.group_blocks)
    leads = [test for (a, _), test in zip(pairs, tests, strict=True) if a == leader]
    if doubts := [test for test in leads if test["verdict"] == "unclear"]:
        possible = _still_possible(doubts, _more_games(study))
        return f"There is no clear leader after {games}: {shares(order)}. {possible}"
    ahead = [at for at in order if twins[at] == leader]
    behind = shares(order[len(ahead) :])
    if len(ahead) == 1:
        rate = percent(players[leader]).in_full
        return f"{labels[leader]} wins most often: {rate} of {games}, against {behind}."
    first, second = (percent(players[at]) for at in ahead)
    return (
        f"The twins {listed([labels[at] for at in ahead])} win most often: {first.in_full} and "
        f"{second} of {games}, against {behind}."
    )


def _odds(study: Study) -> str:
    start, labels = study.job.start, study.labels
    assert start
    first, *others = map(percent, study.summary["players"])
    chances = [
        f"{chance} for {label} on {score}"
        for chance, label, score in zip([first.in_full, *others], labels, start.scores, strict=True)
    ]
    return (
        f"With {labels[start.dealer]} dealing to {labels[start.first]}, "
        f"the chance of winning is {listed(chances)}."
    )


def _compare(study: Study) -> str:
    leader, *others = study.summary["players"]
    name, rate = one_line(leader["name"]), percent(leader).in_full
    field = f" against {study.opposition}" if study.job.against else ""
    pairs = ranked_pairs(study)[: len(others)]
    if doubts := [pair for pair in pairs if pair["verdict"] == "unclear"]:
        close = listed([one_line(pair["b"]) for pair in doubts], "or")
        return (
            f"There is no clear winner{field}: {name} leads with {rate} of its games, but cannot "
            f"be told from {close}. {_still_possible(doubts, _more_games(study))}"
        )
    gap = lead(pairs[0])
    return (
        f"{name} is best{field}: it wins {rate} of its games, where par is {study.par:.1%}. "
        f"It leads {one_line(pairs[0]['b'])} by {gap.figure} percentage points ({gap.interval})."
    )


def _sweep(study: Study) -> str:
    if not choices(study):
        return _conditions_only(study)
    gathered = contests(study)
    return _best_replies(study, gathered) if gathered[1:] else _best_point(study, gathered[0])


def _conditions_only(study: Study) -> str:
    points = placed_points(study)
    first, last = (place(point, study.dimensions) for point in (points[0], points[-1]))
    end = f", and {percent(points[-1])} at {last}" if points[1:] else ""
    return (
        f"Against {study.opposition}, {study.labels[0]} wins {percent(points[0]).in_full} of its "
        f"games at {first}{end}. Par is {study.par:.1%}."
    )


def _best_point(study: Study, points: list[Row]) -> str:
    top = next(point for point in points if point["highest"])
    fresh = [point for point in study.summary["best"] if point["values"] == top["values"]]
    rate = (
        f"{percent(fresh[0]).in_full} of games on fresh deals"
        if fresh
        else f"{percent(top).in_full} of games, not yet checked on fresh deals"
    )
    who = f"Against {study.opposition}, {study.swept}"
    where = place(top, study.dimensions)
    if close := rivals(points):
        return (
            f"{who} won most at {where}: {rate}, but that cannot be told from "
            f"{places(close, study.dimensions)}. "
            + _still_possible(open_gaps(study.job, study.tally, points), _more_games(study))
        )
    if len(points) == 1:
        return f"{who} at {where} wins {rate}."
    return f"{who} does best at {where}, winning {rate}. Every other point tried is clearly worse."


def _best_replies(study: Study, gathered: list[list[Row]]) -> str:
    own, other = sorted(study.dimensions, key=lambda dimension: not dimension.own)
    safe = [row[0] for row in zip(*gathered, strict=True) if all(p["contender"] for p in row)]
    everywhere = f"at every {other.label} tried"
    if not safe:
        ends = [next(p for p in gathered[at] if p["highest"]) for at in (0, -1)]
        first, last = (f"{place(top, [own])} when {place(top, [other])}" for top in ends)
        text = (
            f"No one {own.label} was among the best {everywhere}: {study.swept} won most with "
            f"{first}, and with {last}."
        )
    elif any(map(rivals, gathered)):
        text = (
            f"For {study.swept}, {places(safe, [own])} did best {everywhere}, or could not be "
            "told from the best."
        )
    else:
        text = f"{study.swept} does best with {places(safe, [own])} {everywhere}."
    return text + _own_best_replies(study, gathered[0])


def _own_best_replies(study: Study, contest: list[Row]) -> str:
    def those(clear: bool) -> str:
        values = [r["values"] for r in study.summary["own_best_replies"] if r["clear"] == clear]
        return places([point for point in contest if point["values"] in values], choices(study))

    surely, perhaps = those(True), those(False)
    said = list(filter(None, [surely, perhaps and f"perhaps {perhaps}"]))
    return f" Its own best reply: {', and '.join(said)}." if said else ""


def _tune(study: Study) -> str:
    summary = study.summary
    if not summary["spec"]:
        done = several(len(summary["generations"]), "generation")
        return f"Tuning has played {done}, and nothing has been checked on fresh deals yet."
    gain, after = summary["gain"], summary["after"]
    rates = (
        f"on fresh deals against {study.opposition}, it wins {percent(after).in_full} of its "
        f"games, and won {percent(summary['before'])} before"
    )
    if gain["verdict"] == "unclear":
        possible = _still_possible([gain], "four times the --games")
        return f"Tuning made no clear difference to {study.swept}: {rates}. {possible}"
    return (
        f"Tuning made {study.swept} {gain['verdict']}: {rates}. "
        f"The change is {lead(gain).figure} percentage points ({lead(gain).interval})."
    )

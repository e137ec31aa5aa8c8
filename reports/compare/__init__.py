"""What `compare` shows."""

from collections import defaultdict

from gin_sim.reports.compare import tables
from gin_sim.reports.compare.tables import ranked_pairs
from gin_sim.reports.findings import by_other_objective, more_games, still_possible
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed, several
from gin_sim.simulator.notation import one_line


def who_is_best(study: Study) -> str:
    choice = study.figure("by_other_objective")
    but = by_other_objective(study, one_line(choice[0]), choice[1]) if choice else ""
    return _who_is_best(study) + but


def _who_is_best(study: Study) -> str:
    leader, *others = study.summary["players"]
    name, objective = one_line(leader["name"]), study.objective
    field = f" against {study.opposition}" if study.job.against else ""
    field += " from this position" * bool(study.job.start)
    pairs = ranked_pairs(study)[: len(others)]
    if doubts := [pair for pair in pairs if pair["verdict"] == "unclear"]:
        close = listed([one_line(pair["b"]) for pair in doubts], "or")
        return (
            f"There is no clear winner{field}: {name} leads with {objective.of(leader).in_full} "
            f"{objective.of_what}, but cannot be told from {close}. "
            + still_possible(study, doubts, more_games(study))
        )
    par = study.par_in_words(objective)
    return (
        f"{name} is best{field}: it {objective.makes(leader)}"
        f"{par and f', where an even share is {par}'}. "
        f"It leads {one_line(pairs[0]['b'])} by {objective.by(pairs[0])}."
    )


def remarks(study: Study) -> list[str]:
    return [*_stopping(study), *_dropped(study), *_twins(study), *_reversals(study)]


def _stopping(study: Study) -> list[str]:
    if not study.job.until_clear or study.summary["partial"]:
        return []
    why = "as the best was known" if study.summary["clear"] else "the cap, without an answer"
    games = several(study.tally.blocks * study.games_per_block, "game")
    return [
        f"It stopped at {games} a table, {why}. Its intervals are wider, to allow for stopping."
    ]


def _dropped(study: Study) -> list[str]:
    if not (names := [one_line(one["name"]) for one in study.summary["dropped"]]):
        return []
    entered = len(names) + len(study.job.entrants)
    return [
        f"Dropped, and no part of these results: {listed(names)} "
        f"({len(names)} of {entered} entrants)."
    ]


def _twins(study: Study) -> list[str]:
    alike = defaultdict(list)
    for player in study.job.entrants:
        alike[study.job.identity(player)].append(one_line(player.name))
    return [f"{listed(names)} are the same strategy." for names in alike.values() if names[1:]]


def _reversals(study: Study) -> list[str]:
    if not (found := study.summary["reversals"]):
        return []
    ahead, behind, third = (one_line(found[0][key]) for key in ("ahead", "behind", "third"))
    others = f" There are {len(found):,} such cases." if found[1:] else ""
    return [
        f"The third player matters: where it is {third}, {ahead} beats {behind}, "
        f"which ranks above it.{others}"
    ]


_TABLES = tables.players, tables.dropped, tables.pairs, tables.reversals, tables.tables


def _at_a_glance(study: Study) -> list[Listing]:
    return [table(study) for table in (_TABLES[:-1] if study.job.against else _TABLES)]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.compare import charts

    return [
        ChartEntry("ranking", charts.ranking, ("players", "dropped")),
        ChartEntry("pairs", charts.pairs, ("pairs",)),
    ]


LAYOUT = Layout(
    finding=who_is_best,
    remarks=remarks,
    tables=_TABLES,
    at_a_glance=_at_a_glance,
    charts=_charts,
)

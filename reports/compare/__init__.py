"""What `compare` shows.

The *objective* is what the entrants are ranked by, wins or net points, and it has the methods that
put a result into words. *Par* is what equal players make. A *pair* is the lead of an entrant `a`
over an entrant `b`, with a verdict that is "unclear" if chance could explain that lead.
"""

from collections import defaultdict

from gin_sim.reports.compare import tables
from gin_sim.reports.compare.tables import ranked_pairs
from gin_sim.reports.findings import by_other_objective, more_games, still_possible
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed, percent, several
from gin_sim.simulator.notation import one_line


def who_is_best(study: Study) -> str:
    """Return the finding, and add to it if the other objective would choose otherwise."""
    text = _who_is_best(study)
    other_choice = study.figure("by_other_objective")
    if other_choice:
        name, lead = other_choice
        text += by_other_objective(study, one_line(name), lead)
    return text


def _who_is_best(study: Study) -> str:
    """Name the best entrant, or else the leader and the entrants that are not clearly worse."""
    objective = study.objective
    leader, *others = study.summary["players"]
    name = one_line(leader["name"])
    where = f" against {study.opposition}" if study.job.against else ""
    if study.job.start:  # the games start from a position in mid-game
        where += " from this position"

    # The first pairs are the leader's, as `a`, with each of the others in order of rank.
    leads = ranked_pairs(study)[: len(others)]
    unclear = [pair for pair in leads if pair["verdict"] == "unclear"]
    if unclear:
        close = listed([one_line(pair["b"]) for pair in unclear], "or")
        doubt_sentence = still_possible(study, unclear, more_games(study))
        return (
            f"There is no clear winner{where}: {name} leads with {objective.of(leader).in_full} "
            f"{objective.of_what}, but cannot be told from {close}. {doubt_sentence}"
        )

    par = study.par_in_words(objective)
    beside_par = f", where an even share is {par}" if par else ""
    over_second = leads[0]
    return (
        f"{name} is best{where}: it {objective.makes(leader)}{beside_par}. "
        f"It leads {one_line(over_second['b'])} by {objective.by(over_second)}."
    )


def remarks(study: Study) -> list[str]:
    return [
        *_stopping(study),
        *_dropped(study),
        *_twins(study),
        *_reversals(study),
        *_on_ratings(study),
    ]


def _stopping(study: Study) -> list[str]:
    """Say where a job with --until-clear stopped, and why."""
    if not study.job.until_clear or study.summary["partial"]:
        return []
    why = "as the best was known" if study.summary["clear"] else "the cap, without an answer"
    games = several(study.tally.blocks * study.games_per_block, "game")
    return [
        f"It stopped at {games} a table, {why}. Its intervals are wider, to allow for stopping."
    ]


def _dropped(study: Study) -> list[str]:
    """Name the entrants that failed in a tournament."""
    names = [one_line(entrant["name"]) for entrant in study.summary["dropped"]]
    if not names:
        return []
    entered = len(names) + len(study.job.entrants)
    return [
        f"Dropped, and no part of these results: {listed(names)} "
        f"({len(names)} of {entered} entrants)."
    ]


def _twins(study: Study) -> list[str]:
    """Name any entrants that have the same code and parameters."""
    alike = defaultdict(list)
    for player in study.job.entrants:
        alike[study.job.identity(player)].append(one_line(player.name))
    twins = [names for names in alike.values() if len(names) > 1]
    return [f"{listed(names)} are the same strategy." for names in twins]


def _reversals(study: Study) -> list[str]:
    """Give the first table at which an entrant surely beats one that ranks above it."""
    reversals = study.summary["reversals"]
    if not reversals:
        return []
    ahead, behind, third = (one_line(reversals[0][key]) for key in ("ahead", "behind", "third"))
    remark = (
        f"The third player matters: where it is {third}, {ahead} beats {behind}, "
        "which ranks above it."
    )
    if len(reversals) > 1:
        remark += f" There are {len(reversals):,} such cases."
    return [remark]


def _on_ratings(study: Study) -> list[str]:
    """Say where one number for each entrant describes a round robin badly."""
    if study.job.against:
        return []
    sentences = []
    misfit = study.summary["rating_misfit"]
    if misfit:
        opposition = listed(list(map(one_line, misfit["against"])))
        sentences.append(
            f"One rating each describes these results badly: against {opposition}, "
            f"{one_line(misfit['player'])} wins {percent(misfit).figure}, where the ratings give "
            f"{misfit['expected']:.0%}. `gin-sim equilibrium` shows who beats whom."
        )
    cut_off = list(map(one_line, study.figure("cut_off")))
    if cut_off:
        sentences.append(
            f"Every game between the rest and {listed(cut_off)} went one way, so the true gap in "
            "their ratings may be far wider. The gaps among the rest do not depend on it."
        )
    return sentences


_TABLES = (
    tables.players,
    tables.ratings,
    tables.dropped,
    tables.pairs,
    tables.reversals,
    tables.tables,
)


def _at_a_glance(study: Study) -> list[Listing]:
    # Against a field, each table's own result would only repeat the ranking.
    shown = _TABLES[:-1] if study.job.against else _TABLES
    return [table(study) for table in shown]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.compare import charts

    return [
        ChartEntry("ranking", charts.ranking, ("players", "dropped", "ratings")),
        ChartEntry("pairs", charts.pairs, ("pairs",)),
    ]


LAYOUT = Layout(
    finding=who_is_best,
    remarks=remarks,
    tables=_TABLES,
    at_a_glance=_at_a_glance,
    charts=_charts,
)

"""What `equilibrium` shows.

A *mix* gives each entrant's share of the games. It is an *equilibrium* if nobody gains by leaving
it while all the others play it, and *stable* if a table that drifts from it comes back. One that
another entrant beat on fresh deals was made by noise, and the finding does not count it.
"""

from gin_sim.reports.equilibrium import tables
from gin_sim.reports.equilibrium.tables import mix_in_words, regrets, rivals_of, share_in_words
from gin_sim.reports.findings import more_games
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

TERMS = {
    r"equilibri": "An equilibrium is a way to play from which nobody gains by switching, as long "
    "as the others keep to it. In a mix, each player picks a strategy for each game by those "
    "shares, without seeing the others' picks.",
    r"stable\b": "It is stable if players who copy the winners come back to it after a nudge.",
}


def _standing(study: Study) -> list[Row]:
    return [row for row in study.summary["equilibria"] if not row["beaten_by"]]


def _lone_style(study: Study) -> Row | None:
    """Return the equilibrium that the finding is about, unless it is about several or a circle."""
    standing = _standing(study)
    stable = [row for row in standing if row["stable"]]
    if len(stable) > 1 or not standing:
        return None
    first = (stable or standing)[0]
    is_pure = len(first["mix"]) == 1  # and so unstable only by a close call
    return first if stable or is_pure else None


def what_settles(study: Study) -> str:
    """Say what a table settles on, when each player adapts to the others."""
    standing = _standing(study)
    stable = [row for row in standing if row["stable"]]
    if not standing:
        advice = f"Try fewer entrants, or about {more_games(study)}."
        return f"These games do not show where play settles. {advice}"
    if len(stable) > 1:
        return _several_styles(study, stable, standing)
    if lone := _lone_style(study):
        return _one_style(study, lone)
    verdict = "No habit lasts: a table that copies its winners never settles."
    if _may_last_alone(study):
        verdict = "These games cannot tell whether any habit lasts."
    balance = standing[0]
    return f"{verdict} The balance is {_style(balance)}.{_gain_from_switching(study, balance)}"


def _may_last_alone(study: Study) -> list[str]:
    """Return the entrants to which no other is clearly a better reply than they are themselves."""
    habits = [row for row in study.summary["best_replies"] if len(set(row["against"])) == 1]
    return [row["against"][0] for row in habits if row["against"][0] in row["contenders"]]


def _style(equilibrium: Row) -> str:
    mix = equilibrium["mix"]
    return mix_in_words(mix) if len(mix) == 1 else f"a mix of {mix_in_words(mix)}"


def _one_style(study: Study, equilibrium: Row) -> str:
    """Say where play settles, no more firmly than the games can tell it from the alternatives."""
    mix = equilibrium["mix"]
    rivals = rivals_of(equilibrium)
    lone_members = [name for name in _may_last_alone(study) if name in mix and len(mix) > 1]
    is_mix_all_noise = len(lone_members) == len(mix)
    no_entrant_is_out = len(mix) + len(rivals) == len(study.job.entrants)
    if no_entrant_is_out and (len(mix) == 1 or is_mix_all_noise):
        return "These games do not show where play settles: no entrant is clearly ruled out."
    verb = "seems to settle" if rivals or lone_members else "settles"
    doubt = f", but these games cannot tell it from {listed(rivals, 'or')}" if rivals else ""
    switching = _gain_from_switching(study, equilibrium)
    return f"When everybody adapts, play {verb} on {_style(equilibrium)}{doubt}.{switching}"


def _gain_from_switching(study: Study, equilibrium: Row) -> str:
    """Return a sentence on the regret, or none if the fresh deals have not been played."""
    if equilibrium["regret_high"] is None:
        return ""
    if equilibrium["regret_high"] == 0:
        return " Whoever switches from it alone does worse, as fresh deals confirm."
    _, high = regrets(study, equilibrium)
    return f" Whoever switches from it alone gains at most {high} {study.objective.gap_unit}."


def _several_styles(study: Study, stable: list[Row], standing: list[Row]) -> str:
    styles = listed(list(map(_style, stable)))
    holds = "holds its own" if any(map(rivals_of, stable)) else "defends itself"
    return (
        f"The right play depends on the table's habit: each of {styles} {holds} once everybody "
        f"plays it.{_tipping_point(study, stable, standing)}"
    )


def _tipping_point(study: Study, stable: list[Row], standing: list[Row]) -> str:
    """Say where one strategy takes over from another, if just two are stable."""
    names = {name for row in stable for name in row["mix"]}
    between = [row["mix"] for row in standing if set(row["mix"]) == names]
    if len(names) != 2 or len(between) != 1:
        return ""
    first, second = (entrant.name for entrant in study.job.entrants if entrant.name in names)
    least, most = study.figure("tipping_points")[first, second]
    return (
        f" Of the two, play {one_line(first)} if more than {share_in_words(between[0][first])} "
        f"of your opponents do (95% interval {100 * least:.0f} to {most:.0%}), and otherwise "
        f"{one_line(second)}."
    )


def remarks(study: Study) -> list[str]:
    return [
        *_made_by_noise(study),
        *_mixed_by_noise(study),
        *_in_doubt(study),
        *_limit_of_the_search(study),
    ]


def _made_by_noise(study: Study) -> list[str]:
    return [
        f"At first {_style(row)} looked like an equilibrium, but {one_line(row['beaten_by'])} "
        "beat it on fresh deals."
        for row in study.summary["equilibria"]
        if row["beaten_by"]
    ]


def _in_doubt(study: Study) -> list[str]:
    """Name the rivals that the finding has not named, and say what would tell them apart."""
    lone = _lone_style(study)
    in_doubt = [row for row in _standing(study) if rivals_of(row)]
    if not in_doubt and not _mixed_by_noise(study):
        return []
    unnamed = [row for row in in_doubt if row is not lone]
    doubts = [f"{listed(rivals_of(row), 'or')} against {_style(row)}" for row in unnamed]
    advice = f"About {more_games(study)} would halve the uncertainty."
    return [f"These may do just as well: {'; '.join(doubts)}. {advice}" if doubts else advice]


def _mixed_by_noise(study: Study) -> list[str]:
    """Name the entrants of a mix that may be an equilibrium alone, and are not listed as one."""
    mixes = [row["mix"] for row in _standing(study)]
    in_doubt = [
        one_line(name)
        for name in _may_last_alone(study)
        if any(name in mix for mix in mixes) and {name: 1} not in mixes
    ]
    if not in_doubt:
        return []
    return [f"The mix may be due to chance: {listed(in_doubt, 'or')} alone may do as well."]


def _limit_of_the_search(study: Study) -> list[str]:
    size = study.summary["searched_up_to"]
    if size == len(study.job.entrants):
        return []
    return [
        f"So many entrants are close that not every mix of more than {size} could be tried, and "
        "there may be other equilibria among those. Fewer entrants would settle that."
    ]


def _at_a_glance(study: Study) -> list[Listing]:
    return [tables.equilibria(study), tables.replies_to_a_habit(study), tables.players(study)]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.equilibrium import charts

    return [
        ChartEntry("populations", charts.populations, ("equilibria",)),
        ChartEntry("fields", charts.fields, ("best_replies", "players", "payoffs")),
    ]


LAYOUT = Layout(
    finding=what_settles,
    remarks=remarks,
    tables=(tables.equilibria, tables.best_replies, tables.players, tables.payoffs),
    at_a_glance=_at_a_glance,
    charts=_charts,
    terms=TERMS,
)

"""The tables of `equilibrium`: where play settles, and each entrant against each opposition."""

from collections.abc import Mapping, Sequence

from gin_sim.reports.listing import Column, Listing, both_objectives, player_names, words
from gin_sim.reports.study import Study
from gin_sim.reports.wording import NOTHING, Reading, listed
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

_KEYS_OF_AN_EQUILIBRIUM = ["mix", "stable", "regret", "regret_high", "contenders", "beaten_by"]


def share_in_words(share: float) -> str:
    """Write a share of a mix, which is never quite none or all."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def mix_in_words(mix: Mapping[str, float]) -> str:
    """Write a mix: `a`, or `60% a and 40% b`."""
    if len(mix) == 1:
        return one_line(*mix)
    return listed([f"{share_in_words(share)} {one_line(name)}" for name, share in mix.items()])


def opposition_in_words(against: Sequence[str]) -> str:
    """Write an opposition: `a`, `a and b`, or `two of a`."""
    if len(against) == 2 and against[0] == against[1]:
        return f"two of {one_line(against[0])}"
    return listed(list(map(one_line, against)))


def regrets(study: Study, equilibrium: Row) -> tuple[str, str]:
    """Write an equilibrium's regret, and its upper bound."""
    if equilibrium["regret"] is None:
        return NOTHING, NOTHING
    regret = study.objective.scale * equilibrium["regret"]
    high = study.objective.scale * equilibrium["regret_high"]
    if not high:
        return "0", "0"
    reading = Reading(regret, regret, high)
    return reading.rounded(regret), reading.rounded(high)


def rivals_of(equilibrium: Row) -> list[str]:
    """Return an equilibrium's contenders, unless fresh deals showed that they all do worse."""
    if equilibrium["regret_high"] == 0:
        return []
    return list(map(one_line, equilibrium["contenders"]))


def _stability(equilibrium: Row) -> str:
    if rivals_of(equilibrium) and not equilibrium["beaten_by"]:
        return "unclear"
    return "yes" if equilibrium["stable"] else "no"


def equilibria(study: Study) -> Listing:
    rows = study.summary["equilibria"]
    figures = [regrets(study, row) for row in rows]
    shown = [
        words("Everybody plays", (mix_in_words(row["mix"]) for row in rows)),
        words("Stable", map(_stability, rows)),
        Column("Regret", [regret for regret, _ in figures]),
        Column("At most", [high for _, high in figures]),
    ]
    note = (
        "Regret is the most that one player gains by switching, in "
        f"{study.objective.gap_unit}, on fresh deals."
    )
    return Listing(rows, "Equilibria", shown, note, keys=_KEYS_OF_AN_EQUILIBRIUM)


def _oppositions(heading: str, rows: list[Row]) -> Column:
    return words(heading, (opposition_in_words(row["against"]) for row in rows))


def _best_replies(rows: list[Row], title: str) -> Listing:
    shown = [
        _oppositions("Against", rows),
        words("Best reply", (one_line(row["player"]) for row in rows)),
    ]
    rivals = [list(map(one_line, row["contenders"][1:])) for row in rows]
    if any(rivals):
        shown.append(words("Too close to call", map(listed, rivals)))
    return Listing(rows, title, shown)


def best_replies(study: Study) -> Listing:
    return _best_replies(study.summary["best_replies"], "The best reply to each opposition")


def replies_to_a_habit(study: Study) -> Listing:
    """List the best replies to just the oppositions in which all play alike."""
    rows = [row for row in study.summary["best_replies"] if len(set(row["against"])) == 1]
    listing = _best_replies(rows, "The best reply to each habit")
    habits, *replies = listing.columns
    return listing._replace(columns=[habits._replace(is_players=True), *replies])


def players(study: Study) -> Listing:
    rows = [{"name": player["name"], **player["worst"]} for player in study.summary["players"]]
    shown = [
        player_names("Player", rows, "name"),
        _oppositions("Against", rows),
        *both_objectives(rows),
    ]
    return Listing(rows, "Each player's hardest opposition", shown)


def payoffs(study: Study) -> Listing:
    rows = study.summary["payoffs"]
    shown = [
        player_names("Player", rows),
        _oppositions("Against", rows),
        *both_objectives(rows),
    ]
    return Listing(rows, "Each player against each opposition", shown)

"""Measures every table and chart in docs/guide.md."""

import numpy as np
from scipy.stats import binom

from scripts.pages import Commands, Row, chart, percent, table, write

FIELDS = ("simple", "expert")
AGAINST = [f"Against two `{field}`s" for field in FIELDS]
PLAIN = "expert:judge=false"  # good cards, and a plain rule for the knock


def _thresholds(key: str, values: str, header: str) -> str:
    play = Commands()
    sweeps = [
        play(f"sweep {PLAIN},{key}={values} --against {field} --games 30000") for field in FIELDS
    ]
    rows = [
        [points[0]["values"][key], *map(percent, points)]
        for points in zip(*(sweep.summary["points"] for sweep in sweeps), strict=True)
    ]
    picture = chart(sweeps[-1], "curve", key, f"Win rate by {key}, against two experts")
    return f"{table([header, *AGAINST], rows)}\n\n{picture}\n\n{play}"


def by_deadwood() -> str:
    return _thresholds("limit", "0..9", "Knock with at most")


def by_turn() -> str:
    return _thresholds("until", "2..16..2", "Knock only up to turn")


def _lead(found: Row) -> str:
    """The first entrant's, over the second."""
    return percent(found["pairs"][0], "difference", "+")


def judgement() -> str:
    play = Commands()
    leads = [
        _lead(play(f"compare expert {PLAIN} --against {field} --games 120000").summary)
        for field in FIELDS
    ]
    return f"{table(['', *AGAINST], [['Gain over always knocking', *leads]])}\n\n{play}"


def undercut_risk() -> str:
    play = Commands()
    run = play(f"run {PLAIN} expert simple --games 240000")
    picture = chart(run, "knock_grid", "risk", "Undercut risk and points, by deadwood and turn")
    return f"{picture}\n\n{play}"


def playing_for_gin() -> str:
    play, rows = Commands(), []
    for players, loser in ((3, "Three: the loser sits out"), (2, "Two: the loser plays on")):
        for bonus in (0, 25):
            rules = f"--rule players={players} --rule undercut_bonus={bonus}"
            found = play(f"compare marjj marjj:until=50 --against simple {rules} --games 24000")
            rates = {row["name"]: percent(row) for row in found.summary["players"]}
            rows.append(
                [loser, bonus, rates["marjj"], rates["marjj:until=50"], _lead(found.summary)]
            )
    header = ["Players", "Undercut bonus", "Waits for gin", "Knocks at once", "Waiting gains"]
    return f"{table(header, rows)}\n\n{play}"


def the_cut() -> str:
    play, rows = Commands(), []
    for name in FIELDS:
        seats = play(f"run {name} {name} {name} --games 300000").tables["seats"]
        rows.append([f"Three `{name}`s", *map(percent, seats.head(3).to_dict("records"))])
    header = ["", "High card: moves first", "Middle card: deals", "Low card: sits out"]
    return f"{table(header, rows)}\n\n{play}"


def watching() -> str:
    """You rest, and one of the others wins the hand by 20."""
    play, rows = Commands(), []
    for case, second, score, other in (
        ("Two experts, on 70 and 20", "expert", 70, 20),
        ("An expert and a `simple`, both on 40", "simple", 40, 40),
    ):
        line = f"odds expert expert {second} --games 100000 --scores 40"
        endings = (
            f"{line},{score + 20},{other} --dealer 1 --resting 2",
            f"{line},{score},{other + 20} --dealer 2 --resting 1",
        )
        rows.append([case, *(percent(play(each).summary["players"][0]) for each in endings)])
    header = ["The other two", "The first wins the hand", "The second wins it"]
    return f"{table(header, rows)}\n\n{play}"


def _chance_to_lead(rate: float, games: int) -> float:
    """That a player wins more games than each of two equal rivals."""
    wins = np.arange(games + 1)
    rest = games - wins
    both_fewer = binom.cdf(wins - 1, rest, 0.5) - binom.cdf(rest - wins, rest, 0.5)
    return float(binom.pmf(wins, games, rate) @ np.maximum(both_fewer, 0))


def skill() -> str:
    play, rows = Commands(), []
    for better, worse in (("expert", "simple"), ("expert", "greedy"), ("greedy", "simple")):
        player = play(f"run {better} {worse} {worse} --games 120000").summary["players"][0]
        rate = player["win_rate"]
        needed = next(n for n in range(1, 10**5) if _chance_to_lead(rate, n) >= 0.95)
        evening = f"{_chance_to_lead(rate, 10):.0%}"
        rows.append([f"`{better}` with two `{worse}`s", percent(player), evening, f"{needed:,}"])
    header = ["Table", "Wins, %", "Leads after 10 games", "Games to lead 19 times in 20"]
    return f"{table(header, rows)}\n\n{play}"


HOUSES = {
    "The default rules": "",
    "An undercut bonus of 10 †": "--rule undercut_bonus=10",
    "An undercut bonus of 25 †": "--rule undercut_bonus=25",
    "A first upcard is offered †": "--rule opening=offer",
    "The winner moves first †": "--rule next_dealer=loser_seat",
    "The knocker lays nothing off": "--rule knocker_lays_off=false",
    "Knock with 10": "--rule knock_limit=10",
    "A gin bonus of 50": "--rule gin_bonus=50",
    "Game to 250": "--rule target=250",
    "`club`": "--rules club",
    "`oklahoma`": "--rules oklahoma",
}
STYLES = {
    "Always knock": PLAIN,
    "Only with 5 or less": f"{PLAIN},limit=5",
    "Only up to turn 5": f"{PLAIN},until=5",
    "Only gin": f"{PLAIN},limit=0",
}


def house_rules() -> str:
    play, rows = Commands(), []
    for house, flags in HOUSES.items():
        line = f"compare {' '.join(STYLES.values())} --against {PLAIN} --games 15000 {flags}"
        players = {row["name"]: row for row in play(line.strip()).summary["players"]}
        ranked = [players[spec] for spec in STYLES.values()]
        cells = [f"**{percent(row)}**" if row["contender"] else percent(row) for row in ranked]
        rows.append([house, *cells])
    return f"{table(['Rules', *STYLES], rows)}\n\n{play}"


if __name__ == "__main__":
    write("guide.md", by_deadwood, by_turn, judgement, undercut_risk, playing_for_gin)
    write("guide.md", the_cut, watching, skill, house_rules)

"""Measures every table and chart in docs/guide.md."""

import itertools
import shlex
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import binom

import gin_sim
from gin_sim import Results
from gin_sim.reports.equilibrium.tables import mix_in_words
from gin_sim.reports.solve import tables
from scripts.pages import SEED, Commands, Row, chart, for_points, percent, points, table, write

FIELDS = ("simple", "expert")
AGAINST = [part for field in FIELDS for part in (f"Wins against `{field}`s", "Net points")]
PLAIN = "expert:judge=false"  # good cards, and a plain rule for the knock


def _both(row: Row) -> list[str]:
    return [percent(row), points(row)]


def _thresholds(key: str, values: str, header: str) -> str:
    play = Commands()
    sweeps = [
        play(f"sweep {PLAIN},{key}={values} --against {field} --games 30000") for field in FIELDS
    ]
    rows = [
        [weak["values"][key], *_both(weak), *_both(strong)]
        for weak, strong in zip(*(sweep.summary["points"] for sweep in sweeps), strict=True)
    ]
    picture = chart(sweeps[-1], "curve", key, f"Win rate by {key}, against two experts")
    return f"{table([header, *AGAINST], rows)}\n\n{picture}\n\n{play}"


def by_deadwood() -> str:
    return _thresholds("limit", "0..9", "Knock with at most")


def by_turn() -> str:
    return _thresholds("until", "2..16..2", "Knock only up to turn")


def _lead(found: Results) -> list[str]:
    """The first entrant's over the second, in wins and in net points."""
    wins, net = found.summary["pairs"][0], for_points(found).summary["pairs"][0]
    return [percent(wins, "difference", "+"), points(net, "difference", "")]


def judgement() -> str:
    play, row = Commands(), ["Gain over always knocking"]
    for field in FIELDS:
        row += _lead(play(f"compare expert {PLAIN} --against {field} --games 120000"))
    return f"{table(['', *AGAINST], [row])}\n\n{play}"


def wins_or_points() -> str:
    play = Commands()
    styles = {"Always knock": PLAIN, "Only up to turn 4": f"{PLAIN},until=4"}
    found = play(f"compare {' '.join(styles.values())} --against greedy --rules club --games 60000")
    players = {row["name"]: row for row in found.summary["players"]}
    rows = [[style, *_both(players[spec])] for style, spec in styles.items()]
    return f"{table(['', 'Wins against `greedy`s', 'Net points'], rows)}\n\n{play}"


def _card_in_words(found: Row) -> str:
    lines, said = found["lines"], []
    when = partial(tables.turns_in_words, open_end=len(lines[0]["calls"]))
    for line in lines:
        outs = tables.span(line["fewest_outs"], line["most_outs"], lines[-1]["most_outs"])
        deadwood = tables.span(line["least_deadwood"], line["most_deadwood"])
        said.append(f"Outs {outs}, deadwood {deadwood}: {when(line)}")
    low = [f"*Keep low {when(found['keep_low'])}*"] if found["keep_low"] else []
    return "<br>".join(said + low)


def knock_cards(rules: str, plural: str = "s") -> str:
    play, rows = Commands(), []
    for field, objective in itertools.product(FIELDS, ("wins", "points")):
        line = f"solve {PLAIN} --against {field} --rules {rules} --objective {objective}"
        found, show = play(line).summary, percent if objective == "wins" else points
        figures = show(found["before"]), show(found["after"])
        rows.append([f"`{field}`{plural}", objective, _card_in_words(found), *figures])
    header = ["Against", "For", "Knock", "Always knocking", "With the card"]
    return f"{table(header, rows)}\n\n{play}"


def cutthroat_cards() -> str:
    return knock_cards("cutthroat")


def club_cards() -> str:
    return knock_cards("club")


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
            rows.append([loser, bonus, rates["marjj"], rates["marjj:until=50"], *_lead(found)])
    header = ["Players", "Undercut bonus", "Waits for gin", "Knocks at once", "Waiting gains"]
    header.append("In net points")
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


WORKED_SAMPLES = 8000  # The default cannot part the closest of these moves.
WORKED_HANDS = {
    "Throw a safe card": '"As 2s 3s 5d 6d 7d 9h Td 4c 2c Qc" --took "7h 8h" --top Ks --turn 5',
    "Take a card that melds": '"7h 8h 9h 2c 2d 5s 6s Kd Tc Js" --top 2h --turn 3',
    "Leave a card that only might": '"7h 8h 9h 2c 2d 5s 6s Ac Tc Js" --top Qs --turn 3',
    "Give up a dead pair": '"7h 8h 9h 2c 2d 5s 6s Ac 3h Kd Kh" --dead "Kc Ks" --turn 4',
    "Wait when gin is in reach": '"4s 5s 6s 9h 9d 9c 5c 6c 7c 8d" --turn 5',
    "Knock when a few points win": '"3s 4s 5s 6h 7h 8h 8c 9c Tc 3d" --scores 95,60,80 --turn 5',
}


def worked_hands() -> str:
    """Each is the judge's best move, set against a tempting one that it clearly beats."""
    said = []
    for lesson, line in WORKED_HANDS.items():
        cards, *flags = shlex.split(line)
        told: Any = dict(zip((flag[2:] for flag in flags[::2]), flags[1::2], strict=True))
        advice = gin_sim.advise(cards, seed=SEED, samples=WORKED_SAMPLES, **told)
        best, *others = advice["draws"] or advice["discards"] or advice["knocks"]
        beaten = [move for move in others if not move["contender"]]
        tempting = (move for move in beaten if move["move"] == best["compared_with"])
        rival = next(tempting, beaten[0])
        price = percent(
            {"behind": rival["behind"], "low": rival["behind_low"], "high": rival["behind_high"]},
            "behind",
        )
        command = f"gin-sim advise {line} --samples {WORKED_SAMPLES} --seed {SEED}"
        said.append(f"### {lesson}\n\n```sh\n{command}\n```")
        said.append(
            f"*{best['move'][0].upper()}{best['move'][1:]}* beats *{rival['move']}* by {price}."
        )
        said.append("\n".join(f"- {reason}" for reason in rival["reasons"]))
    return "\n\n".join(said)


HOUSES = {
    "The default rules": "",
    "An undercut bonus of 10 †": "--rule undercut_bonus=10",
    "An undercut bonus of 25 †": "--rule undercut_bonus=25",
    "A first upcard is offered †": "--rule opening=offer",
    "The winner moves first †": "--rule next_dealer=loser_seat",
    "A tie goes to the knocker †": "--rule tie=knocker",
    "The last discard is offered †": "--rule last_discard=true",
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


def _styles(found: Results) -> list[Row]:
    players = {row["name"]: row for row in found.summary["players"]}
    return [players[spec] for spec in STYLES.values()]


def house_rules() -> str:
    """The page shows the command for the default rules, and each other row's flags."""
    shown, rows = Commands(), []
    line = f"compare {' '.join(STYLES.values())} --against {PLAIN} --games 15000"
    for house, flags in HOUSES.items():
        found = Commands()(f"{line} {flags}") if flags else shown(line)
        styles = _styles(found)
        wins = [f"**{percent(row)}**" if row["contender"] else percent(row) for row in styles]
        richest = max(styles[1:], key=lambda row: row["net_points"])
        rows.append([house, flags and f"`{flags}`", *wins, points(richest)])
    return f"{table(['Rules', 'Option', *STYLES, 'Net points for waiting'], rows)}\n\n{shown}"


def _settled(found: Results) -> str:
    """Write each stable mix of the styles, with the styles that may do as well against it."""
    said = []
    for row in found.summary["equilibria"]:
        close = f" (or {' or '.join(row['contenders'])})" if row["contenders"] else ""
        if row["stable"]:
            said.append(mix_in_words(row["mix"]) + close)
    return ", or ".join(said) or "Nothing lasts"


def adapting() -> str:
    """Set always knocking against waiting for gin, and then add a style between the two."""
    play, rows = Commands(), []
    two = f"Knock={PLAIN} Gin={PLAIN},limit=0"
    entrants = {"Knock, Gin": two, "Knock, Early, Gin": f"{two} Early={PLAIN},until=5"}
    for house, flags in ("Default", ""), ("`club`", " --rules club"):
        for styles, specs in entrants.items():
            line = f"equilibrium {specs}{flags}"
            is_close = bool(flags) and specs == two  # Knock's lead over Gin is under half a point
            found = (
                play(f"{line} --games {240000 if is_close else 60000}"),
                play(f"{line} --games 60000 --objective points"),
            )
            rows.append([house, styles, *map(_settled, found)])
    header = ["Rules", "Styles", "For wins, play settles on", "For points"]
    return f"{table(header, rows)}\n\n{play}"


def partners() -> str:
    play, rows = Commands(), []
    for third, spec in ("plays its own game", "expert"), ("throws its hands", "docs/partner.py"):
        players = play(f"run master expert {spec} --games 12000").summary["players"]
        rows.append([third, *map(percent, players), points(players[0])])
    header = ["The second `expert`", "`master` wins", "The first", "The second", "`master` nets"]
    return f"{table(header, rows)}\n\n{play}"


if __name__ == "__main__":
    write("guide.md", by_deadwood, by_turn, judgement, undercut_risk, wins_or_points)
    write("guide.md", cutthroat_cards, club_cards, playing_for_gin)
    write("guide.md", the_cut, watching, skill, house_rules, worked_hands)
    write("guide.md", adapting, partners)

"""Measures every table in docs/standard.md, the guide to ordinary two-handed gin."""

import itertools
from collections.abc import Sequence

from scipy.stats import binom

from scripts.guide import FIELDS, STYLES, knock_cards
from scripts.pages import Commands, for_points, percent, points, table, write

RULES = "--rules standard"
UPCARD = "docs/upcard.py"
UPCARD_RULES = {
    "Never, even for a meld": f"{UPCARD}:melds=false",
    "Moving first, also any card up to a five": f"{UPCARD}:first=5",
    "Moving first, any card at all": f"{UPCARD}:first=10",
    "As dealer, also any card up to a five": f"{UPCARD}:dealer=5",
    "As dealer, any card at all": f"{UPCARD}:dealer=10",
}
STRONG = ("expert", "master")
LEADS = ((25, 0), (50, 0), (75, 0), (75, 50), (90, 75))
EVENING = 7  # games. An odd number, so that somebody wins the most


def _header(corner: str, opponents: Sequence[str]) -> list[str]:
    header = [corner]
    for opponent in opponents:
        header += [f"Wins against `{opponent}`", "Net points"]
    return header


def styles() -> str:
    play = Commands()
    specs = {**STYLES, "`expert`'s own judgement": "expert"}
    rows = {spec: [style] for style, spec in specs.items()}
    for field in FIELDS:
        line = f"compare {' '.join(specs.values())} --against {field} {RULES} --games 20000"
        for player in play(line).summary["players"]:
            rows[player["name"]] += [percent(player), points(player)]
    return f"{table(_header('', FIELDS), rows.values())}\n\n{play}"


def cards() -> str:
    return knock_cards("standard", plural="")


def upcard() -> str:
    """Set each other rule against taking the upcard only when it makes a meld."""
    play = Commands()
    rows = {spec: [rule] for rule, spec in UPCARD_RULES.items()}
    for opponent in STRONG:
        entrants = " ".join([*UPCARD_RULES.values(), UPCARD])
        found = play(f"compare {entrants} --against {opponent} {RULES} --games 24000")
        for wins, net in zip(
            found.summary["pairs"], for_points(found).summary["pairs"], strict=True
        ):
            if wins["b"] == UPCARD:
                rows[wins["a"]] += [percent(wins, "difference", "+"), points(net, "difference", "")]
    return f"{table(_header('Take the upcard', STRONG), rows.values())}\n\n{play}"


def the_deal() -> str:
    play = Commands()
    rows = []
    for name in FIELDS:
        first_seat = play(f"run {name} {name} {RULES} --games 100000").summary["seats"][0]
        rows.append([f"Two `{name}`s", percent(first_seat), points(first_seat)])
    return f"{table(['', 'The first to move wins', 'Net points'], rows)}\n\n{play}"


def leads() -> str:
    """The leader has just won a hand, so the other player deals."""
    play = Commands()
    chances = []
    for own, other in LEADS:
        found = play(f"odds expert expert {RULES} --scores {own},{other} --dealer 1 --games 20000")
        chances.append(percent(found.summary["players"][0]))
    header = ["Score", *(f"{own} to {other}" for own, other in LEADS)]
    return f"{table(header, [['The leader wins', *chances]])}\n\n{play}"


def _chance_to_lead(rate: float, games: int) -> float:
    """Return the chance that a player wins more than half of the games."""
    return float(binom.sf(games // 2, games, rate))


def skill() -> str:
    play = Commands()
    rows = []
    for better, worse in (("master", "simple"), ("expert", "greedy"), ("master", "expert")):
        player = play(f"run {better} {worse} {RULES} --games 20000").summary["players"][0]
        rate = player["win_rate"]
        needed = next(n for n in itertools.count(1) if _chance_to_lead(rate, n) >= 0.95)
        evening = f"{_chance_to_lead(rate, EVENING):.0%}"
        rows.append([f"`{better}` against `{worse}`", percent(player), evening, needed])
    header = ["", "Wins", f"Leads after {EVENING} games", "Games to lead 19 times in 20"]
    return f"{table(header, rows)}\n\n{play}"


if __name__ == "__main__":
    write("standard.md", styles, cards, upcard, the_deal, leads, skill)

"""Measures how `master` differs from `expert`, for docs/guide.md."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import gin_sim
from scripts.pages import SEED, percent, table, write

PLAYERS = ("expert", "master")
GAMES = 6_000
BORROWER = """
from gin_sim import decision_of

PLAYS_LIKE = "expert"
{decision} = decision_of("master", "{decision}")
"""


def _habits(turns: pd.DataFrame) -> dict[str, pd.Series]:
    """For each habit, the turns that gave a chance of it, and whether it was shown."""
    hand, drew, thrown = (turns[key].map(gin_sim.cards) for key in ("hand", "drew", "discard"))
    melds = pd.Series(map(gin_sim.meldable, hand | drew), turns.index) & drew > 0
    least = pd.Series(
        [
            gin_sim.best_discard(cards, gin_sim.card(card) if took else gin_sim.NO_CARD)[1]
            for cards, card, took in zip(hand | drew, turns["drew"], turns["took"], strict=True)
        ],
        turns.index,
    )
    pips, fed = thrown.map(gin_sim.total_value), turns["took"].shift(-1, fill_value=False)
    waits, may_knock = ~turns["went_out"], turns["may_knock"]
    early, late = turns["turn"] <= 4, turns["turn"] > 7
    is_close = turns["score"] >= 85
    return {
        "Takes the top discard": turns["took"][turns["top_discard"].notna()],
        "Of the cards that it takes, those that make no meld": ~melds[turns["took"]],
        "Throws a ten or a picture, in turns 1 to 4": (pips == 10)[early],
        "Keeps more deadwood than it must, in turns 1 to 4": (turns["deadwood_left"] > least)[
            early
        ],
        "The same, after turn 7": (turns["deadwood_left"] > least)[late],
        "Throws a card that the opponent takes": fed[waits],
        "Passes up a knock, in turns 1 to 4": waits[may_knock & early],
        "Passes up a knock, after turn 7": waits[may_knock & late],
        "Passes up a knock, with 85 points or more": waits[may_knock & is_close],
        "Is undercut when it knocks": (turns["outcome"] == "undercut")[may_knock & ~waits],
    }


def _share(shown: pd.Series, games: pd.Series) -> str:
    """Turns of one game are alike, so the margin comes from how games differ."""
    by_game = shown.groupby(games).agg(["sum", "count"])
    share = shown.mean()
    error = np.linalg.norm(by_game["sum"] - share * by_game["count"]) / len(shown)
    return f"{100 * share:.1f} ± {196 * error:.1f}"


def habits() -> str:
    rows: dict[str, list[str]] = {}
    for player in PLAYERS:
        specs = [f"tested={player}", "expert", "expert"]
        turns = gin_sim.replay(specs, range(GAMES), seed=SEED, seating="cut").turns
        for habit, shown in _habits(turns).items():
            own = shown[turns["player"][shown.index] == "tested"]
            rows.setdefault(habit, []).append(_share(own, turns["game"][own.index]))
    header = ["% of chances, against two `expert`s", *(f"`{name}`" for name in PLAYERS)]
    return table(header, [[habit, *shares] for habit, shares in rows.items()])


def borrowing() -> str:
    rows = []
    with TemporaryDirectory() as folder:
        for decision in ("draw", "discard", "knock"):
            file = Path(folder, f"{decision}.py")
            file.write_text(BORROWER.format(decision=decision))
            run = gin_sim.run([file, "expert", "expert"], games=30_000, seed=SEED)
            rows.append([f"Its {decision}s", percent(dict(run.summary["players"][0]))])
    return table(["`expert` takes from `master`", "Wins against two `expert`s"], rows)


if __name__ == "__main__":
    write("guide.md", habits, borrowing)

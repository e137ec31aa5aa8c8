"""Trains `master` again, and puts its weights beside strategies/master.py.

The stages are saved in runs/master. Run this again to go on after a stop, or after adding a stage.
"""

import shutil
from pathlib import Path
from typing import Any

import gin_sim

ROOT = Path(__file__).parents[1]
FOLDER = Path("runs/master")
FIRST_SEED = 9001

# Between them, these have every rule that the network reads in a form that no preset has.
MEAN = {"gin_bonus": 10, "undercut_bonus": 10, "knock_limit": 7, "tie": "knocker", "players": 2}
LAVISH = {"preset": "club", "gin_bonus": 50, "undercut_bonus": 50, "big_gin_bonus": 60}
BARE = {"gin_bonus": 0, "knock_limit": 10, "knocker_lays_off": False, "last_discard": True}
OTHER_RULES = [(rules, "self") for rules in ("club", "oklahoma", "straight", MEAN, LAVISH, BARE)]

# Tables to practise at, as rules and an opponent. One that is repeated is played more often.
MIX = (
    26 * [("cutthroat", "expert")]
    + 10 * [("cutthroat", "self")]
    + 3 * [("cutthroat", "simple")]
    + 8 * [("eaai", "marjj")]
    + 3 * [("eaai", "self")]
    + [("eaai", "expert"), ("club", "expert"), ("oklahoma", "expert")]
    + OTHER_RULES
)
MORE_EXPERT = MIX + 20 * [("cutthroat", "expert")]

# Each stage also plays one share of its games against itself under the default rules.
STAGES: list[dict[str, Any]] = [
    {
        "hands": 1_500_000,
        "also": 5 * [("cutthroat", "self")] + 3 * [("eaai", "self")] + OTHER_RULES,
    },
    {"hands": 16_000_000, "also": MIX},
    {"hands": 32_000_000, "also": MORE_EXPERT},
    {"hands": 64_000_000, "also": MORE_EXPERT},
]


def train() -> Path:
    """Train each stage from the player of the one before, and return the last one's weights."""
    player = "expert"  # only to be measured against, as the first stage starts from scratch
    for number, stage in enumerate(STAGES):
        folder = FOLDER / f"stage-{number + 1}"
        if folder.exists():
            results = gin_sim.resume(folder, progress=True)
        else:
            results = gin_sim.train(
                player,
                "expert",
                self_play=True,
                from_scratch=number == 0,
                seed=FIRST_SEED + number,
                out=folder,
                progress=True,
                **stage,
            )
        player = results.summary["strategy"]
        print(f"{folder} wins {results.summary['after']['win_rate']:.1%} against two experts")
    return Path(player).with_suffix(".weights")


if __name__ == "__main__":
    shutil.copyfile(train(), ROOT / "strategies" / "master.weights")

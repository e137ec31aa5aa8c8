"""Cut a game's transcript down to one hand, for `replay --hand`."""

from collections.abc import Sequence

from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.showdown import extra_boxes
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.transcripts import Transcript
from gin_sim.simulator.history.walk import scores_before
from gin_sim.simulator.job.engine_rules import engine_rules
from gin_sim.simulator.job.rulebook import RuleBook


def only_hand(
    game: Transcript, number: int, rules: RuleBook, boxes_at_start: Sequence[int]
) -> Transcript:
    """Return the game with just the hand of this number, from 1, and the sheet as that began.

    `boxes_at_start` is by player, and is empty unless the game began in the middle with some.
    """
    count = len(game["hands"])
    if not 1 <= number <= count:
        raise BadInput(
            f"There is no hand {number} in game {game['game']}. Its hands count from 1 to {count}."
        )
    boxes = [boxes_at_start[place] if boxes_at_start else 0 for place in game["seating"]]
    rules_of_engine = engine_rules(rules)
    for earlier in game["hands"][: number - 1]:
        if earlier["winner"] is not None:
            # A record's bare score is entered as a knock.
            outcome = Outcome[earlier["outcome"].replace("unknown", "knock").upper()]
            boxes[earlier["winner"]] += 1 + int(extra_boxes(rules_of_engine, int(outcome)))
    return {
        **game,
        "hands": [game["hands"][number - 1]],
        "hand": number,
        "scores_before": scores_before(game, number - 1),
        "boxes_before": boxes,
    }

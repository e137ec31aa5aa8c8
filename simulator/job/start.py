"""Which positions in mid-game can occur."""

from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Start
from gin_sim.simulator.job.rulebook import RuleBook

MOST_BOXES = 1_000
MOST_DEADWOOD = 98  # two of each face, two tens and two nines


def check_place(place: int, flag: str, seats: int) -> int:
    if not 0 <= place < seats:
        raise BadInput(f"{flag} counts the players from 0 to {seats - 1}, so it cannot be {place}.")
    return place


def _one_each(numbers: list[int], flag: str, rules: RuleBook) -> None:
    if len(numbers) != rules["players"]:
        raise BadInput(f"{flag} needs {rules['players']} numbers, one a player, with commas.")


def check_scores(scores: list[int], rules: RuleBook) -> list[int]:
    _one_each(scores, "--scores", rules)
    for score in scores:
        if not 0 <= score < int(rules["target"]):
            raise BadInput(
                f"A score of {score} is not in a game still being played to {rules['target']}. "
                f"Give scores from 0 to {int(rules['target']) - 1}."
            )
    return scores


def points_a_hand(
    rules: RuleBook, deadwood: int = MOST_DEADWOOD, outcome: Outcome | None = None
) -> tuple[int, int]:
    """The least and the most that a hand is won for, where the loser has this deadwood."""
    gins = [int(rules["gin_bonus"]), int(rules["big_gin_bonus"] or rules["gin_bonus"])]
    spans = {Outcome.GIN: (min(gins), max(gins) + deadwood)}
    if rules["knock_limit"] != 0:
        spans[Outcome.KNOCK] = 0 if rules["tie"] == "knocker" else 1, deadwood
        spans[Outcome.UNDERCUT] = (bonus := int(rules["undercut_bonus"])), bonus + 10
    lows, highs = zip(*([spans[outcome]] if outcome in spans else spans.values()), strict=True)
    return min(lows), max(highs) * (2 if rules["spades_double"] else 1)


def check_boxes(boxes: list[int], scores: list[int], rules: RuleBook) -> list[int]:
    _one_each(boxes, "--boxes", rules)
    least, most = points_a_hand(rules)
    most_a_hand = 1 + max(int(rules["gin_boxes"]), int(rules["undercut_boxes"]))
    for won, score in zip(boxes, scores, strict=True):
        if not 0 <= won <= MOST_BOXES:
            raise BadInput(f"--boxes counts hands won, from 0 to {MOST_BOXES:,}; not {won}.")
        if not least * -(-won // most_a_hand) <= score <= most * won:
            raise BadInput(
                f"Under these rules nobody scores {score} by winning {won} of the hands. "
                "Give --boxes in the order of --scores."
            )
    return boxes


def check_start(start: Start, rules: RuleBook) -> Start:
    check_scores(start.scores, rules)
    for place in (start.first, start.dealer):
        check_place(place, "--dealer", int(rules["players"]))
    if start.first == start.dealer:
        raise BadInput(f"Player {start.dealer} cannot both deal and move first.")
    if start.boxes:
        check_boxes(start.boxes, start.scores, rules)
    seat_of_winner = {"winner": (start.dealer, "deals"), "loser_seat": (start.first, "moves first")}
    if any(start.boxes) and rules["next_dealer"] in seat_of_winner:
        winner, does = seat_of_winner[str(rules["next_dealer"])]
        if not start.boxes[winner]:
            raise BadInput(
                f"Under these rules the last hand's winner {does}, but player {winner} has won no "
                "hand. Check --dealer, --resting and --boxes."
            )
    return start

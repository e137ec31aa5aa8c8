"""Which positions in mid-game can occur.

A position is each player's score and *boxes*, with who deals and who moves first. A box is a hand
that was won, and some rules give extra ones for a gin or an undercut.
"""

import math

from gin_sim.simulator.engine.rules import MOST_DEADWOOD_TO_KNOCK, Outcome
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
    """Return the least and the most that a hand is won for, where the loser has this deadwood.

    The range is for `outcome` if that is given and the rules allow it, and else for any outcome.
    """
    gin_bonus = int(rules["gin_bonus"])
    big_gin_bonus = int(rules["big_gin_bonus"] or gin_bonus)  # the rules may have no big gin
    gin_bonuses = [gin_bonus, big_gin_bonus]
    # A span is the least and the most points for one outcome.
    spans = {Outcome.GIN: (min(gin_bonuses), max(gin_bonuses) + deadwood)}
    if rules["knock_limit"] != 0:  # a limit of 0 allows only gin
        knocker_wins_ties = rules["tie"] == "knocker"
        least_for_a_knock = 0 if knocker_wins_ties else 1
        spans[Outcome.KNOCK] = (least_for_a_knock, deadwood)
        bonus = int(rules["undercut_bonus"])
        spans[Outcome.UNDERCUT] = (bonus, bonus + MOST_DEADWOOD_TO_KNOCK)
    possible = [spans[outcome]] if outcome in spans else list(spans.values())
    least = min(low for low, _ in possible)
    most = max(high for _, high in possible)
    if rules["spades_double"]:  # a spade as the upcard doubles the hand's points
        most *= 2
    return least, most


def check_boxes(boxes: list[int], scores: list[int], rules: RuleBook) -> list[int]:
    """Return the boxes, or refuse them if so many hands could not have given these scores."""
    _one_each(boxes, "--boxes", rules)
    least, most = points_a_hand(rules)
    most_boxes_a_hand = 1 + max(int(rules["gin_boxes"]), int(rules["undercut_boxes"]))
    for won, score in zip(boxes, scores, strict=True):
        if not 0 <= won <= MOST_BOXES:
            raise BadInput(f"--boxes counts hands won, from 0 to {MOST_BOXES:,}; not {won}.")
        fewest_hands = math.ceil(won / most_boxes_a_hand)
        if not least * fewest_hands <= score <= most * won:
            raise BadInput(
                f"Under these rules nobody scores {score} by winning {won} of the hands. "
                "Give --boxes in the order of --scores."
            )
    return boxes


def check_start(start: Start, rules: RuleBook) -> Start:
    """Return the position, or refuse it if no game under these rules could reach it."""
    check_scores(start.scores, rules)
    for place in (start.first, start.dealer):
        check_place(place, "--dealer", int(rules["players"]))
    if start.first == start.dealer:
        raise BadInput(f"Player {start.dealer} cannot both deal and move first.")
    if start.boxes:
        check_boxes(start.boxes, start.scores, rules)
    if any(start.boxes):
        _check_last_winner(start, rules)
    return start


def _check_last_winner(start: Start, rules: RuleBook) -> None:
    """Refuse a position in which the player who must have won the last hand has no box."""
    if rules["next_dealer"] == "winner":
        winner = start.dealer
        role = "deals"
    elif rules["next_dealer"] == "loser_seat":
        winner = start.first
        role = "moves first"
    else:
        return
    if not start.boxes[winner]:
        raise BadInput(
            f"Under these rules the last hand's winner {role}, but player {winner} has won no "
            "hand. Check --dealer, --resting and --boxes."
        )

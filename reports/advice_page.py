"""The page of `advise --out`. `advice` is the command's JSON."""

from typing import TYPE_CHECKING

from gin_sim.reports.page import render
from gin_sim.reports.puzzles.answers import answers_of
from gin_sim.reports.puzzles.puzzle import Puzzle
from gin_sim.reports.puzzles.sights import Sight, sight_of
from gin_sim.reports.terms import Terms
from gin_sim.reports.wording import listed, why_not
from gin_sim.simulator.stats.summaries import Row

if TYPE_CHECKING:
    from gin_sim.simulator.methods.advice.position import Position

LIKELY_CARDS = 8  # of those that the opponent may hold, this many are shown


def page(advice: Row, position: "Position") -> str:
    """Return the page, which asks the reader for a move before it shows the advice."""
    sight = sight_of(position, _names(advice, position))
    questions = [advice[key] for key in ("draws", "discards", "knocks") if advice[key]]
    puzzles = [_puzzle("Your move", sight, questions[0], advice)]
    if len(questions) > 1:  # the second is what to throw after taking the top discard
        title = f"Suppose that you take {sight.top_discard}"
        puzzles.append(_puzzle(title, _after_taking(sight), questions[1], advice))
    possible = [(card, chance) for card, chance in advice["opponent_cards"].items() if chance]
    reasons = [reason for moves in questions for move in moves for reason in move["reasons"]]
    return render(
        "advice.html",
        advice=advice,
        puzzles=puzzles,
        why_not=why_not(advice["why_not"], advice["objective"]) if "why_not" in advice else "",
        likely_cards=possible[:LIKELY_CARDS],
        terms=Terms()("± deadwood", *reasons),
    )


def _names(advice: Row, position: "Position") -> list[str]:
    """Return the players' names in the order of `view.who`. Any third player is the one resting."""
    view = position.view
    names = ["Resting"] * advice["rules"]["players"]
    names[view.who[view.seat]] = "You"
    names[view.who[view.opponent]] = "Opponent"
    return names


def _after_taking(sight: Sight) -> Sight:
    card = sight.top_discard
    assert card
    hand = [*sight.hand, card]
    return sight._replace(decision="discard", hand=hand, top_discard=None, drawn=card, taken=card)


def _puzzle(title: str, sight: Sight, moves: list[Row], advice: Row) -> Puzzle:
    """Return one question of the advice."""
    best = moves[0]
    ranking = [_as_ranked(move, advice["objective"]) for move in moves]
    voids = [row for row in ranking if row["voids"]]
    for row in voids[1:]:  # One void hand is as good as another.
        row |= {"repeats_a_void": True, "dropped": voids[0]["dropped"]}
    return Puzzle(
        title=title,
        sight=sight,
        answers=answers_of(ranking, advice["objective"]),
        verdict=_verdict(moves),
        objective=advice["objective"],
        compared=best["move"],
        doubts=advice["warnings"],
    )


def _verdict(moves: list[Row]) -> str:
    best, *others = moves
    if best["voids"]:
        return f"Best: {best['move']}, which voids the hand."
    close = [move for move in others if move["contender"] and not move["dropped"]]
    names = dict.fromkeys("voiding the hand" if move["voids"] else move["move"] for move in close)
    too_close = f" Too close to call: {listed(list(names))}." if close else ""
    return f"Best: {best['move']}.{too_close}"


def _as_ranked(move: Row, objective: str) -> Row:
    """Return an `AdvisedMove` as a row of a ranking, with its other figures in a note."""
    if objective == "wins":
        figures = [f"Wins the game {move['game_chance']:.1%}", f"the hand {move['win_chance']:.0%}"]
    else:
        figures = [f"Nets {move['net_points']:+z.1f}", f"wins the hand {move['win_chance']:.0%}"]
    if move["voids"]:
        figures[1] = "voids the hand"
    if move["undercut_risk"] is not None:
        figures.append(f"undercut {move['undercut_risk']:.0%}")
    return move | {
        "name": move["move"],
        "low": move["behind_low"],
        "high": move["behind_high"],
        "note": " · ".join(figures),
    }

"""Choose the moves that a ranking sets against each other, and give each its reasons.

The best move is explained against its *rival*, which is the move that a person would have in mind.
A *contender* is a move that cannot be told from the best, and any other move is *beaten*.
"""

from collections.abc import Mapping, Sequence

from gin_sim.simulator.engine.cards import bit, count
from gin_sim.simulator.engine.melds import melded
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import AdvisedMove, Ranked
from gin_sim.simulator.methods.advice.reasons import reasons, trade_off
from gin_sim.simulator.methods.advice.verdicts import PlayedOut

NEARLY_AS_LOW = 3  # points of deadwood, which a person would give up for a discard that felt right
MUCH_NEARER = 0.5  # of the worse move's price

Questions = Mapping[str, list[Ranked]]  # the moves of each question of a ranking, best first


def give_reasons(questions: Questions, position: Position, opponent: str) -> None:
    """Say why each best move beats each beaten move, and how it differs from its rival."""
    for best, *others in questions.values():
        for move in others:
            if not move.figures["contender"]:
                better = with_equals(best, move, questions)
                move.figures["reasons"] = reasons(better, move, position, opponent)
                move.figures["compared_with"] = best.figures["move"]
        if others:
            rival = _rival(best, others)
            if rival.figures["contender"]:
                best.figures["reasons"] = trade_off(best, rival, position, opponent)
            else:
                best.figures["reasons"] = rival.figures["reasons"]
            best.figures["compared_with"] = rival.figures["move"]


def with_equals(better: Ranked, worse: Ranked, questions: Questions) -> Ranked:
    """Return the better move with the discards that are far nearer to it than the worse is."""
    discards = questions.get("discards", [])
    if not discards or discards[0].line.moves != better.line.moves:
        return better
    as_good = 0
    for move in discards[1:]:
        is_near = move.figures["behind"] <= MUCH_NEARER * worse.figures["behind"]
        if is_near and move.figures["contender"] and not move.figures["dropped"]:
            as_good |= bit(move.line.thrown)
    return better._replace(as_good=as_good)


def compare(best: Ranked, other: Ranked, position: Position, opponent: str) -> list[str]:
    """Return why the best move beats another, or what each offers if that is not clear."""
    is_beaten = not other.figures["contender"] and other.figures["behind"] >= 0
    explain = reasons if is_beaten else trade_off
    return explain(best, other, position, opponent)


def played_out(move: Ranked) -> PlayedOut:
    """Return the figures that a review shows under its reasons, as it has no table of moves."""
    figures = move.figures
    return PlayedOut(
        move=move.line.name,
        win_chance=figures["win_chance"],
        gin_chance=figures["gin_chance"],
        points=figures["points"],
    )


def heading(best: AdvisedMove, moves: Sequence[AdvisedMove]) -> str:
    """Return the words that go above the best move's reasons, or nothing if it has none."""
    if not best["reasons"]:
        return ""
    rival = next(move for move in moves if move["move"] == best["compared_with"])
    if rival["contender"]:
        return f"Against {rival['move']}, it is close:"
    return f"It beats {rival['move']}:"


def worth_a_row(moves: Sequence[AdvisedMove]) -> list[AdvisedMove]:
    """Leave out the moves that dropped out early, and any void that only repeats another."""
    best, *others = moves
    shown = [best]
    for move in others:
        voids_shown = [row["points"] for row in shown if row["voids"]]
        repeats_a_void = move["voids"] and move["points"] in voids_shown
        if not (move["dropped"] or repeats_a_void):
            shown.append(move)
    return shown


def _rival(best: Ranked, others: list[Ranked]) -> Ranked:
    """Return the move that a person would most likely weigh against the best one."""

    def how_unlikely(move: Ranked) -> tuple[int, bool, int]:
        return move.figures["deadwood"], not move.line.ending, -len(move.figures["outs"])

    likeliest_first = sorted(others, key=how_unlikely)
    # Where the hand can be ended, the question in anyone's mind is whether to end it.
    for move in likeliest_first:
        if move.line.ending != best.line.ending:
            return move

    # There is more to learn from a tempting move that is wrong than from a close call.
    least = min(best.figures["deadwood"], likeliest_first[0].figures["deadwood"])
    for move in likeliest_first:
        if not move.figures["contender"] and _is_tempting(move, best, least):
            return move
    return likeliest_first[0]


def _is_tempting(move: Ranked, best: Ranked, least_deadwood: int) -> bool:
    """Say whether a move keeps the melds, and has low deadwood or more outs than the best."""
    keeps_melds = count(melded(move.line.kept)) >= count(melded(best.line.kept))
    is_low = move.figures["deadwood"] <= least_deadwood + NEARLY_AS_LOW
    has_more_outs = len(move.figures["outs"]) > len(best.figures["outs"])
    return keeps_melds and (is_low or has_more_outs)

"""The hint as a panel: a table of the judge's best moves, and under it the reasons."""

import re
import textwrap
from collections.abc import Sequence

from rich.text import Text

from gin_sim.matches.coach import Coach
from gin_sim.reports import wording
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.methods.advice.comparisons import heading, worth_a_row
from gin_sim.simulator.methods.advice.prices import AdvisedMove, Ranking
from gin_sim.simulator.notation import printable
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT, move_text
from gin_sim.tui.table_screen import Panel, columns

WIDTHS = (-23, 9, 12, 8, 6)  # of the table's columns. With a minus, the text stands to the left
PANEL_WIDTH = 56
SHOWN_ANYWAY = 2  # the moves that are always shown; the remarks may fill the other lines
LIKELY = 0.5  # the chance from which a card is named as the opponent's
MOST_LIKELY_CARDS = 6
CLAUSE_JOIN = re.compile("; |, as |, where ")  # What comes before one of these stands by itself.


def sentences(texts: Sequence[str], room: int) -> list[Text]:
    """Wrap sentences into at most `room` lines. The last may be cut short, after a whole clause."""
    lines: list[str] = []
    for sentence in map(printable, texts):
        shorter = [f"{sentence[: join.start()]}." for join in CLAUSE_JOIN.finditer(sentence)]
        wrappings = [textwrap.wrap(text, PANEL_WIDTH) for text in (*shorter, sentence)]
        fitting = [wrapped for wrapped in wrappings if len(lines) + len(wrapped) <= room]
        lines += fitting[-1] if fitting else []
        if len(fitting) < len(wrappings):
            break
    return list(map(move_text, lines))


def hint_panel(advice: Ranking, coach: Coach, height: int) -> Panel:
    """Lay out the advice in so many lines. The last moves give way to the remarks."""
    goal = "wins game" if coach.objective == "wins" else "net pts"
    table = [columns(WIDTHS, ["", goal, "behind", "points", ""], FAINT)]
    moves = [move.figures for move in advice.moves]
    shown = worth_a_row(moves)
    for place, move in enumerate(shown):
        table.append(_row(move, coach.objective, is_best=place == 0))
    if folded := len(moves) - len(shown):
        table.append(Text(f"and {phrases.counted(folded, 'other move')}, no better", FAINT))
    remarks = sentences(_remarks(advice), room=height - 1 - SHOWN_ANYWAY)
    title = "Hint, against a stand-in" if coach.has_stand_in else "Hint"
    return Panel(title, table[: height - len(remarks)] + remarks)


def _row(move: AdvisedMove, objective: ObjectiveName, is_best: bool) -> Text:
    if is_best:
        behind = ""
        mark = "best"
    else:
        behind = wording.price(move["behind"], move["behind_low"], move["behind_high"], objective)
        mark = "close" if move["contender"] else ""
    if move["voids"]:
        mark = "void"
    worth = move["game_chance"] if objective == "wins" else move["net_points"]
    cells: Sequence[str | Text] = [
        move_text(move["move"]),
        phrases.worth(worth, objective),
        behind,
        f"{move['points']:+z.1f}",
        mark,
    ]
    return columns(WIDTHS, cells, "bold" if is_best else "")


def _remarks(advice: Ranking) -> list[str]:
    """Return the sentences that go under the table, the most useful first."""
    # Each question has a list of moves, best first. The first question is the decision itself.
    # Only a draw has a further question, which is what to discard after taking the top card.
    _, *further_questions = advice.questions.values()
    best_after_taking = [moves[0].figures for moves in further_questions]
    remarks = [f"If you take it: {discard['move']}." for discard in best_after_taking]
    if advice.doubt:
        remarks.append(advice.doubt)
    moves = [move.figures for move in advice.moves]
    if reasons := moves[0]["reasons"]:
        # The heading is joined to a reason, so that it is never shown without one.
        remarks += [f"{heading(moves[0], moves)} {reasons[0]}", *reasons[1:]]

    # Only a move that knocks has a risk of being undercut.
    best_moves = moves[:SHOWN_ANYWAY]
    risks = [move["undercut_risk"] for move in best_moves if move["undercut_risk"] is not None]
    mentions_undercut = any("undercut" in remark for remark in remarks)
    if risks and not mentions_undercut:
        risk_of_best_knock = risks[0]
        remarks.append(f"That knock is undercut about {risk_of_best_knock:.0%} of the time.")

    likely = [card for card, chance in advice.opponent_cards.items() if chance >= LIKELY]
    if likely:
        likeliest = " ".join(likely[:MOST_LIKELY_CARDS])  # `opponent_cards` has the likeliest first
        remarks.append(f"The opponent is likely to hold {likeliest}.")
    return remarks

"""The judge's best moves and its reasons, as a panel."""

import textwrap
from collections.abc import Sequence

from rich.text import Text

from gin_sim.reports import wording
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.methods.advice.judge import Ranking
from gin_sim.simulator.notation import printable
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT, move_text
from gin_sim.tui.coach import Coach, worth_of
from gin_sim.tui.table_screen import Panel, columns

WIDTHS = (-23, 9, 12, 8, 6)
PANEL_WIDTH = 56
SHOWN_ANYWAY = 2  # moves. The words get the rest of the room
LIKELY = 0.5


def sentences(said: Sequence[str], room: int) -> list[Text]:
    """The first few, whole, that fit in so many lines of the panel."""
    lines: list[str] = []
    for sentence in said:
        wrapped = textwrap.wrap(printable(sentence), PANEL_WIDTH)
        lines += wrapped if len(lines) + len(wrapped) <= room else []
    return list(map(move_text, lines))


def hint(advice: Ranking, objective: ObjectiveName, coach: Coach, height: int) -> Panel:
    goal = "wins game" if objective == "wins" else "net pts"
    lines = [columns(WIDTHS, ["", goal, "behind", "points", ""], FAINT)]
    for at, (_, move, _) in enumerate(advice.moves):
        behind = wording.price(move["behind"], move["behind_low"], move["behind_high"], objective)
        cells: Sequence[str | Text] = [
            move_text(move["move"]),
            phrases.worth(worth_of(move, objective), objective),
            behind if at else "",
            f"{move['points']:+z.1f}",
            "best" if not at else "close" * move["contender"],
        ]
        lines.append(columns(WIDTHS, cells, "" if at else "bold"))

    _, *sequel = advice.questions.values()
    said = [f"If you take it: {moves[0].figures['move']}." for moves in sequel]
    said += advice.moves[0].figures["reasons"]
    risks = [move.figures["undercut_risk"] for move in advice.moves[:SHOWN_ANYWAY]]
    for risk in [risk for risk in risks if risk is not None and "undercut" not in str(said)][:1]:
        said.append(f"That knock is undercut about {risk:.0%} of the time.")
    likely = [card for card, chance in advice.opponent_cards.items() if chance >= LIKELY]
    said += [f"The opponent is likely to hold {' '.join(likely[:6])}."] if likely else []
    notes = sentences(said, height - 1 - SHOWN_ANYWAY)
    title = "Hint" + ", against a stand-in" * coach.has_stand_in
    return Panel(title, lines[: height - len(notes)] + notes)

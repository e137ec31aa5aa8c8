"""The adviser's best moves, as a panel."""

from collections.abc import Sequence

from rich.text import Text

from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.tui import phrases
from gin_sim.tui.card_art import FAINT, move_text
from gin_sim.tui.coach import Coach, worth_of
from gin_sim.tui.table_screen import Panel, columns

WIDTHS = (-23, 9, 12, 8, 6)


def hint(
    advice: dict[str, list[Ranked]], objective: ObjectiveName, coach: Coach, height: int
) -> Panel:
    asked, *sequel = advice.values()
    goal = "wins game" if objective == "wins" else "net pts"
    lines = [columns(WIDTHS, ["", goal, "behind", "points", ""], FAINT)]
    for at, (_, move) in enumerate(asked):
        behind = phrases.price(move["behind"], move["behind_low"], move["behind_high"], objective)
        cells: Sequence[str | Text] = [
            move_text(move["move"]),
            phrases.worth(worth_of(move, objective), objective),
            behind if at else "",
            f"{move['points']:+z.1f}",
            "best" if not at else "close" * move["contender"],
        ]
        lines.append(columns(WIDTHS, cells, "" if at else "bold"))

    notes = [
        Text.assemble("If you take it: ", move_text(each[0].figures["move"]), ".")
        for each in sequel
    ]
    risks = [move["undercut_risk"] for _, move in asked[: height - 2]]
    for risk in [risk for risk in risks if risk is not None][:1]:
        notes.append(Text(f"That knock is undercut about {risk:.0%} of the time."))
    title = "Hint" + ", against a stand-in" * coach.has_stand_in
    return Panel(title, lines[: height - len(notes)] + notes)

"""Results in a terminal: the finding first, then a few compact tables."""

import io

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gin_sim.reports.findings import finding, remarks
from gin_sim.reports.layout import MOST_LINES_AT_A_GLANCE, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.study import Study

WIDTH = 80


def terminal() -> Console:
    # rich keeps bold and dim under NO_COLOR, and whoever sets it wants plain text.
    return Console(width=WIDTH, color_system=None if Console().no_color else "auto")


def show(study: Study, layout: Layout) -> None:
    _print(study, layout, terminal())


def as_text(study: Study, layout: Layout) -> str:
    text = io.StringIO()
    _print(study, layout, Console(file=text, width=WIDTH, color_system=None, force_jupyter=False))
    return text.getvalue().rstrip()


def _print(study: Study, layout: Layout, console: Console) -> None:
    """Print the results. Everything goes as `Text`, so that no name is read as markup."""
    console.print(Text(finding(study, layout), "bold"))
    for remark in remarks(study, layout):
        console.print(Text(remark, "yellow"))
    for listing in layout.glance(study):
        print_listing(listing, console)
    advice = layout.advice(study)
    if advice:
        console.print(Text(f"\n{advice}"), soft_wrap=True)
    console.print(Text(f"\n{study.setting}; {study.summary['seconds']:.1f} s of play", "dim"))


def print_listing(listing: Listing, console: Console) -> None:
    console.print(Text(f"\n{listing.title}", "bold"))
    lines = listing.lines(MOST_LINES_AT_A_GLANCE)
    console.print(_table(listing, lines))
    if len(lines) < listing.length:
        console.print(Text(f"{listing.what_is_shown(len(lines))} --format json gives all.", "dim"))
    if listing.note:
        console.print(Text(listing.note, "dim"))


def _table(listing: Listing, lines: list[tuple[str, ...]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in listing.columns:
        table.add_column(
            Text(column.heading),
            justify="left" if column.is_words else "right",
            overflow="fold",
            no_wrap=not column.is_words,
        )
    for line in lines:
        table.add_row(*map(Text, line))
    return table

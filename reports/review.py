"""What `review` shows: its sentences and its tables. Its page is in review_page.py.

A `review` is the command's JSON. Its mistakes come with the costliest first, and each is a
*blunder* or a smaller *slip*. A *leak* is all the mistakes of one kind. A *find* is a good move
that was hard to find.
"""

import textwrap
from pathlib import Path

from rich.console import Console
from rich.text import Text

from gin_sim.reports.listing import Column, Listing, counts, names, words
from gin_sim.reports.puzzles.puzzle import UNITS
from gin_sim.reports.terminal import WIDTH, print_listing
from gin_sim.reports.wording import listed, price, several
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row

ONESELF = {"me", "you", "i"}
ENOUGH_DECISIONS = 30
WORST = 5  # mistakes that are shown first
GRADES = ("beginner", "intermediate", "expert", "master")
_TRENDS = {
    "better": "The play is getting better",
    "worse": "The play is getting worse",
    "unclear": "There is no clear trend",
}


def _scale(review: Row) -> int:
    return 100 if review["objective"] == "wins" else 1


def price_of(review: Row, mistake: Row) -> str:
    return price(mistake["price"], mistake["low"], mistake["high"], review["objective"])


def finding(review: Row) -> str:
    """Give the grade, what the mistakes cost, and the largest leak."""
    is_oneself = review["player"].casefold() in ONESELF
    whose = "Your" if is_oneself else f"{one_line(review['player'])}'s"
    graded = f"{whose} grade is {review['grade']}."
    decisions = several(review["decisions"], "decision")
    if review["games"] > 1:
        decisions += f" of {review['games']:,} games"
    if not review["mistakes"]:
        return f"{graded} In {decisions}, no move was clearly worse than the best."
    return (
        f"{graded} In {decisions}, {_blunders_and_slips(review)} gave away {_cost(review)}. "
        f"The largest leak is {review['leaks'][0]['kind']}."
    )


def _blunders_and_slips(review: Row) -> str:
    blunders = sum(mistake["size"] == "blunder" for mistake in review["mistakes"])
    counted = {"blunder": blunders, "slip": len(review["mistakes"]) - blunders}
    return " and ".join(several(count, size) for size, count in counted.items() if count)


def _cost(review: Row) -> str:
    """Write what the mistakes cost in a game, with an interval if there are several games."""
    scale = _scale(review)
    cost = f"{scale * review['cost']:.1f} {UNITS[review['objective']]}"
    if review["games"] > 1:
        low = scale * review["cost_low"]
        high = scale * review["cost_high"]
        cost += f" a game (95% interval {low:.1f} to {high:.1f})"
    return cost


def trend(review: Row) -> str:
    """Say whether the play gets better from the earlier games to the later."""
    halves = review["trend"]
    if review["decisions"] < ENOUGH_DECISIONS:
        return "These are too few decisions for a trend, and the grade is little more than a guess."
    if halves["verdict"] == "too few":
        few = "One game is" if review["games"] == 1 else f"{review['games']} games are"
        return f"{few} too few to show a trend, and the grade may be a step off."
    return (
        f"{_TRENDS[halves['verdict']]}: the error rate was {halves['earlier']:.2%} in the earlier "
        f"half of the games, and {halves['later']:.2%} in the later."
    )


def credit(review: Row) -> str:
    """Say how many good moves were hard to find, if any was."""
    finds = len(review["finds"])
    if not finds:
        return ""
    return f"{several(finds, 'good move')} {'was' if finds == 1 else 'were'} hard to find."


def doubt(review: Row) -> list[str]:
    """Return a warning if any mistake rests on a doubtful guess at the opponent's hand."""
    doubtful = sum(bool(mistake["doubts"]) for mistake in review["mistakes"])
    if not doubtful:
        return []
    return [
        f"The price of {several(doubtful, 'mistake')} is less sure than its interval shows, as the "
        "judge had watched few positions that were alike. Each such explanation says so."
    ]


def standing(game: Row) -> str:
    """Give the scores and the hands judged, so that a reader sees the record was understood."""
    scores = ", ".join(f"{one_line(name)} {score}" for name, score in game["scores"].items())
    hands = list(dict.fromkeys(str(decision["hand"]) for decision in game["chances"]))
    judged = f"hands {listed(hands)}" if len(hands) > 1 else f"hand {hands[0]}"
    stage = "Scores so far" if game["won"] is None else "Final scores, with bonuses"
    return f"{stage}: {scores}. The moves judged are in {judged}."


def where(review: Row, mistake: Row) -> str:
    place = f"hand {mistake['hand']}, turn {mistake['turn']}"
    return f"Game {mistake['game']}, {place}" if review["games"] > 1 else place.capitalize()


def _costs(review: Row, heading: str, rows: list[Row]) -> Column:
    return Column(heading, [f"{_scale(review) * row['cost']:.1f}" for row in rows])


def leaks(review: Row) -> Listing:
    rows = review["leaks"]
    cost = _costs(review, "Cost a game" if review["games"] > 1 else "Cost", rows)
    return Listing(
        rows, "Leaks", [names("Kind", rows, "kind"), counts("Times", rows, "count"), cost]
    )


def games(review: Row) -> Listing:
    rows = review["by_game"] if review["games"] > 1 else []
    results = {True: "won", False: "lost", None: "unfinished"}
    columns = [
        words("Game", (f"{row['game']}. {one_line(Path(row['source']).name)}" for row in rows)),
        words("Result", (results[row["won"]] for row in rows)),
        words("Grade", (row["grade"] for row in rows)),
        _costs(review, "Cost", rows),
        Column("Error rate", [f"{row['error_rate']:.2%}" for row in rows]),
    ]
    note = "The error rate is the share of a decision's stake that was given away, on average."
    return Listing(rows, "Games", columns, note)


def print_review(review: Row, console: Console) -> None:
    """Print the finding, the tables and the worst mistakes.

    Each line is wrapped in `Text`, so that rich does not read brackets in a name as markup.
    """
    console.print(Text(finding(review), "bold"))
    console.print(Text(f"The grades are {listed(GRADES)}. {trend(review)}"))
    if review["finds"]:
        console.print(Text(credit(review)))
    if review["games"] == 1:
        only_game = review["by_game"][0]
        console.print(Text(standing(only_game)))
    for warning in review["warnings"]:
        console.print(Text(one_line(warning), "yellow"))
    for listing in (leaks(review), games(review)):
        if listing.length:
            print_listing(listing, console)
    if review["mistakes"]:
        console.print(Text(f"\nThe worst mistakes, in {UNITS[review['objective']]}", "bold"))
    for mistake in review["mistakes"][:WORST]:
        _print_mistake(review, mistake, console)


def _print_mistake(review: Row, mistake: Row, console: Console) -> None:
    """Print where a mistake was made, the cards, the better move and the reasons for it."""
    console.print(Text(f"\n{where(review, mistake)}: a {mistake['size']}, {mistake['kind']}"))
    groups = [*mistake["melds"], mistake["unmelded"]]
    held = "  ".join(" ".join(cards) for cards in groups)
    if mistake["drawn"] is None:  # the mistake is the draw itself
        held += f", with {mistake['top_discard']} on the pile"
    lines = [
        f"Held: {held}",
        f"Played: {mistake['move']}. Better: {mistake['better']}, by {price_of(review, mistake)}.",
        *map(one_line, mistake["reasons"]),
        *map(one_line, mistake["doubts"]),
    ]
    for line in lines:
        indented = textwrap.fill(line, WIDTH, initial_indent="  ", subsequent_indent="    ")
        console.print(Text(indented))
    for row in _played_out(mistake["played_out"]):
        console.print(Text(row))


def _played_out(turns: list[Row]) -> list[str]:
    """Return the lines of a small table of how the hand went after each of two turns."""
    if not turns:  # An earlier release judged the move.
        return []
    width = max(len("played out"), *(len(turn["move"]) for turn in turns))
    lines = [f"    {'played out':{width}}  wins hand  by gin  points"]
    for turn in turns:
        shares = f"{turn['win_chance']:9.0%}  {turn['gin_chance']:6.0%}"
        lines.append(f"    {turn['move']:{width}}  {shares}  {turn['points']:+z6.1f}")
    return lines

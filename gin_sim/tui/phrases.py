"""What has happened at the table, in a card player's words. Names are only ever text.

A *scene* is one step of a hand as its viewer may see it, and its players are given by seat.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from gin_sim.matches.match import Payment
from gin_sim.simulator.history.scenes import HandResult, Scene, ShownTurn
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.notation import printable
from gin_sim.tui.card_art import FAINT, GOLD, chip, chips

NAME_WIDTH = 14
LOUD = f"bold {GOLD}"
COMPILING = "The first time, compiling takes a minute or so."


def _cut(name: str, width: int) -> str:
    """Shorten a name to so many cells of the terminal, if it is longer."""
    return name if cell_len(name) <= width else set_cell_size(name, width - 1) + "…"


class Company:
    """The players by seat, under names that fit the screen and differ."""

    def __init__(self, names: Sequence[str], you: int | None = None) -> None:
        """Those who share a name are numbered, but for you."""
        self.you = you
        self.names = [_cut(printable(name).replace("\n", " "), NAME_WIDTH) for name in names]
        uses = Counter(self.names)
        numbered: Counter[str] = Counter()
        for seat, name in enumerate(self.names):
            if uses[name] > 1 and seat != you:
                numbered[name] += 1
                self.names[seat] = f"{_cut(name, NAME_WIDTH - 2)} {numbered[name]}"

    def as_object(self, seat: int) -> str:
        """Return a player's name as it stands after a verb."""
        return "you" if seat == self.you else self.names[seat]

    def verb(self, seat: int, words: str) -> str:
        """Make words that begin with a verb, such as "go gin", agree with this player."""
        if seat == self.you:
            return words
        verb, space, rest = words.partition(" ")
        ending = "es" if verb in ("go", "pass") else "s"
        return verb + ending + space + rest

    def does(self, seat: int, words: str) -> str:
        """Say that this player does something: "You go gin", or "Ann goes gin"."""
        return f"{self.names[seat]} {self.verb(seat, words)}"


def story(scene: Scene, who: Company) -> list[Text]:
    """Tell the hand so far. The last turn stands out."""
    lines = [Text(who.does(scene.dealer, f"deal to {who.as_object(scene.first)}."))]
    lines += (_turn(turn, who) for turn in scene.turns)
    for line in lines[:-1]:
        line.stylize_before(FAINT)
    if scene.ending:
        lines += _showdown(scene, scene.ending, who)
    return lines


def _turn(turn: ShownTurn, who: Company) -> Text:
    if turn.source == "pass":
        return Text.assemble(who.does(turn.seat, "pass "), chip(turn.drew), ".")
    line = Text(who.does(turn.seat, "take " if turn.source == "pile" else "draw "))
    line.append(chip(turn.drew) if turn.drew else "from the stock")
    if turn.discard:
        line += Text.assemble(" and ", who.verb(turn.seat, "discard "), chip(turn.discard))
    return line + "."


def _showdown(scene: Scene, ending: HandResult, who: Company) -> Iterator[Text]:
    """Tell who went out, what was laid off, and who scores what."""
    if ending.outcome == "void":
        yield Text("The hand is void. Nobody scores, and the same two play again.", LOUD)
        return
    knocker = ending.knocker
    if knocker is not None:  # a record may have only the score
        defender = scene.dealer if knocker == scene.first else scene.first
        yield Text(who.does(knocker, "go gin" if ending.is_gin else "knock") + ".")
        for seat in (defender, knocker):
            if laid_off := scene.holdings[seat].laid_off:
                yield Text.assemble(who.does(seat, "lay off "), chips(laid_off), ".")
    if ending.winner is None:  # and it may stop before the score
        return

    arithmetic = f"{_sum(scene, ending)} = " if ending.has_showdown else ""
    sentence = who.does(ending.winner, f"score {arithmetic}{ending.points}.")
    if ending.outcome == "undercut":
        sentence = f"Undercut! {sentence}"
    yield Text(sentence, LOUD)
    if ending.final_scores:  # only the hand that ends the game has these
        yield Text(who.does(ending.winner, "win the game."), LOUD)


def _sum(scene: Scene, ending: HandResult) -> str:
    """Write out how a hand's points come about, as in "(12 − 4 + 25 bonus) × 2"."""
    less, more = sorted(holding.deadwood or 0 for holding in scene.holdings.values())
    terms = str(more) if ending.outcome == "gin" else f"{more} − {less}"
    bonus = ending.points // scene.multiplier - (more - less)
    if bonus:
        terms += f" + {bonus} bonus"
    return f"({terms}) × {scene.multiplier}" if scene.multiplier > 1 else terms


def payments(owing: Iterable[Payment], who: Company) -> str:
    """Say who pays whom, with a sentence for each payment."""
    return " ".join(
        who.does(payer, f"pay {who.as_object(payee)} {points}.") for payer, payee, points in owing
    )


def scores_text(scene: Scene, who: Company, target: object) -> Text:
    """List the scores, with the bonuses once the game is won, and say who sits out."""
    final = scene.ending.final_scores if scene.ending else None
    lines = [Text("With bonuses" if final else f"Scores, to {target}", FAINT)]
    for name, score in zip(who.names, final or scene.scores, strict=True):
        lines.append(Text.assemble(set_cell_size(name, NAME_WIDTH), (f"{score:5}", "bold")))
    for seat in range(len(who.names)):
        if seat not in scene.holdings:
            lines.append(Text(who.does(seat, "rest"), FAINT))
    return Text("\n").join(lines)


def worth(value: float, objective: ObjectiveName) -> str:
    """Write a chance of winning the game, or else net points."""
    return f"{value:.1%}" if objective == "wins" else f"{value:+z.1f}"


def counted(number: int, thing: str) -> str:
    """Write "no moves", "1 move" or "2 moves"."""
    if number == 1:
        return f"1 {thing}"
    return f"{number or 'no'} {thing}s"

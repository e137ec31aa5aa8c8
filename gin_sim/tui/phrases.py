"""What has happened at the table, in a card player's words. Names are only ever text."""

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
COMPILING = "The first time, compiling takes a minute or so."


def _cut(name: str, width: int) -> str:
    return name if cell_len(name) <= width else set_cell_size(name, width - 1) + "…"


class Company:
    """The players by seat, under names that fit the screen and differ."""

    def __init__(self, names: Sequence[str], you: int | None = None) -> None:
        short = [_cut(printable(name).replace("\n", " "), NAME_WIDTH) for name in names]
        alike, seen = Counter(short), Counter[str]()
        self.you, self.names = you, list[str]()
        for seat, name in enumerate(short):
            seen[name] += seat != you
            is_own = alike[name] == 1 or seat == you
            self.names.append(name if is_own else f"{_cut(name, NAME_WIDTH - 2)} {seen[name]}")

    def as_object(self, seat: int) -> str:
        """Return a player's name as it stands after a verb."""
        return "you" if seat == self.you else self.names[seat]

    def verb(self, seat: int, words: str) -> str:
        """`words` are as for you, and begin with the verb."""
        first, space, rest = words.partition(" ")
        ending = "" if seat == self.you else "es" if first in ("go", "pass") else "s"
        return first + ending + space + rest

    def does(self, seat: int, words: str) -> str:
        return f"{self.names[seat]} {self.verb(seat, words)}"


def _turn(turn: ShownTurn, who: Company) -> Text:
    if turn.source == "pass":
        return Text.assemble(who.does(turn.seat, "pass "), chip(turn.drew), ".")
    line = Text(who.does(turn.seat, "take " if turn.source == "pile" else "draw "))
    line.append(chip(turn.drew) if turn.drew else "from the stock")
    if turn.discard:
        line += Text.assemble(" and ", who.verb(turn.seat, "discard "), chip(turn.discard))
    return line + "."


def _showdown(scene: Scene, ending: HandResult, who: Company) -> Iterator[Text]:
    if ending.knocker is None or ending.winner is None:
        yield Text("The hand is void. Nobody scores, and the same two play again.", f"bold {GOLD}")
        return
    knocker, defender = ending.knocker, scene.first + scene.dealer - ending.knocker
    yield Text(who.does(knocker, "go gin" if ending.outcome == "gin" else "knock") + ".")
    for seat in (defender, knocker):
        if laid_off := scene.holdings[seat].laid_off:
            yield Text.assemble(who.does(seat, "lay off "), chips(laid_off), ".")

    less, more = sorted(holding.deadwood or 0 for holding in scene.holdings.values())
    bonus = ending.points // scene.multiplier - (more - less)
    terms = f"{more}" + f" − {less}" * (ending.outcome != "gin") + f" + {bonus} bonus" * bool(bonus)
    terms = f"({terms}) × {scene.multiplier}" if scene.multiplier > 1 else terms
    scores = who.does(ending.winner, f"score {terms} = {ending.points}.")
    yield Text("Undercut! " * (ending.outcome == "undercut") + scores, f"bold {GOLD}")
    if ending.final_scores:
        yield Text(who.does(ending.winner, "win the game."), f"bold {GOLD}")


def story(scene: Scene, who: Company) -> list[Text]:
    """The hand so far. The last turn stands out."""
    first = "you" if scene.first == who.you else who.names[scene.first]
    lines = [Text(who.does(scene.dealer, f"deal to {first}."))]
    lines += (_turn(turn, who) for turn in scene.turns)
    for line in lines[:-1]:
        line.stylize_before(FAINT)
    return [*lines, *(_showdown(scene, scene.ending, who) if scene.ending else ())]


def payments(owing: Iterable[Payment], who: Company) -> str:
    """Say who pays whom, with a sentence for each payment."""
    return " ".join(
        who.does(payer, f"pay {who.as_object(payee)} {points}.") for payer, payee, points in owing
    )


def scores_text(scene: Scene, who: Company, target: object) -> Text:
    final = scene.ending.final_scores if scene.ending else None
    lines = [Text("With bonuses" if final else f"Scores, to {target}", FAINT)]
    for name, score in zip(who.names, final or scene.scores, strict=True):
        lines.append(Text.assemble(set_cell_size(name, NAME_WIDTH), (f"{score:5}", "bold")))
    for seat in set(range(len(who.names))) - scene.holdings.keys():
        lines.append(Text(who.does(seat, "rest"), FAINT))
    return Text("\n").join(lines)


def worth(value: float, objective: ObjectiveName) -> str:
    return f"{value:.1%}" if objective == "wins" else f"{value:+z.1f}"


def counted(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'s' * (number != 1)}"

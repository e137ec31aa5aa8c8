"""`advise`: rank the moves of a position, by playing each out in many imagined deals.

The *judge* does the ranking. It first watches the opponent's strategy play, to learn which hands
that strategy holds in positions like the user's. A *rule book* has the value of every rule.
"""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NotRequired, TypedDict, Unpack

from gin_sim.commands.position import read_position
from gin_sim.request.defaults import ADVICE_SAMPLES
from gin_sim.request.judge_request import new_judge, read_samples
from gin_sim.request.named_move import NamedMove, first_that_fits, read_move
from gin_sim.request.options import RuleChanges, RulesSource, free_folder, read_objective, read_seed
from gin_sim.request.remembered_hand import Remembered
from gin_sim.request.specs import Spec, listed
from gin_sim.simulator.files import write_file
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.comparisons import compare, with_equals
from gin_sim.simulator.methods.advice.judge import STRONG_PLAYER, Judge
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import AdvisedMove, Ranking
from gin_sim.simulator.notation import GivenCard, GivenCards, card_names
from gin_sim.simulator.notes import note
from gin_sim.simulator.store.folder import claimed

LONG_WAIT = 60  # seconds, above which the user is told before the work begins

UNUSUAL_RULES = "The game is Cutthroat. For ordinary two-handed gin, add --rules standard."


class WhyNot(TypedDict):
    """A move that the user named, set against the best one in fresh deals."""

    move: str
    """The move that you named."""
    compared_with: str | None
    """The best move, or null if you named that."""
    contender: bool
    """Whether yours cannot be told from the best."""
    behind: float
    """The best move's lead over it, in fresh deals."""
    behind_low: float
    behind_high: float
    reasons: list[str]
    """Sentences that tell the two moves apart."""


class Advice(TypedDict):
    """What `gin-sim advise --format json` prints. The moves are listed best first."""

    seed: int
    """The seed."""
    samples: int
    """The deals that were asked for."""
    objective: ObjectiveName
    """`wins` or `points`."""
    against: list[str]
    """Whom you are playing."""
    hand: list[str]
    """Your cards."""
    assumed: list[str]
    """Sentences on what was assumed, as you did not tell it."""
    warnings: list[str]
    """Sentences on why the figures may be off."""
    opponent_cards: dict[str, float]
    """For each unseen card, the chance that the opponent holds it, likeliest first."""
    draws: list[AdvisedMove]
    """The draws, best first."""
    discards: list[AdvisedMove]
    """The discards, best first. Beside `draws`, they are those after taking the top card."""
    knocks: list[AdvisedMove]
    """Knocking and playing on, best first."""
    rules: RuleBook
    """Every rule's value, by name."""
    why_not: NotRequired[WhyNot]
    """Only with `--why-not`."""
    report: NotRequired[str]
    """Only with `--out`: the path of the page."""


def advise(
    cards: GivenCards | None = None,
    *,
    record: str | PathLike[str] | None = None,
    against: Spec | Sequence[Spec] | None = None,
    objective: str = "wins",
    why_not: GivenCard | None = None,
    out: str | PathLike[str] | None = None,
    samples: int | str = ADVICE_SAMPLES,
    seed: int | str | None = None,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    **remembered: Unpack[Remembered],
) -> Advice:
    """Rank the moves in a hand that you are playing, and say why.

    Ten cards with `top` ask what to draw, eleven what to discard, and ten with no `top` whether to
    knock. Cards may be text such as "As 2s", a list, or a set from `gin_sim.cards`.

    Args:
        cards: Your hand.
        record: In place of the cards, a record's file or text. The advice is for where it stops.
        against: The SPEC of your opponent, or a list of it and the resting player's. The
            default is "master".
        objective: Rank by "wins", the chance in the game, or by net "points".
        why_not: A move to set the best one against: a card, or "take", "draw", "knock" or "wait".
        out: A folder in which to save the advice as a page.
        samples: The deals to imagine. Four times as many halve the intervals.
        seed: Gives the same numbers again. The default is random.
        rules: A preset's name, a TOML file or a dict. The default is "cutthroat".
        rule: Changes to the rules, such as {"target": 150} or ["target=150"].
        **remembered: Any of the keywords below.
        top: The top discard.
        taken: Which of your eleven cards you just took from the pile.
        dead: The cards buried in the pile.
        took: What the opponent took from the pile and still has.
        threw: What the opponent has discarded.
        upcard: The first upcard, where the rules need it.
        turn: Your own turn in this hand, from 1.
        stock: The number of cards left in the stock.
        dealer: 0 if you dealt, 1 if the opponent did.
        scores: Yours, the opponent's and the resting player's.
        boxes: The hands that each has won, in the same order.

    Example:
        >>> import gin_sim
        >>> advice = gin_sim.advise("As 2s 3s 9h 9d 9c Jc Qc Kc Kd", top="4s", samples=50)
        >>> advice["draws"][0]["move"], advice["discards"][0]["move"]
        ('take 4s', 'discard Kd and go gin')
    """
    goal = read_objective(objective)
    deals = read_samples(samples)
    fixed_seed = read_seed(seed)
    position, book = read_position(cards, remembered, record, rules, rule)
    named_move = None if why_not is None else read_move(why_not, position.view)
    folder = free_folder(out)
    rivals = () if against is None else listed(against)  # with none, the judge takes the default
    judge = new_judge(book, rivals, objective=goal, samples=deals, seed=fixed_seed)
    _users_stand_in, *other_players = judge.seated.table.players
    names = [player.name for player in other_players]  # the opponent's, then any resting player's
    distinct_names = dict.fromkeys(names)
    opponents = " and ".join(distinct_names)
    _warn_of_long_wait(judge, opponents)

    assumed = [*position.assumed, *_assumed(position, opponents, goal)]
    if rules is None and record is None:
        assumed.insert(0, UNUSUAL_RULES)

    ranking = judge.rank(position)
    advice: Advice = {
        "seed": fixed_seed,
        "samples": judge.samples,
        "objective": goal,
        "against": names,
        "hand": card_names(position.view.hand),
        "assumed": assumed,
        "warnings": [ranking.doubt] if ranking.doubt else [],
        "opponent_cards": ranking.opponent_cards,
        "draws": _moves(ranking, "draws"),
        "discards": _moves(ranking, "discards"),
        "knocks": _moves(ranking, "knocks"),
        "rules": book,
    }
    if named_move is not None:
        advice["why_not"] = _why_not(named_move, ranking, position, judge)
    if folder:
        advice["report"] = _save_page(advice, position, folder)
    return advice


def _why_not(named: NamedMove, ranking: Ranking, position: Position, judge: Judge) -> WhyNot:
    """Price the best line that fits a named move, as a review would if it were played."""
    # The questions come in order, so a bare "take" finds the take before any discard after it.
    moves = [move for question in ranking.questions.values() for move in question]
    lines = [move.line._replace(name=move.figures["move"]) for move in moves]
    best_line = lines[0]
    line = first_that_fits(named, lines, position.view)

    if line.moves == best_line.moves:
        return WhyNot(
            move=line.name,
            compared_with=None,
            contender=True,
            behind=0.0,
            behind_low=0.0,
            behind_high=0.0,
            reasons=[],
        )
    if line.question == best_line.question:  # Two takes are told apart by their discards.
        best_line = ranking.moves[0].line
    best, other = judge.closer_look(position, best_line, line)
    return WhyNot(
        move=line.name,
        compared_with=best_line.name,
        contender=other.figures["contender"],
        behind=other.figures["behind"],
        behind_low=other.figures["behind_low"],
        behind_high=other.figures["behind_high"],
        reasons=compare(
            with_equals(best, other, ranking.questions), other, position, judge.opponent
        ),
    )


def _save_page(advice: Advice, position: Position, out: Path) -> str:
    """Write the advice as a page in a folder, and return the page's path."""
    from gin_sim.reports.advice_page import page  # Most advice needs no templates.

    with claimed(out, "advise") as folder:
        report = folder / "report.html"
        write_file(report, page(dict(advice), position).encode())
    return str(report)


def _warn_of_long_wait(judge: Judge, opponents: str) -> None:
    seconds = judge.seconds_needed()
    if seconds > LONG_WAIT:
        note(
            f"Watching {opponents} play will take about {seconds / 60:.0f} min of processor time. "
            "Fewer --samples are quicker, and so is a fast stand-in such as expert."
        )


def _moves(ranking: Ranking, question: str) -> list[AdvisedMove]:
    return [move.figures for move in ranking.questions.get(question, ())]


def _assumed(position: Position, opponents: str, objective: ObjectiveName) -> Iterator[str]:
    """Yield what the judge assumes, beyond what was assumed in reading the position."""
    view = position.view
    boxes_matter = objective == "points" and view.rules.box_bonus
    boxes_are_missing = view.scores.any() and not any(position.boxes)
    if boxes_matter and boxes_are_missing:
        yield "The hands won so far earn no box bonus (--boxes)."
    yield f"You play on as `{STRONG_PLAYER}` does, against {opponents} (--against)."

"""Are the reasons true, and do they tell two moves apart? For docs/evidence.md.

Each player plays whole games against `master`. Wherever `master` would have moved otherwise, the
judge sets the two moves against each other, and the player's is a mistake if it is clearly the
worse. The sentences go to tests/support/fact_checker.py, which shares no code with the reasons.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import click

import gin_sim
from benchmarks.decisions import positions
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.simulator.engine.step import choose_move
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.job.rulebook import RuleBook, preset
from gin_sim.simulator.methods.advice.comparisons import with_equals
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.methods.advice.reasons import reasons
from gin_sim.simulator.plugins.python_view import python_view
from tests.support import fact_checker

PLAYERS = ("simple", "greedy", "expert")
PRESETS = ("cutthroat", "eaai", "oklahoma")
FAULTS = ("false", "true of both moves", "not understood")


class Case(NamedTuple):
    """A mistake, and the move that was better."""

    rules: RuleBook
    position: Position
    better: Ranked
    worse: Ranked


def mistakes(player: str, rules: RuleBook, seed: int, samples: int) -> Iterator[Case]:
    """Yield a player's mistakes, in the order in which it makes them."""
    specs = [player, "master", "master"][: int(rules["players"])]
    seated = seat_table(specs, {"rules": rules, "seed": seed})
    judge = new_judge(rules, samples=samples, seed=seed, workers=1)
    for position in positions(seated, Phase.OFFER, Phase.DRAW, Phase.DISCARD, Phase.KNOCK):
        move = int(choose_move(seated.game))
        masters_move = int(gin_sim.ask("master", python_view(position.view)))
        if move == masters_move:
            continue
        ranking = judge.rank(position, among=(move, masters_move))
        ranked = ranking.moves
        played = next(line for line in ranked if line.line.moves[0] == move)
        if not played.figures["contender"]:
            yield Case(rules, position, with_equals(ranked[0], played, ranking.questions), played)


def _as_text(case: Case) -> Any:
    """Return what the player saw, as the checker takes it."""
    view = case.position.view

    def names(cards: int) -> frozenset[str]:
        return frozenset(gin_sim.card_names(cards))

    is_on_offer = view.phase in (Phase.OFFER, Phase.DRAW)
    return fact_checker.Table(
        hand=names(view.hand),
        top=gin_sim.card_name(view.top_discard) if is_on_offer else None,
        taken=gin_sim.card_name(view.taken) if view.taken != gin_sim.NO_CARD else None,
        is_upcard_offer=view.phase == Phase.OFFER,
        is_dealer=view.dealer == view.seat,
        unseen=names(case.position.unseen),
        dead=names(view.dead),
        holds=names(view.opponent_holds),
        threw=names(view.opponent_threw),
        refused=names(view.opponent_refused),
        turn=int(view.turn),
        stock=int(view.stock_size),
        limit=int(view.knock_limit),
        multiplier=int(view.multiplier),
        my_score=int(view.scores[view.seat]),
        their_score=int(view.scores[view.opponent]),
        rules=case.rules,
    )


def _deals(move: Ranked) -> list[fact_checker.Deal]:
    """Return a move's play-outs, as the checker takes them."""
    columns = [move.tales[field].tolist() for field in fact_checker.Deal._fields]
    return list(map(fact_checker.Deal, *columns))


def check(case: Case, sentences: list[str]) -> tuple[list[tuple[str, str]], bool]:
    """Return the faults in a mistake's sentences, and whether any gives a reason in cards."""
    moves = [
        (move.line.name, move.figures, _deals(move), gin_sim.card_names(move.as_good))
        for move in (case.better, case.worse)
    ]
    return fact_checker.check(sentences, _as_text(case), *moves)


def explained(case: Case) -> list[str]:
    return reasons(case.better, case.worse, case.position, fact_checker.OPPONENT)


@click.command(help=__doc__)
@click.option("--each", default=112, show_default=True, help="Mistakes of a player, by preset.")
@click.option("--samples", default=600, show_default=True)
@click.option("--seed", default=8500, show_default=True, help="Of the first table.")
def main(each: int, samples: int, seed: int) -> None:
    totals = Counter[str]()
    for number, (rules, player) in enumerate(itertools.product(PRESETS, PLAYERS)):
        counts = Counter[str]()
        cases = mistakes(player, preset(rules), seed + number, samples)
        for case in itertools.islice(cases, each):
            sentences = explained(case)
            faults, is_in_cards = check(case, sentences)
            counts.update(mistakes=1, sentences=len(sentences), in_cards=is_in_cards)
            for fault, sentence in faults:
                counts[fault] += 1
                click.echo(f"  {fault}: {sentence}")
        click.echo(f"{player}, {rules}: {_summary(counts)}")
        totals += counts
    click.echo(f"In all: {_summary(totals)}")


def _summary(counts: Counter[str]) -> str:
    share = counts["in_cards"] / counts["mistakes"]
    faults = ", ".join(f"{counts[fault]} {fault}" for fault in FAULTS)
    return (
        f"{counts['in_cards']} of {counts['mistakes']} mistakes have a reason in cards "
        f"({share:.1%}). Of {counts['sentences']} sentences: {faults}"
    )


if __name__ == "__main__":
    main()

"""How many of a player's moves does a review call mistakes?

It also puts two blunders to the review, wherever the player's hand allows them.
"""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import gin_sim
from gin_sim.matches.match import Match
from gin_sim.matches.saved_match import Opponent, SavedMatch
from gin_sim.player import LoadedPlayer
from gin_sim.request.defaults import OPPONENT
from gin_sim.request.judge_request import new_judge
from gin_sim.simulator.job.rulebook import preset


def blunders(view: gin_sim.View) -> dict[str, int]:
    if view.phase != gin_sim.Phase.DISCARD:
        return {}
    legal = view.hand & ~gin_sim.bit(view.taken)
    left = {card: gin_sim.deadwood(view.hand ^ 1 << card) for card in gin_sim.each(legal)}
    if view.deadwood == 0:
        return {"passing up gin": min(filter(left.get, left), key=left.__getitem__)}
    threes = sum(meld for meld in gin_sim.melds(view.hand) if gin_sim.count(meld) == 3)
    return {"breaking a meld": min(gin_sim.each(threes & legal))} if threes & legal else {}


@click.command(help=__doc__)
@click.option("--player", default=OPPONENT, show_default=True, help="In all three seats.")
@click.option("--games", default=3, show_default=True)
@click.option("--seed", default=505, show_default=True, help="Of the first game.")
def main(player: str, games: int, seed: int) -> None:
    rules, prices = preset("cutthroat"), defaultdict(list)
    judge = new_judge(rules, [player], workers=1)
    for number in range(seed, seed + games):
        rivals = [Opponent(player, player)] * 2
        saved = SavedMatch(rules=rules, seed=number, objective="wins", opponents=rivals)
        with TemporaryDirectory() as folder:
            match = Match(saved, Path(folder), [LoadedPlayer(player)] * 2)
            while not match.over:
                if decision := match.decision():
                    match.answer(gin_sim.ask(player, decision.view))
                match.let_others_play(match.hand)
        for decision in match.your_decisions:
            position = decision.position
            for kind, move in ({"its own moves": decision.move} | blunders(decision.view)).items():
                mistake = judge.judgement(position, move or 0).mistake
                prices[kind].append(100 * mistake.price if mistake else 0)
    for kind, found in prices.items():
        marked = " ".join(f"{price:.1f}" for price in sorted(found) if price)
        click.echo(f"{kind}: {len(marked.split())} of {len(found)} marked, at {marked}")
        click.echo(f"  {sum(price >= 1 for price in found)} of them at a point or more")


if __name__ == "__main__":
    main()

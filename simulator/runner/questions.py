"""The question that a game stands at: whose it is, and the position, for messages."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from gin_sim.simulator.engine.state import CALLS, decision_number
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.job.command_lines import replay_command
from gin_sim.simulator.job.manifest import Player
from gin_sim.simulator.notation import card_name, spelled
from gin_sim.simulator.runner.seated_table import SeatedTable


class Question(NamedTuple):
    seat: int
    place: int  # among the table's players
    player: Player
    decision: str
    function: Callable[..., Any]
    position: list[str]
    how_to_replay: list[str]


def moment_of(seated: SeatedTable) -> Hashable | None:
    """It changes with each decision, and is None while no player is deciding."""
    game, hand = seated.game, seated.game.hand
    if hand.first == hand.dealer or (hand.phase == Phase.OVER and not game.being_told):
        return None
    cards = hand.first_cards, hand.dead, hand.turn_count
    return game.sheet.number, game.sheet.hands, cards, hand.phase, hand.mover, game.being_told


def question_at(seated: SeatedTable) -> Question:
    game: Any = seated.game
    hand, is_over, number = game.hand, bool(game.being_told), int(game.sheet.number)
    at = int(game.being_told - 1 if is_over else hand.mover)
    seat, place = game["seats"][at], int(game.sheet.players[at])
    when = "after the hand" if is_over else f"own turn {seat['turn']}"
    position = [
        f"Game {number}, hand {game.sheet.hands + (not is_over)}, seat {at}, {when}:",
        f"  hand         {spelled(int(seat['cards']))} (deadwood {seat['deadwood']})",
        f"  top discard  {card_name(hand.top_discard)}",
        f"  just drawn   {card_name(hand.drawn)}" + (" from the pile" if hand.taken >= 0 else ""),
        f"  stock        {hand.stock.left} cards",
        f"  scores       {', '.join(map(str, game.sheet.scores[: seated.job.seats]))}",
    ]
    command = replay_command(seated.job, seated.seed, seated.table, number)
    again = ["To play that game again (--python allows print and breakpoints):", f"  {command}"]
    again *= seated.is_replayable

    player = seated.table.players[place]
    codes, decision = (
        seated.strategies[player.strategy].decisions,
        CALLS[decision_number(hand.phase)],
    )
    if decision not in codes:  # a watcher has looked just as the hand ended
        decision = "knock"
    return Question(
        at, place, player, decision, codes[decision].functions[decision], position, again
    )

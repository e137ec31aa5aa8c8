"""When a strategy fails in play: who, where, in what position, and how to see it again."""

from typing import Any

from gin_sim.simulator.driver.commands import replay_command
from gin_sim.simulator.driver.tables import SeatedTable
from gin_sim.simulator.engine.hand import IllegalDiscard
from gin_sim.simulator.engine.position import DECISIONS, decision_number
from gin_sim.simulator.errors import JobFailed
from gin_sim.simulator.notation import card_name, spelled
from gin_sim.simulator.plugins.mistakes import authors_frames, described, place


def explain(error: BaseException, seated: SeatedTable) -> JobFailed:
    game: Any = seated.game
    number, hand, seat = int(game.sheet.number), game.hand, game["seats"][game.hand.mover]
    index = int(game.sheet.players[hand.mover])
    player = seated.table.players[index]
    decision = DECISIONS[decision_number(hand.phase)]
    code = seated.strategies[player.strategy].decisions[decision].functions[decision].__code__

    position = [
        f"Game {number}, hand {game.sheet.hands + 1}, seat {hand.mover}, own turn {seat['turn']}:",
        f"  hand         {spelled(int(seat['cards']))} (deadwood {seat['deadwood']})",
        f"  top discard  {card_name(hand.top_discard)}",
        f"  just drawn   {card_name(hand.drawn)}" + (" from the pile" if hand.taken >= 0 else ""),
        f"  stock        {hand.stock.left} cards",
        f"  scores       {', '.join(map(str, game.sheet.scores[: seated.job.seats]))}",
    ]
    places = [place(code.co_filename, code.co_firstlineno)]
    if isinstance(error, IllegalDiscard):
        problem = _illegal_discard(error.args[0], hand.taken)
    else:
        error = _with_lines(error, seated, index, number)
        frames = authors_frames(error, code.co_filename)[-4:]
        places = [place(frame.filename, frame.lineno or 1) for frame in frames] or places
        problem = described(error)
    command = replay_command(seated.job, seated.seed, seated.table, number)
    headline = f"The strategy {player.name} failed in {decision}, so the job has stopped."
    again = ["To play that game again (--python allows print and breakpoints):", f"  {command}"]
    return JobFailed("\n".join([headline, *places, problem, *position, *again]))


def _illegal_discard(card: int, taken: int) -> str:
    name = card_name(card)
    if name == "none":
        return f"It discarded {card}, which is no card. Return one of each(view.hand)."
    why = "it had just taken from the pile" if card == taken else "it does not hold"
    return f"It discarded {name}, which {why}."


def _with_lines(
    error: BaseException, seated: SeatedTable, player: int, number: int
) -> BaseException:
    """Compiled errors carry no line, so play the game again with that player in Python."""
    if seated.job.python:
        return error
    seated.seat(player, python=True)
    try:
        seated.play(range(number, number + 1))
    except Exception as again:
        return again
    return error

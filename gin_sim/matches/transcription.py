"""Write a hand of a record as a transcript, which is the form in which `replay` gives every game.

A *record* is a game that was written down, and a *statement* is one thing that happened in it. The
cards come from the statements and not from the engine, whose hidden ones are made up.
"""

from collections.abc import Iterable, Sequence
from typing import cast

from gin_sim.matches.board import Board
from gin_sim.request.statements import Statement, Verb
from gin_sim.simulator.engine.cards import HAND_SIZE, Cards
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.history.transcripts import (
    FORGOTTEN,
    HandTranscript,
    TurnTranscript,
    seat_or_none,
    showdown_transcript,
)
from gin_sim.simulator.notation import card_names


def transcribe(
    statements: Sequence[Statement], board: Board, going_out: Statement | None
) -> HandTranscript:
    """Return the hand that has just been played on the board, from these statements."""
    first, dealer = board.playing
    upcards = [_card(statement) for statement in statements if statement.verb == Verb.TURNS_UP]
    hand: HandTranscript = {
        "first": board.seat_of(first),
        "dealer": board.seat_of(dealer),
        "first_cards": _dealt(statements, first),
        "dealer_cards": _dealt(statements, dealer),
        "upcard": upcards[0] if upcards else None,
        "turns": _turns(statements, board),
        "winner": seat_or_none(board.hand.winner),
        "outcome": "unfinished",
        "points": int(board.hand.showdown.points),
        "knocker_melds": [],
    }
    _add_passes(hand, statements, dealer)
    if hand["winner"] is not None:
        outcome = Outcome(board.hand.showdown.outcome).name.lower()
        hand["outcome"] = outcome if going_out else "unknown"  # type: ignore[typeddict-item]
    elif board.hand.phase == Phase.OVER and not going_out:
        hand["outcome"] = "void"
    return _with_showdown(hand, statements, board, going_out) if going_out else hand


def _card(statement: Statement) -> str:
    return card_names(statement.cards)[0] if statement.cards else FORGOTTEN


def _padded(known: Cards, size: int) -> list[str]:
    """List a hand of this size: its known cards, and then a `?` for each of the others."""
    return card_names(known) + [FORGOTTEN] * (size - known.bit_count())


def _dealt(statements: Iterable[Statement], player: int) -> list[str]:
    """List the cards that a player was dealt, or none if the record does not speak of them."""
    holdings = [it.cards for it in statements if it.verb == Verb.HOLDS and it.player == player]
    known = 0
    for cards in holdings:
        known |= cards
    return _padded(known, HAND_SIZE) if holdings else []


def _turns(statements: Iterable[Statement], board: Board) -> list[TurnTranscript]:
    turns: list[TurnTranscript] = []
    for statement in statements:
        if statement.verb in (Verb.DRAWS, Verb.TAKES):
            turns.append(
                {
                    "seat": board.seat_of(statement.player),
                    "from": "stock" if statement.verb == Verb.DRAWS else "pile",
                    "drew": _card(statement),
                    "discard": None,
                }
            )
        elif statement.verb == Verb.DISCARDS:
            turns[-1]["discard"] = _card(statement)
            if statement.throws_drawn and not statement.cards:
                turns[-1]["threw_drawn"] = True
            elif statement.kept:
                turns[-1]["kept"] = card_names(statement.kept)
    return turns


def _add_passes(hand: HandTranscript, statements: Sequence[Statement], dealer: int) -> None:
    """Add the passes that no later turn implies."""
    moves = [it for it in statements if it.verb in (Verb.PASSES, Verb.DRAWS, Verb.TAKES)]
    if not moves or moves[-1].verb != Verb.PASSES:
        return
    if hand["turns"]:
        hand["last_discard_left"] = True
    else:
        hand["passes"] = 2 if moves[-1].player == dealer else len(moves)


def _with_showdown(
    hand: HandTranscript, statements: Sequence[Statement], board: Board, going_out: Statement
) -> HandTranscript:
    """Return the hand with who went out, and with as much as is known of the cards then."""
    knocker = board.seat_of(going_out.player)
    defender = board.seat_of(board.rival_of(going_out.player))
    tabled = board.hand.tabled  # which is empty, unless the engine has scored the two hands
    if not (tabled[knocker] and hand["turns"]):
        is_gin = going_out.verb != Verb.KNOCKS or hand["outcome"] == "gin"
        hand["going_out"] = {"seat": knocker, "gin": is_gin, "deadwood": going_out.deadwood}
    if tabled[knocker]:
        showdown = showdown_transcript(board.hand.showdown, tabled[knocker], tabled[defender])
        return cast(HandTranscript, {**hand, **showdown})

    showing = {it.player for it in statements if it.verb in (Verb.SHOWS, Verb.LAYS_OFF)}
    hand["shown"] = [
        {
            "seat": board.seat_of(player),
            "cards": _padded(board.cards.held[player], board.cards.size_of(player)),
        }
        for player in (going_out.player, board.rival_of(going_out.player))
        if player in showing
    ]
    return hand

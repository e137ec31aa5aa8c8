"""Hands and games as plain data, with cards by name: what `score` and `replay` print as JSON."""

from collections.abc import Iterator
from typing import Any

from gin_sim.simulator.driver.faults import explain
from gin_sim.simulator.driver.tables import SeatedTable
from gin_sim.simulator.driver.workers import on_a_thread
from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards
from gin_sim.simulator.engine.melds import split_melds
from gin_sim.simulator.engine.position import Hand
from gin_sim.simulator.engine.records import blanks
from gin_sim.simulator.engine.rules import MOST_HANDS, NOBODY, Outcome
from gin_sim.simulator.engine.showdown import Showdown, Spread
from gin_sim.simulator.notation import card_name, card_names

Transcript = dict[str, Any]


def _name(card: Card) -> str | None:
    return None if card == NO_CARD else card_name(int(card))


def _seat(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)


def _spread(who: str, spread: Spread, cards: Cards) -> Transcript:
    loose = cards & ~(spread.sets | spread.runs | spread.laid_off)
    return {
        f"{who}_melds": [card_names(meld) for meld in split_melds(spread.sets, spread.runs)],
        f"{who}_layoffs": card_names(spread.laid_off),
        f"{who}_unmelded": card_names(loose),
        f"{who}_deadwood": int(spread.deadwood),
    }


def showdown_transcript(showdown: Showdown, knocker: Cards, defender: Cards) -> Transcript:
    return (
        {"outcome": Outcome(showdown.outcome).name.lower(), "points": int(showdown.points)}
        | _spread("knocker", showdown.knocker, knocker)
        | _spread("defender", showdown.defender, defender)
    )


def _hand_transcript(hand: Hand) -> Transcript:
    transcript: Transcript = {
        "first": int(hand.first),
        "dealer": int(hand.dealer),
        "first_cards": card_names(hand.first_cards),
        "dealer_cards": card_names(hand.dealer_cards),
        "upcard": _name(hand.upcard),
        "turns": [
            {
                "seat": seat,
                "from": "stock" if taken == NO_CARD else "pile",
                "drew": _name(drew),
                "discard": _name(discard),
            }
            for seat, drew, taken, discard in hand.turns[: hand.turn_count].tolist()  # type: ignore[attr-defined]
        ],
        "winner": _seat(hand.winner),
    }
    if hand.winner == NOBODY:
        return transcript | {"outcome": "void", "points": 0, "knocker_melds": []}
    defender = hand.first + hand.dealer - hand.mover
    return transcript | showdown_transcript(
        hand.showdown, hand.tabled[hand.mover], hand.tabled[defender]
    )


def replay(seated: SeatedTable, games: range) -> Iterator[Transcript]:
    hands, seats = blanks(Hand, MOST_HANDS), seated.job.seats

    def play(number: int) -> None:
        try:
            seated.play(range(number, number + 1), hands=hands)
        except (Exception, SystemExit) as error:
            raise explain(error, seated) from None

    for number in games:
        on_a_thread(play, number).result()
        sheet = seated.game.sheet
        yield {
            "game": number,
            "players": [seated.table.players[player].name for player in sheet.players[:seats]],
            "seating": sheet.players[:seats].tolist(),
            "scores": sheet.scores[:seats].tolist(),
            "final_scores": sheet.final_scores[:seats].tolist(),
            "winner": _seat(sheet.winner),
            "hands": [_hand_transcript(hand) for hand in hands[: sheet.hands]],
        }

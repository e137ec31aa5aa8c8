"""Hands, showdowns and whole games in a card player's words."""

from collections.abc import Iterator

from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.history.transcripts import (
    HandTranscript,
    Score,
    ShowdownTranscript,
    Transcript,
)
from gin_sim.simulator.history.walk import events, scores_before
from gin_sim.simulator.notation import RANKS


def _listed(cards: list[str]) -> str:
    return " ".join(cards) or "none"


def _melds(melds: list[list[str]]) -> str:
    return "  ".join(f"[{_listed(meld)}]" for meld in melds) or "none"


def one_hand(hand: Score) -> Iterator[str]:
    if "discard" in hand:
        yield f"Discard   {hand['discard'] or 'nothing: big gin'}"
    yield f"Melds     {_melds(hand['melds'])}"
    yield f"Deadwood  {hand['deadwood']} " + (
        f"({_listed(hand['unmelded'])})" if hand["deadwood"] else "(gin)"
    )


def _continues(card: str, meld: list[str]) -> int | None:
    """Where in a run the card goes, if it fits."""
    if card[1] == meld[0][1] == meld[1][1]:
        rank = RANKS.index(card[0])
        return {RANKS.index(meld[0][0]) - 1: 0, RANKS.index(meld[-1][0]) + 1: len(meld)}.get(rank)
    return None


def _layoffs(cards: list[str], table: list[list[str]]) -> Iterator[str]:
    """Which meld each card goes on, in an order that can be played. It extends `table`."""
    left = list(cards)
    while left:
        fits = [(card, meld, _continues(card, meld)) for card in left for meld in table]
        on_runs = [(card, meld, at) for card, meld, at in fits if at is not None]
        on_sets = [(card, meld, 3) for card, meld, _ in fits if card[0] == meld[0][0] == meld[1][0]]
        card, meld, at = (on_runs + on_sets)[0]
        yield f"{card} on [{_listed(meld)}]"
        meld.insert(at, card)
        left.remove(card)


def showdown(hand: ShowdownTranscript, knocker: str, defender: str) -> Iterator[str]:
    yield f"{knocker} melds {_melds(hand['knocker_melds'])}"
    yield f"{defender} melds {_melds(hand['defender_melds'])}"
    table = [list(meld) for meld in hand["knocker_melds"]]
    for layoff in _layoffs(hand["defender_layoffs"], table):
        yield f"{defender} lays off {layoff}"
    table += [list(meld) for meld in hand["defender_melds"]]
    for layoff in _layoffs(hand["knocker_layoffs"], table):
        yield f"{knocker} lays off {layoff}"
    for name, deadwood, loose in (
        (knocker, hand["knocker_deadwood"], hand["knocker_unmelded"]),
        (defender, hand["defender_deadwood"], hand["defender_unmelded"]),
    ):
        yield f"{name} has deadwood {deadwood} ({_listed(loose)})"
    winner = defender if hand["outcome"] == "undercut" else knocker
    yield f"{hand['outcome'].capitalize()}: {winner} scores {hand['points']}"


def _turns(hand: HandTranscript, names: list[str]) -> Iterator[str]:
    ending = {"void": "", "gin": " and goes gin"}.get(hand["outcome"], " and knocks")
    turns, left = enumerate(hand["turns"], 1), 0
    if hand["upcard"]:
        yield f"{hand['upcard']} is turned up"
    for seat, kind, card, stock, _ in events(hand):
        last_discard, left = " (the last discard)" if left == STOCK_FLOOR else "", stock
        if kind == "pass":
            yield f"{names[seat]} {f'leaves {card}{last_discard}' if last_discard else 'passes'}"
        elif kind != "discard":
            number, turn = next(turns)
            drawing = f"{'takes' if kind == 'pile' else 'draws'} {card}{last_discard}"
            throwing = f"discards {turn['discard']}" if turn["discard"] else "melds all eleven"
            end = ending if number == len(hand["turns"]) else ""
            yield f"{number:2}. {names[seat]} {drawing}, {throwing}{end}"


def game(transcript: Transcript) -> Iterator[str]:
    names = [f"Seat {seat}" for seat in range(len(transcript["players"]))]
    yield f"Game {transcript['game']}"
    for name, player in zip(names, transcript["players"], strict=True):
        yield f"  {name} is {player}"

    scores = scores_before(transcript, 0)
    for number, hand in enumerate(transcript["hands"], 1):
        first, dealer = names[hand["first"]], names[hand["dealer"]]
        yield f"\nHand {number}: {dealer} deals to {first}"
        yield f"  {first} holds {_listed(hand['first_cards'])}"
        yield f"  {dealer} holds {_listed(hand['dealer_cards'])}"
        yield from (f"  {line}" for line in _turns(hand, names))
        if hand["winner"] is None:
            yield "  Void: nobody scores"
            continue
        order = (first, dealer) if hand["turns"][-1]["seat"] == hand["first"] else (dealer, first)
        yield from (f"  {line}" for line in showdown(hand, *order))
        scores[hand["winner"]] += hand["points"]
        yield f"  Scores: {', '.join(map(str, scores))}"

    if transcript["winner"] is None:
        yield "\nThe game is unfinished: nobody wins.\n"
    else:
        winner, final = transcript["winner"], ", ".join(map(str, transcript["final_scores"]))
        yield f"\n{names[winner]} ({transcript['players'][winner]}) wins. With bonuses: {final}\n"

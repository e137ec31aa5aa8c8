"""Hands, showdowns and whole games in a card player's words."""

import re
from collections.abc import Iterator, Sequence

from gin_sim.simulator.engine.rules import STOCK_FLOOR
from gin_sim.simulator.history.transcripts import (
    HandTranscript,
    Score,
    ShowdownTranscript,
    Transcript,
    spread_of,
)
from gin_sim.simulator.history.walk import events, scores_before
from gin_sim.simulator.job.rulebook import RuleBook, nearest_preset
from gin_sim.simulator.notation import RANKS, one_line, written

RECORD_TITLE = "# A gin-sim record"
RECORD_FORMAT = 1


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


def _play(hand: HandTranscript, names: list[str], mover: int | None = None) -> Iterator[str]:
    """From the cards that were dealt to the last turn. Any that are blank were not seen."""
    for role in "first", "dealer":
        if held := hand[f"{role}_cards"]:  # type: ignore[literal-required]
            yield f"{names[hand[role]]} holds {_listed(held)}"
    if hand["upcard"]:
        yield f"{hand['upcard']} is turned up"
    ending = " and goes gin" if hand["outcome"] == "gin" else " and knocks"
    turns, left = enumerate(hand["turns"], 1), 0
    for seat, kind, card, stock, _ in events(hand, mover):
        last_discard, left = " (the last discard)" if left == STOCK_FLOOR else "", stock
        if kind == "pass":
            yield f"{names[seat]} {f'leaves {card}{last_discard}' if last_discard else 'passes'}"
        elif kind != "discard":
            number, turn = next(turns)
            line = f"{'takes' if kind == 'pile' else 'draws'} {card}{last_discard}".rstrip()
            if turn["discard"]:
                line += f", discards {turn['discard']}"
            if number == len(hand["turns"]) and hand["winner"] is not None:
                line += ending if turn["discard"] else f", melds all eleven{ending}"
            yield f"{number:2}. {names[seat]} {line}"


def game(transcript: Transcript) -> Iterator[str]:
    names = [f"Seat {seat}" for seat in range(len(transcript["players"]))]
    yield f"Game {transcript['game']}"
    for name, player in zip(names, transcript["players"], strict=True):
        yield f"  {name} is {player}"

    scores = scores_before(transcript, 0)
    for number, hand in enumerate(transcript["hands"], 1):
        first, dealer = names[hand["first"]], names[hand["dealer"]]
        yield f"\nHand {number}: {dealer} deals to {first}"
        yield from (f"  {line}" for line in _play(hand, names))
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


def record_names(players: list[str], places: list[int]) -> list[str]:
    """By seat: all different, and with nothing that would end a name in a record."""
    names = [re.sub(r"(?i)\band\b", "&", re.sub(r"[\s,;#]+", " ", it)) for it in players]
    names = [one_line(name.strip()) or "Player" for name in names]
    while len(set(folded := [name.casefold() for name in names])) < len(names):
        names = [
            f"{name} {place + 1}" if folded.count(name.casefold()) > 1 else name
            for name, place in zip(names, places, strict=True)
        ]
    return names


def record(
    transcript: Transcript, rules: RuleBook, boxes: Sequence[int] = (), mover: int | None = None
) -> Iterator[str]:
    """The lines of a record. `boxes` are those at its start, by player, and `mover` is to move."""
    names = record_names(transcript["players"], transcript["seating"])
    seats = sorted(range(len(names)), key=transcript["seating"].__getitem__)
    (preset, changes), scores = nearest_preset(rules), scores_before(transcript, 0)
    yield f"{RECORD_TITLE}, format {RECORD_FORMAT}"
    yield f"rules {preset}"
    yield from (f"rule {key}={written(value)}" for key, value in changes.items())
    yield f"players {', '.join(names[seat] for seat in seats)}"
    for keyword, numbers in ("scores", [scores[seat] for seat in seats]), ("boxes", boxes):
        if any(numbers):
            yield f"{keyword} {', '.join(map(str, numbers))}"
    for hand in transcript["hands"]:
        yield f"\n{names[hand['dealer']]} deals to {names[hand['first']]}"
        yield from _play(hand, names, mover)
        if hand["winner"] is not None:
            knocker = hand["turns"][-1]["seat"]
            defender = hand["first"] + hand["dealer"] - knocker
            for seat, role in (knocker, "knocker"), (defender, "defender"):
                melds, laid_off, loose, _ = spread_of(hand, role)
                groups = filter(None, [*melds, laid_off, loose])
                yield f"{names[seat]} shows {'  '.join(map(_listed, groups))}"
            yield f"{names[hand['winner']]} scores {hand['points']}"
        elif hand["outcome"] == "void":
            yield "Nobody scores"

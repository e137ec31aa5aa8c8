"""An example of `explain` in words: all that the player saw, what it did, and what was better."""

from collections.abc import Iterator

from gin_sim.reports.study import Study
from gin_sim.simulator.notation import one_line
from gin_sim.simulator.stats.summaries import Row


def story(study: Study, example: Row) -> str:
    """Tell an example, with a line for each thing."""
    price = study.objective.lead(example | {"difference": example["price"]})
    is_whole = example["stock"] is not None  # release 1.2.0 kept only the player's own cards
    position = _whole_position(study, example) if is_whole else [_cards_alone(example)]
    return "\n".join(
        [
            f"Game {example['game']}, hand {example['hand']}, own turn {example['turn']}",
            *position,
            f"Played: {example['move']}. Better: {example['better']}, by {price}.",
            *map(one_line, example["reasons"]),
        ]
    )


def _cards_alone(example: Row) -> str:
    offered = f"; {example['top_discard']} on the pile" if example["decision"] == "draw" else ""
    return f"{' '.join(example['cards'])}{offered}"


def _whole_position(study: Study, example: Row) -> Iterator[str]:
    melds = [f"[{' '.join(meld)}]" for meld in example["melds"]]
    yield " ".join([*melds, *example["unmelded"]])
    yield f"{_this_turn(example)} The stock has {example['stock']}."
    if example["dead"]:
        yield f"Dead: {' '.join(example['dead'])}"
    moves = ("took", "refused", "threw")
    yield from _cards_by_verb("Opponent", example, "opponent", ("holds", *moves))
    yield from _cards_by_verb("Player", example, "own", moves)
    yield _stakes(study, example)


def _this_turn(example: Row) -> str:
    """Say what is on offer, or else what the player has drawn and thrown."""
    if example["decision"] == "draw":
        return f"{example['top_discard']} is on the pile."
    verb = "Took" if example["taken"] else "Drew"
    if example["decision"] == "knock":
        return f"{verb} {example['drawn']}, and threw {example['top_discard']}."
    return f"{verb} {example['drawn']}."


def _cards_by_verb(subject: str, example: Row, prefix: str, verbs: tuple[str, ...]) -> list[str]:
    """Return a line such as "Opponent took 7h; threw Kd 2c", or none if it has done nothing."""
    cards_of = {verb: example[f"{prefix}_{verb}"] for verb in verbs}
    clauses = [f"{verb} {' '.join(cards)}" for verb, cards in cards_of.items() if cards]
    return [f"{subject} {'; '.join(clauses)}"] if clauses else []


def _stakes(study: Study, example: Row) -> str:
    """Say who plays, how the game stands, and on what terms this hand is played."""
    place = example["opponent"]
    opponent = study.job.facing(study.job.entrants[0])[place]
    scores = example["scores"]
    sentences = [f"Score {scores[0]}, to {scores[place]} for {one_line(opponent.name)}."]
    sentences += [
        f"The third player has {score}."
        for other_place, score in enumerate(scores)
        if other_place not in (0, place)
    ]
    sentences.append("The player dealt." if example["is_dealer"] else "The opponent dealt.")
    if example["upcard"]:
        sentences.append(f"The upcard was {example['upcard']}.")
    sentences.append(f"The knock limit is {example['knock_limit']}.")
    if example["multiplier"] > 1:
        sentences.append("The points are doubled.")
    return " ".join(sentences)

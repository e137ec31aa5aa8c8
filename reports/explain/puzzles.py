"""The examples of `explain` as puzzles, with a theme for each kind of leak."""

from gin_sim.reports.puzzles.answers import answers_of, tap_of, with_mistake
from gin_sim.reports.puzzles.puzzle import Puzzle, Theme
from gin_sim.reports.puzzles.sights import Sight
from gin_sim.reports.study import Study
from gin_sim.reports.wording import price
from gin_sim.simulator.stats.summaries import Row

_ALSO_SEEN = (
    *("drawn", "taken", "stock", "dead", "knock_limit", "multiplier"),
    *("opponent_holds", "opponent_threw", "own_threw"),
)


def themes(study: Study) -> list[Theme]:
    """Return a theme for each kind of leak that has examples, the costliest first."""
    by_kind: dict[str, list[Puzzle]] = {}
    for example in study.summary["examples"]:
        by_kind.setdefault(example["kind"], []).append(_puzzle(study, example))
    return [Theme(kind.capitalize(), puzzles) for kind, puzzles in by_kind.items()]


def _puzzle(study: Study, example: Row) -> Puzzle:
    objective = study.objective.name
    ranking = [move | {"name": move["move"]} for move in example["ranking"] or ()]
    answers = with_mistake(answers_of(ranking, objective), example, objective)
    cost = price(example["price"], example["low"], example["high"], objective)
    verdict = f"Played: {example['move']}. Better: {example['better']}, by {cost}."
    if answers[0].tap != tap_of(example["better"]):
        verdict += f" The judge's own choice: {answers[0].name}."
    return Puzzle(
        title=_title(study, example),
        sight=_sight(study, example),
        answers=answers,
        verdict=verdict,
        objective=objective,
        played=example["move"],
        compared=example["move"],
        doubts=example["doubts"] or (),
    )


def _title(study: Study, example: Row) -> str:
    """Say where the example was, and against whom. The picture calls the players by their roles."""
    title = f"Game {example['game']}, hand {example['hand']}, turn {example['turn']}"
    if example["opponent"] is None:
        return title
    opponent = study.job.facing(study.job.entrants[0])[example["opponent"]]
    return f"{title}, against {opponent.name}"


def _sight(study: Study, example: Row) -> Sight:
    """Return what the player saw. Release 1.2.0 kept little more than the player's own cards."""
    roles = ["Player", "Other", "Other"][: len(example["scores"])]
    sight = Sight(
        decision=example["decision"],
        hand=example["cards"],
        player="Player",
        opponent="Opponent",
        scores=list(zip(roles, example["scores"], strict=True)),
        top_discard=example["top_discard"],
        may_draw="pass" not in (example["move"], example["better"]),
    )
    if example["stock"] is None:
        return sight
    roles = [role.replace("Other", "Resting") for role in roles]
    roles[example["opponent"]] = "Opponent"
    return sight._replace(
        scores=list(zip(roles, example["scores"], strict=True)),
        **{key: example[key] for key in _ALSO_SEEN},
    )

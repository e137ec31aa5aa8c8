"""Get the verdicts on a game: those that `play` saved, those in the cache, or else new ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gin_sim.matches import verdict_cache
from gin_sim.matches.decision_log import Decision, DecisionLog
from gin_sim.matches.match import Match
from gin_sim.matches.reviewer import Reviewer
from gin_sim.matches.saved_match import opponent_specs
from gin_sim.matches.verdict_cache import Judged
from gin_sim.request.defaults import ADVICE_SAMPLES, OPPONENT, REVIEW_SEED
from gin_sim.request.specs import Spec
from gin_sim.simulator.job.manifest import ObjectiveName, fill_seats
from gin_sim.simulator.methods.advice.discount import for_a_stranger
from gin_sim.simulator.methods.advice.verdicts import Judgement


class Case(NamedTuple):
    """A game to judge, and whose decisions in it."""

    log: DecisionLog
    player: int
    match: Match | None  # if `play` saved the game, and the player is the person who sat there

    @property
    def decisions(self) -> list[Decision]:
        return self.log.decisions[self.player]


@dataclass(frozen=True)
class Judging:
    """How the decisions are to be judged."""

    rivals: Sequence[Spec]  # empty if the user did not say how the others play
    objective: ObjectiveName
    samples: int
    seed: int
    workers: int | None  # which change no verdict


def judge_game(case: Case, judging: Judging, tell: Callable[[int], None]) -> Judged:
    """Return a verdict on each decision of a game. `tell` hears how many new ones are done."""
    saved = _saved_verdicts(case, judging)
    pairs = zip(case.decisions, saved, strict=True)
    unjudged = [decision for decision, verdict in pairs if not verdict]
    rest = _from_cache_or_judge(unjudged, case, judging, tell) if unjudged else Judged([])
    later = iter(rest.judgements)
    judgements = [verdict or next(later) for verdict in saved]
    knows_the_opponents = bool(judging.rivals or case.match)
    if not knows_the_opponents:
        judgements = list(map(for_a_stranger, judgements))
    return Judged(judgements, rest.has_stand_in)


def _saved_verdicts(case: Case, judging: Judging) -> list[Judgement | None]:
    """Return for each decision the verdict that `play` reached, if it judged in the same way."""
    is_usual = judging.samples == ADVICE_SAMPLES and judging.seed == REVIEW_SEED
    match = case.match
    if match and is_usual and not judging.rivals and match.saved.objective == judging.objective:
        return [match.saved.judgement(decision.place) for decision in match.your_decisions]
    return [None] * len(case.decisions)


def _from_cache_or_judge(
    decisions: list[Decision], case: Case, judging: Judging, tell: Callable[[int], None]
) -> Judged:
    """Return the cache's verdicts on these decisions, or else judge them and keep the verdicts."""
    log = case.log
    folder = verdict_cache.folder()
    opposition = verdict_cache.opposition_of(_rivals(case, judging), log.rules) if folder else None
    if not (folder and opposition):
        return _judge(decisions, case, judging, tell)

    question = log.rules, log.names, judging.objective, judging.samples, judging.seed
    key = verdict_cache.key_of(question, opposition, decisions)
    if kept := verdict_cache.load(folder, key):
        return kept
    judged = _judge(decisions, case, judging, tell)
    # A failure may have been this machine's, such as a stall, and may not happen again.
    has_failed = judged.has_stand_in and not opposition.looks_ahead
    if not has_failed:
        verdict_cache.save(folder, key, judged)
    return judged


def _rivals(case: Case, judging: Judging) -> list[Spec]:
    """Return the SPEC of each other player."""
    rivals = judging.rivals
    if not rivals and case.match:
        rivals = opponent_specs(case.match.saved, case.match.folder)
    return fill_seats(rivals or [OPPONENT], case.log.rules)


def _judge(
    decisions: list[Decision], case: Case, judging: Judging, tell: Callable[[int], None]
) -> Judged:
    """Judge these decisions with a new reviewer, so that no other game can bear on them."""
    reviewer = Reviewer(
        case.log.rules,
        _rivals(case, judging),
        objective=judging.objective,
        samples=judging.samples,
        seed=judging.seed,
        workers=judging.workers,
        names=case.log.names,
    )
    judgements = []
    for position, move in decisions:
        judgements.append(reviewer.judgement(position, move))
        tell(len(judgements))
    return Judged(judgements, reviewer.has_stand_in)

"""`review`: the mistakes in games that were written down, or saved by `play`.

A *reading* is one game that has been read. It has a *log* of each player's decisions, and also the
saved *match* if the game came from `play`. Players are numbered in the order of the log's names.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from os import PathLike
from typing import cast

from gin_sim.matches.judging import Case, Judging, judge_game
from gin_sim.matches.match import YOUR_PLACE
from gin_sim.matches.sources import Reading, read_games
from gin_sim.reports import wording
from gin_sim.reports.review import ONESELF, doubt
from gin_sim.reports.review_page import page
from gin_sim.request.defaults import ADVICE_SAMPLES, OPPONENT, REVIEW_SEED
from gin_sim.request.judge_request import new_judge, read_samples
from gin_sim.request.options import (
    RuleChanges,
    RulesSource,
    free_folder,
    read_objective,
    read_seed,
    read_workers,
)
from gin_sim.request.specs import Spec, listed
from gin_sim.request.statements import player_named
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import write_file
from gin_sim.simulator.jit.ahead import compile_ahead
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.methods.advice.judge import STRONG_PLAYER
from gin_sim.simulator.methods.advice.rehearsals import JUDGES_REHEARSALS
from gin_sim.simulator.methods.advice.reviews import GameVerdicts, Review, summarise, verdicts_of
from gin_sim.simulator.notation import as_list, one_line, read_path
from gin_sim.simulator.runner.progress import Bar
from gin_sim.simulator.runner.rehearsals import seating_of
from gin_sim.simulator.runner.threads import cores_for
from gin_sim.simulator.store.folder import claimed


def review(
    sources: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    player: str | None = None,
    against: Spec | Sequence[Spec] = (),
    objective: str | None = None,
    samples: int | str = ADVICE_SAMPLES,
    seed: int | str = REVIEW_SEED,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    workers: int | str | None = None,
    out: str | PathLike[str] | bool | None = None,
    progress: bool = False,
) -> Review:
    """Judge each of one player's decisions by what that player knew, and grade the play.

    A game that has been judged in the same way before is not judged again.

    Args:
        sources: Records, games that `play` saved, or folders of them. The oldest comes first.
        player: The name of the player to judge. The default is the first game's first.
        against: How the other players play: a SPEC for each, or one for both. The default is
            the opponents of a game that `play` saved, or else "master", with prices cut by a fifth.
        objective: Judge by "wins", the chance in the game, or by net "points". The default is
            wins, unless all the games were played for points.
        samples: The deals to imagine for a decision.
        seed: Of the imagined deals. The default, 0, gives the verdicts of `play`.
        rules: For records that name none: a preset's name, a TOML file or a dict.
        rule: Changes to those rules, such as {"target": 150} or ["target=150"].
        workers: Threads. By default, one for each usable core.
        out: The folder for report.html, or True for a new one under runs/. Otherwise none is made.
        progress: Show a progress bar.

    Example:
        >>> import gin_sim, pathlib
        >>> record = '''players Me, Dad
        ... Dad deals to Me
        ... Me holds As 2s 3s 9h 9d 9c Jc Qc Kc 8d
        ... Me draws 4s, discards 9h'''
        >>> _ = pathlib.Path("hand.gin").write_text(record)
        >>> gin_sim.review("hand.gin", samples=100)["mistakes"][0]["kind"]
        'a missed gin'
    """
    deals = read_samples(samples)
    fixed_seed = read_seed(seed)
    threads = read_workers(workers)
    named_folder = free_folder(out)
    paths = [read_path(source) for source in as_list(sources)]
    # Reading the games compiles the engine, so the judge's own player can be compiled meanwhile.
    compile_ahead([seating_of(STRONG_PLAYER), *JUDGES_REHEARSALS], cores_for(threads))
    readings, warnings = read_games(paths, rules, rule)
    goal = read_objective(objective or _objective_played_for(readings))
    judging = Judging(listed(against), goal, samples=deals, seed=fixed_seed, workers=threads)
    cases, gap_warnings = _cases(readings, player)
    _check_rivals(judging.rivals, cases)

    with ExitStack() as stack:
        # A named folder is locked before the slow judging. An unnamed one is made only afterwards.
        folder = stack.enter_context(claimed(named_folder, "review")) if named_folder else None
        bar = stack.enter_context(Bar(progress, is_debuggable=False))
        judged, stand_in_warnings = _judge_all(cases, judging, bar)
        findings = summarise(judged)
        findings |= {
            "objective": goal,
            "samples": deals,
            "seed": fixed_seed,
            "warnings": [*warnings, *gap_warnings, *stand_in_warnings, *doubt(findings)],
            "report": None,
        }
        if out:
            folder = folder or stack.enter_context(claimed(out=None, kind="review"))
            report = folder / "report.html"
            write_file(report, page(findings, judged).encode())
            findings["report"] = str(report)
    return cast(Review, findings)


def _objective_played_for(readings: list[Reading]) -> ObjectiveName:
    """Return "points" if every game is one that `play` saved as played for points."""
    if all(match and match.saved.objective == "points" for _, match in readings):
        return "points"
    return "wins"


def _cases(readings: list[Reading], name: str | None) -> tuple[list[Case], list[str]]:
    """Return the games in which this player has decisions to judge, and warnings of any left out.

    With no name, the player is the first one that each game names.
    """
    if name is None:
        _check_one_author(readings)
    cases = []
    warnings = []
    for log, match in readings:
        try:
            player = 0 if name is None else player_named(str(name), log.names)
        except BadInput as error:
            warnings.append(f"In {log.source}, {error}")
            continue
        warnings += log.warnings_for(player)
        if log.decisions[player]:
            is_the_person = player == YOUR_PLACE  # in a game of `play`, the others are programs
            cases.append(Case(log, player, match if is_the_person else None))
    if not cases:  # every game has then left a warning that says why
        raise BadInput(one_line(warnings[0]))
    return cases, warnings


def _check_one_author(readings: list[Reading]) -> None:
    """Check that all the games name the same player first. "Me", "You" and "I" count as one."""
    authors = {log.names[0].casefold(): log.names[0] for log, _ in readings}
    if len(authors) > 1 and not authors.keys() <= ONESELF:
        named = wording.listed(list(authors.values()))
        raise BadInput(one_line(f"The games begin with different players: {named}. Give --player."))


def _check_rivals(rivals: Sequence[Spec], cases: list[Case]) -> None:
    """Refuse a wrong SPEC now. Later it would only be replaced by the default opponent."""
    if not rivals:
        return
    different_rules = {str(case.log.rules): case.log.rules for case in cases}
    for rules in different_rules.values():
        new_judge(rules, rivals)


def _judge_all(
    cases: list[Case], judging: Judging, bar: Bar
) -> tuple[list[GameVerdicts], list[str]]:
    """Judge each game, and warn of each game in which the default opponent had to stand in."""
    total = sum(len(case.decisions) for case in cases)
    done = 0  # decisions in the games before this one

    def show_progress(done_in_game: int) -> None:
        bar.show(done + done_in_game, total, "decisions")

    games = []
    warnings = []
    for case in cases:
        log = case.log
        judged = judge_game(case, judging, show_progress)
        done += len(case.decisions)
        games.append(
            GameVerdicts(
                source=log.source,
                rules=log.rules,
                names=log.names,
                scores=log.scores,
                winner=log.winner,
                player=case.player,
                verdicts=verdicts_of(case.decisions, judged.judgements),
            )
        )
        if judged.has_stand_in:
            warnings.append(
                f"The opponents in {log.source} are too slow to imagine, or failed to play. "
                f"{OPPONENT} stands in for them."
            )
    return games, warnings

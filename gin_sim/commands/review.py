"""`review`: the mistakes in games that were written down, or saved by `play`."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain, count, repeat
from os import PathLike
from pathlib import Path
from typing import cast

from gin_sim.commands.advise import MOST_SAMPLES, new_judge
from gin_sim.commands.launch import free_folder
from gin_sim.commands.reviewer import Reviewer
from gin_sim.match import Match
from gin_sim.matches import played_game
from gin_sim.reports import wording
from gin_sim.reports.review import ONESELF, page
from gin_sim.request.defaults import ADVICE_SAMPLES, OPPONENT
from gin_sim.request.game_files import find_games
from gin_sim.request.options import (
    RuleChanges,
    RulesSource,
    read_objective,
    read_seed,
    read_workers,
)
from gin_sim.request.record_text import player_named
from gin_sim.request.recorded_game import RecordedGame
from gin_sim.request.records import games_in, read_record
from gin_sim.request.specs import Spec, listed
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import write_file
from gin_sim.simulator.job.manifest import fill_seats
from gin_sim.simulator.methods.advice.reviews import JudgedGame, Review, Verdict, summarise
from gin_sim.simulator.notation import as_list, one_line, read_count, read_path
from gin_sim.simulator.runner.progress import Bar
from gin_sim.simulator.store.folder import claimed

MOST_REVIEWED = 1_000  # games


def review(
    sources: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    player: str | None = None,
    against: Spec | Sequence[Spec] = (),
    objective: str | None = None,
    samples: int | str = ADVICE_SAMPLES,
    seed: int | str = 0,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    workers: int | str | None = None,
    out: str | PathLike[str] | bool | None = None,
    progress: bool = False,
) -> Review:
    """Judge each of one player's decisions by what that player knew, and grade the play.

    Args:
        sources: Records, games that `play` saved, or folders of them. The oldest comes first.
        player: The name of the player to judge. The default is the first game's first.
        against: How the other players play: a SPEC for each, or one for both. The default is
            "master", or the opponents of a game that `play` saved.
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
    deals, fixed_seed = read_count(str(samples), "--samples", MOST_SAMPLES), read_seed(seed)
    threads, named = read_workers(workers), free_folder(out)
    games, unread = _read([read_path(each) for each in as_list(sources)], rules, rule)
    goals = {match.record.objective if match else "wins" for _, match in games}
    goal = read_objective(objective or ("points" if goals == {"points"} else "wins"))
    cases, left_out = _cases(games, player)
    warnings = unread + left_out
    rivals, judged = listed(against), list[JudgedGame]()
    for rules_met in (
        {str(game.rules): game.rules for game, _, _ in cases}.values() if rivals else ()
    ):
        new_judge(rules_met, rivals)  # so that a SPEC that is wrong gets no stand-in
    is_usual = not rivals and (deals, fixed_seed) == (ADVICE_SAMPLES, 0)
    total, done = sum(len(game.moves[who]) for game, _, who in cases), count(1)
    with ExitStack() as stack:
        folder = stack.enter_context(claimed(named, "review")) if named else None
        bar = stack.enter_context(Bar(progress, is_debuggable=False))
        for game, match, who in cases:
            played = match if who == 0 else None
            specs = fill_seats(rivals or (played.specs if played else [OPPONENT]), game.rules)
            reviewer = Reviewer(game.rules, specs, goal, deals, fixed_seed, threads, game.names)
            saved = (
                played.verdicts() if played and is_usual and played.record.objective == goal else []
            )
            verdicts = []
            for (position, move), verdict in zip(
                game.moves[who], chain(saved, repeat(None)), strict=False
            ):
                verdicts.append(
                    Verdict(position.view, *(verdict or reviewer.judge(position, move)))
                )
                bar.show(next(done), total, "decisions")
            facts = game.source, game.rules, game.names, game.scores, game.winner
            judged.append(JudgedGame(*facts, who, verdicts))
            if reviewer.stand_in:
                warnings.append(
                    f"The opponents in {game.source} are too slow to imagine, or failed to play. "
                    f"{OPPONENT} stands in for them."
                )
        asked = {"objective": goal, "samples": deals, "seed": fixed_seed, "warnings": warnings}
        found = summarise(judged, goal) | asked | {"report": None}
        if out:
            folder = folder or stack.enter_context(claimed(None, "review"))
            write_file(path := folder / "report.html", page(found).encode())
            found["report"] = str(path)
    return cast(Review, found)


def _read(
    sources: list[Path], rules: RulesSource | None, rule: RuleChanges | None
) -> tuple[list[tuple[RecordedGame, Match | None]], list[str]]:
    """All are read before any is judged, so that a slip of the pen costs no wait."""
    searches = [find_games(source) for source in sources]
    paths = {path.resolve(): path for search in searches for path in search.paths}
    certain = {
        path.resolve() for search in searches for path in set(search.paths) - search.doubtful
    }
    warnings = [warning for search in searches for warning in search.warnings]
    games: list[tuple[RecordedGame, Match | None]] = []
    for resolved, path in paths.items():
        if max(len(certain), len(games)) > MOST_REVIEWED:
            break
        if played_game.holds_a_game(path):
            match = Match(played_game.load(path), path)
            games += ((game, match) for game in games_in(match.written(), path))
            continue
        try:
            games += [(game, None) for game in read_record(path, rules, rule)]
        except BadInput as error:
            if resolved in certain:
                raise
            warnings.append(f"Not read as a record: {error}")
    warnings = list(dict.fromkeys(map(one_line, warnings)))
    if warnings and not games and len(certain) <= MOST_REVIEWED:
        raise BadInput(f"There is no game to review. {warnings[-1]}")
    if not 0 < max(len(certain), len(games)) <= MOST_REVIEWED:
        raise BadInput(f"A review takes from 1 to {MOST_REVIEWED:,} games. Name some, or fewer.")
    return games, warnings


def _cases(
    games: list[tuple[RecordedGame, Match | None]], player: str | None
) -> tuple[list[tuple[RecordedGame, Match | None, int]], list[str]]:
    """The games with a decision to judge, each with the player's place; and what is left out."""
    firsts = {game.names[0].casefold(): game.names[0] for game, _ in games if game.has_a_hand}
    if player is None and len(firsts) > 1 and not firsts.keys() <= ONESELF:
        named = wording.listed(list(firsts.values()))
        raise BadInput(one_line(f"The games begin with different players: {named}. Give --player."))
    cases, left_out = [], list[str]()
    for game, match in games:
        if not game.has_a_hand:
            left_out.append(f"The last game in {game.source} has no hand yet.")
            continue
        try:
            who = 0 if player is None else player_named(str(player), game.names)
        except BadInput as error:
            left_out.append(f"In {game.source}, {error}")
            continue
        name, hands = game.names[who], [str(hand) for hand in sorted(game.hands_unseen[who])]
        if not game.moves[who]:
            left_out.append(
                f"{game.source} has no move that {name} made with known cards. After each deal, "
                f"write '{name} holds' and ten cards, and then the turns."
            )
            continue
        cases.append((game, match, who))
        if hands:
            left_out.append(
                f"In {game.source}, not all of {name}'s cards are known in hand "
                f"{wording.listed(hands)}, so some moves there are not judged."
            )
    if not cases:
        raise BadInput(one_line(left_out[0]))
    return cases, left_out

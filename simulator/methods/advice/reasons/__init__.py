"""Why one move is better than another, as one argument in a card player's words.

The play-outs say what the better move gains by: more gins, say, or fewer discards taken. The
argument leads with the cards that cause that gain, ties them to the result, and answers what speaks
for the worse move. Each sentence is true of one move and not of the other. No price depends on any.

- diagnosis.py reads the play-outs, roads.py counts the cards to gin or a knock, and situation.py
  works out what the player knows and what each move would leave.
- of_endings.py has the points about gin, knocks and void hands, of_draws.py those about the top
  discard, and of_feeding.py those about what the opponent could do with a discard.
- of_holdings.py orders the points about the cards that are kept, which come from of_outs.py,
  of_nearness.py and of_fates.py.
- closing.py ends the argument, with replies.py to answer the usual objections to a discard.
- phrases.py puts numbers and lists into words.
"""

from difflib import SequenceMatcher
from itertools import islice

from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind, kind_of_mistake
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.methods.advice.reasons import of_draws, of_endings
from gin_sim.simulator.methods.advice.reasons.closing import closing
from gin_sim.simulator.methods.advice.reasons.diagnosis import share_of_feeding
from gin_sim.simulator.methods.advice.reasons.of_fates import of_a_third_card, of_bait, of_fates
from gin_sim.simulator.methods.advice.reasons.of_feeding import (
    MUCH_SAFER,
    is_safer,
    of_a_layoff,
    of_a_safe_card_in_reserve,
    of_feeding,
    of_feeding_in_brief,
    of_harm,
)
from gin_sim.simulator.methods.advice.reasons.of_holdings import (
    breaks_a_meld,
    new_layout,
    of_holdings,
)
from gin_sim.simulator.methods.advice.reasons.of_outs import of_combinations
from gin_sim.simulator.methods.advice.reasons.phrases import sentence
from gin_sim.simulator.methods.advice.reasons.situation import Contest, Course, Point, contest_of

MOST_SENTENCES = 5
MOST_OF_A_SORT = 2  # points about the cards that are kept, before any other has its turn
A_WHOLE_FACT = 28  # letters in a row, which two sentences seldom share by chance
MOSTLY = 0.5  # of a gap
FAR_SAFER = 0.15  # in the chance of being taken
PLAINLY_SAFER = 0.45  # So large a gap is what a player must hear of first.
SLIGHTLY_SAFER = 0.04  # This is said only where nothing else parts two discards.

UNEXPLAINED = "no one fact of the cards explains the gap, which shows only in playing hands out"
BOTH_VOID = "Either move voids the hand, so nobody scores."

# These kinds follow from the cards beyond doubt, whatever is said first.
PLAIN_KINDS = (MistakeKind.A_MISSED_GIN, MistakeKind.A_MISSED_KNOCK, MistakeKind.BREAKING_A_MELD)


def reasons(better: Ranked, worse: Ranked, position: Position, opponent: str) -> list[str]:
    """Return the few sentences that argue for one move against another that is clearly worse.

    `opponent` is a name, or "the opponent".
    """
    contest = contest_of(better, worse, position, opponent)
    points = _points_for(contest)
    is_about_feeding = bool(points) and points[0].kind == MistakeKind.FEEDING_THE_OPPONENT
    scene = _scene(contest)
    has_named_outs = any("gives up" in point.words for point in points)
    last = closing(contest, is_about_feeding, has_named_outs)
    if points and not is_about_feeding:
        points += of_a_third_card(contest)
    body = _weightiest(points, room=MOST_SENTENCES - len(scene) - len(last))
    said = scene + (body or [UNEXPLAINED]) + last
    if contest.good.knocks != contest.bad.knocks:
        for move in (contest.good, contest.bad):
            said = _with_short_name(said, move)
    return list(map(sentence, said))


def _with_short_name(sentences: list[str], move: Course) -> list[str]:
    """Call a move just "knocking" or "playing on", once it has been named with its card."""
    if not move.name.endswith(("to knock", "and playing on")):
        return sentences
    before, name, after = "\n".join(sentences).partition(move.name)
    after = after.replace(move.name, "knocking" if move.knocks else "playing on")
    return f"{before}{name}{after}".split("\n")


def _weightiest(points: list[Point], room: int) -> list[str]:
    """Return as many points as there is room for, in order. Minor ones give way, but the first."""
    places = sorted(range(len(points)), key=lambda place: place > 0 and points[place].is_minor)
    return [points[place].words for place in sorted(places[:room])]


def trade_off(one: Ranked, other: Ranked, position: Position, opponent: str) -> list[str]:
    """Return the most that can be said for each of two moves that are too close to call."""
    for_one = contest_of(one, other, position, opponent)
    for_other = contest_of(other, one, position, opponent)
    said: list[str] = []
    for contest in for_one, for_other:
        words = (point.words for point in _points_for(contest))
        said += islice((each for each in words if not _repeats(each, said)), 1)
    if for_one.good.voids and for_one.bad.voids and not said:
        return [BOTH_VOID]
    return list(map(sentence, said))


def _repeats(words: str, said: list[str]) -> bool:
    """Say whether the words tell again what has been said, as one fact may cut both ways."""
    matches = (SequenceMatcher(None, words, earlier).find_longest_match() for earlier in said)
    return any(match.size >= A_WHOLE_FACT for match in matches)


def kind_by_reasons(better: Ranked, worse: Ranked, position: Position) -> MistakeKind:
    """Return the kind of a mistake, so that it agrees with the chief reason that is given."""
    view = position.view
    first_moves = int(worse.line.moves[0]), int(better.line.moves[0])
    by_the_book = MistakeKind(kind_of_mistake(view, *first_moves))
    if by_the_book in PLAIN_KINDS or view.phase not in (Phase.DISCARD, Phase.KNOCK):
        return by_the_book

    contest = contest_of(better, worse, position, opponent="")
    good, bad, _, _ = contest
    kinds = [point.kind for point in _points_for(contest)]
    if good.ending != bad.ending:
        return next((kind for kind in kinds if kind is not None), by_the_book)
    if by_the_book == MistakeKind.PLAYING_TOO_SAFE and is_safer(bad, good, by=FAR_SAFER):
        return by_the_book
    chief_kind = kinds[0] if kinds else None
    return MistakeKind.KEEPING_THE_WEAKER_CARD if chief_kind is None else chief_kind


def _scene(contest: Contest) -> list[str]:
    """Say what the better discard does to the melds, which a player would ask first."""
    good, bad, _, _ = contest
    are_two_discards = good.thrown and bad.thrown and good.thrown != bad.thrown
    if not are_two_discards or good.voids or good.ending == "gin":
        return []
    layout = new_layout(good, good.kept | good.thrown)
    return [layout] if layout else []


def _points_for(contest: Contest) -> list[Point]:
    """Return what there is to say for the better move, beginning with the cause of its gain."""
    good, bad, known, _ = contest
    points = []
    if good.is_sure and not bad.is_sure:
        points.append(Point(f"{good.name} wins the game, whatever {known.opponent} holds"))
    points += of_endings.of_the_stock(contest)
    if good.ending == "gin":
        return points + list(of_endings.for_gin(contest)) if bad.ending != "gin" else points

    is_broken = good.thrown and bad.thrown and breaks_a_meld(bad, good) and not bad.voids
    if is_broken and (layout := new_layout(bad, bad.kept | bad.thrown)):
        points.append(Point(layout))
    if bad.leaves_top and not good.voids:
        points += of_draws.for_taking(contest)
    if good.leaves_top:
        points += of_draws.for_leaving(contest)

    if good.knocks and bad.knocks:
        points += [*of_endings.of_two_knocks(contest), *of_a_layoff(contest)]
    elif good.knocks and not bad.ending:
        points += of_endings.for_knocking(contest)
    elif bad.knocks and not good.ending:
        points += of_endings.for_waiting(contest)
    elif good.thrown and bad.thrown and good.plays_on and bad.plays_on:
        points += _of_two_discards(contest)
    return points


def _of_two_discards(contest: Contest) -> list[Point]:
    """Put first the cards that are kept or the card that is fed, by their parts in the gap."""
    good, bad, _, _ = contest
    holdings = [*of_holdings(contest), *of_a_layoff(contest)]
    fates = list(of_fates(contest, names_the_meld=not any(of_combinations(contest))))
    feeding = list(of_feeding(contest))
    has_a_case = bool(holdings) and (
        holdings[0].kind is not None or contest.is_for_gin or bool(fates)
    )
    if feeding and (_is_mostly_feeding(contest) or not has_a_case):
        if not is_safer(good, bad, by=MUCH_SAFER):
            feeding += of_harm(contest)
        return feeding + (holdings + fates if holdings else [])
    if has_a_case:
        return [*holdings[:MOST_OF_A_SORT], *fates, *of_feeding_in_brief(contest)]

    # The cards that are kept say little, so look for a finer point.
    finer = [*of_harm(contest), *of_bait(contest), *of_a_safe_card_in_reserve(contest)]
    finer = finer or list(of_feeding(contest, SLIGHTLY_SAFER))
    return holdings[:MOST_OF_A_SORT] + finer + fates


def _is_mostly_feeding(contest: Contest) -> bool:
    """Say whether most of the gap between two discards comes of the worse one being taken."""
    good, bad, _, _ = contest
    if not contest.has_tales:
        return not good.has_more_outs_than(bad)
    is_mostly = share_of_feeding(good.fortunes, bad.fortunes) > MOSTLY
    return is_safer(good, bad, by=FAR_SAFER if is_mostly else PLAINLY_SAFER)

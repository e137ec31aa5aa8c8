"""The results of `equilibrium`: what the measured payoffs settle to, allowing for their noise.

A *mix* has a share for each entrant, and its *support* is the entrants that have any. An
*opposition* is the entrants in the other seats. A *contender* is a reply that cannot be told from
the best. A mix's *regret* is the most that one seat would gain by always playing one entrant.
"""

from typing import NamedTuple

import numpy as np

from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.methods.equilibria import populations, solver
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.measures import BothObjectives, Measure, widest
from gin_sim.simulator.stats.payoffs import Opposition, Payoffs, oppositions_among
from gin_sim.simulator.stats.summaries import Row

ON_THE_WAY = (0.25, 0.5, 0.75)  # from one mix to another, where a difference is looked for


class Style(NamedTuple):
    """A mix that may be an equilibrium. It stands for any others that cannot be told from it."""

    mix: Floats
    stable: bool
    is_exact: bool  # an equilibrium of the payoffs as measured, and not only within their noise
    contenders: set[int]  # the replies to it, and the entrants of the mixes that it stands for


def _support(mix: Floats) -> set[int]:
    return set(np.flatnonzero(mix).tolist())


def _replies(payoffs: Payoffs, mix: Floats) -> set[int]:
    """Return the best reply to a mix, and all that cannot be told from it."""
    return set(payoffs.measure.contenders(payoffs.against(mix)))


def _may_be_equilibrium(payoffs: Payoffs, mix: Floats) -> bool:
    return _support(mix) <= _replies(payoffs, mix)


def _candidates(payoffs: Payoffs, table: Floats, solution: solver.Solution) -> list[Style]:
    """Return the equilibria, the likeliest to last first, and then any that noise may have hidden.

    Those are the entrants to which no other is clearly a better reply than they are themselves.
    """
    against_anybody = solver.earnings(table, np.full(len(table), 1 / len(table)))
    candidates = [Style(mix, stable, True, set()) for mix, stable in solution.equilibria]
    for pure in np.eye(len(table)):
        is_known = any(np.array_equal(pure, style.mix) for style in candidates)
        if not is_known and _may_be_equilibrium(payoffs, pure):
            candidates.append(Style(pure, stable=False, is_exact=False, contenders=set()))

    def order(style: Style) -> tuple[bool, bool, int, float]:
        strength = round(float(style.mix @ against_anybody), 12)  # so that equals keep their order
        return not style.is_exact, not style.stable, len(_support(style.mix)), -strength

    return sorted(candidates, key=order)


def _cannot_be_told_apart(payoffs: Payoffs, first: Floats, second: Floats) -> bool:
    """Tell whether the mixes between these two may all be equilibria too."""
    between = (first + step * (second - first) for step in ON_THE_WAY)
    return all(_may_be_equilibrium(payoffs, mix) for mix in between)


def _styles(payoffs: Payoffs, candidates: list[Style]) -> list[Style]:
    """Return the candidates, with those that cannot be told apart given once."""
    kept: list[Style] = []
    for candidate in candidates:
        for style in kept:
            if _cannot_be_told_apart(payoffs, style.mix, candidate.mix):
                style.contenders.update(_support(candidate.mix))
                break
        else:
            kept.append(candidate._replace(contenders=_replies(payoffs, candidate.mix)))
    return kept


class _Analysis:
    """The payoffs of a job's main stage, and what they settle to."""

    def __init__(self, job: Job, tally: Tally) -> None:
        self._blocks = tally.blocks
        self.payoffs = Payoffs(Measure(job, tally))
        self.table = self.payoffs.table()
        self.solution = solver.solve(self.table)
        self.styles = _styles(self.payoffs, _candidates(self.payoffs, self.table, self.solution))

    def is_of(self, job: Job, tally: Tally) -> bool:
        measure = self.payoffs.measure
        has_same_sums = measure.tally is tally and self._blocks == tally.blocks
        return has_same_sums and measure.objective == job.objective


_latest: _Analysis | None = None


def _analysis(job: Job, tally: Tally) -> _Analysis:
    """Analyse a main stage. The latest is kept, as a job's plan, JSON and report all ask for it."""
    global _latest
    analysis = _latest
    if analysis is None or not analysis.is_of(job, tally):
        analysis = _latest = _Analysis(job, tally)
    return analysis


def line_ups_to_check(job: Job, tally: Tally) -> list[tuple[int, ...]]:
    """Return the line-ups that measure each style's regret: every entrant against its support."""
    line_ups = set()
    for style in _analysis(job, tally).styles:
        for opposition in oppositions_among(sorted(_support(style.mix)), job.seats):
            for entrant in range(len(job.entrants)):
                line_ups.add(tuple(sorted([entrant, *opposition])))
    return sorted(line_ups)


class _Check(NamedTuple):
    """What fresh deals say of a mix. All are None until those have been played."""

    regret: float | None = None
    regret_high: float | None = None
    beaten_by: int | None = None  # an entrant outside the mix that clearly gains against it


def _check(fresh: Payoffs | None, mix: Floats) -> _Check:
    """Measure a mix's regret, on deals that had no part in choosing it.

    The largest true gain is under its own upper limit as often as any one gain is. So the highest
    of the limits bounds the regret, and needs no correction for the number of entrants.
    """
    sums = fresh.against(mix) if fresh else None
    if fresh is None or sums is None or np.isnan(sums).any():
        return _Check()
    switches = np.flatnonzero(mix < 1).tolist()  # to play what everybody plays is no switch
    gains = fresh.measure.gains(sums[switches] - mix @ sums)
    invaders = {
        entrant: gain["difference"]
        for entrant, gain in zip(switches, gains, strict=True)
        if gain["verdict"] == "better" and mix[entrant] == 0
    }
    return _Check(
        regret=max(0.0, *(gain["difference"] for gain in gains)),
        regret_high=max(0.0, *(gain["high"] for gain in gains)),
        beaten_by=max(invaders, key=invaders.__getitem__, default=None),
    )


def _equilibria(styles: list[Style], fresh: Payoffs | None, names: list[str]) -> list[Row]:
    """Return a row for each style, but for any that both sets of deals speak against."""
    rows = []
    for style in styles:
        check = _check(fresh, style.mix)
        invader = None if check.beaten_by is None else names[check.beaten_by]
        if invader and not style.is_exact:
            continue
        support = _support(style.mix)
        commonest_first = sorted(support, key=lambda entrant: -style.mix[entrant])
        rows.append(
            {
                "mix": {names[entrant]: float(style.mix[entrant]) for entrant in commonest_first},
                "stable": style.stable and not invader,
                "regret": check.regret,
                "regret_high": check.regret_high,
                "contenders": [names[entrant] for entrant in sorted(style.contenders - support)],
                "beaten_by": invader,
            }
        )
    return rows


def summarise(state: JobState) -> Row:
    """Return the keys that `equilibrium` adds to a job's JSON."""
    job = state.job
    names = [entrant.name for entrant in job.entrants]
    main, *later = state.counted
    analysis = _analysis(job, main)
    payoffs = analysis.payoffs
    fresh = Payoffs(Measure(job, later[0])) if later else None

    def estimate(measure: Measure) -> Estimate:
        return (payoffs if measure.objective == job.objective else Payoffs(measure)).estimate

    results = BothObjectives(job, main, estimate)

    def named(opposition: Opposition) -> list[str]:
        return [names[entrant] for entrant in opposition]

    def result(entrant: int, column: int) -> Row:
        against = named(payoffs.oppositions[column])
        return {"against": against, **results.columns((entrant, column))}

    def best_reply(opposition: Opposition) -> Row:
        replies = payoffs.measure.contenders(payoffs.sums[:, payoffs.column_of[opposition]])
        contenders = [names[entrant] for entrant in replies]
        return {"against": named(opposition), "player": contenders[0], "contenders": contenders}

    hardest = payoffs.sums.sum(axis=-1).argmin(axis=1)  # the column, by entrant
    return {
        "players": [
            {"name": name, "worst": result(entrant, hardest[entrant])}
            for entrant, name in enumerate(names)
        ],
        "payoffs": [
            {"player": name, **result(entrant, column)}
            for entrant, name in enumerate(names)
            for column in range(len(payoffs.oppositions))
        ],
        "best_replies": list(map(best_reply, payoffs.oppositions)),
        "equilibria": _equilibria(analysis.styles, fresh, names),
        "searched_up_to": analysis.solution.searched_up_to,
    }


def tipping_points(state: JobState) -> dict[tuple[str, str], tuple[float, float]]:
    """Return, for each mix of two, the least and the most share of the first that may balance it.

    Those are the shares against which neither is clearly the better reply of the two.
    """
    names = [entrant.name for entrant in state.job.entrants]
    analysis = _analysis(state.job, state.counted[0])
    payoffs = analysis.payoffs
    pure = np.eye(len(names))
    ranges = {}
    for style in analysis.styles:
        pair = sorted(_support(style.mix))
        if len(pair) != 2:
            continue
        first, second = pair
        balanced = [float(style.mix[first])]
        for share in np.linspace(0, 1, 101).tolist():
            sums = payoffs.against(share * pure[first] + (1 - share) * pure[second])
            if len(payoffs.measure.contenders(sums[pair])) == 2:
                balanced.append(share)
        ranges[names[first], names[second]] = min(balanced), max(balanced)
    return ranges


def margin(job: Job, tally: Tally) -> float:
    """Return the widest margin of any seat at any table."""
    return widest(job, Measure(job, tally).at_seats)


def endings(state: JobState) -> list[populations.Ending]:
    """Return where populations that copy their winners end up."""
    return populations.endings(_analysis(state.job, state.counted[0]).table)

"""The findings of a job of one table."""

from gin_sim.reports.findings import by_other_objective, more_games, still_possible
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed, percent, several
from gin_sim.simulator.analysis import one_table


def who_leads(study: Study) -> str:
    race = one_table.race(study.job, study.tally)
    text = _who_leads(study, race)
    if race.by_other_objective:
        player, lead = race.by_other_objective
        text += by_other_objective(study, study.labels[player], lead)
    return text


def _who_leads(study: Study, race: one_table.Race) -> str:
    players, labels, order = study.summary["players"], study.labels, race.order
    games = several(study.summary["games"], "game")
    twins = study.job.twins(study.tally.stage.tables[0])

    def shares(who: list[int]) -> str:
        return listed([f"{percent(players[at]).figure} for {labels[at]}" for at in who])

    if not any(twins):
        return (
            f"The players all use the same strategy, so only chance parts them: {shares(order)}, "
            f"over {games}."
        )
    leader = twins[order[0]]
    if doubts := [test for test in race.leads if test["verdict"] == "unclear"]:
        possible = still_possible(study, doubts, more_games(study))
        return f"There is no clear leader after {games}: {shares(order)}. {possible}"
    ahead = [at for at in order if twins[at] == leader]
    behind = shares(order[len(ahead) :])
    if len(ahead) == 1:
        rate = percent(players[leader]).in_full
        return f"{labels[leader]} wins most often: {rate} of {games}, against {behind}."
    first, second = (percent(players[at]) for at in ahead)
    return (
        f"The twins {listed([labels[at] for at in ahead])} win most often: {first.in_full} and "
        f"{second} of {games}, against {behind}."
    )


def chances(study: Study) -> str:
    start, labels = study.job.start, study.labels
    assert start
    first, *others = map(percent, study.summary["players"])
    each = [
        f"{chance} for {label} on {score}"
        for chance, label, score in zip([first.in_full, *others], labels, start.scores, strict=True)
    ]
    return (
        f"With {labels[start.dealer]} dealing to {labels[start.first]}, "
        f"the chance of winning is {listed(each)}."
    )

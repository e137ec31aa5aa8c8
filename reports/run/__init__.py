"""What `run` shows."""

from gin_sim.reports.findings import by_other_objective, more_games, still_possible
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.run import tables
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed, percent, several
from gin_sim.simulator.stats.summaries import Standings


def who_leads(study: Study) -> str:
    race = study.figure("standings")
    text = _who_leads(study, race)
    if race.by_other_objective:
        player, lead = race.by_other_objective
        text += by_other_objective(study, study.labels[player], lead)
    return text


def _who_leads(study: Study, race: Standings) -> str:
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


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.run import hand_charts, knock_charts, point_charts, win_charts

    luck, knocks = "How much is luck", "When each player knocks"
    points, play = "Points and scores", "The course of play"
    scores = ("score_quantiles", "final_scores", "margins")
    by_seat = [] if study.job.start else [ChartEntry("seats", win_charts.by_seat, ("seats",), luck)]
    return [
        ChartEntry("win_rates", win_charts.win_rates, ("players",)),
        ChartEntry("point_flow", point_charts.point_flow, ("point_flow",)),
        *by_seat,
        ChartEntry("settling", win_charts.settling, ("settling", "players"), luck),
        ChartEntry("knock_deadwood", knock_charts.by_deadwood, ("knock_deadwood",), knocks),
        ChartEntry("knock_turns", knock_charts.by_turn, ("knock_turns",), knocks),
        ChartEntry("knock_grid", knock_charts.by_deadwood_and_turn, ("knock_grid",), knocks),
        ChartEntry(
            "hand_points", point_charts.hand_points, ("hand_quantiles", "hand_points"), points
        ),
        ChartEntry("scores", point_charts.scores, scores, points),
        ChartEntry("shutouts", point_charts.shutouts, ("shutouts",), points),
        ChartEntry("outcomes", hand_charts.outcomes, ("outcomes",), play),
        ChartEntry("hands_played", hand_charts.hands_played, ("hands_played",), play),
        ChartEntry("lengths", hand_charts.lengths, ("lengths", "hand_turns", "game_hands"), play),
    ]


LAYOUT = Layout(
    finding=who_leads,
    tables=(
        *(tables.players, tables.seats, tables.settling),
        *(tables.knock_deadwood, tables.knock_turns, tables.knock_grid),
        *(tables.hand_points, tables.hand_quantiles, tables.final_scores, tables.margins),
        *(tables.score_quantiles, tables.point_flow, tables.shutouts),
        *(tables.outcomes, tables.hands_played, tables.hand_turns, tables.game_hands),
        tables.lengths,
    ),
    at_a_glance=lambda study: [tables.players(study), tables.outcomes(study)],
    charts=_charts,
)

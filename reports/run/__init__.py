"""What `run` shows.

A player's *place* is its index in the order in which the players were given. *Twins* are players
with the same strategy and parameters. A *lead* is the best strategy's lead over one other, and its
verdict is "unclear" if chance could explain it.
"""

from gin_sim.reports.findings import by_other_objective, more_games, still_possible
from gin_sim.reports.layout import ChartEntry, Layout
from gin_sim.reports.listing import Listing
from gin_sim.reports.run import tables
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed, percent, several
from gin_sim.simulator.stats.summaries import Standings


def who_leads(study: Study) -> str:
    """Return the finding, and add to it if the other objective would choose otherwise."""
    standings = study.figure("standings")
    text = _who_leads(study, standings)
    if standings.by_other_objective:
        player, lead = standings.by_other_objective
        text += by_other_objective(study, study.labels[player], lead)
    return text


def _win_rates(study: Study, places: list[int]) -> str:
    """Write the win rates of the players in these places: `40% for a and 30% for b`."""
    players = study.summary["players"]
    return listed(
        [f"{percent(players[place]).figure} for {study.labels[place]}" for place in places]
    )


def _who_leads(study: Study, standings: Standings) -> str:
    """Say who wins most often. Twins lead together or not at all."""
    order = standings.order  # the players' places, with the best first
    games = several(study.summary["games"], "game")
    only_table = study.tally.stage.tables[0]
    # For each player, the first place that has the same strategy: (0, 1, 1) for A, B, B.
    first_twin = study.job.twins(only_table)
    if len(set(first_twin)) == 1:
        return (
            "The players all use the same strategy, so only chance separates them: "
            f"{_win_rates(study, order)}, over {games}."
        )
    unclear = [lead for lead in standings.leads if lead["verdict"] == "unclear"]
    if unclear:
        doubt_sentence = still_possible(study, unclear, more_games(study))
        all_rates = _win_rates(study, order)
        return f"There is no clear leader after {games}: {all_rates}. {doubt_sentence}"

    best = order[0]
    leaders = [place for place in order if first_twin[place] == first_twin[best]]
    names = listed([study.labels[place] for place in leaders])
    rates = [percent(study.summary["players"][place]) for place in leaders]
    the_rest = _win_rates(study, order[len(leaders) :])
    if len(leaders) == 1:
        return f"{names} wins most often: {rates[0].in_full} of {games}, against {the_rest}."
    # At most three play and not all are twins, so there are exactly two leaders here.
    return (
        f"The twins {names} win most often: {rates[0].in_full} and {rates[1]} of {games}, "
        f"against {the_rest}."
    )


def _at_a_glance(study: Study) -> list[Listing]:
    # Where the players are all alike, only their seats can make a difference.
    are_all_twins = not any(study.job.twins(study.tally.stage.tables[0]))
    by_seat = [tables.seats_of_everybody(study)] if are_all_twins else []
    return [tables.players(study), *by_seat, tables.outcomes(study)]


def _charts(study: Study) -> list[ChartEntry]:
    from gin_sim.reports.run import hand_charts, knock_charts, point_charts, win_charts

    # The topics under which the page keeps all but the first two charts.
    luck = "How much is luck"
    knocks = "When each player knocks"
    points = "Points and scores"
    play = "The course of play"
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
        tables.players,
        tables.seats,
        tables.settling,
        tables.knock_deadwood,
        tables.knock_turns,
        tables.knock_grid,
        tables.hand_points,
        tables.hand_quantiles,
        tables.final_scores,
        tables.margins,
        tables.score_quantiles,
        tables.point_flow,
        tables.shutouts,
        tables.outcomes,
        tables.hands_played,
        tables.hand_turns,
        tables.game_hands,
        tables.lengths,
    ),
    at_a_glance=_at_a_glance,
    charts=_charts,
)

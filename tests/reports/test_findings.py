"""What a job says that it found, and that it is no surer than its intervals."""

import pytest

import gin_sim
from gin_sim.commands.resume import kind_of
from gin_sim.reports.wording import Reading, listed
from gin_sim.simulator.store.folder import load_job

SEEDED = {"seed": 3, "workers": 1}
NEVER_OUT = """
    from gin_sim import each

    def draw(view):
        return True

    def discard(view):
        last = 0
        for card in each(view.hand):
            if card != view.taken:
                last = card
        return last

    def knock(view):
        return False
"""


def flowing(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("margin", "text"),
    [
        (30, "33% (3 to 63)"),
        (2.5, "33% (31 to 36)"),
        (1.5, "33.3% (31.8 to 34.8)"),
        (0.1, "33.33% (33.23 to 33.43)"),
        (0, "33.3% (exact)"),
    ],
)
def test_digits_stop_at_the_error(margin, text):
    assert str(Reading(100 / 3, 100 / 3 - margin, 100 / 3 + margin, "%")) == text


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (0.3, 5, "0.3 to 5"),
        (-5, -0.04, "-5 to -0.04"),
        (-0.3, 5, "0 to 5"),
        (0, 5, "0 to 5"),
    ],
)
def test_an_interval_reads_as_reaching_zero_only_if_it_does(low, high, text):
    assert Reading((low + high) / 2, low, high).interval == text


def test_a_long_list_is_counted():
    assert listed("abc") == "a, b and c"
    assert listed("abcdefgh", "or") == "a, b, c, d, e or 3 more"


def test_a_run_names_its_leader_only_when_that_is_clear():
    specs = ["simple:limit=5", "simple", "simple:limit=2"]
    clear = gin_sim.run(specs, games=600, **SEEDED)
    rate = clear.players["win_rate"][1]
    assert clear.finding.startswith(f"simple wins most often: {rate:.0%} (95% interval")
    unclear = gin_sim.run(specs, games=6, **SEEDED).finding
    assert "no clear leader" in unclear and "still possible" in unclear


def test_twins_are_told_apart_and_never_ranked():
    alone = gin_sim.run(["simple"] * 3, games=300, **SEEDED)
    assert "only chance" in alone.finding
    assert all(f"simple #{number}" in repr(alone) for number in (1, 2, 3))
    assert list(alone.players["name"]) == ["simple"] * 3
    pair = gin_sim.run(["simple", "simple:limit=2", "simple"], games=600, **SEEDED)
    assert pair.finding.startswith("The twins simple #")


def test_unfinished_games_are_said(write):
    results = gin_sim.run([write("stuck.py", NEVER_OUT)] * 3, games=1, seed=1, workers=1)
    assert results.finding.startswith("Nobody won")
    assert "won by nobody: 1 of 1 game" in flowing(repr(results))
    assert results.tables["margins"].empty and "points" in results.tables["margins"]
    assert results.write_report("report").exists()


def test_a_comparison_names_who_cannot_be_told_from_the_leader():
    # Under a knock limit of 9, the first two play alike.
    specs = ["simple:limit=9", "simple", "simple:limit=2"]
    results = gin_sim.compare(specs, games=600, **SEEDED)
    assert "no clear winner" in results.finding
    assert "cannot be told from simple:limit=9." in results.finding
    assert "about 2,400 games a table" in results.finding
    assert gin_sim.compare(specs[::-1], games=600, **SEEDED).finding == results.finding
    assert gin_sim.compare(specs[1:], games=600, **SEEDED).finding.startswith("simple is best")


def test_a_third_player_who_turns_a_pair_round_is_named():
    specs = ["simple", "simple:limit=0", "simple:limit=3", "random"]
    results = gin_sim.compare(specs, games=1200, rules="club", **SEEDED)
    ranking = list(results.players["name"])
    assert ranking.index("simple:limit=3") < ranking.index("simple")
    assert "where it is random, simple beats simple:limit=3" in flowing(repr(results))


def test_printed_pairs_put_the_leader_first(cli):
    line = "compare simple:limit=2 simple --games 600 --seed 3 --no-save"
    (pair,) = cli.json(line)["pairs"]
    assert pair["verdict"] == "b"
    low, high = (f"{-100 * pair[end]:.0f}" for end in ("high", "low"))
    row = f"simple simple:limit=2 {-100 * pair['difference']:.0f} {low} to {high} clear"
    assert row in flowing(cli.text(line))


@pytest.mark.parametrize(
    ("games", "words"), [(30, "was not reached, as --games ran out"), (30_000, "was reached")]
)
def test_precision_is_said_to_be_reached_or_not(games, words):
    assert words in flowing(repr(gin_sim.run(["simple"] * 3, games=games, precision=3, **SEEDED)))


def test_a_sweep_quotes_its_best_point_from_fresh_deals():
    results = gin_sim.sweep("simple:limit=6..9..3", "simple:limit=5", games=300, **SEEDED)
    assert list(results.points["limit"]) == [6, 9] and list(results.best["limit"]) == [9]
    fresh, first = (
        f"{rate:.0%}" for rate in (results.best["win_rate"][0], results.points["win_rate"][1])
    )
    assert fresh != first
    assert f"does best at limit=9, winning {fresh}" in results.finding


def test_a_sweep_names_all_that_cannot_be_told_from_the_best():
    finding = gin_sim.sweep("simple:until=40..44", "simple", games=300, **SEEDED).finding
    assert "cannot be told from until=41 to 44" in finding and "still possible" in finding


@pytest.mark.parametrize(
    ("values", "remark"),
    [
        (
            "0..6..3",
            "The best value of limit, 6, is at the end of the range. This sweep cannot say how a",
        ),
        (
            "0..10..5",
            "best value of limit, 10, is at the end of the range, and simple allows none higher.",
        ),
        ("8..10", None),  # 10 plays just as 9 does, and the first of equals is the best
    ],
)
def test_a_sweep_says_when_its_best_is_at_the_end_of_the_range(values, remark):
    printed = flowing(repr(gin_sim.sweep(f"simple:limit={values}", "simple", games=900, **SEEDED)))
    assert remark in printed if remark else "end of the range" not in printed


def test_a_saved_sweep_says_what_its_parameter_and_its_rule_mean():
    saved = {"out": "job", "report": False, **SEEDED}
    gin_sim.sweep("simple:until=1..2", "simple", rule=["target=50..51"], games=6, **saved)
    printed = flowing(repr(gin_sim.load("job")))
    assert "What until means: Knock only up to this own turn" in printed
    assert "What target means: The score that wins the game." in printed


def test_best_replies_and_a_value_that_is_its_own():
    results = gin_sim.sweep("simple:limit=3..9..6", "simple:limit=3..9..6", games=600, **SEEDED)
    assert results.best[["limit", "against_limit"]].values.tolist() == [[9, 3], [9, 9]]
    assert results.finding.endswith(
        "every opposing limit tried. Best against opponents who use the same value: limit=9."
    )
    assert "is at the end of the range in 2 of 2 cases" in flowing(repr(results))
    assert repr(results).count("What limit means") == 1


def test_a_rule_can_change_the_best_point():
    rule = ["undercut_bonus=0..100..100"]
    results = gin_sim.sweep("simple:limit=0..9..9", "simple", rule=rule, games=600, **SEEDED)
    assert (
        "limit=9 when undercut_bonus=0, and with limit=0 when undercut_bonus=100" in results.finding
    )


def test_a_rule_alone_has_no_best_point():
    results = gin_sim.sweep(
        "simple:limit=5", "simple", rule=["target=50..100..50"], games=60, **SEEDED
    )
    assert "at target=50" in results.finding and "best" not in repr(results)


def test_a_tune_prints_a_spec_to_paste():
    results = gin_sim.tune("simple:limit=0..6", "simple", generations=4, games=3000, **SEEDED)
    assert results.summary["spec"] in repr(results)
    assert list(results.tables["tuning"]["stage"]) == ["before", "after"]


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("sweep", {}, "not yet checked on fresh deals"),
        ("tune", {"generations": 2}, "nothing has been checked on fresh deals"),
    ],
)
def test_a_job_stopped_before_its_fresh_deals(tmp_path, kind, options, words):
    saved = {"out": tmp_path / "job", "report": False, **SEEDED}
    getattr(gin_sim, kind)("simple:limit=0..9", "simple", games=60, **options, **saved)
    state = load_job(saved["out"])
    state.finished, state.tallies = False, state.tallies[:-1]
    results = gin_sim.Results(state, kind_of(state.job))
    assert results.finding.startswith("Partial results. ") and words in results.finding
    assert "win_rate" in results.to_csv() and words in results.write_report().read_text()


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("tune greedy --against simple --generations 1 --games 6", "greedy"),
        ("train --against simple --hands 250 --games 30", "master"),
        ("solve master --against expert --games 200", "master"),
        ("tune simple:limit=0..9 --against simple --generations 1 --games 6", "simple:limit=9"),
    ],
)
@pytest.mark.slow
def test_a_player_that_fresh_deals_do_not_bear_out_is_not_recommended(cli, line, kept):
    shown = cli.text(f"{line} --seed 1 --out a --no-report")
    results = gin_sim.load("a")
    assert results.summary["gain"]["verdict"] != "better" and results.summary["recommended"] == kept
    for text in shown, results._repr_html_():
        assert f"Keep {kept} for" in text and "To use it" not in text

"""The picture of a position: what it may show, and its three pages in Chromium."""

import html
import re
import shutil
from pathlib import Path

import pytest
from support.browser import PHONE, needs_a_browser, opened
from support.records import record_of

import gin_sim
from gin_sim.matches.reviewer import Reviewer
from gin_sim.reports import review_page
from gin_sim.reports.puzzles.answers import answers_of, with_mistake, with_sound_move
from gin_sim.simulator.methods.advice.verdicts import Judgement, Mistake, Outlook
from gin_sim.simulator.methods.leaks import examples

TESTS = Path(__file__).parents[1]
NAME = "<img src=x onerror=alert(1)>&lt張</script>"
NICKNAME = NAME.replace("=", " ")  # for a SPEC, whose name ends at the first =
RECORD = f"""
    players Me, {NAME}
    {NAME} deals to Me
    Me holds As 2s 3s 9h 9d 9c Jc Qc Kc 8d
    Me draws 4s, discards 9h
    {NAME} takes 9h, discards 2c
    Me takes 2c, discards Qc
    """
FINGER = 44  # pixels
SMALLEST_TEXT = 11

MEASURE = """() => {
    document.querySelectorAll("details").forEach(fold => fold.open = true);
    const seen = what => [...document.querySelectorAll(what)].filter(it => it.checkVisibility());
    const hasText = it => [...it.childNodes].some(node => node.nodeType == 3 && node.data.trim());
    const sides = seen("button, summary, a").flatMap(it => [it.offsetWidth, it.offsetHeight]);
    const fontSize = it => parseFloat(getComputedStyle(it).fontSize);
    const sizes = seen("body *").filter(hasText).map(fontSize);
    return {
        width: document.documentElement.scrollWidth,
        target: Math.min(...sides),
        text: Math.min(...sizes),
    };
}"""


def in_letters(shown):
    """Turn the faces in a page's text back into the names of cards."""
    letters = shown.translate(str.maketrans("♣♦♥♠", "cdhs", "\ufe0e"))
    return re.sub(r"\b10(?=[cdhs]\b)", "T", letters)


def cards_on(page):
    """Return every card that the first picture of a page shows, and that its file holds there."""
    text = Path(page).read_text("utf-8")
    felt = text[text.index('<div class="felt">') : text.index('<p class="question">')]
    words = in_letters(html.unescape(re.sub("<.*?>", " ", felt.replace("<br>", ""))))
    return gin_sim.cards(" ".join(re.findall(r"\b[A2-9TJQK][cdhs]\b", words)))


def test_a_remembered_position_shows_no_invented_card():
    hand = "As 2s 3s 9h 9d 9c Jc Qc 4d 2h Td"
    told = {"dead": "Kh Qs", "took": "5d", "threw": "Kh", "turn": 8}
    page = gin_sim.advise(hand, **told, samples=20, seed=1, out="page")["report"]
    assert cards_on(page) == gin_sim.cards(f"{hand} Kh Qs 5d")
    assert "yellow card" not in Path(page).read_text("utf-8")  # nobody said which was drawn


def test_the_discards_that_void_a_hand_share_one_row_and_a_named_move_is_answered():
    hand = "4c 5c 6c 7c 9d 9h 9s 2d 2h As Kh"
    asked = {"stock": 2, "rules": "standard", "why_not": "2d"}
    advice = gin_sim.advise(hand, **asked, samples=20, seed=1, out="page")
    text = Path(advice["report"]).read_text("utf-8")
    shown_rows = re.findall(r"<li data-tap(?:(?! hidden)[^>])*>", text)
    assert len(advice["discards"]) == 12 and len(shown_rows) <= 2  # a void, and the knock
    assert "Why not discard 2d?" in in_letters(re.sub("<.*?>", "", text))


def test_a_closer_look_overrules_the_ranking():
    def move(card, behind, **flags):
        return {"name": f"discard {card}", "behind": behind, "low": 0, "high": 9} | flags

    def shown(answers):
        return [(answer.tap, answer.standing, answer.figure[:3]) for answer in answers]

    ranking = [
        move("Kd", 0),
        move("Kh", 1, contender=True),
        move("2c", 3),
        move("3c", 2, dropped=1),
    ]
    answers = answers_of(ranking, "points")
    best, close = ("Kd", "best", ""), ("Kh", "close", "1.0")
    worse, dropped = ("2c", "worse", "3.0"), ("3c", "dropped", "")
    assert shown(answers) == [best, close, worse, dropped]
    assert shown(with_sound_move(answers, "discard 2c"))[1] == ("2c", "close", "")

    def priced(played, better):
        moves = {"move": f"discard {played}", "better": f"discard {better}"}
        mistake = moves | {"price": 5, "low": 4, "high": 6, "reasons": []}
        return shown(with_mistake(answers, mistake, "points"))

    assert priced("Kh", better="Kd") == [best, worse, ("Kh", "worse", "5.0"), dropped]
    assert priced("3c", better="Kh") == [best, close, worse, ("3c", "worse", "")]
    assert priced("Kd", better="Kh") == [("Kh", "better", ""), ("Kd", "worse", "5.0")]


def test_a_game_that_was_saved_with_no_rankings_has_all_its_decisions():
    shutil.copytree(TESTS / "saved/play-2", "game")
    text = Path(gin_sim.review("game", out="page")["report"]).read_text("utf-8")
    assert text.count('<article class="puzzle') == 21
    assert text.count("kept no ranking") == 18 and text.count('class="puzzle slip"') == 3


# Each of these makes a page, and returns it with the cards of its first puzzle, a discard that is
# wrong there, the reasons against that, and a better move.


def a_review():
    Path("a.gin").write_text(RECORD, "utf-8")
    found = gin_sim.review("a.gin", samples=50, workers=1, out="page")
    (first,) = (mistake for mistake in found["mistakes"] if mistake["decision"] == 0)
    assert "Wins the hand 100% · by gin 100%" in Path(found["report"]).read_text("utf-8")
    held = sum(first["melds"], first["unmelded"])
    return found["report"], held, first["move"], first["reasons"], first["better"]


def an_advice():
    hand = "As 2s 3s 9h 9d 9c Jc Qc Tc 8d 4s"
    advice = gin_sim.advise(hand, against=f"{NICKNAME}=master", samples=50, seed=1, out="page")
    best, *_, worst = advice["discards"]
    return advice["report"], advice["hand"], worst["move"], worst["reasons"], best["move"]


def an_explanation():
    wasteful = Path("wasteful.py")
    wasteful.write_text(
        "from gin_sim import each\n"
        "def discard(view):\n"
        "    return [card for card in each(view.hand) if card != view.taken][0]\n"
    )
    against = f"{NICKNAME}=simple"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(examples, "LARGE_LEAKS", 1)
        patch.setattr(examples, "SAMPLES", 50)
        results = gin_sim.explain(wasteful, "simple", against, games=30, seed=1, workers=1)
    first = results.summary["examples"][0]
    assert len(first["ranking"]) == len(first["cards"]) - bool(first["taken"])
    page = results.write_report("page")
    return page, first["cards"], first["move"], first["reasons"], first["better"]


def tab_to(tab, selector):
    """Press Tab until the focus is on what the selector finds."""
    for _ in range(40):
        tab.keyboard.press("Tab")
        if tab.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"The keyboard does not reach {selector}.")


@pytest.mark.slow
@needs_a_browser
@pytest.mark.parametrize("make", [a_review, an_advice, an_explanation])
def test_a_reader_answers_by_touch_or_by_keyboard(make):
    page, held, wrong, reasons, better = make()
    wrong_card = f'.puzzle button[value="{wrong.split()[1]}"]'
    with opened(page) as tab:
        puzzle = tab.locator(".puzzle").first
        reply = puzzle.locator(".reply")
        cards = puzzle.locator(".hand .card").evaluate_all("all => all.map(it => it.dataset.card)")
        assert sorted(cards) == sorted(held)
        assert "discard " not in puzzle.inner_text()

        tab.locator(wrong_card).first.tap()
        assert reasons and all(reason in in_letters(reply.inner_text()) for reason in reasons)
        assert in_letters(reply.inner_text()).startswith(f"No: {wrong}")
        assert reply.bounding_box()["y"] < tab.viewport_size["height"]
        assert better in in_letters(puzzle.inner_text())
        puzzle.locator(".card.right").tap()
        assert reply.inner_text().startswith("Right: ")

        tab.reload()
        tab_to(tab, wrong_card)
        tab.keyboard.press("Enter")
        assert in_letters(reply.inner_text()).startswith(f"No: {wrong}")
        if make is not an_advice:  # which has only one position
            tab.keyboard.press("ArrowRight")
            assert not puzzle.is_visible()
            assert tab.evaluate("document.activeElement.matches('.puzzle.current')")
            tab_to(tab, ".current button")
            tab.keyboard.press("Space")
            assert tab.locator(".current .ranking").first.is_visible()
            tab.locator('[data-go="back"]').first.tap()
            assert puzzle.is_visible()

        tab.reload()
        tab.emulate_media(media="print")
        assert puzzle.locator(".ranking").is_visible() and puzzle.locator(".hand").is_visible()
        tab.emulate_media(media="screen")

        measured = tab.evaluate(MEASURE)
        assert measured["width"] == PHONE
        assert measured["target"] >= FINGER and measured["text"] >= SMALLEST_TEXT
        assert "onerror" in tab.inner_text("main") and "&lt張</script>" in tab.inner_text("main")
        assert tab.locator('img[src^="x"]').count() == 0


@pytest.fixture
def every_third_a_mistake(monkeypatch):
    """Stand in for the judge, with a level chance, so that a chart's dots are in a crowded row."""
    judged = []

    def judgement(reviewer, position, move):
        judged.append(move)
        price = 0.05 if len(judged) % 2 else 0.01  # a blunder or a slip
        mistake = Mistake("", "pass", 0.5, price, price, price, "a kind", ["A reason."])
        return Judgement(Outlook(0.5, 0.2), None if len(judged) % 3 else mistake)

    monkeypatch.setattr(Reviewer, "judgement", judgement)


@pytest.mark.slow
@needs_a_browser
def test_each_dot_gets_its_own_tap_and_each_decision_its_turn(
    every_third_a_mistake, write, monkeypatch
):
    monkeypatch.setattr(review_page, "MOST_WRITTEN_OUT", 12)
    write("games/1.gin", record_of(["Me=simple", "Dad=simple", "Ann=simple"], seed=1))
    write("games/2.gin", RECORD)
    found = gin_sim.review("games", out="page")
    decisions = found["by_game"][0]["decisions"]
    mistakes = [mistake["decision"] for mistake in found["mistakes"] if mistake["game"] == 1]
    assert decisions > 60  # so that a dot is within a finger of the next

    with opened(found["report"]) as tab:
        assert tab.locator('[id^="at-"]').count() == 12
        game = tab.locator("details:has(.chances)").first
        game.locator("> summary").tap()
        current = game.locator(".current")
        assert current.get_attribute("id") == "at-1-0"
        for decision in sorted(mistakes)[:8]:
            dot = game.locator(f'circle[data-step="{decision}"]')
            dot.scroll_into_view_if_needed()
            box = dot.bounding_box()
            tab.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            assert current.get_attribute("id") == f"at-1-{decision}"

        game.locator('[data-go="mistake"]').tap()
        assert current.get_attribute("id") == f"at-1-{sorted(mistakes)[8]}"
        game.locator(".index a").last.tap()
        assert current.get_attribute("id") == f"at-1-{mistakes[-1]}"
        order = game.locator(".puzzle").evaluate_all("all => all.map(it => it.id)")
        assert order == [f"at-1-{decision}" for decision in range(decisions)]


@pytest.mark.slow
@needs_a_browser
def test_without_scripts_every_position_is_shown_and_its_answer_opens():
    page, _, _, reasons, better = a_review()
    with opened(page, has_scripts=False) as tab:
        assert [puzzle.is_visible() for puzzle in tab.locator(".puzzle").all()] == [True] * 3
        assert not tab.locator(".steps").is_visible()
        assert better not in in_letters(tab.inner_text("main"))
        tab.locator(".answer > summary").first.tap()
        assert all(words in in_letters(tab.inner_text("main")) for words in (better, *reasons))

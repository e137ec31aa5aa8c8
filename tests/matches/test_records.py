"""A record is read as the game that it tells of, or else is refused with its line."""

import random
import re
from pathlib import Path

import pytest
from support.records import as_seen_by, blanked, record_of, seen

import gin_sim
from gin_sim.matches.records import reenact
from gin_sim.request.record_text import MOST_RECORD_BYTES
from gin_sim.simulator.job.rulebook import PRESETS

HAND = """\
rules club
players Me, Dad, Ann
scores 20, 45, 0

Dad deals to Me
Me holds Ac 4c Kc 3d 3h 5h 8h 3s 6s Js
Ad is turned up
Me takes Ad, discards Kc
Dad takes Kc, discards Kd
Me draws Tc, discards Js
Dad draws, discards 8s
Me draws 3c, discards Tc
Dad draws, discards 4h and knocks
Dad shows 9c 9d 9h Jc Qc Kc 5d 6d 7d 2s

Ann deals to Dad
Ann scores 17
"""
SPECS = ["Me=greedy", "Dad=simple:limit=0", "Ann=eaai"]
RARE = {"last_discard": True, "big_gin_bonus": 31, "tie": "knocker", "target": 300}


def games_in(text):
    return [game.log() for game in reenact(text, Path("a.gin")).games]


def read(text):
    (game,) = games_in(text)
    return game


def moves_in(game, player, leave_out=()):
    return [(seen(at.view, leave_out), at.boxes, move) for at, move in game.decisions[player]]


def test_the_hand_of_the_manual_as_worked_on_paper():
    game = read(HAND)
    # Four threes leave Me with A 4 A 5 8 6, which is 25, against Dad's 2.
    assert game.scores == [20, 45 + 23, 17]
    names = [gin_sim.card_name(move) if move > 1 else move for _, move in game.decisions[0]]
    assert names == [1, "Kc", 0, "Js", 0, "Tc"]
    view = game.decisions[0][-1][0].view
    assert gin_sim.card_names(view.opponent_holds) == ["Kc"]
    assert (view.stock_size, gin_sim.card_names(view.dead)) == (28, ["Kd", "8s", "Js"])


@pytest.mark.parametrize(("rules", "rule"), [*((it, {}) for it in PRESETS), ("club", RARE)])
def test_a_game_goes_to_a_record_and_back_with_or_without_its_hidden_cards(rules, rule):
    texts = []
    for seed in range(4):
        played = gin_sim.Game(rules, rule=rule, seed=seed)
        specs = (SPECS if not rule else ["Me=simple:limit=0", *SPECS[1:]])[: len(played.scores)]
        expected = [[] for _ in specs]
        while not played.over:
            player, view = played.seating[played.seat], played.view()
            move = gin_sim.ask(specs[player], view)
            expected[player].append((seen(view), int(move)))
            played.play(move)
        texts.append(text := record_of(specs, rules=rules, rule=rule, seed=seed))
        whole, partial = read(text), read(as_seen_by("Me", text))
        for player, moves in enumerate(expected):
            assert [(view, move) for view, _, move in moves_in(whole, player)] == moves
        final = [played.final_scores[played.seating.index(it)] for it in range(len(specs))]
        assert whole.scores == partial.scores == final
        untold = "last_tabled", "last_outcome"
        assert moves_in(partial, 0, untold) == moves_in(whole, 0, untold)
    for rarity in ("(the last discard)", "melds all eleven", "Nobody scores") if rule else ():
        assert rarity in "".join(texts)


def test_any_names_and_a_start_in_mid_game_come_back(cli):
    start = "--scores 20,90,60 --boxes 1,3,2 --dealer 1 --resting 2 --rules club --seed 1"
    for specs in (
        "simple simple simple:limit=5,until=8",
        "7h=simple rules=eaai '1 #1 and 2=greedy'",
    ):
        line = f"{specs} {start} --game 0..2"
        games = games_in(cli.text(f"replay {line} --format record"))
        for game, told in zip(games, cli.games(line), strict=True):
            assert [game.scores[it] for it in told["seating"]] == told["final_scores"]


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        str.lower,
        lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n").replace(" ", "\xa0\t"),
        lambda text: re.sub(r"\b(\w)c\b", r"\1♣️,", text).replace("T♣", "10♣"),
        lambda text: re.sub(r"(?m)^(\w+ (draws|takes).*)", r"12. \1.  # so: Ann knocks", text),
        lambda text: text.replace(", discards", "\n{} discards").format(*["Me", "Dad"] * 3),
        lambda text: text.replace("players Me, Dad, Ann", "Players: Me, Dad and Ann"),
        lambda text: text.replace("takes Kc", "draws Kc from the discard pile"),
        lambda text: text.replace("takes Ad, discards", "took the upcard and threw"),
        lambda text: text.replace("draws, discards 8s", "draws from the stock, then throws 8s"),
        lambda text: text.replace("discards 4h and knocks", "discards\nDad knocks with 2"),
        lambda text: text.replace("Dad deals", "Game 1\nHand 1: Dad deals"),
        lambda text: re.sub("Dad shows .*", "Dad scores 23 points", text),
        lambda text: text.replace("2s\n", "2s\nDad scores 23\n"),
        lambda text: text.replace(
            "draws, discards 8s", "takes a card from the stock pile, throws 8s"
        ),
        lambda text: text.replace("discards 8s", "discards 8s and plays on"),
        lambda text: text.replace("Dad deals", "1\nDad deals").replace("Ann deals", "2\nAnn deals"),
        lambda text: f"Friday at the club: Me v Dad\n29.12.2026\n2026\nGame night, 7 to 11\n{text}",
        lambda text: re.sub(r"(?m)^Me (\w+)s (.*)", r"I \1 \2", text).replace("discards", "throw"),
        lambda text: text.replace("Ann deals to Dad", "Ann deals").replace("scores 17", "wins 17"),
        lambda text: text.replace("Me holds", "I was dealt").replace(
            "Ad is turned up", "Upcard Ad"
        ),
        lambda text: text.replace("Kc\nDad takes Kc", "Kc; Dad takes it"),
        lambda text: text.replace("takes Kc", "picked it up").replace("scores 17", "got 17"),
        lambda text: text.replace("scores 20, 45, 0", "scores 20-45-0"),
        lambda text: text.replace("Dad draws,", "Dad draws ?,"),
        lambda text: text.replace("Me holds", "My hand:").replace(", discards", " - throws"),
        lambda text: text.replace("discards 4h and knocks", "knocks with 2, discarding 4h"),
        lambda text: text.replace(", discards 4h and knocks", " and knocks"),
        lambda text: text.replace("5d 6d 7d 2s", "? ? ? 2s\nDad scores 23"),
    ],
)
def test_a_record_as_people_type_it_reads_as_the_clean_one(retype):
    game, clean = read(retype(HAND)), read(HAND)
    assert (game.scores, moves_in(game, 0)) == (clean.scores, moves_in(clean, 0))


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("draws Tc", "draws 4c", "line 10: 4c is already in Me's hand"),
        ("draws 3c", "draws Kd", "line 12: Kd is already in the pile"),
        ("discards 8s", "discards 8h", "line 11: 8h is already in Me's hand"),
        ("7d 2s", "7d Tc", "line 14: Tc is already in the pile"),
        ("7d 2s", "Qs 2s", "line 13: Dad has 23 deadwood, and a knock needs 10 or less"),
        ("and knocks", "and goes gin", "line 13: Dad has 2 deadwood, and gin needs none"),
        ("Qc Kc", "Qc Qd", "line 14: Dad also has Kc"),
        ("Dad draws, discards 8s\n", "", "line 11: It is Dad's turn"),
        ("draws Tc, discards Js", "draws Tc", "line 11: Me has eleven cards, and must discard"),
        ("draws Tc, discards Js", "discards Js", "line 10: Me has not drawn"),
        ("discards Js", "discards Jd", "line 10: Me does not hold Jd"),
        ("Ad, discards Kc", "Ad, discards Ad", "line 8: Me has just taken Ad"),
        ("takes Kc", "takes Kd", "line 9: The card on the pile is Kc, not Kd"),
        ("Dad takes Kc", "Ann takes Kc", "line 9: Ann sits this hand out"),
        ("Dad takes Kc", "Mum takes Kc", "line 9: 'Mum takes Kc, discards Kd' must begin with"),
        ("Ann deals to Dad", "Dad deals to Ann", "line 16: Under these rules Ann deals to Dad"),
        ("2s\n", "2s\nDad scores 25\n", "line 15: By the cards, Dad scores 23"),
        ("Dad shows 9c 9d 9h Jc Qc Kc 5d 6d 7d 2s", "Dad scores 80", "line 14: This hand scores"),
        ("Dad shows 9c 9d 9h Jc Qc Kc 5d 6d 7d 2s", "", "line 13: The hand has no result"),
        ("scores 17", "goes gin\nAnn scores 17", "line 18: This hand scores from 25 to"),
        ("Dad shows 9c 9d 9h Jc Qc Kc 5d 6d 7d 2s", "Me scores 1", "line 14: This hand scores"),
        ("Dad shows 9c 9d 9h Jc Qc Kc 5d 6d 7d 2s", "Me scores 36", "line 14: This hand scores"),
        ("3c, discards Tc", "3c, discards and knocks", "line 12: Name the card"),
        (" and knocks", "", "line 14: Nobody has gone out"),
        ("scores 17", "scores 100\nDad deals to Me", "line 18: The game is over"),
        ("rules club", "", "line 7: These rules turn up no card"),
        ("Ad is turned up\n", "", "line 7: These rules turn up a card"),
        ("rules club", "rules clubs", "line 1: There is no preset 'clubs'. Did you mean 'club'"),
        ("rules club", "rules club\nrule target=1,target=2", "line 2: target is given two values"),
        ("20, 45, 0", "20, 45", "line 3: scores needs 3 numbers"),
        ("6s Js\n", "6s\n", "line 6: That is 9 cards, and Me has 10"),
        ("Me, Dad, Ann", "Me, me", "line 2: Name two or three different players"),
        ("players Me, Dad, Ann", "", "line 5: The players must be named first"),
        ("scores 17", "scores 17\nrule target=20", "line 18: A 'rule' line comes before"),
        ("scores 17", "scores 17\nplayers Me, Dad", "line 18: A 'players' line comes before"),
        ("2s\n", "2s\nscores 20, 68, 0\n", "line 15: A 'scores' line comes before"),
        ("scores 17", "scores 17\ngame 2\nrule nonsense=banana", "line 19: There is no rule"),
        ("rules club", "rules club\nrule", "line 2: Say which rule"),
        ("rules club", "rules club\nrule players=2", "line 2: This rule seats 2 players, and 3"),
        ("scores 17", "scores 5 with 25", "line 17: The score must be one number, not '5 with 25'"),
        ("scores 17", "scores 17\n25", "line 18: '25' stands alone"),
        ("Ad is", "Ad2c is", "line 7: The upcard must be one card"),
        ("takes Kc", "takes Kc from the pile and the stock", "line 9: A card comes from the stock"),
        ("and knocks", "and knocks with 5", "line 13: Dad goes out with 2 deadwood, not 5"),
        ("scores 17", "knocks with 11\nAnn scores 17", "line 17: Ann goes out with 0 to 10 dead"),
        ("scores 17", "knocks with 0\nAnn scores 17", "line 18: This hand scores from 25 to"),
        ("scores 17", "goes big gin\nAnn scores 40", "line 17: These rules have no big gin"),
        ("discards Js", "discards Js\nDad plays on", "line 11: Dad can play on only after"),
        ("6s Js\n", "6s Js 2c\n", "line 6: That is 11 cards. These rules deal ten cards each"),
        ("Dad draws, discards 8s", "...", "line 11: Turns cannot be skipped"),
        ("and knocks", "and knocks at last", "line 13: 'at last' has no meaning after 'knocks'"),
        ("2s\n", "2s\nMe undercuts him\n", "line 15: 'him' has no meaning"),
        ("2s\n", "2s\nMe undercuts Dad\n", "line 15: Me does not undercut"),
        ("2s\n", "2s\nMe lays off 6s\n", "line 15: 6s fits no meld"),
        ("2s\n", "2s\nDad lays off 2s\n", "line 15: Dad may lay off nothing"),
    ],
)
def test_what_no_game_could_give_is_refused_with_its_line(old, new, refusal):
    assert HAND.count(old) == 1
    with pytest.raises(gin_sim.BadInput, match=re.escape(f"a.gin, {refusal}")):
        read(HAND.replace(old, new))


@pytest.mark.parametrize(
    "line",
    [
        *("rulez standard", "rlues club", "standard rules", "Oklahoma", "target=150", "to 150"),
        *("knock limit 7", "score 20, 45", "Me 20, Dad 45", "box 1, 2", "Dad deals to Me"),
        *("I hold As 2s", "Kd is turned up", "As 2s 3s", "Nobody scores", "Dad scores 12"),
    ],
)
def test_a_line_that_may_mean_something_is_never_taken_for_a_title(line):
    with pytest.raises(gin_sim.BadInput, match=r"a\.gin, line 2: .* or begin a title with #"):
        read(f"Friday\n{line}\nplayers Me, Dad\nDad deals to Me\nMe scores 20")


def test_i_is_the_first_player_unless_another_is_called_me():
    assert read("players Ann, Dad\nDad deals to me\nI score 20").scores == [20, 0]
    with pytest.raises(gin_sim.BadInput, match="line 3: 'I' is the first player, who is Dad"):
        read("players Dad, Me\nDad deals to Me\nI score 20")


@pytest.mark.parametrize(
    ("eleven", "ten"),
    [
        ("Pat deals\nI hold Kh {}\nI discard Kh", "Pat deals\nI hold {}\nI draw Kh, discard Kh"),
        ("Pat deals\nI hold {} ?\nI discard Kh", "Pat deals\nI hold {}\nI draw Kh, discard Kh"),
        ("I deal\nI hold {}\nPat discards Kh", "I deal\nI hold {}\nPat draws, discards Kh"),
    ],
)
def test_a_deal_of_eleven_is_ten_and_a_draw(eleven, ten):
    heading = "rules standard\nrule opening=stock\nplayers Me, Pat\n"
    sequel = "\nPat draws, discards Qd" * eleven.startswith("Pat") + "\nI draw 6s, discard 9c"
    held = "9c 8c 6d 6h 4s 3s 3c 2d 2h Ad"
    game, clean = (read(heading + deal.format(held) + sequel) for deal in (eleven, ten))
    assert moves_in(game, 0) == moves_in(clean, 0) != []


def test_the_first_discard_from_eleven_can_be_asked_about():
    held = "Kh 9c 8c 6d 6h 4s 3s 3c 2d 2h Ad"
    view = gin_sim.position(record=f"players Me, Pat\nPat deals to Me\nMe holds {held}")
    assert (view.hand, view.phase) == (gin_sim.cards(held), gin_sim.Phase.DISCARD)
    assert (view.stock_size, view.taken) == (52 - 21, gin_sim.NO_CARD)


@pytest.mark.parametrize(
    "passes", ["", "Me passes", "Dad passes", "Me passes\nDad passes", "Both pass"]
)
def test_the_first_draw_is_the_written_card_whether_or_not_the_passes_are_written(write, passes):
    dealt = "Dad deals to Me\nMe holds As 2s 3s 9h 9d 9c Jc Qc Kc 8d\nKd is turned up"
    write("a.gin", f"rules standard\nplayers Me, Dad\n{dealt}\n{passes}\nMe draws 4s")
    view = gin_sim.position(record="a.gin")
    assert (view.drawn, view.best_discard) == (gin_sim.card("4s"), gin_sim.card("8d"))
    assert view.deadwood == 0


def test_a_big_gin_has_no_discard_and_earns_its_bonus():
    text = HAND.replace("rules club", "rules club\nrule big_gin_bonus=31")
    assert read(text.replace("scores 17", "goes big gin, scores 31")).scores[2] == 31
    with pytest.raises(gin_sim.BadInput, match="line 18: This hand scores from 31 to"):
        read(text.replace("scores 17", "goes big gin, scores 30"))
    with pytest.raises(gin_sim.BadInput, match="line 14: Dad has discarded, and a big gin"):
        read(text.replace("and knocks", "and goes big gin").replace("7d 2s", "7d 8d"))


def with_a_stray_word(stray):
    """The number of each line and the whole record, for each place in which the word can go."""
    lines = HAND.splitlines()
    for at, line in enumerate(lines):
        words = line.split()
        for place in range(len(words) + 1):
            changed = " ".join([*words[:place], stray, *words[place:]])
            yield at + 1, changed, "\n".join([*lines[:at], changed, *lines[at + 1 :]])


@pytest.mark.parametrize(
    ("stray", "where_it_means_something"),
    [
        ("banana", None),
        ("not", None),
        ("from", None),
        ("with 25", None),
        ("25", "25 (Me |Dad |Ann |Ad )"),  # as the number of a turn
        ("2h", "Dad draws,? 2h .*8s"),
        ("points", ".*17 points"),
        ("a card", r".*(takes|draws|discards)\b.* a card"),
        ("pile", r".*takes( \w\w,)? pile"),
        ("stock", r".*draws,?( \w\w,)? stock"),
    ],
)
def test_a_stray_word_anywhere_is_refused(stray, where_it_means_something):
    for number, line, text in with_a_stray_word(stray):
        if where_it_means_something and re.match(where_it_means_something, line):
            continue
        if line.startswith(f"players {stray} Me"):  # a longer name, for which "Me" then stands
            continue
        with pytest.raises(gin_sim.BadInput, match=r"a\.gin, line \d+: ") as refusal:
            read(text)
        # A word may become part of a name, or of a move that only a later line shows to be wrong.
        if stray in ("banana", "with 25") and not line.count("players"):
            assert f"line {number}: " in str(refusal.value)


@pytest.mark.parametrize(
    "stray",
    [
        *("rule nonsense=banana", "rules eaai", "rule", "players Me, Ann", "scores 1, 2, 3"),
        *("boxes 9, 9, 9", "banana", "25", "Ann plays on", "Ann passes", "2h3h is turned up"),
        *("Me scores 1", "Me holds As", "Me knocks with 25", "Nobody scores 5"),
    ],
)
def test_a_stray_line_anywhere_is_refused(stray):
    lines = HAND.splitlines()
    for at in range(stray == "banana", len(lines) + 1):  # which is a title on the first line
        with pytest.raises(gin_sim.BadInput, match=r"a\.gin, line \d+: "):
            games_in("\n".join([*lines[:at], stray, *lines[at:]]))


def mangled(text, chance):
    lines, words = text.splitlines(), text.split()
    for _ in range(chance.choice((1, 1, 2, 5))):
        at, other = chance.randrange(len(lines)), chance.choice(lines)
        parts = lines[at].split() or [""]
        parts[chance.randrange(len(parts))] = chance.choice([*words, "", "\0", "9" * 30, "-1", "é"])
        changes = [], [other], [other, lines[at]], [" ".join(parts)], [f"{lines[at]} {other}"]
        lines[at : at + 1] = chance.choice([*changes, [lines[at][: chance.randrange(20)]]])
    return "\n".join(lines[: chance.choice((None, chance.randrange(len(lines) + 1)))])


@pytest.mark.parametrize("rules", ["cutthroat", "oklahoma"])
def test_a_mangled_record_is_read_as_a_possible_game_or_refused_in_a_line(rules):
    chance, accepted = random.Random(1), 0
    whole = record_of(SPECS, rules=rules, rule=RARE | {"target": 30}, seed=1)
    from_memory = blanked(whole, chance, own_share=0.1, share=0.4)
    for _ in range(300):
        text = mangled(chance.choice((HAND, whole, as_seen_by("Me", whole), from_memory)), chance)
        try:
            games = reenact(text, Path("a.gin")).games
            views = [at.view for game in games for moves in game.log().decisions for at, _ in moves]
            accepted += 1
            views.append(games[-1].position().view)
        except gin_sim.BadInput as error:
            assert re.fullmatch(r"a\.gin(, line \d+:| has no hand\.) .*", str(error))
            continue
        for view in views:
            top = gin_sim.bit(view.top_discard)
            places = view.hand, view.dead, view.opponent_holds, view.unseen, top
            assert sum(places) == gin_sim.DECK and sum(map(gin_sim.count, places)) == 52
            assert gin_sim.count(view.hand) == 10 + (view.phase == gin_sim.Phase.DISCARD)
    assert 30 < accepted < 270


def test_advice_and_position_take_up_where_a_record_stops(cli, write):
    write("a.gin", HAND[: HAND.index("Me draws 3c")])
    view = gin_sim.position(record="a.gin")
    assert (view.phase, gin_sim.card_name(view.top_discard)) == (gin_sim.Phase.DRAW, "8s")
    assert gin_sim.ask("simple", view) is False
    write("a.gin", HAND[: HAND.index(", discards Tc")])
    advice = cli.json("advise --record a.gin --samples 50")
    assert len(advice["discards"]) == 11 and advice["rules"]["undercut_bonus"] == 25
    assert "Leave out the cards" in cli.refusal("advise --record a.gin --turn 3")
    assert "other rules" in cli.refusal("advise --record a.gin --rules eaai")
    write("a.gin", HAND[: HAND.index("Dad draws, discards 8s")])
    assert "It is Dad's turn" in cli.refusal("advise --record a.gin")
    write("a.gin", HAND)
    assert "The hand is over" in cli.refusal("advise --record a.gin")


def test_a_later_game_keeps_the_rules_that_it_does_not_change():
    hand = "Dad deals to Me\nMe scores 30\n"
    headings = "rules standard\nrule gin_bonus=20\nplayers Me, Dad", "game 2\nrule target=150"
    headings += "game 3\nrule gin_bonus=30", "game 4\nrules cutthroat"
    games = games_in("".join(f"{heading}\n{hand}" for heading in headings))
    found = [[game.rules[it] for it in ("knock_limit", "gin_bonus", "target")] for game in games]
    assert found == [[10, 20, 100], [10, 20, 150], [10, 30, 150], [9, 25, 100]]


def test_a_rule_line_adds_to_the_options_and_undoes_none():
    def rules_of(heading, **options):
        text = f"{heading}\nplayers Me, Dad\nDad deals to Me\nMe scores 30\n"
        (game,) = reenact(text, Path("a.gin"), **options).games
        return [game.log().rules[name] for name in ("knock_limit", "gin_bonus")]

    assert rules_of("rule gin_bonus=20", rules="standard") == [10, 20]
    assert rules_of("rule gin_bonus=20", rules="standard", rule=["gin_bonus=20"]) == [10, 20]
    assert rules_of("rules standard\nrule gin_bonus=20", rules="standard") == [10, 20]
    with pytest.raises(gin_sim.BadInput, match="other rules"):
        rules_of("rule gin_bonus=20", rules="standard", rule=["gin_bonus=30"])


def test_deadwood_in_place_of_a_hand_is_pointed_to_the_score():
    with pytest.raises(gin_sim.BadInput, match="give the hand's score"):
        read(re.sub("Dad shows .*", "Dad had 2 left", HAND))


def test_a_rules_file_is_found_beside_its_record(write):
    write("club/ours.toml", 'preset = "club"\ntarget = 125')
    write(
        "club/a.gin",
        HAND.replace("club", "ours.toml").partition("Dad takes")[0] + "Dad takes, throws 2d",
    )
    assert gin_sim.position(record="club/a.gin").rules.target == 125


def test_a_file_that_is_too_large_is_refused(cli, write):
    write("a.gin", HAND + "#" * MOST_RECORD_BYTES)
    assert "the limit" in cli.refusal("review a.gin")


def test_a_hand_without_turns_may_show_the_upcard():
    record = """rules club
        players Me, Dad, Ann
        Dad deals to Me
        As is turned up
        Me knocks
        Me shows As 2s 3s 9h 9d 9c Jc Qc Kc 8d
        Dad shows 5d 6d 7d 3h 4h 5h Ts Js Qs Kd
        """
    (game,) = reenact(record, Path("tonight.gin")).games
    assert game.log().scores == [10 - 8, 0, 0]

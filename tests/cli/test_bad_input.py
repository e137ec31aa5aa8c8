"""Bad input gets one line that names the cause, exit status 2, and no game played."""

import os
from pathlib import Path

import pytest

THREE = "simple simple simple"
HAND = "As 2s 3s 9h 9d 9c Jc Qc Kc 8d"
OTHER = "5d 6d 7d 3h 4h 5h Ts Js Qs 6c"
ODDS = f"odds {THREE} --scores"

REFUSALS = {
    "run simpel simple simple": "Did you mean 'simple'?",
    "run simple:limt=5 simple simple": "Did you mean 'limit'?",
    "run simple:limit=five simple simple": "must be a whole number",
    "run simple:limit=-1 simple simple": "from 0 to 10",
    "run simple:limit simple simple": "KEY=VALUE",
    "run simple:limit=1,limit=2 simple simple": "two values",
    "run simple:limit=0..9 simple simple": "gin-sim sweep",
    "run simple simple": "seat 3 players, not 2",
    f"run {THREE} --rules eaai": "seat 2 players, not 3",
    "run missing.py simple simple": "Cannot read",
    "run ~mine.py simple simple": "Cannot read",
    "rules --rules ~house.toml": "Cannot read",
    f"{ODDS} 1,2,3 --dealer Dad --resting 0": "counting from 0",
    f"run {THREE} --games 0": "from 1 to",
    f"run {THREE} --games nan": "from 1 to",
    f"run {THREE} --games 1e30": "from 1 to",
    f"run {THREE} --games 1.000": "ambiguous",
    f"run {THREE} --seed -1": "seed must be",
    f"run {THREE} --workers 0": "--workers must be",
    f"run {THREE} --precision 0": "--precision",
    f"run {THREE} --out file/under": "Cannot write",
    f"run {THREE} --out held": "already holds results",
    f"run {THREE} --out a --no-save": "contradict",
    f"run {THREE} --save-games --no-save": "--save-games",
    f"run {THREE} --gmes 5": "--games",
    "rules --rules clubb": "Did you mean 'club'?",
    "rules --rules missing.toml": "Cannot read",
    "rules --rule targt=5": "Did you mean 'target'?",
    "rules --rule target=many": "1 to 1000",
    "rules --rule knock_limit=11": "0 to 10 or upcard",
    "rules --rule spades_double=7": "true or false",
    "rules --rule knock_limit=upcard": "opening=offer",
    "rules --rule spades_double=true": "opening=offer",
    "rules --rule next_dealer=alternate": "two players",
    "compare simple": "from 2 to",
    "compare simple simple:limit=10": "same entrant",
    "compare " + " ".join(f"simple:until={n}" for n in range(41)): "limit is 10,000",
    "sweep simple --against simple": "one range or two",
    "sweep simple:limit=0..9": "--against",
    "sweep simple:limit=0-9 --against simple": "written 0..9",
    "sweep simple:limit=9..0 --against simple": "backwards",
    "sweep simple:limit=.. --against simple": "not a range",
    "sweep simple:limit=0..9..0 --against simple": "above 0",
    "sweep simple:limit=0..11 --against simple": "from 0 to 10",
    "sweep simple:limit=0..9,until=1..2 --against simple:limit=1..2": "this has 3",
    "sweep simple:until=0..50 --against simple --rule target=1..1000": "limit is 10,000",
    "sweep simple --against simple --rule target=1..1e12": "the limit",
    "tune random --against simple": "nothing to tune",
    "score As 2s 3s": "That is 3 cards",
    f"score {HAND} As": "As is given twice",
    f"score {HAND} 1x": "'1x' is not a card",
    f"score '{HAND}' '{OTHER}' --rules straight": "at most 0",
    f"score '{HAND}' '{OTHER}' --rules oklahoma": "--upcard",
    f"score '{HAND} Ah' '{OTHER}'": "11 cards",
    f"{ODDS} 100,0,0 --dealer 0 --resting 1": "from 0 to 99",
    f"{ODDS} 0,0 --dealer 0 --resting 1": "3 numbers",
    f"{ODDS} 0,0,0 --dealer 1 --resting 1": "both deal and rest",
    f"{ODDS} 0,0,0 --dealer 3 --resting 1": "from 0 to 2",
    f"advise '{HAND}' --top As": "both your hand and --top",
    f"advise '{HAND}' --top Kd --dead 5h --took 5h": "both --dead and --took",
    f"advise '{HAND}' --top Kd --scores 100,0,0": "from 0 to 99",
    f"advise '{HAND}' --top Kd --turn 1 --dead '2h 3h 4h 5h'": "No hand in play",
    f"advise '{HAND}' --top Kd --stock 40": "from 2 to 32",
    "advise As 2s --top Kd": "That is 2 cards",
    "rules --rules " + "x" * 5000: "no preset",
    "rules --rules " + "x" * 5000 + ".toml": "too long" if os.name == "posix" else "xxx",
    "rules --rule ace_upcard=one": "knock_limit=upcard",
    "run Dad=simple Dad=eaai simple": "Two different players are named Dad",
    "run simple=eaai simple simple": "Two different players are named simple",
    "compare Me=simple eaai --against Me=greedy": "Two different players are named Me",
    "run =simple simple simple": "NAME=SPEC",
    "run Dad= simple simple": "NAME=SPEC",
    "compare simple eaai --objective money": "--objective",
    "compare simple eaai --scores 1,2,3 --dealer 0 --resting 1": "--against",
    "compare simple eaai --against simple --boxes 1,2,3": "--scores",
    "compare simple eaai --against simple --scores 1,2,3": "--dealer",
    f"{ODDS} 20,0,0 --dealer 0 --resting 1 --boxes 0,0,0": "nobody scores 20 by winning 0",
    f"{ODDS} 0,9,9 --dealer 1 --resting 0 --boxes 1,1,1 --rules club": "nobody scores 0",
    f"{ODDS} 0,9,0 --dealer 0 --resting 1 --boxes 0,1,0": "last hand's winner deals",
    f"{ODDS} 0,9,0 --dealer 1 --resting 0 --boxes 0,1": "3 numbers",
    "sweep simple --against simple --rule target=50..99 --scores 0,60,0 --dealer 1 --resting 0": (
        "played to 50"
    ),
    "replay nowhere": "not a folder of saved results",
    f"replay {THREE}": "--seed",
    "report nowhere": "not a folder of saved results",
    "report held": "damaged",
    "resume nowhere": "not a folder of saved results",
}


@pytest.mark.parametrize("line", REFUSALS, ids=lambda line: line[:70])
def test_refusal(cli, write, line):
    write("file", ""), write("held/manifest.json", "{")
    assert REFUSALS[line] in cli.refusal(line)
    assert sorted(map(Path.as_posix, Path().rglob("*"))) == ["file", "held", "held/manifest.json"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("targt = 5", "Did you mean 'target'?"),
        ("target = [5]", "must be 1 to 1000"),
        ("target = true", "must be 1 to 1000"),
        ("target: 5", "not TOML"),
        ("", "sets no rule"),
        ("preset = 'clubb'", "Did you mean 'club'?"),
        ("# long\n" * 20_000, "over 100,000 bytes"),
    ],
    ids=range(7),
)
def test_a_bad_rules_file(cli, write, text, cause):
    message = cli.refusal(f"rules --rules {write('ours.toml', text)}")
    assert "ours.toml" in message and cause in message


@pytest.mark.parametrize(
    "typed",
    [
        "10h jh QH 2C 2d 2s 5c 6c 7c kd",
        "'T♥ J♥ Q♥ 2♣ 2♦ 2♠ 5♣ 6♣ 7♣ K♦️'",
        "Th,Jh,Qh, 2c, 2d ,2s 5c,6c,7c,Kd",
        "'  TH   JH QH 2C 2D ' 2S5C6C7CKD",
    ],
)
def test_cards_as_people_type_them(cli, typed):
    assert cli.json(f"score {typed}") == cli.json("score Th Jh Qh 2c 2d 2s 5c 6c 7c Kd")


def test_rules_as_people_type_and_save_them(cli):
    Path("ours.toml").write_text('Preset = "Club"\nTARGET = 120\n', "utf-8-sig", newline="\r\n")
    expected = cli.json("rules")["club"] | {"target": 120}
    assert cli.json("rules --rules ours.toml") == expected
    assert cli.json("rules --rules CLUB --rule 'Target = 120'") == expected
    Path("again.toml").write_text(cli.text("rules --rules ours.toml --format toml"))
    assert cli.json("rules --rules again.toml") == expected


@pytest.mark.parametrize("games", ["1200", "1_200", "1,200", "1.2e3", "1.2k", "1.2K"])
def test_counts_as_people_type_them(cli, games):
    assert cli.json(f"run {THREE} --games {games} --no-save")["games"] == 1200


@pytest.mark.parametrize(
    "given",
    [
        "--rules two.toml",
        "--rule Knock_Limit=7 --rule knock-limit=5",
    ],
)
def test_a_rule_that_is_spelt_twice_is_refused_with_both(cli, write, given):
    write("two.toml", "Knock_Limit = 7\nknock-limit = 5")
    assert "Knock_Limit=7 and knock-limit=5" in cli.refusal(f"rules {given}")


def test_so_is_a_parameter(cli):
    assert "limit=7 and LIMIT=5" in cli.refusal("run simple:limit=7,LIMIT=5 simple simple")


@pytest.mark.parametrize(
    "text", [f"a = {'[' * 700}{']' * 700}", f"target{'.a' * 3000} = 1"], ids=len
)
def test_a_rules_file_that_is_nested_deeply(cli, write, text):
    assert "deep.toml" in cli.refusal(f"rules --rules {write('deep.toml', text)}")


def test_a_refusal_waits_for_no_thread(spawn, write):
    source = """
        import threading
        threading.Thread(target=threading.Event().wait, daemon=False).start()
        def knock(view):
            return True
        """
    process = spawn(f"run {write('mine.py', source)}:limit=5 simple simple")
    assert "limit" in process.communicate(timeout=180)[1]
    assert process.returncode == 2


@pytest.mark.parametrize("line", ["run", "play", "strategies", "score As"])
def test_numba_without_its_compiler(spawn, monkeypatch, line):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    process = spawn(line)
    (message,) = process.communicate()[1].splitlines()
    assert process.returncode == 2 and "Unset NUMBA_DISABLE_JIT" in message

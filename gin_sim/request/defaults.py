"""What each command plays, and how much, when it is not told."""

DEFAULT_GAMES = {
    "run": 100_000,
    "compare": 30_000,
    "sweep": 60_000,
    "equilibrium": 12_000,
    "tune": 3_000,
    "odds": 100_000,
    "solve": 60_000,
    "train": 30_000,
    "explain": 9_000,
}
SLOW_GAMES = 600  # to explain a slow player
SLOW_PLAY_OUTS = 64  # for the same
EXAMPLES = 2  # for each large leak
CLEAR_CAP = 100_000  # with --until-clear
DEFAULT_CAP = 100_000_000  # with a precision
GENERATIONS = 30
LINE_UP = ("expert", "greedy", "simple")
LINE_UP_GAMES = 30_000
ADVICE_SAMPLES = 2_000
REVIEW_SEED = 0  # of the imagined deals, so that a review does not change from day to day
OPPONENT = "master"
FIELD = "expert"
SOLVED_FOR = "expert"
TRAINING_HANDS = 1_000_000
TOURNAMENT_SECONDS = 10.0  # for one decision

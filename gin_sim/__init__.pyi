# The public names. `lazy_loader` reads this file, and so do type checkers and editors.

from .commands.advise import advise as advise
from .commands.check import check as check
from .commands.compare import compare as compare
from .commands.equilibrium import equilibrium as equilibrium
from .commands.explain import explain as explain
from .commands.odds import odds as odds
from .commands.position import position as position
from .commands.replay import replay as replay
from .commands.resume import load as load, resume as resume
from .commands.review import review as review
from .commands.run import run as run
from .commands.score import score as score
from .commands.solve import solve as solve
from .commands.sweep import sweep as sweep
from .commands.train import train as train
from .commands.tune import tune as tune
from .game import Game as Game
from .player import ask as ask
from .results import Results as Results
from .rl import env as env
from .simulator.engine.cards import (
    DECK as DECK,
    NO_CARD as NO_CARD,
    each as each,
    make_card as make_card,
    same_ranks as same_ranks,
)
from .simulator.engine.lookahead import sample_deal as sample_deal
from .simulator.engine.melds import melds as melds, total_value as total_value
from .simulator.engine.rules import (
    AceUpcard as AceUpcard,
    NextDealer as NextDealer,
    Opening as Opening,
    Outcome as Outcome,
    ShutoutPaidBy as ShutoutPaidBy,
    Tie as Tie,
)
from .simulator.engine.showdown import layoffs as layoffs
from .simulator.engine.view import (
    Phase as Phase,
    View as View,
    random_below as random_below,
    random_card as random_card,
    random_float as random_float,
)
from .simulator.errors import BadInput as BadInput, JobFailed as JobFailed
from .simulator.notation import card_names as card_names
from .simulator.plugins.catalogue import decision_of as decision_of
from .simulator.plugins.helpers import (
    best_discard as best_discard,
    bit as bit,
    card as card,
    card_name as card_name,
    cards as cards,
    count as count,
    deadwood as deadwood,
    has as has,
    meldable as meldable,
    melded as melded,
    rank_of as rank_of,
    suit_of as suit_of,
    value_of as value_of,
)
from .simulator.plugins.play_out import play_out as play_out
from .simulator.plugins.words.danger import danger as danger
from .simulator.plugins.words.options import Option as Option, options as options
from .simulator.plugins.words.outs import outs_of as outs_of
from .strategies._learned import learned_player as learned_player
from .tui.play import play as play

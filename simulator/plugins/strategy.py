"""A strategy: the code that makes each decision, and the parameters that they share."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from types import FunctionType
from typing import Any

from gin_sim.simulator.engine.state import CALLS, DECISIONS
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.jit.dispatchers import python_of
from gin_sim.simulator.notation import Value, by_name, settings_in
from gin_sim.simulator.plugins.capture import Capture
from gin_sim.simulator.plugins.code import Code, code_of, short_digest
from gin_sim.simulator.plugins.diagnosis import at_function
from gin_sim.simulator.plugins.file_stamps import Stamps
from gin_sim.simulator.plugins.fingerprint import Fingerprint
from gin_sim.simulator.plugins.loader import NAMES_USED, SANDBOX
from gin_sim.simulator.plugins.parameters import Parameter, overridden, shared
from gin_sim.simulator.plugins.steady_sets import SteadySet
from gin_sim.simulator.plugins.syntax import compiled_file, words_in

_WAYS_TO_LOOK_AHEAD = {"play_out", "imagine", "winning_move"}
_WAYS_TO_WHO = {"who", "getattr", "attrgetter", "__getattribute__", "tobytes", "eval", "exec"}


@dataclass(frozen=True)
class Strategy:
    source: str  # a name or an absolute path that loads it again; empty for plain functions
    about: str
    parameters: dict[str, Parameter]
    own: list[str]  # the parameters that it does not inherit
    decisions: dict[str, Code]  # the code of each, and of any `after_hand`: the inherited first
    is_built_in: bool = False
    stamps: Stamps = field(default_factory=dict)  # of the files that were read as it was loaded

    @property
    def authored(self) -> list[Code]:
        """Its code that is no built-in's."""
        return [code for code in dict.fromkeys(self.decisions.values()) if not code.built_in]

    def copied(self, capture: type[Capture] = Capture) -> "Strategy":
        """Return the same strategy, holding only copies of the code and data that it uses."""
        copies = {code: replace(code) for code in self.decisions.values()}  # without callbacks
        for code in self.authored:
            functions = capture(code.functions | {"class": code.player_class}).functions
            player_class = functions.pop("class")
            copies[code] = replace(code, player_class=player_class, functions=functions)
        decisions = {name: copies[code] for name, code in self.decisions.items()}
        return replace(self, decisions=decisions)

    @property
    def summary(self) -> str:
        return " ".join(self.about.split("\n\n")[0].split())

    @property
    def code_digest(self) -> str:
        return short_digest([(name, code.code_digest) for name, code in self.decisions.items()])

    @property
    def data_digest(self) -> str:
        return short_digest([code.data_digest for code in self.decisions.values()])

    @property
    def twin_key(self) -> str:
        """Equal for one player. Two with states of their own may begin alike, and then part."""
        labels = [code.label for code in self.decisions.values() if code.compile is False]
        return self.code_digest + self.data_digest + "".join(labels[:1])

    @property
    def is_opaque(self) -> bool:
        """Whether it holds what a digest cannot see into, so that each load has its own digests."""
        return any(code.is_opaque for code in self.decisions.values())

    @property
    def reads_who(self) -> bool:
        """Whether it may read `view.who`, by which it can tell copies of one player apart."""
        codes = [function.__code__ for code in self.authored for function in code.reach().functions]
        if self.is_opaque:  # so some of its functions may not have been found
            files = [path for path in self.stamps if path.suffix.lower() == ".py"]
            if not files:
                return True
            with suppress(OSError, SyntaxError, ValueError):
                codes += [compiled_file(path.read_bytes(), str(path)) for path in files]
        return any(words_in(code) & _WAYS_TO_WHO for code in codes)

    @property
    def looks_ahead(self) -> bool:
        """Whether it plays imagined hands, which takes far longer than a real one."""
        reached = (Fingerprint(code.functions, by_name=False) for code in self.decisions.values())
        functions = (function for each in reached for function in each.functions)
        return any(_WAYS_TO_LOOK_AHEAD & words_in(function.__code__) for function in functions)

    def parameter_name(self, key: str) -> str:
        """Return the parameter that the key stands for, in any letter case."""
        alike = [name for name in self.parameters if name.lower() == key.lower()]
        if key not in self.parameters and len(alike) != 1:
            raise BadInput(f"there is no parameter '{key}'. {suggest(key, self.parameters)}")
        return key if key in self.parameters else alike[0]

    def settings(self, text: str) -> dict[str, str]:
        """Read the part of a SPEC after its colon, as the text of each parameter that it sets."""
        return by_name(settings_in(text.split(","), "simple:limit=5,until=8"), self.parameter_name)

    def with_defaults(self, values: Mapping[str, Value]) -> "Strategy":
        changed = {name: replace(self.parameters[name], default=values[name]) for name in values}
        return replace(self, parameters=self.parameters | changed)

    def arguments(self, decision: str, given: Mapping[str, Value]) -> dict[str, Value]:
        return {
            each.name: each.kind(given.get(each.name, self.parameters[each.name].default))
            for each in self.decisions[decision].parameters[decision]
        }


def make_strategy(
    names: Mapping[str, Any],
    source: str,
    base: Strategy | None,
    built_in: bool = False,
    imported: Mapping[str, Code] = {},
    is_base_chosen: bool = False,
) -> Strategy:
    """Make the strategy that a module's `names` define. `base` makes the decisions left out.

    `imported` is the code of those that are another built-in's, which is compiled already.
    """
    player_class = player_class_in(names)
    members = dict(inspect.getmembers(player_class)) if player_class else names
    own = _own_functions(members, source or "A strategy")
    if not built_in:
        _refuse_misspelt_decisions(members, own, file=names)
    if not (own or is_base_chosen):
        raise LoadError(
            f"{source or 'A strategy'} makes no decision. Define draw(view), discard(view) or "
            "knock(view); `gin-sim new NAME` writes an example."
        )

    written = {name: function for name, function in own.items() if name not in imported}
    own_code = dict(imported)
    if written:
        setting = names.get("COMPILE")
        code = code_of(
            written,
            built_in,
            compile=setting if isinstance(setting, bool) else None,
            sandbox=names.get(SANDBOX),
            player_class=player_class,
        )
        own_code |= dict.fromkeys(written, code)
    bases_code = base.decisions if base else {}
    inherited = {name: code for name, code in bases_code.items() if name not in own_code}

    parameters = _Parameters(base, inherited, is_base_chosen)
    for name, code in own_code.items():
        for parameter in code.parameters[name]:
            if name in imported:
                parameters.add_imported(parameter, own[name])
            else:
                parameters.add_written(parameter, own[name], is_a_method=bool(player_class))
    about = str(names.get("__doc__") or members.get("__doc__") or "")
    return Strategy(
        source=source,
        about=inspect.cleandoc(about),
        parameters=parameters.all,
        own=list(parameters.declared),
        decisions=inherited | own_code,
        is_built_in=built_in,
    )


def _own_functions(members: Mapping[str, Any], title: str) -> dict[str, Any]:
    """Return the decisions and any `after_hand` among the names of a file or a class."""
    own = {name: python_of(members[name]) for name in CALLS if name in members}
    for name, function in own.items():
        if not callable(function):
            raise LoadError(f"{title}: {name} must be a function: def {name}(view).")
    return own


class _Parameters:
    """Gathers a strategy's parameters, starting from those of the decisions that it inherits.

    If the author has chosen the base, by PLAYS_LIKE, a parameter of their own may override its
    default. Otherwise the two must agree, since the author may not know that they share a name.
    """

    def __init__(
        self, base: Strategy | None, inherited: dict[str, Code], is_base_chosen: bool
    ) -> None:
        bases = base.parameters if base else {}
        names = [
            parameter.name
            for name, code in inherited.items()
            for parameter in code.parameters[name]
        ]
        self.all = {name: bases[name] for name in names}
        self.declared: dict[str, Parameter] = {}  # by the author's own functions
        self._chosen = bases if is_base_chosen else {}
        self._must_agree = set() if is_base_chosen else set(names)

    def add_imported(self, parameter: Parameter, function: Any) -> None:
        """Add one of a built-in's decision, which follows any setting in PLAYS_LIKE."""
        chosen = self._chosen.get(parameter.name)
        if chosen and chosen.kind is parameter.kind:
            parameter = replace(parameter, default=chosen.default)
        earlier = self.all.get(parameter.name, parameter)
        self.all[parameter.name] = overridden(earlier, parameter, function)

    def add_written(self, parameter: Parameter, function: Any, is_a_method: bool) -> None:
        """Add one of the author's own, which their other decisions may have too."""
        name = parameter.name
        parameter = shared(self.declared.get(name, parameter), parameter, function)
        self.declared[name] = parameter
        join = shared if name in self._must_agree and not is_a_method else overridden
        self.all[name] = join(self.all.get(name, parameter), parameter, function)


def player_class_in(names: Mapping[str, Any]) -> type | None:
    """Return the one class whose methods make the decisions, in a file with no such functions."""
    if names.keys() & set(DECISIONS):
        return None
    # Every file is given `SteadySet` as its `set`. That has a `discard` method, but is no player.
    classes = {value for value in names.values() if isinstance(value, type)} - {SteadySet}
    deciding = {kind for kind in classes if any(hasattr(kind, name) for name in DECISIONS)}
    defined_here = {kind for kind in deciding if kind.__module__ == names.get("__name__")}
    candidates = defined_here or deciding
    # A class that another candidate inherits from is no player. An `__mro__` starts with its class.
    bases = {base for kind in candidates for base in kind.__mro__[1:]}
    players = candidates - bases
    if len(players) > 1:
        listed = " and ".join(sorted(player.__name__ for player in players))
        raise LoadError(
            f"{names['__file__']} has the players {listed}. Give each a file of its own."
        )
    return players.pop() if players else None


def _refuse_misspelt_decisions(
    members: Mapping[str, Any], own: Mapping[str, Any], file: Mapping[str, Any]
) -> None:
    """Refuse a function that nothing calls, and whose name is nearly that of a decision."""
    missing = [decision for decision in CALLS if decision not in own]
    for name, function in members.items():
        is_the_files = isinstance(function, FunctionType) and function.__globals__ is file
        if not is_the_files or name in CALLS or name.startswith("_") or name in file[NAMES_USED]:
            continue
        likely = get_close_matches(name.lower(), missing, 1, cutoff=0.7)
        likely += [decision for decision in missing if f"_{decision}_" in f"_{name.lower()}_"]
        if likely:
            raise at_function(
                function,
                f"nothing calls {name}, and it is not a decision.",
                f"Did you mean '{likely[0]}'? If it is a spare helper, name it _{name}.",
            )

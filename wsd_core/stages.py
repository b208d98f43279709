"""A system is a short list of stages. A stage runs once per distinct combination of what it names."""

import inspect
import math
from ast import literal_eval
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property, partial
from types import FunctionType
from typing import Any, Literal

import numpy as np

from wsd_core.errors import WsdError, alternatives

type Value = bool | int | float | str | tuple[Value, ...] | None
type Setting = dict[str, Value]

GIVEN = ("contexts", "training")
"""What any stage may name as an input, besides earlier stages: a word's `Contexts` and `Training`."""


def as_value(given: object) -> Value:
    """`given` in Python's own types, with tuples for lists. TypeError if no table could hold it."""
    if isinstance(given, np.generic | np.ndarray):
        given = given.tolist()
    if isinstance(given, list | tuple):
        return tuple(map(as_value, given))
    if given is None or type(given) in (bool, int, float, str):
        return given  # type: ignore[return-value]
    raise TypeError(type(given).__name__)


def value_text(value: Value) -> str:
    """As Python writes it, but text has no quotes unless it would be read as something else."""
    return value if isinstance(value, str) and parse_value(value) == value else repr(value)


def parse_value(text: str) -> Value:
    """The reverse of `value_text`."""
    try:
        return as_value(literal_eval(text))
    except ValueError, SyntaxError, TypeError:
        return float(text) if text in ("inf", "-inf") else text


@dataclass(frozen=True)
class Parameter:
    """Something that users set or sweep.

    Args:
        name: What experiments and tables call it.
        default: Its value unless another is given. Other values must have the same type, unless it is None or a tuple.
        meaning: A noun phrase for messages, such as "the greatest edge weight".
        low: The least that a number may be.
        high: The most that a number may be.
        choices: The only values allowed, which may be of several types.
        letters: For text that is a set of options: the letters that stand for them.
        any_type: Whether it takes None, tuples and values of any plain type, whatever its default.

    >>> Parameter("k", 4, low=1).checked(3.0, "The setting")
    3
    """

    name: str
    default: Value
    meaning: str = ""
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[Value, ...] = ()
    letters: str = ""
    any_type: bool = False

    @property
    def is_open(self) -> bool:
        """Whether its values may differ in type."""
        kinds = {type(value) for value in (self.default, *self.choices)}
        return self.any_type or len(kinds) > 1 or kinds.isdisjoint((bool, int, float, str))

    def checked(self, value: object, where: str) -> Value:
        """`value` in this parameter's type, or an error that starts with `where`."""
        try:
            typed = self._typed(as_value(value))
        except TypeError:
            rules = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
            rule = "a number, text, true, false, None or a tuple" if self.is_open else rules[type(self.default)]
        else:
            if not (rule := self._broken_rule(typed)):
                return typed
        raise WsdError(f"{where} has {value!r}, but {self.meaning or self.name} must be {rule}.")

    def parsed(self, text: str) -> Value:
        """A value as it is typed on a command line, ready to be checked."""
        if isinstance(self.default, str) and not self.is_open:
            return text
        return {"true": True, "false": False}.get(text.lower(), parse_value(text))

    def _typed(self, value: Value) -> Value:
        kind = type(self.default)
        if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
            if kind is float:
                return float(value)
            if kind is int and not self.is_open and value == int(value) and abs(value) < 2**63:
                return int(value)
        if self.is_open and value == value:
            # TOML has no None.
            return None if value == "None" else value
        if type(value) is kind and kind in (bool, str):
            return value
        raise TypeError(value)

    def _broken_rule(self, value: Value) -> str:
        if self.choices and value not in self.choices:
            return f"one of {', '.join(map(str, self.choices))}"
        if self.letters and not set() < set(str(value)) <= set(self.letters):
            return f"letters of {self.letters}"
        if isinstance(value, int | float) and not self.low <= value <= self.high:
            bounds = (("at least", self.low), ("at most", self.high))
            return " and ".join(f"{words} {bound:g}" for words, bound in bounds if math.isfinite(bound))
        return ""


@dataclass(frozen=True)
class Stage:
    """One step of a system: a pure function of the outputs that it names, and of its parameters.

    Args:
        name: What later stages call its output.
        function: It takes the inputs in order, and the parameters by keyword.
        inputs: Earlier stages, or `contexts` and `training`.
        parameters: By the name of the function's argument.
        scope: How much one call does, as below.

    - `setting`: one word and one setting.
    - `siblings`: one word and all the settings that share its inputs. Each parameter arrives as an array,
      and it returns `(outputs, index)`: its distinct outputs, and the one that each setting takes.
    - `corpus`: every word, before the work fans out. Each input arrives as a list with an item per word,
      and it returns such a list. It may name only `contexts` and other corpus stages, and keeps slow work
      on disk with `cached_arrays`.
    """

    name: str
    function: Callable[..., Any]
    inputs: Sequence[str]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    scope: Literal["setting", "siblings", "corpus"] = "setting"

    @property
    def is_built_in(self) -> bool:
        """Whether all its code is ours. What other stages return is checked, and what they read is noted."""
        return _is_ours(self.function)


def _is_ours(function: object) -> bool:
    if isinstance(function, partial):
        return all(map(_is_ours, filter(callable, (function.func, *function.args, *function.keywords.values()))))
    # A user's decorator claims the module of the function that it wraps.
    home = function.__globals__.get("__name__", "") if isinstance(function, FunctionType) else ""
    return home.startswith("wsd_core.") and (not hasattr(function, "__wrapped__") or _is_ours(function.__wrapped__))


@dataclass(frozen=True)
class Model:
    """What a system leaves behind for new text. Its stages cost a sweep nothing unless `answers` needs them."""

    learnt: Mapping[str, Any]
    """The stages that hold all that it learnt, each with the type of its output.

    That is a NamedTuple of arrays, numbers, strings and tuples of strings, so it is saved as plain data.
    """
    weights: str = "clusters"
    """The stage that answers new text, with the saved outputs in place of those stages: `Weights`, a row per context.

    It weighs the clusters of a system that induces senses, and else `training.senses`. They also say how sure it is.
    """


@dataclass(frozen=True)
class Display:
    """The stages, if any, whose outputs help people to read a system's senses."""

    naming: str | None = None
    """`Bags` with a row per context: the words that name its sense, in place of the content words around it."""
    evidence: str | None = None
    """`Bags` with a row per cluster: what each content word counts for it, in a system that decides by words."""
    graph: str | None = None
    """The co-occurrence `Graph`."""
    tree: str | None = None
    """That graph's `WordClusters`."""


@dataclass(frozen=True)
class System:
    """A method of inducing or tagging senses, as a list of stages.

    Args:
        name: What results call it.
        stages: In the order in which they run.
        figures: Stages whose output is a number to report per word. `hubs`, the number of clusters, always is.
        libraries: Distributions whose versions its results depend on, beyond those that every system uses.
        model: What it leaves behind to tag new text.
        display: What helps people to read its senses.
        provenance: Given a setting and a language, what else its results depend on, such as a model's revision.

    Three names of stages have a meaning:

    - `answers`, which every system has: `Weights` over `training.senses`, a row per test context.
    - `clusters`, for a system that induces senses: `Weights` over them, a row per context.
    - `model`, beside `clusters`, is short for `model=Model({"model": the type that its function returns})`.
    """

    name: str
    stages: Sequence[Stage]
    figures: Sequence[str] = ()
    libraries: Sequence[str] = ()
    model: Model | None = None
    display: Display = Display()
    provenance: Callable[[Setting, str], Mapping[str, str]] | None = None

    def __post_init__(self) -> None:
        known, known_to_corpus = list(GIVEN), ["contexts"]
        for stage in self.stages:
            where = f"System {self.name}, stage {stage.name}"
            if stage.name in known:
                raise WsdError(f"{where}: that name is taken.")
            allowed = known_to_corpus if stage.scope == "corpus" else known
            for name in stage.inputs:
                if name not in allowed:
                    raise WsdError(f"{where}: it cannot take {name} as input. {alternatives(name, allowed)}")
            for parameter in stage.parameters.values():
                if parameter != self.parameters[parameter.name]:
                    raise WsdError(f"{where}: two different parameters are named {parameter.name}.")
            known.append(stage.name)
            if stage.scope == "corpus":
                known_to_corpus.append(stage.name)
        if self.model is None and self.induces and "model" in known:
            (function,) = (stage.function for stage in self.stages if stage.name == "model")
            object.__setattr__(self, "model", Model({"model": _stated_type(function)}))
        modelled = (*self.model.learnt, self.model.weights) if self.model else ()
        for name in ("answers", *self.figures, *modelled, *filter(None, astuple(self.display))):
            if name not in known:
                raise WsdError(f"System {self.name} has no stage named {name}.")

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """By name, in the order in which tables show them and ties are broken."""
        found = {parameter.name: parameter for stage in self.stages for parameter in stage.parameters.values()}
        return dict(sorted(found.items()))

    @property
    def induces(self) -> bool:
        return any(stage.name == "clusters" for stage in self.stages)

    @property
    def is_built_in(self) -> bool:
        return all(stage.is_built_in for stage in self.stages)

    def with_seed(self, seed: int | None) -> System:
        """With `seed` as the default of its parameter of that name, if it has one."""
        if seed is None or "seed" not in self.parameters:
            return self
        seeded = replace(self.parameters["seed"], default=self.parameters["seed"].checked(seed, "--seed"))
        stages = [
            replace(stage, parameters={key: seeded if one.name == "seed" else one for key, one in named.items()})
            for stage in self.stages
            for named in [stage.parameters]
        ]
        return replace(self, stages=stages)

    def parameter(self, name: str, where: str) -> Parameter:
        if name not in self.parameters:
            raise WsdError(f"{where}: {self.name} has no parameter {name}. {alternatives(name, self.parameters)}")
        return self.parameters[name]

    def setting(self, changes: Mapping[str, object], where: str = "The setting") -> Setting:
        """The defaults, with `changes` checked and applied."""
        setting = {name: parameter.default for name, parameter in self.parameters.items()}
        for name, value in changes.items():
            setting[name] = self.parameter(name, where).checked(value, f"{where}: {name}")
        return setting


def _stated_type(function: Callable[..., Any]) -> Any:
    """The NamedTuple that a function says it returns, or None."""
    try:
        stated = inspect.signature(function, eval_str=True).return_annotation
    except NameError, ValueError:
        return None
    return stated if hasattr(stated, "_fields") else None

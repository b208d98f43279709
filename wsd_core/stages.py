"""A system is a short list of stages. A stage runs once per distinct combination of what it names."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np

from wsd_core.errors import WsdError, alternatives

Value = bool | int | float | str
Setting = dict[str, Value]

GIVEN = ("contexts", "training")
"""What any stage may name as an input, besides earlier stages: a word's `Contexts` and `Training`."""


@dataclass(frozen=True)
class Parameter:
    """Something that users set or sweep. Its type is that of its default."""

    name: str
    default: Value
    meaning: str = ""
    """A noun phrase, such as "the greatest edge weight"."""
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[Value, ...] = ()
    letters: str = ""
    """For text that is a set of options, each a letter."""

    def checked(self, value: object, where: str) -> Value:
        """`value` in this parameter's type, or an error that starts with `where`."""
        typed = self._typed(value.item() if isinstance(value, np.generic) else value)
        if typed is None:
            rule = {bool: "true or false", int: "a whole number", float: "a number"}.get(type(self.default), "text")
        elif self.choices and typed not in self.choices:
            rule = f"one of {', '.join(map(str, self.choices))}"
        elif self.letters and not set() < set(str(typed)) <= set(self.letters):
            rule = f"letters of {self.letters}"
        elif not isinstance(typed, str) and not self.low <= typed <= self.high:
            bounds = (("at least", self.low), ("at most", self.high))
            rule = " and ".join(f"{words} {bound:g}" for words, bound in bounds if math.isfinite(bound))
        else:
            return typed
        raise WsdError(f"{where} has {value!r}, but {self.meaning or self.name} must be {rule}.")

    def parsed(self, text: str) -> object:
        """A value as it is typed on a command line, ready to be checked."""
        if isinstance(self.default, str):
            return text
        try:
            return float(text) if not text.isdecimal() else int(text)
        except ValueError:
            return {"true": True, "false": False}.get(text.lower(), text)

    def _typed(self, value: object) -> Value | None:
        kind = type(self.default)
        if kind in (bool, str) or isinstance(value, bool) or not isinstance(value, Real):
            return value if type(value) is kind else None  # type: ignore[return-value]
        number = float(value)
        if kind is float:
            return number if math.isfinite(number) else None
        return int(value) if number.is_integer() and abs(number) < 2**63 else None  # type: ignore[call-overload]


@dataclass(frozen=True)
class Stage:
    """A pure function of the outputs that it names, passed in order, and of its parameters, by keyword.

    `scope` says how much one call does:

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
    """Stages in the order they run. Three names have a meaning:

    - `answers`, which every system has: `Weights` over `training.senses`, a row per test context.
    - `clusters`, for a system that induces senses: `Weights` over them, a row per context.
    - `model`, beside `clusters`, is short for `model=Model({"model": the type that its function returns})`.
    """

    name: str
    stages: Sequence[Stage]
    figures: Sequence[str] = ()
    """Stages whose output is a number to report per word. `hubs`, the number of clusters, always is."""
    libraries: Sequence[str] = ()
    """Distributions whose versions its results depend on, beyond those that every system uses."""
    model: Model | None = None
    display: Display = Display()
    provenance: Callable[[Setting, str], Mapping[str, str]] | None = None
    """For a setting and a language: what else its results depend on, such as a pretrained model's revision."""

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

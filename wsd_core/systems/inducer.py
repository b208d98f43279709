"""The simplest way to bring a system: a function from untagged contexts to clusters."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wsd_core.corpus.contexts import Contexts
from wsd_core.errors import WsdError
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Parameter, Stage, System, Value
from wsd_core.systems.text_stages import TOKENS, words_stage
from wsd_core.text.tokens import ContentWords
from wsd_core.weights import Weights


class Context(NamedTuple):
    """One occurrence of the target, as an inducer sees it."""

    word: str
    text: str
    lemmas: tuple[str, ...]
    """Its content words, in order."""


def system_from_inducer(inducer: Callable[..., Any]) -> System:
    """Wrap `inducer(contexts, name=default, ...)`, which returns a label or a row of scores per context."""
    name = getattr(inducer, "__name__", type(inducer).__name__)
    parameters = {}
    for argument in list(inspect.signature(inducer).parameters.values())[1:]:
        if isinstance(argument.default, Value):
            is_float = argument.annotation in (float, "float")
            default = float(argument.default) if is_float else argument.default
            parameters[argument.name] = Parameter(argument.name, default)
        elif argument.default is argument.empty and argument.kind < argument.VAR_KEYWORD:
            raise WsdError(f"{name}: give its parameter {argument.name} a default value.")
    stages = [
        TOKENS,
        words_stage(pos="n"),
        Stage("occurrences", _occurrences, ["contexts", "words"]),
        Stage("clusters", partial(_induce, inducer), ["occurrences"], parameters),
        Stage("answers", map_by_top_cluster, ["clusters", "training"]),
    ]
    return System(name, stages)


def _occurrences(contexts: Contexts, words: ContentWords) -> tuple[Context, ...]:
    pairs = zip(contexts.texts, words.lists(), strict=True)
    return tuple(Context(contexts.word, text, tuple(lemmas)) for text, lemmas in pairs)


def _induce(inducer: Callable[..., Any], occurrences: tuple[Context, ...], /, **parameters: Value) -> Weights:
    result = inducer(list(occurrences), **parameters)
    found = np.asarray(result.toarray() if hasattr(result, "toarray") else result)
    if found.ndim not in (1, 2) or len(found) != len(occurrences):
        raise WsdError(
            f"The inducer returned shape {found.shape} for {len(occurrences)} contexts. "
            "Return a label, or a row of scores, for each."
        )
    if found.ndim == 2:
        if not np.isfinite(found).all():
            raise WsdError("The inducer returned scores that are NaN or infinite.")
        return Weights.from_dense(found)
    labels = found.tolist()
    clusters = [label for label in dict.fromkeys(labels) if label not in (None, -1) and label == label]
    numbers = {label: number for number, label in enumerate(clusters)}
    return Weights.from_labels(np.array([numbers.get(label, -1) for label in labels]), len(numbers))

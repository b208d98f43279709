"""The simplest way to bring a system: a function from untagged contexts to clusters."""

import inspect
import operator
from annotationlib import Format
from collections.abc import Callable, Iterator, Mapping, Set
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wsd_core.arrays import Array
from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Cell
from wsd_core.errors import WsdError
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Parameter, Stage, System, Value, as_value
from wsd_core.systems.text_stages import TOKENS, words_stage
from wsd_core.text.tokens import ContentWords, Tokens
from wsd_core.weights import Weights

ABSTENTIONS = {"None", "-1", "-1.0", "nan", "<NA>"}
"""As text, since NumPy makes text of them all in an array of named labels."""
PLAIN_TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}


class Context(NamedTuple):
    """One occurrence of the target, as an inducer sees it."""

    word: str
    text: str
    lemmas: tuple[str, ...]
    """Its content words, in order."""
    id: str
    span: tuple[int, int] | None
    """The target's place in `text`, if it was marked or found."""
    columns: dict[str, Cell]
    """Its row's other columns, but never its tags."""

    def __hash__(self) -> int:
        return hash(self[:-1])


def system_from_inducer(inducer: Callable[..., Any]) -> System:
    """Wrap `inducer(contexts, name=default, ...)`, which returns a label or a row of scores per context."""
    name = getattr(inducer, "__name__", type(inducer).__name__)
    arguments = list(inspect.signature(inducer, annotation_format=Format.STRING).parameters.values())
    if not arguments or arguments[0].kind >= inspect.Parameter.KEYWORD_ONLY:
        raise WsdError(f"{name} must take the list of contexts as its first argument.")
    parameters = {one.name: found for one in arguments[1:] if (found := _parameter(name, one))}
    if "pos" in parameters:
        raise WsdError(f"{name}: every inducer has a parameter pos, which picks the content words. Rename yours.")
    stages = [
        TOKENS,
        words_stage(pos="n"),
        Stage("occurrences", _occurrences, ["contexts", "tokens", "words"]),
        Stage("clusters", partial(_induce, inducer), ["occurrences"], parameters),
        Stage("answers", map_by_top_cluster, ["clusters", "training"]),
    ]
    return System(name, stages)


def _parameter(inducer: str, argument: inspect.Parameter) -> Parameter | None:
    """None for an argument that cannot be swept, such as a function."""
    if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
        return None
    if argument.default is argument.empty:
        raise WsdError(f"{inducer}: give its parameter {argument.name} a default value.")
    try:
        default = as_value(argument.default)
    except TypeError:
        return None
    stated = PLAIN_TYPES.get(argument.annotation)
    if stated is float and isinstance(default, int):
        default = float(default)
    return Parameter(argument.name, default, any_type=stated is not type(default))


class _Occurrences(tuple[Context, ...]):
    def __deepcopy__(self, memo: object) -> _Occurrences:
        """Only the columns can be changed."""
        return _Occurrences(Context(*one[:-1], dict(one.columns)) for one in self)


def _occurrences(contexts: Contexts, tokens: Tokens, words: ContentWords) -> _Occurrences:
    def span(context: int) -> tuple[int, int] | None:
        token = tokens.offsets[context] + tokens.heads[context]
        return (int(tokens.start[token]), int(tokens.end[token])) if tokens.heads[context] >= 0 else None

    return _Occurrences(
        Context(contexts.word, one.text, tuple(lemmas), one.id, one.head or span(place), dict(one.columns))
        for place, (one, lemmas) in enumerate(zip(contexts.instances, words.lists(), strict=True))
    )


def _induce(inducer: Callable[..., Any], occurrences: _Occurrences, /, **parameters: Value) -> Weights:
    given = list(occurrences)
    result = inducer(given, **parameters)
    if isinstance(result, Iterator):
        result = list(result)
    if len(given) != len(occurrences) or not all(map(operator.is_, given, occurrences, strict=True)):
        raise WsdError(
            "The inducer sorted or otherwise changed its list of contexts, so its labels could belong to either order. "
            "Work on a copy, such as sorted(contexts), and return the labels in the order given."
        )
    return result if isinstance(result, Weights) else _as_weights(_as_array(result, [one.id for one in occurrences]))


def _as_array(result: Any, ids: list[str]) -> Array:
    """A label per context, or a row of scores."""
    n_contexts, advice = len(ids), "Return a label, or a row of scores, for each."
    if isinstance(result, Mapping | Set | str) or not hasattr(result, "__len__"):
        raise WsdError(f"The inducer returned a {type(result).__name__} for {n_contexts} contexts. {advice}")
    index = list(result.index) if hasattr(result, "iloc") else []
    if len(index) == n_contexts and set(index) == set(ids):
        result = result.loc[ids]
    elif set(index) == set(range(n_contexts)) and index != sorted(index):
        raise WsdError("The inducer returned a pandas object whose index is out of order. Call sort_index() on it.")
    if hasattr(result, "toarray"):
        result = result.toarray()
    found = np.array(result.tolist() if hasattr(result, "tolist") else result, dtype=object)
    if found.ndim not in (1, 2) or len(found) != n_contexts:
        raise WsdError(f"The inducer returned shape {found.shape} for {n_contexts} contexts. {advice}")
    if found.shape[1:] == (2,) and n_contexts > 2 and found[:, 0].tolist() == list(range(n_contexts)):
        raise WsdError("The inducer returned pairs of a row's number and its label. Return the labels alone.")
    is_column_of_labels = found.shape[1:] == (1,) and not any(map(_is_fraction, found[:, 0]))
    return found[:, 0] if is_column_of_labels else found


def _is_fraction(label: object) -> bool:
    return isinstance(label, float | np.floating) and bool(label % 1 > 0)


def _as_weights(found: Array) -> Weights:
    if found.ndim == 2:
        try:
            return Weights.from_dense(found.astype(float))
        except (ValueError, TypeError) as error:
            raise WsdError(f"The inducer returned rows that are not all numbers: {error}.") from error
    numbers: dict[object, int] = {}
    for label in found:
        if _is_fraction(label) or isinstance(label, list | dict | set | np.ndarray):
            raise WsdError(
                f"The inducer returned {label!r:.60} as a context's label. "
                "Return whole numbers or names, or else rows of scores that are all of one length."
            )
    labels = [-1 if str(label) in ABSTENTIONS else numbers.setdefault(label, len(numbers)) for label in found]
    return Weights.from_labels(labels, len(numbers))

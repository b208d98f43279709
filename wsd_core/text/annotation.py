"""Analyse one target word's contexts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Instance
from wsd_core.garbage import collector_paused
from wsd_core.text.languages import require_known, stop_words
from wsd_core.text.spelling import folded
from wsd_core.text.target import Target
from wsd_core.text.tokeniser import pieces
from wsd_core.text.tokens import GivenWords, Tokens
from wsd_core.text.word_types import WordType, given_type, word_type


class _Context(NamedTuple):
    keys: Sequence[str | WordType]
    """Per token: its spelling, or its analysis where the user had a hand in it."""
    bounds: Ints
    """Each token's start and end, in turn."""
    head: int | None
    """None while the target has still to be looked for."""


@collector_paused()
def annotate(contexts: Contexts) -> Tokens:
    language = contexts.language
    require_known(language)
    # Numbered context by context, so that the strings of all the tokens are never held at once.
    numbers: dict[str | WordType, int] = defaultdict(count().__next__)
    rows, spans, marked = [], [], []
    for keys, bounds, head in (_cut(instance, language) for instance in contexts.instances):
        rows.append(_ints(map(numbers.__getitem__, keys)))
        spans.append(bounds)
        marked.append(head)
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    type_of, bounds = (np.concatenate([_ints([]), *arrays]) for arrays in (rows, spans))
    types = [word_type(language, key) if isinstance(key, str) else key for key in numbers]

    target = Target(contexts.word, language)
    heads = _ints(
        target.find([types[number] for number in row.tolist()]) if head is None else head
        for row, head in zip(rows, marked, strict=True)
    )

    stops = stop_words(language)
    if contexts.stopwords is not None:
        stops = frozenset(folded(word, language) for word in contexts.stopwords)
    is_content = np.array(
        [t.is_word and t.form not in stops and t.lemma not in stops and not target.owns(t) for t in types],
        dtype=np.bool_,
    )[type_of]
    is_content[(offsets[:-1] + heads)[heads >= 0]] = False
    is_content |= np.repeat([_has_only_lemmas(i) for i in contexts.instances], np.diff(offsets)).astype(bool)

    form, forms = numbered([t.form for t in types])
    lemma, lemmas = numbered([t.lemma for t in types])
    tag, tags = numbered([t.tag for t in types])
    return Tokens(
        offsets,
        heads,
        form=form[type_of],
        lemma=lemma[type_of],
        tag=tag[type_of],
        pos=np.array([t.pos for t in types], dtype=np.int8)[type_of],
        is_content=is_content,
        start=bounds[0::2].copy(),
        end=bounds[1::2].copy(),
        forms=forms,
        lemmas=lemmas,
        tags=tags,
        given=_given_words([instance.lemmas for instance in contexts.instances]),
    )


def numbered(strings: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Each string's place among the distinct strings, and those strings in code-point order."""
    distinct = tuple(sorted(set(strings)))
    places = dict(zip(distinct, count()))
    return _ints(map(places.__getitem__, strings)), distinct


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def _has_only_lemmas(instance: Instance) -> bool:
    return instance.lemmas is not None and not instance.text.strip()


def _cut(instance: Instance, language: str) -> _Context:
    text, span = instance.text, instance.head
    if _has_only_lemmas(instance):
        given = [given_type(lemma) for lemma in instance.lemmas or ()]
        return _Context(given, np.zeros(2 * len(given), np.int32), -1)
    keys: Sequence[str | WordType]
    if instance.tokens is not None:
        keys = [word_type(language, text[t.start : t.end], t.tag, t.lemma) for t in instance.tokens]
        bounds = _ints(chain.from_iterable((token.start, token.end) for token in instance.tokens))
    else:
        parts = pieces(text, language, whole=span)
        keys, bounds = parts[1::2], _ints(map(len, parts[:-1])).cumsum(dtype=np.int32)
    if span is None:
        return _Context(keys, bounds, None)
    overlapping = np.flatnonzero((bounds[0::2] < span[1]) & (bounds[1::2] > span[0]))
    return _Context(keys, bounds, int(overlapping[0]) if len(overlapping) else None)


def _given_words(lists: list[tuple[str, ...] | None]) -> GivenWords | None:
    is_given = np.array([words is not None for words in lists], dtype=np.bool_)
    if not is_given.any():
        return None
    offsets = np.cumsum([0, *(len(words or ()) for words in lists)], dtype=np.int32)
    return GivenWords(is_given, offsets, *numbered([word for words in lists for word in words or ()]))

"""From contexts to arrays of tokens, kept on disk. No tagger or dictionary is loaded for text already there."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from wsd_core.arrays import Array, Ints
from wsd_core.cache import cached_arrays, digest
from wsd_core.garbage import collector_paused
from wsd_core.text.languages import analyser_signature, require_known, stop_words
from wsd_core.text.lexicon import WordType, given_type, root_classes, word_type
from wsd_core.text.spelling import folded, pieces, tokenise
from wsd_core.text.tags import lemma_and_pos
from wsd_core.text.tokens import GivenWords, Tokens, numbered

_GIVEN = "given_"


class Context(Protocol):
    """What is read of a corpus's `Instance`."""

    @property
    def text(self) -> str: ...
    @property
    def head(self) -> tuple[int, int] | None: ...
    @property
    def lemmas(self) -> tuple[str, ...] | None: ...
    @property
    def tokens(self) -> Sequence[tuple[int, int, str, str | None]] | None: ...


class WordContexts(Protocol):
    """What is read of a corpus's `Contexts`."""

    @property
    def word(self) -> str: ...
    @property
    def instances(self) -> Sequence[Context]: ...
    @property
    def language(self) -> str: ...
    @property
    def stopwords(self) -> frozenset[str] | None: ...
    @property
    def digest(self) -> str: ...


def analyse(words: Sequence[WordContexts]) -> list[Tokens]:
    """Tokenise, tag and lemmatise each word's contexts. No context's analysis depends on another."""
    return [_analyse_word(contexts) for contexts in words]


@cached(WeakKeyDictionary(), key=lambda contexts: contexts)
def _analyse_word(contexts: WordContexts) -> Tokens:
    key = digest(contexts.digest, _source_digest(), analyser_signature(contexts.language))
    return _unpacked(cached_arrays("tokens", key, lambda: _packed(annotate(contexts))))


@cache
def _source_digest() -> str:
    return digest([path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))])


def _packed(tokens: Tokens) -> dict[str, Array]:
    fields = tokens._asdict()
    if given := fields.pop("given"):
        fields |= {_GIVEN + name: value for name, value in given._asdict().items()}
    # As JSON, since an array of strings pads every word to the length of the longest.
    strings = {name: fields.pop(name) for name, value in list(fields.items()) if isinstance(value, tuple)}
    return fields | {"strings": np.frombuffer(json.dumps(strings).encode(), np.uint8)}


def _unpacked(arrays: dict[str, Array]) -> Tokens:
    strings = json.loads(arrays.pop("strings").tobytes())
    fields: dict[str, Any] = arrays | {name: tuple(words) for name, words in strings.items()}
    given = {name.removeprefix(_GIVEN): fields.pop(name) for name in list(fields) if name.startswith(_GIVEN)}
    return Tokens(**fields, given=GivenWords(**given) if given else None)


class _Cut(NamedTuple):
    keys: Sequence[str | WordType]
    """Per token: its spelling, or its analysis where the user had a hand in it."""
    bounds: Ints
    """Each token's start and end, in turn."""
    head: int | None
    """None while the target has still to be looked for."""


@collector_paused()
def annotate(contexts: WordContexts) -> Tokens:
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


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def _has_only_lemmas(instance: Context) -> bool:
    return instance.lemmas is not None and not instance.text.strip()


def _cut(instance: Context, language: str) -> _Cut:
    text, span = instance.text, instance.head
    if _has_only_lemmas(instance):
        given = [given_type(lemma) for lemma in instance.lemmas or ()]
        return _Cut(given, np.zeros(2 * len(given), np.int32), -1)
    keys: Sequence[str | WordType]
    if instance.tokens is not None:
        keys = [word_type(language, text[start:end], tag, lemma) for start, end, tag, lemma in instance.tokens]
        bounds = _ints(chain.from_iterable(token[:2] for token in instance.tokens))
    else:
        parts = pieces(text, language, whole=span)
        keys, bounds = parts[1::2], _ints(map(len, parts[:-1])).cumsum(dtype=np.int32)
    if span is None:
        return _Cut(keys, bounds, None)
    overlapping = np.flatnonzero((bounds[0::2] < span[1]) & (bounds[1::2] > span[0]))
    return _Cut(keys, bounds, int(overlapping[0]) if len(overlapping) else None)


def _given_words(lists: list[tuple[str, ...] | None]) -> GivenWords | None:
    is_given = np.array([words is not None for words in lists], dtype=np.bool_)
    if not is_given.any():
        return None
    offsets = np.cumsum([0, *(len(words or ()) for words in lists)], dtype=np.int32)
    return GivenWords(is_given, offsets, *numbered([word for words in lists for word in words or ()]))


class Target:
    """A target such as `bank.n` or `interest rate`."""

    def __init__(self, word: str, language: str) -> None:
        self._language = language
        self._parts = [word_type(language, part) for part in tokenise(lemma_and_pos(word)[0], language)]
        self._names = {part.form for part in self._parts}

    def owns(self, token: WordType) -> bool:
        """Whether the token is the target, or one of its words, and so says nothing about its sense."""
        return token.lemma in self._names or token.form in self._names

    def find(self, tokens: Sequence[WordType]) -> int:
        """Where it first occurs in any inflected form, or failing that by its root; -1 if nowhere."""
        wanted = [{part.form, part.lemma} for part in self._parts]
        place = _first_run([(token.form, token.lemma) for token in tokens], wanted)
        if place >= 0:
            return place
        roots = root_classes([token.form for token in tokens], self._language)
        wanted = [{root} for root in root_classes([part.form for part in self._parts], self._language)]
        return _first_run([(root,) for root in roots], wanted)


def _first_run(tokens: Sequence[tuple[str, ...]], wanted: list[set[str]]) -> int:
    if wanted:
        for place in range(len(tokens) - len(wanted) + 1):
            if not any(map(set.isdisjoint, wanted, tokens[place : place + len(wanted)], strict=False)):
                return place
    return -1

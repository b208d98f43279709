"""From contexts to arrays of tokens, kept on disk. No tagger or dictionary is loaded for text already there.

All the target words of a call are analysed together, so that each spelling is looked up once, and they share one file.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np

from wsd_core.arrays import Array, Flags, Ints
from wsd_core.cache import cached_arrays, digest
from wsd_core.garbage import collector_paused
from wsd_core.text.inflection import english_forms
from wsd_core.text.languages import SEGMENTERS, analyser_signature, require_known, stop_words
from wsd_core.text.lexicon import lemma_of, root_classes, word_types
from wsd_core.text.segmenters import segment
from wsd_core.text.spelling import folded, tokenise
from wsd_core.text.tags import UNTAGGED, PartOfSpeech, lemma_and_pos
from wsd_core.text.tokeniser import NOT_MARKED, Context, cut
from wsd_core.text.tokens import GivenWords, Tokens, numbered, packed, unpacked

type _Arrays = dict[str, Array]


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


_in_memory: dict[bool, WeakKeyDictionary[WordContexts, Tokens]] = defaultdict(WeakKeyDictionary)


def analyse(words: Sequence[WordContexts], *, tagged: bool = True) -> list[Tokens]:
    """Tokenise, tag and lemmatise each word's contexts. No context's analysis depends on another.

    Unless `tagged`, no tagger is run, and a word's part of speech is unknown.
    """

    def from_disk(group: list[WordContexts]) -> _Arrays:
        key = digest([one.digest for one in group], tagged, analyser_digest(group[0].language))
        return cached_arrays("tokens", key, lambda: _analysis(group, tagged))

    kept = _in_memory[tagged]
    new = [contexts for contexts in words if contexts not in kept]
    kept.update(zip(new, _by_word(new, from_disk), strict=True))
    return [kept[contexts] for contexts in words]


def annotate(words: Sequence[WordContexts]) -> list[Tokens]:
    """As `analyse`, for text that will not come again: nothing is kept."""
    return _by_word(words, _analysis)


@cache
def analyser_digest(language: str) -> str:
    """Covers all that an analysis depends on besides its text: this folder's source, and its libraries."""
    sources = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    return digest(sources, analyser_signature(language))


@collector_paused()
def _by_word(words: Sequence[WordContexts], analysis: Callable[[list[WordContexts]], _Arrays]) -> list[Tokens]:
    groups = (list(group) for _, group in groupby(words, lambda contexts: (contexts.language, contexts.stopwords)))
    return [tokens for group in groups for tokens in _shares(group, analysis(group))]


def _shares(words: list[WordContexts], arrays: _Arrays) -> Iterator[Tokens]:
    """Each word's part of an `_analysis`."""
    strings, offsets, entry = unpacked(arrays["strings"]), arrays["offsets"], arrays["entry"].astype(np.intp)
    columns = [arrays[name].take(entry) for name in ("form", "lemma", "tag", "pos")]
    start = arrays["start"].astype(np.int32)
    columns += [arrays["is_content"], start, np.add(start, arrays["length"], dtype=np.int32, casting="unsafe")]
    vocabularies = [
        np.split(strings[arrays[f"{name}_strings"]], arrays[f"{name}_firsts"][1:]) for name in ("form", "lemma", "tag")
    ]
    for contexts, (first, last), *own in zip(words, _rows(words), *vocabularies, strict=True):
        tokens = slice(offsets[first], offsets[last])
        own_offsets, heads = offsets[first : last + 1] - offsets[first], arrays["heads"][first:last]
        names = [tuple(vocabulary.tolist()) for vocabulary in own]
        given = _given_words([instance.lemmas for instance in contexts.instances])
        yield Tokens._make([own_offsets, heads, *(column[tokens] for column in columns), *names, given])


def _rows(words: list[WordContexts]) -> list[tuple[int, int]]:
    return list(pairwise(np.cumsum([0, *(len(contexts.instances) for contexts in words)]).tolist()))


def _given_words(lists: list[tuple[str, ...] | None]) -> GivenWords | None:
    if lists.count(None) == len(lists):
        return None
    is_given = np.array([words is not None for words in lists], dtype=np.bool_)
    offsets = np.cumsum([0, *(len(words or ()) for words in lists)], dtype=np.int32)
    return GivenWords(is_given, offsets, *numbered([word for words in lists for word in words or ()]))


def _analysis(words: list[WordContexts], tagged: bool = True) -> _Arrays:
    """The tokens of words that share a language and a stop list.

    Each token points to an `entry`, which stands for one kind of token in one word's contexts. An entry's form,
    lemma and tag are numbered within that word.
    """
    language, given_stops = require_known(words[0].language), words[0].stopwords
    stops = stop_words(language) if given_stops is None else {folded(word, language) for word in given_stops}
    instances = [one for contexts in words for one in contexts.instances]
    offsets, heads, key, start, end, spellings, given, bare = cut(instances, language)
    forms, lemmas, tags, pos, is_word = word_types(language, spellings, given, tagged=tagged)
    for place in bare:
        forms[place] = lemmas[place] = (given[place][1] or "").lower()
        tags[place], pos[place] = UNTAGGED, PartOfSpeech.UNKNOWN
    numbers, strings = numbered(forms + lemmas + tags)
    form, lemma, tag = numbers.reshape(3, -1)
    is_stop = np.zeros(len(strings), np.bool_)
    is_stop[_places(stops, strings)] = True
    is_content = np.array(is_word, np.bool_) & ~is_stop[form] & ~is_stop[lemma]

    entry, entry_keys, owned = np.empty_like(key), [], []
    scratch, n_entries = np.empty(len(spellings), np.int32), 0
    for number, (contexts, (first, last)) in enumerate(zip(words, _rows(words), strict=True)):
        own = key[offsets[first] : offsets[last]]
        entry_keys.append(distinct := _distinct(own))
        scratch[distinct] = np.arange(n_entries, n_entries := n_entries + len(distinct))
        scratch.take(own, out=entry[offsets[first] : offsets[last]])
        target = _Target(contexts.word, language)
        owned += [number * len(strings) + place for place in _places(target.parts, strings)]
        if (heads[first:last] == NOT_MARKED).any():
            own_types = [(forms[kind], lemmas[kind]) for kind in distinct.tolist()]
            target.find(
                own_types, distinct.searchsorted(own), offsets[first : last + 1] - offsets[first], heads[first:last]
            )

    entry_key = np.concatenate(entry_keys)
    entry_word = np.arange(len(words)).repeat([len(distinct) for distinct in entry_keys])
    arrays = {
        "strings": packed(strings),
        "offsets": offsets,
        "heads": heads,
        "entry": entry,
        "start": _narrowed(start),
        "length": _narrowed(end - start),
    }
    arrays["pos"], is_content = np.array(pos, np.int8)[entry_key], is_content[entry_key]
    for name, column in (("form", form), ("lemma", lemma), ("tag", tag)):
        used, places = np.unique(entry_word * len(strings) + column[entry_key], return_inverse=True)
        firsts = used.searchsorted(np.arange(len(words)) * len(strings))
        arrays[name] = (places - firsts[entry_word]).astype(np.int32)
        arrays |= {f"{name}_strings": (used % max(1, len(strings))).astype(np.int32), f"{name}_firsts": firsts}
        if name != "tag":
            # The target's own words say nothing about its sense.
            is_content &= ~np.isin(used, owned, kind="sort")[places]
    arrays["is_content"] = (is_content | np.isin(entry_key, bare)).take(entry)
    arrays["is_content"][(offsets[:-1] + heads)[heads >= 0]] = False
    return arrays


def _narrowed(values: Ints) -> Ints:
    return values.astype(np.min_scalar_type(values.max(initial=0)))


def _places(words: Iterable[str], strings: tuple[str, ...]) -> list[int]:
    """Of those words that are among the sorted strings."""
    return [place for word in words if strings[(place := bisect_left(strings, word)) : place + 1] == (word,)]


def _distinct(values: Ints) -> Ints:
    """`np.unique`, which hashes, takes several times as long."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


class _Target:
    """A target such as `bank.n` or `interest rate`."""

    def __init__(self, word: str, language: str) -> None:
        lemma, self._letter = lemma_and_pos(word)
        self._language = language
        if language in SEGMENTERS:
            self._spellings = [lemma[start:end] for start, end, *_ in segment(lemma, language)]
        else:
            self._spellings = tokenise(lemma, language)
        self.parts = [folded(part, language) for part in self._spellings]

    def find(self, types: list[tuple[str, str]], kind: Ints, offsets: Ints, heads: Ints) -> None:
        """Fill in the `heads` that are not marked with the target's first place, or -1. Token i's form and lemma are
        `types[kind[i]]`.
        """
        row = np.arange(len(heads)).repeat(np.diff(offsets))
        for fits in self._tests(types):
            places = np.flatnonzero((heads == NOT_MARKED)[row] & fits[0][kind])
            places = places[places + len(fits) <= offsets[row[places] + 1]]
            for step, fit in enumerate(fits):
                places = places[fit[kind[places + step]]]
            rows, firsts = np.unique(row[places], return_index=True)
            heads[rows] = places[firsts] - offsets[rows]
            if NOT_MARKED not in heads:
                break
        heads[heads == NOT_MARKED] = -1

    def _tests(self, types: list[tuple[str, str]]) -> Iterator[list[Flags]]:
        """Which types may be each of its words: by their lemmas, or else as irregular forms, or else by their roots."""
        language, parts = self._language, self.parts
        if not parts:
            return
        names = ({part, lemma_of(spelling, language)} for part, spelling in zip(parts, self._spellings, strict=True))
        yield [np.array([form in own or lemma in own for form, lemma in types], np.bool_) for own in names]
        if language == "en":
            forms = (english_forms(part, self._letter) for part in parts)
            yield [np.array([form in own for form, _ in types], np.bool_) for own in forms]
        roots = np.array(root_classes([form for form, _ in types], language), dtype=object)
        yield [roots == root for root in root_classes(parts, language)]

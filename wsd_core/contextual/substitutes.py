"""The words that a masked language model would put in each occurrence's place."""

from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wsd_core.arrays import Array, Floats, Ints
from wsd_core.cache import cached_arrays, digest
from wsd_core.contextual.embedding import split_by_lengths
from wsd_core.contextual.source import Source, find_source
from wsd_core.contextual.windows import Pattern, Window, cached_per_window, target_windows
from wsd_core.corpus.contexts import Contexts
from wsd_core.text.languages import stop_words
from wsd_core.text.lexicon import lemma_of
from wsd_core.text.tags import lemma_and_pos

if TYPE_CHECKING:
    from wsd_core.contextual.encoder import MaskedModel

ENGLISH = "answerdotai/ModernBERT-base"
MULTILINGUAL = "FacebookAI/xlm-roberta-large"
RECIPE = 1
"""Raise this with any change that gives the same window other states or words."""
KEPT = 256
"""How many of its best words are kept for each occurrence."""
TARGET_WEIGHT = 0.5
"""Of the state at the target, where it is read, against the state at the mask."""

_OR_EVEN = {
    "cs": "nebo dokonce", "da": "eller endda", "de": "oder sogar", "es": "o incluso", "fi": "tai jopa",
    "fr": "ou même", "it": "o addirittura", "nb": "eller til og med", "nl": "of zelfs", "pl": "lub nawet",
    "pt": "ou mesmo", "ro": "sau chiar", "ru": "или даже", "sv": "eller till och med", "uk": "або навіть",
}  # fmt: skip


class Candidates(NamedTuple):
    """One target word's substitutes, with a row per context. A context without the target has only zeros and -1."""

    lemmas: tuple[str, ...]
    lemma: Ints
    """Of the `KEPT` best words, best first. It is -1 for a function word, and for a form of the target itself."""
    scores: Floats
    states: Floats
    """The state at the mask, from which the model predicted them."""
    recipe: str
    """Substitutes can be compared only where this is the same."""


def find_masked_model(masked_model: str, language: str, backend: str) -> Source:
    default = ENGLISH if language == "en" else MULTILINGUAL
    return find_source(default if masked_model == "auto" else masked_model, backend)


def default_patterns(language: str) -> str:
    """A multilingual model spells most words in several pieces, so a second pattern leaves it room for two."""
    if language == "en":
        return "{word} (or even {mask})"
    if or_even := _OR_EVEN.get(language):
        return f"{{word}} ({or_even} {{mask}}) | {{mask}}{{mask}} {or_even.split()[0]} {{word}}"
    return "{word} / {mask} | {mask}{mask} / {word}"


def predict_substitutes(
    words: list[Contexts], *, masked_model: str, patterns: str, read: str, window: int, backend: str
) -> list[Candidates]:
    """Run the model once for each pattern, and turn the mean of its states into words.

    Both steps are cached, and the model is loaded only if some context is not in the cache.
    """
    if not words:
        return []
    language = words[0].language
    parsed = [*map(Pattern.parse, (default_patterns(language) if patterns == "auto" else patterns).split("|"))]
    # A multilingual model's first piece of the target is a fragment, whose substitutes are other fragments.
    target_weight = TARGET_WEIGHT * (read == "both" or (read == "auto" and language == "en"))
    source = find_masked_model(masked_model, language, backend)
    run = RECIPE, source.revision, source.backend, window

    @cache
    def loaded() -> MaskedModel:
        from wsd_core.contextual.encoder import MaskedModel

        return MaskedModel(source)

    def compute_states(pattern: Pattern, windows: list[Window]) -> Floats:
        return loaded().run(loaded().pieces(windows, window, pattern))

    def compute_words(windows: list[Window]) -> Array:
        mixed = np.array([state_of[one] for one in windows], np.float32)
        return np.rec.fromarrays(loaded().best_words(mixed[:, 0] + target_weight * mixed[:, 1], KEPT), "i4,f4")

    windows = [one for contexts in words for one in target_windows(contexts, window)]
    passes = [cached_per_window("states", (*run, one), windows, partial(compute_states, one)) for one in parsed]
    states = np.mean(passes, axis=0)
    state_of = dict(zip(windows, states, strict=True))
    best = cached_per_window("substitutes", (*run, parsed, target_weight, KEPT), windows, compute_words)
    vocabulary = cached_arrays("vocabulary", digest(run[:3]), lambda: {"words": np.array([*loaded().words.values()])})
    lemmas, lemma = _lemmatise(vocabulary["words"], best["f0"], words[0])
    recipe = (
        f"revision {source.revision[:12]} (patterns and options {digest(RECIPE, window, parsed, target_weight)[:8]})"
    )
    per_word = zip(words, *(split_by_lengths(rows, words) for rows in (lemma, best["f1"], states[:, 0])), strict=True)
    return [_of_word(lemmas, recipe, *parts) for parts in per_word]


def _lemmatise(vocabulary: Array, chosen: Ints, contexts: Contexts) -> tuple[Array, Ints]:
    """The lemmas in use, and each chosen word's. A function word's is the empty one, which comes first."""
    used = np.flatnonzero(np.bincount(chosen.ravel()))
    stopped = stop_words(contexts.language) if contexts.stopwords is None else contexts.stopwords
    found = [lemma_of(word, contexts.language) for word in vocabulary[used].tolist()]
    lemmas, numbers = np.unique(["", *("" if lemma in stopped else lemma for lemma in found)], return_inverse=True)
    number_of = np.zeros(len(vocabulary), np.int32)
    number_of[used] = numbers[1:]
    return lemmas, number_of[chosen]


def _of_word(lemmas: Array, recipe: str, contexts: Contexts, lemma: Ints, scores: Floats, states: Floats) -> Candidates:
    name = lemma_and_pos(contexts.word)[0]
    used, lemma = np.unique(lemma * states.any(axis=1, keepdims=True), return_inverse=True)
    is_kept = ~np.isin(lemmas[used], ["", name.lower(), lemma_of(name, contexts.language)])
    renumbered = np.where(is_kept, is_kept.cumsum() - 1, -1).astype(np.int32)
    kept = tuple(lemmas[used[is_kept]].tolist())
    return Candidates(kept, renumbered[lemma], scores, states, recipe)

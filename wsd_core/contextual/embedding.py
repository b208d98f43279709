"""A vector per occurrence, from a pretrained encoder, and the features that a classifier makes of it."""

import logging
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wsd_core.arrays import Array, Flags, Floats, Ints, scale_to_unit_rows
from wsd_core.contextual.source import Source, find_source
from wsd_core.contextual.windows import cached_per_window, target_windows
from wsd_core.corpus.contexts import Contexts
from wsd_core.errors import WsdError
from wsd_core.mapping.ridge import Joined

if TYPE_CHECKING:
    from wsd_core.contextual.encoder import Encoder

log = logging.getLogger(__name__)

ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
RECIPE = 1
"""Raise this with any change that gives the same window another vector."""


class Embedded(NamedTuple):
    vectors: Floats
    """A float16 row per context. It is zero where the target was not found."""
    encoder: str
    """Vectors can be compared only where this is the same."""

    @property
    def found(self) -> Flags:
        return np.asarray(self.vectors.any(axis=1))


def directions(vectors: Floats, centre: Floats | float = 0.0) -> Floats:
    """Unit vectors from the centre. A vector at the centre gives zeros."""
    return scale_to_unit_rows(vectors.astype(np.float32) - centre)


def distinct_rows(vectors: Floats, most: int, seed: int) -> Ints:
    """A sample of rows, in an order that their content decides. Repeats count once, lest boilerplate be a sense."""
    distinct = {vector.tobytes(): row for row, vector in enumerate(vectors)}
    rows = np.array([distinct[content] for content in sorted(distinct)], dtype=np.intp)
    return rows[np.sort(np.random.default_rng(seed).permutation(len(rows))[:most])]


def check_same_model(learnt_with: str, read_with: str) -> None:
    if learnt_with != read_with:
        raise WsdError(
            f"This model was made with {learnt_with}, but the new text was read with {read_with}. "
            "Use the same pretrained model and language, or make it again."
        )


def find_encoder(encoder: str, language: str, backend: str) -> Source:
    return find_source((ENGLISH if language == "en" else MULTILINGUAL) if encoder == "auto" else encoder, backend)


def embed_targets(words: list[Contexts], *, encoder: str, window: int, layer: int, backend: str) -> list[Embedded]:
    """Embed every context's target. The encoder is loaded only if some context is not in the cache."""
    if not words:
        return []
    source = find_encoder(encoder, words[0].language, backend)

    @cache
    def loaded() -> Encoder:
        from wsd_core.contextual.encoder import Encoder

        return Encoder(source, layer)

    vectors = cached_per_window(
        "vectors",
        (RECIPE, source.revision, source.backend, layer, window),
        [one for contexts in words for one in target_windows(contexts, window)],
        lambda windows: loaded().run(loaded().pieces(windows, window)),
    )
    recipe = f"revision {source.revision[:12]} (recipe {RECIPE}, layer {layer}, window {window})"
    embedded = [Embedded(part, recipe) for part in split_by_lengths(vectors, words)]
    for pair in zip(words, embedded, strict=True):
        _check_targets(*pair)
    return embedded


def split_by_lengths(rows: Array, words: list[Contexts]) -> list[Array]:
    """From a row per context of all the words, each word's rows."""
    return np.split(rows, np.cumsum([len(contexts) for contexts in words[:-1]], dtype=int))


def _check_targets(contexts: Contexts, embedded: Embedded) -> None:
    missing = np.flatnonzero(~embedded.found)
    if len(missing):
        log.warning(
            "%s: the word is not in the text of %d of its %d contexts, such as %s. They get no vector.",
            contexts.word,
            len(missing),
            len(contexts),
            contexts.instances[missing[0]].id,
        )


class Scaling(NamedTuple):
    """What gives a word's vectors a mean of 0 and a variance of 1."""

    encoder: str
    centre: Floats
    spread: float


def learn_scaling(embedded: Embedded) -> Scaling:
    vectors = directions(embedded.vectors)[embedded.found]
    if not len(vectors):
        return Scaling(embedded.encoder, vectors.sum(axis=0), 1.0)
    return Scaling(embedded.encoder, vectors.mean(axis=0), float(np.sqrt(vectors.var(axis=0).sum())) or 1.0)


def join_features(embedded: Embedded, scaling: Scaling, lexical_features: Joined, *, lexical: float) -> Joined:
    """The scaled vectors, beside features whose inner products count `lexical` times."""
    check_same_model(scaling.encoder, embedded.encoder)
    vectors = (directions(embedded.vectors) - scaling.centre) / scaling.spread * embedded.found[:, None]
    return Joined((vectors, 1), (lexical_features, lexical))

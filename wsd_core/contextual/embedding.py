"""A vector per occurrence, computed once and kept on disk per target word."""

import logging
import time
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from wsd_core.arrays import Array, Flags, Floats, scale_to_unit_rows
from wsd_core.cache import cached_arrays, digest
from wsd_core.contextual.source import find_source
from wsd_core.contextual.windows import Window, target_windows
from wsd_core.corpus.contexts import Contexts
from wsd_core.errors import WsdError

if TYPE_CHECKING:
    from wsd_core.contextual.encoder import Encoder

log = logging.getLogger(__name__)

RECIPE = 1
"""Raise this with any change that gives the same window another vector."""
_SECONDS_BETWEEN_REPORTS = 20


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


def embed_targets(words: list[Contexts], *, encoder: str, window: int, layer: int, backend: str) -> list[Embedded]:
    """Embed every context's target. The encoder is loaded only if some word is not in the cache."""
    progress = _Progress(sum(map(len, words)))
    source_for = cache(partial(find_source, encoder, backend=backend))

    @cache
    def loaded(language: str) -> Encoder:
        from wsd_core.contextual.encoder import Encoder

        source = source_for(language)
        log.info("Embedding with %s (%s). Finished words are kept.", source.name, source.backend)
        return Encoder(source, layer)

    def compute(windows: list[Window], language: str) -> dict[str, Array]:
        vectors, limits = loaded(language).embed(windows, window, progress.advance), np.finfo(np.float16)
        return {"vectors": vectors.clip(limits.min, limits.max).astype(np.float16)}

    embedded = []
    for contexts in words:
        source, windows = source_for(contexts.language), target_windows(contexts, window)
        key = digest(RECIPE, source.revision, source.backend, layer, window, windows)
        done = progress.done + len(contexts)
        vectors = cached_arrays("embeddings", key, partial(compute, windows, contexts.language))["vectors"]
        progress.done = done
        recipe = f"revision {source.revision[:12]} (recipe {RECIPE}, layer {layer}, window {window})"
        embedded.append(Embedded(vectors, recipe))
        _check_targets(contexts, embedded[-1])
    return embedded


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


class _Progress:
    def __init__(self, total: int) -> None:
        self.done, self._total = 0, total
        self._since, self._lately = time.monotonic(), 0

    def advance(self, count: int) -> None:
        self.done += count
        self._lately += count
        seconds = time.monotonic() - self._since
        if seconds >= _SECONDS_BETWEEN_REPORTS:
            rate = self._lately / seconds
            log.info(
                "Embedded %s of %s contexts, %.0f a second; about %.0f min left.",
                f"{self.done:,}",
                f"{self._total:,}",
                rate,
                np.ceil((self._total - self.done) / rate / 60),
            )
            self._since, self._lately = time.monotonic(), 0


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


def join_features(embedded: Embedded, scaling: Scaling, lexical_features: csr_array, *, lexical: float) -> csr_array:
    """The scaled vectors, beside features whose inner products count `lexical` times."""
    if embedded.encoder != scaling.encoder:
        raise WsdError(
            f"This tagger was trained with {scaling.encoder}, but the new text was embedded with "
            f"{embedded.encoder}. Use the same encoder, or train it again."
        )
    vectors = (directions(embedded.vectors) - scaling.centre) / scaling.spread * embedded.found[:, None]
    return hstack([csr_array(vectors), lexical_features.matrix * np.sqrt(lexical)], format="csr")

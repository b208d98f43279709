"""Analysed text as flat arrays: all of one target word's contexts, end to end."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Array, Flags, Ints


class GivenWords(NamedTuple):
    """Content words that came with the instances, untouched. They stand in for the analyser's choice."""

    is_given: Flags
    """Per context."""
    offsets: Ints
    lemma: Ints
    lemmas: tuple[str, ...]


class Tokens(NamedTuple):
    """Every token of every context. Context i is the range `offsets[i]:offsets[i + 1]` of the arrays."""

    offsets: Ints
    heads: Ints
    """Per context: the target's place among its tokens, or -1 if it was not found."""
    form: Ints
    lemma: Ints
    tag: Ints
    pos: Ints
    is_content: Flags
    """False for stop words, punctuation, numbers and the target's own lemma."""
    start: Ints
    end: Ints
    """The token's span in its context's text."""
    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    """Lower-cased like `forms`, and in code-point order."""
    tags: tuple[str, ...]
    """The tagger's own tags."""
    given: GivenWords | None = None
    """None unless some instance came with its own content words."""


class ContentWords(NamedTuple):
    """The content words of every context, in order and with repeats, laid out like `Tokens`."""

    offsets: Ints
    lemma: Ints
    distance: Ints
    """Tokens from the target, at least 1. It is 1 throughout a context whose target was not found."""
    lemmas: tuple[str, ...]
    """In code-point order."""

    def lists(self) -> list[list[str]]:
        words = [self.lemmas[lemma] for lemma in self.lemma.tolist()]
        return [words[start:stop] for start, stop in zip(self.offsets[:-1], self.offsets[1:], strict=True)]


def numbered(strings: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Each string's place among the distinct strings, and those strings in code-point order."""
    import pyarrow as pa
    import pyarrow.compute as pc

    encoded = pa.array(strings, pa.string()).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary)
    places = np.empty(len(order), np.int32)
    places[order.to_numpy()] = np.arange(len(order))
    return places.take(encoded.indices.to_numpy()), tuple(encoded.dictionary.take(order).to_pylist())


def packed(strings: Sequence[str]) -> Array:
    """For a file of arrays. An array of strings would pad every word to the length of the longest."""
    return np.frombuffer(json.dumps(strings).encode(), np.uint8)


def unpacked(data: Array) -> Array:
    """The strings that were `packed`, as an array of objects."""
    return np.fromiter(json.loads(data.tobytes()), object)

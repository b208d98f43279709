"""Analysed text, kept on disk per target word. No tagger or dictionary is loaded for a word already there."""

import json
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from wsd_core.arrays import Array
from wsd_core.cache import cached_arrays, digest
from wsd_core.corpus.contexts import Contexts
from wsd_core.text.annotation import annotate
from wsd_core.text.languages import analyser_signature
from wsd_core.text.tokens import GivenWords, Tokens

__all__ = ["analyse", "analyser_signature"]

_GIVEN = "given_"


def analyse(words: list[Contexts]) -> list[Tokens]:
    """Tokenise, tag and lemmatise each word's contexts. No context's analysis depends on another."""
    return [_analyse_word(contexts) for contexts in words]


@cached(WeakKeyDictionary(), key=lambda contexts: contexts)
def _analyse_word(contexts: Contexts) -> Tokens:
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

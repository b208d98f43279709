"""Analysing many small words, and a few large ones, against only cutting their text with the tokeniser's pattern."""

import os
import tempfile
from dataclasses import replace
from functools import partial
from unittest.mock import patch

from tests.benchmarks.timing import Comparison, seconds
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.text.analyser import analyse
from wsd_core.text.spelling import tokenise


def cached(words):
    # Copies, since a word's analysis stays in memory for as long as its contexts do.
    analyse([replace(contexts) for contexts in words])


def uncached(words):
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, WSD_CACHE=folder):
        cached(words)


def cut(words):
    return [tokenise(text, "en") for contexts in words for text in contexts.texts]


def run():
    for name in ("semcor-wsi-dev", "s2ls:n"):
        words = [word.contexts for word in split_by_word(load_corpus(name))]
        cached(words)
        peer_seconds = seconds(partial(cut, words))
        for job in (uncached, cached):
            title = f"analyse {name}'s {len(words):,} words, {job.__name__}"
            yield Comparison(title, "the tokeniser's pattern alone", peer_seconds, seconds(partial(job, words)))

"""k-NN against scikit-learn's, with the same answers. Both run the published system with one answer."""

import os
import tempfile
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import numpy as np
import Stemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import KNeighborsClassifier

from sweep.engine.plan import run_setting
from tests.benchmarks.timing import Comparison, seconds
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.supervised.neighbours import number_roots
from wsd_core.systems.knn import KNN
from wsd_core.text.analyser import analyse
from wsd_core.text.lexicon import lemma_of
from wsd_core.text.spelling import tokenise
from wsd_core.text.tags import PartOfSpeech

SETTING = KNN.setting({"second_answer": "never", "u_as_sense": True})


def our_answers(system, words):
    return np.concatenate([out["answers"].top() for out in run_setting(system, words, SETTING, ["answers"])])


def peer_answers(words, matrices):
    answers = []
    for (contexts, training, *_), counts in zip(words, matrices, strict=True):
        # It refuses a context whose neighbours all weigh 0.
        voter = KNeighborsClassifier(SETTING["k"], metric="cosine", weights=lambda gaps: 1 - gaps + 1e-12)
        voter.fit(counts[: training.n_train], training.tags[training.offsets[:-1]])
        answers.append(voter.predict(counts[contexts.test]))
    return np.concatenate(answers)


def agreement(words, theirs):
    """Fail on any other answer, except where the last neighbour is tied: scikit-learn may take either."""
    wider = run_setting(KNN, words, SETTING | {"k": SETTING["k"] + 1}, ["neighbours"])
    similarities = np.concatenate([out["neighbours"].similarities for out in wider])
    differs = our_answers(KNN, words) != theirs
    if not np.allclose(similarities[differs, -2], similarities[differs, -1], rtol=0, atol=1e-9):
        raise AssertionError(f"scikit-learn answers {differs.sum()} instances differently.")
    return f"{(~differs).sum():,} of {len(theirs):,} answers the same; any other has a tied last neighbour"


def from_roots(name, words):
    """Both start from the same arrays of root classes."""
    contexts = [word.contexts for word in words]
    tokens = analyse(contexts)
    roots = number_roots(tokens, contexts)
    ready = {"tokens": lambda *_: tokens, "roots": lambda *_: roots}
    system = replace(KNN, stages=[replace(s, function=ready.get(s.name, s.function)) for s in KNN.stages])

    def counts(own, classes):
        ones = (own.pos != PartOfSpeech.PUNCTUATION).astype(float)
        by_column = csr_array((ones, classes, own.offsets)).tocsc()
        by_column.sum_duplicates()
        by_column.eliminate_zeros()
        return by_column.tocsr()

    def peer():
        return peer_answers(words, map(counts, tokens, roots, strict=False))

    note = agreement(words, peer())
    ours = seconds(lambda: our_answers(system, words), repeats=5)
    job = f"k-NN on {name}, from root classes"
    return Comparison(job, "KNeighborsClassifier", seconds(peer, repeats=5), ours, goal=2, note=note)


def from_text(name, words):
    """Both start from the text, share the tokeniser, lemmatiser and stemmer, and root each spelling once."""

    def tokens(one):
        start, end = one.head
        return [*tokenise(one.text[:start], "en"), one.text[start:end], *tokenise(one.text[end:], "en")]

    def peer():
        stem = Stemmer.Stemmer("en", maxCacheSize=0).stemWord
        root = cache(lambda token: any(map(str.isalnum, token)) and stem(lemma_of(token, "en")))
        counter = CountVectorizer(analyzer=lambda one: filter(None, map(root, tokens(one))))
        return peer_answers(words, (counter.fit_transform(word.contexts.instances) for word in words))

    def as_in_a_new_process():
        # Copies, since a word's analysis stays in memory for as long as its contexts do.
        our_answers(KNN, [word._replace(contexts=replace(word.contexts)) for word in words])

    def with_nothing_cached():
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, WSD_CACHE=folder):
            as_in_a_new_process()

    note, peer_seconds = agreement(words, peer()), seconds(peer, repeats=5)
    for job, ours, remark in (
        ("first run", with_nothing_cached, "ours also caches its analysis"),
        ("later runs", as_in_a_new_process, "ours reads its analysis from the cache"),
    ):
        yield Comparison(
            f"k-NN on {name}, from text, {job}",
            "CountVectorizer and KNeighborsClassifier",
            peer_seconds,
            seconds(ours, repeats=5),
            goal=2,
            note=f"{remark}; {note}",
        )


def run():
    nouns = split_by_word(load_corpus("s2ls:n"))
    yield from_roots("s2ls:n", nouns)
    yield from_roots("line", split_by_word(load_corpus("line")))
    yield from from_text("s2ls:n", nouns)

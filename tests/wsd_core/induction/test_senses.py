import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from sweep.engine.plan import run_setting
from sweep.evaluation import evaluate
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.systems.senses import SENSES
from wsd_core.text.tokens import ContentWords

(WORD,) = split_by_word(Corpus("one", (Instance("1", "word", "word", "test"),)))


def senses_of(contexts, **changes):
    """The top sense of each list of word numbers."""
    lemma = np.array([word for context in contexts for word in context], dtype=np.int32)
    offsets = np.cumsum([0, *map(len, contexts)], dtype=np.int32)
    lemmas = tuple(f"{number:05}" for number in range(lemma.max(initial=-1) + 1))
    words = ContentWords(offsets, lemma, np.ones_like(lemma), lemmas)
    (outputs,) = run_setting(SENSES, [WORD], SENSES.setting(changes), ["clusters"], {"words": words})
    assert np.isfinite(outputs["clusters"].values).all()
    return outputs["clusters"].top()


def planted(n_contexts, shares, seed):
    """Each context has six words of its sense and four of no sense, by Zipf's law."""
    random = np.random.default_rng(seed)
    sense = random.choice(len(shares), n_contexts, p=shares)
    zipf = 1 / np.arange(1, 201)
    words = random.choice(200, (n_contexts, 10), p=zipf / zipf.sum())
    words[:, :6] += 200 * (sense[:, None] + 1)
    return words.tolist(), sense


@pytest.mark.parametrize(("n_contexts", "seed"), [(50, 0), (50, 1), (300, 0), (300, 1), (50_000, 0)])
def test_planted_senses_are_found_at_every_size(n_contexts, seed):
    contexts, gold = planted(n_contexts, [0.4, 0.35, 0.25], seed)
    found = senses_of(contexts)
    assert len(set(found) - {-1}) == 3
    assert adjusted_rand_score(gold, found) > 0.9


def test_a_rare_sense_is_kept_and_a_dominant_one_not_split():
    contexts, gold = planted(1000, [0.93, 0.07], 0)
    assert adjusted_rand_score(gold, senses_of(contexts)) > 0.9


@pytest.mark.parametrize("senses", [1, 2, 3, 6])
def test_the_number_asked_for_is_given(senses):
    contexts, _ = planted(400, [0.4, 0.35, 0.25], 0)
    assert len(set(senses_of(contexts, senses=senses)) - {-1}) == senses


def test_a_context_that_shares_no_word_gets_no_sense():
    contexts, _ = planted(100, [0.5, 0.5], 0)
    found = senses_of([*contexts, [], [5000]])
    assert found[-2:].tolist() == [-1, -1]
    assert (found[:-2] >= 0).all()


def test_contexts_of_one_word_link_nothing_and_still_divide():
    assert adjusted_rand_score([0] * 9 + [1] * 9, senses_of([[0]] * 9 + [[1]] * 9)) == 1


def test_copies_of_one_context_are_one_sense():
    assert set(senses_of([list(range(60))] * 60)) == {0}


@given(st.lists(st.lists(st.integers(0, 12), max_size=5), min_size=1, max_size=40), st.integers(0, 4))
def test_any_contexts_give_at_most_a_handful(contexts, senses):
    found = senses_of(contexts, senses=senses)
    assert len(found) == len(contexts)
    assert found.max() < (senses or 8)


def test_it_is_scored_like_any_system_and_beats_the_baseline():
    ours, baseline = (evaluate("sample-test", system).scores["recall"] for system in ("senses", "mfs"))
    assert ours > baseline + 0.2


def test_real_homonyms_are_told_apart(real_data):
    real_data("russe2018")
    words = split_by_word(load_corpus("russe"))
    indexes = []
    for word, outputs in zip(words, run_setting(SENSES, words, SENSES.setting({}), ["clusters"]), strict=True):
        found = outputs["clusters"].top()[word.contexts.test]
        assert 2 <= outputs["clusters"].n_labels <= 8
        indexes.append(adjusted_rand_score([tags[0] for tags in word.gold], found))
    assert np.mean(indexes) > 0.45

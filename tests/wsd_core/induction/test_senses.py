import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from sweep.engine.plan import run_setting
from sweep.engine.scheduler import Scheduler
from sweep.evaluation import evaluate
from sweep.executors.local import InProcess
from sweep.spec.settings import Settings
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.catalogue import DATASETS
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.systems.senses import SENSES


def clusters_of(corpus, **changes):
    """Per word, the top sense of each instance, in the corpus's order."""
    words = split_by_word(corpus)
    outputs = run_setting(SENSES, words, SENSES.setting(changes), ["clusters"])
    assert all(np.isfinite(found["clusters"].values).all() for found in outputs)
    return [
        found["clusters"].top()[np.argsort(word.contexts.positions)] for word, found in zip(words, outputs, strict=True)
    ]


def corpus_of(contexts):
    """From lists of word numbers."""
    instances = (
        Instance(str(number), "word", "", "test", lemmas=tuple(map(str, context)))
        for number, context in enumerate(contexts)
    )
    return Corpus("made", tuple(instances))


def senses_of(contexts, **changes):
    return clusters_of(corpus_of(contexts), **changes)[0]


def real_word(real_data, corpus, word):
    real_data(DATASETS[corpus].folder)
    return [instance for instance in load_corpus(corpus).instances if instance.word == word]


def planted(n_contexts, shares, seed):
    """Each context has six words of its sense and four of no sense, by Zipf's law."""
    random = np.random.default_rng(seed)
    sense = random.choice(len(shares), n_contexts, p=shares)
    zipf = 1 / np.arange(1, 201)
    words = random.choice(200, (n_contexts, 10), p=zipf / zipf.sum())
    words[:, :6] += 200 * (sense[:, None] + 1)
    return words.tolist(), sense


@pytest.mark.parametrize(("n_contexts", "seed"), [(70, 0), (70, 1), (300, 0), (300, 1), (10_000, 0)])
def test_planted_senses_are_found_at_every_size(n_contexts, seed):
    contexts, gold = planted(n_contexts, [0.4, 0.35, 0.25], seed)
    found = senses_of(contexts)
    assert len(set(found) - {-1}) == 3
    assert adjusted_rand_score(gold, found) > 0.9


def test_a_rare_sense_is_kept_and_a_dominant_one_not_split():
    contexts, gold = planted(1000, [0.93, 0.07], 0)
    assert adjusted_rand_score(gold, senses_of(contexts)) > 0.9


@pytest.mark.parametrize(("n_contexts", "seed"), list(product([1, 5, 25, 60, 300, 3000], [0, 1, 2])))
def test_without_structure_every_context_has_the_one_sense(n_contexts, seed):
    contexts, _ = planted(n_contexts, [1.0], seed)
    assert set(senses_of([*contexts, [], [5000]])) == {0}


def test_detail_and_min_share_bound_the_senses():
    contexts, _ = planted(500, [0.5, 0.4, 0.1], 0)
    settings = {}, {"min_share": 0.2}, {"detail": 0.1}
    assert [senses_of(contexts, **setting).max() + 1 for setting in settings] == [3, 2, 1]


def test_shared_work_gives_each_setting_its_own_result():
    scheduler = Scheduler(SENSES, split_by_word(load_corpus("sample-tune")), InProcess())
    grid = product([0, 2, 5], [0.3, 0.65, 1.0], [0.02, 0.25])
    many = [SENSES.setting(dict(zip(("senses", "detail", "min_share"), row, strict=True))) for row in grid]
    together = scheduler.score(Settings.of(many)).cells
    assert set(together["hubs"].flat) >= {1, 2, 3, 5}
    for column, setting in enumerate(many):
        for name, alone in scheduler.score(Settings.of([setting])).cells.items():
            assert together[name][:, column].tolist() == alone[:, 0].tolist()


@pytest.mark.parametrize("senses", [1, 2, 3, 6, 12])
def test_the_number_asked_for_is_given(senses):
    contexts, _ = planted(400, [0.4, 0.35, 0.25], 0)
    assert len(set(senses_of(contexts, senses=senses)) - {-1}) == senses


def test_a_context_that_shares_no_word_gets_no_sense():
    contexts, _ = planted(100, [0.5, 0.5], 0)
    found = senses_of([*contexts, [], [5000]])
    assert found[-2:].tolist() == [-1, -1]
    assert (found[:-2] >= 0).all()


def test_a_few_contexts_are_divided_only_on_request():
    contexts = [[0]] * 9 + [[1]] * 9
    assert set(senses_of(contexts)) == {0}
    assert adjusted_rand_score([0] * 9 + [1] * 9, senses_of(contexts, senses=2)) == 1


def test_copies_of_one_context_are_one_sense():
    assert set(senses_of([list(range(60))] * 60)) == {0}


@given(
    st.lists(st.lists(st.integers(0, 12), max_size=5), min_size=1, max_size=20), st.integers(1, 4), st.integers(0, 4)
)
def test_any_contexts_give_at_most_a_handful(contexts, copies, senses):
    contexts = contexts * copies
    found = senses_of(contexts, senses=senses)
    assert len(found) == len(contexts)
    assert found.max() < (senses or 8)


def test_it_is_scored_like_any_system_and_beats_the_baseline():
    ours, baseline = (evaluate("sample-test", system).scores["recall"] for system in ("senses", "mfs"))
    assert ours > baseline + 0.2


def test_its_stages_need_no_scipy():
    code = "import sys, wsd; wsd.evaluate('sample-tune', 'senses'); sys.exit('scipy.sparse' in sys.modules)"
    evaluate("sample-tune", "senses")  # The analyser may need it, so its work is cached first.
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_russian_homonyms_are_told_apart(real_data):
    real_data("russe2018")
    assert evaluate("russe", "senses").words.ari.mean() > 0.55


@pytest.mark.parametrize(("corpus", "word", "least"), [("coarsewsd", "bank", 0.6), ("line", "line-n", 0.45)])
def test_a_real_word_shows_its_senses_and_its_main_sense_alone_shows_one(real_data, corpus, word, least):
    instances = real_word(real_data, corpus, word)
    gold = [instance.senses[0] for instance in instances]
    assert adjusted_rand_score(gold, *clusters_of(Corpus(word, tuple(instances)))) > least
    main = max(set(gold), key=gold.count)
    (found,) = clusters_of(Corpus(word, tuple(one for one in instances if one.senses[0] == main)))
    assert set(found) == {0}


def test_natural_text_is_hardly_split(real_data):
    real_data("semcor-wsi")
    assert evaluate("semcor-wsi-dev", "senses").scores["b_cubed"] > 0.71

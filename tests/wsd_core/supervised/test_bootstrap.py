import logging
from dataclasses import replace

import numpy as np
import pytest

from sweep.engine.plan import run_setting
from sweep.evaluation import evaluate
from sweep.run import sweep
from wsd_core.corpus.contexts import Training, split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.supervised.naive_bayes import UNTAGGED, draw_seeds
from wsd_core.systems.bootstrap import BOOTSTRAP

SEEDS = [("loan bank", "money"), ("bank mud", "river")]


@pytest.fixture(scope="module")
def words():
    return split_by_word(load_corpus("sample-tune"))


def test_a_draw_holds_the_smaller_ones_and_depends_on_its_seed(words):
    contexts, training, *_ = words[0]
    two, five, other = (
        draw_seeds(contexts, training, per_sense=size, seed=seed) for size, seed in ((2, 0), (5, 0), (2, 1))
    )
    rows = np.flatnonzero(two.labels != UNTAGGED)
    assert np.bincount(two.labels[rows]).tolist() == [2] * len(training.senses)
    assert (two.senses[two.labels[rows]] == training.tags[training.offsets[rows]]).all()
    assert (five.labels[rows] == two.labels[rows]).all()
    assert (other.labels != two.labels).any()


@pytest.mark.parametrize("grow", [False, True])
def test_no_training_tag_counts_beyond_the_seeds(words, grow):
    contexts, training, gold, _ = word = words[0]
    setting = BOOTSTRAP.setting({"per_sense": 1, "grow": grow})
    is_spare = draw_seeds(contexts, training, per_sense=8, seed=0).labels == UNTAGGED
    tags = [training.senses[tag] for tag in training.tags[training.offsets[:-1]]]
    skewed = [(training.senses[-1] if is_spare[row] else tag,) for row, tag in enumerate(tags)]
    retagged = word._replace(training=Training.from_tags(skewed, len(gold)))
    assert retagged.training.senses != training.senses

    outputs = run_setting(BOOTSTRAP, [word, retagged], setting, ["answers", "training"])
    before, after = ([out["training"].senses[sense] for sense in out["answers"].top()] for out in outputs)
    assert before == after


@pytest.mark.parametrize("frequent", SEEDS)
def test_a_tie_does_not_go_to_the_most_frequent_sense(answers_of, frequent):
    assert answers_of(BOOTSTRAP, SEEDS + [frequent] * 3, ["nothing"], per_sense=1, grow=False) == ["money"]


def test_it_learns_clues_that_no_seed_holds(answers_of):
    test = ["reeds", *["bank mud reeds", "cash loan bank"] * 3]
    assert answers_of(BOOTSTRAP, SEEDS, test)[0] == "river"
    assert answers_of(BOOTSTRAP, SEEDS, test, grow=False)[0] == "money"
    assert answers_of(BOOTSTRAP, SEEDS, test, confidence=1)[0] == "money"


def test_a_document_keeps_its_sense(answers_of, caplog):
    documents = {0: "accounts", 1: "angling", 2: "accounts", 3: "angling"}
    test = ["nothing", "nothing"]
    assert answers_of(BOOTSTRAP, SEEDS, test, documents=documents) == ["money", "river"]
    assert answers_of(BOOTSTRAP, SEEDS, test, documents=documents, discourse=False) == ["money", "money"]
    assert not caplog.records


def test_seeds_and_documents_do_not_depend_on_the_files_order():
    corpus = load_corpus("sample-tune")
    instances = tuple(one._replace(document=f"d{number // 3}") for number, one in enumerate(corpus.instances))
    answers = []
    for order in (instances, instances[::-1]):
        words = split_by_word(replace(corpus, instances=order))
        outputs = run_setting(BOOTSTRAP, words, BOOTSTRAP.setting({"per_sense": 1}), ["answers"])
        ids = [one.id for word in words for one in word.contexts.instances[word.contexts.test]]
        answers.append(dict(zip(ids, np.concatenate([out["answers"].top() for out in outputs]), strict=True)))
    assert answers[0] == answers[1]


def test_without_documents_the_discourse_rule_is_said_to_be_off(answers_of, caplog):
    with caplog.at_level(logging.WARNING):
        assert answers_of(BOOTSTRAP, SEEDS, ["nothing"] * 2) == ["money", "money"]
    assert caplog.messages == ["One sense per discourse is off: the instances name no real document."]


def test_the_bundled_experiment_gives_the_learning_curve(tmp_path):
    run = sweep("bootstrap", tune="sample-tune", test="sample-test", out=tmp_path / "run", workers=0)
    curve = run.trials.pivot(index="per_sense", columns="grow", values="score")
    assert curve.shape == (6, 2)
    assert (curve.loc[20] > curve.loc[1]).all()


@pytest.mark.parametrize("name", ["line", "interest"])
def test_it_beats_naive_bayes_on_its_seeds(real_data, name):
    real_data("line-hard-serve-interest")
    corpus = load_corpus(name)
    alone, grown = (
        np.mean([evaluate(corpus, "bootstrap", {"grow": grow, "seed": s}).scores["recall"] for s in range(5)])
        for grow in (False, True)
    )
    assert grown > alone + 0.05

"""The fast HyperLex against the plain one, and against the paper."""

import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sweep.engine.plan import run_setting
from sweep.engine.scheduler import Scheduler
from sweep.evaluation import evaluate
from sweep.executors.local import InProcess
from sweep.spec.experiment import load_experiment
from sweep.spec.settings import Settings
from tests import plain_hyperlex as plain
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.errors import WsdError
from wsd_core.graph import cooccurrence
from wsd_core.systems.hyperlex import HYPERLEX

NAMES = ["p1", "p2", "p3", "p4", "p5", "p6", "p7"]


def named(*values):
    return dict(zip(NAMES, values, strict=True))


def corpus_of(train=(), test=(), base=()):
    rows = [(split, *row) for split, part in (("train", train), ("test", test), ("base", base)) for row in part]
    instances = [
        Instance(str(number), "w", "", split, tuple(senses), lemmas=tuple(lemmas))
        for number, (split, lemmas, senses) in enumerate(rows)
    ]
    return Corpus("made", tuple(instances))


def hubs_and_answers(corpus, setting):
    words = split_by_word(corpus)
    outputs = run_setting(HYPERLEX, words, HYPERLEX.setting(setting), ["model", "answers"])
    return {
        word.contexts.word: (
            [found["model"].lemmas[hub] for hub in found["model"].hubs],
            [word.training.senses[label] if label >= 0 else None for label in found["answers"].top()],
        )
        for word, found in zip(words, outputs, strict=True)
    }


def assert_agrees(corpus, setting):
    expected = {
        word: plain.run(contexts, tags, len(gold), **setting)
        for word, (contexts, tags, gold) in plain.inputs(corpus).items()
    }
    assert hubs_and_answers(corpus, setting) == expected


def assert_shared_work_agrees(corpus, many):
    scores = Scheduler(HYPERLEX, split_by_word(corpus), InProcess()).score(
        Settings.of(list(map(HYPERLEX.setting, many)))
    )
    for row, word_inputs in enumerate(plain.inputs(corpus).values()):
        found = list(zip(scores.cells["hubs"][row], scores.cells["correct"][row], strict=True))
        assert found == [plain.counts(word_inputs, setting) for setting in many]


def random_corpus(seed):
    draw = random.Random(seed)
    vocabulary = [f"{draw.choice('aZé')}{number}" for number in range(draw.randint(1, 40))]
    senses = "cabU"[: draw.randint(1, 4)]

    def rows(count):
        for _ in range(count):
            tags = draw.sample(senses, min(draw.choice([1, 1, 1, 2, 3]), len(senses)))
            topic = vocabulary[senses.index(tags[0]) :: len(senses)] * 3 + vocabulary
            yield draw.choices(topic, k=draw.randint(0, 9)), tags

    base = [(lemmas, ()) for lemmas, _ in rows(draw.choice([0, 8]))]
    return corpus_of(rows(draw.choice([0, 3, 20, 50])), rows(draw.randint(1, 15)), base)


def random_setting(draw):
    weights = [0, 0.25, 1 / 3, 0.5, 0.6, 2 / 3, 0.7, 0.9, 1]
    sizes = [
        draw.randint(1, 3),
        draw.randint(1, 4),
        draw.choice(weights),
        draw.randint(0, 5),
        draw.randint(1, 4),
    ]
    return named(*sizes, draw.choice(weights), draw.choice([0, 0.01, 0.03, 0.05, 0.1]))


@settings(max_examples=300)
@given(st.integers(0, 10**6))
def test_one_setting_agrees_on_random_corpora(seed):
    assert_agrees(random_corpus(seed), random_setting(random.Random(seed)))


@given(st.integers(0, 10**6))
def test_sibling_settings_agree_on_random_corpora(seed):
    draw = random.Random(seed)
    graph = {"p1": draw.randint(1, 2), "p2": 2, "p4": 2}
    assert_shared_work_agrees(random_corpus(seed), [random_setting(draw) | graph for _ in range(40)])


@pytest.mark.parametrize(
    ("train", "setting", "hubs", "answer"),
    [
        pytest.param([("ab", "y"), ("ab", "y"), ("cd", "x")], {}, ["a", "c"], "x", id="two hubs"),
        pytest.param([("ab", "y"), ("ab", "y"), ("cd", "x")], {"p5": 2}, [], "y", id="no hub"),
        pytest.param([("ab", "y"), ("cd", "x")], {"p1": 9}, [], "x", id="no edge, and a tie for the lowest id"),
        pytest.param([("ab", "y"), ("ab", "y")], {}, ["a", "c"], "y", id="one sense"),
        pytest.param([], {}, ["c"], None, id="no training instance"),
    ],
)
def test_degenerate_words(train, setting, hubs, answer):
    corpus, setting = corpus_of(train, [("cd", "x")]), named(1, 1, 1, 1, 1, 1, 0) | setting
    assert hubs_and_answers(corpus, setting) == {"w": (hubs, [answer])}
    assert_agrees(corpus, setting)


def test_an_edge_exactly_on_p3_exists():
    contexts = [("ab", "x")] * 7 + [("a", "x"), ("b", "x")] * 3
    assert 1 - 7 / 10 > 0.3
    assert hubs_and_answers(corpus_of(contexts), named(1, 1, 0.3, 1, 1, 0.3, 0))["w"][0] == ["a"]


def test_a_graph_past_the_limit_is_refused(monkeypatch):
    corpus, setting = corpus_of([("abcde", "x")], [("ab", "x")]), named(1, 1, 1, 1, 1, 1, 0)
    monkeypatch.setattr(cooccurrence, "MOST_EDGES", 10)
    assert_agrees(corpus, setting)
    monkeypatch.setattr(cooccurrence, "MOST_EDGES", 9)
    with pytest.raises(WsdError, match="over 9 edges"):
        evaluate(corpus, setting=setting)


PAPER = [
    (named(5, 3, 0.9, 4, 6, 0.8, 0.001), 56.2),
    (named(2, 3, 0.7, 4, 6, 0.6, 0.0009), 57.5),
    (named(2, 3, 0.5, 4, 3, 0.7, 0.0009), 58.7),
    (named(1, 3, 0.4, 4, 1, 0.95, 0.001), 60.0),
]


@pytest.mark.parametrize(("setting", "published"), PAPER)
def test_the_papers_settings(real_data, setting, published):
    real_data("senseval2-english-ls")
    corpus = load_corpus("s2ls:n")
    assert_agrees(corpus, setting)
    assert 100 * evaluate(corpus, setting=setting).scores["precision"] == pytest.approx(published, abs=2.5)


def test_shared_work_agrees_on_real_words(real_data):
    real_data("senseval2-english-ls")
    corpus = load_corpus("s2ls:n")
    two_words = tuple(instance for instance in corpus.instances if instance.word in ("channel.n", "yew.n"))
    grid = load_experiment("p6700").settings
    many = [grid.setting(row) for row in random.Random(0).sample(range(len(grid)), 60)]
    assert_shared_work_agrees(Corpus("two", two_words), [{name: row[name] for name in NAMES} for row in many])


def test_mfs_is_the_papers(real_data):
    real_data("senseval2-english-ls")
    real_data("senseval3-english-ls")
    s2ls, s3ls = evaluate("s2ls:n", "mfs"), evaluate("s3ls:n", "mfs")
    assert [(found.scores["correct"], found.scores["total"]) for found in (s2ls, s3ls)] == [
        (911, 1754),
        (985, 1807),
    ]
    published = [51.4, 82.0, 66.7, 67.0, 67.4, 60.9, 40.4, 17.4, 38.0, 36.5]
    published += [41.9, 28.1, 73.2, 25.6, 62.1, 32.2, 82.1, 44.9, 65.6, 65.6]
    pd.testing.assert_series_equal(100 * s3ls.words.precision, pd.Series(published, name="precision"), atol=0.051)

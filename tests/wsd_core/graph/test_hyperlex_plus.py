"""Each option against a plain statement of it, and all of them off against HyperLex."""

import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from sweep.engine.plan import run_setting
from sweep.engine.scheduler import Scheduler
from sweep.evaluation import evaluate
from sweep.executors.local import InProcess
from sweep.spec.settings import Settings
from tests import plain_hyperlex as plain
from tests.wsd_core.graph.test_hyperlex import corpus_of, random_corpus, random_setting
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.graph.word_clusters import to_networkx
from wsd_core.systems.hyperlex import HYPERLEX
from wsd_core.systems.hyperlex_plus import ALL_OFF, HYPERLEX_PLUS

SEEDS = st.integers(0, 10**6)
STAGES = ["words", "graph", "ranking", "model", "clusters", "answers"]


@pytest.fixture(scope="module")
def sample():
    return load_corpus("sample-tune")


def outputs(corpus, **setting):
    return run_setting(HYPERLEX_PLUS, split_by_word(corpus)[:1], HYPERLEX_PLUS.setting(setting), STAGES)[0]


def hubs(found):
    return [found["model"].lemmas[hub] for hub in found["model"].hubs]


def shares(found):
    names = list(to_networkx(found["graph"]))
    return {names[vertex]: share for vertex, share in zip(*found["ranking"], strict=True)}


def assert_is_hyperlex(corpus, setting):
    words, wanted = split_by_word(corpus), ["clusters", "answers"]
    papers = run_setting(HYPERLEX, words, HYPERLEX.setting(setting), wanted)
    ours = run_setting(HYPERLEX_PLUS, words, HYPERLEX.setting(setting) | {"penalty": 1.0} | ALL_OFF, wanted)
    for expected, found in zip(papers, ours, strict=True):
        np.testing.assert_allclose(found["clusters"].to_dense(), expected["clusters"].to_dense())
        assert found["answers"].top().tolist() == expected["answers"].top().tolist()


@given(SEEDS)
def test_with_every_option_off_it_is_hyperlex(seed):
    assert_is_hyperlex(random_corpus(seed), random_setting(random.Random(seed)))


def test_with_every_option_off_it_is_hyperlex_on_text(sample):
    assert_is_hyperlex(sample, {"p1": 2, "p5": 2})


@given(SEEDS)
def test_pagerank_is_that_of_networkx(seed):
    found = outputs(random_corpus(seed), ranking="pagerank", p1=1 + seed % 3, p3=0.5)
    expected = nx.pagerank(to_networkx(found["graph"]), weight="strength", tol=1e-10, max_iter=1000)
    assert shares(found) == pytest.approx(expected, abs=1e-6)
    assert (np.diff(found["ranking"].shares) <= 0).all()


@pytest.mark.parametrize("exclusive", [True, False])
def test_pagerank_hubs_by_threshold_and_by_number(sample, exclusive):
    setting = {"ranking": "pagerank", "exclusive": exclusive, "p1": 2, "max_hubs": 0}
    found = outputs(sample, **setting)
    every, rank = hubs(found), shares(found)
    assert hubs(outputs(sample, **setting | {"max_hubs": 3})) == every[:3]
    assert rank[every[4]] > rank[every[5]]
    assert hubs(outputs(sample, **setting, p7=rank[every[4]])) == every[:5]
    assert (to_networkx(found["graph"]).subgraph(every).number_of_edges() == 0) == exclusive


@given(SEEDS)
def test_hubs_that_are_not_exclusive_are_judged_by_all_their_neighbours(seed):
    setting = random_setting(random.Random(seed))
    found = outputs(random_corpus(seed), ranking="frequency", **setting)
    graph = to_networkx(found["graph"])
    total = sum(frequency for _, frequency in graph.nodes(data="frequency"))
    assert hubs(found) == [
        word
        for word, frequency in graph.nodes(data="frequency")
        if frequency / total >= setting["p7"]
        and graph.degree(word) >= setting["p5"]
        and graph.degree(word, "weight") / graph.degree(word) <= setting["p6"] + 1e-9
    ]


def test_nearness_is_the_sum_of_inverse_distances(sample):
    found = outputs(sample, ranking="nearness")
    words, graph, nearness = found["words"], to_networkx(found["graph"]), Counter()
    for lemma, distance in zip(words.lemma, words.distance, strict=True):
        if words.lemmas[lemma] in graph:
            nearness[words.lemmas[lemma]] += 1 / distance
    assert shares(found) == pytest.approx({word: n / nearness.total() for word, n in nearness.items()})
    assert hubs(found)[:10] != list(graph)[:10]


@pytest.mark.parametrize(("sharing", "decay"), [(0.0, 1.0), (0.7, 0.5), (1.0, 0.0)])
def test_hub_vectors_are_as_documented(sample, sharing, decay):
    found = outputs(sample, sharing=sharing, decay=decay, max_hubs=12)
    words, chosen = found["words"], hubs(found)
    graph = plain.build_graph(words.lists(), p1=1, p2=2, p3=0.9, p4=1)
    scores = {word: np.zeros(len(chosen)) for word in words.lemmas}
    for word in graph:
        links = np.array([1 - graph[word][hub]["weight"] if hub in graph[word] else 0 for hub in chosen])
        scores[word] += sharing * (0.5 * links / (np.linalg.norm(links) or 1) + [hub == word for hub in chosen])
    for word, (hub, score) in plain.score_words(graph, chosen).items():
        scores[word][hub] += (1 - sharing) * score
    each = np.array([scores[words.lemmas[lemma]] for lemma in words.lemma]) / words.distance[:, None] ** decay
    expected = [part.sum(axis=0) for part in np.split(each, words.offsets[1:-1])]
    np.testing.assert_allclose(found["clusters"].to_dense(), expected)


def test_the_soft_mapping_counts_every_hub():
    train = [("aab", "x"), ("aab", "x"), ("aaaaaaaaabb", "x"), ("b", "y"), ("ac", "x"), ("cd", "x"), ("be", "y")]
    corpus = corpus_of(train, [("b", "x")], [("af", ()), ("cd", ())])
    setting = ALL_OFF | {"p2": 1, "p3": 0.0, "exclusive": False, "max_hubs": 2}
    assert hubs(outputs(corpus, **setting)) == ["b", "a"]
    # b is the top hub only in contexts of y, but most of its score lies in contexts of x.
    answers = {m: evaluate(corpus, HYPERLEX_PLUS, setting | {"mapping": m}).predictions for m in ("top", "soft")}
    assert (answers["top"].answer[0], answers["soft"].answer[0]) == (["y"], ["x"])


def test_the_ridge_mapping_sees_only_unit_hub_vectors(sample):
    training, found = split_by_word(sample)[0].training, outputs(sample, max_hubs=15, penalty=0.5)
    vectors = normalize(found["clusters"].to_dense())
    ridge = Ridge(alpha=0.5).fit(vectors[: training.n_train], training.shares())
    assert found["answers"].top().tolist() == ridge.predict(vectors[training.n_train :]).argmax(axis=1).tolist()


@given(SEEDS)
def test_shared_work_gives_each_setting_its_own_result(seed):
    draw, words = random.Random(seed), split_by_word(random_corpus(seed))
    options = {
        "ranking": ["frequency", "nearness"],
        "max_hubs": [0, 1, 3],
        "exclusive": [True, False],
        "mapping": ["top", "soft", "ridge"],
        "penalty": [0.1, 3.0],
        "p5": [1, 3],
        "p6": [0.6, 1.0],
        "p7": [0.0, 0.05],
    }
    many = [HYPERLEX_PLUS.setting({name: draw.choice(v) for name, v in options.items()}) for _ in range(12)]
    scheduler = Scheduler(HYPERLEX_PLUS, words, InProcess())
    together = scheduler.score(Settings.of(many))
    assert not together.errors
    for column, setting in enumerate(many):
        for name, alone in scheduler.score(Settings.of([setting])).cells.items():
            assert together.cells[name][0, column] == alone[0, 0]


def test_a_model_reads_new_text_as_it_read_the_old():
    train = [("abc", "x"), ("abd", "x"), ("efg", "y"), ("efh", "y")]
    old = outputs(corpus_of(train, [("bf", "x")]))
    new = split_by_word(corpus_of(test=[("Abfz", ()), ("z", ())]))
    (found,) = run_setting(HYPERLEX_PLUS, new, HYPERLEX_PLUS.setting({}), ["clusters"], {"model": old["model"]})
    known, unknown = found["clusters"].to_dense()[np.argsort(new[0].contexts.positions)]
    assert known.any()
    np.testing.assert_allclose(known, old["clusters"].to_dense()[-1])
    assert sorted(found["clusters"].top() >= 0) == [False, True]
    assert not unknown.any()


@pytest.mark.parametrize("ranking", ["frequency", "nearness", "pagerank"])
@pytest.mark.parametrize("lemmas", ["", "a"])
def test_without_a_graph_it_answers_the_most_frequent_sense(ranking, lemmas):
    corpus = corpus_of([(lemmas, "y"), (lemmas, "y"), ("", "x")], [(lemmas, "y")])
    assert evaluate(corpus, HYPERLEX_PLUS, {"ranking": ranking}).scores["recall"] == 1


def test_its_defaults_beat_the_papers_best_on_the_tuning_nouns(real_data):
    real_data("senseval2-english-ls")
    assert evaluate("s2ls:n", HYPERLEX_PLUS).scores["recall"] > 0.67

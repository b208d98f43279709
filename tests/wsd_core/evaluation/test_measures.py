"""Pooling, users' measures, and the agreement of a sweep's judge with the scorer of files."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_mutual_info_score

from sweep.evaluation import evaluate
from wsd_core.corpus.contexts import Word
from wsd_core.corpus.keys import KeyLine, write_key
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError
from wsd_core.evaluation.judge import Judge
from wsd_core.evaluation.measures import HUBS, MEASURES, OF_CLUSTERS, Measure, columns_of
from wsd_core.evaluation.semeval import cluster_key, score_clusters
from wsd_core.weights import Weights


def make_word(*tags, weights=None):
    """A training instance tagged `a`, and a test instance for each of `tags`."""
    test = [
        Instance(id=str(n), word="w", text=f"w {n}", split="test", senses=own, weights=weights[n] if weights else ())
        for n, own in enumerate(tags)
    ]
    return Word.of("w", [Instance(id="t", word="w", text="w", split="train", senses=("a",)), *test], "en", None)


def outputs_of(word, rows):
    """`rows` has each test instance's weights by cluster, in the order of their ids."""
    rows = [{0: 1.0}, *(rows[int(instance.id)] for instance in word.contexts.instances[1:])]
    labels, values = (np.array([item[side] for row in rows for item in row.items()]) for side in (0, 1))
    clusters = Weights(np.cumsum([0, *map(len, rows)], dtype=np.int32), labels.astype(np.int32), values, 4)
    return {"clusters": clusters, "answers": Weights.from_labels(np.zeros(len(rows) - 1, dtype=int), 1)}


def judged(word, measures, outputs):
    row = pickle.loads(pickle.dumps(Judge(word, measures))).scores(outputs)
    cells = {name: np.array([value]) for name, value in zip(columns_of(measures), row, strict=True)}
    return {measure.name: measure.pooled(cells, [sum(map(bool, word.gold))]) for measure in measures}


@pytest.mark.parametrize("measure", [*MEASURES.values(), HUBS], ids=lambda measure: measure.name)
def test_a_settings_score_does_not_depend_on_the_other_settings(measure):
    random = np.random.default_rng(0)
    cells, totals = {name: random.random((300, 7)) for name in columns_of([measure])}, random.integers(0, 9, 300)
    alone = measure.pooled({name: values[:, 2:3] for name, values in cells.items()}, totals)
    assert measure.pooled(cells, totals)[2] == alone[0]
    one_word = measure.pooled({name: values[:1] for name, values in cells.items()}, totals[:1])
    assert measure.by_word(cells, totals)[0].tolist() == one_word.tolist()


def test_each_measure_weighs_words_in_its_own_way():
    totals, values = np.array([1, 3, 0]), np.array([1.0, 0.2, 0.6])
    cells = dict.fromkeys(["ari", "fuzzy_nmi", "fuzzy_precision", "hubs"], values) | {"fuzzy_recall": values / 2}
    found = [
        measure.pooled(cells, totals)
        for measure in (*map(MEASURES.get, ["ari", "fuzzy_b_cubed", "geometric_2013"]), HUBS)
    ]
    assert found == pytest.approx([0.4, 0.4, (0.4 * 0.6) ** 0.5, 0.6])


def of_answers(gold, answers):
    return sum(ours == theirs for ours, theirs in zip(gold, answers, strict=True)) / len(gold)


def test_a_users_measure_gets_the_tagged_instances_clusters_or_answers():
    word = make_word(("a",), ("a", "b"), (), ("b",), ("b",), ("b",))
    outputs = outputs_of(word, [{0: 1.0}, {0: 1.0}, {2: 1.0}, {1: 1.0}, {1: 1.0}, {}])
    measures = [Measure.of_function("m:ami", adjusted_mutual_info_score), Measure.of_function("m:right", of_answers)]
    expected = adjusted_mutual_info_score(list("aabbb"), [0, 0, 1, 1, -1])
    assert judged(word, measures, outputs) == pytest.approx({"m:ami": expected, "m:right": 0.4})
    assert [measure.needs for measure in measures] == ["clusters", "answers"]


@pytest.mark.parametrize("value", [None, "0.5", float("nan"), float("inf"), (0.5, 0.5), np.ones(2)])
def test_a_users_measure_must_return_a_number(value):
    word = make_word(("a",))
    judge = Judge(word, [Measure.of_function("mine:score", lambda gold, clusters: value)])
    with pytest.raises(WsdError, match=r"mine:score returned .* one finite number"):
        judge.scores(outputs_of(word, [{0: 1.0}]))


@pytest.mark.parametrize("function", [0.5, lambda gold: 1, lambda gold, clusters, k: 1])
def test_a_users_measure_must_take_two_lists(function):
    with pytest.raises(WsdError, match="mine:score must be a function of two lists"):
        Measure.of_function("mine:score", function)


def test_a_word_in_which_no_cluster_is_found_has_one():
    word = make_word(("a",), ("a",))
    outputs = outputs_of(word, [{}, {}]) | {"clusters": Weights.from_labels(np.full(3, -1), 0)}
    assert judged(word, [MEASURES["fuzzy_b_cubed"], HUBS], outputs) == {"fuzzy_b_cubed": 1, "hubs": 0}
    assert [line.labels for line in cluster_key([word], [Judge(word).verdicts(outputs)])] == [("w.0",)] * 2


TAGS = st.dictionaries(st.sampled_from("abc"), st.sampled_from([1.0, 2.0, 5.0]), min_size=1)
CLUSTERS = st.dictionaries(st.integers(0, 3), st.sampled_from([-2.0, -1.0, 0.0, 1e-20, 0.25, 1.0, 3.0]))


@given(st.lists(st.tuples(TAGS, CLUSTERS), min_size=1, max_size=8))
def test_a_settings_cluster_key_scores_as_the_setting_did(tmp_path_factory, instances):
    tags, rows = zip(*instances, strict=True)
    word = make_word(*map(tuple, tags), weights=[tuple(own.values()) for own in tags])
    outputs, folder = outputs_of(word, rows), tmp_path_factory.mktemp("keys")
    write_key(folder / "ours", cluster_key([word], [Judge(word).verdicts(outputs)]))
    write_key(folder / "gold", [KeyLine("w", str(n), (*own,), (*own.values(),)) for n, own in enumerate(tags)])
    expected = judged(word, OF_CLUSTERS, outputs)
    found = score_clusters(folder / "ours", folder / "gold", graded=True)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("system", ["one-cluster", "random"])
def test_a_trivial_system_scores_as_the_baseline_beside_a_file(system, tmp_path):
    found = evaluate("sample-test", system)
    write_key(tmp_path / "key", [KeyLine(row.word, row.id, tuple(row.gold)) for row in found.predictions.itertuples()])
    beside = score_clusters(tmp_path / "key", tmp_path / "key").baselines[system.replace("-", "_")]
    for name in ("v_measure", "b_cubed", "ari"):
        assert found.scores[name] == pytest.approx(beside[name])
    assert abs(beside["ari"]) < 0.1
    assert beside["clusters"] == (4 if system == "random" else 1)

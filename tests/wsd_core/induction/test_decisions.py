import numpy as np
from scipy.sparse import csr_array

from wsd_core.induction.context_vectors import Bags
from wsd_core.induction.description import best_examples
from wsd_core.induction.inventory import Decisions, decide, group_clusters
from wsd_core.weights import Weights


def test_senses_are_numbered_by_size_and_unused_clusters_dropped():
    clusters = Weights.from_labels(np.array([0, 2, 2, -1]), 3)
    assert group_clusters(clusters, lambda: np.eye(4), None).tolist() == [1, -1, 0]


def test_clusters_merge_by_meaning():
    labels = np.array([0, 0, 0, 1, 1, 2, 2, 3, 3])
    vectors = np.eye(2)[labels % 2]
    assert group_clusters(Weights.from_labels(labels, 4), lambda: vectors, 2).tolist() == [0, 1, 0, 1]


def test_confidence_is_the_share_of_the_senses_clusters():
    weights = np.array([[4.0, 3, 1, 0], [0, 0, 0, 0], [0, 0, 0, 9], [0, 1, 0, 9]])
    sense, confidence = decide(Weights.from_dense(weights), np.array([0, 1, 0, -1]))
    assert sense.tolist() == [0, -1, -1, 1]
    assert confidence.tolist() == [5 / 8, 0, 0, 1]


def test_examples_are_whole_typical_and_different():
    lines = {
        "and the crane left its nest in the marsh for the lake, where": "nest marsh lake",
        "The crane had built its nest in the marsh by April.": "nest marsh april",
        "The crane had built its nest in the marsh by April, too.": "nest marsh april",
        "Nobody mentioned the crane in the course of the meeting.": "course meeting",
        "A young crane landed on the lake early in the morning.": "lake morning",
        "The crane was back on its nest before the first storm.": "nest storm",
    }
    lemmas = tuple(dict.fromkeys(" ".join(lines.values()).split()))
    bags = Bags.of(lemmas, csr_array([[float(lemma in words) for lemma in lemmas] for words in lines.values()]))
    (chosen,) = best_examples(list(lines), bags, Decisions(np.zeros(6, int), np.ones(6)), [[0, 1, 2]])
    assert chosen == [1, 4, 5]

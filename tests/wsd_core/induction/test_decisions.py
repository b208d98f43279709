import numpy as np
import pytest

from wsd_core.corpus.contexts import Training
from wsd_core.induction.inventory import Decisions, decide, group_clusters
from wsd_core.induction.naming import name_senses
from wsd_core.weights import Weights


def test_senses_are_numbered_by_size_and_unused_clusters_dropped():
    clusters = Weights.from_labels(np.array([0, 2, 2, -1]), 3)
    assert group_clusters(clusters, np.eye(4), None).tolist() == [1, -1, 0]


def test_clusters_merge_by_meaning():
    labels = np.array([0, 0, 0, 1, 1, 2, 2, 3, 3])
    vectors = np.eye(2)[labels % 2]
    assert group_clusters(Weights.from_labels(labels, 4), vectors, 2).tolist() == [0, 1, 0, 1]


def test_confidence_is_the_share_of_the_senses_clusters():
    weights = np.array([[4.0, 3, 1, 0], [0, 0, 0, 0], [0, 0, 0, 9], [0, 1, 0, 9]])
    sense, confidence = decide(Weights.from_dense(weights), np.array([0, 1, 0, -1]))
    assert sense.tolist() == [0, -1, -1, 1]
    assert confidence.tolist() == [5 / 8, 0, 0, 1]


def test_a_sense_takes_its_commonest_name_or_borrows_its_neighbours():
    examples = Decisions(np.array([0, 0, 0, 1, -1]), np.array([1.0, 1, 1, 1, 0]))
    tags = Training.from_tags([("money",), ("money",), ("shore",), ("shore",), ("money",)], 0)
    likeness = np.array([[1, 0.1, 0.2], [0.1, 1, 0.6], [0.2, 0.6, 1]])
    naming = name_senses(examples, tags, likeness)
    assert naming.names == ["money", "shore", "shore"]
    assert naming.agreement == pytest.approx([2 / 3, 1, 1 / 2])
    assert naming.is_borrowed.tolist() == [False, False, True]

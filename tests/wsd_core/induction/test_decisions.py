import numpy as np

from wsd_core.induction.inventory import decide, group_clusters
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

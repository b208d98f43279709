"""Hardening and mapping, for weights of any sign and scale."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from wsd_core.corpus.contexts import Training
from wsd_core.errors import WsdError
from wsd_core.mapping.clusters_to_senses import map_clusters
from wsd_core.weights import Weights

TRAINING = Training.from_tags([("b",), ("b",), ("a", "c"), ("c",), ("b",), ("a",)], n_test=4)
AMOUNTS = arrays(float, (10, 3), elements=st.integers(0, 4), fill=st.nothing())
every_mapping = pytest.mark.parametrize(("soft", "fall_back"), [(False, True), (True, True), (True, False)])


def answers(matrix, soft, fall_back):
    return map_clusters(Weights.from_dense(matrix), TRAINING, soft=soft, fall_back=fall_back).top().tolist()


@given(
    arrays(float, (5, 4), elements=st.floats(allow_nan=False, allow_infinity=False, width=32)), st.integers(-250, 250)
)
def test_the_top_label_has_the_highest_score(matrix, power):
    expected = np.where(matrix.any(axis=1), matrix.argmax(axis=1), -1)
    assert Weights.from_dense(matrix * 10.0**power).top().tolist() == expected.tolist()


def test_the_order_of_a_sum_breaks_no_tie():
    assert 0.1 + 0.2 > 0.3
    assert Weights.from_dense(np.array([[0.3, 0.1 + 0.2], [-0.1 - 0.2, -0.3]])).top().tolist() == [0, 0]


@every_mapping
@given(AMOUNTS, st.sampled_from([1e-300, 1e-12, 1e12, 4e307]))
def test_the_scale_of_the_weights_changes_no_answer(soft, fall_back, amounts, scale):
    assert answers(amounts * scale, soft, fall_back) == answers(amounts, soft, fall_back)


@every_mapping
@given(AMOUNTS, st.sampled_from([1, 4, 1000]))
def test_with_negative_scores_a_context_belongs_to_its_top_cluster(soft, fall_back, amounts, shift):
    scores = np.column_stack([amounts - shift, np.full(len(amounts), -2000)])
    assert answers(scores, soft, fall_back) == answers(np.eye(3)[amounts.argmax(axis=1)], soft, fall_back)


def test_missing_rows_are_counted():
    with pytest.raises(WsdError, match="have 9 rows, but the word has 10"):
        answers(np.ones((9, 2)), soft=False, fall_back=True)


def test_only_a_word_without_any_cluster_is_given_one():
    none, some = (Weights.from_labels(np.array(labels), 2) for labels in ([-1, -1], [-1, 1]))
    assert none.or_one_cluster().to_dense().tolist() == [[1], [1]]
    assert some.or_one_cluster() is some


@pytest.mark.parametrize("labels", [[0.5, 1], ["a", "b"], [np.nan, 1], [None, 1]])
def test_labels_must_be_whole_numbers(labels):
    assert Weights.from_labels([[1.0], [-1.0]], 2).top().tolist() == [1, -1]
    with pytest.raises(WsdError, match="whole numbers"):
        Weights.from_labels(labels, 2)

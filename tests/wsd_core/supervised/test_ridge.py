import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from wsd_core.corpus.contexts import Training
from wsd_core.errors import WsdError
from wsd_core.mapping.ridge import fit_ridges, ridge_answers


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("n_features", [7, 90])
@pytest.mark.parametrize("max_direct", [0, 100])
def test_answers_are_those_of_scikit_learn(layout, n_features, max_direct, monkeypatch):
    monkeypatch.setattr("wsd_core.mapping.ridge.MAX_DIRECT_UNKNOWNS", max_direct)
    random = np.random.default_rng(0)
    features = random.poisson(np.geomspace(0.03, 3, n_features), (110, n_features))
    tags = [tuple(random.choice(list("abcd"), random.integers(1, 3), replace=False)) for _ in range(40)]
    training = Training.from_tags(tags, n_test=60)
    penalties = np.array([30, 0.01, 1, 30])

    answers, index = ridge_answers(layout(features), training, penalty=penalties)

    assert len(answers) == 3
    for penalty, which in zip(penalties, index, strict=True):
        scores = Ridge(alpha=penalty).fit(features[:40], training.shares()).predict(features[40:100])
        assert answers[which].top().tolist() == scores.argmax(axis=1).tolist()


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("n_features", "max_direct"), [(7, 100), (90, 100), (90, 0)])
def test_weighted_rows_count_as_in_scikit_learn(layout, n_features, max_direct, monkeypatch):
    monkeypatch.setattr("wsd_core.mapping.ridge.MAX_DIRECT_UNKNOWNS", max_direct)
    random = np.random.default_rng(0)
    features, targets, weights = random.random((40, n_features)), random.random((40, 3)), random.random(40)
    (ridge,) = fit_ridges(layout(features), targets, np.array([0.5]), weights)
    expected = Ridge(alpha=0.5).fit(features, targets, sample_weight=weights).predict(features)
    assert ridge.scores(features) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("n_features", [0, 2, 9])
def test_useless_features_and_ties_give_the_most_frequent_sense(n_features):
    training = Training.from_tags([("c",), ("b",), ("a", "c"), ("b", "a")], n_test=2)
    (answers,), _ = ridge_answers(np.ones((6, n_features)), training, penalty=np.array([1.0]))
    assert [training.senses[sense] for sense in answers.top()] == ["b", "b"]


def test_a_word_without_training_instances_abstains():
    (answers,), index = ridge_answers(np.eye(3), Training.from_tags([], 3), penalty=np.array([1.0, 2.0]))
    assert answers.top().tolist() == [-1, -1, -1]
    assert index.tolist() == [0, 0]


def test_a_penalty_of_zero_is_refused():
    with pytest.raises(WsdError, match="greater than 0"):
        ridge_answers(np.eye(2), Training.from_tags([("a",)], 1), penalty=np.array([0.0]))

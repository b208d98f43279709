"""Whatever a user's system returns, the kernels get what they can trust, or the user gets an error."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import wsd
from sweep.engine.boundary import Boundary
from wsd_core.errors import WsdError
from wsd_core.weights import Weights

BOUNDARY = Boundary("bank.n", n_contexts=3, n_test=2, n_senses=2)
SMALL = st.lists(st.integers(-1, 4), max_size=5)


@given(SMALL, SMALL, st.lists(st.floats(), max_size=5), st.integers(-1, 4), st.booleans())
def test_weights_that_pass_are_safe_to_index(offsets, labels, values, n_labels, is_tidied):
    if is_tidied:
        labels = labels[: len(values)]
        offsets, values = [0, len(labels) // 2, len(labels) // 2, len(labels)], values[: len(labels)]
    try:
        found = BOUNDARY.checked("clusters", Weights(offsets, labels, values, n_labels))
    except WsdError as error:
        assert "The stage clusters" in str(error)
        return
    assert found.n_rows == 3 and found.offsets[-1] == len(found.labels) == len(found.values)
    assert all(0 <= label < found.n_labels for label in found.labels)
    assert all(0 <= value < np.inf for value in found.values)


@given(arrays(float, (3, 4), elements=st.integers(-9, 9).map(float), unique=True), st.sampled_from([1e-20, 1, 1e20]))
def test_each_context_goes_to_its_highest_score(scores, scale):
    found = BOUNDARY.checked("clusters", Weights.from_dense(scores * scale))
    assert found.top().tolist() == scores.argmax(axis=1).tolist()


@pytest.fixture(scope="module")
def clusters_of():
    (word,) = wsd.split_by_word(
        wsd.load_corpus(pd.DataFrame({"word": "bank", "text": [f"bank {n}" for n in "abcd"], "split": "test"}))
    )

    def run(result):
        system = wsd.resolve_system(lambda contexts: result)
        return wsd.run_setting(system, [word], system.setting({}), ["clusters"])[0]["clusters"].top().tolist()

    return run


@given(st.lists(st.integers(-1, 3), min_size=4, max_size=4), st.sampled_from([None, -1, np.nan]))
def test_labels_of_any_kind_make_the_same_clusters(clusters_of, labels, abstention):
    expected = clusters_of(labels)
    assert [cluster < 0 for cluster in expected] == [label < 0 for label in labels]
    names = [abstention if label < 0 else f"sense {label}" for label in labels]
    for form in (names, np.array(names), pd.Series(names), pd.Categorical(names), np.array(labels, float)[:, None]):
        assert clusters_of(form) == expected


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (None, "returned a NoneType"),
        ({0: 1, 1: 0, 2: 0, 3: 1}, "returned a dict"),
        ([0.1, 0.7, 0.2, 0.9], "returned 0.1 as a context's label"),
        ([[0], [0, 1], [1], [1]], "all of one length"),
        ([["a", "b"]] * 4, "not all numbers"),
        (np.full((4, 2), np.nan), "NaN or infinite"),
        (list(enumerate([0, 0, 1, 1])), "labels alone"),
        (np.zeros((2, 4)), r"shape \(2, 4\) for 4 contexts"),
        (pd.Series([0, 0, 1, 1], index=[3, 1, 2, 0]), "sort_index"),
    ],
)
def test_what_is_neither_labels_nor_scores_is_refused(clusters_of, result, message):
    with pytest.raises(WsdError, match=f"bank: .*{message}"):
        clusters_of(result)


def test_a_context_has_its_id_span_and_columns_but_no_tag():
    table = pd.DataFrame({"id": ["a", "b"], "word": "bank", "text": ["The banks closed.", "A river bank."]})
    seen = []
    wsd.evaluate(
        table.assign(sense=["money", "land"], year=[1990, 2020], split="test"),
        lambda contexts: seen.extend(contexts) or [0, 1],
    )
    found = {one.id: (one.text[slice(*one.span)], one.columns) for one in seen}
    assert found == {"a": ("banks", {"year": 1990}), "b": ("bank", {"year": 2020})}


def test_a_series_is_read_by_its_ids():
    def by_id(contexts):
        return pd.Series({context.id: len(context.text) % 3 for context in contexts})

    assert (
        wsd.evaluate("sample-tune", lambda contexts: by_id(contexts).sort_index()).scores
        == wsd.evaluate("sample-tune", by_id).scores
    )

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_core.contextual.embedding import Embedded
from wsd_core.contextual.senses import MOST_NODES, induce_senses, join_neighbours, weigh_senses
from wsd_core.errors import WsdError
from wsd_core.systems.contextual import INDUCTION

DEFAULTS = {name: parameter.default for name, parameter in INDUCTION.items()}


def clouds(sizes, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    vectors = 2 + rng.normal(size=(len(sizes), 128))[truth] + rng.normal(size=(len(truth), 128))
    return vectors.astype(np.float16), truth


def induce(vectors, **changes):
    graph = join_neighbours(Embedded(vectors, "made up"), neighbours=5, seed=0)
    return induce_senses(graph, **DEFAULTS | changes)


def tag(model, vectors):
    return weigh_senses(model, Embedded(vectors, "made up"), sharpness=12)


@pytest.mark.parametrize("scale", [5, 50, 5000])
def test_defaults_find_the_planted_senses_largest_first_at_any_size(scale):
    vectors, truth = clouds([5 * scale, 3 * scale, 2 * scale])
    np.testing.assert_array_equal(tag(induce(vectors), vectors).top(), truth)


def test_the_graph_has_a_bounded_size_and_holds_repeats_once():
    vectors, _ = clouds([MOST_NODES + 500])
    assert len(join_neighbours(Embedded(vectors, ""), neighbours=5, seed=0).nodes) == MOST_NODES
    assert len(join_neighbours(Embedded(vectors[:9].repeat(4, axis=0), ""), neighbours=5, seed=0).nodes) == 9


@pytest.mark.parametrize("senses", [1, 2, 3, 7, 40])
def test_it_gives_the_number_of_senses_asked_for(senses):
    vectors, _ = clouds([60, 40, 20])
    assert set(tag(induce(vectors, senses=senses), vectors).top()) == set(range(senses))


def test_its_own_choice_is_one_to_eight():
    assert tag(induce(vectors := clouds([200])[0]), vectors).n_labels == 1
    assert tag(induce(vectors := clouds([5])[0]), vectors).n_labels == 1
    assert tag(induce(vectors := clouds([20] * 15)[0]), vectors).n_labels == 8


def test_a_sliver_joins_a_sense():
    vectors, _ = clouds([400, 300, 10])
    assert tag(induce(vectors), vectors).n_labels == 2
    assert tag(induce(vectors, min_share=0), vectors).n_labels == 3


def test_the_order_of_the_contexts_changes_nothing():
    vectors, _ = clouds([40, 30])
    np.testing.assert_equal(tuple(induce(vectors, senses=9)), tuple(induce(vectors[::-1], senses=9)))


def test_the_model_tags_new_contexts_one_at_a_time():
    vectors, truth = clouds([80, 40])
    model = induce(vectors[::2])
    assert [tag(model, vector[None]).top()[0] for vector in vectors[1::2]] == truth[1::2].tolist()


def test_another_encoders_vectors_are_refused():
    vectors, _ = clouds([20, 20])
    with pytest.raises(WsdError, match=r"made with made up, but .* with another"):
        weigh_senses(induce(vectors), Embedded(vectors, "another"), sharpness=12)


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(*[st.integers(-1, 1)] * 3), max_size=12), st.integers(0, 5))
def test_any_few_vectors_get_weights_that_sum_to_one_and_zeros_abstain(rows, senses):
    vectors = np.array(rows, np.float16).reshape(-1, 3)
    weights = tag(induce(vectors, senses=senses), vectors)
    np.testing.assert_allclose(weights.to_dense().sum(axis=1), vectors.any(axis=1))
    assert weights.n_labels <= (senses or 8)


def test_the_seed_matters():
    embedded = Embedded(clouds([150])[0], "made up")
    models = [
        induce_senses(join_neighbours(embedded, neighbours=5, seed=seed), **DEFAULTS | {"seed": seed, "senses": 9})
        for seed in (0, 1)
    ]
    assert not np.array_equal(models[0].sense, models[1].sense)

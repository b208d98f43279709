import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_core.contextual.embedding import Embedded
from wsd_core.contextual.substitute_senses import (
    MOST_NODES,
    cut_tree,
    link_occurrences,
    make_profiles,
    weigh_senses,
)
from wsd_core.contextual.substitutes import Candidates, default_patterns
from wsd_core.contextual.windows import Pattern
from wsd_core.errors import WsdError
from wsd_core.systems.substitutes import CUTTING, OVERLAP, PROFILE


def defaults(parameters):
    return {name: parameter.default for name, parameter in parameters.items()}


def candidates_of(lemma, scores=0.0):
    """Row i has the substitutes `lemma[i]`. Like real ones, they are numbered within the text at hand."""
    used = np.unique(lemma[lemma >= 0])
    numbers = np.where(lemma >= 0, used.searchsorted(lemma), -1)
    scores = np.broadcast_to(np.float32(scores), lemma.shape)
    return Candidates(tuple(f"w{one}" for one in used), numbers, scores, (lemma + 1).astype(np.float16), "made up")


def planted(sizes):
    """Each occurrence has 20 of its sense's 25 words."""
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(0).random((len(truth), 25)).argsort()[:, :20] + 25 * truth[:, None], truth


def profiles_of(candidates, embedded=None, **changes):
    return make_profiles(candidates, embedded, **defaults(PROFILE) | changes)


def induce(lemma, **changes):
    profiles = profiles_of(candidates := candidates_of(lemma))
    return cut_tree(link_occurrences(profiles, candidates, seed=0), profiles, **defaults(CUTTING) | changes)


def tag(model, lemma, overlap=OVERLAP.default):
    return weigh_senses(model, profiles_of(candidates_of(lemma)), overlap=overlap)


def test_similarity_is_the_bhattacharyya_coefficient_over_lemmas_mixed_with_the_vectors_cosines():
    candidates = candidates_of(np.array([[-1, 0, 0, 1, 2], [1, 2, -1, -1, -1]]), np.log([[99, 2, 1, 1, 1], [1] * 5]))
    alone = profiles_of(candidates, top=3, temperature=1).roots.toarray()
    np.testing.assert_allclose(alone**2, [[3 / 4, 1 / 4, 0], [0, 1 / 2, 1 / 2]], atol=1e-6)
    candidates = candidates._replace(states=np.array([[1, 0], [0, 2]]))
    mixed = profiles_of(candidates, Embedded(np.array([[3, 4], [5, 0]]), ""), top=3, temperature=1, vector_share=0.5)
    whole = np.hstack([mixed.roots.toarray(), mixed.vectors])
    between = 0.5 * (1 / 8) ** 0.5 + 0.5 * (0.4 * 0 + 0.6 * 3 / 5)
    np.testing.assert_allclose(whole @ whole.T, [[1, between], [between, 1]], atol=1e-6)


@pytest.mark.parametrize("sizes", [[1], [2], [300], [2, 1], [50, 30, 20], [9000, 2500, 500]])
def test_defaults_find_the_planted_senses_largest_first_at_any_size(sizes):
    lemma, truth = planted(sizes)
    model = induce(lemma)
    np.testing.assert_array_equal(tag(model, lemma).top(), truth)
    assert model.sizes.sum() == min(len(truth), MOST_NODES)


@pytest.mark.parametrize("senses", [1, 2, 3, 7, 40])
def test_it_gives_the_number_of_senses_asked_for(senses):
    assert len(induce(planted([60, 40, 20])[0], senses=senses).sizes) == senses


def test_strays_and_repeats_make_no_sense_of_their_own():
    lemma, _ = planted([200, 100, 1])
    lemma = np.vstack([lemma, *[lemma[-1]] * 50])
    assert induce(lemma).sizes.tolist() == [200, 100]
    assert induce(lemma, senses=2).sizes.min() >= 100
    assert induce(lemma, min_share=0).sizes.tolist() == [200, 100, 1]


def test_the_order_of_the_contexts_changes_nothing():
    lemma, _ = planted([40, 30])
    np.testing.assert_allclose(induce(lemma, senses=9).roots, induce(lemma[::-1], senses=9).roots, atol=1e-6)


def test_new_text_with_other_words_is_tagged_and_only_a_doubtful_context_is_graded():
    lemma, _ = planted([30, 30])
    model = induce(lemma)
    new = np.array([[*range(25, 40), *range(90, 95)], [*range(10), *range(25, 35)]])
    assert np.diff(tag(model, new).offsets).tolist() == [1, 2]
    assert tag(model, new).top()[0] == tag(model, lemma).top()[-1]
    assert np.diff(tag(model, new, overlap=1).offsets).tolist() == [1, 1]


def test_another_models_substitutes_are_refused():
    lemma, _ = planted([5, 5])
    with pytest.raises(WsdError, match=r"made with another, but .* with made up"):
        tag(induce(lemma)._replace(recipe="another"), lemma)


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(*[st.integers(-1, 3)] * 2), max_size=12), st.integers(0, 5))
def test_any_few_contexts_get_weights_that_sum_to_one_and_those_without_substitutes_abstain(rows, senses):
    lemma = np.array(rows, int).reshape(-1, 2)
    weights = tag(induce(lemma, senses=senses), lemma)
    np.testing.assert_allclose(weights.to_dense().sum(axis=1), (lemma >= 0).any(axis=1))
    assert weights.n_labels <= (senses or len(rows))


def test_every_language_has_patterns():
    for language, between in ("ru", " или "), ("eu", " / "):
        assert Pattern.parse(default_patterns(language).split("|")[1]) == (("", between, ""), False, 2)

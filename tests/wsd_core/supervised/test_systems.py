"""What holds for all three systems."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sweep.evaluation import evaluate
from sweep.spec.experiment import load_experiment
from wsd_core.systems import built_in_system

pytestmark = [
    pytest.mark.parametrize("name", ["knn", "bootstrap", "linear"]),
    pytest.mark.filterwarnings("error::RuntimeWarning"),
]
texts = st.lists(st.sampled_from(["bank", "banks", "loan", "the", "mud", "!", "7"]), max_size=5).map(" ".join)


@settings(max_examples=40)
@given(st.lists(st.tuples(texts, st.sampled_from("abc")), max_size=5), st.lists(texts, max_size=4, min_size=1))
def test_any_text_is_answered_unless_nothing_is_tagged(answers_of, name, train, test):
    answers = answers_of(built_in_system(name), train, test)
    assert [bool(answer) for answer in answers] == [bool(train)] * len(test)


def test_it_beats_the_most_frequent_sense_on_the_sample(name):
    setting = {"second_answer": "never", "tfidf": True} if name == "knn" else {}
    baseline = evaluate("sample-tune", "mfs").scores["recall"]
    assert evaluate("sample-tune", name, setting).scores["recall"] > baseline + 0.1


def test_a_table_of_lemmas_needs_no_text(name):
    rows = [(["x1", "The"], "a"), (["y2", "of"], "b")]
    table = pd.DataFrame(
        [("w", lemmas, sense, split) for split in ("train", "test") for lemmas, sense in rows],
        columns=["word", "lemmas", "senses", "split"],
    )
    setting = {"second_answer": "never"} if name == "knn" else {}
    assert evaluate(table, name, setting).scores["recall"] == 1


def test_its_bundled_experiment_tunes_on_one_corpus_and_tests_on_the_other(name):
    experiment = load_experiment(name)
    assert (experiment.system.name, experiment.tune, experiment.tests) == (name, "s2ls:n", ["s3ls:n"])

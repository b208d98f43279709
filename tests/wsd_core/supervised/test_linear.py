import pytest

from sweep.evaluation import evaluate
from wsd_core.systems.linear import LINEAR

ONLY_WORDS = {"collocations": 0, "tags": 0, "topics": 0}


def test_near_words_count_for_more(answers_of):
    train = [("bank loan", "money"), ("bank mud", "river")]
    test = ["a loan and a loan for the mud bank"]
    assert answers_of(LINEAR, train, test, **ONLY_WORDS) == ["river"]
    assert answers_of(LINEAR, train, test, **ONLY_WORDS, decay=0) == ["money"]


def test_collocations_know_the_side(answers_of):
    train = [("bank river", "a"), ("river bank", "b")]
    assert answers_of(LINEAR, train, ["river bank"], **ONLY_WORDS) == ["a"]
    assert answers_of(LINEAR, train, ["river bank"], **ONLY_WORDS | {"collocations": 1}) == ["b"]


def test_tags_reach_unseen_words(answers_of):
    train = [("bank manager", "a"), ("bank quickly", "b")]
    assert answers_of(LINEAR, train, ["bank slowly"], **ONLY_WORDS) == ["a"]
    assert answers_of(LINEAR, train, ["bank slowly"], **ONLY_WORDS | {"tags": 1}) == ["b"]


def test_topics_reach_words_that_keep_the_same_company(answers_of):
    train = [("bank loan", "money"), ("bank mud", "river")]
    test = ["bank reed", *["mud reed", "loan cash"] * 3]
    assert answers_of(LINEAR, train, test, **ONLY_WORDS)[0] == "money"
    assert answers_of(LINEAR, train, test, **ONLY_WORDS | {"topics": 1})[0] == "river"


@pytest.mark.parametrize(("changes", "least"), [({}, 0.76), ({"topics": 0}, 0.72)])
def test_its_score_on_the_tuning_nouns(real_data, changes, least):
    real_data("senseval2-english-ls")
    assert evaluate("s2ls:n", "linear", changes).scores["recall"] > least

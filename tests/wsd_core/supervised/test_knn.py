import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sweep.evaluation import evaluate
from sweep.run import sweep
from wsd_core.corpus.contexts import Word
from wsd_core.corpus.model import Instance
from wsd_core.supervised import neighbours
from wsd_core.systems.knn import KNN

texts = st.lists(st.sampled_from(["red", "fish", "loan", "the", "mud", ","]), max_size=7).map(" ".join)
tagged = st.tuples(texts, st.lists(st.sampled_from("abcU"), min_size=1, max_size=2, unique=True))


def plain_knn(train, text, k, all_tags, u_as_sense, second_answer):
    """The paper, a line at a time."""

    def cosine(one, other):
        one, other = (Counter(words.replace(",", "").split()) for words in (one, other))
        lengths = math.hypot(*one.values()) * math.hypot(*other.values())
        return sum(one[word] * other[word] for word in one) / (lengths or 1)

    frequency, examples = Counter(), []
    for words, tags in train:
        kept = [tag for tag in tags if u_as_sense or tag != "U"]
        frequency.update(dict.fromkeys(kept, 1 / len(tags)))
        if kept:
            examples.append((cosine(words, text), kept if all_tags else kept[:1]))
    scores = dict.fromkeys(frequency, 0)
    for similarity, tags in sorted(examples, key=lambda example: -round(example[0], 9))[:k]:
        for tag in tags:
            scores[tag] += similarity / len(tags)
    senses = sorted(scores, key=lambda sense: (-round(scores[sense], 9), -frequency[sense], sense))
    if len(senses) < 2:
        return "".join(senses)
    best, second, lowest = (scores[senses[place]] for place in (0, 1, -1))
    close = best - second <= (best - lowest) / (len(senses) - 1) + 1e-8
    both = {"published": close, "voted": close and second, "tied": second and best - second < 1e-8}
    return "+".join(sorted(senses[: 2 if both.get(second_answer) else 1]))


@given(
    st.lists(tagged, max_size=9),
    st.lists(texts, min_size=1, max_size=8),
    st.fixed_dictionaries(
        {
            "k": st.integers(1, 11),
            "all_tags": st.booleans(),
            "u_as_sense": st.booleans(),
            "second_answer": st.sampled_from(KNN.parameters["second_answer"].choices),
        }
    ),
)
def test_answers_are_those_of_the_plain_algorithm(answers_of, train, test, setting):
    found = answers_of(KNN, [(text, *tags) for text, tags in train], test, **setting)
    # Of equally near examples the earlier is taken, in the order in which systems get them.
    instances = [Instance(str(number), "bank", text, "train") for number, (text, _) in enumerate(train)]
    train = [train[place] for place in Word.of("bank", instances, "en", None).contexts.positions]
    assert found == [plain_knn(train, text, **setting) for text in test]


def test_as_published_two_senses_are_both_answered(answers_of):
    train = [("fish by the bank", "river"), ("a loan from a bank", "money")]
    assert answers_of(KNN, train, ["fish by the bank"]) == ["money+river"]
    assert answers_of(KNN, train, ["fish by the bank"], second_answer="tied") == ["river"]


def test_a_window_keeps_the_words_near_the_target(answers_of):
    train = [("muddy bank", "river"), ("bank loans", "money")]
    test = ["loans loans loans were not on that muddy bank"]
    assert answers_of(KNN, train, test, k=1, second_answer="never") == ["money"]
    assert answers_of(KNN, train, test, k=1, second_answer="never", window=1) == ["river"]


def test_tfidf_prefers_rare_words(answers_of):
    train = [("the mud", "river"), ("a loan", "money"), *[("the big old", "river")] * 9]
    test = ["the the loan"]
    assert answers_of(KNN, train, test, k=1, second_answer="never") == ["river"]
    assert answers_of(KNN, train, test, k=1, second_answer="never", tfidf=True) == ["money"]


# Model-written sentences. Each test sentence shares only roots, and no form, with its sense's examples.
ROMANIAN = [
    ("Nucleul echipei rămâne neschimbat.", "grup"),
    ("Antrenorul laudă nucleul campioanei.", "grup"),
    ("Nucleul clubului pleacă devreme.", "grup"),
    ("Membrana celulei învelește nucleul țesutului.", "celulă"),
    ("Reacția sparge nucleul atomului.", "atom"),
    ("Nucleul științei este îndoiala.", "esență"),
]
SPANISH = [
    ("El banco concede préstamos.", "dinero"),
    ("El banco cobra intereses.", "dinero"),
    ("Los ancianos descansaban, cada uno en su banco.", "asiento"),
]


@pytest.mark.parametrize(
    ("language", "word", "train", "text", "sense"),
    [
        ("ro", "nucleu", ROMANIAN, "Celulele au nucleu și membrane.", "celulă"),
        ("ro", "nucleu", ROMANIAN, "Atomii au un nucleu greu.", "atom"),
        ("ro", "nucleu", ROMANIAN, "Ţesuturile au nucleu.", "celulă"),
        ("ro", "nucleu", ROMANIAN, "Ştiinţele au un nucleu comun.", "esență"),
        ("ro", "nucleu", ROMANIAN, "Științele au un nucleu comun.", "esență"),
        ("ro", "nucleu", [("Un copil.", "a"), ("Un nucleu.", "b")], "Nucleele.", "b"),
        ("es", "banco", SPANISH, "Una anciana descansa sobre bancos.", "asiento"),
    ],
)
def test_words_with_one_root_count_as_one(answers_of, language, word, train, text, sense):
    assert answers_of(KNN, train, [text], word=word, language=language, k=1, second_answer="never") == [sense]


def test_similarities_are_computed_once_for_all_k(monkeypatch, tmp_path):
    searches, search = [], neighbours._nearest
    monkeypatch.setattr(neighbours, "_nearest", lambda *given: searches.append(given[-1]) or search(*given))
    grid = {"k": [1, 3, 9], "all_tags": [False, True], "second_answer": ["never", "tied"]}
    run = sweep({"system": "knn", "tune": "sample-tune", "grid": grid}, out=tmp_path / "run", workers=0)

    assert searches.count(9) == run.words.word.nunique()
    assert 1 not in searches
    for trial in run.trials.query("all_tags and second_answer == 'never'").itertuples():
        alone = evaluate("sample-tune", "knn", {"k": trial.k, "all_tags": True, "second_answer": "never"})
        assert trial.score == pytest.approx(alone.scores["recall"])


def test_as_published_it_matches_the_prototype_and_tuned_it_beats_the_baseline(real_data):
    real_data("senseval2-english-ls")
    published = evaluate("s2ls:n", "knn", {"second_answer": "never"}).scores["recall"]
    tuned = evaluate("s2ls:n", "knn", {"k": 7, "window": 3, "tfidf": True}).scores["recall"]
    assert np.isclose(published, 0.507, atol=0.02)
    assert tuned > 911 / 1754 + 0.05

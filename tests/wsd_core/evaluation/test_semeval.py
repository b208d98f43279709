import json

import pytest

from wsd_core.errors import WsdError
from wsd_core.evaluation.semeval import score_clusters


def lines(*labels, word="w", start=0):
    return [f"{word} {number} {label}" for number, label in enumerate(labels, start)]


def test_words_weigh_by_their_instances_beside_the_baselines(write):
    key = write("key", *lines(*"aaab"), *lines(*"ab", word="v"))
    scores = score_clusters(write("answers", *lines(*"xxxy"), *lines(*"xx", word="v")), key)
    assert scores["purity"] == pytest.approx(5 / 6)
    assert scores["ari"] == pytest.approx(4 / 6)
    assert scores["clusters"] == 1.5
    one, each = scores.baselines["one_cluster"], scores.baselines["one_per_instance"]
    assert (one["purity"], one["v_measure"], each["purity"], each["entropy"]) == pytest.approx((4 / 6, 0, 1, 0))


def test_only_first_tags_count_and_the_unanswered_form_one_cluster(write):
    scores = score_clusters(write("answers", *lines("x", "x", "")), write("key", *lines("a b", "a", "b a", "b")))
    assert (scores["paired_f"], scores["coverage"], scores["clusters"]) == (1, 0.5, 1)


@pytest.mark.parametrize(
    ("choose", "purity", "v_measure"), [("official", 1, 0), ("heaviest", 1, 1), ("first", 1 / 3, 0)]
)
def test_choosing_among_clusters(write, choose, purity, v_measure):
    answers = write("answers", *lines("x/2 y", "x/0.5 y", "x y"))
    scores = score_clusters(answers, write("key", *lines(*"abc")), choose=choose)
    assert (scores["purity"], scores["v_measure"]) == pytest.approx((purity, v_measure))


def test_the_mapping_is_soft_and_does_not_guess(write):
    mapping = write("mapping", *lines("b", "b", "a", "b a"))
    # x gives a 1/3 and b 2/3; y is a's alone, though never the top cluster; z ties; new is unmapped.
    answers = write("answers", *lines("x", "x", "x y/0.1", "z", "x", "x/0.1 y", "z", "new"))
    scores = score_clusters(answers, write("key", *lines("b", "b a", "a", "b", start=4)), mapping_key=mapping)
    assert (scores["supervised_precision"], scores["supervised_recall"]) == (1, 0.75)
    assert scores.baselines["one_cluster"]["supervised_recall"] == 0.75
    assert scores.baselines["one_per_instance"]["supervised_recall"] == 0
    assert not scores.unknown


def test_a_word_without_mapping_instances_gets_no_answers(write):
    answers = write("answers", *lines("x", "x"), *lines("x", word="v"))
    scores = score_clusters(answers, write("key", "w.n 1 a", "v.n 0 a"), mapping_key=write("mapping", "w 0 a"))
    assert (scores["supervised_precision"], scores["supervised_recall"]) == (1, 0.5)


def test_mapping_on_the_scored_instances_is_reported(write, caplog):
    key = write("key", *lines(*"ab"))
    score_clusters(write("answers", *lines(*"xy")), key, mapping_key=key)
    assert "too high" in caplog.text


def test_answers_must_cover_the_mapping_key(write):
    with pytest.raises(WsdError, match="nothing to learn a mapping from"):
        score_clusters(write("answers", "w 1 x"), write("key", "w 1 a"), mapping_key=write("mapping", "w 0 a"))


def test_the_command(write, wsd_command):
    files = write("answers", *lines(*"xyxy", "z")), write("key", *lines(*"ab", start=2))
    mapping = ["--mapping-key", write("mapping", *lines(*"ab"))]
    done = wsd_command("score", *files, "--clusters", *mapping, "--json")
    found = json.loads(done.stdout)
    for name in ("fscore", "purity", "v_measure", "paired_f", "b_cubed", "ari", "supervised_recall"):
        assert found[name] == pytest.approx(1)
    assert found["unknown"] == [{"line": 5, "word": "w", "id": "4"}]
    assert " one per instance |" in wsd_command("score", *files, "--clusters", "--format", "markdown").stdout
    assert "--clusters" in wsd_command("score", *files, *mapping, fails=True).stderr


def test_a_graded_key_is_read_whole_on_one_line_or_several(write):
    answers = write("answers", *lines("x/0.25 y/1", "y", "x", "x/2 y/1"))
    on_one = score_clusters(answers, write("one", *lines("a/1 b/4", "b/5", "a/3", "a/4 b/2")))
    on_several = score_clusters(answers, write("several", *lines("a/1", "b/5", "a/3", "a/4"), "w 0 b/4", "w 3 b/2"))
    assert on_one.overall == on_several.overall
    assert [on_one[name] for name in ("ari", "fuzzy_b_cubed", "fuzzy_nmi", "total")] == pytest.approx([1, 1, 1, 4])
    assert on_one.baselines["one_cluster"]["geometric_2013"] == 0


def test_a_key_without_weights_gets_the_fuzzy_measures_on_request(write):
    key = write("key", *lines(*"aabb"))
    assert "fuzzy_nmi" not in score_clusters(key, key).overall
    assert score_clusters(key, key, graded=True)["geometric_2013"] == pytest.approx(1)

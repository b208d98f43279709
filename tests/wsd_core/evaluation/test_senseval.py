import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_core.errors import WsdError
from wsd_core.evaluation.senseval import Sensemap, score_answers

KEY = ["bank.n 1 money", "bank.n 2 river U", "bank.v 1 tilt", "art.n 7 craft"]
HIERARCHY = ["oak 2 tree 3 plant", "elm 2 tree", "tree 3 plant", "fern 3 plant", "oak 9 ignored", "rock"]


@pytest.mark.parametrize(
    ("labels", "correct", "attempted"),
    [
        ("river", 1, 1),
        ("U", 1, 1),
        ("money", 0, 1),
        ("river money", 0.5, 1),
        ("river U", 1, 1),
        ("river/0.2 money/0.3", 0.2, 0.5),
        ("river/30 money/10", 0.75, 1),
        ("river/0.9 money", 0.5, 1),
        ("river !! money", 1, 1),
        ("", 0, 0),
    ],
)
def test_weights(write, labels, correct, attempted):
    scores = score_answers(write("answers", f"bank.n 2 {labels}"), write("key", *KEY))
    precision = correct / attempted if attempted else 0
    assert scores.overall == pytest.approx(
        {"precision": precision, "recall": correct / 4, "coverage": attempted / 4}
        | {"correct": correct, "attempted": attempted, "total": 4}
    )


def test_unknown_and_second_answers_are_attempted_and_reported(write, caplog):
    answers = write("answers", "art 7", "art 7 paint", "art.n 7 craft", "art 8 craft/0.5", "zoo.n 1 x")
    scores = score_answers(answers, write("key", *KEY))
    assert (scores["correct"], scores["attempted"]) == (0, 3.5)
    assert ([line.line for line in scores.repeated], [line.line for line in scores.unknown]) == ([3], [4, 5])
    assert scores.words["art.n"]["attempted"] == 2.5
    assert "line 3 (art.n 7)" in caplog.text
    assert "line 5 (zoo.n 1)" in caplog.text


@pytest.mark.parametrize(
    ("in_key", "in_answers", "recall"),
    [("art.n", "art", 1), ("art", "art.n", 1), ("art-n", "art.n", 1), ("art.n", "art.v", 0)],
)
def test_a_word_may_lack_its_part_of_speech(write, in_key, in_answers, recall):
    scores = score_answers(write("answers", f"{in_answers} 1 a"), write("key", f"{in_key} 1 a"))
    assert scores["recall"] == recall
    assert list(scores.parts_of_speech) == ["n"]


@pytest.mark.parametrize(
    ("in_key", "in_answers", "recall"),
    [("colorless", "colourless.a", 1), ("colourless.a", "colorless", 1), ("colorless", "careless", 0)],
)
def test_a_word_may_be_spelt_as_in_its_ids(write, in_key, in_answers, recall):
    answers, key = write("answers", f"{in_answers} colorless.1 a"), write("key", f"{in_key} colorless.1 a")
    assert score_answers(answers, key)["recall"] == recall


def test_an_answer_that_fits_two_instances_is_not_guessed(write):
    scores = score_answers(write("answers", "bank 1 money", "bank 2 river"), write("key", *KEY))
    assert (scores["correct"], len(scores.unknown)) == (1, 1)


def test_totals_by_word_and_part_of_speech(write):
    scores = score_answers(write("answers", "art 7 craft", "bank.v 1 x", "bank.n 1 money"), write("key", *KEY))
    assert scores.frame().set_index("word").recall.to_dict() == {"art.n": 1, "bank.n": 0.5, "bank.v": 0}
    assert {pos: part["recall"] for pos, part in scores.parts_of_speech.items()} == {"n": 2 / 3, "v": 0}


@pytest.mark.parametrize(
    ("label", "tags", "coarse", "mixed"),
    [
        ("oak", ["oak"], 1, 1),
        ("oak", ["plant"], 1, 1),
        ("oak", ["elm"], 1, 0),
        ("tree", ["oak"], 1, 1 / 2),
        ("plant", ["elm"], 1, 1 / 6),
        ("plant", ["elm", "fern"], 1, 1 / 2),
        ("tree", ["oak", "tree"], 1, 1),
        ("rock", ["oak"], 0, 0),
        ("ignored", ["oak"], 0, 0),
        ("unlisted", ["unlisted"], 1, 1),
    ],
)
def test_grains(write, label, tags, coarse, mixed):
    sensemap = Sensemap(write("sensemap", *HIERARCHY))
    assert (sensemap.coarse(label, tags), sensemap.mixed(label, tags)) == pytest.approx((coarse, mixed))


@pytest.mark.parametrize(
    ("key", "sensemap", "message"),
    [
        ([], ["a"], "holds no instances"),
        (["w 1 a", "w 2"], ["a"], "line 2: instance 2 has no sense"),
        (["w 1 a"], ["a", "b two c"], "line 2: found 'b two c'"),
        (["w 1 a"], ["a 0 b"], "line 1"),
        (["w 1 a"], ["a 2"], "line 1"),
        (["w 1 a"], ["a 2 b", "b 2 a"], "its own ancestor"),
        (["w 1 a"], None, "--sensemap"),
    ],
)
def test_bad_input(write, key, sensemap, message):
    sensemap = sensemap and write("sensemap", *sensemap)
    with pytest.raises(WsdError, match=message):
        score_answers(write("answers", "w 1 a"), write("key", *key), grain="mixed", sensemap=sensemap)


def test_files_that_do_not_belong_to_the_key_are_reported(write, caplog):
    sensemap = write("sensemap", *HIERARCHY)
    assert score_answers(write("answers"), write("key", *KEY), grain="coarse", sensemap=sensemap)["recall"] == 0
    assert "none of the key's senses" in caplog.text
    assert "none of the key's instances" in caplog.text


@given(st.lists(st.sampled_from(["a", "b", "c", "2", "3", "0", "²", "!!", "\n", "\n"]), max_size=12))
def test_any_sensemap_gives_credit_or_our_error(tmp_path_factory, fields):
    path = tmp_path_factory.getbasetemp() / "sensemap"
    path.write_text(" ".join(fields), encoding="utf-8")
    with suppress(WsdError):
        sensemap = Sensemap(path, "utf-8")
        assert 0 <= sensemap.mixed("a", ["b", "c"]) <= 1
        assert sensemap.mixed("a", ["a"]) == sensemap.coarse("a", ["a"]) == 1


def test_the_command_reads_unsorted_crlf_files(write, wsd_command):
    answers = write("answers", "!! my system\r", "art 7 craft\r", "\r", "bank.n 2 money\r", "bank.n 1 money\r")
    key = write("key", *KEY)
    found = json.loads(wsd_command("score", answers, key, "--json").stdout)
    assert (found["precision"], found["recall"], found["coverage"]) == (2 / 3, 0.5, 0.75)
    rows = [line.split() for line in wsd_command("score", answers, key, "--by-word").stdout.splitlines()]
    assert ["all", "66.7", "50.0", "75.0", "2.00", "3.00", "4"] in rows
    assert {"nouns", "verbs", "bank.n"} <= {row[0] for row in rows if row}


@pytest.mark.parametrize("options", [[], ["--clusters", "--mapping-key", "key"]])
def test_the_command_imports_no_ray_numba_or_optuna(write, wsd_command, options):
    key = write("key", *KEY)
    done = wsd_command("score", key, key, *options, env={"PYTHONPROFILEIMPORTTIME": 1})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"ray", "numba", "optuna", "sklearn", "scipy"}


def test_an_instances_several_lines_in_a_key_are_alternatives(write):
    scores = score_answers(write("answers", "w 1 b", "w 2 a"), write("key", "w 1 a", "w 2 a/2 c/5", "w 1 b", "w 1"))
    assert (scores["recall"], scores["total"]) == (1, 2)


def test_clusters_that_are_scored_as_senses_are_pointed_out(write, caplog):
    score_answers(write("answers", "art 7 art.0"), write("key", *KEY))
    assert "add --clusters" in caplog.text

"""Every figure that the official programs gave for the participants' answers."""

import csv
from statistics import mean

import pytest

from wsd_core.evaluation.semeval import score_clusters
from wsd_core.evaluation.senseval import score_answers


def check_expected(folder, figures_of):
    with (folder / "EXPECTED.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        system, found = row.pop("system"), figures_of(folder / row.pop("answer_file"))
        official = {name: float(value) for name, value in row.items() if value != "NA"}
        assert {name: found[name] for name in official} == pytest.approx(official, abs=0.001), system


def test_senseval_2(real_data):
    corpus = real_data("senseval2-english-ls")

    def figures_of(answers):
        figures = {}
        for grain in ("fine", "coarse", "mixed"):
            scores = score_answers(answers, corpus / "key.sorted", grain=grain, sensemap=corpus / "sensemap")
            figures |= {f"{grain}_{name}": scores[name] for name in ("precision", "recall")}
        return figures | {"attempted_pct": 100 * scores["coverage"]}

    check_expected(real_data("senseval2-english-ls-systems"), figures_of)


def test_senseval_2_words_get_their_parts_of_speech_from_their_senses(real_data):
    answers = real_data("senseval2-english-ls-systems") / "answers/jhu_english-JHU_final"
    scores = score_answers(answers, real_data("senseval2-english-ls") / "key.sorted")
    totals = {pos: figures["total"] for pos, figures in scores.parts_of_speech.items()}
    assert totals == {"n": 1754, "v": 1806, "a": 768}


def test_semeval_2007(real_data):
    folder = real_data("semeval2007-task2")
    test, train = (folder / f"keys/senseinduction_{split}.key" for split in ("test", "train"))
    check_expected(folder, lambda answers: score_clusters(answers, test, mapping_key=train).overall)


def test_semeval_2010(real_data):
    folder = real_data("semeval2010-task14")
    splits = folder / "sup_eval/80_20/all"

    def figures_of(answers):
        recalls = (
            score_clusters(answers, splits / f"test.{k}.key", mapping_key=splits / f"mapping.{k}.key")
            for k in range(1, 6)
        )
        recall = mean(scores["supervised_recall"] for scores in recalls)
        unsupervised = score_clusters(answers, folder / "unsup_eval/keys/all.key")
        return unsupervised.overall | {"supervised_recall_80_20": recall}

    check_expected(folder, figures_of)

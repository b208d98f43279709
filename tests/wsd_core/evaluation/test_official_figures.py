"""Every figure that the official programs gave for the participants' answers."""

import csv
from statistics import mean

import pytest

from sweep.evaluation import evaluate
from wsd_core.corpus.datasets.catalogue import DATASETS
from wsd_core.evaluation.semeval import score_clusters
from wsd_core.evaluation.senseval import score_answers
from wsd_core.systems.baselines import ONE_CLUSTER


def check_expected(folder, figures_of, column="answer_file", tolerance=0.001):
    with (folder / "EXPECTED.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        system, found = row.pop("system", ""), figures_of(folder / row.pop(column))
        official = {name: float(value) for name, value in row.items() if value != "NA"}
        assert {name: found[name] for name in official} == pytest.approx(official, abs=tolerance), system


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


def test_semeval_2013(real_data):
    folder = real_data("semeval2013-task13")
    check_expected(folder, lambda answers: score_clusters(answers, folder / "test.key").overall, "answers", 1e-6)


def test_russe(real_data, write):
    with (real_data("russe2018-bts-rnc") / "systems/adagram.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    answers, key = (
        write(column, *(f"{row['word']} {row['context_id']} {row[column]}" for row in rows))
        for column in ("predict_sense_id", "gold_sense_id")
    )
    assert score_clusters(answers, key)["ari"] == pytest.approx(0.223731, abs=1e-6)


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ("semcor-wsi-dev", {"b_cubed": 0.736}),
        ("semcor-wsi-test", {"b_cubed": 0.745}),
        ("semeval2010", {"paired_f": 0.634, "v_measure": 0}),
        ("semeval2013", {"fuzzy_b_cubed": 0.623, "fuzzy_nmi": 0}),
        ("russe-bts", {"ari": 0}),
    ],
)
def test_each_benchmarks_protocol_gives_one_cluster_its_published_figure(real_data, corpus, expected):
    real_data(DATASETS[corpus].folder)
    scores = evaluate(corpus, ONE_CLUSTER).scores
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=0.0005)

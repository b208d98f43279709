"""A sweep's tables, its protocol, and what it does with earlier results."""

import dataclasses
import json
import random
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from optuna.storages.journal import JournalFileBackend, JournalStorage

from sweep.evaluation import evaluate
from sweep.run import sweep
from sweep.spec.objectives import pareto_front
from sweep.store.folder import holding, open_run
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError

NAMES = [f"p{number}" for number in range(1, 8)]


def archived():
    return [open_run(folder) for folder in sorted(Path("results/archive").glob("*"))]


def with_shuffled_test_tags(name):
    corpus = load_corpus(name)
    tags = [instance.senses for instance in corpus.instances if instance.split == "test"]
    random.Random(0).shuffle(tags)
    instances = [each._replace(senses=tags.pop()) if each.split == "test" else each for each in corpus.instances]
    return dataclasses.replace(corpus, instances=tuple(instances))


def test_the_tables_agree_with_each_other_and_with_evaluate(experiment):
    run = sweep(experiment, workers=0)
    assert run.trials.trial.tolist() == list(range(32))
    assert [run.trials[name].dtype.kind for name in NAMES] == list("iifiiff")
    sums = run.words.groupby("trial")[["correct", "total"]].sum()
    assert (sums.correct / sums.total).tolist() == run.trials.score.tolist()
    assert run.trials.score.nunique() > 5

    tuned = run.selection.set_index("role").loc["tuned"]
    assert tuned.tune_score == run.trials.score.max() == evaluate("sample-tune", from_run=run.folder).scores["recall"]
    assert tuned.test_score == evaluate("sample-test", from_run=run.folder).scores["recall"]
    assert tuned.test_low < tuned.test_score < tuned.test_high
    predictions = run.predictions.query("role == 'tuned'")
    assert predictions.correct.tolist() == [row.answer[0] in row.gold for row in predictions.itertuples()]
    assert predictions.correct.mean() == tuned.test_score
    assert run.test_words.query("role == 'tuned'").correct.sum() == predictions.correct.sum()

    storage = JournalStorage(JournalFileBackend(str(run.folder / "study.journal")))
    study = optuna.load_study(study_name=None, storage=storage)
    assert [trial.value for trial in study.trials] == run.trials.score.tolist()
    assert study.trials[tuned.trial].user_attrs["role"] == "tuned"


def test_the_finalists_are_the_ten_best_that_differ():
    run = sweep("p1800", tune="sample-tune", test="sample-test", workers=0)
    per_word = run.words.groupby("trial").correct.agg(tuple)
    ranked = run.trials.assign(results=per_word).sort_values(["score", *NAMES], ascending=[False] + [True] * 7)
    assert run.selection.role.tolist() == ["mfs", "default", "tuned"] + ["finalist"] * 9
    assert run.selection.trial[2:].tolist() == ranked.drop_duplicates("results").trial[:10].tolist()
    assert run.selection.query("selected").test_score.tolist() == [run.selection.test_score[2:].max()]


def test_test_tags_change_no_answer_and_the_test_corpus_no_choice(experiment):
    run = sweep(experiment, workers=0, out="plain")
    shuffled = sweep(experiment, workers=0, out="shuffled", test=with_shuffled_test_tags("sample-test"))
    assert shuffled.predictions.correct.sum() < run.predictions.correct.sum()
    pd.testing.assert_series_equal(shuffled.predictions.answer, run.predictions.answer)
    assert sweep(experiment, workers=0, out="other", test="sample-tune").tuned_setting == run.tuned_setting


def test_p1800_on_senseval(real_data):
    real_data("senseval2-english-ls")
    real_data("senseval3-english-ls")
    run = sweep("p1800", workers=0)
    assert len(run.words) == 1800 * 29
    on_s2ls = run.selection.set_index("role").tune_score
    assert on_s2ls["mfs"] == 911 / 1754
    assert on_s2ls["tuned"] == run.trials.score.max() > 0.58


def test_widening_computes_only_new_settings_and_narrowing_none(experiment, assert_same_tables):
    assert sweep(experiment, workers=0).info["computed"] == 32 * 3
    wider = experiment | {"grid": experiment["grid"] | {"p1": [1, 2, 3]}}
    assert sweep(wider, workers=0).info["computed"] == 16 * 3
    assert_same_tables("results/small", sweep(wider, workers=0, out="whole").folder)
    narrowed = sweep(experiment | {"grid": experiment["grid"] | {"p1": 3}}, workers=0)
    assert (narrowed.info["computed"], len(narrowed.trials)) == (0, 16)
    assert [len(run.trials) for run in archived()] == [32, 48]


def test_the_same_run_again_touches_nothing(experiment):
    first = sweep(experiment, workers=0)
    assert sweep(experiment, workers=0).info == first.info
    assert archived() == []


@pytest.mark.parametrize("change", ["fresh", "data", "stop words"])
def test_stale_results_are_archived_and_not_reused(experiment, change):
    first = sweep(experiment, workers=0)
    before = first.trials
    Path("stop.txt").write_text("water\n")
    changes = {
        "fresh": {"fresh": True},
        "data": {"tune": with_shuffled_test_tags("sample-tune")},
        "stop words": {"stopwords": "stop.txt"},
    }
    assert sweep(experiment, workers=0, **changes[change]).info["computed"] == 32 * 3
    pd.testing.assert_frame_equal(archived()[0].trials, before)
    with pytest.raises(WsdError, match="now holds another run"):
        _ = first.words


def test_folders_that_are_not_free_are_left_alone(experiment):
    Path("thesis").mkdir()
    Path("thesis/chapter.tex").write_text("mine")
    with pytest.raises(WsdError, match="other files"):
        sweep(experiment, workers=0, out="thesis", fresh=True)
    assert [path.name for path in Path("thesis").iterdir()] == ["chapter.tex"]
    with holding(Path("busy"), []), pytest.raises(WsdError, match="in use"):
        sweep(experiment, workers=0, out="busy")


def test_a_newer_format_is_refused(experiment):
    run = sweep(experiment, workers=0)
    (run.folder / "run.json").write_text(json.dumps(run.info | {"format_version": 3}))
    with pytest.raises(WsdError, match="Upgrade"):
        open_run(run.folder)


def test_a_corpus_without_training_tags_needs_a_clustering_measure(experiment):
    corpus = load_corpus("sample-tune")
    untrained = dataclasses.replace(corpus, instances=tuple(each._replace(split="test") for each in corpus.instances))
    del experiment["test"]
    with pytest.raises(WsdError, match="--objective ari"):
        sweep(experiment, tune=untrained, workers=0)
    for objective, best in (("ari", max), ("entropy", min)):
        run = sweep(experiment, tune=untrained, objective=objective, workers=0)
        expected = evaluate(untrained, from_run=run.folder).scores[objective]
        assert run.selection.set_index("role").tune_score["tuned"] == best(run.trials.score) == expected
    assert run.predictions.empty


@pytest.fixture
def search():
    ranges = {"p1": [1, 2], "p3": {"low": 0.2, "high": 0.9, "step": 0.1}, "p5": {"low": 1, "high": 4}}
    return {"name": "search", "tune": "sample-tune", "test": "sample-test", "search": ranges}


@pytest.mark.parametrize("sampler", ["tpe", "random"])
def test_a_longer_search_continues_a_shorter_one(search, sampler, assert_same_tables):
    search["sampler"] = sampler
    shorter = sweep(search, trials=25, workers=0).trials
    longer = sweep(search, trials=60, workers=0)
    pd.testing.assert_frame_equal(longer.trials[:25], shorter)
    assert set(longer.trials.p3) <= {number / 10 for number in range(2, 10)}
    distinct = [len(trials.drop_duplicates(NAMES)) for trials in (shorter, longer.trials)]
    assert longer.info["computed"] == 3 * (distinct[1] - distinct[0]) < 3 * 35
    assert_same_tables(longer.folder, sweep(search, trials=60, workers=0, out="whole").folder)
    assert not sweep(search, trials=25, seed=1, workers=0).trials.equals(shorter)


def test_two_objectives_mark_the_front(search):
    trials = sweep(search, trials=30, objective="precision,hubs", workers=0).trials
    front = trials[trials.pareto]
    assert 1 < len(front) < len(trials)
    assert (front.precision.max(), front.hubs.min()) == (trials.precision.max(), trials.hubs.min())


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1))
def test_the_pareto_front_is_the_undominated_points(points):
    expected = [not any(other != (x, y) and other[0] <= x and other[1] <= y for other in points) for x, y in points]
    assert pareto_front(*np.array(points, dtype=float).T).tolist() == expected

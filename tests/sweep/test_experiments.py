"""What a paper needs: any space, any measure, seeds, several test corpora, and figures that mean what they say."""

import dataclasses
import itertools
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from optuna.storages.journal import JournalFileBackend, JournalStorage

import wsd
from sweep.spec.experiment import load_experiment
from wsd_core.errors import WsdError

CORPORA = {"tune": "sample-tune", "test": "sample-test"}


def flexible(contexts, method="length", k=2, depth=None, sizes=(1, 1), share=1, seed=0):
    assert isinstance(sizes, tuple) and (depth is None or type(depth) is int) and share in (1, 0.5, "all")
    if method == "chance":
        return np.random.default_rng(seed).integers(k, size=len(contexts))
    return [(len(context.lemmas) + (depth or 0) * len(context.text) + sum(sizes)) % k for context in contexts]


def untrained(name):
    corpus = wsd.load_corpus(name)
    instances = tuple(instance._replace(split="test") for instance in corpus.instances)
    return dataclasses.replace(corpus, name="untrained", instances=instances)


def trials_in_study(run):
    storage = JournalStorage(JournalFileBackend(str(run.folder / "study.journal")))
    study = optuna.load_study(study_name=None, storage=storage)
    # Optuna checks each trial as it takes it.
    optuna.create_study().add_trials(study.trials)
    return study.trials


@pytest.mark.parametrize("kind", ["grid", "search"])
def test_none_tuples_and_mixed_types(kind):
    space = {"depth": [None, 3], "sizes": [(1, 1), (1, 2)], "share": [1, 0.5, "all"]}
    run = wsd.sweep(CORPORA | {"system": flexible, kind: space}, trials=20 if kind == "search" else None, workers=0)
    assert not run.info["failed"]
    assert [set(run.trials[name]) for name in space] == [{"None", "3"}, {"(1, 1)", "(1, 2)"}, {"1", "0.5", "all"}]
    assert [trial.params["sizes"] for trial in trials_in_study(run)] == run.trials.sizes.tolist()
    for trial in (0, 7):
        assert wsd.evaluate("sample-tune", flexible, run.setting(trial)).scores["recall"] == run.trials.score[trial]
    assert wsd.evaluate("sample-tune", flexible, from_run=run.folder).scores["recall"] == run.trials.score.max()


def test_toml_writes_none_as_text_and_tuples_as_lists():
    Path("mine.py").write_text("def f(contexts, depth=None, sizes=(1, 1), one=(1, 1)): ...")
    grid = 'depth = ["None", 3]\nsizes = [[1, 1], [1, 2]]\none = [2, 3]'
    Path("mine.toml").write_text(f'system = "mine:f"\ntune = "sample-tune"\n[grid]\n{grid}')
    axes = load_experiment("mine.toml").axes
    assert axes == {"depth": (None, 3), "one": ((2, 3),), "pos": ("n",), "sizes": ((1, 1), (1, 2))}


@pytest.mark.parametrize("kind", ["grid", "search"])
def test_a_conditional_parameter_is_drawn_only_then(kind):
    space = {
        "method": ["length", "chance"],
        "depth": {"low": 1, "high": 3, "when": {"method": "length"}},
        "sizes": {"choices": [(1, 2), (2, 2)], "when": {"depth": [2, 3]}},
    }
    run = wsd.sweep(CORPORA | {"system": flexible, kind: space}, trials=30 if kind == "search" else None, workers=0)
    trials = run.trials
    assert len(trials) == {"grid": 1 + 1 + 2 * 2, "search": 30}[kind] and trials.depth.dtype == "Int64"
    assert trials.depth.notna().tolist() == (trials.method == "length").tolist()
    assert trials.sizes.notna().tolist() == trials.depth.isin([2, 3]).tolist()
    assert ["depth" in trial.params for trial in trials_in_study(run)] == trials.depth.notna().tolist()
    assert run.setting(trials.method.tolist().index("chance"))["sizes"] == (1, 1)


def test_several_grids_are_one_without_repeats():
    Path("two.toml").write_text('tune = "sample-tune"\n[[grid]]\np1 = [1, 5]\n[[grid]]\np5 = [2, 6]\n')
    trials = wsd.sweep("two.toml", workers=0).trials
    assert trials[["p1", "p5"]].to_numpy().tolist() == [[1, 6], [5, 6], [5, 2]]


@pytest.mark.parametrize("excluded", [[0.3, 0.6], {"low": 0.3, "high": 0.6, "step": 0.3}])
def test_an_exclusion_matches_what_rounding_has_moved(excluded):
    experiment = {"tune": "sample-tune", "grid": {"p3": np.arange(0.1, 0.75, 0.1)}, "exclude": [{"p3": excluded}]}
    assert load_experiment(experiment).settings.column("p3").round(9).tolist() == [0.1, 0.2, 0.4, 0.5, 0.7]


def test_a_users_measure_ranks_the_settings_and_its_edit_is_noticed():
    def run(sign):
        def few_clusters(gold, clusters):
            return sign * len(set(clusters)) / len(gold)

        return wsd.sweep(CORPORA | {"system": flexible, "grid": {"k": [2, 3]}}, objective=few_clusters, workers=0)

    assert [run(sign).tuned_setting["k"] for sign in (-1, 1)] == [2, 3]
    named = wsd.sweep(CORPORA | {"system": flexible}, objective="sklearn.metrics:adjusted_rand_score", workers=0)
    assert named.trials.score[0] == pytest.approx(wsd.evaluate("sample-tune", flexible).scores["ari"])
    assert named.selection.role.tolist() == ["mfs", "one-cluster", "random", "default", "tuned"]


def test_a_small_word_gets_one_cluster_without_a_call():
    table = wsd.corpus_frame("sample-tune")
    table = table[(table.word != "crane.n") | (table.index % 11 == 0)]

    def picky(contexts):
        assert len(contexts) >= 8
        return [len(context.text) % 3 for context in contexts]

    run = wsd.sweep({"system": picky, "tune": table, "min_contexts": 8}, workers=0)
    assert run.words.hubs.tolist() == [1, 3, 3]
    assert wsd.evaluate(table, picky, from_run=run.folder).scores["recall"] == run.trials.score[0]


def test_a_setting_has_one_figure_over_its_seeds():
    experiment = CORPORA | {"system": flexible, "grid": {"method": "chance", "k": [3, 9]}, "seeds": [1, 2, 3]}
    run = wsd.sweep(experiment, objective="b_cubed", workers=0)
    by_trial = run.seeds.query("phase == 'tune'").groupby("trial").score
    assert by_trial.size().tolist() == [3, 3]
    assert by_trial.mean().tolist() == pytest.approx(run.trials.score.tolist())
    assert by_trial.std().tolist() == pytest.approx(run.trials.sd.tolist()) and (run.trials.sd > 0).all()

    tuned, on_test = run.selection.set_index("role").loc["tuned"], run.seeds.query("role == 'tuned'").set_index("seed")
    again = wsd.evaluate("sample-test", flexible, from_run=run.folder)
    assert [on_test.score.mean(), again.scores["b_cubed"]] == pytest.approx([tuned.test_score] * 2)
    assert [on_test.score.std(), again.spreads["b_cubed"]] == pytest.approx([tuned.test_sd] * 2)
    assert wsd.evaluate("sample-test", flexible, from_run=run.folder, seed=2).scores["b_cubed"] == on_test.score[2]


def test_the_seed_reaches_the_system_and_the_split():
    table = wsd.corpus_frame("sample-tune").drop(columns="split")
    found = [wsd.evaluate(table, flexible, seed=seed) for seed in (1, 1, 2)]
    assert [one.setting["seed"] for one in found] == [1, 1, 2]
    assert set(found[0].predictions.id) == set(found[1].predictions.id) != set(found[2].predictions.id)


def test_several_test_corpora_each_in_a_measure_that_it_can_have(experiment):
    both = wsd.sweep(experiment, test=["sample-test", untrained("sample-test")], workers=0, out="both")
    alone = wsd.sweep(experiment, workers=0)
    tuned = both.selection.query("role == 'tuned'").set_index("corpus")
    assert tuned.measure.to_dict() == {"sample-test": "recall", "untrained": "ari"}
    assert tuned.test_score.tolist() == [
        alone.selection.set_index("role").test_score["tuned"],
        wsd.evaluate(untrained("sample-test"), from_run=both.folder).scores["ari"],
    ]
    assert both.selection.groupby("corpus").selected.sum().tolist() == [1, 1]
    assert both.predictions.query("role == 'tuned'").corpus.value_counts().to_dict() == {
        "untrained": 198,
        "sample-test": 66,
    }


def test_with_one_corpus_for_both_each_word_is_scored_by_the_others_choice(experiment):
    experiment["grid"] |= {"p3": [0.3, 0.5, 0.7, 0.9], "p6": [0.4, 0.6, 0.8]}
    run = wsd.sweep(experiment, test="sample-tune", workers=0)
    correct = run.words.pivot(index="trial", columns="word", values="correct")
    expected = [correct[word][correct.drop(columns=word).sum(axis=1).idxmax()] for word in correct]
    assert run.test_words.query("role == 'tuned'").correct.tolist() == expected
    tuned = run.selection.set_index("role").loc["tuned"]
    assert tuned.test_score == sum(expected) / 66 < tuned.tune_score
    assert run.info["data"]["test"][0]["protocol"] == "cross-validated"


def test_from_run_keeps_the_base_text_and_the_stop_list(experiment):
    texts = wsd.corpus_frame("sample-tune").text
    Path("base.txt").write_text("\n\n".join(f"{text} {other}" for text, other in itertools.pairwise(texts)))
    Path("stop.txt").write_text("water bird steel")
    run = wsd.sweep(experiment, base="base.txt", stopwords="stop.txt", workers=0)
    Path("stop.txt").unlink()
    tuned = run.selection.set_index("role").loc["tuned"]
    again, bare = (
        wsd.evaluate("sample-tune", from_run=run.folder),
        wsd.evaluate("sample-tune", setting=run.tuned_setting),
    )
    assert (again.scores["recall"], again.scores["hubs"]) == (tuned.tune_score, tuned.tune_hubs)
    assert bare.scores["hubs"] != tuned.tune_hubs
    Path("base.txt").unlink()
    with pytest.raises(WsdError, match=r"base\.txt, which is gone"):
        wsd.evaluate("sample-tune", from_run=run.folder)


def test_predictions_are_in_the_order_of_the_file():
    table = wsd.corpus_frame("sample-test").query("word == word.iloc[0]")
    found = wsd.evaluate(table).predictions
    expected = table.query("split == 'test'")
    assert found.id.tolist() == expected.id.tolist() and found.gold.tolist() == list(map(list, expected.senses))


def test_every_new_feature_gives_the_same_tables_on_ray(assert_same_tables):
    table = wsd.corpus_frame("sample-tune")
    space = {
        "method": ["length", "chance"],
        "k": {"low": 2, "high": 9},
        "sizes": {"choices": [(1, 2), (2, 2)], "when": {"method": "length"}},
    }
    experiment = {
        **{"system": flexible, "search": space, "trials": 30, "race": True, "seeds": [0, 1], "min_contexts": 22},
        **{
            "tune": table.assign(word=table.word + (table.index % 3).astype(str)),
            "test": ["sample-test", untrained("sample-test")],
        },
        "objective": lambda gold, clusters: np.mean(pd.factorize(np.array(gold))[0] == clusters),
    }
    first, second = (wsd.sweep(experiment, workers=workers, out=str(workers)) for workers in (0, 2))
    assert first.trials.dropped.any() and not first.info["failed"]
    assert_same_tables(first.folder, second.folder)


def test_a_system_without_parameters():
    selection = wsd.sweep(CORPORA | {"system": "mfs"}, workers=0).selection
    assert selection.role.tolist() == ["mfs", "default", "tuned"] and selection.test_score.nunique() == 1


@pytest.mark.parametrize(("given", "expected"), [([0.5, 1.0], "(0.5, 1.0)"), (np.linspace(2, 3, 2), "(2, 3)")])
def test_a_whole_float_is_a_count_unless_it_stands_beside_a_share(given, expected):
    assert repr(load_experiment(CORPORA | {"system": flexible, "grid": {"share": given}}).axes["share"]) == expected


def test_an_exclusion_spares_settings_in_which_its_parameter_is_not_drawn():
    grid = {"method": ["length", "chance"], "k": {"choices": [2, 3], "when": {"method": "length"}}}
    settings = load_experiment(CORPORA | {"system": flexible, "grid": grid, "exclude": [{"k": 2}]}).settings
    assert list(zip(settings.column("method"), settings.column("k"), strict=True)) == [("chance", 2), ("length", 3)]


def test_a_copy_of_the_tuning_corpus_is_not_held_out(experiment):
    table = wsd.corpus_frame("sample-tune")
    copies = [table, table.drop(columns="split").assign(word=table.word.str[:-2]), wsd.corpus_frame("sample-test")]
    tests = wsd.sweep(experiment, test=copies, workers=0).info["data"]["test"]
    assert [test["protocol"] for test in tests] == ["cross-validated", "cross-validated", "held out"]
    assert len({test["name"] for test in tests}) == 3


def test_other_weights_in_the_key_are_other_data():
    corpus = untrained("sample-tune")

    def run(weight):
        graded = tuple(
            one._replace(senses=(*one.senses, "other"), weights=(5, 1 + len(one.text) % weight))
            for one in corpus.instances
        )
        experiment = {"system": flexible, "tune": dataclasses.replace(corpus, instances=graded)}
        return wsd.sweep(experiment, objective="fuzzy_b_cubed", workers=0).trials.score[0]

    assert run(1) != run(4)

"""One step off the path, with and without Ray: no wrong number, and no failure that costs more than its setting."""

import random
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import wsd
from wsd_core.errors import WsdError


@pytest.fixture(scope="module", params=[0, 1], ids=["without Ray", "on Ray"])
def executor(request):
    with wsd.open_executor(request.param) as opened:
        yield opened


@pytest.fixture(autouse=True)
def odd_systems():
    shutil.copy(Path(__file__).with_name("odd_systems.py"), ".")
    yield
    sys.modules.pop("odd_systems", None)


@pytest.fixture
def sweep(executor):
    def run(name, grid=None, out=None, **more):
        experiment = {"system": f"odd_systems:{name}", "tune": "sample-tune", "grid": grid or {}, **more}
        return wsd.sweep(experiment, executor=executor, out=out)

    return run


def score(name, **setting):
    return wsd.evaluate("sample-tune", f"odd_systems:{name}", setting).scores["recall"]


def test_one_clustering_in_any_form(sweep):
    forms = ["labels", "column", "names", "generator", "negative distances", "log-probabilities", "faint"]
    trials = sweep("in_a_form", {"form": forms}).trials
    assert trials.score.tolist() == [score("labels")] * len(forms)
    assert score("labels") != score("labels", k=1)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("sorts_its_input", "crane.n: The inducer sorted"),
        ("one_based", "crane.n: The stage clusters returned the label 3, but its 3 labels run from 0 to 2"),
        ("extra_row", "crane.n: The stage clusters returned 67 rows, but it must return 66"),
    ],
)
def test_a_wrong_output_is_an_error_that_names_it(sweep, name, message):
    (error,) = sweep(name).trials.error
    assert error.startswith(message)
    with pytest.raises(WsdError, match=message):
        score(name)


def test_a_stage_that_changes_its_input_spoils_no_other_setting(sweep):
    together = sweep("spoils_its_input", {"k": [2, 3, 5]}).trials.score.tolist()
    assert together == [score("spoils_its_input", k=k) for k in (2, 3, 5)]


def test_a_module_is_one_module_in_the_worker_and_has_been_imported_there(sweep):
    assert sweep("shares_a_global", {"k": [2, 8]}).trials.score.tolist() == [score("labels", k=k) for k in (2, 8)]


def test_the_order_of_a_file_gives_nothing_away(sweep):
    table = wsd.corpus_frame("sample-tune").assign(split="test")
    (by_sense,) = sweep(
        "by_position", tune=table.sort_values("senses", key=lambda tags: tags.str[0]), objective="ari"
    ).trials.score
    shuffled = wsd.evaluate(table.sample(frac=1, random_state=0), "odd_systems:by_position")
    assert by_sense == shuffled.scores["ari"] == pytest.approx(0, abs=0.03)


def test_global_generators_follow_the_seed_and_are_left_as_they_were(sweep):
    random.seed(1)
    expected = random.random()
    random.seed(1)
    trials = sweep("global_random", {"k": [4, 9]}, seed=5, objective="ari").trials
    alone = [wsd.evaluate("sample-tune", "odd_systems:global_random", {"k": k}, seed=5) for k in (4, 9)]
    assert random.random() == expected
    assert trials.score.tolist() == [one.scores["ari"] for one in alone]
    assert trials.seed.tolist() == [5, 5]
    assert wsd.evaluate("sample-tune", "odd_systems:global_random", seed=6).scores["ari"] != trials.score[0]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("reads_environment", "the variable CLUSTERS has changed"),
        ("reads_a_file", "clusters.txt has changed"),
        ("loads_a_module", "plugin.py has changed"),
        ("names_a_file", "clusters.txt has changed"),
        ("reads_unseen", "came out differently"),
    ],
)
def test_a_change_outside_the_source_gives_new_scores(sweep, monkeypatch, caplog, name, cause):
    caplog.set_level("INFO", "sweep")
    Path("plugins").mkdir()

    def run(k):
        monkeypatch.setenv("CLUSTERS", str(k))
        Path("clusters.txt").write_text(f"{k:<{k}}")
        Path("plugins/plugin.py").write_text(f"CLUSTERS = {k:<{k}}")
        return sweep(name)

    monkeypatch.setenv("SLURM_JOB_ID", "1")
    Path("calls.log").touch()
    first = run(2)
    assert first.trials.score[0] == score("labels", k=2) != score("labels", k=9)
    monkeypatch.setenv("SLURM_JOB_ID", "2")
    assert run(2).info == first.info
    assert run(9).trials.score[0] == score("labels", k=9)
    assert cause in caplog.text


def test_a_parameter_that_is_named_like_a_column_keeps_its_own(sweep):
    run = sweep("clashing_names", {"hubs": [1, 2], "error": 7}, test="sample-test")
    assert run.trials[["param_hubs", "hubs", "param_coverage", "param_error"]].to_numpy().tolist() == [
        [1, 2, 1, 7],
        [2, 4, 1, 7],
    ]
    assert run.trials.error.isna().all()
    assert run.setting(1) == {"coverage": 1, "error": 7, "hubs": 2, "pos": "n"}
    assert run.selection.param_hubs[1] == 4


def test_a_failure_costs_only_its_setting(sweep):
    run = sweep("fails_at_three", {"k": [2, 3, 4], "how": ["exit", "hang", "crash", "raise"]}, timeout=2)
    good, bad = run.trials.query("k != 3"), run.trials.query("k == 3").set_index("how")
    assert good.score.tolist() == [score("labels", k=k) for k in good.k]
    assert bad.score.isna().all() and run.info["failed"] == 4
    assert bad.error["exit"].startswith("crane.n: it called sys.exit()")
    assert bad.error["hang"] == "crane.n: the stage clusters ran past the timeout of 2 s."
    assert bad.error["crash"] == "crane.n: the stage clusters crashed with SIGABRT."
    assert bad.error["raise"].startswith("crane.n: ZeroDivisionError")
    assert bad.traceback.str.contains("odd_systems.py.* in fails_at_three").all()
    assert not bad.traceback.str.contains("sweep/e").any()


def test_a_crash_among_siblings_spares_the_others(sweep):
    trials = sweep("siblings_crash", {"k": [2, 3, 4]}).trials
    assert trials.error.notna().tolist() == trials.score.isna().tolist() == [False, True, False]


def test_a_system_may_use_a_pool(sweep):
    trials = sweep("pooled", {"k": [2, 3]}).trials
    expected = wsd.evaluate("sample-tune", lambda contexts: [len(context.text) % 3 for context in contexts])
    assert trials.error.isna().all() and trials.score[1] == expected.scores["recall"]


def test_a_task_that_ray_keeps_losing_fails_only_the_setting_to_blame():
    one_word = wsd.corpus_frame("sample-tune").query("word == 'crane.n'")
    experiment = {"system": "odd_systems:kills_its_worker", "tune": one_word, "grid": {"k": [2, 3]}}
    trials = wsd.sweep(experiment, workers=1).trials
    assert trials.score.notna().tolist() == [True, False]
    assert trials.error[1].startswith("crane.n: Ray lost it each time")


def test_a_task_gets_the_threads_that_it_asks_for(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    experiment = {"system": "odd_systems:by_threads", "tune": "sample-tune"}
    assert wsd.sweep(experiment | {"resources": {"cpus": 3}}, workers=1).trials.hubs[0] == 3
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with pytest.raises(WsdError, match="this machine has 0 GPUs"):
        wsd.sweep(experiment | {"resources": {"gpus": 1}}, workers=1, fresh=True)


def test_the_command_fails_after_storing_the_rest(wsd_command):
    score("labels")
    Path("exit.toml").write_text('system = "odd_systems:fails_at_three"\ntune = "sample-tune"\n[grid]\nk = [2, 3, 4]')
    assert "The first is how=exit k=3" in wsd_command("sweep", "exit.toml", "--workers", 0, fails=True).stderr
    assert pd.read_parquet("results/exit/trials.parquet").score.notna().tolist() == [True, False, True]


def test_check_passes_a_sound_system_and_names_what_is_wrong_with_others(wsd_command):
    assert set(wsd.check_system("odd_systems:labels").status) == {"passed"}
    shown = wsd_command("check", "odd_systems:fails_at_three", "--set", "k=3", "--set", "how=crash", fails=True).stdout
    assert shown.startswith("failed") and "crashed with SIGABRT" in shown

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import wsd
from sweep.evaluation import evaluate
from sweep.run import sweep
from wsd_core.errors import WsdError

DOCS = Path(__file__).parents[2] / "docs" / "own-systems.md"


def by_cue(contexts, cue="water"):
    return [cue in context.lemmas for context in contexts]


def at_random(contexts, k=2, seed=0):
    return np.random.default_rng(seed).integers(k, size=len(contexts))


def fails_on_one_word(contexts, k=2):
    if k == 3 and contexts[0].word == "pitch.n":
        raise ValueError("no pitch for three")
    return [hash(len(context.text)) % k for context in contexts]


def test_the_examples_in_the_docs(wsd_command):
    files = dict(re.findall(r"`(\w+\.(?:py|toml))`:\n\n```\w+\n(.*?)```", DOCS.read_text(), re.DOTALL))
    for name, text in files.items():
        Path(name).write_text(text)
    assert len(files["topics.py"].splitlines()) < 40
    for name in ("topics", "staged"):
        wsd_command("sweep", f"{name}.toml", "--workers", 0)
        selection = pd.read_parquet(f"results/{name}/selection.parquet").set_index("role")
        assert selection.tune_score["tuned"] > selection.tune_score["mfs"]
    assert "topics on sample-test" in wsd_command("evaluate", "sample-test", "--from-run", "results/topics").stdout

    before = pd.read_parquet("results/topics/trials.parquet")
    Path("topics.py").write_text(files["topics.py"].replace("min_df=2", "min_df=10"))
    wsd_command("sweep", "topics.toml", "--workers", 0)
    assert not pd.read_parquet("results/topics/trials.parquet").equals(before)


def test_labels_and_scores_are_the_same_contract():
    def as_scores(contexts):
        return np.eye(2)[np.array(by_cue(contexts), dtype=int)]

    def as_names(contexts):
        return ["wet" if found else "dry" for found in by_cue(contexts)]

    found = [evaluate("sample-tune", system).scores for system in (by_cue, as_scores, as_names)]
    assert found[0] == pytest.approx(found[1]) == found[2]
    assert evaluate("sample-tune", lambda contexts: [None] * len(contexts)).scores["hubs"] == 0
    with pytest.raises(WsdError, match=r"shape \(2,\) for 66 contexts"):
        evaluate("sample-tune", lambda contexts: [0, 1])


def test_seeds_are_averaged(experiment):
    run = sweep(experiment | {"system": at_random, "grid": {"k": [5, 9]}, "seeds": [0, 1, 2]}, workers=0)

    def mean(corpus, k):
        return np.mean([evaluate(corpus, at_random, {"k": k, "seed": seed}).scores["recall"] for seed in range(3)])

    assert "seed" not in run.trials
    assert run.trials.score.tolist() == pytest.approx([mean("sample-tune", k) for k in (5, 9)])
    tuned = run.selection.set_index("role").loc["tuned"]
    assert tuned.test_score == pytest.approx(mean("sample-test", tuned.k))
    assert run.predictions.query("role == 'tuned'").correct.mean() == pytest.approx(tuned.test_score)


def test_analyser_options_can_be_swept(experiment):
    trials = sweep(experiment | {"grid": {"pos": ["n", "nva"], "p1": 2, "p5": 2}}, workers=0).trials
    assert trials.pos.tolist() == ["n", "nva"]
    assert trials.hubs[0] != trials.hubs[1]


def test_a_setting_that_raises_is_recorded_and_never_ranked(experiment):
    run = sweep(experiment | {"system": fails_on_one_word, "grid": {"k": [2, 3, 4]}}, workers=0)
    assert run.info["failed"] == 1
    assert run.trials.score.isna().tolist() == run.trials.error.notna().tolist() == [False, True, False]
    assert run.trials.error[1].startswith("pitch.n: ValueError: no pitch for three (test_own_systems.py, line")
    assert 3 not in run.selection.k.dropna().tolist()


def test_failures_make_the_command_fail_after_it_has_written(wsd_command):
    Path("broken.py").write_text("def induce(contexts, k=1):\n    return [1 // (k - k)]\n")
    Path("broken.toml").write_text(
        'system = "broken:induce"\ntune = "sample-tune"\ntest = "sample-test"\n[grid]\nk = [1, 2]'
    )
    assert "ZeroDivisionError" in wsd_command("sweep", "broken.toml", "--workers", 0, fails=True).stderr
    assert pd.read_parquet("results/broken/selection.parquet").role.tolist() == ["mfs", "default"]


def test_what_a_system_prints_on_ray_is_shown(wsd_command):
    Path("loud.py").write_text(
        "def induce(contexts):\n    print('at', contexts[0].word)\n    return [0] * len(contexts)\n"
    )
    Path("loud.toml").write_text('system = "loud:induce"\ntune = "sample-tune"')
    assert "at pitch.n" in wsd_command("sweep", "loud.toml", "--workers", 1).stderr


OWN_SWEEP = """
def run(contexts, k=2):
    return [len(context.text) % k for context in contexts]

if __name__ == "__main__":
    import wsd
    print(wsd.sweep({"system": run, "tune": "sample-tune", "grid": {"k": 3}}, workers=1).trials.hubs[0])
"""


def test_a_users_file_may_be_named_sweep(wsd_command):
    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout

    Path("sweep.py").write_text(OWN_SWEEP)
    assert python("sweep.py") == "3.0\n"
    Path("named.toml").write_text('system = "sweep:run"\ntune = "sample-tune"')
    wsd_command("sweep", "named.toml", "--workers", 0)
    assert pd.read_parquet("results/named/trials.parquet").hubs[0] == 2
    experiment = "{'system': sweep.run, 'tune': 'sample-tune', 'timeout': 60}"
    imported = f"import wsd, sweep; print(wsd.sweep({experiment}, workers=0).trials.hubs[0])"
    assert python("-c", imported) == "2.0\n"


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("import absent_library", "needy:f", "importing needy failed: ModuleNotFoundError: .*absent_library"),
        ("import os\nos.nothing", "clumsy:f", "importing clumsy failed: AttributeError"),
        ("raise SystemExit(2)", "script:f", "importing script failed: it called sys.exit"),
        ("def induce(contexts): ...", "typo:induse", "Did you mean induce"),
        ("", "folder/file:f", "with dots and no slashes"),
    ],
)
def test_a_system_that_cannot_be_loaded_has_its_own_cause_named(text, name, message):
    Path(f"{name.partition(':')[0].replace('/', '_')}.py").write_text(text)
    with pytest.raises(WsdError, match=message):
        evaluate("sample-tune", name)


def test_a_silent_task_is_named_where_there_is_no_timeout(monkeypatch, caplog):
    def waits(contexts, k=7):
        while "No result for" not in caplog.text:
            time.sleep(0.01)
        return [0] * len(contexts)

    monkeypatch.setattr("sweep.engine.scheduler.PATIENCE_SECONDS", 0.01)
    evaluate("sample-tune", waits)
    assert "crane.n and {'k': 7, 'pos': 'n'}. If it hangs, set timeout" in caplog.text


@pytest.mark.parametrize("name", ["namesake", "select"])
def test_two_experiments_whose_modules_share_a_name(name):
    for k in (2, 5):
        Path(str(k)).mkdir()
        Path(f"{k}/size_of_namesake.py").write_text(f"K = {k}")
        Path(f"{k}/{name}.py").write_text(
            "from size_of_namesake import K\ndef f(cs): return [n % K for n in range(len(cs))]"
        )
        Path(f"{k}/{k}.toml").write_text(f'system = "{name}:f"\ntune = "sample-tune"')
        assert sweep(f"{k}/{k}.toml", workers=0).trials.hubs[0] == k


def test_a_timeout_covers_a_measure_and_ends_what_was_started():
    def starts_a_child(contexts):
        Path("pid").write_text(str(subprocess.Popen(["sleep", "600"]).pid))
        return [0] * len(contexts)

    experiment = {"system": starts_a_child, "tune": "sample-tune", "timeout": 2}
    slow = lambda gold, clusters: time.sleep(600 * Path("pid").exists() * (os.getpid() != driver)) or 0  # noqa: E731
    driver = os.getpid()
    assert "a measure ran past the timeout" in sweep(experiment, objective=slow, workers=0).trials.error[0]
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(int(Path("pid").read_text())).status() == psutil.STATUS_ZOMBIE


def staged(*stages):
    return wsd.System("staged", [*stages, wsd.Stage("answers", wsd.map_by_top_cluster, ["clusters", "training"])])


def test_only_a_handle_is_shared_between_settings():
    def cluster(held, *, k):
        held["numbers"] %= k
        return wsd.Weights.from_labels(held["numbers"], k)

    held = wsd.Stage(
        "held", lambda contexts: {"lock": threading.Lock(), "numbers": np.arange(len(contexts))}, ["contexts"]
    )
    system = staged(held, wsd.Stage("clusters", cluster, ["held"], {"k": wsd.Parameter("k", 2)}))
    trials = sweep({"system": system, "tune": "sample-tune", "grid": {"k": [2, 5]}}, objective="ari", workers=0).trials
    assert trials.score[1] == evaluate("sample-tune", system, {"k": 5}).scores["ari"]


def test_siblings_that_draw_do_not_depend_on_each_other():
    def cluster(contexts, *, k):
        drawn = [np.random.randint(one, size=len(contexts)) for one in k]  # noqa: NPY002
        return list(map(wsd.Weights.from_labels, drawn, k, strict=True)), np.arange(len(k))

    system = staged(wsd.Stage("clusters", cluster, ["contexts"], {"k": wsd.Parameter("k", 2)}, "siblings"))
    trials = sweep({"system": system, "tune": "sample-tune", "grid": {"k": [2, 5]}}, objective="ari", workers=0).trials
    assert trials.score[1] == evaluate("sample-tune", system, {"k": 5}).scores["ari"]

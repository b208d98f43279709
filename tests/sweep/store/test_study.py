import subprocess
import sys

import optuna
import pandas as pd
import pytest
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState

from sweep.run import sweep
from sweep.store import study


def load(run):
    storage = JournalStorage(JournalFileBackend(str(run.folder / "study.journal")))
    return optuna.load_study(study_name=None, storage=storage)


@pytest.mark.parametrize(
    ("name", "objectives"),
    [
        ("grid", {"recall": "MAXIMIZE"}),
        ("search", {"recall": "MAXIMIZE"}),
        ("pareto", {"precision": "MAXIMIZE", "hubs": "MINIMIZE"}),
    ],
)
def test_optuna_reads_the_tables_back(runs, name, objectives):
    run, found = runs[name], load(runs[name])
    assert dict(zip(found.metric_names, (way.name for way in found.directions), strict=True)) == objectives
    assert [trial.params for trial in found.trials] == run.trials[run.info["parameters"]].to_dict("records")
    assert [trial.values for trial in found.trials] == run.trials[list(objectives)].to_numpy().tolist()
    attributes = pd.DataFrame([trial.user_attrs for trial in found.trials]).dropna(subset="role")
    finalists = run.selection.query("role in ('tuned', 'finalist')").sort_values("trial")
    columns = ["trial", "role", "test_score", "selected"]
    assert attributes[columns].to_dict("records") == finalists[columns].to_dict("records")
    # Optuna checks each trial as it takes it.
    optuna.create_study(directions=found.directions).add_trials(found.trials)


def test_a_search_keeps_its_ranges_and_a_grid_plots_numbers_as_numbers(runs):
    search, grid = (load(runs[name]).trials[0].distributions for name in ("search", "grid"))
    assert search["p1"] == CategoricalDistribution([1, 2])
    assert search["p5"] == IntDistribution(1, 5, step=2)
    assert search["p7"] == FloatDistribution(0.001, 0.1, log=True)
    assert (grid["p1"], grid["p3"]) == (IntDistribution(1, 2), FloatDistribution(0.5, 0.9))


def test_failures_and_odd_text_are_kept(tmp_path):
    odd = 'é "a", \\ b\n\u2028{c}'

    def induce(contexts, text="", fails=False):
        if fails:
            raise ValueError(text)
        return [0] * len(contexts)

    experiment = {"system": induce, "tune": "sample-tune", "grid": {"text": odd, "fails": [False, True]}}
    good, bad = load(sweep(experiment, out=tmp_path / "run", workers=0)).trials
    assert good.state == TrialState.COMPLETE and good.params == {"fails": False, "pos": "n", "text": odd}
    assert "error" not in good.user_attrs
    assert (bad.state, bad.values) == (TrialState.FAIL, None) and odd in bad.user_attrs["error"]


def test_a_large_grid_keeps_its_best_and_a_seeded_sample_and_says_so(tmp_path, monkeypatch, experiments):
    monkeypatch.setattr(study, "MOST_TRIALS", 20)
    monkeypatch.setattr(study, "BEST_TRIALS", 5)
    run, again = (sweep(experiments["grid"], out=tmp_path / name, workers=0) for name in "ab")
    kept, kept_again = ([trial.user_attrs["trial"] for trial in load(one).trials] for one in (run, again))
    assert len(set(kept)) == 20 and kept == kept_again
    assert {*run.selection.trial.dropna(), *run.trials.nlargest(5, "score").trial} < set(kept)
    assert [trial.value for trial in load(run).trials] == run.trials.score[kept].tolist()
    assert load(run).user_attrs["shown"].startswith("20 of the 32 trials")


def test_a_deleted_journal_is_rebuilt_from_stored_results(tmp_path, experiments):
    (sweep(experiments["grid"], out=tmp_path / "run", workers=0).folder / "study.journal").unlink()
    run = sweep(experiments["grid"], out=tmp_path / "run", workers=0)
    assert run.info["computed"] == 0 and len(load(run).trials) == 32


def test_a_grid_does_not_wait_for_optuna_to_load():
    code = "import sys, sweep.store.publish; sys.exit('optuna' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

"""p1800 under Ray Tune and under Optuna's own loop, each given our evaluation of one setting."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache

from sweep.engine.scheduler import Scheduler
from sweep.executors import private_ray
from sweep.executors.local import InProcess
from sweep.spec.corpora import Reading, read_corpus
from sweep.spec.experiment import load_experiment
from sweep.spec.settings import Settings
from tests.benchmarks.bench_sweeps import sweep_seconds
from tests.benchmarks.timing import Comparison, seconds
from wsd_core.systems.hyperlex import HYPERLEX


@cache
def prepared():
    executor = InProcess()
    return Scheduler(HYPERLEX, read_corpus("s2ls:n", Reading()).words, executor), executor


def correct(setting):
    """One whole setting by our fast path, with the corpus read and analysed once per process."""
    scheduler, executor = prepared()
    executor.clear()
    return float(scheduler.score(Settings.of([setting])).cells["correct"].sum())


def all_settings():
    grid = load_experiment("p1800").settings
    return [grid.setting(row) for row in range(len(grid))]


def optuna_share(share, shares):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    settings = all_settings()[share::shares]
    choices = {name: sorted({setting[name] for setting in settings}) for name in settings[0]}
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.RandomSampler())
    for setting in settings:
        study.enqueue_trial(setting)
    study.optimize(
        lambda trial: correct({name: trial.suggest_categorical(name, choices[name]) for name in choices}), len(settings)
    )


def optuna_loop():
    """A process per core, each with a study in memory: no storage to wait for."""
    from joblib import Parallel, cpu_count, delayed

    Parallel(cpu_count())(delayed(optuna_share)(share, cpu_count()) for share in range(cpu_count()))


def ray_tune():
    import ray
    from ray import tune

    class Evaluation(tune.Trainable):
        def step(self):
            return {"correct": correct(self.config["setting"]), "done": True}

        def reset_config(self, config):
            return True

    ray.init(**private_ray.init_arguments(None))
    results = tune.Tuner(
        Evaluation,
        param_space={"setting": tune.grid_search(all_settings())},
        tune_config=tune.TuneConfig(reuse_actors=True),
        run_config=tune.RunConfig(verbose=0, checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False)),
    ).fit()
    assert (len(results), results.num_errors) == (1800, 0)


def peer_seconds(function):
    """In a new process under the private Ray's settings, and without Tune's optional loggers."""
    folder, in_use = private_ray.make_folder()
    environment = private_ray.environment(folder) | {"PYTHONPATH": os.pathsep.join(sys.path)}
    environment |= {"TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1", "TUNE_GLOBAL_CHECKPOINT_S": "3600"}
    command = [sys.executable, "-c", f"from {__name__} import {function}; {function}()"]
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
        try:
            taken = seconds(process.wait, repeats=1)
        finally:
            private_ray.end_session(process.pid)
            shutil.rmtree(folder)
            os.close(in_use)
        output.seek(0)
        assert process.returncode == 0, output.read()[-3000:]
    return taken


def run():
    correct(HYPERLEX.setting({}))
    ours = sweep_seconds("p1800")
    yield Comparison("p1800 on Ray", "Optuna's loop", peer_seconds("optuna_loop"), ours, 2)
    yield Comparison("p1800 on Ray", "Ray Tune", peer_seconds("ray_tune"), ours, 2)

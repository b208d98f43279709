"""A sweep from start to finish: check, tune, select, write."""

import logging
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.engine.selection import select
from sweep.engine.tasks import Executor
from sweep.executors import open_executor
from sweep.spec.corpora import Reading, TestedCorpus, read_corpus
from sweep.spec.experiment import Experiment, ExperimentSource, Search, load_experiment
from sweep.store.folder import INFO, STUDY, TABLES, Run, holding, open_run
from sweep.store.record import Record
from wsd_core.errors import WsdError
from wsd_core.progress import progress_bar

log = logging.getLogger(__name__)

MOST_RESULTS = 200_000_000
"""Settings x seeds x words. Each takes some 25 bytes of the driver's memory."""


def sweep(
    experiment: ExperimentSource,
    *,
    tune: Any = None,
    test: Any = None,
    base: str | Path | Sequence[str | Path] | None = None,
    max_contexts: int | None = None,
    objective: str | Sequence[str] | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    ray_address: str | None = None,
    trials: int | None = None,
    seed: int | None = None,
    fresh: bool = False,
    language: str | None = None,
    encoding: str | None = None,
    stopwords: str | Path | None = None,
    executor: Executor | None = None,
) -> Run:
    """Run every setting of an experiment on its tuning corpus, and the best ten on its test corpus.

    Args:
        experiment: A bundled name, a TOML file, or a dict with a file's keys. Arguments that are given replace
            its entries.
        tune: The corpus on which every setting runs: a registered name, a path, a DataFrame or a `Corpus`.
        test: The corpus on which the best ten run, in the same forms.
        base: Files of extra untagged text, whose contexts join each word's own.
        max_contexts: The most contexts a word to take from `base`, as a seeded sample.
        objective: The measure to rank by. A second one marks a Pareto front.
        out: The run's folder, by default results/NAME. What is there is reused where it still holds, and archived
            before it is replaced.
        workers: How many Ray workers to use, by default one per CPU. 0 runs without Ray.
        ray_address: A Ray cluster to use in place of a private Ray.
        trials: How many settings a search tries.
        seed: The seed of the search and of all sampling.
        fresh: Whether to archive stored results and compute them again.
        language: The text's ISO code, by default the corpus's own.
        encoding: The encoding of the files, if it cannot be told from them.
        stopwords: A file of stop words, in place of the language's own.
        executor: From `open_executor`, so that several sweeps share one Ray.

    Returns:
        The finished run. Settings that failed are counted in `run.info["failed"]`.

    >>> run = sweep("p180", tune="sample-tune", test="sample-test", workers=0)
    >>> len(run.trials), run.selection.role[:3].tolist()
    (180, ['mfs', 'default', 'tuned'])
    """
    started = time.perf_counter()
    with ExitStack() as stack:
        own_executor = stack.enter_context(ExitStack())
        if executor is None:
            executor = own_executor.enter_context(open_executor(workers, ray_address))
        else:
            own_executor.callback(executor.clear)

        overrides = {"tune": tune, "test": test, "base": base, "objective": objective, "language": language}
        planned = load_experiment(experiment, trials=trials, seed=seed, **overrides)
        reading = Reading(planned.language, encoding, stopwords, planned.base, max_contexts, planned.seed)
        replaced = [role for role in ("tune", "test") if overrides[role] is not None]
        tuning = _read(planned, "tune", reading, replaced)
        testing = None if planned.test is None else _read(planned, "test", reading, replaced)
        _check(planned, tuning, testing)
        record = Record(planned, tuning, testing, started)
        folder = Path("results", planned.name) if out is None else Path(out)

        checkpoint = stack.enter_context(holding(folder, record.basis, record.identity, fresh))
        if _is_complete(folder):
            log.info("%s already holds this experiment's results. --fresh computes them again.", folder)
            return open_run(folder)
        executor.start()
        # Here, so that pandas loads while Ray starts.
        from sweep.store.publish import publish

        scheduler = Scheduler(
            planned.system,
            tuning.words,
            executor,
            planned.objectives,
            planned.seeds,
            checkpoint,
        )
        record.lap("reading")
        scores = _tune(planned, tuning, scheduler, folder)
        computed = scheduler.computed
        record.lap("tuning")
        entries = select(planned, scheduler, scores, testing and testing.words, executor)
        record.lap("testing")
        own_executor.close()
        publish(folder, record, scores, entries, computed)
        return open_run(folder)


def _read(experiment: Experiment, role: str, reading: Reading, replaced: Sequence[str]) -> TestedCorpus:
    try:
        return read_corpus(getattr(experiment, role), reading)
    except WsdError as error:
        if not replaced or role in replaced:
            raise
        raise WsdError(f"{error} {experiment.name} keeps its own corpus for --{role} unless you give one.") from error


def _n_settings(experiment: Experiment) -> int:
    return experiment.settings.trials if isinstance(experiment.settings, Search) else len(experiment.settings)


def _check(experiment: Experiment, tuning: TestedCorpus, testing: TestedCorpus | None) -> None:
    for corpus in filter(None, (tuning, testing)):
        for objective in experiment.objectives:
            corpus.check_scorable(objective)
    n_results = _n_settings(experiment) * (len(experiment.seeds) or 1) * len(tuning.words)
    if n_results > MOST_RESULTS:
        raise WsdError(
            f"{experiment.name} on {tuning.name} has {n_results:,} results (settings x seeds x words), "
            f"but the limit is {MOST_RESULTS:,}. Use fewer of one of them."
        )


def _is_complete(folder: Path) -> bool:
    files = (INFO, STUDY, *(f"{table}.parquet" for table in TABLES))
    return all((folder / name).exists() for name in files) and not open_run(folder).info["failed"]


def _tune(experiment: Experiment, corpus: TestedCorpus, scheduler: Scheduler, folder: Path) -> Scores:
    n_settings = _n_settings(experiment)
    log.info(
        "%s: %s settings on %d words of %s.",
        experiment.name,
        f"{n_settings:,}",
        len(corpus.words),
        corpus.name,
    )
    layout = "{percentage:3.0f}% |{bar:40}| {elapsed}, {remaining} left"
    with progress_bar(n_settings, bar_format=layout) as bar:
        if not isinstance(experiment.settings, Search):
            bar.total *= len(corpus.words) * (len(experiment.seeds) or 1)
            return scheduler.score(experiment.settings, bar.update)
        from sweep.engine.search import run_search
        from sweep.store.study import Journal
        from sweep.store.tables import trials_table

        journal = Journal(folder / STUDY, experiment, {"settings": n_settings})

        def report(batch: Scores) -> None:
            journal.extend(trials_table(experiment, "", batch))
            bar.update(len(batch.settings))

        return run_search(experiment, experiment.settings, scheduler, report)

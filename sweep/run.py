"""A sweep from start to finish: check, tune, select, write."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from sweep.engine.racing import Race
from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.engine.selection import Entry, choose, cross_validated, run_baselines, run_on_test
from sweep.engine.tasks import Executor
from sweep.executors import open_executor
from sweep.executors.local import InProcess
from sweep.spec.corpora import Reading, ScoredCorpus, read_corpus
from sweep.spec.experiment import Experiment, ExperimentSource, Search, load_experiment
from sweep.store.checkpoint import Checkpoint
from sweep.store.folder import CHECKPOINT, INFO, OURS, STUDY, Run, archive_files, holding, open_run
from sweep.store.record import Record
from wsd_core.errors import WsdError
from wsd_core.progress import progress_bar

log = logging.getLogger(__name__)

PROBES = 4
"""How many stored results of a user's system are computed again before the rest are trusted."""
MOST_RESULTS = 200_000_000
"""Settings x seeds x words. Each takes some 25 bytes of the driver's memory."""


def sweep(
    experiment: ExperimentSource,
    *,
    tune: Any = None,
    test: Any = None,
    base: str | Path | Sequence[str | Path] | None = None,
    max_contexts: int | None = None,
    objective: str | Callable[..., float] | Sequence[str | Callable[..., float]] | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    ray_address: str | None = None,
    trials: int | None = None,
    seed: int | None = None,
    race: bool | None = None,
    timeout: float | None = None,
    fresh: bool = False,
    language: str | None = None,
    encoding: str | None = None,
    stopwords: str | Path | None = None,
    analyser: str | None = None,
    executor: Executor | None = None,
) -> Run:
    """Run every setting of an experiment on its tuning corpus, and the best ten on its test corpus.

    Args:
        experiment: A bundled name, a TOML file, or a dict with a file's keys. Arguments that are given replace
            its entries.
        tune: The corpus on which every setting runs: a registered name, a path, a DataFrame or a `Corpus`.
        test: The corpus on which the best ten run, in the same forms, or a list of them.
        base: Files of extra untagged text, whose contexts join each word's own.
        max_contexts: The most contexts a word to take from `base`, as a seeded sample.
        objective: The measure to rank by: a name, `module:function` or a function. A second marks a Pareto front.
        out: The run's folder, by default results/NAME. What is there is reused where it still holds, and archived
            before it is replaced.
        workers: How many Ray workers to use, by default one per CPU. 0 runs without Ray.
        ray_address: A Ray cluster to use in place of a private Ray.
        trials: How many settings a search tries.
        seed: The seed of the search, the system, the split of a corpus that has none, and all sampling.
        race: Whether to drop weak settings after a few words.
        timeout: The seconds that one setting may take on one word.
        fresh: Whether to archive stored results and compute them again.
        language: The text's ISO code, by default the corpus's own.
        encoding: The encoding of the files, if it cannot be told from them.
        stopwords: A file of stop words, in place of the language's own.
        analyser: A spaCy pipeline, by name or folder, in place of the fast analyser.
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

        corpora = {"tune": tune, "test": test, "base": base, "language": language, "analyser": analyser}
        rules = {"objective": objective, "trials": trials, "seed": seed, "race": race, "timeout": timeout}
        planned = load_experiment(experiment, **corpora, **rules)
        folder = Path("results", planned.name) if out is None else Path(out)
        if fresh or not (folder / INFO).exists():
            executor.start(planned.rules)
        reading = Reading(
            planned.language, encoding, stopwords, planned.base, max_contexts, planned.rules.seed, planned.analyser
        )
        replaced = [role for role in ("tune", "test") if corpora[role] is not None]
        tuning = _read(planned, "tune", planned.tune, reading, replaced)
        tests = [_read(planned, "test", source, reading, replaced) for source in planned.tests]
        names = [corpus.name for corpus in tests]
        tests = [
            replace(one, name=f"{one.name} {n}") if names.count(one.name) > 1 else one for n, one in enumerate(tests, 1)
        ]
        _check(planned, tuning, tests)
        record = Record(planned, reading, tuning, tests, started)

        stack.enter_context(holding(folder, [file for corpus in (tuning, *tests) for file in corpus.files]))
        prober = Scheduler(planned.system, tuning.words, executor, planned.objectives, planned.rules)
        is_reusable = not fresh and _is_reusable(folder, record, prober)
        if is_reusable and _is_finished(folder, record):
            log.info("%s already holds this experiment's results. --fresh computes them again.", folder)
            return open_run(folder)
        if not is_reusable or (folder / INFO).exists():
            archive_files(folder, OURS, copied=[CHECKPOINT] if is_reusable else [])
        checkpoint = stack.enter_context(closing(Checkpoint(folder / CHECKPOINT)))
        checkpoint.begin(record.facts)
        # What the probes loaded will not be loaded again.
        checkpoint.note(prober.reads | {f"file:{file}" for file in record.named_files})
        executor.start(planned.rules)
        # Here, so that pandas loads while Ray starts.
        from sweep.store.publish import publish

        scores, entries, computed = _run(record, executor, checkpoint, folder)
        own_executor.close()
        publish(folder, record, scores, entries, computed)
        return open_run(folder)


def _read(experiment: Experiment, role: str, source: Any, reading: Reading, replaced: Sequence[str]) -> ScoredCorpus:
    try:
        return read_corpus(source, reading)
    except WsdError as error:
        if not replaced or role in replaced:
            raise
        raise WsdError(f"{error} {experiment.name} keeps its own corpus for --{role} unless you give one.") from error


def _check(experiment: Experiment, tuning: ScoredCorpus, tests: Sequence[ScoredCorpus]) -> None:
    for objective in experiment.objectives:
        if tuning.measure_for(objective) is not objective:
            raise WsdError(
                f"{tuning.name} has no training tags, so its {objective.name} would be 0 for every setting. "
                f"Use a clustering measure, such as --objective {tuning.official.name}."
            )
    for corpus in tests:
        if not corpus.has_training and not experiment.system.induces:
            raise WsdError(
                f"{corpus.name} has no training tags, and {experiment.system.name} cannot answer without any."
            )
    n_results = experiment.size * (len(experiment.rules.seeds) or 1) * len(tuning.words)
    if n_results > MOST_RESULTS:
        raise WsdError(
            f"{experiment.name} on {tuning.name} has {n_results:,} results (settings x seeds x words), "
            f"but the limit is {MOST_RESULTS:,}. Use fewer of one of them."
        )


def _is_reusable(folder: Path, record: Record, prober: Scheduler) -> bool:
    if not (folder / CHECKPOINT).exists():
        return False
    with closing(Checkpoint(folder / CHECKPOINT)) as stored:
        if change := stored.change(record.facts):
            log.info("The stored results are not reused, as %s has changed.", change)
            return False
        probes = stored.probes(PROBES) if record.has_users_code else []
    # Users' code can depend on what no record shows: a server, a compiled library, a child process.
    if probes and not prober.reproduces(probes):
        log.warning("The stored results are not reused: a sample of them came out differently when computed again.")
        return False
    return True


def _is_finished(folder: Path, record: Record) -> bool:
    try:
        run = open_run(folder)
    except WsdError:
        return False
    return run.info["identity"] == record.identity and not run.info["failed"] and run.is_whole()


def _run(record: Record, executor: Executor, checkpoint: Checkpoint, folder: Path) -> tuple[Scores, list[Entry], int]:
    """The tuning scores, the rows of the selection, and how many results were not recalled."""
    experiment, tuning = record.experiment, record.tune
    system, objectives, rules = experiment.system, experiment.objectives, experiment.rules
    measures = {corpus: [*objectives, corpus.official] for corpus in record.tests}
    log.info(
        "%s: %s settings on %d words of %s.", experiment.name, f"{experiment.size:,}", len(tuning.words), tuning.name
    )
    # First, since Ray is still starting.
    trivial = run_baselines(experiment, tuning, measures, InProcess())
    record.lap("reading")

    layout = "{percentage:3.0f}% |{bar:40}| {elapsed}, {remaining} left"
    with progress_bar(experiment.size * len(tuning.words) * (len(rules.seeds) or 1), bar_format=layout) as bar:
        tuner = Scheduler(system, tuning.words, executor, objectives, rules, checkpoint, bar.update)
        scores = _tune(record, tuner, folder)
    computed, chosen = tuner.computed, choose(experiment, tuner, scores)
    record.lap("tuning")

    entries = [] if record.tests else trivial + chosen
    for corpus in record.tests:
        tester = Scheduler(system, corpus.words, executor, measures[corpus], rules, checkpoint)
        tested = run_on_test(chosen, experiment.default, corpus, tester)
        if (shared := record.shared_words(corpus)) and len(tuning.words) > 1 and len(tested) > 1:
            tested[1] = cross_validated(experiment, tested[1], scores, shared, tester)
        entries += [entry for entry in trivial if entry.corpus is corpus] + tested
    record.lap("testing")
    return scores, entries, computed


def _tune(record: Record, scheduler: Scheduler, folder: Path) -> Scores:
    experiment = record.experiment
    if not isinstance(experiment.settings, Search):
        return (Race(experiment, scheduler).run if experiment.race else scheduler.score)(experiment.settings)
    from sweep.engine.search import run_search
    from sweep.store.study import LiveStudy

    return run_search(experiment, experiment.settings, scheduler, LiveStudy(folder / STUDY, record).add)

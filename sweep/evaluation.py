"""Evaluating one setting: the smallest sweep."""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sweep.engine.reads import inputs_among
from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.engine.selection import baselines
from sweep.executors.local import InProcess
from sweep.spec.corpora import Reading, ScoredCorpus, read_corpus
from sweep.spec.experiment import Rules
from sweep.spec.settings import Settings
from sweep.spec.systems import SystemSource, resolve_system
from sweep.spec.user_code import source_files
from sweep.store.folder import OURS, open_run
from sweep.store.predictions import prediction_columns, word_columns
from wsd_core.corpus.keys import KeyLine, write_key
from wsd_core.errors import WsdError
from wsd_core.evaluation.judge import Verdicts
from wsd_core.evaluation.measures import OF_CLUSTERS, SUPERVISED_RECALL
from wsd_core.evaluation.semeval import cluster_key
from wsd_core.files import writing
from wsd_core.stages import Setting, System

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    """One setting's results on one corpus, as `evaluate` gives them.

    Args:
        system: The system's name.
        corpus: The corpus's name.
        setting: Every parameter's value.
        seeds: The seeds over which the scores are averaged, if it is the setting of a run that had several.
    """

    system: str
    corpus: str
    setting: Setting
    seeds: tuple[int, ...]
    _scores: Scores
    _verdicts: Sequence[Sequence[Verdicts]]
    _corpus: ScoredCorpus
    _inputs: Sequence[Path]

    def __repr__(self) -> str:
        return f"<Evaluation of {self.system} on {self.corpus}: {self.scores}>"

    @cached_property
    def scores(self) -> dict[str, float]:
        """Precision, recall, coverage and their counts; for a system that induces senses, its clusters' too."""
        return _figures(self._scores)

    @cached_property
    def spreads(self) -> dict[str, float]:
        """Each score's standard deviation over `seeds`, if there are several."""
        found = {name: float(self._scores.spread(name)[0]) for name in self._scores.measures}
        return {name: value for name, value in found.items() if not math.isnan(value)}

    @cached_property
    def baselines(self) -> dict[str, dict[str, float]]:
        """The same scores for `mfs` and, where clusters are scored, for `one-cluster` and `random`."""
        measures = [measure for measure in self._scores.measures.values() if measure.needs != "nothing"]
        return {
            system.name: _figures(
                Scheduler(system, self._corpus.words, InProcess(), measures).score(Settings.of([system.setting({})]))
            )
            for system in baselines(measures)
            if self._corpus.has_training or system.induces
        }

    @cached_property
    def words(self) -> pd.DataFrame:
        return _frame(word_columns(self._scores, self._corpus.words))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return _frame(prediction_columns(self._verdicts, self._corpus.words))

    def write_answers(self, path: str | Path, *, force: bool = False) -> None:
        """In the official Senseval format. A file that is not our own earlier output is replaced only with `force`."""
        columns = prediction_columns(self._verdicts, self._corpus.words)
        rows = zip(*(columns[name] for name in ("word", "id", "answer", "weights")), strict=True)
        lines = [
            KeyLine(word, id_, tuple(labels), () if weights == [1] else tuple(weights))
            for word, id_, labels, weights in rows
            if labels
        ]
        if not lines:
            cause = (
                "it abstained throughout" if self._corpus.has_training else "there are no training tags to answer with"
            )
            raise WsdError(f"{self.system} gave no answer on {self.corpus}: {cause}. --clusters writes its clusters.")
        self._write(path, lines, force)

    def write_clusters(self, path: str | Path, *, force: bool = False) -> None:
        """As an answer file for the official SemEval scorers. `force` is as for `write_answers`."""
        if self.seeds[1:]:
            log.warning("%s has the clusters of seed %d alone, while the scores are means.", path, self.seeds[0])
        self._write(path, cluster_key(self._corpus.words, [by_seed[0] for by_seed in self._verdicts]), force)

    def _write(self, path: str | Path, lines: Iterable[KeyLine], force: bool) -> None:
        with writing(Path(path), inputs=self._inputs, force=force, renewable=True) as scratch:
            write_key(scratch, lines)


def _figures(scores: Scores) -> dict[str, float]:
    counts = {name: float(scores.cells[name].sum()) for name in ("correct", "attempted")}
    found = {name: float(values[0]) for name, values in scores.summary().items()} | counts
    return {name: value for name, value in found.items() if not math.isnan(value)} | {"total": int(scores.totals.sum())}


def _frame(columns: dict[str, Any]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns)


def evaluate(
    corpus: Any,
    system: SystemSource | None = None,
    setting: Mapping[str, object] | None = None,
    *,
    from_run: str | Path | None = None,
    base: str | Path | Sequence[str | Path] | None = None,
    max_contexts: int | None = None,
    min_contexts: int | None = None,
    seed: int | None = None,
    language: str | None = None,
    encoding: str | None = None,
    stopwords: str | Path | None = None,
    analyser: str | None = None,
) -> Evaluation:
    """Run one setting of a system on a corpus, in this process.

    Args:
        corpus: A registered name, a path, a DataFrame or a `Corpus`.
        system: A built-in name, `module:name`, a `System`, or a function from contexts to clusters. The default is
            HyperLex.
        setting: Values in place of the system's defaults, or of the tuned setting of `from_run`.
        from_run: A run's folder. Its system, tuned setting, seeds, base text, stop list and analyser are taken,
            except where an argument gives another.
        base: Files of extra untagged text, whose contexts join each word's own.
        max_contexts: The most contexts a word to take from `base`, as a seeded sample.
        min_contexts: A word with fewer gets one cluster, without a call to the system.
        seed: The seed of the system, of the split of a corpus that has none, and of all sampling.
        language: The text's ISO code, by default the corpus's own.
        encoding: The encoding of the files, if it cannot be told from them.
        stopwords: A file of stop words, in place of the language's own.
        analyser: A spaCy pipeline, by name or folder, in place of the fast analyser.

    Returns:
        The scores, overall and per word, and each instance's answer.

    >>> evaluate("sample-test", "mfs").scores["total"]
    66
    """
    resolved, values = resolve_setting(system, setting, from_run, seed=seed)
    files = [base] if isinstance(base, str | Path) else base
    given = {"language": language, "encoding": encoding, "stopwords": stopwords, "analyser": analyser}
    reading = resolve_reading(from_run, base=files or None, max_contexts=max_contexts, seed=seed, **given)
    read = read_corpus(corpus, reading)
    earlier = open_run(from_run).info["experiment"] if from_run else {}
    seeds = tuple(earlier.get("seeds", ())) if seed is None and "seed" not in (setting or {}) else ()
    rules = Rules(reading.seed, seeds, earlier.get("min_contexts", 0) if min_contexts is None else min_contexts)
    is_graded = read.official.graded or any(any(word.gold_weights) for word in read.words)
    measures = [*(one for one in OF_CLUSTERS if is_graded or not one.graded), SUPERVISED_RECALL]
    scheduler = Scheduler(resolved, read.words, InProcess(), measures if resolved.induces else (), rules)
    scores, (verdicts,) = scheduler.examine(Settings.of([values]))
    if failure := scores.failure(0):
        error = WsdError(f"{resolved.name} failed on {failure.message}")
        error.add_note(failure.traceback or "")
        raise error
    opened = [Path(name.removeprefix("file:")) for name in inputs_among(scheduler.reads) if name.startswith("file:")]
    inputs = [*read.files, *opened, *source_files(), *(Path(from_run, name) for name in OURS if from_run)]
    return Evaluation(resolved.name, read.name, values, seeds, scores, verdicts, read, inputs)


def resolve_reading(from_run: str | Path | None, **given: Any) -> Reading:
    """The fields of a `Reading` that are given and not None, and for the others those of the run, if there is one."""
    stored = {} if from_run is None else dict(open_run(from_run).info["reading"])
    if stored.get("stopwords") is not None:
        stored["stopwords"] = frozenset(stored["stopwords"])
    if given.get("base") is not None:
        stored["base_encoding"] = None
    elif missing := [file for file in stored.get("base", ()) if not Path(file).exists()]:
        raise WsdError(f"{from_run} was tuned with the base text {missing[0]}, which is gone. Name it with --base.")
    return Reading(**stored | {name: value for name, value in given.items() if value is not None})


def resolve_setting(
    system: SystemSource | None,
    setting: Mapping[str, object] | None,
    from_run: str | Path | None,
    default: str = "hyperlex",
    seed: int | None = None,
) -> tuple[System, Setting]:
    """The system's defaults, under a run's tuned setting, under `seed`, under `setting`.

    Text is read as the parameter's type.
    """
    tuned: Setting = {}
    folder = None
    if from_run is not None:
        run = open_run(from_run)
        tuned, experiment = run.tuned_setting, run.info["experiment"]
        # The very revision of the model that was tuned, where the setting leaves no doubt which that was.
        for recorded in run.info["provenance"]:
            tuned |= {name: pinned for name, pinned in recorded.items() if pinned.partition("@")[0] == tuned.get(name)}
        if system is None:
            system, folder = experiment["system"], experiment["folder"] and Path(experiment["folder"])
            if system is None:
                raise WsdError(f"{from_run} ran a system that was given as a Python object. Give it again.")
    resolved = resolve_system(system or default, folder)
    seeded = {"seed": seed} if seed is not None and "seed" in resolved.parameters else {}
    changes = {
        name: resolved.parameter(name, "--set").parsed(value) if isinstance(value, str) else value
        for name, value in (setting or {}).items()
    }
    return resolved, resolved.setting(resolved.setting(tuned, str(from_run)) | seeded | changes)

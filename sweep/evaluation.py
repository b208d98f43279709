"""Evaluating one setting: the smallest sweep."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sweep.engine.scheduler import Scheduler
from sweep.engine.scores import Scores
from sweep.executors.in_process import InProcess
from sweep.spec.corpora import Reading, read_corpus
from sweep.spec.settings import Settings
from sweep.spec.systems import SystemSource, resolve_system
from sweep.store.folder import open_run
from sweep.store.predictions import prediction_columns, word_columns
from wsd_core.corpus.contexts import Word
from wsd_core.corpus.keys import KeyLine, write_key
from wsd_core.errors import WsdError
from wsd_core.evaluation.judge import Verdicts
from wsd_core.evaluation.measures import OF_CLUSTERS, SUPERVISED_RECALL
from wsd_core.stages import Setting, System

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Evaluation:
    system: str
    corpus: str
    setting: Setting
    _scores: Scores
    _verdicts: Sequence[Sequence[Verdicts]]
    _words: Sequence[Word]

    def __repr__(self) -> str:
        return f"<Evaluation of {self.system} on {self.corpus}: {self.scores}>"

    @cached_property
    def scores(self) -> dict[str, float]:
        """Precision, recall, coverage and their counts; for a system that induces senses, its clusters' too."""
        counts = {name: float(self._scores.cells[name].sum()) for name in ("correct", "attempted")}
        figures = {name: float(values[0]) for name, values in self._scores.summary().items()}
        found = figures | counts | {"total": int(self._scores.totals.sum())}
        return {name: value for name, value in found.items() if not math.isnan(value)}

    @cached_property
    def words(self) -> pd.DataFrame:
        return _frame(word_columns(self._scores, self._words))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return _frame(prediction_columns(self._verdicts, self._words))

    def write_answers(self, path: str | Path) -> None:
        """In the official Senseval format."""
        columns = prediction_columns(self._verdicts, self._words)
        rows = zip(*(columns[name] for name in ("word", "id", "answer", "weights")), strict=True)
        write_key(
            Path(path),
            [
                KeyLine(word, id_, tuple(labels), () if weights == [1] else tuple(weights))
                for word, id_, labels, weights in rows
                if labels
            ],
        )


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
    seed: int = 0,
    language: str | None = None,
    encoding: str | None = None,
    stopwords: str | Path | None = None,
) -> Evaluation:
    """Run one setting of a system (default: HyperLex) on a corpus, in this process.

    Args:
        corpus: A registered name, a path, a DataFrame or a `Corpus`.
        system: A built-in name, `module:name`, a `System`, or a function from contexts to clusters.
        setting: Values in place of the system's defaults, or of the tuned setting of `from_run`.
        from_run: A run's folder, whose system and tuned setting to take.
        base: Files of extra untagged text, whose contexts join each word's own.
        max_contexts: The most contexts a word to take from `base`, as a seeded sample.
        seed: The seed of that sample.
        language: The text's ISO code, by default the corpus's own.
        encoding: The encoding of the files, if it cannot be told from them.
        stopwords: A file of stop words, in place of the language's own.

    Returns:
        The scores, overall and per word, and each instance's answer.

    >>> evaluate("sample-test", "mfs").scores["total"]
    66
    """
    resolved, values = resolve_setting(system, setting, from_run)
    files = [base] if isinstance(base, str | Path) else base or ()
    read = read_corpus(corpus, Reading(language, encoding, stopwords, files, max_contexts, seed))
    measures = [*(one for one in OF_CLUSTERS if not one.graded), SUPERVISED_RECALL] if resolved.induces else ()
    scores, (verdicts,) = Scheduler(resolved, read.words, InProcess(), measures).examine(Settings.of([values]))
    if scores.errors:
        raise WsdError(f"{resolved.name} failed on {scores.messages()[0]}")
    return Evaluation(resolved.name, read.name, values, scores, verdicts, read.words)


def resolve_setting(
    system: SystemSource | None,
    setting: Mapping[str, object] | None,
    from_run: str | Path | None,
    default: str = "hyperlex",
) -> tuple[System, Setting]:
    """The system's defaults, under a run's tuned setting, under `setting`. Text is read as the parameter's type."""
    tuned: Setting = {}
    folder = None
    if from_run is not None:
        run = open_run(from_run)
        tuned, experiment = run.tuned_setting, run.info["experiment"]
        if system is None:
            system, folder = experiment["system"], experiment["folder"] and Path(experiment["folder"])
            if system is None:
                raise WsdError(f"{from_run} ran a system that was given as a Python object. Give it again.")
    resolved = resolve_system(system or default, folder)
    changes = {
        name: resolved.parameter(name, "--set").parsed(value) if isinstance(value, str) else value
        for name, value in (setting or {}).items()
    }
    return resolved, resolved.setting(resolved.setting(tuned, str(from_run)) | changes)

"""Loading a corpus for scoring, and refusing one that cannot be scored."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from sweep.spec.provenance import data_digest
from wsd_core.corpus.contexts import Word, split_by_word
from wsd_core.corpus.datasets.catalogue import DATASETS
from wsd_core.corpus.datasets.load import load_corpus, read_stopwords
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError
from wsd_core.evaluation.measures import MEASURES, Measure
from wsd_core.text.language_check import check_language
from wsd_core.text.languages import analyser_signature, require_known
from wsd_core.text.pipelines import pipeline_signature, with_tokens
from wsd_core.text.tags import lemma_and_pos

log = logging.getLogger(__name__)


class Reading(NamedTuple):
    """How to read corpora, and the untagged text to add to them."""

    language: str | None = None
    encoding: str | None = None
    stopwords: str | Path | frozenset[str] | None = None
    """A file, or its words."""
    base: Sequence[str | Path] = ()
    max_contexts: int | None = None
    seed: int = 0
    analyser: str | None = None
    base_encoding: str | None = None
    """If it is not `encoding`, as where the base text is an earlier run's."""

    @property
    def stop_list(self) -> frozenset[str] | None:
        is_file = isinstance(self.stopwords, str | Path)
        return read_stopwords(self.stopwords, self.encoding) if is_file else self.stopwords  # type: ignore[arg-type, return-value]

    def load(self, source: Any) -> Corpus:
        """`source` is whatever `load_corpus` takes. The result's `files` include the stop list and the base text."""
        corpus = load_corpus(source, language=self.language, encoding=self.encoding, seed=self.seed)
        language = require_known(corpus.language)
        # A registered dataset names its own language, and the check would cost it a dictionary's loading.
        dataset = DATASETS.get(corpus.name.partition(":")[0])
        if dataset is None or dataset.language != language:
            unanalysed = [one.text for one in corpus.instances if one.lemmas is None and one.tokens is None]
            check_language(unanalysed, language, where=corpus.name)
        more = tuple(Path(file) for file in (self.stopwords, *self.base) if isinstance(file, str | Path))
        if more or self.stopwords is not None or language != corpus.language:
            stopwords = corpus.stopwords if self.stopwords is None else self.stop_list
            corpus = replace(corpus, language=language, stopwords=stopwords, files=corpus.files + more)
        if self.base:
            from wsd_core.extraction.base import with_base

            files, encoding = [Path(file) for file in self.base], self.base_encoding or self.encoding
            corpus = with_base(
                corpus, files, encoding=encoding, max_contexts=self.max_contexts, seed=self.seed, analyser=self.analyser
            )
        if self.analyser:
            corpus = replace(corpus, instances=with_tokens(corpus.instances, self.analyser, language))
        return corpus

    def described(self) -> dict[str, Any]:
        """For run.json. The stop words themselves are kept, so that their file may move."""
        stop_list = self.stop_list
        return self._replace(encoding=None, base_encoding=self.encoding)._asdict() | {
            "stopwords": None if stop_list is None else sorted(stop_list),
            "base": [str(Path(file).absolute()) for file in self.base],
        }


@dataclass(frozen=True, eq=False)
class ScoredCorpus:
    name: str
    words: list[Word]
    """Those that have test instances."""
    language: str
    analyser: str
    notes: tuple[str, ...]
    files: tuple[Path, ...]

    @property
    def has_training(self) -> bool:
        return any(word.training.senses for word in self.words)

    @property
    def official(self) -> Measure:
        """The measure in which its results are published, or else the one that suits it."""
        dataset = DATASETS.get(self.name.partition(":")[0])
        measure = MEASURES[dataset.measure if dataset else "recall"]
        return measure if self.has_training or measure.needs != "answers" else MEASURES["ari"]

    def measure_for(self, objective: Measure) -> Measure:
        """The objective, unless that needs training tags and there are none."""
        if not any(tags for word in self.words for tags in word.gold):
            raise WsdError(f"{self.name} has no tagged test instance, so no setting can be scored on it.")
        return objective if objective.needs != "answers" or self.has_training else self.official

    def shared_with(self, tuning: ScoredCorpus) -> dict[int, int]:
        """For each of its words whose test contexts are mostly a tuning word's too, that word's place in `tuning`."""
        places = {_lemma(word): place for place, word in enumerate(tuning.words)}
        places |= {word.contexts.word: place for place, word in enumerate(tuning.words)}
        found = {own: places.get(word.contexts.word, places.get(_lemma(word))) for own, word in enumerate(self.words)}
        return {
            own: place
            for own, place in found.items()
            if place is not None and _overlap(self.words[own], tuning.words[place]) > 0.5
        }

    def described(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "checksum": data_digest(self.words),
            "analyser": self.analyser,
            "words": len(self.words),
            "train": sum(word.contexts.n_train for word in self.words),
            "test": sum(word.contexts.n_test for word in self.words),
            "notes": self.notes,
        }


def _lemma(word: Word) -> str:
    return lemma_and_pos(word.contexts.word)[0]


def _overlap(word: Word, other: Word) -> float:
    tested = {one.text or one.lemmas for one in word.contexts.instances[word.contexts.test]}
    return len(tested & {one.text or one.lemmas for one in other.contexts.instances if one.split != "base"}) / len(
        tested
    )


def read_corpus(source: Any, reading: Reading) -> ScoredCorpus:
    corpus = reading.load(source)
    for note in corpus.notes:
        log.info("%s", note)
    words = [word for word in split_by_word(corpus) if word.contexts.n_test]
    if not words:
        raise WsdError(f"{corpus.name} has no test instance, so there is nothing to answer.")
    analyser = analyser_signature(corpus.language)
    if reading.analyser:
        analyser += f"+{pipeline_signature(reading.analyser, corpus.language)}"
    return ScoredCorpus(corpus.name, words, corpus.language, analyser, corpus.notes, corpus.files)

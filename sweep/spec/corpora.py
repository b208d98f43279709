"""Loading a corpus for scoring, and refusing one that cannot be scored."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sweep.spec.provenance import data_digest
from wsd_core.corpus.contexts import Word, split_by_word
from wsd_core.corpus.datasets.catalogue import DATASETS
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
from wsd_core.evaluation.measures import Measure
from wsd_core.text.language_check import check_language
from wsd_core.text.languages import analyser_signature, require_known

log = logging.getLogger(__name__)


class Reading(NamedTuple):
    """How to read corpora, and the untagged text to add to them."""

    language: str | None = None
    encoding: str | None = None
    stopwords: str | Path | None = None
    base: Sequence[str | Path] = ()
    max_contexts: int | None = None
    seed: int = 0


class TestedCorpus(NamedTuple):
    name: str
    words: list[Word]
    """Those that have test instances."""
    analyser: str
    notes: tuple[str, ...]

    def check_scorable(self, objective: Measure) -> None:
        if not any(tags for word in self.words for tags in word.gold):
            raise WsdError(f"{self.name} has no tagged test instance, so no setting can be scored on it.")
        if objective.needs == "answers" and not any(word.training.senses for word in self.words):
            raise WsdError(
                f"{self.name} has no training tags, so its {objective.name} would be 0 for every setting. "
                "Use a clustering measure, such as --objective ari."
            )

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


def read_corpus(source: Any, reading: Reading) -> TestedCorpus:
    stopwords = None if reading.stopwords is None else Path(reading.stopwords)
    # The seed is left out: a split that we make must be the same for runs that are to be compared.
    corpus = load_corpus(source, language=reading.language, encoding=reading.encoding, stopwords=stopwords)
    require_known(corpus.language)
    # A registered dataset names its own language, and the check would cost it a dictionary's loading.
    dataset = DATASETS.get(corpus.name.partition(":")[0])
    if dataset is None or dataset.language != corpus.language:
        unanalysed = [one.text for one in corpus.instances if one.lemmas is None and one.tokens is None]
        check_language(unanalysed, corpus.language, where=corpus.name)
    if reading.base:
        from wsd_core.extraction.base import with_base

        files = [Path(file) for file in reading.base]
        corpus = with_base(
            corpus, files, encoding=reading.encoding, max_contexts=reading.max_contexts, seed=reading.seed
        )
    for note in corpus.notes:
        log.info("%s", note)
    words = [word for word in split_by_word(corpus) if word.contexts.n_test]
    if not words:
        raise WsdError(f"{corpus.name} has no test instance, so there is nothing to answer.")
    return TestedCorpus(corpus.name, words, analyser_signature(corpus.language), corpus.notes)

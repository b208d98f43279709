"""Extra untagged text for a corpus: the rest of the paper's base corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wsd_core.corpus.model import Corpus
from wsd_core.extraction.find import search_sources
from wsd_core.extraction.sources import read_sources
from wsd_core.text.language_check import check_language


def with_base(
    corpus: Corpus,
    sources: Sequence[Path],
    *,
    encoding: str | None = None,
    max_contexts: int | None = None,
    seed: int = 0,
) -> Corpus:
    """The corpus, and a context for each paragraph of `sources` and each target word that it holds.

    A word gains at most `max_contexts`, a seeded sample. The corpus's notes say how many each word gained.
    """
    if not sources:
        return corpus
    words = sorted({instance.word for instance in corpus.instances})
    opened = read_sources(sources, encoding, words=words)
    found = search_sources(opened, words, corpus.language, max_contexts=max_contexts, seed=seed, distinct=True)
    added = [
        # A file may hold any number of documents, so one sense per discourse must not take it for one.
        instance._replace(
            id=f"base.{word.replace(' ', '_')}.{number}",
            senses=(),
            document=None if instance.document == source else instance.document,
        )
        for word, occurrences in found.occurrences.items()
        for number, (instance, source, _) in enumerate(occurrences, 1)
    ]
    check_language([instance.text for instance in added], corpus.language, where="The base text")
    gains = ", ".join(
        f"{word} {len(kept):,}" + (f" of {found.seen[word]:,}" if len(kept) < found.seen[word] else "")
        for word, kept in found.occurrences.items()
    )
    note = f"The base text adds {len(added):,} contexts to {corpus.name}: {gains}."
    return replace(corpus, instances=(*corpus.instances, *added), notes=(*corpus.notes, note))

"""Extra untagged text for a corpus: the rest of the paper's base corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wsd_core.corpus.model import Corpus
from wsd_core.extraction.find import search_sources
from wsd_core.extraction.sources import read_sources
from wsd_core.text.language_check import check_language
from wsd_core.text.tags import lemma_and_pos


def with_base(
    corpus: Corpus,
    sources: Sequence[Path],
    *,
    encoding: str | None = None,
    max_contexts: int | None = None,
    seed: int = 0,
    analyser: str | None = None,
) -> Corpus:
    """The corpus, and a context for each paragraph of `sources` and each target word that it holds.

    A word gains at most `max_contexts`, a seeded sample. The corpus's notes say how many each word gained.
    """
    if not sources:
        return corpus
    # In a corpus, the end of `line-n` is always a part of speech.
    names = {
        word: ".".join(filter(None, lemma_and_pos(word))) for word in sorted({one.word for one in corpus.instances})
    }
    found = search_sources(
        read_sources(sources, encoding),
        list(names.values()),
        corpus.language,
        max_contexts=max_contexts,
        seed=seed,
        analyser=analyser,
        distinct=True,
    )
    added = [
        # A file may hold any number of documents, so one sense per discourse must not take it for one.
        instance._replace(
            id=f"base.{word.replace(' ', '_')}.{number}",
            word=word,
            senses=(),
            weights=(),
            document=None if instance.document == source else instance.document,
        )
        for word, name in names.items()
        for number, (instance, source, _) in enumerate(found.occurrences[name], 1)
    ]
    check_language([instance.text for instance in added], corpus.language, where="The base text")
    gains = ", ".join(
        f"{word} {len(kept):,}" + (f" of {found.seen[name]:,}" if len(kept) < found.seen[name] else "")
        for word, name in names.items()
        for kept in [found.occurrences[name]]
    )
    note = f"The base text adds {len(added):,} contexts to {corpus.name}: {gains}."
    files = (*corpus.files, *map(Path, sources))
    return replace(corpus, instances=(*corpus.instances, *added), notes=(*corpus.notes, note), files=files)

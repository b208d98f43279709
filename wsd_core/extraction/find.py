"""Every occurrence of some words in a user's files."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wsd_core.errors import WsdError, alternatives
from wsd_core.extraction.inflection import inflected_forms
from wsd_core.extraction.search import Occurrence, Search
from wsd_core.extraction.sources import Marked, Text, read_sources
from wsd_core.text.languages import require_known

__all__ = ["Found", "Occurrence", "find_occurrences", "search_sources"]


class Found(NamedTuple):
    """Each field has an entry for every word, in the order asked for, even one that never occurs."""

    occurrences: dict[str, list[Occurrence]]
    """In input order."""
    forms: dict[str, dict[str, int]]
    """How often each form was matched, commonest first, before sampling."""
    seen: dict[str, int]
    """The number of occurrences before sampling."""


def find_occurrences(
    sources: Sequence[Path],
    words: Sequence[str],
    *,
    language: str = "en",
    encoding: str | None = None,
    forms: Mapping[str, Sequence[str]] | None = None,
    text_column: str = "text",
    max_contexts: int | None = None,
    seed: int = 0,
) -> Found:
    """Find the words' inflected forms, in one pass, each with its paragraph as context.

    A source is a file, a folder, or `-` for standard input. Where a file names each record's target word,
    every record is one occurrence, and no `words` means all of those. `forms` replaces the forms of the words
    that it names. Of a word with more than `max_contexts` occurrences, a seeded sample is kept.
    """
    opened: Iterable[Text | Marked] = read_sources(sources, encoding, text_column, words)
    if not words:
        opened = marked = [_marked(source) for source in opened]
        words = list(dict.fromkeys(instance.word for source in marked for instance in source.instances))
    return search_sources(opened, words, language, forms=forms, max_contexts=max_contexts, seed=seed)


def search_sources(
    sources: Iterable[Text | Marked],
    words: Sequence[str],
    language: str,
    *,
    forms: Mapping[str, Sequence[str]] | None = None,
    max_contexts: int | None = None,
    seed: int = 0,
    distinct: bool = False,
) -> Found:
    """`find_occurrences` on open sources. With `distinct`, a paragraph counts once for a word."""
    require_known(language)
    if max_contexts is not None and max_contexts < 1:
        raise WsdError(f"--max-contexts is {max_contexts}, but it must be at least 1.")
    wanted = _forms(words, forms or {}, language)
    search = Search(wanted, language, max_contexts=max_contexts, seed=seed, distinct=distinct)
    for source in sources:
        search.read(source)
    return Found(
        occurrences={word: sample.items() for word, sample in search.samples.items()},
        forms={word: dict(sorted(counts.items(), key=_commonest)) for word, counts in search.counts.items()},
        seen={word: sample.seen for word, sample in search.samples.items()},
    )


def _commonest(item: tuple[str, int]) -> tuple[int, str]:
    return -item[1], item[0]


def _marked(source: Text | Marked) -> Marked:
    if isinstance(source, Text):
        raise WsdError(f"{source.source}: names no target word. Say which to look for with --word.")
    return source


def _forms(words: Sequence[str], given: Mapping[str, Sequence[str]], language: str) -> dict[str, list[str]]:
    for word, spellings in given.items():
        if word not in words:
            raise WsdError(f"Forms are given for {word}, which is not looked for. {alternatives(word, words)}")
        if isinstance(spellings, str) or not spellings:
            raise WsdError(f"The forms of {word} are {spellings!r}. Give a list of at least one.")
    for spelling in (*words, *(form for spellings in given.values() for form in spellings)):
        if not any(map(str.isalnum, spelling)):
            raise WsdError(f"Cannot look for {spelling!r}, which has no letter. Give a word.")
    inflected = inflected_forms([word for word in words if word not in given], language)
    return {word: list(given[word]) if word in given else inflected[word] for word in words}

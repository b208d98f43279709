"""Every occurrence of some words in a user's files, found in one pass."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError, alternatives
from wsd_core.extraction.matcher import Matcher, code_points
from wsd_core.extraction.paragraphs import Block, reach
from wsd_core.extraction.sources import Marked, Text, read_sources
from wsd_core.garbage import collector_paused
from wsd_core.text.inflection import inflected_forms
from wsd_core.text.languages import require_known
from wsd_core.text.spelling import folded
from wsd_core.text.tags import lemma_and_pos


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

    Args:
        sources: Files, folders, or `-` for standard input. Where a file names each record's target word,
            every record is one occurrence.
        words: Words or phrases, such as `bank`, `bank.n` or `interest rate`. If there are none, all the target
            words that the files name are taken.
        language: The text's ISO code.
        encoding: The files' encoding, if it is not to be detected.
        forms: For some of the words, the spellings to look for in place of the dictionary's.
        text_column: The column that holds a table's text.
        max_contexts: Of a word with more occurrences, a sample of this size is kept.
        seed: Decides that sample.

    Returns:
        Per word, its `occurrences`, the count of each of its `forms`, and the number `seen` before sampling.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "notes.txt").write_text("Two banks closed.\\nWe sat on the bank.\\n")
    ...     found = find_occurrences([Path(folder)], ["bank"])
    >>> [(line, instance.text) for instance, _, line in found.occurrences["bank"]]
    [(1, 'Two banks closed.'), (2, 'We sat on the bank.')]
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
    inflected = inflected_forms([word for word in words if word not in given], language, literal=True)
    return {
        word: list(given[word]) if word in given else [form for form, uses in inflected[word].items() if uses is None]
        for word in words
    }


class Occurrence(NamedTuple):
    instance: Instance
    source: str
    line: int
    """Counted from 1. In a table or a tagged corpus, the number of the record."""


class Search:
    """With `distinct`, a paragraph counts once for a word, however often it holds it."""

    def __init__(
        self,
        forms: Mapping[str, Sequence[str]],
        language: str,
        *,
        max_contexts: int | None,
        seed: int,
        distinct: bool = False,
    ) -> None:
        self._language, self._distinct = language, distinct
        self._matcher = Matcher(forms, language)
        self._spellings = {folded(form, language): form for _, form in self._matcher.forms}
        self._ids: Counter[tuple[str, str]] = Counter()
        self._id_stems = {word: "_".join(word.split()) for word in forms}
        self.samples = {word: Reservoir[Occurrence](max_contexts, f"{seed} {word}") for word in forms}
        self.counts: dict[str, dict[str, int]] = {word: defaultdict(int) for word in forms}

    def read(self, source: Text | Marked) -> None:
        if isinstance(source, Marked):
            self._read_marked(source)
        else:
            with collector_paused():
                self._read_text(source)

    def _read_text(self, source: Text) -> None:
        name, blocks, documents = source
        forms, samples, counts = self._matcher.forms, self.samples, self.counts
        covered: dict[str, int] = {}
        for block in blocks:
            for form, line, left, right, start, end in self._hits(block):
                word, spelling = forms[form]
                if self._distinct:
                    if block.offset + start < covered.get(word, 0):
                        continue
                    covered[word] = block.offset + reach(left, right, end)
                counts[word][spelling] += 1
                sample = samples[word]
                if sample.wants_next():
                    text, origin = block.context(left, right, start, end)
                    head = (start - origin, end - origin)
                    document = name if documents is None else documents[line - 1]
                    id_ = f"{self._id_stems[word]}.{sample.seen}"
                    sample.add(Occurrence(Instance(id_, word, text, "base", (), head, document), name, line))

    def _hits(self, block: Block) -> Iterator[tuple[int, ...]]:
        """Each match's form, line, paragraph and span."""
        form, start, end = self._matcher.find(block.text, block.codes)
        left, right = block.paragraphs(start)
        is_hit = (start >= block.own.start) & (start < block.own.stop) & (end <= right)
        columns = (form, block.lines(start), left, right, start, end)
        return zip(*(column[is_hit].tolist() for column in columns), strict=True)

    def _read_marked(self, source: Marked) -> None:
        rows: dict[str, list[int]] = {}
        for row, instance in enumerate(source.instances):
            rows.setdefault(instance.word, []).append(row)
        for word, sample in self.samples.items():
            names = [word] if word in rows else [name for name in rows if self._is_same(name, word)]
            own = sorted(row for name in names for row in rows[name])
            if self._distinct:
                own = sorted({source.instances[row].text or row: row for row in reversed(own)}.values())
            for row in own:
                instance = self._adopted(source.instances[row], word)
                if sample.wants_next():
                    sample.add(Occurrence(instance, source.source, row + 1))

    def _is_same(self, one: str, other: str) -> bool:
        """`bank` is `Bank` and `bank.n`, but `bank.v` is not `bank.n`."""
        both = lemma_and_pos(one), lemma_and_pos(other)
        spellings = {folded(lemma, self._language).replace("_", " ") for lemma, _ in both}
        return len(spellings) == 1 and len({pos for _, pos in both if pos}) <= 1

    def _adopted(self, instance: Instance, word: str) -> Instance:
        """A marked instance as an occurrence of `word`: counted, with a head if one can be found."""
        head = instance.head
        if head is None:
            matches = zip(*self._matcher.find(instance.text, code_points(instance.text)), strict=True)
            own = ((int(start), int(end)) for form, start, end in matches if self._matcher.forms[form][0] == word)
            head = next(own, None)
        if head is not None:
            spelling = folded(instance.text[head[0] : head[1]], self._language)
            self.counts[word][self._spellings.get(spelling, spelling)] += 1
        # Two tables may both number their rows from 1.
        self._ids[word, instance.id] += 1
        repeat = self._ids[word, instance.id]
        name = instance.id if repeat == 1 else f"{instance.id}#{repeat}"
        return instance._replace(id=name, word=word, split="base", head=head)


class Reservoir[Item]:
    """Vitter's algorithm R, in two steps, so that an item that is not wanted need never be built."""

    def __init__(self, size: int | None, seed: str) -> None:
        self.seen = 0
        self._size, self._random = size, Random(seed).random
        self._kept: dict[int, Item] = {}
        self._slot = 0

    def wants_next(self) -> bool:
        """Count one more item. If the answer is yes, `add` it."""
        self.seen += 1
        if self._size is None or self.seen <= self._size:
            self._slot = self.seen - 1
            return True
        self._slot = int(self._random() * self.seen)
        return self._kept.pop(self._slot, None) is not None

    def add(self, item: Item) -> None:
        self._kept[self._slot] = item

    def items(self) -> list[Item]:
        """In the order in which they came."""
        return list(self._kept.values())

"""Every occurrence of some words in a user's files, found in one pass."""

import io
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched, count, groupby, repeat
from pathlib import Path
from random import Random
from typing import NamedTuple

from wsd_core.corpus.formats.columns import Columns
from wsd_core.corpus.formats.reading import Passage
from wsd_core.corpus.model import Instance, records
from wsd_core.errors import WsdError
from wsd_core.extraction.mending import MOVED_LINE_END, Mender
from wsd_core.extraction.paragraphs import Block, Paragraph, blocks, paragraphs, reach
from wsd_core.extraction.sources import Marked, Opened, Text, read_sources
from wsd_core.extraction.wanted import Wanted
from wsd_core.garbage import collector_paused
from wsd_core.text.inflection import named_word
from wsd_core.text.languages import SEGMENTERS, require_known
from wsd_core.text.pipelines import pipeline_name, with_tokens
from wsd_core.text.spelling import folded

_PASSAGES_AT_ONCE = 2048


class Occurrence(NamedTuple):
    instance: Instance
    """Its `columns` hold the row's other columns or the document's attributes, `file`, and perhaps `folder`."""
    source: str
    line: int
    """Counted from 1. In a table or a tagged corpus, the number of the record."""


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
    analyser: str | None = None,
    literal: bool = False,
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
        analyser: A spaCy pipeline's name or folder, or `spacy` for the language's installed one. It then decides
            each match's lemma and part of speech, and gives the instances their `tokens`.
        literal: Match spellings in the text as it stands: mend no broken word, and ask for no part of speech.

    Returns:
        Per word, its `occurrences`, the count of each of its `forms`, and the number `seen` before sampling.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "notes.txt").write_text("Two banks closed.\\nWe sat on the bank.\\n")
    ...     found = find_occurrences([Path(folder)], ["bank"])
    >>> [(line, instance.text) for instance, _, line in found.occurrences["bank"]]
    [(1, 'Two banks closed.'), (2, 'We sat on the bank.')]
    """
    opened: Iterable[Opened] = read_sources(sources, encoding, text_column, only_marked=not words)
    if not words:
        opened = marked = [source for source in opened if isinstance(source, Marked)]
        usual = usual_spellings((one.word for source in marked for one in source.instances), language)
        words = list(dict.fromkeys(usual.values()))
    return search_sources(
        opened, words, language, forms=forms, max_contexts=max_contexts, seed=seed, analyser=analyser, literal=literal
    )


def search_sources(
    sources: Iterable[Opened],
    words: Sequence[str],
    language: str,
    *,
    forms: Mapping[str, Sequence[str]] | None = None,
    max_contexts: int | None = None,
    seed: int = 0,
    analyser: str | None = None,
    literal: bool = False,
    distinct: bool = False,
) -> Found:
    """`find_occurrences` on open sources. With `distinct`, a paragraph counts once for a word."""
    language = require_known(language)
    if max_contexts is not None and max_contexts < 1:
        raise WsdError(f"--max-contexts is {max_contexts}, but it must be at least 1.")
    wanted = Wanted(words, forms or {}, language, literal)
    samples = {word: _Reservoir[Occurrence](max_contexts, f"{seed} {word}") for word in wanted.words}
    search = _Search(wanted, samples, analyser and pipeline_name(analyser, language), literal, distinct)
    for source in sources:
        search.read(source)
    return Found(
        occurrences={word: search.occurrences(word) for word in samples},
        forms={word: dict(sorted(counts.items(), key=_commonest)) for word, counts in search.counts.items()},
        seen={word: sample.seen for word, sample in samples.items()},
    )


def usual_spellings(words: Iterable[str], language: str) -> dict[str, str]:
    """For each target word, the commonest of those that differ from it only in case. German tells Essen from essen."""
    counts, language = Counter(words), require_known(language)
    keys = {word: (folded(word, language), language == "de" and word[:1].islower()) for word in counts}
    usual = {keys[word]: word for word in sorted(counts, key=lambda word: (counts[word], word))}
    return {word: usual[key] for word, key in keys.items()}


def _commonest(item: tuple[str, int]) -> tuple[int, str]:
    return -item[1], item[0]


class _Search:
    def __init__(
        self,
        wanted: Wanted,
        samples: dict[str, _Reservoir[Occurrence]],
        analyser: str | None,
        literal: bool,
        distinct: bool,
    ) -> None:
        self._wanted, self._samples, self._language = wanted, samples, wanted.language
        self._analyser, self._distinct = analyser, distinct
        self._spellings = {folded(form.spelling, self._language): form.spelling for form in wanted.forms}
        self._mend = None if literal else Mender(self._language, self._spellings)
        self._ids: dict[str, dict[str, int]] = defaultdict(dict)
        self._origin: Columns = ()
        self._id_stems = {word: "_".join(word.split()) for word in samples}
        self.counts: dict[str, dict[str, int]] = {word: defaultdict(int) for word in samples}

    def occurrences(self, word: str) -> list[Occurrence]:
        kept = self._samples[word].items()
        if not self._analyser:
            return kept
        instances = with_tokens([one.instance for one in kept], self._analyser, self._language)
        return [one._replace(instance=instance) for one, instance in zip(kept, instances, strict=True)]

    def read(self, source: Opened) -> None:
        name, has_spaces = source.source, self._language not in SEGMENTERS
        self._origin = source.origin
        is_by_spelling = has_spaces and not self._analyser
        if isinstance(source, Marked):
            self._read_marked(source)
        elif isinstance(source, Text) and is_by_spelling:
            self._read_blocks(name, blocks(source.stream, self._mend))
        elif isinstance(source, Text):
            self._read_tokens(name, paragraphs(source.stream, self._mend, has_spaces=has_spaces))
        else:
            for is_tagged, group in groupby(source.passages, lambda passage: passage.tokens is not None):
                if is_tagged or not is_by_spelling:
                    self._read_tokens(name, (Paragraph(self._one_line(one), *one[1:]) for one in group))
                    continue
                for batch in batched(group, _PASSAGES_AT_ONCE, strict=False):
                    lines = io.StringIO("\n".join(map(self._one_line, batch)))
                    self._read_blocks(name, blocks(lines, is_wrapped=False), batch)

    def _one_line(self, passage: Passage | Instance) -> str:
        """Tokens are spans of the text, which must then stay as it is."""
        if passage.tokens is not None:
            return passage.text
        text = self._mend(passage.text) if self._mend else passage.text
        return text.replace("\n", " ").replace(MOVED_LINE_END, " ")

    @collector_paused()
    def _read_blocks(self, name: str, blocks: Iterator[Block], passages: Sequence[Passage] = ()) -> None:
        """Search by spelling. If there are `passages`, each line is one of them."""
        wanted, samples, counts = self._wanted, self._samples, self.counts
        forms = [(form.word, form.name, form if form.uses or form.particle else None) for form in wanted.forms]
        document: str | None = name
        columns = self._origin
        covered: dict[str, int] = {}
        for block in blocks:
            for form, line, left, right, start, end in self._matches(block):
                word, spelling, doubtful = forms[form]
                if doubtful:
                    text, origin = block.context(left, right, start, end)
                    if not wanted.fits(doubtful, text, start - origin, end - origin):
                        continue
                if self._distinct:
                    if block.offset + start < covered.get(word, 0):
                        continue
                    covered[word] = block.offset + reach(left, right, end)
                counts[word][spelling] += 1
                sample = samples[word]
                if sample.wants_next():
                    text, origin = block.context(left, right, start, end)
                    if passages:
                        _, line, _, document, own = passages[line - 1]
                        document = document or name
                        columns = _with_origin(own, self._origin)
                    id_, head = f"{self._id_stems[word]}.{sample.seen}", (start - origin, end - origin)
                    instance = Instance(id_, word, text, "base", (), head, document, None, None, columns)
                    sample.add(Occurrence(instance, name, line))

    def _matches(self, block: Block) -> Iterator[tuple[int, ...]]:
        """Each match's form, line, paragraph and span."""
        form, start, end = self._wanted.matcher.find(block.text, block.codes)
        left, right = block.paragraphs(start)
        is_hit = (start >= block.own.start) & (start < block.own.stop) & (end <= right)
        columns = (form, block.lines(start), left, right, start, end)
        return zip(*(column[is_hit].tolist() for column in columns), strict=True)

    def _read_tokens(self, name: str, paragraphs: Iterable[Paragraph]) -> None:
        """Search by lemmas and tags: the file's own, the analyser's or a segmenter's."""
        if self._analyser:
            likely = [
                one
                for one in paragraphs
                if self._wanted.may_be_in(one.text) or (one.tokens and self._wanted.hits(one.text, one.tokens))
            ]
            paragraphs = with_tokens(likely, self._analyser, self._language)
        for text, line, tokens, document, columns, breaks in paragraphs:
            hits = self._wanted.hits(text, tokens)
            if self._distinct:
                hits = list({hit.form.word: hit for hit in reversed(hits)}.values())
            for form, start, end in hits:
                sample = self._samples[form.word]
                self._count(form.word, form.name)
                if sample.wants_next():
                    id_, own = f"{self._id_stems[form.word]}.{sample.seen}", _with_origin(columns, self._origin)
                    instance = Instance(
                        id_, form.word, text, "base", (), (start, end), document or name, None, tokens, own
                    )
                    sample.add(Occurrence(instance, name, line + bisect_right(breaks, start)))

    def _count(self, word: str, spelling: str, times: int = 1) -> None:
        spelling = folded(spelling, self._language)
        self.counts[word][self._spellings.get(spelling, spelling)] += times

    def _read_marked(self, source: Marked) -> None:
        rows: dict[str, list[int]] = defaultdict(list)
        for row, instance in enumerate(source.instances):
            rows[instance.word].append(row)
        spare, usual = [name for name in rows if name not in self._samples], usual_spellings(rows, self._language)
        for word, sample in self._samples.items():
            if word in rows:
                # A spelling that is itself looked for keeps its rows.
                names = [word, *(name for name in spare if usual[name] == usual[word])]
            else:
                names = [name for name in rows if self._is_same(name, word)]
            own = sorted([row for name in names for row in rows[name]])
            if self._distinct:
                own = sorted({source.instances[row].text or row: row for row in reversed(own)}.values())
            self._adopt(source, own, word, sample)

    def _is_same(self, one: str, other: str) -> bool:
        """`bank` is `Bank` and `bank.n`, but `bank.v` is not `bank.n`."""
        both = named_word(one, self._language), named_word(other, self._language)
        spellings = {folded(lemma, self._language).replace("_", " ") for lemma, _ in both}
        return len(spellings) == 1 and len({pos for _, pos in both if pos}) <= 1

    def _adopt(self, source: Marked, rows: list[int], word: str, sample: _Reservoir[Occurrence]) -> None:
        """Take marked instances as occurrences of `word`: counted, with a head if one can be found."""
        if not rows:
            return
        name, taken = source.source, self._ids[word]
        own = [self._located(one, word) if one.head is None else one for one in map(source.instances.__getitem__, rows)]
        ids, _, texts, _, senses, heads, documents, lemmas, tokens, columns, weights = zip(*own, strict=True)
        spellings = Counter([text[head[0] : head[1]] for text, head in zip(texts, heads, strict=True) if head])
        for spelling, times in spellings.items():
            self._count(word, spelling, times)
        distinct = []
        for id_ in ids:
            # Two tables may both number their rows from 1.
            taken[id_] = times = taken.get(id_, 0) + 1
            distinct.append(id_ if times == 1 else f"{id_}#{times}")
        facts = [_with_origin(one, source.origin) if one else source.origin for one in columns]
        fields = distinct, repeat(word), texts, repeat("base"), senses, heads, documents, lemmas, tokens, facts, weights
        sample.extend(records(Occurrence, records(Instance, *fields), repeat(name), [row + 1 for row in rows]))

    def _located(self, instance: Instance, word: str) -> Instance:
        for reading in dict.fromkeys((instance.text, self._one_line(instance))):
            if own := [hit for hit in self._wanted.hits(reading, instance.tokens) if hit.form.word == word]:
                return instance._replace(text=reading, head=(own[0].start, own[0].end))
        return instance


def _with_origin(columns: Columns, origin: Columns) -> Columns:
    """A file's own column of the same name is kept."""
    if not columns:
        return origin
    own = dict(columns)
    return (*columns, *[column for column in origin if column[0] not in own])


class _Reservoir[Item]:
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

    def extend(self, items: Sequence[Item]) -> None:
        fitting = len(items) if self._size is None else min(len(items), max(0, self._size - self.seen))
        self._kept.update(zip(count(self.seen), items[:fitting]))
        self.seen += fitting
        for item in items[fitting:]:
            if self.wants_next():
                self.add(item)

    def items(self) -> list[Item]:
        """In the order in which they came."""
        return list(self._kept.values())

"""One pass over the sources, gathering the occurrences of many words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.corpus.model import Instance, lemma_and_pos
from wsd_core.extraction.matcher import Matcher, code_points
from wsd_core.extraction.paragraphs import LONGEST_PARAGRAPH, WINDOW, Block
from wsd_core.extraction.sampling import Reservoir
from wsd_core.extraction.sources import Marked, Text
from wsd_core.text.spelling import folded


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
        self._words = list(forms)
        self._matcher = Matcher(forms, language)
        self._word_of = np.array([self._words.index(word) for word, _ in self._matcher.forms], np.int64)
        self._spellings = {folded(form, language): form for _, form in self._matcher.forms}
        self._ids: Counter[tuple[str, str]] = Counter()
        self.samples = {word: Reservoir[Occurrence](max_contexts, seed, word) for word in forms}
        self.counts: dict[str, Counter[str]] = {word: Counter() for word in forms}

    def read(self, source: Text | Marked) -> None:
        if isinstance(source, Marked):
            self._read_marked(source)
            return
        covered = [0] * len(self._words)
        for block in source.blocks:
            self._read_block(source, block, covered)

    def _read_block(self, source: Text, block: Block, covered: list[int]) -> None:
        form, start, end = self._matcher.find(block.text, block.codes)
        left, right = block.paragraphs(start)
        hits = np.flatnonzero((start >= block.own.start) & (start < block.own.stop) & (end <= right))
        hits = hits[np.argsort(start[hits], kind="stable")]
        if self._distinct:
            reach = np.where(right - left > LONGEST_PARAGRAPH, np.minimum(right, end + 2 * WINDOW), right)
            spans = np.stack([self._word_of[form], block.offset + start, block.offset + reach], axis=1)
            hits = hits[_uncovered(spans[hits], covered)]
        for number, count in Counter(form[hits].tolist()).items():
            word, spelling = self._matcher.forms[number]
            self.counts[word][spelling] += count

        columns = np.stack([left, right, start, end, block.lines(start)], axis=1)[hits]
        word_of_hit = self._word_of[form[hits]]
        for number in set(word_of_hit.tolist()):
            self._keep(self._words[number], source, block, columns[word_of_hit == number])

    def _keep(self, word: str, source: Text, block: Block, hits: Ints) -> None:
        sample, stem = self.samples[word], "_".join(word.split())
        first = sample.seen + 1
        chosen = sample.offer(len(hits))
        name, _, documents = source
        occurrences = []
        for hit, (left, right, start, end, line) in zip(chosen.tolist(), hits[chosen].tolist(), strict=True):
            text, origin = block.context(left, right, start, end)
            document = name if documents is None else documents[line - 1]
            head = (start - origin, end - origin)
            instance = Instance(f"{stem}.{first + hit}", word, text, "base", (), head, document)
            occurrences.append(Occurrence(instance, name, line))
        sample.add(occurrences)

    def _read_marked(self, source: Marked) -> None:
        rows: dict[str, list[int]] = {}
        for row, instance in enumerate(source.instances):
            rows.setdefault(instance.word, []).append(row)
        for word, sample in self.samples.items():
            names = [word] if word in rows else [name for name in rows if self._is_same(name, word)]
            occurrences = [
                Occurrence(self._adopted(source.instances[row], word), source.source, row + 1)
                for row in sorted(row for name in names for row in rows[name])
            ]
            sample.add([occurrences[chosen] for chosen in sample.offer(len(occurrences)).tolist()])

    def _is_same(self, one: str, other: str) -> bool:
        """`bank` is `Bank` and `bank.n`, but `bank.v` is not `bank.n`."""
        lemmas, letters = zip(lemma_and_pos(one), lemma_and_pos(other), strict=True)
        spellings = {folded(lemma, self._language).replace("_", " ") for lemma in lemmas}
        return len(spellings) == 1 and len(set(letters) - {None}) <= 1

    def _adopted(self, instance: Instance, word: str) -> Instance:
        """A marked instance as an occurrence of `word`: counted, with a head if one can be found."""
        head = instance.head
        if head is None:
            form, start, end = self._matcher.find(instance.text, code_points(instance.text))
            own = np.flatnonzero(self._word_of[form] == self._words.index(word))
            head = (int(start[own[0]]), int(end[own[0]])) if len(own) else None
        if head is not None:
            spelling = folded(instance.text[head[0] : head[1]], self._language)
            self.counts[word][self._spellings.get(spelling, spelling)] += 1
        # Two tables may both number their rows from 1.
        self._ids[word, instance.id] += 1
        repeat = self._ids[word, instance.id]
        name = instance.id if repeat == 1 else f"{instance.id}#{repeat}"
        return instance._replace(id=name, word=word, split="base", head=head)


def _uncovered(spans: Ints, covered: list[int]) -> list[int]:
    """Of the rows (word, start, reach), those that start past the reach of the word's last one."""
    kept = []
    for row, (word, start, reach) in enumerate(spans.tolist()):
        if start >= covered[word]:
            covered[word] = reach
            kept.append(row)
    return kept

"""One pass over the sources, gathering the occurrences of many words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wsd_core.corpus.model import Instance, lemma_and_pos
from wsd_core.extraction.matcher import Matcher, code_points
from wsd_core.extraction.paragraphs import Block, reach
from wsd_core.extraction.sampling import Reservoir
from wsd_core.extraction.sources import Marked, Text
from wsd_core.garbage import collector_paused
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

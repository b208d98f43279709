"""A gold key, and which of its instances each line of an answer file is about."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.keys import KeyLine, merged, read_key
from wsd_core.errors import WsdError
from wsd_core.text.tags import lemma_and_pos

log = logging.getLogger(__name__)

_WORDNET_PARTS_OF_SPEECH = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


class Matched(NamedTuple):
    answers: list[KeyLine | None]
    """The first answer for each of the key's instances."""
    unknown: list[KeyLine]
    repeated: list[KeyLine]


class Gold:
    """The instances of the key at `path`, in its order. Word and id together identify one.

    An instance that has several lines has the tags of them all.
    """

    @classmethod
    def read(cls, path: str | Path, encoding: str | None = None) -> Gold:
        return cls(read_key(path, encoding), path)

    def __init__(self, lines: Iterable[KeyLine], path: str | Path) -> None:
        self.path = path
        self.lines: list[KeyLine] = []
        self.rows_by_word: dict[str, list[int]] = {}
        self._rows: dict[tuple[str, str], int] = {}
        by_instance = defaultdict[tuple[str, str], list[KeyLine]](list)
        for line in lines:
            by_instance[line.word, line.id].append(line)
        for row, ((word, instance), own) in enumerate(by_instance.items()):
            tags, weights = merged(own)
            if not tags:
                raise WsdError(
                    f"{path}, line {own[0].line}: instance {instance} has no sense. "
                    "A key needs one for every instance: add it, or remove the line."
                )
            self._rows[word, instance] = row
            self.rows_by_word.setdefault(word, []).append(row)
            self.lines.append(KeyLine(word, instance, tags, weights, own[0].line))
        if not self.lines:
            raise WsdError(f"{path} holds no instances. A key has lines of the form: word instance sense.")
        self._words_by_lemma = defaultdict(list)
        for word, rows in self.rows_by_word.items():
            for lemma in _spellings(self.lines[rows[0]]):
                self._words_by_lemma[lemma].append(word)
        self._words_by_name = {word: [word] for word in self.rows_by_word}

    @property
    def is_graded(self) -> bool:
        return any(line.weights for line in self.lines)

    def knows_no_label(self, answers: Iterable[KeyLine | None]) -> bool:
        """Whether there are answers, but no label of theirs is a sense of this key, as when they are clusters."""
        labels = {label for line in answers if line for label in line.labels}
        return bool(labels) and labels.isdisjoint(tag for line in self.lines for tag in line.labels)

    def words_of(self, line: KeyLine) -> list[str]:
        """The key's words that a line may be about: `art` for `art.n` and the reverse, but not `art.v`."""
        if line.word not in self._words_by_name:
            pos = lemma_and_pos(line.word)[1]
            words = {word for lemma in _spellings(line) for word in self._words_by_lemma.get(lemma, ())}
            fitting = (word for word in words if pos is None or lemma_and_pos(word)[1] in (None, pos))
            self._words_by_name[line.word] = sorted(fitting)
        return self._words_by_name[line.word]

    def match(self, lines: Sequence[KeyLine]) -> Matched:
        """Lines without labels answer nothing, and are passed over."""
        matched = Matched([None] * len(self.lines), [], [])
        for line in lines:
            if not line.labels:
                continue
            rows = [self._rows[word, line.id] for word in self.words_of(line) if (word, line.id) in self._rows]
            if len(rows) != 1:
                matched.unknown.append(line)
            elif matched.answers[rows[0]] is not None:
                matched.repeated.append(line)
            else:
                matched.answers[rows[0]] = line
        return matched

    def parts_of_speech(self, answers: Sequence[KeyLine | None]) -> dict[str, str | None]:
        """Each word's part of speech: by its name in the key or the answers, else by its WordNet senses."""
        found = {}
        for word, rows in self.rows_by_word.items():
            names = {word} | {answer.word for row in rows if (answer := answers[row])}
            named = sorted(filter(None, (lemma_and_pos(name)[1] for name in names)))
            found[word] = named[0] if named else _wordnet_pos(self.lines[row].labels[0] for row in rows)
        return found


def _spellings(line: KeyLine) -> set[str]:
    """Senseval-2's text has `colourless.a`, where its ids and its key have `colorless`."""
    lemma, in_id = lemma_and_pos(line.word)[0], line.id.partition(".")[0]
    return {lemma, in_id} if SequenceMatcher(None, lemma, in_id).ratio() > 0.9 else {lemma}


def _wordnet_pos(senses: Iterable[str]) -> str | None:
    # A vote, since an adjective's senses include nouns such as fine_arts.
    votes = Counter(_WORDNET_PARTS_OF_SPEECH.get(sense.partition("%")[2][:1]) for sense in senses)
    del votes[None]
    return votes.most_common(1)[0][0] if votes else None


def report_if_unanswered(path: str | Path, matched: Matched) -> None:
    if not any(matched.answers):
        log.warning("%s answers none of the key's instances. Is it empty, or for another corpus?", path)


def report_lines(path: str | Path, lines: Sequence[KeyLine], what: str) -> None:
    if lines:
        shown = ", ".join(f"line {line.line} ({line.word} {line.id})" for line in lines[:3])
        more = f" and {len(lines) - 3:,} more" if len(lines) > 3 else ""
        log.warning("%s: %s: %s%s.", path, what, shown, more)

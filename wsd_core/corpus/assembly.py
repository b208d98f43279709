"""A layout's files as one list of instances, tagged from their keys."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.formats import read_file
from wsd_core.corpus.formats.reading import Format, Reading, Source, has_pos
from wsd_core.corpus.keys import KeyLine, key_word, merged, read_key
from wsd_core.corpus.layout import Layout, unmarked
from wsd_core.corpus.model import Instance, Split
from wsd_core.errors import WsdError
from wsd_core.text.tags import lemma_and_pos


class Assembly(NamedTuple):
    instances: list[Instance]
    has_split: bool
    language: str | None
    notes: list[str]
    files: list[Path]


def read_marked(source: Source, kind: Format) -> Reading:
    """As `read_file`, where running text will not do."""
    reading = read_file(source, kind)
    if not reading.instances and any(reading.passages or ()):
        raise unmarked(source.path, kind)
    return reading


def assemble(layout: Layout, source: Source) -> Assembly:
    """`source` says how to read each of the layout's files."""
    instances: list[Instance] = []
    notes: list[str] = []
    files = [file.path for file in layout.data] + [key.path for key in layout.keys]
    has_split, language, pos = False, None, source.pos
    keys = _Keys(layout, source.encoding)
    identities = _Identities()
    for file in layout.data:
        reading = read_marked(replace(source, path=file.path), file.format)
        files += reading.files
        notes += [note for note in reading.notes if note not in notes]
        words = {word for word in {instance.word for instance in reading.instances} if has_pos(word, pos)}
        named = None if reading.has_split else file.split
        placed = [
            instance._replace(split=named) if named and named != instance.split else instance
            for instance in reading.instances
        ]
        if identities.is_copy(placed):
            notes.append(f"{file.path} repeats the instances of another file, and was not read.")
            continue
        identities.add(reading._replace(instances=placed))
        instances += keys.tag([instance for instance in placed if instance.word in words])
        has_split = has_split or reading.has_split or named == "test"
        language = language or reading.language
    # Whatever the files are named, tags in the text beside tags from a key are a split.
    has_split = has_split or (keys.has_tagged_test and any(i.split == "train" for i in instances))
    read = {path.resolve() for path in files}
    if unread := [path for path in layout.unread if path.resolve() not in read]:
        notes.insert(0, f"files beside the corpus's own that were not read: {len(unread)}, such as {unread[0].name}.")
    return Assembly(instances, has_split, language, notes + ([] if pos else keys.notes()), files)


class _Identities:
    """An id is unique within its word and split: Senseval-2's Spanish splits both count from 0."""

    def __init__(self) -> None:
        self._texts: dict[tuple[str, Split, str], str] = {}

    def add(self, reading: Reading) -> None:
        for index, instance in enumerate(reading.instances):
            identity = instance.word, instance.split, instance.id
            if identity in self._texts:
                raise WsdError(
                    f"{reading.place(index)}: {instance.word} has a second instance with the id {instance.id}. "
                    "Give each an id of its own, or remove one."
                )
            self._texts[identity] = instance.text

    def is_copy(self, instances: list[Instance]) -> bool:
        """Whether all are known, and most with the same words: another release of a file already read."""
        same = 0
        for instance in instances:
            known = self._texts.get((instance.word, instance.split, instance.id))
            if known is None:
                return False
            same += bool(known) and known.split() == instance.text.split()
        return 2 * same > len(instances)


class _Keys:
    """The lines of a layout's keys, read when a split first needs them."""

    def __init__(self, layout: Layout, encoding: str | None) -> None:
        self._files, self._encoding = layout.keys, encoding
        self._lines: dict[Split, dict[str, list[tuple[Path, KeyLine]]]] = {}
        self._found: set[tuple[Split, str]] = set()
        self.has_tagged_test = False

    def tag(self, instances: list[Instance]) -> list[Instance]:
        """One file's instances. Where a key covers its test split, the file's own tags there are placeholders."""
        found = [
            self._tags(instance)
            if instance.split == "test" or (instance.split == "train" and not instance.senses)
            else ((), ())
            for instance in instances
        ]
        is_covered = any(tags and one.split == "test" for one, (tags, _) in zip(instances, found, strict=True))
        self.has_tagged_test = self.has_tagged_test or is_covered
        return [
            one._replace(senses=tags, weights=weights) if tags or (is_covered and one.split == "test") else one
            for one, (tags, weights) in zip(instances, found, strict=True)
        ]

    def notes(self) -> list[str]:
        unused = [
            lines[0]
            for split, by_id in self._lines.items()
            for name, lines in by_id.items()
            if (split, name) not in self._found
        ]
        return [
            f"ids in its keys that name no instance: {len(unused):,}, such as {line.id} ({path}, line {line.line})."
            for path, line in unused[:1]
        ]

    def _tags(self, instance: Instance) -> tuple[tuple[str, ...], tuple[float, ...]]:
        """One key may give an instance several lines, but two keys must agree."""
        name = key_word(instance.id)
        files: dict[Path, list[KeyLine]] = {}
        for path, line in _lines_of_word(self._by_id(instance.split).get(name, []), instance.word):
            files.setdefault(path, []).append(line)
        if not files:
            return (), ()
        self._found.add((instance.split, name))
        (first_path, first), *others = files.items()
        tags, weights = merged(first)
        for path, lines in others:
            if set(merged(lines)[0]) != set(tags):
                raise WsdError(
                    f"{path}, line {lines[0].line}: {name} has other tags than in {first_path}, "
                    f"line {first[0].line}. Keep one of the two."
                )
        return tags, weights

    def _by_id(self, split: Split) -> dict[str, list[tuple[Path, KeyLine]]]:
        if split not in self._lines:
            self._lines[split] = defaultdict(list)
            for file in self._files:
                for line in read_key(file.path, self._encoding) if file.split == split else ():
                    self._lines[split][line.id].append((file.path, line))
        return self._lines[split]


def _lines_of_word(lines: list[tuple[Path, KeyLine]], word: str) -> list[tuple[Path, KeyLine]]:
    """Senseval-2's keys say `art` for `art.n`, and `colorless`, as the ids do, for `colourless.a`."""
    word = key_word(word)
    return (
        [(path, line) for path, line in lines if line.word == word]
        or [(path, line) for path, line in lines if line.id.startswith(f"{line.word}.")]
        or [(path, line) for path, line in lines if line.word == lemma_and_pos(word)[0]]
    )
